//! Turns the engine's events and report into what people and programs read.

mod console;
mod failure;
mod html;
mod human;
mod junit;
mod markup;
mod progress;
mod reporter;
mod saved;
mod scores;
mod spinner;
pub mod stress;
mod verification;

pub use console::{error, note, print, print_plain, warn};
pub use progress::ShardProgress;
pub use reporter::{Format, Reporter, note_step, replay};
pub use saved::{doubts, saved, warn_of_doubts, warn_of_repeats};
pub use spinner::Spinner;
