//! What a spec may say, and the errors for what it may not.

use judge_spec::{Size, Spec};

use crate::{examples, generated, spec, tightened, verdict};

#[test]
fn each_example_of_the_manual_generates_inputs_that_it_accepts() {
    assert_eq!(examples().len(), 10);
    for spec in examples().into_iter().map(spec) {
        for seed in 0..100 {
            assert_eq!(
                verdict(&spec, generated(&spec, seed, Size::for_seed(seed * seed))),
                "valid"
            );
        }
    }
}

#[test]
fn a_spec_reads_as_people_save_and_type_it() {
    let plain =
        spec("n=1..200000 -5..5\nrepeat n:\n    a=ints(2*n, 0..n*(n+1)) sorted\nsum a <= 1000\n");
    for typed in [
        "\u{feff}n = 1..2×10⁵  −5..5 # sizes\r\n\r\nrepeat n:\r\n\ta=ints(2n, 0..n(n+1), sorted)\r\nsum of a ≤ 10**3",
        "  n=1 .. 2*10^5, -5..=5\n  repeat n: a = ints(n + n, 0..n*n+n), sorted\n  sum a <= 1_000\n",
    ] {
        for seed in 0..20 {
            assert_eq!(
                generated(&spec(typed), seed, Size::Small(5)),
                generated(&plain, seed, Size::Small(5))
            );
        }
    }
}

#[test]
fn an_error_gives_the_line_the_cause_and_the_remedy() {
    let deep = (0..10).map(|depth| " ".repeat(depth) + "repeat 1:\n").collect::<String>();
    let brackets = format!("1..{}9{}", "(".repeat(99), ")".repeat(99));
    for (text, line, cause, help) in [
        ("count=1..5\nints(cuont, 1..2)", 2, "unknown name `cuont`", "did you mean `count`?"),
        ("repeat 2:\n  n=1..5\nints(n, 1..2)", 3, "unknown name `n`", "this block"),
        ("\nn=5..1", 2, "`5..1` is empty", "smaller bound first"),
        ("n=1..5\nk=n+1..n", 2, "is empty", "widen"),
        ("1<=n<=10", 1, "inequality", "write `n=1..10`"),
        ("1 ≤ n < 2×10^5", 1, "inequality", "write `n=1..2*10^5-1`"),
        ("n=1..200,000", 1, "comma", "`2e5`"),
        ("n=6..9\nints(n, 1..5) distinct", 2, "fewer distinct values", "widen"),
        ("n=1..1e9\nints(n, 1..5)", 2, "past the limit of 100000000", "lower"),
        ("n=1..10^30\n1..n*n", 2, "overflow", "string"),
        ("n=0..5\n1..9/n", 2, "divisor", "max(1"),
        ("n=1..3 m=4..9\ngraph(n, m)", 2, "more edges than fit", "multi"),
        ("n=5..9 m=0..3\ngraph(n, m) connected", 2, "too few edges", "n-1"),
        ("t=5..9\nrepeat t:\n  n=3..9\nsum n <= 14", 4, "smallest input breaks", "raise"),
        ("n=1..5\nint(n, 1..2)", 2, "unknown item", "`ints`"),
        ("ints(3, 1..9) sortd", 1, "unknown option", "`sorted`"),
        ("n=1..5\n  m=1..5", 2, "indentation", "indent"),
        ("n=1..5\nrepeat n:\nsum n <= 3", 2, "block is empty", "indent"),
        ("n=1..5 n=1..5", 1, "already a name", "another"),
        ("n=1..5 k=0..n -1", 1, "could subtract", "`n-1`"),
        ("s=string(1..5, \"a\")\n1..s", 2, "is a word", "len(s)"),
        ("n=1..5\neither:\n  1 where n > 2", 3, "own block", "move it"),
        ("# nothing", 1, "no input", "n=1..100"),
        (&deep, 9, "more than 8 deep", "generator"),
        (&brackets, 1, "more than 32 deep", "simplify"),
    ] {
        let error = Spec::parse(text, "input.spec").expect_err(text);
        assert!(
            error.message.starts_with(&format!("input.spec:{line}: "))
                && error.message.contains(cause),
            "{error}"
        );
        assert!(error.help.as_ref().is_some_and(|given| given.contains(help)), "{error}");
    }
}

#[test]
fn tighter_bounds_hold_for_generating_and_validating() {
    let text = "t=1..9\nrepeat t:\n  n=1..1e5 k=0..n\n  a=ints(n, 1..1e9)\n";
    let tight = tightened(text, &["2 <= n < 4", "a ≤ 9", "k == 1", "sum n <= 7"]).unwrap();
    for seed in 0..50 {
        assert_eq!(verdict(&tight, generated(&tight, seed, Size::Any)), "valid");
    }
    assert_eq!(verdict(&tight, "1\n4 1\n1 1 1 1\n"), "line 2: n is 4, above its bound 3");
    assert_eq!(verdict(&tight, "1\n2 1\n1 10\n"), "line 3: a[2] is 10, above its bound 9");
    assert_eq!(verdict(&tight, "1\n2 0\n1 1\n"), "line 2: k is 0, below its bound 1");
    assert_eq!(
        verdict(&tight, "4\n2 1\n1 1\n2 1\n1 1\n2 1\n1 1\n2 1\n1 1\n"),
        "line 8: the sum of n reaches 8, above its bound 7"
    );
}

#[test]
fn a_tighter_bound_that_is_wrong_is_quoted() {
    let message = |bound| tightened("n=1..9", &[bound]).unwrap_err().message;
    assert_eq!(message("m <= 3"), "in the bound `m <= 3`: unknown name `m`");
    assert!(
        message("n >= 10").starts_with("in the bound `n >= 10`: input.spec:1: the range `10..9`")
    );
    assert!(message("n").contains("expected a comparison"));
}
