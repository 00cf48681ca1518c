//! Starts each solution's cases on the pool as soon as its programs are built. The workers send
//! what they find to the calling thread, which tells the listener.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use judge_model::{Case, CaseResult, Error, Event, Limits, Report, Result, Solution, Verdict};
use judge_process::Cancel;

use super::case::{Worker, trouble};
use super::diagnose::{Failure, diagnose};
use super::history::{self, History};
use super::setup::{self, Setup, Solver};
use super::sub_test;
use super::tally::{Keyed, News, Tally};
use crate::build::{BuildSpec, Built, Profile};
use crate::context::Context;
use crate::plan::{Job, Options, Plan, Reuse};
use crate::pool::lock;

/// Judges a plan. A run that is cancelled reports what had finished.
pub fn run(plan: &Plan, context: Context) -> Result<Report> {
    let solutions = plan.jobs.iter().flat_map(Job::subjects).collect();
    (context.listener)(Event::Planned { solutions });
    Ok(Report { shard: plan.shard.clone(), ..run_jobs(&plan.jobs, plan.options, context)? })
}

/// As [`run`], for a workflow that announces its own plan.
pub fn run_jobs(jobs: &[Job], options: Options, context: Context) -> Result<Report> {
    let entries = jobs.iter().flat_map(|job| {
        job.solutions.iter().map(move |it| Entry {
            job,
            solution: &it.solution,
            outputs: it.outputs.as_deref(),
            ready: OnceLock::new(),
        })
    });
    judge_process::stay_small();
    let stop = context.cancel.child();
    let scheduler = Scheduler { entries: entries.collect(), options, context, stop };
    let explain = |index: usize, results: &mut [Keyed]| {
        let Entry { job, ready, .. } = &scheduler.entries[index];
        if let Some(Ready { setup, .. }) = ready.get() {
            sub_test::add(setup, &job.cases, results.iter_mut().map(|(it, _)| it), context);
        }
    };
    let mut tally = Tally::new(jobs, options, context, &scheduler.stop, &explain);
    tally.build_graders()?;
    let (sender, news) = mpsc::channel();
    thread::scope(|threads| {
        let scheduler = &scheduler;
        let started = thread::Builder::new().spawn_scoped(threads, move || scheduler.work(&sender));
        started.map_err(|cause| Error::system("start a worker", cause))?;
        for first in &news {
            [first].into_iter().chain(news.try_iter()).for_each(|news| tally.take(news));
            // To be woken for each quick case would take a core from a worker each time.
            if tally.left() > 64 {
                thread::sleep(Duration::from_millis(4));
            }
        }
        Ok::<_, Error>(())
    })?;
    let (subjects, mut results) = tally.finish()?;

    let mut failures = Vec::new();
    for (Entry { job, solution, ready, .. }, results) in scheduler.entries.iter().zip(&mut results)
    {
        let Some(Ready { setup, history, .. }) = ready.get() else { continue };
        history.save(results.iter().map(|(result, key)| (result, key.clone())));
        if let Some((result, _)) = results.iter_mut().find(|(result, _)| result.is_diagnosable())
            && let Some(case) = job.cases.iter().find(|case| case.name == result.case)
            && setup.diagnose
            && !setup.show_stderr
        {
            failures.push(Failure { setup, source: &solution.source, case, result });
        }
    }
    diagnose(failures, context);
    let results = results.into_iter().flatten().map(|(result, _)| result).collect();
    Ok(Report::new(subjects, results, judge_process::interrupted()))
}

struct Scheduler<'a> {
    entries: Vec<Entry<'a>>,
    options: Options,
    context: Context<'a>,
    /// Set by the caller, and by the first failure under `--fail-fast`.
    stop: Cancel,
}

/// One solution of a job.
struct Entry<'a> {
    job: &'a Job,
    solution: &'a Solution,
    outputs: Option<&'a Path>,
    ready: OnceLock<Ready<'a>>,
}

/// What an entry has once its programs are built.
struct Ready<'a> {
    setup: Setup<'a>,
    history: History,
    key: Option<String>,
    slow: AtomicBool,
}

impl<'a> Scheduler<'a> {
    fn work(&self, sender: &Sender<News>) {
        // Each target is built once, however many entries need it.
        let (mut targets, mut users) = (Vec::<BuildSpec>::new(), Vec::<Vec<(usize, usize)>>::new());
        let (mut indices, mut built) = (HashMap::new(), Vec::new());
        for (index, Entry { job, solution, .. }) in self.entries.iter().enumerate() {
            let own = (solution.source.clone(), self.options.profile);
            let needs = setup::targets(&job.problem, Some(own));
            built.push(Mutex::new(vec![None::<Built>; needs.len()]));
            for (place, need) in needs.into_iter().enumerate() {
                let target = *indices.entry(need.clone()).or_insert_with(|| {
                    targets.push(need);
                    users.push(Vec::new());
                    targets.len() - 1
                });
                users[target].push((index, place));
            }
        }
        let Context { builder, pool, .. } = self.context;
        let cases: usize = self.entries.iter().map(|entry| entry.job.cases.len()).sum();
        pool.scope(|scope| {
            // Launchers start while the programs build.
            (0..cases.min(pool.size()))
                .for_each(|_| scope.spawn_fifo(|_| _ = pool.launcher(&self.stop)));
            builder.build_all(&targets, pool, &self.stop, &|target, program| {
                for &(index, place) in &users[target] {
                    let mut programs = lock(&built[index]);
                    programs[place] = Some(program.clone());
                    if let Some(programs) = programs.iter().cloned().collect() {
                        self.start(scope, sender, index, programs);
                    }
                }
            });
            if self.options.in_turns {
                self.take_turns(scope, sender);
            }
        });
    }

    /// Who goes first changes from case to case, in a sequence that never repeats itself.
    fn take_turns<'s>(&'s self, scope: &rayon::ScopeFifo<'s>, sender: &'s Sender<News>) {
        let (count, most) = (self.entries.len(), self.entries.iter().map(|it| it.job.cases.len()));
        for at in 0..most.max().unwrap_or(0) {
            let turns = (0..count).map(|turn| (turn + at.count_ones() as usize) % count);
            turns.for_each(|index| self.spawn(scope, sender, index, [at]));
        }
    }

    fn start<'s>(
        &'s self,
        scope: &rayon::ScopeFifo<'s>,
        sender: &'s Sender<News>,
        index: usize,
        built: Vec<Built>,
    ) {
        let Entry { job, solution, outputs, ready } = &self.entries[index];
        let setup = match Setup::new(job, built, self.options) {
            _ if self.stop.is_set() => return,
            Ok(setup) => Setup { outputs: *outputs, ..setup },
            Err(unbuilt) => return drop(sender.send(News::Built(index, Err(unbuilt)))),
        };
        _ = sender.send(News::Built(index, Ok(())));
        let history = History::load(self.context.builder.state(), &job.problem.id, &solution.name);
        let (key, slow) = (history::setup_key(&setup, self.options.reuse), AtomicBool::new(false));
        let ready = ready.get_or_init(|| Ready { setup, history, key, slow });
        // With `--fail-fast`, the failure that is reported should not depend on earlier runs.
        let order = match self.options.fail_fast {
            true => (0..job.cases.len()).collect(),
            false => ready.history.order(&job.cases),
        };
        if !self.options.in_turns {
            self.spawn(scope, sender, index, order);
        }
    }

    /// Queues these cases of an entry, if it was built.
    fn spawn<'s>(
        &'s self,
        scope: &rayon::ScopeFifo<'s>,
        sender: &'s Sender<News>,
        index: usize,
        order: impl IntoIterator<Item = usize>,
    ) {
        let Entry { job, ready, .. } = &self.entries[index];
        let Some(ready) = ready.get() else { return };
        for at in order.into_iter().filter(|&at| at < job.cases.len()) {
            scope.spawn_fifo(move |_| {
                // A run that was cut short proves nothing.
                if !self.stop.is_set()
                    && let (mut result, key) =
                        self.judge(&self.entries[index], ready, &job.cases[at])
                    && !self.stop.is_set()
                {
                    result.warnings.extend(
                        ready.setup.warning().filter(|it| at == 0 && !result.warnings.contains(it)),
                    );
                    if self.options.fail_fast && !result.passed() {
                        self.stop.set();
                    }
                    _ = sender.send(News::Judged(index, at, Box::new(result), key));
                }
            });
        }
    }

    /// The result, and the key under which it can be reused.
    fn judge(&self, entry: &Entry, ready: &Ready, case: &Case) -> (CaseResult, Option<String>) {
        let asked = self.options.reuse != Reuse::None;
        let key_now = || history::case_key(ready.key.as_ref()?, case, asked);
        let key = key_now();
        let earlier = key.as_ref().filter(|_| asked);
        if let Some(result) = earlier.and_then(|key| ready.history.reuse(case, key)) {
            return (result, key);
        }
        let run = |setup: &Setup| match Worker::new(self.context.pool, &self.stop) {
            Ok(mut worker) => worker.repeat(self.options.repeat, setup, case, &ready.slow),
            Err(error) => trouble(&case.name, &error),
        };
        let (mut result, limits) = (run(&ready.setup), entry.job.limits);
        // Sanitizers had more room. Whether the solution keeps the limits shows only without them.
        let is_over = result.memory > limits.memory
            || Limits::time_needed(result.cpu, result.wall) > limits.time;
        if is_over && ready.setup.limits != limits && result.cause.is_none() {
            let target = [(entry.solution.source.clone(), Profile::Release)];
            let Context { builder, pool, .. } = self.context;
            let plain = builder.build_each(&target, pool, &self.stop).remove(0);
            let plain =
                plain.map(Solver::Program).map_err(|it| it.into_error("solution", &target[0].0));
            let plain = plain.map(|solver| run(&Setup { solver, limits, ..ready.setup.clone() }));
            let plain = plain.unwrap_or_else(|error| trouble(&case.name, &error));
            result = match (result.verdict, plain.verdict) {
                (Verdict::Accepted, Verdict::Accepted) => {
                    CaseResult { details: result.details, ..plain }
                }
                (Verdict::WrongAnswer | Verdict::RuntimeError, Verdict::Accepted) => result,
                _ => plain,
            };
        }
        // A file that changed between hashing and judging must not vouch for its old content.
        (result, key.filter(|before| Some(before) == key_now().as_ref()))
    }
}
