//! A workspace's `submissions/`: what each must get, by its folder and by the score that it states.

use std::path::Path;

use judge_model::text::{clip, escape};
use judge_model::{ExpectedScore, Problem, Result, Rule, Solution, Source, Submission};

use crate::files::{file_name, list, name_of, read_tree, relative};
use crate::ignored::is_program;
use crate::kattis::{KattisVersion, folder_rule};

const SCORE_TAG: &str = "@EXPECTED_SCORE@";

pub fn add(problem: &mut Problem, folder: &Path) -> Result<()> {
    for (verdict, is_folder) in list(folder)? {
        // A program that lies in no folder has no rules, and `verify` says so.
        let programs = if is_folder { list(&verdict)? } else { vec![(verdict.clone(), false)] };
        for (path, _) in programs.into_iter().filter(|(path, _)| is_program(path)) {
            let name = name_of(relative(&path, folder));
            let mut rules =
                Vec::from_iter(folder_rule(&file_name(&verdict), KattisVersion::Legacy));
            match tagged(&path).map(|text| score(&text).ok_or(text)) {
                None => {}
                Some(Ok(score)) => rules.push(Rule { score: Some(score), ..Rule::default() }),
                Some(Err(text)) => problem.unverifiable.push(format!(
                    "the score of {} is not checked: `{}` is no score\n\
                     write `{SCORE_TAG}: 30`, or `{SCORE_TAG}: 30..45`",
                    escape(&name),
                    clip(text.as_bytes(), 40)
                )),
            }
            let solution = Solution { name, source: Source::file(path) };
            problem.submissions.push(Submission { solution, rules });
        }
    }
    Ok(())
}

/// What follows the tag on its line. A file that cannot be read is for its build to report.
fn tagged(program: &Path) -> Option<String> {
    read_tree(program).ok()?.values().find_map(|bytes| {
        let text = String::from_utf8_lossy(bytes);
        let line = text.split_once(SCORE_TAG)?.1.lines().next().unwrap_or_default();
        let line = line.trim().trim_start_matches(':');
        Some(line.trim_end_matches(['*', '/', ')', '}', '"']).trim().to_owned())
    })
}

/// `30`, or `30..45`.
fn score(text: &str) -> Option<ExpectedScore> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|it| it.is_finite());
    let (low, high) = number(low).zip(number(high))?;
    (low <= high).then_some(ExpectedScore::Between(low, high))
}
