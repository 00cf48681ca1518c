//! What `stress` tells the user: a live count, then the find and what became of it.

use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};
use judge_engine::pool::lock;
use judge_engine::stress::ExtremeFind;
use judge_load::store::Saved;
use judge_model::text::{self, escape, escape_lines, shown};
use judge_model::{
    Bytes, Case, CaseResult, Event, Problem, Result, Search, Shrinking, Shrunk, Solution, Source,
    Status, Step, Time, Trial, Verdict, count,
};

use super::console::{BOLD, DIM, GREEN, note, paint, print, verdict_style, warn};
use super::failure;
use super::progress::animated;

const INPUT_LINES: usize = 30;
/// So many different warnings are told as they come; the rest are counted.
const WARNINGS: usize = 5;

/// The live line on stderr, shown only on a terminal.
pub struct Live {
    bar: ProgressBar,
    lists_extremes: bool,
    warnings: Mutex<Vec<String>>,
    /// The verdict of each extreme so far; `None` if it was not valid.
    extremes: Mutex<Vec<Option<Verdict>>>,
}

impl Live {
    pub fn new() -> Self {
        let (bar, warnings, extremes) =
            (animated(ProgressBar::new_spinner()), Mutex::default(), Mutex::default());
        let live = Self { bar, lists_extremes: true, warnings, extremes };
        live.show("{spinner} building");
        live
    }

    /// It prints no line for each extreme.
    pub fn quiet() -> Self {
        let mut live = Self::new();
        live.lists_extremes = false;
        live
    }

    fn show(&self, template: &str) {
        self.bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
    }

    pub fn hear(&self, event: Event) {
        let Event::Step(step) = event else { return };
        match step {
            Step::Searching => {
                self.bar.reset_elapsed();
                self.show("{spinner} {human_pos} passed in {elapsed}; Ctrl-C stops");
            }
            Step::SeedDone => self.bar.inc(1),
            Step::FewInputs { seeds, different } => {
                self.bar.suspend(|| few_inputs(seeds, different))
            }
            Step::Warned(seed, warning) => self.warn_once(&format!("seed {seed}"), &warning),
            Step::ExtremeDone(name, size, result) => self.extreme(&name, size, result.as_deref()),
            Step::Shrunk(size) => self.bar.set_message(size.to_string()),
            _ => {}
        }
    }

    fn warn_once(&self, place: &str, warning: &str) {
        let mut told = lock(&self.warnings);
        if told.len() < WARNINGS && !told.iter().any(|it| it == warning) {
            told.push(warning.to_owned());
            self.bar.suspend(|| warn(&format!("{place}: {warning}")));
        }
    }

    fn extreme(&self, name: &str, size: Bytes, result: Option<&CaseResult>) {
        lock(&self.extremes).push(result.map(|it| it.verdict));
        self.bar.inc(1);
        self.show("{spinner} {human_pos} extreme inputs run");
        let (verdict, rest) = match result {
            None => (paint(DIM, "-  "), "  left out: the validator refuses it".to_owned()),
            Some(CaseResult { verdict, cpu, memory, .. }) => {
                let word =
                    if *verdict == Verdict::Unchecked { "ran".into() } else { verdict.to_string() };
                (
                    paint(verdict_style(*verdict), format_args!("{word:<3}")),
                    format!(" {:>8} {memory:>9}", Time(*cpu)),
                )
            }
        };
        if self.lists_extremes {
            _ = self.bar.suspend(|| print(&format!("{verdict} {name:<30} {size:>9}{rest}\n")));
        }
        result.iter().flat_map(|it| &it.warnings).for_each(|warning| self.warn_once(name, warning));
    }

    pub fn extremes_passed(&self, has_reference: bool) -> Result<Status> {
        self.clear();
        let all = lock(&self.extremes);
        let with = |verdict| all.iter().filter(|it| **it == Some(verdict)).count();
        let (passed, unchecked) = (with(Verdict::Accepted), with(Verdict::Unchecked));
        let run = count(passed + unchecked, "extreme input");
        let why = if has_reference { ": the reference failed or was too slow" } else { "" };
        print(&match unchecked {
            0 => paint(GREEN.bold(), format_args!("{run} passed")) + "\n",
            _ => format!(
                "{run} kept within the limits; {unchecked} of the outputs are UNCHECKED{why}\n"
            ),
        })
        .map(|()| Status::Passed)
    }

    pub fn only_checked(&self) -> Result<()> {
        self.bar.suspend(|| print(&format!("It fails only {CHECKED}\n")))
    }

    /// Says at once what was found, and how to find it again, since shrinking may be interrupted.
    pub fn found(&self, seed: u64, find: &Trial, search: &Search, again: &str) -> Result<()> {
        let verdict = paint(verdict_style(find.result.verdict), find.result.verdict);
        let (seed, time) = (paint(BOLD, format_args!("seed {seed}")), Time(search.time));
        let iterations = count(search.passed + 1, "iteration");
        let again = failure::section("again", [escape(again)]);
        self.bar.suspend(|| {
            print(&format!("{verdict} at {seed}, after {iterations} in {time}\n{again}"))
        })
    }

    pub fn shrinking(&self, find: &Trial) {
        self.bar.set_message(Bytes(find.input.len() as u64).to_string());
        self.show("{spinner} shrinking: {msg}");
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.clear();
    }
}

const CHECKED: &str = "when it is built with overflow checks and debug assertions";

fn few_inputs(seeds: usize, different: usize) {
    let fact = match different {
        1 => format!("every seed gave the same input, {seeds} so far"),
        _ => format!("{seeds} seeds gave only {different} different inputs"),
    };
    warn(&format!(
        "{fact}: unless there are no others, the generator must take all its randomness from its first argument"
    ));
}

/// `command` shows and saves the input.
pub fn extreme_warning(find: &ExtremeFind, command: &str) {
    let when = if find.is_checked { format!(", {CHECKED}") } else { String::new() };
    let (name, headline) = (&find.name, find.trial.result.headline());
    warn(&format!(
        "it fails on the spec's extreme input {name}{when}: {headline}\n  help: `{command}` saves that input"
    ));
}

pub fn nothing_to_shrink(case: &Case, has_reference: bool) -> Result<()> {
    let by = if has_reference { ", by the reference's answer" } else { "" };
    print(&format!("Case {} passes{by}, so there is nothing to shrink\n", escape(&case.name)))
}

pub fn reference(source: &Source, is_copy: bool) {
    if !is_copy {
        return note(&format!("The reference is {source}"));
    }
    let effect = "so no wrong answer can be found";
    warn(&format!("the reference {source} is a copy of the solution, {effect}"));
}

/// `command` starts one.
pub fn no_reference(problem: &Problem, command: &str) {
    let effect = match problem.needs_answers() {
        true => "only RE, TLE, MLE and OLE can be found",
        false => "the checker gets an empty answer file",
    };
    warn(&format!(
        "there is no reference, so {effect}; `{command}` starts one, or give --reference FILE"
    ));
}

pub fn unbuilt(solution: &Solution, message: &str) -> Result<()> {
    let verdict = paint(verdict_style(Verdict::CompileError), Verdict::CompileError);
    let (name, message) = (escape(&solution.name), escape_lines(message));
    print(&format!("{verdict} {name} does not build\n{message}\n"))
}

pub fn passed(search: &Search, first: u64, interrupted: bool, is_from_spec: bool) -> Result<()> {
    let (iterations, time) = (count(search.passed, "iteration"), Time(search.time));
    let mut text = match (interrupted, search.unchecked) {
        (true, _) => format!("Interrupted after {iterations} with no failure, in {time}"),
        (_, true) => format!("{iterations} kept within the limits in {time}"),
        _ => paint(GREEN.bold(), format_args!("{iterations} passed")) + &format!(" in {time}"),
    };
    if search.unchecked {
        text += "; the outputs are UNCHECKED";
    }
    if search.warned > 0 {
        text += &format!("; {} had a warning", search.warned);
    }
    if is_from_spec {
        text += "\nThose inputs were small; --extremes runs the largest";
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
pub fn shrunk(size: usize, shrunk: &Shrunk) -> Result<()> {
    print(&(method(size, shrunk) + "\n"))?;
    if shrunk.out_of_time {
        warn("shrinking ran out of time; a longer --shrink-time may give a smaller case");
    }
    if !shrunk.reproducible {
        warn("the generator gave this seed two different inputs: it must use no other randomness");
    }
    Ok(())
}

pub fn saved(problem: &Problem, trial: &Trial, saved: &Saved, rerun: &str) -> Result<()> {
    let (case, Trial { input, result, .. }) = (saved.case(), trial);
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
    print(&format!("\n{failure}\n{outcome}\n"))?;
    result.warnings.iter().for_each(|warning| warn(warning));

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
    Ok(())
}

fn method(size: usize, shrunk: &Shrunk) -> String {
    let (before, after) = (Bytes(size as u64), Bytes(shrunk.trial.input.len() as u64));
    let how = match &shrunk.method {
        &Shrinking::Edits { choices, spec, text } => {
            let ways =
                [(choices, "by the generator's choices"), (spec, "by the spec"), (text, "as text")];
            Vec::from_iter(ways.into_iter().filter(|it| it.0).map(|it| it.1)).join(" and ")
        }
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
