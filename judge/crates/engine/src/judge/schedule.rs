//! Starts each solution's cases on the pool as soon as its programs are built. The workers send
//! what they find to the calling thread, which tells the listener.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use judge_model::{Case, CaseResult, Error, Event, Limits, Report, Result, Verdict};
use judge_process::Cancel;

use super::case::{Worker, trouble};
use super::confirm::NARROW;
use super::diagnose::{Failure, diagnose};
use super::history::{self, History};
use super::lane::{Lane, Turn};
use super::reasons::is_clear_of;
use super::setup::{self, Setup, Solver};
use super::tally::{Keyed, News, Tally};
use super::{sub_test, twins};
use crate::build::{Awaited, BuildSpec, Built, Profile};
use crate::context::Context;
use crate::plan::{Extent, Job, Options, Plan, PlannedSolution, Reuse};
use crate::pool::lock;
use crate::verify::{Needs, permits};

/// Judges a plan. A run that is cancelled reports what had finished.
pub fn run(plan: &Plan, context: Context) -> Result<Report> {
    let solutions = plan.jobs.iter().flat_map(Job::subjects).collect();
    (context.listener)(Event::Planned { solutions });
    Ok(Report { shard: plan.shard.clone(), ..run_jobs(&plan.jobs, plan.options, context)? })
}

/// As [`run`], for a workflow that announces its own plan.
pub fn run_jobs(jobs: &[Job], options: Options, context: Context) -> Result<Report> {
    run_jobs_and_build(jobs, &Awaited::default(), options, context)
}

/// As [`run_jobs`]. The `awaited` programs of each job are built first, in the same batch.
pub fn run_jobs_and_build(
    jobs: &[Job],
    awaited: &Awaited,
    options: Options,
    context: Context,
) -> Result<Report> {
    let entries = jobs.iter().enumerate().flat_map(|(number, job)| {
        job.solutions.iter().map(move |it| Entry {
            number,
            job,
            planned: it,
            ready: OnceLock::new(),
        })
    });
    judge_process::stay_small();
    let stop = context.cancel.child();
    let scheduler = Scheduler {
        entries: entries.collect(),
        awaited,
        lanes: Mutex::default(),
        twins: jobs.iter().map(|_| OnceLock::new()).collect(),
        unbuilt: AtomicUsize::new(0),
        options,
        context,
        stop,
    };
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
    for (Entry { job, planned, ready, .. }, results) in scheduler.entries.iter().zip(&mut results) {
        let Some(Ready { setup, history, .. }) = ready.get() else { continue };
        history.save(results.iter().map(|(result, key)| (result, key.clone())));
        if let Some((result, _)) = results.iter_mut().find(|(result, _)| result.is_diagnosable())
            && let Some(case) = job.cases.iter().find(|case| case.name == result.case)
            && setup.diagnose
            && !setup.show_stderr
        {
            failures.push(Failure { setup, source: &planned.solution.source, case, result });
        }
    }
    diagnose(failures, context);
    let results = results.into_iter().flatten().map(|(result, _)| result).collect();
    Ok(Report::new(subjects, results, judge_process::interrupted()))
}

struct Scheduler<'a> {
    entries: Vec<Entry<'a>>,
    awaited: &'a Awaited,
    /// Under `verify`, those of the entries that are built and have cases left, by index.
    lanes: Mutex<BTreeMap<usize, Lane<'a>>>,
    /// By job.
    twins: Vec<OnceLock<Vec<usize>>>,
    /// How many programs are still to be built.
    unbuilt: AtomicUsize,
    options: Options,
    context: Context<'a>,
    /// Set by the caller, and by the first failure under `--fail-fast`.
    stop: Cancel,
}

/// One solution of a job.
struct Entry<'a> {
    /// The job's index.
    number: usize,
    job: &'a Job,
    planned: &'a PlannedSolution,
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
        let mut want = |need: BuildSpec, user: Option<(usize, usize)>| {
            let target = *indices.entry(need.clone()).or_insert_with(|| {
                targets.push(need);
                users.push(Vec::new());
                targets.len() - 1
            });
            users[target].extend(user);
        };
        let mut entries = self.entries.iter().enumerate().peekable();
        for number in 0..self.twins.len() {
            // A tool tends to take longest to build, so it should not start last.
            self.awaited.of_job(number).iter().for_each(|tool| want(tool.clone(), None));
            while let Some((index, entry)) = entries.next_if(|(_, it)| it.number == number) {
                let own = (entry.planned.solution.source.clone(), self.options.profile);
                let needs = setup::targets(&entry.job.problem, Some(own));
                built.push(Mutex::new(vec![None::<Built>; needs.len()]));
                for (place, need) in needs.into_iter().enumerate() {
                    want(need, Some((index, place)));
                }
            }
        }
        self.unbuilt.store(targets.len(), SeqCst);
        let Context { builder, pool, .. } = self.context;
        let cases: usize = self.entries.iter().map(|entry| entry.job.cases.len()).sum();
        pool.scope(|scope| {
            // Launchers start while the programs build.
            (0..cases.min(pool.size()))
                .for_each(|_| scope.spawn_fifo(|_| _ = pool.launcher(&self.stop)));
            builder.build_all(&targets, pool, &self.stop, &|target, program| {
                self.awaited.offer(&targets[target], &program);
                self.unbuilt.fetch_sub(1, SeqCst);
                for &(index, place) in &users[target] {
                    let mut programs = lock(&built[index]);
                    programs[place] = Some(program.clone());
                    if let Some(programs) = programs.iter().cloned().collect() {
                        self.start(scope, sender, index, programs);
                    }
                }
                if self.options.extent != Extent::Every {
                    (0..pool.size()).for_each(|_| self.spawn_turn(scope, sender));
                }
            });
            if self.options.in_turns {
                self.take_turns(scope, sender);
            }
        });
    }

    /// Who goes first changes from case to case, in a sequence that never repeats itself.
    fn take_turns<'s>(&'s self, scope: &rayon_core::ScopeFifo<'s>, sender: &'s Sender<News>) {
        let (count, most) = (self.entries.len(), self.entries.iter().map(|it| it.job.cases.len()));
        for at in 0..most.max().unwrap_or(0) {
            let turns = (0..count).map(|turn| (turn + at.count_ones() as usize) % count);
            turns.for_each(|index| self.spawn(scope, sender, index, [at]));
        }
    }

    fn start<'s>(
        &'s self,
        scope: &rayon_core::ScopeFifo<'s>,
        sender: &'s Sender<News>,
        index: usize,
        built: Vec<Built>,
    ) {
        let Entry { number, job, planned, ready } = &self.entries[index];
        let setup = match Setup::new(job, built, self.options) {
            _ if self.stop.is_set() => return,
            Ok(setup) => Setup { outputs: planned.outputs.as_deref(), ..setup },
            Err(unbuilt) => return drop(sender.send(News::Built(index, Err(unbuilt)))),
        };
        _ = sender.send(News::Built(index, Ok(())));
        let (state, extent) = (self.context.builder.state(), self.options.extent);
        let history =
            History::load(state, &job.problem.id, &planned.solution.name, extent != Extent::Every);
        let (key, slow) = (history::setup_key(&setup, self.options), AtomicBool::new(false));
        let ready = ready.get_or_init(|| Ready { setup, history, key, slow });
        if extent != Extent::Every {
            let firsts = match extent {
                Extent::Table => (0..job.cases.len()).collect(),
                _ => self.twins[*number].get_or_init(|| twins::firsts(job)).clone(),
            };
            let lane = Lane::new(job, Needs::new(job, &planned.rules, extent), firsts);
            return drop(lock(&self.lanes).insert(index, lane));
        }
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
        scope: &rayon_core::ScopeFifo<'s>,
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
                    && let turn = (Turn { at, cancel: self.stop.clone(), patience: None })
                    && let (mut result, key) = self.judge(&self.entries[index], ready, &turn)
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

    /// Queues the next case of whichever lane should go on, and then the one after that.
    fn spawn_turn<'s>(&'s self, scope: &rayon_core::ScopeFifo<'s>, sender: &'s Sender<News>) {
        scope.spawn_fifo(move |scope| {
            let Some((index, turn)) = self.next_turn() else { return };
            let entry = &self.entries[index];
            let Some(ready) = entry.ready.get() else { return };
            let found = self.judge(entry, ready, &turn);
            let mut tell = |at, found: Option<Keyed>| {
                _ = sender.send(match found {
                    Some((result, key)) => News::Judged(index, at, Box::new(result), key),
                    None => News::Skipped(index, at),
                });
            };
            if let Some(lane) = lock(&self.lanes).get_mut(&index) {
                lane.finish(&turn, found, &mut tell);
            }
            self.spawn_turn(scope, sender);
        });
    }

    /// Problems go in order, and in each the slow solutions start first. To run ahead in one of
    /// those is often in vain, so that is done only when there is nothing else to do.
    fn next_turn(&self) -> Option<(usize, Turn)> {
        let mut lanes = lock(&self.lanes);
        lanes.retain(|_, lane| lane.has_turn() || lane.is_running());
        let is_building = self.unbuilt.load(SeqCst) > 0;
        let ranked = lanes.iter_mut().filter_map(|(&index, lane)| {
            let is_gamble = lane.may_be_slow() && lane.is_running();
            let rank = (is_gamble, self.entries[index].number, !lane.may_be_slow(), index);
            (lane.has_turn() && !(is_gamble && is_building)).then_some((rank, lane))
        });
        let ((.., index), lane) = ranked.min_by_key(|(rank, _)| *rank)?;
        Some((index, lane.turn(&self.stop).filter(|_| !self.stop.is_set())?))
    }

    /// A result from before this run, or from deriving the time limit, that still holds.
    fn earlier(
        &self,
        entry: &Entry,
        ready: &Ready,
        turn: &Turn,
        key: Option<&str>,
    ) -> Option<CaseResult> {
        let (case, planned) = (&entry.job.cases[turn.at], entry.planned);
        if let Some(result) = planned.known.get(&case.name) {
            return Some(result.clone());
        }
        let result =
            ready.history.reuse(case, key.filter(|_| self.options.reuse != Reuse::None)?)?;
        if self.options.extent == Extent::Every {
            return Some(result);
        }
        let (job, limit) = (entry.job, entry.job.limits.time);
        let is_clear = match result.verdict {
            Verdict::TimeLimit if turn.patience.is_some() && result.overrun.is_none() => {
                return None;
            }
            Verdict::TimeLimit => {
                result.overrun.map_or(result.cpu, |it| it.time) >= limit.mul_f64(NARROW)
            }
            _ => is_clear_of(limit, &result) && result.warnings.is_empty(),
        };
        // A failure that breaks a rule may be the machine's fault, and must not stick.
        let permits = |verdict| permits(&planned.rules, &case.name, verdict);
        let is_meant = result.is_valid() || permits(result.verdict);
        // Nor must a close call, unless the solution is too slow anyway and no points hang on it.
        let key = |case: &Case| history::case_key(ready.key.as_ref()?, case, self.options);
        let is_moot = || {
            job.problem.scoring.is_none()
                && permits(Verdict::TimeLimit)
                && ready.history.was_too_slow(&job.cases, key)
        };
        (is_meant && (is_clear || is_moot())).then_some(result)
    }

    /// The result, and the key under which it can be reused.
    fn judge(&self, entry: &Entry, ready: &Ready, turn: &Turn) -> Keyed {
        let case: &Case = &entry.job.cases[turn.at];
        let key_now = || history::case_key(ready.key.as_ref()?, case, self.options);
        // What was timed has its key in the history of that run.
        let key = (!entry.planned.known.contains_key(&case.name)).then(key_now).flatten();
        if let Some(result) = self.earlier(entry, ready, turn, key.as_deref()) {
            return (result, key);
        }
        let run = |setup: &Setup| match Worker::new(self.context.pool, &turn.cancel) {
            Ok(mut worker) => worker.repeat(self.options.repeat, setup, case, &ready.slow),
            Err(error) => trouble(&case.name, &error),
        };
        let patient = turn.patience.map(|it| Setup { patience: Some(it), ..ready.setup.clone() });
        let (mut result, limits) =
            (run(patient.as_ref().unwrap_or(&ready.setup)), entry.job.limits);
        // Sanitizers had more room. Whether the solution keeps the limits shows only without them.
        let is_over = result.memory > limits.memory
            || Limits::time_needed(result.cpu, result.wall) > limits.time;
        if is_over && ready.setup.limits != limits && result.cause.is_none() {
            let target = [(entry.planned.solution.source.clone(), Profile::Release)];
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
