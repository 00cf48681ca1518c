//! A question for the user.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use judge_model::Result;
use judge_process::Cancel;

use crate::report;

/// Whether the next line of stdin is a yes.
pub fn confirm(question: &str) -> Result<bool> {
    report::note(question);
    // A caught Ctrl-C does not end a read, so another thread waits for the reply.
    let (sender, replies) = mpsc::channel();
    let reader = std::thread::Builder::new().spawn(move || sender.send(io::stdin().lines().next()));
    reader.map_err(|cause| judge_model::Error::system("start a thread", cause))?;
    loop {
        Cancel::default().check()?;
        match replies.recv_timeout(Duration::from_millis(20)) {
            Err(RecvTimeoutError::Timeout) => {}
            Ok(Some(Ok(reply))) => return Ok(["y", "yes"].contains(&&*reply.trim().to_lowercase())),
            _ => return Ok(false),
        }
    }
}
