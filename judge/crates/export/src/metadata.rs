//! `problem.yaml`, and DOMjudge's ini file: the problem's kind and limits.

use judge_load::Digest;
use judge_model::{Bytes, Case, Objective, Protocol, Result};

use crate::output_validator::{self, Comparer};
use crate::package::{Package, Request};
use crate::yaml;

const MIB: u64 = Bytes::mib(1).0;
/// What the format's systems give a validator when the package asks for nothing.
const USUAL_VALIDATION_SECONDS: f64 = 60.0;

/// Refuses a problem of a kind that the format does not have.
pub fn check(package: &Package) -> Result<()> {
    let Request { problem, limits, .. } = package.request;
    let (judging, refuse) =
        (&problem.judging, |what, help| Err(package.cannot_say(what).help(help)));
    if problem.objective == Some(Objective::Min) {
        let help = "Kattis's scores are better when higher: have the checker give such a score, \
                    and set `objective = \"max\"`";
        return refuse("`objective = \"min\"`", help);
    }
    if judging.files.any() {
        let help = "its solutions read stdin and print to stdout: remove the key";
        let key = if judging.files.input.is_some() { "`input-file`" } else { "`output-file`" };
        return refuse(key, help);
    }
    if judging.protocol == Protocol::Ahc && judging.interactor.is_some() {
        let help = "that starts the solution itself: write an interactor that talks on its stdout";
        return refuse("an interactor under `protocol = \"ahc\"`", help);
    }
    if !problem.terms.included.is_empty() || problem.terms.needs_grader {
        let help = "give the system the package that the problem was imported from";
        return refuse("the code that this problem adds to each solution", help);
    }
    for (key, limit) in [("memory-limit", Some(limits.memory)), ("output-limit", limits.output)] {
        if let Some(limit) = limit.filter(|limit| limit.0 % MIB != 0) {
            let what = format!("a `{key}` of {limit}, which is not a whole number of MiB");
            let help = format!("set it to \"{}MiB\"", limit.0.div_ceil(MIB));
            return Err(package.cannot_say(&what).help(help));
        }
    }
    let only_there = [
        (problem.objective.is_some(), "an `objective`"),
        (problem.scoring.is_some(), "groups with points"),
        (judging.interactor.is_some() && is_multi_pass(package), "both `passes` and an interactor"),
        (!problem.terms.languages.is_empty(), "a list of `languages`"),
        (problem.terms.code_limit.is_some(), "a limit on the size of a solution"),
    ];
    only_there.iter().filter(|it| it.0).try_for_each(|(_, what)| package.kattis_only(what))
}

fn is_multi_pass(package: &Package) -> bool {
    let problem = package.request.problem;
    problem.judging.passes > 1
        && problem.judging.protocol == Protocol::Kattis
        && !problem.needs_answers()
}

/// `languages` are those of the statements.
pub fn add(package: &mut Package, comparer: &Comparer, languages: &[String]) -> Result<()> {
    let Request { problem, limits, cases, .. } = *package.request;
    let (judging, seconds) = (&problem.judging, limits.time.as_secs_f64());
    let title = yaml::text(problem.title.as_deref().unwrap_or(&problem.id));
    let is_scored = problem.scoring.is_some() || problem.objective.is_some();
    let mut kinds = Vec::new();
    kinds.extend(judging.interactor.is_some().then_some("interactive"));
    kinds.extend(is_multi_pass(package).then_some("multi-pass"));

    let mut lines = Vec::new();
    if package.is_kattis() {
        kinds.insert(0, if is_scored { "scoring" } else { "pass-fail" });
        lines.push("problem_format_version: 2025-09".to_owned());
        lines.push(format!("type: [{}]", kinds.join(", ")));
        lines.push("name:".to_owned());
        lines.extend(languages.iter().map(|it| format!("  {}: {title}", yaml::text(it))));
        lines.push(format!("uuid: {}", uuid(package)));
        lines.extend(problem.url.as_deref().map(|url| {
            let site = url.split('/').nth(2).unwrap_or(url);
            format!("source:\n  name: {}\n  url: {}", yaml::text(site), yaml::text(url))
        }));
        if !problem.terms.languages.is_empty() {
            lines.push(format!("languages: {}", yaml::list(&problem.terms.languages)));
        }
    } else {
        lines.push(format!("name: {title}"));
        kinds.insert(0, if matches!(comparer, Comparer::Default) { "default" } else { "custom" });
        lines.push(format!("validation: {}", kinds.join(" ")));
        let flags = shared_flags(package, comparer)?;
        lines.extend(
            (!flags.is_empty()).then(|| format!("validator_flags: {}", yaml::text(&flags))),
        );
        package.add("domjudge-problem.ini", format!("timelimit = {seconds}\n"));
    }

    lines.push("limits:".to_owned());
    if package.is_kattis() {
        lines.push(format!("  time_limit: {seconds:?}"));
        // The limit must be a multiple of it.
        lines.extend((seconds.fract() != 0.0).then(|| format!("  time_resolution: {seconds}")));
        lines.push(format!(
            "  time_multipliers:\n    ac_to_time_limit: {:?}\n    time_limit_to_tle: {:?}",
            problem.timing.accepted_factor, problem.timing.slow_factor
        ));
    }
    let size = |case: &Case| Some(case.answer.as_ref()?.metadata().ok()?.len());
    let output = limits.output_for(Bytes(cases.iter().filter_map(size).max().unwrap_or(0)));
    let output = output.0.div_ceil(MIB);
    lines.push(format!("  memory: {}\n  output: {output}", limits.memory.0 / MIB));
    lines.extend(problem.terms.code_limit.map(|it| format!("  code: {}", it.as_kib())));
    let validation = judging.tool_limits.time.as_secs_f64().ceil();
    if validation > USUAL_VALIDATION_SECONDS {
        lines.push(format!("  validation_time: {validation}"));
    }
    if matches!(comparer, Comparer::Adapter { .. }) {
        // The adapter keeps the output in the feedback folder.
        lines.push(format!("  validation_output: {}", output + 8));
    }
    if is_multi_pass(package) {
        lines.push(format!("  validation_passes: {}", judging.passes));
    }
    package.add("problem.yaml", lines.join("\n") + "\n");
    Ok(())
}

/// DOMjudge has one line of flags for all cases, which it splits at spaces.
fn shared_flags(package: &Package, comparer: &Comparer) -> Result<String> {
    let Request { problem, cases, .. } = package.request;
    let of = |case| output_validator::arguments(comparer, problem.settings_of(case));
    let flags = cases.first().map(of).unwrap_or_default();
    if cases.iter().any(|case| of(case) != flags) {
        package.kattis_only("a comparison, or checker's arguments, that differ between cases")?;
    }
    if flags.iter().any(|flag| flag.is_empty() || flag.contains(char::is_whitespace)) {
        package.kattis_only("an argument for the checker that has a space")?;
    }
    if problem.judging.interactor.is_some() && !flags.is_empty() {
        package.kattis_only("arguments for an interactor")?;
    }
    Ok(flags.join(" "))
}

/// The same in every export, so that a system knows a newer package for an update.
fn uuid(package: &Package) -> String {
    let problem = package.request.problem;
    let mut digest = Digest::default();
    for part in [Some(&problem.id), problem.title.as_ref(), problem.url.as_ref()] {
        digest.update(part.map_or(&[], |it| it.as_bytes()));
        digest.update(&[0]);
    }
    let hex = Digest::finish(&mut digest);
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}
