//! Cases and groups against submissions. A row is a case, so that it has room for a name, and a
//! column is a submission, by its number.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::ops::Range;

use anstyle::Style;
use judge_model::text::escape;
use judge_model::{CaseResult, Points, SubjectResults, Verdict, Verification, count};

use crate::report::console::{DIM, YELLOW, paint, verdict_style};
use crate::report::scores;

pub const WIDTH: usize = 80;
/// With more cases than this, those with the same verdicts share a row.
const UNFOLDED: usize = 20;
const MOST_ROWS: usize = 40;
const NAME: usize = 34;

type Cell = (Style, String);
type Row = (String, Vec<Cell>);

pub fn verdicts(verification: &Verification, entries: &[SubjectResults]) -> String {
    let columns: Vec<HashMap<&String, Option<&CaseResult>>> = (entries.iter())
        .map(|(subject, results)| {
            let spared = subject.not_run.iter().map(|case| (case, None));
            results.iter().map(|result| (&result.case, Some(result))).chain(spared).collect()
        })
        .collect();
    let ran = |case: &&String| columns.iter().any(|column| column.contains_key(case));
    let cases: Vec<&String> = verification.cases.iter().filter(ran).collect();
    let cell = |result: Option<&Option<&CaseResult>>| match result {
        Some(Some(result)) if result.passed() => (DIM, ".".to_owned()),
        Some(Some(result)) => label(result),
        Some(None) => (DIM, "-".to_owned()),
        None => (DIM, String::new()),
    };
    grid("case", entries.len(), 3, |part| {
        let cells = |case| columns[part.clone()].iter().map(|it| cell(it.get(case))).collect();
        let rows = cases.iter().map(|&case| (case.clone(), cells(case)));
        if cases.len() > UNFOLDED { fold(rows) } else { rows.collect() }
    })
}

fn fold(rows: impl Iterator<Item = Row>) -> Vec<Row> {
    let (mut kinds, mut hidden) = (Vec::<(Row, usize)>::new(), 0_usize);
    for row in rows {
        match kinds.iter().position(|((_, cells), _)| *cells == row.1) {
            Some(kind) => kinds[kind].1 += 1,
            None if kinds.len() < MOST_ROWS => kinds.push((row, 0)),
            None => hidden += 1,
        }
    }
    let row = |((name, cells), others): (Row, usize)| match others {
        0 => (name, cells),
        _ => (format!("{name} +{others} alike"), cells),
    };
    let rest = (hidden > 0).then(|| format!("({}: --format html)", count(hidden, "more case")));
    kinds.into_iter().map(row).chain(rest.map(|note| (note, Vec::new()))).collect()
}

/// Nothing, if the problem has no scores.
pub fn scores(entries: &[SubjectResults]) -> String {
    let columns: Vec<_> = entries.iter().map(|(subject, _)| scores::rows(subject)).collect();
    let Some(groups) = columns.iter().find(|column| !column.is_empty()) else {
        return String::new();
    };
    let cell = |column: &Vec<scores::ScoreRow>, index: usize| match column.get(index) {
        Some(row) => (row.style(), row.score.points.map_or("?".to_owned(), short)),
        None => (DIM, String::new()),
    };
    let all = columns.iter().flat_map(|it| (0..groups.len()).map(move |index| cell(it, index)));
    let width = all.map(|(_, text)| text.len()).max().unwrap_or(0).max(3);
    grid("group", entries.len(), width, |part| {
        let row = |(index, group): (usize, &scores::ScoreRow)| {
            let best = group.score.best.map(|best| format!(" ({})", short(best)));
            let cells = columns[part.clone()].iter().map(|column| cell(column, index));
            (group.name.clone() + &best.unwrap_or_default(), cells.collect())
        };
        groups.iter().enumerate().map(row).collect()
    })
}

/// Cut, not rounded, so that a near miss does not read as the full score.
fn short(points: f64) -> String {
    Points((points * 100.0 + 1e-6).floor() / 100.0).to_string()
}

/// As many tables as it takes to fit the columns. `rows` gives those of some of the columns.
fn grid(
    heading: &str,
    columns: usize,
    width: usize,
    rows: impl Fn(Range<usize>) -> Vec<Row>,
) -> String {
    let step = ((WIDTH - NAME - 2) / (width + 1)).max(1);
    let mut tables = Vec::new();
    for start in (0..columns).step_by(step) {
        let part = start..columns.min(start + step);
        let numbers = part.clone().map(|index| (DIM, (index + 1).to_string()));
        let mut rows = rows(part);
        rows.insert(0, (heading.to_owned(), numbers.collect()));
        rows.iter_mut().for_each(|(name, _)| *name = fit(name, NAME));
        let name_width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let mut table = String::new();
        for (index, (name, cells)) in rows.iter().enumerate() {
            let style = if index == 0 { DIM } else { Style::new() };
            table += &paint(style, format_args!("  {name:<name_width$}"));
            for (style, text) in cells {
                _ = write!(table, " {}", paint(*style, format_args!("{text:>width$}")));
            }
            table.push('\n');
        }
        tables.push(table);
    }
    tables.join("\n")
}

/// A result in at most three letters.
pub fn label(result: &CaseResult) -> (Style, String) {
    match result.verdict {
        Verdict::WrongAnswer if result.is_valid() => (YELLOW.bold(), "PTS".to_owned()),
        Verdict::Unchecked => (YELLOW.bold(), "?".to_owned()),
        verdict => (verdict_style(verdict), verdict.to_string()),
    }
}

/// Escaped, and cut to `width` in the middle, to keep both its folder and its file name.
pub fn fit(name: &str, width: usize) -> String {
    let name: Vec<char> = escape(name).chars().collect();
    if name.len() <= width {
        return name.into_iter().collect();
    }
    let (head, tail) = (&name[..width / 3], &name[name.len() + width / 3 + 1 - width..]);
    head.iter().chain(&['…']).chain(tail).collect()
}
