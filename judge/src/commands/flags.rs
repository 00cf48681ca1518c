//! The flags that several commands share.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use judge_engine::tools::GivenTools;
use judge_load::{FloatTolerance, Settings, Size, TimeLimit};
use judge_model::{FileName, Mode, Objective, Protocol};

/// A flag's values, each with its name and its help.
type Values<T> = &'static [(T, &'static str, Option<&'static str>)];

const MODES: Values<Mode> = &[
    (Mode::Exact, "exact", Some("Every byte counts")),
    (Mode::Lines, "lines", Some("Ignore whitespace at the ends of lines and of the output")),
    (Mode::Tokens, "tokens", Some("Ignore all whitespace")),
];
const PROTOCOLS: Values<Protocol> = &[
    (Protocol::Testlib, "testlib", None),
    (Protocol::Kattis, "kattis", None),
    (Protocol::Ahc, "ahc", None),
];
const OBJECTIVES: Values<Objective> =
    &[(Objective::Max, "max", None), (Objective::Min, "min", None)];

fn one_of<T: Copy + Send + Sync>(values: Values<T>) -> impl TypedValueParser<Value = T> {
    let names = values.iter().map(|(_, name, help)| PossibleValue::new(name).help(*help));
    PossibleValuesParser::new(names)
        .map(|given| values.iter().find(|value| value.1 == given).expect("clap has checked it").0)
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Limits and checking (each beats problem.toml)")]
pub struct SettingFlags {
    /// CPU time for a case, such as 1s or 500ms [default: 2s]
    #[arg(long, value_name = "TIME")]
    pub time_limit: Option<TimeLimit>,
    /// Peak resident memory, such as 64MiB [default: 256MiB]
    #[arg(long, value_name = "SIZE")]
    pub memory_limit: Option<Size>,
    /// Size of the output [default: 64MiB, or twice the answer]
    #[arg(long, value_name = "SIZE")]
    pub output_limit: Option<Size>,
    /// The solution reads this file in its working folder [default: stdin]
    #[arg(long, value_name = "NAME")]
    pub input_file: Option<FileName>,
    /// The solution writes this file in its working folder [default: stdout]
    #[arg(long, value_name = "NAME")]
    pub output_file: Option<FileName>,
    /// Which whitespace counts [default: lines]
    #[arg(long, value_name = "MODE", value_parser = one_of(MODES))]
    pub compare: Option<Mode>,
    /// Accept an absolute or relative error up to E, such as 1e-6
    #[arg(long, value_name = "E")]
    pub float_tolerance: Option<FloatTolerance>,
    /// Let `yes` match `YES`
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub ignore_case: Option<bool>,
    /// Judge outputs with this program
    #[arg(long, value_name = "FILE")]
    pub checker: Option<PathBuf>,
    /// Have the solution talk to this program
    #[arg(long, value_name = "FILE")]
    pub interactor: Option<PathBuf>,
    /// How the checker and interactor are called [default: testlib]
    #[arg(long, value_parser = one_of(PROTOCOLS))]
    pub protocol: Option<Protocol>,
    /// Accept every valid output, with a score that should be high or low
    #[arg(long, value_parser = one_of(OBJECTIVES))]
    pub objective: Option<Objective>,
    /// How often a Kattis checker or interactor may have the solution run on one case [default: 1]
    #[arg(long, value_name = "N")]
    pub passes: Option<NonZeroU32>,
    /// The N for which a testlib checker's `_pc(N)` is the full score [default: 100, with a warning]
    #[arg(long, value_name = "N")]
    pub pc_scale: Option<NonZeroU32>,
}

impl SettingFlags {
    pub fn settings(&self) -> Settings {
        Settings {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            compare: self.compare,
            float_tolerance: self.float_tolerance,
            ignore_case: self.ignore_case,
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            protocol: self.protocol,
            objective: self.objective,
            passes: self.passes,
            pc_scale: self.pc_scale,
            ..Settings::default()
        }
    }
}

// The flags that replace a problem's own tools. clap would show a doc comment as the command's.
#[derive(clap::Args, Default)]
pub struct ToolFlags {
    /// Prints an input for the seed in its first argument [default: the problem's generator, else its spec]
    #[arg(long, value_name = "FILE")]
    pub generator: Option<PathBuf>,
    /// Gives the answers [default: problems/ID/brute.*, else the submission brute.* or reference.*, else one in accepted/]
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// Exits 0 if the input on its stdin is valid [default: the problem's validator, else its spec]
    #[arg(long, value_name = "FILE")]
    pub validator: Option<PathBuf>,
}

impl ToolFlags {
    pub fn given(&self) -> GivenTools {
        let (generator, reference) = (self.generator.clone(), self.reference.clone());
        GivenTools { generator, reference, validator: self.validator.clone() }
    }
}
