//! Gives a package's answer validators every answer, and the answers that are there to test them.

use judge_model::{Case, Finding, Problem, Protocol, Result, Severity, Topic};
use judge_process::Launcher;

use crate::build::Profile;
use crate::checker;
use crate::context::Context;
use crate::plan::Job;
use crate::tools::Tool;

pub fn inspect(job: &Job, context: Context) -> Result<Vec<Finding>> {
    let (problem, sources) = (&*job.problem, &job.problem.answer_validation.validators);
    if sources.is_empty() {
        return Ok(Vec::new());
    }
    let finding = |severity, message| Finding::new(severity, Topic::Input, message);
    let targets = Vec::from_iter(sources.iter().map(|it| (it.clone(), Profile::Release)));
    let mut tools = Vec::new();
    for (source, built) in sources.iter().zip(context.build(&targets)?) {
        match Tool::new("answer validator", source, built, problem) {
            Ok(tool) => tools.push(tool),
            Err(error) => return Ok(vec![finding(Severity::Trouble, error.to_string())]),
        }
    }
    let invalid = problem.answer_validation.invalid.iter().map(|case| (case, false));
    let cases = Vec::from_iter(job.cases.iter().map(|case| (case, true)).chain(invalid));
    let findings = context.each(&cases, |worker, &(case, is_valid)| {
        let (severity, fault) =
            match (complaint(&tools, problem, &mut worker.launcher, case), is_valid) {
                (Err(error), _) => (Severity::Trouble, format!("was not validated: {error}")),
                (Ok(Some(why)), true) => (Severity::Failure, format!("is invalid: {why}")),
                (Ok(None), false) => {
                    // BAPCtools would ask the checker too.
                    let severity =
                        if problem.needs_answers() { Severity::Failure } else { Severity::Warning };
                    (
                        severity,
                        "should be invalid, but every answer validator accepts it".to_owned(),
                    )
                }
                _ => return Ok(None),
            };
        Ok(Some(finding(severity, format!("the answer of {} {fault}", case.name))))
    })?;
    Ok(findings.into_iter().flatten().collect())
}

/// Why the case's answer is invalid, if it has one and that is so.
fn complaint(
    tools: &[Tool],
    problem: &Problem,
    launcher: &mut Launcher,
    case: &Case,
) -> Result<Option<String>> {
    let Some(answer) = &case.answer else { return Ok(None) };
    for (index, tool) in tools.iter().enumerate() {
        let mut execution = tool.execution().reading(answer);
        execution.case_files.push(case.input.clone());
        let args = problem.settings_of(case).answer_validator_args.get(index).into_iter().flatten();
        let (execution, protocol) = match tool.source.is_grammar() {
            true => (execution, Protocol::Testlib),
            false => (execution.args([&case.input]).args(args), Protocol::Kattis),
        };
        if let Some(complaint) = checker::complaint(&launcher.run(&execution)?, protocol)? {
            return Ok(Some(format!("{tool} {complaint}")));
        }
    }
    Ok(None)
}
