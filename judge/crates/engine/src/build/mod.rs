//! Turns a [`Source`](judge_model::Source) into a runnable program, and never hands out a stale one.

mod access;
mod awaited;
mod batch;
mod builder;
mod bytecode;
mod cargo;
mod compile;
mod flags;
mod gnu;
mod header;
mod inputs;
mod installed;
mod java;
mod languages;
mod packages;
mod python;
mod remedies;
mod rules;
mod scripts;
mod sources;
mod survey;
mod toolchains;
mod warnings;

pub use awaited::Awaited;
pub use builder::{BuildSpec, Builder, Built, Profile};
pub use header::serve_if_precompiler;
pub use java::public_class;
pub use survey::{Compiler, Presence};
