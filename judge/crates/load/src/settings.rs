//! The settings of a problem. One type serves `problem.toml` and the flags that override it.

use std::ffi::OsString;
use std::fmt;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use judge_model::text::shown;
use judge_model::{
    Bytes, Error, FileName, Mode, Objective, Problem, Protocol, Result, Source, Tolerance,
    parse_time, parse_tolerance,
};
use serde::{Deserialize, Deserializer};

use super::groups::GroupSettings;
use super::test_plan::TestSettings;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    pub online_judge: Option<String>,
    /// The folder of a package, whose rules hold where no key is set.
    pub package: Option<PathBuf>,
    /// Which file is the problem's own. Not part of `apply`, since the workspace lists them.
    pub solution: Option<PathBuf>,
    pub time_limit: Option<TimeLimit>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub compare: Option<Mode>,
    pub float_tolerance: Option<FloatTolerance>,
    pub ignore_case: Option<bool>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub protocol: Option<Protocol>,
    pub objective: Option<Objective>,
    pub passes: Option<NonZeroU32>,
    pub pc_scale: Option<NonZeroU32>,
    /// Not part of `apply`, since they are matched against the cases.
    #[serde(default)]
    pub groups: Vec<GroupSettings>,
    #[serde(default)]
    pub tests: Vec<TestSettings>,
}

impl Settings {
    /// Sets in `problem` what is set here. Paths count from `folder`.
    pub fn apply(&self, problem: &mut Problem, folder: &Path) -> Result<()> {
        problem.title = self.title.clone().or(problem.title.take());
        problem.url = self.url.clone().or(problem.url.take());
        problem.online_judge = self.online_judge.clone().or(problem.online_judge.take());
        problem.objective = self.objective.or(problem.objective);
        problem.timing.derived &= self.time_limit.is_none();
        let limits = &mut problem.limits;
        limits.time = self.time_limit.map_or(limits.time, |limit| limit.0);
        limits.memory = self.memory_limit.map_or(limits.memory, |limit| limit.0);
        limits.output = self.output_limit.map(|limit| limit.0).or(limits.output);

        let judging = &mut problem.judging;
        let of_cases = problem.cases.iter_mut().filter_map(|case| case.settings.as_mut());
        for comparison in of_cases.chain([&mut judging.defaults]).map(|it| &mut it.comparison) {
            comparison.mode = self.compare.unwrap_or(comparison.mode);
            comparison.ignore_case = self.ignore_case.unwrap_or(comparison.ignore_case);
            comparison.tolerance =
                self.float_tolerance.map(|error| Tolerance::both(error.0)).or(comparison.tolerance);
        }
        judging.pc_scale = self.pc_scale.or(judging.pc_scale);
        judging.protocol = self.protocol.unwrap_or(judging.protocol);
        if let Some(path) = &self.checker {
            judging.checkers = vec![existing("checker", &folder.join(path))?];
        }
        if let Some(path) = &self.interactor {
            judging.interactor = Some(existing("interactor", &folder.join(path))?);
        }
        judging.files.set(self.input_file.as_ref(), self.output_file.as_ref())?;
        if judging.files.any() && judging.interactor.is_some() {
            return Err(Error::new(
                "a solution talks to an interactor on stdin and stdout, not in files",
            )
            .help(
                "set `input-file` to \"stdin\" and `output-file` to \"stdout\", or leave them out",
            ));
        }
        judging.passes = self.passes.map_or(judging.passes, u32::from);
        let (passes, protocol) = (judging.passes, judging.protocol);
        let can_ask = !problem.needs_answers() && protocol == Protocol::Kattis;
        if passes > 1 && !can_ask && (self.passes.is_some() || self.protocol.is_some()) {
            return Err(Error::new(format!("nothing could ask for {passes} passes"))
                .help("that takes a checker or interactor, and `protocol = \"kattis\"`"));
        }
        Ok(())
    }

    pub fn changes_comparison(&self) -> bool {
        self.compare.is_some() || self.float_tolerance.is_some() || self.ignore_case.is_some()
    }

    /// The flags with a value that give these settings.
    pub fn flags(&self) -> Vec<(&'static str, Option<OsString>)> {
        let name = |value: &dyn fmt::Debug| format!("{value:?}").to_lowercase();
        let millis = |limit: TimeLimit| format!("{}ms", limit.0.as_micros() as f64 / 1e3);
        let words = [
            ("--time-limit", self.time_limit.map(millis)),
            ("--memory-limit", self.memory_limit.map(Size::exactly)),
            ("--output-limit", self.output_limit.map(Size::exactly)),
            ("--input-file", self.input_file.clone().map(|name| name.0)),
            ("--output-file", self.output_file.clone().map(|name| name.0)),
            ("--compare", self.compare.map(|mode| name(&mode))),
            ("--float-tolerance", self.float_tolerance.map(|error| format!("{:e}", error.0))),
            ("--protocol", self.protocol.map(|protocol| name(&protocol))),
            ("--objective", self.objective.map(|objective| name(&objective))),
            ("--passes", self.passes.map(|passes| passes.to_string())),
            ("--pc-scale", self.pc_scale.map(|scale| scale.to_string())),
        ];
        let paths = [("--checker", &self.checker), ("--interactor", &self.interactor)];
        let paths = paths.map(|(flag, path)| (flag, path.clone().map(OsString::from)));
        paths
            .into_iter()
            .chain(words.map(|(flag, word)| (flag, word.map(OsString::from))))
            .collect()
    }
}

/// A program that the user named.
pub fn existing(role: &str, path: &Path) -> Result<Source> {
    match path.metadata() {
        Ok(_) => Ok(Source::file(path)),
        Err(cause) => Err(Error::system(format_args!("read the {role} {}", shown(path)), cause)
            .help("give the path of a source file or folder")),
    }
}

#[derive(Debug, Clone, Copy)]
pub struct TimeLimit(pub Duration);

#[derive(Debug, Clone, Copy)]
pub struct Size(pub Bytes);

#[derive(Debug, Clone, Copy)]
pub struct FloatTolerance(pub f64);

impl Size {
    fn exactly(self) -> String {
        let rounded = self.0.to_string().replace(' ', "");
        if rounded.parse() == Ok(self.0) { rounded } else { format!("{}B", self.0.0) }
    }
}

/// Reads a value by one parser, whether it is a flag, a TOML string or a TOML number.
macro_rules! parsed_by {
    ($type:ident, $parser:expr) => {
        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                $parser(text).map(Self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                judge_model::parsed(from)
            }
        }
    };
}

parsed_by!(TimeLimit, parse_time);
parsed_by!(Size, Bytes::from_str);
parsed_by!(FloatTolerance, parse_tolerance);
