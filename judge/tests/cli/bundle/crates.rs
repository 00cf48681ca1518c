//! Crates that the online judge lacks are inlined, or refused by name.

use super::{EDITIONS, Project, output_of};
use crate::fixture::{Outcome, installed};

const PRINT_GET: &str = r#"fn main() { print!("{}", mine::get()); }"#;
const MINE: &str = "[dependencies]\nmine.path = '../mine'";

#[test]
fn a_crate_comes_with_its_own_dependencies_and_features() {
    let outer = r#"
        #[macro_use] extern crate base as renamed;
        pub use base;
        pub mod deep {
            use base::Number;
            pub fn get() -> Number { renamed::Number(twice!(base::VALUE)) }
        }
        #[cfg(feature = "off")] compile_error!("off");"#;
    let base = r#"
        pub struct Number(pub u8);
        #[cfg(feature = "large")] pub const VALUE: u8 = 21;
        #[cfg(not(feature = "large"))] pub const VALUE: u8 = 1;
        pub fn double(n: u8) -> u8 { 2 * n }
        pub fn unused() {}
        #[macro_export] macro_rules! twice { ($n:expr) => { $crate::double($n) } }"#;
    let solution = r#"
        mod base { pub const ONE: u8 = 1; }
        fn main() { let n: outer::base::Number = solutions::get(); print!("{}", n.0 + base::ONE); }"#;
    let needs =
        "[features]\noff = []\n[dependencies]\nbase = { version = '0.1', features = ['large'] }";
    let project = Project::new("pub use outer::deep::get;", solution)
        .package("outer", needs, outer)
        .published("base", "[features]\nlarge = []", base)
        .manifest("[dependencies]\nouter.path = '../outer'");
    for edition in EDITIONS {
        assert!(!project.prints_in(edition, "43").contains("fn unused"));
    }
}

#[test]
fn a_git_crate_is_inlined_with_the_licence_of_its_repository() {
    if !installed("git") {
        return;
    }
    let library = "// Copyright 2020 Bea\n\n/// Doc.\npub fn get() -> u8 { 5 }";
    let project = Project::new("", PRINT_GET)
        .package("theirs/mine", "license = 'MIT'\n[workspace]", library)
        .file("theirs/LICENSE", "Copyright (c) 2019 Ada\n\nPermission is granted.");
    let repository = project.0.path("theirs");
    for words in ["init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm a"] {
        Outcome::of(project.0.program("git").args(words.split(' ')).current_dir(&repository))
            .exits(0);
    }
    let project =
        project.manifest(&format!("[dependencies]\nmine.git = 'file://{}'", repository.display()));
    let mut judge = project.0.command(&["bundle", "a", "--minify"]);
    let bundle =
        Outcome::of(judge.env("CARGO_HOME", project.0.path("home"))).exits(0).stdout.clone();
    let notice = "// mine 0.1.0, under MIT\n// Copyright (c) 2019 Ada\n\
        // Permission is granted.\n";
    assert!(bundle.contains("\n// Copyright 2020 Bea\n"), "{bundle}");
    assert!(bundle.contains(notice) && !bundle.contains("Doc."), "{bundle}");
    assert_eq!(output_of(&bundle, "2021"), "5");
}

#[test]
fn two_versions_of_a_crate_are_both_inlined() {
    let version = |n| format!("#[macro_export] macro_rules! version {{ () => {{ {n} }} }}");
    Project::new("", r#"fn main() { print!("{}{}", base::version!(), mine::get()); }"#)
        .published("base", "", &version(2))
        .published("old", "", &version(1))
        .file("registry/old/Cargo.toml", "[package]\nname = 'base'\nversion = '0.0.1'")
        .package(
            "mine",
            "[dependencies]\nbase = '0.0.1'",
            "pub fn get() -> u8 { base::version!() }",
        )
        .manifest(&format!("{MINE}\nbase = '0.1'"))
        .prints("21");
}

#[test]
fn a_crate_of_2015_works_in_every_edition() {
    let library = r#"
        trait Named { fn name(&self) -> u8; }
        impl Named for u8 { fn name(&self) -> u8 { match *self { 0...9 => 1, _ => 2 } } }
        mod steps {
            use Named;
            pub fn async(it: &Named) -> Result<u8, ()> { Ok(try!(::parse()) + it.name()) }
        }
        fn parse() -> Result<u8, ()> { Ok(6) }
        macro_rules! either { ($a:pat | $b:pat) => { match 1 { $a => 0, $b => 10 } } }
        pub fn get() -> u8 {
            let boxed: Box<Named + Send> = Box::new(3);
            let call: &Fn(&Named) -> Result<u8, ()> = &steps::async;
            call(&*boxed).unwrap() + either!(0 | _)
        }"#;
    let project =
        Project::new("", PRINT_GET).package("mine", "edition = '2015'", library).manifest(MINE);
    for edition in EDITIONS {
        project.prints_in(edition, "17");
    }
}

#[test]
fn an_import_may_have_the_name_of_its_crate() {
    let solution = r#"use mine::mine; fn main() { print!("{}", mine!() + mine::get()); }"#;
    let library = "#[macro_export] macro_rules! mine { () => { 1 } } pub fn get() -> u8 { 2 }";
    Project::new("", solution).package("mine", "", library).manifest(MINE).prints("3");
}

fn with_proconio(solution: &str) -> Project {
    let macros = "use proc_macro::TokenStream;
        #[proc_macro_attribute] pub fn fastout(_: TokenStream, item: TokenStream) -> TokenStream { item }
        #[proc_macro_derive(Readable)] pub fn derive(_: TokenStream) -> TokenStream { TokenStream::new() }";
    let library = "pub use proconio_derive::*; #[macro_export] macro_rules! input { () => { 4 } }";
    Project::new("", solution)
        .published("proconio-derive", "[lib]\nproc-macro = true", macros)
        .published("proconio", "[dependencies]\nproconio-derive = '0.1'", library)
        .manifest("[dependencies]\nproconio = '0.1'")
}

#[test]
fn fastout_is_written_out_and_flushes_on_an_early_return() {
    let project = with_proconio(
        r#"use proconio::{fastout, input};
        #[fastout]
        fn main() { print!("{}", input!()); println!(); if true { return } println!("late") }"#,
    );
    for edition in EDITIONS {
        assert!(project.prints_in(edition, "4\n").contains("BufWriter"));
    }
}

#[test]
fn another_procedural_macro_is_refused_by_name() {
    with_proconio("#[derive(proconio::Readable)] struct A; fn main() {}")
        .is_refused(&["--to", "codeforces"], "`Readable` of the crate `proconio-derive`");
}

#[test]
fn what_cannot_be_inlined_is_blamed_on_its_crate() {
    let library = "macro_rules! declare { () => { mod inner; } } declare!(); pub use inner::get;";
    let project = Project::new("", PRINT_GET)
        .package("mine", "", library)
        .file("mine/src/inner.rs", "pub fn get() -> u8 { 1 }")
        .manifest(MINE);
    project.is_refused(&[], "in the crate `mine`: ");
    project.is_refused(&[], "`cargo tree -e features -i mine`");
}

#[test]
fn a_build_script_is_refused_by_name_only_if_it_is_needed() {
    let library = r#"
        pub fn get() -> u8 { 1 }
        pub fn made() -> u8 { include!(concat!(env!("OUT_DIR"), "/made.rs")) }
        pub fn chosen() -> u8 { if cfg!(fast) { 2 } else { 3 } }"#;
    let script = r#"fn main() { println!("cargo:rustc-cfg=fast"); }"#;
    let project =
        Project::new("", PRINT_GET).package("mine", "", library).file("mine/build.rs", script);
    let mut project = project.manifest(MINE);
    project.prints("1");
    for function in ["made", "chosen"] {
        project = project.source("bin/a.rs", PRINT_GET.replace("get", function));
        project.is_refused(&[], "needs the build script of the crate `mine`");
    }
}

#[test]
fn an_edit_to_a_crate_its_features_or_the_solution_reaches_the_next_bundle() {
    let part = |n| {
        format!(
            "pub fn get() -> u8 {{ {n} + cfg!(feature = \"more\") as u8 }} pub fn other() -> u8 {{ 9 }}"
        )
    };
    let project = Project::new("", PRINT_GET)
        .package("mine", "[features]\nmore = []", "mod part; pub use part::*;")
        .file("mine/src/part.rs", part(1))
        .manifest(MINE);
    project.prints("1");
    project.prints("1");
    let project = project.file("mine/src/part.rs", part(2));
    project.prints("2");
    let project = project.manifest(&format!("{MINE}\nmine.features = ['more']"));
    project.prints("3");
    project.source("bin/a.rs", PRINT_GET.replace("get", "other")).prints("9");
}
