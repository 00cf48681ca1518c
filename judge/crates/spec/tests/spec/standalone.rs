//! The validator that is exported accepts and refuses what ours does.

use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;
use judge_spec::{Size, Spec};

use crate::properties::random_spec;
use crate::{examples, spec, verdict};

/// What the random specs leave out, with tighter bounds for each.
const RARE: [(&str, &[&str]); 13] = [
    ("n=4..5 m=4..6\ngraph(n, m) directed acyclic multi", &["n == 4"]),
    ("n=-9..9 k=1..3\nn/k..n%k+9 (n-k)*(0-k)-(k-n)..99 -99..(0-2)^k abs(n)..9", &["n >= -2"]),
    ("n=1..5\nx=-10^37..10^37 ints(n, 10^37-3..10^37) distinct sorted", &["n != 2"]),
    ("n=0..4\na=reals(n, -1..1, 1) distinct\nb=reals(n, 0..1e18, 18) sorted", &["a <= 0"]),
    ("n=0..3 s=string(0..n, \"ab\")\nstring(0..2, \"a-c\")\n1..2", &["len(s) <= 1"]),
    ("repeat until 0:\n  n=0..2\n  repeat n:\n    repeat n-1: 1..5\n1..2", &["n == 1"]),
    ("n=0..2\nrepeat until end:\n  string(0..n, \"a \")", &["n <= 1"]),
    (
        "repeat 0..3 until \"END\":\n  s=string(1..3, \"DEN\")\nsum len(s) <= 5",
        &["sum len(s) <= 2"],
    ),
    ("repeat 4:\n  either:\n    x=1..3 1\n    x=1..5 2\n    x=0..9\nsum x <= 12", &["x <= 2"]),
    ("n=1..4 m=0..4\ngraph(n, m) multi loops weights=0..3 weights=-1..1", &["weights <= 1"]),
    ("n=1..4 m=1..4 where n*m <= 6, n < m+2\ngrid(n, m, \"]^\\-\") once=\"'\"", &["n*m >= 2"]),
    ("n=1..4\na=ints(n, 0..5)\nwords(n, \"a\", \"ab\", \"é\")\nsum a <= 9", &["sum a <= 4"]),
    ("n=1..4\nrepeat n distinct: x=1..2 y=real(0..0.2, 1)", &["x == 1"]),
];

/// A small change of the kinds that a validator must notice, or must not mind.
fn mutated(input: &[u8], rng: &mut Rng) -> Vec<u8> {
    const JUNK: [&str; 16] = [
        " ",
        "\n",
        "\r",
        "\t",
        "\0",
        "0",
        "-",
        "+",
        ".",
        ".0",
        "1",
        "X",
        "S",
        "a",
        "\u{feff}",
        "00000000000000000000000000000000000000000000000000000000000000000000000000",
    ];
    let split = |at: &dyn Fn(&u8) -> bool| Vec::from_iter(input.split_inclusive(at).map(Vec::from));
    let kind = rng.u8(..10);
    let mut parts = match kind {
        0..=2 => split(&|_| true),
        3 | 4 => split(&|byte| *byte == b'\n'),
        _ => split(&|byte| *byte <= b' '),
    };
    if parts.is_empty() {
        return JUNK[rng.usize(..JUNK.len())].into();
    }
    let (at, other) = (rng.usize(..parts.len()), rng.usize(..parts.len()));
    let token = |part: &[u8]| String::from_utf8_lossy(part.trim_ascii_end()).into_owned();
    let replaced =
        |part: &[u8], by: String| [by.as_bytes(), &part[part.trim_ascii_end().len()..]].concat();
    match (kind, rng.u8(..4)) {
        (0 | 1, _) => parts.insert(at + rng.usize(..2), JUNK[rng.usize(..JUNK.len())].into()),
        (2..=5, 0) => _ = parts.remove(at),
        (2..=5, 1) => parts.insert(at, parts[other].clone()),
        (2..=5, 2) => parts.swap(at, other),
        (2..=5, _) => parts[at] = parts[other].clone(),
        (6, _) => parts[at] = replaced(&parts[at], token(&parts[other])),
        _ => {
            let near = token(&parts[at]).parse().unwrap_or(0_i128).saturating_add(rng.i128(-2..=2));
            parts[at] = replaced(&parts[at], near.to_string());
        }
    }
    parts.concat()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn the_standalone_validator_agrees_with_ours_on_generated_and_mutated_inputs() {
    let mut python = Command::new("python3");
    python.args(["-c", include_str!("judge_inputs.py")]);
    let Ok(mut python) = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() else {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "`python3` is not installed");
        return std::io::stderr()
            .write_all(b"skipped the standalone validator: no `python3`\n")
            .unwrap();
    };
    let random = (0..600).map(random_spec).filter(|text| Spec::parse(text, "").is_ok());
    let random = random.map(|text| (text, &["v1 <= 3"][..], 3));
    let chosen = examples().into_iter().map(|text| (text, &["n <= 3"][..])).chain(RARE);
    let chosen = chosen.map(|(text, bounds)| (text.to_owned(), bounds, 30));

    let (mut rng, mut orders, mut expected) = (Rng::with_seed(1), String::new(), Vec::new());
    for (text, bounds, seeds) in chosen.chain(random) {
        let loose = spec(&text);
        let tight = loose.tightened(&Vec::from_iter(bounds.iter().map(|it| it.to_string())));
        assert!(tight.is_ok() || RARE.iter().all(|it| it.0 != text), "{text}: {tight:?}");
        let groups = Vec::from_iter(tight.map(|it| ("tight \"é\"".to_owned(), it)));
        orders += &format!("load {}\n", hex(loose.standalone_validator(&groups).as_bytes()));
        for seed in 0..seeds {
            let mut input = Vec::new();
            // What is left after an error is an input too.
            _ = loose.generate(seed, Size::Small(1 + seed as u32 % 4), &mut input);
            for round in 0..16 {
                let times = [0, 1, 1, 2][usize::from(round > 0) + round % 3];
                let input = (0..times).fold(input.clone(), |it, _| mutated(&it, &mut rng));
                let tight = groups.iter().map(|(_, spec)| ("rules0", spec));
                for (name, spec) in tight.chain([("rules", &loose)]) {
                    orders += &format!("{name} {}\n", hex(&input));
                    let about = format!("{name} of\n{text}\non \"{}\"", input.escape_ascii());
                    expected.push((verdict(spec, &input), about));
                }
            }
        }
    }
    let mut stdin = python.stdin.take().unwrap();
    std::thread::spawn(move || stdin.write_all(orders.as_bytes()));
    let said = String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap();
    let mut said = said.lines();
    for (ours, about) in &expected {
        let theirs = said.next().unwrap_or_else(|| panic!("it crashed in {about}"));
        assert_eq!(theirs == "valid", ours == "valid", "{about}\nours: {ours}\ntheirs: {theirs}");
    }
    let valid = expected.iter().filter(|(ours, _)| ours == "valid").count();
    println!("{valid} of {} inputs are valid", expected.len());
    assert!(valid > 5000 && expected.len() - valid > 5000, "{valid} of {}", expected.len());
}
