//! Turns a find into a small input that is still valid and fails in the same way.

mod choices;
mod lines;
mod numbers;
mod oracle;
mod text;

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use judge_model::{Bytes, Limits, Problem, Result, Shrinking, Shrunk, Trial, Verdict};
use oracle::{Oracle, Symptom};

use super::Stress;
use super::rig::Rig;
use crate::judge::Setup;

/// How many seeds are searched for a smaller input, where none can be made.
const FURTHER_SEEDS: u64 = 300;

/// Time is up, or the judge was interrupted.
struct Stop;
type Step<T = ()> = Result<T, Stop>;

/// `seeds` starts with the one that gave `find`. No candidate is started after `time`.
pub fn shrink(
    stress: &Stress,
    find: Trial,
    seeds: RangeInclusive<u64>,
    time: Duration,
) -> Result<Shrunk> {
    let started = Instant::now();
    let (seed, symptom) = (*seeds.start(), Symptom::of(&find.result));
    let mut rig = Rig::new(stress, stress.cancel)?;
    let recording = choices::record(&mut rig, stress.generator, seed)?;
    let mut shrunk = Shrunk {
        reproducible: recording.replay.input == find.input,
        trial: find,
        method: Shrinking::Unrepeatable,
        runs: 0,
        time: Duration::ZERO,
        out_of_time: false,
    };
    // A TLE has been confirmed already.
    if symptom.verdict != Verdict::TimeLimit
        && Symptom::of(&rig.judge(&shrunk.trial.input)?.result) != symptom
    {
        return Ok(shrunk);
    }

    let problem = Problem {
        limits: limits_for_candidates(stress.setup.problem.limits, symptom.verdict),
        ..stress.setup.problem.clone()
    };
    let setup = Setup { problem: &problem, diagnose: false, ..stress.setup.clone() };
    let (input, deadline) = (shrunk.trial.input.clone(), Instant::now() + time);
    let mut oracle = Oracle::new(stress, rig, setup, symptom, (seed, input), deadline);
    let uses_kit = shrunk.reproducible && !recording.replay.choices.is_empty();
    let has_validator = !stress.tools.validators.is_empty();
    let last = seed.saturating_add(FURTHER_SEEDS).min(*seeds.end());
    let mut tried = seed..=seed;
    let steps = || {
        if uses_kit {
            choices::shrink(&mut oracle, recording)?;
        } else if !has_validator {
            for other in (seed..=last).skip(1) {
                oracle.offer_seed(other)?;
                tried = seed..=other;
            }
        }
        // Text can go where the generator cannot, such as below its least size.
        if has_validator { text::shrink(&mut oracle) } else { Ok(()) }
    };
    shrunk.out_of_time = steps().is_err();
    shrunk.runs = oracle.runs;

    let kept = oracle.confirm()?.map_or(seed, |(kept, trial)| {
        shrunk.trial = trial;
        kept
    });
    shrunk.method = match (uses_kit, has_validator) {
        (true, true) => Shrinking::ChoicesAndText,
        (true, false) => Shrinking::Choices,
        (false, true) => Shrinking::Text,
        (false, false) => Shrinking::Seeds { tried, kept },
    };
    Ok(Shrunk { time: started.elapsed(), ..shrunk })
}

fn limits_for_candidates(limits: Limits, verdict: Verdict) -> Limits {
    match verdict {
        // An endless loop shows as well in a tenth of the time. The real limit has the last word.
        Verdict::TimeLimit => {
            let short = (limits.time / 10).max(Duration::from_millis(100));
            Limits { time: short.min(limits.time), ..limits }
        }
        // A case that ends up on the very limit would pass every other time.
        Verdict::MemoryLimit => {
            Limits { memory: Bytes(limits.memory.0.saturating_add(limits.memory.0 / 8)), ..limits }
        }
        _ => limits,
    }
}

/// Runs `passes` until none changes `state`. A pass runs only once the cheaper ones before it are
/// stuck.
fn until_stuck<S, T: PartialEq>(
    shrinker: &mut S,
    state: fn(&S) -> T,
    passes: &[fn(&mut S) -> Step],
) -> Step {
    let mut next = 0;
    while let Some(pass) = passes.get(next) {
        let before = state(shrinker);
        pass(shrinker)?;
        next = if state(shrinker) == before { next + 1 } else { 0 };
    }
    Ok(())
}

/// `size`, half of that, and so on down to 1.
fn halves(size: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(size), |size| Some(size / 2)).take_while(|&size| size > 0)
}
