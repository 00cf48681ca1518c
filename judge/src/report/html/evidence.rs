//! What went wrong in each failure, folded until it is asked for.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use judge_model::{CaseResult, Details, Difference, Side, Verdict, count};

use super::row::SolutionRow;
use crate::report::{failure, markup};

/// For each solution. It bounds the page when a rejudge fails everywhere.
const IN_FULL: usize = 50;

/// The results that have a fold, each with its anchor.
pub fn shown<'a>(row: &SolutionRow<'a>) -> impl Iterator<Item = (String, &'a CaseResult)> {
    let number = row.number;
    // When nothing was built, every case has the same message.
    let most = if row.subject.build_message.is_some() { 1 } else { IN_FULL };
    let anchored = move |(index, result)| (format!("s{number}-{index}"), result);
    notable(row).take(most).enumerate().map(anchored)
}

/// Failures first, then passes that come with a warning or with stderr.
fn notable<'a>(row: &SolutionRow<'a>) -> impl Iterator<Item = &'a CaseResult> + use<'a> {
    let remarked = |result: &&CaseResult| {
        result.passed() && (!result.warnings.is_empty() || result.details.is_some())
    };
    row.results.iter().filter(|result| !result.passed()).chain(row.results.iter().filter(remarked))
}

pub fn write(page: &mut String, row: &SolutionRow, alone: bool) {
    let all = notable(row).count();
    if all == 0 {
        return;
    }
    // Among several solutions, each starts as one line.
    let (open, name) = (if alone { " open" } else { "" }, markup::line(&row.subject.solution));
    _ = write!(page, r#"<details class="solution"{open}><summary><b>{name}</b>"#);
    let mut tally = BTreeMap::new();
    notable(row).for_each(|result| *tally.entry(result.verdict).or_insert(0) += 1);
    for (verdict, number) in tally {
        let remark = if verdict == Verdict::Accepted { " with a remark" } else { "" };
        _ = write!(page, r#" <span class="{verdict}">{number} {verdict}{remark}</span>"#);
    }
    *page += "</summary>\n";
    shown(row).for_each(|(anchor, result)| write_fold(page, row, &anchor, result));
    if all > IN_FULL && row.subject.build_message.is_none() {
        let more = count(all - IN_FULL, "more case");
        _ = writeln!(page, "<p>and {more}: point at one in the table for its message.</p>");
    }
    *page += "</details>\n";
}

fn write_fold(page: &mut String, row: &SolutionRow, anchor: &str, result: &CaseResult) {
    let first = result.message.lines().chain(result.warnings.iter().map(String::as_str)).next();
    let (case, first) = (markup::line(&result.case), markup::line(first.unwrap_or_default()));
    let summary = format!(r#"<b class="{0}">{0}</b> <b>{case}</b> {first}"#, result.verdict);
    // The anchor is inside the fold, so that following a link opens it.
    _ = writeln!(page, r#"<details><summary>{summary}</summary><dl id="{anchor}">"#);
    let mut part = |label: &str, markup: String| {
        if !markup.is_empty() {
            // A browser drops one line break after the tag, which must not be the text's own.
            _ = writeln!(page, "<dt>{label}</dt><dd><pre class=\"{label}\">\n{markup}</pre></dd>");
        }
    };
    let text = |lines: &[String]| markup::lines(&lines.join("\n"));
    match &row.subject.build_message {
        Some(message) => part("build", markup::lines(message)),
        None => part("hint", markup::lines(result.message.split_once('\n').unwrap_or_default().1)),
    }
    let none = Details::default();
    let details = result.details.as_deref().unwrap_or(&none);
    part("warning", text(&result.warnings));
    failure::excerpts(details).iter().for_each(|(label, lines)| part(label, text(lines)));
    part("talk", text(&details.conversation));
    part("diff", details.difference.as_ref().map(diff).unwrap_or_default());
    part("stderr", text(&details.stderr));
    part("build", text(&details.compiler_warnings));
    let rerun = row.subject.rerun.as_ref().map(|command| failure::rerun(command, &result.case));
    part("rerun", markup::line(&rerun.unwrap_or_default()));
    *page += "</dl></details>\n";
}

fn diff(difference: &Difference) -> String {
    let width = difference.diff.iter().map(|row| row.line.to_string().len()).max().unwrap_or(1);
    let mut text = "<del>- answer</del> <ins>+ output</ins>".to_owned();
    for row in &difference.diff {
        let line = format!("<small>{:>width$}</small>  {}", row.line, markup::line(&row.text));
        _ = match row.side {
            Side::Both => write!(text, "\n  {line}"),
            Side::Answer => write!(text, "\n<del>- {line}</del>"),
            Side::Output => write!(text, "\n<ins>+ {line}</ins>"),
        };
    }
    text
}
