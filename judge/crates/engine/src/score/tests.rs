use judge_model::Verdict::{Accepted, JudgeError, WrongAnswer};
use judge_model::{Aggregation, CaseResult, CaseScore, Group, Member, Problem, Verdict};

use super::{Worths, score};

/// `a` is worth 10, `b` 20 and `c` 40, each with one case of its name. Each requires the one before.
fn chain() -> Group {
    let group = |(name, points, requires): (&str, f64, &[&str])| {
        let members = vec![Member::Case { name: name.into(), points }];
        let requires = requires.iter().map(|it| it.to_string()).collect();
        Member::Group(Group { name: name.into(), members, requires, ..Group::default() })
    };
    let groups = [("a", 10.0, &[][..]), ("b", 20.0, &["a"]), ("c", 40.0, &["b"])];
    Group { members: groups.map(group).into(), ..Group::default() }
}

fn points(root: &Group, verdicts: [Verdict; 3]) -> Option<f64> {
    let results =
        ["a", "b", "c"].iter().zip(verdicts).map(|(case, it)| CaseResult::new(case, it, ""));
    score(root, &Vec::from_iter(results)).points
}

#[test]
fn a_failure_blocks_what_requires_it_and_trouble_leaves_the_score_unknown() {
    assert_eq!(points(&chain(), [Accepted; 3]), Some(70.0));
    assert_eq!(points(&chain(), [Accepted, WrongAnswer, Accepted]), Some(10.0));
    assert_eq!(points(&chain(), [WrongAnswer, Accepted, JudgeError]), Some(0.0));
    assert_eq!(points(&chain(), [Accepted, JudgeError, Accepted]), None);
}

#[test]
fn each_aggregation_gives_its_own_total() {
    use Aggregation::*;
    for (aggregation, total) in
        [(Sum, 30.0), (Average, 10.0), (Min, 0.0), (Max, 20.0), (PassFail, 0.0)]
    {
        let root = Group { aggregation, ..chain() };
        assert_eq!(
            points(&root, [Accepted, Accepted, WrongAnswer]),
            Some(total),
            "{aggregation:?}"
        );
    }
}

#[test]
fn less_than_a_case_is_worth_is_wrong_and_more_is_an_error() {
    let root = chain();
    let settle = |given| {
        let result = CaseResult { score: Some(given), ..CaseResult::new("b", Accepted, "") };
        Worths::new(Some(&root)).settle(result, &Problem::default()).ok().map(|it| it.verdict)
    };
    assert_eq!(settle(CaseScore::Points(20.0)), Some(Accepted));
    assert_eq!(settle(CaseScore::Points(19.9)), Some(WrongAnswer));
    assert_eq!(settle(CaseScore::Share(0.99)), Some(WrongAnswer));
    assert_eq!(settle(CaseScore::Points(20.1)), None);
    assert_eq!(settle(CaseScore::Points(-1.0)), None);
}
