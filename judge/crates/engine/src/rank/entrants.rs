//! Lays runs out on one list of cases, and puts them in order.

use std::collections::HashMap;
use std::time::Duration;

use judge_load::store::{Bests, StoredCase, StoredRun};
use judge_model::{Totals, Verdict};

use super::ranking::{Cell, Entrant};

/// The cases that runs are ranked on.
pub struct CaseList<'a> {
    /// The name of each, and the digest of its input.
    pub cases: Vec<(&'a str, &'a str)>,
    /// If there is an objective.
    pub bests: Option<Bests>,
    pub time_limit: Duration,
}

impl CaseList<'_> {
    pub fn entrant(&self, run: &StoredRun, earlier: bool) -> Entrant {
        // Cases may share an input, so one of the same name comes first.
        let mut stored = HashMap::new();
        for case in &run.cases {
            let keys = [Some(case.case.as_str()), None].map(|name| (name, case.input.as_str()));
            stored.extend(keys.map(|key| (key, case)));
        }
        let results = Vec::from_iter(self.cases.iter().map(|&(name, input)| {
            let twin = || stored.get(&(None, input)).filter(|_| earlier);
            Some(self.cell(stored.get(&(Some(name), input)).or_else(twin)?))
        }));
        let cells = || results.iter().flatten();
        let (ran, passed) = (cells().count(), cells().filter(|it| it.passed()).count());
        let cpu_ms = cells().map(|it| it.cpu_ms).sum::<f64>() + 0.0;
        let shortfall = cells().map(|it| it.shortfall).sum::<f64>() / ran.max(1) as f64;
        let totals = Totals::of(cells().filter_map(|it| it.score.as_ref()));
        Entrant {
            name: if earlier { format!("run {}", run.number) } else { run.solution.clone() },
            solution: run.solution.clone(),
            run: Some(run.number).filter(|number| *number > 0),
            earlier,
            passed,
            failed: ran - passed,
            failure: None,
            totals: totals.map(|it| Totals { relative: Some(1.0 - shortfall), ..it }),
            cpu_ms,
            loss: if self.bests.is_some() { shortfall } else { cpu_ms },
            results,
        }
    }

    fn cell(&self, stored: &StoredCase) -> Cell {
        let rounds_ms = Vec::from_iter(stored.cpu_us.iter().map(|&time| time as f64 / 1e3));
        let mut sorted = stored.cpu_us.clone();
        sorted.sort_unstable();
        // An earlier run may have had more time than there is now.
        let is_slow = sorted.last().is_some_and(|&it| Duration::from_micros(it) > self.time_limit);
        let verdict = match stored.verdict {
            Verdict::Accepted if is_slow => Verdict::TimeLimit,
            verdict => verdict,
        };
        let score = stored.score.clone().filter(|_| verdict == Verdict::Accepted);
        let shortfall = self.bests.as_ref().zip(score.as_ref()).map(|(bests, score)| {
            bests.objective.shortfall(score, bests.of(&stored.input).unwrap_or(score))
        });
        Cell {
            verdict,
            score,
            relative: shortfall.map(|it| 1.0 - it),
            cpu_ms: sorted.get(sorted.len() / 2).map_or(0.0, |&time| time as f64 / 1e3),
            rounds_ms,
            shortfall: shortfall.unwrap_or(1.0),
        }
    }
}

/// Best first. One that fails or lacks a case comes after all that passed more.
pub fn sort(entrants: &mut [Entrant]) {
    entrants.sort_by(|a, b| b.passed.cmp(&a.passed).then(a.loss.total_cmp(&b.loss)));
}
