//! A solution's score, as a pure function of the groups and the results.

use std::collections::{HashMap, HashSet};

use judge_model::{
    Acceptance, Aggregation, CaseResult, Group, Member, Score, ScorePolicy, rounded,
};

pub fn score(root: &Group, results: &[CaseResult]) -> Score {
    let conclusive = results.iter().filter(|result| result.is_conclusive());
    let results = conclusive.map(|result| (result.case.as_str(), result)).collect();
    let mut scorer = Scorer { results, failed: HashSet::new(), open: HashSet::new() };
    scorer.failed = tainted(root, |case| scorer.judged(case).is_some_and(|it| !it.passed()));
    scorer.open = tainted(root, |case| scorer.judged(case).is_none());
    scorer.group(root).0
}

/// The groups that hold a case which is `bad`, or require such a group however indirectly.
fn tainted(root: &Group, bad: impl Fn(&str) -> bool) -> HashSet<&str> {
    let (mut dependents, mut stack) = (HashMap::<&str, Vec<&str>>::new(), Vec::new());
    for group in root.all() {
        group.requires.iter().for_each(|it| dependents.entry(it).or_default().push(&group.name));
        stack.extend(cases_below(group).any(&bad).then_some(group.name.as_str()));
    }
    let mut found = HashSet::new();
    while let Some(name) = stack.pop() {
        found.insert(name);
        stack.extend(dependents.remove(name).unwrap_or_default());
    }
    found
}

fn cases_below(group: &Group) -> impl Iterator<Item = &str> {
    group.all().into_iter().flat_map(Group::cases).map(|(name, _)| name)
}

struct Scorer<'a> {
    results: HashMap<&'a str, &'a CaseResult>,
    /// The groups that cannot be met, and those of which that is not known yet.
    failed: HashSet<&'a str>,
    open: HashSet<&'a str>,
}

/// What a member brings to its group.
#[derive(Clone, Copy)]
struct Contribution {
    points: f64,
    accepted: bool,
    in_full: bool,
}

impl Scorer<'_> {
    fn judged(&self, case: &str) -> Option<&CaseResult> {
        self.results.get(case).copied()
    }

    fn case(&self, group: &Group, name: &str, worth: f64) -> Option<Contribution> {
        let result = self.judged(name)?;
        let points = match &result.score {
            Some(given) if group.score_policy == ScorePolicy::Required => given.of(worth),
            // The case may be worth more in another group.
            Some(given) if !result.passed() => given.of(worth).min(worth),
            _ if result.passed() => worth,
            _ => group.failed_score,
        };
        Some(Contribution { points, accepted: result.is_valid(), in_full: result.passed() })
    }

    fn group(&self, group: &Group) -> (Score, Option<Contribution>) {
        let mut score =
            Score { name: group.name.clone(), ignored: group.ignored, ..Score::default() };
        let (mut parts, mut bests) = (Vec::new(), Vec::new());
        let mut stopped = false;
        for member in &group.members {
            let (part, best) = match member {
                Member::Case { name, points } => {
                    let best = (group.score_policy != ScorePolicy::Required).then_some(*points);
                    (self.case(group, name, *points), best)
                }
                Member::Group(inner) => {
                    let (inner_score, part) = self.group(inner);
                    let best = inner_score.best;
                    score.groups.push(inner_score);
                    if inner.ignored {
                        continue;
                    }
                    (part, best)
                }
            };
            bests.push(best);
            if !stopped {
                parts.push(part);
                stopped = group.stops_at_failure && part.is_some_and(|part| !part.accepted);
            }
        }
        let bests: Option<Vec<f64>> = bests.into_iter().collect();
        let best = group.best.or(bests.map(|bests| aggregate(group, &bests)));

        let parts: Option<Vec<Contribution>> = parts.into_iter().collect();
        let mut whole = parts.map(|parts| combine(group, &parts));
        if let Some(name) = group.requires.iter().find(|name| self.failed.contains(name.as_str())) {
            score.blocked_by = Some(name.clone());
            whole = Some(Contribution { points: 0.0, accepted: false, in_full: false });
        } else if group.requires.iter().any(|name| self.open.contains(name.as_str())) {
            whole = None;
        }

        let cases: HashSet<&str> = cases_below(group).collect();
        score.cases = cases.len();
        score.passed =
            cases.iter().filter(|name| self.judged(name).is_some_and(CaseResult::passed)).count();
        score.points = whole.map(|whole| rounded(whole.points));
        score.best = best.map(rounded);
        (score, whole)
    }
}

fn combine(group: &Group, parts: &[Contribution]) -> Contribution {
    let in_full = parts.iter().all(|part| part.in_full);
    let points = aggregate(group, &parts.iter().map(|part| part.points).collect::<Vec<_>>());
    let points = match group.aggregation {
        Aggregation::PassFail if in_full => group.best.unwrap_or(points),
        Aggregation::PassFail => 0.0,
        _ => points,
    };
    let accepted = parts.iter().all(|part| part.accepted)
        || match group.acceptance {
            Acceptance::All => false,
            Acceptance::Any => parts.iter().any(|part| part.accepted),
            Acceptance::Always => true,
        };
    Contribution { points, accepted, in_full }
}

fn aggregate(group: &Group, scores: &[f64]) -> f64 {
    let scores = scores.iter().copied();
    match group.aggregation {
        Aggregation::Sum | Aggregation::PassFail => scores.sum(),
        Aggregation::Average => scores.clone().sum::<f64>() / scores.len().max(1) as f64,
        Aggregation::Min => scores.reduce(f64::min).unwrap_or(0.0),
        Aggregation::Max => scores.reduce(f64::max).unwrap_or(0.0),
    }
}
