//! What seeds give, and the catalogue of extremes.

use judge_spec::{Size, Spec};

use crate::{examples, generated, numbers, spec, tightened};

/// These figures must never change: users keep seeds in place of inputs.
#[test]
fn a_seed_gives_the_same_bytes_in_every_release() {
    let digest = |text: &str| {
        let spec = spec(text);
        let small = (0..60).map(|seed| generated(&spec, seed, Size::for_seed(seed.pow(3))));
        let bound = ["n <= 200", "len(s) <= 200", "k <= 9"]
            .into_iter()
            .find(|bound| tightened(text, &[bound]).is_ok());
        let others = ["m <= 200", "q <= 200", "sum n <= 999"]
            .into_iter()
            .filter(|bound| tightened(text, &[bound]).is_ok());
        let spec = tightened(text, &bound.into_iter().chain(others).collect::<Vec<_>>()).unwrap();
        let large = [Size::Any, Size::Largest]
            .into_iter()
            .flat_map(|size| (0..4).map(move |seed| (seed, size)));
        let all: String =
            small.chain(large.map(|(seed, size)| generated(&spec, seed, size))).collect();
        all.bytes()
            .fold(0x811c_9dc5u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    };
    let digests: Vec<u32> = include_str!("pinned.txt").split("---\n").map(digest).collect();
    assert_eq!(
        digests,
        [
            1099139348, 4200600530, 4242461129, 725443592, 3156257634, 3614512340, 3560415903,
            2088736623, 3950093154, 8164852, 1690453057, 2579257525
        ]
    );
}

#[test]
fn inputs_start_tiny_and_grow_with_equal_and_extreme_values() {
    let spec = spec("n=1..2e5\nints(n, 1..1e9)");
    let lists = |seeds: std::ops::Range<u64>| -> Vec<Vec<i128>> {
        seeds
            .map(|seed| numbers(&generated(&spec, seed, Size::for_seed(seed)))[1..].to_vec())
            .collect()
    };
    assert!(
        lists(0..8).iter().flatten().all(|&value| value <= 4)
            && lists(0..8).iter().all(|list| list.len() <= 4)
    );
    let later = lists(8000..8100);
    assert!(later.iter().any(|list| list.len() > 20));
    assert!(
        later.iter().filter(|list| list.windows(2).any(|pair| pair[0] == pair[1])).count() > 40
    );
    assert!(later.iter().filter(|list| list.contains(&1_000_000_000)).count() > 8);
}

#[test]
fn blocks_that_hold_nothing_end_at_once() {
    let spec = spec("1\nrepeat 1e8:\n  repeat 1e8:\n    repeat 0: 1..2");
    assert_eq!(generated(&spec, 0, Size::Largest), "1\n");
    assert_eq!(crate::verdict(&spec, "1\n"), "valid");
}

#[test]
fn a_block_that_can_only_print_its_terminator_is_an_error() {
    let error = spec("repeat 1..2 until 0: 0").generate(0, Size::Any, &mut Vec::new()).unwrap_err();
    assert!(error.message.starts_with("input.spec:1: cannot choose a line"), "{error}");
}

fn extreme(spec: &Spec, name: &str) -> String {
    let found = spec.extremes().map(Result::unwrap).find(|extreme| extreme.name == name);
    String::from_utf8(found.unwrap_or_else(|| panic!("no {name}")).input).unwrap()
}

#[test]
fn extremes_come_as_one_huge_test_and_as_many_tiny_ones() {
    let spec = spec("t=1..3\nrepeat t:\n  n=1..6\n  ints(n, 1..6)\nsum n <= 6");
    assert_eq!(extreme(&spec, "smallest-all-min"), "1\n1\n1\n");
    assert_eq!(extreme(&spec, "largest-reversed"), "1\n6\n6 5 4 3 2 1\n");
    assert_eq!(extreme(&spec, "many-tiny-all-max"), "3\n1\n6\n1\n6\n1\n6\n");
    assert_eq!(extreme(&spec, "many-large-all-min"), "3\n2\n1 1\n2\n1 1\n2\n1 1\n");
}

#[test]
fn extremes_have_the_shapes_of_their_names() {
    let tree = spec("n=2..4\ntree(n)");
    assert_eq!(extreme(&tree, "largest-path"), "4\n1 2\n2 3\n3 4\n");
    assert_eq!(extreme(&tree, "largest-star"), "4\n1 2\n1 3\n1 4\n");
    assert!(extreme(&spec("n=1..99 m=0..45\ngraph(n, m)"), "dense-random").starts_with("10 45\n"));
    assert!(
        extreme(&spec("n=1..99 m=1..99 where n*m <= 99\ngrid(n, m, \"ab\")"), "balanced-random")
            .starts_with("9 11\n")
    );
    assert_eq!(
        extreme(&spec("n=1..9\nrepeat 2: l=1..n r=l..n"), "largest-widest"),
        "9\n1 9\n1 9\n"
    );
}

#[test]
fn no_two_extremes_share_a_name_or_an_input() {
    let all: Vec<_> = tightened(examples()[2], &["n <= 300", "q <= 300"])
        .unwrap()
        .extremes()
        .map(Result::unwrap)
        .collect();
    assert!(all.iter().any(|extreme| extreme.name == "largest-anti-python-dict"));
    for (at, one) in all.iter().enumerate() {
        assert!(all[..at].iter().all(|other| other.name != one.name && other.input != one.input));
    }
}
