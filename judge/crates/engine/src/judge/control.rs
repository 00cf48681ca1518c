//! A pass by a checker or interactor is worth something only if that tool can say no. So it is also
//! given an output that cannot be right, as a control.

use std::fs;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use judge_model::{Case, CaseResult, FileContext, Limits, Reason, Result, Verdict};

use super::case::{Basis, Worker};
use super::outputs;
use super::setup::{Setup, Solver};

/// It starts with a word, which no number, and no answer of yes or no, can be read from.
pub const GARBAGE: &str = "#garbage? ~no{answer}looks|like^this\n-99999999999999999999999 %s nan\n";

impl Worker<'_> {
    /// An error is the judge's own trouble, or a cancellation. The caller holds a slot.
    pub fn judge(&mut self, setup: &Setup, case: &Case) -> Result<CaseResult> {
        let started = Instant::now();
        let folder = setup.outputs.filter(|_| matches!(setup.solver, Solver::Program(_)));
        let keeping = folder.map(|folder| (self.launcher.scratch().join("output"), folder));
        keeping.iter().for_each(|(earlier, _)| _ = fs::remove_file(earlier));
        let judged = self.judge_once(setup, case);
        let (mut result, basis) = judged.inspect_err(|_| self.launcher.is_sound = false)?;
        keeping.iter().for_each(|(output, folder)| outputs::keep(output, folder, &mut result));
        let is_proven =
            basis == Basis::Answer || (basis == Basis::Tool && setup.can_reject.load(SeqCst));
        if !result.is_valid() || is_proven || matches!(setup.solver, Solver::File(_)) {
            return Ok(result);
        }
        // A tool that loops on garbage has not accepted it, and is not worth waiting for.
        let time = setup.tool_limits.time.min(started.elapsed() * 4 + Duration::from_secs(1));
        let setup = &Setup { tool_limits: Limits { time, ..setup.tool_limits }, ..setup.clone() };
        let (verdict, message, hint) = match basis {
            Basis::NoAnswer if self.accepts(setup, case, GARBAGE)? => (
                Verdict::Unchecked,
                "there is no answer file, and without one the checker accepts garbage too",
                "add the answer",
            ),
            Basis::NothingWritten if self.accepts(setup, case, "")? => (
                Verdict::WrongAnswer,
                "the interactor wrote nothing to its output file, but the answer is not empty",
                "it also accepts a solution that says nothing, so it is no judge by itself",
            ),
            _ if self.can_reject(setup, case)? => return Ok(result),
            // As a cost, it would be the best score of all.
            _ if result.value().is_some_and(|score| score.to_f64() == 0.0) => (
                Verdict::WrongAnswer,
                "it scores 0, and garbage is not rejected either",
                "if 0 can be a valid score, have invalid outputs rejected",
            ),
            // A problem may mean that, so it is no failure.
            _ => {
                let tool = if setup.interactor.is_some() { "interactor" } else { "checker" };
                result.warnings.push(format!("the {tool} accepts garbage too"));
                return Ok(CaseResult { reason: Some(Reason::Unproven), ..result });
            }
        };
        Ok(CaseResult { verdict, score: None, message: format!("{message}\n{hint}"), ..result })
    }

    /// On one case, such as one where nothing is to be printed, any output may be right.
    fn can_reject(&mut self, setup: &Setup, case: &Case) -> Result<bool> {
        // Where a package's tests are generated, those that were not chosen have no files.
        let others = setup.problem.cases.iter().rev().filter(|other| other.input.is_file());
        for case in [case].into_iter().chain(others.take(2)) {
            if setup.can_reject.load(SeqCst) || !self.accepts(setup, case, GARBAGE)? {
                setup.can_reject.store(true, SeqCst);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn accepts(&mut self, setup: &Setup, case: &Case, output: &str) -> Result<bool> {
        let file = self.launcher.scratch().join("control");
        fs::write(&file, output).on("write", &file)?;
        let judged = self.judge_once(&Setup { solver: Solver::File(file), ..setup.clone() }, case);
        self.launcher.cancel.check()?;
        Ok(judged.is_ok_and(|(result, _)| result.passed()))
    }
}
