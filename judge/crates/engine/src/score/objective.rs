//! A case's score under an objective: every valid output is AC, and must have one.

use judge_model::{CaseResult, CaseScore, Error, Protocol, Result};

/// Settles a pass.
pub fn settle(result: CaseResult, protocol: Protocol) -> Result<CaseResult> {
    let cause = match result.score {
        Some(CaseScore::Value(_)) => return Ok(result),
        Some(_) => "the output got a share of a score, but under `objective` there is no maximum",
        None => "the output got no score, which `objective` needs",
    };
    Err(Error::new(cause).help(match protocol {
        Protocol::Testlib => {
            "a checker or interactor prints `points X` and exits 7; for one that prints \
             `Score = N`, set `protocol = \"ahc\"`"
        }
        Protocol::Kattis => "a checker or interactor writes it to score.txt",
        Protocol::Ahc => "set `checker` to the contest's vis, or `interactor` to its tester",
    }))
}
