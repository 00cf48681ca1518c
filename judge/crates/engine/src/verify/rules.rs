//! Checks a solution's results against its rules.

use std::collections::HashSet;

use judge_model::{
    CaseResult, ExpectedScore, Finding, Points, Problem, Rule, RuleBasis, Severity, Standing,
    Subject, SubjectResults, Submission, TimingRole, Topic, Verdict, Verdicts, Verification,
    falls_short,
};

use super::data::{cases_with, named};

/// The problem's own solution, which must pass, and then those that are filed with it.
pub fn submissions(problem: &Problem) -> Vec<Submission> {
    let filed = || problem.submissions.iter();
    let own =
        problem.solution.clone().filter(|own| filed().all(|it| it.solution.source != own.source));
    let own = own.map(|solution| Submission { solution, rules: vec![Rule::accepted()] });
    own.into_iter().chain(filed().cloned()).collect()
}

/// Tells whether a case is one that `rule` is about.
pub fn covers(rule: &Rule) -> impl Fn(&String) -> bool {
    let scope: Option<HashSet<&String>> = rule.scope.as_ref().map(|it| it.cases.iter().collect());
    move |case| scope.as_ref().is_none_or(|scope| scope.contains(case))
}

/// Whether no rule forbids `verdict` on `case`.
pub fn permits(rules: &[Rule], case: &String, verdict: Verdict) -> bool {
    let is_in_scope = |rule: &Rule| rule.scope.as_ref().is_none_or(|it| it.cases.contains(case));
    !rules.iter().any(|rule| forbids(rule, verdict) && is_in_scope(rule))
}

pub fn forbids(rule: &Rule, verdict: Verdict) -> bool {
    !rule.permitted.is_empty() && !rule.permitted.contains(&verdict)
}

/// The verdicts of a run that would break the rule.
pub fn forbidden(rule: &Rule) -> impl Iterator<Item = Verdict> {
    use Verdict::*;
    let all = [Accepted, WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError];
    all.into_iter().filter(|&verdict| forbids(rule, verdict))
}

/// What `result` is to `rule`. Where there are groups, a partial score is for its `score` to judge.
pub fn verdict_under(rule: &Rule, result: &CaseResult, has_groups: bool) -> Verdict {
    let scored = has_groups && result.is_valid() && rule.basis != RuleBasis::Points;
    if scored { Verdict::Accepted } else { result.verdict }
}

/// The verdicts that would break a rule on a case that was not run.
pub fn unchecked(subject: &Subject, rules: &[Rule]) -> Verdicts {
    let open = rules.iter().filter(|rule| subject.not_run.iter().any(covers(rule)));
    open.flat_map(forbidden).collect()
}

/// Never `Implied`.
pub fn timing_role(rule: &Rule) -> TimingRole {
    match rule.timing {
        TimingRole::Implied if forbids(rule, Verdict::TimeLimit) => TimingRole::Lower,
        TimingRole::Implied if rule.required.iter().eq(&[Verdict::TimeLimit]) => TimingRole::Upper,
        TimingRole::Implied => TimingRole::Neither,
        stated => stated,
    }
}

pub fn hold(
    entry: SubjectResults,
    rules: &[Rule],
    verification: &Verification,
) -> (Standing, Vec<Finding>) {
    let (subject, results) = entry;
    let name = &subject.solution;
    if let Some(first) = results.iter().find(|result| result.verdict == Verdict::CompileError) {
        let message = format!("{name} does not build: {}", first.message);
        return (Standing::Broken, vec![mismatch(message)]);
    }
    let mut findings = Vec::from_iter(trouble(entry, &verification.remarks));
    let mut standing = if findings.is_empty() { Standing::Met } else { Standing::Undecided };
    if rules.is_empty() {
        let message = format!(
            "nothing says which verdict {name} should get\n\
             file it under accepted, wrong_answer, time_limit_exceeded or run_time_error"
        );
        findings.push(Finding::new(Severity::Warning, Topic::Submission, message));
        standing = Standing::Undecided;
    }
    for rule in rules {
        let root = subject.groups.as_ref().filter(|_| rule.basis == RuleBasis::Overall);
        let overall = root.and_then(|root| crate::score::is_accepted(root, results));
        let covers = covers(rule);
        let results: Vec<&CaseResult> =
            results.iter().filter(|it| covers(&it.case) && it.is_conclusive()).collect();
        let all = rule.scope.as_ref().map_or(&verification.cases, |scope| &scope.cases);
        let seen: HashSet<&String> = results.iter().map(|result| &result.case).collect();
        let complete = all.iter().all(|case| seen.contains(case));
        let spared: HashSet<&String> = subject.not_run.iter().collect();
        if !all.iter().all(|case| seen.contains(case) || spared.contains(case)) {
            standing = standing.max(Standing::Undecided);
        }

        let check = RuleCheck { subject, rule, results };
        // One forbidden verdict breaks a rule, but only the last case can show that one is missing.
        let missing = check.required().or_else(|| check.message());
        if missing.is_some() && !complete {
            standing = standing.max(Standing::Undecided);
        }
        let finding = check.forbidden().or(missing.filter(|_| complete)).or_else(|| check.score());
        if let Some(finding) = check.by_overall_verdict(finding, overall) {
            if finding.severity == Severity::Failure {
                standing = Standing::Broken;
            }
            findings.extend(Some(finding).filter(|finding| !findings.contains(finding)));
        }
    }
    findings.extend(unpunished(entry, rules).filter(|_| standing != Standing::Broken));
    (standing, findings)
}

/// A warning if a solution that must fail somewhere loses no points by it.
fn unpunished((subject, results): SubjectResults, rules: &[Rule]) -> Option<Finding> {
    let (root, score) = subject.groups.as_ref().zip(subject.score.as_ref())?;
    let must_fail =
        |it: &Rule| !it.required.is_empty() && !it.required.contains(&Verdict::Accepted);
    let states_score = |it: &Rule| it.score.is_some() && it.scope.is_none();
    let is_full = score.points.is_some() && score.best > Some(0.0) && !root.is_partial(score);
    if !is_full || !rules.iter().any(must_fail) || rules.iter().any(states_score) {
        return None;
    }
    let failed = results.iter().filter(|it| it.is_conclusive() && !it.passed());
    let cases = Vec::from_iter(failed.map(|result| result.case.clone()));
    let message = format!(
        "{} is wrong, but gets the full score, {score}\n\
         it fails on {}, which costs it nothing; put such a case in a group that has points",
        subject.solution,
        named(&cases)
    );
    let found = !cases.is_empty();
    found.then(|| Finding { cases, ..Finding::new(Severity::Warning, Topic::Submission, message) })
}

fn mismatch(message: String) -> Finding {
    Finding::new(Severity::Failure, Topic::Submission, message)
}

fn trouble((subject, results): SubjectResults, remarks: &[Finding]) -> Option<Finding> {
    let first = results.iter().find(|result| result.verdict == Verdict::JudgeError)?;
    let (name, cause) = (&subject.solution, &first.message);
    let finding = |message| Finding::new(Severity::Trouble, Topic::Submission, message);
    if let Some(message) = &subject.build_message {
        // A checker that does not build stops every submission, with one long message.
        let is_told = remarks.iter().any(|remark| remark.message == *message);
        let cause = if is_told { cause.lines().next().unwrap_or_default() } else { cause };
        return Some(finding(format!("{name} was not run: {cause}")));
    }
    let cases = cases_with(results, Verdict::JudgeError);
    let message = format!("{name} could not be judged on {}: {cause}", named(&cases));
    Some(Finding { cases, ..finding(message) })
}

/// One rule, and the results that it is about.
struct RuleCheck<'a> {
    subject: &'a Subject,
    rule: &'a Rule,
    results: Vec<&'a CaseResult>,
}

impl RuleCheck<'_> {
    fn verdict(&self, result: &CaseResult) -> Verdict {
        verdict_under(self.rule, result, self.subject.groups.is_some())
    }

    /// `finding`, as it stands once it is known whether the root group has `accepted` the solution.
    fn by_overall_verdict(
        &self,
        finding: Option<Finding>,
        accepted: Option<bool>,
    ) -> Option<Finding> {
        let is_misfiled = self.rule.score == Some(ExpectedScore::Partial)
            && self.subject.partial_score().is_none();
        match accepted {
            Some(true) if !is_misfiled => {
                finding.map(|it| Finding { severity: Severity::Warning, ..it })
            }
            Some(false) => finding.or_else(|| {
                let name = &self.subject.solution;
                Some(mismatch(format!(
                    "{name} should be accepted as a whole, but the grader rejects it"
                )))
            }),
            _ => finding,
        }
    }

    /// Such as ` in secret/large`.
    fn place(&self) -> String {
        self.rule.scope.iter().map(|scope| format!(" in {}", scope.name)).collect()
    }

    fn forbidden(&self) -> Option<Finding> {
        let permitted = &self.rule.permitted;
        let verdict =
            self.results.iter().map(|r| self.verdict(r)).find(|&v| forbids(self.rule, v))?;
        let results = self.results.iter().filter(|result| self.verdict(result) == verdict);
        let cases: Vec<String> = results.map(|result| result.case.clone()).collect();
        let (name, on, place) = (&self.subject.solution, named(&cases), self.place());
        let only = either(permitted);
        let message = format!("{name} gets {verdict} on {on}, but may get only {only}{place}");
        Some(Finding { cases, ..mismatch(message) })
    }

    fn required(&self) -> Option<Finding> {
        let required = &self.rule.required;
        let got: Verdicts = self.results.iter().map(|result| self.verdict(result)).collect();
        if required.is_empty() || !required.is_disjoint(&got) {
            return None;
        }
        let instead = match self.results.iter().all(|result| result.passed()) {
            true => "passes every case".to_owned(),
            false => format!("gets only {}", either(&got)),
        };
        let (name, place) = (&self.subject.solution, self.place());
        Some(mismatch(format!("{name} should get {}{place}, but {instead}", either(required))))
    }

    fn message(&self) -> Option<Finding> {
        let text = self.rule.message.as_ref()?;
        let (name, place) = (&self.subject.solution, self.place());
        let said = self.results.iter().any(|result| result.message.contains(text));
        (!said).then(|| mismatch(format!("the checker never says `{text}` of {name}{place}")))
    }

    fn score(&self) -> Option<Finding> {
        let (expected, name, place) = (self.rule.score?, &self.subject.solution, self.place());
        let group = self.rule.scope.as_ref().map_or("", |scope| &scope.name);
        let score = self.subject.score.as_ref().and_then(|score| score.find(group));
        let Some((root, score)) = self.subject.groups.as_ref().zip(score) else {
            let message = format!("{name} is filed by its score, but there is no score{place}");
            return (expected != ExpectedScore::Full).then(|| mismatch(message));
        };
        let points = score.points?;
        let wanted = match expected {
            ExpectedScore::Full if root.is_partial(score) => "the full score".to_owned(),
            // Such a case may be in no group that counts.
            ExpectedScore::Full => {
                let case = self.results.iter().find(|result| !result.passed())?.case.as_str();
                let message = format!("{name} should get the full score, but does not on {case}");
                return Some(mismatch(message).on([case]));
            }
            ExpectedScore::Partial
                if (points == 0.0 && !root.minimise)
                    || (score.best.is_some() && !root.is_partial(score)) =>
            {
                "a part of the score".to_owned()
            }
            ExpectedScore::Between(low, high)
                if falls_short(points, low) || falls_short(high, points) =>
            {
                let upto = if low < high { format!(" to {}", Points(high)) } else { String::new() };
                format!("{}{upto} points", Points(low))
            }
            _ => return None,
        };
        Some(mismatch(format!("{name} should get {wanted}{place}, but scores {score}")))
    }
}

/// `AC, WA or TLE`.
fn either(verdicts: &Verdicts) -> String {
    let mut names: Vec<String> = verdicts.iter().map(Verdict::to_string).collect();
    let last = names.pop().unwrap_or_else(|| "nothing".to_owned());
    if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) }
}

#[cfg(test)]
mod tests {
    use judge_model::Standing::{Broken, Met, Undecided};
    use judge_model::Verdict::*;

    use super::*;

    /// On a problem with the cases `0` and `1`.
    fn standing(rule: &Rule, verdicts: &[Verdict]) -> Standing {
        let result = |(&verdict, case): (_, u8)| CaseResult::new(&case.to_string(), verdict, "");
        let results = Vec::from_iter(verdicts.iter().zip(0..).map(result));
        let verification =
            Verification { cases: vec!["0".into(), "1".into()], ..Default::default() };
        hold((&Subject::default(), &results), std::slice::from_ref(rule), &verification).0
    }

    #[test]
    fn a_submission_needs_its_verdict_and_none_that_is_forbidden() {
        let slow = &Rule::new(&[TimeLimit], &[WrongAnswer]);
        assert_eq!(standing(slow, &[WrongAnswer, TimeLimit]), Met);
        assert_eq!(standing(slow, &[WrongAnswer, Accepted]), Broken);
        assert_eq!(standing(slow, &[TimeLimit, RuntimeError]), Broken);
        assert_eq!(standing(&Rule::default(), &[CompileError, CompileError]), Broken);
    }

    #[test]
    fn a_case_that_was_not_judged_leaves_it_open_unless_another_decides() {
        assert_eq!(standing(&Rule::accepted(), &[Accepted]), Undecided);
        assert_eq!(standing(&Rule::accepted(), &[Accepted, JudgeError]), Undecided);
        assert_eq!(standing(&Rule::accepted(), &[WrongAnswer, Unchecked]), Broken);
    }

    #[test]
    fn a_rule_with_a_scope_asks_nothing_of_other_cases() {
        let scope = Some(judge_model::Scope { name: "first".into(), cases: vec!["0".into()] });
        let rule = &Rule { scope, ..Rule::new(&[WrongAnswer], &[]) };
        assert_eq!(standing(rule, &[WrongAnswer, TimeLimit]), Met);
        assert_eq!(standing(rule, &[Accepted, WrongAnswer]), Broken);
    }
}
