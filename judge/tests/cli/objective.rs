//! Problems with an `objective`: scores, AtCoder's tools, kept outputs and the best ever.

use serde_json::{Value, json};

use crate::fixture::{Contest, Outcome};

/// As AtCoder's `vis`: the score is the output, and an invalid one gets a reason and 0.
const SCORER: &str = r#"[ $# = 2 ] || { echo "Usage: vis <input> <output>" >&2; exit 0; }
read -r n <"$2"
case $n in ''|*[!0-9]*) echo "Parse error: $n"; n=0;; esac
echo "Score = $n"; echo svg >vis.html"#;

/// As AtCoder's `tester`: it starts the solution, sends it the input and scores the reply.
const TESTER: &str = r#"n=$("$@")
case $n in ''|*[!0-9]*) echo "Unexpected reply" >&2; n=0;; esac
echo "$n"; echo "Score = $n" >&2"#;

/// The problem `p`, with these inputs, and a solution that prints its input.
pub fn scored(objective: &str, inputs: &[impl AsRef<str>]) -> Contest {
    let contest = Contest::new();
    let settings = format!("objective = '{objective}'\nprotocol = 'ahc'\nsolution = 'own'\n");
    contest.write("judge.toml", "").write("problems/p/problem.toml", settings);
    contest.script("problems/p/checker", SCORER).script("problems/p/own", "cat");
    for (input, number) in inputs.iter().zip(1..) {
        contest.write(format!("testdata/p/{number}.in"), format!("{}\n", input.as_ref()));
    }
    contest
}

fn interactive(solution: &str) -> Contest {
    let contest = scored("max", &["5"]);
    std::fs::remove_file(contest.path("problems/p/checker")).unwrap();
    contest.script("problems/p/interactor", TESTER).script("problems/p/own", solution);
    contest
}

fn totals(outcome: &Outcome) -> Value {
    outcome.json()["solutions"][0]["totals"].clone()
}

#[test]
fn a_valid_output_is_accepted_with_its_exact_score() {
    let huge = "123456789012345678901234567890123456789012345";
    let contest = scored("max", &["9007199254740993", huge]);
    let outcome = contest.judge(&[]);
    let results = &outcome.exits(0).gives("AC AC").json()["results"];
    assert_eq!(results[0]["score"], json!({"value": 9_007_199_254_740_993_u64}));
    assert_eq!(results[1]["score"], json!({"value": huge}));
    assert_eq!(totals(&outcome)["total"], "123456789012345678901234567899130656043753338");
}

#[test]
fn a_score_of_zero_from_a_scorer_is_a_wrong_answer_with_its_reason() {
    let contest = scored("min", &["7", "seven", "0"]);
    let outcome = contest.judge(&[]);
    outcome.exits(1).gives("AC WA WA").says("Parse error: seven").says("marks an invalid output");
    contest.run(&[]).says("total 7 on the 1 case that passed, mean 7.00, 33.33% of the best ever");
}

#[test]
fn a_missing_or_unreadable_score_is_a_judge_error() {
    let contest = scored("max", &["1"]);
    for (protocol, checker, why) in [
        ("ahc", "echo fine", "printed no line `Score = N`, only: fine"),
        ("ahc", "echo 'Score = NaN'", "printed `Score = NaN`"),
        ("ahc", "echo 'Score = 5'; exit 101", "status 101"),
        ("testlib", "echo 'Score = 5'", "got no score"),
        ("testlib", "echo 'partially correct (50)' >&2", "a share of a score"),
        ("kattis", "exit 42", "writes it to score.txt"),
    ] {
        contest.script("problems/p/checker", checker);
        contest.judge(&["--protocol", protocol]).exits(2).gives("JE").says(why);
    }
}

#[test]
fn a_scorer_without_its_protocol_or_objective_passes_nothing() {
    let contest = scored("max", &["1"]);
    contest.write("problems/p/problem.toml", "solution = 'own'");
    contest.judge(&[]).exits(2).gives("JE").says("ahc");
    contest.run(&["--protocol", "ahc"]).exits(2).says("has no objective");
    contest.judge(&["--protocol", "ahc", "--objective", "min"]).exits(0).gives("AC");
}

#[test]
fn checkers_and_interactors_of_the_other_protocols_give_scores_too() {
    let contest = scored("min", &["18446744073709551617", "0", "x"]);
    let unless_valid = "case $n in ''|*[!0-9]*) exit";
    let testlib = format!("{unless_valid} 1;; esac; echo points $n >&2; exit 7");
    let kattis = format!("{unless_valid} 43;; esac; echo $n >\"$3/score.txt\"; exit 42");
    for (tool, protocol, body) in [
        ("--checker", "testlib", format!("read n <\"$2\"; {testlib}")),
        ("--checker", "kattis", format!("read n; {kattis}")),
        ("--interactor", "testlib", format!("cat \"$1\"; read n; {testlib}")),
    ] {
        contest.script("tool", &body).script("problems/p/own", "read n; echo $n");
        let outcome = contest.judge(&[tool, "tool", "--protocol", protocol]);
        assert_eq!(totals(outcome.gives("AC AC WA"))["total"], "18446744073709551617");
    }
}

#[test]
fn no_points_is_not_the_lowest_cost_if_garbage_gets_it_too() {
    let contest = scored("min", &["1"]);
    contest.script("problems/p/checker", "echo points 0 >&2; exit 7");
    contest.judge(&["--protocol", "testlib"]).exits(1).gives("WA");
}

#[test]
fn a_tester_starts_the_solution_and_only_its_own_score_counts() {
    let contest = interactive("read n; echo $((n * 2)); echo 'Score = 999' >&2");
    assert_eq!(totals(contest.judge(&[]).exits(0).gives("AC"))["total"], 10);
    assert_eq!(contest.read("target/judge/outputs/p/last/1.txt"), "10\n");
    contest.script("problems/p/interactor", "\"$@\"");
    contest.judge(&[]).exits(2).gives("JE");
}

#[test]
fn a_solution_under_a_tester_fails_as_any_other_does() {
    interactive("echo no").judge(&[]).gives("WA").says("Unexpected reply");
    interactive("echo 5; echo oops >&2; exit 3")
        .judge(&[])
        .gives("RE")
        .says("status 3")
        .says("oops");
    interactive("echo 5; exec sleep 20").judge(&["--time-limit", "50ms"]).gives("TLE");
}

#[test]
fn a_run_is_held_against_the_best_ever_on_the_same_input() {
    let contest = scored("min", &["10", "20"]);
    assert_eq!(totals(&contest.judge(&[]))["relative"], 1.0);
    std::fs::remove_dir_all(contest.path("target")).unwrap();
    contest.script("problems/p/own", "echo 16");
    contest.run(&[]).says("total 32, mean 16.00, 81.25% of the best ever, 1 new best");
    contest.write("testdata/p/1.in", "another input\n");
    assert_eq!(totals(&contest.judge(&[]))["relative"], 1.0);
}

#[test]
fn the_outputs_of_the_last_run_are_kept_and_no_older_ones() {
    let contest = scored("max", &["10", "bad"]);
    contest.run(&[]).says("outputs: target/judge/outputs/p/last/");
    assert_eq!(contest.read("target/judge/outputs/p/last/1.txt"), "10\n");
    assert_eq!(contest.read("target/judge/outputs/p/last/2.txt"), "bad\n");
    contest.script("problems/p/own", "grep 10").judge(&[]).gives("AC RE");
    assert_eq!(contest.files("target/judge/outputs/p/last"), ["1.txt"]);
}

#[test]
fn shards_are_merged_into_one_total() {
    let contest = scored("max", &["1", "2", "4"]);
    for part in [1, 2] {
        let shard = contest.judge(&["--shard", &format!("{part}/2")]);
        contest.write(format!("{part}.json"), &shard.exits(0).stdout);
    }
    assert_eq!(totals(contest.judge(&["merge", "1.json", "2.json"]).exits(0))["total"], 7);
}

#[test]
fn a_contests_folder_of_inputs_is_imported() {
    let contest = scored("max", &["1"]);
    contest.write("tools/in/0000.txt", "2\n").write("tools/in/0001.txt", "4\n");
    contest.run(&["import", "tools/in", "--id", "p"]).exits(0).says("0000, 0001");
    assert_eq!(totals(contest.judge(&[]).exits(0))["total"], 7);
}
