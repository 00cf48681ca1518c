//! Builds programs, plans a run and judges it, and the workflows that stand on those.

pub mod build;
mod checker;
pub mod generate;
pub mod judge;
pub mod pool;
pub mod shard;
pub mod stress;
pub mod tools;
pub mod verify;
pub mod watch;
