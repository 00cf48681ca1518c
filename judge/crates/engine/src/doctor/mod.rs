//! Proves on this machine that limits are measured and enforced.

mod acts;
mod checks;

pub use acts::serve_if_misbehaving;
pub use checks::{CHECKS, Check, Expectation, Figure, Measured};
