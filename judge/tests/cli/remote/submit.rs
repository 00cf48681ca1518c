//! What `judge submit` does before it sends, and the route through the clipboard.

use super::contestant::{Contestant, ECHO, RUST_ECHO};
use crate::fixture::{Contest, installed};

const ATCODER: &str = "https://atcoder.jp/contests/abc1/tasks/abc1_a";
const HDU: &str = "https://acm.hdu.edu.cn/showproblem.php?pid=1010";

#[test]
fn the_bundle_is_judged_written_and_copied() {
    let user = Contestant::within(Contest::workspace(), ATCODER);
    user.write("solutions/src/lib.rs", "pub fn same(text: &str) -> &str { text }\n");
    let source = "fn main() {\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
                  print!(\"{}\", solutions::same(&text));\n}\n";
    user.solution("echo", source).write("loose.rs", source);

    let outcome = user.submit(&["--yes"]);
    outcome.exits(0).says("2/2").says("edition 2024").says("on the clipboard");
    outcome.says("https://atcoder.jp/contests/abc1/submit?taskScreenName=abc1_a");
    let bundle = user.run(&["bundle", "echo"]).stdout;
    assert!(bundle.contains("mod solutions"));
    assert_eq!(user.clipboard().unwrap(), bundle);
    let path = outcome.stdout.split_whitespace().find(|word| word.ends_with("main.rs")).unwrap();
    assert_eq!(user.read(path), bundle);

    user.write("clipboard", "");
    user.submit(&["--yes", "--solution", "loose.rs"]).exits(0);
    assert_eq!(user.clipboard().unwrap(), bundle);
}

#[test]
fn the_file_is_built_with_the_online_judges_flags() {
    let user = Contestant::at("https://codeforces.com/contest/1/problem/A");
    user.write("a.rs", RUST_ECHO.replace("{ std", "{ if cfg!(ONLINE_JUDGE) { return; } std"));
    user.run(&["run", "echo", "--solution", "a.rs"]).exits(1).says("WA");
    user.submit(&["--solution", "a.rs", "--dry-run"]).exits(1).says("WA");
    user.submit(&["--solution", "a.rs", "--dry-run", "--to", "atcoder"]).exits(0);
    user.submit(&["--solution", "a.rs", "--dry-run", "--force", "--language", "98"])
        .says("edition 2024");

    user.write("echo.c", format!("#ifndef ONLINE_JUDGE\n#error local\n#endif\n{ECHO}"));
    user.send(&["--dry-run"]).exits(0);
    user.send(&["--dry-run", "--to", "kattis"]).exits(1).says("CE");
}

#[test]
fn a_failing_file_is_sent_only_by_force() {
    let user = Contestant::at(ATCODER);
    user.case("testdata/echo/3", "1\n", "2\n");
    user.send(&[]).exits(1).says("WA").says("Nothing was sent").says("--force");
    assert_eq!(user.clipboard(), None);
    user.send(&["--force"]).exits(0).says("has not passed");
    assert_eq!(user.clipboard().unwrap(), ECHO);
}

#[test]
fn a_file_that_nothing_has_checked_is_sent_only_by_force() {
    let user = Contestant::at(ATCODER);
    std::fs::remove_file(user.path("testdata/echo/2.out")).unwrap();
    user.send(&[]).exits(1).says("UNCHECKED");
    std::fs::remove_dir_all(user.path("testdata/echo")).unwrap();
    user.send(&[]).exits(2).says("has no cases");
    assert_eq!(user.clipboard(), None);
    user.send(&["--force"]).exits(0);
    assert!(user.clipboard().is_some());
}

#[test]
fn a_file_that_the_site_would_not_take_is_a_failure_even_by_force() {
    let user = Contestant::at(ATCODER);
    user.write("syntax.rs", "fn main( {").write("types.rs", "fn main() { let _: u8 = \"\"; }");
    for file in ["syntax.rs", "types.rs"] {
        user.submit(&["--solution", file, "--yes", "--force"]).exits(1).says(file);
    }
    user.write("judge.toml", "[judges.atcoder]\nsource-limit = '20B'\n");
    user.send(&["--force"]).exits(1).says("atcoder takes 20");
    assert_eq!(user.clipboard(), None);
}

#[test]
fn a_header_is_sent_along_or_its_absence_is_noticed_and_the_checker_keeps_its_own() {
    let user = Contestant::at(ATCODER);
    user.write("judge.toml", "include = ['headers']")
        .write("headers/far.h", "")
        .write("near.h", "");
    user.write("problems/echo/checker.c", "#include \"far.h\"\nint main(void) { return 0; }");
    user.send(&["--dry-run"]).exits(0);
    for header in ["near.h", "far.h"] {
        user.write("echo.c", format!("#include \"{header}\"\n{ECHO}"));
        user.send(&["--dry-run"]).exits(0);
        // Only the compiler can follow this.
        user.write("echo.c", format!("#define NAME \"{header}\"\n#include NAME\n{ECHO}"));
        user.run(&["run", "echo", "--solution", "echo.c"]).exits(0);
        user.send(&[]).exits(1).says("CE").says(header);
    }
}

#[test]
fn copying_needs_no_question_and_a_dry_run_copies_nothing() {
    let user = Contestant::at(ATCODER);
    user.send(&["--dry-run"]).exits(0).says("Dry run").says("atcoder.jp/contests/abc1/submit");
    assert_eq!(user.clipboard(), None);
    user.submit(&["--solution", "echo.c"]).exits(0).never_says("[y/N]");
    assert_eq!(user.clipboard().unwrap(), ECHO);
}

#[test]
fn hdu_takes_cpp98_and_no_rust() {
    let user = Contestant::at(HDU);
    user.write("a.rs", RUST_ECHO).write("problems/echo/submissions/accepted/old.cpp", ECHO);
    let old = "problems/echo/submissions/accepted/old.cpp";
    user.submit(&["--solution", "a.rs"]).exits(2).says("does not take Rust").says(old);
    if installed("c++") {
        user.write("new.cpp", format!("{ECHO}constexpr int one = 1;\n"));
        user.submit(&["--solution", "new.cpp", "--yes"]).exits(1).says("CE");
        user.submit(&["--solution", old, "--yes"]).exits(0).says("G++").says("submit.php?pid=1010");
    }
}

#[test]
fn an_unknown_site_gets_its_own_page_and_no_site_is_an_error() {
    let user = Contestant::at("http://judge.invalid:8088/show?p=1");
    user.send(&[]).exits(0).says("Submit it at http://judge.invalid:8088/show?p=1");
    user.send(&["--to", "luogu"]).exits(0).never_says("judge.invalid");
    user.send(&["--to", "katis"]).exits(2).says("did you mean `kattis`");
    user.write("problems/echo/problem.toml", "");
    user.send(&[]).exits(2).says("problems/echo/problem.toml").says("--to");
}

#[test]
fn without_a_clipboard_the_file_is_named() {
    let user = Contestant::at(ATCODER);
    user.script("bin/xclip", "exit 1");
    user.send(&[]).exits(0).says("No clipboard tool worked").never_says("on the clipboard");

    user.write("echo.c", b"/* \xc3\xd4 */ int main(void) {}");
    user.send(&["--force"]).exits(0).says("not UTF-8");
}
