//! Judges a plan, holds its scores against the best ever, and adds it to the history.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::SystemTime;

use judge_load::Digest;
use judge_load::store::{Bests, RunHistory, StoredCase, StoredRun};
use judge_model::text::{escape, shown};
use judge_model::{CaseResult, Event, Input, Report, Result, Subject, Verdict, Warnings};

use super::snapshot::Snapshot;
use crate::build::Profile;
use crate::context::Context;
use crate::judge;
use crate::plan::{Job, Plan};

/// As [`judge::run`]. Problems with an objective have a history in the workspace at `root`.
pub fn run_and_record(
    plan: &Plan,
    root: Option<&Path>,
    context: Context,
    warnings: &mut Warnings,
) -> Result<Report> {
    let scored = plan.jobs.iter().filter(|job| job.problem.objective.is_some());
    let recorders = Vec::from_iter(scored.map(|job| Recorder::new(job, root, context, warnings)));
    if recorders.is_empty() {
        return judge::run(plan, context);
    }
    let report = run(plan, &recorders, context)?;
    // A part of a run, or a debug build's, would pass for a version of the solution.
    if plan.shard.is_none() && plan.options.profile == Profile::Release && !context.cancel.is_set()
    {
        recorders.iter().for_each(|recorder| _ = recorder.record(&report, warnings));
    }
    Ok(report)
}

pub(super) fn run(plan: &Plan, recorders: &[Recorder], context: Context) -> Result<Report> {
    let recorder = |id: &str| recorders.iter().find(|it| it.job.problem.id == id);
    let job = |job: &Job| recorder(&job.problem.id).map_or(job, |it| &it.job).clone();
    let jobs = plan.jobs.iter().map(job).collect();
    let plan = Plan { jobs, options: plan.options, shard: plan.shard.clone() };
    let listener = &|mut event: Event| {
        match &mut event {
            Event::Built { problem, solution, .. } => {
                _ = recorder(problem).inspect(|it| it.check_source(solution, context));
            }
            Event::Judged { subject, results } => {
                _ = recorder(&subject.problem).inspect(|it| it.relate(subject, results));
            }
            _ => {}
        }
        (context.listener)(event);
    };
    let mut report = judge::run(&plan, Context { listener, ..context })?;
    let mut subjects = report.solutions.clone();
    for (subject, (_, results)) in subjects.iter_mut().zip(report.by_subject()) {
        recorder(&subject.problem).inspect(|it| it.relate(subject, results));
    }
    report.solutions = subjects;
    Ok(report)
}

/// What is noted of one job before it runs.
pub(super) struct Recorder<'a> {
    /// With folders for its outputs.
    pub job: Job,
    root: Option<&'a Path>,
    pub history: Option<RunHistory>,
    /// Before this run, if there is an objective and a history.
    pub bests: Option<Bests>,
    /// The digest of each case's input, by its name.
    pub inputs: HashMap<String, String>,
    pub tools: String,
    /// Of each solution, and whether it changed while it was built.
    sources: Vec<(Snapshot, AtomicBool)>,
}

impl<'a> Recorder<'a> {
    pub fn new(
        job: &Job,
        root: Option<&'a Path>,
        context: Context,
        warnings: &mut Warnings,
    ) -> Self {
        let (mut job, problem) = (job.clone(), &job.problem);
        // A package's id may be a path.
        let is_of_a_path = |c| c == '/' || c == '\\' || (cfg!(windows) && c == ':');
        let name = problem.id.replace(is_of_a_path, "%").replace("..", "%");
        let folder = context.builder.state().join("outputs").join(&name);
        let is_alone = job.solutions.len() == 1;
        for (planned, place) in job.solutions.iter_mut().zip(1..) {
            let own = if is_alone { "last".to_owned() } else { format!("{place}") };
            planned.outputs = problem.objective.map(|_| folder.join(own));
        }
        let history = root.map(|root| RunHistory::new(root, &name));
        let bests = history.as_ref().zip(problem.objective).and_then(|(history, objective)| {
            history.bests(objective, warnings).map_err(|it| warnings.push(it.to_string())).ok()
        });
        // A case that cannot be read gets JE, and so no score.
        let inputs = context.pool.map(&job.cases, |case| {
            let digest = Digest::of_input(&Input::File(case.input.clone())).unwrap_or_default();
            (case.name.clone(), digest.chars().take(24).collect())
        });
        let tools = problem.judging.checkers.iter().chain(&problem.judging.interactor);
        let tools = tools.map(|tool| Digest::of_input(&Input::File(tool.path()?.to_owned())));
        let sources = job.solutions.iter().map(|it| {
            let snapshot =
                root.map(|root| Snapshot::of(&it.solution.source, root, context.builder));
            (snapshot.unwrap_or_default(), AtomicBool::new(false))
        });
        let (tools, sources) = (Digest::of(Vec::from_iter(tools)), sources.collect());
        Self { job, root, history, bests, inputs: inputs.into_iter().collect(), tools, sources }
    }

    /// An edit after the build is no matter. After one during it, nobody knows what was built.
    fn check_source(&self, solution: &str, context: Context) {
        for (planned, (before, changed)) in self.job.solutions.iter().zip(&self.sources) {
            if let Some(root) = self.root.filter(|_| planned.solution.name == solution) {
                let now = Snapshot::of(&planned.solution.source, root, context.builder);
                changed.store(now != *before, SeqCst);
            }
        }
    }

    fn relate(&self, subject: &mut Subject, results: &[CaseResult]) {
        let Some(totals) = &mut subject.totals else { return };
        let planned = self.job.solutions.iter().find(|it| it.solution.name == subject.solution);
        totals.outputs = planned.and_then(|it| it.outputs.as_deref()).map(shown);
        let Some(bests) = &self.bests else { return };
        let (mut sum, mut improved) = (0.0, 0);
        for result in results {
            let Some(score) = result.value() else { continue };
            let best = bests.of(&self.inputs[&result.case]).unwrap_or(score);
            sum += 1.0 - bests.objective.shortfall(score, best);
            improved += usize::from(bests.objective.lead(score, best) > 0.0);
        }
        (totals.relative, totals.improved) = (Some(sum / results.len() as f64), Some(improved));
    }

    /// The run of each solution. Its number is 0 if it is not in the history.
    pub fn record(&self, report: &Report, warnings: &mut Warnings) -> Vec<StoredRun> {
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let mut runs = Vec::new();
        for ((subject, results), (source, changed)) in
            report.entries(&self.job.problem.id).into_iter().zip(&self.sources)
        {
            let files =
                source.files.iter().map(|(name, it)| (name.clone(), RunHistory::digest(it)));
            let mut run = StoredRun {
                version: RunHistory::VERSION,
                number: 0,
                time,
                solution: subject.solution.clone(),
                objective: subject.objective,
                tools: self.tools.clone(),
                main: source.main.clone(),
                files: files.collect(),
                cases: self.cases(results),
            };
            let is_worth_keeping =
                results.iter().any(CaseResult::passed) && !report.summary.interrupted;
            match self.history.as_ref().filter(|_| is_worth_keeping) {
                Some(_) if changed.load(SeqCst) => warnings.push(format!(
                    "{} changed while it was built, so this run is not in the history",
                    escape(&run.solution)
                )),
                Some(history) => match history.add(&run, source.files.values()) {
                    Ok(number) => run.number = number,
                    Err(error) => warnings.push(format!("this run is not in the history: {error}")),
                },
                None => {}
            }
            runs.push(run);
        }
        runs
    }

    /// A case that ran in several rounds has all their times, and its first failure.
    fn cases(&self, results: &[CaseResult]) -> Vec<StoredCase> {
        let (mut cases, mut places) = (Vec::<StoredCase>::new(), HashMap::new());
        for result in results {
            let place = *places.entry(&result.case).or_insert(cases.len());
            if place == cases.len() {
                let (case, input) = (result.case.clone(), self.inputs[&result.case].clone());
                let (verdict, score) = (result.verdict, result.value().cloned());
                cases.push(StoredCase { case, input, verdict, score, cpu_us: Vec::new() });
            } else if cases[place].verdict == Verdict::Accepted {
                cases[place].verdict = result.verdict;
            }
            cases[place].cpu_us.push(result.cpu.as_micros() as u64);
        }
        cases
    }
}
