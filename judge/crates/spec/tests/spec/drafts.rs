//! Specs drafted from samples.

fn drafted(samples: &[&str]) -> Option<String> {
    let text =
        judge_spec::draft(&samples.iter().map(|sample| sample.as_bytes()).collect::<Vec<_>>())?;
    let (header, rest) = text.split_once('\n').unwrap();
    assert!(header.starts_with('#') && header.contains("guess"));
    Some(rest.trim_end().to_owned())
}

#[test]
fn common_layouts_are_recognised() {
    for (samples, expected) in [
        (&["3 7\r\n1 -2 3 \r\n", "1 0\n5"][..], "n=1..100 x=0..100\na=ints(n, -100..100)"),
        (&["2\n3\n1 2 2\n1\n5000\n"], "t=1..100\nrepeat t:\n    n=1..100\n    a=ints(n, 1..1e4)"),
        (&["2 3\n.#.\n...\n"], "n=1..100 m=1..100\ngrid(n, m, \"#.\")"),
        (&["2\nC M\n", "1\nC\n"], "n=1..100\nwords(n, \"C\", \"M\")"),
        (&["5\nhello\n"], "n=1..100\ns=string(n, \"a-z\")"),
        (&["4\n1 2\n2 3\n2 4\n"], "n=1..100\ntree(n)"),
        (&["4 2\n1 2 9\n3 4 8\n"], "n=1..100 m=1..100\ngraph(n, m) weights=1..100"),
        (&["3\n1 5\n2\n1 6\n"], "n=1..100\nrepeat n:\n    either:\n        1 a=1..100\n        2"),
    ] {
        assert_eq!(drafted(samples).as_deref(), Some(expected));
    }
}

#[test]
fn there_is_no_draft_unless_it_reads_every_sample() {
    assert_eq!(drafted(&["1 2\n", "7 7 7\n8\n"]), None);
    assert_eq!(drafted(&["é\n"]), None);
    assert_eq!(drafted(&[]), None);
}
