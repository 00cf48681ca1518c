//! The files of `data/`: each case, and the arguments and scoring of each folder.

use std::collections::BTreeMap;

use judge_load::store::Content;
use judge_model::text::escape;
use judge_model::{Aggregation, Case, Error, Mode, Result};

use crate::groups::{Folder, Scoring};
use crate::output_validator::{self, Comparer};
use crate::package::Package;
use crate::{input_validators, names, yaml};

pub fn add(package: &mut Package, folders: &[Folder], comparer: &Comparer) -> Result<()> {
    let mut most = BTreeMap::<&str, f64>::new();
    let groups = package.request.problem.scoring.iter().flat_map(|root| root.all());
    for (case, points) in groups.flat_map(|group| group.cases()) {
        most.entry(case).and_modify(|it| *it = it.max(points)).or_insert(points);
    }
    for folder in folders {
        let wanted = Vec::from_iter(folder.cases.iter().map(|case| short_name(folder, case)));
        let most = |case: &Case| most.get(case.name.as_str()).copied().unwrap_or(0.0);
        let own = folder.cases.iter().map(|it| arguments(package, folder, it, most(it), comparer));
        let own = Vec::from_iter(own);
        // DOMjudge would take a folder's file for that of a scored group.
        let is_shared = package.is_kattis() && own.windows(2).all(|it| it[0] == it[1]);
        let mut shared = folder.scoring.as_ref().map_or(String::new(), |it| scoring(it, folders));
        shared.extend(own.first().filter(|_| is_shared).cloned());
        if !shared.is_empty() {
            package.add(format!("data/{}/test_group.yaml", folder.path), shared);
        }
        for ((case, name), own) in folder.cases.iter().zip(names::in_order(&wanted)).zip(own) {
            let path = format!("data/{}/{name}", folder.path);
            add_case(package, case, &path)?;
            if !is_shared && !own.is_empty() {
                package.add(format!("{path}.yaml"), own);
            }
        }
    }
    Ok(())
}

/// Without the folder that it is in anyway.
fn short_name<'a>(folder: &Folder, case: &'a Case) -> &'a str {
    let below = |above: &str| case.name.strip_prefix(above)?.strip_prefix('/');
    folder.group.into_iter().chain(["secret", "sample"]).find_map(below).unwrap_or(&case.name)
}

fn add_case(package: &mut Package, case: &Case, path: &str) -> Result<()> {
    let problem = package.request.problem;
    let is_exact = problem.settings_of(case).comparison.mode == Mode::Exact;
    let answer = match &case.answer {
        // There its byte order mark counts.
        Some(answer) if is_exact && problem.needs_answers() && starts_with_bom(answer) => {
            Content::Copy(answer.clone())
        }
        Some(answer) => Content::Decoded(answer.clone()),
        None if problem.needs_answers() => {
            let (id, name) = (escape(&problem.id), escape(&case.name));
            return Err(Error::new(format!("`{id}`: the case `{name}` has no answer file"))
                .help("add it, or remove the case: nothing else could judge it"));
        }
        None => {
            if problem.judging.interactor.is_none() {
                package.warn("a case has no answer file, so the checker gets an empty one");
            }
            Content::Bytes(Vec::new())
        }
    };
    package.add(format!("{path}.in"), Content::Decoded(case.input.clone()));
    package.add(format!("{path}.ans"), answer);
    if !problem.settings_of(case).solution_args.is_empty() {
        package.kattis_only("arguments for the solution")?;
    }
    if let Some(files) = &case.files {
        package.kattis_only("files beside a case's input")?;
        package.add_folder(&format!("{path}.files"), files)?;
    }
    Ok(())
}

fn starts_with_bom(path: &std::path::Path) -> bool {
    std::fs::read(path).is_ok_and(|bytes| bytes.starts_with(judge_model::text::BOM))
}

fn arguments(
    package: &Package,
    folder: &Folder,
    case: &Case,
    most: f64,
    comparer: &Comparer,
) -> String {
    let (problem, mut text) = (package.request.problem, String::new());
    let settings = problem.settings_of(case);
    if !settings.solution_args.is_empty() {
        text += &format!("args: {}\n", yaml::list(&settings.solution_args));
    }
    let by_name = input_validators::arguments(problem, case, folder.group);
    if !by_name.is_empty() {
        text += "input_validator_args:\n";
        text.extend(by_name.iter().map(|(name, args)| format!("  {name}: {}\n", yaml::list(args))));
    }
    let mut args = Vec::new();
    if problem.scoring.is_some() && matches!(comparer, Comparer::Adapter { .. }) {
        args = vec![folder.worth().map_or("whole".into(), |it| it.to_string()), most.to_string()];
    }
    args.extend(output_validator::arguments(comparer, settings));
    // DOMjudge reads them from problem.yaml.
    if package.is_kattis() && !args.is_empty() {
        text += &format!("output_validator_args: {}\n", yaml::list(&args));
    }
    text
}

fn scoring(Scoring { best, aggregation, requires }: &Scoring, folders: &[Folder]) -> String {
    let best = best.map_or("unbounded".to_owned(), |best| best.to_string());
    let aggregation = match aggregation {
        Aggregation::Sum => "sum",
        Aggregation::Min => "min",
        _ => "pass-fail",
    };
    let mut text = format!("max_score: {best}\nscore_aggregation: {aggregation}\n");
    if !requires.is_empty() {
        let names = Vec::from_iter(requires.iter().map(|at| folders[*at].path.clone()));
        text += &format!("require_pass: {}\n", yaml::list(&names));
    }
    text
}
