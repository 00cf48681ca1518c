//! Turns a [`Source`] into a runnable [`Program`], and never hands out a stale one.

mod cache;
mod cargo;
mod files;
mod freshness;
mod languages;
mod recipe;
mod sources;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use judge_load::state_folder;
use judge_model::text::escape;
use judge_model::{Argument, Error, Language, Libraries, Program, Result, Source};
use judge_process::{BuildFailure, Cancel};
use rayon::iter::{ParallelBridge, ParallelIterator};

pub use cache::digest_of_tree;
use languages::Languages;
pub use sources::public_class;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Profile {
    Release,
    /// Optimised too, but with overflow checks and debug assertions.
    Debug,
}

pub type Built = Result<Program, BuildFailure>;
pub type Target = (Source, Profile);

pub struct Builder {
    /// The root of the Cargo workspace, if there is one.
    workspace: Option<PathBuf>,
    state: PathBuf,
    languages: Languages,
    /// Folders searched for headers, such as `testlib.h`.
    pub include: Vec<PathBuf>,
    /// For one program that cargo does not build.
    pub time_limit: Duration,
}

impl Builder {
    /// `languages` changes or extends the built-in table.
    pub fn new(root: Option<&Path>, languages: &BTreeMap<String, Language>) -> Result<Self> {
        Ok(Self {
            workspace: root
                .filter(|root| root.join("solutions/Cargo.toml").is_file())
                .map(Path::to_owned),
            state: state_folder(root),
            languages: Languages::new(languages)?,
            include: Vec::new(),
            time_limit: Duration::from_secs(120),
        })
    }

    /// The judge's own folder of caches. Any of it may be deleted at any time between runs.
    pub fn state(&self) -> &Path {
        &self.state
    }

    /// The folder that the paths in cargo's messages count from.
    pub fn root(&self) -> &Path {
        self.workspace.as_deref().unwrap_or(Path::new("."))
    }

    /// The name of the row of the language table that a source file is in.
    pub fn language(&self, file: &Path) -> Option<&str> {
        self.languages.of_file(file).map(|row| row.name.as_str())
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

    /// Why this machine cannot build or run `source`, if that can be told without trying.
    pub fn lack(&self, source: &Source) -> Option<String> {
        let Source::Files(files) = source else { return None };
        let (profile, cancel) = (Profile::Release, &Cancel::default());
        files::Job { builder: self, files, profile, libraries: None, cancel }.lack()
    }

    /// Builds in parallel, with one cargo call a profile, and hands over each target, by its
    /// index, as soon as it is ready.
    pub fn build_all(
        &self,
        targets: &[Target],
        cancel: &Cancel,
        done: &(dyn Fn(usize, Built) + Sync),
    ) {
        let libraries = [OnceLock::new(), OnceLock::new()];
        let call_cargo = || {
            for profile in [Profile::Release, Profile::Debug] {
                let wanted =
                    || targets.iter().enumerate().filter(|(_, target)| target.1 == profile);
                let binaries = wanted().filter_map(|(index, (source, _))| match source {
                    Source::Binary { name, .. } => Some((index, name.as_str())),
                    _ => None,
                });
                let libraries = &libraries[profile as usize];
                if let Some(root) = &self.workspace
                    && wanted().any(|(_, (source, _))| self.is_rust(source))
                {
                    let call =
                        cargo::Call { root, state: &self.state, profile, cancel, libraries, done };
                    call.build(binaries.collect());
                }
                libraries.get_or_init(|| Ok(Libraries::default()));
            }
        };
        let build_other = |(index, (source, profile)): (usize, &Target)| match source {
            Source::Binary { .. } => {}
            Source::Command(words) => done(index, command(words)),
            Source::Files(files) => {
                let libraries = self.is_rust(source).then(|| libraries[*profile as usize].wait());
                done(
                    index,
                    files::Job { builder: self, files, profile: *profile, libraries, cancel }
                        .build(),
                );
            }
        };
        let others = targets.iter().enumerate();
        if targets.iter().filter(|(source, _)| matches!(source, Source::Files(_))).count() == 0 {
            others.for_each(build_other);
            return call_cargo();
        }
        std::thread::scope(|scope| {
            scope.spawn(call_cargo);
            others.par_bridge().for_each(build_other);
        });
    }

    /// Builds the workspace's library and the crates that it depends on.
    pub fn libraries(&self, cancel: &Cancel) -> Result<Libraries, BuildFailure> {
        let libraries = OnceLock::new();
        if let Some(root) = &self.workspace {
            let (state, profile, done) = (&self.state, Profile::Release, &|_, _| {});
            cargo::Call { root, state, profile, cancel, libraries: &libraries, done }
                .build(Vec::new());
        }
        libraries.into_inner().unwrap_or_else(|| Ok(Libraries::default()))
    }

    /// Builds `targets` together, and waits for them all.
    pub fn build_each(&self, targets: &[Target], cancel: &Cancel) -> Vec<Built> {
        let slots: Vec<OnceLock<Built>> = targets.iter().map(|_| OnceLock::new()).collect();
        self.build_all(targets, cancel, &|index, built| _ = slots[index].set(built));
        let unbuilt = || Err(Error::new("there is no Cargo workspace to build this in").into());
        slots.into_iter().map(|slot| slot.into_inner().unwrap_or_else(unbuilt)).collect()
    }
}

fn command(words: &[String]) -> Built {
    let name = words.first().map_or("", String::as_str);
    let executable = judge_process::locate(name).ok_or_else(|| {
        Error::new(format!("cannot find the program `{}`", escape(name)))
            .help("it runs with no shell: give a program on PATH, or a path such as ./a.out")
    })?;
    Ok(Program {
        arguments: words[1..].iter().map(|word| Argument::Fixed(word.into())).collect(),
        folder: std::env::current_dir().ok(),
        ..Program::new(executable)
    })
}
