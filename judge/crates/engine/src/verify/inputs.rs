//! Gives the validators every input, and the inputs that are there to test them.

use judge_load::Digest;
use judge_model::{
    Case, Finding, Inspection, Probe, Problem, Reaction, Result, Severity, Topic, Verification,
};

use crate::context::Context;
use crate::judge::Worker;
use crate::plan::Job;
use crate::tools::{Sources, Tools};

/// Starts the verification's inspections, one for each case.
pub fn inspect(job: &Job, context: Context, verification: &mut Verification) -> Result<()> {
    let problem = &*job.problem;
    let sources = Sources { validators: problem.validators.clone(), ..Sources::default() };
    let tools = match sources.build(problem, &[], context) {
        Ok((tools, _)) => Some(tools).filter(|tools| !tools.validators.is_empty()),
        Err(error) => {
            context.cancel.check()?;
            let finding = Finding::new(Severity::Trouble, Topic::Input, error.to_string());
            verification.remarks.push(finding);
            None
        }
    };
    verification.inspections = context.each(&job.cases, |worker, case| {
        Ok(Inspection {
            case: case.name.clone(),
            digest: digest(problem, case),
            input: tools.as_ref().map(|tools| validate(tools, worker, case)),
            ..Inspection::default()
        })
    })?;
    if let Some(tools) = &tools {
        let findings = context.each(&problem.probes, |worker, it| Ok(probe(tools, worker, it)))?;
        verification.remarks.extend(findings.into_iter().flatten());
    }
    Ok(())
}

fn validate(tools: &Tools, worker: &mut Worker, case: &Case) -> Reaction {
    match tools.validate(&mut worker.launcher, case) {
        Ok(complaint) => complaint.map_or(Reaction::Accepted, Reaction::Rejected),
        Err(error) => Reaction::Failed(error.to_string()),
    }
}

fn probe(tools: &Tools, worker: &mut Worker, probe: &Probe) -> Option<Finding> {
    let (Probe::InvalidInput(case) | Probe::InvalidOutput(case, _) | Probe::ValidOutput(case, _)) =
        probe;
    let (severity, fault) = match (probe, validate(tools, worker, case)) {
        (_, Reaction::Failed(why)) => (Severity::Trouble, format!("was not validated: {why}")),
        (Probe::InvalidInput(_), Reaction::Accepted) => {
            (Severity::Failure, "should be invalid, but every validator accepts it".to_owned())
        }
        (Probe::InvalidInput(_), _) | (_, Reaction::Accepted) => return None,
        (_, Reaction::Rejected(why)) => (Severity::Failure, format!("is invalid: {why}")),
    };
    Some(Finding::new(severity, Topic::Input, format!("{} {fault}", case.name)))
}

/// An input that cannot be read has none either; judging it says why.
fn digest(problem: &Problem, case: &Case) -> Option<String> {
    if case.input.is_symlink() {
        return None;
    }
    let mut digest = Digest::default();
    digest.part(Digest::of_file(&case.input).ok()?);
    problem.settings_of(case).solution_args.iter().for_each(|argument| _ = digest.part(argument));
    Some(digest.short())
}
