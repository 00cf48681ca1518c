//! `judge import`: adds the cases of a folder or zip to a new or an existing problem. A package
//! goes to `import_package`.

use std::path::{Path, PathBuf};

use judge_engine::tools::Sources;
use judge_engine::verify;
use judge_load::store::{self, CaseFolder, Data, Name, Saved};
use judge_load::{Download, Package, Workspace, archive};
use judge_model::text::{quote, shown};
use judge_model::{Case, Error, FileContext, Problem, Result, Status};
use judge_process::{Cancel, RealPath};

use super::engine::Engine;
use super::rerun::own_name;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// A folder or a zip archive, of up to 200000 files and 16 GiB: loose cases, or problem packages
    path: PathBuf,
    /// The problem, which is made if it is new [default: the name of PATH]
    #[arg(long)]
    id: Option<String>,
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::require()?;
    let path = &args.path;
    let unpacked;
    let folder = if path.metadata().on("read", path)?.is_dir() {
        path
    } else if archive::is_archive(path) {
        unpacked = judge_process::Scratch::new()?;
        archive::extract(path, unpacked.path())?;
        unpacked.path()
    } else {
        return Err(Error::new(format!("{} is neither a folder nor a zip archive", shown(path)))
            .help("unpack any other archive first; for a single case, use `judge add`"));
    };
    let id = |named: &Path| args.id.clone().map_or_else(|| id_from(named), Ok);
    let packages = Package::all_in(folder)?;
    if packages.len() > 1 && args.id.is_some() {
        let (origin, number) = (shown(path), packages.len());
        let cause = format!("{origin} holds {number} packages, and --id names one problem");
        return Err(Error::new(cause).help("leave out --id, or give the folder of one package"));
    }
    if !packages.is_empty() {
        let top = folder.real_path().on("read", folder)?;
        let named = packages.iter().map(|package| {
            // A package that is the whole archive has only the archive's name.
            Ok((package, id(if package.root == top { path } else { &package.root })?))
        });
        return super::import_package::all(&workspace, &named.collect::<Result<Vec<_>>>()?);
    }
    let id = id(path)?;
    import_cases(&workspace, &id, folder, path)?;
    report::print(&format!("Judge them with: {} run {}\n", own_name(), quote(&id)))?;
    Ok(Status::Passed)
}

/// The name of the folder or archive, with `-` for what an id cannot hold.
fn id_from(path: &Path) -> Result<String> {
    // `.` has no name until it is resolved.
    let real = path.real_path().on("read", path)?;
    let name = if real.is_dir() { path.file_name().or(real.file_name()) } else { path.file_stem() };
    let name = name.unwrap_or_default().to_string_lossy();
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_');
    let id = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    judge_load::check_id(&id).map_err(|error| error.help("name the problem with --id ID"))?;
    Ok(id)
}

/// `folder` holds the files of `origin`, which is what the user named.
fn import_cases(workspace: &Workspace, id: &str, folder: &Path, origin: &Path) -> Result<()> {
    let (problem, solution) = match workspace.has(id) {
        true => (workspace.problem_ungrouped(id, &mut Vec::new())?, None),
        false => {
            (workspace.blank_problem(id)?, Some(super::new::solution_file(workspace, id.into())?))
        }
    };
    let mut warnings = Vec::new();
    let Download { cases, limits } =
        judge_load::foreign_cases(folder, !problem.needs_answers(), &mut warnings)?;
    warnings.iter().for_each(|warning| report::warn(warning));
    if cases.is_empty() {
        return Err(Error::new(format!("there are no cases in {}", shown(origin)))
            .help("name the files like 1.in and 1.out, in/1.txt and out/1.txt, or 01 and 01.a"));
    }

    let cancel = Cancel::default();
    cancel.check()?;
    if let Some((path, content)) = solution {
        store::create_all(&[(path.clone(), content)])?;
        report::print(&format!("Made {}\n", shown(&path)))?;
    }
    if !limits.is_empty() {
        save_limits(&workspace.problem_folder(id).join("problem.toml"), &limits)?;
    }
    let mut tests = CaseFolder::lock(&workspace.test_folder(id), &problem.cases)?;
    let (mut outcomes, mut repeats) = (Vec::new(), Vec::new());
    let copied = cases.iter().try_for_each(|case| {
        cancel.check()?;
        let name = match store::check_name(&case.name) {
            Ok(()) => Name::Like(&case.name),
            Err(_) => Name::Numbered(""),
        };
        let (input, answer) = (Data::File(&case.input), case.answer.as_deref().map(Data::File));
        let file = shown(case.input.strip_prefix(folder).unwrap_or(&case.input));
        let (saved, is_repeat) = tests.import(name, input, answer)?;
        repeats.extend(is_repeat.then(|| file.clone()));
        outcomes.push((file, saved));
        Ok(())
    });
    report::warn_of_repeats(&repeats);
    report::saved(&problem, &outcomes)?;
    drop(tests);
    copied?;
    let added = outcomes.into_iter().filter_map(|(_, saved)| match saved {
        Saved::New(case) => Some(case),
        _ => None,
    });
    // The cases are in, and may well be right where the validator is wrong.
    if let Err(error) = warn_of_invalid(workspace, &problem, &Vec::from_iter(added)) {
        cancel.check()?;
        report::warn(&format!("the inputs were not validated: {error}"));
    }
    Ok(())
}

fn warn_of_invalid(workspace: &Workspace, problem: &Problem, cases: &[Case]) -> Result<()> {
    let sources = Sources::validating(problem);
    if cases.is_empty() || !sources.can_validate(problem) {
        return Ok(());
    }
    let engine = Engine::new(Some(workspace), None)?;
    let (tools, _) = sources.build(problem, &[], engine.context())?;
    let validated = verify::validate_all(&tools, cases, engine.context())?;
    report::spec::invalid(cases, &validated.reactions).iter().for_each(|it| report::warn(it));
    Ok(())
}

/// Settings that exist are the user's, who is only told what came.
fn save_limits(path: &Path, limits: &str) -> Result<()> {
    let (file, told) = (shown(path), limits.trim_end().replace('\n', ", "));
    if path.symlink_metadata().is_err() {
        store::create_all(&[(path.to_owned(), limits)])?;
        return report::print(&format!("Made {file}, with {told}\n"));
    }
    if !std::fs::read_to_string(path).is_ok_and(|own| own.contains(limits)) {
        report::warn(&format!("{file} is left as it is; the cases came with {told}"));
    }
    Ok(())
}
