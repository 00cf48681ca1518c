//! One problem's solutions against its cases.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write as _;

use judge_model::names::natural_key;
use judge_model::{CaseResult, Time, count};

use super::row::SolutionRow;
use super::{evidence, verification};
use crate::report::markup;

/// A longer name than this stands upright, to keep its column narrow.
const NARROW: usize = 3;

/// With more cases than this, a column for each would not fit on a screen. They are then drawn as
/// strips, one for each folder, or one for all if the folders are many too.
const COLUMNS: usize = 20;
const STRIPS: usize = 12;

pub fn write(page: &mut String, rows: &[SolutionRow]) {
    let cases = columns(rows);
    let dense = cases.len() > COLUMNS;
    let mut groups: Vec<&[&str]> = cases.chunk_by(|a, b| dense && folder(a) == folder(b)).collect();
    if dense && groups.len() > STRIPS {
        groups = vec![&cases];
    }
    // A few cases can each be wider than many.
    let width = (600 / cases.len().max(1)).clamp(4, 16);
    _ = write!(page, "<div class=\"scroll\"><table style=\"--case: {width}px\">\n<thead><tr>");
    *page += "<th>Solution</th><th>Passed</th><th>Slowest</th><th>Memory</th>";
    for group in &groups {
        let (class, label) = match group {
            _ if dense && groups.len() == 1 => ("strip", count(group.len(), "case")),
            [case, ..] if dense => ("strip", folder(case).to_owned()),
            [case] if case.chars().count() > NARROW => ("case long", (*case).to_owned()),
            _ => ("case", group.concat()),
        };
        let label = markup::line(&label);
        _ = write!(page, r#"<th class="{class}" title="{label}"><span>{label}</span></th>"#);
    }
    *page += "</tr></thead>\n<tbody>\n";
    rows.iter().for_each(|row| write_row(page, row, &groups, dense));
    *page += "</tbody></table></div>\n";
    if dense {
        write_key(page, rows);
    }
}

fn folder(case: &str) -> &str {
    case.rsplit_once('/').unwrap_or_default().0
}

/// A strip has no room for words, so its colours need a key.
fn write_key(page: &mut String, rows: &[SolutionRow]) {
    let results = rows.iter().flat_map(|row| row.results);
    *page += "<p class=\"strip\">";
    for verdict in results.map(|result| result.verdict).collect::<BTreeSet<_>>() {
        _ = write!(page, r#"<a class="{verdict}"></a> {verdict} "#);
    }
    if rows.iter().any(|row| !row.subject.not_run.is_empty()) {
        *page += r#"<a class="moot"></a> not run "#;
    }
    *page += "· point at a case for its name, time and message</p>\n";
}

/// Every case that some solution ran: in the report's order, if one of them ran all.
fn columns<'a>(rows: &[SolutionRow<'a>]) -> Vec<&'a str> {
    if let Some(verification) = rows[0].verification {
        let ran = rows.iter().flat_map(|row| row.results).map(|result| &result.case);
        let chosen: HashSet<_> =
            ran.chain(rows.iter().flat_map(|it| &it.subject.not_run)).collect();
        return verification
            .cases
            .iter()
            .filter(|it| chosen.contains(it))
            .map(|it| &**it)
            .collect();
    }
    let names = |row: &SolutionRow<'a>| row.results.iter().map(|result| result.case.as_str());
    let all: HashSet<&str> = rows.iter().flat_map(names).collect();
    if let Some(whole) = rows.iter().find(|row| row.results.len() == all.len()) {
        return names(whole).collect();
    }
    let mut all = Vec::from_iter(all);
    all.sort_by_cached_key(|name| natural_key(name));
    all
}

fn write_row(page: &mut String, row: &SolutionRow, groups: &[&[&str]], dense: bool) {
    let passed = row.results.iter().filter(|result| result.passed()).count();
    let reused = row.results.iter().filter(|result| result.reused).count();
    let reused = if reused > 0 { format!(" ({reused} reused)") } else { String::new() };
    let slowest = row.measured().map(|result| result.cpu).max();
    let memory = row.measured().map(|result| result.memory).max();
    _ = write!(
        page,
        "<tr><th>{}{}</th><td>{passed}/{}{reused}</td><td>{}</td><td>{}</td>",
        verification::mark(row),
        markup::line(&row.subject.solution),
        row.subject.cases.saturating_sub(row.subject.not_run.len()),
        slowest.map(|time| Time(time).to_string()).unwrap_or_default(),
        memory.map(|memory| memory.to_string()).unwrap_or_default(),
    );
    let anchors: HashMap<&str, String> =
        evidence::shown(row).map(|(anchor, result)| (result.case.as_str(), anchor)).collect();
    let results: HashMap<&str, &CaseResult> =
        row.results.iter().map(|result| (result.case.as_str(), result)).collect();
    let spared: HashSet<&str> = row.subject.not_run.iter().map(String::as_str).collect();
    for group in groups {
        *page += if dense { r#"<td class="strip">"# } else { r#"<td class="case">"# };
        for case in *group {
            if spared.contains(case) {
                let (case, text) = (markup::line(case), if dense { "" } else { "–" });
                _ = write!(page, r#"<a class="moot" title="{case}: not run">{text}</a>"#);
                continue;
            }
            let Some(result) = results.get(case) else {
                *page += "<a></a>";
                continue;
            };
            let link = anchors.get(case).map_or(String::new(), |to| format!(r##" href="#{to}""##));
            let (verdict, title) = (result.verdict, tooltip(result));
            let text = if dense { String::new() } else { verdict.to_string() };
            _ = write!(page, r#"<a class="{verdict}" title="{title}"{link}>{text}</a>"#);
        }
        *page += "</td>";
    }
    *page += "</tr>\n";
}

pub fn tooltip(result: &CaseResult) -> String {
    let mut text = format!("{}: {}", result.case, result.headline());
    if !result.wall.is_zero() {
        let reused = if result.reused { ", reused" } else { "" };
        _ = write!(text, " ({}, {}{reused})", Time(result.cpu), result.memory);
    }
    if let Some(twin) = &result.same_as {
        _ = write!(text, ", run as {twin}");
    }
    markup::line(&text)
}
