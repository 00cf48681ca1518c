//! `judge merge`: joins the reports of shards.

use std::path::PathBuf;

use judge_engine::shard::{self, Piece};
use judge_model::{Result, Status};

use crate::report::{self, Format};

#[derive(clap::Args)]
pub struct Args {
    /// What each `--shard I/N --format json` printed, in any order
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
    /// The report, on stdout
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn main(args: &Args) -> Result<Status> {
    print(args.reports.iter().map(|path| Piece::read(path)).collect::<Result<_>>()?, args.format)
}

pub fn print(pieces: Vec<Piece>, format: Format) -> Result<Status> {
    report::replay(&shard::merge(pieces)?, format)
}
