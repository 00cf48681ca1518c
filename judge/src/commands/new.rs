//! `judge new`: adds a problem, with a solution from the template and no cases, or skeletons
//! of its tools.

use std::collections::BTreeSet;
use std::path::PathBuf;

use judge_load::{Heading, Workspace, store};
use judge_model::text::shown;
use judge_model::{Error, FileContext, Result, Status};

use super::rerun::own_name;
use super::skeleton::Tool;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// Letters, digits, `-` and `_`
    id: String,
    #[command(flatten)]
    language: LanguageFlag,
    /// Add skeletons of these, also to a problem that exists
    #[arg(long, value_name = "KIND,…", value_delimiter = ',')]
    with: Vec<Tool>,
}

#[derive(clap::Args)]
pub struct LanguageFlag {
    /// The language of new solutions, such as cpp or python [default: `language` in judge.toml, or
    /// else rust]
    #[arg(long, value_name = "NAME")]
    pub lang: Option<String>,
}

pub fn main(args: &Args) -> Result<Status> {
    let (workspace, id) =
        (Workspace::require()?.with_language(args.language.lang.as_deref())?, &args.id);
    let known = workspace.problem_without_cases(id).unwrap_or_default();
    let heading = Heading { id, title: known.title.as_deref(), url: known.url.as_deref() };
    let is_new = args.with.is_empty() || !workspace.has(id);
    let mut files = Vec::from_iter(is_new.then(|| solution_file(&workspace, heading)).transpose()?);
    let own = known.solution.as_ref().and_then(|it| workspace.language_of(it.source.path()?));
    let language = args.language.lang.as_deref().or(own).unwrap_or(workspace.language());
    let (folder, mut said) = (workspace.problem_folder(id), String::new());
    for tool in BTreeSet::from_iter(&args.with) {
        let (name, text) = tool.skeleton(language, &workspace);
        let path = folder.join(name);
        let mut others = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
        match others.find(|other| other.file_stem() == path.file_stem()) {
            Some(other) => said += &format!("Kept {}\n", shown(&other)),
            None => files.push((path, text.to_owned())),
        }
    }
    // A problem that has only its folder so far keeps its settings.
    let settings = folder.join("problem.toml");
    if is_new && settings.symlink_metadata().is_err() {
        files.push((settings, include_str!("../../templates/problem.toml").to_owned()));
    }
    store::create_all(&files)?;
    said.extend(files.iter().map(|(path, _)| format!("Made {}\n", shown(path))));
    if is_new {
        let tests = workspace.test_folder(id);
        std::fs::create_dir_all(&tests).on("create", &tests)?;
        let (tests, judge) = (shown(&tests), own_name());
        said += &format!("Paste a case with: {judge} add {id}\n");
        said +=
            &format!("Or put cases in {tests}/ as NAME.in and NAME.out, then: {judge} run {id}\n");
    }
    report::print(&said)?;
    Ok(Status::Passed)
}

/// Where a new problem's solution goes and what it starts as, once the id is known to be usable.
pub fn solution_file(workspace: &Workspace, heading: Heading) -> Result<(PathBuf, String)> {
    check_new_id(workspace, heading.id)?;
    Ok((workspace.solution_path(heading.id), workspace.new_solution(heading)?))
}

pub fn check_new_id(workspace: &Workspace, id: &str) -> Result<()> {
    judge_load::check_id(id)?;
    // Some file systems ignore letter case, and rustc reads `-` as `_`.
    let folded = |id: &str| id.to_lowercase().replace('-', "_");
    let is_twin = |other: &str| other != id && folded(other) == folded(id);
    if let Some(twin) = workspace.ids().into_iter().find(|other| is_twin(other)) {
        let cause = format!("`{id}` is too like the problem `{twin}`: their files could collide");
        let help = "choose an id that differs in more than letter case, `-` and `_`";
        return Err(Error::new(cause).help(help));
    }
    let folder = workspace.solution_path(id).with_extension("");
    if workspace.language() == "rust" && folder.join("main.rs").exists() {
        let cause = format!("{} already exists", shown(&folder));
        return Err(Error::new(cause).help("choose another id"));
    }
    Ok(())
}
