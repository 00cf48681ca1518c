//! Each online judge's edition, flags, size limit and crates, and what `judge.toml` makes of them.

use super::{Project, output_of};
use crate::fixture::{Outcome, installed};

const PRINT_ONE: &str = r#"fn main() { print!("{}", solutions::one()); }"#;
const ONE: &str = "pub fn one() -> u8 { 1 }";

fn said(project: &Project, flags: &[&str]) -> String {
    project.run(flags).exits(0).stderr.clone()
}

/// Adds stand-ins for two crates that AtCoder has, one of them of procedural macros.
fn with_crates(project: Project) -> Project {
    let attribute = "use proc_macro::TokenStream;
        #[proc_macro_attribute]
        pub fn memoise(_: TokenStream, item: TokenStream) -> TokenStream { item }";
    project
        .published("ac-library-rs", "[lib]\nname = 'ac_library'", "pub fn two() -> u8 { 2 }")
        .published("memoise", "[lib]\nproc-macro = true", attribute)
        .manifest("[dependencies]\nac-library-rs = '0.1'\nmemoise = '0.1'")
}

#[test]
fn the_problems_url_picks_the_profile_and_flags_beat_it() {
    let url = |url: &str| {
        Project::new(ONE, PRINT_ONE).file("problems/a/problem.toml", format!("url = '{url}'"))
    };
    let project = url("https://open.Kattis.com:443/problems/a");
    assert!(said(&project, &[]).contains("for kattis"));
    assert!(said(&project, &["--to", "DOMjudge"]).contains("edition 2015"));
    assert!(said(&project, &["--to", "domjudge", "--edition", "2018"]).contains("edition 2018"));
    assert!(said(&url("https://notkattis.com/kattis.com"), &[]).starts_with("Bundled: "));
}

#[test]
fn the_bundle_is_compiled_with_the_online_judges_flags() {
    let solution = r#"#[cfg(ONLINE_JUDGE)] compile_error!("seen online"); fn main() {}"#;
    let project = Project::new("", solution);
    project.bundle(&["--to", "kattis"]);
    project.is_refused(&["--to", "codeforces"], "seen online");
}

#[test]
fn an_online_judge_without_rust_is_refused_by_name_and_warned_of_by_url() {
    let project = Project::new(ONE, PRINT_ONE)
        .file("problems/a/problem.toml", "url = 'https://acm.hdu.edu.cn/showproblem.php?pid=1'");
    project.is_refused(&["--to", "hdu"], "hdu does not take Rust");
    assert!(said(&project, &[]).contains("warning: hdu does not take Rust"));
}

#[test]
fn judge_toml_changes_a_profile_key_by_key_and_adds_new_ones() {
    let config = "[judges.codeforces]\nedition = 2024\n\
        [judges.campus]\nhosts = ['campus.kattis.com']\nedition = '2018'";
    let project = Project::new("", "#[cfg(not(debug_assertions))] fn main() {}")
        .file("judge.toml", config)
        .file("problems/a/problem.toml", "url = 'https://campus.kattis.com/a'");
    let changed = said(&project, &["--to", "codeforces"]);
    assert!(changed.contains("edition 2024"), "{changed}");
    let added = said(&project, &[]);
    assert!(added.contains("for campus") && added.contains("edition 2018"), "{added}");
}

#[test]
fn mistyped_names_get_a_suggestion() {
    let project = Project::new(ONE, PRINT_ONE);
    project.is_refused(&["--to", "codeforce"], "did you mean `codeforces`?");
    project.is_refused(&["--edition", "2020"], "use 2015, 2018, 2021 or 2024");
    let project = project.file("judge.toml", "[judges.cses]\nsource_limit = '1KiB'");
    project.is_refused(&[], "judge.toml:2: unknown key `source_limit`");
}

#[test]
fn over_the_source_limit_the_librarys_comments_go_and_then_it_is_an_error() {
    let library = format!("/// {}\n{ONE} /* More. */", "Wordy. ".repeat(200));
    let limit = |size| format!("[judges.tiny]\nsource-limit = '{size}'");
    let project = Project::new(&library, &format!("// Mine.\n{PRINT_ONE}"));
    assert!(project.bundle(&[]).contains("Wordy"));

    let project = project.file("judge.toml", limit("1KiB"));
    let bundle = project.bundle(&["--to", "tiny"]);
    assert!(bundle.len() <= 1024 && bundle.starts_with("// Mine."), "{bundle}");
    assert_eq!(output_of(&bundle, "2021"), "1");
    project.file("judge.toml", limit("100B")).is_refused(&["--to", "tiny"], "tiny takes 100");
}

#[test]
fn a_crate_stays_a_use_where_it_is_offered_and_a_procedural_macro_is_named_where_it_is_not() {
    let solution = "use ac_library::two;\n\
        #[memoise::memoise]\nfn main() { println!(\"{}\", two() + solutions::one()); }\n";
    let project = with_crates(Project::new(ONE, solution))
        .file("testdata/a/1.in", "")
        .file("testdata/a/1.out", "3\n");
    project.0.judge(&["run", "a"]).gives("AC");
    assert!(project.bundle(&["--to", "atcoder"]).starts_with(solution));
    let old = project.bundle(&["--to", "atcoder", "--edition", "2015"]);
    assert!(old.contains("extern crate ac_library;"), "{old}");

    project.is_refused(&["--to", "kattis"], "it needs `memoise` of the crate `memoise`");
    project.is_refused(&[], "name an online judge that has its crate with --to");
    let project = project.file("judge.toml", "[judges.kattis]\ncrates = ['ac-library-rs']");
    project.is_refused(&["--to", "kattis"], "procedural macros cannot be inlined");
}

#[test]
fn a_crate_that_only_dropped_code_uses_is_not_needed() {
    let library = format!("{ONE} pub mod more {{ pub use ac_library::*; }} use memoise::memoise;");
    with_crates(Project::new(&library, PRINT_ONE)).prints("1");
}

#[test]
fn of_two_versions_of_a_crate_the_solution_gets_its_own() {
    let old = "[package]\nname = 'rand'\nversion = '0.0.8'";
    Project::new("", "fn main() { rand::new(); num::call(); }")
        .published("rand", "", "pub fn new() {}")
        .published("old", "", "pub fn old() {}")
        .file("registry/old/Cargo.toml", old)
        .published("num", "[dependencies]\nrand = '0.0.8'", "pub fn call() { rand::old() }")
        .manifest("[dependencies]\nrand = '0.1'\nnum = '0.1'")
        .run(&["--to", "atcoder"])
        .exits(0)
        .says("rand::new()")
        .never_says("mod ");
}

#[test]
fn a_crate_under_a_name_that_the_online_judge_does_not_know_is_inlined() {
    let bundle = with_crates(Project::new("", r#"fn main() { print!("{}", second::two()); }"#))
        .manifest("[dependencies]\nsecond = { package = 'ac-library-rs', version = '0.1' }")
        .bundle(&["--to", "atcoder"]);
    assert_eq!(output_of(&bundle, "2024"), "2");
}

#[test]
fn a_path_crate_is_never_taken_for_the_online_judges() {
    let bundle = Project::new("", r#"fn main() { print!("{}", num::mine()); }"#)
        .package("num", "", "pub fn mine() -> u8 { 7 }")
        .manifest("[dependencies]\nnum.path = '../num'")
        .bundle(&["--to", "atcoder"]);
    assert_eq!(output_of(&bundle, "2024"), "7");
}

#[test]
fn the_online_judges_procedural_macros_are_found_when_cargo_has_a_target() {
    let project = with_crates(Project::new("", "#[proconio::memoise] fn main() {}"))
        .published("proconio", "[dependencies]\nmemoise = '0.1'", "pub use memoise::memoise;")
        .manifest("[dependencies]\nproconio = '0.1'");
    let host = Outcome::of(project.0.program("rustc").args(["--print", "host-tuple"])).stdout;
    let config = project.0.read(".cargo/config.toml");
    let project =
        project.file(".cargo/config.toml", format!("{config}[build]\ntarget = '{}'", host.trim()));
    assert!(!project.bundle(&["--to", "atcoder"]).contains("mod "));
}

#[test]
fn what_is_newer_than_the_online_judges_rust_gets_a_warning() {
    if !installed("clippy-driver") {
        return;
    }
    let project = Project::new("", "fn main() {\n    let _ = Some(1).is_none_or(|n| n > 0);\n}");
    let warning = "`let _ = Some(1).is_none_or(|n| n > 0);` needs Rust 1.82.0, and cses has 1.75";
    project.run(&["--to", "cses"]).exits(0).says(warning);
    project.run(&["--to", "codeforces"]).exits(0).never_says("warning");
}

#[test]
fn minify_drops_comments_and_indentation_outside_the_solution() {
    let solution = "// Mine.\n#[path = \"../part.rs\"] mod part;\nfn main() {\n    print!(\"{}\", part::get());\n}\n";
    let project =
        Project::new("/// Doc.\npub fn text() -> &'static str {\n    \"a\n  // b\"\n}", solution)
            .source("part.rs", "// Theirs.\n\n  pub use solutions::text as get;");
    let bundle = project.bundle(&["--minify"]);
    assert!(bundle.starts_with("// Mine.\n") && bundle.contains("\n    print!"), "{bundle}");
    assert!(
        !bundle.contains("Doc") && !bundle.contains("Theirs") && bundle.contains("\n\"a"),
        "{bundle}"
    );
    assert_eq!(output_of(&bundle, "2021"), "a\n  // b");
}

#[test]
fn a_bundle_over_the_limit_names_its_largest_parts_and_what_pulled_each_in() {
    let table = format!("pub mod table {{ pub const ALL: [u8; 900] = [{}]; }}", "1, ".repeat(900));
    let library = format!("{table} pub fn one() -> u8 {{ table::ALL[0] }}");
    let project = Project::new(&library, PRINT_ONE)
        .file("judge.toml", "[judges.tiny]\nsource-limit = '1KiB'");
    project.is_refused(
        &["--to", "tiny"],
        "KiB  solutions::table: `table` is named in `solutions::one`",
    );
}

#[test]
fn a_solution_that_does_not_build_is_shown_at_its_own_line() {
    let project = Project::new("\npub fn one() -> u8 { \"1\" }", PRINT_ONE);
    project.is_refused(&[], "solutions/src/lib.rs:2:");
}
