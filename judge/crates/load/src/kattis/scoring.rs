//! The groups of a scored package, by the legacy grader's rules or by those of 2025-09.

use std::collections::BTreeSet;
use std::path::Path;

use judge_model::text::{clip, escape};
use judge_model::{
    Acceptance, Aggregation, Case, Error, Grading, Group, Member, Result, ScorePolicy,
};

use super::data::DataFolder;
use super::metadata::Metadata;
use super::verdicts::KattisVersion;
use crate::yaml::Node;

/// A report holds the groups too, and JSON is read to a depth of 128, of which a group takes three.
const DEEPEST: usize = 32;
const LEGACY_KEYS: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
const GRADER_FLAGS: [&str; 10] = [
    "sum",
    "avg",
    "min",
    "max",
    "worst_error",
    "no_errors",
    "first_error",
    "always_accept",
    "accept_if_any_accepted",
    "ignore_sample",
];

fn is_custom(grading: &Node) -> Result<bool> {
    Ok(grading.choice(&[("default", false), ("custom", true)])? == Some(true))
}

/// Whether a pass-fail problem accepts a solution whatever it does on the samples.
pub fn ignores_samples(metadata: &Metadata, data: &DataFolder) -> Result<bool> {
    let has = |group, flag: &str| -> Result<bool> {
        Ok(data.inherited(group, &["grader_flags"]).words()?.iter().any(|own| own == flag))
    };
    Ok(!metadata.is("scoring") && (has("", "ignore_sample")? || has("sample", "always_accept")?))
}

/// Whether a pass-fail problem says that judging ends at the first failure. That is the default
/// too, but the rules of the folders speak of every case.
pub fn states_break(metadata: &Metadata, data: &DataFolder) -> Result<bool> {
    let says = |node: Node, word: &str| node.words().map(|words| words == [word]);
    let mut stated = says(data.inherited("secret", &["on_reject"]), "break")?;
    for file in data.groups.values() {
        stated &= !says(file.get("on_reject"), "continue")?;
    }
    Ok(stated && !metadata.is("scoring"))
}

/// The root of the groups, if the problem has scores.
pub fn tree(metadata: &Metadata, data: &DataFolder, cases: &[Case]) -> Result<Option<Group>> {
    for (name, file) in &data.groups {
        if is_custom(&file.get("grading"))? && !metadata.is("scoring") {
            return Err(
                file.unsupported("a custom grader (`grading: custom`) in a pass-fail problem")
            );
        }
        let flags = file.get("grader_flags").words()?;
        let forgiving = flags.iter().find(|flag| match flag.as_str() {
            "always_accept" => name != "sample",
            flag => flag == "accept_if_any_accepted",
        });
        if let Some(flag) = forgiving.filter(|_| !metadata.is("scoring")) {
            return Err(file.unsupported(&format!("`{flag}` in a pass-fail problem")));
        }
    }
    if !metadata.is("scoring") {
        return Ok(None);
    }
    let is_own = |name: &&str| name.starts_with("sample/") || name.starts_with("secret/");
    let mut names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).filter(is_own).collect();
    if let Some(name) = names.iter().find(|name| name.matches('/').count() > DEEPEST) {
        return Err(Error::too_deep("groups", DEEPEST).at(clip(name.as_bytes(), 60)));
    }
    names.sort_by_key(|name| Path::new(*name));
    let objective = metadata.yaml.get("grading").or(metadata.yaml.get("scoring")).get("objective");
    let minimise = objective.choice(&[("max", false), ("min", true)])?.unwrap_or(false);
    let reader = GroupReader { metadata, data, minimise };

    // The draft that became 2025-09 allowed the legacy keys.
    let has_legacy_key = |file: &Node| LEGACY_KEYS.iter().any(|key| file.get(key).is_set());
    let root =
        if metadata.version == KattisVersion::Legacy || data.groups.values().any(has_legacy_key) {
            reader.legacy("", &names)?
        } else {
            reader.current_root(&names)?
        };
    Ok(Some(Group { minimise, ..root }))
}

struct GroupReader<'a> {
    metadata: &'a Metadata,
    data: &'a DataFolder<'a>,
    minimise: bool,
}

impl GroupReader<'_> {
    /// Every folder is a group.
    fn legacy(&self, name: &str, cases: &[&str]) -> Result<Group> {
        let setting = |key| self.data.inherited(name, &[key]);
        let score_policy = match self.metadata.version {
            _ if self.metadata.is("score") => ScorePolicy::Required,
            KattisVersion::Legacy => ScorePolicy::Forbidden,
            KattisVersion::Current => ScorePolicy::Bounded,
        };
        let stops = setting("on_reject").choice(&[("break", true), ("continue", false)])?;
        let mut group = Group {
            name: name.to_owned(),
            score_policy,
            failed_score: setting("reject_score").number()?.unwrap_or(0.0),
            stops_at_failure: stops.unwrap_or(true),
            // Without a score from the checker, the best follows from the cases.
            best: self.best_in_range(name)?.filter(|_| score_policy == ScorePolicy::Required),
            ..Group::default()
        };
        let flags = setting("grader_flags").words()?;
        let flags = if is_custom(&setting("grading"))? {
            group.grading = Some(Grading { args: flags, grade: None });
            group.best = self.best_in_range(name)?;
            Vec::new()
        } else {
            flags
        };
        let has = |wanted: &str| flags.iter().any(|flag| flag == wanted);
        for flag in &flags {
            match flag.as_str() {
                "sum" => group.aggregation = Aggregation::Sum,
                "avg" => group.aggregation = Aggregation::Average,
                "min" => group.aggregation = Aggregation::Min,
                "max" => group.aggregation = Aggregation::Max,
                "worst_error" | "no_errors" | "first_error" => {
                    (group.acceptance, group.first_error) =
                        (Acceptance::All, flag == "first_error");
                }
                "always_accept" => group.acceptance = Acceptance::Always,
                "accept_if_any_accepted" | "ignore_sample" => {}
                _ => {
                    return Err(setting("grader_flags").place(Error::unknown(
                        "flag",
                        flag,
                        GRADER_FLAGS,
                    )));
                }
            }
        }
        if has("accept_if_any_accepted") && group.acceptance == Acceptance::All {
            group.acceptance = Acceptance::Any;
        }

        let points = setting("accept_score").number()?.unwrap_or(1.0);
        for (folder, cases) in by_folder(name, cases) {
            group.members.push(match folder {
                None => Member::Case { name: cases[0].to_owned(), points },
                Some(folder) => Member::Group(Group {
                    ignored: folder == "sample" && has("ignore_sample"),
                    ..self.legacy(folder, cases)?
                }),
            });
        }
        Ok(group)
    }

    fn best_in_range(&self, name: &str) -> Result<Option<f64>> {
        let Some(range) = self.data.groups.get(name).map(|file| file.get("range")) else {
            return Ok(None);
        };
        let ends: Option<Vec<f64>> = range.words()?.iter().map(|end| end.parse().ok()).collect();
        match ends.as_deref() {
            Some([]) => Ok(None),
            Some(&[low, high]) => {
                Ok(Some(if self.minimise { low } else { high }).filter(|best| best.is_finite()))
            }
            _ => Err(range.wrong("two numbers")),
        }
    }

    fn current_root(&self, cases: &[&str]) -> Result<Group> {
        let mut root = Group::default();
        for (folder, cases) in by_folder("", cases) {
            root.members.push(Member::Group(match folder {
                Some("sample") => Group {
                    name: "sample".to_owned(),
                    members: worth(cases, 0.0),
                    score_policy: ScorePolicy::Ignored,
                    ignored: true,
                    ..Group::default()
                },
                _ => self.current("secret", cases)?,
            }));
        }
        let names: BTreeSet<&str> =
            root.all()[1..].iter().map(|it| it.name.as_str()).chain(["sample"]).collect();
        for group in root.all() {
            if let Some(name) = group.requires.iter().find(|name| !names.contains(name.as_str())) {
                let error = Error::unknown("group", name, names);
                return Err(self.key(&group.name, "require_pass", "require_pass").place(error));
            }
        }
        Ok(root)
    }

    /// A key of a group's own file, or its name in the draft's `scoring` map.
    fn key(&self, group: &str, key: &str, in_draft: &str) -> Node {
        let Some(file) = self.data.groups.get(group) else { return self.metadata.yaml.get("") };
        file.get("scoring").get(in_draft).or(file.get(key))
    }

    /// Only a folder with a group file is a group.
    fn current(&self, name: &str, cases: &[&str]) -> Result<Group> {
        let is_secret = name == "secret";
        let stated = self.key(name, "max_score", "score");
        let best = match stated.text()?.as_deref() {
            Some("unbounded") => None,
            _ => stated.number()?.or(is_secret.then_some(100.0)),
        };
        let choices = [
            ("pass-fail", Aggregation::PassFail),
            ("sum", Aggregation::Sum),
            ("min", Aggregation::Min),
        ];
        let default = if is_secret { Aggregation::Sum } else { Aggregation::PassFail };
        let aggregation =
            self.key(name, "score_aggregation", "aggregation").choice(&choices)?.unwrap_or(default);
        let requires = self.key(name, "require_pass", "require_pass").words()?;
        let mut group =
            Group { name: name.to_owned(), aggregation, best, requires, ..Group::default() };

        let parts = by_folder(name, cases);
        let is_group = |folder: &Option<&str>| {
            folder.is_some_and(|folder| self.data.groups.contains_key(folder))
        };
        if !parts.iter().any(|(folder, _)| is_group(folder)) {
            let points;
            (group.score_policy, points) = match (aggregation, best) {
                (Aggregation::PassFail, None) => {
                    return Err(stated.place(
                        Error::new("a pass-fail group has no score to award")
                            .help("give it a `max_score`"),
                    ));
                }
                (_, None) => (ScorePolicy::Required, 0.0),
                (Aggregation::PassFail, Some(best)) => (ScorePolicy::Forbidden, best),
                (Aggregation::Sum, Some(best)) => (ScorePolicy::Bounded, best / cases.len() as f64),
                (_, Some(best)) => (ScorePolicy::Bounded, best),
            };
            return Ok(Group { members: worth(cases, points), ..group });
        }
        for (folder, cases) in parts {
            let Some(folder) = folder.filter(|_| is_group(&folder)) else {
                return Err(Error::new(format!(
                    "`{name}` has groups, but the case `{}` is in none",
                    escape(cases[0])
                ))
                .help("move it into a folder that has a test_group.yaml"));
            };
            group.members.push(Member::Group(self.current(folder, cases)?));
        }
        Ok(group)
    }
}

fn worth(cases: &[&str], points: f64) -> Vec<Member> {
    cases.iter().map(|name| Member::Case { name: (*name).to_owned(), points }).collect()
}

/// What is directly in the folder `name`: each subfolder with its cases, and each case alone.
fn by_folder<'a>(name: &str, cases: &'a [&'a str]) -> Vec<(Option<&'a str>, &'a [&'a str])> {
    let start = if name.is_empty() { 0 } else { name.len() + 1 };
    let folder = |case: &'a str| case[start..].find('/').map(|end| &case[..start + end]);
    let runs = cases.chunk_by(|a, b| folder(a).is_some() && folder(a) == folder(b));
    runs.map(|run| (folder(run[0]), run)).collect()
}
