//! Builds the workspace's binaries in one cargo call, and trusts only what that call reports.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use judge_load::Digest;
use judge_model::text::escape_lines;
use judge_model::{Error, FileContext, Libraries, Program, Result};
use judge_process::{Budget, BuildFailure, Cancel, Execution, Launcher};
use serde::Deserialize;
use walkdir::WalkDir;

use super::freshness::{Inputs, Record, prerequisites};
use super::{Built, Profile, cache};

const PACKAGE: &str = "solutions";
const DEBUG_PROFILE: [&str; 4] =
    ["inherits=\"release\"", "overflow-checks=true", "debug-assertions=true", "strip=false"];

#[derive(Deserialize)]
struct Message {
    reason: String,
    package_id: String,
    target: Unit,
    #[serde(default)]
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
    #[serde(default)]
    fresh: bool,
    message: Option<Diagnostic>,
}

#[derive(Deserialize)]
struct Unit {
    name: String,
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: Option<String>,
}

pub struct Call<'a> {
    pub root: &'a Path,
    pub state: &'a Path,
    pub profile: Profile,
    pub cancel: &'a Cancel,
    pub libraries: &'a OnceLock<Result<Libraries, BuildFailure>>,
    pub done: &'a (dyn Fn(usize, Built) + Sync),
}

/// What one run of cargo has reported so far.
#[derive(Default)]
struct Progress {
    libraries: Libraries,
    /// By binary; under `None`, those of the libraries.
    errors: HashMap<Option<String>, String>,
    /// Crates that cargo called fresh although their sources have changed.
    stale: Vec<String>,
    stale_library: bool,
}

impl Call<'_> {
    /// Reports each of `pending`, an index and a binary's name, exactly once.
    pub fn build(&self, mut pending: Vec<(usize, &str)>) {
        if let Err(error) = self.try_build(&mut pending) {
            _ = self.libraries.set(Err(error.clone().into()));
            pending
                .into_iter()
                .for_each(|(index, _)| (self.done)(index, Err(error.clone().into())));
        }
    }

    fn try_build(&self, pending: &mut Vec<(usize, &str)>) -> Result<()> {
        let _lock = self.lock()?;
        let mut launcher = Launcher::for_compilers(self.cancel)?;
        // A stale library hides what depends on it, so a second round can find more.
        for _ in 0..4 {
            let Some(execution) = self.execution(pending)? else { return Ok(()) };
            let (mut progress, mut unread, started) =
                (Progress::default(), Vec::new(), SystemTime::now());
            let run = launcher.stream(&execution, &mut |bytes| {
                unread.extend_from_slice(bytes);
                while let Some(end) = memchr::memchr(b'\n', &unread) {
                    if let Ok(message) = serde_json::from_slice(&unread[..end]) {
                        self.hear(message, &mut progress, pending, started)?;
                    }
                    unread.drain(..=end);
                }
                Ok(())
            })?;
            if progress.stale.is_empty() {
                return self.report_failures(&progress, pending, &run);
            }
            progress.stale.iter().for_each(|name| self.evict(name));
        }
        Err(Error::new("cargo keeps a build whose sources have changed")
            .help(format!("remove {} and run again", judge_model::text::shown(self.state))))
    }

    /// Two judges take turns, so that neither sees a binary between two builds.
    fn lock(&self) -> Result<File> {
        fs::create_dir_all(self.state).on("create", self.state)?;
        let path = self.state.join("cargo.lock");
        let file = File::create(&path).on("create", &path)?;
        // A file system without locks gets none from cargo either.
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            self.cancel.check()?;
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(file)
    }

    fn folder(&self) -> PathBuf {
        self.state.join("cargo")
    }

    fn profile_name(&self) -> &'static str {
        match self.profile {
            Profile::Release => "release",
            Profile::Debug => "checked",
        }
    }

    fn execution(&self, pending: &[(usize, &str)]) -> Result<Option<Execution>> {
        let cargo = judge_process::locate("cargo").ok_or_else(|| {
            Error::new("cannot find `cargo`, which builds the solutions")
                .help("install Rust from https://rustup.rs, or put cargo on PATH")
        })?;
        let mut targets: Vec<String> =
            pending.iter().map(|(_, name)| format!("--bin={name}")).collect();
        if self.root.join(PACKAGE).join("src/lib.rs").exists() {
            targets.push("--lib".to_owned());
        }
        let settings = DEBUG_PROFILE.iter().filter(|_| self.profile == Profile::Debug);
        let execution =
            Execution::new(&Program::new(cargo), Budget::build(Duration::from_secs(3600)))
                .args([
                    "build",
                    "--quiet",
                    "--keep-going",
                    "--message-format=json",
                    "--color=never",
                ])
                .args(["--package", PACKAGE, "--profile", self.profile_name()])
                .args(
                    settings.map(|setting| {
                        format!("--config=profile.{}.{setting}", self.profile_name())
                    }),
                )
                // A library built with `panic = "abort"` could not be linked into a loose file.
                .args(["--config=profile.release.panic=\"unwind\""])
                .args(&targets)
                .env("CARGO_TARGET_DIR", self.folder())
                .env("CARGO_BUILD_BUILD_DIR", self.folder())
                .in_folder(self.root);
        Ok((!targets.is_empty()).then_some(execution))
    }

    fn hear(
        &self,
        message: Message,
        progress: &mut Progress,
        pending: &mut Vec<(usize, &str)>,
        started: SystemTime,
    ) -> Result<()> {
        let name = &message.target.name;
        let is_binary = message.target.kind == ["bin"];
        if let Some(Diagnostic { level, rendered: Some(text) }) = &message.message
            && level.starts_with("error")
        {
            progress.errors.entry(is_binary.then(|| name.clone())).or_default().push_str(text);
        }
        let Some(product) = message.executable.as_ref().or(message.filenames.first()) else {
            return Ok(());
        };
        if message.reason != "compiler-artifact" {
            return Ok(());
        }
        let digest = if message.package_id.contains("path+") {
            let Some(digest) = self.vouch_for(&message, product, started)? else {
                progress.stale.push(name.clone());
                progress.stale_library |= !is_binary;
                return Ok(());
            };
            digest
        } else {
            message.package_id.clone()
        };
        if progress.stale_library {
            return Ok(());
        }
        if is_binary {
            let program = Program::new(cache::pin(self.state, product, &digest)?);
            for (index, _) in pending.extract_if(.., |(_, wanted)| wanted == name) {
                (self.done)(index, Ok(Program { digest: Some(digest.clone()), ..program.clone() }));
            }
        } else if message.target.kind != ["custom-build"] {
            progress.libraries.packages.insert(message.package_id.clone(), product.clone());
            progress.libraries.crates.insert(name.replace('-', "_"), product.clone());
            // Cargo reports crates in no fixed order, and the library after all that it needs.
            if name == PACKAGE {
                _ = self.libraries.set(Ok(Libraries { digest, ..progress.libraries.clone() }));
            }
        }
        Ok(())
    }

    /// The product's digest, or `None` if it may not have been built from today's sources.
    fn vouch_for(
        &self,
        message: &Message,
        product: &Path,
        started: SystemTime,
    ) -> Result<Option<String>> {
        let digest = Digest::of_file(product).on("read", product)?;
        let key = Digest::default().part(product.as_os_str().as_encoded_bytes()).short();
        let record = cache::record_path(self.state, &key);
        if message.fresh {
            return Ok(Record::load_if_current(&record)
                .is_some_and(|record| record.digest == digest)
                .then_some(digest));
        }
        let rules = self
            .dep_infos(&message.target.name)
            .into_iter()
            .filter_map(|path| fs::read_to_string(path).ok());
        let mut inputs: Vec<PathBuf> = rules
            .flat_map(|rules| prerequisites(&rules))
            .map(|path| self.root.join(path))
            .collect();
        // An older build of the same name may list files that have gone since.
        inputs.retain(|input| input.exists());
        if inputs.is_empty() {
            _ = fs::remove_file(&record);
        } else {
            // Cargo itself notices a changed variable.
            let inputs = Inputs { files: inputs, ..Inputs::default() };
            Record::save(&record, product, &digest, &inputs, started);
        }
        Ok(Some(digest))
    }

    /// The files `NAME-HASH.d` in which rustc lists a crate's sources, wherever cargo has put them.
    fn dep_infos(&self, name: &str) -> Vec<PathBuf> {
        let name = name.replace('-', "_");
        let skipped = [".fingerprint", "incremental", "checked", "release"];
        let wanted = |entry: &walkdir::DirEntry| {
            entry.file_name() == self.profile_name()
                || !skipped.iter().any(|name| entry.file_name() == *name)
        };
        let entries = WalkDir::new(self.folder()).into_iter().filter_entry(wanted).flatten();
        let is_dep_info = |entry: &walkdir::DirEntry| {
            let parts = entry
                .file_name()
                .to_str()
                .and_then(|file| file.strip_suffix(".d")?.rsplit_once('-'));
            parts.is_some_and(|(stem, hash)| stem == name && hash.len() == 16)
        };
        entries.filter(is_dep_info).map(walkdir::DirEntry::into_path).collect()
    }

    /// Cargo rebuilds what is missing, so no time stamp of the user's has to be touched.
    fn evict(&self, name: &str) {
        for dep_info in self.dep_infos(name) {
            let stem = dep_info.file_stem().unwrap_or_default().to_string_lossy();
            let library =
                ["rlib", "rmeta", "so", "dylib"].map(|extension| format!("lib{stem}.{extension}"));
            for file in library.iter().map(String::as_str).chain([&*stem]) {
                _ = fs::remove_file(dep_info.with_file_name(file));
            }
        }
    }

    /// What has no artifact by now did not build. Its old executable may still be on disk.
    fn report_failures(
        &self,
        progress: &Progress,
        pending: &mut Vec<(usize, &str)>,
        run: &judge_process::Run,
    ) -> Result<()> {
        let of_library = progress.errors.get(&None);
        if let Some(message) = of_library {
            _ = self.libraries.set(Err(BuildFailure::of_compiler(message)));
        }
        pending.retain(|&(index, name)| {
            let message = progress.errors.get(&Some(name.to_owned())).or(of_library);
            message
                .inspect(|message| (self.done)(index, Err(BuildFailure::of_compiler(message))))
                .is_none()
        });
        if pending.is_empty() && (run.succeeded() || !progress.errors.is_empty()) {
            return Ok(());
        }
        Err(Error::new(format!(
            "cargo {}\n{}",
            run.ending,
            escape_lines(run.stderr.text().trim_end())
        )))
    }
}
