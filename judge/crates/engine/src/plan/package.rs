//! Readies a package's programs for this machine.

use std::path::Path;

use judge_load::{Cache, Package, Workspace};
use judge_model::text::escape;
use judge_model::{Case, Probe, Problem, Result, Solution, Warnings};
use judge_process::RealPath;

use crate::build::Builder;

/// The problem of a package, with `cases` for its own if they are given. Its solution is the first
/// submission that must pass and can be run here.
pub fn load(
    package: &Package,
    cases: Option<Vec<Case>>,
    builder: &Builder,
    warnings: &mut Warnings,
) -> Result<Problem> {
    let cache = Cache::new(builder.state());
    let mut problem = match cases {
        Some(cases) => package.load_with(cases, &cache, warnings)?,
        None => package.load(&cache, warnings)?,
    };
    set_aside_the_unrunnable(&mut problem, builder);
    let accepted = problem.submissions.iter().find(|submission| submission.must_pass());
    problem.solution = accepted.map(|submission| submission.solution.clone());
    Ok(problem)
}

/// A contest files solutions in many languages, and few machines have them all.
pub fn set_aside_the_unrunnable(problem: &mut Problem, builder: &Builder) {
    problem.submissions.retain(|submission| {
        let Solution { name, source } = &submission.solution;
        let Some(lack) = builder.lack(source) else { return true };
        problem.unverifiable.push(format!("{} is not run: {lack}", escape(name)));
        false
    });
    problem.validators.retain(|source| {
        let Some(lack) = source.is_grammar().then(|| builder.lack(source)).flatten() else {
            return true;
        };
        problem.unverifiable.push(format!("{source} is not run: {lack}"));
        // It may be the one that refuses them.
        problem.probes.retain(|probe| !matches!(probe, Probe::InvalidInput(_)));
        false
    });
    let answers = &mut problem.answer_validation;
    answers.validators.retain(|source| {
        let Some(lack) = source.is_grammar().then(|| builder.lack(source)).flatten() else {
            return true;
        };
        problem.unverifiable.push(format!("{source} is not run: {lack}"));
        answers.invalid.clear();
        false
    });
}

/// Readies the solution that an imported problem has in the workspace, for `verify`.
pub fn admit_own(
    problem: &mut Problem,
    workspace: Option<&Workspace>,
    builder: &Builder,
) -> Result<()> {
    let Some(workspace) = workspace.filter(|_| problem.package.is_some()) else { return Ok(()) };
    let is_untouched = workspace.is_untouched(problem);
    let filed = &problem.submissions;
    let is_unfiled = |own: &mut Solution| filed.iter().all(|it| it.solution.source != own.source);
    let Some(own) = problem.solution.take_if(is_unfiled) else { return Ok(()) };
    if is_untouched {
        problem.unverifiable.push(format!("{} is not run: it is still the template", own.source));
    } else {
        problem.solution = Some(admit(own, problem, builder)?);
    }
    Ok(())
}

/// `solution` as it is built for `problem`. One of a package's own gets its headers and flags.
pub fn admit(solution: Solution, problem: &Problem, builder: &Builder) -> Result<Solution> {
    let real = |path: Option<&Path>| path?.real_path().ok();
    let (Some(root), given) = (&problem.package, real(solution.source.path())) else {
        return Ok(solution);
    };
    let is_given = |own: &&Solution| {
        let places = [root.join(&own.name), root.join("submissions").join(&own.name)];
        let mut places =
            places.iter().map(|place| Some(place.as_path())).chain([own.source.path()]);
        given.is_some() && places.any(|place| real(place) == given)
    };
    let cache = Cache::new(builder.state());
    let source = match problem.submissions.iter().map(|it| &it.solution).find(is_given) {
        Some(own) => own.source.clone(),
        None => judge_load::admit(&solution.source, &problem.terms, &cache)?,
    };
    Ok(Solution { source, ..solution })
}
