//! What the judge needs of files that `std` has no portable call for.

use std::fs::{self, DirBuilder, File, Metadata, Permissions, TryLockError};
use std::io;

pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub const NULL_DEVICE: &str = "/dev/null";
/// UTF-8, with messages in English. macOS may have no C.UTF-8.
pub const LOCALE: &str = if cfg!(target_vendor = "apple") { "en_US.UTF-8" } else { "C.UTF-8" };
pub const TEMPORARY_FOLDER: &str = "/tmp";
/// Runs a script that names no interpreter.
pub const SHELL: &str = "/bin/sh";

/// Fit to be part of a file's name.
pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().replace('/', "-")
}

/// The kernel and its version, for a bug report.
pub fn describe_system() -> String {
    let about = rustix::system::uname();
    [about.sysname(), about.release(), about.machine()].map(|it| it.to_string_lossy()).join(" ")
}

/// Each worker holds about 20 files, and macOS starts a process with room for 256.
pub fn allow_many_files() {
    // `OPEN_MAX`, above which macOS may refuse even if there is no hard limit.
    const ENOUGH: u64 = 10240;
    let own = getrlimit(Resource::Nofile);
    let wanted = own.maximum.map_or(ENOUGH, |most| most.min(ENOUGH));
    if own.current.is_some_and(|current| current < wanted) {
        // If this fails, running out of files is reported when it happens.
        _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..own });
    }
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
}

/// Whoever may read the file may then execute it.
pub fn make_executable(path: &Path) -> io::Result<()> {
    let mode = path.metadata()?.mode();
    fs::set_permissions(path, Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

/// Creates a folder, and any missing parents, that only this user can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Sets the modification time of a file or folder to now.
pub fn touch(path: &Path) -> io::Result<()> {
    File::open(path)?.set_modified(SystemTime::now())
}

/// Takes an exclusive lock that keeps nobody from reading or writing the file.
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Runs `change`, which on Windows may have to wait until a file is closed.
pub fn patiently<T>(mut change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    change()
}

/// Only on Windows is there something to do to an executable that was just linked.
pub fn reserve_stack(_executable: &Path) -> io::Result<()> {
    Ok(())
}

/// A file's identity, size, mode and modification time, which are what `==` compares.
#[derive(Debug, Clone, Copy)]
pub struct Stamp {
    state: (u64, u64, u64, u32, Option<SystemTime>),
    changed: SystemTime,
}

impl Stamp {
    /// When the file was last written, renamed or linked. No program can set this back.
    pub fn changed(&self) -> SystemTime {
        self.changed
    }
}

impl From<&Metadata> for Stamp {
    fn from(file: &Metadata) -> Self {
        let changed = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
        Self {
            state: (file.dev(), file.ino(), file.len(), file.mode(), file.modified().ok()),
            changed: SystemTime::UNIX_EPOCH + changed,
        }
    }
}

impl PartialEq for Stamp {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Eq for Stamp {}

impl std::hash::Hash for Stamp {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}
