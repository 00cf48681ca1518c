//! One solution's way through its cases under `verify`. Results are taken in the order of the
//! cases, and only those before a case decide whether it is needed. Workers may run ahead, but what
//! they find on a case that turns out not to be needed is dropped, so `-j` changes no report.

use judge_model::{CaseResult, CaseScore, ScorePolicy, Verdict};
use judge_process::Cancel;

use super::setup::Patience;
use super::tally::Keyed;
use crate::plan::Job;
use crate::score::Worths;
use crate::verify::Needs;

pub struct Lane<'a> {
    job: &'a Job,
    needs: Needs<'a>,
    /// For each case, the run that gives its result. Twins have the same.
    run_of: Vec<usize>,
    runs: Vec<Run>,
    /// The runs that are under way, and what stops each.
    running: Vec<(usize, Cancel)>,
    /// The cases before `taken` are done with, and those before `started` need no worker.
    taken: usize,
    started: usize,
}

enum Run {
    Waiting,
    Running,
    /// With the index of the case that it was run as.
    Done(usize, Box<Keyed>),
    /// Its place among the results.
    Taken(usize),
}

/// A case for a worker.
pub struct Turn {
    pub at: usize,
    pub cancel: Cancel,
    pub patience: Option<Patience>,
}

impl<'a> Lane<'a> {
    /// `firsts` has the first twin of each case.
    pub fn new(job: &'a Job, needs: Needs<'a>, firsts: Vec<usize>) -> Self {
        let runs = firsts.iter().map(|_| Run::Waiting).collect();
        Self { job, needs, run_of: firsts, runs, running: Vec::new(), taken: 0, started: 0 }
    }

    pub fn may_be_slow(&self) -> bool {
        self.needs.may_be_slow()
    }

    pub fn is_running(&self) -> bool {
        !self.running.is_empty()
    }

    pub fn has_turn(&mut self) -> bool {
        while let Some(&run) = self.run_of.get(self.started) {
            if self.needs.wants(self.started) && matches!(self.runs[run], Run::Waiting) {
                return true;
            }
            self.started += 1;
        }
        false
    }

    pub fn turn(&mut self, stop: &Cancel) -> Option<Turn> {
        let at = self.has_turn().then_some(self.started)?;
        let (run, cancel) = (self.run_of[at], stop.child());
        self.runs[run] = Run::Running;
        self.running.push((run, cancel.clone()));
        let expects_tle = self.needs.permits(at, Verdict::TimeLimit);
        let patience = self.needs.patience(at).map(|time| Patience { time, expects_tle });
        Some(Turn { at, cancel, patience })
    }

    /// Tells each case that this settles, in order, with its result or with none if it is not needed.
    pub fn finish(
        &mut self,
        turn: &Turn,
        found: Keyed,
        tell: &mut dyn FnMut(usize, Option<Keyed>),
    ) {
        if turn.cancel.is_set() {
            return;
        }
        let run = self.run_of[turn.at];
        self.running.retain(|(other, _)| *other != run);
        self.runs[run] = Run::Done(turn.at, Box::new(found));
        let mut has_shrunk = false;
        while self.taken < self.run_of.len() {
            let at = self.taken;
            if !self.needs.wants(at) {
                tell(at, None);
            } else if let Some((result, key)) = self.take(at) {
                has_shrunk |= self.needs.hear(at, result.clone());
                tell(at, Some((result, key)));
            } else {
                break;
            }
            self.taken += 1;
        }
        if has_shrunk {
            self.stop_the_needless();
        }
    }

    /// The result of the case, if it has come.
    fn take(&mut self, at: usize) -> Option<Keyed> {
        let (run, case) = (self.run_of[at], self.job.cases[at].name.clone());
        let (result, key, same_as) = match &self.runs[run] {
            Run::Waiting | Run::Running => return None,
            Run::Done(ran, found) => (&found.0, found.1.clone().filter(|_| *ran == at), None),
            Run::Taken(place) => {
                let first = &self.needs.results()[*place];
                (first, None, Some(first.case.clone()))
            }
        };
        if result.case != case && !self.holds_for(result, &case) {
            self.run_of[at] = self.runs.len();
            self.runs.push(Run::Waiting);
            self.started = at;
            return None;
        }
        let result = CaseResult { case, same_as, ..result.clone() };
        if result.same_as.is_none() {
            self.runs[run] = Run::Taken(self.needs.results().len());
        }
        Some((result, key))
    }

    /// What a checker's points come to depends on what the case is worth.
    fn holds_for(&self, result: &CaseResult, twin: &str) -> bool {
        if result.is_conclusive() && !matches!(result.score, Some(CaseScore::Points(_))) {
            return true;
        }
        let worths = Worths::new(self.job.problem.scoring.as_ref());
        let (own, other) = (worths.of(&result.case), worths.of(twin));
        own == other || own.0 == ScorePolicy::Required
    }

    fn stop_the_needless(&mut self) {
        let left = self.taken..self.run_of.len();
        let Self { needs, run_of, running, .. } = self;
        running.retain(|(run, cancel)| {
            let is_needed = left.clone().any(|at| run_of[at] == *run && needs.wants(at));
            if !is_needed {
                cancel.set();
            }
            is_needed
        });
    }
}
