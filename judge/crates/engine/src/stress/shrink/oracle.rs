//! Says whether a candidate is valid and fails as the find did, and keeps those that do.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use judge_model::{Bytes, CaseResult, Reason, Result, Step, Trial, Verdict};

use super::passes::{PassResult, Stop};
use crate::judge::Setup;
use crate::stress::rig::{Rig, Stress};
use crate::tools::InputTool;

/// What two failures share if they are the same bug, as far as can be told from outside.
#[derive(Debug, PartialEq)]
pub struct Symptom {
    pub verdict: Verdict,
    /// For RE: the signal, the status and the exception's type, or the place of the panic.
    crash: Option<Reason>,
}

impl Symptom {
    pub fn of(result: &CaseResult) -> Self {
        let mut crash = result.reason.clone().filter(|_| result.verdict == Verdict::RuntimeError);
        if let Some(Reason::Panic(panic)) = &mut crash {
            // It holds values, which shrinking changes.
            panic.message.clear();
        }
        Self { verdict: result.verdict, crash }
    }
}

pub struct Oracle<'a> {
    pub stress: &'a Stress<'a>,
    pub rig: Rig<'a>,
    /// With the limits for candidates.
    setup: Setup<'a>,
    symptom: Symptom,
    /// Failing inputs from the find down to the best, each with the seed that it came from.
    trail: Vec<(u64, Vec<u8>)>,
    deadline: Instant,
    validity: HashMap<u64, bool>,
    cleared: HashSet<u64>,
    pub runs: usize,
}

impl<'a> Oracle<'a> {
    pub fn new(
        stress: &'a Stress<'a>,
        rig: Rig<'a>,
        setup: Setup<'a>,
        symptom: Symptom,
        find: (u64, Vec<u8>),
        deadline: Instant,
    ) -> Self {
        let (trail, validity, cleared) = (vec![find], HashMap::new(), HashSet::new());
        Self { stress, rig, setup, symptom, trail, deadline, validity, cleared, runs: 0 }
    }

    pub fn best(&self) -> &[u8] {
        &self.trail[self.trail.len() - 1].1
    }

    pub fn go_on(&self) -> PassResult {
        if self.stress.context.cancel.is_set() || Instant::now() >= self.deadline {
            return Err(Stop);
        }
        Ok(())
    }

    /// A validator that cannot cope with a candidate has not accepted it.
    pub fn is_valid(&mut self, input: &[u8]) -> PassResult<bool> {
        self.go_on()?;
        let validate = || matches!(self.rig.validate(input), Ok(None));
        Ok(*self.validity.entry(fingerprint(input)).or_insert_with(validate))
    }

    /// Whether `input` fails in the same way. If so, it is now the best.
    pub fn offer(&mut self, input: &[u8]) -> PassResult<bool> {
        self.offer_from(self.trail[0].0, input)
    }

    /// Offers the generator's own input, if that is smaller than the best.
    pub fn offer_seed(&mut self, generator: &InputTool, seed: u64) -> PassResult {
        self.go_on()?;
        match self.rig.generate(generator, seed) {
            Ok(input) if input.len() < self.best().len() => self.offer_from(seed, &input).map(drop),
            _ => Ok(()),
        }
    }

    fn offer_from(&mut self, seed: u64, input: &[u8]) -> PassResult<bool> {
        if input == self.best() {
            return Ok(true);
        }
        if !self.is_valid(input)? || self.cleared.contains(&fingerprint(input)) {
            return Ok(false);
        }
        self.runs += 1;
        // An input that the reference or the checker fails on is of no use as a case.
        let trial = self.rig.screen(&self.setup, input);
        if !trial.is_ok_and(|trial| Symptom::of(&trial.result) == self.symptom) {
            self.cleared.insert(fingerprint(input));
            return Ok(false);
        }
        // Of large inputs only milestones stay, which bounds the memory.
        if let [.., (_, older), (_, newer)] = &self.trail[..]
            && newer.len() > (older.len() / 10 * 9).max(1 << 12)
        {
            self.trail.pop();
        }
        self.trail.push((seed, input.to_owned()));
        self.stress.context.step(Step::Shrunk(Bytes(input.len() as u64)));
        Ok(true)
    }

    /// The best input that fails once more, and under the real limits, with its seed.
    /// `None` leaves the find as it was.
    pub fn confirm(mut self) -> Result<Option<(u64, Trial)>> {
        let limit = self.stress.setup.limits.time;
        let narrow = limit..limit.mul_f64(1.2);
        let stands = |trial: &Trial| {
            Symptom::of(&trial.result) == self.symptom
                && !(self.symptom.verdict == Verdict::TimeLimit
                    && narrow.contains(&trial.result.cpu))
        };
        let (mut fails, mut passes, mut best) = (0, self.trail.len(), None);
        let mut next = passes - 1;
        while next > fails {
            let (seed, input) = &self.trail[next];
            match self.rig.judge(input).ok().filter(stands) {
                Some(trial) => (fails, best) = (next, Some((*seed, trial))),
                None => passes = next,
            }
            next = fails.midpoint(passes);
        }
        self.stress.context.cancel.check()?;
        Ok(best)
    }
}

/// Stands for a candidate that has been tried, which may be large.
pub fn fingerprint(candidate: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    candidate.hash(&mut hasher);
    hasher.finish()
}
