//! `judge listen`: takes problems from the Competitive Companion browser extension.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use judge_load::store::{self, CaseFolder, Data, Name, Saved};
use judge_load::{Heading, Workspace};
use judge_model::text::{clip, shown};
use judge_model::{Error, Result, Status, Warnings, count};
use judge_remote::companion::{self, SentProblem};
use judge_remote::{Connection, Outbox, Server, extension};

use super::rerun::own_name;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// The port on localhost; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = companion::PORTS[0])]
    port: u16,
    #[command(flatten)]
    language: super::new::LanguageFlag,
}

/// A problem, or why a request was refused.
type Arrival = Result<SentProblem, String>;

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let language = args.language.lang.as_deref();
    let root = Workspace::require()?.with_language(language)?.root;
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

    let mut batches = HashMap::new();
    loop {
        match arrivals.recv_timeout(Duration::from_millis(50)) {
            Ok(Ok(sent)) => receive(&root, language, &sent, &mut batches)?,
            Ok(Err(reason)) => report::warn(&format!("refused a request: {reason}")),
            // The extension never sends twice, so what has arrived is saved first.
            Err(_) if judge_process::interrupted() => return Ok(Status::Interrupted),
            Err(_) => {}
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

/// Saves one problem and says so. A failure to save it does not end the listening.
fn receive(
    root: &Path,
    language: Option<&str>,
    sent: &SentProblem,
    batches: &mut HashMap<String, usize>,
) -> Result<()> {
    let mut place = String::new();
    if let Some(batch) = sent.batch.as_ref().filter(|batch| batch.size > 1) {
        let seen = batches.entry(batch.id.clone()).or_default();
        *seen += 1;
        place = format!("[{seen}/{}] ", batch.size);
    }
    let title = clip(sent.name.as_bytes(), 80);
    let mut warnings = Warnings::new();
    match save(root, language, sent, &mut warnings) {
        Ok((id, details)) => {
            report::print(&format!("{place}{id}: {title}\n{details}"))?;
            warnings.iter().for_each(|warning| report::warn(&format!("`{id}` {warning}")));
        }
        Err(error) => report::error(&error.at(format_args!("{place}cannot save `{title}`"))),
    }
    Ok(())
}

/// Gives the problem's id, and lines that tell what was done.
fn save(
    root: &Path,
    language: Option<&str>,
    sent: &SentProblem,
    warnings: &mut Warnings,
) -> Result<(String, String)> {
    // Read afresh: the user has been working since the last click.
    let workspace = Workspace::open(root)?.with_language(language)?;
    let known = workspace.ids().into_iter().filter_map(|id| {
        workspace.problem_without_cases(id).ok().filter(|problem| sent.is(problem))
    });
    let known = known.min_by_key(|problem| problem.title.is_none());
    let id = match &known {
        Some(problem) => problem.id.clone(),
        None => sent.ids().find(|id| is_free(&workspace, id)).expect("the ids have no end"),
    };

    let mut files = Vec::new();
    let folder = workspace.problem_folder(&id);
    if known.is_none() {
        files.push((folder.join("problem.toml"), sent.settings(warnings)));
    }
    let solution = match known.and_then(|problem| problem.solution) {
        Some(solution) => format!("Kept {}", solution.source),
        None => {
            let heading = Heading { id: &id, title: Some(&sent.name), url: Some(&sent.url) };
            files.push(super::new::solution_file(&workspace, heading)?);
            format!("Made {}", shown(&workspace.solution_path(&id)))
        }
    };
    store::create_all(&files)?;

    let workspace = Workspace::open(root)?;
    let samples = match sent.is_interactive() {
        true => save_dialogues(&workspace, &id, sent, warnings)?,
        false => save_samples(&workspace, &id, sent, warnings)?,
    };
    if let files @ [_, ..] = &sent.files()[..] {
        warnings.push(format!(
            "needs file I/O: on its site a solution {}. Here it gets stdin and stdout",
            files.join(" and ")
        ));
    }
    let judge = own_name();
    let details = format!("  {solution}; {samples}\n  Judge it with: {judge} run {id}\n");
    Ok((id, details))
}

/// Whether `id` is valid, and would take over no problem's files and no stray cases.
fn is_free(workspace: &Workspace, id: &str) -> bool {
    let is_claimed = |entry: std::fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_flat_case = |rest: &str| rest.starts_with(['_', '-', '.']) && entry.path().is_file();
        name.strip_prefix(id).is_some_and(|rest| rest.is_empty() || is_flat_case(rest))
    };
    let testdata = std::fs::read_dir(workspace.root.join("testdata"));
    !workspace.has(id)
        && super::new::check_new_id(workspace, id).is_ok()
        && !testdata.into_iter().flatten().flatten().any(is_claimed)
}

fn save_samples(
    workspace: &Workspace,
    id: &str,
    sent: &SentProblem,
    warnings: &mut Warnings,
) -> Result<String> {
    let problem = workspace.problem(id, &mut Warnings::new())?;
    let path = workspace.test_folder(id);
    let mut folder = CaseFolder::lock(&path, &problem.cases)?;
    let mut added = Vec::new();
    for (sample, number) in sent.tests.iter().zip(1..) {
        let [input, answer] = [&sample.input, &sample.output].map(|it| Data::Bytes(it.as_bytes()));
        match folder.save(Name::Numbered("sample-"), input, Some(answer))? {
            saved @ (Saved::New(_) | Saved::Answered(_)) => added.push(saved),
            Saved::Duplicate(_) => {}
            Saved::Conflict(case) => warnings.push(format!(
                "has another answer than the site for sample {number}; case `{}` was kept as it is",
                case.name
            )),
        }
    }
    let doubts = report::doubts(&problem, &added);
    warnings.extend(doubts.iter().map(|doubt| format!("has a doubtful sample: {doubt}")));
    if sent.tests.is_empty() {
        warnings.push(format!("came with no samples: add a case with `judge add {id}`"));
    }
    Ok(format!("{} in {}/", count(added.len(), "new sample"), shown(&path)))
}

/// An interactive problem's sample is one possible dialogue, not a case: judged as one, it would
/// fail a right solution that asks other questions.
fn save_dialogues(
    workspace: &Workspace,
    id: &str,
    sent: &SentProblem,
    warnings: &mut Warnings,
) -> Result<String> {
    let folder = workspace.problem_folder(id);
    if workspace.problem_without_cases(id)?.judging.interactor.is_none() {
        let interactor = shown(&folder.join("interactor.rs"));
        warnings.push(format!(
            "is interactive: to judge it, write an interactor, such as {interactor}, and add inputs"
        ));
    }
    let path = folder.join("samples.txt");
    if path.symlink_metadata().is_err() {
        let dialogues = sent.tests.iter().zip(1..).map(|(sample, number)| {
            let (read, written) = (&sample.input, &sample.output);
            format!("# Sample {number}: read\n{read}\n# Sample {number}: written\n{written}\n")
        });
        store::create_all(&[(path.clone(), dialogues.collect::<String>())])?;
    }
    Ok(format!("{} in {}", count(sent.tests.len(), "sample dialogue"), shown(&path)))
}
