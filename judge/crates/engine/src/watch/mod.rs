//! Notices that a file was saved, and knows which problems that concerns.

mod scope;
mod watcher;

pub use scope::{Concern, Scope};
pub use watcher::{Waker, Watcher};
