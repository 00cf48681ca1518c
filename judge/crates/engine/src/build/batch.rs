//! Builds many programs at once, on the pool.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use judge_model::text::escape;
use judge_model::{Argument, Error, Libraries, Program, Source};
use judge_process::{BuildFailure, Cancel};

use super::builder::{BuildSpec, Builder, Built, Profile};
use super::cargo::{Cargo, Pending};
use super::compile::Compilation;
use crate::pool::Pool;

impl Builder {
    /// Builds in parallel, with one cargo call a profile, and hands over each program, by its
    /// index, as soon as it is ready. The caller holds no slot.
    pub fn build_all(
        &self,
        targets: &[BuildSpec],
        pool: &Pool,
        cancel: &Cancel,
        done: &(dyn Fn(usize, Built) + Sync),
    ) {
        let libraries = [OnceLock::new(), OnceLock::new()];
        pool.scope(|scope| {
            let compile = |index, program, profile, libraries| {
                let it = Compilation { builder: self, program, profile, libraries, pool, cancel };
                scope.spawn_fifo(move |_| done(index, it.build()));
            };
            let mut others = 0;
            // Rust files outside cargo wait for the library.
            let mut rust: BTreeMap<Profile, (Pending, Vec<_>)> = BTreeMap::new();
            for (index, (source, profile)) in targets.iter().enumerate() {
                match source {
                    Source::Command(words) => done(index, command(words)),
                    Source::Binary { name, .. } => {
                        rust.entry(*profile).or_default().0.entry(name).or_default().push(index);
                    }
                    Source::Files(files) if self.is_rust(source) => {
                        rust.entry(*profile).or_default().1.push((index, files));
                    }
                    Source::Files(files) => {
                        others += 1;
                        compile(index, files, *profile, None);
                    }
                }
            }
            for (profile, (binaries, loose)) in rust {
                // It leaves slots to the other compilers, unless it has binaries enough for them.
                let jobs =
                    pool.size().saturating_sub(others).max(binaries.len()).clamp(1, pool.size());
                let built =
                    Cargo { builder: self, profile, pool, jobs, cancel, done }.build(binaries);
                let built = libraries[profile as usize].get_or_init(|| built);
                loose.into_iter().for_each(|(at, files)| compile(at, files, profile, Some(built)));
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

    /// Builds the workspace's library and the crates that it depends on.
    pub fn libraries(&self, pool: &Pool, cancel: &Cancel) -> Result<Libraries, BuildFailure> {
        let (profile, jobs, done) = (Profile::Release, pool.size(), &|_, _| {});
        Cargo { builder: self, profile, pool, jobs, cancel, done }.build(Pending::new())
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
