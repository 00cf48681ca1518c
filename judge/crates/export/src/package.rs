//! What is to be exported, and the package as it is being filled.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use judge_load::ignored::is_clutter;
use judge_load::store::{Content, Entries};
use judge_model::text::{escape, shown};
use judge_model::{
    Case, Error, FileContext, Language, Limits, Problem, Result, RustEdition, Source, Submission,
    Warnings,
};

use crate::names;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Kattis,
    Domjudge,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Kattis { "Kattis" } else { "DOMjudge" })
    }
}

pub struct Request<'a> {
    pub format: Format,
    pub problem: &'a Problem,
    /// Their files exist.
    pub cases: &'a [Case],
    pub limits: Limits,
    /// The problem's own solution too.
    pub submissions: &'a [Submission],
    /// The user's changes to the language table.
    pub languages: &'a BTreeMap<String, Language>,
    pub programs: &'a dyn Programs,
}

/// What is needed of whoever builds the workspace.
pub trait Programs {
    /// The row of the language table that a file or a folder is in.
    fn language(&self, path: &Path) -> Option<String>;
    /// One file that needs nothing else of the user's. `source` is a file.
    fn bundle(&self, source: &Source, language: &str, role: Role) -> Result<Bundled>;
    /// The class that a Java program starts with.
    fn class(&self, source: &Source) -> Result<String>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The contest system chooses its compiler's flags.
    Submission,
    /// It brings its own `build`.
    Tool,
}

pub struct Bundled {
    pub content: Vec<u8>,
    pub edition: Option<RustEdition>,
}

pub struct Package<'a> {
    pub request: &'a Request<'a>,
    pub entries: Entries,
    pub warnings: &'a mut Warnings,
}

impl Package<'_> {
    pub fn is_kattis(&self) -> bool {
        self.request.format == Format::Kattis
    }

    pub fn add(&mut self, name: impl Into<String>, content: impl Into<Content>) {
        self.entries.insert(name.into(), content.into());
    }

    /// Copies the files of `folder` under their own names, which may refer to one another.
    pub fn add_folder(&mut self, name: &str, folder: &Path) -> Result<()> {
        for (below, file) in files_of(folder)? {
            if !below.split('/').all(|part| names::plain(part) == part) {
                return Err(self.cannot_say(&format!("the file name {}", shown(&file))).help(
                    "use only a-z, A-Z, 0-9, `_`, `.` and `-`, and start with neither of the last two",
                ));
            }
            self.add(format!("{name}/{below}"), Content::Copy(file));
        }
        Ok(())
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn cannot_say(&self, what: &str) -> Error {
        let Request { format, problem, .. } = self.request;
        Error::new(format!("a {format} package cannot have {what}"))
            .at(format_args!("`{}`", escape(&problem.id)))
    }

    pub fn kattis_only(&self, what: &str) -> Result<()> {
        match self.is_kattis() {
            true => Ok(()),
            false => Err(self.cannot_say(what).help("export it with `--to kattis`")),
        }
    }
}

/// Each file at any depth, after its path from `folder` with `/` between names.
pub fn files_of(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let files = judge_load::files_below(folder, |name| !is_clutter(name)).on("read", folder)?;
    let named = |file: PathBuf| {
        let parts = file.strip_prefix(folder).unwrap_or(&file).iter();
        (Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/"), file.clone())
    };
    Ok(files.into_iter().map(named).collect())
}
