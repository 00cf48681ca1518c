//! The streaming comparers against a plain reference that holds everything in memory.

use judge_model::Tolerance;

use super::*;

/// Hands out a few bytes at a time, so that chunk boundaries fall everywhere.
struct Dribble<'a>(&'a [u8], fastrand::Rng);

impl Read for Dribble<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = if self.1.bool() { 3 } else { buffer.len() };
        let count = self.1.usize(1..=most).min(buffer.len());
        self.0.read(&mut buffer[..count])
    }
}

/// Numbers in hundredths, so that the reference needs no floating point. `None` is not a number.
const WORDS: [(&str, Option<i64>); 16] = [
    ("1", Some(100)),
    ("1.0", Some(100)),
    ("1.1", Some(110)),
    ("1.11", Some(111)),
    ("0.9", Some(90)),
    (".2", Some(20)),
    ("0.3", Some(30)),
    ("-0.3", Some(-30)),
    ("1e2", Some(10000)),
    ("100", Some(10000)),
    ("110", Some(11000)),
    ("yes", None),
    ("YES", None),
    ("inf", None),
    ("zzzzzzzzzzzzzzzz", None),
    ("zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzZ", None),
];
const GAPS: [&str; 10] = [" ", " ", "\n", "\n", "\r\n", " \n", "\n\n", "\t", "  ", "\n \x0b"];

fn reference(output: &str, answer: &str, rules: &Comparison) -> bool {
    let normal = |text: &str| match rules.mode {
        Mode::Exact => text.to_owned(),
        Mode::Lines => {
            text.trim_end().split('\n').map(str::trim_end).collect::<Vec<_>>().join("\n")
        }
        Mode::Tokens => text.split_whitespace().collect::<Vec<_>>().join(" "),
    };
    let runs = |text: String| -> Vec<String> {
        let runs = text.as_bytes().chunk_by(|a, b| (*a <= b' ') == (*b <= b' '));
        runs.map(|run| String::from_utf8_lossy(run).into_owned()).collect()
    };
    let value = |word: &str| WORDS.iter().find(|known| known.0 == word).and_then(|known| known.1);
    let same = |(a, b): (&String, &String)| {
        let integers = !format!("{a}{b}").contains(['.', 'e']);
        let close =
            value(a).zip(value(b)).is_some_and(|(a, b)| (a - b).abs() * 10 <= b.abs().max(100));
        a == b
            || (rules.ignore_case && a.to_lowercase() == b.to_lowercase())
            || (rules.tolerance.is_some() && !integers && close)
    };
    let (output, answer) = (runs(normal(output)), runs(normal(answer)));
    output.len() == answer.len() && output.iter().zip(&answer).all(same)
}

/// Whether the output is accepted, which must be as the reference has it. The place of a mismatch
/// must not depend on the chunks.
fn agrees(output: &str, answer: &str, rules: &Comparison, rng: &mut fastrand::Rng) -> bool {
    let [ours, theirs] = [output, answer].map(str::as_bytes);
    let mut streams = (Dribble(ours, rng.fork()), Dribble(theirs, rng.fork()));
    let found =
        Comparer::new(&mut streams.0, &mut streams.1, rules, rng.usize(5..20)).run().unwrap();
    assert_eq!(
        found.is_none(),
        reference(output, answer, rules),
        "{output:?} {answer:?} {rules:?}"
    );
    assert_eq!(found, first_mismatch(ours.into(), theirs.into(), rules).unwrap());
    found.is_none()
}

#[test]
fn every_mode_agrees_with_the_reference_wherever_the_chunks_end() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut outcomes = [0; 2];
    for _ in 0..60_000 {
        let first = rng.usize(0..2);
        let part = |rng: &mut fastrand::Rng, at: usize| match (first + at) % 2 {
            0 => WORDS[rng.usize(..WORDS.len())].0,
            _ => GAPS[rng.usize(..GAPS.len())],
        };
        let size = if rng.u8(..8) == 0 { rng.usize(0..120) } else { rng.usize(0..8) };
        let answer: Vec<&str> = (0..size).map(|at| part(&mut rng, at)).collect();
        let mut output = answer.clone();
        for _ in 0..rng.u8(0..3) {
            let at = rng.usize(0..=output.len());
            match rng.u8(0..8) {
                0 => output.truncate(at),
                _ if at == output.len() => output.push(part(&mut rng, at)),
                _ => output[at] = part(&mut rng, at),
            }
        }
        let (output, answer) = (output.concat(), answer.concat());
        let rules = Comparison {
            mode: [Mode::Exact, Mode::Lines, Mode::Tokens][rng.usize(..3)],
            ignore_case: rng.bool(),
            tolerance: rng.bool().then(|| Tolerance::both(0.1)),
            dialect: Dialect::Ours,
        };
        outcomes[usize::from(agrees(&output, &answer, &rules, &mut rng))] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 15_000), "{outcomes:?}");
}

#[test]
fn one_changed_byte_is_judged_rightly_among_line_ends_that_all_differ() {
    const ENDS: [&str; 6] = ["\n", " \n", "\r\n", " \r\n", "\t \x0c\n", "                  \n"];
    let mut rng = fastrand::Rng::with_seed(2);
    let mut outcomes = [0; 2];
    for _ in 0..40_000 {
        let [mut output, mut answer] = [String::new(), String::new()];
        let longest = rng.usize(1..40);
        for _ in 0..rng.usize(0..12) {
            let line: String =
                (0..rng.usize(..=longest)).map(|_| ['1', '1', '2', ' '][rng.usize(..4)]).collect();
            for side in [&mut output, &mut answer] {
                side.extend([&line, ENDS[rng.usize(..ENDS.len())]]);
            }
        }
        let at = rng.usize(..=output.len());
        let removed = rng.usize(..2).min(output.len() - at);
        output.replace_range(at..at + removed, ["", "1", " ", "\n", "\r"][rng.usize(..5)]);
        let mode = if rng.bool() { Mode::Lines } else { Mode::Tokens };
        let rules = Comparison { mode, ..Comparison::default() };
        outcomes[usize::from(agrees(&output, &answer, &rules, &mut rng))] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 10_000), "{outcomes:?}");
}

fn accepts(output: &[u8], answer: &[u8], rules: Comparison) -> bool {
    first_mismatch(output.into(), answer.into(), &rules).unwrap().is_none()
}

#[test]
fn a_tolerance_includes_its_bound_and_nothing_that_is_not_a_number() {
    let rules = Comparison { tolerance: Some(Tolerance::both(1e-6)), ..Comparison::default() };
    for (output, answer) in [("0.100001", "0.1"), ("1000001.0", "1e6"), ("-0.0", "0"), ("-0", "0")]
    {
        assert!(accepts(output.as_bytes(), answer.as_bytes(), rules), "{output} for {answer}");
    }
    let wrong = [
        ("0.1000011", "0.1"),
        ("1000000001", "1000000000"),
        ("nan", "1.0"),
        ("1.0", "nan"),
        ("inf", "1e308"),
        ("1e999", "2e999"),
        ("-1.7e308", "1.7e308"),
        ("0x1", "1.0"),
    ];
    for (output, answer) in wrong {
        assert!(!accepts(output.as_bytes(), answer.as_bytes(), rules), "{output} for {answer}");
    }
}

#[test]
fn the_kattis_tolerance_covers_integers() {
    let tolerance = Some(Tolerance { absolute: 0.0, relative: 1e-6 });
    let rules = Comparison { tolerance, dialect: Dialect::Kattis, ..Comparison::default() };
    assert!(accepts(b"1000000001", b"1000000000", rules));
    assert!(!accepts(b"0.0000001", b"0", rules));
}

#[test]
fn ignoring_case_does_not_merge_two_gbk_characters() {
    let rules = Comparison { ignore_case: true, ..Comparison::default() };
    assert!(!accepts(b"\x81A", b"\x81a", rules));
    assert!(accepts("éA".as_bytes(), "éa".as_bytes(), rules));
}
