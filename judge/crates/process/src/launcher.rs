//! The judge's side of a launcher: starts a run, and drains its output until it has ended.

use std::fs::{self, File};
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use judge_model::text::shown;
use judge_model::{Bytes, Error, FileContext, Result};
use rustix::event::{PollFd, PollFlags};
use tempfile::TempDir;

use super::supervisor::{LAUNCHER_FLAG, UNMEASURED_FLAG};
use super::wire::{self, Notice, Order};
use super::{Cancel, Ending, Execution, Limit, Run, Stderr, Stdin, Stdout, system};

/// How soon a cancellation is noticed.
pub(super) const PULSE: Duration = Duration::from_millis(25);
/// A pipe holds this much at least.
pub(super) const CHUNK: usize = 1 << 16;
/// Most runs end within this time with their output in the pipe, and so wake the judge only once.
const HEAD_START: Duration = Duration::from_millis(2);

/// Runs one program at a time. Dropping it kills whatever it runs and removes its scratch files.
pub struct Launcher {
    pub(super) socket: UnixStream,
    process: Child,
    scratch: TempDir,
    folder: PathBuf,
    buffer: Vec<u8>,
    /// The last run's output fitted in the pipe, so the next one's is likely to.
    terse: bool,
    /// A run was started and its end has not been heard.
    unfinished: Option<PathBuf>,
    pub cancel: Cancel,
}

impl Launcher {
    pub fn new(cancel: &Cancel) -> Result<Self> {
        Self::with_flags(cancel, &[])
    }

    /// Starts sooner, but its programs may read some MiB too large.
    pub fn for_compilers(cancel: &Cancel) -> Result<Self> {
        Self::with_flags(cancel, &[UNMEASURED_FLAG])
    }

    fn with_flags(cancel: &Cancel, flags: &[&str]) -> Result<Self> {
        let failed = |cause| Error::system("start a launcher", cause);
        let temporary = std::path::absolute(std::env::temp_dir()).map_err(failed)?;
        let scratch =
            tempfile::Builder::new().prefix("judge-").tempdir_in(&temporary).map_err(|cause| {
                Error::system(format_args!("make a scratch folder in {}", shown(&temporary)), cause)
                    .help("set TMPDIR to a folder that you can write to and that has free space")
            })?;
        let folder = scratch.path().join("run");
        fs::create_dir(&folder).on("create", &folder)?;
        let (socket, theirs) = UnixStream::pair().map_err(failed)?;
        let process = Command::new(system::own_executable().map_err(failed)?)
            .arg0("judge")
            .arg(LAUNCHER_FLAG)
            .arg(scratch.path())
            .args(flags)
            // A backtrace adds tens of MiB and ms to a panic, and could turn RE into MLE.
            .env_remove("RUST_BACKTRACE")
            .env_remove("RUST_LIB_BACKTRACE")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(failed)?;
        let (buffer, cancel) = (vec![0; CHUNK], cancel.clone());
        Ok(Self {
            socket,
            process,
            scratch,
            folder,
            buffer,
            terse: false,
            unfinished: None,
            cancel,
        })
    }

    /// A folder for the caller's own files, which lasts as long as the launcher.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Runs a program to its end. An error is the judge's own trouble, or a cancellation.
    pub fn run(&mut self, execution: &Execution) -> Result<Run> {
        self.stream(execution, &mut |_| Ok(()))
    }

    /// As [`Launcher::run`], keeping the whole output.
    pub fn capture(&mut self, execution: &Execution) -> Result<(Run, Vec<u8>)> {
        let mut output = Vec::new();
        let run = self.stream(execution, &mut |bytes| output.write_all(bytes).map_err(lost))?;
        Ok((run, output))
    }

    /// As [`Launcher::run`], handing the output to `sink` piece by piece.
    pub fn stream(
        &mut self,
        execution: &Execution,
        sink: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<Run> {
        let stdin = match &execution.stdin {
            Stdin::Empty => File::open("/dev/null").on("open", Path::new("/dev/null"))?,
            // Opening a named pipe would wait for ever.
            Stdin::File(path) if path.metadata().on("read", path)?.is_file() => {
                File::open(path).on("read", path)?
            }
            Stdin::File(path) => {
                return Err(Error::new(format!("{} is not a regular file", shown(path))));
            }
        };
        let sink: &mut dyn FnMut(&[u8]) -> Result<()> = match &execution.stdout {
            Stdout::Sink => sink,
            Stdout::File(path) => {
                let mut file = File::create(path).on("write", path)?;
                &mut move |bytes| file.write_all(bytes).on("write", path)
            }
        };
        let (stdout, their_stdout) = pipe()?;
        let (stderr, their_stderr) = pipe()?;
        self.start(execution, [stdin.as_fd(), their_stdout.as_fd(), their_stderr.as_fd()], false)?;
        // Our write ends stay open, so the pipes are ready only when they hold something.
        let run = self.drain(&stdout, &stderr, execution.budget.output, sink);
        let run = run.and_then(|run| self.keep_files(execution).map(|()| run));
        self.settle();
        run
    }

    fn keep_files(&self, execution: &Execution) -> Result<()> {
        for (name, to) in &execution.kept_files {
            let from = execution.folder.as_ref().unwrap_or(&self.folder).join(name);
            _ = fs::remove_file(to);
            // A link could pass the answer file off as the program's own.
            if from.symlink_metadata().is_ok_and(|it| it.is_file())
                && fs::rename(&from, to).is_err()
            {
                fs::copy(&from, to).on("write", to)?;
            }
        }
        Ok(())
    }

    fn drain(
        &mut self,
        mut stdout: &PipeReader,
        mut stderr: &PipeReader,
        limit: Bytes,
        sink: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<Run> {
        let (mut printed, mut said) = (Bytes(0), Stderr::default());
        let mut ended: Option<Run> = None;
        // Bounds the reading of what is left, in case a stray process goes on writing.
        let mut last_reads = 64;
        if self.terse {
            wire::wait(&mut [PollFd::new(&self.socket, PollFlags::IN)], HEAD_START)
                .map_err(lost)?;
        }
        loop {
            self.cancel.check()?;
            let fds = [self.socket.as_fd(), stdout.as_fd(), stderr.as_fd()];
            let mut fds = fds.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            wire::wait(&mut fds, if ended.is_some() { Duration::ZERO } else { PULSE })
                .map_err(lost)?;
            let [notice, output, errors] = fds.map(|fd| wire::is_ready(&fd));
            if output {
                let count = stdout.read(&mut self.buffer).map_err(lost)?;
                let before = printed;
                printed.0 += count as u64;
                if before.0 < CHUNK as u64 && printed.0 >= CHUNK as u64 {
                    system::widen(stdout);
                }
                if printed <= limit {
                    sink(&self.buffer[..count])?;
                } else if before <= limit {
                    self.order(&Order::Kill(Ending::Killed(Limit::Output)))?;
                }
            }
            if errors {
                let count = stderr.read(&mut self.buffer).map_err(lost)?;
                said.push(&self.buffer[..count]);
            }
            match ended {
                Some(run) if !(output || errors) || last_reads == 0 => {
                    self.terse = printed.0 < CHUNK as u64;
                    return Ok(Run { printed, stderr: said, ..run });
                }
                Some(_) => last_reads -= 1,
                None if notice => ended = self.hear()?.ok(),
                None => {}
            }
        }
    }

    pub(super) fn start(
        &mut self,
        execution: &Execution,
        fds: [BorrowedFd; 3],
        tell_busy: bool,
    ) -> Result<()> {
        self.cancel.check()?;
        execution
            .attached_files
            .iter()
            .try_for_each(|folder| self.attach_files(execution, folder))?;
        let mut execution = execution.clone();
        execution.folder.get_or_insert_with(|| self.folder.clone());
        self.unfinished = execution.words.first().map(PathBuf::from);
        wire::send(&self.socket, &Order::Start { execution, tell_busy }, &fds).map_err(lost)
    }

    fn attach_files(&self, execution: &Execution, from: &Path) -> Result<()> {
        if execution.folder.is_some() {
            return Err(Error::new(format!(
                "a command cannot be given the files of {}",
                shown(from)
            ))
            .help("it runs in the current folder; give the source with --solution FILE"));
        }
        for entry in walkdir::WalkDir::new(from).min_depth(1).follow_links(true) {
            let entry = entry.map_err(io::Error::from).on("read", from)?;
            let to = self.folder.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
            if entry.file_type().is_dir() {
                fs::create_dir_all(&to).on("create", &to)?;
            } else {
                _ = fs::remove_file(&to);
                fs::copy(entry.path(), &to).on("copy", entry.path())?;
            }
        }
        Ok(())
    }

    pub(super) fn order(&self, order: &Order) -> Result<()> {
        wire::send(&self.socket, order, &[]).map_err(lost)
    }

    /// The end of the run, or else for how long the program has been busy.
    pub(super) fn hear(&mut self) -> Result<Result<Run, Duration>> {
        match wire::receive(&self.socket).map_err(lost)?.0 {
            Notice::Busy(time) => Ok(Err(time)),
            Notice::Ended(run) => {
                self.unfinished = None;
                Ok(Ok(run))
            }
            Notice::Failed(errno) => {
                let program = self.unfinished.take().unwrap_or_default();
                let cause = io::Error::from_raw_os_error(errno);
                let error = Error::system(format_args!("start {}", shown(&program)), cause);
                Err(match errno {
                    libc::ENOENT if program.exists() => error.help(
                        "the interpreter on its `#!` line is missing, or that line ends in CRLF",
                    ),
                    libc::ENOEXEC => error.help("a script needs a first line such as `#!/bin/sh`"),
                    libc::EACCES => error.help("make it executable with `chmod +x`"),
                    _ => error,
                })
            }
        }
    }

    /// Ends a run that was given up, and empties the working folder for the next.
    pub(super) fn settle(&mut self) {
        if self.unfinished.is_some() && self.order(&Order::Kill(Ending::Dismissed)).is_ok() {
            while let Ok(Err(_busy)) = self.hear() {}
        }
        if fs::read_dir(&self.folder).is_ok_and(|mut entries| entries.next().is_none()) {
            return;
        }
        // A program can leave a folder that cannot be removed; the next run must not see it.
        if fs::remove_dir_all(&self.folder).is_err() {
            self.folder.as_mut_os_string().push("+");
        }
        _ = fs::create_dir(&self.folder);
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        _ = self.socket.shutdown(std::net::Shutdown::Both);
        _ = self.process.wait();
    }
}

pub(super) fn pipe() -> Result<(PipeReader, io::PipeWriter)> {
    io::pipe().map_err(|cause| Error::system("make a pipe", cause))
}

pub(super) fn lost(cause: io::Error) -> Error {
    Error::system("reach the launcher that runs the programs", cause)
        .help("something may have killed it, or `ulimit -n` is too low; run the judge again")
}
