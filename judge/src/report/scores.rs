//! A solution's score by group, as every format lists it.

use std::fmt::Write as _;

use anstyle::Style;
use judge_model::text::escape;
use judge_model::{Group, Score, Subject};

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
            Some(0.0) => RED,
            Some(_) => YELLOW,
        }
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
    table(&rows(subject), INDENT)
}

pub fn lines(subject: &Subject) -> Vec<String> {
    unpainted(&table(&rows(subject), "")).lines().map(str::to_owned).collect()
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
