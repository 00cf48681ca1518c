//! Listens to a run, and writes its report to stdout in the format that was asked for.

use std::sync::Mutex;

use judge_engine::pool::lock;
use judge_model::text::escape;
use judge_model::{Error, Event, Reason, Report, Result, Status, Step, Time};

use super::console::{note, print, print_plain, warn};
use super::human::{self, Human};
use super::progress::Progress;
use super::{html, junit, verification};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    Junit,
    Html,
    Events,
}

pub struct Reporter {
    format: Format,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    human: Human,
    progress: Progress,
    /// The first write that failed. The run goes on, and ends with this.
    unwritten: Option<Error>,
}

impl Reporter {
    pub fn new(format: Format) -> Self {
        Self { format, state: Mutex::default() }
    }

    /// For `verify`, which has something to say only when a problem is done.
    pub fn verifying(format: Format) -> Self {
        let reporter = Self::new(format);
        lock(&reporter.state).progress.expects_failures = true;
        reporter
    }

    pub fn verbose(self, verbose: bool) -> Self {
        lock(&self.state).human.verbose = verbose;
        self
    }

    pub fn hear(&self, event: Event) {
        let State { human, progress, unwritten } = &mut *lock(&self.state);
        progress.hear(&event);
        if let Event::Judged { subject, results } = &event
            && !progress.expects_failures
            && results.iter().any(|result| result.reason == Some(Reason::Unproven))
        {
            let id = &subject.problem;
            progress.suspend(|| warn(&format!("nothing can say no to an output of `{id}`")));
        }
        let text = match (self.format, &event) {
            (Format::Human, Event::Verified(report)) => Some(verification::describe(report)),
            (Format::Human, _) if !progress.expects_failures => human.hear(&event),
            (Format::Events, Event::Planned { .. } | Event::Built { .. } | Event::Result(_)) => {
                Some(line(&event))
            }
            _ => None,
        };
        let write = if self.format == Format::Human { print } else { print_plain };
        if let Some(Err(error)) = text.map(|text| progress.suspend(|| write(&text))) {
            unwritten.get_or_insert(error);
        }
    }

    /// Gives the status that the command ends with.
    pub fn finish(self, report: &Report) -> Result<Status> {
        let State { progress, unwritten, .. } = std::mem::take(&mut *lock(&self.state));
        drop(progress);
        match self.format {
            Format::Human => print(&human::summary(report)),
            Format::Json => {
                print_plain(&(serde_json::to_string_pretty(report).expect(JSON) + "\n"))
            }
            Format::Junit => print_plain(&junit::render(report)),
            Format::Html => print_plain(&html::render(report)),
            Format::Events => print_plain(&line(&Event::finished(report))),
        }?;
        unwritten.map_or(Ok(report.status()), Err)
    }
}

const JSON: &str = "every key in a report is text";

fn line(event: &Event) -> String {
    serde_json::to_string(event).expect(JSON) + "\n"
}

/// Writes the report of a run that is over, as if it had been listened to.
pub fn replay(report: &Report, format: Format) -> Result<Status> {
    let is_run = report.verifications.is_empty();
    let reporter = if is_run { Reporter::new(format) } else { Reporter::verifying(format) };
    reporter.hear(Event::Planned { solutions: report.solutions.clone() });
    for (subject, results) in report.by_subject() {
        reporter.hear(Event::built(subject));
        results.iter().for_each(|result| reporter.hear(Event::Result(result.clone())));
        reporter.hear(Event::Judged { subject: subject.clone(), results: results.to_vec() });
    }
    reporter.hear(Event::Verified(report.clone()));
    reporter.finish(report)
}

/// Tells of the steps of planning that take long.
pub fn note_step(event: Event) {
    let Event::Step(step) = event else { return };
    note(&escape(match step {
        Step::GeneratingTests(id) => format!("generating the tests of `{id}`"),
        Step::TimingSubmissions(id) => {
            format!("`{id}` states no time limit, so its submissions are being timed")
        }
        Step::DerivedLimit(id, limit) => format!("the time limit of `{id}` is {}", Time(limit)),
        _ => return,
    }));
}
