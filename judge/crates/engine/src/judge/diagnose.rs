//! Runs a failing Rust solution again with overflow checks and debug assertions, to find a cause.
//! It runs after the verdicts are out, and changes none of them.

use std::path::Path;

use judge_model::{Case, CaseResult, Problem, Program, Verdict, text};

use super::case::{Setup, Worker};
use super::reasons;

/// The finding, if the checked build panics. A panic that was reported already gains its source line.
pub fn closer_look(
    worker: &mut Worker,
    setup: &Setup,
    checked: Program,
    case: &Case,
    failure: &CaseResult,
    root: &Path,
) -> Option<String> {
    // The checks cost time, and this run is not judged.
    let mut problem = Problem {
        limits: setup.problem.limits,
        judging: setup.problem.judging.clone(),
        ..Problem::default()
    };
    problem.limits.time *= 3;
    let setup = Setup { problem: &problem, solution: checked, show_stderr: true, ..setup.clone() };
    let mut result = worker.judge(&setup, case);
    if !matches!(result.verdict, Verdict::RuntimeError | Verdict::WrongAnswer) {
        return None;
    }
    let panic = reasons::panic(&result.details().stderr.join("\n"))?;
    let source = source_line(&panic, root).map(|line| format!("\n{line}"));
    if failure.message.contains(&panic) {
        return Some(format!("it panicked here: {panic}{}", source?));
    }
    Some(format!(
        "with overflow checks and debug assertions it panics: {panic}{}",
        source.unwrap_or_default()
    ))
}

/// The line that a panic's `… at FILE:LINE:COLUMN` points to. Cargo's paths count from `root`.
fn source_line(panic: &str, root: &Path) -> Option<String> {
    let (rest, _column) = panic.rsplit_once(':')?;
    let (rest, line) = rest.rsplit_once(':')?;
    let line: usize = line.parse().ok()?;
    // Both the message and the path may hold " at ".
    let paths = rest.rmatch_indices(" at ").map(|(at, word)| &rest[at + word.len()..]);
    let source = paths
        .flat_map(|path| [root.join(path), path.into()])
        .find_map(|path| std::fs::read(path).ok())?;
    let text = text::lines(&source).nth(line.checked_sub(1)?)?.trim_ascii();
    Some(format!("{line} | {}", text::clip(text, text::WIDTH)))
}
