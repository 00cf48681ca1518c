//! CPU times against the limit, as SVG: a line for each solution and a dot for each case.
//! The scale is logarithmic, since most runs take a small share of the limit.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::time::Duration;

use judge_model::{CaseResult, Time};

use super::row::SolutionRow;
use super::table;
use crate::report::markup;

const WIDTH: f64 = 960.0;
const LINE: usize = 22;
/// Where the scale starts, and its length.
const ORIGIN: f64 = 310.0;
const LENGTH: f64 = 610.0;
/// It goes from this time, to which reports round up, to so many times the limit.
const LEAST: Duration = Duration::from_millis(1);
const REACH: u32 = 2;
/// Labels need this much room.
const APART: f64 = 56.0;
const LABEL_CHARACTERS: usize = 42;
/// The scale is drawn again after this many lines, so that one is always in sight.
const LINES: usize = 30;

pub fn write(page: &mut String, rows: &[SolutionRow]) {
    let rows: Vec<&SolutionRow> =
        rows.iter().filter(|row| row.measured().next().is_some()).collect();
    if !rows.is_empty() {
        *page += "<h3>CPU time, on a logarithmic scale</h3>\n";
    }
    rows.chunks(LINES).for_each(|rows| write_lines(page, rows));
}

fn write_lines(page: &mut String, rows: &[&SolutionRow]) {
    let limit = rows[0].subject.time_limit;
    let most = limit.max(LEAST).saturating_mul(REACH);
    let steps = |time: Duration| time.clamp(LEAST, most).div_duration_f64(LEAST).ln();
    let x = |time| (ORIGIN + LENGTH * steps(time) / steps(most)).round();
    let bottom = rows.len() * LINE;
    let baseline = bottom + 16;
    let (height, about) = (bottom + LINE, "CPU times against the limit");
    _ = writeln!(page, r#"<svg viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{about}">"#);
    let ticks = (0..8).flat_map(|power| [1, 3].map(|digit| LEAST * digit * 10_u32.pow(power)));
    for time in ticks.filter(|&time| x(time) + APART < x(limit)).chain([limit]) {
        let (x, class) = (x(time), if time == limit { "limit" } else { "tick" });
        let label = format!("{}{}", if time == limit { "limit: " } else { "" }, Time(time));
        _ = write!(page, r#"<line class="{class}" x1="{x}" x2="{x}" y1="0" y2="{bottom}"/>"#);
        let place = format!(r#"x="{x}" y="{baseline}" text-anchor="middle""#);
        _ = writeln!(page, r#"<text class="{class}" {place}>{label}</text>"#);
    }
    for (index, row) in rows.iter().enumerate() {
        let y = index * LINE + LINE / 2;
        _ = write!(page, r#"<text x="0" y="{y}" dy="4">{}</text>"#, label(&row.subject.solution));
        _ = writeln!(page, r#"<line x1="{ORIGIN}" x2="{}" y1="{y}" y2="{y}"/>"#, x(most));
        let place = |result: &CaseResult| x(result.cpu);
        // Failures go on top, and a dot that another would hide is left out.
        let mut dots: Vec<&CaseResult> = row.measured().collect();
        dots.sort_by_key(|result| (result.verdict, std::cmp::Reverse(result.cpu)));
        let mut taken = HashSet::new();
        dots.retain(|result| taken.insert((result.verdict, place(result) as u32 / 3)));
        for result in dots {
            let (class, x, title) = (result.verdict, place(result), table::tooltip(result));
            let dot = format!(r#"class="{class}" cx="{x:.1}" cy="{y}" r="4""#);
            _ = writeln!(page, "<circle {dot}><title>{title}</title></circle>");
        }
    }
    *page += "</svg>\n";
}

/// The end of a path identifies it best, so a long name loses its start.
fn label(name: &str) -> String {
    let excess = name.chars().count().saturating_sub(LABEL_CHARACTERS);
    let kept: String = name.chars().skip(excess).collect();
    markup::line(&if excess > 0 { format!("…{kept}") } else { kept })
}
