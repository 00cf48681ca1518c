//! A workspace: finds its root, and its problems by where their files lie.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use judge_model::names::natural_key;
use judge_model::text::{escape, shown};
use judge_model::{
    Case, Error, FileContext, Problem, Result, Solution, Source, Warnings, suggestion,
};
use judge_process::RealPath;
use serde::de::DeserializeOwned;

use crate::cargo::{Adopted, Repository, Suite};
use crate::config::Config;
use crate::files::{file_name, file_stem, folders_in, list, name_of, relative, warn_of};
use crate::id::{CARGO_FOLDERS, check_id};
use crate::ignored::{is_case_note, is_program};
use crate::languages::{Extensions, RUST};
use crate::template::{self, Heading};
use crate::{
    Cache, Package, Settings, cases, groups, state_folder, submissions, test_plan, toml_file,
};

pub struct Workspace {
    pub root: PathBuf,
    pub config: Config,
    extensions: Extensions,
    /// Empty unless `adopt` is set.
    pub repository: Repository,
    /// Every problem, with the files that could be its own solution.
    problems: BTreeMap<String, Vec<Source>>,
    /// The files that lie directly in `testdata/`, by the problem that their names start with.
    flat_files: BTreeMap<String, Vec<PathBuf>>,
    /// What lies directly in `testdata/` and belongs to no problem.
    strays: Vec<PathBuf>,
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
        let config_file = root.join("judge.toml");
        let config: Config = read_settings(&list(root)?, &config_file)?;
        if config.sandbox {
            judge_process::confine();
        }
        let extensions = Extensions::new(&config.languages);
        for language in config.language.iter().chain(config.templates.keys()) {
            extensions.of(language).map_err(|error| error.at(shown(&config_file)))?;
        }
        let folders = folders_in(&root.join("problems"))?;
        let mut problems: BTreeMap<_, _> = folders.map(|it| (file_name(&it), Vec::new())).collect();
        if let Some(folder) = config.adopt.iter().find(|it| !root.join(it).is_dir()) {
            let error = Error::new(format!("there is no folder `{}` to adopt", shown(folder)));
            return Err(error.help("give its path from here").at(shown(&config_file)));
        }
        let repository = Repository::find(root, &config.adopt);
        for (id, binary) in &repository.problems {
            problems.entry(id.clone()).or_default().push(binary.source.clone());
        }
        let (package, is_adopted) = (root.join("solutions"), !config.adopt.is_empty());
        let has_manifest = package.join("Cargo.toml").exists();
        let is_listed = repository.packages().any(|it| it.folder == package);
        for (path, is_folder) in list(&package.join("src/bin"))? {
            let (id, path) = match is_folder {
                true if path.join("main.rs").is_file() => (file_name(&path), path.join("main.rs")),
                true => continue,
                false => (file_stem(&path), path),
            };
            let is_rust = path.extension().is_some_and(|rs| rs == "rs");
            let source = if is_rust && is_listed {
                continue;
            } else if is_rust && (has_manifest || !is_adopted) {
                if CARGO_FOLDERS.contains(&id.as_str()) {
                    check_id(&id).map_err(|error| error.at(shown(&path)))?;
                }
                Source::Binary { name: id.clone(), path, package: package.clone() }
            } else if extensions.language_of(&path).is_some() && check_id(&id).is_ok() {
                Source::file(path)
            } else {
                continue;
            };
            problems.entry(id).or_default().push(source);
        }
        let (root, (flat_files, strays)) = (root.to_owned(), Default::default());
        let mut workspace =
            Self { root, config, extensions, repository, problems, flat_files, strays };
        for (path, is_folder) in list(&workspace.root.join("testdata"))? {
            let is_stray = match workspace.flat_owner(&file_stem(&path)) {
                _ if is_folder => !workspace.has(&file_name(&path)),
                None => !is_case_note(&path),
                Some(id) => {
                    workspace.flat_files.entry(id.to_owned()).or_default().push(path);
                    continue;
                }
            };
            workspace.strays.extend(is_stray.then_some(path));
        }
        Ok(workspace)
    }

    /// In natural order.
    pub fn ids(&self) -> Vec<&str> {
        let mut ids: Vec<&str> = self.problems.keys().map(String::as_str).collect();
        ids.sort_by_cached_key(|id| natural_key(id));
        ids
    }

    pub fn has(&self, id: &str) -> bool {
        self.problems.contains_key(id)
    }

    /// The files that could be the problem's own solution.
    pub fn solution_files(&self, id: &str) -> impl Iterator<Item = &Path> {
        self.problems.get(id).into_iter().flatten().filter_map(Source::path)
    }

    /// The language of new solutions.
    pub fn language(&self) -> &str {
        self.config.language.as_deref().unwrap_or(RUST)
    }

    /// Applies `--lang`, if it was given.
    pub fn with_language(mut self, language: Option<&str>) -> Result<Self> {
        if let Some(language) = language {
            self.extensions.of(language)?;
            self.config.language = Some(language.to_owned());
        }
        Ok(self)
    }

    pub fn language_of(&self, file: &Path) -> Option<&str> {
        self.extensions.language_of(file)
    }

    /// Where a new solution goes.
    pub fn solution_path(&self, id: &str) -> PathBuf {
        let extension = self.extensions.of(self.language()).unwrap_or("rs");
        let adopted = || match self.repository.problems.get(id) {
            Some(binary) => binary.source.path().map(Path::to_owned),
            None => self.repository.place_for(id, &self.root),
        };
        let usual = self.root.join("solutions/src/bin").join(format!("{id}.{extension}"));
        (self.language() == RUST).then(adopted).flatten().unwrap_or(usual)
    }

    /// What a new solution starts as.
    pub fn new_solution(&self, heading: Heading) -> Result<String> {
        Ok(template::fill(&self.template(self.language())?, heading))
    }

    fn template(&self, language: &str) -> Result<String> {
        let is_for = |file: &&PathBuf| self.language_of(file).unwrap_or(RUST) == language;
        let Config { template, templates, .. } = &self.config;
        match templates.get(language).or(template.as_ref().filter(is_for)) {
            Some(file) => crate::read_text(&self.root.join(file)),
            None => Ok(template::built_in(language, self.is_adopted(), self.has_module("scan"))),
        }
    }

    /// Whether the `solutions` library here has that module.
    pub fn has_module(&self, name: &str) -> bool {
        !self.is_adopted() && self.root.join(format!("solutions/src/{name}.rs")).exists()
    }

    fn is_adopted(&self) -> bool {
        !self.config.adopt.is_empty()
    }

    /// Whether the problem's own solution is still its template.
    pub fn is_untouched(&self, problem: &Problem) -> bool {
        problem.solution.as_ref().is_some_and(|own| self.is_template(&own.source))
    }

    fn is_template(&self, source: &Source) -> bool {
        let compare = |file: &Path| {
            let template = self.template(self.language_of(file)?).ok()?;
            Some(template::is_unedited(&template, &crate::read_text(file).ok()?))
        };
        source.path().and_then(compare).unwrap_or(false)
    }

    /// The file that `solution` names. Failing that, one that has been worked on: the Rust one,
    /// the one in the workspace's language, or the first.
    fn own_solution(
        &self,
        id: &str,
        named: Option<&Path>,
        warnings: &mut Warnings,
    ) -> Result<Option<Source>> {
        let sources = self.problems.get(id).map_or(&[][..], Vec::as_slice);
        if let Some(name) = named {
            let path = self.problem_folder(id).join(name);
            let real = path.real_path().ok();
            let is_named = |file: &Path| file.ends_with(name) || real.as_deref() == Some(file);
            return match sources.iter().find(|it| it.path().is_some_and(is_named)) {
                Some(source) => Ok(Some(source.clone())),
                None if real.is_some() => Ok(Some(Source::file(path))),
                None => Err(Error::new(format!("there is no solution `{}`", shown(name))).help(
                    "give a file's name in solutions/src/bin, or a path from the problem's folder",
                )),
            };
        }
        if sources.len() < 2 {
            return Ok(sources.first().cloned());
        }
        let rank = |source: &Source| {
            let (language, is_template) =
                (source.path().and_then(|it| self.language_of(it)), self.is_template(source));
            (
                is_template,
                (language == Some(RUST)) == is_template,
                language != Some(self.language()),
            )
        };
        let mut ranked = Vec::from_iter(sources.iter().map(|source| (rank(source), source)));
        ranked.sort_by_key(|(rank, _)| *rank);
        if let [(rank @ (false, ..), first), (next, second), ..] = ranked[..]
            && rank == next
        {
            warnings.push(format!(
                "`{}` has both {first} and {second}, and takes the first: set `solution` in its \
                 problem.toml",
                escape(id)
            ));
        }
        Ok(Some(ranked[0].1.clone()))
    }

    pub fn problem_folder(&self, id: &str) -> PathBuf {
        self.root.join("problems").join(id)
    }

    pub fn test_folder(&self, id: &str) -> PathBuf {
        self.root.join("testdata").join(id)
    }

    /// The problem whose solution or folder holds `path`.
    pub fn owner(&self, path: &Path) -> Option<&str> {
        let path = path.real_path().ok()?;
        let owns = |(id, sources): &(&String, &Vec<Source>)| {
            sources.iter().any(|it| it.path() == Some(&path))
                || path.starts_with(self.problem_folder(id))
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
        let mut cases = self.cases(id, warnings)?;
        if let Some(binary) = self.repository.problems.get(id) {
            cases = self.with_foreign_cases(cases, binary, warnings)?;
        }
        let (mut problem, settings) = self.read(id, cases, warnings)?;
        let path = self.problem_folder(id).join("problem.toml");
        // A problem whose cases are yet to be generated has nothing to group.
        let groups = if problem.cases.is_empty() { &[] } else { settings.groups.as_slice() };
        let scoring =
            groups::tree(groups, &problem.cases).map_err(|error| error.at(shown(&path)))?;
        problem.scoring = scoring.or(problem.scoring);
        Ok(problem)
    }

    /// With no scores, since a group may still lack its cases.
    pub fn problem_ungrouped(&self, id: &str, warnings: &mut Warnings) -> Result<Problem> {
        self.problem_with(id, self.cases(id, warnings)?, warnings)
    }

    pub fn spec_path(&self, id: &str) -> PathBuf {
        self.problem_folder(id).join("input.spec")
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
        if !self.has(id) && !self.has_only_tests(id) {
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
        let settings: Settings = read_settings(&entries, &path)?;

        let mut problem = match &settings.package {
            Some(name) => {
                let package =
                    Package::require(&folder.join(name)).map_err(|error| error.at(shown(&path)))?;
                let cache = Cache::new(&state_folder(Some(&self.root)));
                Problem { id: id.to_owned(), ..package.load_with(cases, &cache, warnings)? }
            }
            None => Problem { cases, ..self.blank_problem(id)? },
        };
        if let Some(binary) =
            self.repository.problems.get(id).filter(|_| settings.package.is_none())
        {
            problem.url = binary.url.clone();
            Suite::read(&binary.suite)?.map(|suite| suite.apply(&mut problem)).transpose()?;
        }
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
        // Only some commands need it, so it stops none.
        let reference = tool(&entries, "brute");
        warnings.extend(reference.as_ref().err().map(|error| error.message.clone()));
        problem.reference = reference.unwrap_or_default();
        submissions::add(&mut problem, &folder.join("submissions"))?;
        let own = self.own_solution(id, settings.solution.as_deref(), warnings);
        problem.solution = own.map_err(|error| error.at(shown(&path)))?.map(|source| Solution {
            name: name_of(relative(source.path().unwrap_or(&folder), &self.root)),
            source,
        });
        problem.spec = spec(&entries, &self.spec_path(id))?;
        problem.group_bounds = settings.groups.iter().filter_map(|it| it.bounds()).collect();
        problem.declared_groups = settings.groups.iter().map(|it| it.declared()).collect();
        problem.test_plan =
            test_plan::sets(&settings.tests, &folder).map_err(|error| error.at(shown(&path)))?;
        problem.settings_file = Some(path.clone());
        settings.apply(&mut problem, &folder).map_err(|error| error.at(shown(&path)))?;
        Ok((problem, settings))
    }

    /// Adds the cases that cargo-compete and oj keep. One whose name is taken goes by its folder too.
    fn with_foreign_cases(
        &self,
        mut cases: Vec<Case>,
        binary: &Adopted,
        warnings: &mut Warnings,
    ) -> Result<Vec<Case>> {
        let cache = Cache::new(&state_folder(Some(&self.root)));
        let suite = Suite::read(&binary.suite)?.map(|it| it.cases(&cache, warnings)).transpose()?;
        let tests = binary.tests.is_dir().then(|| cases::cases_in(&binary.tests, warnings));
        let mut taken: BTreeSet<String> = cases.iter().map(|case| case.name.clone()).collect();
        for (folder, found) in [("testcases", suite), ("test", tests.transpose()?)] {
            for mut case in found.into_iter().flatten() {
                while !taken.insert(case.name.clone()) {
                    case.name = format!("{folder}/{}", case.name);
                }
                cases.push(case);
            }
        }
        cases.sort_by_cached_key(|case| natural_key(&case.name));
        Ok(cases)
    }

    fn has_only_tests(&self, id: &str) -> bool {
        self.strays.iter().any(|path| file_name(path) == id && path.is_dir())
    }

    fn cases(&self, id: &str, warnings: &mut Warnings) -> Result<Vec<Case>> {
        let (folder, mut files) = (self.test_folder(id), Vec::new());
        if (self.has(id) || self.has_only_tests(id)) && !folder.is_file() {
            files = cases::named_files(&folder, warnings)?;
        }
        let Some(flat) = self.flat_files.get(id) else { return cases::pair(files, warnings) };
        // `ID_1.in` is the case `1`, unless the folder has one or `ID-1.in` exists too.
        let short = |stem: &str| stem.get(id.len() + 1..).unwrap_or_default().to_owned();
        let stems: BTreeSet<String> = flat.iter().map(|path| file_stem(path)).collect();
        let in_folder = files.iter().filter(|(_, path)| cases::is_case_file(path));
        let mut claims: BTreeMap<String, usize> = BTreeMap::new();
        for name in in_folder.map(|(name, _)| name.clone()).chain(stems.iter().map(|it| short(it)))
        {
            *claims.entry(name).or_default() += 1;
        }
        for path in flat {
            let name = Some(short(&file_stem(path))).filter(|it| !it.is_empty() && claims[it] == 1);
            files.push((name.unwrap_or_else(|| file_stem(path)), path.clone()));
        }
        cases::pair(files, warnings)
    }

    /// The longest id that `stem` starts with, before `_`, `-` or `.`.
    pub fn flat_owner<'a>(&self, stem: &'a str) -> Option<&'a str> {
        let ends =
            [stem.len()].into_iter().chain(stem.rmatch_indices(['_', '-', '.']).map(|(at, _)| at));
        ends.map(|end| &stem[..end]).find(|id| self.has(id))
    }

    /// Warns of test data and packages that no run would ever use.
    pub fn warn_of_strays(&self, warnings: &mut Warnings) {
        let complaint = "belongs to no problem: its name should start with a problem's id";
        warn_of(&self.strays, complaint, warnings);
        warnings.extend_from_slice(&self.repository.warnings);
    }
}

fn read_settings<T: DeserializeOwned>(entries: &[(PathBuf, bool)], path: &Path) -> Result<T> {
    check_spelling(entries, path)?;
    toml_file::read(path)
}

fn spec(entries: &[(PathBuf, bool)], path: &Path) -> Result<Option<Source>> {
    check_spelling(entries, path)?;
    Ok(path.symlink_metadata().is_ok().then(|| Source::file(path)))
}

/// Refuses a file among `entries` that was meant to be `path`, but differs in letter case or has
/// the `.txt` that Notepad adds.
fn check_spelling(entries: &[(PathBuf, bool)], path: &Path) -> Result<()> {
    let name = file_name(path);
    let alike = |other: &&PathBuf| file_name(other).to_lowercase().trim_end_matches(".txt") == name;
    match entries.iter().map(|(other, _)| other).find(alike) {
        Some(other) if other != path && !path.exists() => Err(misnamed(other, &name)),
        _ => Ok(()),
    }
}

fn misnamed(path: &Path, better: &str) -> Error {
    Error::new(format!("{} would not be read", shown(path)))
        .help(format!("rename it to {}", escape(better)))
}

/// The one file or folder named `role.*`.
fn tool(entries: &[(PathBuf, bool)], role: &str) -> Result<Option<Source>> {
    let named = |path: &Path| {
        path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(role)) && is_program(path)
    };
    let paths = || entries.iter().map(|(path, _)| path);
    let mut found: Vec<&PathBuf> = paths().filter(|path| named(path)).collect();
    let has_txt_added = |path: &&PathBuf| {
        let inner = path.with_extension("");
        path.extension() == Some("txt".as_ref()) && inner.extension().is_some() && named(&inner)
    };
    if let Some(path) = paths().find(has_txt_added).filter(|_| found.is_empty()) {
        return Err(misnamed(path, &file_stem(path)));
    }
    // An executable without an extension is the source, compiled by hand.
    if found.len() > 1 {
        found.retain(|path| path.extension().is_some() || path.is_dir());
    }
    if let [first, second, ..] = found[..] {
        let cause = format!("{} and {} could both be the {role}", shown(first), shown(second));
        return Err(Error::new(cause).help("remove or rename one of them"));
    }
    Ok(found.first().map(Source::file))
}
