//! `input_validators/`: the problem's validators, or one that is made of its spec.

use judge_load::store::Content;
use judge_model::text::{escape, quote, shown};
use judge_model::{Case, Error, Group, Problem, Protocol, Result, Source};
use judge_spec::Spec;

use crate::package::Package;
use crate::tools::{self, ToolFolder};

const SPEC: &str = "spec";

/// The problem's spec, and the same under the bounds of each group that has some.
pub struct Bounds(Option<(Spec, Vec<(String, Spec)>)>);

/// A validator beats the spec, except that only the spec knows the bounds of groups.
pub fn bounds(package: &Package) -> Result<Bounds> {
    let problem = package.request.problem;
    let is_needed = problem.validators.is_empty() || !problem.group_bounds.is_empty();
    let Some(source) = problem.spec.as_ref().filter(|_| is_needed) else {
        if problem.group_bounds.is_empty() {
            return Ok(Bounds(None));
        }
        let cause =
            format!("`{}` has no input.spec for the `bounds` of its groups", escape(&problem.id));
        return Err(Error::new(cause)
            .help(format!("`judge spec {}` drafts one from the cases", quote(&problem.id))));
    };
    let (spec, mut groups) = (read(source)?, Vec::new());
    for group in &problem.group_bounds {
        let file = problem.settings_file.as_deref().map(shown).unwrap_or_default();
        let place = format!("{file}: group `{}`", escape(&group.group));
        groups
            .push((group.group.clone(), spec.tightened(&group.bounds).map_err(|it| it.at(place))?));
    }
    Ok(Bounds(Some((spec, groups))))
}

fn read(source: &Source) -> Result<Spec> {
    let text = judge_load::read_text(source.path().expect("a spec is a file"))?;
    Spec::parse(&text, &source.to_string())
}

fn name_of(index: usize) -> String {
    if index == 0 { "validator".to_owned() } else { format!("validator{}", index + 1) }
}

pub fn add(package: &mut Package, Bounds(bounds): &Bounds) -> Result<()> {
    let problem = package.request.problem;
    if let Some((spec, groups)) = bounds {
        add_spec(package, SPEC, spec, groups);
    } else if problem.validators.is_empty() && package.is_kattis() {
        let id = quote(&problem.id);
        package.warn(format!("Kattis asks for an input validator; `judge spec {id}` drafts one"));
    }
    for (index, source) in problem.validators.iter().enumerate() {
        let (name, path) = (name_of(index), tools::path_of(package, source)?);
        let place = format!("input_validators/{name}");
        let is_kattis = problem.judging.protocol == Protocol::Kattis;
        if source.is_spec() {
            add_spec(package, &name, &read(source)?, &[]);
        } else if source.is_grammar() {
            package.add(place + &tools::extension_of(path), Content::Decoded(path.to_owned()));
        } else if is_kattis && tools::has_scripts(path) {
            package.add_folder(&place, path)?;
        } else {
            let mut folder = ToolFolder::new(&place);
            folder.add(package, "validator", source)?;
            let valid = if is_kattis { 42 } else { 0 };
            folder.finish(
                package,
                &format!("validator \"$@\"\n[ $? = {valid} ] && exit 42\nexit 43"),
            );
        }
    }
    Ok(())
}

fn add_spec(package: &mut Package, name: &str, spec: &Spec, groups: &[(String, Spec)]) {
    let (place, program) = (format!("input_validators/{name}"), spec.standalone_validator(groups));
    if groups.is_empty() {
        return package.add(place + ".py", program);
    }
    // Arguments go by its name, and tools differ on whether that of a file has the extension.
    package.add(format!("{place}/{name}.py"), program);
    let run = format!("#!/bin/sh\nexec python3 \"$(dirname \"$0\")/{name}.py\" \"$@\"\n");
    package.add(place + "/run", Content::Script(run.into_bytes()));
}

/// The arguments of each validator that has any, for a case in the folder of `group`.
pub fn arguments(
    problem: &Problem,
    case: &Case,
    group: Option<&str>,
) -> Vec<(String, Vec<String>)> {
    let settings = problem.settings_of(case);
    // The format adds the solution's arguments by itself.
    let own =
        |args: &Vec<String>| args.strip_suffix(&*settings.solution_args).unwrap_or(args).to_vec();
    // A sample's copy in `sample/` is in no group there, but the validator may need one.
    let groups = problem.scoring.iter().flat_map(|root| root.all());
    let has_case = |group: &&Group| group.cases().any(|(name, _)| name == case.name);
    let group = group.or_else(|| Some(&groups.into_iter().find(has_case)?.name));
    let mut all = Vec::new();
    for (index, source) in problem.validators.iter().enumerate() {
        let mut args = settings.validator_args.get(index).map(own).unwrap_or_default();
        let is_told = problem.package.is_none() && !source.is_grammar() && !source.is_spec();
        let told = group.filter(|_| is_told).map(|name| ["--group", name, "--testset", "tests"]);
        args.extend(told.into_iter().flatten().map(str::to_owned));
        all.push((name_of(index), args));
    }
    let bounded = problem.group_bounds.iter().find(|it| Some(it.group.as_str()) == group);
    all.extend(bounded.map(|it| (SPEC.to_owned(), vec!["--bounds".into(), it.group.clone()])));
    all.retain(|(_, args)| !args.is_empty());
    all
}
