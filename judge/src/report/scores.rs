//! A solution's score by group, as every format lists it.

use std::fmt::Write as _;

use anstyle::Style;
use judge_model::text::escape;
use judge_model::{Group, Score, Subject, Totals, count};

use super::console::{BOLD, DIM, GREEN, RED, YELLOW, paint, unpainted};
use super::failure::INDENT;

/// One group, or the total.
pub struct ScoreRow<'a> {
    /// Indented by its depth.
    pub name: String,
    pub score: &'a Score,
    pub in_full: bool,
}

impl ScoreRow<'_> {
    pub fn style(&self) -> Style {
        match self.score.points {
            None => DIM,
            Some(_) if self.in_full => GREEN,
            Some(_) if self.is_worthless() => DIM,
            Some(0.0) => RED,
            Some(_) => YELLOW,
        }
    }

    /// Nothing can be won in it, so nothing was lost.
    pub fn is_worthless(&self) -> bool {
        self.score.best == Some(0.0) && self.score.points == Some(0.0)
    }

    pub fn remark(&self) -> String {
        let score = self.score;
        let reason = match &score.blocked_by {
            Some(other) => format!(", but it requires {}", escape(other)),
            None if score.ignored => ", not counted".to_owned(),
            None if score.points.is_none() => ", not all judged".to_owned(),
            None => String::new(),
        };
        format!("{}/{} passed{reason}", score.passed, score.cases)
    }
}

/// The total, then each group. None if the problem has no scores or the solution did not build.
pub fn rows(subject: &Subject) -> Vec<ScoreRow<'_>> {
    let mut rows = Vec::new();
    if let (Some(root), Some(score), None) =
        (&subject.groups, &subject.score, &subject.build_message)
    {
        list(root, score, 0, &mut rows);
    }
    rows
}

fn list<'a>(root: &Group, score: &'a Score, depth: usize, rows: &mut Vec<ScoreRow<'a>>) {
    let name = if depth == 0 { "score".to_owned() } else { escape(&score.name) };
    let in_full = score.passed == score.cases && !root.is_partial(score);
    rows.push(ScoreRow { name: "  ".repeat(depth) + &name, score, in_full });
    score.groups.iter().for_each(|group| list(root, group, depth + 1, rows));
}

pub fn describe(subject: &Subject) -> String {
    table(&rows(subject), INDENT) + &totals(subject, INDENT)
}

pub fn lines(subject: &Subject) -> Vec<String> {
    unpainted(&(table(&rows(subject), "") + &totals(subject, "")))
        .lines()
        .map(str::to_owned)
        .collect()
}

/// What the scores come to under an objective.
fn totals(subject: &Subject, indent: &str) -> String {
    let Some(Totals { cases, total, mean, relative, improved, outputs }) = &subject.totals else {
        return String::new();
    };
    let mut text = format!("{indent}total {}", paint(BOLD, total));
    if *cases < subject.cases {
        _ = write!(text, " on the {} that passed", count(*cases, "case"));
    }
    _ = write!(text, ", mean {}", paint(BOLD, figure(*mean)));
    if let Some(relative) = relative {
        _ = write!(text, ", {} of the best ever", paint(BOLD, percent(*relative)));
    }
    if let Some(improved @ 1..) = improved {
        _ = write!(text, ", {}", paint(GREEN, count(*improved, "new best")));
    }
    if let Some(folder) = outputs {
        _ = write!(text, "\n{indent}{}", paint(DIM, format_args!("outputs: {folder}/")));
    }
    text + "\n"
}

/// A mean, with no more digits than it has.
pub fn figure(number: f64) -> String {
    match number.abs() {
        0.0 | 1.0..1e15 => format!("{number:.2}"),
        1e-3..1.0 => format!("{number:.6}"),
        _ => format!("{number:.6e}"),
    }
}

/// A relative score. Only the best reads as 100%.
pub fn percent(share: f64) -> String {
    format!("{:.2}%", if share < 1.0 { share.min(0.9999) } else { share } * 100.0)
}

fn table(rows: &[ScoreRow], indent: &str) -> String {
    let name_width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
    let score_width = rows.iter().map(|row| row.score.to_string().len()).max().unwrap_or(0);
    let mut text = String::new();
    for row in rows {
        let name = paint(BOLD, format_args!("{:<name_width$}", row.name));
        let score = paint(row.style(), format_args!("{:>score_width$}", row.score));
        _ = writeln!(text, "{indent}{name}  {score}  {}", paint(DIM, row.remark()));
    }
    text
}
