//! Reads a workspace, a test folder or a package into [`Problem`](judge_model::Problem)s.

pub mod archive;
mod cache;
mod cases;
mod config;
mod digest;
mod groups;
mod id;
mod kattis;
mod layouts;
mod library_checker;
mod luogu;
mod package;
mod polygon;
mod settings;
pub mod store;
mod workspace;

use std::path::Path;

use judge_model::{FileContext, Result, Warnings, text};

pub use cache::{Cache, lock, state_folder};
pub use cases::{cases_in, is_clutter};
pub use digest::{Digest, files_below};
pub use id::check_id;
pub use kattis::admit;
pub use layouts::{Download, foreign_cases};
pub use package::Package;
pub use settings::{FloatTolerance, Settings, Size, TimeLimit, existing};
pub use workspace::Workspace;

/// Reads a config or source file, however the editor saved it.
pub fn read_text(path: &Path) -> Result<String> {
    text::of_file(path, &std::fs::read(path).on("read", path)?)
}
