//! Starts the engine for a command.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use judge_engine::build::Builder;
use judge_engine::plan::{Draft, Job, Plan, Request};
use judge_engine::pool::Pool;
use judge_engine::{Context, rank};
use judge_load::Workspace;
use judge_model::{Event, Report, Result};
use judge_process::Cancel;

use crate::report;

pub struct Engine {
    pub builder: Builder,
    /// Of the workspace, which keeps the history of scored runs.
    pub root: Option<PathBuf>,
    pool: Pool,
    cancel: Cancel,
}

impl Engine {
    /// With the workspace's settings, or with the defaults outside one.
    pub fn new(workspace: Option<&Workspace>, workers: Option<NonZeroUsize>) -> Result<Self> {
        judge_process::stay_small();
        if judge_process::is_confined() {
            judge_process::sandbox_support()?;
        }
        let languages = workspace.map(|it| it.config.languages.clone()).unwrap_or_default();
        let mut builder = Builder::new(workspace.map(|it| it.root.as_path()), &languages)?;
        if let Some(Workspace { root, config, .. }) = workspace {
            builder.include = config.include.iter().map(|folder| root.join(folder)).collect();
            builder.time_limit = config.build_time_limit.map_or(builder.time_limit, |it| it.0);
        }
        if let Some(workspace) = workspace {
            for (id, binary) in &workspace.repository.problems {
                builder.crates_of.insert(workspace.problem_folder(id), binary.package.clone());
            }
        }
        Ok(Self {
            builder,
            root: workspace.map(|it| it.root.clone()),
            pool: Pool::new(workers)?,
            cancel: Cancel::default(),
        })
    }

    pub fn stopped_by(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// It tells the user only of steps that take long.
    pub fn context(&self) -> Context<'_> {
        self.heard_by(&report::note_step)
    }

    pub fn heard_by<'a>(&'a self, listener: &'a (dyn Fn(Event) + Sync)) -> Context<'a> {
        let Self { builder, pool, cancel, .. } = self;
        Context { builder, pool, cancel, listener, awaited: None }
    }

    /// Judges `plan`, and adds its scored runs to the history.
    pub fn run(&self, plan: &Plan, context: Context) -> Result<Report> {
        let mut warnings = Vec::new();
        let report = rank::run_and_record(plan, self.root.as_deref(), context, &mut warnings);
        warnings.iter().for_each(|warning| report::warn(warning));
        report
    }

    /// For a command that adds cases. It drops the warnings about the cases that exist.
    pub fn job(&self, request: &Request) -> Result<Job> {
        let draft = Draft::new(request, self.context(), &mut Vec::new())?;
        Ok(draft.finish(self.context())?.jobs.remove(0))
    }

    /// Prints the warnings.
    pub fn draft(&self, request: &Request) -> Result<Draft> {
        let mut warnings = Vec::new();
        let draft = Draft::new(request, self.context(), &mut warnings);
        warnings.iter().for_each(|warning| report::warn(warning));
        draft
    }
}
