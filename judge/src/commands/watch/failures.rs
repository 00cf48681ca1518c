//! The cases that did not pass when they last ran, so that they can go first.

use std::collections::{HashMap, HashSet};

use judge_engine::plan::Plan;
use judge_model::Report;

#[derive(Clone, Default)]
pub struct Failures(HashMap<String, HashSet<String>>);

impl Failures {
    pub fn remember(&mut self, report: &Report) {
        // A solution that does not build says nothing new about its cases.
        for (subject, results) in report.by_subject().filter(|it| it.0.build_message.is_none()) {
            let cases = self.0.entry(subject.problem.clone()).or_default();
            for result in results {
                _ = match result.passed() {
                    true => cases.remove(&result.case),
                    false => cases.insert(result.case.clone()),
                };
            }
        }
    }

    pub fn has(&self, id: &str) -> bool {
        self.0.get(id).is_some_and(|cases| !cases.is_empty())
    }

    /// The engine starts failed cases first by itself, except under `--fail-fast`.
    pub fn order_cases(&self, plan: &mut Plan) {
        for job in plan.jobs.iter_mut().filter(|_| plan.options.fail_fast) {
            if let Some(failed) = self.0.get(&job.problem.id) {
                job.cases.sort_by_key(|case| !failed.contains(&case.name));
            }
        }
    }
}
