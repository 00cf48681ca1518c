//! Makes cases from a generator's seeds, validated and with a reference's answers.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use judge_model::{Case, Error, FileContext, Result, Step, text};

use crate::context::Context;
use crate::judge::Worker;
use crate::tools::{Tool, Tools};

/// Seeds are listed so many at a time: a list of all that `--count` allows would take 32 GB.
const AT_ONCE: usize = 4096;

/// A case in `folder` for each seed, named by it. Of several failures, the lowest seed's is the error.
pub fn cases(
    generator: &Tool,
    tools: &Tools,
    seeds: RangeInclusive<u64>,
    folder: &Path,
    context: Context,
) -> Result<Vec<Case>> {
    let make = |worker: &mut Worker, &seed: &u64| {
        let launcher = &mut *worker.launcher;
        let at_seed = |error: Error| error.at(format_args!("seed {seed}"));
        let (path, input) =
            (folder.join(format!("{seed}.in")), generator.generate(launcher, seed)?);
        if seed == *seeds.start() && generator.generate(launcher, seed)? != input {
            return Err(at_seed(Error::new(format!("{generator} printed two different inputs")))
                .help("seed its random numbers with its first argument, and with nothing else"));
        }
        fs::write(&path, &input).on("write", &path)?;
        let mut case = Case { name: seed.to_string(), input: path, ..Case::default() };
        if let Some(complaint) = tools.validate(launcher, &case).map_err(at_seed)? {
            let start = text::excerpt(&input, input.len() as u64, 8).join("\n    ");
            let cause = format!("the input is not valid: {complaint}\n    {start}");
            return Err(at_seed(Error::new(cause))
                .help(format!("nothing was written; correct {generator}, or the validator")));
        }
        if let Some(answer) = tools.answer(launcher, &case).map_err(at_seed)? {
            let path = case.answer.insert(case.input.with_extension("out"));
            fs::write(&path, answer).on("write", path)?;
        }
        context.step(Step::SeedDone);
        Ok(case)
    };
    let mut cases = Vec::new();
    for first in seeds.clone().step_by(AT_ONCE) {
        cases.extend(context.each(&Vec::from_iter((first..=*seeds.end()).take(AT_ONCE)), make)?);
    }
    Ok(cases)
}
