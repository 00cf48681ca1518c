//! The report for people: a line for each problem, its first failures in full, and a total.

use std::collections::BTreeMap;
use std::fmt::{Display, Write as _};

use judge_model::text::{escape, escape_lines};
use judge_model::{CaseResult, Event, Report, Subject, Time, Verdict, count};

use super::console::{BOLD, DIM, GREEN, RED, YELLOW, paint, verdict_style};
use super::failure::{self, INDENT};
use super::scores;

/// For each problem, the first failure of each verdict is shown in full, and others up to this many.
const IN_FULL: usize = 2;
const NAMED: usize = 8;

#[derive(Default)]
pub struct Human {
    /// Every failure is shown in full.
    pub verbose: bool,
    name_width: usize,
    count_width: usize,
    /// A broken library fails every problem with one message, which is shown once.
    build_messages: BTreeMap<String, String>,
}

impl Human {
    /// What to print for `event`.
    pub fn hear(&mut self, event: &Event) -> Option<String> {
        match event {
            Event::Planned { solutions: subjects } => {
                self.name_width =
                    subjects.iter().map(|s| s.problem.chars().count()).max().unwrap_or(0).min(32);
                self.count_width =
                    subjects.iter().map(|s| s.cases.to_string().len() * 2 + 1).max().unwrap_or(0);
                None
            }
            Event::Judged { subject, results } if !results.is_empty() => {
                let head = self.line(subject, results) + &scores::describe(subject);
                Some(head + &self.body(subject, results))
            }
            Event::Diagnosed(result) => {
                let place = escape(format!("{} {}:", result.problem, result.case));
                let finding =
                    escape_lines(result.diagnosis.as_ref()?).replace('\n', &format!("\n{INDENT}"));
                Some(format!("{} {} {finding}\n", paint(YELLOW.bold(), "why"), paint(BOLD, place)))
            }
            _ => None,
        }
    }

    fn line(&self, subject: &Subject, results: &[CaseResult]) -> String {
        let passed = results.iter().filter(|result| result.passed()).count();
        let verdict = verdict(subject, results, 3);
        let name = paint(BOLD, format_args!("{:<1$}", escape(&subject.problem), self.name_width));
        let share = format!("{passed}/{}", subject.cases);
        let mut line = format!("{verdict} {name}  {share:>0$}", self.count_width);
        let ran = || results.iter().filter(|result| !result.wall.is_zero());
        let memory = ran().map(|result| result.memory).max();
        if let Some((slowest, memory)) = ran().max_by_key(|result| result.cpu).zip(memory) {
            let of = |limit: &dyn Display| paint(DIM, format_args!("of {limit:<7}"));
            let case = paint(DIM, format_args!("slowest: {}", escape(&slowest.case)));
            _ = write!(line, "  {:>7} {}", Time(slowest.cpu), of(&Time(subject.time_limit)));
            _ = write!(line, "{memory:>9} {}  {case}", of(&subject.memory_limit));
        }
        let reused = results.iter().filter(|result| result.reused).count();
        if reused > 0 {
            _ = write!(line, "  {}", paint(DIM, format_args!("({reused} reused)")));
        }
        line + "\n"
    }

    fn body(&mut self, subject: &Subject, results: &[CaseResult]) -> String {
        if let Some(message) = &subject.build_message {
            if let Some(problem) = self.build_messages.get(message) {
                return format!("{INDENT}for the same reason as {problem}\n");
            }
            self.build_messages.insert(message.clone(), escape(&subject.problem));
            let indented = |line: &str| format!("{INDENT}{line}").trim_end().to_owned() + "\n";
            let lines: String = escape_lines(message).lines().map(indented).collect();
            return format!("\n{lines}\n");
        }
        let mut text = String::new();
        let mut shown = Vec::new();
        let mut others: BTreeMap<Verdict, Vec<String>> = BTreeMap::new();
        for result in results {
            if result.passed() {
                text += &failure::stderr_of_pass(result);
            } else if self.verbose || shown.len() < IN_FULL || !shown.contains(&result.verdict) {
                shown.push(result.verdict);
                _ = write!(text, "\n{}", failure::describe(result, subject.rerun.as_deref()));
            } else {
                others.entry(result.verdict).or_default().push(escape(&result.case));
            }
        }
        for (verdict, cases) in others {
            let verdict = paint(verdict_style(verdict), verdict);
            _ = writeln!(text, "\n{INDENT}also {verdict}: {}", list(&cases));
        }
        if !shown.is_empty() {
            text.push('\n');
        }
        text + &remarks(results)
    }
}

/// One word for all of `results`, padded to `width`.
pub fn verdict(subject: &Subject, results: &[CaseResult], width: usize) -> String {
    let is = |verdict| results.iter().find(|result| result.verdict == verdict);
    let failed =
        results.iter().find(|result| !result.passed() && result.verdict != Verdict::Unchecked);
    match is(Verdict::JudgeError).or(failed).or(is(Verdict::Unchecked)) {
        Some(result) => {
            paint(verdict_style(result.verdict), format_args!("{:<width$}", result.verdict))
        }
        // Passing some of the cases is not AC.
        None if results.len() < subject.cases => paint(DIM, "..."),
        None if subject.partial_score().is_some() => paint(YELLOW.bold(), "PTS"),
        None => paint(verdict_style(Verdict::Accepted), format_args!("{:<width$}", "AC")),
    }
}

/// Warnings, and the spread of times under `--repeat`.
fn remarks(results: &[CaseResult]) -> String {
    let mut text = String::new();
    let mut spreads: Vec<_> =
        results.iter().filter_map(|result| Some((result.spread?, &result.case))).collect();
    spreads.sort_by_key(|(spread, _)| std::cmp::Reverse(spread.max));
    for (spread, case) in spreads.iter().take(3) {
        let [min, median, max] = [spread.min, spread.median, spread.max].map(Time);
        let times = format!("min {min}, median {median}, max {max} over {} runs", spread.runs);
        _ = writeln!(text, "{INDENT}{}: {times}", escape(case));
    }
    let warnings = results.iter().flat_map(|it| it.warnings.iter().map(|text| (&it.case, text)));
    let warnings = Vec::from_iter(warnings);
    let label = paint(YELLOW.bold(), "warning:");
    for (case, warning) in warnings.iter().take(NAMED) {
        _ = writeln!(text, "{INDENT}{label} {}: {}", escape(case), escape(warning));
    }
    if warnings.len() > NAMED {
        _ = writeln!(text, "{INDENT}{label} and {} more", warnings.len() - NAMED);
    }
    text
}

pub fn summary(report: &Report) -> String {
    // A part that passed must not be taken for the whole.
    let part = report.shard.as_ref().map_or(String::new(), |it| format!("shard {}: ", it.part));
    part + &outcome(report)
}

fn outcome(report: &Report) -> String {
    if !report.verifications.is_empty() {
        return super::verification::summary(report);
    }
    let summary = &report.summary;
    if summary.failed == 0 && summary.skipped == 0 && !summary.interrupted {
        let is_partial = report.solutions.iter().any(|it| it.partial_score().is_some());
        let (style, but) =
            if is_partial { (YELLOW, ", but not for the full score") } else { (GREEN, "") };
        let passed = count(summary.passed, "case");
        return paint(style.bold(), format_args!("{passed} passed{but}")) + "\n";
    }
    let failures = summary.verdicts.iter().filter(|(verdict, _)| **verdict != Verdict::Accepted);
    let mut parts: Vec<String> =
        failures.map(|(verdict, count)| format!("{count} {verdict}")).collect();
    parts.extend((summary.skipped > 0).then(|| format!("{} not run", summary.skipped)));
    parts.extend(summary.interrupted.then(|| "interrupted".to_owned()));
    let planned = count(summary.total + summary.skipped, "case");
    paint(RED.bold(), format_args!("{} of {planned} passed: {}", summary.passed, parts.join(", ")))
        + "\n"
}

/// `a, b and 3 more`.
pub fn list(items: &[String]) -> String {
    match items.split_at_checked(NAMED) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => items.join(", "),
    }
}
