//! The solutions of this repository, bundled for every edition and judged on their cases.

use std::fs;
use std::path::Path;

use super::compile;
use crate::fixture::{Contest, Outcome};

fn bundles_are_small_and_pass(edition: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let files = fs::read_dir(root.join("solutions/src/bin")).unwrap();
    let files: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 4);
    let folder = Contest::new();
    let judge = |arguments: &[&str]| Outcome::of(folder.command(arguments).current_dir(root));
    for file in files {
        let id = file.file_stem().unwrap().to_str().unwrap();
        let bundle = judge(&["bundle", id, "--edition", edition]).exits(0).stdout.clone();
        assert!(bundle.len() < 32 << 10, "{id} has {} bytes", bundle.len());
        assert!(bundle.contains("mod input"), "{id}");
        for unwanted in ["mod random", "mod strict", "#[test]"] {
            assert!(!bundle.contains(unwanted), "{id} has `{unwanted}`");
        }

        let program = compile(&bundle, &folder, &["--edition", edition, "-Copt-level=1"]);
        let command = shlex::try_quote(program.to_str().unwrap()).unwrap();
        judge(&["run", id, "--command", &command, "--time-limit", "60s"]).exits(0);
    }
}

#[test]
fn our_bundles_are_small_and_pass_in_2015() {
    bundles_are_small_and_pass("2015");
}

#[test]
fn our_bundles_are_small_and_pass_in_2018() {
    bundles_are_small_and_pass("2018");
}

#[test]
fn our_bundles_are_small_and_pass_in_2021() {
    bundles_are_small_and_pass("2021");
}

#[test]
fn our_bundles_are_small_and_pass_in_2024() {
    bundles_are_small_and_pass("2024");
}

#[test]
fn every_shape_of_scan_bundles_for_every_edition() {
    let contest = Contest::workspace();
    contest.solution("a", include_str!("../../../../solutions/tests/fixtures/shapes.rs"));
    contest.write("input", "1 2\n3 4\n1 1\n2 5 6\nab cd x\nthe rest\n7 8\n");
    for edition in super::EDITIONS {
        let bundle = contest.run(&["bundle", "a", "--edition", edition]).exits(0).stdout.clone();
        assert!(!bundle.contains("mod input"), "{bundle}");
        let program = compile(&bundle, &contest, &["--edition", edition]);
        let input = fs::File::open(contest.path("input")).unwrap();
        let ran = Outcome::of(contest.program(program.to_str().unwrap()).stdin(input));
        assert_eq!(
            ran.exits(0).stdout,
            "[[3, 4]]\n[(0, 0)]\n6 5\n['a', 'b'] [99, 100] x\nthe rest\n7\n8\nend\n"
        );
    }
}

#[test]
fn the_templates_bundle_has_under_4_kib_of_code() {
    let contest = Contest::workspace();
    contest.run(&["new", "a"]).exits(0);
    let bundle = contest.run(&["bundle", "a"]).exits(0).stdout.clone();
    let code = bundle.lines().map(str::trim).filter(|line| !line.starts_with("//"));
    let size: usize = code.map(|line| line.len() + 1).sum();
    assert!(size < 4 << 10, "{size} bytes in\n{bundle}");
}

#[test]
fn the_template_minifies_to_under_4_kib() {
    let contest = Contest::workspace();
    contest.run(&["new", "a"]).exits(0);
    let bundle =
        contest.run(&["bundle", "a", "--to", "codeforces", "--minify"]).exits(0).stdout.clone();
    assert!(bundle.len() <= 4 << 10, "{} bytes in\n{bundle}", bundle.len());
}
