//! Runs a solution and an interactor against each other, carrying what each says to the other.
//!
//! Standing between them lets the judge keep the conversation and know who failed first: neither
//! side sees end of input, or a broken pipe, until the other has really ended. Only an interactor
//! that closes its stdout and lives on gives the solution its end of input sooner.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use judge_model::Result;

use crate::execution::Execution;
use crate::launcher::{Launcher, PULSE, Running, broken};
use crate::os::NativeRunner;
use crate::run::{Ending, Limit, Run};
use crate::runner::{Input, Order, Party, Runner, Source};

/// How long an interactor that has had the last word may idle, after the solution failed, before
/// it is taken to be waiting for more.
const GRACE: Duration = Duration::from_millis(150);
/// How much may wait to be delivered before the speaker is held up.
const BACKLOG: usize = 1 << 20;

pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    /// Who ended without having seen the other end.
    pub first: Party,
    /// The end of what was said.
    pub transcript: VecDeque<(Party, Vec<u8>)>,
}

struct Side<'a> {
    program: Running<'a>,
    /// What the other side has said, and this one has not been given yet.
    inbox: VecDeque<u8>,
    /// When its stdout came to an end.
    closed_at: Option<Instant>,
}

impl<'a> Side<'a> {
    fn start(launcher: &'a mut Launcher, execution: &'a Execution, party: Party) -> Result<Self> {
        let program = launcher.start(execution, Input::Pipe, Some(party))?;
        Ok(Self { program, inbox: VecDeque::new(), closed_at: None })
    }

    /// Its notices, stdout, stderr and stdin.
    fn sources(&self, listener: &Side) -> Result<[Option<Source<'_, NativeRunner>>; 4]> {
        let [notice, stdout, stderr] = self.program.sources()?;
        let stdout = stdout.filter(|_| listener.inbox.len() < BACKLOG && self.closed_at.is_none());
        let stdin = self.program.pipes.stdin.as_ref().filter(|_| !self.inbox.is_empty());
        Ok([notice, stdout, stderr, stdin.map(Source::Writable)])
    }

    fn deliver(&mut self) -> Result<()> {
        match &mut self.program.pipes.stdin {
            Some(stdin) if !self.inbox.is_empty() => match stdin.write(self.inbox.as_slices().0) {
                Ok(count) => drop(self.inbox.drain(..count)),
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
                Err(cause) => return Err(broken(cause)),
            },
            _ => self.inbox.clear(),
        }
        Ok(())
    }

    /// Gives it end of input.
    fn hang_up(&mut self) {
        self.program.pipes.stdin = None;
    }
}

/// Each side's stdin and stdout lead to the other, whatever its execution says. `accepts` says
/// whether the interactor's ending lets the solution run on.
pub fn converse(
    (solution_launcher, solution): (&mut Launcher, &Execution),
    (interactor_launcher, interactor): (&mut Launcher, &Execution),
    accepts: impl Fn(Ending) -> bool,
) -> Result<Dialogue> {
    let mut allowance = Allowance { limit: interactor.budget.cpu, ..Allowance::default() };
    // It must outlast a solution that asks for ever, or says nothing, so that one gets its TLE.
    let mut lasting = interactor.clone();
    lasting.budget.cpu += solution.budget.cpu * 4;
    lasting.budget.wall = lasting.budget.cpu + solution.budget.wall * 2;
    let mut interactor = Side::start(interactor_launcher, &lasting, Party::Interactor)?;
    let mut solution = Side::start(solution_launcher, solution, Party::Solution)?;
    let mut transcript = VecDeque::new();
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
        let ended = [&solution, &interactor].map(|side| side.program.run.is_some());
        // A side that has ended says no more, so find out at once whether all of it has been read.
        let unsure =
            (ended[0] && idle_since.is_none()) || (ended[1] && !dismissed) || ended == [true; 2];
        let ([a, b, c, d], [e, f, g, h]) =
            (solution.sources(&interactor)?, interactor.sources(&solution)?);
        let timeout = if unsure { Duration::ZERO } else { PULSE };
        let ready = NativeRunner::wait([a, b, c, d, e, f, g, h], timeout)?;
        let ready = ready.as_chunks::<4>().0;

        for (party, &[notice, output, errors, _]) in
            [Party::Solution, Party::Interactor].into_iter().zip(ready)
        {
            let (side, other) = match party {
                Party::Solution => (&mut solution, &mut interactor),
                Party::Interactor => (&mut interactor, &mut solution),
            };
            let said = if output { side.program.read_stdout()? } else { &[] };
            if output && said.is_empty() {
                side.closed_at = Some(Instant::now());
            } else if output {
                other.inbox.extend(said);
                relay.carried = true;
                record(&mut transcript, party, said);
                let is_reply =
                    party == Party::Interactor && (answered_at.is_none() || !side.inbox.is_empty());
                if is_reply && allowance.is_used_up_by_reply() {
                    other.program.order(Order::Kill(Ending::Killed(Limit::Dialogue)))?;
                }
                answered_at = (party == Party::Interactor)
                    .then(|| answered_at.unwrap_or_else(NativeRunner::now));
            }
            other.deliver()?;
            if errors {
                side.program.read_stderr()?;
            }
            if notice {
                match side.program.hear()? {
                    None => side.hang_up(),
                    Some(busy) => {
                        other.program.order(Order::Excuse(busy.passed))?;
                        allowance.spent = busy.spent;
                        idle_since = idle_since.map(|_| Instant::now());
                    }
                }
            }
        }
        if let Some(spent) = relay.spent() {
            solution.program.order(Order::Excuse(spent))?;
        }

        // Exiting closes stdout too, and then the interactor's verdict must come first.
        let lives_on = !ended[1] && interactor.closed_at.is_some_and(|at| at.elapsed() > GRACE);
        if lives_on
            && interactor.program.run.is_none()
            && solution.inbox.is_empty()
            && solution.program.pipes.stdin.is_some()
        {
            solution.program.order(Order::Excuse(GRACE))?;
            solution.hang_up();
        }

        let drained = [0, 1].map(|side| ended[side] && !ready[side][1] && !ready[side][2]);
        if let Some(run) = solution.program.run.as_ref().filter(|_| ended[0]) {
            // The verdict is settled, and a slow interactor could take minutes over its backlog.
            if matches!(run.ending, Ending::Killed(_))
                && !stopped
                && interactor.program.run.is_none()
            {
                interactor.program.order(Order::Kill(Ending::Dismissed))?;
                stopped = true;
            }
            let idle = idle_since.get_or_insert_with(Instant::now).elapsed();
            // An interactor often says "-1" and then exits. A solution that trips over that can
            // die first, though the rejection came before it.
            let answered = answered_at.is_some_and(|at| at < run.ended_at);
            let crashed = matches!(run.ending, Ending::Signalled(_) | Ending::Exited(..=-1 | 1..));
            let grace = crashed && answered && !hung_up && idle < GRACE;
            still_answering |= grace && ended[1];
            if drained[0] && interactor.inbox.is_empty() && !grace {
                interactor.hang_up();
                hung_up = true;
            }
        }
        if let Some(run) = interactor.program.run.as_ref().filter(|_| ended[1]) {
            if !dismissed && !accepts(run.ending) {
                solution.program.order(Order::Kill(Ending::Dismissed))?;
            }
            dismissed = true;
            if drained[1] && solution.inbox.is_empty() && accepts(run.ending) {
                solution.hang_up();
            }
        }
        // The time bounds the reading of what is left, in case a stray process goes on writing.
        let over = ended == [true; 2]
            && (drained == [true; 2]
                || all_ended.get_or_insert_with(Instant::now).elapsed() > GRACE);
        if over {
            let (solution, interactor) = (solution.program.finish()?, interactor.program.finish()?);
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

/// The time that an interactor may spend on replies. Its slowest is left out: one long wait is
/// the interactor's doing, and only many are the solution's.
#[derive(Default)]
struct Allowance {
    limit: Duration,
    spent: Duration,
    at_last_reply: Duration,
    slowest: Duration,
}

impl Allowance {
    fn is_used_up_by_reply(&mut self) -> bool {
        self.slowest = self.slowest.max(self.spent - self.at_last_reply);
        self.at_last_reply = self.spent;
        self.spent - self.slowest > self.limit
    }
}

/// The time that carrying messages takes, which is not the solution's.
struct RelayClock {
    asked: Instant,
    time: Duration,
    /// With nothing to carry, the judge has kept nobody waiting.
    carried: bool,
}

impl RelayClock {
    fn new() -> Self {
        Self { asked: Instant::now(), time: NativeRunner::thread_time(), carried: false }
    }

    fn spent(&mut self) -> Option<Duration> {
        if self.asked.elapsed() < PULSE {
            return None;
        }
        let before = std::mem::replace(self, Self::new());
        before.carried.then(|| self.time.saturating_sub(before.time))
    }
}
