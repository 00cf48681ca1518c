//! Kattis packages: legacy, 2023-07-draft and 2025-09, with what DOMjudge adds.
//!
//! Real packages mix the versions, so each key and folder is read wherever it is found. The
//! stated version decides only the defaults.

mod constants;
mod data;
mod generators;
mod metadata;
mod programs;
mod scoring;
mod submissions;
mod verdicts;

use std::path::{Path, PathBuf};

use data::{DataFolder, Names};
use judge_model::text::shown;
use judge_model::{
    Bytes, Case, Error, Judging, Problem, Protocol, Recipe, Result, Source, Terms, Warnings,
};
use metadata::Metadata;

use crate::cache::Cache;
use crate::files::{file_name, folders_in, list, warn_of};
use crate::manifest::unsupported;

pub use programs::{admit, is_binary};
use programs::{program, programs_in, with_own_files};
pub use verdicts::{KattisVersion, folder_rule, verdicts_named};

/// `cases`, if given, take the place of those in `data/`.
pub fn load(
    root: &Path,
    cases: Option<Vec<Case>>,
    cache: &Cache,
    warnings: &mut Warnings,
) -> Result<Problem> {
    let metadata = Metadata::read(root, warnings)?;
    let mut data = DataFolder::read(root, &metadata, warnings)?;
    let (limits, timing) = metadata.limits(root)?;
    let terms = terms(root, &metadata, cache)?;
    let mut problem =
        Problem { title: metadata.title()?, limits, timing, terms, ..Problem::default() };

    let listed = generators::Package { root, metadata: &metadata, terms: &problem.terms, cache };
    if let Some(listing) = generators::missing(listed, &data, cases.is_none(), warnings)? {
        problem.unverifiable.extend(listing.skipped);
        problem.recipe = Some(listing.recipe);
        data.add(listing.groups, listing.cases, warnings)?;
    }

    let checkers = output_validators(root, &metadata, warnings)?;
    let mut of_answers = programs_in(&root.join("answer_validators"))?;
    of_answers.sort_by_key(|path| Source::file(path).is_grammar());
    let (grammars, validators): (Vec<_>, Vec<_>) =
        input_validators(root)?.into_iter().partition(|path| Source::file(path).is_grammar());
    let names = |paths: &[PathBuf]| paths.iter().map(|path| file_name(path)).collect();
    let names = Names {
        validators: names(&validators),
        answer_validators: names(&of_answers),
        checkers: names(&checkers),
    };
    let sources = |paths: &[PathBuf]| -> Result<Vec<Source>> {
        let source = |path: &PathBuf| {
            Ok(Source::Files(with_own_files(program(metadata.constants.apply(path, cache)?, None))))
        };
        paths.iter().map(source).collect()
    };
    // Grammars take no arguments and come last, so one can be set aside without shifting any.
    problem.validators = sources(&[validators, grammars].concat())?;
    problem.judging = judging(&metadata, sources(&checkers)?)?;
    problem.judging.defaults = data.settings("", &names, warnings)?;

    let cases = match cases {
        Some(cases) => cases,
        None => own_cases(root, &metadata, &data, &problem, warnings)?,
    };
    problem.cases = cases
        .into_iter()
        .map(|case| data.configure(case, &names, warnings))
        .collect::<Result<_>>()?;
    problem.scoring = scoring::tree(&metadata, &data, &problem.cases)?;
    problem.stops_at_failure = scoring::states_break(&metadata, &data)?;
    let groups = problem.scoring.iter().flat_map(|root| root.all());
    if groups.into_iter().any(|group| group.grading.is_some()) {
        problem.judging.grader = sources(&[grader(root)?])?.pop();
    }
    problem.answer_validation.validators = sources(&of_answers)?;
    problem.answer_validation.invalid = data.invalid_answers(&names, warnings)?;
    problem.probes = data.probes(&names, warnings)?;
    submissions::add(&mut problem, root, &metadata, cache, warnings)?;
    Ok(problem)
}

fn own_cases(
    root: &Path,
    metadata: &Metadata,
    data: &DataFolder,
    Problem { judging, recipe, .. }: &Problem,
    warnings: &mut Warnings,
) -> Result<Vec<Case>> {
    let mut cases = data.cases(warnings);
    if cases.is_empty() {
        return Err(Error::new(format!("{} has no cases", shown(&root.join("data"))))
            .help("put NAME.in and NAME.ans in data/secret, or run the package's generators"));
    }
    if !cases.iter().any(|case| case.name.starts_with("secret/")) {
        warn_of(&[root.join("data/secret")], "has no cases, so only samples are judged", warnings);
    }
    let is_sample = |case: &Case| case.name.starts_with("sample/");
    let has_both = cases.iter().any(is_sample) && !cases.iter().all(is_sample);
    if has_both && scoring::ignores_samples(metadata, data)? {
        cases.retain(|case| !is_sample(case));
        let complaint = "is not judged: by `grader_flags`, it does not count";
        warn_of(&[root.join("data/sample")], complaint, warnings);
    }
    let is_made = |case: &Case, recipe: &Recipe| {
        recipe.inputs.contains_key(&case.name) || recipe.solution_of(&case.name).is_some()
    };
    let unanswered = cases
        .iter()
        .filter(|case| case.answer.is_none() && !recipe.iter().any(|it| is_made(case, it)));
    let unanswered: Vec<PathBuf> =
        unanswered.map(|case| case.input.with_extension("ans")).collect();
    match unanswered.first() {
        _ if judging.interactor.is_some() => {}
        // BAPCtools gives such a case an empty answer.
        _ if judging.passes > 1 && (unanswered.len() == cases.len() || recipe.is_some()) => {}
        // Given an empty answer, a checker might accept anything.
        Some(answer) if !judging.checkers.is_empty() => {
            return Err(Error::new(format!("{} is missing", shown(answer)))
                .help("add it; if the output validator needs no answer, an empty file will do"));
        }
        _ => warn_of(&unanswered, "is missing, so its case cannot pass", warnings),
    }
    Ok(cases)
}

fn judging(metadata: &Metadata, mut checkers: Vec<Source>) -> Result<Judging> {
    let passes = metadata.limit("validation_passes")?.map_or(2, |passes| passes.ceil() as u32);
    Ok(Judging {
        interactor: metadata.is("interactive").then(|| checkers.pop()).flatten(),
        checkers,
        protocol: Protocol::Kattis,
        passes: if metadata.is("multi-pass") { passes } else { 1 },
        tool_limits: metadata.tool_limits()?,
        ..Judging::default()
    })
}

/// None means the default output validator.
fn output_validators(
    root: &Path,
    metadata: &Metadata,
    warnings: &mut Warnings,
) -> Result<Vec<PathBuf>> {
    let (single, several) = (root.join("output_validator"), root.join("output_validators"));
    let mut found = programs_in(&several)?;
    match &list(&single)?[..] {
        [] => {}
        // One file, or the folder of its own that the draft kept the program in.
        [(inner, _)] if !inner.ends_with("run") && !inner.ends_with("build") => {
            found.push(inner.clone())
        }
        _ => found.push(single),
    }
    let kinds = ["custom", "interactive", "multi-pass", "score"];
    let needs_just_one = kinds[1..].iter().any(|kind| metadata.is(kind));
    match (kinds.into_iter().find(|kind| metadata.is(kind)), &found[..]) {
        (Some(kind), []) => {
            Err(Error::new(format!("problem.yaml says `{kind}`, but there is no output validator"))
                .help("put it in output_validator/, or for a legacy package in output_validators/")
                .at(shown(root)))
        }
        (_, [_, _, ..]) if needs_just_one => Err(unsupported(
            "more than one output validator in a problem that is interactive, multi-pass or scored by it",
            &several,
        )),
        (None, _) if metadata.version == KattisVersion::Legacy || metadata.is("default") => {
            let complaint = "is not used: problem.yaml does not say `validation: custom`";
            warn_of(&found, complaint, warnings);
            Ok(Vec::new())
        }
        _ => Ok(found),
    }
}

fn input_validators(root: &Path) -> Result<Vec<PathBuf>> {
    let mut found = programs_in(&root.join("input_validators"))?;
    found.extend(programs_in(&root.join("input_format_validators"))?);
    Ok(found)
}

fn grader(root: &Path) -> Result<PathBuf> {
    let folder = root.join("graders");
    let [grader] = <[PathBuf; 1]>::try_from(programs_in(&folder)?).map_err(|found| {
        let holds =
            format!("{} holds {}", shown(&folder), judge_model::count(found.len(), "program"));
        Error::new(format!("`grading: custom` asks for a custom grader, but {holds}"))
            .help("put exactly one there")
    })?;
    Ok(grader)
}

fn terms(root: &Path, metadata: &Metadata, cache: &Cache) -> Result<Terms> {
    let mut terms = Terms {
        languages: metadata.yaml.get("languages").words()?,
        code_limit: metadata.limit("code")?.map(|kib| Bytes((kib * 1024.0) as u64)),
        wants_pypy: true,
        wants_cpp23: true,
        ..Terms::default()
    };
    terms.languages.retain(|code| code != "all");
    for folder in folders_in(&root.join("include"))? {
        terms.included.insert(file_name(&folder), metadata.constants.apply(&folder, cache)?);
    }
    Ok(terms)
}
