//! What a Kattis package's programs are given, and what is taken from them.

use crate::fixture::{Contest, installed};

const CURRENT: &str = "problem_format_version: 2025-09";

#[test]
fn a_program_finds_its_own_files_in_its_working_folder() {
    let contest = Contest::new();
    let reader = "#include <stdio.h>\nint main(void) { return !fopen(\"table\", \"r\") + STATUS; }";
    contest
        .with_kattis(CURRENT)
        .write("sum/input_validators/a/main.c", reader.replace("STATUS", "42"))
        .write("sum/input_validators/a/table", "")
        .write("sum/output_validator/build", "touch table")
        .write("sum/output_validator/run", "[ -f table ] && cmp -s - \"$2\" && exit 42; exit 43")
        .write("sum/submissions/wrong_answer/a/main.c", reader.replace("STATUS", "0"))
        .write("sum/submissions/wrong_answer/a/table", "");
    contest.run(&["verify", "sum"]).exits(0);
}

#[test]
fn cpp_is_cpp23() {
    if !installed("c++") {
        return;
    }
    let contest = Contest::new();
    contest
        .with_kattis("")
        .write("mine.cpp", "static_assert(__cplusplus > 202002L); int main() {}");
    contest.judge(&["run", "sum", "--solution", "mine.cpp"]).gives("WA WA");
}

#[test]
fn answer_validators_see_every_answer_and_must_refuse_the_invalid() {
    let contest = Contest::new();
    let validator = "read a b < \"$1\"; read sum; [ $sum = $((a + b)) ] && exit 42; exit 43";
    contest.with_kattis(CURRENT).write("sum/answer_validators/a.sh", validator);
    contest.kattis_case("invalid_answer/1", "1 1\n", "3\n").run(&["verify", "sum"]).exits(0);
    contest.kattis_case("invalid_answer/1", "1 1\n", "2\n");
    contest.run(&["verify", "sum"]).exits(1).says("invalid_answer/1 should be invalid");
    contest.write("sum/answer_validators/a.sh", "exit 43");
    contest.run(&["verify", "sum"]).exits(1).says("the answer of secret/1 is invalid");
}

#[test]
fn an_expected_message_may_be_anywhere_in_the_judge_message() {
    let contest = Contest::new();
    let checker = "cmp -s - \"$2\" && exit 42; seq 1000 1020 > \"$3judgemessage.txt\"; exit 43";
    contest.with_kattis(CURRENT).write("sum/output_validator/a.sh", checker);
    contest.write("sum/submissions/wrong_answer/a.sh", "echo 0");
    for (message, status) in [(1020, 0), (1021, 1)] {
        contest.write(
            "sum/submissions/submissions.yaml",
            format!("wrong_answer: {{message: {message}}}"),
        );
        contest.run(&["verify", "sum"]).exits(status);
    }
}

#[test]
fn an_interactor_that_closes_its_stdout_ends_the_solutions_input() {
    let contest = Contest::new();
    let interactor = "cat \"$1\"; exec >&-; cmp -s - \"$2\" && exit 42; exit 43";
    contest
        .with_kattis("validation: custom interactive")
        .write("sum/output_validators/a.sh", interactor);
    contest.attempt("set -- $(cat); echo $(($1 + $2))").gives("AC AC");
    contest.attempt("cat > /dev/null; exit 1").gives("RE RE");
}

#[test]
fn a_committed_binary_is_skipped_with_a_warning() {
    let contest = Contest::new();
    contest.with_kattis("").write("sum/submissions/accepted/a.out", b"\x7fELF\x02\x01\0\0");
    contest
        .run(&["verify", "sum"])
        .exits(0)
        .says("accepted/a.out is not run: it is a compiled program");
}
