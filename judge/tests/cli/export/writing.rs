//! What a package holds, where it goes, and what is refused.

use std::fs::{self, File};
use std::io::read_to_string;

use super::{SUM, export, export_to_domjudge, problem};
use crate::fixture::Contest;

fn unzipped(contest: &Contest, archive: &str) -> zip::ZipArchive<File> {
    zip::ZipArchive::new(File::open(contest.path(archive)).unwrap()).unwrap()
}

fn leaves_nothing(contest: &Contest) {
    let names = fs::read_dir(&contest.root).unwrap().map(|it| it.unwrap().file_name());
    for name in names.map(|name| name.into_string().unwrap()) {
        assert!(!name.starts_with("out") && !name.starts_with(".judge"), "{name}");
    }
}

#[test]
fn a_kattis_package_has_the_statement_cases_limits_and_submissions() {
    let contest = problem("title = 'no: \"1\"'\ntime-limit = '1500ms'\nmemory-limit = '100MiB'");
    contest.write(
        "problems/p/statement.md",
        "# Sum\n\nAdd. ![](a.png)\n\n## Example\n```\n1 2\n```\n```\n3\n```\n## Method\n\nUse +.\n",
    );
    contest.write("problems/p/a.png", "").write("solutions/src/bin/p.c", OWN);
    contest.write("problems/p/submissions/wrong_answer/thré e.sh", "echo 3");
    export(&contest).exits(0).says("3 of 3 submissions as filed").says("under `Method` goes to");
    let files = [
        "data/sample/sample.ans",
        "data/sample/sample.in",
        "data/secret/large.ans",
        "data/secret/large.in",
        "data/valid_output/test_group.yaml",
        "output_validator/compare.c",
        "problem.yaml",
        "solution/solution.en.md",
        "statement/a.png",
        "statement/problem.en.tex",
        "submissions/accepted/add.sh",
        "submissions/accepted/p.c",
        "submissions/wrong_answer/thr__e.sh",
    ];
    assert_eq!(contest.files("out"), files);
    let latex = "\\problemname{}\n\nAdd. \\includegraphics[width=0.6\\textwidth]{a.png}\n";
    assert_eq!(contest.read("out/statement/problem.en.tex"), latex);
    let yaml = contest.read("out/problem.yaml");
    for line in [": \"no: \\\"1\\\"\"\n", "time_limit: 1.5\n", "resolution: 1.5\n", "memory: 100\n"]
    {
        assert!(yaml.contains(line), "{line} in\n{yaml}");
    }
}

const OWN: &str = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", a + b); }";

#[test]
fn a_domjudge_zip_has_its_files_at_the_top_and_its_flags_in_problem_yaml() {
    let contest = problem("time-limit = '2500ms'\ncompare = 'tokens'");
    contest.write("problems/p/statement.md", "Add.\n\n# Editorial\n\nUse +.\n");
    contest.write("problems/p/submissions/rejected/three.sh", "echo 3");
    export_to_domjudge(&contest).exits(0).says("2 of 2 submissions as filed");
    let mut zip = unzipped(&contest, "out.zip");
    let mut read = |name: &str| read_to_string(zip.by_name(name).unwrap()).unwrap();
    assert_eq!(read("domjudge-problem.ini"), "timelimit = 2.5\n");
    assert_eq!(read("problem.txt"), "# p\n\nAdd.\n");
    assert_eq!(read("data/secret/large.ans"), "42\n");
    assert!(read("problem.yaml").contains("validator_flags: \"case_sensitive\"\n"));
    let tag = "# @EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT, RUN-ERROR\n";
    assert!(read("submissions/rejected/three.sh").ends_with(tag));
}

#[test]
fn a_kattis_zip_holds_a_folder_of_its_name_and_keeps_scripts_executable() {
    let contest = problem("compare = 'tokens'");
    contest.write("problems/p/validator.sh", "true");
    contest.run(&["export", "p", "--to", "kattis", "--output", "new/sum.zip"]).exits(0);
    assert_eq!(contest.files("new"), ["sum.zip"]);
    let mut zip = unzipped(&contest, "new/sum.zip");
    let mode = zip.by_name("sum/input_validators/validator/run").unwrap().unix_mode();
    assert_eq!(mode.unwrap() & 0o777, 0o755);
}

#[test]
fn cases_keep_their_order_and_lose_their_byte_order_mark() {
    let contest = problem("compare = 'tokens'");
    contest.case("testdata/p/10", "\u{feff}5 5\n", "10\n").case("testdata/p/9", "4 5\n", "9\n");
    export(&contest).exits(0);
    assert_eq!(contest.read("out/data/secret/1-9.in"), "4 5\n");
    assert_eq!(contest.read("out/data/secret/2-10.in"), "5 5\n");
}

#[test]
fn a_problem_with_only_samples_has_them_as_secret_cases_too() {
    let contest = problem("compare = 'tokens'");
    for name in ["large.in", "large.out"] {
        fs::remove_file(contest.path("testdata/p").join(name)).unwrap();
    }
    export(&contest).exits(0).says("every case is a sample");
    assert_eq!(contest.read("out/data/secret/sample.ans"), "3\n");
}

#[test]
fn nothing_is_overwritten_but_an_empty_folder() {
    let contest = problem("compare = 'tokens'");
    contest.write("out/notes", "mine").write("out.zip", "mine");
    export(&contest).exits(2).says("out already exists");
    export_to_domjudge(&contest).exits(2).says("out.zip already exists");
    assert_eq!([contest.read("out/notes"), contest.read("out.zip")], ["mine"; 2]);
    fs::remove_file(contest.path("out/notes")).unwrap();
    export(&contest).exits(0);
    assert!(contest.path("out/problem.yaml").is_file());
}

#[test]
fn a_package_that_fails_its_verification_is_not_written() {
    let contest = problem("compare = 'tokens'");
    contest.write("problems/p/submissions/wrong_answer/right.sh", SUM);
    export(&contest).exits(1).says("wrong_answer/right.sh").says("out was not written");
    export_to_domjudge(&contest).exits(1);
    leaves_nothing(&contest);
}

#[test]
fn what_the_format_cannot_say_is_refused_by_name() {
    let group = |points| format!("[[groups]]\nname = 'all'\ncases = ['*']\npoints = {points}");
    for (settings, named) in [
        ("objective = 'min'", "`objective = \"min\"`"),
        ("input-file = 'a.in'", "`input-file`"),
        ("output-file = 'a.out'", "`output-file`"),
        ("memory-limit = '1500KiB'", "`memory-limit`"),
        (&group(2.5), "a score of 2.5, which is not a whole number, as in the group `all`"),
    ] {
        let contest = problem(settings);
        export(&contest).exits(2).says("a Kattis package cannot have").says(named);
        leaves_nothing(&contest);
    }
    let refused = export_to_domjudge(&problem(&group(2.0)));
    refused.exits(2).says("a DOMjudge package cannot have groups").says("--to kattis");
}

#[test]
fn a_case_that_nothing_can_judge_is_refused() {
    let contest = problem("");
    export(contest.write("testdata/p/open.in", "1 1\n")).exits(2).says("`open` has no answer file");
}

#[test]
fn an_imported_package_keeps_the_arguments_of_each_case() {
    let contest = Contest::workspace();
    contest.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}");
    contest.write("p/statement/problem.sv.tex", "Addera.");
    contest.write("p/submissions/accepted/first.sh", "echo $1");
    for (name, yaml) in [
        ("1", "args: ['1.0']"),
        ("2", "args: ['1.2']\noutput_validator_args: [float_tolerance, '0.5']"),
    ] {
        contest.write(format!("p/data/secret/{name}.in"), name);
        contest.write(format!("p/data/secret/{name}.ans"), "1.0\n");
        contest.write(format!("p/data/secret/{name}.yaml"), yaml);
    }
    contest.run(&["import", "p"]).exits(0);
    export(&contest).exits(0).says("1 of 1 submission as filed");
    assert_eq!(contest.read("out/statement/problem.sv.tex"), "Addera.");
    assert!(contest.read("out/problem.yaml").contains("\"sv\": "));
    export_to_domjudge(&contest).exits(2).says("cannot have arguments for the solution");
}
