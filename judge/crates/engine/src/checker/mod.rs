//! Checkers, interactors and validators, and what they make of a file.

mod answerless;
mod call;
mod score;

pub use call::{Call, Ruling, accepts, complaint, has_code};
pub use score::{Role, guessed_scale};
