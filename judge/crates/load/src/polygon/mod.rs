//! Polygon packages. A full one holds its tests; of a standard one, a recipe makes the rest.

mod graders;
mod script;
mod testset;
mod xml;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use judge_model::text::{escape, shown};
use judge_model::{
    Bytes, Case, CaseSettings, Error, Limits, NamedFiles, Probe, Problem, Recipe, Result, Rule,
    RuleBasis, Solution, Source, Submission, Verdict, Warnings,
};
use testset::Test;
use xml::Element;

use crate::cache::Cache;
use crate::files::{name_of, read_text, relative};

const AS_PERCENT: &str = "treat-points-from-checker-as-percent";

/// `cases`, if given, take the place of its tests.
pub fn load(
    root: &Path,
    cases: Option<Vec<Case>>,
    cache: &Cache,
    warnings: &mut Warnings,
) -> Result<Problem> {
    let path = root.join("problem.xml");
    let text = read_text(&path)?;
    let document = roxmltree::Document::parse(&text).map_err(|cause| {
        Error::new(format!("this is not XML: {}", escape(cause.to_string())))
            .help("download the package from Polygon again")
            .at(format_args!("{}:{}", shown(&path), cause.pos().row))
    })?;
    let top = Element { node: document.root_element(), root };
    let judging = top.required("judging")?;
    refuse_the_unsupported(top, judging)?;
    let testset = main_testset(judging, warnings)?;

    let names = top.all("names/name");
    let name =
        names.iter().find(|name| name.attribute("language") == Some("english")).or(names.first());
    let programs =
        |path| top.all(path).into_iter().map(Element::program).collect::<Result<Vec<_>>>();
    let mut problem = Problem {
        id: top.attribute("short-name").unwrap_or_default().to_owned(),
        title: name.and_then(|name| name.attribute("value")).map(str::to_owned),
        limits: limits(testset)?,
        validators: [programs("assets/validators/validator")?, programs("assets/validator")?]
            .concat(),
        probes: probes(top)?,
        ..Problem::default()
    };
    let checker = top.required("assets/checker")?;
    problem.judging.checkers = vec![checker.program()?];
    problem.judging.interactor = programs("assets/interactor")?.pop();
    problem.judging.tool_limits.time *= 6;
    problem.judging.files = named_files(judging)?;
    if problem.judging.files.any() && problem.judging.interactor.is_some() {
        return Err(
            judging.unsupported("an interactive problem with `input-file` or `output-file`")
        );
    }
    problem.terms = graders::terms(top, cache)?;
    let main = add_submissions(&mut problem, top, cache)?;

    let tools = problem.judging.checkers.iter().chain(&problem.judging.interactor);
    let tools: Vec<u8> =
        tools.filter_map(|tool| std::fs::read(tool.path()?).ok()).flatten().collect();
    let code = String::from_utf8_lossy(&tools);
    // An older testlib would take the group's flags for file names, so they are given only on demand.
    let asks_for_group = code.contains("checker.group(") || code.contains("checker.testset(");
    if asks_for_group && problem.judging.interactor.is_some() {
        return Err(checker.unsupported("a checker that reads the group of an interactive test"));
    }
    let mut tests = testset::tests(testset)?;
    for test in &mut tests {
        let placement = test.placement(testset.attribute("name").unwrap_or("tests"));
        let settings = test.case.settings.insert(CaseSettings::default());
        settings.validator_args = vec![placement.clone(); problem.validators.len()];
        settings.checker_args = if asks_for_group { placement } else { Vec::new() };
    }
    let scores = code.contains("quitp(") || code.contains("_points");
    if scores && judging.attribute(AS_PERCENT) == Some("true") {
        return Err(judging.unsupported(format!("`{AS_PERCENT}`")));
    }
    problem.scoring = testset::scoring(testset, &tests, scores)?;

    if let Some(cases) = cases {
        let own = BTreeMap::from_iter(tests.iter().map(|test| (&test.case.name, &test.case)));
        let configure = |case: Case| match own.get(&case.name) {
            Some(&own) => Case { input: case.input, answer: case.answer, ..own.clone() },
            None => case,
        };
        return Ok(Problem { cases: cases.into_iter().map(configure).collect(), ..problem });
    }
    problem.recipe =
        Some(recipe(testset, &tests, main, &programs("files/executables/executable")?)?);
    Ok(Problem { cases: tests.into_iter().map(|test| test.case).collect(), ..problem })
}

fn named_files(judging: Element) -> Result<NamedFiles> {
    let fault = |error: Error| judging.fault(error.message);
    let name = |key| judging.attribute(key).map(str::parse).transpose().map_err(fault);
    let mut files = NamedFiles::default();
    files.set(name("input-file")?.as_ref(), name("output-file")?.as_ref()).map_err(fault)?;
    Ok(files)
}

fn refuse_the_unsupported(top: Element, judging: Element) -> Result<()> {
    if let Some(count) = judging.attribute("run-count").filter(|count| *count != "1") {
        return Err(judging.unsupported(format!(
            "running a solution more than once (`run-count=\"{}\"`)",
            escape(count)
        )));
    }
    if let Some(scorer) = top.first("assets/scorer") {
        return Err(scorer.unsupported("a scorer"));
    }
    // Packages from before `run-count` have only a tag.
    let is_twice = |tag: &&Element| tag.attribute("value") == Some("run-twice");
    if let Some(tag) = top.all("tags/tag").iter().find(is_twice) {
        return Err(tag.unsupported("running a solution more than once (`run-twice`)"));
    }
    Ok(())
}

/// The one that gives the final verdict.
fn main_testset<'a>(judging: Element<'a>, warnings: &mut Warnings) -> Result<Element<'a>> {
    let mut sets = judging.all("testset");
    let main = match sets.iter().position(|set| set.attribute("name") == Some("tests")) {
        Some(index) => sets.remove(index),
        None if sets.len() > 1 => {
            return Err(judging.unsupported("having several test sets, and none named `tests`,"));
        }
        None => return judging.required("testset"),
    };
    for other in sets.iter().filter(|set| set.first("tests/test").is_some()) {
        let name = escape(other.attribute("name").unwrap_or_default());
        warnings.push(format!("the test set `{name}` is not judged: `tests` gives the verdict"));
    }
    Ok(main)
}

fn limits(testset: Element) -> Result<Limits> {
    let time: std::num::NonZeroU32 = testset.required("time-limit")?.number()?;
    let memory: std::num::NonZeroU64 = testset.required("memory-limit")?.number()?;
    let memory = Bytes(memory.get()).min(Bytes::mib(1 << 20));
    Ok(Limits { time: Duration::from_millis(time.get().into()), memory, output: None })
}

/// Returns the main solution, which is also made the first submission.
fn add_submissions(problem: &mut Problem, top: Element, cache: &Cache) -> Result<Option<Source>> {
    use Verdict::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer};
    let mut solutions = top.all("assets/solutions/solution");
    solutions.sort_by_key(|solution| solution.attribute("tag") != Some("main"));
    let mut main = None;
    for solution in solutions {
        let source = solution.program()?;
        let name = name_of(relative(source.path().unwrap_or(top.root), top.root));
        let tag = solution.attribute("tag").unwrap_or_default();
        let rule = match tag {
            "main" | "accepted" => Rule::accepted(),
            "wrong-answer" | "presentation-error" => Rule::new(&[WrongAnswer], &[]),
            "time-limit-exceeded" => Rule::new(&[TimeLimit], &[]),
            "time-limit-exceeded-or-accepted" => Rule::new(&[], &[TimeLimit]),
            "time-limit-exceeded-or-memory-limit-exceeded" => {
                Rule::new(&[TimeLimit, MemoryLimit], &[])
            }
            "memory-limit-exceeded" => Rule::new(&[MemoryLimit], &[]),
            "rejected" => {
                Rule::new(&[WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError], &[])
            }
            _ => {
                problem
                    .unverifiable
                    .push(format!("{source} is not run: its tag is `{}`", escape(tag)));
                continue;
            }
        };
        let source = match crate::admit(&source, &problem.terms, cache) {
            Ok(source) => source,
            Err(error) => {
                problem.unverifiable.push(error.message);
                continue;
            }
        };
        let basis =
            if rule.required.contains(&WrongAnswer) { RuleBasis::Points } else { rule.basis };
        if tag == "main" {
            main = Some(source.clone());
        }
        let solution = Solution { name, source };
        problem.submissions.push(Submission { solution, rules: vec![Rule { basis, ..rule }] });
    }
    Ok(main)
}

/// The tests that the validator and the checker have of their own.
fn probes(top: Element) -> Result<Vec<Probe>> {
    let mut probes = Vec::new();
    for testset in top.all("assets/validators/validator/testset") {
        for test in testset::tests(testset)? {
            if test.element.attribute("verdict") == Some("invalid") {
                let placement =
                    test.placement(test.element.attribute("testset").unwrap_or("tests"));
                let name = format!("validator-tests/{}", test.case.name);
                let settings =
                    CaseSettings { validator_args: vec![placement], ..Default::default() };
                probes.push(Probe::InvalidInput(Case {
                    name,
                    settings: Some(settings),
                    ..test.case
                }));
            }
        }
    }
    for testset in top.all("assets/checker/testset") {
        for (Test { element, case }, number) in testset::tests(testset)?.into_iter().zip(1..) {
            let output = testset.numbered("output-path-pattern", number)?;
            let case = Case { name: format!("checker-tests/{}", case.name), ..case };
            match element.attribute("verdict") {
                Some("ok") => probes.push(Probe::ValidOutput(case, output)),
                Some("wrong-answer" | "presentation-error") => {
                    probes.push(Probe::InvalidOutput(case, output))
                }
                _ => {}
            }
        }
    }
    Ok(probes)
}

fn recipe(
    testset: Element,
    tests: &[Test],
    solution: Option<Source>,
    executables: &[Source],
) -> Result<Recipe> {
    if tests.is_empty() {
        return Err(testset.fault("it lists no tests"));
    }
    let mut recipe = Recipe { solution, from_windows: true, ..Recipe::default() };
    for test in tests {
        if test.case.input.symlink_metadata().is_err() {
            recipe.inputs.insert(test.case.name.clone(), test.generation(executables)?);
        }
        if test.case.answer.is_none() && recipe.solution.is_none() {
            let cause =
                "this test has no answer, and no solution that can be built is tagged `main`";
            return Err(test.element.fault(cause));
        }
    }
    Ok(recipe)
}
