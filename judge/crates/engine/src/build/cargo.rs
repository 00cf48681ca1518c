//! Builds binaries in one cargo call, and trusts only what that call reports.
//!
//! Cargo goes by modification time, so a source that is moved in with an older time (`mv`,
//! `cp -p`, unzip) counts as built already. The cache knows better, and has cargo build it again.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use judge_load::{Cache, CargoPackage, Digest};
use judge_model::text::{escape, escape_lines, shown};
use judge_model::{Error, FileContext, Input, Libraries, Program, Result};
use judge_process::{
    Budget, BuildFailure, Cancel, Execution, Launcher, RealPath, Run, is_confined,
};
use serde::Deserialize;
use walkdir::WalkDir;

use super::builder::{Builder, Built, Profile};
use super::flags::CargoConfig;
use super::rules::prerequisites;
use crate::pool::Pool;

const LOCK: &str = "Cargo.lock";
const DEBUG_PROFILE: [&str; 4] =
    ["inherits=\"release\"", "overflow-checks=true", "debug-assertions=true", "strip=false"];
const UNOPTIMISED_PROFILE: [&str; 4] =
    ["opt-level=0", "debug=true", "lto=false", "codegen-units=16"];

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

pub struct Cargo<'a> {
    pub builder: &'a Builder,
    /// At least one, and all of one Cargo workspace.
    pub packages: &'a [Arc<CargoPackage>],
    pub profile: Profile,
    pub pool: &'a Pool,
    /// How many slots of the pool it takes.
    pub jobs: usize,
    pub cancel: &'a Cancel,
    pub done: &'a (dyn Fn(usize, Built) + Sync),
}

/// The binaries that are yet to be reported, each with the indices that wait for it.
pub type Pending<'a> = BTreeMap<&'a str, Vec<usize>>;

/// What one run of cargo has reported so far.
#[derive(Default)]
struct Progress {
    libraries: Libraries,
    /// By binary; under `None`, those of the libraries.
    errors: HashMap<Option<String>, String>,
    /// The crates that it built, each with its key and entry in the cache.
    built: Vec<(Crate, String, PathBuf)>,
    /// Crates that cargo called fresh although their sources have changed.
    stale: Vec<Crate>,
    stale_library: bool,
    /// The digest of the files that cargo's flags name.
    named: Option<String>,
    /// The keys of what earlier rounds built.
    rebuilt: Vec<String>,
}

/// Build scripts all have one name, so it takes the folder too to tell which is meant.
struct Crate {
    name: String,
    folder: PathBuf,
}

impl Crate {
    fn of(message: &Message, product: &Path) -> Self {
        let folder = product.parent().unwrap_or(product).to_owned();
        Self { name: message.target.name.replace('-', "_"), folder }
    }
}

impl Cargo<'_> {
    /// Reports each of `pending` exactly once.
    pub fn build(&self, mut pending: Pending) -> Result<Libraries, BuildFailure> {
        let root = self.packages[0].workspace_root();
        self.try_build(root, &mut pending).inspect_err(|failure| {
            pending.values().flatten().for_each(|&index| (self.done)(index, Err(failure.clone())));
        })
    }

    fn try_build(&self, root: &Path, pending: &mut Pending) -> Result<Libraries, BuildFailure> {
        if let Some(path) = [root, self.builder.state()].iter().find(|it| it.to_str().is_none()) {
            let cause = format!(
                "cargo cannot build in {}: the path is not UTF-8",
                escape(path.as_os_str().as_encoded_bytes())
            );
            return Err(Error::new(cause).help("rename that folder, or move the workspace").into());
        }
        // Two judges take turns, so that neither sees a binary between two builds.
        let _lock = judge_load::lock(&self.builder.state().join("cargo.lock"), self.cancel)?;
        let mut launcher = self.builder.launchers.lend(self.cancel)?;
        // It ends while the cases run, so that the judge need not wait for it afterwards.
        launcher.is_sound = false;
        let (config, mut rebuilt) = (CargoConfig::read(root), Vec::new());
        let mut is_locked = false;
        // A stale library hides what depends on it, so a second round can find more.
        for _ in 0..5 {
            let Some(execution) = self.execution(root, pending)? else {
                return Ok(Libraries::default());
            };
            let mut execution = self.confined(config.add_our_flags(execution))?;
            // Apple's linker refuses a stack size for a procedural macro, and cargo keeps our flags
            // from those only if it is told the target.
            if judge_process::stack_link_flag().is_some() && !config.names_a_target() {
                let host = self.host(&execution.words[0], root, &mut launcher)?;
                execution = execution.env("CARGO_BUILD_TARGET", host);
            }
            let named = Digest::of_inputs(&config.inputs(root));
            let mut progress = Progress { named, rebuilt, ..Progress::default() };
            let mut slots = self.pool.slots().take(self.jobs);
            let _paused = self.pool.pause_background(self.cancel);
            let (mut unread, started) = (Vec::new(), SystemTime::now());
            let run = launcher.stream(&execution, &mut |bytes| {
                unread.extend_from_slice(bytes);
                let Some(end) = memchr::memrchr(b'\n', bytes) else { return Ok(()) };
                let rest = unread.split_off(unread.len() - bytes.len() + end);
                let lines = std::mem::replace(&mut unread, rest);
                for message in lines.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice) {
                    let waiting = pending.len();
                    self.hear(message, &mut progress, pending)?;
                    // Once the library is built, cargo has work for one compiler a binary.
                    if pending.len() < waiting {
                        slots.keep(pending.len());
                    }
                }
                Ok(())
            });
            drop(slots);
            // Even if it was cancelled, so that what it finished is not built again.
            self.settle(root, &progress, started);
            let run = run?;
            if is_confined() && !run.succeeded() && !is_locked && run.stderr.text().contains(LOCK) {
                is_locked = true;
                self.write_lock(execution, &mut launcher)?;
            } else if progress.stale.is_empty() {
                return self.report_failures(progress, pending, &run);
            }
            rebuilt = progress.built.into_iter().map(|it| it.1).chain(progress.rebuilt).collect();
        }
        let error = Error::new("cargo keeps a build whose sources have changed");
        Err(error.help(format!("remove {} and run again", shown(self.builder.state()))).into())
    }

    /// The platform that `cargo` builds for unless it is told another.
    fn host(&self, cargo: &OsStr, root: &Path, launcher: &mut Launcher) -> Result<String> {
        let execution = self.builder.execution(&Program::new(cargo)).args(["-vV"]).in_folder(root);
        let (run, printed) = launcher.capture(&execution)?;
        let printed = String::from_utf8_lossy(&printed);
        let host = printed.lines().find_map(|line| line.strip_prefix("host: "));
        host.map(str::to_owned).ok_or_else(|| Error::new(format!("cargo {}", run.failure())))
    }

    fn folder(&self) -> PathBuf {
        let folder = self.builder.state().join("cargo");
        // A build script may write anywhere in it, so strangers' packages do not share one.
        let root = self.packages[0].workspace_root();
        if is_confined() { folder.join(Digest::of(root)) } else { folder }
    }

    /// With what it needs in the sandbox. Crates must have been fetched.
    fn confined(&self, mut execution: Execution) -> Result<Execution> {
        if !is_confined() {
            return Ok(execution);
        }
        let folder = self.folder();
        fs::create_dir_all(&folder).on("create", &folder)?;
        execution.access.add(self.builder.cargo_access(&self.packages[0].folder));
        // A wrapper such as sccache would ask a server to compile.
        Ok(execution.env("CARGO_NET_OFFLINE", "true").env("RUSTC_WRAPPER", "").may_write(folder))
    }

    /// In the sandbox only this call may write the lock file, since it runs no build script.
    fn write_lock(&self, mut build: Execution, launcher: &mut Launcher) -> Result<()> {
        build.words.truncate(1);
        let lock = self.packages[0].workspace_root().join(LOCK);
        // The next build says why this failed, if it did.
        launcher.run(&build.args(["update", "--workspace", "--quiet"]).may_write(lock)).map(drop)
    }

    fn profile_name(&self) -> &'static str {
        match self.profile {
            Profile::Release => "release",
            Profile::Debug | Profile::Sanitized => "checked",
            Profile::Unoptimised { .. } => "unoptimised",
        }
    }

    fn execution(&self, root: &Path, pending: &Pending) -> Result<Option<Execution>> {
        let cargo = judge_process::locate("cargo").ok_or_else(|| {
            Error::new("cannot find `cargo`, which builds the solutions")
                .help("install Rust from https://rustup.rs, or put cargo on PATH")
        })?;
        let mut targets: Vec<String> = pending.keys().map(|name| format!("--bin={name}")).collect();
        match self.packages {
            [package] if package.library().is_some() => targets.push("--lib".to_owned()),
            // Cargo builds a package's crates only on the way to a target.
            [package] if targets.is_empty() && package.has_dependencies() => {
                targets.extend(package.binaries.first().map(|(name, _)| format!("--bin={name}")));
            }
            _ => {}
        }
        let settings = match self.profile {
            Profile::Release => Vec::new(),
            Profile::Debug | Profile::Sanitized => DEBUG_PROFILE.to_vec(),
            Profile::Unoptimised { .. } => [DEBUG_PROFILE, UNOPTIMISED_PROFILE].concat(),
        };
        let profile = self.profile_name();
        let execution =
            Execution::new(&Program::new(cargo), Budget::build(Duration::from_secs(3600)))
                .args(["build", "--quiet", "--keep-going", "--message-format=json"])
                .args(["--color=never", &format!("--jobs={}", self.jobs)])
                .args(self.packages.iter().map(|it| format!("--package={}", it.name)))
                .args(["--profile", profile])
                .args(settings.iter().map(|it| format!("--config=profile.{profile}.{it}")))
                // A library built with `panic = "abort"` could not be linked into a loose file.
                .args(["--config=profile.release.panic=\"unwind\""])
                .args(&targets)
                .env("CARGO_TARGET_DIR", self.folder())
                .env("CARGO_BUILD_BUILD_DIR", self.folder())
                .in_folder(root);
        Ok((!targets.is_empty()).then_some(execution))
    }

    fn hear(&self, message: Message, progress: &mut Progress, pending: &mut Pending) -> Result<()> {
        let name = &message.target.name;
        let is_binary = message.target.kind == ["bin"];
        if let Some(Diagnostic { level, rendered: Some(text) }) = &message.message
            && level.starts_with("error")
        {
            progress.errors.entry(is_binary.then(|| name.clone())).or_default().push_str(text);
        }
        let product = message.executable.as_ref().or(message.filenames.first());
        let Some(product) = product.filter(|_| message.reason == "compiler-artifact") else {
            return Ok(());
        };
        // The workspace chooses the toolchain, which could name any file for us to hand on.
        let is_made =
            || Some(product.real_path().ok()?.starts_with(self.folder().real_path().ok()?));
        if is_confined() && is_made() != Some(true) {
            return Err(Error::new(format!(
                "cargo says that it built {}, which is outside its folder",
                shown(product)
            )));
        }
        let mut input = Input::Value(Digest::of(&message.package_id));
        if message.package_id.contains("path+") {
            let Some(kept) = self.keep(&message, product, progress)? else {
                progress.stale.push(Crate::of(&message, product));
                progress.stale_library |= !is_binary;
                return Ok(());
            };
            input = Input::File(kept);
        }
        if !is_binary && message.target.kind != ["custom-build"] {
            progress.libraries.packages.insert(message.package_id, product.clone());
            progress.libraries.crates.insert(name.replace('-', "_"), product.clone());
            progress.libraries.inputs.insert(input);
        } else if let (true, false, Some(kept)) = (is_binary, progress.stale_library, input.path())
        {
            let program = Program { inputs: vec![input.clone()], ..Program::new(kept) };
            let waiting = pending.remove(name.as_str()).unwrap_or_default();
            waiting.into_iter().for_each(|index| (self.done)(index, Ok(program.clone())));
        }
        Ok(())
    }

    /// The product in the cache, where the next build cannot replace it. `None` if it may not have
    /// been built from today's sources.
    fn keep(
        &self,
        message: &Message,
        product: &Path,
        progress: &mut Progress,
    ) -> Result<Option<PathBuf>> {
        // Packages of different workspaces can have one name, and cargo then gives them one file.
        let content = Digest::of_file(product).on("read", product)?;
        let key = Digest::of((&message.package_id, product, content, &progress.named));
        let cache = Cache::new(self.builder.state());
        let kept = |entry: &Path| entry.join(product.file_name().unwrap_or_default());
        if message.fresh {
            // A build script or a macro can read anything, so it must have run in this call.
            let runs =
                message.target.kind.iter().any(|it| it == "custom-build" || it == "proc-macro");
            let found = cache.find(&key).filter(|_| !runs || progress.rebuilt.contains(&key));
            return Ok(found.map(|entry| kept(&entry)));
        }
        let entry = cache.entry(&key, |entry| {
            // Windows would not let cargo replace a file that runs under another name.
            if cfg!(windows) || fs::hard_link(product, kept(entry)).is_err() {
                fs::copy(product, kept(entry)).on("write to", entry)?;
            }
            if message.executable.is_some() {
                judge_process::reserve_stack(&kept(entry)).on("write to", entry)?;
            }
            Ok::<_, Error>(vec![Input::Unknown])
        })?;
        progress.built.push((Crate::of(message, product), key, entry.clone()));
        Ok(Some(kept(&entry)))
    }

    /// Records what the new crates were built from, and removes the stale ones. Cargo rebuilds
    /// what is missing, so no time stamp of the user's has to be touched.
    fn settle(&self, root: &Path, progress: &Progress, started: SystemTime) {
        if progress.built.is_empty() && progress.stale.is_empty() {
            return;
        }
        let dep_infos = self.dep_infos();
        let of = |it: &Crate| {
            let named = dep_infos.get(&it.name).into_iter().flatten();
            Vec::from_iter(named.filter(|file| file.starts_with(&it.folder)))
        };
        for (built, key, entry) in &progress.built {
            let rules: String = of(built).into_iter().flat_map(fs::read_to_string).collect();
            let files = prerequisites(&rules).into_iter().map(|file| root.join(file));
            // An older build of the same name may list files that have gone since.
            let inputs: Vec<_> = files.filter(|file| file.exists()).map(Input::File).collect();
            // Cargo itself notices a changed variable.
            if !inputs.is_empty() {
                Cache::new(self.builder.state()).record(key, entry, inputs, started);
            }
        }
        for dep_info in progress.stale.iter().flat_map(of) {
            let stem = dep_info.file_stem().unwrap_or_default().to_string_lossy();
            let library = ["rlib", "rmeta", "so", "dylib"].map(|end| format!("lib{stem}.{end}"));
            let of_windows = ["exe", "dll"].map(|end| format!("{stem}.{end}"));
            for file in library.iter().chain(&of_windows).map(String::as_str).chain([&*stem]) {
                _ = fs::remove_file(dep_info.with_file_name(file));
            }
        }
    }

    /// By crate, the files `NAME-HASH.d` in which rustc lists its sources.
    fn dep_infos(&self) -> HashMap<String, Vec<PathBuf>> {
        let skipped = [".fingerprint", "incremental", "checked", "unoptimised", "release"];
        let wanted = |entry: &walkdir::DirEntry| {
            entry.file_name() == self.profile_name()
                || !skipped.iter().any(|name| entry.file_name() == *name)
        };
        let mut found: HashMap<_, Vec<_>> = HashMap::new();
        for entry in WalkDir::new(self.folder()).into_iter().filter_entry(wanted).flatten() {
            let stem = entry.file_name().to_str().and_then(|file| file.strip_suffix(".d"));
            let name = stem.and_then(|stem| match stem.rsplit_once('-') {
                Some((name, hash)) => (hash.len() == 16).then_some(name),
                // With Microsoft's linker, a binary's name has no hash.
                None => entry.path().parent()?.ends_with("deps").then_some(stem),
            });
            if let Some(name) = name {
                found.entry(name.to_owned()).or_default().push(entry.path().to_owned());
            }
        }
        found
    }

    /// What has no artifact by now did not build. Its old executable may still be on disk.
    fn report_failures(
        &self,
        progress: Progress,
        pending: &mut Pending,
        run: &Run,
    ) -> Result<Libraries, BuildFailure> {
        for (name, message) in &progress.errors {
            for index in name.as_deref().and_then(|it| pending.remove(it)).unwrap_or_default() {
                (self.done)(index, Err(BuildFailure::of_compiler(message)));
            }
        }
        if let Some(message) = progress.errors.get(&None) {
            return Err(BuildFailure::of_compiler(message));
        }
        if pending.is_empty() && (run.succeeded() || !progress.errors.is_empty()) {
            return Ok(progress.libraries);
        }
        let said = escape_lines(run.stderr.text().trim_end());
        let help = match is_confined() && said.contains("offline") {
            true => Some("the sandbox has no network: run `cargo fetch` first"),
            false => run.sandbox_hint(),
        };
        let help = help.map(str::to_owned);
        Err(Error { message: format!("cargo {}\n{said}", run.ending), help }.into())
    }
}
