//! Whether a rehearsal lets the file go on. What could not be checked is not a failure.

use std::path::Path;

use judge_model::text::{escape, shown};
use judge_model::{
    Bytes, CaseResult, Error, Problem, Report, Result, Side, Status, Verdict, count,
};

use super::args::Args;
use crate::report;

/// Samples are tiny, so this much there is megabytes on the site's cases.
const MUCH_STDERR: Bytes = Bytes(1024);
const SITE_DIFFERS: &str =
    "If `run` passes, the online judge's flags or edition make the difference.";

pub struct Gate<'a> {
    args: &'a Args,
    has_checker: bool,
}

/// Why a case did not pass.
#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    NoAnswer,
    /// The output is not the answer, and no checker can say whether it is right too.
    OtherOutput,
    Failure,
}

impl<'a> Gate<'a> {
    pub fn new(args: &'a Args, problem: &Problem) -> Result<Self> {
        let has_checker = !problem.needs_answers();
        if args.many_answers && has_checker {
            return Err(Error::new(format!(
                "--many-answers does not apply: `{}` has a checker or an interactor",
                problem.id
            ))
            .help("leave it out; --force sends a file that fails"));
        }
        Ok(Self { args, has_checker })
    }

    /// `Passed` if the file may go; it tells the user why not. There is no report without cases.
    pub fn decide(&self, rehearsal: Option<&Report>, file: &Path) -> Status {
        let status = rehearsal.map_or(Status::Trouble, Report::status);
        if status == Status::Interrupted {
            return status;
        }
        let results = rehearsal.map_or(&[][..], |report| &report.results);
        warn_of_stderr(results);
        if status == Status::Passed {
            return status;
        }
        if self.args.force {
            report::warn("the file has not passed here; going on because of --force");
            return Status::Passed;
        }

        let obstacles: Vec<Obstacle> = results.iter().filter_map(|it| self.obstacle(it)).collect();
        let has_all_run = rehearsal.is_some_and(|report| report.summary.skipped == 0);
        if !has_all_run || obstacles.is_empty() || obstacles.contains(&Obstacle::Failure) {
            if status == Status::Failed {
                report::note(SITE_DIFFERS);
            }
            let file = shown(file);
            report::note(&format!(
                "Nothing was sent: {file} has not passed. --force sends it anyway."
            ));
            return status;
        }

        let cases = |kind| obstacles.iter().filter(|&&it| it == kind).count();
        let (unanswered, differing) = (cases(Obstacle::NoAnswer), cases(Obstacle::OtherOutput));
        let mut decision = Status::Passed;
        if unanswered > 0 && !self.args.allow_unchecked {
            report::note(&format!(
                "Nothing was sent: there is no answer for {}. Add one, or give --allow-unchecked.",
                count(unanswered, "case")
            ));
            decision = status;
        }
        if differing > 0 && !self.args.many_answers {
            report::note(SITE_DIFFERS);
            report::note(&format!(
                "Nothing was sent: the output is not the answer in {}. If the problem has many right \
                 answers, write a checker or give --many-answers. --force sends it whatever fails.",
                count(differing, "case")
            ));
            decision = status;
        }
        if decision == Status::Passed {
            let cases = count(obstacles.len(), "case");
            report::warn(&format!("going on, though nothing has checked the output of {cases}"));
        }
        decision
    }

    fn obstacle(&self, result: &CaseResult) -> Option<Obstacle> {
        // Silence is not another right answer, nor is an output whose fault has been found.
        let difference = result.details.as_ref().and_then(|it| it.difference.as_ref());
        let mut lines = difference.iter().flat_map(|it| &it.diff);
        let is_plausible = lines.any(|line| line.side != Side::Answer && !line.text.is_empty())
            && result.diagnosis.is_none();
        Some(match result.verdict {
            Verdict::Accepted => return None,
            Verdict::Unchecked => Obstacle::NoAnswer,
            Verdict::WrongAnswer if is_plausible && !self.has_checker => Obstacle::OtherOutput,
            _ => Obstacle::Failure,
        })
    }
}

fn warn_of_stderr(results: &[CaseResult]) {
    let most = results.iter().filter_map(|it| Some((it.stderr_size?, &it.case))).max();
    if let Some((size, case)) = most.filter(|(size, _)| *size > MUCH_STDERR) {
        report::warn(&format!(
            "it writes {size} to stderr on case {}: on the site's larger cases that costs time, \
             and may count as output",
            escape(case)
        ));
    }
}
