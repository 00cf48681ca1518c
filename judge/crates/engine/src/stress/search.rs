//! Tries seeds on all cores. The lowest that fails is the find, whichever worker is fastest.

use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use judge_model::{Error, Result, Search, Step, Trial, Verdict, text};
use judge_process::Cancel;

use super::rig::{Rig, Stress};
use super::variety::Variety;
use crate::pool::lock;
use crate::tools::InputTool;

/// Besides every input that fails, the validator sees the first so many, and then one in so many.
/// That shows a broken generator at once, and spares the other iterations a process.
const SAMPLE: u64 = 32;

/// A search that is cancelled reports what had passed.
pub fn search(
    stress: &Stress,
    generator: &InputTool,
    seeds: RangeInclusive<u64>,
) -> Result<Search> {
    stress.context.step(Step::Searching);
    let started = Instant::now();
    let workers = seeds.clone().take(stress.context.pool.size()).count();
    let stop = stress.context.cancel.child();
    let hunt = Hunt {
        stress,
        generator,
        first: *seeds.start(),
        cancels: (0..workers).map(|_| stop.child()).collect(),
        queue: Mutex::new(Queue { seeds, running: vec![None; workers], failure: None }),
        variety: Mutex::default(),
        warned: AtomicU64::new(0),
        unchecked: AtomicBool::new(false),
    };
    let work = |&worker: &usize| hunt.work(worker).inspect_err(|_| stop.set());
    let outcomes = stress.context.pool.map(&Vec::from_iter(0..workers), work);
    outcomes.into_iter().collect::<Result<()>>()?;

    let queue = hunt.queue.into_inner().unwrap_or_else(PoisonError::into_inner);
    // A worker is left on a seed that it did not pass.
    let passed = match queue.running.iter().flatten().min().copied().or(queue.seeds.clone().next())
    {
        Some(seed) => seed - hunt.first,
        None => (queue.seeds.end() - hunt.first).saturating_add(1),
    };
    let failure = queue.failure.filter(|_| !stress.context.cancel.is_set());
    let variety = hunt.variety.into_inner().unwrap_or_else(PoisonError::into_inner);
    variety
        .finish()
        .filter(|_| failure.is_none())
        .into_iter()
        .for_each(|it| stress.context.step(it));
    Ok(Search {
        passed,
        find: failure.map(|(seed, trial)| trial.map(|trial| (seed, trial))).transpose()?,
        time: started.elapsed(),
        unchecked: hunt.unchecked.into_inner(),
        warned: hunt.warned.into_inner(),
    })
}

struct Hunt<'a> {
    stress: &'a Stress<'a>,
    generator: &'a InputTool,
    first: u64,
    /// One for each worker.
    cancels: Vec<Cancel>,
    queue: Mutex<Queue>,
    variety: Mutex<Variety>,
    warned: AtomicU64,
    unchecked: AtomicBool,
}

struct Queue {
    seeds: RangeInclusive<u64>,
    /// The seed of each worker.
    running: Vec<Option<u64>>,
    /// The lowest seed so far at which the solution, or else a tool, has failed.
    failure: Option<(u64, Result<Trial>)>,
}

impl Hunt<'_> {
    fn work(&self, worker: usize) -> Result<()> {
        let cancel = &self.cancels[worker];
        let mut rig = Rig::new(self.stress, cancel)?;
        while let Some(seed) = self.next_seed(worker) {
            match self.try_seed(&mut rig, seed).transpose() {
                None => self.stress.context.step(Step::SeedDone),
                // A run that was cut short proves nothing.
                Some(_) if cancel.is_set() => break,
                Some(failure) => {
                    self.fail(seed, failure);
                    break;
                }
            }
        }
        Ok(())
    }

    fn next_seed(&self, worker: usize) -> Option<u64> {
        let queue = &mut *lock(&self.queue);
        queue.running[worker] = if queue.failure.is_none() { queue.seeds.next() } else { None };
        queue.running[worker]
    }

    /// Stops the workers on higher seeds. Those on lower ones go on, and may yet replace this.
    fn fail(&self, seed: u64, failure: Result<Trial>) {
        let mut queue = lock(&self.queue);
        if queue.failure.as_ref().is_none_or(|(lowest, _)| seed < *lowest) {
            queue.failure = Some((seed, failure));
        }
        let workers = queue.running.iter().zip(&self.cancels);
        workers.filter(|(own, _)| **own > Some(seed)).for_each(|(_, cancel)| cancel.set());
    }

    /// `None` if the solution passes.
    fn try_seed(&self, rig: &mut Rig, seed: u64) -> Result<Option<Trial>> {
        let input = rig.generate(self.generator, seed)?;
        let warning = lock(&self.variety).add(&input);
        warning.into_iter().for_each(|it| self.stress.context.step(it));
        self.try_input(rig, &input, seed).map_err(|mut error| {
            let start = text::excerpt(&input, input.len() as u64, 8);
            error.message.extend(start.iter().map(|line| format!("\n  input | {line}")));
            error.at(format_args!("seed {seed}"))
        })
    }

    fn try_input(&self, rig: &mut Rig, input: &[u8], seed: u64) -> Result<Option<Trial>> {
        let iteration = seed - self.first;
        let sampled = iteration < SAMPLE || iteration.is_multiple_of(SAMPLE);
        if sampled {
            self.require_valid(rig, input)?;
        }
        let trial = rig.judge(input);
        match trial.as_ref().map(|trial| &trial.result) {
            Ok(result) if matches!(result.verdict, Verdict::Accepted | Verdict::Unchecked) => {
                self.unchecked.fetch_or(!result.passed(), Relaxed);
                self.warned.fetch_add(u64::from(!result.warnings.is_empty()), Relaxed);
                for warning in &result.warnings {
                    self.stress.context.step(Step::Warned(seed, warning.clone()));
                }
                return Ok(None);
            }
            _ if sampled => {}
            _ => self.require_valid(rig, input)?,
        }
        trial.map(Some)
    }

    fn require_valid(&self, rig: &mut Rig, input: &[u8]) -> Result<()> {
        let Some(complaint) = rig.validate(input)? else { return Ok(()) };
        Err(Error::new(format!("the input is not valid: {complaint}"))
            .help(format!("correct {}, or the validator", self.generator)))
    }
}
