//! Makes cases from a generator's seeds, validated and with a reference's answers.

use std::ops::RangeInclusive;
use std::path::Path;

use judge_model::{Case, Error, Result, Step};

use super::case;
use crate::context::Context;
use crate::judge::Worker;
use crate::tools::{InputTool, Tools};

/// Seeds are listed so many at a time: a list of all that `--count` allows would take 32 GB.
const AT_ONCE: usize = 4096;

/// A case in `folder` for each seed, named `gen-SEED`. Of several failures, the lowest seed's is the error.
pub fn cases(
    generator: &InputTool,
    tools: &Tools,
    seeds: RangeInclusive<u64>,
    folder: &Path,
    context: Context,
) -> Result<Vec<Case>> {
    let make = |worker: &mut Worker, &seed: &u64| {
        let launcher = &mut *worker.launcher;
        let at_seed = |error: Error| error.at(format_args!("seed {seed}"));
        let input = generator.generate(launcher, seed)?;
        let is_doubted = seed == *seeds.start() && generator.program().is_some();
        if is_doubted && generator.generate(launcher, seed)? != input {
            return Err(at_seed(case::unrepeatable(generator)));
        }
        let case =
            case::with_input(format!("gen-{seed}"), folder.join(format!("{seed}.in")), &input)?;
        if let Some(complaint) = tools.validate(launcher, &case).map_err(at_seed)? {
            return Err(at_seed(case::invalid(&complaint, &input, generator)));
        }
        let case = case::answered(case, tools, launcher).map_err(at_seed)?;
        context.step(Step::SeedDone);
        Ok(case)
    };
    let mut cases = Vec::new();
    for first in seeds.clone().step_by(AT_ONCE) {
        cases.extend(context.each(&Vec::from_iter((first..=*seeds.end()).take(AT_ONCE)), make)?);
    }
    Ok(cases)
}
