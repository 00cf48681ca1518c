//! Strict reading, the bounds that inputs reach, and splitting.

use std::io::{self, Read};

use judge_spec::{Reached, Size};

use crate::{examples, generated, spec, verdict};

#[test]
fn a_violation_names_its_line_and_value() {
    let list = "n=1..3\na=ints(n, -5..n)";
    let queries = "either:\n  1 x=1..5\n  2 l=1..5 r=l..5";
    let maze = "grid(2, 2, \".#\") once=\"S\"";
    for (text, input, expected) in [
        (list, "2\n1 3\n", "line 2: a[2] is 3, above its bound n = 2"),
        (list, "2\n1  2\n", "line 2: expected a[2], an integer in -5..n, found a space"),
        (list, "2\n1\n", "found the end of the line"),
        (list, "1\n1 1\n", "line 2: expected the end of the line, found `1`"),
        (list, "1\n1 \n", "found a space"),
        (list, "1\r\n1\r\n", "line 1: expected the end of the line, found a carriage return"),
        (list, "1\n1", "found the end of the input"),
        (list, "1\n1\n\n", "line 3: expected the end of the input"),
        (list, "01\n1\n", "`01`, with a leading zero"),
        (list, "1\n-0\n", "found `-0`"),
        (list, "1\n+1\n", "found `+1`"),
        (list, "1\n1.0\n", "found `1.0`"),
        (list, "18446744073709551617\n", "n is 18446744073709551617, above"),
        ("a=ints(3, 1..9) distinct", "1 2 1\n", "a[3] is 1, like an earlier one"),
        ("a=ints(3, 1..9) sorted", "1 3 2\n", "a[3] is 2, less than the one before"),
        ("p=permutation(2)", "1 3\n", "p[2] is 3, above its bound 2"),
        ("x=real(0.5..1, 2)", "0.49\n", "x is 0.49, below its bound 0.5"),
        ("x=real(0.5..1, 2)", "0.501\n", "at most 2 decimals"),
        ("s=string(1..2, \"ab\")", "aba\n", "len(s) is 3, above its bound 2"),
        ("s=string(1..3, \"ab\")", "ac\n", "character 2 is `c`"),
        ("u=1..3 v=1..3 where u != v", "2 2\n", "`u != v` does not hold, with u = 2, v = 2"),
        (queries, "2 3 2\n", "r is 2, below its bound l = 3"),
        (queries, "3 1\n", "expected a line like `1 x=1..5` or"),
        (maze, "S.\n.S\n", "line 2: there is a second `S`"),
        (maze, "..\n..\n", "line 1: the grid has no `S`"),
        (maze, "S.\n.\n", "line 2: the row's length is 1, not 2"),
        ("tree(4)", "1 2\n2 3\n3 1\n", "line 3: the edge 3 1 closes a cycle"),
        ("tree(2)", "0 1\n", "expected a vertex in 1..2, found `0`"),
        ("parents(3)", "1 3\n", "expected a parent in 1..2"),
        ("graph(3, 2)", "1 2\n2 1\n", "line 2: the edge 2 1 repeats"),
        ("graph(3, 1)", "2 2\n", "is a loop"),
        ("graph(3, 1) ordered", "2 1\n", "greater vertex first"),
        ("graph(4, 3) connected", "1 2\n2 3\n1 3\n", "no path joins 1 and 4"),
        ("graph(3, 3) directed acyclic", "1 2\n2 3\n3 1\n", "has a cycle"),
        ("repeat 2 distinct: 1..2 1..2", "1 2\n1 2\n", "line 2: the line repeats"),
        ("repeat until 0: 1..5", "1\n2\n", "line 3: expected the line `0`"),
        ("repeat 1..1 until 0: 1..5", "1\n2\n0\n", "repetitions is 2, above"),
    ] {
        let verdict = verdict(&spec(text), input);
        assert!(verdict.contains(expected), "{input:?}: {verdict}");
    }
}

struct Trickle<'a>(&'a [u8], Option<io::Error>);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(&mut buffer[..1])? {
            0 => self.1.take().map_or(Ok(0), Err),
            count => Ok(count),
        }
    }
}

#[test]
fn an_input_that_comes_a_byte_at_a_time_reads_the_same() {
    for spec in examples().into_iter().map(spec) {
        let input = generated(&spec, 1, Size::Small(300));
        let whole = spec.validate(&mut input.as_bytes()).unwrap().unwrap();
        assert_eq!(spec.validate(&mut Trickle(input.as_bytes(), None)).unwrap(), Ok(whole));
    }
}

#[test]
fn a_failed_read_is_not_taken_for_the_end() {
    let failure = Some(io::Error::other("gone"));
    assert!(spec("1..5").validate(&mut Trickle(b"1\n", failure)).is_err());
}

#[test]
fn what_no_input_reaches_is_listed() {
    let spec = spec(
        "n=1..3\nrepeat n:\n  either:\n    x=0..9 \"a\"\n    y=0..1 \"b\"\n    \"c\"\nsum x <= 20",
    );
    let mut reached = Reached::default();
    for input in ["1\n0 b\n", "2\n9 a\n1 b\n"] {
        reached.add(&spec.validate(&mut input.as_bytes()).unwrap().unwrap());
    }
    let missed: Vec<String> = spec
        .unreached(&reached)
        .iter()
        .map(|each| format!("{}: {}", each.line, each.bound))
        .collect();
    assert_eq!(missed, ["1: n = 3", "4: x = 0", "6: \"c\"", "7: sum x = 20"]);
}

#[test]
fn each_sub_test_is_an_input_of_its_own() {
    let parts = |text, input: &str| {
        let parts = spec(text).split(input.as_bytes()).unwrap().into_iter();
        parts
            .map(|part| (part.line, part.bytes, String::from_utf8(part.input).unwrap()))
            .collect::<Vec<_>>()
    };
    let counted = parts("t=1..9\nrepeat t:\n  n=1..9\n  ints(n, 1..9)", "2\n1\n5\n2\n6 7\n");
    assert_eq!(counted, [(2, 2..6, "1\n1\n5\n".into()), (4, 6..12, "1\n2\n6 7\n".into())]);
    assert_eq!(
        parts("repeat until 0: 1..9", "3\n4\n0\n"),
        [(1, 0..2, "3\n0\n".into()), (2, 2..4, "4\n0\n".into())]
    );
    assert_eq!(parts("n=1..9\nrepeat n: ints(n, 1..9)", "1\n5\n"), []);
    assert_eq!(parts("t=2..9\nrepeat t: 1..9", "2\n5\n6\n"), []);
}
