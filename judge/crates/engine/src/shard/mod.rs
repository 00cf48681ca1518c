//! A run on several machines: splits it, joins the reports, and hands the parts to Slurm.

mod fingerprint;
mod merge;
pub mod slurm;
mod split;

pub use fingerprint::{difference, fingerprint};
pub use merge::{Piece, merge, ranges};
pub use split::take;
