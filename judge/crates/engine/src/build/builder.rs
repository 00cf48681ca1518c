//! How this workspace builds: its languages, its headers and its cache.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use judge_load::{CargoPackage, state_folder};
use judge_model::{Files, Inputs, Language, Program, Result, Source};
use judge_process::{Budget, BuildFailure, Cancel, Execution, Launcher, Run, is_confined};

use super::access::project_files;
use super::languages::{Languages, Row};
use crate::launchers::Launchers;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Profile {
    Release,
    /// Optimised too, but with overflow checks, debug assertions and sanitizers.
    Debug,
    /// The very code of `Release`, under sanitizers.
    Sanitized,
    /// With debug info, for a debugger. `debug` adds the flags of `Debug`, less the sanitizers.
    Unoptimised {
        debug: bool,
    },
}

pub type Built = Result<Program, BuildFailure>;
pub type BuildSpec = (Source, Profile);

pub struct Builder {
    pub(super) root: Option<PathBuf>,
    /// The root of the workspace, if it has a `solutions` package.
    pub(super) workspace: Option<PathBuf>,
    state: PathBuf,
    pub(super) languages: Languages,
    pub(super) launchers: Launchers,
    /// By folder, each read once.
    pub(super) packages: Mutex<BTreeMap<PathBuf, Result<Arc<CargoPackage>>>>,
    /// What every Rust program of a package is made of, found once.
    pub(super) library: Mutex<BTreeMap<PathBuf, Inputs>>,
    pub(super) toolchains: OnceLock<Vec<PathBuf>>,
    /// For the folder of an adopted problem, the package whose crates its programs can use.
    pub crates_of: BTreeMap<PathBuf, PathBuf>,
    /// Folders searched for headers, such as `testlib.h`.
    pub include: Vec<PathBuf>,
    /// For one program that cargo does not build.
    pub time_limit: Duration,
}

impl Builder {
    /// `languages` changes or extends the built-in table.
    pub fn new(root: Option<&Path>, languages: &BTreeMap<String, Language>) -> Result<Self> {
        // The first starts up while the run is planned. The build that needs it reports a failure.
        let launchers = Launchers::new(Launcher::for_compilers);
        _ = launchers.lend(&Cancel::default());
        Ok(Self {
            launchers,
            root: root.map(Path::to_owned),
            workspace: root
                .filter(|root| root.join("solutions/Cargo.toml").is_file())
                .map(Path::to_owned),
            state: state_folder(root),
            languages: Languages::new(languages)?,
            packages: Mutex::default(),
            library: Mutex::default(),
            toolchains: OnceLock::new(),
            crates_of: BTreeMap::new(),
            include: Vec::new(),
            time_limit: Duration::from_secs(120),
        })
    }

    /// The judge's own folder of caches. Any of it may be deleted at any time between runs.
    pub fn state(&self) -> &Path {
        &self.state
    }

    /// Runs a compiler, and keeps its output.
    pub(super) fn capture(&self, execution: &Execution, cancel: &Cancel) -> Result<(Run, Vec<u8>)> {
        let mut launcher = self.launchers.lend(cancel)?;
        let captured = launcher.capture(execution);
        // A stranger's build must not be able to spoil the scratch folder of the next.
        launcher.is_sound = captured.is_ok() && !is_confined();
        captured
    }

    /// The name of the row of the language table that a source file is in.
    pub fn language(&self, file: &Path) -> Option<&str> {
        let file = Files { path: file.to_owned(), ..Files::default() };
        self.languages.of(&file).ok()?.map(|row| row.name.as_str())
    }

    /// Where a program in `language` finds headers or modules, besides its own folder.
    pub fn search_path(&self, language: &str) -> Vec<PathBuf> {
        let variables: &[_] = match language {
            "c" => &["CPATH", "C_INCLUDE_PATH"],
            "cpp" => &["CPATH", "CPLUS_INCLUDE_PATH"],
            _ => &["PYTHONPATH"],
        };
        let mut folders = Vec::new();
        if matches!(language, "c" | "cpp") {
            let mut words = self.languages.build_command(language).iter();
            while let Some(word) = words.next() {
                match ["-I", "-iquote", "-isystem"].iter().find_map(|it| word.strip_prefix(it)) {
                    Some("") => folders.extend(words.next().map(PathBuf::from)),
                    folder => folders.extend(folder.map(PathBuf::from)),
                }
            }
            folders.extend(self.include.iter().cloned());
        }
        for value in variables.iter().filter_map(std::env::var_os) {
            folders.extend(std::env::split_paths(&value));
        }
        folders
    }

    pub fn is_rust(&self, source: &Source) -> bool {
        match source {
            Source::Binary { .. } => true,
            Source::Files(files) => {
                self.languages.of(files).is_ok_and(|row| row.is_some_and(|row| row.name == "rust"))
            }
            Source::Command(_) => false,
        }
    }

    /// The build that can show why `source` fails, if its language has one.
    pub fn profile_to_diagnose(&self, source: &Source) -> Option<Profile> {
        let has_sanitizers = self.row_of(source).is_some_and(|it| !it.sanitizer_flags.is_empty());
        self.is_rust(source)
            .then_some(Profile::Debug)
            .or(has_sanitizers.then_some(Profile::Sanitized))
    }

    pub fn can_debug(&self, source: &Source) -> bool {
        self.is_rust(source) || self.row_of(source).is_some_and(|it| !it.debugger_flags.is_empty())
    }

    fn row_of(&self, source: &Source) -> Option<&Row> {
        let Source::Files(files) = source else { return None };
        self.languages.of(files).ok()?
    }

    /// A run of a compiler, which in the sandbox may read the toolchains and none of the sources yet.
    pub(super) fn execution(&self, program: &Program) -> Execution {
        Execution::new(program, Budget::build(self.time_limit))
            .may_read(self.toolchains())
            .may_read(program.folder.iter().flat_map(|folder| project_files(folder)))
    }
}
