//! Keeps a compiler's warnings beside what it built, to show them with a failure.

use std::fs;
use std::path::Path;

use judge_model::text::{clip, slashed, typed};
use judge_model::{FileContext, Result};

const FILE: &str = "warnings.txt";
const MOST: usize = 5;

/// Keeps the first line of each warning in what the compiler `said`, and leaves out the quotes.
pub fn save(said: &str, out: &Path) -> Result<()> {
    let is_warning = |line: &&str| {
        line.split_once(": warning: ").is_some_and(|(place, _)| !place.contains(" | "))
    };
    let (lines, path) = (Vec::from_iter(said.lines().filter(is_warning)), out.join(FILE));
    if lines.is_empty() { Ok(()) } else { fs::write(&path, lines.join("\n")).on("write", &path) }
}

pub fn load(out: &Path) -> Vec<String> {
    let text = fs::read_to_string(out.join(FILE)).unwrap_or_default();
    let shorten = |line: &str| {
        // The first colon may be a drive's.
        let colon = line.match_indices(':').map(|(at, _)| at).find(|&at| at > 1 || cfg!(unix));
        let (file, rest) = line.split_at(colon.unwrap_or(line.len()));
        clip(&[&slashed(typed(file.as_ref())), rest.as_bytes()].concat(), 300)
    };
    let mut lines = Vec::from_iter(text.lines().take(MOST).map(shorten));
    let more = text.lines().skip(MOST).count();
    lines.extend((more > 0).then(|| format!("… and {more} more")));
    lines
}
