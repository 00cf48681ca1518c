//! What a random spec generates, it validates; so does every shrunk form, sub-test and extreme.

use std::cell::Cell;

use fastrand::Rng;
use judge_spec::{Size, Spec};

use crate::{examples, verdict};

struct Author {
    rng: Rng,
    text: String,
    /// The small integers in scope.
    names: Vec<String>,
    summed: Vec<String>,
    count: usize,
}

impl Author {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.rng.usize(..choices.len())].to_owned()
    }

    fn size(&mut self) -> String {
        match self.rng.choice(&self.names) {
            Some(name) if self.rng.u8(..5) > 0 => {
                name.clone() + &self.pick(&["", "", "", "-1", "+1", "/2"])
            }
            _ => self.rng.u8(..5).to_string(),
        }
    }

    fn values(&mut self) -> String {
        let size = self.size();
        self.pick(&[
            "1..9",
            "-10^18..10^18",
            "0..1",
            "0..2^64",
            &format!("1..{size}"),
            &format!("{size}..9"),
        ])
    }

    fn options(&mut self, all: &[&str]) -> String {
        all.iter().filter(|_| self.rng.u8(..3) == 0).map(|option| format!(" {option}")).collect()
    }

    fn item(&mut self) -> String {
        let (size, values) = (self.size(), self.values());
        match self.rng.u8(..14) {
            0..=4 => {
                self.count += 1;
                let name = format!("v{}", self.count);
                let range = self.pick(&[
                    "1..8",
                    "0..6",
                    "2..7",
                    &format!("1..{size}"),
                    &format!("{size}..9"),
                ]);
                self.summed.extend((self.rng.u8(..3) == 0).then(|| name.clone()));
                self.names.push(name.clone());
                format!("{name}={range}")
            }
            5 => values,
            6..=8 => format!("ints({size}, {values}){}", self.options(&["distinct", "sorted"])),
            9 => format!(
                "{}({size}){}",
                self.pick(&["permutation", "parents"]),
                self.options(&["from=0"])
            ),
            10 => format!("string(1..{size}, \"a-c\"){}", self.options(&["once=\"X\""])),
            11 => "real(-1.5..2, 2)".to_owned(),
            12 => format!("words({size}, \"L\", \"R\")"),
            _ => "word(\"yes\", \"no\")".to_owned(),
        }
    }

    fn line(&mut self) -> String {
        let known = self.names.len();
        let line = (0..self.rng.u8(1..4)).map(|_| self.item()).collect::<Vec<_>>().join(" ");
        match &self.names[..] {
            [.., a, b] if self.names.len() > known && self.rng.u8(..8) == 0 => {
                format!("{line} where {a} != {b}")
            }
            _ => line,
        }
    }

    fn block(&mut self, depth: usize) {
        let (known, indent) = (self.names.len(), "  ".repeat(depth));
        for at in 0..self.rng.u8(1..4) {
            let (n, m) = (self.size(), self.size());
            let line = match if at == 0 { 0 } else { self.rng.u8(..10) } {
                1 => format!("grid({n}, {m}, \".#\"){}", self.options(&["once=\"SD\""])),
                2 => format!("tree({n}){}", self.options(&["weights=1..9", "from=0", "ordered"])),
                3 => format!(
                    "graph({n}, {m}){}",
                    self.options(&[
                        "connected",
                        "directed",
                        "acyclic",
                        "loops",
                        "multi",
                        "ordered"
                    ])
                ),
                4 => format!("repeat {n} distinct: 1..{m} 0..2"),
                5 => {
                    let known = self.names.len();
                    (1..3).fold("either:".to_owned(), |text, kind| {
                        let line = self.line();
                        self.names.truncate(known);
                        format!("{text}\n{indent}  {kind} {line}")
                    })
                }
                6..=8 if depth < 2 => {
                    let head = self.pick(&[&n, &n, &n, "1..3 until 1"]);
                    self.text += &format!("{indent}repeat {head}:\n");
                    self.block(depth + 1);
                    continue;
                }
                _ => self.line(),
            };
            self.text += &format!("{indent}{line}\n");
        }
        self.names.truncate(known);
    }
}

pub fn random_spec(seed: u64) -> String {
    let mut author = Author {
        rng: Rng::with_seed(seed),
        text: String::new(),
        names: Vec::new(),
        summed: Vec::new(),
        count: 0,
    };
    if seed.is_multiple_of(3) {
        author.text += "t=1..5\nrepeat t:\n";
    }
    author.block(usize::from(seed.is_multiple_of(3)));
    author.summed.iter().fold(author.text, |text, name| text + &format!("sum {name} <= 20\n"))
}

#[test]
fn all_that_a_random_spec_makes_is_valid() {
    let (mut specs, mut stuck) = (0, Vec::new());
    for seed in 0..600 {
        let text = random_spec(seed);
        let Ok(spec) = Spec::parse(&text, "input.spec") else { continue };
        let check = |input: &[u8]| {
            assert_eq!(
                verdict(&spec, input),
                "valid",
                "\n{text}\n{}",
                String::from_utf8_lossy(input)
            )
        };
        let sizes = [Size::Small(0), Size::Small(3), Size::Any, Size::Largest].into_iter();
        let seeded = sizes.map(|size| {
            let mut input = Vec::new();
            spec.generate(seed, size, &mut input).map(|()| input)
        });
        let inputs: Result<Vec<_>, _> =
            seeded.chain(spec.extremes().map(|extreme| Ok(extreme?.input))).collect();
        specs += 1;
        let Ok(inputs) = inputs.map_err(|error| stuck.push(format!("{text}{error}"))) else {
            continue;
        };
        inputs.iter().for_each(|input| check(input));
        spec.split(&inputs[2]).unwrap().iter().for_each(|part| check(&part.input));
        let (mut rng, asked) = (Rng::with_seed(seed), Cell::new(0));
        let mut fails = |input: &[u8]| {
            check(input);
            rng.u8(..3) == 0
        };
        check(
            &spec.shrink(&inputs[2], &mut fails, &|| asked.replace(asked.get() + 1) > 300).unwrap(),
        );
    }
    // Tangled conditions may leave no choice. That must be an error, and rare.
    assert!(
        specs > 350 && stuck.len() * 50 < specs,
        "{} of {specs}:\n{}",
        stuck.len(),
        stuck.join("\n\n")
    );
}

#[test]
fn a_damaged_spec_or_input_never_panics() {
    const BYTES: &[u8] = b" \n\t019-.,=()\"^*:<|nme";
    let mut rng = Rng::with_seed(1);
    let mut damaged = |bytes: &[u8]| {
        let (mut bytes, at) = (bytes.to_vec(), rng.usize(..=bytes.len()));
        bytes.splice(
            at..bytes.len().min(at + rng.usize(..3)),
            rng.choice(BYTES).copied().filter(|_| rng.bool()),
        );
        bytes
    };
    let (mut parsed, mut refused) = (0, 0);
    for text in examples().repeat(150) {
        let Ok(spec) = Spec::parse(&String::from_utf8_lossy(&damaged(text.as_bytes())), "") else {
            continue;
        };
        let mut input = Vec::new();
        // A count may have become a huge constant.
        if spec.generate(parsed, Size::Small(3), &mut &mut [0; 4096][..]).is_ok() {
            spec.generate(parsed, Size::Small(3), &mut input).unwrap();
            assert_eq!(verdict(&spec, &input), "valid");
            refused += usize::from(verdict(&spec, damaged(&input)) != "valid");
        }
        parsed += 1;
    }
    assert!(parsed > 100 && refused > 50, "{parsed} {refused}");
}
