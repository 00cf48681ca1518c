//! Files that are built to exhaust the stack or the memory are read, or refused with the cause.

use std::os::unix::fs::symlink;

use super::SUM;
use crate::fixture::Contest;

#[test]
fn yaml_that_nests_or_multiplies_without_bound_is_refused() {
    let chain = |count: usize, copies: usize| {
        let line = |at| format!("a{at}: &a{at} [{}]\n", format!("*a{},", at - 1).repeat(copies));
        "a0: &a0 x\n".to_owned() + &(1..count).map(line).collect::<String>()
    };
    for (file, text, cause) in [
        ("problem.yaml", chain(30, 10), "over 500000 values"),
        ("problem.yaml", chain(100, 1), "nested more than 64 deep"),
        ("data/testdata.yaml", format!("a:\n{}x", "- ".repeat(10_000)), "nested more than 64 deep"),
        ("problem.yaml", format!("constants: {{a: {}}}", "x".repeat(1001)), "up to 1000 bytes"),
        ("submissions/submissions.yaml", format!("'{}':", "{a,b}".repeat(99)), "over 256 KiB"),
        ("problem.yaml", "#".repeat(17 << 20), "larger than 16 MiB"),
    ] {
        let contest = Contest::new();
        contest.with_kattis("").write(format!("sum/{file}"), text);
        contest.attempt(SUM).exits(2).says(file).says(cause);
    }
}

#[test]
fn yaml_with_a_few_aliases_is_read() {
    let contest = Contest::new();
    contest.with_kattis("name: &flags case_sensitive\nvalidator_flags: *flags");
    contest.kattis_case("secret/2", "", "A\n").attempt("echo a").gives("WA WA WA");
}

#[test]
fn toml_whose_keys_and_brackets_nest_together_is_refused() {
    let level = format!("{{{}a = ", "a.".repeat(60));
    let text = format!("x = {}1{}", level.repeat(60), "}".repeat(60));
    let contest = Contest::new();
    contest.write("sum/info.toml", text).attempt(SUM).exits(2).says("nested more than 64 deep");
}

#[test]
fn xml_of_any_depth_is_read() {
    let text = "<a>".repeat(100_000) + &"</a>".repeat(100_000);
    let contest = Contest::new();
    contest.write("sum/problem.xml", text).attempt(SUM).exits(2).says("there is no <judging>");
}

#[test]
fn the_deepest_groups_that_are_allowed_can_be_sharded_and_merged() {
    let contest = Contest::new();
    let case = |depth: usize| format!("secret/{}1", "g/".repeat(depth - 1));
    contest.with_kattis("type: scoring").kattis_case(&case(32), "1 1\n", "2\n");
    let shard = contest.judge(&["verify", "sum", "--shard", "1/1"]);
    contest.write("1.json", &shard.stdout).run(&["merge", "1.json"]).exits(0);
    contest.kattis_case(&case(33), "1 1\n", "2\n");
    contest.attempt(SUM).exits(2).says("groups are nested more than 32 deep");
}

#[test]
fn json_that_nests_without_bound_is_refused() {
    let group = r#"{"members": [{"group": "#.repeat(10_000);
    let contest = Contest::new();
    contest.write("1.json", format!(r#"{{"solutions": [{{"groups": {group}"#));
    contest.run(&["merge", "1.json"]).exits(2).says("recursion limit");
}

#[test]
fn an_archive_of_very_deep_folders_is_refused() {
    let contest = Contest::new();
    contest.with_kattis("").pack("sum", &"a/".repeat(1000), "deep.zip");
    contest.run(&["deep.zip", "--command", "cat"]).exits(2).says("nested more than 64 deep");
}

#[test]
fn links_that_reach_a_folder_by_millions_of_paths_are_refused() {
    let contest = Contest::new();
    for level in 0..25 {
        contest.write(format!("t{level}/a.md"), "");
        for name in ["a", "b"] {
            symlink(format!("../t{}", level + 1), contest.path(format!("t{level}/{name}")))
                .unwrap();
        }
    }
    contest.run(&["--tests", "t0", "--command", "cat"]).exits(2).says("more than 10000 folders");
}

#[test]
#[cfg(target_os = "linux")]
fn below_a_folder_whose_name_is_not_utf8_only_cargo_is_refused() {
    use std::os::unix::ffi::OsStrExt;

    let (mut contest, name) = (Contest::new(), std::ffi::OsStr::from_bytes(b"caf\xe9"));
    crate::fixture::Outcome::of(contest.command(&["init"]).arg(name)).says(r"cd $'caf\xe9'");
    contest.root.push(name);
    contest.solution("a", "fn main() {}").case("testdata/a/1", "", "");
    contest.run(&["a"]).exits(2).says(r"caf\xe9: the path is not UTF-8");
    contest.write("a.c", "int main() {}").judge(&["a", "--solution", "a.c"]).gives("AC");
    contest.with_kattis("").attempt(SUM).gives("AC AC");
    contest.attempt("echo 3").gives("AC WA");
}
