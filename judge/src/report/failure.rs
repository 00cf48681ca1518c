//! One failure in full: what went wrong, the evidence, and how to run it again.

use std::fmt::Write as _;

use judge_model::text::{escape, flag};
use judge_model::{CaseResult, Details, DiffLine, Side, SubTest};

use super::console::{BOLD, DIM, GREEN, RED, YELLOW, paint, verdict_style};

pub const INDENT: &str = "    ";

/// Everything is escaped here, since a result may come from a report file.
pub fn describe(result: &CaseResult, rerun: Option<&str>) -> String {
    let mut lines = result.message.lines().map(escape);
    let verdict = paint(verdict_style(result.verdict), result.verdict);
    let case = paint(BOLD, escape(&result.case));
    let mut text = format!("{INDENT}{verdict} {case}: {}\n", lines.next().unwrap_or_default());
    text += &section("hint", lines.map(|hint| paint(YELLOW, hint)));

    let none = Details::default();
    let details = result.details.as_deref().unwrap_or(&none);
    for (label, lines) in excerpts(details) {
        text += &section(label, lines.iter().map(escape));
    }
    text += &section("talk", details.conversation.iter().map(escape));
    if let Some(difference) = &details.difference {
        let legend = format!("{} {}", paint(GREEN, "- answer"), paint(RED, "+ output"));
        let width = difference.diff.iter().map(|row| row.line.to_string().len()).max().unwrap_or(1);
        let rows = difference.diff.iter().map(|row| diff_row(row, width));
        text += &section("diff", [legend].into_iter().chain(rows));
    }
    text += &section("stderr", details.stderr.iter().map(escape));
    text += &section("build", details.compiler_warnings.iter().map(escape));
    text + &section("rerun", rerun.map(|command| self::rerun(command, &result.case)))
}

/// The input and the output, each with its label: those of the wrong sub-test, if that is known.
pub fn excerpts(details: &Details) -> Vec<(&'static str, Vec<String>)> {
    let Some(SubTest { number, total, line, input, answer, output }) = details.sub_test.clone()
    else {
        return vec![("input", details.input.clone()), ("output", details.output.clone())];
    };
    let place = format!("sub-test {number} of {total}, from line {line} of the input");
    vec![
        ("in", vec![place]),
        ("input", input),
        ("answer", answer.unwrap_or_default()),
        ("output", output),
    ]
}

/// A subject's `command`, narrowed to one case.
pub fn rerun(command: &str, case: &str) -> String {
    escape(command) + &flag("--case", case)
}

/// Only `--debug` keeps it.
pub fn stderr_of_pass(result: &CaseResult) -> String {
    let Some(details) = result.details.as_ref().filter(|details| !details.stderr.is_empty()) else {
        return String::new();
    };
    let verdict = paint(verdict_style(result.verdict), result.verdict);
    format!("{INDENT}{verdict} {}\n", paint(BOLD, escape(&result.case)))
        + &section("stderr", details.stderr.iter().map(escape))
}

pub fn section(label: &str, lines: impl IntoIterator<Item = String>) -> String {
    let mut text = String::new();
    for (index, line) in lines.into_iter().enumerate() {
        let label = paint(DIM, format_args!("{:>6} |", if index == 0 { label } else { "" }));
        _ = writeln!(text, "{INDENT}{label}{}{line}", if line.is_empty() { "" } else { " " });
    }
    text
}

fn diff_row(row: &DiffLine, width: usize) -> String {
    let (style, sign) = match row.side {
        Side::Both => (anstyle::Style::new(), ' '),
        Side::Answer => (GREEN, '-'),
        Side::Output => (RED, '+'),
    };
    paint(style, format!("{sign} {:>width$}  {}", row.line, escape(&row.text)).trim_end())
}
