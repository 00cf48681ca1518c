//! Keeps what the judge makes, be it a program or a package's tests, while its inputs stay the
//! same. An entry never changes, so one judge can use it while another makes a newer one.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::{Duration, SystemTime};

use judge_digest::{Digest, files_below};
use judge_model::{Error, FileContext, Input, Inputs, Result};
use judge_process::{Cancel, Stamp};
use serde::{Deserialize, Serialize};

/// An entry that nobody has used for this long is removed when another is made.
const KEPT: Duration = Duration::from_secs(3 * 24 * 3600);

/// Files by their path below a folder.
pub type Tree = BTreeMap<PathBuf, Vec<u8>>;

pub struct Cache(PathBuf);

/// Leads from a key to its latest entry.
#[derive(Serialize, Deserialize)]
struct Record {
    entry: PathBuf,
    seal: String,
    inputs: Inputs,
    /// Of the inputs, when the entry was made.
    digest: String,
}

impl Cache {
    pub fn new(state: &Path) -> Self {
        Self(state.to_owned())
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(self.0.join("entries"))
    }

    /// The entry for `key`, if it is undamaged and its inputs are unchanged.
    pub fn find(&self, key: &str) -> Option<PathBuf> {
        let path = self.0.join("records").join(key);
        let record: Record = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
        let entry = self.0.join("entries").join(record.entry);
        for used in [&path, &entry] {
            _ = judge_process::touch(used);
        }
        (seal(&entry).ok()? == record.seal && Digest::of_inputs(&record.inputs)? == record.digest)
            .then_some(entry)
    }

    /// The entry for `key`. If there is none, `fill` is given an empty folder, and says what it
    /// read that the key does not cover.
    pub fn entry<E: From<Error>>(
        &self,
        key: &str,
        fill: impl FnOnce(&Path) -> Result<Inputs, E>,
    ) -> Result<PathBuf, E> {
        // A second judge waits here, and then finds the entry made.
        let _lock = lock(&self.0.join("records").join(key), &Cancel::default())?;
        if let Some(entry) = self.find(key) {
            return Ok(entry);
        }
        static EVICTED: Once = Once::new();
        EVICTED.call_once(|| self.evict());
        let (entries, started) = (self.0.join("entries"), SystemTime::now());
        fs::create_dir_all(&entries).on("create", &entries)?;
        let entry = tempfile::TempDir::with_prefix_in("e", &entries).on("write to", &entries)?;
        self.record(key, entry.path(), fill(entry.path())?, started);
        Ok(entry.keep())
    }

    /// As [`Cache::entry`], for a key that covers every input.
    pub fn folder(
        &self,
        key: &mut Digest,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        self.entry(&key.short(), |folder| fill(folder).map(|()| Inputs::new()))
    }

    /// A folder called `name` that holds `tree`.
    pub fn tree(&self, name: &Path, tree: &Tree) -> Result<PathBuf> {
        let write = |path: &Path, content: &[u8]| {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            fs::write(path, content)?;
            if content.starts_with(b"#!") { judge_process::make_executable(path) } else { Ok(()) }
        };
        let folder = self.folder(Digest::default().part((name, tree)), |folder| {
            tree.iter().try_for_each(|(path, content)| {
                let path = folder.join(name).join(path);
                write(&path, content).on("write", &path)
            })
        })?;
        Ok(folder.join(name))
    }

    /// Notes what `entry` was made from. If an input has changed since the work `started`, nobody
    /// knows which version was read, and the entry will not be found.
    pub fn record(&self, key: &str, entry: &Path, inputs: Inputs, started: SystemTime) {
        let record = || {
            let digest = Digest::of_inputs(&inputs)?;
            // What a build script wrote is always new.
            let is_new = |path: &Path| !path.starts_with(&self.0) && changed_since(path, started);
            if inputs.iter().filter_map(Input::path).any(is_new) {
                return None;
            }
            let (seal, entry) = (seal(entry).ok()?, entry.file_name()?.into());
            serde_json::to_vec(&Record { entry, seal, inputs, digest }).ok()
        };
        // In place, since the file is also the lock. Half a record is only a miss.
        _ = fs::write(self.0.join("records").join(key), record().unwrap_or_default());
    }

    fn evict(&self) {
        // Earlier versions kept their entries in the last two.
        let folders = ["records", "entries", "programs", "packages"].map(|name| self.0.join(name));
        for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
            let used = entry.metadata().and_then(|about| about.modified());
            if used.is_ok_and(|used| used.elapsed().is_ok_and(|idle| idle > KEPT)) {
                _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
            }
        }
    }
}

/// Whether the file was written since `time`, or a link or folder on the way to it was replaced.
fn changed_since(path: &Path, time: SystemTime) -> bool {
    path.ancestors().any(|step| {
        let Ok(about) = step.symlink_metadata() else { return false };
        let changed = Stamp::from(&about).changed();
        // A new file in a folder sets both its times. Moving the folder sets only this one.
        let only_filled = about.is_dir() && about.modified().is_ok_and(|it| it == changed);
        let target = fs::read_link(step).ok().filter(|_| step.exists());
        (changed > time && !only_filled)
            || target.is_some_and(|target| changed_since(&step.with_file_name(target), time))
    })
}

/// Changes if a file is edited or lost: a case that went missing unnoticed could give a false AC.
fn seal(entry: &Path) -> io::Result<String> {
    let mut seal = Digest::default();
    for file in files_below(entry, |_| true)? {
        let about = file.metadata()?;
        seal.part((&file, about.len(), about.modified()?, judge_process::is_executable(&file)));
    }
    Ok(seal.short())
}

/// Waits until no other judge holds the file, which is made if need be.
pub fn lock(path: &Path, cancel: &Cancel) -> Result<File> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).on("create", folder)?;
    let file =
        File::options().read(true).append(true).create(true).open(path).on("create", path)?;
    // A file system without locks gets none from cargo either.
    while let Err(TryLockError::WouldBlock) = judge_process::try_lock(&file) {
        cancel.check()?;
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(file)
}

/// The judge's folder of caches. Cargo builds for the judge there too, where nothing else can
/// change a binary behind its back, and where an editor's build does not hold the lock.
pub fn state_folder(root: Option<&Path>) -> PathBuf {
    // Nothing passes between confined and other runs, and a stranger's workspace brings no cache.
    if judge_process::is_confined() {
        return judge_process::cache_folder().join("sandbox").join(Digest::of(root));
    }
    let variable = |name| std::env::var_os(name).and_then(|path| std::path::absolute(path).ok());
    match (root, variable("CARGO_TARGET_DIR")) {
        (Some(root), None) => root.join("target/judge"),
        // Workspaces that share a target folder all have a package named `solutions`.
        (Some(root), Some(target)) => target.join("judge").join(Digest::of(root)),
        (None, _) => judge_process::cache_folder(),
    }
}
