//! Every command treats a problem alike, and `--help` lists them all.

use crate::fixture::Contest;

/// An imported package, whose cases give a solution the argument `big`.
fn imported() -> Contest {
    let contest = Contest::new();
    let yaml = "problem_format_version: 2025-09\nname: x\nlimits: {time_limit: 5}\n";
    contest.write("judge.toml", "").write("from/p/problem.yaml", yaml);
    contest.write("from/p/data/secret/test_group.yaml", "args: [big]\n");
    contest.write("from/p/data/secret/1.in", "1\n").write("from/p/data/secret/1.ans", "big 1\n");
    contest.script("from/p/submissions/accepted/a.sh", r#"echo "$1 $(cat)""#);
    contest.script("seed.sh", r#"echo "$1""#).script("wide.sh", r#"echo "big   $(cat)""#);
    contest.run(&["import", "from/p"]).exits(0);
    contest
}

#[test]
fn the_reference_gets_the_arguments_that_a_solution_will() {
    let contest = imported();
    contest.run(&["gen", "p", "--generator=seed.sh", "--count=1", "--seed=7"]).exits(0);
    contest.write("8.txt", "8\n").run(&["add", "p", "--input=8.txt", "--name=8"]).exits(0);
    assert_eq!(contest.read("testdata/p/gen-7.out"), "big 7\n");
    assert_eq!(contest.read("testdata/p/8.out"), "big 8\n");
}

#[test]
fn stress_compares_as_run_does() {
    let contest = imported();
    for (mode, status) in [("--compare=tokens", 0), ("--compare=exact", 1)] {
        let flags = ["p", "--solution=wide.sh", mode];
        contest.run(&flags).exits(status);
        let stress = ["stress", "--generator=seed.sh", "--iterations=3"];
        contest.run(&[&stress[..], &flags].concat()).exits(status);
    }
}

#[test]
fn help_lists_every_command_under_its_job() {
    let contest = Contest::new();
    let (help, script) = (contest.run(&["--help"]), contest.run(&["completions", "fish"]));
    help.exits(0).says("Add cases:\n  add ");
    let offers = script.stdout.lines().filter(|line| line.contains("needs_command\" -a "));
    let names = offers.filter_map(|line| line.split_once(" -a \"")?.1.split('"').next());
    let names: Vec<&str> = names.filter(|name| *name != "help").collect();
    assert!(names.contains(&"run"), "{names:?}");
    for name in names {
        let listed = help.stdout.lines().find_map(|line| line.strip_prefix(&format!("  {name} ")));
        let own = contest.run(&[name, "--help"]);
        assert_eq!(own.stdout.lines().next(), Some(listed.expect(name).trim()), "{name}");
    }
}
