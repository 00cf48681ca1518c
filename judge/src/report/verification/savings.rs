//! What `verify` did not run, and what that leaves unchecked.

use judge_model::{Subject, SubjectResults, Verdict, Verification, count};

/// A line for each reason. `None` if everything ran.
pub fn describe(verification: &Verification, entries: &[SubjectResults]) -> Option<String> {
    let results = || entries.iter().flat_map(|(_, results)| *results);
    let spared: usize = entries.iter().map(|(subject, _)| subject.not_run.len()).sum();
    let shared = results().filter(|it| it.same_as.is_some()).count();
    let reused = results().filter(|it| it.reused && it.same_as.is_none()).count();
    let planned = count(entries.iter().map(|(subject, _)| subject.cases).sum::<usize>(), "run");
    let mut lines = Vec::new();
    if spared > 0 {
        lines.push(format!("{spared} of {planned} were not needed (-); --all runs them"));
    }
    for (subject, _) in entries {
        lines.extend(
            unchecked(verification, subject).map(|it| format!("* {} {it}", subject.solution)),
        );
    }
    if shared > 0 {
        lines.push(format!("{shared} of {planned} took the result of a case with the same files"));
    }
    if reused > 0 {
        lines.push(format!("{reused} of {planned} were reused from an earlier run"));
    }
    if verification.reused {
        lines.push("the checks of the inputs and tools were reused".to_owned());
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// Such as `is not checked for WA, RE on 3 cases`.
pub fn unchecked(verification: &Verification, subject: &Subject) -> Option<String> {
    let verdicts = verification.conclusion.unchecked.get(&subject.solution)?;
    let verdicts = Vec::from_iter(verdicts.iter().map(Verdict::to_string)).join(", ");
    Some(format!("is not checked for {verdicts} on {}", count(subject.not_run.len(), "case")))
}
