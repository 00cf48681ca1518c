//! Builds programs, plans a run and judges it, and the workflows that stand on those.

mod background;
pub mod build;
mod checker;
mod context;
pub mod doctor;
pub mod generate;
mod inputs;
pub mod judge;
mod launchers;
mod named_files;
pub mod plan;
pub mod pool;
pub mod rank;
mod score;
pub mod shard;
pub mod spec;
pub mod stress;
pub mod tools;
pub mod verify;
pub mod watch;

pub use context::Context;
