//! Saves what arrives, until Ctrl-C.

use std::time::Duration;

use judge_model::{Result, Status};

use super::inbox::{Args, Inbox};
use crate::commands::rerun::own_name;
use crate::report;

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let mut inbox = Inbox::open(args)?;
    while !judge_process::interrupted() || inbox.has_more() {
        if let Some(arrived) = inbox.take(Duration::from_millis(50))? {
            report::print(&format!("  Judge it with: {} run {}\n", own_name(), arrived.id))?;
        }
    }
    Ok(Status::Interrupted)
}
