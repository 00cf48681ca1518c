//! Holds the port that the browser sends to, and saves the problems that arrive there.

use std::collections::{HashMap, VecDeque};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, SystemTime};

use judge_load::{Workspace, store};
use judge_model::text::clip;
use judge_model::{Error, Result, Warnings};
use judge_remote::companion::{self, SentProblem};
use judge_remote::{Connection, Outbox, Server, extension};

use super::save::{SavedProblem, save};
use crate::commands::editor::Editor;
use crate::commands::new::LanguageFlag;
use crate::report;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The port on localhost; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = companion::PORTS[0])]
    port: u16,
    #[command(flatten)]
    language: LanguageFlag,
}

/// A problem, or why a request was refused.
type Arrival = Result<SentProblem, String>;

pub struct Inbox {
    root: PathBuf,
    language: Option<String>,
    arrivals: Receiver<Arrival>,
    waiting: VecDeque<Arrival>,
    batches: HashMap<String, Batch>,
    editor: Editor,
}

/// What one click brings: a problem, or a contest.
#[derive(Default)]
struct Batch {
    seen: usize,
    ids: Vec<String>,
    /// When the first problem's solution had last been saved.
    first_saved: Option<SystemTime>,
}

pub struct Arrived {
    pub id: String,
    /// The problems that the same click has brought so far, with this one last.
    pub batch: Vec<String>,
}

impl Inbox {
    /// Starts to listen, and says so. The port answers cph-submit too, on behalf of `submit`.
    pub fn open(args: &Args) -> Result<Self> {
        let language = args.language.lang.clone();
        let root = Workspace::require()?.with_language(language.as_deref())?.root;
        let server = Server::bind(args.port).map_err(|cause| unbound(args.port, cause))?;
        let port = server.port;
        let (sender, arrivals) = mpsc::channel();
        let unshared =
            |error: &Error| report::warn(&format!("`submit` cannot share this port: {error}"));
        let outbox = Outbox::open(port).inspect_err(unshared).ok();
        server.start(move |connection| serve(connection, &sender, outbox.as_ref()))?;
        report::print(&format!(
            "Listening on localhost:{port}. Open a problem or a contest, and click Competitive \
             Companion's plus. Ctrl-C stops.\n"
        ))?;
        if !companion::PORTS.contains(&port) {
            report::note(&format!("Add {port} to the custom ports in the extension's options."));
        }
        let (waiting, batches, editor) = Default::default();
        Ok(Self { root, language, arrivals, waiting, batches, editor })
    }

    /// The extension never sends twice, so what has arrived is taken before the judge ends.
    pub fn has_more(&mut self) -> bool {
        self.waiting.extend(self.arrivals.try_iter());
        !self.waiting.is_empty()
    }

    /// Saves the next problem and says so. A failure to save it does not end the listening.
    pub fn take(&mut self, patience: Duration) -> Result<Option<Arrived>> {
        self.editor.check();
        match self.waiting.pop_front().or_else(|| self.arrivals.recv_timeout(patience).ok()) {
            Some(Ok(sent)) => return self.receive(&sent),
            Some(Err(reason)) => report::warn(&format!("refused a request: {reason}")),
            None => {}
        }
        Ok(None)
    }

    fn receive(&mut self, sent: &SentProblem) -> Result<Option<Arrived>> {
        let (mut batch, mut place) = (&mut Batch::default(), String::new());
        if let Some(whole) = sent.batch.as_ref().filter(|batch| batch.size > 1) {
            batch = self.batches.entry(whole.id.clone()).or_default();
            batch.seen += 1;
            place = format!("[{}/{}] ", batch.seen, whole.size);
        }
        let title = clip(sent.name.as_bytes(), 80);
        let mut warnings = Warnings::new();
        let saved = match save(&self.root, self.language.as_deref(), sent, &mut warnings) {
            Ok(saved) => saved,
            Err(error) => {
                report::error(&error.at(format_args!("{place}cannot save `{title}`")));
                return Ok(None);
            }
        };
        batch.add(&saved, &mut warnings);
        let SavedProblem { id, details, is_new, .. } = saved;
        report::print(&format!("{place}{id}: {title}\n  {details}\n"))?;
        warnings.iter().for_each(|warning| report::warn(&format!("`{id}` {warning}")));
        // Of a contest, only the first: each file that opens takes the focus.
        if is_new
            && batch.ids.len() == 1
            && let Ok(workspace) = Workspace::open(&self.root)
            && workspace.config.editor.is_some()
            && let Err(error) = self.editor.open(&workspace, &id)
        {
            report::error(&error);
        }
        Ok(Some(Arrived { id, batch: batch.ids.clone() }))
    }
}

impl Batch {
    /// Keeps the first problem the current one, by dating the new solutions before its own.
    fn add(&mut self, saved: &SavedProblem, warnings: &mut Warnings) {
        self.ids.push(saved.id.clone());
        let Some(path) = &saved.solution else { return };
        if self.ids.len() == 1 {
            self.first_saved = path.metadata().and_then(|file| file.modified()).ok();
        } else if let Some(time) = self.first_saved.filter(|_| saved.is_new)
            && let Err(error) = store::date_before(path, time)
        {
            warnings.push(format!("is now the current problem: {error}"));
        }
    }
}

fn unbound(port: u16, cause: std::io::Error) -> Error {
    let other = companion::PORTS[usize::from(port == companion::PORTS[0])];
    let help = match cause.kind() {
        ErrorKind::AddrInUse => "stop the other `judge listen` or editor plug-in, or use",
        _ => "use",
    };
    Error::system(format_args!("listen on port {port}"), cause)
        .help(format!("{help} `--port {other}`, which the extension also sends to"))
}

/// Replies before anything is written: the extension waits for only 500 ms.
fn serve(connection: &mut Connection, arrivals: &Sender<Arrival>, outbox: Option<&Outbox>) {
    let Some(request) = connection.request().transpose() else { return };
    if request.as_ref().is_ok_and(extension::is_poll) {
        return match outbox {
            Some(outbox) => outbox.answer(connection),
            None => _ = connection.accept(extension::NOTHING),
        };
    }
    match request.and_then(|request| SentProblem::read(&request)) {
        Ok(sent) => {
            _ = arrivals.send(Ok(sent));
            _ = connection.accept("{}");
        }
        Err(refusal) => {
            connection.refuse(&refusal);
            _ = arrivals.send(Err(refusal.reason));
        }
    }
}
