//! Turns a find into a small input that is still valid and fails in the same way.

mod choices;
mod lines;
mod numbers;
mod oracle;
mod passes;
mod run;
mod spec;
mod text;

pub use run::shrink;
