//! Plans and judges one problem on a thread of its own, so that keys and saves are heard meanwhile.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use judge_engine::plan::Plan;
use judge_engine::watch::Waker;
use judge_load::Workspace;
use judge_model::{Error, Event, Report, Result};
use judge_process::Cancel;

use super::failures::Failures;
use crate::commands::engine::Engine;
use crate::commands::run::Args;
use crate::report;

/// Dropping it ends the build or the run, with all its processes.
pub struct Task {
    pub id: String,
    cancel: Cancel,
    running: Option<(Receiver<News>, JoinHandle<()>)>,
}

pub enum News {
    /// What planning printed. It comes first, also if planning fails.
    Said(String),
    /// Nothing is built until the sender says so.
    Planned(Arc<(Plan, Engine)>, Sender<()>),
    Event(Box<Event>),
    /// What was printed after the run, about its history.
    Warned(String),
    /// No report, if it was not to be built.
    Ended(Result<Option<Box<Report>>>),
}

impl Task {
    pub fn start(id: &str, mut args: Args, failures: Failures, waker: Waker) -> Result<Self> {
        args.selection.problems = vec![id.to_owned()];
        let (cancel, (sender, news)) = (Cancel::default().child(), mpsc::channel());
        let own = cancel.clone();
        let thread = thread::Builder::new().spawn(move || {
            let tell = |news| {
                _ = sender.send(news);
                waker.wake();
            };
            tell(News::Ended(work(&args, &failures, own, &tell).map(|it| it.map(Box::new))));
        });
        let thread = thread.map_err(|cause| Error::system("start a thread", cause))?;
        Ok(Self { id: id.to_owned(), cancel, running: Some((news, thread)) })
    }

    pub fn news(&self) -> Option<News> {
        match self.running.as_ref()?.0.try_recv() {
            Err(mpsc::TryRecvError::Disconnected) => {
                Some(News::Ended(Err(Error::new("the judge has panicked"))))
            }
            news => news.ok(),
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.cancel.set();
        if let Some((news, thread)) = self.running.take() {
            // The thread may be waiting for a reply.
            drop(news);
            _ = thread.join();
        }
    }
}

fn work(
    args: &Args,
    failures: &Failures,
    cancel: Cancel,
    tell: &(dyn Fn(News) + Sync),
) -> Result<Option<Report>> {
    let (planned, said) = report::captured(|| {
        let workspace = Workspace::require()?;
        let engine = Engine::new(Some(&workspace), args.workers)?.stopped_by(cancel);
        let mut plan = args.draft(Some(&workspace), &engine)?.finish(engine.context())?;
        failures.order_cases(&mut plan);
        Result::Ok(Arc::new((plan, engine)))
    });
    tell(News::Said(said));
    let (planned, (go, reply)) = (planned?, mpsc::channel());
    tell(News::Planned(Arc::clone(&planned), go));
    let (plan, engine) = &*planned;
    let listener = &|event| tell(News::Event(Box::new(event)));
    let run = |()| {
        let (report, said) = report::captured(|| engine.run(plan, engine.heard_by(listener)));
        tell(News::Warned(said));
        report
    };
    reply.recv().ok().map(run).transpose()
}
