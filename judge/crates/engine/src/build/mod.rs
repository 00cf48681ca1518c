//! Turns a [`Source`](judge_model::Source) into a runnable program, and never hands out a stale one.

mod batch;
mod builder;
mod bytecode;
mod cargo;
mod compile;
mod flags;
mod inputs;
mod installed;
mod java;
mod languages;
mod packages;
mod rules;
mod scripts;
mod sources;

pub use builder::{BuildSpec, Builder, Built, Profile};
pub use java::public_class;
