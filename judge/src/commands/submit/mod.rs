//! `judge submit`: judges the very file that an online judge will get, and then sends it.

mod args;
mod command;
mod deliver;
mod destination;
mod gate;
mod rehearse;
pub mod site_build;

pub use args::Args;
pub use command::main;
