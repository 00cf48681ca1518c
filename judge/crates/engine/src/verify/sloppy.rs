//! Spoils valid inputs in the ways that a validator should notice, and warns if it does not.

use std::fs;

use judge_model::{Case, FileContext, Finding, Reaction, Result, Severity, Topic};

use crate::context::Context;
use crate::judge::{GARBAGE, Worker};
use crate::tools::Tools;

/// A change may happen to leave one input valid, so it must get past so many.
const TRIED: usize = 3;
const LARGEST: u64 = 16 << 20;

/// `None` if the input has no place for it.
type Spoil = fn(&[u8]) -> Option<Vec<u8>>;

const FAULTS: [(&str, Spoil); 6] = [
    ("junk in place of the input", |_| Some(GARBAGE.into())),
    ("junk after the last line", |input| Some([input, GARBAGE.as_bytes()].concat())),
    ("a stray space at the start of a line", |input| Some(inserted(input, 0, b' '))),
    ("a stray space at the end of a line", |input| {
        Some(inserted(input, input.iter().position(|it| b"\r\n".contains(it))?, b' '))
    }),
    ("a stray space between two words", |input| {
        Some(inserted(input, input.iter().position(|it| *it == b' ')?, b' '))
    }),
    ("a leading zero", |input| {
        // Further on, digits are often a string, which may start with a zero.
        let first = input.split(u8::is_ascii_whitespace).next()?;
        let sign = usize::from(first.starts_with(b"-"));
        let is_number = str::from_utf8(first).ok()?.parse::<i64>().is_ok();
        is_number.then(|| inserted(input, sign, b'0'))
    }),
];

fn inserted(input: &[u8], at: usize, byte: u8) -> Vec<u8> {
    [&input[..at], &[byte], &input[at..]].concat()
}

/// `reactions` are those of the validators to `cases`.
pub fn finding(
    tools: &Tools,
    cases: &[Case],
    reactions: &[Reaction],
    context: Context,
) -> Result<Option<Finding>> {
    let programs = Vec::from_iter(tools.validators.iter().filter_map(|it| it.program()));
    let valid = cases.iter().zip(reactions).filter(|(_, it)| **it == Reaction::Accepted);
    let sized = valid.filter_map(|(case, _)| Some((case.input.metadata().ok()?.len(), case)));
    let mut sized = Vec::from_iter(sized.filter(|(size, _)| (1..=LARGEST).contains(size)));
    sized.sort_by_key(|(size, _)| *size);
    let smallest = Vec::from_iter(sized.iter().take(TRIED).map(|(_, case)| *case));
    let who = match programs[..] {
        [] => return Ok(None),
        [only] => format!("{only} accepts"),
        _ => "every validator accepts".to_owned(),
    };
    let taken = context.each(&FAULTS, |worker, (name, spoil)| {
        Ok(is_taken(tools, worker, &smallest, *spoil)?.then_some(*name))
    })?;
    let taken = Vec::from_iter(taken.into_iter().flatten());
    let message = format!(
        "{who} {}\na solution may rely on the exact format, so a validator should too",
        taken.join("; ")
    );
    Ok((!taken.is_empty()).then(|| Finding::new(Severity::Warning, Topic::Input, message)))
}

/// Whether every case that can be spoiled so is still accepted, and there is one.
fn is_taken(tools: &Tools, worker: &mut Worker, cases: &[&Case], spoil: Spoil) -> Result<bool> {
    let (input, mut is_taken) = (worker.launcher.scratch().join("spoiled"), false);
    for &case in cases {
        let Some(spoiled) = fs::read(&case.input).ok().and_then(|it| spoil(&it)) else { continue };
        fs::write(&input, spoiled).on("write", &input)?;
        let case = Case { input: input.clone(), ..case.clone() };
        // One that hangs has not accepted it.
        is_taken = matches!(tools.validate(&mut worker.launcher, &case), Ok(None));
        if !is_taken {
            break;
        }
    }
    Ok(is_taken)
}
