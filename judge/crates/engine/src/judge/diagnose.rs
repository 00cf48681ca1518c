//! Runs a failing solution again to find a cause: Rust with overflow checks and debug assertions,
//! C and C++ under sanitizers. It runs after the verdicts are out, and changes none of them.

use judge_model::{Case, CaseResult, Limits, Panic, Program, Reason, Sanitizers, Source};

use super::case::Worker;
use super::setup::{Setup, Solver};
use super::{reasons, trace};
use crate::build::BuildSpec;
use crate::context::Context;

pub struct Failure<'a> {
    pub setup: &'a Setup<'a>,
    pub source: &'a Source,
    pub case: &'a Case,
    pub result: &'a mut CaseResult,
}

/// Gives each failure its diagnosis, where one is found.
pub fn diagnose(mut failures: Vec<Failure>, context: Context) {
    let profile = |it: &Failure| context.builder.profile_to_diagnose(it.source);
    failures.retain(|it| it.result.is_diagnosable() && profile(it).is_some());
    if failures.is_empty() || context.cancel.is_set() {
        return;
    }
    let targets: Vec<BuildSpec> =
        failures.iter().filter_map(|it| Some((it.source.clone(), profile(it)?))).collect();
    let built: Vec<_> = failures.iter().zip(context.build(&targets).unwrap_or_default()).collect();
    let found = context.each(&built, |worker, (failure, checked)| {
        Ok(checked.clone().ok().and_then(|it| closer_look(worker, failure, it, context)))
    });
    for (failure, finding) in failures.into_iter().zip(found.unwrap_or_default()) {
        if finding.is_some() {
            failure.result.set_diagnosis(finding);
            (context.listener)(judge_model::Event::Diagnosed(failure.result.clone()));
        }
    }
}

/// The finding, if the checked build fails a check. A panic that was reported already gains its source line.
fn closer_look(
    worker: &mut Worker,
    failure: &Failure,
    checked: Program,
    context: Context,
) -> Option<String> {
    // The checks cost time, and this run is not judged.
    let (is_sanitized, limits) = (checked.sanitizers == Sanitizers::On, failure.setup.limits);
    let solver = Solver::Program(checked);
    let limits = if is_sanitized {
        solver.limits(limits)
    } else {
        Limits { time: limits.time * 3, ..limits }
    };
    let setup = Setup { limits, solver, show_stderr: true, outputs: None, ..failure.setup.clone() };
    let mut result = worker.judge(&setup, failure.case).ok().filter(CaseResult::is_diagnosable)?;
    if is_sanitized {
        return Some(format!("under sanitizers: {}", result.cause?));
    }
    let panic = match result.reason.take() {
        Some(Reason::Panic(panic)) => panic,
        _ => reasons::panic(&result.details().stderr.join("\n"))?,
    };
    let (said, source) = (reasons::describe(&panic), source_line(&panic, failure.source, context));
    if failure.result.reason == Some(Reason::Panic(panic)) {
        return Some(format!("it panicked here: {said}{}", source?));
    }
    let source = source.unwrap_or_default();
    Some(format!("with overflow checks and debug assertions it panics: {said}{source}"))
}

fn source_line(Panic { file, line, .. }: &Panic, of: &Source, context: Context) -> Option<String> {
    let places = [context.builder.root_of(of).join(file), file.into()];
    places.iter().find_map(|path| trace::source_line(path, *line))
}
