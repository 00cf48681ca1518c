//! What a build or a verdict depends on. Caches, `--changed`, shards and `watch` all go by this.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub type Inputs = Vec<Input>;

/// A path only says where to look: equal content in two places is the same input.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Input {
    /// The digest of settings, commands and the like.
    Value(String),
    /// The content of a file, or that there is none.
    File(PathBuf),
    /// The names and content of all files below a folder.
    Folder(PathBuf),
    /// The identity, size and times of a file or folder, where its content is too much to read.
    Stamp(PathBuf),
    /// Every environment variable, but for those that only tell one terminal from another.
    Environment,
    /// The value of an environment variable, or that it is not set.
    Variable(String),
    /// There may be more than is listed, so nothing that came of these inputs is reused.
    Unknown,
}

impl Input {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Folder(path) | Self::Stamp(path) => Some(path),
            _ => None,
        }
    }
}
