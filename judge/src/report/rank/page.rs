//! A ranking as one page, which needs no other file and runs no script.

use std::fmt::Write as _;

use judge_engine::rank::{Outcome, Ranking};

use super::plots;
use super::words::{self, Table};
use crate::report::html;
use crate::report::markup::{line, lines};
use crate::report::scores::percent;

pub fn render(ranking: &Ranking) -> String {
    let (conclusion, is_won) = (line(&words::conclusion(ranking)), ranking.winner.is_some());
    let mut page = html::start(&conclusion, is_won, include_str!("page.css"));
    _ = writeln!(
        page,
        "<h2>{} <small>{}</small></h2>",
        line(&ranking.problem),
        words::heading(ranking)
    );
    page += &table(&words::standings(ranking), "standings");
    for entrant in &ranking.solutions {
        let Some(failure) = &entrant.failure else { continue };
        let (name, failure) = (line(&entrant.name), lines(failure));
        _ = writeln!(
            page,
            "<h3>{name} <span class=\"WA\">cannot win</span></h3><pre>{failure}</pre>"
        );
    }
    for comparison in &ranking.comparisons {
        let class = match comparison.difference.outcome {
            Outcome::Better => "AC",
            Outcome::Worse => "WA",
            Outcome::Unclear => "hint",
        };
        let (names, outcome) = (
            line(&words::names(ranking, comparison)),
            words::outcome(ranking, &comparison.difference),
        );
        _ = writeln!(page, "<h3>{names}: <span class=\"{class}\">{outcome}</span></h3>");
        _ = writeln!(page, "<p>{}</p>", words::evidence(ranking, comparison).join("<br>"));
        let tables =
            [words::moved, words::breakdown].map(|rows| table(&rows(ranking, comparison), ""));
        _ = writeln!(page, "<div class=\"beside\">{}</div>", tables.concat());
    }
    if !ranking.history.is_empty() {
        page +=
            "<h2>History <small>a hollow dot failed or lacks some of these cases</small></h2>\n";
        page += &plots::history(ranking);
    }
    page += "<h2>Case by case</h2>\n";
    page += &plots::cases(ranking);
    page + &cases(ranking) + "</body>\n</html>\n"
}

fn table(rows: &Table, class: &str) -> String {
    let row = |cells: &Vec<String>, tag: &str| {
        let cells = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", line(cell)));
        format!("<tr>{}</tr>\n", String::from_iter(cells))
    };
    let Some((titles, rows)) = rows.split_first() else { return String::new() };
    let (head, body) = (row(titles, "th"), String::from_iter(rows.iter().map(|it| row(it, "td"))));
    format!(
        "<div class=\"scroll\"><table class=\"{class}\"><thead>{head}</thead><tbody>{body}</tbody></table></div>\n"
    )
}

fn cases(ranking: &Ranking) -> String {
    let mut page = "<div class=\"scroll\"><table>\n<thead><tr><th>case</th>".to_owned();
    for (at, entrant) in ranking.solutions.iter().enumerate() {
        _ = write!(
            page,
            "<th><span class=\"{}\">●</span> {}</th>",
            plots::colour(at),
            line(&entrant.name)
        );
    }
    page += "</tr></thead>\n<tbody>\n";
    for (at, case) in ranking.cases.iter().enumerate() {
        _ = write!(page, "<tr><td>{}</td>", line(case));
        for entrant in &ranking.solutions {
            let Some(cell) = &entrant.results[at] else {
                page += "<td>-</td>";
                continue;
            };
            let class = match cell.relative {
                Some(1.0) => "best".to_owned(),
                _ if cell.passed() => String::new(),
                _ => cell.verdict.to_string(),
            };
            let share = cell
                .relative
                .map_or(String::new(), |it| format!(" <small>{}</small>", percent(it)));
            _ = write!(page, "<td class=\"{class}\">{}{share}</td>", words::result(cell));
        }
        page += "</tr>\n";
    }
    page + "</tbody></table></div>\n"
}
