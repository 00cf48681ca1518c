//! `submissions/`: each solution as one file if it can be, and what it is expected to get.

use std::collections::BTreeMap;
use std::path::Path;

use judge_load::store::Content;
use judge_load::{KattisVersion, folder_rule, verdicts_named};
use judge_model::text::escape;
use judge_model::{ExpectedScore, Result, Rule, Source, Submission, Verdict, Verdicts};

use crate::names::Names;
use crate::package::{Package, Role, files_of};
use crate::{tools, yaml};

/// The folders that say a verdict. DOMjudge knows the first four.
const FOLDERS: [&str; 7] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
    "rejected",
    "brute_force",
    "partially_accepted",
];
/// Kattis's names for verdicts, and DOMjudge's.
const VERDICTS: [(&str, &str); 4] =
    [("AC", "CORRECT"), ("WA", "WRONG-ANSWER"), ("TLE", "TIMELIMIT"), ("RTE", "RUN-ERROR")];
/// How far a partial score is from nothing and from the best, since the format's ranges are closed.
const MARGIN: f64 = 1e-5;

/// `best` is the problem's best score, if it has one.
pub fn add(package: &mut Package, best: Option<u64>) -> Result<()> {
    let mut folders = BTreeMap::<&str, Vec<&Submission>>::new();
    for submission in package.request.submissions {
        folders.entry(folder_of(submission)).or_default().push(submission);
    }
    let mut text = String::new();
    for (folder, submissions) in folders {
        let rules = Vec::from_iter(submissions.iter().map(|it| rule_of(package, it)));
        // Whatever one of them may get, the folder must allow.
        let shared = Rule {
            permitted: union(rules.iter().map(|rule| &rule.permitted)),
            required: union(rules.iter().map(|rule| &rule.required)),
            ..Rule::default()
        };
        let usual = folder_rule(folder, KattisVersion::Current).unwrap_or_default();
        if verdicts(&shared) != verdicts(&usual) {
            text += &format!("{folder}:\n{}", verdicts(&shared));
        }
        let mut names = Names::default();
        for (submission, rule) in submissions.into_iter().zip(rules) {
            let place = format!("{folder}/{}", names.take(&stem_of(submission)));
            let tag = (!package.is_kattis() && !FOLDERS[..4].contains(&folder)).then(|| tag(&rule));
            let (name, mut own) = add_one(package, &submission.solution.source, &place, tag)?;
            own.extend((verdicts(&rule) != verdicts(&shared)).then(|| verdicts(&rule)));
            own.extend(rule.message.iter().map(|it| format!("  message: {}\n", yaml::text(it))));
            own.extend(score(&rule, best).map(|score| format!("  score: {score}\n")));
            text.extend((!own.is_empty()).then(|| format!("{}:\n{own}", yaml::text(&name))));
        }
    }
    if package.is_kattis() && !text.is_empty() {
        package.add("submissions/submissions.yaml", text);
    }
    Ok(())
}

/// Where it is filed, or else the folder that is nearest to what it must get.
fn folder_of(submission: &Submission) -> &'static str {
    let filed = submission.solution.name.split('/').next();
    let mut wholes = submission.rules.iter().filter(|rule| rule.scope.is_none());
    let required = wholes.find(|rule| !rule.required.is_empty()).map(|rule| &rule.required);
    let covers = |folder: &&str| {
        let usual = folder_rule(folder, KattisVersion::Current).unwrap_or_default();
        required.is_some_and(|required| required.is_subset(&usual.required))
    };
    let own = FOLDERS.into_iter().find(|folder| Some(*folder) == filed);
    own.or(submission.must_pass().then_some("accepted"))
        .or(FOLDERS.into_iter().find(covers))
        .unwrap_or("other")
}

fn stem_of(submission: &Submission) -> String {
    let name = Path::new(&submission.solution.name);
    let is_main = name.file_stem().is_some_and(|stem| stem == "main");
    match &submission.solution.source {
        Source::Binary { name, .. } if is_main => name.clone(),
        _ => name.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
    }
}

/// Its rules for the whole problem, as one.
fn rule_of(package: &mut Package, submission: &Submission) -> Rule {
    let mut whole = Rule::default();
    for rule in &submission.rules {
        if rule.scope.is_some() {
            let name = escape(&submission.solution.name);
            package.warn(format!("what {name} must get on a part of the cases is left out"));
            continue;
        }
        if !rule.permitted.is_empty() {
            let both = whole.permitted.intersection(&rule.permitted).copied().collect();
            whole.permitted =
                if whole.permitted.is_empty() { rule.permitted.clone() } else { both };
        }
        if !rule.required.is_empty() {
            whole.required.clone_from(&rule.required);
        }
        whole.score = rule.score.or(whole.score);
        whole.message = rule.message.clone().or(whole.message);
    }
    whole
}

/// An empty set stands for every verdict.
fn union<'a>(sets: impl Iterator<Item = &'a Verdicts> + Clone) -> Verdicts {
    if sets.clone().any(Verdicts::is_empty) {
        Verdicts::new()
    } else {
        sets.flatten().copied().collect()
    }
}

fn named(set: &Verdicts) -> impl Iterator<Item = (&'static str, &'static str)> {
    let has = |verdict: &Verdict| set.is_empty() || set.contains(verdict);
    VERDICTS.into_iter().filter(move |it| verdicts_named(it.0).unwrap_or_default().iter().any(has))
}

fn verdicts(rule: &Rule) -> String {
    let list = |set| Vec::from_iter(named(set).map(|(name, _)| name)).join(", ");
    let required = if rule.required.is_empty() { &rule.permitted } else { &rule.required };
    format!("  permitted: [{}]\n  required: [{}]\n", list(&rule.permitted), list(required))
}

fn score(rule: &Rule, best: Option<u64>) -> Option<String> {
    Some(match rule.score? {
        ExpectedScore::Between(low, high) => format!("[{low}, {high}]"),
        ExpectedScore::Full => best?.to_string(),
        ExpectedScore::Partial => format!("[{MARGIN}, {}]", (best? as f64 - MARGIN).max(MARGIN)),
    })
}

/// How DOMjudge is told the verdicts of a submission that is in none of its folders.
fn tag(rule: &Rule) -> String {
    let set = if rule.required.is_empty() { &rule.permitted } else { &rule.required };
    format!("@EXPECTED_RESULTS@: {}", Vec::from_iter(named(set).map(|it| it.1)).join(", "))
}

/// `place` has no extension. Gives its name, and the lines of `submissions.yaml` that say how it starts.
fn add_one(
    package: &mut Package,
    source: &Source,
    place: &str,
    tag: Option<String>,
) -> Result<(String, String)> {
    let (path, programs) = (tools::path_of(package, source)?, package.request.programs);
    if tools::has_scripts(path) {
        if let [(_, run)] = &files_of(path)?[..]
            && run.ends_with("run")
        {
            return add_one(package, &Source::file(run), &format!("{place}.sh"), tag);
        }
        let what = format!("the submission {source}, which has its own `build` or `run`");
        return Err(package
            .cannot_say(&what)
            .help("remove the script, or move the submission away"));
    }
    let language = tools::language_of(package, source).unwrap_or_default();
    let keys = if language == "python2" { "  language: python2\n" } else { "" }.to_owned();
    let Some(file) = tools::one_file(package, source, &language)? else {
        package.add_folder(&format!("submissions/{place}"), path)?;
        let names = files_of(path)?.into_iter().map(|(name, _)| name);
        let names = Vec::from_iter(names.filter(|name| name.ends_with(".py")));
        let main = tools::main_of(source, &names).filter(|main| *main != "__main__.py");
        let entry = main.map(|main| format!("  entrypoint: {}\n", yaml::text(main)));
        return Ok((place.to_owned(), keys + &entry.unwrap_or_default()));
    };
    let mut content = programs.bundle(&file, &language, Role::Submission)?.content;
    if let Some(tag) = tag {
        let is_script = language.is_empty() || language.starts_with("py");
        content.extend(format!("\n{} {tag}\n", if is_script { "#" } else { "//" }).bytes());
    }
    let extension = tools::extension_of(file.path().unwrap_or(path));
    // Java's file must be named after its class.
    if language == "java" {
        let class = programs.class(source)?;
        package.add(format!("submissions/{place}/{class}{extension}"), Content::Bytes(content));
        return Ok((place.to_owned(), format!("  entrypoint: {}\n", yaml::text(&class))));
    }
    let content =
        if language.is_empty() { Content::Script(content) } else { Content::Bytes(content) };
    package.add(format!("submissions/{place}{extension}"), content);
    Ok((format!("{place}{extension}"), keys))
}
