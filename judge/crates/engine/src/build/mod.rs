//! Turns a [`Source`](judge_model::Source) into a runnable program, and never hands out a stale one.

mod batch;
mod builder;
mod cargo;
mod compile;
mod inputs;
mod languages;
mod rules;
mod scripts;
mod sources;

pub use builder::{BuildSpec, Builder, Built, Profile};
pub use sources::public_class;
