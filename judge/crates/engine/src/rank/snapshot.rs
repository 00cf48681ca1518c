//! A solution's source files at one moment.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use judge_model::{Bytes, Input, Source};
use judge_process::RealPath;

use crate::build::Builder;

/// A larger file is data or a compiled program, and would swell the history.
const LARGEST: Bytes = Bytes::mib(16);

#[derive(Default, PartialEq)]
pub struct Snapshot {
    pub main: Option<String>,
    /// By path from the workspace's root. What lies elsewhere is below `outside/`.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Snapshot {
    /// With the modules, headers and library that it uses. A command has no source.
    pub fn of(source: &Source, root: &Path, builder: &Builder) -> Self {
        let Some(main) = source.path() else { return Self::default() };
        let root = root.real_path().unwrap_or_else(|_| root.to_owned());
        let name = |path: &Path| {
            let path = path.real_path().ok()?;
            let parts = path.components().filter(|it| matches!(it, Component::Normal(_)));
            let outside = || Path::new("outside").join(PathBuf::from_iter(parts));
            let inside = path.strip_prefix(&root).map(Path::to_owned);
            Some(inside.unwrap_or_else(|_| outside()).to_string_lossy().into_owned())
        };
        let read = |input: Input| {
            let Input::File(path) = input else { return None };
            path.metadata().ok().filter(|it| it.is_file() && it.len() <= LARGEST.0)?;
            Some((name(&path)?, fs::read(&path).ok()?))
        };
        let files = BTreeMap::from_iter(builder.inputs_of(source).into_iter().filter_map(read));
        Self { main: name(main).filter(|name| files.contains_key(name)), files }
    }
}
