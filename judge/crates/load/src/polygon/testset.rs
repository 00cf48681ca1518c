//! A test set: its cases, how the missing ones are generated, and its groups.

use std::path::Path;

use judge_model::text::escape;
use judge_model::{Aggregation, Case, Generation, Group, Member, Result, ScorePolicy, Source};

use super::xml::Element;
use crate::cases::name_of;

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
        Ok(Test {
            element,
            case: Case { name: format!("{number:02}"), input, answer, ..Case::default() },
        })
    };
    elements.into_iter().zip(1..).map(test).collect()
}

impl Test<'_> {
    /// What testlib's validators and checkers take, to know where a test belongs.
    pub fn placement(&self, testset: &str) -> Vec<String> {
        let group = self.element.attribute("group").map(|group| ["--group", group]);
        ["--testset", testset]
            .into_iter()
            .chain(group.into_iter().flatten())
            .map(Into::into)
            .collect()
    }

    /// How to make the input, which the package lacks.
    pub fn generation(&self, executables: &[Source]) -> Result<Generation> {
        let element = self.element;
        let command = element.attribute("cmd").ok_or_else(|| {
            let input = judge_model::text::shown(&self.case.input);
            element.fault(format!("{input} is missing, and no generator makes it"))
        })?;
        let words = split(command);
        let name = words.first().map_or("", |name| name.trim_end_matches(".exe"));
        let is_named = |source: &&Source| {
            source
                .path()
                .and_then(Path::file_stem)
                .is_some_and(|stem| name_of(stem.as_ref()) == name)
        };
        let generator = executables.iter().find(is_named).ok_or_else(|| {
            element.fault(format!("the generator `{}` is not among the executables", escape(name)))
        })?;
        let number = self.case.name.trim_start_matches('0');
        let numbered = ["", "0", "00"].map(|zeros| format!("{zeros}{number}"));
        let files =
            element.attribute("from-file").map_or(numbered.into(), |file| vec![file.to_owned()]);
        Ok(Generation { generator: generator.clone(), args: words[1..].to_vec(), files })
    }
}

/// Only double quotes join words; a backslash and a `#` are text, unlike in a shell.
fn split(command: &str) -> Vec<String> {
    let (mut words, mut word, mut quoted) = (Vec::new(), None::<String>, false);
    for character in command.chars() {
        match character {
            '"' => {
                quoted = !quoted;
                word.get_or_insert_default();
            }
            _ if character.is_whitespace() && !quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.into_iter().chain(word).collect()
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
    let mut groups: Vec<Group> = Vec::new();
    for Test { element, case } in tests {
        let member =
            Member::Case { name: case.name.clone(), points: element.points()?.unwrap_or(0.0) };
        let Some(name) = element.attribute("group") else {
            root.members.push(member);
            continue;
        };
        match groups.iter_mut().find(|group| group.name == name) {
            Some(group) => group.members.push(member),
            None => groups.push(Group {
                name: name.to_owned(),
                members: vec![member],
                score_policy,
                ..Group::default()
            }),
        }
    }
    let names: Vec<String> = groups.iter().map(|group| group.name.clone()).collect();
    for mut group in groups {
        if let Some(element) = described.iter().find(|it| it.attribute("name") == Some(&group.name))
        {
            match element.attribute("points-policy") {
                Some("complete-group") => {
                    (group.aggregation, group.best) =
                        (Aggregation::PassFail, element.points()?.filter(|points| *points > 0.0));
                }
                Some("each-test") | None => {}
                Some(other) => {
                    return Err(
                        element.unsupported(&format!("the points policy `{}`", escape(other)))
                    );
                }
            }
            for dependency in element.all("dependencies/dependency") {
                let name = dependency.attribute("group").unwrap_or_default();
                if !names.iter().any(|known| known == name) {
                    return Err(
                        dependency.fault(format!("no test is in the group `{}`", escape(name)))
                    );
                }
                group.requires.push(name.to_owned());
            }
        }
        root.members.push(Member::Group(group));
    }
    Ok(Some(root))
}
