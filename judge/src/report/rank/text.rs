//! A ranking, for the terminal.

use std::fmt::Write as _;

use judge_engine::rank::{Outcome, Ranking};
use judge_model::text::{escape, escape_lines};

use super::words::{self, Table};
use crate::report::console::{BOLD, DIM, GREEN, RED, YELLOW, paint};
use crate::report::failure::INDENT;

pub fn describe(ranking: &Ranking, command: &str) -> String {
    let mut text =
        format!("{}  {}\n", paint(BOLD, escape(&ranking.problem)), words::heading(ranking));
    text += &table(&words::standings(ranking), "  ", 1);
    for entrant in &ranking.solutions {
        let Some(failure) = &entrant.failure else { continue };
        let failure = escape_lines(failure).replace('\n', &format!("\n{INDENT}"));
        let name = paint(BOLD, escape(&entrant.name));
        _ = writeln!(text, "\n{name} {}\n{INDENT}{failure}", paint(RED.bold(), "cannot win"));
    }
    for comparison in &ranking.comparisons {
        let style = match comparison.difference.outcome {
            Outcome::Better => GREEN,
            Outcome::Worse => RED,
            Outcome::Unclear => YELLOW,
        };
        let outcome = paint(style.bold(), words::outcome(ranking, &comparison.difference));
        _ = writeln!(text, "\n{}: {outcome}", escape(words::names(ranking, comparison)));
        for line in words::evidence(ranking, comparison) {
            _ = writeln!(text, "{INDENT}{line}");
        }
        text += &table(&words::moved(ranking, comparison), INDENT, 0);
        text += &table(&words::breakdown(ranking, comparison), INDENT, 0);
    }
    text.push('\n');
    for entrant in &ranking.solutions {
        let Some(folder) = entrant.totals.as_ref().and_then(|it| it.outputs.as_ref()) else {
            continue;
        };
        let name = escape(&entrant.name);
        _ = writeln!(text, "{}", paint(DIM, format_args!("outputs of {name}: {folder}/")));
    }
    _ = writeln!(text, "{}", paint(BOLD, escape(words::conclusion(ranking))));
    let first = ranking.solutions.first().filter(|it| it.earlier && it.passed_all());
    if let Some(run) = first.and_then(|it| it.run) {
        _ = writeln!(text, "For its source: {command} --restore {run}");
    }
    text
}

/// The column `names` is set to the left, and the others to the right.
fn table(rows: &Table, indent: &str, names: usize) -> String {
    let rows = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(escape))));
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for (at, row) in rows.iter().enumerate() {
        let cells = row.iter().enumerate().map(|(column, cell)| match column == names {
            true => format!("{cell:<0$}", width(column)),
            false => format!("{cell:>0$}", width(column)),
        });
        let line = Vec::from_iter(cells).join("  ").trim_end().to_owned();
        _ = writeln!(text, "{indent}{}", if at == 0 { paint(DIM, line) } else { line });
    }
    text
}
