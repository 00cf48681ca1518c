//! `input-file` and `output-file`.

use crate::fixture::{Contest, Outcome};

const FILES: [&str; 2] = ["--input-file=sum.in", "--output-file=sum.out"];
const SUM: &str = "read a b < sum.in; echo $((a + b)) > sum.out";

fn contest() -> Contest {
    let contest = Contest::new();
    contest.case("t/1", "2 3\n", "5\n").case("t/2", "1 4\n", "5\n");
    contest
}

fn judge(contest: &Contest, script: &str, flags: &[&str]) -> Outcome {
    contest.write("a.sh", script).judge(&[&["-j1", "--tests=t", "--solution=a.sh"], flags].concat())
}

#[test]
fn only_the_named_files_carry_the_input_and_the_output() {
    let contest = contest();
    judge(&contest, &format!("{SUM}; echo noise; cat >> sum.out"), &FILES).gives("AC AC");
    judge(&contest, "cat sum.in >/dev/null && echo 5", &FILES[..1]).gives("AC AC");
    judge(&contest, "read a b; echo $((a + b)) > sum.out", &FILES[1..]).gives("AC AC");
    judge(&contest, "echo 6 > sum.out; echo 5", &FILES)
        .gives("WA WA")
        .says("--input-file sum.in --output-file sum.out");
}

#[test]
fn a_missing_output_file_never_passes() {
    let contest = contest();
    judge(&contest, "if grep -q 2 sum.in; then echo 5 > sum.out; fi", &FILES).gives("AC WA");
    contest.case("t/1", "", "").case("t/2", "1\n", "").write("yes.sh", "true");
    judge(&contest, "true", &FILES).gives("WA WA").says("it wrote no file `sum.out`");
    judge(&contest, "true", &[FILES[1], "--checker=yes.sh"]).gives("WA WA");
    judge(&contest, ": > sum.out", &FILES).gives("AC AC");
}

#[test]
fn a_command_neither_reads_nor_changes_the_files_of_the_current_folder() {
    let contest = contest();
    contest.write("sum.in", "mine").write("sum.out", "5\n").write("a.sh", SUM);
    let judge = |command| contest.judge(&["--tests=t", FILES[0], FILES[1], "--command", command]);
    judge("true").gives("WA WA");
    judge("cp sum.in sum.out").gives("WA WA").says("2 3");
    judge("sh a.sh").gives("AC AC");
    assert_eq!(contest.pair("sum"), ["mine", "5\n"]);
}

#[test]
fn the_output_limit_holds_for_the_file() {
    let (contest, flags) = (contest(), [FILES[1], "--output-limit=1KiB"]);
    judge(&contest, "printf '5%1023s' '' > sum.out", &flags).gives("AC AC");
    judge(&contest, "printf '5%1024s' '' > sum.out", &flags).gives("OLE OLE");
    judge(&contest, "head -c 9000000 /dev/zero > sum.out", &flags).gives("OLE OLE");
}

#[test]
fn a_file_in_place_of_a_stream_or_the_reverse_gets_a_hint() {
    let contest = contest();
    judge(&contest, "echo 5 > sum.out", &[]).gives("WA WA").says("but wrote the file `sum.out`");
    judge(&contest, "echo 5 > other", &FILES).says("`other`, but the output belongs in `sum.out`");
    judge(&contest, "read a b; echo $((a + b))", &FILES).says("it printed to stdout, but");
    judge(&contest, "cat sum.in >/dev/null", &FILES[..1]).gives("WA WA").never_says("the file `");
    contest.write("a.c", "#include <stdio.h>\nint main() { return getchar() < 0; }");
    contest
        .judge(&["--tests=t", "--solution=a.c", FILES[0], "--no-diagnose"])
        .never_says("stdin is empty");
    contest.judge(&["--tests=t", "--solution=a.c", FILES[0]]).says("`sum.in`, and stdin is empty");
}

#[test]
fn a_pass_is_not_reused_under_other_names() {
    let contest = contest();
    contest.write("a.c", "#include <stdio.h>\nint main() { puts(\"5\"); }");
    let args = ["--tests=t", "--solution=a.c", "--changed", "--no-diagnose", FILES[1]];
    contest.judge(&args[..4]).gives("AC AC");
    contest.judge(&args).gives("WA WA");
}

#[test]
fn the_reference_uses_the_files_of_problem_toml() {
    let contest = Contest::new();
    contest.write("judge.toml", "").write("problems/p/generator.sh", "echo $1 1");
    contest.write("problems/p/problem.toml", "input-file = 'sum.in'\noutput-file = 'sum.out'");
    let generate =
        |script| contest.write("r.sh", script).run(&["gen", "p", "--count=1", "--reference=r.sh"]);
    generate("echo 2").exits(2).says("r.sh wrote no file `sum.out`");
    generate(SUM).exits(0);
    assert_eq!(contest.pair("testdata/p/gen-1"), ["1 1\n", "2\n"]);
    contest.judge(&["p", "--command=echo 2", "--output-file=stdout"]).gives("AC");
}

#[test]
fn a_path_one_name_for_both_and_an_interactor_are_refused() {
    let contest = contest();
    judge(&contest, "", &["--output-file=../a"]).exits(2).says("is not the name of a file");
    judge(&contest, "", &["--input-file=a", "--output-file=A"]).exits(2).says("are both `a`");
    judge(&contest, "", &[FILES[0], "--interactor=a.sh"]).exits(2).says("not in files");
}
