//! `scan!` and `print`, on a real stdin and stdout.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use solutions::random::Rng;

use crate::program::Program;

const START: &str = "1 2\n3 4\n1 1\n2 5 6\nab cd x\nthe rest\n";
const PRINTED: &str = "[[3, 4]]\n[(0, 0)]\n6 5\n['a', 'b'] [99, 100] x\nthe rest\n";

fn shapes() -> Program {
    Program::compile("solutions/tests/fixtures/shapes.rs")
}

#[test]
fn every_shape_is_read_and_lines_come_in_the_order_of_the_calls() {
    assert_eq!(shapes().output(START), format!("{PRINTED}end\n"));
    let empty = shapes().output("0 9 0 é é é  a  b ");
    assert_eq!(empty, "[]\n[]\n\n['é'] [195, 169] é\na  b\nend\n");
}

#[test]
fn the_layout_of_the_input_changes_nothing() {
    shapes().assert_ignores_layout(&format!("{START}7 8\n"));
    shapes().assert_ignores_layout(&format!("\n{START}"));
}

#[test]
fn tokens_are_whole_wherever_the_buffer_ends() {
    let mut rng = Rng::new(1);
    for round in 0..30 {
        let body = rng.string(0..=40_000, "ab7é \t\r\n") + &"x".repeat(round * 1000);
        let tokens = body.split_ascii_whitespace();
        let lines: String = tokens.flat_map(|token| [token, "\n"]).collect();
        let printed = shapes().output(format!("{START}{body}"));
        assert!(printed == format!("{PRINTED}{lines}end\n"), "round {round}");
    }
}

#[test]
fn bad_input_panics_at_the_solutions_line() {
    for (input, reason) in [
        (&b""[..], "expected usize, found the end of input"),
        (b"1 1 x", "expected i64, found `x`"),
        (b"1 1 \xFF", "expected i64, found `\u{fffd}`"),
        (b"1 1 5 0 1", "expected an index from 1, found `0`"),
        (b"0 0 1 256", "expected u8, found `256`"),
        (b"0 0 0 a a ab", "expected char, found `ab`"),
        (b"0 0 0 a a a\n", "expected a line, found the end of input"),
    ] {
        let ended = shapes().run(&[], input);
        let stderr = String::from_utf8(ended.stderr).unwrap();
        assert_eq!(ended.status.code(), Some(101), "{stderr}");
        assert!(stderr.contains(reason), "{stderr}");
        assert!(
            stderr.contains("shapes.rs:") && !stderr.contains("scan.rs"),
            "{stderr}"
        );
    }
}

#[test]
fn a_dialogue_needs_no_flush_and_no_more_than_the_line() {
    let mut command = shapes().command();
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    stdin.write_all(START.as_bytes()).unwrap();
    for expected in PRINTED.lines() {
        assert_eq!(lines.next().unwrap().unwrap(), expected);
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}
