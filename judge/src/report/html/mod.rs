//! One page that needs no other file and runs no script. For each problem it has a table of
//! solutions against cases, a plot of the times, and the evidence for each failure.

mod evidence;
mod plot;
mod row;
mod scores;
mod table;
mod verification;

use std::fmt::Write as _;

use judge_model::{CaseResult, Report, Status, SubjectResults, Time};

use self::row::{SolutionRow, colour};
use super::console::unpainted;
use super::{human, markup};

/// Should text ever get past the escaping, the browser still runs and fetches nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub fn render<'a>(report: &'a Report) -> String {
    let row = |(number, (subject, results)): (usize, SubjectResults<'a>)| {
        let verification = report.verifications.iter().find(|it| it.problem == subject.problem);
        SolutionRow { number, subject, results, verification }
    };
    let rows: Vec<_> = report.by_subject().enumerate().map(row).collect();
    let problems: Vec<&[SolutionRow]> =
        rows.chunk_by(|a, b| a.subject.problem == b.subject.problem).collect();
    let summary = markup::line(unpainted(&human::summary(report)).trim());
    let mut page = start(&summary, report.status() == Status::Passed, "");
    if problems.len() > 1 {
        page += &contents(&problems);
    }
    problems.iter().for_each(|rows| write_problem(&mut page, rows));
    for idle in report.verifications.iter().filter(|it| it.rules.is_empty()) {
        _ = writeln!(page, "<h2>{}</h2>", markup::line(&idle.problem));
        verification::write(&mut page, idle, &[]);
    }
    page + "</body>\n</html>\n"
}

/// A page up to its heading, `summary`, which is escaped already. `style` adds to the style sheet.
pub fn start(summary: &str, good: bool, style: &str) -> String {
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{summary}</title>
<style>
{}{style}</style>
</head>
<body>
<h1 class="{}">{summary}</h1>
"#,
        include_str!("page.css"),
        colour(good),
    )
}

fn contents(problems: &[&[SolutionRow]]) -> String {
    let mut links = String::new();
    for rows in problems {
        let passed = |row: &SolutionRow| {
            row.results.iter().all(CaseResult::passed) && row.subject.partial_score().is_none()
        };
        let good = (rows[0].verification)
            .map_or(rows.iter().all(passed), |it| it.status() == Status::Passed);
        let (class, mark) = (colour(good), if good { '✓' } else { '✗' });
        let (number, name) = (rows[0].number, markup::line(&rows[0].subject.problem));
        _ = writeln!(links, r##"<a class="{class}" href="#p{number}">{mark} {name}</a>"##);
    }
    format!("<nav>\n{links}</nav>\n")
}

fn write_problem(page: &mut String, rows: &[SolutionRow]) {
    let SolutionRow { number, subject, verification, .. } = rows[0];
    let (name, time) = (markup::line(&subject.problem), Time(subject.time_limit));
    let limits = format!("{time}, {}", subject.memory_limit);
    _ = writeln!(page, "<section id=\"p{number}\">\n<h2>{name} <small>{limits}</small></h2>");
    verification.inspect(|it| verification::write(page, it, rows));
    table::write(page, rows);
    scores::write(page, rows);
    plot::write(page, rows);
    rows.iter().for_each(|row| evidence::write(page, row, rows.len() == 1));
    *page += "</section>\n";
}
