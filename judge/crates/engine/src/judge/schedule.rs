//! Starts each job's cases on the worker pool as soon as its programs are built.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use judge_load::Digest;
use judge_model::{CaseResult, Error, Event, Problem, Report, Result, Source, Subject, Verdict};
use judge_process::{BuildFailure, Cancel};

use super::case::{self, Setup, Worker};
use super::confirm::Cores;
use super::history::{self, History};
use super::{Job, Options, diagnose};
use crate::build::{Builder, Built, Profile, Target};

pub type Listener<'a> = dyn FnMut(Event) + Send + 'a;

/// Judges every job. A run that is cancelled reports what had finished.
pub fn run(
    jobs: &[Job],
    builder: &Builder,
    options: Options,
    cancel: &Cancel,
    listener: &mut Listener,
) -> Result<Report> {
    let subjects: Vec<Subject> = jobs.iter().map(subject).collect();
    listener(Event::Planned(&subjects));
    let cases: usize = subjects.iter().map(|subject| subject.cases).sum();
    let workers = options.workers.clamp(1, cases.max(1));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(workers).build();
    let pool = pool.map_err(|cause| {
        Error::new(format!("cannot start {workers} workers: {cause}")).help("use a lower -j")
    })?;

    let builds = crate::pool::Pool::new(options.workers.try_into().ok())?;
    let (targets, needs) = targets(jobs, options.profile);
    let slots = jobs.iter().map(|job| job.problem.cases.iter().map(|_| None).collect()).collect();
    let left = subjects.iter().map(|subject| subject.cases).collect();
    let scheduler = Scheduler {
        jobs,
        builder,
        options,
        stop: cancel.child(),
        cores: Cores::default(),
        workers: (0..workers).map(|_| Mutex::default()).collect(),
        ready: jobs.iter().map(|_| OnceLock::new()).collect(),
        tally: Mutex::new(Tally { listener, subjects, slots, left, finished: Vec::new() }),
    };
    let built: Mutex<Vec<Option<Built>>> = Mutex::new(vec![None; targets.len()]);
    pool.in_place_scope_fifo(|scope| {
        // Launchers start while the programs build. One that fails is tried again for a case.
        scope.spawn_broadcast(|_, thread| {
            let mut slot = lock(&scheduler.workers[thread.index()]);
            *slot = slot.take().or_else(|| Worker::new(&scheduler.stop).ok());
        });
        let _compiling = scheduler.cores.share();
        builder.build_all(&targets, &builds, &scheduler.stop, &|target, program| {
            let mut built = lock(&built);
            built[target] = Some(program);
            for (job, needs) in
                needs.iter().enumerate().filter(|(_, needs)| needs.contains(&target))
            {
                if let Some(programs) = needs.iter().map(|&need| built[need].clone()).collect() {
                    scheduler.start(scope, job, programs);
                }
            }
        });
    });
    lock(&scheduler.tally).finish(&scheduler, true);
    if options.diagnose && options.profile == Profile::Release {
        scheduler.diagnose(&builds, cancel);
    }
    let tally = scheduler.tally.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(Report::new(
        tally.subjects,
        tally.finished.into_iter().flatten().collect(),
        judge_process::interrupted(),
    ))
}

fn subject(job: &Job) -> Subject {
    Subject {
        problem: job.problem.id.clone(),
        solution: job.solution.name.clone(),
        cases: job.problem.cases.len(),
        time_limit: job.problem.limits.time,
        memory_limit: job.problem.limits.memory,
        rerun: job.rerun.clone(),
        groups: job.problem.scoring.clone(),
        ..Subject::default()
    }
}

/// A solution, then the problem's checkers, then its interactor, each with its role.
fn sources<'a>(
    problem: &'a Problem,
    solution: &'a Source,
) -> impl Iterator<Item = (&'static str, &'a Source)> {
    let judging = &problem.judging;
    let checkers = judging.checkers.iter().map(|source| ("checker", source));
    let interactor = judging.interactor.iter().map(|source| ("interactor", source));
    [("solution", solution)].into_iter().chain(checkers).chain(interactor)
}

/// What must be built to judge `solution`. Only the solution is built under `profile`.
pub fn targets_of(problem: &Problem, solution: &Source, profile: Profile) -> Vec<Target> {
    let target = |(role, source): (&str, &Source)| {
        (source.clone(), if role == "solution" { profile } else { Profile::Release })
    };
    sources(problem, solution).map(target).collect()
}

/// The setup, from what came of building [`targets_of`]. Any failure to build is an error.
pub fn setup_of<'a>(
    problem: &'a Problem,
    solution: &Source,
    built: Vec<Built>,
    options: Options,
) -> Result<Setup<'a>> {
    let programs = (sources(problem, solution).zip(built))
        .map(|((role, source), built)| built.map_err(|failure| failure.into_error(role, source)));
    Ok(Setup::new(problem, programs.collect::<Result<_>>()?, options))
}

/// All that must be built, each once, and which of it each job needs.
fn targets(jobs: &[Job], profile: Profile) -> (Vec<Target>, Vec<Vec<usize>>) {
    let (mut targets, mut indices) = (Vec::new(), HashMap::new());
    let mut index_of = |target: Target| {
        *indices.entry(target.clone()).or_insert_with(|| {
            targets.push(target);
            targets.len() - 1
        })
    };
    let needs = jobs
        .iter()
        .map(|job| {
            targets_of(&job.problem, &job.solution.source, profile)
                .into_iter()
                .map(&mut index_of)
                .collect()
        })
        .collect();
    (targets, needs)
}

/// A worker that panicked has already failed the run, so what it left half done is no matter.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Scheduler<'a, 'l> {
    jobs: &'a [Job],
    builder: &'a Builder,
    options: Options,
    /// Set by the caller, and by the first failure under `--fail-fast`.
    stop: Cancel,
    cores: Cores,
    /// One for each thread of the pool.
    workers: Vec<Mutex<Option<Worker>>>,
    ready: Vec<OnceLock<Ready<'a>>>,
    tally: Mutex<Tally<'a, 'l>>,
}

/// A job whose programs are built.
struct Ready<'a> {
    setup: Setup<'a>,
    history: History,
    key: Option<Digest>,
    slow: AtomicBool,
}

/// A result, and the key under which it can be reused.
type Slot = Option<(CaseResult, Option<String>)>;

struct Tally<'a, 'l> {
    listener: &'a mut Listener<'l>,
    subjects: Vec<Subject>,
    slots: Vec<Vec<Slot>>,
    left: Vec<usize>,
    /// The results of the jobs that have been reported, which are the first so many.
    finished: Vec<Vec<CaseResult>>,
}

impl<'a> Scheduler<'a, '_> {
    fn start<'s>(&'s self, scope: &rayon::ScopeFifo<'s>, index: usize, built: Vec<Built>) {
        let job = &self.jobs[index];
        let mut programs = Vec::new();
        for ((role, source), built) in sources(&job.problem, &job.solution.source).zip(built) {
            match built {
                Ok(program) => programs.push(program),
                Err(failure) => return self.fail_to_build(index, role, source, failure),
            }
        }
        let setup = Setup::new(&job.problem, programs, self.options);
        let (key, history) = (history::setup_key(&setup), History::load(self.builder.state(), job));
        let ready = self.ready[index].get_or_init(|| Ready {
            setup,
            history,
            key,
            slow: AtomicBool::new(false),
        });
        // With `--fail-fast`, the failure that is reported should not depend on earlier runs.
        let cases = &job.problem.cases;
        let order = if self.options.fail_fast {
            (0..cases.len()).collect()
        } else {
            ready.history.order(cases)
        };
        for case in order {
            scope.spawn_fifo(move |_| self.judge(ready, index, case));
        }
    }

    fn fail_to_build(&self, index: usize, role: &str, source: &Source, failure: BuildFailure) {
        if self.stop.is_set() {
            return;
        }
        let (result, message) = match failure {
            BuildFailure::Rejected(message) if role == "solution" => {
                let is_error = |line: &&str| line.to_lowercase().contains("error");
                let first =
                    message.lines().find(is_error).or(message.lines().next()).unwrap_or_default();
                (CaseResult::new("", Verdict::CompileError, first.trim()), message)
            }
            failure => {
                let error = failure.into_error(role, source);
                (case::trouble("", &error), error.to_string())
            }
        };
        let mut tally = lock(&self.tally);
        tally.subjects[index].build_message = Some(message);
        for (at, case) in self.jobs[index].problem.cases.iter().enumerate() {
            tally.record(
                self,
                index,
                at,
                CaseResult { case: case.name.clone(), ..result.clone() },
                None,
            );
        }
    }

    fn judge(&self, ready: &Ready, job: usize, index: usize) {
        if self.stop.is_set() {
            return;
        }
        let case = &ready.setup.problem.cases[index];
        let key_now = || history::case_key(ready.key.as_ref()?, case, self.options.reuse);
        let mut key = key_now();
        let reused = key
            .as_ref()
            .filter(|_| self.options.reuse)
            .and_then(|key| ready.history.reuse(case, key));
        let result = reused.unwrap_or_else(|| {
            let mut slot = lock(&self.workers[rayon::current_thread_index().unwrap_or(0)]);
            let mut worker = match slot.take().map_or_else(|| Worker::new(&self.stop), Ok) {
                Ok(worker) => worker,
                Err(error) => return case::trouble(&case.name, &error),
            };
            let result = self.cores.repeat(
                self.options.repeat,
                &mut worker,
                &ready.setup,
                case,
                &ready.slow,
            );
            // After trouble the launcher may be gone, which should cost one case and not the rest.
            *slot = (result.verdict != Verdict::JudgeError).then_some(worker);
            // A file that changed between hashing and judging must not vouch for its old content.
            key = key.take().filter(|before| Some(before) == key_now().as_ref());
            result
        });
        // A run that was cut short proves nothing.
        let mut tally = lock(&self.tally);
        if !self.stop.is_set() {
            tally.record(self, job, index, result, key);
        }
    }

    /// Takes a closer look at the first WA or RE of each Rust solution.
    fn diagnose(&self, builds: &crate::pool::Pool, cancel: &Cancel) {
        let tally = &mut *lock(&self.tally);
        let mut failures = Vec::new();
        for ((job, ready), results) in self.jobs.iter().zip(&self.ready).zip(&mut tally.finished) {
            let first = results.iter_mut().find(|result| result.is_diagnosable());
            if let Some((ready, result)) =
                ready.get().zip(first).filter(|_| self.builder.is_rust(&job.solution.source))
            {
                failures.push((job, ready, result));
            }
        }
        let targets: Vec<Target> = failures
            .iter()
            .map(|(job, ..)| (job.solution.source.clone(), Profile::Debug))
            .collect();
        if targets.is_empty() || cancel.is_set() {
            return;
        }
        let Ok(mut worker) = Worker::new(cancel) else { return };
        for ((job, ready, result), checked) in
            failures.into_iter().zip(self.builder.build_each(&targets, builds, cancel))
        {
            let case = job.problem.cases.iter().find(|case| case.name == result.case);
            let finding = checked.ok().zip(case).and_then(|(checked, case)| {
                diagnose::closer_look(
                    &mut worker,
                    &ready.setup,
                    checked,
                    case,
                    result,
                    self.builder.root(),
                )
            });
            if let Some(finding) = finding {
                (tally.listener)(Event::Diagnosed(result, &finding));
                result.add_hint(&finding);
                result.diagnosis = Some(finding);
            }
        }
    }
}

impl Tally<'_, '_> {
    fn record(
        &mut self,
        scheduler: &Scheduler,
        job: usize,
        case: usize,
        mut result: CaseResult,
        key: Option<String>,
    ) {
        result.problem.clone_from(&self.subjects[job].problem);
        result.solution.clone_from(&self.subjects[job].solution);
        (self.listener)(Event::Judged(&result));
        if scheduler.options.fail_fast && !result.passed() {
            scheduler.stop.set();
        }
        self.slots[job][case] = Some((result, key));
        self.left[job] -= 1;
        self.finish(scheduler, false);
    }

    /// Reports, in order, the jobs that are complete or, at the `end`, all that are left.
    fn finish(&mut self, scheduler: &Scheduler, end: bool) {
        while let Some(&left) = self.left.get(self.finished.len()).filter(|&&left| left == 0 || end)
        {
            let job = self.finished.len();
            let (results, keys): (Vec<_>, Vec<_>) = self.slots[job].drain(..).flatten().unzip();
            (self.listener)(Event::Finished(&self.subjects[job], &results));
            if let Some(ready) =
                scheduler.ready[job].get().filter(|_| left < self.subjects[job].cases)
            {
                ready.history.save(results.iter().zip(keys));
            }
            self.finished.push(results);
        }
    }
}
