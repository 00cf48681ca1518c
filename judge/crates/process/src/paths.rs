//! Where programs and the judge's own caches are.

use std::path::{Path, PathBuf, absolute};

/// Finds a program as a shell would. Links stay unresolved: rustup and venvs go by the name.
pub fn locate(program: impl AsRef<Path>) -> Option<PathBuf> {
    let program = program.as_ref();
    // A path need not be executable here: starting it says why it cannot run.
    if program.components().count() > 1 {
        return absolute(program).ok().filter(|path| path.is_file());
    }
    absolute(which::which(program).ok()?).ok()
}

/// The judge's folder of caches outside any workspace.
pub fn cache_folder() -> PathBuf {
    let variable = |name| std::env::var_os(name).and_then(|path| absolute(path).ok());
    let home = variable("HOME").map(|home| home.join(".cache"));
    variable("XDG_CACHE_HOME").or(home).unwrap_or_else(|| PathBuf::from("target")).join("judge")
}

/// A tool's own folder: the one that `variable` names, or else `usual` in the home folder.
pub fn tool_home(variable: &str, usual: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).and_then(|path| absolute(path).ok());
    named.or_else(|| Some(std::env::home_dir()?.join(usual)))
}
