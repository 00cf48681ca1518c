//! `watch` without a screen: one report after another.

use std::collections::HashSet;
use std::thread;
use std::time::Duration;

use judge_engine::Context;
use judge_engine::plan::{Job, Plan};
use judge_load::Workspace;
use judge_model::text::shown;
use judge_model::{Error, Event, Report, Result, Status};
use judge_process::Cancel;

use super::failures::Failures;
use super::saves::{Save, Saves};
use super::watched::Watched;
use crate::commands::engine::Engine;
use crate::commands::listen::Inbox;
use crate::commands::run::Args;
use crate::report::{self, Reporter};

pub struct Log {
    /// It names the problems of the round in hand.
    args: Args,
    watched: Watched,
    saves: Saves,
    inbox: Option<Inbox>,
    /// The problems that have been judged, or were about to be.
    judged: HashSet<String>,
    failures: Failures,
}

/// What the next round judges.
struct Due {
    save: Save,
    /// The problems that the save cut short.
    unfinished: Vec<String>,
}

impl Log {
    pub fn new(args: Args, watched: Watched, saves: Saves, inbox: Option<Inbox>) -> Self {
        Self { args, watched, saves, inbox, judged: HashSet::new(), failures: Failures::default() }
    }

    /// Ctrl-C is an error.
    pub fn run(mut self) -> Result<Status> {
        let save = Save { concerns_all: true, ..Save::default() };
        let mut due = Due { save, unfinished: Vec::new() };
        loop {
            due = self.round(&due)?;
        }
    }

    /// Judges what is `due` until the next save, and returns what is due then.
    fn round(&mut self, due: &Due) -> Result<Due> {
        let workspace = Workspace::find();
        self.saves.cover(workspace.iter().flatten().next())?;
        let plan = match workspace {
            Ok(workspace) => self.plan(due, workspace.as_ref())?,
            Err(error) => Err(error),
        };

        let cancel = Cancel::default().child();
        let Self { args, watched, saves, inbox, judged, .. } = self;
        let is_watched = |id: &str, workspace: Option<&Workspace>| match watched.is_everything() {
            true if watched.is_plain() => workspace.is_none_or(|workspace| workspace.has(id)),
            true => judged.is_empty() || judged.contains(id),
            false => watched.covers(id),
        };
        let mut next_save = || loop {
            let ending = Cancel::default().check();
            inbox.iter_mut().try_for_each(take_all)?;
            ending?;
            if let Some(save) = saves.next(is_watched)? {
                return Result::Ok(save);
            }
        };
        let (report, save) = thread::scope(|threads| {
            let judging = thread::Builder::new().spawn_scoped(threads, || {
                let plan = plan.as_ref().map(Option::as_ref).map_err(Clone::clone).transpose();
                let outcome =
                    plan.map(|it| it.and_then(|(plan, engine)| judge(args, plan, engine, &cancel)));
                if !cancel.is_set() {
                    match &outcome {
                        Some(Ok(_)) => {}
                        Some(Err(error)) => report::error(error),
                        None => report::note("Nothing to judge until a solution is written."),
                    }
                    report::note("Watching for changes. Ctrl-C stops.");
                }
                outcome?.ok()
            });
            let judging = judging.map_err(|cause| Error::system("start a worker", cause))?;
            let save = next_save();
            cancel.set();
            let report = judging.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            save.map(|save| (report, save))
        })?;
        let more = save.paths.len() - 1;
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        report::note(&format!("\n── {}{more} changed", shown(&save.paths[0])));
        let mut unfinished = Vec::new();
        if let Some(report) = report {
            self.failures.remember(&report);
            if !(self.args.fail_fast && report.summary.failed > 0) {
                let cut_short = report.by_subject().filter(|(it, done)| done.len() < it.cases);
                unfinished.extend(cut_short.map(|(subject, _)| subject.problem.clone()));
            }
        }
        Ok(Due { save, unfinished })
    }

    /// The plan for what is `due`, if anything is. The inner error is one that a save may mend.
    fn plan(
        &mut self,
        due: &Due,
        workspace: Option<&Workspace>,
    ) -> Result<Result<Option<(Plan, Engine)>>> {
        let Some(names) = self.names(due, workspace) else { return Ok(Ok(None)) };
        self.args.selection.problems = names;
        let planned = Engine::new(workspace, self.args.workers).and_then(|engine| {
            Ok((self.args.draft(workspace, &engine)?.finish(engine.context())?, engine))
        });
        let (mut plan, engine) = match planned {
            Ok(planned) => planned,
            Err(error) => return Ok(Err(error)),
        };
        self.saves.cover_programs(&plan, &engine)?;
        self.judged.extend(plan.jobs.iter().map(|job| job.problem.id.clone()));

        plan.jobs.retain(|job| workspace.is_none_or(|it| !self.watched.skips(&job.problem.id, it)));
        let saved = workspace.and_then(|workspace| due.save.lead(workspace));
        let current = workspace.and_then(Workspace::current);
        plan.jobs.sort_by_cached_key(|job| {
            let id = job.problem.id.as_str();
            (saved != Some(id), !self.failures.has(id), current != Some(id))
        });
        self.failures.order_cases(&mut plan);
        Ok(Ok((!plan.jobs.is_empty()).then_some((plan, engine))))
    }

    /// The arguments that name what is `due`. As for `run`, an empty list is every problem.
    fn names(&self, due: &Due, workspace: Option<&Workspace>) -> Option<Vec<String>> {
        let is_partial = !due.save.concerns_all && self.watched.is_plain();
        let ids = match is_partial && workspace.is_some() {
            true => due.save.ids.iter().chain(&due.unfinished).cloned().collect(),
            false if self.watched.is_everything() => {
                let is_empty = workspace.is_some_and(|workspace| workspace.ids().is_empty());
                return (!is_empty || self.inbox.is_none()).then(Vec::new);
            }
            false => self.watched.all(workspace),
        };
        // A problem without a solution is an error, which must not hold up the others.
        let is_unsolved = |id: &String| {
            let problem = workspace.and_then(|workspace| workspace.problem_without_cases(id).ok());
            self.watched.is_plain() && problem.is_some_and(|it| it.solution.is_none())
        };
        let (unsolved, others): (Vec<_>, Vec<_>) = ids.into_iter().partition(is_unsolved);
        [others, unsolved].into_iter().find(|ids| !ids.is_empty())
    }
}

/// What it says goes to stderr, since stdout may be for a program.
fn take_all(inbox: &mut Inbox) -> Result<()> {
    loop {
        let (taken, said) = report::captured(|| inbox.take(Duration::ZERO));
        said.lines().for_each(report::note);
        taken?;
        if !inbox.has_more() {
            return Ok(());
        }
    }
}

/// A run that a save cuts short falls silent: what it found is about files that are gone.
fn judge(args: &Args, plan: &Plan, engine: &Engine, cancel: &Cancel) -> Result<Report> {
    let reporter = Reporter::new(args.format).verbose(args.verbose);
    let listener = &|event| {
        if !cancel.is_set() && !matches!(event, Event::Planned { .. }) {
            reporter.hear(event);
        }
    };
    let context = Context { cancel, ..engine.heard_by(listener) };
    let subjects = |jobs: &[Job]| Vec::from_iter(jobs.iter().flat_map(Job::subjects));
    reporter.hear(Event::Planned { solutions: subjects(&plan.jobs) });
    let run = |jobs: &[Job]| {
        engine.run(&Plan { jobs: jobs.to_vec(), options: plan.options, shard: None }, context)
    };

    // The first problem goes alone, because cargo holds every slot until it has built them all.
    let (first, others) = plan.jobs.split_at(1);
    let first = run(first)?;
    let has_failed = plan.options.fail_fast && first.summary.failed > 0;
    let others = match others.is_empty() || has_failed || cancel.is_set() {
        true => Report::new(subjects(others), Vec::new(), false),
        false => run(others)?,
    };
    let report = Report::new(
        [first.solutions, others.solutions].concat(),
        [first.results, others.results].concat(),
        judge_process::interrupted(),
    );
    if !cancel.is_set() {
        reporter.finish(&report)?;
    }
    Ok(report)
}
