//! Finds the problem packages in a folder or archive, and hands each to its format's loader.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use judge_model::names::natural_key;
use judge_model::text::shown;
use judge_model::{Case, Error, FileContext, Problem, Result, Warnings};
use judge_process::RealPath;

use crate::files::{file_name, files_in, folders_in, name_of};
use crate::{Cache, Digest, archive, foreign, kattis, library_checker, links, polygon};

/// Deep enough for `contest/problems/a` in an archive's own top folder.
const SEARCHED_DEPTH: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PackageFormat {
    Kattis,
    Polygon,
    LibraryChecker,
}

impl PackageFormat {
    fn of(folder: &Path) -> Option<Self> {
        let has = |name: &str| folder.join(name).exists();
        if has("problem.xml") {
            Some(Self::Polygon)
        } else if has("info.toml") {
            Some(Self::LibraryChecker)
        } else {
            // Hydro has a problem.yaml too, and loose cases in `testdata/`.
            let described =
                (has("problem.yaml") && !has("testdata")) || has("domjudge-problem.ini");
            let laid_out = has("data") && (has("submissions") || has("problem_statement"));
            (described || laid_out).then_some(Self::Kattis)
        }
    }
}

impl fmt::Display for PackageFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Kattis => "Kattis",
            Self::Polygon => "Polygon",
            Self::LibraryChecker => "Library Checker",
        })
    }
}

pub struct Package {
    /// An absolute path.
    pub root: PathBuf,
    pub format: PackageFormat,
}

impl Package {
    pub fn at(folder: &Path) -> Option<Self> {
        Some(Self { format: PackageFormat::of(folder)?, root: folder.real_path().ok()? })
    }

    pub fn require(folder: &Path) -> Result<Self> {
        Self::at(folder).ok_or_else(|| none_in(folder).help("give the folder that has one of them"))
    }

    /// The package that `folder` is, or else those that it holds, as a contest does.
    /// If there is none, a task in a format that is not read is an error.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let (mut found, mut pending) = (Vec::new(), vec![(folder.to_owned(), SEARCHED_DEPTH)]);
        while let Some((folder, depth)) = pending.pop() {
            if let Some(package) = Self::at(&folder) {
                found.push(package);
            } else if let (1.., Ok(inner)) = (depth, folders_in(&folder)) {
                pending.extend(inner.map(|inner| (inner, depth - 1)));
            }
        }
        found.sort_by_cached_key(|package| natural_key(&name_of(&package.root)));
        if found.is_empty() {
            foreign::refuse(folder, SEARCHED_DEPTH)?;
        }
        Ok(found)
    }

    /// As [`Package::all_in`], for an archive too, which is unpacked in the cache. None is an error.
    pub fn find(path: &Path, cache: &Cache) -> Result<Vec<Self>> {
        let found = if path.metadata().on("read", path)?.is_dir() {
            Self::all_in(path)?
        } else if archive::is_archive(path) {
            let name = Path::new(path.file_stem().unwrap_or_default());
            let mut key = Digest::default();
            key.part(name_of(name)).part(Digest::of_file(path).on("read", path)?);
            let unpacked =
                cache.folder(&mut key, |into| archive::extract(path, &into.join(name)))?;
            Self::all_in(&unpacked.join(name))?
        } else {
            let cause = format!("{} is neither a folder nor a zip archive", shown(path));
            return Err(Error::new(cause).help(
                "unpack any other archive first; to judge a source file, give --solution FILE",
            ));
        };
        if found.is_empty() {
            return Err(none_in(path).help("for a folder of loose cases, give --tests DIR"));
        }
        Ok(found)
    }

    pub fn name(&self) -> String {
        file_name(&self.root)
    }

    /// The problem with the package's own cases, some of which its recipe may have yet to make.
    pub fn load(&self, cache: &Cache, warnings: &mut Warnings) -> Result<Problem> {
        let problem = self.read(None, cache, warnings)?;
        let files = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        let leaves =
            |file: &&PathBuf| file.real_path().is_ok_and(|real| !real.starts_with(&self.root));
        let outside = files.filter(|file| !cache.holds(file)).find(leaves).cloned();
        match outside {
            Some(link) => Err(Error::new(format!("{} leads outside the package", shown(&link)))
                .help("put a copy in place of the link")),
            None => Ok(problem),
        }
    }

    /// The problem with `cases` for its own, each under the package's rules for a case of its name.
    pub fn load_with(
        &self,
        cases: Vec<Case>,
        cache: &Cache,
        warnings: &mut Warnings,
    ) -> Result<Problem> {
        Ok(Problem { recipe: None, ..self.read(Some(cases), cache, warnings)? })
    }

    fn read(
        &self,
        cases: Option<Vec<Case>>,
        cache: &Cache,
        warnings: &mut Warnings,
    ) -> Result<Problem> {
        links::check_package_links(&self.root)?;
        let mut problem = match self.format {
            PackageFormat::Kattis => kattis::load(&self.root, cases, cache, warnings)?,
            PackageFormat::Polygon => polygon::load(&self.root, cases, cache, warnings)?,
            PackageFormat::LibraryChecker => library_checker::load(&self.root, cases, cache)?,
        };
        problem.package = Some(self.root.clone());
        if problem.id.is_empty() {
            problem.id = self.name();
        }
        Ok(problem)
    }

    /// The files that hold its rules and programs, and where each goes in a copy: all but `problem`'s
    /// cases, and what only the format's own tools build.
    pub fn rules(&self, problem: &Problem) -> Result<Vec<(PathBuf, PathBuf)>> {
        let (skipped, headers): (&[&str], _) = match self.format {
            PackageFormat::Kattis => (&[], None),
            PackageFormat::Polygon => (&["tests"], None),
            PackageFormat::LibraryChecker => (&["in", "out"], library_checker::headers(&self.root)),
        };
        let own = |case: &Case| ["in", "ans"].map(|end| format!("data/{}.{end}", case.name));
        let of_cases: BTreeSet<String> = problem.cases.iter().flat_map(own).collect();
        let mut names = files_in(&self.root)?;
        names.retain(|name| {
            !skipped.iter().any(|folder| name.starts_with(folder))
                && !of_cases.contains(&name_of(name))
                && name.extension().is_none_or(|extension| extension != "exe")
        });
        names.extend(Some(".timelimit".into()).filter(|name| self.root.join(name).exists()));
        let mut files: Vec<_> =
            names.into_iter().map(|name| (self.root.join(&name), name)).collect();
        if let Some(headers) = headers.filter(|headers| !headers.starts_with(&self.root)) {
            let names = files_in(&headers)?.into_iter();
            files.extend(names.map(|name| (headers.join(&name), Path::new("common").join(name))));
        }
        Ok(files)
    }
}

fn none_in(path: &Path) -> Error {
    Error::new(format!(
        "{} is not a problem package: it has no problem.yaml, problem.xml or info.toml",
        shown(path)
    ))
}
