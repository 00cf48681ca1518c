//! `judge completions`: prints the script with which a shell completes commands and flags.

use clap_complete::Shell;
use judge_model::{Result, Status};

use crate::report;

#[derive(clap::Args)]
#[command(after_help = "For bash, put this in ~/.bashrc: eval \"$(judge completions bash)\"")]
pub struct Args {
    /// The shell to complete for
    shell: Shell,
}

pub fn main(args: &Args, mut judge: clap::Command) -> Result<Status> {
    // Straight to stdout, the generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut judge, "judge", &mut script);
    report::print_plain(&String::from_utf8_lossy(&script))?;
    Ok(Status::Passed)
}
