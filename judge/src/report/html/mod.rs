//! One page that needs no other file and runs no script. For each problem it has a table of
//! solutions against cases, a plot of the times, and the evidence for each failure.

mod evidence;
mod plot;
mod scores;
mod table;
mod verification;

use std::fmt::Write as _;

use judge_model::{CaseResult, Report, Status, Subject, Time, Verdict, Verification};

use super::console::unpainted;
use super::{human, markup};

/// Should text ever get past the escaping, the browser still runs and fetches nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// One solution on the page.
struct Row<'a> {
    /// Its place in the report, from which its anchors are made.
    number: usize,
    subject: &'a Subject,
    results: &'a [CaseResult],
    /// Its problem's, under `verify`.
    verification: Option<&'a Verification>,
}

impl Row<'_> {
    /// The results that have a time.
    fn measured(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().filter(|result| !result.wall.is_zero())
    }
}

pub fn render(report: &Report) -> String {
    let verification = |problem: &str| {
        report.verifications.iter().find(|verification| verification.problem == problem)
    };
    let rows: Vec<Row> = (report.by_subject().enumerate())
        .map(|(number, (subject, results))| Row {
            number,
            subject,
            results,
            verification: verification(&subject.problem),
        })
        .collect();
    let problems: Vec<&[Row]> =
        rows.chunk_by(|a, b| a.subject.problem == b.subject.problem).collect();
    let summary = markup::line(unpainted(&human::summary(report)).trim());
    let mut page = format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{summary}</title>
<style>
{}</style>
</head>
<body>
<h1 class="{}">{summary}</h1>
"#,
        include_str!("page.css"),
        colour(report.status() == Status::Passed),
    );
    if problems.len() > 1 {
        page += &contents(&problems);
    }
    problems.iter().for_each(|rows| write_problem(&mut page, rows));
    for idle in report.verifications.iter().filter(|verification| verification.rules.is_empty()) {
        _ = writeln!(page, "<h2>{}</h2>", markup::line(&idle.problem));
        verification::write(&mut page, idle);
    }
    page + "</body>\n</html>\n"
}

/// The class that colours something as good or bad.
fn colour(good: bool) -> Verdict {
    if good { Verdict::Accepted } else { Verdict::WrongAnswer }
}

fn contents(problems: &[&[Row]]) -> String {
    let mut links = String::new();
    for rows in problems {
        let passed = |row: &Row| {
            row.results.iter().all(CaseResult::passed) && row.subject.partial_score().is_none()
        };
        let good = (rows[0].verification).map_or(rows.iter().all(passed), |verification| {
            verification.status() == Status::Passed
        });
        let (class, mark) = (colour(good), if good { '✓' } else { '✗' });
        let (number, name) = (rows[0].number, markup::line(&rows[0].subject.problem));
        _ = writeln!(links, r##"<a class="{class}" href="#p{number}">{mark} {name}</a>"##);
    }
    format!("<nav>\n{links}</nav>\n")
}

fn write_problem(page: &mut String, rows: &[Row]) {
    let first = rows[0].subject;
    _ = writeln!(
        page,
        "<section id=\"p{}\">\n<h2>{} <small>{}, {}</small></h2>",
        rows[0].number,
        markup::line(&first.problem),
        Time(first.time_limit),
        first.memory_limit,
    );
    rows[0].verification.iter().for_each(|verification| verification::write(page, verification));
    table::write(page, rows);
    scores::write(page, rows);
    plot::write(page, rows);
    rows.iter().for_each(|row| evidence::write(page, row, rows.len() == 1));
    *page += "</section>\n";
}
