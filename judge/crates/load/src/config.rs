//! `judge.toml`: the settings of a whole workspace.

use std::collections::BTreeMap;
use std::path::PathBuf;

use judge_model::{Language, Mode, OnlineJudgeSettings, Protocol};
use serde::Deserialize;

use super::settings::{FloatTolerance, Settings, Size, TimeLimit};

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
    /// Folders whose Cargo packages, at any depth, give a problem for each binary.
    pub adopt: Vec<PathBuf>,
    /// The language of new solutions.
    pub language: Option<String>,
    /// The file that `new` copies for a solution in the language of its extension, or else in Rust.
    pub template: Option<PathBuf>,
    /// The same, by language.
    pub templates: BTreeMap<String, PathBuf>,
    /// The command that opens a new solution.
    pub editor: Option<String>,
    /// Only `true` has an effect, so that a stranger's file cannot undo `--sandbox`.
    pub sandbox: bool,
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
