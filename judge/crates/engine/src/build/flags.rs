//! What a compiler's flags and variables lead it to, which it may not report having read.

use std::path::{Path, PathBuf};

use judge_model::{Input, Inputs};
use judge_process::Execution;

use super::sources::list;

const SEARCH_PATHS: [&str; 4] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"];
/// Those that cargo reads, first to last, each with what separates its flags.
const RUSTFLAGS: [(&str, &str); 3] =
    [("CARGO_ENCODED_RUSTFLAGS", "\x1f"), ("RUSTFLAGS", " "), ("CARGO_BUILD_RUSTFLAGS", " ")];
/// Under LTO a library would otherwise hold only bitcode, which a loose file cannot be linked to.
const OUR_RUSTFLAGS: [&str; 2] = ["--cfg=ONLINE_JUDGE", "-Clinker-plugin-lto=no"];

/// The files and folders that `words` and the search paths name, as in `-L/lib` or `@flags.txt`.
/// A relative name counts from `folder`, if the compiler runs in one.
pub fn named<'a>(words: impl Iterator<Item = &'a String>, folder: Option<&Path>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = Vec::new();
    for piece in words.flat_map(|word| word.split([',', '=']).chain([word.as_str()])) {
        let options = ["-I", "-L", "-B", "@", "-isystem", "-iquote", "-idirafter"];
        paths.push(options.iter().find_map(|it| piece.strip_prefix(it)).unwrap_or(piece).into());
    }
    for list in SEARCH_PATHS.into_iter().filter_map(std::env::var_os) {
        paths.extend(std::env::split_paths(&list));
    }
    let paths = paths.into_iter().filter(|path| !path.as_os_str().is_empty());
    let paths = paths.map(|path| folder.unwrap_or(Path::new("")).join(path));
    paths.filter(|path| path.is_absolute() && path.exists()).collect()
}

/// The `named` files, and what a linker may take from the `named` folders.
pub fn inputs(named: &[PathBuf]) -> Inputs {
    let is_library = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        name.split('.')
            .skip(1)
            .any(|end| "a o so dylib lib dll rlib jar".split(' ').any(|it| it == end))
    };
    let folders = named.iter().map(PathBuf::as_path).chain([Path::new("/usr/local/lib")]);
    let mut files: Vec<PathBuf> = folders.flat_map(list).filter(is_library).collect();
    files.extend(named.iter().filter(|path| path.is_file()).cloned());
    files.sort();
    files.into_iter().map(Input::Stamp).collect()
}

/// Cargo's config files for a workspace.
pub struct CargoConfig(Vec<toml::Value>);

impl CargoConfig {
    pub fn read(root: &Path) -> Self {
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        let folders = root.ancestors().map(|folder| folder.join(".cargo")).chain(home);
        let files = folders.flat_map(|it| ["config", "config.toml"].map(|name| it.join(name)));
        // One that is broken is for cargo to report.
        Self(files.flat_map(std::fs::read_to_string).flat_map(|it| toml::from_str(&it)).collect())
    }

    /// Cargo notices a changed flag, but not a change in a file that a flag names.
    pub fn inputs(&self, root: &Path) -> Inputs {
        let variables = RUSTFLAGS.iter().map(|it| it.0).chain(["RUSTC", "RUSTC_WRAPPER"]);
        let mut texts: Vec<String> = variables.flat_map(std::env::var).collect();
        let mut values: Vec<&toml::Value> = self.0.iter().collect();
        while let Some(value) = values.pop() {
            texts.extend(value.as_str().map(str::to_owned));
            values.extend(value.as_array().into_iter().flatten());
            values.extend(value.as_table().into_iter().flat_map(toml::Table::values));
        }
        let words = texts.iter().flat_map(|it| it.split([' ', '\x1f']).chain(it.split('\x1f')));
        let words: Vec<String> = words.map(str::to_owned).collect();
        inputs(&named(words.iter(), Some(root)))
    }

    pub fn names_a_target(&self) -> bool {
        let in_file =
            |it: &toml::Value| it.get("build").is_some_and(|it| it.get("target").is_some());
        std::env::var_os("CARGO_BUILD_TARGET").is_some() || self.0.iter().any(in_file)
    }

    /// Cargo takes flags from only the first place that has any, so ours must join the user's.
    pub fn add_our_flags(&self, execution: Execution) -> Execution {
        let in_build =
            self.0.iter().any(|it| it.get("build").is_some_and(|it| it.get("rustflags").is_some()));
        let set = RUSTFLAGS.into_iter().find(|(name, _)| std::env::var_os(name).is_some());
        let stack = judge_process::stack_link_flag().map(|flag| format!("-Clink-arg={flag}"));
        let ours = Vec::from_iter(OUR_RUSTFLAGS.into_iter().chain(stack.as_deref()));
        let Some((name, separator)) = set.or(in_build.then_some(RUSTFLAGS[2])) else {
            let flags = ours.join("','");
            return execution.args([format!("--config=target.'cfg(all())'.rustflags=['{flags}']")]);
        };
        let theirs = std::env::var(name).ok().filter(|flags| !flags.is_empty());
        let flags: Vec<&str> = theirs.as_deref().into_iter().chain(ours).collect();
        execution.env(name, flags.join(separator))
    }
}
