//! What `verify` concludes. That is a pure function of the rest of the report, so joined shards
//! reach the same conclusion.

use std::collections::{BTreeMap, HashMap};

use judge_model::{Conclusion, Report, Standing, SubjectResults, Verification};

use super::{data, range, rules};

/// Makes `report` the report of `verify`.
pub fn conclude(report: Report, mut verifications: Vec<Verification>) -> Report {
    for verification in &mut verifications {
        let places: HashMap<&String, usize> = verification.cases.iter().zip(0..).collect();
        verification.inspections.sort_by_key(|inspection| places.get(&inspection.case));
        verification.overtime.sort_by_key(|run| (run.solution.clone(), places.get(&run.case)));
        verification.conclusion = conclusion(verification, &report.entries(&verification.problem));
    }
    Report { verifications, ..report }
}

fn conclusion(verification: &Verification, entries: &[SubjectResults]) -> Conclusion {
    let mut findings = verification.remarks.clone();
    findings.extend(data::findings(&verification.inspections, entries));
    let (mut standings, mut unchecked) = (BTreeMap::new(), BTreeMap::new());
    for &entry in entries {
        let solution = &entry.0.solution;
        let (standing, own) = rules::hold(entry, verification.rules_of(solution), verification);
        standings.insert(solution.clone(), standing);
        let open = rules::unchecked(entry.0, verification.rules_of(solution));
        if standing != Standing::Broken && !open.is_empty() {
            unchecked.insert(solution.clone(), open);
        }
        findings.extend(own.into_iter().map(|finding| finding.about(solution)));
    }
    let time_range = range::range(verification, entries);
    if let Some((subject, _)) = entries.first() {
        findings.extend(range::findings(&time_range, subject.time_limit, &verification.timing));
    }
    findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.topic));
    Conclusion { standings, unchecked, time_range, findings }
}
