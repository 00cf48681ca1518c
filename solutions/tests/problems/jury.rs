//! The kit for checkers and interactors, under both protocols.

use std::fs;
use std::path::PathBuf;

use crate::program::{scratch, Program};

fn checker() -> Program {
    Program::compile("solutions/tests/fixtures/divisor.rs")
}

/// A new folder, and the input, output and answer in it.
fn files(name: &str, texts: [&str; 3]) -> (PathBuf, [PathBuf; 3]) {
    let folder = scratch().join(format!("jury-{name}"));
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).unwrap();
    let paths = ["input", "output", "answer"].map(|name| folder.join(name));
    for (path, text) in paths.iter().zip(texts) {
        fs::write(path, text).unwrap();
    }
    (folder, paths)
}

#[test]
fn a_fault_is_blamed_on_whoever_wrote_the_file() {
    for (texts, statuses, message) in [
        (["12", "3", "2"], [0, 42], "3"),
        (["12", "5", "2"], [1, 43], "line 1: 5 does not divide 12"),
        (["12", "x", "2"], [2, 43], "line 1: expected a divisor"),
        (["12", "3\n4", "2"], [2, 43], "line 2: expected the end"),
        (["12", "3", "5"], [3, 3], "bad answer file: line 1: 5 does"),
        (["12", "x", ""], [3, 3], "bad answer file: line 1: expected"),
        (["x", "x", "2"], [3, 3], "bad input file: line 1: expected"),
    ] {
        let (folder, [input, output, answer]) = files("blame", texts);
        let testlib = checker().run(&[input.as_ref(), output.as_ref(), answer.as_ref()], "");
        let kattis = checker().run(
            &[input.as_ref(), answer.as_ref(), folder.as_ref()],
            texts[1],
        );
        let found = [&testlib, &kattis].map(|ended| ended.status.code().unwrap());
        assert_eq!(found, statuses, "{texts:?}");
        let feedback = fs::read(folder.join("judgemessage.txt")).unwrap_or(kattis.stderr);
        assert!(
            testlib.stderr.starts_with(message.as_bytes()),
            "{testlib:?}"
        );
        assert_eq!(feedback, testlib.stderr);
    }
}

#[test]
fn an_output_that_the_system_cannot_read_is_not_the_solutions_fault() {
    let (folder, [input, _, answer]) = files("unreadable", ["12", "3", "2"]);
    let ended = checker().run(&[input.as_ref(), folder.as_ref(), answer.as_ref()], "");
    assert_eq!(ended.status.code(), Some(3));
}

#[test]
fn an_interactor_follows_the_kattis_protocol_too() {
    let interactor = Program::compile("problems/guess-number/interactor.rs");
    for (case, guesses, status) in [("9 7", "7\n", 42), ("9 7", "x\n", 43), ("9 0", "7\n", 3)] {
        let (folder, [input, _, answer]) = files("interactor", [case, "", ""]);
        let ended = interactor.run(&[input.as_ref(), answer.as_ref(), folder.as_ref()], guesses);
        assert_eq!(ended.status.code(), Some(status), "{case}, {guesses}");
    }
}
