//! Runs a solution on the extreme inputs of its problem's spec, for `stress` and for `submit`.

use std::time::Duration;

use judge_engine::Context;
use judge_engine::build::Profile;
use judge_engine::judge::{self, Setup, Solver};
use judge_engine::plan::{Job, Request, Solutions};
use judge_engine::spec::SpecFile;
use judge_engine::stress::{self, ExtremeFind, Stress};
use judge_engine::tools::{GivenTools, Sources};
use judge_load::Workspace;
use judge_model::text::{flag, typed};
use judge_model::{Problem, Result, Solution, Source};

use super::engine::Engine;
use super::rerun;
use crate::report::{self, stress as told};

/// The spec is the generator, whatever else the problem has.
pub fn sources(sources: Sources, problem: &Problem) -> Result<(Sources, SpecFile)> {
    let spec = SpecFile::of(problem, "--extremes")?;
    Ok((Sources { generator: Some(spec.source.clone()), ..sources }, spec))
}

/// How long the reference may take on an extreme. One that needs more is a brute force.
pub fn reference_time(job: &Job) -> Duration {
    job.limits.time * 2
}

/// `setup` with overflow checks, if `source` builds with them and they make a difference.
pub fn checked<'a>(
    setup: &Setup<'a>,
    source: &Source,
    context: Context,
) -> Result<Option<Setup<'a>>> {
    let program = context.build(&[(source.clone(), Profile::Debug)])?.remove(0).ok();
    let solver = program.filter(|it| setup.solver.program() != Some(it)).map(Solver::Program);
    Ok(solver.map(|solver| Setup { limits: solver.limits(setup.limits), solver, ..setup.clone() }))
}

/// Warns if `origin` fails on an extreme. That stops nothing, since the spec may be a rough draft.
pub fn warn_of_failure(workspace: &Workspace, problem: &Problem, origin: &Source) {
    let is_own = problem.solution.as_ref().is_some_and(|own| own.source == *origin);
    let other = origin.path().filter(|_| !is_own).map(|path| flag("--solution", typed(path)));
    let command = rerun::command(Some("stress"), Some(&problem.id)) + " --extremes";
    match try_them(workspace, &problem.id, origin) {
        Ok(Some(find)) => told::extreme_warning(&find, &(command + &other.unwrap_or_default())),
        Ok(None) => report::note("No extreme input of the spec makes it fail."),
        Err(_) if judge_process::interrupted() => {}
        Err(error) => report::warn(&format!("the extreme inputs were not tried: {error}")),
    }
}

fn try_them(workspace: &Workspace, id: &str, origin: &Source) -> Result<Option<ExtremeFind>> {
    let engine = Engine::new(Some(workspace), None)?;
    let solutions = Solutions::Given(Solution { name: origin.to_string(), source: origin.clone() });
    let request = Request { solutions, ..Request::one(workspace, id) };
    let job = &engine.job(&request)?;
    let (problem, source) = (&*job.problem, &job.solutions[0].solution.source);
    let (sources, spec) = sources(GivenTools::default().sources(job)?, problem)?;

    let live = told::Live::quiet();
    let listener = &|event| live.hear(event);
    let context = engine.heard_by(listener);
    let targets = judge::targets(problem, Some((source.clone(), Profile::Release)));
    let (mut tools, mut built) = sources.build(problem, &targets, context)?;
    tools.let_reference_fail(reference_time(job));
    let program = built.remove(0).map_err(|failure| failure.into_error("solution", source))?;
    let setup = Setup::of(job, Solver::Program(program), built, request.options)?;
    let checked = checked(&setup, source, context)?;
    stress::extremes(&Stress { setup, tools: &tools, context }, &spec, checked.as_ref())
}
