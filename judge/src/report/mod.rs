//! Turns the engine's events and report into what people and programs read.

mod board;
mod console;
pub mod doctor;
mod executed;
mod failure;
mod html;
mod human;
mod junit;
mod markup;
mod progress;
mod rank;
mod reporter;
mod rows;
mod saved;
mod scores;
pub mod spec;
mod spinner;
pub mod stress;
mod verification;

pub use board::Board;
pub use console::{captured, error, note, print, print_bytes, print_plain, warn};
pub use executed::executed;
pub use progress::ShardProgress;
pub use rank::{RankFormat, ranking};
pub use reporter::{Format, Reporter, note_step, replay};
pub use saved::{doubts, planned, saved, warn_of_doubts, warn_of_repeats};
pub use spinner::Spinner;
