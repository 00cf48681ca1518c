//! Chooses the ways to shrink a find, and runs them.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use judge_model::{Bytes, Limits, Result, Shrinking, Shrunk, Trial, Verdict};

use super::oracle::{Oracle, Symptom};
use super::{choices, spec, text};
use crate::judge::Setup;
use crate::stress::rig::{Rig, Stress};
use crate::tools::InputTool;

/// How many seeds are searched for a smaller input, where none can be made.
const FURTHER_SEEDS: u64 = 300;

/// If the generator gave `find`, `seeds` starts with its seed. No candidate is started after `time`.
pub fn shrink(
    stress: &Stress,
    find: Trial,
    seeds: Option<RangeInclusive<u64>>,
    time: Duration,
) -> Result<Shrunk> {
    let started = Instant::now();
    let (tools, symptom) = (stress.tools, Symptom::of(&find.result));
    let generator = tools.generator.as_ref().filter(|_| seeds.is_some());
    let seeds = seeds.unwrap_or(0..=0);
    let seed = *seeds.start();
    let mut rig = Rig::new(stress, stress.context.cancel)?;
    let program = generator.and_then(InputTool::program);
    let recording = program.map(|it| choices::record(&mut rig, it, seed)).transpose()?;
    let mut shrunk = Shrunk {
        reproducible: recording.as_ref().is_none_or(|it| it.replay.input == find.input),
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
    let recording = recording.filter(|it| shrunk.reproducible && !it.replay.choices.is_empty());
    let (choices, spec) = (recording.is_some(), tools.spec());
    let text = tools.validators.iter().any(|it| it.program().is_some());
    let can_edit = choices || spec.is_some() || text;
    let last = seed.saturating_add(FURTHER_SEEDS).min(*seeds.end());
    let mut tried = seed..=seed;
    let steps = || {
        if let Some(generator) = generator.filter(|_| !can_edit) {
            for other in (seed..=last).skip(1) {
                oracle.offer_seed(generator, other)?;
                tried = seed..=other;
            }
        }
        recording.map_or(Ok(()), |it| choices::shrink(&mut oracle, it))?;
        // These can go where the generator cannot, such as below its least size.
        spec.map_or(Ok(()), |it| spec::shrink(&mut oracle, it))?;
        if text { text::shrink(&mut oracle) } else { Ok(()) }
    };
    shrunk.out_of_time = steps().is_err();
    shrunk.runs = oracle.runs;

    let kept = oracle.confirm()?.map_or(seed, |(kept, trial)| {
        shrunk.trial = trial;
        kept
    });
    shrunk.method = match can_edit {
        true => Shrinking::Edits { choices, spec: spec.is_some(), text },
        false => Shrinking::Seeds { tried, kept },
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
