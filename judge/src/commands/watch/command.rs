//! Checks the arguments, and starts the screen or the log.

use judge_engine::plan::Draft;
use judge_load::Workspace;
use judge_model::{Result, Status};
use judge_process::Terminal;

use super::log::Log;
use super::saves::Saves;
use super::screen::Screen;
use super::watched::Watched;
use crate::commands::engine::Engine;
use crate::commands::listen::{self, Inbox};
use crate::commands::run;
use crate::report::{self, Format};

#[derive(clap::Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("listening").args(["port", "lang"]).multiple(true).requires("listen"))]
pub struct Args {
    /// Also take problems from the browser, as `listen` does
    #[arg(long, conflicts_with_all = ["solution", "command", "tests"])]
    listen: bool,
    #[command(flatten)]
    listening: listen::Args,
    #[command(flatten)]
    run: run::Args,
}

pub fn main(Args { listen, listening, run: mut args }: Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::find()?;
    let watched = Watched::new(&mut args.selection, workspace.as_ref())?;
    refuse_mistakes(&args, workspace.as_ref())?;
    let saves = Saves::new(args.selection.tests.as_deref())?;
    let (inbox, mut welcome) =
        report::captured(|| listen.then(|| Inbox::open(&listening)).transpose());
    let inbox = inbox?;
    welcome += &report::captured(|| watched.warn_of_idle_patterns(workspace.as_ref())).1;

    let workspace = workspace.filter(|it| args.format == Format::Human && watched.are_problems(it));
    match workspace.and_then(|workspace| Some((workspace, Terminal::open()?))) {
        Some((workspace, terminal)) => {
            Screen::new(terminal, args, workspace, watched, saves, inbox).run(welcome)
        }
        None => {
            welcome.lines().for_each(report::note);
            Log::new(args, watched, saves, inbox).run()
        }
    }
}

/// No save can mend a mistake in the arguments.
fn refuse_mistakes(args: &run::Args, workspace: Option<&Workspace>) -> Result<()> {
    let selection = &args.selection;
    let paths = [&selection.solution, &selection.tests];
    let paths =
        paths.into_iter().chain([&selection.settings.checker, &selection.settings.interactor]);
    if paths.flatten().any(|path| !path.exists())
        || workspace.is_none_or(|it| !selection.problems.iter().all(|id| it.has(id)))
    {
        let request = selection.request(workspace, Default::default())?;
        let engine = Engine::new(workspace, args.workers)?;
        _ = Draft::new(&request, engine.context(), &mut Vec::new())?;
    }
    Ok(())
}
