//! Which problems are watched, also among those that do not exist yet.

use std::path::Path;

use judge_load::Workspace;
use judge_model::Result;
use judge_model::names::glob;

use crate::commands::select::Selection;
use crate::report;

pub struct Watched {
    /// Ids, and paths of packages.
    named: Vec<String>,
    patterns: Vec<String>,
    has_own_solutions: bool,
    has_own_cases: bool,
}

impl Watched {
    /// Leaves in `selection` only what is named outright, by its id.
    pub fn new(selection: &mut Selection, workspace: Option<&Workspace>) -> Result<Self> {
        let is_pattern = |word: &mut String| {
            word.contains(['*', '?'])
                && workspace.is_some_and(|it| !it.has(word) && !Path::new(word).exists())
        };
        let patterns = selection.problems.extract_if(.., is_pattern).collect();
        *selection = selection.resolved(workspace)?;
        Ok(Self {
            named: selection.problems.clone(),
            patterns,
            has_own_solutions: selection.solution.is_none() && selection.command.is_none(),
            has_own_cases: selection.tests.is_none(),
        })
    }

    pub fn warn_of_idle_patterns(&self, workspace: Option<&Workspace>) {
        let ids = workspace.map(Workspace::ids).unwrap_or_default();
        for pattern in self.patterns.iter().filter(|it| !ids.iter().any(|id| glob(it, id))) {
            report::warn(&format!("no problem matches `{pattern}` yet"));
        }
    }

    pub fn is_everything(&self) -> bool {
        self.named.is_empty() && self.patterns.is_empty()
    }

    /// Whether each problem is judged with its own solution and cases.
    pub fn is_plain(&self) -> bool {
        self.has_own_solutions && self.has_own_cases
    }

    /// Whether all that is watched is problems of the workspace, with their own cases.
    pub fn are_problems(&self, workspace: &Workspace) -> bool {
        self.has_own_cases
            && (self.has_own_solutions || !self.is_everything())
            && self.named.iter().all(|id| workspace.has(id))
    }

    pub fn covers(&self, id: &str) -> bool {
        self.is_everything() || self.is_named(id) || self.patterns.iter().any(|it| glob(it, id))
    }

    /// The names, and then the other problems that are covered.
    pub fn all(&self, workspace: Option<&Workspace>) -> Vec<String> {
        let ids = workspace.map(Workspace::ids).unwrap_or_default();
        let others = ids.into_iter().filter(|id| self.covers(id) && !self.is_named(id));
        self.named.iter().cloned().chain(others.map(str::to_owned)).collect()
    }

    /// An untouched template is judged only if it was asked for by name.
    pub fn skips(&self, id: &str, workspace: &Workspace) -> bool {
        self.has_own_solutions && !self.is_named(id) && is_untouched(id, workspace)
    }

    fn is_named(&self, id: &str) -> bool {
        self.named.iter().any(|name| name == id)
    }
}

pub fn is_untouched(id: &str, workspace: &Workspace) -> bool {
    workspace.problem_without_cases(id).is_ok_and(|problem| workspace.is_untouched(&problem))
}
