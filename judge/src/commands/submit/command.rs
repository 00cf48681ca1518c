//! Finds the destination, rehearses, and lets only a file that passed go on.

use judge_bundle::Unbundled;
use judge_engine::plan::Request;
use judge_load::Workspace;
use judge_model::{Result, Status};

use super::args::Args;
use super::deliver::Delivery;
use super::destination::destination;
use super::gate::Gate;
use super::rehearse::Candidate;
use crate::commands::engine::Engine;
use crate::commands::extremes;
use crate::report;

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::require()?;
    let chosen = args.which.choose(&workspace)?;
    let engine = Engine::new(Some(&workspace), None)?;
    let draft = engine.draft(&Request::one(&workspace, &chosen.id))?;
    let problem = &*draft.0.jobs[0].problem;
    let destination = destination(args, &workspace, problem)?;
    let gate = Gate::new(args, problem)?;

    let solution = args.solution.as_deref().or(chosen.solution.as_deref());
    let candidate = match Candidate::new(problem, solution, &destination, engine.context()) {
        Ok(candidate) => candidate,
        Err(Unbundled::Trouble(error)) => return Err(error),
        Err(Unbundled::Unfit(error)) => {
            report::error(&error);
            report::note("Nothing was sent.");
            return Ok(Status::Failed);
        }
    };
    let with_spec = (problem.spec.is_some() && !args.force).then(|| problem.clone());
    let report = candidate.judge(draft, engine)?;
    let status = gate.decide(report.as_ref(), &candidate.file.path);
    if let Some(problem) = with_spec.filter(|_| status == Status::Passed) {
        extremes::warn_of_failure(&workspace, &problem, &candidate.origin);
    }
    match status {
        _ if judge_process::interrupted() => Ok(Status::Interrupted),
        Status::Passed => Delivery { args, to: &destination, candidate: &candidate }.run(),
        status => Ok(status),
    }
}
