//! Chooses the ways to shrink a find, and runs them.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::oracle::{Oracle, Symptom};
use judge_model::{Bytes, Limits, Result, Shrinking, Shrunk, Trial, Verdict};

use super::{choices, text};
use crate::judge::Setup;
use crate::stress::rig::{Rig, Stress};

/// How many seeds are searched for a smaller input, where none can be made.
const FURTHER_SEEDS: u64 = 300;

/// `seeds` starts with the one that gave `find`. No candidate is started after `time`.
pub fn shrink(
    stress: &Stress,
    find: Trial,
    seeds: RangeInclusive<u64>,
    time: Duration,
) -> Result<Shrunk> {
    let started = Instant::now();
    let (seed, symptom) = (*seeds.start(), Symptom::of(&find.result));
    let mut rig = Rig::new(stress, stress.context.cancel)?;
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

    let limits = limits_for_candidates(stress.setup.limits, symptom.verdict);
    let setup = Setup { limits, diagnose: false, ..stress.setup.clone() };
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
