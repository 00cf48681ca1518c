//! Every write to the user's tree: whole or not at all, and never over a file that
//! the judge did not make.

mod cases;
mod file;
mod folder;
mod history;
mod inputs;
mod package;
mod planned;

pub use cases::{CaseFolder, Name, Saved, check_name};
pub use file::{Staged, commit, create_all, date_before, replace};
pub use folder::StagedFolder;
pub use history::{Bests, RunHistory, StoredCase, StoredRun};
pub use inputs::Data;
pub use package::{Content, Entries, StagedPackage, is_zip};
pub use planned::{Made, PlannedCases, Presence};
