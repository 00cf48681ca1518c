//! A test set: its cases, how the missing ones are generated, and its groups.

use std::collections::BTreeMap;

use judge_model::text::escape;
use judge_model::{
    Aggregation, Case, Generation, Group, Invocation, Member, Result, ScorePolicy, Source,
};

use super::script;
use super::xml::Element;
use crate::files::file_stem;

pub struct Test<'a> {
    pub element: Element<'a>,
    pub case: Case,
}

/// A case is named like its input file, and has an answer only if the package holds that.
pub fn tests(testset: Element) -> Result<Vec<Test>> {
    let elements = testset.all("tests/test");
    let count = testset.first("test-count").map(Element::number::<usize>).transpose()?;
    if let Some(count) = count.filter(|count| *count != elements.len()) {
        return Err(testset
            .fault(format!("<test-count> is {count}, but {} tests are listed", elements.len())));
    }
    let has_answers = testset.first("answer-path-pattern").is_some();
    let test = |(element, number)| {
        let input = testset.numbered("input-path-pattern", number)?;
        let answer = has_answers.then(|| testset.numbered("answer-path-pattern", number));
        let answer = answer.transpose()?.filter(|answer| answer.symlink_metadata().is_ok());
        let case = Case { name: format!("{number:02}"), input, answer, ..Case::default() };
        Ok(Test { element, case })
    };
    elements.into_iter().zip(1..).map(test).collect()
}

impl Test<'_> {
    /// What testlib's validators and checkers take, to know where a test belongs.
    pub fn placement(&self, testset: &str) -> Vec<String> {
        let group = self.element.attribute("group").map(|group| ["--group", group]);
        [["--testset", testset]].into_iter().chain(group).flatten().map(Into::into).collect()
    }

    /// How to make the input, which the package lacks.
    pub fn generation(&self, executables: &[Source]) -> Result<Generation> {
        let element = self.element;
        let command = element.attribute("cmd").ok_or_else(|| {
            let input = judge_model::text::shown(&self.case.input);
            element.fault(format!("{input} is missing, and no generator makes it"))
        })?;
        let commands = script::commands(command).map_err(|syntax| {
            let error =
                element.unsupported(format!("{syntax} in the script line `{}`", escape(command)));
            error.help("use a full package, which holds the tests")
        })?;
        let invocation = |mut args: Vec<String>| {
            let name = args.remove(0);
            let name = name.trim_end_matches(".exe");
            let is_named = |source: &&Source| source.path().is_some_and(|it| file_stem(it) == name);
            let generator = executables.iter().find(is_named).ok_or_else(|| {
                element
                    .fault(format!("the generator `{}` is not among the executables", escape(name)))
            })?;
            Ok(Invocation { generator: generator.clone(), args })
        };
        let pipeline = commands.into_iter().map(invocation).collect::<Result<_>>()?;
        let number = self.case.name.trim_start_matches('0');
        let numbered = ["", "0", "00"].map(|zeros| format!("{zeros}{number}"));
        let files =
            element.attribute("from-file").map_or(numbered.into(), |file| vec![file.to_owned()]);
        Ok(Generation { pipeline, files, ..Generation::default() })
    }
}

/// The root of the groups, if the tests have points or the checker gives its own.
pub fn scoring(testset: Element, tests: &[Test], checker_scores: bool) -> Result<Option<Group>> {
    let described = testset.all("groups/group");
    let all = || tests.iter().map(|test| test.element).chain(described.iter().copied());
    let points: Vec<f64> =
        all().filter_map(|element| element.points().transpose()).collect::<Result<_>>()?;
    let score_policy = match points.iter().sum::<f64>() {
        0.0 if checker_scores && !points.is_empty() => ScorePolicy::Required,
        0.0 => return Ok(None),
        _ => ScorePolicy::Bounded,
    };

    let mut root = Group { score_policy, ..Group::default() };
    let (mut groups, mut places) = (Vec::new(), BTreeMap::new());
    for Test { element, case } in tests {
        let group = element.attribute("group").map(|name| {
            *places.entry(name).or_insert_with(|| {
                groups.push(Group { name: name.to_owned(), score_policy, ..Group::default() });
                groups.len() - 1
            })
        });
        let (name, points) = (case.name.clone(), element.points()?.unwrap_or(0.0));
        group.map_or(&mut root, |at| &mut groups[at]).members.push(Member::Case { name, points });
    }
    // If a group is described twice, the first description counts.
    let described =
        BTreeMap::from_iter(described.iter().rev().map(|it| (it.attribute("name"), it)));
    for group in &mut groups {
        let Some(element) = described.get(&Some(group.name.as_str())).map(|it| **it) else {
            continue;
        };
        match element.attribute("points-policy").unwrap_or("each-test") {
            "each-test" => {}
            "complete-group" => {
                group.aggregation = Aggregation::PassFail;
                group.best = element.points()?.filter(|points| *points > 0.0);
                weigh_every_test(group);
            }
            other => {
                return Err(element.unsupported(format!("the points policy `{}`", escape(other))));
            }
        }
        for dependency in element.all("dependencies/dependency") {
            let name = dependency.attribute("group").unwrap_or_default();
            if !places.contains_key(name) {
                return Err(dependency.fault(format!("no test is in the group `{}`", escape(name))));
            }
            group.requires.push(name.to_owned());
        }
    }
    root.members.extend(groups.into_iter().map(Member::Group));
    Ok(Some(root))
}

/// A complete group's points are often put on one of its tests. The others must earn as much from
/// the checker, or any points at all would pass them.
fn weigh_every_test(group: &mut Group) {
    let stated = || group.cases().map(|(_, points)| points);
    let best = group.best.unwrap_or_else(|| stated().sum());
    if best == 0.0 {
        return;
    }
    let most = stated().filter(|points| *points > 0.0).reduce(f64::max).unwrap_or(best);
    group.best = Some(best);
    for member in &mut group.members {
        if let Member::Case { points: points @ 0.0, .. } = member {
            *points = most;
        }
    }
}
