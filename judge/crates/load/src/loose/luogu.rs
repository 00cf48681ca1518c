//! Reads the limits in Luogu's `config.yml`, which states them for each case's file.

use std::path::Path;

use judge_model::{Bytes, Case, Error, Result, Warnings, parse_time};

use crate::files::{file_name, read_text};
use crate::yaml::Node;

pub const CONFIG: &str = "config.yml";

/// The limits, as lines of `problem.toml`. A problem has one of each, so the largest is taken.
pub fn limits(config: &Path, cases: &[Case], warnings: &mut Warnings) -> Result<String> {
    let config = Node::parse(&read_text(config)?, CONFIG.to_owned())?;
    let entry = |case: &Case| {
        let files = [&case.input].into_iter().chain(&case.answer);
        files.map(|file| config.get(&file_name(file))).find(Node::is_map)
    };
    let entries: Vec<Option<Node>> = cases.iter().map(entry).collect();
    if entries.iter().all(Option::is_none) {
        return Err(Error::new("it has no entry for any case's file"));
    }
    let states = |key: &str| entries.iter().flatten().any(|entry| entry.get(key).is_set());
    let mut warn = |what: &str| warnings.push(format!("{CONFIG}: {what}"));

    let mut largest = |key: &str, unit: &str| {
        let whole = |entry: &Option<Node>| entry.as_ref()?.get(key).text().ok()??.parse().ok();
        let values: Option<Vec<u64>> = entries.iter().map(whole).collect();
        if values.is_none() && states(key) {
            warn(&format!("{key} is not taken: some case has no whole number for it"));
        }
        let most = *values.as_ref()?.iter().max()?;
        if values?.iter().any(|value| *value != most) {
            warn(&format!("{key} differs between cases; all get the largest"));
        }
        Some(format!("{most}{unit}"))
    };
    let mut lines = String::new();
    if let Some(time) = largest("timeLimit", "ms") {
        parse_time(&time)?;
        lines += &format!("time-limit = \"{time}\"\n");
    }
    if let Some(memory) = largest("memoryLimit", "KiB") {
        memory.parse::<Bytes>()?;
        lines += &format!("memory-limit = \"{memory}\"\n");
    }
    if states("score") {
        warn("scores are not taken; for those, write [[groups]] in problem.toml");
    }
    Ok(lines)
}
