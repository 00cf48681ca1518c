//! Which problems a word on the command line names, and which is the current one.

use std::path::{Path, PathBuf};

use judge_model::names::glob;
use judge_model::text::escape;
use judge_model::{Error, Result, suggestion};
use judge_process::RealPath;

use crate::archive;
use crate::files::{file_stem, walk};
use crate::workspace::Workspace;

pub struct Choice {
    pub id: String,
    /// The file that was named, if it is a solution of the problem and not its own.
    pub solution: Option<PathBuf>,
}

impl From<&str> for Choice {
    fn from(id: &str) -> Self {
        Self { id: id.to_owned(), solution: None }
    }
}

impl Workspace {
    /// The problem whose solution was saved last.
    pub fn current(&self) -> Option<&str> {
        let saved = |id: &&str| {
            let folders = self.solution_files(id).filter_map(|file| own_folder(id, file));
            let modules = folders.flat_map(walk).map(|(path, _)| path);
            let files = self.solution_files(id).map(Path::to_owned).chain(modules);
            files.filter_map(|file| file.metadata().ok()?.modified().ok()).max()
        };
        let ids = self.ids();
        let last = ids.iter().rev().copied().max_by_key(saved)?;
        (ids.len() == 1 || saved(&last).is_some()).then_some(last)
    }

    /// The problems whose ids differ from `id` only in their last part, in order.
    pub fn contest_of(&self, id: &str) -> Vec<&str> {
        self.ids().into_iter().filter(|other| parts(other).0 == parts(id).0).collect()
    }

    /// None, if the word is the path of a package or names nothing.
    pub fn choose(&self, word: &str) -> Result<Vec<Choice>> {
        let (path, ids) = (Path::new(word), self.ids());
        if self.has(word) {
            return Ok(vec![word.into()]);
        }
        // A stray file, such as a program compiled by hand, hides no short name.
        if path.is_dir() || (path.exists() && archive::is_archive(path)) {
            return Ok(Vec::new());
        }
        if let Some(choice) = self.choose_by_path(path) {
            return Ok(vec![choice]);
        }
        if word.contains(['*', '?']) {
            let fits = ids.iter().filter(|id| glob(word, id));
            let all: Vec<Choice> = fits.map(|&id| id.into()).collect();
            let none = Error::new(format!("no problem matches `{}`", escape(word)));
            return if all.is_empty() { Err(none.help(suggestion(word, ids))) } else { Ok(all) };
        }
        // That is how a rerun line names an id that starts with a dash.
        let dashed = word.strip_prefix("./").filter(|id| self.has(id));
        let near = self.current().map(|id| self.contest_of(id)).unwrap_or_default();
        let short = near.into_iter().find(|id| parts(id).1.eq_ignore_ascii_case(word));
        Ok(Vec::from_iter(dashed.or(short).map(Choice::from)))
    }

    /// An editor passes whatever file is open: a solution, a module, a case or a checker.
    fn choose_by_path(&self, path: &Path) -> Option<Choice> {
        let real = |path: &Path| path.real_path().ok();
        let file = real(path).filter(|file| file.is_file())?;
        let holds = |folder: &Path| real(folder).is_some_and(|folder| file.starts_with(folder));
        let is_solution = |id| self.solution_files(id).any(holds);
        let owns = |id: &&str| {
            let mut folders = self.solution_files(id).filter_map(|own| own_folder(id, own));
            folders.any(holds) || holds(&self.problem_folder(id)) || holds(&self.test_folder(id))
        };
        let (ids, stem) = (self.ids(), file_stem(&file));
        let flat = self.flat_owner(&stem).filter(|_| holds(&self.root.join("testdata")));
        let id = ids.iter().copied().find(|id| is_solution(id));
        let id = id.or_else(|| ids.iter().copied().find(owns)).or(flat);
        let id = id.or_else(|| self.repository.owner(&file))?;

        let own = self.problem_without_cases(id).ok().and_then(|problem| problem.solution);
        let is_own = own.is_some_and(|own| own.source.path().is_some_and(holds));
        let is_filed = holds(&self.problem_folder(id).join("submissions"));
        let solution = (!is_own && (is_solution(id) || is_filed)).then(|| path.to_owned());
        Some(Choice { solution, ..id.into() })
    }
}

/// The folder of a solution that has one to itself, as in `ID/main.rs` or `ID/src/main.rs`.
fn own_folder<'a>(id: &str, file: &'a Path) -> Option<&'a Path> {
    file.parent().filter(|folder| folder.ends_with(id) || folder.ends_with(format!("{id}/src")))
}

/// The contest and the short name: `abc300` and `b`.
fn parts(id: &str) -> (&str, &str) {
    id.rsplit_once(['-', '_']).unwrap_or(("", id))
}
