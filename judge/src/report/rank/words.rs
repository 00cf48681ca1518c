//! The sentences and tables of a ranking, which the terminal and the page share. Nothing here is
//! escaped yet.

use judge_engine::rank::{Cell, Comparison, Difference, Entrant, FEWEST_PAIRS, Outcome, Ranking};
use judge_model::{Objective, count};

use crate::report::scores::{figure, percent};

pub type Table = Vec<Vec<String>>;

pub fn heading(ranking: &Ranking) -> String {
    let measure = match ranking.objective {
        Some(Objective::Max) => "by score, highest best".to_owned(),
        Some(Objective::Min) => "by score, lowest best".to_owned(),
        None => format!("by CPU time, {}", count(ranking.rounds, "round")),
    };
    format!("{}, {measure}", count(ranking.cases.len(), "case"))
}

pub fn conclusion(ranking: &Ranking) -> String {
    let best = if ranking.objective.is_some() { "best" } else { "fastest" };
    let is_with_earlier = ranking.solutions.iter().any(|it| it.earlier);
    match &ranking.winner {
        None => "No solution passed every case".to_owned(),
        Some(_) if ranking.solutions.len() == 1 => {
            "No other version has run on these cases".to_owned()
        }
        Some(winner) if ranking.clear => format!("The {best} is {winner}"),
        // The comparisons that are shown are then not those of the first with every other.
        Some(winner) if is_with_earlier => format!("The {best} so far is {winner}"),
        Some(winner) => format!("{winner} leads, but there is no clear difference at the top"),
    }
}

/// With a row of titles first.
pub fn standings(ranking: &Ranking) -> Table {
    let titles = match ranking.objective {
        Some(_) => &["", "solution", "run", "passed", "relative", "total", "mean", "slowest"][..],
        None => &["", "solution", "run", "passed", "total", "slowest"],
    };
    let row = |(entrant, place): (&Entrant, usize)| {
        let mut row = vec![
            if entrant.passed_all() { place.to_string() } else { "-".to_owned() },
            entrant.solution.clone() + if entrant.earlier { " (earlier)" } else { "" },
            entrant.run.map_or("-".to_owned(), |run| run.to_string()),
            format!("{}/{}", entrant.passed, ranking.cases.len()),
        ];
        match (ranking.objective, &entrant.totals) {
            (None, _) => row.push(millis(entrant.cpu_ms)),
            (_, None) => row.extend(["-"; 3].map(String::from)),
            (_, Some(it)) => row.extend([
                percent(it.relative.unwrap_or(0.0)),
                it.total.to_string(),
                figure(it.mean),
            ]),
        }
        row.push(millis(entrant.results.iter().flatten().map(|it| it.cpu_ms).fold(0.0, f64::max)));
        row
    };
    let titles = titles.iter().map(|&title| title.to_owned()).collect();
    [titles].into_iter().chain(ranking.solutions.iter().zip(1..).map(row)).collect()
}

pub fn millis(time: f64) -> String {
    if time < 1e3 { format!("{time:.1} ms") } else { format!("{:.2} s", time / 1e3) }
}

/// What a solution got on a case.
pub fn result(cell: &Cell) -> String {
    match &cell.score {
        Some(score) => score.to_string(),
        None if cell.passed() => millis(cell.cpu_ms),
        None => cell.verdict.to_string(),
    }
}

pub fn names(ranking: &Ranking, comparison: &Comparison) -> String {
    let [ours, theirs] = [comparison.solution, comparison.against].map(|at| &ranking.solutions[at]);
    format!("{} against {}", ours.name, theirs.name)
}

pub fn outcome(ranking: &Ranking, difference: &Difference) -> &'static str {
    match (difference.outcome, ranking.objective) {
        (Outcome::Better, Some(_)) => "better",
        (Outcome::Worse, Some(_)) => "worse",
        (Outcome::Better, None) => "faster",
        (Outcome::Worse, None) => "slower",
        (Outcome::Unclear, _) => "no clear difference",
    }
}

/// A gain in score, or a change in time. A tiny one does not read as 0.
fn change(ranking: &Ranking, gain: f64) -> String {
    let change = if ranking.objective.is_some() { gain } else { -gain } * 100.0 + 0.0;
    match change.abs() {
        0.0 | 0.01.. => format!("{change:+.2}%"),
        _ => format!("{change:+.1e}%"),
    }
}

fn interval(ranking: &Ranking, [low, high]: [f64; 2]) -> String {
    let [from, to] = if ranking.objective.is_some() { [low, high] } else { [high, low] };
    format!("{} to {}", change(ranking, from), change(ranking, to))
}

/// The lines below a comparison's outcome.
pub fn evidence(ranking: &Ranking, comparison: &Comparison) -> Vec<String> {
    let Difference { cases, mean, confidence, wins, losses, ties, .. } = comparison.difference;
    let (unit, pairs) = match ranking.objective {
        Some(_) => ("relative score", "cases"),
        None => ("time", "rounds"),
    };
    let spread = match comparison.difference.interval {
        Some(ends) => {
            let confidence = (confidence * 1e4).floor() / 100.0;
            format!("{confidence}% interval {}", interval(ranking, ends))
        }
        None => format!("an interval takes {FEWEST_PAIRS} {pairs} that differ"),
    };
    let mut lines = vec![
        format!("{} in {unit}; {spread}", change(ranking, mean)),
        format!("won {wins}, lost {losses}, tied {ties}"),
    ];
    if cases < ranking.cases.len() {
        lines[1] += &format!(", of the {} that both passed", count(cases, "case"));
    }
    if ranking.objective.is_none() && ranking.solutions[comparison.against].earlier {
        lines.push("they were not timed in turns, so the machine may be what differs".to_owned());
    }
    lines
}

/// Empty, or with a row of titles first.
pub fn moved(ranking: &Ranking, comparison: &Comparison) -> Table {
    let rows = comparison.moved.iter().map(|moved| {
        let [ours, theirs] = [comparison.solution, comparison.against].map(|at| {
            ranking.solutions[at].results[moved.case].as_ref().map_or(String::new(), result)
        });
        vec![ranking.cases[moved.case].clone(), change(ranking, moved.gain), ours, theirs]
    });
    titled(&["moved most", "change", "this", "other"], rows.collect())
}

/// Empty, or with a row of titles first.
pub fn breakdown(ranking: &Ranking, comparison: &Comparison) -> Table {
    let rows = comparison.breakdown.iter().map(|slice| {
        let (from, to, difference) = (slice.from, slice.to, &slice.difference);
        vec![
            if from == to { from.to_string() } else { format!("{from}..{to}") },
            difference.cases.to_string(),
            change(ranking, difference.mean),
            difference.interval.map_or("-".to_owned(), |ends| interval(ranking, ends)),
            outcome(ranking, difference).to_owned(),
        ]
    });
    let name = comparison.breakdown.first().map_or("", |slice| &slice.parameter);
    titled(&[name, "cases", "change", "interval", ""], rows.collect())
}

fn titled(titles: &[&str], mut rows: Table) -> Table {
    if !rows.is_empty() {
        rows.insert(0, titles.iter().map(|&title| title.to_owned()).collect());
    }
    rows
}
