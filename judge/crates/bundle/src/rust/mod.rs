//! Rust: a solution, its modules, and what it reaches of each crate that the online judge lacks.
//!
//! Each pass parses a text and edits it by byte range, so what it leaves alone stays as written.
//! `inline` makes one text of each crate, `modernise` rids it of old syntax, and `join` makes it a
//! module. `crates` does that once for all the libraries, and keeps the result in the cache.
//! After an edit only `draft` is left to do: `prune` drops what is unused, and `edition` adapts the
//! rest. `trial` tries the drafts on the compiler, smallest first.

mod cfg;
mod crates;
mod depth;
mod draft;
mod edit;
mod edition;
mod examples;
mod fastout;
mod inline;
mod join;
mod leftovers;
mod licence;
mod macros;
mod modernise;
mod outline;
mod package;
mod prune;
mod source;
mod toolchain;
mod trial;

pub use trial::bundle;
