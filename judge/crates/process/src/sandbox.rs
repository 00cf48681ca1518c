//! Whether programs are confined, and to what. A system's `Runner` enforces it.
//!
//! The switch is one for the whole process and cannot be turned off, so no caller can forget it:
//! once it is on, an [`Execution`] gets only what it asks for.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{PoisonError, RwLock};

use judge_model::text::shown;
use judge_model::{Error, FileContext, Result};

use crate::execution::Execution;
use crate::runner::Confinement;

/// Lists further files and folders that every program may read. It is a variable and no key of
/// `judge.toml`, which may be a stranger's.
const FURTHER: &str = "JUDGE_SANDBOX_READ";

/// Not all of `/usr`, since containers keep their work in `/usr/src`.
const SYSTEM: &str = "
    /bin /sbin /lib /lib32 /lib64 /nix/store /gnu/store /etc/ld.so.cache
    /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/include /usr/share
    /usr/local/bin /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/include
    /usr/local/share /sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage";

static IS_ON: AtomicBool = AtomicBool::new(false);
/// By real path, each answer file and each folder above one, with such an answer.
static HIDDEN: RwLock<BTreeMap<PathBuf, PathBuf>> = RwLock::new(BTreeMap::new());

/// From now on, every program runs in the sandbox or not at all.
pub fn confine() {
    IS_ON.store(true, SeqCst);
}

pub fn is_confined() -> bool {
    IS_ON.load(SeqCst)
}

/// Has the sandbox refuse to run a program whose own files would take in one of `answers`.
pub fn hide_answers(answers: &mut dyn Iterator<Item = &Path>) -> Result<()> {
    if !is_confined() {
        return Ok(());
    }
    let mut hidden = HIDDEN.write().unwrap_or_else(PoisonError::into_inner);
    let mut folders = BTreeMap::new();
    for answer in answers {
        let real = match (answer.parent(), answer.file_name(), answer.symlink_metadata()) {
            (Some(folder), Some(name), Ok(about)) if about.is_file() => {
                let real = folders.entry(folder).or_insert_with(|| folder.canonicalize().ok());
                real.as_ref().map(|folder| folder.join(name))
            }
            _ => None,
        };
        let real = real.or_else(|| answer.canonicalize().ok().filter(|it| it.is_file()));
        for path in real.iter().flat_map(|real| real.ancestors()) {
            if hidden.insert(path.to_owned(), answer.to_owned()).is_some() {
                break;
            }
        }
    }
    drop(hidden);
    shared_paths().iter().try_for_each(|path| check_hidden(path))
}

fn check_hidden(readable: &Path) -> Result<()> {
    let Ok(real) = readable.canonicalize() else { return Ok(()) };
    let hidden = HIDDEN.read().unwrap_or_else(PoisonError::into_inner);
    let Some(answer) = hidden.get(&real) else { return Ok(()) };
    let (answer, readable) = (shown(answer), shown(readable));
    let cause = match real.is_dir() {
        true => format!("a program must read {readable}, which holds it"),
        false => "it is among a program's own files".to_owned(),
    };
    Err(Error::new(format!("the sandbox cannot hide {answer}: {cause}"))
        .help("keep the cases apart from programs and their libraries"))
}

/// What every program may read.
pub fn shared_paths() -> Vec<PathBuf> {
    let lists = [FURTHER, "LD_LIBRARY_PATH"].into_iter().filter_map(std::env::var_os);
    let mut paths = Vec::from_iter(SYSTEM.split_whitespace().map(PathBuf::from));
    for list in lists {
        let named = std::env::split_paths(&list);
        paths.extend(named.filter_map(|path| std::path::absolute(path).ok()));
    }
    paths
}

/// The sandbox for `execution`, whose scratch folder is `home`.
pub fn confinement(execution: &Execution, home: &Path, is_build: bool) -> Result<Confinement> {
    if cfg!(any(not(target_os = "linux"), feature = "posix-backend")) {
        return Err(Error::new(
            "the sandbox needs Linux, whose Landlock and seccomp it is made of",
        )
        .help("leave out --sandbox, and `sandbox` in judge.toml, or use a virtual machine"));
    }
    let access = &execution.access;
    for path in access.readable.iter().chain(&execution.attached_files) {
        check_hidden(path)?;
    }
    for file in access.writable.iter().filter(|it| it.symlink_metadata().is_err()) {
        File::create_new(file).on("create", file)?;
    }
    // The launcher may be in another folder by now.
    let listed = |paths: &mut dyn Iterator<Item = &PathBuf>| {
        let paths = paths.filter_map(|path| std::path::absolute(path).ok());
        Vec::from_iter(BTreeSet::from_iter(paths.map(OsString::from)))
    };
    let executable = PathBuf::from(&execution.words[0]);
    let executable = Some(&executable).filter(|it| it.is_file());
    let mut readable = access.readable.iter().chain(&execution.case_files).chain(executable);
    Ok(Confinement {
        home: home.into(),
        readable: listed(&mut readable),
        listable: listed(&mut access.listable.iter()),
        writable: listed(&mut access.writable.iter()),
        is_build,
    })
}

/// What to add if the sandbox is on, and a program's last words read like its doing.
pub fn sandbox_hint(said: &str) -> Option<&'static str> {
    let causes: [(&[&str], _); 3] = [
        (
            &["File too large", "File size limit exceeded", "SIGXFSZ"],
            "the sandbox may be the cause: it limits the size of files",
        ),
        (
            &["Resource temporarily unavailable", "can't start new thread", "Cannot fork"],
            "the sandbox may be the cause: it limits the number of processes and threads",
        ),
        (
            &[
                "Permission denied",
                "permission denied",
                "Operation not permitted",
                "operation not permitted",
                "AccessDenied",
                "UnauthorizedAccess",
                "SIGSYS",
            ],
            "the sandbox may be the cause: it allows no network, and only the program's own files \
             (JUDGE_SANDBOX_READ lists more to read)",
        ),
    ];
    let is_said = |(signs, _): &(&[&str], _)| signs.iter().any(|sign| said.contains(sign));
    is_confined().then(|| causes.into_iter().find(is_said))?.map(|(_, hint)| hint)
}
