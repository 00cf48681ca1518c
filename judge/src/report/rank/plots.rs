//! A ranking's plots, as SVG: relative scores or times, by run and by case.

use std::fmt::Write as _;

use judge_engine::rank::{PastRun, Ranking};

use super::words::millis;
use crate::report::markup::line;
use crate::report::scores::percent;

const LEFT: f64 = 70.0;
const RIGHT: f64 = 940.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 212.0;
/// As many as the style sheet has.
const COLOURS: usize = 5;
/// The most labels below a plot.
const LABELS: usize = 10;

pub fn colour(solution: usize) -> String {
    format!("series{}", solution.min(COLOURS - 1))
}

struct Dot {
    /// Which of the labels it stands above.
    place: usize,
    value: f64,
    class: String,
    title: String,
}

/// With a line for the best so far.
pub fn history(ranking: &Ranking) -> String {
    let value =
        |run: &PastRun| ranking.objective.map_or(run.cpu_ms, |_| run.relative.unwrap_or(0.0));
    let (mut dots, mut best) = (Vec::new(), Vec::<(usize, f64)>::new());
    for (place, run) in ranking.history.iter().enumerate() {
        let is_whole = run.passed == ranking.cases.len();
        let class = colour(0) + if is_whole { "" } else { " hollow" };
        let title = format!("run {}, {}, {} passed", run.run, run.solution, run.passed);
        dots.push(Dot { place, value: value(run), class, title });
        let before = best.last().map(|(_, best)| *best);
        let better = if ranking.objective.is_some() { f64::max } else { f64::min };
        let now = before.into_iter().chain(is_whole.then(|| value(run))).reduce(better);
        best.extend(before.into_iter().chain(now).map(|value| (place, value)));
    }
    let labels = Vec::from_iter(ranking.history.iter().map(|it| format!("run {}", it.run)));
    plot(ranking, "Each stored run", &labels, &dots, &best)
}

pub fn cases(ranking: &Ranking) -> String {
    let mut dots = Vec::new();
    // The best is drawn last, and so on top.
    for (at, entrant) in ranking.solutions.iter().enumerate().rev() {
        for (place, cell) in entrant.results.iter().enumerate() {
            let Some(cell) = cell.as_ref().filter(|it| it.passed()) else { continue };
            let title = format!("{} on {}", entrant.name, ranking.cases[place]);
            dots.push(Dot {
                place,
                value: cell.relative.unwrap_or(cell.cpu_ms),
                class: colour(at),
                title,
            });
        }
    }
    plot(ranking, "Each solution on each case", &ranking.cases, &dots, &[])
}

fn plot(
    ranking: &Ranking,
    about: &str,
    labels: &[String],
    dots: &[Dot],
    path: &[(usize, f64)],
) -> String {
    let values = || dots.iter().map(|dot| dot.value);
    let (low, high, shown): (f64, f64, fn(f64) -> String) = match ranking.objective {
        Some(_) => (values().fold(0.999, f64::min), 1.0, percent),
        None => (0.0, values().fold(0.1, f64::max), millis),
    };
    let x = |place: usize| LEFT + (RIGHT - LEFT) * (place as f64 + 0.5) / labels.len() as f64;
    let y = |value: f64| BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low);
    let mut svg = format!("<svg viewBox=\"0 0 960 240\" role=\"img\" aria-label=\"{about}\">\n");
    for quarter in 0..=4 {
        let value = high - (high - low) * f64::from(quarter) / 4.0;
        let (y, label) = (y(value), shown(value));
        _ = write!(svg, r#"<line x1="{LEFT}" x2="{RIGHT}" y1="{y:.1}" y2="{y:.1}"/>"#);
        _ = writeln!(
            svg,
            r#"<text x="{LEFT}" y="{y:.1}" dx="-8" dy="4" text-anchor="end">{label}</text>"#
        );
    }
    for (place, label) in labels.iter().enumerate().step_by(labels.len().div_ceil(LABELS).max(1)) {
        let (x, label) = (x(place), line(&String::from_iter(label.chars().take(12))));
        _ = writeln!(
            svg,
            r#"<text x="{x:.1}" y="{BOTTOM}" dy="22" text-anchor="middle">{label}</text>"#
        );
    }
    let points = path.iter().map(|&(place, value)| format!("{:.1},{:.1} ", x(place), y(value)));
    _ = writeln!(svg, r#"<polyline points="{}"/>"#, String::from_iter(points));
    let radius = if labels.len() > 200 { 2 } else { 4 };
    for Dot { place, value, class, title } in dots {
        let (x, y, title, value) = (x(*place), y(*value), line(title), shown(*value));
        let dot = format!(r#"class="{class}" cx="{x:.1}" cy="{y:.1}" r="{radius}""#);
        _ = writeln!(svg, "<circle {dot}><title>{title}: {value}</title></circle>");
    }
    svg + "</svg>\n"
}
