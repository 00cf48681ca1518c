//! Tests a problem's inputs, answers and tools, or takes what an earlier run found of them.

use judge_load::{Digest, store};
use judge_model::{
    Finding, Input, Inputs, Inspection, Reaction, Result, Severity, Step, Verification,
};
use serde::{Deserialize, Serialize};

use super::{answers, inputs, outputs};
use crate::build::{BuildSpec, Profile};
use crate::context::Context;
use crate::inputs::{of_case, of_probe, of_settings, value};
use crate::judge;
use crate::plan::{Job, Options, Reuse};

/// What an inspection that found no fault leaves for `--changed`.
#[derive(Serialize, Deserialize)]
struct Record {
    key: String,
    inspections: Vec<Inspection>,
    remarks: Vec<Finding>,
}

/// The programs that [`inspect`] runs.
pub fn targets(job: &Job) -> Vec<BuildSpec> {
    if !job.inspects {
        return Vec::new();
    }
    let problem = &job.problem;
    let validators = problem.validators.iter().chain(&problem.answer_validation.validators);
    let programs = validators.filter(|it| !it.is_spec()).map(|it| (it.clone(), Profile::Release));
    judge::targets(problem, None).into_iter().chain(programs).collect()
}

/// Gives the verification its inspections, and its remarks on the tools.
pub fn inspect(
    job: &Job,
    options: Options,
    context: Context,
    verification: &mut Verification,
) -> Result<()> {
    let path = context.builder.state().join("inspections").join(Digest::of(&job.problem.id));
    let inputs = inputs_of(job, context)?;
    let key = Digest::of_inputs(&inputs);
    let earlier = || serde_json::from_slice::<Record>(&std::fs::read(&path).ok()?).ok();
    if options.reuse != Reuse::None
        && let Some(record) = earlier().filter(|record| Some(&record.key) == key.as_ref())
    {
        (verification.inspections, verification.remarks) = (record.inspections, record.remarks);
        verification.reused = true;
        return Ok(());
    }

    context.step(Step::ValidatingInputs);
    inputs::inspect(job, context, verification)?;
    verification.remarks.extend(answers::inspect(job, context)?);
    context.step(Step::TestingChecker);
    outputs::inspect(job, options, context, verification)?;

    // Losing the record loses only time.
    match key
        .filter(|key| is_sound(verification) && Digest::of_inputs(&inputs).as_ref() == Some(key))
    {
        Some(key) => {
            let Verification { inspections, remarks, .. } = verification.clone();
            let json = serde_json::to_vec(&Record { key, inspections, remarks });
            _ = json.map(|json| store::replace(&path, &json));
        }
        None => _ = std::fs::remove_file(path),
    }
    Ok(())
}

fn is_sound(Verification { inspections, remarks, .. }: &Verification) -> bool {
    let is_refused = |it: &Option<Reaction>| matches!(it, None | Some(Reaction::Rejected(_)));
    let is_sound = |it: &Inspection| {
        matches!(it.input, None | Some(Reaction::Accepted))
            && is_refused(&it.empty)
            && is_refused(&it.garbage)
    };
    inspections.iter().all(is_sound) && remarks.iter().all(|it| it.severity == Severity::Warning)
}

/// All that the inspection depends on.
fn inputs_of(job: &Job, context: Context) -> Result<Inputs> {
    let (problem, answers) = (&job.problem, &job.problem.answer_validation);
    let built = context.build(&targets(job))?;
    let mut inputs = judge::program_inputs(built.iter().flatten());
    inputs.extend(built.iter().any(Result::is_err).then_some(Input::Unknown));
    inputs.extend(of_settings(problem, job.limits));
    let links = Vec::from_iter(job.cases.iter().map(|case| case.input.is_symlink()));
    let counts = [problem.cases.len(), problem.validators.len(), answers.validators.len()];
    inputs.push(value((links, counts, &problem.declared_groups)));
    inputs.extend(problem.spec.iter().filter_map(|it| Some(Input::File(it.path()?.to_owned()))));
    inputs.extend(job.cases.iter().chain(&answers.invalid).flat_map(of_case));
    inputs.extend(problem.probes.iter().flat_map(of_probe));
    Ok(judge::stamping_the_large(inputs))
}
