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
        Ending::Killed(Limit::Cpu | Limit::Wall | Limit::Dialogue) => Verdict::TimeLimit,
        Ending::Killed(Limit::Memory) => Verdict::MemoryLimit,
        Ending::Killed(Limit::Output) => Verdict::OutputLimit,
        _ if run.printed > output_limit => Verdict::OutputLimit,
        _ if run.memory > limits.memory => Verdict::MemoryLimit,
        _ if run.cpu > limits.time || run.wall - run.excused > limits.wall() => Verdict::TimeLimit,
        Ending::Exited(0) => return None,
        Ending::Exited(_) | Ending::Signalled(_) | Ending::Dismissed => Verdict::RuntimeError,
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use judge_model::Verdict::*;

    use super::*;

    /// Under 2 s, 256 MiB and 100 bytes of output.
    fn verdict(change: impl Fn(&mut Run), ruling: Option<Ruling>, rejected_first: bool) -> Verdict {
        let mut run = Run::having_printed(Bytes(100));
        change(&mut run);
        decide(&run, &Limits::default(), Bytes(100), ruling.as_ref(), rejected_first)
    }

    #[test]
    fn a_pass_needs_a_ruling_and_every_limit_kept() {
        let right =
            |change: fn(&mut Run)| verdict(change, Some(Ruling::Accepted("".into())), false);
        assert_eq!(
            right(|it| (it.cpu, it.memory) = (Duration::from_secs(2), Bytes::mib(256))),
            Accepted
        );
        assert_eq!(right(|it| it.cpu = Duration::from_micros(2_000_001)), TimeLimit);
        assert_eq!(right(|it| it.wall = Duration::from_secs(5)), TimeLimit);
        assert_eq!(right(|it| [it.wall, it.excused] = [5, 1].map(Duration::from_secs)), Accepted);
        assert_eq!(right(|it| it.memory = Bytes(Bytes::mib(256).0 + 1)), MemoryLimit);
        assert_eq!(right(|it| it.printed = Bytes(101)), OutputLimit);
        assert_eq!(right(|it| it.ending = Ending::Exited(1)), RuntimeError);
        assert_eq!(right(|it| it.ending = Ending::Dismissed), RuntimeError);
        assert_eq!(verdict(|_| {}, None, false), Unchecked);
    }

    #[test]
    fn a_crash_beats_a_rejection_unless_that_came_first() {
        let (crash, no) =
            (|it: &mut Run| it.ending = Ending::Exited(1), Ruling::Rejected("".into()));
        assert_eq!(verdict(crash, Some(no.clone()), false), RuntimeError);
        assert_eq!(verdict(crash, Some(no), true), WrongAnswer);
        assert_eq!(verdict(crash, Some(Ruling::Accepted("".into())), true), RuntimeError);
    }
}
