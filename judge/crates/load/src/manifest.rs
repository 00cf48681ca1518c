//! What every package format does with a path or a feature that its manifest names.

use std::fmt;
use std::path::{Path, PathBuf};

use judge_model::text::{escape, shown};
use judge_model::{Error, Result};

use crate::archive;

/// Refuses what would change verdicts, and is not supported.
pub fn unsupported(feature: impl fmt::Display, place: &Path) -> Error {
    Error::new(format!("{feature} is not supported"))
        .help("verdicts could be wrong without it, so use the format's own tools for this package")
        .at(shown(place))
}

/// A path that a manifest gives, below `root`.
pub fn below(root: &Path, path: &str) -> Result<PathBuf> {
    let inside = archive::inside(Path::new(&path.replace('\\', "/")));
    inside.map(|path| root.join(path)).ok_or_else(|| {
        Error::new(format!("`{}` leads outside the package", escape(path)))
            .help("give a path that counts from the package's folder")
    })
}
