//! What the judge needs of files that `std` has no portable call for.

use std::fs::{self, File, Metadata, TryLockError};
use std::io;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use windows_sys::Wdk::System::SystemServices::RtlGetVersion;
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_IO_PENDING, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_SHARE_DELETE, FILE_SHARE_READ, FILE_WRITE_ATTRIBUTES,
    LOCKFILE_EXCLUSIVE_LOCK, LOCKFILE_FAIL_IMMEDIATELY, LockFileEx,
};
use windows_sys::Win32::System::IO::OVERLAPPED;
use windows_sys::Win32::System::SystemInformation::OSVERSIONINFOW;

use super::events::check;

pub const NULL_DEVICE: &str = r"\\.\NUL";
/// For the tools that come from Unix.
pub const LOCALE: &str = "C.UTF-8";
pub const TEMPORARY_FOLDER: &str = r"C:\Windows\Temp";
/// Windows has none, so what would need it is refused first.
pub const SHELL: &str = "sh";

/// Fit to be part of a file's name.
pub fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default().replace(|c: char| !c.is_alphanumeric(), "-")
}

/// The system and its version, for a bug report.
pub fn describe_system() -> String {
    let size = size_of::<OSVERSIONINFOW>() as u32;
    let mut about = OSVERSIONINFOW { dwOSVersionInfoSize: size, ..OSVERSIONINFOW::default() };
    // SAFETY: the structure states its size, and outlives the call.
    unsafe { RtlGetVersion(&mut about) };
    let version = [about.dwMajorVersion, about.dwMinorVersion, about.dwBuildNumber];
    format!("Windows {} {}", version.map(|it| it.to_string()).join("."), std::env::consts::ARCH)
}

pub fn is_executable(path: &Path) -> bool {
    let end = path.extension().unwrap_or_default();
    ["exe", "com", "bat", "cmd"].iter().any(|it| end.eq_ignore_ascii_case(it)) && path.is_file()
}

/// The name decides, so the file need only be there.
pub fn make_executable(path: &Path) -> io::Result<()> {
    path.metadata().map(drop)
}

/// It is to lie in the user's profile, whose permissions it inherits.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// A symbolic link takes a privilege, so a hard link or a copy stands in. That serves only files.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    let (link, file) = (link.as_ref(), link.as_ref().with_file_name(target.as_ref()));
    if file.is_dir() {
        return Err(io::Error::other("a link to a folder cannot be made on Windows"));
    }
    fs::hard_link(&file, link).or_else(|_| {
        let mut content = File::open(&file)?;
        io::copy(&mut content, &mut File::create_new(link)?).map(drop)
    })
}

/// Sets the modification time of a file or folder to now.
pub fn touch(path: &Path) -> io::Result<()> {
    let mut options = File::options();
    options.access_mode(FILE_WRITE_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    options.open(path)?.set_modified(SystemTime::now())
}

/// As [`File::try_lock`], whose lock on Windows would keep others from reading the file. This one is
/// on a byte far past its end, where it still meets those of `std`.
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    let mut place = OVERLAPPED::default();
    place.Anonymous.Anonymous.OffsetHigh = 1 << 16;
    let flags = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
    // SAFETY: the handle is open and not overlapped, so the call is done with `place` on return.
    check(unsafe { LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &mut place) }).map_err(
        |cause| {
            let is_held = is_one_of(&cause, &[ERROR_LOCK_VIOLATION, ERROR_IO_PENDING]);
            if is_held { TryLockError::WouldBlock } else { TryLockError::Error(cause) }
        },
    )
}

/// Tries `change` again for a while if its file is open elsewhere, as a virus scanner keeps a new one.
pub fn patiently<T>(mut change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let deadline = Instant::now() + Duration::from_secs(2);
    loop {
        match change() {
            Err(cause)
                if is_one_of(&cause, &[ERROR_SHARING_VIOLATION, ERROR_ACCESS_DENIED])
                    && Instant::now() < deadline => {}
            outcome => return outcome,
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub(super) fn is_being_written(path: &Path) -> bool {
    let alone =
        File::options().read(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path);
    alone.is_err_and(|cause| is_one_of(&cause, &[ERROR_SHARING_VIOLATION]))
}

fn is_one_of(cause: &io::Error, codes: &[u32]) -> bool {
    cause.raw_os_error().is_some_and(|code| codes.contains(&(code as u32)))
}

/// A file's size, and when it was made and last written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    size: u64,
    times: [Option<SystemTime>; 2],
}

impl Stamp {
    /// When the file was last written or made. A copy keeps the first of those, but not the second.
    pub fn changed(&self) -> SystemTime {
        self.times.into_iter().flatten().max().unwrap_or(SystemTime::UNIX_EPOCH)
    }
}

impl From<&Metadata> for Stamp {
    fn from(file: &Metadata) -> Self {
        Self { size: file.file_size(), times: [file.created().ok(), file.modified().ok()] }
    }
}
