//! The judge's own failure: a place, a cause and a remedy. A solution's failure is a verdict.

use std::path::Path;
use std::{fmt, io};

use crate::escape::{escape, shown};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Things that the user should know of, and that stop nothing.
pub type Warnings = Vec<String>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub help: Option<String>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Puts a place, such as `problem.toml:3`, before the cause.
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.message = format!("{place}: {}", self.message);
        self
    }

    /// A `word` that is none of the `known` keys, values or whatever `noun` says.
    pub fn unknown<'a>(noun: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(format!("unknown {noun} `{}`", escape(word))).help(suggestion(word, known))
    }

    /// `things` nest further than the code that reads them may recurse.
    pub fn too_deep(things: &str, limit: usize) -> Self {
        Self::new(format!("{things} are nested more than {limit} deep")).help("use fewer levels")
    }

    /// A failed system call, with the remedy where the cause implies one.
    pub fn system(doing: impl fmt::Display, cause: impl Into<io::Error>) -> Self {
        let cause: io::Error = cause.into();
        let help = match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                Some("free some disk space; TMPDIR sets where scratch files go")
            }
            io::ErrorKind::PermissionDenied if cfg!(windows) => {
                Some("check its permissions, and close any program that has it open")
            }
            io::ErrorKind::PermissionDenied => Some("check its permissions"),
            io::ErrorKind::WouldBlock => Some("raise `ulimit -u`, or use a lower -j"),
            // ENFILE and EMFILE have no kind of their own.
            _ if cfg!(unix) && matches!(cause.raw_os_error(), Some(23 | 24)) => {
                Some("raise `ulimit -n`, or use a lower -j")
            }
            // A sharing violation, and a lock violation.
            _ if cfg!(windows) && matches!(cause.raw_os_error(), Some(32 | 33)) => {
                Some("close the program that has it open")
            }
            _ => None,
        };
        let cause = system_words(&cause);
        Self { message: format!("cannot {doing}: {cause}"), help: help.map(str::to_owned) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

impl std::error::Error for Error {}

/// The system's description of `cause`, without the number that Rust adds.
pub fn system_words(cause: &io::Error) -> String {
    cause.to_string().split(" (os error").next().unwrap_or_default().to_owned()
}

/// Names the file in an I/O error: `fs::read(path).on("read", path)?`.
pub trait FileContext<T> {
    fn on(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> FileContext<T> for io::Result<T> {
    fn on(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::system(format_args!("{verb} {}", shown(path)), cause))
    }
}

/// The remedy for a mistyped word: the nearest of `known`, or else a list of them.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 16;
    let known: Vec<&str> = known.into_iter().collect();
    let word = word.to_lowercase();
    let likeness = |other: &str| strsim::jaro_winkler(&word, &other.to_lowercase());
    let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest {
        None => "there are none yet".to_owned(),
        Some(nearest) if likeness(nearest) > 0.7 || known.len() > LISTED => {
            format!("did you mean `{nearest}`?")
        }
        Some(_) => format!("choose from `{}`", known.join("`, `")),
    }
}
