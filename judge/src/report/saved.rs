//! Tells the user what came of saving many cases.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use judge_engine::generate::test_plan::Changes;
use judge_load::store::Saved;
use judge_model::text::{escape, has_no_break_space, shown};
use judge_model::{Problem, Result, Warnings, count};

use super::console::{print, warn};
use super::human::list;

/// Takes each outcome with what the user knows its case by: a file, or a seed.
pub fn saved(problem: &Problem, outcomes: &[(String, Saved)]) -> Result<()> {
    let (mut added, mut answered, mut twins, mut unanswered) = (vec![], vec![], vec![], vec![]);
    for (origin, saved) in outcomes {
        let name = escape(&saved.case().name);
        match saved {
            Saved::New(case) if case.answer.is_none() => {
                added.push(name.clone());
                unanswered.push(name);
            }
            Saved::New(_) => added.push(name),
            Saved::Answered(_) => answered.push(name),
            Saved::Duplicate(_) => twins.push(format!("{origin} (case {name})")),
            Saved::Conflict(case) => warn(&format!(
                "{origin} is skipped: it duplicates the input of case {name}, but with another \
                 answer than {}",
                shown(case.answer.as_ref().unwrap_or(&case.input))
            )),
        }
    }
    if !unanswered.is_empty() && problem.needs_answers() {
        warn(&format!("no answer, so UNCHECKED until one is added: {}", list(&unanswered)));
    }
    warn_of_doubts(problem, outcomes.iter().map(|(_, saved)| saved));
    let id = escape(&problem.id);
    let mut text = match added.len() {
        0 => format!("Added no case to {id}\n"),
        number => format!("Added {} to {id}: {}\n", count(number, "case"), list(&added)),
    };
    if !answered.is_empty() {
        let cases = count(answered.len(), "case");
        text += &format!("Gave answers to {cases} that had none: {}\n", list(&answered));
    }
    if !twins.is_empty() {
        text += &format!("Skipped {}: {}\n", count(twins.len(), "duplicate input"), list(&twins));
    }
    print(&text)
}

pub fn planned(problem: &Problem, changes: &Changes) -> Result<()> {
    let named = |names: &[String]| list(&Vec::from_iter(names.iter().map(escape)));
    let unanswered = if problem.needs_answers() { &changes.unanswered[..] } else { &[] };
    for (why, names) in [
        ("edited since the plan made them, so left as they are", &changes.edited[..]),
        ("not made by the plan, so left as they are", &changes.foreign),
        (
            "there is no reference, so these are UNCHECKED until --reference FILE answers them",
            unanswered,
        ),
    ] {
        if !names.is_empty() {
            warn(&format!("{why}: {}", named(names)));
        }
    }
    let mut text = String::new();
    for (verb, names) in
        [("Added", &changes.added), ("Updated", &changes.updated), ("Removed", &changes.removed)]
    {
        if !names.is_empty() {
            text += &format!("{verb} {}: {}\n", count(names.len(), "case"), named(names));
        }
    }
    if text.is_empty() || !changes.unchanged.is_empty() {
        text += &format!("{} up to date\n", count(changes.unchanged.len(), "case"));
    }
    print(&text)
}

pub fn warn_of_doubts<'a>(problem: &Problem, outcomes: impl IntoIterator<Item = &'a Saved>) {
    doubts(problem, outcomes).iter().for_each(|doubt| warn(doubt));
}

/// What looks like a failed copy or pipe in the cases that were just saved.
pub fn doubts<'a>(problem: &Problem, outcomes: impl IntoIterator<Item = &'a Saved>) -> Warnings {
    let (mut empty, mut spaced) = (Vec::new(), Vec::new());
    for saved in outcomes {
        let (Saved::New(case) | Saved::Answered(case)) = saved else { continue };
        let (input, answer) = (start(&case.input), case.answer.as_deref().and_then(start));
        if problem.needs_answers() && answer.as_ref().is_some_and(|it| it.trim_ascii().is_empty()) {
            empty.push(escape(&case.name));
        }
        if input.iter().chain(&answer).any(|text| has_no_break_space(text)) {
            spaced.push(escape(&case.name));
        }
    }
    let doubts = [
        ("the answer is empty, so only printing nothing passes", empty),
        ("a no-break space (U+00A0 or `&nbsp;`) is no space to a program, so replace it", spaced),
    ];
    let found = doubts.into_iter().filter(|(_, names)| !names.is_empty());
    found.map(|(doubt, names)| format!("{doubt}: {}", list(&names))).collect()
}

/// As much of a file as anyone copies from a page.
fn start(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(1 << 16).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

pub fn warn_of_repeats(files: &[String]) {
    if !files.is_empty() {
        warn(&format!("duplicate inputs are kept, as subtasks may share them: {}", list(files)));
    }
}
