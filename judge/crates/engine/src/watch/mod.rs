//! Notices that a file was saved, and knows which problems that concerns.

mod files;
mod scope;

pub use files::Files;
pub use scope::{Concern, Scope};
