//! Reads the limits in Luogu's `config.yml`, which states them for each case's file.

use std::path::Path;

use judge_model::text::escape;
use judge_model::{Bytes, Case, Error, Result, parse_time};
use yaml_rust2::{Yaml, YamlLoader};

use super::Warnings;

pub const CONFIG: &str = "config.yml";

/// The limits, as lines of `problem.toml`. A problem has one of each, so the largest is taken.
pub fn limits(config: &Path, cases: &[Case], warnings: &mut Warnings) -> Result<String> {
    let documents = YamlLoader::load_from_str(&crate::read_text(config)?).map_err(|error| {
        Error::new(format!("line {} is not YAML: {}", error.marker().line(), escape(error.info())))
    })?;
    let entry = |case: &Case| {
        let names = case.answer.iter().chain([&case.input]).filter_map(|it| it.file_name());
        let mut entries = names.filter_map(|name| Some(&documents.first()?[name.to_str()?]));
        entries.rfind(|entry| entry.is_hash()).unwrap_or(&Yaml::BadValue)
    };
    let entries: Vec<&Yaml> = cases.iter().map(entry).collect();
    if !entries.iter().any(|entry| entry.is_hash()) {
        return Err(Error::new("it has no entry for any case's file"));
    }

    let mut largest = |key: &str, unit: &str| {
        let values: Option<Vec<u64>> = entries.iter().map(|entry| whole(&entry[key])).collect();
        let Some(values) = values else {
            if entries.iter().any(|entry| !entry[key].is_badvalue()) {
                warnings.push(format!(
                    "{CONFIG}: {key} is not taken: some case has no whole number for it"
                ));
            }
            return None;
        };
        let most = values.iter().max()?;
        if values.iter().any(|value| value != most) {
            warnings.push(format!("{CONFIG}: {key} differs between cases; all get the largest"));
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
    if entries.iter().any(|entry| !entry["score"].is_badvalue()) {
        warnings.push(format!(
            "{CONFIG}: scores are not taken; for those, write [[groups]] in problem.toml"
        ));
    }
    Ok(lines)
}

fn whole(value: &Yaml) -> Option<u64> {
    value.as_i64().map_or_else(|| value.as_str()?.parse().ok(), |number| number.try_into().ok())
}
