//! Plain data that every stage shares. Nothing here touches a file or a process.

mod error;
mod expectation;
mod find;
mod group;
pub mod ini;
mod inputs;
pub mod names;
mod online_judge;
mod outcome;
mod package;
mod problem;
mod program;
mod score;
mod shard;
pub mod text;
mod units;
mod verification;

pub use error::{Error, FileContext, Result, Warnings, suggestion, system_words};
pub use expectation::{
    Edition, ExpectedScore, Probe, Rule, Scope, Submission, Timing, TimingRole, Verdicts,
};
pub use find::{Advance, Search, Shrinking, Shrunk, Trial};
pub use group::{Acceptance, Aggregation, Group, Member, ScorePolicy};
pub use inputs::{Input, Inputs};
pub use online_judge::{OnlineJudge, OnlineJudgeSettings, Route, RustEdition};
pub use outcome::{
    CaseResult, Details, DiffLine, Difference, Event, Report, Side, Spread, Status, Subject,
    Summary, Verdict,
};
pub use package::{Generation, Recipe, Terms};
pub use problem::{Case, Comparison, Dialect, Judging, Limits, Mode, Problem, Protocol, Tolerance};
pub use program::{Argument, Files, Language, Libraries, Program, Solution, Source};
pub use score::{CaseScore, Points, Score, falls_short};
pub use shard::{Fingerprint, Part, Place, Shard, ShardCounts};
pub use units::{Bytes, Time, count, parse_time, parse_tolerance, parsed};
pub use verification::{
    Entry, Finding, Inspection, Overtime, Reaction, Severity, Standing, Topic, Verification,
};
