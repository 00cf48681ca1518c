//! Gives the validators every input, and the inputs that are there to test them.

use judge_load::Digest;
use judge_model::{
    Case, Finding, Inspection, Probe, Problem, Reaction, Result, Severity, Topic, Verification,
};

use super::bounds::Coverage;
use super::sloppy;
use crate::context::Context;
use crate::judge::Worker;
use crate::plan::Job;
use crate::spec::Reach;
use crate::tools::{Sources, Tools};

/// Starts the verification's inspections, one for each case.
pub fn inspect(job: &Job, context: Context, verification: &mut Verification) -> Result<()> {
    let problem = &*job.problem;
    let sources = Sources::validating(problem);
    let tools = match sources.build(problem, &[], context) {
        Ok((tools, _)) => Some(tools).filter(|_| sources.can_validate(problem)),
        Err(error) => {
            context.cancel.check()?;
            let finding = Finding::new(Severity::Trouble, Topic::Input, error.to_string());
            verification.remarks.push(finding);
            None
        }
    };
    let validated = tools.as_ref().map(|it| validate_all(it, &job.cases, context)).transpose()?;
    let Validated { reactions, unreached } = validated.unwrap_or_default();
    if let Some(tools) = &tools {
        verification.remarks.extend(sloppy::finding(tools, &job.cases, &reactions, context)?);
    }
    let digests = context.each(&job.cases, |_, case| Ok(digest(problem, case)))?;
    let mut reactions = reactions.into_iter();
    let inspection = |(case, digest): (&Case, _)| Inspection {
        case: case.name.clone(),
        digest,
        input: reactions.next(),
        ..Inspection::default()
    };
    verification.inspections = job.cases.iter().zip(digests).map(inspection).collect();
    if !unreached.is_empty() && job.cases.len() == problem.cases.len() {
        let message = format!("no case reaches these bounds:\n{}", unreached.join("\n"));
        verification.remarks.push(Finding::new(Severity::Warning, Topic::Bounds, message));
    }
    if let Some(tools) = &tools {
        let findings = context.each(&problem.probes, |worker, it| Ok(probe(tools, worker, it)))?;
        verification.remarks.extend(findings.into_iter().flatten());
    }
    Ok(())
}

#[derive(Default)]
pub struct Validated {
    /// One for each case.
    pub reactions: Vec<Reaction>,
    /// The bounds that no valid case reaches.
    pub unreached: Vec<String>,
}

pub fn validate_all(tools: &Tools, cases: &[Case], context: Context) -> Result<Validated> {
    let (mut reactions, mut coverage) = (Vec::new(), Coverage::default());
    // So many at a time, since each case lists every bound.
    for cases in cases.chunks(1024) {
        let inspected = context.each(cases, |worker, case| {
            let mut reaches = Vec::new();
            Ok((validate(tools, worker, case, Some(&mut reaches)), reaches))
        })?;
        for (reaction, reaches) in inspected {
            if reaction == Reaction::Accepted {
                reaches.into_iter().for_each(|reach| coverage.add(reach));
            }
            reactions.push(reaction);
        }
    }
    Ok(Validated { reactions, unreached: coverage.unreached() })
}

fn validate(
    tools: &Tools,
    worker: &mut Worker,
    case: &Case,
    reaches: Option<&mut Vec<Reach>>,
) -> Reaction {
    match tools.inspect(&mut worker.launcher, case, reaches) {
        Ok(complaint) => complaint.map_or(Reaction::Accepted, Reaction::Rejected),
        Err(error) => Reaction::Failed(error.to_string()),
    }
}

fn probe(tools: &Tools, worker: &mut Worker, probe: &Probe) -> Option<Finding> {
    let (Probe::InvalidInput(case) | Probe::InvalidOutput(case, _) | Probe::ValidOutput(case, _)) =
        probe;
    let (severity, fault) = match (probe, validate(tools, worker, case, None)) {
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
