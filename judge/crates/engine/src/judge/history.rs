//! What earlier runs of a solution found: which cases to start first, and which passes still hold.
//! A history that is missing or damaged is empty.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_load::{Digest, store};
use judge_model::{Bytes, Case, CaseResult, Input, Verdict};
use serde::{Deserialize, Serialize};

use super::setup::{Setup, Solver};
use crate::inputs;
use crate::plan::Reuse;

/// Without `--changed`, larger files are not worth hashing in case it is used later.
const HASHED_UNASKED: Bytes = Bytes::mib(1);

pub struct History {
    path: PathBuf,
    cases: HashMap<String, Entry>,
}

#[derive(Serialize, Deserialize, Clone, PartialEq)]
struct Entry {
    failed: bool,
    cpu_us: u64,
    wall_us: u64,
    memory: Bytes,
    /// Of a pass that was clear of the limits: a hash of all that it depended on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pass: Option<String>,
}

impl History {
    pub fn load(state: &Path, problem: &str, solution: &str) -> Self {
        let name = Digest::of((problem, solution));
        let path = state.join("history").join(name);
        let cases = std::fs::read(&path).ok().and_then(|json| serde_json::from_slice(&json).ok());
        Self { path, cases: cases.unwrap_or_default() }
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
        Some(CaseResult {
            cpu: Duration::from_micros(entry.cpu_us),
            wall: Duration::from_micros(entry.wall_us),
            memory: entry.memory,
            reused: true,
            ..CaseResult::new(&case.name, Verdict::Accepted, "")
        })
    }

    /// Takes each result with the key that its case had before it ran.
    pub fn save<'a>(&self, results: impl Iterator<Item = (&'a CaseResult, Option<String>)>) {
        let mut cases = self.cases.clone();
        for (result, key) in results {
            let plain = result.warnings.is_empty() && result.score.is_none();
            let pass = key.filter(|_| result.passed() && plain);
            let (cpu_us, wall_us) = (result.cpu.as_micros() as u64, result.wall.as_micros() as u64);
            let entry =
                Entry { failed: !result.passed(), cpu_us, wall_us, memory: result.memory, pass };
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
pub fn setup_key(setup: &Setup, reuse: Reuse) -> Option<String> {
    let Solver::Program(solution) = &setup.solver else { return None };
    // A pass with a score is never reused, so its files are not worth hashing.
    if setup.problem.objective.is_some() {
        return None;
    }
    let mut inputs = inputs::of_settings(setup.problem, setup.limits);
    // The version number would not tell two builds of the judge apart.
    let judge = std::env::current_exe().and_then(|path| path.metadata()).ok()?;
    inputs.push(inputs::value((judge.len(), judge.modified().ok()?)));
    let programs = [solution].into_iter().chain(&setup.checkers).chain(&setup.interactor);
    inputs.extend(programs.flat_map(|program| program.inputs.clone()));
    match reuse {
        Reuse::Times => inputs.retain(|input| *input != Input::Unknown),
        _ => inputs.push(Input::Environment),
    }
    Digest::of_inputs(&inputs)
}

pub fn case_key(setup_key: &str, case: &Case, asked: bool) -> Option<String> {
    let is_small = |file: &PathBuf| file.metadata().is_ok_and(|it| it.len() <= HASHED_UNASKED.0);
    (asked || [&case.input].into_iter().chain(&case.answer).all(is_small))
        .then(|| Some(Digest::of((setup_key, Digest::of_inputs(&inputs::of_case(case))?))))?
}
