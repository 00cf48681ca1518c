//! Reads `problem.toml` and `judge.toml`, with errors that give the line and the remedy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_model::text::{self, escape, shown};
use judge_model::{Error, Language, Mode, OnlineJudgeSettings, Protocol, Result, suggestion};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::settings::{FloatTolerance, Settings, Size, TimeLimit};

/// `judge.toml`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Config {
    time_limit: Option<TimeLimit>,
    memory_limit: Option<Size>,
    output_limit: Option<Size>,
    compare: Option<Mode>,
    float_tolerance: Option<FloatTolerance>,
    ignore_case: Option<bool>,
    protocol: Option<Protocol>,
    pub diagnose: Option<bool>,
    /// The file that `new` copies for a solution.
    pub template: Option<PathBuf>,
    pub include: Vec<PathBuf>,
    pub build_time_limit: Option<TimeLimit>,
    /// For checkers, validators and generators.
    pub tool_time_limit: Option<TimeLimit>,
    pub languages: BTreeMap<String, Language>,
    pub judges: BTreeMap<String, OnlineJudgeSettings>,
}

impl Config {
    pub fn defaults(&self) -> Settings {
        Settings {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            compare: self.compare,
            float_tolerance: self.float_tolerance,
            ignore_case: self.ignore_case,
            protocol: self.protocol,
            ..Settings::default()
        }
    }
}

/// A file that is not there has every key at its default.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    if path.symlink_metadata().is_err() {
        return Ok(T::default());
    }
    let text = crate::read_text(path)?;
    toml::from_str(&text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start.min(text.len()));
        let line = memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count();
        let source = text.lines().nth(line).unwrap_or_default();
        explain(error.message(), source).at(format_args!("{}:{}", shown(path), line + 1))
    })
}

/// Serde gives its findings as sentences, so the key and the known keys are read back from one.
fn explain(message: &str, source: &str) -> Error {
    for (prefix, what) in [("unknown field `", "key"), ("unknown variant `", "value")] {
        if let Some((word, known)) =
            message.strip_prefix(prefix).and_then(|rest| rest.rsplit_once("`, expected "))
        {
            let known = known.split('`').skip(1).step_by(2);
            return Error::new(format!("unknown {what} `{}`", escape(word)))
                .help(suggestion(word, known));
        }
    }
    match message.split_once("\n  help: ") {
        Some((cause, help)) => Error::new(escape(cause)).help(help),
        None => Error::new(format!("{} in `{}`", escape(message), text::clip(source.trim().as_bytes(), 60)))
            .help("write each setting once, as `key = value`, with text in straight quotes: time-limit = \"1s\""),
    }
}
