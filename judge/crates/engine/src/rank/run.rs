//! Runs a job's solutions in turns, and ranks them among themselves or with the earlier runs.

use std::collections::HashSet;
use std::path::Path;

use judge_load::store::{Bests, RunHistory, StoredRun};
use judge_model::text::escape;
use judge_model::{Error, Result, Status, SubjectResults, Totals, Warnings, count};

use super::compare::Comparer;
use super::entrants::{CaseList, sort};
use super::parameters;
use super::ranking::{Comparison, Entrant, Outcome, PastRun, Ranking};
use super::record::{self, Recorder};
use crate::context::Context;
use crate::plan::{Job, Options, Plan};

/// Of the earlier runs, the best so many are listed, and the last.
const LISTED: usize = 8;

/// A job of one solution is ranked with its problem's earlier runs. `by` names the parameter to
/// break the results down by.
pub fn rank(
    job: &Job,
    rounds: usize,
    by: Option<&str>,
    root: Option<&Path>,
    context: Context,
    warnings: &mut Warnings,
) -> Result<(Ranking, Status)> {
    let parameter = parameters::choose(job, by, context, warnings)?;
    let mut recorder = Recorder::new(job, root, context, warnings);
    let past = stored_runs(&recorder, warnings)?;
    recorder.job.cases = (0..rounds).flat_map(|_| job.cases.clone()).collect();
    let options = Options { in_turns: true, diagnose: false, ..Options::default() };
    let plan = Plan { jobs: vec![job.clone()], options, shard: None };
    let report = record::run(&plan, std::slice::from_ref(&recorder), context)?;
    context.cancel.check()?;
    let runs = recorder.record(&report, warnings);

    let mut list = case_list(job, &recorder);
    list.bests.iter_mut().for_each(|bests| runs.iter().for_each(|run| bests.add(&run.cases)));
    let fresh = |(run, (subject, results)): (&StoredRun, SubjectResults)| {
        let (entrant, failure) = (list.entrant(run, false), failure((subject, results)));
        let (improved, outputs) =
            subject.totals.clone().map(|it| (it.improved, it.outputs)).unzip();
        let (improved, outputs) = (improved.flatten(), outputs.flatten());
        let totals = entrant.totals.map(|it| Totals { improved, outputs, ..it });
        Entrant { totals, failure, ..entrant }
    };
    let mut entrants = Vec::from_iter(runs.iter().zip(report.by_subject()).map(fresh));
    let mut earlier = on_cases(&list, &past);
    let stored =
        earlier.iter().map(|(run, entrant)| (*run, entrant)).chain(runs.iter().zip(&entrants));
    let history = stored.filter(|(run, _)| run.number > 0).map(past_run).collect();

    let mut versions = 0;
    if let [_] = entrants[..] {
        warn_of_other_tools(&earlier, &recorder.tools, warnings);
        // It has often just been judged, and is no rival to itself.
        earlier.retain(|(run, _)| run.files != runs[0].files);
        let mut others = one_a_version(earlier);
        let last = others.iter().filter_map(|it| it.run).max();
        versions = others.len();
        entrants.extend(others.drain(..versions.min(LISTED)));
        entrants.extend(others.into_iter().filter(|it| it.run == last));
    }
    sort(&mut entrants);
    let objective = job.problem.objective;
    let comparer = Comparer { entrants: &entrants, objective, parameter: parameter.as_ref() };
    let (comparisons, clear) = comparisons(&comparer, versions);
    let ranking = Ranking {
        version: 1,
        problem: job.problem.id.clone(),
        objective,
        rounds,
        cases: job.cases.iter().map(|case| case.name.clone()).collect(),
        winner: entrants.first().filter(|it| it.passed_all()).map(|it| it.name.clone()),
        clear,
        solutions: entrants,
        comparisons,
        history,
    };
    Ok((ranking, report.status()))
}

/// The comparisons to show, and whether the first entrant is clearly the best. `versions` is the
/// number of earlier ones that the entrants were taken from.
fn comparisons(comparer: &Comparer, versions: usize) -> (Vec<Comparison>, bool) {
    let (entrants, count) = (comparer.entrants, comparer.entrants.len());
    let field = count.max(versions + 1);
    let of_first = (1..count).map(|other| comparer.compare(0, other, field * (field - 1) / 2));
    let mut shown = Vec::from_iter(of_first);
    let is_beaten = |it: &Comparison| {
        entrants[it.against].failed > 0 || it.difference.outcome == Outcome::Better
    };
    let clear = entrants[0].passed_all() && count > 1 && shown.iter().all(is_beaten);
    let earlier = || (0..count).filter(|&at| entrants[at].earlier);
    if let (Some(best), Some(last)) =
        (earlier().next(), earlier().max_by_key(|&at| entrants[at].run))
    {
        let own = entrants.iter().position(|it| !it.earlier).expect("one has just run");
        shown = vec![comparer.compare(own, last, 1)];
        shown.extend((best != last).then(|| comparer.compare(own, best, versions)));
    }
    shown.retain(|it| it.difference.cases > 0);
    (shown, clear)
}

/// A stored run, to be had back.
#[derive(Debug, Clone, Copy)]
pub enum Earlier {
    /// On the job's cases, of those that passed them all and have a source.
    Best,
    Number(u32),
}

impl Earlier {
    pub fn find(
        self,
        job: &Job,
        root: &Path,
        context: Context,
        warnings: &mut Warnings,
    ) -> Result<(RunHistory, StoredRun)> {
        let recorder = Recorder::new(job, Some(root), context, warnings);
        let (id, mut runs) = (escape(&job.problem.id), stored_runs(&recorder, warnings)?);
        runs.retain(|run| !run.files.is_empty());
        let (number, lack) = match self {
            Self::Number(number) => (Some(number), format!("run {number} with a source")),
            Self::Best => {
                let versions = one_a_version(on_cases(&case_list(job, &recorder), &runs));
                let best = versions.first().filter(|it| it.passed_all());
                (best.and_then(|it| it.run), "run that passed all these cases".to_owned())
            }
        };
        let run = runs.into_iter().find(|run| Some(run.number) == number);
        recorder.history.zip(run).ok_or_else(|| {
            Error::new(format!("the history of `{id}` has no {lack}"))
                .help("`rank` with no file lists the runs, and --case narrows the cases")
        })
    }
}

fn stored_runs(recorder: &Recorder, warnings: &mut Warnings) -> Result<Vec<StoredRun>> {
    let mut runs = recorder.history.as_ref().map_or(Ok(Vec::new()), |it| it.runs(warnings))?;
    runs.retain(|run| run.objective == recorder.job.problem.objective);
    // Reading the best scores has met the same files.
    let mut seen = HashSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
    Ok(runs)
}

fn case_list<'a>(job: &'a Job, recorder: &'a Recorder) -> CaseList<'a> {
    let cases = job.cases.iter().map(|it| (it.name.as_str(), recorder.inputs[&it.name].as_str()));
    let bests = recorder.bests.clone().or(job.problem.objective.map(Bests::new));
    CaseList { cases: cases.collect(), bests, time_limit: job.limits.time }
}

/// The runs that have some of the cases.
fn on_cases<'a>(list: &CaseList, runs: &'a [StoredRun]) -> Vec<(&'a StoredRun, Entrant)> {
    let all = runs.iter().map(|run| (run, list.entrant(run, true)));
    all.filter(|(_, it)| it.passed + it.failed > 0).collect()
}

/// Best first. Of the runs of one source, the last that has the most cases stands for it: the
/// luckiest would favour what was run most often.
fn one_a_version(mut runs: Vec<(&StoredRun, Entrant)>) -> Vec<Entrant> {
    runs.sort_by_key(|(run, it)| std::cmp::Reverse((it.passed + it.failed, run.number)));
    let mut seen = HashSet::new();
    runs.retain(|&(run, _)| {
        seen.insert((&run.files, run.files.is_empty().then_some(&run.solution)))
    });
    let mut versions = Vec::from_iter(runs.into_iter().map(|(_, entrant)| entrant));
    sort(&mut versions);
    versions
}

fn warn_of_other_tools(earlier: &[(&StoredRun, Entrant)], tools: &str, warnings: &mut Warnings) {
    let others = earlier.iter().filter(|(run, _)| run.objective.is_some() && run.tools != tools);
    if let others @ 1.. = others.count() {
        warnings.push(format!(
            "another checker or interactor scored {}; if the scoring has changed, remove the \
             problem's folder in .judge/history",
            count(others, "earlier run")
        ));
    }
}

fn failure((subject, results): SubjectResults) -> Option<String> {
    let first = results.iter().find(|result| !result.passed())?;
    Some(match &subject.build_message {
        Some(message) => format!("{}: {message}", first.verdict),
        None => format!("{} on {}: {}", first.verdict, escape(&first.case), first.message),
    })
}

fn past_run((run, entrant): (&StoredRun, &Entrant)) -> PastRun {
    let Entrant { passed, failed, cpu_ms, .. } = *entrant;
    let relative = entrant.totals.as_ref().and_then(|it| it.relative);
    let solution = run.solution.clone();
    PastRun { run: run.number, time: run.time, solution, passed, failed, relative, cpu_ms }
}
