//! One problem's solutions against its groups.

use std::fmt::Write as _;

use super::row::{SolutionRow, colour};
use crate::report::{markup, scores};

pub fn write(page: &mut String, rows: &[SolutionRow]) {
    for row in rows.iter().filter(|row| row.subject.totals.is_some()) {
        let [name, totals] =
            [&row.subject.solution, &scores::lines(row.subject)[0]].map(|it| markup::line(it));
        _ = writeln!(page, "<p>{name}: {totals}</p>");
    }
    let scored = rows.iter().map(|row| (row, scores::rows(row.subject)));
    let scored: Vec<_> = scored.filter(|(_, groups)| !groups.is_empty()).collect();
    let Some((_, groups)) = scored.first() else { return };
    *page += "<h3>Scores</h3>\n<div class=\"scroll\"><table>\n<thead><tr><th>Solution</th>";
    for group in groups {
        _ = write!(page, "<th>{}</th>", markup::line(group.name.trim_start()));
    }
    *page += "</tr></thead>\n<tbody>\n";
    for (row, groups) in &scored {
        _ = write!(page, "<tr><th>{}</th>", markup::line(&row.subject.solution));
        for group in groups {
            let is_moot = group.score.points.is_none() || group.is_worthless() && !group.in_full;
            let class = if is_moot { "moot".to_owned() } else { colour(group.in_full).to_string() };
            let title = markup::line(&group.remark());
            _ = write!(page, r#"<td class="{class}" title="{title}">{}</td>"#, group.score);
        }
        *page += "</tr>\n";
    }
    *page += "</tbody></table></div>\n";
}
