//! Drops what the solution cannot reach.
//!
//! A bundle that compiles may still be wrong: without an inherent method, a trait's method of that
//! name is called instead. So nothing here guesses at types. An item stays if code that stays, and
//! that can see it, mentions its name, whatever that name means there. An `impl` stays with its
//! types.
//!
//! `tree` and `calls` find the parts of a text, `rules` says when each must stay, and `graph` stores
//! that. `reach` then needs no parser, and reads only the parts that come into question.

mod calls;
mod expansion;
mod graph;
mod macro_rules;
mod mentions;
mod reach;
mod resolve;
mod rules;
mod selection;
mod tree;

pub use graph::Graph;
pub use reach::{Pruning, select};
pub use selection::Selection;
pub use tree::Prunable;
