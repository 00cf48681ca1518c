//! The crate through its public interface, a module for each job.

mod drafts;
mod generating;
mod language;
mod properties;
mod shrinking;
mod standalone;
mod validating;

use judge_spec::{Size, Spec};

fn spec(text: &str) -> Spec {
    Spec::parse(text, "input.spec").unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn tightened(text: &str, bounds: &[&str]) -> judge_model::Result<Spec> {
    spec(text).tightened(&bounds.iter().map(|bound| bound.to_string()).collect::<Vec<_>>())
}

fn generated(spec: &Spec, seed: u64, size: Size) -> String {
    let mut input = Vec::new();
    spec.generate(seed, size, &mut input).unwrap();
    String::from_utf8(input).unwrap()
}

/// `valid`, or else the violation.
fn verdict(spec: &Spec, input: impl AsRef<[u8]>) -> String {
    spec.validate(&mut input.as_ref())
        .unwrap()
        .map_or_else(|violation| violation.to_string(), |_| "valid".to_owned())
}

/// The worked examples of the manual.
fn examples() -> Vec<&'static str> {
    let manual = include_str!("../../../../../docs/specs.md");
    manual.split("```spec").skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

fn numbers(line: &str) -> Vec<i128> {
    line.split_whitespace().map(|token| token.parse().unwrap()).collect()
}
