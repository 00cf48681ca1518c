//! Compares an output with the answer, and says where and how they differ.

mod compare;
mod content;
mod cursor;
mod explain;
pub mod number;
mod skim;
mod window;

pub use compare::{Mismatch, first_mismatch, view};
pub use content::{Capture, Content, TestFile};
pub use explain::{headline, hints, tolerance_line};
pub use window::{difference, whole_diff};
