//! Where programs and the judge's own caches are.

use std::io;
use std::path::{Path, PathBuf, absolute};

/// What to try on Windows for a name that the language table has from Unix. There `python3` is
/// often a stub that leads to the Store, and MinGW may come without `cc`.
const WINDOWS_NAMES: [(&str, &[&str]); 4] = [
    ("python3", &["py", "python", "python3"]),
    ("pypy3", &["pypy3", "pypy"]),
    ("cc", &["gcc", "cc", "clang"]),
    ("c++", &["g++", "c++", "clang++"]),
];

/// To be used in place of `canonicalize`.
pub trait RealPath {
    /// Absolute and with no link in it. On Windows it has no `\\?\`, which compilers choke on and
    /// which no other path would equal; `std` puts that back where a path is too long without it.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        let path = self.canonicalize()?;
        Ok(match path.to_str().and_then(|it| it.strip_prefix(r"\\?\")) {
            Some(rest) if rest.starts_with(r"UNC\") => format!(r"\{}", &rest[3..]).into(),
            Some(rest) if rest.get(1..3) == Some(r":\") => rest.into(),
            _ => path,
        })
    }
}

/// Finds a program as a shell would. Links stay unresolved: rustup and venvs go by the name.
pub fn locate(program: impl AsRef<Path>) -> Option<PathBuf> {
    let program = program.as_ref();
    // A path need not be executable here: starting it says why it cannot run.
    if program.components().count() > 1 {
        let path = absolute(program).ok()?;
        let mut with_suffix = path.clone().into_os_string();
        with_suffix.push(std::env::consts::EXE_SUFFIX);
        return [with_suffix.into(), path].into_iter().find(|it: &PathBuf| it.is_file());
    }
    let others = WINDOWS_NAMES.iter().find(|(name, _)| cfg!(windows) && program == Path::new(name));
    if let Some((_, names)) = others {
        return absolute(names.iter().find_map(|name| which::which(name).ok())?).ok();
    }
    absolute(which::which(program).ok()?).ok()
}

/// The judge's folder of caches outside any workspace.
pub fn cache_folder() -> PathBuf {
    let variable = |name| std::env::var_os(name).and_then(|path| absolute(path).ok());
    let home = match cfg!(windows) {
        true => variable("LOCALAPPDATA"),
        false => variable("HOME").map(|home| home.join(".cache")),
    };
    variable("XDG_CACHE_HOME").or(home).unwrap_or_else(|| PathBuf::from("target")).join("judge")
}

/// A tool's own folder: the one that `variable` names, or else `usual` in the home folder.
pub fn tool_home(variable: &str, usual: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).and_then(|path| absolute(path).ok());
    named.or_else(|| Some(std::env::home_dir()?.join(usual)))
}
