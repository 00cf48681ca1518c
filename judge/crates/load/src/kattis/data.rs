//! The `data/` folder: its cases, and the group and case files that give them their arguments.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_model::text::{escape, shown};
use judge_model::{
    Case, CaseSettings, Comparison, Dialect, Error, Mode, Probe, Result, Tolerance, Warnings,
    suggestion,
};

use super::metadata::Metadata;
use crate::files::{files_in, name_of, read_text, warn_of};
use crate::yaml::Node;

const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const KEYS: [&str; 24] = [
    "args",
    "input_validator_args",
    "output_validator_args",
    "input_validator_flags",
    "output_validator_flags",
    "answer_validator_args",
    "input_visualizer_args",
    "output_visualizer_args",
    "static_validator_args",
    "static_validation_score",
    "static_validation",
    "full_feedback",
    "hint",
    "description",
    "max_score",
    "score_aggregation",
    "require_pass",
    "scoring",
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
];

pub struct DataFolder<'a> {
    folder: PathBuf,
    metadata: &'a Metadata,
    /// Every file, by its path from `folder`.
    files: Vec<PathBuf>,
    /// The group files, by the name of their folder. The root's name is empty.
    pub groups: BTreeMap<String, Node>,
    /// What `generators.yaml` lists, by name. It takes the place of files of the same name.
    listed: BTreeMap<String, (Case, Node)>,
}

/// The names by which group files know a package's programs.
pub struct Names {
    pub validators: Vec<String>,
    pub answer_validators: Vec<String>,
    /// Empty if the default output validator judges.
    pub checkers: Vec<String>,
}

impl<'a> DataFolder<'a> {
    pub fn read(root: &Path, metadata: &'a Metadata, warnings: &mut Warnings) -> Result<Self> {
        let folder = root.join("data");
        let mut files = files_in(&folder)?;
        files.retain(|file| {
            let is_attached = |above: &Path| above.extension().is_some_and(|it| it == "files");
            !file.ancestors().any(is_attached)
                && !file.iter().any(|part| part.as_encoded_bytes().starts_with(b"-"))
        });
        let is_misnamed = |file: &&PathBuf| {
            [".yml", ".in.gz", ".in.txt"].iter().any(|end| name_of(file).ends_with(end))
        };
        let misnamed = files.iter().filter(is_misnamed).map(|file| folder.join(file));
        warn_of(&Vec::from_iter(misnamed), "is not read: the format has .yaml and .in", warnings);
        let unused = Vec::from_iter(Some(root.join("static_validator")).filter(|it| it.exists()));
        warn_of(&unused, "is not run: static validators are not supported", warnings);

        let mut groups = BTreeMap::new();
        for file in files.iter().filter(|file| GROUP_FILES.iter().any(|name| file.ends_with(name)))
        {
            let path = folder.join(file);
            let text = metadata.constants.fill(read_text(&path)?.as_bytes());
            let node = Node::parse(&String::from_utf8_lossy(&text), shown(&path))?;
            check_group(&node, warnings)?;
            if let Some(twin) = groups.insert(name_of(file.parent().unwrap_or(file)), node) {
                return Err(twin.place(
                    Error::new("there is a testdata.yaml beside it").help("keep one of them"),
                ));
            }
        }
        Ok(Self { folder, metadata, files, groups, listed: BTreeMap::new() })
    }

    /// How many cases the package holds in `folder`.
    pub fn count(&self, folder: &str) -> usize {
        self.cases_in(&[folder]).len()
    }

    /// Adds the group files and the cases of `generators.yaml`, each case with its own settings.
    pub fn add(
        &mut self,
        groups: BTreeMap<String, Node>,
        cases: BTreeMap<String, (Case, Node)>,
        warnings: &mut Warnings,
    ) -> Result<()> {
        for (name, node) in groups {
            check_group(&node, warnings)?;
            if node.is_set() {
                self.groups.insert(name, node)
            } else {
                self.groups.remove(&name)
            };
        }
        self.listed = cases;
        Ok(())
    }

    /// The cases that solutions run on, in the format's order.
    pub fn cases(&self, warnings: &mut Warnings) -> Vec<Case> {
        let has = |file: &Path, extension| {
            self.files.binary_search(&file.with_extension(extension)).is_ok()
        };
        let is_probe = |file: &Path| {
            ["invalid_", "valid_", "bad"].iter().any(|start| name_of(file).starts_with(start))
        };
        let (mut orphans, mut outside) = (Vec::new(), Vec::new());
        for file in &self.files {
            let is_judged = file.starts_with("sample") || file.starts_with("secret");
            match file.extension().and_then(|extension| extension.to_str()) {
                Some("ans") if is_judged && !has(file, "in") && !has(file, "interaction") => {
                    orphans.push(self.folder.join(file));
                }
                Some("in") if !is_judged && !is_probe(file) => outside.push(self.folder.join(file)),
                _ => {}
            }
        }
        warn_of(&orphans, "has no input file (.in), so it is not a case", warnings);
        let complaint = "is in neither data/sample nor data/secret, so it is not a case";
        warn_of(&outside, complaint, warnings);
        self.cases_in(&["sample", "secret"])
    }

    fn cases_in(&self, folders: &[&str]) -> Vec<Case> {
        let is_input = |file: &&PathBuf| {
            file.extension().is_some_and(|extension| extension == "in")
                && folders.iter().any(|folder| file.starts_with(folder))
        };
        let case = |file: &PathBuf| {
            let input = self.folder.join(file);
            let answer =
                Some(input.with_extension("ans")).filter(|it| it.symlink_metadata().is_ok());
            Case { name: name_of(&file.with_extension("")), input, answer, ..Case::default() }
        };
        let held = self.files.iter().filter(is_input).map(case);
        let listed = self.listed.values().map(|(case, _)| case);
        let listed =
            listed.filter(|case| folders.iter().any(|it| Path::new(&case.name).starts_with(it)));
        let file = |case: Case| (PathBuf::from(format!("{}.in", case.name)), case);
        BTreeMap::from_iter(held.chain(listed.cloned()).map(file)).into_values().collect()
    }

    pub fn probes(&self, names: &Names, warnings: &mut Warnings) -> Result<Vec<Probe>> {
        let mut probes = Vec::new();
        for kind in ["invalid_input", "invalid_output", "valid_output"] {
            for case in self.cases_in(&[kind, &format!("{kind}s")]) {
                let output = case.input.with_extension("out");
                let case = self.configure(case, names, warnings)?;
                probes.push(match kind {
                    "invalid_input" => Probe::InvalidInput(case),
                    "invalid_output" => Probe::InvalidOutput(case, output),
                    _ => Probe::ValidOutput(case, output),
                });
            }
        }
        Ok(probes)
    }

    pub fn invalid_answers(&self, names: &Names, warnings: &mut Warnings) -> Result<Vec<Case>> {
        let cases = self.cases_in(&["invalid_answer", "invalid_answers"]).into_iter();
        cases
            .filter(|case| case.answer.is_some())
            .map(|case| self.configure(case, names, warnings))
            .collect()
    }

    /// The first of `keys` in the file of the group `name`, or else of the nearest group above it.
    pub fn inherited(&self, name: &str, keys: &[&str]) -> Node {
        let files =
            Path::new(name).ancestors().filter_map(|above| self.groups.get(above.to_str()?));
        let values = files.flat_map(|file| keys.iter().map(|key| file.get(key)));
        values.fold(self.metadata.yaml.get(""), Node::or)
    }

    pub fn configure(&self, case: Case, names: &Names, warnings: &mut Warnings) -> Result<Case> {
        let files = Some(self.folder.join(format!("{}.files", case.name))).filter(|it| it.is_dir());
        Ok(Case { settings: Some(self.settings(&case.name, names, warnings)?), files, ..case })
    }

    /// The arguments and the comparison of a case. One that is not the package's own is secret.
    pub fn settings(
        &self,
        case: &str,
        names: &Names,
        warnings: &mut Warnings,
    ) -> Result<CaseSettings> {
        let own = match self.listed.get(case) {
            Some((_, own)) => own.clone(),
            None => Node::read(&self.folder.join(format!("{case}.yaml")))?,
        };
        own.check_keys(&KEYS, warnings)?;
        let is_own = |(top, _)| top == "sample" || top == "secret" || str::contains(top, "valid_");
        let group = if case.split_once('/').is_some_and(is_own) { case } else { "secret" };
        let setting = |keys: &[&str]| {
            keys.iter().rev().fold(self.inherited(group, keys), |other, key| own.get(key).or(other))
        };

        let solution_args = setting(&["args"]).words()?;
        let for_validators = setting(&["input_validator_args", "input_validator_flags"]);
        let with_solution_args =
            |name: &String| Ok([args_for(name, &for_validators)?, solution_args.clone()].concat());
        let validator_args =
            names.validators.iter().map(with_solution_args).collect::<Result<_>>()?;

        let for_answers = setting(&["answer_validator_args"]);
        let answer_validator_args = names
            .answer_validators
            .iter()
            .map(|name| args_for(name, &for_answers))
            .collect::<Result<_>>()?;

        let for_checkers = setting(&["output_validator_args", "output_validator_flags"]);
        if for_checkers.is_map() && names.checkers.len() > 1 {
            return Err(
                for_checkers.unsupported("giving flags to one of several output validators")
            );
        }
        let checker = names.checkers.first().map_or("", String::as_str);
        let of_group = args_for(checker, &for_checkers)?;
        if of_group.is_empty() && !for_checkers.get("flags").words()?.is_empty() {
            let cause =
                Error::new("`name` is that of no output validator, so the flags would be lost");
            return Err(for_checkers.place(cause.help("correct it, or leave it out")));
        }
        let flags = [self.metadata.validator_flags()?, of_group].concat();
        let (comparison, checker_args) = if names.checkers.is_empty() {
            let origin = for_checkers.or(self.metadata.yaml.get("validator_flags"));
            (comparison(&flags).map_err(|error| origin.place(error))?, Vec::new())
        } else {
            (Comparison::default(), flags)
        };
        Ok(CaseSettings {
            comparison,
            checker_args,
            solution_args,
            validator_args,
            answer_validator_args,
        })
    }
}

fn check_group(node: &Node, warnings: &mut Warnings) -> Result<()> {
    node.check_keys(&KEYS, warnings)?;
    if node.get("scoring").is_map() {
        node.get("scoring").check_keys(&["score", "aggregation", "require_pass"], warnings)?;
    }
    match ["static_validation_score", "static_validation"].iter().find(|key| node.get(key).is_on())
    {
        Some(key) => Err(node.unsupported(&format!("a static validator (`{key}`)"))),
        None => Ok(()),
    }
}

/// Arguments are for every program, or are a map by name, or a map of `name` and `flags`.
fn args_for(program: &str, node: &Node) -> Result<Vec<String>> {
    if !node.is_map() {
        return node.words();
    }
    let is_named =
        |name: &str| name == program || Path::new(program).file_stem() == Some(name.as_ref());
    if node.get("flags").is_set() {
        let applies = node.get("name").text()?.is_none_or(|name| is_named(&name));
        return if applies { node.get("flags").words() } else { Ok(Vec::new()) };
    }
    let entries = node.entries()?;
    entries.iter().find(|(name, _)| is_named(name)).map_or(Ok(Vec::new()), |(_, args)| args.words())
}

/// What the default output validator does when given `flags`.
fn comparison(flags: &[String]) -> Result<Comparison> {
    const FLAGS: [&str; 5] = [
        "case_sensitive",
        "space_change_sensitive",
        "float_tolerance",
        "float_absolute_tolerance",
        "float_relative_tolerance",
    ];
    let (mode, dialect) = (Mode::Tokens, Dialect::Kattis);
    let mut rules = Comparison { mode, ignore_case: true, tolerance: None, dialect };
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        match flag {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.mode = Mode::Exact,
            _ if FLAGS.contains(&flag) => {
                let error = flags.next().and_then(|error| error.parse::<f64>().ok());
                let error =
                    error.filter(|error| error.is_finite() && *error >= 0.0).ok_or_else(|| {
                        Error::new(format!("`{flag}` is not followed by a tolerance"))
                            .help(format!("write, for example, `{flag} 1e-6`"))
                    })?;
                let tolerance = rules.tolerance.get_or_insert(Tolerance::both(0.0));
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = error;
                }
                if flag != "float_absolute_tolerance" {
                    tolerance.relative = error;
                }
            }
            _ => {
                let cause = format!("the default output validator has no flag `{}`", escape(flag));
                return Err(Error::new(cause).help(suggestion(flag, FLAGS)));
            }
        }
    }
    Ok(rules)
}
