//! A kit for checkers and interactors. Each file knows who wrote it, so a fault in the solution's
//! output is WA, and the same fault in the input or the answer is JE.
//!
//! A program made with it serves both protocols: it follows Kattis's when its third argument is a
//! folder, and testlib's otherwise.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, process};

use super::grid::Grid;
use super::input::Input;

/// Why an output is not accepted.
#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    /// WA: the output was read, and is wrong.
    Wrong(String),
    /// WA: the output cannot be read.
    Format(String),
    /// JE: the problem is at fault, as when an output beats the answer.
    Jury(String),
}

/// A value, or the verdict that ends the check.
pub type Checked<T> = Result<T, Fault>;

/// Runs a checker on the input, the output and the answer, and exits with its verdict.
///
/// `Ok` accepts, with a message, unless a token is left in the output. Read the jury's files first,
/// so that a wrong output cannot hide a fault in them.
///
/// ```no_run
/// use solutions::jury::{self, Checked, Reader};
///
/// /// Any divisor of `n` but 1 and `n`.
/// fn divisor(n: u64, file: &mut Reader) -> Checked<u64> {
///     let found = file.read_in("a divisor", 2..=n - 1)?;
///     file.require(n % found == 0, format!("{found} does not divide {n}"))?;
///     Ok(found)
/// }
///
/// jury::checker(|input, output, answer| {
///     let n = input.read()?;
///     divisor(n, answer)?;
///     divisor(n, output)
/// });
/// ```
pub fn checker<T: Display>(
    check: impl FnOnce(&mut Reader, &mut Reader, &mut Reader) -> Checked<T>,
) -> ! {
    let call = Call::new();
    let (input, output, answer) = match &call.arguments[..] {
        [input, answer, ..] if call.feedback.is_some() => (input, from_solution(), answer),
        [input, output, answer, ..] => (input, open(output, Role::Output), answer),
        _ => fail("usage: checker input output answer"),
    };
    let (mut input, mut output) = (open(input, Role::Input), output);
    let checked = check(&mut input, &mut output, &mut open(answer, Role::Answer));
    call.finish(checked.and_then(|message| output.expect_end().map(|()| message)))
}

/// Runs an interactor on the input and what the solution prints, and exits with its verdict.
///
/// `Ok` accepts, with a message, once the solution has ended without printing more.
///
/// ```no_run
/// solutions::jury::interactor(|input, solution| {
///     let n: i64 = input.read()?;
///     solutions::jury::send(n);
///     let reply: i64 = solution.read()?;
///     solution.require(reply == n + 1, format!("{reply} does not follow {n}"))?;
///     Ok("the next number")
/// });
/// ```
pub fn interactor<T: Display>(talk: impl FnOnce(&mut Reader, &mut Reader) -> Checked<T>) -> ! {
    let call = Call::new();
    let Some(input) = call.arguments.first() else {
        fail("usage: interactor input tout [answer]")
    };
    let mut solution = from_solution();
    let checked = talk(&mut open(input, Role::Input), &mut solution);
    match checked.and_then(|message| solution.expect_end().map(|()| message)) {
        // A solution that stops early has given up, which is no matter of format.
        Err(Fault::Format(why)) => call.finish::<T>(Err(Fault::Wrong(why))),
        checked => call.finish(checked),
    }
}

/// Sends the solution one line, at once.
pub fn send(line: impl Display) {
    // A write fails if the solution has gone. What it printed before then decides the verdict.
    let _ = writeln!(io::stdout(), "{line}").and_then(|()| io::stdout().flush());
}

/// Which file a [`Reader`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The case's input.
    Input,
    /// What the solution printed.
    Output,
    /// The jury's answer.
    Answer,
}

/// An [`Input`] whose errors blame whoever wrote it. So one function can check an output and an
/// answer alike.
///
/// ```
/// use solutions::jury::{Fault, Reader, Role};
///
/// let read = |role| Reader::new("seven".as_bytes(), role).read::<u8>();
/// assert!(matches!(read(Role::Output), Err(Fault::Format(_))));
/// assert!(matches!(read(Role::Answer), Err(Fault::Jury(_))));
/// ```
pub struct Reader {
    tokens: Input,
    role: Role,
}

impl Reader {
    /// Reads from `source`. If that fails, the process ends with JE.
    pub fn new(source: impl Read + 'static, role: Role) -> Reader {
        let tokens = Input::new(Unfailing(source));
        Reader { tokens, role }
    }

    /// As [`Input::read`].
    pub fn read<T: FromStr>(&mut self) -> Checked<T> {
        self.with(Input::read)
    }

    /// As [`Input::read_in`].
    pub fn read_in<T>(&mut self, name: &str, range: RangeInclusive<T>) -> Checked<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.with(|tokens| tokens.read_in(name, range))
    }

    /// As [`Input::read_vec`].
    pub fn read_vec<T: FromStr>(&mut self, count: usize) -> Checked<Vec<T>> {
        self.with(|tokens| tokens.read_vec(count))
    }

    /// As [`Input::read_grid`].
    pub fn read_grid<T>(
        &mut self,
        rows: usize,
        cols: usize,
        cell: impl FnMut(char) -> Option<T>,
    ) -> Checked<Grid<T>> {
        self.with(|tokens| tokens.read_grid(rows, cols, cell))
    }

    /// As [`Input::read_line`].
    pub fn read_line(&mut self) -> Checked<String> {
        self.with(Input::read_line)
    }

    /// As [`Input::at_end`].
    pub fn at_end(&mut self) -> Checked<bool> {
        self.with(Input::at_end)
    }

    /// As [`Input::expect_end`].
    pub fn expect_end(&mut self) -> Checked<()> {
        self.with(Input::expect_end)
    }

    /// The fault of a file that breaks a rule. It names the current line.
    pub fn wrong(&self, why: impl Display) -> Fault {
        self.blame(Fault::Wrong, self.tokens.error(why))
    }

    /// Fails with [`wrong`](Reader::wrong) unless the rule `holds`.
    pub fn require(&self, holds: bool, why: impl Display) -> Checked<()> {
        if holds {
            Ok(())
        } else {
            Err(self.wrong(why))
        }
    }

    fn with<T>(&mut self, read: impl FnOnce(&mut Input) -> super::Result<T>) -> Checked<T> {
        read(&mut self.tokens).map_err(|error| self.blame(Fault::Format, error))
    }

    fn blame(&self, of_solution: fn(String) -> Fault, error: super::Error) -> Fault {
        match self.role {
            Role::Input => Fault::Jury(format!("bad input file: {error}")),
            Role::Output => of_solution(error.to_string()),
            Role::Answer => Fault::Jury(format!("bad answer file: {error}")),
        }
    }
}

/// A failed read is the machine's fault, so it must not pass for a malformed output.
struct Unfailing<R>(R);

impl<R: Read> Read for Unfailing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            Err(error) if error.kind() != ErrorKind::Interrupted => {
                fail(format!("cannot read: {error}"))
            }
            read => read,
        }
    }
}

/// How this program was started.
struct Call {
    arguments: Vec<PathBuf>,
    /// The folder for messages, under Kattis's protocol.
    feedback: Option<PathBuf>,
}

impl Call {
    fn new() -> Call {
        let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
        let feedback = arguments.get(2).filter(|path| path.is_dir()).cloned();
        Call {
            arguments,
            feedback,
        }
    }

    fn finish<T: Display>(&self, checked: Checked<T>) -> ! {
        let (testlib, kattis, message) = match checked {
            Ok(message) => (0, 42, message.to_string()),
            Err(Fault::Wrong(why)) => (1, 43, why),
            Err(Fault::Format(why)) => (2, 43, why),
            Err(Fault::Jury(why)) => fail(why),
        };
        let Some(folder) = &self.feedback else {
            exit(testlib, message)
        };
        match fs::write(folder.join("judgemessage.txt"), message + "\n") {
            Ok(()) => process::exit(kattis),
            Err(error) => fail(format!("cannot write to {}: {error}", folder.display())),
        }
    }
}

fn from_solution() -> Reader {
    Reader::new(io::stdin(), Role::Output)
}

fn open(path: &Path, role: Role) -> Reader {
    match File::open(path) {
        Ok(file) => Reader::new(file, role),
        Err(error) => fail(format!("cannot open {}: {error}", path.display())),
    }
}

/// JE, under either protocol.
fn fail(why: impl Display) -> ! {
    exit(3, why)
}

fn exit(status: i32, message: impl Display) -> ! {
    // `eprintln!` would panic if stderr were closed.
    let _ = writeln!(io::stderr(), "{message}");
    process::exit(status)
}
