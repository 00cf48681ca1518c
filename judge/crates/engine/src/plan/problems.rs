//! Loads the problems of a request, and applies its flags to them.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use judge_load::{Cache, Package, Workspace};
use judge_model::text::{escape, shown};
use judge_model::{Error, Problem, Protocol, Result, Warnings};
use judge_process::RealPath;

use super::package;
use super::request::{Problems, Request, Solutions};
use crate::build::Builder;

/// A problem, and the argument that names it alone, if it takes one.
pub type Loaded = (Problem, Option<String>);

pub fn load(request: &Request, builder: &Builder, warnings: &mut Warnings) -> Result<Vec<Loaded>> {
    let mut problems = match &request.problems {
        Problems::One(id) | Problems::Growing(id) => {
            vec![of_workspace(request, id, builder, warnings)?]
        }
        Problems::Named(names) => {
            with_cases(request, named(request, names, builder, warnings)?, warnings)?
        }
    };
    for (problem, _) in &mut problems {
        request.settings.apply(problem, Path::new(""))?;
        check_objective(problem)?;
        if request.settings.changes_comparison() && !problem.judging.checkers.is_empty() {
            let id = &problem.id;
            warnings
                .push(format!("`{id}` has a checker, which the flags for comparing do not affect"));
        }
    }
    Ok(problems)
}

/// The objective takes the place of a package's scoring, which cannot be edited.
fn check_objective(problem: &mut Problem) -> Result<()> {
    let is_ahc = problem.judging.protocol == Protocol::Ahc && !problem.needs_answers();
    let (cause, help) = match problem.objective {
        None if is_ahc => (
            "follows the protocol `ahc`, but has no objective",
            "set `objective` to \"max\" or \"min\"",
        ),
        Some(_) if problem.scoring.take().is_some() && problem.package.is_none() => {
            ("has both an objective and [[groups]]", "remove one of them from its problem.toml")
        }
        _ => return Ok(()),
    };
    Err(Error::new(format!("`{}` {cause}", escape(&problem.id))).help(help))
}

fn named(
    request: &Request,
    names: &[String],
    builder: &Builder,
    warnings: &mut Warnings,
) -> Result<Vec<Loaded>> {
    let (workspace, tests, mut seen) = (request.workspace, &request.tests, HashSet::new());
    let mut names: Vec<&str> = names.iter().map(String::as_str).collect();
    names.retain(|name| seen.insert(*name));
    let given = if let Solutions::Given(it) = &request.solutions { Some(&it.source) } else { None };
    if names.is_empty() {
        let owner = given.and_then(|source| workspace?.owner(source.path()?));
        names = match (owner, tests.as_ref().filter(|_| given.is_some()), workspace) {
            (Some(id), ..) => vec![id],
            (_, Some(folder), _) => {
                return Ok(vec![(of_folder(folder, workspace, warnings)?, None)]);
            }
            (.., Some(workspace)) => workspace.ids(),
            _ if tests.is_none() && Package::at(Path::new(".")).is_some() => vec!["."],
            _ => return Err(Workspace::missing()),
        };
    }
    if let Some(workspace) = workspace.filter(|_| tests.is_none())
        && (names.is_empty() || !names.iter().all(|name| is_path(name, Some(workspace))))
    {
        workspace.warn_of_strays(warnings);
    }
    let mut problems = Vec::new();
    for name in names {
        if !is_path(name, workspace) {
            problems.push(of_workspace(request, name, builder, warnings)?);
            continue;
        }
        let packages = Package::find(Path::new(name), &Cache::new(builder.state()))?;
        for found in &packages {
            let cases = tests.as_ref().map(|it| judge_load::cases_in(it, warnings)).transpose()?;
            // With a `/`, it cannot be taken for an id.
            let alone = if packages.len() > 1 { shown(&found.root) + "/" } else { name.to_owned() };
            problems.push((package::load(found, cases, builder, warnings)?, Some(alone)));
        }
    }
    if tests.is_some() && problems.len() > 1 {
        return Err(Error::new("--tests gives the cases of one problem")
            .help("name that problem, as in `judge ID --tests DIR`"));
    }
    tell_apart(&mut problems);
    Ok(problems)
}

/// Whether an argument is the path of a package, and not a problem's id.
fn is_path(argument: &str, workspace: Option<&Workspace>) -> bool {
    let path = Path::new(argument);
    !workspace.is_some_and(|workspace| workspace.has(argument))
        && (argument.contains(std::path::is_separator)
            || path.extension().is_some_and(|it| it == "zip" || it == "kpp")
            || path.exists())
}

fn of_workspace(
    request: &Request,
    id: &str,
    builder: &Builder,
    warnings: &mut Warnings,
) -> Result<Loaded> {
    let workspace = request.workspace.ok_or_else(Workspace::missing)?;
    let mut problem = match &request.tests {
        Some(it) => workspace.problem_with(id, judge_load::cases_in(it, warnings)?, warnings)?,
        None if matches!(request.problems, Problems::Growing(_)) => {
            workspace.problem_ungrouped(id, warnings)?
        }
        None => workspace.problem(id, warnings)?,
    };
    if problem.package.is_some() {
        package::set_aside_the_unrunnable(&mut problem, builder);
    }
    Ok((problem, Some(id.to_owned())))
}

fn of_folder(
    folder: &Path,
    workspace: Option<&Workspace>,
    warnings: &mut Warnings,
) -> Result<Problem> {
    let cases = judge_load::cases_in(folder, warnings)?;
    let real = folder.real_path().unwrap_or_default();
    let id = real.file_name().map_or("tests".into(), |name| name.to_string_lossy()).into_owned();
    let blank = workspace.map(|workspace| workspace.blank_problem(&id)).transpose()?;
    Ok(Problem { id, cases, ..blank.unwrap_or_default() })
}

/// Reports go by id, so a package that shares its name with another problem goes by its path.
fn tell_apart(problems: &mut [Loaded]) {
    let mut counts = HashMap::<String, usize>::new();
    problems.iter().for_each(|(problem, _)| *counts.entry(problem.id.clone()).or_default() += 1);
    for (problem, argument) in problems {
        if problem.package.is_some() && counts[&problem.id] > 1 {
            problem.id = argument.clone().unwrap_or_default();
        }
    }
}

/// Warns of each problem that has no cases. It is an error if none has any.
fn with_cases(
    request: &Request,
    problems: Vec<Loaded>,
    warnings: &mut Warnings,
) -> Result<Vec<Loaded>> {
    for (Problem { id, .. }, _) in problems.iter().filter(|(problem, _)| problem.cases.is_empty()) {
        let folder = request.tests.clone().or(request.workspace.map(|it| it.test_folder(id)));
        let folder = shown(&folder.unwrap_or_default());
        warnings.push(format!("`{id}` has no cases: put NAME.in and NAME.out in {folder}/"));
    }
    let help = match problems.is_empty() {
        true => "add a problem with `judge new ID`",
        false => "add a case, and run again",
    };
    match problems.iter().all(|(problem, _)| problem.cases.is_empty()) {
        true => Err(Error::new("there are no cases to judge").help(help)),
        false => Ok(problems),
    }
}
