//! Joins the reports of shards into that of the unsplit run, or says why they are not one run.

use std::collections::BTreeMap;
use std::path::Path;

use judge_model::text::{self, escape, shown};
use judge_model::{
    CaseResult, Error, FileContext, Place, Report, Result, Shard, Subject, Totals, Verification,
};

use super::fingerprint::difference;
use crate::judge::advise_one_tolerance;
use crate::score::score;
use crate::verify::conclude;

/// The report of a shard that ran to its end.
pub struct Piece {
    /// The file that it was read from.
    name: String,
    pub shard: Shard,
    report: Report,
}

impl Piece {
    pub fn read(path: &Path) -> Result<Self> {
        let name = shown(path);
        let refuse = |cause: &str, help: &str| Error::new(format!("{name} {cause}")).help(help);
        let bytes = std::fs::read(path).on("read", path)?;
        let json = text::decoded(&bytes).on("read", path)?;
        let mut report: Report = serde_json::from_slice(&json).map_err(|cause| {
            if cause.is_eof() {
                return refuse("is empty or cut short", "its shard did not finish: run it again");
            }
            refuse(&format!("is not a JSON report: {cause}"), "run the shard with --format json")
        })?;
        if report.version != Report::VERSION {
            let cause = format!("is a report of version {}", report.version);
            return Err(refuse(&cause, "merge it with the judge that wrote it"));
        }
        let shard = report.shard.take().ok_or_else(|| {
            refuse("is not the report of a shard", "make each file with --shard I/N --format json")
        })?;
        let again = format!("run shard {} again", shard.part);
        if report.summary.interrupted {
            return Err(refuse("is of a run that was interrupted", &again));
        }
        if !is_intact(&report, &shard) {
            return Err(refuse("does not hold the results that it should", &again));
        }
        Ok(Self { name, shard, report })
    }
}

/// Whether each case of the shard has one result, and the summary counts just those.
fn is_intact(report: &Report, shard: &Shard) -> bool {
    let counted = Report::new(report.solutions.clone(), report.results.clone(), false).summary;
    let may_skip = shard.fail_fast && counted.failed > 0;
    let mut placed = 0;
    let fits = report.by_subject().zip(&shard.places).all(|((subject, results), place)| {
        let positions: Option<Vec<&usize>> =
            results.iter().map(|result| place.cases.get(&result.case)).collect();
        placed += results.len();
        positions.is_some_and(|positions| positions.is_sorted_by(|a, b| a < b))
            && subject.cases == place.cases.len()
            && (is_accounted_for(subject, results, place, report) || may_skip)
    });
    fits && counted == report.summary
        && placed == report.results.len()
        && shard.places.len() == report.solutions.len()
}

/// Whether the cases without a result are just those that `verify` did not need.
fn is_accounted_for(
    subject: &Subject,
    results: &[CaseResult],
    place: &Place,
    report: &Report,
) -> bool {
    let mut names = Vec::from_iter(results.iter().map(|it| &it.case).chain(&subject.not_run));
    names.sort();
    names.into_iter().eq(place.cases.keys())
        && (subject.not_run.is_empty() || !report.verifications.is_empty())
}

pub fn merge(mut pieces: Vec<Piece>) -> Result<Report> {
    pieces.sort_by_key(|piece| piece.shard.part.index);
    check_set(&pieces)?;
    let mut subjects: BTreeMap<usize, Subject> = BTreeMap::new();
    let mut results: BTreeMap<(usize, usize), CaseResult> = BTreeMap::new();
    for Piece { shard, report, .. } in &pieces {
        for ((subject, own), place) in report.by_subject().zip(&shard.places) {
            let blank = || Subject { cases: 0, ..subject.clone() };
            let whole = subjects.entry(place.solution).or_insert_with(blank);
            whole.cases += subject.cases;
            whole.build_message = whole.build_message.take().or(subject.build_message.clone());
            for result in own {
                // Another machine may know the solution by another path.
                let result = CaseResult { solution: whole.solution.clone(), ..result.clone() };
                results.insert((place.solution, place.cases[&result.case]), result);
            }
        }
    }
    keep_first_diagnoses(&mut results);
    for &solution in subjects.keys() {
        advise_one_tolerance(results.range_mut((solution, 0)..(solution + 1, 0)).map(|it| it.1));
    }
    let mut report =
        Report::new(subjects.into_values().collect(), results.into_values().collect(), false);
    let scores = report.by_subject().map(|(it, results)| {
        let totals = Totals::of(results.iter().filter_map(CaseResult::value));
        (it.groups.as_ref().map(|root| score(root, results)), totals)
    });
    for (scores, subject) in Vec::from_iter(scores).into_iter().zip(&mut report.solutions) {
        (subject.score, subject.totals) = scores;
    }
    let verifications = join_verifications(pieces, &report)?;
    Ok(conclude(report, verifications))
}

/// Refuses a problem whose inputs no shard has inspected, or a submission that has no rules:
/// either would pass.
fn join_verifications(pieces: Vec<Piece>, report: &Report) -> Result<Vec<Verification>> {
    let planned = pieces[0].shard.verified.clone();
    let mut joined: BTreeMap<String, Verification> = BTreeMap::new();
    for verification in pieces.into_iter().flat_map(|piece| piece.report.verifications) {
        match joined.get_mut(&verification.problem) {
            Some(whole) => {
                whole.rules.extend(verification.rules);
                whole.remarks.extend(verification.remarks);
                whole.inspections.extend(verification.inspections);
                whole.reused |= verification.reused;
                whole.overtime.extend(verification.overtime);
            }
            None => _ = joined.insert(verification.problem.clone(), verification),
        }
    }
    let whole = |(problem, cases): &(String, usize)| {
        let joint = joined.remove(problem).filter(|it| it.inspections.len() == *cases)?;
        let mut own = report.solutions.iter().filter(|subject| subject.problem == *problem);
        own.all(|subject| joint.rules.contains_key(&subject.solution)).then_some(joint)
    };
    planned.iter().map(whole).collect::<Option<_>>().ok_or_else(uncovered)
}

fn uncovered() -> Error {
    Error::new("the shards do not hold each case of the run once")
        .help("a report has been edited, or another build of the judge wrote it: run them again")
}

/// Refuses all but each shard of one run, once. `pieces` are in order.
fn check_set(pieces: &[Piece]) -> Result<()> {
    let first = pieces.first().ok_or_else(|| Error::new("there is no report to merge"))?;
    let count = first.shard.part.count;
    for piece in pieces {
        let cause = match difference(&first.shard.fingerprint, &piece.shard.fingerprint) {
            Some(what) => format!("they differ in {}", escape(what)),
            None if piece.shard.part.count != count => {
                format!("they are shards {} and {}", first.shard.part, piece.shard.part)
            }
            None => continue,
        };
        let (a, b) = (&first.name, &piece.name);
        return Err(Error::new(format!("{a} and {b} are not of the same run: {cause}"))
            .help("run every shard on the same files, with the same arguments and the same N"));
    }
    if let Some([a, b]) = pieces.windows(2).find(|pair| pair[0].shard.part == pair[1].shard.part) {
        let cause = format!("{} and {} are both shard {}", a.name, b.name, a.shard.part);
        return Err(Error::new(cause).help("give each shard once"));
    }
    let is_absent =
        |index: &u32| pieces.binary_search_by_key(index, |piece| piece.shard.part.index).is_err();
    let missing: Vec<u32> = (1..=count).filter(is_absent).take(1 << 20).collect();
    if let Some(index) = missing.first() {
        let (noun, verb) = if missing.len() == 1 { ("shard", "is") } else { ("shards", "are") };
        let cause = format!("{noun} {} of {count} {verb} missing", ranges(&missing));
        let make = format!("--shard {index}/{count} makes one that is not here");
        return Err(Error::new(cause).help(format!("give all {count} reports; {make}")));
    }

    let places = pieces.iter().flat_map(|piece| &piece.shard.places);
    let mut covered: Vec<(usize, usize)> =
        places.flat_map(|place| place.cases.values().map(|&at| (place.solution, at))).collect();
    covered.sort_unstable();
    let plan = first.shard.plan.iter().enumerate();
    if !plan.flat_map(|(solution, &cases)| (0..cases).map(move |at| (solution, at))).eq(covered) {
        return Err(uncovered());
    }
    Ok(())
}

/// Each shard has had a closer look at its own first failure of a solution. An unsplit run
/// looks only at the first of all.
fn keep_first_diagnoses(results: &mut BTreeMap<(usize, usize), CaseResult>) {
    let mut last = None;
    for ((solution, _), result) in results {
        if result.is_diagnosable() && last.replace(*solution) == Some(*solution) {
            result.set_diagnosis(None);
        }
    }
}

/// Rising numbers as Slurm takes them, which people can read too: `1-3,7`.
pub fn ranges(numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}
