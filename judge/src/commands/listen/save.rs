//! Writes a problem from the browser into the workspace.

use std::path::{Path, PathBuf};

use judge_load::store::{self, CaseFolder, Data, Name, Saved};
use judge_load::{Heading, Workspace};
use judge_model::text::shown;
use judge_model::{Result, Warnings, count};
use judge_remote::companion::SentProblem;

use crate::commands::new;
use crate::report;

pub struct SavedProblem {
    pub id: String,
    pub solution: Option<PathBuf>,
    /// Whether the solution was made just now.
    pub is_new: bool,
    /// What was done, in a line.
    pub details: String,
}

pub fn save(
    root: &Path,
    language: Option<&str>,
    sent: &SentProblem,
    warnings: &mut Warnings,
) -> Result<SavedProblem> {
    // Read afresh: the user has been working since the last click.
    let workspace = Workspace::open(root)?.with_language(language)?;
    let known = workspace.ids().into_iter().filter_map(|id| {
        workspace.problem_without_cases(id).ok().filter(|problem| sent.is(problem))
    });
    let known = known.min_by_key(|problem| problem.title.is_none());
    let id = match &known {
        Some(problem) => problem.id.clone(),
        None => sent.ids().find(|id| is_free(&workspace, id)).expect("the ids have no end"),
    };

    let mut files = Vec::new();
    let folder = workspace.problem_folder(&id);
    if known.is_none() {
        files.push((folder.join("problem.toml"), sent.settings(warnings)));
    }
    let is_new = known.as_ref().is_none_or(|problem| problem.solution.is_none());
    let solution = match known.and_then(|problem| problem.solution) {
        Some(solution) => format!("Kept {}", solution.source),
        None => {
            let heading = Heading { id: &id, title: Some(&sent.name), url: Some(&sent.url) };
            files.push(new::solution_file(&workspace, heading)?);
            format!("Made {}", shown(&workspace.solution_path(&id)))
        }
    };
    store::create_all(&files)?;

    let workspace = Workspace::open(root)?;
    let samples = match sent.is_interactive() {
        true => save_dialogues(&workspace, &id, sent, warnings)?,
        false => save_samples(&workspace, &id, sent, warnings)?,
    };
    let details = format!("{solution}; {samples}");
    let solution = workspace.problem_without_cases(&id)?.solution;
    let solution = solution.and_then(|it| it.source.path().map(Path::to_owned));
    Ok(SavedProblem { id, solution, is_new, details })
}

/// Whether `id` is valid, and would take over no problem's files and no stray cases.
fn is_free(workspace: &Workspace, id: &str) -> bool {
    let is_claimed = |entry: std::fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_flat_case = |rest: &str| rest.starts_with(['_', '-', '.']) && entry.path().is_file();
        name.strip_prefix(id).is_some_and(|rest| rest.is_empty() || is_flat_case(rest))
    };
    let testdata = std::fs::read_dir(workspace.root.join("testdata"));
    !workspace.has(id)
        && new::check_new_id(workspace, id).is_ok()
        && !testdata.into_iter().flatten().flatten().any(is_claimed)
}

fn save_samples(
    workspace: &Workspace,
    id: &str,
    sent: &SentProblem,
    warnings: &mut Warnings,
) -> Result<String> {
    let problem = workspace.problem(id, &mut Warnings::new())?;
    let path = workspace.test_folder(id);
    let mut folder = CaseFolder::lock(&path, &problem.cases)?;
    let mut added = Vec::new();
    for (sample, number) in sent.tests.iter().zip(1..) {
        let [input, answer] = [&sample.input, &sample.output].map(|it| Data::Bytes(it.as_bytes()));
        match folder.save(Name::Numbered("sample-"), input, Some(answer))? {
            saved @ (Saved::New(_) | Saved::Answered(_)) => added.push(saved),
            Saved::Duplicate(_) => {}
            Saved::Conflict(case) => warnings.push(format!(
                "has another answer than the site for sample {number}; case `{}` was kept as it is",
                case.name
            )),
        }
    }
    let doubts = report::doubts(&problem, &added);
    warnings.extend(doubts.iter().map(|doubt| format!("has a doubtful sample: {doubt}")));
    if sent.tests.is_empty() {
        warnings.push(format!("came with no samples: add a case with `judge add {id}`"));
    }
    Ok(format!("{} in {}/", count(added.len(), "new sample"), shown(&path)))
}

/// An interactive problem's sample is one possible dialogue, not a case: judged as one, it would
/// fail a right solution that asks other questions.
fn save_dialogues(
    workspace: &Workspace,
    id: &str,
    sent: &SentProblem,
    warnings: &mut Warnings,
) -> Result<String> {
    let folder = workspace.problem_folder(id);
    if workspace.problem_without_cases(id)?.judging.interactor.is_none() {
        let interactor = shown(&folder.join("interactor.rs"));
        warnings.push(format!(
            "is interactive: to judge it, write an interactor, such as {interactor}, and add inputs"
        ));
    }
    let path = folder.join("samples.txt");
    if path.symlink_metadata().is_err() {
        let dialogues = sent.tests.iter().zip(1..).map(|(sample, number)| {
            let (read, written) = (&sample.input, &sample.output);
            format!("# Sample {number}: read\n{read}\n# Sample {number}: written\n{written}\n")
        });
        store::create_all(&[(path.clone(), dialogues.collect::<String>())])?;
    }
    Ok(format!("{} in {}", count(sent.tests.len(), "sample dialogue"), shown(&path)))
}
