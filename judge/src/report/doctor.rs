//! The sections of `judge doctor`, in plain columns that paste well into a bug report.

use std::io;
use std::path::Path;

use judge_engine::Context;
use judge_engine::build::{Compiler, Presence};
use judge_engine::doctor::{Check, Expectation, Figure, Measured};
use judge_model::text::{clip, escape, escape_lines};
use judge_model::{Error, Result, Time, count};
use judge_process::Ending;
use judge_remote::clipboard::Way;

use super::console::{BOLD, DIM, GREEN, RED, YELLOW, paint};

pub fn machine(workspace: Option<&Path>, context: Context) -> String {
    let judge = std::env::current_exe().unwrap_or_default();
    let cores = count(context.pool.size(), "core");
    heading(concat!("judge ", env!("CARGO_PKG_VERSION"))).trim_start().to_owned()
        + &line("system", &format!("{}, {cores}", escape(judge_process::describe_system())))
        + &line("program", &whole(&judge))
        + &line("workspace", &workspace.map_or("none".to_owned(), whole))
        + &line("cache", &whole(context.builder.state()))
}

pub fn compilers(all: &[Compiler]) -> String {
    let mut text = heading("Languages");
    for Compiler { language, state } in all {
        let about = match state {
            Presence::Found { path, version, caveat } => {
                let version = clip(version.as_bytes(), 100);
                format!("{version}  {}", paint(DIM, whole(path))).trim_start().to_owned()
                    + &below(caveat.clone())
            }
            Presence::Missing { program, remedy, complaint } => {
                let lack = paint(YELLOW, format!("no `{}`", escape(program)));
                let stub = complaint.as_ref().map(|said| format!("the one on PATH {said}"));
                format!("{lack}: {}{}", escape(remedy), below(stub))
            }
            Presence::Trouble(error) => trouble(error),
        };
        text += &line(&escape(language), &about);
    }
    text
}

pub fn features(
    sandbox: &Result<()>,
    clipboard: Option<Way>,
    wanted: u16,
    port: &io::Result<u16>,
) -> String {
    let no = |why: &str| format!("{}: {why}", paint(YELLOW, "not usable"));
    let sandbox = match sandbox {
        Ok(()) => "usable".to_owned(),
        Err(error) => no(&escape(&error.message)),
    };
    let clipboard = match clipboard {
        Some(Way::Tool(tool)) => format!("usable, through `{tool}`"),
        Some(Way::Terminal) => "only if this terminal obeys OSC 52".to_owned(),
        None if cfg!(windows) => no("`clip.exe`, of the folder System32, is not on PATH"),
        None => no("on a desktop, install wl-clipboard or xclip"),
    };
    let port = match port {
        Ok(port) => format!("usable: port {port} is free"),
        Err(cause) if cause.kind() == io::ErrorKind::AddrInUse => no(&format!(
            "port {wanted} is taken, perhaps by `judge listen` or an editor plug-in; `listen --port` takes another"
        )),
        Err(cause) => no(&format!("cannot listen on port {wanted}: {cause}")),
    };
    heading("Features")
        + &line("sandbox", &sandbox)
        + &line("clipboard", &clipboard)
        + &line("browser", &port)
}

/// With whether every check holds.
pub fn checks(all: &[Check], measured: &[Result<Measured>]) -> (String, bool) {
    let mut text = heading(&format!("{:<26}{:<36}measured", "Limits", "expected"));
    let mut off = 0;
    for (Check { name, expected, .. }, measured) in all.iter().zip(measured) {
        let holds = measured.as_ref().is_ok_and(|it| expected.is_met_by(it));
        off += usize::from(!holds);
        let mark = if holds { paint(GREEN, "ok ") } else { paint(RED.bold(), "OFF") };
        let seen = measured.as_ref().map_or_else(trouble, |it| seen(expected.figure, it, holds));
        text += &format!("  {mark}  {name:<19}{:<36}{seen}\n", wanted(expected));
    }
    text += &match off {
        0 => format!("\nAll {} checks hold.\n", all.len()),
        _ => {
            format!("\n{off} of {} checks off: verdicts on this machine may be wrong.\n", all.len())
        }
    };
    (text, off == 0)
}

fn wanted(Expectation { verdict, figure }: &Expectation) -> String {
    let figure = match *figure {
        Figure::Cpu(least, most) => format!("{} to {} of CPU", Time(least), Time(most)),
        Figure::Asleep(wall, _) => format!("{} or more, mostly idle", Time(wall)),
        Figure::Memory(least, most) => format!("{least} to {most}"),
        Figure::Printed(least) => format!("over {least}"),
        Figure::Crash => "an abort".to_owned(),
        Figure::NoChild => "the child is gone".to_owned(),
    };
    format!("{verdict}, {figure}")
}

fn seen(figure: Figure, measured: &Measured, holds: bool) -> String {
    let Measured { verdict, run, left_a_child, hint } = measured;
    let figure = match figure {
        Figure::Cpu(..) => Time(run.cpu).to_string(),
        Figure::Asleep(..) => format!("{}, with {} of CPU", Time(run.wall), Time(run.cpu)),
        Figure::Memory(..) => run.memory.to_string(),
        Figure::Printed(_) => run.printed.to_string(),
        Figure::Crash => run.ending.to_string().split(" (").next().unwrap_or_default().to_owned(),
        Figure::NoChild if *left_a_child => "the child still runs".to_owned(),
        Figure::NoChild => "the child is gone".to_owned(),
    };
    let mut text = format!("{verdict}, {figure}");
    if !holds {
        let ended = match run.ending {
            Ending::Exited(0) => "ended by itself".to_owned(),
            _ => run.failure(),
        };
        text += &format!("\n       it {ended}");
        text.extend(hint.iter().map(|hint| format!("\n       hint: {hint}")));
    }
    text
}

fn below(note: Option<String>) -> String {
    note.map(|note| format!("\n{}", line("", &note).trim_end())).unwrap_or_default()
}

fn trouble(error: &Error) -> String {
    escape_lines(&error.to_string()).replace('\n', "\n     ")
}

fn heading(title: &str) -> String {
    format!("\n{}\n", paint(BOLD, title))
}

fn line(label: &str, value: &str) -> String {
    format!("  {label:<13} {value}\n")
}

/// Not from the current folder, which the reader of a bug report does not know.
fn whole(path: &Path) -> String {
    escape(path.as_os_str().as_encoded_bytes())
}
