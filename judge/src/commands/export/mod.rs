//! `judge export`: writes a problem as a package, and verifies that.

mod command;
mod programs;

pub use command::{Args, main};
