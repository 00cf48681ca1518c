//! The Landlock rules of a run. They also keep it from signalling or inspecting other processes.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::path::Path;

use judge_model::text::shown;
use linux_raw_sys::landlock::{
    LANDLOCK_ACCESS_FS_EXECUTE as EXECUTE, LANDLOCK_ACCESS_FS_IOCTL_DEV as CONTROL_DEVICE,
    LANDLOCK_ACCESS_FS_MAKE_DIR as MAKE_FOLDER, LANDLOCK_ACCESS_FS_MAKE_REG as MAKE_FILE,
    LANDLOCK_ACCESS_FS_READ_DIR as LIST, LANDLOCK_ACCESS_FS_READ_FILE as READ_FILE,
    LANDLOCK_ACCESS_FS_REFER as MOVE, LANDLOCK_ACCESS_FS_REMOVE_DIR as REMOVE_FOLDER,
    LANDLOCK_ACCESS_FS_REMOVE_FILE as REMOVE_FILE, LANDLOCK_ACCESS_FS_TRUNCATE as TRUNCATE,
    LANDLOCK_ACCESS_FS_WRITE_FILE as CHANGE_FILE, LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET,
    LANDLOCK_SCOPE_SIGNAL, landlock_path_beneath_attr, landlock_rule_type, landlock_ruleset_attr,
};
use rustix::fs::{FileType, Mode, OFlags};
use rustix::io::Errno;

use super::calls::checked;
use crate::runner::Confinement;

type Rights = u32;

/// Each right up to the last that version 6 has. What no rule grants of these is denied.
const ALL: Rights = CONTROL_DEVICE | (CONTROL_DEVICE - 1);
const READ: Rights = READ_FILE | LIST | EXECUTE;
const WRITE_FILE: Rights = CHANGE_FILE | TRUNCATE;
/// No symbolic links or named pipes: the judge reads what a program leaves, and would follow them.
const WRITE: Rights =
    READ | WRITE_FILE | MAKE_FILE | MAKE_FOLDER | REMOVE_FILE | REMOVE_FOLDER | MOVE;

/// Runtimes read their own files in `/proc`, and a rule cannot name a process that is yet to start.
const READ_ONLY: [&str; 4] = ["/proc", "/dev/zero", "/dev/random", "/dev/urandom"];

/// What each version of Landlock lets us do, and the first Linux to have it.
const VERSIONS: [(libc::c_long, &str, &str); 4] = [
    (1, "hide files", "5.13"),
    (3, "stop a program from emptying files", "6.2"),
    (5, "stop a program from controlling devices", "6.10"),
    (6, "stop signals to other processes", "6.12"),
];

/// The rules that every run has, with their files open.
pub struct Files(Vec<(OwnedFd, Rights)>);

impl Files {
    pub fn new() -> io::Result<Self> {
        // SAFETY: with this flag, which asks for the version, the pointer must be null.
        let version =
            unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, 1) };
        if let Some(lack) = lack(version) {
            return Err(io::Error::other(lack));
        }
        let shared = crate::sandbox::shared_paths();
        let wanted = (shared.iter().map(|path| (path.as_os_str(), READ)))
            .chain(READ_ONLY.map(|path| (path.as_ref(), READ_FILE)))
            .chain([("/dev/null".as_ref(), READ_FILE | WRITE_FILE)]);
        let (mut rules, mut seen) = (Vec::new(), Vec::new());
        for (path, rights) in wanted {
            // Each rule costs time on every run, and `/bin` is often `/usr/bin`.
            let real = Path::new(path).canonicalize().ok();
            if !seen.contains(&real) {
                seen.push(real);
                rules.extend(open(path, rights)?);
            }
        }
        Ok(Self(rules))
    }

    pub fn rules(&self, confinement: &Confinement, streams: &[OwnedFd; 3]) -> io::Result<OwnedFd> {
        let ruleset = empty_ruleset().map_err(refused)?;
        let allow = |file: BorrowedFd, rights| add_rule(&ruleset, file, rights).map_err(refused);
        for (file, rights) in &self.0 {
            allow(file.as_fd(), *rights)?;
        }
        // For `/dev/stdin` and its kin. A pipe needs no rule, and can have none.
        for (stream, rights) in streams.iter().zip([READ_FILE, WRITE_FILE, WRITE_FILE]) {
            if matches!(kind(stream)?, FileType::RegularFile | FileType::CharacterDevice) {
                _ = allow(stream.as_fd(), rights);
            }
        }
        let lists = [
            (std::slice::from_ref(&confinement.home), WRITE),
            (&confinement.writable, WRITE),
            (&confinement.readable, READ),
            (&confinement.listable, LIST),
        ];
        for (paths, rights) in lists {
            for path in paths {
                if let Some((file, rights)) = open(path, rights)? {
                    allow(file.as_fd(), rights)?;
                }
            }
        }
        Ok(ruleset)
    }
}

fn empty_ruleset() -> io::Result<OwnedFd> {
    let handled = landlock_ruleset_attr {
        handled_access_fs: ALL.into(),
        handled_access_net: 0,
        scoped: (LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET | LANDLOCK_SCOPE_SIGNAL).into(),
    };
    let size = size_of_val(&handled);
    // SAFETY: the pointer is to `size` bytes, which outlive the call.
    let fd =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, &raw const handled, size, 0) };
    // SAFETY: the call has succeeded, so this is a new descriptor that nothing else owns.
    checked(fd).map(|()| unsafe { OwnedFd::from_raw_fd(fd as RawFd) })
}

fn add_rule(ruleset: &OwnedFd, file: BorrowedFd, rights: Rights) -> io::Result<()> {
    let rule =
        landlock_path_beneath_attr { allowed_access: rights.into(), parent_fd: file.as_raw_fd() };
    let kind = landlock_rule_type::LANDLOCK_RULE_PATH_BENEATH as u32;
    // SAFETY: the pointer is to a rule of this kind, which outlives the call.
    checked(unsafe {
        libc::syscall(libc::SYS_landlock_add_rule, ruleset.as_raw_fd(), kind, &raw const rule, 0)
    })
}

fn refused(cause: io::Error) -> io::Error {
    super::unenforced("make its rules for files", cause)
}

/// The first rule that this `version` of Landlock cannot enforce, as a sentence.
fn lack(version: libc::c_long) -> Option<String> {
    let (needed, rule, linux) = VERSIONS.into_iter().find(|(needed, ..)| version < *needed)?;
    let cause = match needed {
        1 => "Landlock is missing from this kernel, is turned off, or is blocked by a container"
            .to_owned(),
        _ => format!("that takes Landlock {needed} (Linux {linux}), and this kernel has {version}"),
    };
    Some(format!("the sandbox cannot {rule} here: {cause}"))
}

/// The file with those of `rights` that its kind can have, or `None` if it is out of our own reach.
fn open(path: &OsStr, rights: Rights) -> io::Result<Option<(OwnedFd, Rights)>> {
    let mut flags = OFlags::PATH | OFlags::CLOEXEC;
    flags.set(OFlags::NOFOLLOW, rights == WRITE);
    let file = match rustix::fs::open(path, flags, Mode::empty()) {
        Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS | Errno::LOOP) => return Ok(None),
        file => file?,
    };
    let rights = match kind(&file)? {
        FileType::Directory => rights,
        FileType::Symlink => {
            let link = shown(Path::new(path));
            return Err(io::Error::other(format!(
                "the sandbox writes through no link, as {link} is"
            )));
        }
        _ => rights & (READ_FILE | WRITE_FILE | EXECUTE),
    };
    Ok((rights != 0).then_some((file, rights)))
}

fn kind(file: &OwnedFd) -> io::Result<FileType> {
    Ok(FileType::from_raw_mode(rustix::fs::fstat(file)?.st_mode))
}

#[cfg(test)]
mod tests {
    use super::lack;

    #[test]
    fn an_older_kernel_is_refused_with_the_first_rule_that_it_lacks() {
        assert!(lack(-1).unwrap().contains("cannot hide files here: Landlock is missing"));
        assert!(lack(2).unwrap().contains("emptying files"));
        assert!(
            lack(5).unwrap().contains("signals to other processes here: that takes Landlock 6")
        );
        assert_eq!((lack(6), lack(11)), (None, None));
    }
}
