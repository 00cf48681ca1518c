//! Gives the checker or interactor outputs whose verdict is known, and judges them as a solution's.

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Instant;

use judge_model::{
    Case, FileContext, Finding, Probe, Reaction, Result, Severity, Topic, Verification,
};

use crate::context::Context;
use crate::judge::{self, GARBAGE, Setup, Solver, Worker};
use crate::plan::{Job, Options};

/// Completes the verification's inspections.
pub fn inspect(
    job: &Job,
    options: Options,
    context: Context,
    verification: &mut Verification,
) -> Result<()> {
    let problem = &*job.problem;
    let has_tool = !problem.needs_answers();
    if !has_tool && problem.probes.is_empty() {
        return Ok(());
    }
    let folder = judge_process::Scratch::new()?;
    let [nothing, garbage] = ["nothing", "garbage"].map(|name| folder.path().join(name));
    fs::write(&nothing, "").and(fs::write(&garbage, GARBAGE)).on("write to", folder.path())?;
    let tools = context.build(&judge::targets(problem, None))?;
    let setup = match Setup::of(job, Solver::File(nothing.clone()), tools, options) {
        Ok(setup) => setup,
        Err(error) => {
            let finding = Finding::new(Severity::Trouble, Topic::Checker, error.to_string());
            verification.remarks.push(finding);
            return Ok(());
        }
    };
    let findings = context.each(&problem.probes, |worker, it| Ok(probe(&setup, worker, it)))?;
    verification.remarks.extend(findings.into_iter().flatten());
    if !has_tool {
        return Ok(());
    }

    // A checker that hangs would use up its whole limit on every case.
    let hangs = AtomicBool::new(false);
    let attempt = |worker: &mut Worker, case: &Case, output: &Path| {
        let started = Instant::now();
        let reaction = (!hangs.load(SeqCst)).then(|| offer(&setup, worker, case, output))?;
        let long = started.elapsed() >= problem.judging.tool_limits.time;
        hangs.fetch_or(long && matches!(reaction, Reaction::Failed(_)), SeqCst);
        Some(reaction)
    };
    let reactions = context.each(&job.cases, |worker, case| {
        let may_be_empty =
            setup.interactor.is_none() && case.answer.as_deref().is_some_and(is_blank);
        let empty = if may_be_empty { None } else { attempt(worker, case, &nothing) };
        Ok((empty, attempt(worker, case, &garbage)))
    })?;
    for (inspection, reactions) in verification.inspections.iter_mut().zip(reactions) {
        (inspection.empty, inspection.garbage) = reactions;
    }
    Ok(())
}

fn is_blank(path: &Path) -> bool {
    let is_short = path.metadata().is_ok_and(|about| about.len() < 4096);
    is_short && judge_load::read_text(path).is_ok_and(|answer| answer.trim().is_empty())
}

fn offer(setup: &Setup, worker: &mut Worker, case: &Case, output: &Path) -> Reaction {
    let setup = Setup { solver: Solver::File(output.to_owned()), ..setup.clone() };
    match worker.judge(&setup, case) {
        Ok(it) if it.passed() || it.score.as_ref().is_some_and(|given| given.of(1.0) > 0.0) => {
            Reaction::Accepted
        }
        Ok(result) => Reaction::Rejected(result.message.lines().next().unwrap_or_default().into()),
        Err(error) => Reaction::Failed(error.message),
    }
}

fn probe(setup: &Setup, worker: &mut Worker, probe: &Probe) -> Option<Finding> {
    let (Probe::InvalidOutput(case, output) | Probe::ValidOutput(case, output)) = probe else {
        return None;
    };
    let (severity, fault) = match (probe, offer(setup, worker, case, output)) {
        (_, Reaction::Failed(why)) => (Severity::Trouble, format!("could not be judged: {why}")),
        (Probe::InvalidOutput(..), Reaction::Accepted) => {
            (Severity::Failure, "should be rejected, but is accepted".to_owned())
        }
        (Probe::ValidOutput(..), Reaction::Rejected(why)) => {
            (Severity::Failure, format!("should be accepted, but is not: {why}"))
        }
        _ => return None,
    };
    Some(Finding::new(severity, Topic::Checker, format!("the output of {} {fault}", case.name)))
}
