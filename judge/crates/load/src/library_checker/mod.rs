//! Library Checker problems: `info.toml`, generators, and the hashes of what they must print.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};

use judge_model::text::{escape, shown};
use judge_model::{
    Bytes, Case, Error, FileContext, Files, Generation, Invocation, Limits, Problem, Recipe,
    Result, Rule, Solution, Source, Submission, Verdict, parse_time,
};
use serde::Deserialize;

use crate::archive::BOUNDS;
use crate::cache::{Cache, Tree};
use crate::files::{files_in, read_text};
use crate::kattis::verdicts_named;
use crate::manifest::below;
use crate::settings::existing;
use crate::toml_file;

const MAIN_SOLUTION: &str = "correct.cpp";

/// `info.toml`. Its own tools pass over keys that they do not know, and real problems have some.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Info {
    title: Option<String>,
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<Tests>,
    solutions: Vec<ListedSolution>,
    params: BTreeMap<String, toml::Value>,
}

#[derive(Deserialize)]
struct Tests {
    name: String,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListedSolution {
    name: String,
    expect: Option<Verdict>,
    allow_wa: bool,
    allow_tle: bool,
    allow_re: bool,
    /// It is a function, which the problem's grader calls.
    function: bool,
}

/// The repository's `common/` folder, which holds `testlib.h` and `random.h`.
pub fn headers(root: &Path) -> Option<PathBuf> {
    root.ancestors()
        .map(|above| above.join("common"))
        .find(|common| common.join("testlib.h").exists())
}

/// `cases`, if given, take the place of those that it generates.
pub fn load(root: &Path, cases: Option<Vec<Case>>, cache: &Cache) -> Result<Problem> {
    let manifest = root.join("info.toml");
    let info: Info = toml_file::read(&manifest)?;
    info.problem(root, cases, cache).map_err(|error| error.at(shown(&manifest)))
}

/// The problem's programs, in a copy of its folder that has `params.h`.
struct Programs<'a> {
    root: &'a Path,
    copy: PathBuf,
    include: Vec<PathBuf>,
}

impl Programs<'_> {
    fn files(&self, role: &str, name: &str) -> Result<Files> {
        existing(role, &below(self.root, name)?)
            .map_err(|error| error.help("add it, or correct its name"))?;
        let path = below(&self.copy, name)?;
        let is_cpp = path.extension().is_some_and(|extension| extension == "cpp");
        let flags = Vec::from_iter(is_cpp.then(|| "-std=c++17".to_owned()));
        Ok(Files { path, flags, include: self.include.clone(), ..Files::default() })
    }

    fn source(&self, role: &str, name: &str) -> Result<Source> {
        self.files(role, name).map(Source::Files)
    }
}

impl Info {
    fn problem(&self, root: &Path, cases: Option<Vec<Case>>, cache: &Cache) -> Result<Problem> {
        let time = parse_time(&format!("{}s", self.timelimit)).map_err(|_| {
            Error::new("there is no usable `timelimit`").help("write, for example, timelimit = 5.0")
        })?;
        let copy = self.copy_with_params(root, cache)?;
        let programs = Programs { root, copy, include: Vec::from_iter(headers(root)) };
        let tool = |role: &str, name: &Option<String>| {
            programs.source(role, name.as_ref().unwrap_or(&format!("{role}.cpp")))
        };
        let mut problem = Problem {
            title: self.title.clone(),
            limits: Limits { time, memory: Bytes::mib(1024), output: None },
            validators: vec![tool("verifier", &self.verifier)?],
            ..Problem::default()
        };
        problem.judging.checkers = vec![tool("checker", &self.checker)?];
        problem.judging.tool_limits.time *= 6;
        problem.terms.wants_cpp23 = true;

        let main = ListedSolution { name: MAIN_SOLUTION.to_owned(), ..ListedSolution::default() };
        let others = self.solutions.iter().filter(|listed| listed.name != MAIN_SOLUTION);
        let listed = [&main].into_iter().chain(others);
        problem.submissions =
            listed.map(|listed| listed.submission(&programs)).collect::<Result<_>>()?;
        match cases {
            Some(cases) => problem.cases = cases,
            None => self.list_cases(&mut problem, &programs)?,
        }
        Ok(problem)
    }

    /// Programs include `../params.h`, which the package does not hold.
    fn copy_with_params(&self, root: &Path, cache: &Cache) -> Result<PathBuf> {
        let mut tree = Tree::new();
        for name in files_in(root)? {
            // The format's own tools leave tests, and executables without an extension.
            if !name.starts_with("in") && !name.starts_with("out") && name.extension().is_some() {
                let path = root.join(&name);
                tree.insert(name, fs::read(&path).on("read", &path)?);
            }
        }
        let mut header = String::new();
        for (key, value) in &self.params {
            let value = match value {
                toml::Value::Integer(number) => format!("(long long){number}"),
                toml::Value::Float(number) => format!("{number:?}"),
                toml::Value::String(text) => format!("\"{text}\""),
                _ => {
                    let cause =
                        format!("the parameter `{}` is neither a number nor text", escape(key));
                    return Err(Error::new(cause).help("params.h can hold only those"));
                }
            };
            _ = writeln!(header, "#define {key} {value}");
        }
        tree.insert("params.h".into(), header.into());
        cache.tree(Path::new(root.file_name().unwrap_or_default()), &tree)
    }

    /// Lists the cases, with the recipe for their files.
    fn list_cases(&self, problem: &mut Problem, programs: &Programs) -> Result<()> {
        let solution = Some(problem.submissions[0].solution.source.clone());
        let mut recipe = Recipe { solution, ..Recipe::default() };
        let count = self.tests.iter().map(|tests| usize::from(tests.number)).sum();
        BOUNDS.check("it", count, 0, "lower `number` in [[tests]]")?;
        let mut names = BTreeSet::new();
        for Tests { name: file, number } in &self.tests {
            let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
            for index in 0..*number {
                let name = format!("{stem}_{index:02}");
                if !names.insert(name.clone()) {
                    return Err(Error::new(format!("two cases are named `{}`", escape(&name)))
                        .help("list each generator once"));
                }
                let input = below(programs.root, &format!("gen/{file}"))?
                    .with_file_name(format!("{name}.in"));
                if !file.ends_with(".in") {
                    let generator = programs.source("generator", &format!("gen/{file}"))?;
                    let pipeline = vec![Invocation { generator, args: vec![index.to_string()] }];
                    let generation = Generation { pipeline, ..Generation::default() };
                    recipe.inputs.insert(name.clone(), generation);
                }
                problem.cases.push(Case { name, input, ..Case::default() });
            }
        }
        if problem.cases.is_empty() {
            return Err(Error::new("it lists no tests").help("add a [[tests]] table"));
        }
        let path = programs.root.join("hash.json");
        recipe.hashes = Some((path.clone(), hashes(&path, &problem.cases)?));
        problem.recipe = Some(recipe);
        Ok(())
    }
}

/// The hashes, which must be of just the files of `cases`.
fn hashes(path: &Path, cases: &[Case]) -> Result<BTreeMap<String, String>> {
    let fault = |cause: String| {
        Error::new(format!("{} {cause}", shown(path)))
            .help("have the repository's generate.py write it again")
    };
    let hashes: BTreeMap<String, String> =
        serde_json::from_str(&read_text(path)?).map_err(|cause| {
            fault(format!("is not a map from file names to hashes: {}", escape(cause.to_string())))
        })?;
    let files =
        cases.iter().flat_map(|case| ["in", "out"].map(|end| format!("{}.{end}", case.name)));
    let files: BTreeSet<String> = files.collect();
    if let Some(file) = files.iter().find(|file| !hashes.contains_key(*file)) {
        return Err(fault(format!("has no hash for {}", escape(file))));
    }
    match hashes.keys().find(|file| !files.contains(*file)) {
        Some(file) => Err(fault(format!("lists {}, which no generator makes", escape(file)))),
        None => Ok(hashes),
    }
}

impl ListedSolution {
    fn submission(&self, programs: &Programs) -> Result<Submission> {
        let name = format!("sol/{}", self.name);
        let mut files = programs.files("solution", &name)?;
        if self.function {
            let grader = programs.files("grader", "grader/grader.cpp")?.path;
            files.flags.push(grader.to_string_lossy().into_owned());
            files.include.push(programs.copy.join("grader"));
        }
        let allowances = [(self.allow_wa, "WA"), (self.allow_tle, "TLE"), (self.allow_re, "RTE")];
        let verdicts = |name| verdicts_named(name).unwrap_or_default();
        let allowed = allowances.into_iter().filter(|(allowed, _)| *allowed);
        let mut tolerated = Vec::from_iter(allowed.flat_map(|(_, name)| verdicts(name)).copied());
        // The format's own check has no memory limit, so what grows without end is filed as too slow.
        if self.allow_tle || self.expect == Some(Verdict::TimeLimit) {
            tolerated.push(Verdict::MemoryLimit);
        }
        let rule = match self.expect {
            None | Some(Verdict::Accepted) if tolerated.is_empty() => Rule::accepted(),
            None | Some(Verdict::Accepted) => Rule::new(&[], &tolerated),
            Some(Verdict::WrongAnswer) => Rule::new(verdicts("WA"), &tolerated),
            Some(Verdict::RuntimeError) => Rule::new(verdicts("RTE"), &tolerated),
            Some(other) => Rule::new(&[other], &tolerated),
        };
        let solution = Solution { name, source: Source::Files(files) };
        Ok(Submission { solution, rules: vec![rule] })
    }
}
