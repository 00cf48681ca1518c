//! cargo-compete's `testcases/NAME.yml`: a time limit, a way to compare, and cases.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use judge_model::names::glob;
use judge_model::text::{escape, shown};
use judge_model::{
    Case, CaseSettings, Comparison, Dialect, Mode, Problem, Result, Source, Tolerance, Warnings,
    parse_time,
};

use crate::cache::{Cache, Tree};
use crate::files::{file_stem, files_in, name_of, read_optional};
use crate::store::check_name;
use crate::yaml::Node;

pub struct Suite {
    node: Node,
    folder: PathBuf,
}

impl Suite {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(text) = read_optional(path)? else { return Ok(None) };
        let node = Node::parse(&text, shown(path))?;
        if let Some(value) = text.lines().find_map(changed_number) {
            let wanted = format!("\"{}\", in quotes", escape(value));
            return Err(node.get("cases").wrong(&wanted));
        }
        node.get("type").choice(&[("Batch", ()), ("Interactive", ()), ("Unsubmittable", ())])?;
        Ok(Some(Self { node, folder: path.parent().unwrap_or(path).to_owned() }))
    }

    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let (limit, rule) = (self.node.get("timelimit"), self.node.get("match"));
        if limit.is_set() {
            // Such as `2s 500ms`.
            let parts = limit.words()?.into_iter().map(|part| parse_time(&part));
            problem.limits.time = parts.sum::<Result<_>>().map_err(|error| limit.place(error))?;
        }
        if let Some(command) = rule.get("Checker").get("cmd").text()? {
            let script = format!(
                "cd \"$1\" || exit 3; export INPUT=$2 ACTUAL_OUTPUT=$3 EXPECTED_OUTPUT=$4\n{command}"
            );
            let words = ["bash", "-c", &script, "checker", &name_of(&self.folder)];
            problem.judging.checkers = vec![Source::Command(words.map(str::to_owned).into())];
        } else if let Some(comparison) = comparison(&rule)? {
            problem.judging.defaults.comparison = comparison;
        }
        Ok(())
    }

    /// Those that the file holds are written to `cache`.
    pub fn cases(&self, cache: &Cache, warnings: &mut Warnings) -> Result<Vec<Case>> {
        self.node.check_keys(&["type", "timelimit", "match", "cases", "extend"], warnings)?;
        let (mut tree, mut cases, mut names) = (Tree::new(), Vec::new(), HashSet::new());
        let mut unique = |name: String| {
            let mut all = [name.clone()].into_iter().chain((2..).map(|n| format!("{name}-{n}")));
            all.find(|it| names.insert(it.clone())).expect("the names have no end")
        };
        for (item, number) in self.node.get("cases").items().iter().zip(1..) {
            item.check_keys(&["name", "in", "out", "timelimit", "match"], warnings)?;
            let name = item.get("name").text()?.filter(|name| check_name(name).is_ok());
            let name = unique(name.unwrap_or_else(|| format!("case{number}")));
            let mut write = |extension: &str, text: String| {
                let file = PathBuf::from(format!("{name}.{extension}"));
                tree.insert(file.clone(), text.into_bytes());
                file
            };
            let input = item.get("in").text()?.ok_or_else(|| item.get("in").wrong("text"))?;
            let (input, answer) = (write("in", input), item.get("out").text()?);
            let answer = answer.map(|answer| write("out", answer));
            cases.push(Case { name, input, answer, files: None, settings: self.settings(item)? });
        }
        if !tree.is_empty() {
            let folder = cache.tree(Path::new("testcases"), &tree)?;
            for case in &mut cases {
                case.input = folder.join(&case.input);
                case.answer = case.answer.as_ref().map(|answer| folder.join(answer));
            }
        }
        for item in self.node.get("extend").items() {
            if item.get("type").choice(&[("Text", true), ("SystemTestCases", false)])? != Some(true)
            {
                let note = judge_model::Error::new("system tests are not downloaded or judged");
                warnings.push(item.place(note).message);
                continue;
            }
            let (mut answers, settings) = (self.files(&item, "out")?, self.settings(&item)?);
            for (stem, input) in self.files(&item, "in")? {
                let (answer, settings) = (answers.remove(&stem), settings.clone());
                cases.push(Case { name: unique(stem), input, answer, files: None, settings });
            }
        }
        Ok(cases)
    }

    /// What a case, or an entry of `extend`, sets for itself.
    fn settings(&self, item: &Node) -> Result<Option<CaseSettings>> {
        let (limit, rule) = (item.get("timelimit"), item.get("match"));
        if limit.is_set() && limit.words()? != self.node.get("timelimit").words()? {
            return Err(item.unsupported("a time limit for one case"));
        }
        if rule.is_set() && rule.get("Checker").or(self.node.get("match").get("Checker")).is_set() {
            return Err(item.unsupported("a checker for only some cases"));
        }
        Ok(comparison(&rule)?.map(|comparison| CaseSettings { comparison, ..Default::default() }))
    }

    /// The files that the pattern under `key` picks, by their stems.
    fn files(&self, item: &Node, key: &str) -> Result<BTreeMap<String, PathBuf>> {
        let text = |key| item.get(key).text()?.ok_or_else(|| item.get(key).wrong("text"));
        let (folder, pattern) = (self.folder.join(text("path")?), text(key)?);
        if pattern.contains(['[', '{', '!']) {
            return Err(item.get(key).wrong("a pattern with only `*` and `?`"));
        }
        let mut found = BTreeMap::new();
        for file in files_in(&folder)?.into_iter().filter(|file| is_picked(&pattern, file)) {
            if found.insert(file_stem(&file), folder.join(&file).components().collect()).is_some() {
                return Err(item.get(key).wrong("a pattern that picks one file for each case"));
            }
        }
        Ok(found)
    }
}

/// As in `.gitignore`: with no `/`, a pattern is about the name alone.
fn is_picked(pattern: &str, file: &Path) -> bool {
    let (path, rooted) = (name_of(file), pattern.trim_start_matches('/'));
    match pattern.contains('/') {
        false => glob(pattern, path.rsplit('/').next().unwrap_or_default()),
        true if rooted.contains("**/") => glob(&rooted.replace("**/", "*"), &path),
        true => rooted.matches('/').count() == path.matches('/').count() && glob(rooted, &path),
    }
}

fn comparison(rule: &Node) -> Result<Option<Comparison>> {
    let float = rule.get("Float");
    if !float.is_set() {
        let modes =
            [("Exact", Mode::Exact), ("Lines", Mode::Lines), ("SplitWhitespace", Mode::Tokens)];
        return Ok(rule.choice(&modes)?.map(|mode| Comparison { mode, ..Comparison::default() }));
    }
    let bound = |key| match float.get(key).number()? {
        Some(error) if error < 0.0 => Err(float.get(key).wrong("a positive number")),
        error => Ok(error.unwrap_or(0.0)),
    };
    let (absolute, relative) = (bound("absolute_error")?, bound("relative_error")?);
    // There too, a tolerance covers integers.
    let (tolerance, dialect) = (Some(Tolerance { absolute, relative }), Dialect::Kattis);
    Ok(Some(Comparison { mode: Mode::Tokens, ignore_case: false, tolerance, dialect }))
}

/// The value of a line such as `in: 007`, which YAML reads as a number with other digits.
fn changed_number(line: &str) -> Option<&str> {
    let (key, value) = line.trim_start_matches([' ', '-']).split_once(": ")?;
    let value = value.trim();
    let differs = value.parse::<i64>().is_ok_and(|number| number.to_string() != value);
    (matches!(key, "in" | "out") && (differs || value.starts_with("0x") || value.starts_with("0o")))
        .then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_picks_files_as_in_gitignore() {
        let picked = |pattern| {
            let files = ["1.txt", "in/1.txt", "in/big/2.txt", "out/1.txt"];
            Vec::from_iter(files.into_iter().filter(|it| is_picked(pattern, Path::new(it))))
        };
        assert_eq!(picked("/in/*.txt"), ["in/1.txt"]);
        assert_eq!(picked("in/**/*.txt"), ["in/1.txt", "in/big/2.txt"]);
        assert_eq!(picked("2.*"), ["in/big/2.txt"]);
    }
}
