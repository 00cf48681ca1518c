//! `input.spec`: a problem's constraints, which serve as its generator, validator, shrinker and
//! splitter. `docs/specs.md` describes the language.
//!
//! `parse` makes a `Syntax` of the text, and `plan` works out how to choose each number in it.
//! `generate`, `validate`, `rewrite` and `standalone` each walk that syntax once.

mod conditions;
mod draft;
mod edges;
mod expr;
mod extremes;
mod generate;
mod killers;
mod layout;
mod outline;
mod parse;
mod plan;
mod printer;
mod random;
mod reached;
mod reader;
mod rewrite;
mod sets;
mod shapes;
mod shrink;
mod spec;
mod split;
mod standalone;
mod syntax;
mod tokens;
mod validate;

pub use draft::draft;
pub use extremes::Extreme;
pub use generate::Size;
pub use reached::{Reached, Unreached};
pub use spec::Spec;
pub use split::SubTest;
pub use validate::Violation;
