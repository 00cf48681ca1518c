//! `judge import` of a whole package. Its cases become ordinary ones; the rest is copied, and read
//! by the format's own loader on every run, so that the problem is judged as the package is.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use judge_engine::generate;
use judge_engine::plan::{self, Job};
use judge_load::store::{self, StagedFolder};
use judge_load::{Package, Workspace};
use judge_model::text::{escape, quote, shown};
use judge_model::{Error, Probe, Problem, Result, Status, count};
use judge_process::Cancel;

use super::engine::Engine;
use super::rerun::own_name;
use crate::report;

/// Where the copy lies in the problem's folder.
const COPY: &str = "package";

/// Imports each package under the id beside it. One that is refused does not stop the others.
pub fn all(workspace: &Workspace, packages: &[(&Package, String)]) -> Result<Status> {
    let mut status = Status::Passed;
    for (package, id) in packages {
        // The packages before this one have added problems.
        if let Err(error) = import(&Workspace::open(&workspace.root)?, package, id) {
            Cancel::default().check()?;
            report::error(&error);
            status = Status::Trouble;
        }
    }
    Ok(status)
}

fn import(workspace: &Workspace, package: &Package, id: &str) -> Result<()> {
    let (folder, tests) = (workspace.problem_folder(id), workspace.test_folder(id));
    check_free(workspace, id)?;
    let solution = workspace
        .solution_files(id)
        .next()
        .is_none()
        .then(|| super::new::solution_file(workspace, id.into()));
    let solution = solution.transpose()?;

    let engine = Engine::new(Some(workspace), None)?;
    let (context, mut warnings) = (engine.context(), Vec::new());
    let problem = plan::load_package(package, None, context.builder, &mut warnings);
    warnings.iter().for_each(|warning| report::warn(warning));
    let (mut problem, cancel) = (problem?, context.cancel);
    let (originals, listed) = (probe_files(&mut problem), problem.cases.clone());
    problem.cases = generate::package::cases(&mut problem, listed, context)?;
    let converted: HashMap<_, _> = originals.into_iter().zip(probe_files(&mut problem)).collect();
    let timed = plan::derive_time_limit(&Job::new(problem.clone(), Vec::new()), context);
    if let Err(error) = &timed {
        cancel.check()?;
        report::warn(&format!("{}; set `time-limit` in its problem.toml", error.message));
    }
    let derived = timed.ok().filter(|_| problem.timing.derived);

    let (rules, cases) = (StagedFolder::new(&folder)?, StagedFolder::new(&tests)?);
    for (from, name) in package.rules(&problem)? {
        cancel.check()?;
        if from.is_file() {
            rules.copy(converted.get(&from).unwrap_or(&from), PathBuf::from(COPY).join(name))?;
        } else {
            let file = shown(&from);
            report::warn(&format!("{file} is not kept: it is neither a file nor a link to one"));
        }
    }
    rules.write("problem.toml", &settings(derived))?;
    for case in &problem.cases {
        cancel.check()?;
        store::check_name(&case.name).map_err(|error| error.help("rename it in the package"))?;
        cases.copy(&case.input, format!("{}.in", case.name))?;
        case.answer
            .iter()
            .try_for_each(|answer| cases.copy(answer, format!("{}.out", case.name)))?;
    }
    StagedFolder::commit_all(&[rules, cases])?;
    store::create_all(solution.as_slice())?;

    let made = solution.map(|(path, _)| format!("Made {}\n", shown(&path))).unwrap_or_default();
    report::print(&format!(
        "Imported the {} package as `{id}`: {} in {}/, and its rules and programs in {}/\n{made}Judge it with: {} run {}\n",
        package.format,
        count(problem.cases.len(), "case"),
        shown(&tests),
        shown(&folder.join(COPY)),
        own_name(),
        quote(id),
    ))
}

fn probe_files(problem: &mut Problem) -> Vec<PathBuf> {
    problem.probes.iter_mut().flat_map(Probe::files).map(|file| file.clone()).collect()
}

/// Rules or cases that are there already would change how the problem is judged.
fn check_free(workspace: &Workspace, id: &str) -> Result<()> {
    if !workspace.has(id) && !workspace.test_folder(id).exists() {
        return Ok(());
    }
    let folder = workspace.problem_folder(id);
    let has_rules = folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    if has_rules || !workspace.problem(id, &mut Vec::new())?.cases.is_empty() {
        return Err(Error::new(format!("the problem `{}` already exists", escape(id)))
            .help("nothing was written; import the package under another name, with --id ID"));
    }
    Ok(())
}

fn settings(derived: Option<Duration>) -> String {
    let mut text = format!(
        "# The package gives the limits, the checker and the rest. A key that is set here beats it.\npackage = \"{COPY}\"\n"
    );
    if let Some(limit) = derived {
        let millis = limit.as_millis();
        text += &format!(
            "# The package states none, so its submissions were timed.\ntime-limit = \"{millis}ms\"\n"
        );
    }
    text
}
