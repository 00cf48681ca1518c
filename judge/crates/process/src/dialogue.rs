//! Runs a solution and an interactor against each other, carrying what each says to the other.
//!
//! Standing between them lets the judge keep the conversation and know who failed first: neither
//! side sees end of input, or a broken pipe, until the other has really ended.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use judge_model::{Bytes, Result};
use rustix::event::{PollFd, PollFlags};
use rustix::time::ClockId;

use super::launcher::{CHUNK, PULSE, lost, pipe};
use super::wire::{self, Order};
use super::{Ending, Execution, Launcher, Limit, Run, Stderr, clock};

/// How long an interactor that has had the last word may idle, after the solution failed, before
/// it is taken to be waiting for more.
const GRACE: Duration = Duration::from_millis(150);
/// How much may wait to be delivered before the speaker is held up.
const BACKLOG: usize = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Party {
    Solution,
    Interactor,
}

pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    /// Who ended without having seen the other end.
    pub first: Party,
    /// The end of what was said.
    pub transcript: VecDeque<(Party, Vec<u8>)>,
}

struct Side<'a> {
    launcher: &'a mut Launcher,
    /// Dropped to give it end of input.
    stdin: Option<PipeWriter>,
    stdout: PipeReader,
    stderr: PipeReader,
    /// Its own ends, held open so that no write of ours fails and no read of ours is empty.
    _held: (PipeReader, PipeWriter, PipeWriter),
    inbox: VecDeque<u8>,
    limit: Bytes,
    printed: Bytes,
    said: Stderr,
    run: Option<Run>,
}

impl<'a> Side<'a> {
    fn start(launcher: &'a mut Launcher, execution: &Execution, party: Party) -> Result<Self> {
        let ((input, stdin), (stdout, output), (stderr, errors)) = (pipe()?, pipe()?, pipe()?);
        rustix::io::ioctl_fionbio(&stdin, true).map_err(|cause| lost(cause.into()))?;
        let fds = [input.as_fd(), output.as_fd(), errors.as_fd()];
        launcher.start(execution, fds, party == Party::Interactor)?;
        Ok(Self {
            launcher,
            stdin: Some(stdin),
            stdout,
            stderr,
            _held: (input, output, errors),
            inbox: VecDeque::new(),
            limit: execution.budget.output,
            printed: Bytes(0),
            said: Stderr::default(),
            run: None,
        })
    }

    /// Its socket, stdout, stderr and stdin.
    fn fds(&self, listener: &Side) -> [PollFd<'_>; 4] {
        let when = |wanted: bool, flags| if wanted { flags } else { PollFlags::empty() };
        let stdin = self.stdin.as_ref().map_or(self.stderr.as_fd(), AsFd::as_fd);
        [
            PollFd::new(&self.launcher.socket, PollFlags::IN),
            PollFd::new(&self.stdout, when(listener.inbox.len() < BACKLOG, PollFlags::IN)),
            PollFd::new(&self.stderr, PollFlags::IN),
            PollFd::from_borrowed_fd(stdin, when(!self.inbox.is_empty(), PollFlags::OUT)),
        ]
    }

    fn deliver(&mut self) -> Result<()> {
        match &mut self.stdin {
            Some(stdin) if !self.inbox.is_empty() => match stdin.write(self.inbox.as_slices().0) {
                Ok(count) => drop(self.inbox.drain(..count)),
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
                Err(cause) => return Err(lost(cause)),
            },
            _ => self.inbox.clear(),
        }
        Ok(())
    }

    fn finish(&mut self) -> Option<Run> {
        let stderr = std::mem::take(&mut self.said);
        self.run.take().map(|run| Run { printed: self.printed, stderr, ..run })
    }
}

impl Drop for Side<'_> {
    fn drop(&mut self) {
        self.launcher.settle();
    }
}

/// `accepts` says whether the interactor's ending lets the solution run on.
pub fn converse(
    (solution_launcher, solution): (&mut Launcher, &Execution),
    (interactor_launcher, interactor): (&mut Launcher, &Execution),
    accepts: impl Fn(Ending) -> bool,
) -> Result<Dialogue> {
    let mut interactor = Side::start(interactor_launcher, interactor, Party::Interactor)?;
    let mut solution = Side::start(solution_launcher, solution, Party::Solution)?;
    let mut transcript = VecDeque::new();
    let mut buffer = vec![0; CHUNK];
    let mut relay = RelayClock::new();
    // When the interactor's turn began, if it has had the last word.
    let mut answered_at: Option<Duration> = None;
    // Set once the solution has ended, and again whenever the interactor is seen to be busy.
    let mut idle_since: Option<Instant> = None;
    let mut hung_up = false;
    let mut all_ended: Option<Instant> = None;
    let mut dismissed = false;
    let mut stopped = false;
    let mut still_answering = false;
    loop {
        solution.launcher.cancel.check()?;
        let mut fds = [solution.fds(&interactor), interactor.fds(&solution)];
        let ended = [&solution, &interactor].map(|side| side.run.is_some());
        // A side that has ended says no more, so find out at once whether all of it has been read.
        let unsure =
            (ended[0] && idle_since.is_none()) || (ended[1] && !dismissed) || ended == [true; 2];
        wire::wait(fds.as_flattened_mut(), if unsure { Duration::ZERO } else { PULSE })
            .map_err(lost)?;
        let ready = fds.map(|side| side.map(|fd| wire::is_ready(&fd)));

        for (party, [notice, output, errors, _]) in
            [Party::Solution, Party::Interactor].into_iter().zip(ready)
        {
            let (side, other) = match party {
                Party::Solution => (&mut solution, &mut interactor),
                Party::Interactor => (&mut interactor, &mut solution),
            };
            if output {
                let count = side.stdout.read(&mut buffer).map_err(lost)?;
                side.printed.0 += count as u64;
                if side.printed > side.limit && side.printed.0 - count as u64 <= side.limit.0 {
                    side.launcher.order(&Order::Kill(Ending::Killed(Limit::Output)))?;
                }
                other.inbox.extend(&buffer[..count]);
                record(&mut transcript, party, &buffer[..count]);
                answered_at = (party == Party::Interactor)
                    .then(|| answered_at.unwrap_or_else(|| clock(ClockId::Monotonic)));
            }
            other.deliver()?;
            if errors {
                let count = side.stderr.read(&mut buffer).map_err(lost)?;
                side.said.push(&buffer[..count]);
            }
            if notice {
                match side.launcher.hear()? {
                    Ok(run) => (side.run, side.stdin) = (Some(run), None),
                    Err(busy) => {
                        other.launcher.order(&Order::Excuse(busy))?;
                        idle_since = idle_since.map(|_| Instant::now());
                    }
                }
            }
        }
        if let Some(spent) = relay.spent() {
            solution.launcher.order(&Order::Excuse(spent))?;
        }

        let drained = [0, 1].map(|side| ended[side] && !ready[side][1] && !ready[side][2]);
        if let Some(run) = solution.run.as_ref().filter(|_| ended[0]) {
            // The verdict is settled, and a slow interactor could take minutes over its backlog.
            if matches!(run.ending, Ending::Killed(_)) && !stopped && interactor.run.is_none() {
                interactor.launcher.order(&Order::Kill(Ending::Dismissed))?;
                stopped = true;
            }
            let idle = idle_since.get_or_insert_with(Instant::now).elapsed();
            // An interactor often says "-1" and then exits. A solution that trips over that can
            // die first, though the rejection came before it.
            let answered = answered_at.is_some_and(|at| at < run.ended_at);
            let crashed = matches!(run.ending, Ending::Signalled(_) | Ending::Exited(1..));
            let grace = crashed && answered && !hung_up && idle < GRACE;
            still_answering |= grace && ended[1];
            if drained[0] && interactor.inbox.is_empty() && !grace {
                (interactor.stdin, hung_up) = (None, true);
            }
        }
        if let Some(run) = interactor.run.as_ref().filter(|_| ended[1]) {
            if !dismissed && !accepts(run.ending) {
                solution.launcher.order(&Order::Kill(Ending::Dismissed))?;
            }
            dismissed = true;
            if drained[1] && solution.inbox.is_empty() && accepts(run.ending) {
                solution.stdin = None;
            }
        }
        // The time bounds the reading of what is left, in case a stray process goes on writing.
        let over = ended == [true; 2]
            && (drained == [true; 2]
                || all_ended.get_or_insert_with(Instant::now).elapsed() > GRACE);
        if over && let Some((solution, interactor)) = solution.finish().zip(interactor.finish()) {
            let earlier = interactor.ended_at < solution.ended_at;
            let first =
                if earlier || still_answering { Party::Interactor } else { Party::Solution };
            return Ok(Dialogue { solution, interactor, first, transcript });
        }
    }
}

/// Keeps the last few turns, and the end of each.
fn record(transcript: &mut VecDeque<(Party, Vec<u8>)>, party: Party, bytes: &[u8]) {
    const TURNS: usize = 12;
    const KEPT: usize = 4096;
    let bytes = &bytes[bytes.len().saturating_sub(KEPT)..];
    match transcript.back_mut() {
        Some((last, said)) if *last == party => {
            said.extend_from_slice(bytes);
            said.drain(..said.len().saturating_sub(KEPT));
        }
        _ => transcript.push_back((party, bytes.to_vec())),
    }
    if transcript.len() > TURNS {
        transcript.pop_front();
    }
}

/// The time that carrying messages takes, which is not the solution's.
struct RelayClock {
    asked: Instant,
    cpu: Duration,
}

impl RelayClock {
    fn new() -> Self {
        Self { asked: Instant::now(), cpu: clock(ClockId::ThreadCPUTime) }
    }

    fn spent(&mut self) -> Option<Duration> {
        if self.asked.elapsed() < PULSE {
            return None;
        }
        let before = std::mem::replace(self, Self::new());
        Some(self.cpu.saturating_sub(before.cpu))
    }
}
