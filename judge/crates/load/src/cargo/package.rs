//! A Cargo package, read from its manifest by cargo's rules. `cargo metadata` would take longer
//! than all else in a run that builds nothing, and once for each of hundreds of packages.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use judge_model::Result;
use judge_process::RealPath;
use toml::{Table, Value};

use crate::files::{file_name, file_stem, list};
use crate::toml_file;

pub struct CargoPackage {
    pub folder: PathBuf,
    pub name: String,
    /// Each binary's name and main file.
    pub binaries: Vec<(String, PathBuf)>,
    /// Whether a new file in `src/bin` would be a binary.
    pub finds_binaries: bool,
    manifest: Value,
    root: OnceLock<PathBuf>,
}

impl CargoPackage {
    /// `None` if the folder has no manifest, or only that of a workspace.
    pub fn at(folder: &Path) -> Result<Option<Self>> {
        let manifest = read(folder)?;
        let Some(name) = text(&manifest, &["package", "name"]) else { return Ok(None) };
        let mut found = Vec::new();
        found.extend(
            Some((name.to_owned(), folder.join("src/main.rs"))).filter(|it| it.1.is_file()),
        );
        for (path, is_folder) in list(&folder.join("src/bin"))? {
            if is_folder && path.join("main.rs").is_file() {
                found.push((file_name(&path), path.join("main.rs")));
            } else if !is_folder && path.extension().is_some_and(|it| it == "rs") {
                found.push((file_stem(&path), path));
            }
        }
        let declared = |target: &Value| {
            let name = text(target, &["name"])?;
            let usual = || found.iter().find(|it| it.0 == name).map(|it| it.1.clone());
            let path = text(target, &["path"]).map(|path| plain(&folder.join(path))).or_else(usual);
            Some((name.to_owned(), path.unwrap_or_else(|| folder.join("src/main.rs"))))
        };
        let mut binaries = Vec::from_iter(items(&manifest, &["bin"]).filter_map(declared));
        let is_2015 = get(&manifest, &["package", "edition"])
            .is_none_or(|edition| edition.as_str() == Some("2015"));
        let finds_binaries = get(&manifest, &["package", "autobins"])
            .and_then(Value::as_bool)
            .unwrap_or(binaries.is_empty() || !is_2015);
        found.retain(|it| {
            finds_binaries && binaries.iter().all(|own| own.0 != it.0 && own.1 != it.1)
        });
        binaries.extend(found);
        let (folder, name) = (folder.to_owned(), name.to_owned());
        Ok(Some(Self { folder, name, binaries, finds_binaries, manifest, root: OnceLock::new() }))
    }

    /// The main file of its library.
    pub fn library(&self) -> Option<PathBuf> {
        let path = text(&self.manifest, &["lib", "path"]).unwrap_or("src/lib.rs");
        Some(self.folder.join(path)).filter(|path| path.exists())
    }

    pub fn has_dependencies(&self) -> bool {
        self.dependencies().next().is_some()
    }

    fn dependencies(&self) -> impl Iterator<Item = (&String, &Value)> {
        let platforms = entries(&self.manifest, &["target"]).map(|(_, platform)| platform);
        platforms.chain([&self.manifest]).flat_map(|it| entries(it, &["dependencies"]))
    }

    /// The folders of the crates that it depends on by path.
    pub fn local_dependencies(&self) -> Vec<PathBuf> {
        let root = self.workspace_root();
        let shared = LazyCell::new(|| read(root).ok());
        let folder = |(name, dependency): (&String, &Value)| match dependency.get("workspace") {
            Some(_) => text(shared.as_ref()?, &["workspace", "dependencies", name, "path"])
                .map(|path| root.join(path)),
            None => text(dependency, &["path"]).map(|path| self.folder.join(path)),
        };
        self.dependencies().filter_map(folder).map(|path| plain(&path)).collect()
    }

    /// The folder that the paths in cargo's messages count from.
    pub fn workspace_root(&self) -> &Path {
        self.root.get_or_init(|| self.find_root())
    }

    fn find_root(&self) -> PathBuf {
        if let Some(path) = text(&self.manifest, &["package", "workspace"]) {
            return plain(&self.folder.join(path));
        }
        let is_root = |folder: &&Path| {
            let Ok(manifest) = read(folder) else { return false };
            let lists = |key| {
                let mut paths = items(&manifest, &["workspace", key]).filter_map(Value::as_str);
                paths.any(|path| self.folder.starts_with(folder.join(path)))
            };
            manifest.get("workspace").is_some() && (lists("members") || !lists("exclude"))
        };
        self.folder.ancestors().find(is_root).unwrap_or(&self.folder).to_owned()
    }

    /// What cargo-compete notes of a binary: the name of its test file, and its URL.
    pub(super) fn compete_entry(&self, binary: &str) -> Option<(&str, Option<&str>)> {
        let mut all = entries(&self.manifest, &["package", "metadata", "cargo-compete", "bin"]);
        // Older versions file it by alias, with the URL in a table.
        let (key, entry) = all.find(|(key, it)| text(it, &["name"]).unwrap_or(key) == binary)?;
        let url = text(entry, &["problem"]).or(text(entry, &["problem", "url"]));
        Some((text(entry, &["alias"]).unwrap_or(key), url))
    }
}

fn read(folder: &Path) -> Result<Value> {
    toml_file::read::<Table>(&folder.join("Cargo.toml")).map(Value::Table)
}

/// Without `..`, so that a file has one name.
fn plain(path: &Path) -> PathBuf {
    let climbs = path.iter().any(|part| part == "..");
    climbs.then(|| path.real_path().ok()).flatten().unwrap_or_else(|| path.components().collect())
}

fn get<'a>(value: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(value, |value, key| value.get(key))
}

fn text<'a>(value: &'a Value, keys: &[&str]) -> Option<&'a str> {
    get(value, keys)?.as_str()
}

fn items<'a>(value: &'a Value, keys: &[&str]) -> impl Iterator<Item = &'a Value> + use<'a> {
    get(value, keys).and_then(Value::as_array).into_iter().flatten()
}

fn entries<'a>(
    value: &'a Value,
    keys: &[&str],
) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    get(value, keys).and_then(Value::as_table).into_iter().flatten()
}
