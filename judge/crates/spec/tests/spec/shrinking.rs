//! Where shrinking ends, for some typical bugs.

use judge_spec::Size;

use crate::{generated, numbers, spec, verdict};

/// Shrinks each of the first failing inputs, and expects one result for all.
fn ends_as(text: &str, fails: impl Fn(&[Vec<i128>]) -> bool, check: impl Fn(&str) -> bool) {
    let spec = spec(text);
    let fails = |input: &[u8]| {
        fails(&str::from_utf8(input).unwrap().lines().map(numbers).collect::<Vec<_>>())
    };
    let inputs = (0..2000).map(|seed| generated(&spec, seed, Size::Small(20)));
    let failing: Vec<String> = inputs.filter(|input| fails(input.as_bytes())).take(12).collect();
    assert_eq!(failing.len(), 12);
    for input in failing {
        let mut offer = |candidate: &[u8]| {
            assert_eq!(verdict(&spec, candidate), "valid");
            fails(candidate)
        };
        let shrunk =
            String::from_utf8(spec.shrink(input.as_bytes(), &mut offer, &|| false).unwrap())
                .unwrap();
        assert!(check(&shrunk), "{input}ended as\n{shrunk}");
    }
}

#[test]
fn a_bug_that_needs_two_equal_numbers_ends_as_two_ones() {
    let has_equal = |line: &Vec<i128>| (1..line.len()).any(|at| line[..at].contains(&line[at]));
    let text = "t=1..1e4\nrepeat t:\n  n=1..2e5\n  ints(n, 1..1e9)\nsum n <= 2e5";
    ends_as(text, |lines| lines.iter().any(has_equal), |input| input == "1\n2\n1 1\n");
}

#[test]
fn a_query_follows_its_element() {
    let fails =
        |lines: &[Vec<i128>]| lines[2..].iter().any(|query| lines[1][query[0] as usize - 1] > 100);
    ends_as("n=1..99 q=1..99\nints(n, 0..1e9)\nrepeat q: 1..n", fails, |input| {
        input == "1 1\n101\n1\n"
    });
}

#[test]
fn a_permutation_keeps_its_order_as_it_loses_elements() {
    let fails =
        |lines: &[Vec<i128>]| lines[1].windows(3).any(|run| run[0] > run[1] && run[1] > run[2]);
    ends_as("n=1..99\npermutation(n)", fails, |input| input == "3\n3 2 1\n");
}

#[test]
fn trees_and_graphs_lose_the_vertices_that_do_not_matter() {
    let fails = |lines: &[Vec<i128>]| {
        (1..30).any(|vertex| lines[1..].iter().filter(|edge| edge.contains(&vertex)).count() >= 3)
    };
    ends_as("n=1..99\ntree(n)", fails, |input| input.starts_with("4\n"));
    ends_as("n=1..99 m=0..99\ngraph(n, m)", fails, |input| input.starts_with("4 3\n"));
    ends_as("n=1..99 m=0..99\ngraph(n, m) connected", fails, |input| input.starts_with("4 3\n"));
}

#[test]
fn once_stopped_it_returns_the_best_so_far() {
    let shrunk = spec("1..99").shrink(b"50\n", &mut |_| panic!("a candidate was run"), &|| true);
    assert_eq!(shrunk.unwrap(), b"50\n");
}
