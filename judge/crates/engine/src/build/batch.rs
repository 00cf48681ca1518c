//! Builds many programs at once, on the pool.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use judge_model::text::escape;
use judge_model::{Argument, Error, Libraries, Program, Source};
use judge_process::{BuildFailure, Cancel};

use super::builder::{BuildSpec, Builder, Built, Profile};
use super::cargo::{Cargo, Pending};
use super::compile::Compilation;
use super::packages;
use crate::pool::Pool;

impl Builder {
    /// Builds in parallel, with few cargo calls, and hands over each program, by its
    /// index, as soon as it is ready. The caller holds no slot.
    pub fn build_all(
        &self,
        targets: &[BuildSpec],
        pool: &Pool,
        cancel: &Cancel,
        done: &(dyn Fn(usize, Built) + Sync),
    ) {
        let binaries = Vec::from_iter(targets.iter().map(|(source, _)| self.as_binary(source)));
        let libraries = Vec::from_iter(targets.iter().map(|_| OnceLock::new()));
        pool.set_state(self.state());
        pool.scope(|scope| {
            let compile = |index, program, profile, libraries| {
                let it = Compilation { builder: self, program, profile, libraries, pool, cancel };
                scope.spawn_fifo(move |_| done(index, it.build()));
            };
            let mut others = 0;
            // By package. Rust files outside cargo wait for its library.
            let mut rust: BTreeMap<Profile, BTreeMap<PathBuf, (Pending, Vec<_>)>> = BTreeMap::new();
            for (index, (source, profile)) in targets.iter().enumerate() {
                let source = binaries[index].as_ref().unwrap_or(source);
                let package = self.is_rust(source).then(|| self.package_of(source)).flatten();
                let work =
                    package.map(|it| rust.entry(*profile).or_default().entry(it).or_default());
                match (source, work) {
                    (Source::Command(words), _) => done(index, self.command(words)),
                    (Source::Binary { name, .. }, work) => {
                        work.expect("a binary has a package")
                            .0
                            .entry(name)
                            .or_default()
                            .push(index);
                    }
                    (Source::Files(files), Some(work)) => work.1.push((index, files)),
                    (Source::Files(files), None) => {
                        others += 1;
                        compile(index, files, *profile, None);
                    }
                }
            }
            for (profile, mut work) in rust {
                let (mut calls, mut only_binaries) = (Vec::new(), Vec::new());
                for (folder, (binaries, loose)) in &work {
                    match self.package(folder) {
                        Ok(package) if loose.is_empty() => only_binaries.push(package),
                        Ok(package) => calls.push(vec![package]),
                        Err(error) => {
                            let fail = |&index| done(index, Err(error.clone().into()));
                            binaries.values().flatten().for_each(fail);
                            for &(index, files) in loose {
                                let failed =
                                    libraries[index].get_or_init(|| Err(error.clone().into()));
                                compile(index, files, profile, Some(failed));
                            }
                        }
                    }
                }
                for packages in calls.iter().chain(&packages::calls(only_binaries)) {
                    let (mut binaries, mut loose) = (Pending::new(), Vec::new());
                    for (own, files) in packages.iter().filter_map(|it| work.remove(&it.folder)) {
                        binaries.extend(own);
                        loose.extend(files);
                    }
                    // It leaves slots to the other compilers, unless it has binaries enough for them.
                    let jobs = pool.size().saturating_sub(others).max(binaries.len());
                    let jobs = jobs.clamp(1, pool.size());
                    let cargo =
                        Cargo { builder: self, packages, profile, pool, jobs, cancel, done };
                    let built = cargo.build(binaries);
                    for (index, files) in loose {
                        let built = libraries[index].get_or_init(|| built.clone());
                        compile(index, files, profile, Some(built));
                    }
                }
            }
        });
    }

    /// Builds `targets` together, and waits for them all.
    pub fn build_each(&self, targets: &[BuildSpec], pool: &Pool, cancel: &Cancel) -> Vec<Built> {
        let all: Vec<OnceLock<Built>> = targets.iter().map(|_| OnceLock::new()).collect();
        self.build_all(targets, pool, cancel, &|index, built| _ = all[index].set(built));
        let unbuilt = || Err(Error::new("there is no Cargo workspace to build this in").into());
        all.into_iter().map(|built| built.into_inner().unwrap_or_else(unbuilt)).collect()
    }

    /// Builds the library of the package in `folder`, and the crates that it depends on.
    pub fn libraries(
        &self,
        folder: &Path,
        pool: &Pool,
        cancel: &Cancel,
    ) -> Result<Libraries, BuildFailure> {
        let (profile, jobs, done) = (Profile::Release, pool.size(), &|_, _| {});
        let packages = &[self.package(folder)?];
        Cargo { builder: self, packages, profile, pool, jobs, cancel, done }.build(Pending::new())
    }

    fn command(&self, words: &[String]) -> Built {
        let name = words.first().map_or("", String::as_str);
        let executable = judge_process::locate(name).ok_or_else(|| {
            Error::new(format!("cannot find the program `{}`", escape(name)))
                .help("it runs with no shell: give a program on PATH, or a path such as ./a.out")
        })?;
        Ok(Program {
            arguments: words[1..].iter().map(|word| Argument::Fixed(word.into())).collect(),
            folder: std::env::current_dir().ok(),
            access: self.command_access(words).into(),
            ..Program::new(executable)
        })
    }
}
