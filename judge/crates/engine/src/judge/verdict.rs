//! The verdict, as a pure function of what was seen.

use judge_model::{Bytes, Limits, Verdict};
use judge_process::{Ending, Limit, Run};

use crate::checker::Ruling;

/// `ruling` is what was made of the output, if anything could be. `rejected_first` says that an
/// interactor had rejected the solution while it still ran, so how it then ended is no matter.
pub fn decide(
    run: &Run,
    limits: &Limits,
    output_limit: Bytes,
    ruling: Option<&Ruling>,
    rejected_first: bool,
) -> Verdict {
    match (fault(run, limits, output_limit), ruling) {
        (Some(fault), _) if !rejected_first => fault,
        (_, Some(Ruling::Rejected(_))) => Verdict::WrongAnswer,
        (None, Some(Ruling::Accepted(_) | Ruling::Scored(..))) => Verdict::Accepted,
        (fault, _) => fault.unwrap_or(Verdict::Unchecked),
    }
}

/// What is wrong with a run whatever it printed. The final figures decide, not only a kill: a
/// brief peak falls between two looks.
pub fn fault(run: &Run, limits: &Limits, output_limit: Bytes) -> Option<Verdict> {
    Some(match run.ending {
        Ending::Killed(Limit::Cpu | Limit::Wall) => Verdict::TimeLimit,
        Ending::Killed(Limit::Memory) => Verdict::MemoryLimit,
        Ending::Killed(Limit::Output) => Verdict::OutputLimit,
        _ if run.printed > output_limit => Verdict::OutputLimit,
        _ if run.memory > limits.memory => Verdict::MemoryLimit,
        _ if run.cpu > limits.time || run.wall - run.excused > limits.wall() => Verdict::TimeLimit,
        Ending::Exited(0) => return None,
        Ending::Exited(_) | Ending::Signalled(_) | Ending::Dismissed => Verdict::RuntimeError,
    })
}
