//! Holds a checker's score to the rules of the case's group. Less than the full score is WA, so
//! that nothing can take it for a pass.

use judge_model::{
    CaseResult, CaseScore, Error, Group, Points, Problem, Protocol, Result, ScorePolicy, Verdict,
    falls_short,
};

/// Settles a result whose output the checker has accepted, with or without a score.
pub fn settle(result: CaseResult, problem: &Problem) -> Result<CaseResult> {
    if !result.passed() {
        return Ok(CaseResult { score: None, ..result });
    }
    let is_kattis = problem.judging.protocol == Protocol::Kattis;
    let place = problem.scoring.as_ref().and_then(|root| place(root, &result.case));
    let (score_policy, worth) = place.unwrap_or((ScorePolicy::Bounded, 0.0));
    let refuse = |cause: String| Err(Error::new(format!("the checker {cause}")));
    let Some(given) = result.score else {
        return match score_policy {
            ScorePolicy::Required => refuse("gave no score, which this case must have".to_owned()),
            _ => Ok(result),
        };
    };
    let points = Points(given.of(worth));
    let no_points = (points.0 == 0.0 && !is_kattis).then(|| "0 points".to_owned());
    let shortfall = match (given, score_policy) {
        (_, ScorePolicy::Forbidden) => {
            return refuse("gave a score, but the case is judged pass or fail".to_owned());
        }
        (_, ScorePolicy::Ignored) if is_kattis => return Ok(CaseResult { score: None, ..result }),
        (CaseScore::Share(_), ScorePolicy::Required) => {
            return refuse("gave a share of the score, but the case has no maximum".to_owned());
        }
        (_, ScorePolicy::Required) => no_points,
        (CaseScore::Share(share), _) => {
            (share < 1.0).then(|| format!("{}% of the score", Points(share * 100.0)))
        }
        (CaseScore::Points(_), _) if problem.scoring.is_none() => {
            let remedy = "to score the problem, give it [[groups]] in problem.toml";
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
        _ => falls_short(points.0, worth).then(|| format!("{points} of {} points", Points(worth))),
    };
    let result = match shortfall {
        Some(shortfall) => reject(result, &shortfall),
        None => result,
    };
    // Under testlib, no points is how a checker that scores says that an output is wrong.
    let is_wrong = !is_kattis && !result.passed() && given.of(1.0) == 0.0;
    Ok(CaseResult { score: result.score.filter(|_| !is_wrong), ..result })
}

fn reject(result: CaseResult, shortfall: &str) -> CaseResult {
    let message = match result.message.as_str() {
        "" => format!("the checker gives {shortfall}"),
        said => format!("the checker gives {shortfall}: {said}"),
    };
    CaseResult { verdict: Verdict::WrongAnswer, message, ..result }
}

/// The score_policy and the points of `case`, in the group where it is worth most.
fn place(root: &Group, case: &str) -> Option<(ScorePolicy, f64)> {
    let places = root.all().into_iter().flat_map(|group| {
        let own = group.cases().filter(|(name, _)| *name == case);
        own.map(|(_, points)| (group.score_policy, points))
    });
    places.max_by(|a, b| a.1.total_cmp(&b.1))
}
