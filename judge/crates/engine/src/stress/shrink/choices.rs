//! Shrinks the input of a generator that uses the library's kit, by running the generator again on
//! fewer and smaller random choices. Every candidate is valid by construction.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_model::Result;
use judge_process::{Execution, Launcher};

use super::numbers::{self, Numbers};
use super::oracle::{Oracle, fingerprint};
use super::passes::{PassResult, halves, until_stuck};
use crate::stress::rig::Rig;
use crate::tools::Tool;

/// What a generator printed, and the choices that it used: none, if it does not use the kit.
pub struct Replay {
    pub input: Vec<u8>,
    pub choices: Vec<u64>,
}

impl Replay {
    /// Each accepted step lowers this, so shrinking ends.
    fn rank(&self) -> (usize, usize, &[u64]) {
        (self.input.len(), self.choices.len(), &self.choices)
    }
}

/// A generator's run on a seed, and the means to run it on other choices.
pub struct Recording {
    pub replay: Replay,
    execution: Execution,
    recorded: PathBuf,
    given: PathBuf,
}

pub fn record(rig: &mut Rig, generator: &Tool, seed: u64) -> Result<Recording> {
    let [recorded, given] =
        ["recorded", "replayed"].map(|name| rig.launcher().scratch().join(name));
    let execution = generator.execution().args([seed.to_string()]).env("JUDGE_RECORD", &recorded);
    let execution = execution.may_write(&recorded).may_read([&given]);
    let (run, input) = rig.launcher().capture(&execution)?;
    let choices = take_choices(&recorded).filter(|_| run.succeeded()).unwrap_or_default();
    let mut execution = execution.env("JUDGE_REPLAY", &given);
    // A generator that draws until a value fits may never end on other choices.
    execution.budget.cpu = execution.budget.cpu.min(run.cpu * 4 + Duration::from_millis(100));
    Ok(Recording { replay: Replay { input, choices }, execution, recorded, given })
}

impl Recording {
    /// `None` if the generator fails on these choices.
    fn replay(&self, launcher: &mut Launcher, choices: &[u64]) -> Option<Replay> {
        let lines: String = choices.iter().map(|choice| format!("{choice}\n")).collect();
        fs::write(&self.given, lines).ok()?;
        let ran = launcher.capture(&self.execution);
        // Writing over the old files would make ext4 flush the new ones.
        _ = fs::remove_file(&self.given);
        let (run, input) = ran.ok()?;
        if !run.succeeded() {
            _ = fs::remove_file(&self.recorded);
            return None;
        }
        Some(Replay { input, choices: take_choices(&self.recorded)? })
    }
}

fn take_choices(path: &Path) -> Option<Vec<u64>> {
    let text = fs::read_to_string(path).ok()?;
    _ = fs::remove_file(path);
    text.split_ascii_whitespace().map(|word| word.parse().ok()).collect()
}

pub fn shrink(oracle: &mut Oracle, best: Recording) -> PassResult {
    until_stuck(
        &mut Shrinker { oracle, best, tried: HashSet::new() },
        |shrinker| fingerprint(shrinker.values()),
        &[
            Shrinker::cut_end,
            Shrinker::cut_runs,
            Shrinker::cut_start,
            Shrinker::lower_lengths,
            Shrinker::cut_items,
            numbers::lower,
            numbers::lower_pairs,
        ],
    )
}

struct Shrinker<'o, 'a> {
    oracle: &'o mut Oracle<'a>,
    best: Recording,
    tried: HashSet<u64>,
}

impl Numbers for Shrinker<'_, '_> {
    fn values(&self) -> &[u64] {
        &self.best.replay.choices
    }

    fn attempt(&mut self, candidate: Vec<u64>) -> PassResult<bool> {
        self.oracle.go_on()?;
        // Choices past the end are 0, so those make no difference.
        let end = candidate.iter().rposition(|&choice| choice > 0).map_or(0, |last| last + 1);
        if !self.tried.insert(fingerprint(&candidate[..end])) {
            return Ok(false);
        }
        let Some(replay) = self.replay(&candidate)? else { return Ok(false) };
        let better = replay.rank() < self.best.replay.rank() && self.oracle.offer(&replay.input)?;
        if better {
            self.best.replay = replay;
        }
        Ok(better)
    }
}

impl Shrinker<'_, '_> {
    /// How far the passes go that try every place. In a longer sequence they would use up the time.
    const THOROUGH: usize = 256;

    fn replay(&mut self, choices: &[u64]) -> PassResult<Option<Replay>> {
        self.oracle.go_on()?;
        Ok(self.best.replay(self.oracle.rig.launcher(), choices))
    }

    fn len(&self) -> usize {
        self.values().len()
    }

    fn cut(&mut self, start: usize, size: usize) -> PassResult<bool> {
        Ok(start + size <= self.len() && self.attempt(without(self.values(), start, size))?)
    }

    /// Choices past the end are 0, which ends a list.
    fn cut_end(&mut self) -> PassResult {
        let all = self.values().to_vec();
        let (mut passes, mut fails) = (0, all.len());
        while fails > passes + 1 {
            let middle = passes.midpoint(fails);
            if self.attempt(all[..middle].to_vec())? { fails = middle } else { passes = middle }
        }
        Ok(())
    }

    /// Drops all of a list but its last items, whose size is unknown, after a head of a few choices.
    fn cut_start(&mut self) -> PassResult {
        for tail in 1..self.len().min(Self::THOROUGH) {
            for head in 0..(self.len() - tail).min(3) {
                if self.cut(head, self.len() - tail - head)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Drops long runs. The sizes are multiples of 12, so that most hold whole items of a list.
    fn cut_runs(&mut self) -> PassResult {
        for size in halves(self.len() / 24).map(|dozens| dozens * 12) {
            let mut start = 0;
            while start + size <= self.len() {
                start += if self.cut(start, size)? { 0 } else { size };
            }
        }
        Ok(())
    }

    /// Drops short runs at every place.
    fn cut_items(&mut self) -> PassResult {
        for size in [2, 1, 3, 4, 5, 6, 7, 8] {
            let mut start = 0;
            while start < self.len().min(Self::THOROUGH) {
                start += usize::from(!self.cut(start, size)?);
            }
        }
        Ok(())
    }

    /// A choice is a length if lowering it leaves others unused. That alone always loses the last
    /// items, so this drops as many choices from elsewhere.
    fn lower_lengths(&mut self) -> PassResult {
        let mut place = 0;
        while place < self.len().min(Self::THOROUGH) {
            place += usize::from(!self.lower_length(place)?);
        }
        Ok(())
    }

    fn lower_length(&mut self, place: usize) -> PassResult<bool> {
        let value = self.values()[place];
        // No length is greater than the number of choices.
        let Some(value) = usize::try_from(value).ok().filter(|&value| value <= self.len()) else {
            return Ok(false);
        };
        for step in halves(value) {
            let mut lowered = self.values().to_vec();
            lowered[place] -= step as u64;
            let Some(replay) = self.replay(&lowered)? else { continue };
            let unused = self.len().saturating_sub(replay.choices.len());
            if unused == 0 {
                return Ok(false);
            }
            let starts = place + 1..=self.len() - unused;
            let thorough = step == 1 && self.len() <= Self::THOROUGH;
            for start in starts.clone().step_by(if thorough { 1 } else { unused }) {
                if self.attempt(without(&lowered, start, unused))? {
                    return Ok(true);
                }
            }
            if self.attempt(lowered.clone())? {
                return Ok(true);
            }
            // One column of a grid, or one item of each of several arrays. The choice counts from
            // the least length, which is unknown but usually 1 or 2.
            let widths = [value + 1, value + 2].into_iter().filter(|_| thorough && unused > 1);
            for width in widths {
                let fits = |at: &usize| at + (unused - 1) * width < lowered.len();
                for start in starts.clone().filter(fits) {
                    let mut candidate = lowered.clone();
                    (0..unused).rev().for_each(|row| _ = candidate.remove(start + row * width));
                    if self.attempt(candidate)? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }
}

fn without(choices: &[u64], start: usize, size: usize) -> Vec<u64> {
    [&choices[..start], &choices[start + size..]].concat()
}
