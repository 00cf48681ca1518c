//! The report of `verify` for people: for each problem its submissions, a table of them against
//! the cases, the range of time limits and the findings. It keeps to 80 columns.

pub mod savings;
mod table;

use std::fmt::Write as _;

use anstyle::Style;
use judge_model::text::escape;
use judge_model::{
    Finding, Reaction, Report, Severity, Standing, Status, SubjectResults, Time, Topic,
    Verification, count,
};

use self::table::{WIDTH, fit, label};
use super::console::{BOLD, DIM, GREEN, RED, YELLOW, paint};
use super::failure;

/// Of the findings about inputs, which may be one a case, so many of each kind are shown.
const LISTED: usize = 8;

pub fn describe(report: &Report) -> String {
    report.verifications.iter().map(|verification| problem(report, verification)).collect()
}

fn problem(report: &Report, verification: &Verification) -> String {
    let entries = report.entries(&verification.problem);
    let mut about = count(verification.cases.len(), "case");
    let chosen = entries.first().map_or(verification.inspections.len(), |(it, _)| it.cases);
    if (1..verification.cases.len()).contains(&chosen) {
        about = format!("{chosen} of {about}");
    }
    if let Some((subject, _)) = entries.first() {
        let derived = if verification.timing.derived { " (derived)" } else { "" };
        _ = write!(about, ", {}{derived}, {}", Time(subject.time_limit), subject.memory_limit);
    }
    let blocks = [
        format!("{}  {about}\n", paint(BOLD, escape(&verification.problem)))
            + &roster(verification, &entries),
        table::verdicts(verification, &entries),
        table::scores(&entries),
        facts(verification, &entries)
            .iter()
            .map(|(label, text)| paragraph(DIM, label, text))
            .collect(),
        findings(verification, &entries),
    ];
    blocks.iter().filter(|block| !block.is_empty()).map(|block| format!("{block}\n")).collect()
}

/// A line for each submission, with the number that heads its column.
fn roster(verification: &Verification, entries: &[SubjectResults]) -> String {
    let names: Vec<String> = entries.iter().map(|(it, _)| fit(&it.solution, 47)).collect();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for (index, ((subject, results), name)) in entries.iter().zip(names).enumerate() {
        let mark = match verification.standing(&subject.solution) {
            Standing::Met if verification.conclusion.unchecked.contains_key(&subject.solution) => {
                paint(GREEN, "ok* ")
            }
            Standing::Met => paint(GREEN, "ok  "),
            Standing::Undecided => paint(YELLOW, "?   "),
            Standing::Broken => paint(RED.bold(), "FAIL"),
        };
        let passed = results.iter().filter(|result| result.passed()).count();
        let passed = format!("{passed}/{}", subject.cases.saturating_sub(subject.not_run.len()));
        let worst = results.iter().find(|result| !result.is_valid());
        let worst = worst.or(results.iter().find(|result| !result.passed())).or(results.first());
        let (style, verdict) = worst.map_or((DIM, String::new()), label);
        let slowest = results.iter().filter(|it| !it.wall.is_zero()).map(|it| it.cpu).max();
        let slowest = slowest.map(|time| format!(" {:>7}", Time(time))).unwrap_or_default();
        let verdict = paint(style, format_args!("{verdict:<3}"));
        let number = index + 1;
        _ = writeln!(text, "{number:>3} {mark} {name:<width$}  {verdict} {passed:>7}{slowest}");
    }
    text
}

/// What was established, each as a label and plain text. Faults are among the findings.
pub fn facts(
    verification: &Verification,
    entries: &[SubjectResults],
) -> Vec<(&'static str, String)> {
    let mut facts =
        Vec::from_iter(savings::describe(verification, entries).map(|it| ("not run", it)));
    let all = || verification.inspections.iter();
    if all().any(|it| it.input.is_some()) {
        let valid = all().filter(|it| it.input == Some(Reaction::Accepted)).count();
        let (checked, others) =
            (all().count(), verification.cases.len().saturating_sub(all().count()));
        let text = match others {
            0 => format!("{valid} of {checked} are valid"),
            _ => format!(
                "{valid} of {checked} chosen are valid; {} not checked",
                count(others, "other case")
            ),
        };
        facts.push(("inputs", text));
    }
    let reactions = || all().flat_map(|it| [&it.empty, &it.garbage]).flatten();
    if reactions().count() > 0 && reactions().all(|it| matches!(it, Reaction::Rejected(_))) {
        let empty = if all().any(|it| it.empty.is_some()) { "empty output and " } else { "" };
        facts.push(("checker", format!("rejects {empty}garbage")));
    }
    let range = &verification.conclusion.time_range;
    let mut text = match (&range.lower, &range.upper) {
        (None, None) => return facts,
        _ if !range.separates() => "no limit separates accepted from too slow".to_owned(),
        (Some(lower), Some(upper)) => {
            format!("a limit from {lower} to {upper} separates accepted from too slow")
        }
        (Some(lower), None) => format!("the limit must be at least {lower}"),
        (None, Some(upper)) => format!("the limit may be up to {upper}"),
    };
    for (side, bound) in [("lower", &range.lower), ("upper", &range.upper)] {
        if let Some(bound) = bound {
            _ = write!(text, "\n{side} bound: {} on {}", bound.solution, bound.case);
        }
    }
    facts.push(("time", text));
    facts
}

pub fn severity(finding: &Finding) -> &'static str {
    match finding.severity {
        Severity::Warning => "warning",
        Severity::Failure => "FAIL",
        Severity::Trouble => "error",
    }
}

fn findings(verification: &Verification, entries: &[SubjectResults]) -> String {
    let mut text = String::new();
    let alike = |a: &Finding, b: &Finding| (a.severity, a.topic) == (b.severity, b.topic);
    for kind in verification.conclusion.findings.chunk_by(alike) {
        let style = if kind[0].severity == Severity::Warning { YELLOW } else { RED }.bold();
        let by_case = matches!(kind[0].topic, Topic::Input | Topic::Duplicate);
        let (shown, rest) =
            kind.split_at(if by_case { kind.len().min(LISTED) } else { kind.len() });
        for finding in shown {
            text += &paragraph(style, severity(finding), &finding.message);
            text += &evidence(finding, entries);
        }
        if !rest.is_empty() {
            let more = format!("and {} more like these; --format json has all", rest.len());
            text += &paragraph(style, "", &more);
        }
    }
    text
}

/// The first case on which a submission breaks its rule, in full.
pub fn evidence(finding: &Finding, entries: &[SubjectResults]) -> String {
    let describe = || {
        let (subject, results) =
            entries.iter().find(|(it, _)| Some(&it.solution) == finding.solution.as_ref())?;
        let result = results.iter().find(|it| Some(&it.case) == finding.cases.first())?;
        Some(failure::describe(result, subject.rerun.as_deref()))
    };
    (finding.severity == Severity::Failure).then(describe).flatten().unwrap_or_default()
}

/// Plain `text`, wrapped beside a label.
fn paragraph(style: Style, label: &str, text: &str) -> String {
    const MARGIN: usize = 10;
    // A path or a flag stays whole, so that it can be pasted.
    let options = textwrap::Options::new(WIDTH - MARGIN).break_words(false);
    let text = text.lines().map(escape).collect::<Vec<_>>().join("\n");
    let lines = textwrap::wrap(&text, options.word_splitter(textwrap::WordSplitter::NoHyphenation));
    let label = paint(style, format_args!("  {label:<0$}", MARGIN - 2));
    format!("{label}{}\n", lines.join(&format!("\n{:MARGIN$}", "")))
}

pub fn summary(report: &Report) -> String {
    let verifications = || report.verifications.iter();
    let standings = || verifications().flat_map(|it| it.conclusion.standings.values());
    let met = standings().filter(|standing| **standing == Standing::Met).count();
    let mut parts = vec![format!("{met} of {} as filed", count(standings().count(), "submission"))];
    let in_part = |it: &Verification| {
        it.conclusion.unchecked.keys().filter(|name| it.standing(name) == Standing::Met).count()
    };
    let stopped: usize = verifications().map(in_part).sum();
    if stopped > 0 {
        _ = write!(parts[0], " ({stopped} as far as run)");
    }
    let undecided = standings().filter(|standing| **standing == Standing::Undecided).count();
    parts.extend((undecided > 0).then(|| format!("{undecided} undecided")));
    let nouns = [
        (Severity::Trouble, "error"),
        (Severity::Failure, "failure"),
        (Severity::Warning, "warning"),
    ];
    for (severity, noun) in nouns {
        let findings = verifications().flat_map(|it| &it.conclusion.findings);
        let number = findings.filter(|finding| finding.severity == severity).count();
        parts.extend((number > 0).then(|| count(number, noun)));
    }
    let problems = count(report.verifications.len(), "problem");
    let in_part = verifications().any(|it| it.inspections.len() < it.cases.len());
    let (style, head) = match report.status() {
        Status::Passed if in_part => (YELLOW, format!("{problems} verified on some cases")),
        Status::Passed => (GREEN, format!("{problems} verified")),
        Status::Interrupted => (RED, "interrupted".to_owned()),
        Status::Failed | Status::Trouble => {
            let failed = verifications().filter(|it| it.status() != Status::Passed).count();
            let all = failed == report.verifications.len();
            let some = if all { String::new() } else { format!("{failed} of ") };
            (RED, format!("{some}{problems} failed"))
        }
    };
    paint(style.bold(), format_args!("{head}: {}", parts.join(", "))) + "\n"
}
