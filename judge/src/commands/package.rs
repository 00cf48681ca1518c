//! What `run`, `verify` and `import` do to a package between loading it and using it.

use std::path::Path;
use std::sync::Once;

use judge_engine::build::Builder;
use judge_engine::generate::package;
use judge_engine::verify::Context;
use judge_load::{Cache, Package, Workspace};
use judge_model::text::{escape, shown};
use judge_model::{Case, Probe, Problem, Result, Solution, Source, Warnings};

use crate::report;

/// Whether a command's argument is the path of a package, and not a problem's id.
pub fn is_path(argument: &str, workspace: Option<&Workspace>) -> bool {
    let path = Path::new(argument);
    !workspace.is_some_and(|workspace| workspace.has(argument))
        && (argument.contains('/')
            || path.extension().is_some_and(|it| it == "zip" || it == "kpp")
            || path.exists())
}

/// The problems in the folder or archive at `path`, each with the argument that names it alone.
pub fn load_all(
    path: &str,
    cases: Option<&[Case]>,
    workspace: Option<&Workspace>,
    warnings: &mut Warnings,
) -> Result<Vec<(Problem, Option<String>)>> {
    let builder = super::builder(workspace)?;
    let packages = Package::find(Path::new(path), &Cache::new(builder.state()))?;
    let named = packages.iter().map(|package| {
        // With a `/`, it cannot be taken for an id.
        let alone = if packages.len() > 1 { shown(&package.root) + "/" } else { path.to_owned() };
        Ok((load(package, cases.map(<[Case]>::to_vec), &builder, warnings)?, Some(alone)))
    });
    named.collect()
}

/// Reports go by id, so a package that shares its name with another problem goes by its path.
pub fn tell_apart(problems: &mut [(Problem, Option<String>)]) {
    let ids: Vec<String> = problems.iter().map(|(problem, _)| problem.id.clone()).collect();
    for (problem, argument) in problems.iter_mut().filter(|(it, _)| it.package.is_some()) {
        if ids.iter().filter(|id| **id == problem.id).count() > 1 {
            problem.id = argument.clone().unwrap_or_default();
        }
    }
}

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
}

/// Readies the solution that an imported problem has in the workspace, for `verify`.
pub fn admit_own(problem: &mut Problem, workspace: Option<&Workspace>) -> Result<()> {
    let is_binary = |own: &mut Solution| matches!(own.source, Source::Binary { .. });
    let Some(workspace) = workspace.filter(|_| problem.package.is_some()) else { return Ok(()) };
    let Some(own) = problem.solution.take_if(is_binary) else { return Ok(()) };
    let text = own.source.path().map(judge_load::read_text).transpose()?;
    if text == Some(super::new::template(workspace)?) {
        problem.unverifiable.push(format!("{} is not run: it is still the template", own.source));
    } else {
        problem.solution = Some(admit(own, problem, Some(workspace))?);
    }
    Ok(())
}

/// Makes the files of those cases that the package leaves out.
pub fn make_cases(problem: &mut Problem, context: Context) -> Result<()> {
    let (once, id) = (Once::new(), escape(&problem.id));
    let tell = || once.call_once(|| report::note(&format!("generating the tests of `{id}`")));
    package::follow(problem, context, &tell)
}

/// `solution` as it is built for `problem`. One of a package's own gets its headers and flags.
pub fn admit(
    solution: Solution,
    problem: &Problem,
    workspace: Option<&Workspace>,
) -> Result<Solution> {
    let real = |path: Option<&Path>| path?.canonicalize().ok();
    let (Some(root), given) = (&problem.package, real(solution.source.path())) else {
        return Ok(solution);
    };
    let is_given = |own: &&Solution| {
        let places = [root.join(&own.name), root.join("submissions").join(&own.name)];
        let mut places =
            places.iter().map(|place| Some(place.as_path())).chain([own.source.path()]);
        given.is_some() && places.any(|place| real(place) == given)
    };
    let cache = Cache::new(&judge_load::state_folder(workspace.map(|it| it.root.as_path())));
    let source = match problem.submissions.iter().map(|it| &it.solution).find(is_given) {
        Some(own) => own.source.clone(),
        None => judge_load::admit(&solution.source, &problem.terms, &cache)?,
    };
    Ok(Solution { source, ..solution })
}
