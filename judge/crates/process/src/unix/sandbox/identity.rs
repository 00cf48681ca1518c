//! Makes `RLIMIT_NPROC` a limit on one run, and takes root's powers away.
//!
//! The kernel counts processes by user and user namespace, and never holds root to the limit. So
//! root's launcher becomes a user that nobody else is, and any other moves into a namespace.

use std::ffi::{CString, c_ulong};
use std::hash::{BuildHasher, RandomState};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::{fs, io};

use rustix::process::{Resource, Rlimit, getegid, geteuid, getrlimit, setrlimit};

use super::calls::checked;

/// The start of 2^24 user ids that lie above those of people and of containers.
const UNUSED_IDS: u32 = 0x7100_0000;
/// Only the launcher has this one, to give a build its folder.
const CAP_CHOWN: u32 = 0;
/// Root's files must stay within reach. Landlock still decides which.
const CAP_DAC_OVERRIDE: u32 = 1;
const CAP_SETPCAP: u32 = 8;
const OF_ROOT: u32 = 1 << CAP_CHOWN | 1 << CAP_DAC_OVERRIDE;
/// On Ubuntu, a new namespace would put the launcher under other rules.
const RESTRICTED: &str = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

/// Whose processes count against a run's limit.
pub enum Count {
    Own,
    /// All the user's, where no namespace can be made.
    Shared,
}

impl Count {
    /// At most how many are counted that are not the run's.
    pub fn others(&self) -> u64 {
        match self {
            Self::Own => 1,
            Self::Shared => rustix::system::sysinfo().procs.into(),
        }
    }
}

pub fn assume() -> io::Result<Count> {
    let is_replaced = geteuid().is_root() && replace_root()?;
    let count = if is_replaced || enter_namespace()? { Count::Own } else { Count::Shared };
    keep_capabilities(if is_replaced { OF_ROOT } else { 0 })?;
    if is_replaced {
        let raise = libc::PR_CAP_AMBIENT_RAISE as c_ulong;
        control(libc::PR_CAP_AMBIENT, raise, CAP_DAC_OVERRIDE.into())?;
    }
    if !is_held_to_the_limit()? {
        return Err(io::Error::other("root has no such limit, and may not become another user"));
    }
    Ok(count)
}

/// Whether this root may become another user.
fn replace_root() -> io::Result<bool> {
    let user = UNUSED_IDS + (RandomState::new().hash_one(0) as u32 >> 8);
    control(libc::PR_SET_KEEPCAPS, 1, 0)?;
    // SAFETY: the call takes no pointer, and the launcher has one thread.
    if unsafe { libc::setresuid(user, user, user) } != 0 {
        return Ok(false);
    }
    // Or `access` would answer as if for a user with no capability.
    keep_capabilities(OF_ROOT | 1 << CAP_SETPCAP)?;
    control(libc::PR_SET_SECUREBITS, libc::SECBIT_NO_SETUID_FIXUP as c_ulong, 0).map(|()| true)
}

/// A build script must own the files that were copied for it, to make one executable. Only root's
/// launcher is another user than the judge. `key` lets the call through the filter.
pub fn take_over(folder: &Path, key: u64) {
    let user = geteuid().as_raw();
    let entries = walkdir::WalkDir::new(folder).into_iter().take_while(|_| user >= UNUSED_IDS);
    let paths = entries.flatten().map(|entry| entry.into_path().into_os_string().into_vec());
    for path in paths.flat_map(CString::new) {
        let (here, flags) = (libc::AT_FDCWD, libc::AT_SYMLINK_NOFOLLOW);
        // SAFETY: the path is a C string that outlives the call.
        unsafe { libc::syscall(libc::SYS_fchownat, here, path.as_ptr(), user, -1, flags, key) };
    }
}

/// Whether there is one to be had.
fn enter_namespace() -> io::Result<bool> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    // SAFETY: the call takes no pointer.
    let enter = || unsafe { libc::unshare(libc::CLONE_NEWUSER) } == 0;
    if user == 0 || fs::read(RESTRICTED).is_ok_and(|it| it.starts_with(b"1")) || !enter() {
        return Ok(false);
    }
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    Ok(true)
}

/// Drops all but the capabilities whose bits are set.
fn keep_capabilities(kept: u32) -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    let (header, sets) = ([VERSION_3, 0], [kept, kept, kept & 1 << CAP_DAC_OVERRIDE, 0, 0, 0]);
    // SAFETY: these are the kernel's header and its two triples of sets, and they outlive the call.
    checked(unsafe { libc::syscall(libc::SYS_capset, header.as_ptr(), sets.as_ptr()) })
}

fn control(option: libc::c_int, first: c_ulong, second: c_ulong) -> io::Result<()> {
    // SAFETY: none of the options that are used here takes a pointer.
    checked(unsafe { libc::prctl(option, first, second, 0 as c_ulong, 0 as c_ulong) }.into())
}

/// Tries it, since a container's root may or may not be the machine's.
fn is_held_to_the_limit() -> io::Result<bool> {
    let own = getrlimit(Resource::Nproc);
    setrlimit(Resource::Nproc, Rlimit { current: Some(0), ..own })?;
    // SAFETY: the launcher has one thread, the child only exits, and a null status is allowed.
    let is_held = unsafe {
        match libc::fork() {
            0 => libc::_exit(0),
            ..0 => true,
            child => {
                libc::waitpid(child, std::ptr::null_mut(), 0);
                false
            }
        }
    };
    setrlimit(Resource::Nproc, own)?;
    Ok(is_held)
}
