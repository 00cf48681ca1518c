//! A solution's score, as a pure function of the groups and the results.

use std::collections::{HashMap, HashSet};

use judge_model::{
    Acceptance, Aggregation, CaseResult, Grading, Group, Member, Score, ScorePolicy, Verdict,
    rounded,
};

/// Kattis's names for verdicts, in the order of `worst_error`.
pub const KATTIS_VERDICTS: [(&str, Verdict); 6] = [
    ("RTE", Verdict::RuntimeError),
    ("MLE", Verdict::MemoryLimit),
    ("TLE", Verdict::TimeLimit),
    ("OLE", Verdict::OutputLimit),
    ("WA", Verdict::WrongAnswer),
    ("AC", Verdict::Accepted),
];

pub fn score(root: &Group, results: &[CaseResult]) -> Score {
    let (score, whole) = Scorer::new(root, results).group(root);
    let rejected = score.passed == score.cases && whole.is_some_and(|whole| !whole.accepted());
    Score { rejected, ..score }
}

/// Whether the solution is accepted as a whole, if the results decide that.
pub fn is_accepted(root: &Group, results: &[CaseResult]) -> Option<bool> {
    Scorer::new(root, results).group(root).1.map(|whole| whole.accepted())
}

/// What the custom grader has yet to be asked, by group. Its answers may lead to more questions.
pub fn ungraded(root: &Group, results: &[CaseResult]) -> HashMap<String, String> {
    let mut scorer = Scorer::new(root, results);
    scorer.group(root);
    scorer.ungraded
}

/// What some results leave of the groups.
#[derive(Default)]
pub struct Prospect<'a> {
    /// The cases on which a score still depends.
    pub counting: HashSet<&'a str>,
    /// The cases that follow a failure under `on_reject: break`.
    pub cut_off: HashSet<&'a str>,
}

/// The scores in question are the root's, those of its parts that count, and those of `named`.
pub fn prospect<'a>(root: &'a Group, results: &[CaseResult], named: &[&str]) -> Prospect<'a> {
    let mut scorer = Scorer::new(root, results);
    scorer.group(root);
    let groups: HashMap<&str, &Group> = root.all().into_iter().map(|it| (&*it.name, it)).collect();
    let mut prospect = Prospect::default();
    let mut open = Vec::from_iter(named.iter().filter_map(|name| groups.get(name).copied()));
    open.push(root);
    let mut required: Vec<&String> = Vec::new();
    while let Some(group) = open.pop() {
        if scorer.decided.contains(&group.name) {
            continue;
        }
        required.extend(&group.requires);
        let counted = scorer.stops.get(&group.name).copied().unwrap_or(group.members.len());
        for member in &group.members[..counted] {
            match member {
                Member::Case { name, .. } => _ = prospect.counting.insert(name),
                Member::Group(inner) => open.push(inner),
            }
        }
    }
    let mut seen = HashSet::new();
    while let Some(name) = required.pop() {
        if let Some(group) = groups.get(name.as_str()).filter(|_| seen.insert(name)) {
            prospect.counting.extend(cases_below(group));
            required.extend(&group.requires);
        }
    }
    for (name, &counted) in &scorer.stops {
        for member in &groups[name.as_str()].members[counted..] {
            match member {
                Member::Case { name, .. } => _ = prospect.cut_off.insert(name),
                Member::Group(inner) => prospect.cut_off.extend(cases_below(inner)),
            }
        }
    }
    prospect
}

/// The cases that can add nothing to the score, as samples often cannot.
pub fn unscored(root: &Group) -> HashSet<&str> {
    let groups = root.all();
    let ignored = groups.iter().filter(|group| group.ignored).flat_map(|group| cases_below(group));
    let is_nil = |group: &&&Group| {
        group.best == Some(0.0)
            || (group.best.is_none()
                && group.score_policy != ScorePolicy::Required
                && group.cases().count() == group.members.len()
                && group.cases().all(|(_, points)| points == 0.0))
    };
    ignored.chain(groups.iter().filter(is_nil).flat_map(|group| cases_below(group))).collect()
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
    ungraded: HashMap<String, String>,
    /// A custom grader is told the worst verdict of a group, which takes all of its cases.
    has_grader: bool,
    /// The groups whose score is known.
    decided: HashSet<String>,
    /// For each group that has stopped at a failure, how many of its members count.
    stops: HashMap<String, usize>,
}

/// What a member brings to its group.
#[derive(Clone, Copy)]
struct Contribution {
    points: f64,
    /// One of `KATTIS_VERDICTS`. A case has one of the four that every custom grader knows.
    verdict: Verdict,
    in_full: bool,
}

impl Contribution {
    fn accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    fn rank(&self) -> usize {
        KATTIS_VERDICTS.iter().position(|(_, verdict)| *verdict == self.verdict).unwrap_or(0)
    }
}

impl<'a> Scorer<'a> {
    fn new(root: &'a Group, results: &'a [CaseResult]) -> Self {
        let conclusive = results.iter().filter(|result| result.is_conclusive());
        let results: HashMap<_, _> = conclusive.map(|it| (it.case.as_str(), it)).collect();
        let failed = tainted(root, |case| results.get(case).is_some_and(|it| !it.passed()));
        let open = tainted(root, |case| !results.contains_key(case));
        let has_grader = root.all().iter().any(|group| group.grading.is_some());
        let (ungraded, decided, stops) = Default::default();
        Self { results, failed, open, ungraded, has_grader, decided, stops }
    }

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
        let verdict = match result.verdict {
            _ if result.is_valid() => Verdict::Accepted,
            Verdict::WrongAnswer | Verdict::OutputLimit => Verdict::WrongAnswer,
            Verdict::TimeLimit => Verdict::TimeLimit,
            _ => Verdict::RuntimeError,
        };
        Some(Contribution { points, verdict, in_full: result.passed() })
    }

    /// What the custom grader made of these very `parts`.
    fn graded(
        &mut self,
        group: &str,
        grading: &Grading,
        parts: &[Contribution],
    ) -> Option<Contribution> {
        let line =
            |part: &Contribution| format!("{} {}\n", KATTIS_VERDICTS[part.rank()].0, part.points);
        let input: String = parts.iter().map(line).collect();
        let Some(grade) = grading.grade.as_ref().filter(|grade| grade.input == input) else {
            self.ungraded.insert(group.to_owned(), input);
            return None;
        };
        let in_full = grade.verdict == Verdict::Accepted && parts.iter().all(|part| part.in_full);
        Some(Contribution { points: grade.points, verdict: grade.verdict, in_full })
    }

    fn group(&mut self, group: &Group) -> (Score, Option<Contribution>) {
        let mut score =
            Score { name: group.name.clone(), ignored: group.ignored, ..Score::default() };
        let (mut parts, mut bests) = (Vec::new(), Vec::new());
        let mut stopped = false;
        for (index, member) in group.members.iter().enumerate() {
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
                stopped = group.stops_at_failure && part.is_some_and(|part| !part.accepted());
                self.stops.extend(stopped.then(|| (group.name.clone(), index + 1)));
            }
        }
        let bests: Option<Vec<f64>> = bests.into_iter().collect();
        let bests = bests.filter(|_| group.grading.is_none());
        let best = group.best.or(bests.map(|bests| aggregate(group, &bests)));

        let known = Vec::from_iter(parts.iter().flatten().copied());
        let is_decided = known.len() == parts.len() || !self.has_grader && is_lost(group, &known);
        let parts = is_decided.then_some(known);
        let mut whole = parts.and_then(|parts| match &group.grading {
            Some(grading) => self.graded(&group.name, grading, &parts),
            None => Some(combine(group, &parts)),
        });
        if let Some(name) = group.requires.iter().find(|name| self.failed.contains(name.as_str())) {
            score.blocked_by = Some(name.clone());
            whole =
                Some(Contribution { points: 0.0, verdict: Verdict::WrongAnswer, in_full: false });
        } else if group.requires.iter().any(|name| self.open.contains(name.as_str())) {
            whole = None;
        }

        let cases: HashSet<&str> = cases_below(group).collect();
        score.cases = cases.len();
        score.passed =
            cases.iter().filter(|name| self.judged(name).is_some_and(CaseResult::passed)).count();
        score.points = whole.map(|whole| rounded(whole.points));
        score.best = best.map(rounded);
        self.decided.extend(whole.map(|_| group.name.clone()));
        (score, whole)
    }
}

/// Whether the `known` parts leave the group 0 points, whatever the others turn out to be.
fn is_lost(group: &Group, known: &[Contribution]) -> bool {
    let is_never_negative = |group: &Group| {
        group.score_policy != ScorePolicy::Required
            && group.failed_score >= 0.0
            && group.best.is_none_or(|best| best >= 0.0)
            && group.cases().all(|(_, points)| points >= 0.0)
    };
    let mut failures = known.iter().filter(|part| !part.accepted());
    match group.aggregation {
        // An earlier member may yet stop it, or another be accepted.
        _ if group.stops_at_failure || group.acceptance == Acceptance::Any => false,
        Aggregation::PassFail => failures.next().is_some(),
        Aggregation::Min => {
            failures.any(|part| part.points == 0.0)
                && group.all().into_iter().all(is_never_negative)
        }
        Aggregation::Sum | Aggregation::Average | Aggregation::Max => false,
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
    let is_forgiven = match group.acceptance {
        Acceptance::All => false,
        Acceptance::Any => parts.iter().any(Contribution::accepted),
        Acceptance::Always => true,
    };
    let mut failures = parts.iter().filter(|part| !part.accepted() && !is_forgiven);
    let failure =
        if group.first_error { failures.next() } else { failures.min_by_key(|it| it.rank()) };
    Contribution { points, verdict: failure.map_or(Verdict::Accepted, |it| it.verdict), in_full }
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
