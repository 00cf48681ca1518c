//! Waits for a save, and says which problems it concerns.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_engine::plan::Plan;
use judge_engine::watch::{Concern, Scope, Waker, Watcher};
use judge_load::Workspace;
use judge_model::Result;

use super::watched::is_untouched;
use crate::commands::engine::Engine;

/// How soon a key, a problem from the browser or Ctrl-C is noticed. A save is noticed at once.
const TICK: Duration = Duration::from_millis(20);

pub struct Saves {
    scope: Scope,
    watcher: Watcher,
}

#[derive(Default)]
pub struct Save {
    pub paths: Vec<PathBuf>,
    /// The problems whose own files are among them.
    pub ids: BTreeSet<String>,
    pub concerns_all: bool,
}

impl Saves {
    pub fn new(tests: Option<&Path>) -> Result<Self> {
        let mut scope = Scope::default();
        tests.inspect(|folder| scope.add_tests(folder));
        Ok(Self { scope, watcher: Watcher::new()? })
    }

    /// Call it before the workspace's problems are read.
    pub fn cover(&mut self, workspace: Option<&Workspace>) -> Result<()> {
        workspace.inspect(|workspace| self.scope.add_workspace(workspace));
        self.watcher.cover(&self.scope)
    }

    /// Call it before they are built.
    pub fn cover_programs(&mut self, plan: &Plan, engine: &Engine) -> Result<()> {
        plan.jobs.iter().for_each(|job| self.scope.add_programs(job, &engine.builder));
        self.watcher.cover(&self.scope)
    }

    pub fn waker(&self) -> Waker {
        self.watcher.waker()
    }

    /// `None` if no file of a watched problem changes within a tick.
    pub fn next(
        &mut self,
        is_watched: impl Fn(&str, Option<&Workspace>) -> bool,
    ) -> Result<Option<Save>> {
        let changed = self.watcher.changes(&self.scope, TICK)?;
        if changed.is_empty() {
            return Ok(None);
        }
        // The save may have made a problem. If it broke the workspace, the next run says so.
        let (workspace, mut save) = (Workspace::find().ok().flatten(), Save::default());
        for path in changed {
            match self.scope.concern(&path, workspace.as_ref()) {
                Concern::Everything => save.concerns_all = true,
                Concern::Problems(mut own) => {
                    own.retain(|id| is_watched(id, workspace.as_ref()));
                    if own.is_empty() {
                        continue;
                    }
                    save.ids.append(&mut own);
                }
            }
            save.paths.push(path);
        }
        Ok(Some(save).filter(|save| !save.paths.is_empty()))
    }
}

impl Save {
    /// The problem that the user is working on, if the save shows it.
    pub fn lead<'a>(&'a self, workspace: &'a Workspace) -> Option<&'a str> {
        let is_started = |id: &&str| workspace.has(id) && !is_untouched(id, workspace);
        let current = workspace.current().filter(|id| self.ids.contains(*id));
        current.or_else(|| self.ids.iter().map(String::as_str).find(is_started))
    }
}
