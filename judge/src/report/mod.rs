//! Turns the engine's events and report into what people and programs read.

mod console;
mod failure;
mod html;
mod human;
mod junit;
mod markup;
mod progress;
mod saved;
mod scores;
mod spinner;
pub mod stress;
mod verification;

use judge_model::{Error, Event, Report, Result};

pub use console::{error, note, print, print_plain, warn};
use human::Human;
use progress::Progress;
pub use progress::ShardProgress;
pub use saved::{saved, warn_of_empty_answers, warn_of_repeats};
pub use spinner::Spinner;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    Junit,
    Html,
}

/// Listens to a run, and writes its report to stdout.
pub struct Reporter {
    format: Format,
    human: Human,
    progress: Progress,
    /// The first write that failed. The run goes on, and ends with this.
    unwritten: Option<Error>,
    /// How many verifications have been printed.
    verifications: usize,
}

impl Reporter {
    pub fn new(format: Format) -> Self {
        Self {
            format,
            human: Human::default(),
            progress: Progress::default(),
            unwritten: None,
            verifications: 0,
        }
    }

    /// For `verify`, which has something to say only when a problem is done.
    pub fn verifying(format: Format) -> Self {
        let mut reporter = Self::new(format);
        reporter.progress.expects_failures = true;
        reporter
    }

    /// Takes the report of the next problem, so that people need not wait for the last.
    pub fn verified(&mut self, report: &Report) {
        self.progress.clear();
        for verification in report.verifications.iter().filter(|_| self.format == Format::Human) {
            self.verifications += 1;
            if let Err(error) = print(&verification::describe(report, verification)) {
                self.unwritten.get_or_insert(error);
            }
        }
    }

    pub fn hear(&mut self, event: Event) {
        self.progress.hear(event);
        if self.format == Format::Human
            && !self.progress.expects_failures
            && let Some(text) = self.human.hear(event)
            && let Err(error) = self.progress.suspend(|| print(&text))
        {
            self.unwritten.get_or_insert(error);
        }
    }

    pub fn finish(self, report: &Report) -> Result<()> {
        drop(self.progress);
        match self.format {
            Format::Human => {
                let verifications = report.verifications.iter().skip(self.verifications);
                let text: String = verifications
                    .map(|verification| verification::describe(report, verification))
                    .collect();
                print(&(text + &human::summary(report)))?;
            }
            Format::Json => {
                let json = serde_json::to_string_pretty(report)
                    .map_err(|cause| Error::new(cause.to_string()))?;
                console::print_plain(&(json + "\n"))?;
            }
            Format::Junit => console::print_plain(&junit::render(report))?,
            Format::Html => console::print_plain(&html::render(report))?,
        }
        self.unwritten.map_or(Ok(()), Err)
    }
}

/// Writes the report of a run that is over, as if it had been listened to.
pub fn replay(report: &Report, format: Format) -> Result<()> {
    if format == Format::Human && report.verifications.is_empty() {
        let mut human = Human::default();
        let finished = report.by_subject().map(|(subject, all)| Event::Finished(subject, all));
        let events = [Event::Planned(&report.solutions)].into_iter().chain(finished);
        print(&events.filter_map(|event| human.hear(event)).collect::<String>())?;
    }
    Reporter::new(format).finish(report)
}
