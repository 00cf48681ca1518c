//! What is wrong with a problem's cases and its checker.

use std::collections::{BTreeMap, HashMap, HashSet};

use judge_model::{
    CaseResult, Finding, Inspection, Reaction, Severity, SubjectResults, Topic, Verdict, count,
};

pub fn findings(inspections: &[Inspection], entries: &[SubjectResults]) -> Vec<Finding> {
    let mut findings: Vec<Finding> = inspections.iter().filter_map(invalid).collect();
    findings.extend(unanswered(inspections, entries));
    findings.extend(duplicates(inspections));
    let root = entries.first().and_then(|(subject, _)| subject.groups.as_ref());
    let unscored = root.map(crate::score::unscored).unwrap_or_default();
    findings.extend(junk_findings(inspections, Junk::Empty, &unscored));
    findings.extend(junk_findings(inspections, Junk::Garbage, &unscored));
    findings
}

fn invalid(inspection: &Inspection) -> Option<Finding> {
    let case = inspection.case.as_str();
    let (severity, message) = match inspection.input.as_ref()? {
        Reaction::Accepted => return None,
        Reaction::Rejected(why) => (Severity::Failure, format!("case {case} is invalid: {why}")),
        Reaction::Failed(why) => {
            (Severity::Trouble, format!("case {case} was not validated: {why}"))
        }
    };
    Some(Finding::new(severity, Topic::Input, message).on([case]))
}

fn unanswered(inspections: &[Inspection], entries: &[SubjectResults]) -> Option<Finding> {
    let unchecked: HashSet<String> =
        entries.iter().flat_map(|(_, results)| cases_with(results, Verdict::Unchecked)).collect();
    let cases = inspections.iter().map(|inspection| inspection.case.clone());
    let cases: Vec<String> = cases.filter(|case| unchecked.contains(case)).collect();
    let message = format!("there is no answer to judge by for {}", named(&cases));
    let found = !cases.is_empty();
    found.then(|| Finding { cases, ..Finding::new(Severity::Failure, Topic::Input, message) })
}

fn duplicates(inspections: &[Inspection]) -> impl Iterator<Item = Finding> {
    let (mut sets, mut places) = (BTreeMap::<usize, Vec<String>>::new(), HashMap::new());
    for (place, inspection) in inspections.iter().enumerate() {
        let Some(digest) = &inspection.digest else { continue };
        let first = *places.entry(digest).or_insert(place);
        sets.entry(first).or_default().push(inspection.case.clone());
    }
    sets.into_values().filter(|cases| cases.len() > 1).map(|cases| {
        let message = format!("cases {} have the same input", named(&cases));
        Finding { cases, ..Finding::new(Severity::Warning, Topic::Duplicate, message) }
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Junk {
    Empty,
    Garbage,
}

fn junk_findings(inspections: &[Inspection], junk: Junk, unscored: &HashSet<&str>) -> Vec<Finding> {
    let what = if junk == Junk::Empty { "empty output" } else { "garbage" };
    let (mut tried, mut accepted, mut failed, mut cause) = (0, Vec::new(), Vec::new(), None);
    for inspection in inspections {
        let reaction = if junk == Junk::Empty { &inspection.empty } else { &inspection.garbage };
        tried += usize::from(reaction.is_some());
        match reaction {
            Some(Reaction::Accepted) => accepted.push(inspection.case.clone()),
            Some(Reaction::Failed(why)) => {
                failed.push(inspection.case.clone());
                cause.get_or_insert(why);
            }
            Some(Reaction::Rejected(_)) | None => {}
        }
    }
    let mut findings = Vec::new();
    if !accepted.is_empty() {
        // On some cases, to print nothing may be right although the answer file says more.
        // And where nothing can be won, a checker may take anything.
        let is_free = accepted.iter().all(|case| unscored.contains(case.as_str()));
        let doubtful = (junk == Junk::Empty || is_free) && accepted.len() < tried;
        let severity = if doubtful { Severity::Warning } else { Severity::Failure };
        let message = format!("the checker accepts {what} on {}", named(&accepted));
        findings
            .push(Finding { cases: accepted, ..Finding::new(severity, Topic::Checker, message) });
    }
    if let Some(cause) = cause {
        let message = format!("{what} is a judge error, not WA, on {}: {cause}", named(&failed));
        let finding = Finding::new(Severity::Warning, Topic::Checker, message);
        findings.push(Finding { cases: failed, ..finding });
    }
    findings
}

/// `a`, `a and b`, or `a, b and 3 more cases`.
pub fn named(cases: &[String]) -> String {
    match cases {
        [first, second, rest @ ..] if rest.len() > 1 => {
            format!("{first}, {second} and {}", count(rest.len(), "more case"))
        }
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => cases.concat(),
    }
}

/// The names of the cases that got `verdict`.
pub fn cases_with(results: &[CaseResult], verdict: Verdict) -> Vec<String> {
    let results = results.iter().filter(|result| result.verdict == verdict);
    results.map(|result| result.case.clone()).collect()
}
