//! Tells whether two shards are of the same run, by content. No path goes in, since machines
//! keep a workspace in different places.

use std::collections::{BTreeMap, BTreeSet};

use judge_load::Digest;
use judge_model::{Fingerprint, Input, Inputs, Source};

use crate::build::Builder;
use crate::context::Context;
use crate::inputs::{of_case, of_probe, of_settings, stored, value};
use crate::plan::{Extent, Job, Plan};

/// Where one of these differs, the rest does too, and says less.
const OUTLINE: [&str; 3] = ["the judge's version", "the command", "which problems are judged"];
const FLAGS: &str = "--fail-fast, --debug, --repeat or --no-diagnose";

/// Reads every source and test file once.
pub fn fingerprint(Plan { jobs, options, .. }: &Plan, context: Context) -> Fingerprint {
    let verifies = jobs.iter().any(|job| job.inspects);
    let ids = Vec::from_iter(jobs.iter().map(|job| &job.problem.id));
    let flags = (options.fail_fast, options.profile, options.diagnose, options.repeat);
    let values = [value(env!("CARGO_PKG_VERSION")), value(verifies), value(ids), value(flags)];
    let names = OUTLINE.into_iter().chain([FLAGS]).map(str::to_owned);
    let mut parts: Vec<(String, Inputs)> = names.zip(values.map(|it| vec![it])).collect();
    if options.extent == Extent::Table {
        parts.push(("--all".to_owned(), Inputs::new()));
    }
    parts.extend(judge_process::is_confined().then(|| ("--sandbox".to_owned(), Inputs::new())));
    for job in jobs {
        let name = |(what, inputs)| (format!("the {what} of `{}`", job.problem.id), inputs);
        parts.extend(of_job(job, verifies, context.builder).into_iter().map(name));
    }

    let all: BTreeSet<&Input> = parts.iter().flat_map(|(_, inputs)| inputs).collect();
    // A file that cannot be read is for the engine to report.
    let read = |&it: &_| (it, context.cancel.check().ok().and_then(|()| Digest::of_input(it)));
    let digests = BTreeMap::from_iter(context.pool.map(&Vec::from_iter(all), read));
    let digest = |inputs: &Inputs| Digest::of(Vec::from_iter(inputs.iter().map(|it| &digests[it])));
    parts.iter().map(|(name, inputs)| (name.clone(), digest(inputs))).collect()
}

fn of_job(job: &Job, verifies: bool, builder: &Builder) -> Vec<(&'static str, Inputs)> {
    let (problem, judging) = (&job.problem, &job.problem.judging);
    let of = |source: &Source| builder.inputs_of(source);
    let solutions = job.solutions.iter().flat_map(|it| of(&it.solution.source)).collect();
    let mut parts = vec![
        ("settings", of_settings(problem, problem.limits)),
        ("cases", job.cases.iter().flat_map(of_case).collect()),
        (
            "tools",
            judging
                .checkers
                .iter()
                .chain(&judging.interactor)
                .chain(&judging.grader)
                .flat_map(of)
                .collect(),
        ),
        (if verifies { "submissions" } else { "solutions" }, solutions),
    ];
    if let Some(path) = problem.spec.as_ref().and_then(Source::path) {
        parts
            .push(("input spec", vec![Input::File(path.to_owned()), value(&problem.group_bounds)]));
    }
    let answers = &problem.answer_validation;
    if verifies && !answers.validators.is_empty() {
        let invalid = answers.invalid.iter().flat_map(of_case);
        parts.push((
            "answer validators",
            answers.validators.iter().flat_map(of).chain(invalid).collect(),
        ));
    }
    if verifies {
        parts.extend([
            ("expected verdicts", job.solutions.iter().map(|it| stored(&it.rules)).collect()),
            ("validators", problem.validators.iter().flat_map(of).collect()),
            ("files that test the tools", problem.probes.iter().flat_map(of_probe).collect()),
            ("names of the cases", problem.cases.iter().map(|it| value(&it.name)).collect()),
        ]);
    }
    parts
}

/// The words for something in which two runs differ.
pub fn difference<'a>(a: &'a Fingerprint, b: &'a Fingerprint) -> Option<&'a str> {
    let mut names = OUTLINE.into_iter().chain(a.keys().chain(b.keys()).map(String::as_str));
    names.find(|name| a.get(*name) != b.get(*name))
}
