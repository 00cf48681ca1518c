//! `judge watch`: judges, and judges again what each save concerns.

mod command;
mod failures;
mod keys;
mod log;
mod saves;
mod screen;
mod task;
mod watched;

pub use command::{Args, main};
