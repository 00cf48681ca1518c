//! The live line on stderr, shown only on a terminal.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use judge_model::text::escape;
use judge_model::{Event, ShardCounts, Step};

#[derive(Default)]
pub struct Progress {
    bar: Option<ProgressBar>,
    failures: usize,
    first_failure: String,
    /// Under `verify`, failed cases are expected, and are not counted.
    pub expects_failures: bool,
}

impl Progress {
    pub fn hear(&mut self, event: &Event) {
        match (event, &self.bar) {
            (Event::Planned { solutions: subjects }, _)
                if std::io::stderr().is_terminal() && !super::console::is_captured() =>
            {
                let cases = subjects.iter().map(|subject| subject.cases as u64).sum();
                self.bar = Some(bar(cases).with_message("building"));
            }
            (Event::Step(Step::ValidatingInputs), Some(bar)) => {
                bar.set_message("validating the inputs")
            }
            (Event::Step(Step::TestingChecker), Some(bar)) => {
                bar.set_message("testing the checker")
            }
            (Event::Judged { subject, .. }, Some(bar)) => bar.inc(subject.not_run.len() as u64),
            (Event::Result(result), Some(bar)) if self.expects_failures => {
                bar.set_message(escape(format!("{} {}", result.problem, result.solution)));
                bar.inc(1);
            }
            (Event::Result(result), Some(bar)) => {
                if !result.passed() && self.failures == 0 {
                    self.first_failure =
                        escape(format!("{} on {} {}", result.verdict, result.problem, result.case));
                }
                self.failures += usize::from(!result.passed());
                bar.set_message(match self.failures {
                    0 => escape(&result.problem),
                    failures => format!("{failures} failed, first {}", self.first_failure),
                });
                bar.inc(1);
                if Some(bar.position()) == bar.length() && self.failures > 0 {
                    bar.set_message("looking for the cause");
                }
            }
            _ => {}
        }
    }

    /// Takes the line away while `write` uses the terminal.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

/// Follows shards on a cluster. They take long, so a log gets a line for each change.
pub struct ShardProgress {
    bar: Option<ProgressBar>,
    count: u32,
    last: ShardCounts,
}

impl ShardProgress {
    pub fn new(count: u32) -> Self {
        let bar = std::io::stderr().is_terminal().then(|| bar(count.into()));
        Self { bar, count, last: ShardCounts::default() }
    }

    pub fn show(&mut self, counts: ShardCounts) {
        if std::mem::replace(&mut self.last, counts) == counts {
            return;
        }
        let mut text = "shards done".to_owned();
        let others =
            [(counts.running, "running"), (counts.waiting, "waiting"), (counts.lost, "lost")];
        for (number, state) in others.into_iter().filter(|(number, _)| *number > 0) {
            text += &format!(", {number} {state}");
        }
        match &self.bar {
            Some(bar) => {
                bar.set_position(counts.done.into());
                bar.set_message(text);
            }
            None => super::note(&format!("{}/{} {text}", counts.done, self.count)),
        }
    }
}

fn bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} [{bar:20}] {pos}/{len} {wide_msg}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    animated(ProgressBar::new(length).with_style(style))
}

/// Keeps `bar` moving on a terminal, and clears it when it is dropped.
pub fn animated(bar: ProgressBar) -> ProgressBar {
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar.with_finish(ProgressFinish::AndClear)
}
