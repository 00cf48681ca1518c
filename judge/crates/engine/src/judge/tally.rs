//! Collects what the workers find, and tells the listener.

use std::collections::HashMap;

use judge_model::{CaseResult, Error, Event, Subject, Totals, Verdict};
use judge_process::Cancel;

use super::case::trouble;
use super::setup::Unbuilt;
use crate::context::Context;
use crate::plan::{Job, Options};
use crate::score::{Grader, score};

/// About the solution with this index.
pub enum News {
    Built(usize, Result<(), Unbuilt>),
    /// With the case's index, and the key under which the result can be reused.
    Judged(usize, usize, Box<CaseResult>, Option<String>),
    /// The case with this index is not needed.
    Skipped(usize, usize),
}

pub type Keyed = (CaseResult, Option<String>);

/// Adds evidence to the results of the solution with this index, before they are shown.
pub type Explain<'a> = &'a dyn Fn(usize, &mut [Keyed]);

pub struct Tally<'a> {
    explain: Explain<'a>,
    context: Context<'a>,
    fail_fast: bool,
    stop: &'a Cancel,
    /// The first failure under `--fail-fast` has come, so what follows is dropped.
    closed: bool,
    /// The job of each subject, and how many of its cases are still to come.
    jobs: Vec<(&'a Job, usize)>,
    subjects: Vec<Subject>,
    slots: Vec<Vec<Option<Keyed>>>,
    /// The results of the subjects that have been reported, which are the first so many.
    reported: Vec<Vec<Keyed>>,
    /// By problem.
    graders: HashMap<&'a str, Grader>,
    /// A grader's failure, which ends the run.
    error: Option<Error>,
}

impl<'a> Tally<'a> {
    pub fn new(
        jobs: &'a [Job],
        options: Options,
        context: Context<'a>,
        stop: &'a Cancel,
        explain: Explain<'a>,
    ) -> Self {
        let subjects: Vec<Subject> = jobs.iter().flat_map(Job::subjects).collect();
        let slots = subjects.iter().map(|subject| vec![None; subject.cases]).collect();
        let jobs = jobs.iter().flat_map(|job| vec![(job, job.cases.len()); job.solutions.len()]);
        let (jobs, fail_fast, reported) = (jobs.collect(), options.fail_fast, Vec::new());
        Self {
            explain,
            context,
            fail_fast,
            stop,
            closed: false,
            jobs,
            subjects,
            slots,
            reported,
            graders: HashMap::new(),
            error: None,
        }
    }

    /// Before any case runs, so that a grader that does not build is told at once.
    pub fn build_graders(&mut self) -> judge_model::Result<()> {
        for (Job { problem, .. }, _) in &self.jobs {
            if !self.graders.contains_key(problem.id.as_str()) {
                let grader = Grader::build(problem, self.context)?;
                self.graders.extend(grader.map(|grader| (problem.id.as_str(), grader)));
            }
        }
        Ok(())
    }

    pub fn take(&mut self, news: News) {
        match news {
            _ if self.closed => {}
            News::Judged(index, at, result, key) => self.record(index, at, *result, key),
            News::Skipped(index, at) => {
                let (job, left) = &mut self.jobs[index];
                self.subjects[index].not_run.push(job.cases[at].name.clone());
                *left -= 1;
            }
            News::Built(index, Ok(())) => {
                (self.context.listener)(Event::built(&self.subjects[index]))
            }
            News::Built(index, Err(unbuilt)) => self.fail(index, unbuilt),
        }
        while self.jobs.get(self.reported.len()).is_some_and(|(_, left)| *left == 0) {
            self.report_next();
        }
    }

    /// How many results are still to come, of the solution that is reported next.
    pub fn left(&self) -> usize {
        self.jobs.get(self.reported.len()).map_or(0, |(_, left)| *left)
    }

    pub fn finish(mut self) -> judge_model::Result<(Vec<Subject>, Vec<Vec<Keyed>>)> {
        (self.reported.len()..self.subjects.len()).for_each(|_| self.report_next());
        self.error.map_or(Ok((self.subjects, self.reported)), Err)
    }

    /// Gives every case the verdict of the build.
    fn fail(&mut self, index: usize, unbuilt: Unbuilt) {
        let (result, message) = match unbuilt {
            Unbuilt::Rejected(message) => {
                let is_error = |line: &&str| line.to_lowercase().contains("error");
                let first = message.lines().find(is_error).or(message.lines().next());
                (
                    CaseResult::new("", Verdict::CompileError, first.unwrap_or_default().trim()),
                    message,
                )
            }
            Unbuilt::Trouble(error) => (trouble("", &error), error.to_string()),
        };
        self.subjects[index].build_message = Some(message);
        (self.context.listener)(Event::built(&self.subjects[index]));
        for (at, case) in self.jobs[index].0.cases.iter().enumerate() {
            self.record(index, at, CaseResult { case: case.name.clone(), ..result.clone() }, None);
        }
    }

    fn record(&mut self, index: usize, at: usize, mut result: CaseResult, key: Option<String>) {
        result.problem.clone_from(&self.subjects[index].problem);
        result.solution.clone_from(&self.subjects[index].solution);
        if self.fail_fast && !result.passed() {
            self.closed = true;
            self.stop.set();
        }
        (self.context.listener)(Event::Result(result.clone()));
        self.slots[index][at] = Some((result, key));
        self.jobs[index].1 -= 1;
    }

    fn report_next(&mut self) {
        let index = self.reported.len();
        let mut keyed: Vec<Keyed> =
            std::mem::take(&mut self.slots[index]).into_iter().flatten().collect();
        super::reasons::advise_one_tolerance(keyed.iter_mut().map(|(result, _)| result));
        (self.explain)(index, &mut keyed);
        let results: Vec<CaseResult> = keyed.iter().map(|(result, _)| result.clone()).collect();
        let subject = &mut self.subjects[index];
        subject.totals = Totals::of(results.iter().filter_map(CaseResult::value));
        if let Some((grader, root)) =
            self.graders.get(&*subject.problem).zip(subject.groups.as_mut())
            && let Err(error) = grader.grade(root, &results, self.context)
            && !self.context.cancel.is_set()
        {
            self.error.get_or_insert(error);
            self.closed = true;
            self.stop.set();
        }
        subject.score = subject.groups.as_ref().map(|root| score(root, &results));
        (self.context.listener)(Event::Judged { subject: subject.clone(), results });
        self.reported.push(keyed);
    }
}
