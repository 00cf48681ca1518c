//! What a system's back end must do: start one program at a time, watch it, and say how it ended.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

use judge_model::Result;
use serde::{Deserialize, Serialize};

use crate::execution::Budget;
use crate::os::{PipeReader, PipeWriter};
use crate::run::{Ending, Run};
use crate::word;

/// Dropping a runner, or the judge's death by any cause, ends all that it started.
pub trait Runner: Sized {
    /// `scratch` is to be removed if the judge dies. Memory need be exact only if `measured`.
    /// Programs get the variables that `environment::fix` leaves.
    fn new(scratch: &Path, measured: bool) -> Result<Self>;

    /// Starts a program, which is killed if it breaks its budget. With `inherit_output` it gets
    /// the judge's stdout and stderr, and nothing comes through those pipes.
    fn start(&mut self, job: Job, stdin: Input, inherit_output: bool) -> Result<Pipes>;

    /// Ignored if the run has ended.
    fn order(&self, order: Order) -> Result<()>;

    /// Waits for the next notice. A program that could not start is an error.
    fn hear(&mut self) -> Result<Notice>;

    /// Waits at most `timeout` for one of `sources`, and says which can be used without blocking.
    fn wait<const N: usize>(
        sources: [Option<Source<Self>>; N],
        timeout: Duration,
    ) -> Result<[bool; N]>;

    /// Lets a program that prints much run further ahead of the judge, if the system can.
    fn widen(pipe: &PipeReader);

    /// The clock of [`Run::ended_at`].
    fn now() -> Duration;

    /// For how long the calling thread has run or, if the system tells, waited for a core.
    fn thread_time() -> Duration;
}

/// An execution whose files are in place.
#[derive(Serialize, Deserialize)]
pub struct Job {
    #[serde(serialize_with = "word::write_all", deserialize_with = "word::read_all")]
    pub words: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    #[serde(serialize_with = "word::write", deserialize_with = "word::read")]
    pub folder: OsString,
    pub budget: Budget,
    /// `None` outside a dialogue.
    pub party: Option<Party>,
    /// Set in the sandbox, and so only for a runner that has one.
    pub confinement: Option<Box<Confinement>>,
}

/// A job's `Access`, by absolute paths.
#[derive(Serialize, Deserialize)]
pub struct Confinement {
    /// Its scratch folder, which is writable, and is its `HOME` and `TMPDIR`.
    pub home: OsString,
    pub readable: Vec<OsString>,
    pub listable: Vec<OsString>,
    pub writable: Vec<OsString>,
    /// The same for all jobs of a runner.
    pub is_build: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Party {
    Solution,
    Interactor,
}

pub enum Input {
    File(File),
    Pipe,
    Inherited,
}

/// The judge's ends of a program's streams. They never break or reach their end, even once the
/// program has gone: only [`Notice::Ended`] tells of that.
pub struct Pipes {
    /// A write never blocks.
    pub stdin: Option<PipeWriter>,
    pub stdout: PipeReader,
    pub stderr: PipeReader,
}

pub enum Source<'a, R> {
    Notice(&'a R),
    Readable(&'a PipeReader),
    Writable(&'a PipeWriter),
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    Kill(Ending),
    /// This much wall time was not the program's.
    Excuse(Duration),
}

#[derive(Serialize, Deserialize)]
pub enum Notice {
    Busy(Busy),
    Ended(Run),
}

/// An interactor was seen working, not waiting for input.
#[derive(Serialize, Deserialize)]
pub struct Busy {
    /// The time since the last look.
    pub passed: Duration,
    /// All its CPU time and sleep so far, which a busy machine does not lengthen.
    pub spent: Duration,
}
