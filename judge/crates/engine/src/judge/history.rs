//! What earlier runs of a solution found: which cases to start first, and which results still hold.
//! A history that is missing or damaged is empty.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_load::{Digest, store};
use judge_model::{Bytes, Case, CaseResult, Input, Inputs, Overrun, Program, Verdict};
use serde::{Deserialize, Serialize};

use super::setup::{Setup, Solver};
use crate::inputs;
use crate::plan::{Extent, Options, Reuse};

/// Without `--changed`, larger files are not worth hashing in case it is used later.
const HASHED_UNASKED: Bytes = Bytes::mib(1);

pub struct History {
    path: PathBuf,
    cases: HashMap<String, Entry>,
    /// Set for `verify`, which reuses failures and scores too.
    keeps_failures: bool,
}

#[derive(Serialize, Deserialize, Clone, PartialEq)]
struct Entry {
    failed: bool,
    cpu_us: u64,
    wall_us: u64,
    memory: Bytes,
    /// Of a result that may be reused: a hash of all that it depended on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pass: Option<String>,
    /// That result, if it is more than a plain pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    result: Option<Box<(CaseResult, Option<Overrun>)>>,
}

impl History {
    pub fn load(state: &Path, problem: &str, solution: &str, keeps_failures: bool) -> Self {
        let name = Digest::of((problem, solution)) + if keeps_failures { "-verify" } else { "" };
        let path = state.join("history").join(name);
        let cases = std::fs::read(&path).ok().and_then(|json| serde_json::from_slice(&json).ok());
        Self { path, cases: cases.unwrap_or_default(), keeps_failures }
    }

    /// Last time's failures, so that a fix is confirmed at once; then the slowest, so that no
    /// core idles at the end. Quick cases keep their order.
    pub fn order(&self, cases: &[Case]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..cases.len()).collect();
        order.sort_by_cached_key(|&index| {
            let entry = self.cases.get(&cases[index].name);
            std::cmp::Reverse(entry.map_or((false, 0), |entry| {
                (entry.failed, if entry.failed { 0 } else { entry.wall_us / 20_000 })
            }))
        });
        order
    }

    pub fn reuse(&self, case: &Case, key: &str) -> Option<CaseResult> {
        let entry =
            self.cases.get(&case.name).filter(|entry| entry.pass.as_deref() == Some(key))?;
        let (result, overrun) = (entry.result.as_deref().cloned())
            .unwrap_or_else(|| (CaseResult::new(&case.name, Verdict::Accepted, ""), None));
        (result.passed() != entry.failed).then(|| CaseResult {
            overrun,
            cpu: Duration::from_micros(entry.cpu_us),
            wall: Duration::from_micros(entry.wall_us),
            memory: entry.memory,
            reused: true,
            ..result
        })
    }

    /// Whether it can be kept. The scheduler decides whether `verify` may take it.
    fn is_lasting(&self, result: &CaseResult) -> bool {
        match self.keeps_failures {
            true => result.is_conclusive(),
            false => result.passed() && result.score.is_none() && result.warnings.is_empty(),
        }
    }

    /// Whether the solution was too slow on some case, with all as it is now.
    pub fn was_too_slow(&self, cases: &[Case], key: impl Fn(&Case) -> Option<String>) -> bool {
        cases.iter().any(|case| {
            let kept = self.cases.get(&case.name).and_then(|entry| entry.result.as_ref());
            kept.is_some_and(|it| it.0.verdict == Verdict::TimeLimit)
                && key(case).is_some_and(|key| self.reuse(case, &key).is_some())
        })
    }

    /// Takes each result with the key that its case had before it ran.
    pub fn save<'a>(&self, results: impl Iterator<Item = (&'a CaseResult, Option<String>)>) {
        let mut cases = self.cases.clone();
        for (result, key) in results {
            let pass = key.filter(|_| self.is_lasting(result));
            let is_plain = result.passed()
                && result.score.is_none()
                && result.message.is_empty()
                && result.warnings.is_empty();
            let whole = (pass.is_some() && self.keeps_failures && !is_plain).then(|| {
                let kept = CaseResult { reused: false, same_as: None, ..result.clone() };
                Box::new((kept, result.overrun))
            });
            let (cpu_us, wall_us) = (result.cpu.as_micros() as u64, result.wall.as_micros() as u64);
            let (failed, memory) = (!result.passed(), result.memory);
            let entry = Entry { failed, cpu_us, wall_us, memory, pass, result: whole };
            if entry.failed || entry.pass.is_some() || wall_us >= 20_000 {
                cases.insert(result.case.clone(), entry);
            } else {
                cases.remove(&result.case);
            }
        }
        // Losing a history loses only time.
        if cases != self.cases
            && let Ok(json) = serde_json::to_vec(&cases)
        {
            _ = store::replace(&self.path, &json);
        }
    }
}

/// The digest of all but the case that a verdict depends on, if that is known.
pub fn setup_key(setup: &Setup, Options { reuse, extent, .. }: Options) -> Option<String> {
    let Solver::Program(solution) = &setup.solver else { return None };
    // Only `verify` reuses a pass with a score, so otherwise its files are not worth hashing.
    if setup.problem.objective.is_some() && extent == Extent::Every {
        return None;
    }
    let mut inputs = inputs::of_settings(setup.problem, setup.limits);
    inputs.extend(program_inputs(
        [solution].into_iter().chain(&setup.checkers).chain(&setup.interactor),
    ));
    if reuse == Reuse::Times {
        inputs.retain(|input| !matches!(input, Input::Unknown | Input::Environment));
    }
    Digest::of_inputs(&inputs)
}

/// What decides how these programs behave when this judge runs them.
pub fn program_inputs<'a>(programs: impl Iterator<Item = &'a Program>) -> Inputs {
    // The version number would not tell two builds of the judge apart.
    let judge = std::env::current_exe().and_then(|path| path.metadata()).ok();
    let judge = judge.and_then(|it| Some(inputs::value((it.len(), it.modified().ok()?))));
    let own = programs.flat_map(|program| program.inputs.clone());
    [judge.unwrap_or(Input::Unknown), Input::Environment].into_iter().chain(own).collect()
}

pub fn case_key(setup_key: &str, case: &Case, options: Options) -> Option<String> {
    let inputs = inputs::of_case(case);
    let inputs = match (options.extent, options.reuse) {
        (Extent::Every, Reuse::None) if inputs.iter().any(is_large) => return None,
        (Extent::Every, _) => inputs,
        _ => stamping_the_large(inputs),
    };
    Some(Digest::of((setup_key, Digest::of_inputs(&inputs)?)))
}

/// `inputs`, where a large file must be untouched, since to read it for every submission would
/// cost as much as the runs.
pub fn stamping_the_large(inputs: Inputs) -> Inputs {
    let stamped = |input| match (is_large(&input), input) {
        (true, Input::File(path)) => Input::Stamp(path),
        (_, input) => input,
    };
    inputs.into_iter().map(stamped).collect()
}

fn is_large(input: &Input) -> bool {
    matches!(input, Input::File(it) if it.metadata().is_ok_and(|it| it.len() > HASHED_UNASKED.0))
}
