//! The judge's temporary folders. Those that a killed judge left are removed by the next.

use std::fs::{self, File};
use std::io;
use std::io::ErrorKind::{NotADirectory, NotFound, PermissionDenied, ReadOnlyFilesystem};
use std::path::{Path, PathBuf};
use std::sync::Once;

use judge_model::text::shown;
use judge_model::{Error, Result};
use tempfile::TempDir;

use crate::os;

const PREFIX: &str = "judge-";

/// An empty folder, which is removed when this is dropped.
pub struct Scratch {
    path: PathBuf,
    /// Held for as long as the folder is in use. The system releases it if the judge dies.
    _lock: File,
    /// Holds `path` and the lock's file.
    outer: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        static SWEEP: Once = Once::new();
        let parent = temporary_folder();
        SWEEP.call_once(|| sweep(&parent));
        Self::create(&parent).map_err(|cause| {
            let is_path_at_fault = matches!(
                cause.kind(),
                NotFound | NotADirectory | PermissionDenied | ReadOnlyFilesystem
            );
            let error =
                Error::system(format_args!("make a scratch folder in {}", shown(&parent)), cause);
            if is_path_at_fault {
                error.help("set TMPDIR to a folder that you can write to")
            } else {
                error
            }
        })
    }

    fn create(parent: &Path) -> io::Result<Self> {
        let outer = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
        let [unnamed, path] = ["lock", "files"].map(|name| outer.path().join(name));
        // A sweep must never find the file unlocked, even on a file system that has no locks.
        let lock = File::create_new(&unnamed)?;
        if lock.try_lock().is_ok() {
            fs::rename(unnamed, outer.path().join(lock_name()))?;
        }
        fs::create_dir(&path)?;
        Ok(Self { path, _lock: lock, outer })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What to remove so that nothing of it is left.
    pub(crate) fn outer(&self) -> &Path {
        self.outer.path()
    }
}

/// Absolute. An empty TMPDIR counts as none, and any other counts on Windows too.
pub fn temporary_folder() -> PathBuf {
    let named = std::env::var_os("TMPDIR").filter(|it| !it.is_empty());
    std::path::absolute(named.map_or_else(std::env::temp_dir, PathBuf::from))
        .unwrap_or_else(|_| os::TEMPORARY_FOLDER.into())
}

/// On a disk that several machines share, one may not see another's locks.
fn lock_name() -> String {
    format!("in-use-on-{}", os::host_name())
}

fn sweep(parent: &Path) {
    let name = lock_name();
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if !entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()) {
            continue;
        }
        let lock = entry.path().join(&name);
        let is_free =
            || File::options().write(true).open(&lock).is_ok_and(|it| it.try_lock().is_ok());
        if lock.symlink_metadata().is_ok_and(|it| it.is_file()) && is_free() {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}
