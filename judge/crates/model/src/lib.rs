//! Plain data that every stage shares. Nothing here touches a file or a process.

mod access;
mod error;
mod escape;
mod event;
mod expectation;
mod group;
pub mod ini;
mod inputs;
mod line_ends;
mod named_files;
pub mod names;
mod objective;
mod online_judge;
mod outcome;
mod package;
mod problem;
mod program;
mod report;
mod score;
mod score_value;
mod shard;
mod stress;
mod test_plan;
pub mod text;
mod units;
mod verification;
pub mod windows;

pub use access::Access;
pub use error::{Error, FileContext, Result, Warnings, suggestion, system_words};
pub use event::{Event, Step};
pub use expectation::{
    ExpectedScore, Rule, RuleBasis, Scope, Submission, Timing, TimingRole, Verdicts,
};
pub use group::{Acceptance, Aggregation, Grade, Grading, Group, Member, ScorePolicy};
pub use inputs::{Input, Inputs};
pub use named_files::{FileName, NamedFiles};
pub use objective::{Objective, Totals};
pub use online_judge::{OnlineJudge, OnlineJudgeSettings, Route, RustEdition};
pub use outcome::{
    CaseResult, Details, DiffLine, Difference, Overrun, Panic, Reason, Side, Spread, Status,
    SubTest, Subject, SubjectResults, Verdict,
};
pub use package::{AnswerValidation, Generation, Invocation, Recipe, Terms};
pub use problem::{
    Case, CaseSettings, Comparison, Dialect, Judging, Limits, Mode, Probe, Problem, Protocol,
    Tolerance,
};
pub use program::{Argument, Files, Language, Libraries, Program, Sanitizers, Solution, Source};
pub use report::{Report, Summary};
pub use score::{CaseScore, Points, Score, falls_short, rounded};
pub use score_value::ScoreValue;
pub use shard::{Fingerprint, Part, Place, Shard, ShardCounts};
pub use stress::{Search, Shrinking, Shrunk, Trial};
pub use test_plan::{GroupBounds, TestSet};
pub use units::{Bytes, Time, count, millis, parse_time, parse_tolerance, parsed};
pub use verification::{
    Bound, Conclusion, Finding, Inspection, Overtime, Reaction, Severity, Standing, TimeRange,
    Topic, Verification,
};
