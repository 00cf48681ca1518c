//! A run on several machines: splits it, joins the reports, and hands the parts to Slurm.

mod fingerprint;
mod merge;
pub mod slurm;
mod split;

pub use fingerprint::{difference, fingerprint, fingerprint_of_tasks};
pub use merge::{Piece, merge};
pub use split::{take, take_tasks};

/// Rising numbers as Slurm takes them, which people can read too: `1-3,7`.
pub fn ranges(numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}
