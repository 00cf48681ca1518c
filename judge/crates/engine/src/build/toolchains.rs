//! Where compilers and runtimes are installed, which the sandbox lets their programs read.
//!
//! It goes by the user's own variables. A path in `judge.toml` may be a stranger's, and opens nothing
//! outside `/opt` and `/usr`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use judge_process::{RealPath, is_executable, locate, tool_home};

use super::sources::list;

/// What compilers and scripts start, beside the programs of the language table.
pub const USUAL: [&str; 9] =
    ["gcc", "g++", "clang", "clang++", "ld", "make", "cargo", "python", "bash"];

/// How the names in `/etc` begin that hold the settings of runtimes and linkers.
const IN_ETC: [&str; 8] =
    ["java", "mono", "python", "pypy", "clang", "ld.so.conf", "crypto-policies", "nodejs"];
const SEARCH_PATHS: &str =
    "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH PYTHONPATH NODE_PATH JAVA_HOME GOROOT";

/// The settings and libraries that any runtime may look for.
pub static LIBRARIES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let is_wanted = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        IN_ETC.iter().any(|start| name.starts_with(start))
    };
    let mut paths = Vec::from_iter(list(Path::new("/etc")).filter(is_wanted));
    // Node.js does not start without it.
    paths.extend(["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"].map(PathBuf::from));
    paths.extend(tool_home("PYTHONUSERBASE", ".local").map(|base| base.join("lib")));
    for list in SEARCH_PATHS.split(' ').filter_map(std::env::var_os) {
        paths.extend(std::env::split_paths(&list).filter(|path| path.is_absolute()));
    }
    paths.retain(|path| path.exists());
    paths
});

/// What the program `name` needs in order to start.
pub fn installation(name: &str) -> Vec<PathBuf> {
    let Some(found) = locate(name) else { return Vec::new() };
    let real = found.real_path().unwrap_or_else(|_| found.clone());
    let is_public = ["/opt", "/usr"].iter().any(|it| real.starts_with(it)) && is_executable(&real);
    let ways = match name.contains('/') {
        false => vec![found, real],
        true => Vec::from_iter(is_public.then_some(real)),
    };
    let mut paths = Vec::new();
    for way in ways {
        if way.with_file_name("rustup").exists() {
            paths.push(way.with_file_name("rustup"));
            paths.extend(tool_home("RUSTUP_HOME", ".rustup"));
        }
        paths.push(prefix(&way).map_or(way.clone(), Path::to_owned));
    }
    // Every program may read these anyway, and each path costs time on every run.
    paths.retain(|path| !path.starts_with("/usr/bin") && !path.starts_with("/usr/lib"));
    paths
}

/// The folder above `bin`, if that is one installation and holds nothing else.
fn prefix(executable: &Path) -> Option<&Path> {
    let (folder, home) = (executable.parent()?, std::env::home_dir().unwrap_or_default());
    let prefix = folder.parent()?;
    let is_shared = home.join(".local").starts_with(prefix)
        || ["/usr/local", "/opt"].iter().any(|it| Path::new(it).starts_with(prefix));
    let has_libraries = ["lib", "libexec", "pkg"].iter().any(|it| prefix.join(it).is_dir());
    let is_installed = folder.ends_with("shims") || (folder.ends_with("bin") && has_libraries);
    (is_installed && !is_shared).then_some(prefix)
}
