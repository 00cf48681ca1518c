//! `judge watch`: judges, and judges again what each save concerns.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use judge_engine::plan::{Draft, Plan};
use judge_engine::watch::{Concern, Scope, Watcher};
use judge_engine::{Context, judge};
use judge_load::Workspace;
use judge_model::text::shown;
use judge_model::{Report, Result, Status};
use judge_process::Cancel;

use super::engine::Engine;
use super::run::Args;
use crate::report::{self, Reporter};

/// How soon Ctrl-C is noticed. A save is noticed at once.
const TICK: Duration = Duration::from_millis(50);

pub fn main(args: Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let mut watch = Watch::new(args)?;
    let mut due = Concern::Everything;
    loop {
        due = watch.round(due)?;
    }
}

struct Watch {
    args: Args,
    /// The problems that the user named. `args` names those of the round in hand.
    named: Vec<String>,
    /// The problems that have been judged, or were about to be.
    judged: HashSet<String>,
    /// Problems and cases that did not pass when they last ran.
    failures: HashSet<(String, String)>,
    scope: Scope,
    watcher: Watcher,
}

impl Watch {
    /// Refuses a mistake in the arguments, which no save can mend.
    fn new(mut args: Args) -> Result<Self> {
        let workspace = Workspace::find()?;
        args.selection = args.selection.resolved(workspace.as_ref())?;
        let selection = &args.selection;
        let paths = [&selection.solution, &selection.tests];
        let paths =
            paths.into_iter().chain([&selection.settings.checker, &selection.settings.interactor]);
        if paths.flatten().any(|path| !path.exists())
            || workspace.as_ref().is_none_or(|it| !selection.problems.iter().all(|id| it.has(id)))
        {
            let request = selection.request(workspace.as_ref(), Default::default())?;
            let engine = Engine::new(workspace.as_ref(), args.workers)?;
            _ = Draft::new(&request, engine.context(), &mut Vec::new())?;
        }
        let mut scope = Scope::default();
        selection.tests.iter().for_each(|folder| scope.add_tests(folder));
        let (named, watcher) = (selection.problems.clone(), Watcher::new()?);
        Ok(Self { args, named, judged: HashSet::new(), failures: HashSet::new(), scope, watcher })
    }

    /// Judges what is `due` until the next save, and returns what is due then. Ctrl-C is an error.
    fn round(&mut self, due: Concern) -> Result<Concern> {
        let workspace = Workspace::find();
        workspace.iter().flatten().for_each(|workspace| self.scope.add_workspace(workspace));
        self.watcher.cover(&self.scope)?;
        let plan = workspace.and_then(|it| self.plan(due, it.as_ref()));
        if let Ok((Plan { jobs, .. }, engine)) = &plan {
            jobs.iter().for_each(|job| self.scope.add_programs(job, engine.context().builder));
            self.judged.extend(jobs.iter().map(|job| job.problem.id.clone()));
        }
        self.watcher.cover(&self.scope)?;

        let cancel = Cancel::default().child();
        let Self { args, named, judged, scope, watcher, .. } = self;
        let is_watched = |id: &str, workspace: Option<&Workspace>| match named.is_empty() {
            true if is_plain(args) => workspace.is_none_or(|workspace| workspace.has(id)),
            true => judged.is_empty() || judged.contains(id),
            false => named.iter().any(|name| name == id),
        };
        let (report, save) = thread::scope(|threads| {
            let judging = threads.spawn(|| {
                let plan = plan.as_ref().map_err(Clone::clone);
                let outcome = plan.and_then(|(plan, engine)| judge(args, plan, engine, &cancel));
                if !cancel.is_set() {
                    outcome.as_ref().err().inspect(|error| report::error(error));
                    report::note("Watching for changes. Ctrl-C stops.");
                }
                outcome.ok()
            });
            let save = next_save(watcher, scope, is_watched);
            cancel.set();
            (judging.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), save)
        });
        let (paths, mut due) = save?;
        let more =
            if paths.len() > 1 { format!(" and {} more", paths.len() - 1) } else { String::new() };
        report::note(&format!("\n── {}{more} changed", shown(&paths[0])));
        if let Some(report) = report {
            self.remember(&report, &mut due);
        }
        Ok(due)
    }

    /// The plan for what is `due`, with last time's failures first.
    fn plan(&mut self, due: Concern, workspace: Option<&Workspace>) -> Result<(Plan, Engine)> {
        self.args.selection.problems.clone_from(&self.named);
        if let (Concern::Problems(ids), Some(workspace), true) =
            (due, workspace, is_plain(&self.args))
        {
            // A problem without a solution is an error, which must not hold up the others.
            let is_unsolved = |id: &String| {
                workspace.problem_without_cases(id).is_ok_and(|it| it.solution.is_none())
            };
            let (unsolved, others): (Vec<_>, Vec<_>) = ids.into_iter().partition(is_unsolved);
            self.args.selection.problems = if others.is_empty() { unsolved } else { others };
        }
        let engine = Engine::new(workspace, self.args.workers)?;
        let mut plan = self.args.draft(workspace, &engine)?.finish(engine.context())?;
        let jobs = &mut plan.jobs;
        jobs.sort_by_cached_key(|job| !self.failures.iter().any(|(id, _)| *id == job.problem.id));
        // The engine starts failed cases first by itself, except under `--fail-fast`.
        for job in jobs.iter_mut().filter(|_| self.args.fail_fast) {
            let failed =
                |case: &str| self.failures.contains(&(job.problem.id.clone(), case.to_owned()));
            job.cases.sort_by_cached_key(|case| !failed(&case.name));
        }
        Ok((plan, engine))
    }

    /// Notes the failures, and keeps `due` the problems that a save cut short.
    fn remember(&mut self, report: &Report, due: &mut Concern) {
        for (subject, results) in report.by_subject() {
            // A solution that does not build says nothing new about its cases.
            for result in results.iter().filter(|_| subject.build_message.is_none()) {
                let case = (result.problem.clone(), result.case.clone());
                _ = if result.passed() {
                    self.failures.remove(&case)
                } else {
                    self.failures.insert(case)
                };
            }
            let stopped = self.args.fail_fast && report.summary.failed > 0;
            if let Concern::Problems(ids) = due
                && results.len() < subject.cases
                && !stopped
            {
                ids.insert(subject.problem.clone());
            }
        }
    }
}

/// A run that a save cuts short falls silent: what it found is about files that are gone.
fn judge(args: &Args, plan: &Plan, engine: &Engine, cancel: &Cancel) -> Result<Report> {
    let reporter = Reporter::new(args.format).verbose(args.verbose);
    let listener = &|event| {
        if !cancel.is_set() {
            reporter.hear(event);
        }
    };
    let report = judge::run(plan, Context { cancel, ..engine.heard_by(listener) })?;
    if !cancel.is_set() {
        reporter.finish(&report)?;
    }
    Ok(report)
}

/// Whether each problem is judged with its own solution and cases, so that one can be run alone.
fn is_plain(args: &Args) -> bool {
    let selection = &args.selection;
    selection.solution.is_none() && selection.command.is_none() && selection.tests.is_none()
}

/// Waits for a change that concerns a watched problem. Gives at least one file, and the problems.
fn next_save(
    watcher: &mut Watcher,
    scope: &Scope,
    is_watched: impl Fn(&str, Option<&Workspace>) -> bool,
) -> Result<(Vec<PathBuf>, Concern)> {
    loop {
        Cancel::default().check()?;
        let changed = watcher.changes(scope, TICK)?;
        if changed.is_empty() {
            continue;
        }
        // The save may have made a problem. If it broke the workspace, the next round says so.
        let workspace = Workspace::find().ok().flatten();
        let (mut paths, mut ids, mut everything) = (Vec::new(), BTreeSet::new(), false);
        for path in changed {
            match scope.concern(&path, workspace.as_ref()) {
                Concern::Everything => everything = true,
                Concern::Problems(mut own) => {
                    own.retain(|id| is_watched(id, workspace.as_ref()));
                    if own.is_empty() {
                        continue;
                    }
                    ids.append(&mut own);
                }
            }
            paths.push(path);
        }
        if !paths.is_empty() {
            let due = if everything { Concern::Everything } else { Concern::Problems(ids) };
            return Ok((paths, due));
        }
    }
}
