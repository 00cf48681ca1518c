//! Finds the cases that are one case under several names, as when groups share an input.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use judge_load::Digest;
use judge_model::Case;
use judge_process::RealPath;

use crate::plan::Job;
use crate::score::Worths;

/// For each case, the index of the first that is judged in the very same way. That may be its own.
/// Copies within one folder are left apart: they are meant to try a random solution again.
pub fn firsts(job: &Job) -> Vec<usize> {
    let (problem, cases) = (&*job.problem, &job.cases);
    let size = |case: &Case| case.input.metadata().ok().map(|about| about.len());
    let sizes = Vec::from_iter(cases.iter().map(size));
    // Only an input whose size is found in two folders is worth reading.
    let mut spread = HashMap::new();
    for (case, size) in cases.iter().zip(&sizes) {
        let (first, is_spread) = spread.entry(size).or_insert((folder(case), false));
        *is_spread |= *first != folder(case);
    }

    let (worths, mut digests) = (Worths::new(problem.scoring.as_ref()), HashMap::new());
    let mut digest = |file: &Path| {
        let read = |real: &PathBuf| real.is_file().then(|| Digest::of_file(real).ok())?;
        digests.entry(file.real_path().ok()?).or_insert_with_key(read).clone()
    };
    let mut key = |case: &Case| {
        let answer = match &case.answer {
            _ if case.files.is_some() => return None,
            None if problem.judging.interactor.is_none() => return None,
            None => None,
            Some(answer) => Some(digest(answer)?),
        };
        let own = problem.settings_of(case);
        let policy = (!problem.needs_answers()).then(|| worths.of(&case.name).0 as u8);
        let rules = (own.comparison, &own.checker_args, &own.solution_args, policy);
        Some(Digest::of((digest(&case.input)?, answer, rules)))
    };
    let mut firsts = HashMap::new();
    let first = |(at, (case, size)): (usize, (&Case, _))| {
        let Some(key) = spread[size].1.then(|| key(case)).flatten() else { return at };
        let first = *firsts.entry(key).or_insert(at);
        if folder(&cases[first]) == folder(case) { at } else { first }
    };
    cases.iter().zip(&sizes).enumerate().map(first).collect()
}

fn folder(case: &Case) -> &str {
    case.name.rsplit_once('/').unwrap_or_default().0
}
