//! Holds a checker's score to the rules of the case's group. Less than the full score is WA, so
//! that nothing can take it for a pass.

use std::collections::HashMap;

use judge_model::{
    CaseResult, CaseScore, Error, Group, Points, Problem, Protocol, Result, ScorePolicy, Verdict,
    falls_short,
};

use super::objective;

/// Each case's policy and points, in the group where it is worth most. `None` is no scores.
pub struct Worths<'a>(Option<HashMap<&'a str, (ScorePolicy, f64)>>);

impl<'a> Worths<'a> {
    pub fn new(root: Option<&'a Group>) -> Self {
        let mut worths = HashMap::new();
        for group in root.iter().flat_map(|root| root.all()) {
            for (case, points) in group.cases() {
                if worths.get(case).is_none_or(|&(_, most)| most <= points) {
                    worths.insert(case, (group.score_policy, points));
                }
            }
        }
        Self(root.map(|_| worths))
    }

    pub fn of(&self, case: &str) -> (ScorePolicy, f64) {
        let place = self.0.as_ref().and_then(|worths| worths.get(case).copied());
        place.unwrap_or((ScorePolicy::Bounded, 0.0))
    }

    /// Settles a result whose output the checker has accepted, with or without a score.
    pub fn settle(&self, mut result: CaseResult, problem: &Problem) -> Result<CaseResult> {
        if !result.passed() {
            return Ok(CaseResult { score: None, ..result });
        }
        let protocol = problem.judging.protocol;
        if problem.objective.is_some() {
            return objective::settle(result, protocol);
        }
        if let Some(CaseScore::Value(value)) = &result.score {
            result.score = Some(CaseScore::Points(value.to_f64()));
        }
        let is_kattis = protocol == Protocol::Kattis;
        let (policy, worth) = self.of(&result.case);
        let refuse = |cause: String| Err(Error::new(format!("the checker {cause}")));
        let Some(given) = result.score.clone() else {
            return match policy {
                ScorePolicy::Required => {
                    refuse("gave no score, which this case must have".to_owned())
                }
                _ => Ok(result),
            };
        };
        let points = Points(given.of(worth));
        let no_points = (points.0 == 0.0 && !is_kattis).then(|| "0 points".to_owned());
        let shortfall = match (&given, policy) {
            (_, ScorePolicy::Forbidden) => {
                return refuse("gave a score, but the case is judged pass or fail".to_owned());
            }
            (_, ScorePolicy::Ignored) if is_kattis => {
                return Ok(CaseResult { score: None, ..result });
            }
            (CaseScore::Share(_), ScorePolicy::Required) => {
                return refuse("gave a share of the score, but the case has no maximum".to_owned());
            }
            (_, ScorePolicy::Required) => no_points,
            (CaseScore::Share(share), _) => {
                (*share < 1.0).then(|| format!("{}% of the score", Points(share * 100.0)))
            }
            (CaseScore::Points(_), _) if self.0.is_none() => {
                let remedy =
                    "to score the problem, give it [[groups]] in problem.toml, or an `objective`";
                if is_kattis {
                    return refuse("wrote score.txt, but the problem has no scores".to_owned())
                        .map_err(|error| error.help(remedy));
                }
                let mut result = reject(result, &format!("{points} points, of no known maximum"));
                result.add_hint(remedy);
                return Ok(CaseResult { score: None, ..result });
            }
            _ if points.0 < 0.0 => return refuse(format!("gave a negative score, {points}")),
            // A checker seldom knows that a case is a sample, which is worth nothing.
            _ if worth == 0.0 => no_points,
            _ if falls_short(worth, points.0) => {
                return refuse(format!(
                    "gave {points} points, but the case is worth {}",
                    Points(worth)
                ));
            }
            _ => falls_short(points.0, worth)
                .then(|| format!("{points} of {} points", Points(worth))),
        };
        let result = match shortfall {
            Some(shortfall) => reject(result, &shortfall),
            None => result,
        };
        // Under testlib, no points is how a checker that scores says that an output is wrong.
        let is_wrong = !is_kattis && !result.passed() && given.of(1.0) == 0.0;
        Ok(CaseResult { score: result.score.filter(|_| !is_wrong), ..result })
    }
}

fn reject(result: CaseResult, shortfall: &str) -> CaseResult {
    let message = match result.message.as_str() {
        "" => format!("the checker gives {shortfall}"),
        said => format!("the checker gives {shortfall}: {said}"),
    };
    CaseResult { verdict: Verdict::WrongAnswer, message, ..result }
}
