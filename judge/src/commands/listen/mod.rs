//! `judge listen`: takes problems from the Competitive Companion browser extension.

mod command;
mod inbox;
mod save;

pub use command::main;
pub use inbox::{Args, Inbox};
