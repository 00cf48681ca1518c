//! `judge export`. Most programs are shell scripts, which need no build.

mod comparison;
mod programs;
mod scoring;
mod writing;

use crate::fixture::{Contest, Outcome};

const SUM: &str = "read a b; echo $((a + b))";

/// Problem `p`, with a sample, a secret case and one accepted submission.
fn problem(settings: &str) -> Contest {
    let contest = Contest::new();
    contest.write("judge.toml", "").write("problems/p/problem.toml", settings);
    contest.case("testdata/p/sample", "1 2\n", "3\n").case("testdata/p/large", "20 22\n", "42\n");
    contest.write("problems/p/submissions/accepted/add.sh", SUM);
    contest
}

/// To the folder `out`.
fn export(contest: &Contest) -> Outcome {
    contest.run(&["export", "p", "--to", "kattis", "--output", "out"])
}

fn export_to_domjudge(contest: &Contest) -> Outcome {
    contest.run(&["export", "p", "--to", "domjudge", "--output", "out.zip"])
}

/// Judges the script `body` on a problem or a package.
fn attempt(contest: &Contest, problem: &str, body: &str) -> Outcome {
    contest.write("mine.sh", body).judge(&["run", problem, "--solution", "mine.sh"])
}

/// The verdicts of `body` on `p`, which must be those that it gets on `package`.
#[track_caller]
fn same_verdicts(contest: &Contest, package: &str, body: &str) -> String {
    let [own, exported] = ["p", package].map(|problem| {
        let outcome = attempt(contest, problem, body);
        let name = |case: String| case.rsplit('/').next().unwrap().to_owned();
        let cases = outcome.column("case").into_iter().map(name);
        let mut pairs = Vec::from_iter(cases.zip(outcome.column("verdict")));
        pairs.sort();
        (pairs, outcome)
    });
    assert_eq!(own.0, exported.0, "{body}\n{}", exported.1.stdout);
    Vec::from_iter(own.0.into_iter().map(|(_, verdict)| verdict)).join(" ")
}
