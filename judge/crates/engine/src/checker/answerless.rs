//! Asks a checker about a case that has no answer file.
//!
//! Some checkers need no answer, and some would accept or reject anything beside an empty one.
//! Only asking again, with another answer, tells them apart.

use std::fs;

use judge_model::{FileContext, Program, Result};
use judge_process::{Ending, Launcher};

use super::call::{Call, Ruling};
use super::score::Role;

/// A number, so that a checker can read it, and one that is hardly ever right.
const UNLIKELY_ANSWER: &str = "-987654321\n";

impl Call<'_> {
    /// `self.answer` is empty. `None` means that the ruling would depend on the answer. The flag
    /// is unset if the checker failed on the other answer, so that this is not known.
    pub fn check_without_answer(
        &self,
        launcher: &mut Launcher,
        checker: &Program,
    ) -> Result<(Option<Ruling>, bool)> {
        let (run, stdout) = self.run(launcher, checker)?;
        let first = self.ruling(Role::Checker, &run, &stdout);
        if let Ok(Ruling::Accepted(_) | Ruling::Scored(..)) = first {
            let answer = launcher.scratch().join("unlikely-answer");
            fs::write(&answer, UNLIKELY_ANSWER).on("write", &answer)?;
            let second = Call { answer: &answer, ..*self }.check(launcher, checker);
            let stands = |first: &Ruling| second.as_ref().ok().is_none_or(|it| alike(first, it));
            return Ok((first.ok().filter(stands), second.is_ok()));
        }
        match (first, Call { answer: self.output, ..*self }.check(launcher, checker)) {
            (Ok(rejected), Ok(Ruling::Rejected(_)) | Err(_)) => Ok((Some(rejected), true)),
            // Status 3 is testlib's for an answer that it cannot make sense of.
            (Err(error), Err(_)) if run.ending != Ending::Exited(3) => Err(error),
            _ => Ok((None, true)),
        }
    }
}

fn alike(first: &Ruling, second: &Ruling) -> bool {
    match (first, second) {
        (Ruling::Scored(first, _), Ruling::Scored(second, _)) => first == second,
        (Ruling::Accepted(_), Ruling::Accepted(_)) => true,
        _ => false,
    }
}
