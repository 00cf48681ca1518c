//! What `stress` tells the user: a live count, then the find and what became of it.

use indicatif::{ProgressBar, ProgressStyle};
use judge_load::store::Saved;
use judge_model::text::{self, escape, escape_lines, shown};
use judge_model::{
    Bytes, Case, CaseResult, Event, Problem, Result, Search, Shrinking, Shrunk, Solution, Source,
    Step, Time, Trial, Verdict, count,
};

use super::console::{BOLD, GREEN, note, paint, print, verdict_style, warn};
use super::failure;
use super::progress::animated;

const INPUT_LINES: usize = 30;

/// The live line on stderr, shown only on a terminal.
pub struct Live(ProgressBar);

impl Live {
    pub fn new() -> Self {
        let live = Self(animated(ProgressBar::new_spinner()));
        live.show("{spinner} building");
        live
    }

    fn show(&self, template: &str) {
        self.0.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
    }

    pub fn hear(&self, event: Event) {
        match event {
            Event::Step(Step::Searching) => {
                self.0.reset_elapsed();
                self.show("{spinner} {human_pos} passed in {elapsed}; Ctrl-C stops");
            }
            Event::Step(Step::SeedDone) => self.0.inc(1),
            Event::Step(Step::Shrunk(size)) => self.0.set_message(size.to_string()),
            _ => {}
        }
    }

    /// Says at once what was found, and how to find it again, since shrinking may be interrupted.
    pub fn found(&self, seed: u64, find: &Trial, search: &Search, again: &str) -> Result<()> {
        let verdict = paint(verdict_style(find.result.verdict), find.result.verdict);
        let (seed, time) = (paint(BOLD, format_args!("seed {seed}")), Time(search.time));
        let iterations = count(search.passed + 1, "iteration");
        let again = failure::section("again", [escape(again)]);
        self.0.set_message(Bytes(find.input.len() as u64).to_string());
        self.show("{spinner} shrinking: {msg}");
        self.0.suspend(|| {
            print(&format!("{verdict} at {seed}, after {iterations} in {time}\n{again}"))
        })
    }

    pub fn clear(&self) {
        self.0.finish_and_clear();
    }
}

pub fn reference(source: &Source, is_copy: bool) {
    if !is_copy {
        return note(&format!("The reference is {source}"));
    }
    let effect = "so no wrong answer can be found";
    warn(&format!("the reference {source} is a copy of the solution, {effect}"));
}

pub fn no_reference(problem: &Problem) {
    let effect = match problem.needs_answers() {
        true => "only RE, TLE, MLE and OLE can be found",
        false => "the checker gets an empty answer file",
    };
    let file = format!("problems/{}/submissions/accepted/brute.rs", problem.id);
    warn(&format!("there is no reference, so {effect}; give --reference FILE, or write {file}"));
}

pub fn unbuilt(solution: &Solution, message: &str) -> Result<()> {
    let verdict = paint(verdict_style(Verdict::CompileError), Verdict::CompileError);
    let (name, message) = (escape(&solution.name), escape_lines(message));
    print(&format!("{verdict} {name} does not build\n{message}\n"))
}

pub fn passed(search: &Search, first: u64, interrupted: bool) -> Result<()> {
    if search.passed > 1 && !search.varied {
        warn("every seed gave the same input: the generator must use its first argument");
    }
    let (iterations, time) = (count(search.passed, "iteration"), Time(search.time));
    let mut text = match (interrupted, search.unchecked) {
        (true, _) => format!("Interrupted after {iterations} with no failure, in {time}"),
        (_, true) => format!("{iterations} kept within the limits in {time}"),
        _ => paint(GREEN.bold(), format_args!("{iterations} passed")) + &format!(" in {time}"),
    };
    if search.unchecked {
        text += "; the outputs are UNCHECKED";
    }
    if let Some(next) = first.checked_add(search.passed) {
        text += &format!("\nTo go on from there, give --seed {next}");
    }
    print(&(text + "\n"))
}

pub fn unshrunk(case: &Case) -> Result<()> {
    print(&format!("Interrupted while shrinking; the input as found is {}\n", shown(&case.input)))
}

/// `size` is that of the input as it was found.
pub fn shrunk(
    problem: &Problem,
    size: usize,
    shrunk: &Shrunk,
    saved: &Saved,
    rerun: &str,
) -> Result<()> {
    let (case, Trial { input, result, .. }) = (saved.case(), &shrunk.trial);
    let mut result = CaseResult { case: case.name.clone(), ..result.clone() };
    result.details().input = text::excerpt(input, input.len() as u64, INPUT_LINES);
    let (path, answer) = (shown(&case.input), case.answer.as_deref().map(shown));
    let outcome = match (saved, &answer) {
        (Saved::New(_), Some(answer)) => format!("Saved {path} and {answer}"),
        (Saved::New(_), None) => format!("Saved {path}"),
        (Saved::Answered(_), Some(answer)) => format!("{path} holds it already; saved {answer}"),
        _ => format!("{path} holds it already, so nothing was saved"),
    };
    let failure = failure::describe(&result, Some(rerun));
    print(&format!("{}\n\n{failure}\n{outcome}\n", method(size, shrunk)))?;

    match (saved, answer) {
        (Saved::Conflict(_), Some(answer)) if problem.needs_answers() => {
            warn(&format!("the reference disagrees with {answer}, so one of them is wrong"));
        }
        (_, None) if problem.needs_answers() => {
            let answer = shown(&case.input.with_extension("out"));
            warn(&format!("the case has no answer, and cannot pass until you write {answer}"));
        }
        _ => {}
    }
    super::warn_of_doubts(problem, [saved]);
    if shrunk.out_of_time {
        warn("shrinking ran out of time; a longer --shrink-time may give a smaller case");
    }
    if !shrunk.reproducible {
        warn("the generator gave this seed two different inputs: it must use no other randomness");
    }
    Ok(())
}

fn method(size: usize, shrunk: &Shrunk) -> String {
    let (before, after) = (Bytes(size as u64), Bytes(shrunk.trial.input.len() as u64));
    let how = match &shrunk.method {
        Shrinking::Choices => "by the generator's choices",
        Shrinking::ChoicesAndText => "by the generator's choices and as text",
        Shrinking::Text => "as text",
        Shrinking::Seeds { tried, kept } => {
            return format!(
                "With no validator, the input cannot be shrunk. Kept the smallest that fails of \
                 the generator's own, from seeds {} to {}: seed {kept}, {after}",
                tried.start(),
                tried.end()
            );
        }
        Shrinking::Unrepeatable => {
            return "Not shrunk: it did not fail in the same way again. HashMap order, \
                    randomness or unset memory?"
                .to_owned();
        }
    };
    let (runs, time) = (count(shrunk.runs, "run"), Time(shrunk.time));
    format!("Shrunk from {before} to {after} {how}, with {runs} in {time}")
}
