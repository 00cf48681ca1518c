//! A workspace: finds its root, and its problems by where their files lie.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use judge_model::text::{escape, shown};
use judge_model::{
    Case, Edition, Error, FileContext, Problem, Result, Rule, Solution, Source, Submission,
    natural_order, suggestion,
};

use super::cases::{self, Kind, Pairing, is_clutter, name_of};
use super::config::{self, Config};
use super::id::{CARGO_FOLDERS, check_id};
use super::{Cache, Package, Settings, Warnings, groups, state_folder};

pub struct Workspace {
    pub root: PathBuf,
    pub config: Config,
    /// Every problem, with the source of its binary if it has one.
    problems: BTreeMap<String, Option<PathBuf>>,
    /// What lies directly in `testdata/`, and whether each is a folder.
    testdata: Vec<(PathBuf, bool)>,
}

impl Workspace {
    /// The workspace that holds the current folder, if any does.
    pub fn find() -> Result<Option<Self>> {
        let here = std::env::current_dir().on("read", Path::new("."))?;
        let is_root = |folder: &&Path| {
            ["solutions/Cargo.toml", "judge.toml"].iter().any(|mark| folder.join(mark).exists())
        };
        here.ancestors().find(is_root).map(Self::open).transpose()
    }

    pub fn require() -> Result<Self> {
        Self::find()?.ok_or_else(Self::missing)
    }

    pub fn missing() -> Error {
        Error::new("this folder is not inside a workspace")
            .help("make one with `judge init DIR`, or judge without one: `judge --tests DIR --solution FILE`")
    }

    pub fn open(root: &Path) -> Result<Self> {
        let mut problems = BTreeMap::new();
        for (path, _) in
            list(&root.join("problems"))?.into_iter().filter(|(_, is_folder)| *is_folder)
        {
            problems.insert(file_name(&path), None);
        }
        for (path, is_folder) in list(&root.join("solutions/src/bin"))? {
            let (id, source) = match is_folder {
                true if path.join("main.rs").is_file() => (file_name(&path), path.join("main.rs")),
                false if path.extension().is_some_and(|rs| rs == "rs") => {
                    (file_name(&path.with_extension("")), path)
                }
                _ => continue,
            };
            if CARGO_FOLDERS.contains(&id.as_str()) {
                check_id(&id).map_err(|error| error.at(shown(&source)))?;
            }
            problems.insert(id, Some(source));
        }
        refuse_misnamed(&list(root)?, &root.join("judge.toml"))?;
        let config = config::read(&root.join("judge.toml"))?;
        Ok(Self {
            root: root.to_owned(),
            config,
            problems,
            testdata: list(&root.join("testdata"))?,
        })
    }

    /// In natural order.
    pub fn ids(&self) -> Vec<&str> {
        let mut ids: Vec<&str> = self.problems.keys().map(String::as_str).collect();
        ids.sort_by(|a, b| natural_order(a, b));
        ids
    }

    pub fn has(&self, id: &str) -> bool {
        self.problems.contains_key(id)
    }

    pub fn solution_path(&self, id: &str) -> PathBuf {
        self.root.join("solutions/src/bin").join(format!("{id}.rs"))
    }

    pub fn problem_folder(&self, id: &str) -> PathBuf {
        self.root.join("problems").join(id)
    }

    pub fn test_folder(&self, id: &str) -> PathBuf {
        self.root.join("testdata").join(id)
    }

    /// The problem whose solution or folder holds `path`.
    pub fn owner(&self, path: &Path) -> Option<&str> {
        let path = path.canonicalize().ok()?;
        let owns = |(id, source): &(&String, &Option<PathBuf>)| {
            source.as_ref() == Some(&path) || path.starts_with(self.problem_folder(id))
        };
        self.problems.iter().find(owns).map(|(id, _)| id.as_str())
    }

    /// A problem with nothing of its own: only what `judge.toml` sets.
    pub fn blank_problem(&self, id: &str) -> Result<Problem> {
        let mut problem = Problem { id: id.to_owned(), ..Problem::default() };
        self.config.defaults().apply(&mut problem, &self.root)?;
        if let Some(limit) = self.config.tool_time_limit {
            problem.judging.tool_limits.time = limit.0;
        }
        Ok(problem)
    }

    pub fn problem(&self, id: &str, warnings: &mut Warnings) -> Result<Problem> {
        let cases = self.cases(id, warnings)?;
        let (mut problem, settings) = self.read(id, cases, warnings)?;
        let path = self.problem_folder(id).join("problem.toml");
        // A problem whose cases are yet to be generated has nothing to group.
        let groups = if problem.cases.is_empty() { &[] } else { settings.groups.as_slice() };
        let scoring =
            groups::tree(groups, &problem.cases).map_err(|error| error.at(shown(&path)))?;
        problem.scoring = scoring.or(problem.scoring);
        Ok(problem)
    }

    pub fn problem_without_cases(&self, id: &str) -> Result<Problem> {
        self.problem_with(id, Vec::new(), &mut Vec::new())
    }

    /// The problem with `cases` in place of its own.
    pub fn problem_with(
        &self,
        id: &str,
        cases: Vec<Case>,
        warnings: &mut Warnings,
    ) -> Result<Problem> {
        self.read(id, cases, warnings).map(|(problem, _)| problem)
    }

    /// The problem, and its `problem.toml`, of which all but the groups has been applied.
    fn read(
        &self,
        id: &str,
        cases: Vec<Case>,
        warnings: &mut Warnings,
    ) -> Result<(Problem, Settings)> {
        let has_tests =
            self.testdata.iter().any(|(path, is_folder)| *is_folder && file_name(path) == id);
        if !self.has(id) && !has_tests {
            let help = if self.problems.is_empty() {
                "make it with `judge new`".to_owned()
            } else {
                suggestion(id, self.ids())
            };
            return Err(Error::new(format!("there is no problem `{}`", escape(id))).help(help));
        }
        let folder = self.problem_folder(id);
        let entries = list(&folder)?;
        let path = folder.join("problem.toml");
        refuse_misnamed(&entries, &path)?;
        let settings: Settings = config::read(&path)?;

        let mut problem = match &settings.package {
            Some(name) => {
                let package =
                    Package::require(&folder.join(name)).map_err(|error| error.at(shown(&path)))?;
                let cache = Cache::new(&state_folder(Some(&self.root)));
                Problem { id: id.to_owned(), ..package.load_with(cases, &cache, warnings)? }
            }
            None => Problem { cases, ..self.blank_problem(id)? },
        };
        let judging = &mut problem.judging;
        if settings.checker.is_none()
            && let Some(checker) = tool(&entries, "checker")?
        {
            judging.checkers = vec![checker];
        }
        if settings.interactor.is_none() {
            judging.interactor = tool(&entries, "interactor")?.or(judging.interactor.take());
        }
        problem.validators.extend(tool(&entries, "validator")?);
        problem.generator = tool(&entries, "generator")?;
        problem.submissions.extend(submissions(&folder.join("submissions"))?);
        problem.solution = self.problems.get(id).cloned().flatten().map(|path| Solution {
            name: name_of(path.strip_prefix(&self.root).unwrap_or(&path)),
            source: Source::Binary { name: id.to_owned(), path },
        });
        settings.apply(&mut problem, &folder).map_err(|error| error.at(shown(&path)))?;
        Ok((problem, settings))
    }

    fn cases(&self, id: &str, warnings: &mut Warnings) -> Result<Vec<Case>> {
        let mut files = Pairing::default();
        let folder = self.test_folder(id);
        if self.testdata.iter().any(|(path, _)| *path == folder) {
            files.add_folder(&folder, warnings)?;
        }
        let mut flat = Vec::new();
        for (path, _) in self.testdata.iter().filter(|(_, is_folder)| !is_folder) {
            let stem = file_name(&path.with_extension(""));
            if stem.starts_with(id) && self.flat_owner(&stem) == Some(id) {
                // The folder's case keeps a name that both would have.
                let short =
                    stem.get(id.len() + 1..).filter(|short| !short.is_empty() && !files.has(short));
                flat.push((short.unwrap_or(&stem).to_owned(), path));
            }
        }
        // `a_1` and `a-1` are two cases, so they too keep their full names.
        let stem_of = |path: &Path| file_name(&path.with_extension(""));
        let mut stems: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        flat.iter().for_each(|(name, path)| stems.entry(name).or_default().push(stem_of(path)));
        for (name, path) in &flat {
            let clash = stems[name.as_str()].iter().any(|other| *other != stem_of(path));
            files.add(if clash { stem_of(path) } else { name.clone() }, path.to_path_buf());
        }
        files.cases(warnings)
    }

    /// The longest id that `stem` starts with, before `_`, `-` or `.`.
    pub fn flat_owner<'a>(&self, stem: &'a str) -> Option<&'a str> {
        let ends =
            [stem.len()].into_iter().chain(stem.rmatch_indices(['_', '-', '.']).map(|(at, _)| at));
        ends.map(|end| &stem[..end]).find(|id| self.has(id))
    }

    /// Warns of test data that no run would ever use.
    pub fn warn_of_strays(&self, warnings: &mut Warnings) {
        let is_stray = |(path, is_folder): &&(PathBuf, bool)| match is_folder {
            true => !self.has(&file_name(path)),
            false => {
                cases::kind(path) != Kind::Note
                    && self.flat_owner(&file_name(&path.with_extension(""))).is_none()
            }
        };
        let strays: Vec<PathBuf> =
            self.testdata.iter().filter(is_stray).map(|(path, _)| path.clone()).collect();
        cases::warn_of(
            &strays,
            "belongs to no problem: its name should start with a problem's id",
            warnings,
        );
    }
}

pub(super) fn file_name(path: &Path) -> String {
    name_of(Path::new(path.file_name().unwrap_or_default()))
}

/// A folder's entries in order, and whether each is a folder. A missing folder has none.
pub(super) fn list(folder: &Path) -> Result<Vec<(PathBuf, bool)>> {
    let entries = match fs::read_dir(folder) {
        Err(cause) if cause.kind() == ErrorKind::NotFound && !folder.is_symlink() => {
            return Ok(Vec::new());
        }
        entries => entries.on("read", folder)?,
    };
    let mut listed = Vec::new();
    for entry in entries {
        let entry = entry.on("read", folder)?;
        if !is_clutter(&entry.file_name()) {
            let is_folder = entry
                .file_type()
                .is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()));
            listed.push((entry.path(), is_folder));
        }
    }
    listed.sort_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
    Ok(listed)
}

/// Settings that were saved in other letters, or with the `.txt` that Notepad adds.
fn refuse_misnamed(entries: &[(PathBuf, bool)], path: &Path) -> Result<()> {
    let name = file_name(path);
    let alike = |other: &&PathBuf| file_name(other).to_lowercase().trim_end_matches(".txt") == name;
    match entries.iter().map(|(other, _)| other).find(alike) {
        Some(other) if other != path && !path.exists() => Err(unread(other, &name)),
        _ => Ok(()),
    }
}

fn unread(path: &Path, better: &str) -> Error {
    Error::new(format!("{} would not be read", shown(path)))
        .help(format!("rename it to {}", escape(better)))
}

/// Files that lie beside a program without being one.
fn is_byproduct(path: &Path) -> bool {
    let extensions = [
        "h", "hpp", "o", "d", "class", "jar", "exe", "pyc", "dsym", "md", "txt", "log", "yaml",
        "toml",
    ];
    path.extension()
        .is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// The one file or folder named `role.*`.
fn tool(entries: &[(PathBuf, bool)], role: &str) -> Result<Option<Source>> {
    let named = |path: &&PathBuf| {
        path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(role)) && !is_byproduct(path)
    };
    let mut found: Vec<&PathBuf> = entries.iter().map(|(path, _)| path).filter(named).collect();
    let as_text = |path: &&PathBuf| {
        let inner = path.with_extension("");
        path.extension().is_some_and(|txt| txt == "txt")
            && inner.extension().is_some()
            && named(&&inner)
    };
    if let Some(path) = entries.iter().map(|(path, _)| path).find(as_text)
        && found.is_empty()
    {
        return Err(unread(path, &file_name(&path.with_extension(""))));
    }
    // An executable without an extension is the source, compiled by hand.
    if found.len() > 1 {
        found.retain(|path| path.extension().is_some() || path.is_dir());
    }
    match found[..] {
        [first, second, ..] => Err(Error::new(format!(
            "{} and {} could both be the {role}",
            shown(first),
            shown(second)
        ))
        .help("remove or rename one of them")),
        _ => Ok(found.first().map(Source::file)),
    }
}

fn submissions(folder: &Path) -> Result<Vec<Submission>> {
    let mut found = Vec::new();
    for (verdict, is_folder) in list(folder)? {
        // A program that lies in no folder has no rules, and `verify` says so.
        let programs = if is_folder { list(&verdict)? } else { vec![(verdict.clone(), false)] };
        for (path, _) in programs.into_iter().filter(|(path, _)| !is_byproduct(path)) {
            let name = name_of(path.strip_prefix(folder).unwrap_or(&path));
            let rules = Vec::from_iter(Rule::of_folder(&file_name(&verdict), Edition::Legacy));
            found.push(Submission {
                solution: Solution { name, source: Source::file(path) },
                rules,
            });
        }
    }
    Ok(found)
}
