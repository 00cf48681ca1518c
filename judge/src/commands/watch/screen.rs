//! `watch` on a terminal: decides what is judged next, and acts on saves, arrivals and keys.
//!
//! Problems are judged one at a time. So the chosen one never waits for another's build, and one
//! that cannot be loaded holds up no other.

use std::collections::{HashMap, HashSet};
use std::io;
use std::time::Duration;

use judge_load::Workspace;
use judge_model::{Error, Result, Status};
use judge_process::{Cancel, Terminal, TerminalMode, Typed};

use super::failures::Failures;
use super::keys::{self, Action, Command};
use super::saves::{Save, Saves};
use super::task::{News, Task};
use super::watched::Watched;
use crate::commands::editor::Editor;
use crate::commands::listen::Inbox;
use crate::commands::run::Args;
use crate::report::{self, Board};

pub struct Screen {
    /// First, so that it is restored before a task is waited for.
    terminal: Terminal,
    task: Option<Task>,
    board: Board,
    has_changed: bool,
    /// What a command printed is on the terminal, and stays there until a key or a save.
    is_paused: bool,
    /// Keys change `debug` and `verbose`.
    args: Args,
    /// As it last could be read.
    workspace: Workspace,
    watched: Watched,
    /// The problems that are watched, of those that exist.
    all: Vec<String>,
    saves: Saves,
    inbox: Option<Inbox>,
    editor: Editor,
    /// The problems that are not due, each with the `debug` and `verbose` of its result.
    done: HashMap<String, (bool, bool)>,
    /// The templates that are to be judged, because a key asked for it.
    forced: HashSet<String>,
    failures: Failures,
    /// What was said of each problem when it arrived.
    arrivals: HashMap<String, String>,
    /// The last contest that arrived. Its ids may have nothing in common.
    batch: Vec<String>,
}

impl Screen {
    pub fn new(
        terminal: Terminal,
        args: Args,
        workspace: Workspace,
        watched: Watched,
        saves: Saves,
        inbox: Option<Inbox>,
    ) -> Self {
        let (task, board, all, editor, done, forced, failures, arrivals, batch) =
            Default::default();
        let (has_changed, is_paused) = (true, false);
        Self {
            terminal,
            task,
            board,
            has_changed,
            is_paused,
            args,
            workspace,
            watched,
            all,
            saves,
            inbox,
            editor,
            done,
            forced,
            failures,
            arrivals,
            batch,
        }
    }

    pub fn run(mut self, welcome: String) -> Result<Status> {
        self.saves.cover(Some(&self.workspace))?;
        self.board.keys = keys::legend();
        self.board.welcome = match self.inbox {
            Some(_) => welcome.clone(),
            None => {
                format!("{welcome}No problems yet. Make one with `judge new`, or give --listen.\n")
            }
        };
        self.arrange();
        if self.board.chosen.is_some() {
            self.board.notice = welcome;
        }
        self.terminal.set_mode(TerminalMode::Screen).map_err(unusable)?;
        let outcome = loop {
            if let Some(outcome) = self.step().transpose() {
                break outcome;
            }
        };
        while self.inbox.as_mut().is_some_and(Inbox::has_more) {
            self.hear_browser()?;
        }
        outcome
    }

    /// Gives a status when it is time to end.
    fn step(&mut self) -> Result<Option<Status>> {
        Cancel::default().check()?;
        self.hear_browser()?;
        self.hear_task()?;
        self.start_task()?;
        let (board, has_changed) = (&mut self.board, std::mem::take(&mut self.has_changed));
        self.terminal
            .draw(has_changed, |width, height| board.rows(width, height))
            .map_err(unusable)?;
        if self.hear_saves()? && self.is_paused {
            self.resume()?;
        }
        match self.terminal.typed().map_err(unusable)? {
            None => {}
            Some(_) if self.is_paused => self.resume()?,
            Some(Typed::Interrupt) => return Ok(Some(Status::Interrupted)),
            Some(Typed::Bytes(bytes)) => {
                for action in keys::actions(&bytes) {
                    if action == Action::Quit {
                        return Ok(Some(Status::Passed));
                    } else if !self.is_paused {
                        self.act(action)?;
                    }
                }
            }
        }
        Ok(None)
    }

    fn hear_browser(&mut self) -> Result<()> {
        let (arrived, mut said) = report::captured(|| {
            self.editor.check();
            self.inbox.as_mut().map(|inbox| inbox.take(Duration::ZERO)).transpose()
        });
        if let Some(arrived) = arrived?.flatten() {
            self.reload();
            self.board.notice.clear();
            if self.watched.covers(&arrived.id) {
                if arrived.batch.len() == 1 {
                    self.board.choose(&arrived.id);
                } else {
                    self.batch = arrived.batch;
                }
                if self.watched.skips(&arrived.id, &self.workspace) {
                    self.arrivals.insert(arrived.id.clone(), std::mem::take(&mut said));
                }
                self.invalidate(&arrived.id);
            }
            self.arrange();
        }
        if !said.is_empty() {
            (self.board.notice, self.has_changed) = (said, true);
        }
        Ok(())
    }

    /// Whether there was a save.
    fn hear_saves(&mut self) -> Result<bool> {
        let Some(save) = self.saves.next(|id, _| self.watched.covers(id))? else {
            return Ok(false);
        };
        self.reload();
        self.saves.cover(Some(&self.workspace))?;
        if let Some(id) = save.lead(&self.workspace) {
            self.board.choose(id);
        }
        let Save { mut ids, concerns_all, .. } = save;
        if concerns_all {
            ids.extend(self.watched.all(Some(&self.workspace)));
        }
        ids.iter().for_each(|id| self.invalidate(id));
        self.arrange();
        Ok(true)
    }

    fn hear_task(&mut self) -> Result<()> {
        while let Some((id, news)) =
            self.task.as_ref().and_then(|it| Some((it.id.clone(), it.news()?)))
        {
            self.has_changed = true;
            match news {
                News::Said(said) => self.board.start(&id, said, self.args.verbose),
                News::Planned(planned, go) => {
                    self.saves.cover_programs(&planned.0, &planned.1)?;
                    _ = (!self.skips(&id)).then(|| go.send(()));
                }
                News::Warned(said) => self.board.add(&id, &said),
                News::Event(event) => self.board.hear(&id, *event),
                News::Ended(outcome) => {
                    match outcome.transpose().filter(|it| it.is_ok() || !self.skips(&id)) {
                        Some(outcome) => {
                            outcome.iter().for_each(|report| self.failures.remember(report));
                            self.board.finish(&id, &outcome.map(|report| *report));
                        }
                        None => {
                            self.board.untouched(&id, self.arrivals.get(&id).map_or("", |it| it))
                        }
                    }
                    self.forced.remove(&id);
                    self.done.insert(id, (self.args.debug, self.args.verbose));
                    self.task = None;
                }
            }
        }
        Ok(())
    }

    /// The chosen problem goes first, and ends any other task. Then come the problems in view, and
    /// among equals those that failed.
    fn start_task(&mut self) -> Result<()> {
        let is_due = |id: &String| !self.done.contains_key(id);
        let chosen = self.board.chosen.clone().filter(is_due);
        let next = match (&self.task, chosen) {
            (Some(task), chosen) => chosen.filter(|id| *id != task.id),
            (None, None) => {
                let due = self.all.iter().filter(|id| is_due(id));
                due.min_by_key(|id| (!self.board.contest.contains(id), !self.failures.has(id)))
                    .cloned()
            }
            (None, chosen) => chosen,
        };
        if let Some(id) = next {
            self.stop_task();
            let (args, failures) = (self.args.clone(), self.failures.clone());
            self.task = Some(Task::start(&id, args, failures, self.saves.waker())?);
        }
        Ok(())
    }

    /// Its problem stays due.
    fn stop_task(&mut self) {
        if let Some(task) = self.task.take() {
            self.board.clear(&task.id);
        }
    }

    fn invalidate(&mut self, id: &str) {
        self.task.take_if(|task| task.id == id);
        self.done.remove(id);
        self.board.clear(id);
    }

    fn skips(&self, id: &str) -> bool {
        !self.forced.contains(id) && self.watched.skips(id, &self.workspace)
    }

    /// If the workspace is broken, the next task says so.
    fn reload(&mut self) {
        if let Ok(workspace) = Workspace::open(&self.workspace.root) {
            self.workspace = workspace;
        }
    }

    /// Settles which problem is chosen, and which are in view beside it.
    fn arrange(&mut self) {
        let (workspace, board) = (&self.workspace, &mut self.board);
        self.all = self.watched.all(Some(workspace));
        let is_watched = |id: &str| self.all.iter().any(|it| it == id);
        board.chosen.take_if(|id| !is_watched(id));
        if board.chosen.is_none() {
            let current = workspace.current().filter(|id| is_watched(id));
            current.or(self.all.first().map(String::as_str)).inspect(|id| board.choose(id));
        }
        (board.contest, self.has_changed) = (self.all.clone(), true);
        let Some(id) = board.chosen.clone() else { return };
        if self.watched.is_everything() {
            let contest = workspace.contest_of(&id);
            board.contest.retain(|other| contest.contains(&other.as_str()));
            if self.batch.contains(&id) && !self.batch.iter().all(|it| board.contest.contains(it)) {
                board.contest = self.batch.iter().filter(|id| is_watched(id)).cloned().collect();
            }
        }
        let title = workspace.problem_without_cases(&id).ok().and_then(|problem| problem.title);
        let flags = [(self.args.debug, " --debug"), (self.args.verbose, " --verbose")];
        board.subtitle = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, it)| *it).collect();
        board.subtitle.extend(title.map(|title| format!("  {title}")));
        if self.done.get(&id).is_some_and(|it| *it != (self.args.debug, self.args.verbose)) {
            self.invalidate(&id);
        }
    }

    fn act(&mut self, action: Action) -> Result<()> {
        let Some(id) = self.board.chosen.clone() else { return Ok(()) };
        self.board.notice.clear();
        let contest = &self.board.contest;
        match action {
            Action::Choose(at) => _ = contest.get(at).cloned().map(|id| self.board.choose(&id)),
            Action::Move(step) => {
                let at = contest.iter().position(|it| *it == id).unwrap_or(0) as isize + step;
                return self.act(Action::Choose(at.rem_euclid(contest.len() as isize) as usize));
            }
            Action::Scroll(rows) => self.board.scroll(rows),
            Action::Turn(pages) => self.board.turn(pages),
            Action::Rerun => {
                self.invalidate(&id);
                self.forced.insert(id);
            }
            Action::Debug | Action::Verbose => {
                self.stop_task();
                self.args.debug ^= action == Action::Debug;
                self.args.verbose ^= action == Action::Verbose;
            }
            Action::Edit => {
                if let Err(error) = self.editor.open(&self.workspace, &id) {
                    self.board.notice = report::captured(|| report::error(&error)).1;
                }
            }
            Action::Run(command) => self.lend_terminal(command, &id)?,
            Action::Quit => {}
        }
        self.arrange();
        Ok(())
    }

    fn lend_terminal(&mut self, command: Command, id: &str) -> Result<()> {
        self.stop_task();
        let (words, line) = command.arguments(id, &self.args);
        self.terminal.set_mode(TerminalMode::Lines).map_err(unusable)?;
        report::note(&format!("\n$ {line}"));
        if let Err(cause) = self.terminal.run_judge(&words) {
            report::error(&Error::system("start the command", cause));
        }
        Cancel::default().check()?;
        // A case that the command has saved must not take its report off the screen.
        while self.hear_saves()? {}
        self.terminal.set_mode(TerminalMode::Keys).map_err(unusable)?;
        report::note("\nPress any key to go back.");
        self.is_paused = true;
        Ok(())
    }

    fn resume(&mut self) -> Result<()> {
        self.is_paused = false;
        self.terminal.set_mode(TerminalMode::Screen).map_err(unusable)
    }
}

fn unusable(cause: io::Error) -> Error {
    Error::system("use the terminal", cause)
}
