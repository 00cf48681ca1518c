//! What solutions and their tools share.
//!
//! ```no_run
//! solutions::scan! { count: usize, numbers: [i64; count] }
//! println!("{}", numbers.iter().sum::<i64>());
//! ```
//!
//! This code is sent to online judges inside a solution, so it needs only `std` and Rust 1.75,
//! and compiles in every edition.

pub mod grid;
pub mod input;
pub mod jury;
pub mod output;
pub mod print;
pub mod random;
pub mod scan;
pub mod strict;

use std::{error, fmt, io, process, result};

use self::input::Input;
use self::output::Output;

/// Runs a solution on stdin and stdout, and flushes its output. Both have buffers of their own,
/// so use no other way to read or print in it.
///
/// ```no_run
/// solutions::run(|input, output| {
///     let count: usize = input.read()?;
///     let numbers: Vec<i64> = input.read_vec(count)?;
///     writeln!(output, "{}", numbers.iter().sum::<i64>())
/// });
/// ```
///
/// An error ends the process with one line on stderr and exit status 1. If the reader of stdout
/// has gone, as under `| head`, the solution just ends.
pub fn run(solve: impl FnOnce(&mut Input, &mut Output) -> Result<()>) {
    let mut output = Output::new(io::stdout());
    let solved = solve(&mut Input::new(io::stdin()), &mut output);
    let flushed = output.flush();
    match solved.and(flushed) {
        Err(error) if !error.closed_pipe => error.exit(),
        _ => {}
    }
}

/// A value, or the reason why the program cannot go on.
pub type Result<T, E = Error> = result::Result<T, E>;

/// Malformed input, or a failed read or write, described in one line.
#[derive(Debug)]
pub struct Error {
    message: String,
    closed_pipe: bool,
}

impl Error {
    /// An error that prints as `message`.
    pub fn new(message: impl fmt::Display) -> Error {
        Error {
            message: message.to_string(),
            closed_pipe: false,
        }
    }

    fn exit(&self) -> ! {
        use std::io::Write;
        // `eprintln!` would panic if stderr were closed.
        let _ = writeln!(io::stderr(), "error: {self}");
        process::exit(1)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error {
            message: error.to_string(),
            closed_pipe: error.kind() == io::ErrorKind::BrokenPipe,
        }
    }
}

/// Input as a message shows it: cut short, with line ends and control characters escaped.
fn quote(bytes: &[u8]) -> String {
    const LONGEST: usize = 32;
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]);
    let more = if bytes.len() > LONGEST { "..." } else { "" };
    format!("`{}{more}`", shown.escape_debug())
}
