//! Tells the user what came of saving many cases.

use std::path::PathBuf;

use judge_load::store::Saved;
use judge_model::text::{escape, shown};
use judge_model::{Problem, Result, count};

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
    warn_of_empty_answers(problem, outcomes.iter().map(|(_, saved)| saved));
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

/// An empty answer is more often a failed copy or pipe than meant, and it passes a silent solution.
pub fn warn_of_empty_answers<'a>(problem: &Problem, outcomes: impl IntoIterator<Item = &'a Saved>) {
    let is_empty = |path: &PathBuf| path.metadata().is_ok_and(|file| file.len() == 0);
    let names: Vec<String> = (outcomes.into_iter())
        .filter(|saved| matches!(saved, Saved::New(_) | Saved::Answered(_)))
        .filter(|saved| saved.case().answer.as_ref().is_some_and(is_empty))
        .map(|saved| escape(&saved.case().name))
        .collect();
    if problem.needs_answers() && !names.is_empty() {
        warn(&format!("the answer is empty, so only printing nothing passes: {}", list(&names)));
    }
}

pub fn warn_of_repeats(files: &[String]) {
    if !files.is_empty() {
        warn(&format!("duplicate inputs are kept, as subtasks may share them: {}", list(files)));
    }
}
