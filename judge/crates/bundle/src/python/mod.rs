//! Python: the user's modules travel as strings, and are imported from there.

mod modules;
mod tokens;

pub use modules::inline_modules;
