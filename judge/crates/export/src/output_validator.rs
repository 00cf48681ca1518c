//! What judges an output: the format's default validator, one of ours, or the problem's tools.

use judge_load::store::Content;
use judge_model::text::{escape, shown};
use judge_model::{
    Case, CaseSettings, Comparison, Dialect, FileContext, Mode, Protocol, Result, Source, Tolerance,
};

use crate::package::{Package, Request};
use crate::tools::{self, ToolFolder};
use crate::yaml;

pub enum Comparer {
    /// Its flags say the comparison of every case.
    Default,
    /// `compare.c`.
    Generated(Comparison),
    /// The one tool, which follows the format's convention.
    Tool(Source),
    /// `adapter.sh` calls the tools. `written` compares what an interactor writes with the answer.
    Adapter { written: Option<Comparison> },
}

pub fn choose(package: &Package) -> Result<Comparer> {
    let Request { problem, cases, .. } = *package.request;
    let judging = &problem.judging;
    let tools = Vec::from_iter(judging.interactor.iter().chain(&judging.checkers));
    let rules = |case: &Case| problem.settings_of(case).comparison;
    let has_answer = |case: &Case| {
        case.answer.as_ref().is_some_and(|it| it.metadata().is_ok_and(|about| about.len() > 0))
    };
    // A checker's points are out of what a case is worth to it, which the adapter is told.
    let comparer = match tools[..] {
        [] if cases.iter().all(|case| flags(&rules(case)).is_some()) => Comparer::Default,
        [] => Comparer::Generated(rules(&cases[0])),
        [tool] if judging.protocol == Protocol::Kattis && problem.scoring.is_none() => {
            Comparer::Tool(tool.clone())
        }
        _ => {
            let compares = judging.checkers.is_empty()
                && judging.protocol == Protocol::Testlib
                && cases.iter().any(has_answer);
            Comparer::Adapter { written: compares.then(|| rules(&cases[0])) }
        }
    };
    if let Comparer::Generated(only) | Comparer::Adapter { written: Some(only) } = &comparer
        && let Some(other) = cases.iter().find(|case| rules(case) != *only)
    {
        let what = format!("the comparison of `{}` beside that of the others", escape(&other.name));
        return Err(package.cannot_say(&what).help("compare every case in the same way"));
    }
    let folds = |case: &&Case| rules(case).ignore_case && rules(case).dialect == Dialect::Ours;
    let folded = cases.iter().filter(|case| judging.checkers.is_empty() && folds(case));
    for answer in folded.filter_map(|case| case.answer.as_ref()) {
        let bytes = std::fs::read(answer).on("read", answer)?;
        // We know a letter from the second byte of a character in GBK, and the validators do not.
        if str::from_utf8(&bytes).is_err() && !judge_model::text::is_utf16(&bytes) {
            let what = format!("`ignore-case` with {}, which is not UTF-8", shown(answer));
            return Err(package.cannot_say(&what).help("convert the file"));
        }
    }
    Ok(comparer)
}

/// The flags that make the default validator compare by `rules`, if there are such. It has no
/// notion of a line, and lets a tolerance cover two integers.
fn flags(rules: &Comparison) -> Option<Vec<String>> {
    if rules.mode == Mode::Lines || (rules.tolerance.is_some() && rules.dialect == Dialect::Ours) {
        return None;
    }
    let mut flags = Vec::new();
    flags.extend((!rules.ignore_case).then(|| "case_sensitive".to_owned()));
    flags.extend((rules.mode == Mode::Exact).then(|| "space_change_sensitive".to_owned()));
    if let Some(Tolerance { absolute, relative }) = rules.tolerance {
        flags.extend(["float_absolute_tolerance".to_owned(), format!("{absolute:e}")]);
        flags.extend(["float_relative_tolerance".to_owned(), format!("{relative:e}")]);
    }
    Some(flags)
}

pub fn arguments(comparer: &Comparer, settings: &CaseSettings) -> Vec<String> {
    match comparer {
        Comparer::Default => flags(&settings.comparison).unwrap_or_default(),
        Comparer::Generated(_) => Vec::new(),
        Comparer::Tool(_) | Comparer::Adapter { .. } => settings.checker_args.clone(),
    }
}

pub fn add(package: &mut Package, comparer: &Comparer) -> Result<()> {
    let place =
        if package.is_kattis() { "output_validator" } else { "output_validators/validator" };
    let mut folder = ToolFolder::new(place);
    match comparer {
        Comparer::Default => {}
        Comparer::Generated(rules) => package.add(format!("{place}/compare.c"), program(rules)),
        Comparer::Tool(source) => match tools::path_of(package, source)? {
            path if tools::has_scripts(path) => package.add_folder(place, path)?,
            _ => {
                folder.add(package, "validator", source)?;
                folder.finish(package, "validator \"$@\"");
            }
        },
        Comparer::Adapter { written } => {
            let body = adapt(package, &mut folder, written.as_ref())?;
            let adapter = include_bytes!("../templates/adapter.sh").to_vec();
            package.add(format!("{place}/adapter.sh"), Content::Bytes(adapter));
            folder.finish(package, &body);
        }
    }
    declare_strictness(package, comparer);
    Ok(())
}

/// Adds the tools to `folder`, and gives the lines of `run` that call them.
fn adapt(
    package: &mut Package,
    folder: &mut ToolFolder,
    written: Option<&Comparison>,
) -> Result<String> {
    let problem = package.request.problem;
    let judging = &problem.judging;
    let protocol = match judging.protocol {
        Protocol::Testlib => "testlib",
        Protocol::Kattis => "kattis",
        Protocol::Ahc => "ahc",
    };
    let scores = match (&problem.scoring, problem.objective) {
        (Some(_), _) => "groups",
        (None, Some(_)) => "unbounded",
        (None, None) => "none",
    };
    let scale = judging.pc_scale.map_or(100, |scale| scale.get());
    let mut body = format!("protocol={protocol} scale={scale} scores={scores}\n");
    body += ". \"$here/adapter.sh\"\n";
    match &judging.interactor {
        Some(interactor) => {
            folder.add(package, "interactor", interactor)?;
            body += "interact interactor \"$@\"\n";
        }
        None => body += "read_output\n",
    }
    for (checker, number) in judging.checkers.iter().zip(1..) {
        let name = if number == 1 { "checker".to_owned() } else { format!("checker{number}") };
        folder.add(package, &name, checker)?;
        body += &format!("check {name} \"$@\"\n");
    }
    if let Some(rules) = written {
        folder.add_c(package, "comparer", program(rules));
        body += "compare comparer interactor \"$@\"\n";
    }
    Ok(body + "finish")
}

/// BAPCtools expects a sample's answer to pass in another letter case or spacing, unless the
/// arguments for `valid_output` say that those count. Of a checker, that is not known.
fn declare_strictness(package: &mut Package, comparer: &Comparer) {
    let Request { problem, cases, .. } = *package.request;
    let rules = match comparer {
        Comparer::Default | Comparer::Generated(_) => problem.settings_of(&cases[0]).comparison,
        _ => Comparison::default(),
    };
    let mode = if rules.mode == Mode::Tokens { Mode::Tokens } else { Mode::Exact };
    let flags = flags(&Comparison { mode, tolerance: None, ..rules }).unwrap_or_default();
    if package.is_kattis() && problem.judging.interactor.is_none() && !flags.is_empty() {
        let text = format!("output_validator_args: {}\n", yaml::list(&flags));
        package.add("data/valid_output/test_group.yaml", text);
    }
}

/// `compare.c`, with `rules` for its settings.
fn program(rules: &Comparison) -> String {
    let Tolerance { absolute, relative } = rules.tolerance.unwrap_or(Tolerance::both(0.0));
    let switch = |is_on: bool| u8::from(is_on).to_string();
    let mode = match rules.mode {
        Mode::Exact => "EXACT",
        Mode::Lines => "LINES",
        Mode::Tokens => "TOKENS",
    };
    let settings = [
        ("IGNORES_CASE", switch(rules.ignore_case)),
        ("HAS_TOLERANCE", switch(rules.tolerance.is_some())),
        ("ABSOLUTE", format!("{absolute:e}")),
        ("RELATIVE", format!("{relative:e}")),
        ("AS_DEFAULT_VALIDATOR", switch(rules.dialect == Dialect::Kattis)),
    ];
    let text = include_str!("../templates/compare.c");
    let text = text.replacen(" MODE = LINES;", &format!(" MODE = {mode};"), 1);
    settings.iter().fold(text, |text, (name, value)| {
        text.replacen(&format!(" {name} = 0;"), &format!(" {name} = {value};"), 1)
    })
}
