//! A program before and after it is built, and the languages that it can be written in.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use crate::access::Access;
use crate::inputs::{Input, Inputs};
use crate::text::shown;
use crate::units::Bytes;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Source {
    /// A binary of the Cargo package in the folder `package`, which cargo builds.
    Binary { name: String, path: PathBuf, package: PathBuf },
    /// A source file, or a folder of them, in a language of the table.
    Files(Files),
    /// A program that needs no build, with its arguments. It runs in the current folder.
    Command(Vec<String>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Files {
    /// An absolute path.
    pub path: PathBuf,
    /// A row of the language table, where the extension should not decide.
    pub language: Option<String>,
    /// The file or class that starts a program of several files.
    pub entry: Option<String>,
    /// Folders to search for headers.
    pub include: Vec<PathBuf>,
    /// Further compiler arguments.
    pub flags: Vec<String>,
    /// A folder whose files the program finds in its working folder.
    pub beside: Option<PathBuf>,
}

impl Source {
    /// A validator in Checktestdata or VIVA, which exits 0 for a valid input under any protocol.
    pub fn is_grammar(&self) -> bool {
        self.path().and_then(Path::extension).is_some_and(|it| it == "ctd" || it == "viva")
    }

    /// The constraints on an input, which the judge reads itself.
    pub fn is_spec(&self) -> bool {
        self.path().and_then(Path::extension).is_some_and(|it| it == "spec")
    }

    pub fn file(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self::Files(Files { path, ..Files::default() })
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Binary { path, .. } | Self::Files(Files { path, .. }) => Some(path),
            Self::Command(_) => None,
        }
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Binary { path, .. } | Self::Files(Files { path, .. }) => f.pad(&shown(path)),
            Self::Command(words) => f.pad(&words.join(" ")),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Solution {
    /// What reports call it.
    pub name: String,
    pub source: Source,
}

/// Something that can be started.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Program {
    /// An absolute path.
    pub executable: PathBuf,
    pub arguments: Vec<Argument>,
    /// Where it runs; `None` is an empty scratch folder.
    pub folder: Option<PathBuf>,
    /// As [`Files::beside`].
    pub beside: Option<PathBuf>,
    /// The class that it starts with, in a language that has one.
    pub class: Option<String>,
    /// What decides how it behaves.
    pub inputs: Inputs,
    /// The user's files that a compiler other than cargo was given.
    pub sources: Vec<PathBuf>,
    /// The compiler's first warnings, a line each.
    pub warnings: Vec<String>,
    pub sanitizers: Sanitizers,
    /// What it needs in the sandbox, beside its executable.
    pub access: Arc<Access>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sanitizers {
    Off,
    On,
    /// They were asked for, but do not work on this machine.
    Missing,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Argument {
    Fixed(OsString),
    /// Holds `{memory}` or `{stack}`, which follow the memory limit of each run.
    Sized(String),
}

impl Program {
    pub fn new(executable: impl Into<PathBuf>) -> Self {
        let (executable, inputs) = (executable.into(), vec![Input::Unknown]);
        Self {
            executable,
            arguments: Vec::new(),
            folder: None,
            beside: None,
            class: None,
            inputs,
            sources: Vec::new(),
            warnings: Vec::new(),
            sanitizers: Sanitizers::Off,
            access: Arc::default(),
        }
    }

    /// The program with `{memory}` set to `heap`, if it has that.
    pub fn with_heap(&self, heap: Bytes) -> Option<Self> {
        let mut program = self.clone();
        for argument in &mut program.arguments {
            if let Argument::Sized(text) = argument {
                *text = text.replace("{memory}", &(heap.0 >> 20).to_string());
            }
        }
        (program != *self).then_some(program)
    }

    pub fn command_line(&self, memory: Bytes) -> Vec<OsString> {
        // A JVM does not start with a tiny heap, or with a stack over 1 GiB.
        let mib = (memory.0 >> 20).max(64);
        let arguments = self.arguments.iter().map(|argument| match argument {
            Argument::Fixed(text) => text.clone(),
            Argument::Sized(text) => text
                .replace("{memory}", &mib.to_string())
                .replace("{stack}", &mib.min(1024).to_string())
                .into(),
        });
        std::iter::once(self.executable.clone().into()).chain(arguments).collect()
    }
}

/// A row of the language table. `judge.toml` changes a row key by key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Language {
    pub extensions: Option<Vec<String>>,
    pub build: Option<String>,
    /// Added to `build` by `--debug`.
    pub debug_flags: Option<String>,
    /// Added to `build` by `--debug` and for a diagnosis. They must not change which code is built.
    pub sanitizer_flags: Option<String>,
    /// Added to `build` by `--debugger`.
    pub debugger_flags: Option<String>,
    /// Added to `build`, to make it print the files that it reads as Makefile rules.
    pub track_flags: Option<String>,
    /// Whether `build` reads no file but those that it is given, and so needs no `track_flags`.
    pub reads_only_sources: Option<bool>,
    pub run: Option<String>,
    /// A command whose output changes whenever the compiler does.
    pub version: Option<String>,
}

impl Language {
    pub fn overlay(&mut self, other: Self) {
        self.extensions = other.extensions.or(self.extensions.take());
        // Only GCC and Clang are known to take the built-in sanitizer flags.
        let is_known = |word: &str| {
            let name =
                word.trim_matches(['\'', '"']).rsplit(['/', '\\']).next().unwrap_or_default();
            ["cc", "c++"].contains(&name)
                || ["gcc", "g++", "clang"].iter().any(|it| name.contains(it))
        };
        if other.build.as_ref().is_some_and(|build| !build.split(' ').any(is_known)) {
            self.sanitizer_flags = None;
        }
        self.build = other.build.or(self.build.take());
        self.debug_flags = other.debug_flags.or(self.debug_flags.take());
        self.sanitizer_flags = other.sanitizer_flags.or(self.sanitizer_flags.take());
        self.debugger_flags = other.debugger_flags.or(self.debugger_flags.take());
        self.track_flags = other.track_flags.or(self.track_flags.take());
        self.reads_only_sources = other.reads_only_sources.or(self.reads_only_sources);
        self.run = other.run.or(self.run.take());
        self.version = other.version.or(self.version.take());
    }
}

/// The `solutions` library and the crates that it depends on, for a Rust file outside cargo.
#[derive(Debug, Clone, Default)]
pub struct Libraries {
    /// By crate name.
    pub crates: BTreeMap<String, PathBuf>,
    /// By cargo's package id, which tells two versions of a crate apart.
    pub packages: BTreeMap<String, PathBuf>,
    pub inputs: BTreeSet<Input>,
}

impl Libraries {
    /// With `build.target` set, procedural macros lie in a folder of their own.
    pub fn folders(&self) -> BTreeSet<&Path> {
        self.crates.values().chain(self.packages.values()).filter_map(|it| it.parent()).collect()
    }

    /// The arguments that let rustc find them.
    pub fn arguments(&self) -> Vec<OsString> {
        let joined =
            |prefix: &str, path: &Path| OsString::from_iter([prefix.as_ref(), path.as_os_str()]);
        let externs =
            self.crates.iter().map(|(name, path)| joined(&format!("--extern={name}="), path));
        externs.chain(self.folders().into_iter().map(|it| joined("-Ldependency=", it))).collect()
    }
}
