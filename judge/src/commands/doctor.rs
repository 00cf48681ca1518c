//! `judge doctor`: says what this machine has, and proves that limits hold on it.

use std::time::Duration;

use judge_engine::doctor::CHECKS;
use judge_load::Workspace;
use judge_model::{Result, Status};
use judge_remote::{Server, clipboard, companion};

use super::engine::Engine;
use crate::report::{self, doctor};

/// For a compiler to tell its version.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Args {
    /// The port on localhost that `listen` would take; 0 is any free one
    #[arg(long, value_name = "N", default_value_t = companion::PORTS[0])]
    port: u16,
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    // Broken settings are one more thing to report, and no reason to stop.
    let in_workspace = Workspace::find().and_then(|found| Engine::new(found.as_ref(), None));
    let mut engine = in_workspace.or_else(|error| {
        report::warn(&format!("the workspace's settings are not used: {error}"));
        Engine::new(None, None)
    })?;
    engine.builder.time_limit = PATIENCE;
    let context = engine.context();
    report::print(&doctor::machine(engine.root.as_deref(), context))?;

    let compilers = engine.builder.survey(context.pool, context.cancel);
    context.cancel.check()?;
    report::print(&doctor::compilers(&compilers))?;

    let port = Server::bind(args.port).map(|server| server.port);
    let sandbox = judge_process::sandbox_support();
    report::print(&doctor::features(&sandbox, clipboard::way(), args.port, &port))?;

    let measured = context.pool.map(&CHECKS, |check| check.measure(context));
    context.cancel.check()?;
    let (text, all_hold) = doctor::checks(&CHECKS, &measured);
    report::print(&text)?;
    Ok(if all_hold { Status::Passed } else { Status::Failed })
}
