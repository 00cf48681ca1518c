//! People's own Cargo repositories: their packages, the problems in those, and their test files.

mod compete;
mod package;
mod repository;

pub use compete::Suite;
pub use package::CargoPackage;
pub use repository::{Adopted, Repository};
