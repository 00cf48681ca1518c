//! Random problems, rules and verdicts: what is concluded from the needed cases, against the whole
//! table.

use fastrand::Rng;
use judge_model::Verdict::*;
use judge_model::{
    Acceptance, Aggregation, Case, CaseScore, Conclusion, Group, Member, Overrun, Problem, Report,
    Scope, Score, ScorePolicy, Severity, Standing, Subject, Topic, Verification,
};

use super::*;
use crate::score::score;
use crate::verify::{conclude, range};

const VERDICTS: [Verdict; 4] = [Accepted, WrongAnswer, TimeLimit, RuntimeError];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// `names` gains the group's own and those below it. It may require those that are there.
fn group(rng: &mut Rng, depth: usize, cases: &mut Vec<String>, names: &mut Vec<String>) -> Group {
    use Aggregation::*;
    let requires = names.iter().filter(|_| depth > 0 && rng.u8(..8) == 0).cloned().collect();
    let mut members = Vec::new();
    for _ in 0..rng.usize(1..5) {
        members.push(if depth == 0 || depth == 1 && rng.u8(..5) == 0 {
            Member::Group(group(rng, depth + 1, cases, names))
        } else {
            cases.push(cases.len().to_string());
            Member::Case { name: cases[cases.len() - 1].clone(), points: f64::from(rng.u8(..4)) }
        });
    }
    if rng.u8(..4) == 0 {
        rng.shuffle(&mut members);
    }
    let name = if depth == 0 { String::new() } else { format!("g{}", names.len()) };
    names.push(name.clone());
    Group {
        name,
        members,
        requires,
        aggregation: pick(rng, &[Sum, Min, Min, PassFail, Max, Average]),
        acceptance: pick(
            rng,
            &[Acceptance::All, Acceptance::All, Acceptance::Any, Acceptance::Always],
        ),
        score_policy: pick(
            rng,
            &[ScorePolicy::Bounded, ScorePolicy::Bounded, ScorePolicy::Required],
        ),
        failed_score: pick(rng, &[0.0, 0.0, 0.0, -1.0, 1.0]),
        stops_at_failure: rng.u8(..3) == 0,
        ignored: depth == 1 && rng.u8(..8) == 0,
        ..Group::default()
    }
}

fn rule(rng: &mut Rng, cases: &[String], groups: &[String]) -> Rule {
    use ExpectedScore::*;
    let mut some =
        |odds| Vec::from_iter(VERDICTS[1..].iter().copied().filter(|_| rng.u8(..4) < odds));
    let mut rule = Rule::new(&some(1), &some(3));
    if rng.u8(..4) == 0 {
        rule.permitted.extend([MemoryLimit, OutputLimit]);
    }
    let cases = cases.iter().filter(|_| rng.bool()).cloned().collect();
    let name = rng.choice(groups).cloned().unwrap_or_default();
    Rule {
        scope: (rng.u8(..3) == 0).then_some(Scope { name, cases }),
        score: pick(rng, &[None, None, None, Some(Partial), Some(Full), Some(Between(0.0, 3.0))])
            .filter(|_| !groups.is_empty()),
        message: (rng.u8(..8) == 0).then(|| "this".to_owned()),
        basis: pick(rng, &[RuleBasis::Outputs, RuleBasis::Points, RuleBasis::Overall]),
        ..rule
    }
}

fn result(rng: &mut Rng, case: &str, limit: Duration) -> CaseResult {
    let verdict = if rng.bool() { Accepted } else { pick(rng, &VERDICTS) };
    let factor = pick(rng, &[1.1, 1.5, 2.0]);
    let overrun = Overrun { time: limit.mul_f64(factor), stopped: factor == 2.0 };
    CaseResult {
        solution: "s".to_owned(),
        wall: Duration::from_millis(1),
        overrun: (verdict == TimeLimit).then_some(overrun),
        score: (verdict == WrongAnswer && rng.u8(..4) == 0).then_some(CaseScore::Share(0.5)),
        ..CaseResult::new(case, verdict, pick(rng, &["this", "", ""]))
    }
}

fn concluded(
    job: &Job,
    rules: &[Rule],
    table: &[CaseResult],
    extent: Extent,
) -> (Subject, Conclusion) {
    let (mut needs, mut not_run) = (Needs::new(job, rules, extent), Vec::new());
    for (at, result) in table.iter().enumerate() {
        match needs.wants(at) {
            true => _ = needs.hear(at, result.clone()),
            false => not_run.push(result.case.clone()),
        }
    }
    let (groups, results) = (job.problem.scoring.clone(), needs.results);
    let subject = Subject {
        solution: "s".to_owned(),
        cases: table.len(),
        time_limit: job.limits.time,
        score: groups.as_ref().map(|root| score(root, &results)),
        groups,
        not_run,
        ..Subject::default()
    };
    let verification = Verification {
        cases: table.iter().map(|result| result.case.clone()).collect(),
        rules: [("s".to_owned(), rules.to_vec())].into(),
        overtime: range::overtime(rules, &results),
        ..Verification::default()
    };
    let mut report = conclude(Report::new(vec![subject], results, false), vec![verification]);
    (report.solutions.remove(0), report.verifications.remove(0).conclusion)
}

fn agrees(lazy: &Score, whole: &Score) -> bool {
    (lazy.points.is_none() || lazy.points == whole.points)
        && lazy.groups.iter().zip(&whole.groups).all(|(lazy, whole)| agrees(lazy, whole))
}

#[test]
fn the_needed_cases_give_the_conclusion_of_the_whole_table_or_say_what_is_unchecked() {
    let (mut spared, mut hidden) = (0, 0);
    for seed in 0..4000 {
        let rng = &mut Rng::with_seed(seed);
        let (mut names, mut groups) = (Vec::new(), Vec::new());
        let scoring = (rng.u8(..4) > 0).then(|| group(rng, 0, &mut names, &mut groups));
        names.extend((names.len()..6).map(|number| number.to_string()));
        let answer = Some("answer".into());
        let case =
            |name: &String| Case { name: name.clone(), answer: answer.clone(), ..Case::default() };
        let stops_at_failure = scoring.is_none() && rng.bool();
        let problem = Problem { scoring, stops_at_failure, ..Problem::default() };
        let job = Job::new(problem, names.iter().map(case).collect());
        let rules = Vec::from_iter((0..rng.usize(..3)).map(|_| rule(rng, &names, &groups)));
        let table = Vec::from_iter(names.iter().map(|name| result(rng, name, job.limits.time)));

        let (lazy, said) = concluded(&job, &rules, &table, Extent::Needed);
        let (whole, truth) = concluded(&job, &rules, &table, Extent::Table);
        assert!(whole.not_run.is_empty() && truth.unchecked.is_empty());
        spared += lazy.not_run.len();
        if let Some((lazy, whole)) = lazy.score.as_ref().zip(whole.score.as_ref()) {
            assert!(lazy.points == whole.points && agrees(lazy, whole), "seed {seed}");
        }
        if said.standings != truth.standings {
            // Only a verdict that is listed as unchecked, on a case that was not run, can do that.
            let shows = |result: &CaseResult| {
                let is_listed = |verdict| said.unchecked["s"].contains(&verdict);
                let under = |rule| verdict_under(rule, result, lazy.groups.is_some());
                lazy.not_run.contains(&result.case) && rules.iter().map(under).any(is_listed)
            };
            assert!(truth.standings["s"] == Standing::Broken, "seed {seed}");
            assert!(said.unchecked.contains_key("s") && table.iter().any(shows), "seed {seed}");
            hidden += 1;
        } else if truth.standings["s"] == Standing::Met {
            let has_narrow_tle = |it: &Conclusion| {
                let about_time = it.findings.iter().filter(|it| it.topic == Topic::TimeLimit);
                about_time.into_iter().any(|it| it.message.contains("it should take"))
            };
            assert!(has_narrow_tle(&said) || !has_narrow_tle(&truth), "seed {seed}");
            assert!(said.findings.iter().all(|it| it.severity == Severity::Warning), "seed {seed}");
        }
    }
    assert!(spared > 4000 && hidden > 0, "{spared} spared, {hidden} hidden");
}
