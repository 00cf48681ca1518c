//! Where the judge keeps what it makes of a package, so that the package is never written to.
//! An entry is named by a hash of all that it is made from, and never changes.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::{Duration, SystemTime};

use judge_model::{FileContext, Result};
use walkdir::WalkDir;

use crate::Digest;

/// An entry that nobody has used for this long is removed when another is made.
const KEPT: Duration = Duration::from_secs(3 * 24 * 3600);

/// Files by their path below a folder.
pub type Tree = BTreeMap<PathBuf, Vec<u8>>;

pub struct Cache(PathBuf);

impl Cache {
    pub fn new(state: &Path) -> Self {
        Self(state.join("packages"))
    }

    /// The folder for `key`. If there is none, or it is damaged, `fill` is given an empty one.
    pub fn folder(
        &self,
        key: &mut Digest,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let entry = self.0.join(key.short());
        let (files, seal) = (entry.join("files"), entry.join("seal"));
        if !entry.exists() {
            self.evict();
        }
        fs::create_dir_all(&entry).on("create", &entry)?;
        // A second judge waits here, and then finds the entry made.
        let lock = File::open(&entry).on("read", &entry)?;
        _ = lock.lock();
        _ = lock.set_modified(SystemTime::now());
        let sealed = fs::read_to_string(&seal).ok();
        if sealed.is_none() || sealed != fingerprint(&files).ok() {
            _ = fs::remove_file(&seal);
            _ = fs::remove_dir_all(&files);
            fs::create_dir(&files).on("create", &files)?;
            fill(&files).inspect_err(|_| _ = fs::remove_dir_all(&files))?;
            fs::write(&seal, fingerprint(&files).on("read", &files)?).on("write", &seal)?;
        }
        Ok(files)
    }

    /// A folder called `name` that holds `tree`.
    pub fn tree(&self, name: &Path, tree: &Tree) -> Result<PathBuf> {
        let mut key = Digest::default();
        for (path, content) in tree {
            key.part(name.join(path).as_os_str().as_encoded_bytes()).part(content);
        }
        let write = |path: &Path, content: &[u8]| {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            let mode = if content.starts_with(b"#!") { 0o777 } else { 0o666 };
            File::options().write(true).create_new(true).mode(mode).open(path)?.write_all(content)
        };
        let folder = self.folder(&mut key, |folder| {
            tree.iter().try_for_each(|(path, content)| {
                let path = folder.join(name).join(path);
                write(&path, content).on("write", &path)
            })
        })?;
        Ok(folder.join(name))
    }

    fn evict(&self) {
        static DONE: Once = Once::new();
        DONE.call_once(|| {
            for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
                let used = entry.metadata().and_then(|about| about.modified());
                if used.is_ok_and(|used| used.elapsed().is_ok_and(|idle| idle > KEPT)) {
                    _ = fs::remove_dir_all(entry.path());
                }
            }
        });
    }
}

/// Changes if a file is edited or lost: a case that went missing unnoticed could give a false AC.
fn fingerprint(folder: &Path) -> io::Result<String> {
    let mut digest = Digest::default();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        let about = entry.metadata()?;
        digest.part(entry.path().as_os_str().as_encoded_bytes());
        if about.is_file() {
            digest.part(format!("{} {:?}", about.len(), about.modified()?));
        }
    }
    Ok(digest.finish())
}

/// The judge's folder of caches. Cargo builds for the judge there too, where nothing else can
/// change a binary behind its back, and where an editor's build does not hold the lock.
pub fn state_folder(root: Option<&Path>) -> PathBuf {
    let variable = |name| std::env::var_os(name).and_then(|path| std::path::absolute(path).ok());
    match (root, variable("CARGO_TARGET_DIR")) {
        (Some(root), None) => root.join("target/judge"),
        // Workspaces that share a target folder all have a package named `solutions`.
        (Some(root), Some(target)) => target
            .join("judge")
            .join(Digest::default().part(root.as_os_str().as_encoded_bytes()).short()),
        (None, _) => judge_process::cache_folder(),
    }
}
