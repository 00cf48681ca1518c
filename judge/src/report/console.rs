//! Writing to stdout and stderr: coloured only on a terminal, and quiet when a pipe closes.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use judge_model::text::escape_lines;
use judge_model::{Error, Result, Verdict};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

thread_local! {
    static CAPTURED: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// What `work` gives, and all that it would have printed from this thread, with its colours.
pub fn captured<T>(work: impl FnOnce() -> T) -> (T, String) {
    let outer = CAPTURED.replace(Some(String::new()));
    let made = work();
    (made, CAPTURED.replace(outer).unwrap_or_default())
}

pub fn is_captured() -> bool {
    CAPTURED.with_borrow(Option::is_some)
}

pub fn has_colours() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn unpainted(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GREEN.bold(),
        Verdict::Unchecked => YELLOW.bold(),
        Verdict::JudgeError => AnsiColor::Magenta.on_default().bold(),
        _ => RED.bold(),
    }
}

/// Writes text that may hold colours to stdout. Users' text in it must be escaped already.
pub fn print(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text)
}

/// Writes to stdout byte for byte.
pub fn print_plain(text: &str) -> Result<()> {
    print_bytes(text.as_bytes())
}

pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    write(io::stdout().lock(), bytes)
}

fn write(mut to: impl Write, text: impl AsRef<[u8]>) -> Result<()> {
    let keep = |kept: &mut String| kept.push_str(&String::from_utf8_lossy(text.as_ref()));
    if CAPTURED.with_borrow_mut(|kept| kept.as_mut().map(keep)).is_some() {
        return Ok(());
    }
    match to.write_all(text.as_ref()).and_then(|()| to.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::system("write to stdout", cause))
        }
        _ => Ok(()),
    }
}

/// One line on stderr. If that fails, there is nowhere left to say so.
pub fn note(text: &str) {
    _ = write(anstream::stderr().lock(), format!("{text}\n"));
}

pub fn warn(text: &str) {
    note(&format!("{} {}", paint(YELLOW.bold(), "warning:"), escape_lines(text)));
}

pub fn error(error: &Error) {
    note(&format!("{} {}", paint(RED.bold(), "error:"), escape_lines(&error.to_string())));
}
