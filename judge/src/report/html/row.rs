//! What every part of the page is drawn from.

use judge_model::{CaseResult, Subject, Verdict, Verification};

/// One solution on the page.
pub struct SolutionRow<'a> {
    /// Its place in the report, from which its anchors are made.
    pub number: usize,
    pub subject: &'a Subject,
    pub results: &'a [CaseResult],
    /// Its problem's, under `verify`.
    pub verification: Option<&'a Verification>,
}

impl SolutionRow<'_> {
    /// The results that have a time.
    pub fn measured(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().filter(|result| !result.wall.is_zero())
    }
}

/// The class that colours something as good or bad.
pub fn colour(good: bool) -> Verdict {
    if good { Verdict::Accepted } else { Verdict::WrongAnswer }
}
