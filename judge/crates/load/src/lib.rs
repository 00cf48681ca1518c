//! Reads a workspace, a test folder or a package into [`Problem`](judge_model::Problem)s.

pub mod archive;
mod cache;
mod cases;
mod choice;
mod config;
mod digest;
mod files;
mod groups;
mod id;
pub mod ignored;
mod kattis;
mod languages;
mod library_checker;
mod loose;
mod manifest;
mod package;
mod polygon;
mod settings;
pub mod store;
mod template;
mod toml_file;
mod workspace;
mod yaml;

pub use cache::{Cache, lock, state_folder};
pub use cases::cases_in;
pub use choice::Choice;
pub use digest::{Digest, files_below};
pub use files::read_text;
pub use id::check_id;
pub use kattis::admit;
pub use languages::{Extensions, language_table};
pub use loose::{Download, foreign_cases};
pub use package::Package;
pub use settings::{FloatTolerance, Settings, Size, TimeLimit, existing};
pub use template::Heading;
pub use workspace::Workspace;
