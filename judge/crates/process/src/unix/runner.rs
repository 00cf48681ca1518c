//! The judge's side of a launcher process.
//!
//! That is a small second process, made by running the judge again, that starts programs and
//! watches them. The judge's own memory therefore never shows in a measurement, and when the judge
//! dies, however it dies, the socket closes and the launcher kills what it started.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use judge_model::text::shown;
use judge_model::{Error, Result};
use rustix::event::{PollFd, PollFlags};
use rustix::time::ClockId;

use super::supervisor::{LAUNCHER_FLAG, UNMEASURED_FLAG};
use super::wire::{self, Reply, Request, Unstarted};
use super::{signals, system};
use crate::environment;
use crate::runner::{Input, Job, Notice, Order, Party, Pipes, Runner, Source};

pub struct UnixRunner {
    socket: UnixStream,
    process: Child,
    /// The last program, to name in an error.
    program: PathBuf,
    /// Its own ends of its streams, which keep ours from breaking. An interactor may end its stdout.
    held: Option<(Option<PipeReader>, Option<PipeWriter>, PipeWriter)>,
}

impl Runner for UnixRunner {
    fn new(scratch: &Path, measured: bool) -> Result<Self> {
        let start = || {
            let (socket, theirs) = UnixStream::pair()?;
            let process = environment::fix(&mut Command::new(system::own_executable()?))
                .arg0("judge")
                .arg(LAUNCHER_FLAG)
                .arg(scratch)
                .args((!measured).then_some(UNMEASURED_FLAG))
                .stdin(OwnedFd::from(theirs))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?;
            Ok(Self { socket, process, program: PathBuf::new(), held: None })
        };
        start().map_err(|cause: io::Error| Error::system("start a launcher", cause))
    }

    fn start(&mut self, job: Job, source: Input, inherit_output: bool) -> Result<Pipes> {
        self.held = None;
        self.program = job.words.first().map(PathBuf::from).unwrap_or_default();
        let pipe = || io::pipe().map_err(|cause| Error::system("make a pipe", cause));
        let ((stdout, output), (stderr, errors)) = (pipe()?, pipe()?);
        let (input, stdin) = matches!(source, Input::Pipe).then(pipe).transpose()?.unzip();
        let own = (io::stdin(), io::stdout(), io::stderr());
        let mut fds = [own.0.as_fd(), own.1.as_fd(), own.2.as_fd()];
        if let Some((input, stdin)) = input.as_ref().zip(stdin.as_ref()) {
            rustix::io::ioctl_fionbio(stdin, true).map_err(lost)?;
            fds[0] = input.as_fd();
        } else if let Input::File(file) = &source {
            fds[0] = file.as_fd();
        } else {
            signals::pass_on_pauses(self.process.id());
        }
        if !inherit_output {
            fds[1..].copy_from_slice(&[output.as_fd(), errors.as_fd()]);
        }
        let may_close = job.party == Some(Party::Interactor);
        wire::send(&self.socket, &Request::Start(job), &fds).map_err(lost)?;
        self.held = Some((input, (!may_close).then_some(output), errors));
        Ok(Pipes { stdin, stdout, stderr })
    }

    fn order(&self, order: Order) -> Result<()> {
        wire::send(&self.socket, &Request::Order(order), &[]).map_err(lost)
    }

    fn hear(&mut self) -> Result<Notice> {
        let (reply, _): (Reply, _) = wire::receive(&self.socket).map_err(lost)?;
        reply.map_err(|unstarted| {
            let errno = match unstarted {
                Unstarted::Errno(errno) => errno,
                Unstarted::Unconfined(cause) => {
                    return Error::new(cause).help(
                        "nothing was run; docs/verdicts.md says what the sandbox needs of the system",
                    );
                }
            };
            let cause = io::Error::from_raw_os_error(errno);
            let error = Error::system(format_args!("start {}", shown(&self.program)), cause);
            match errno {
                libc::ENOENT if self.program.exists() => error
                    .help("the interpreter on its `#!` line is missing, or that line ends in CRLF"),
                libc::ENOEXEC => error.help("a script needs a first line such as `#!/bin/sh`"),
                libc::EACCES if crate::is_confined() && super::is_executable(&self.program) => error
                    .help("the sandbox may hide its interpreter; JUDGE_SANDBOX_READ lists more to read"),
                libc::EACCES => error.help("make it executable with `chmod +x`"),
                _ => error,
            }
        })
    }

    fn wait<const N: usize>(
        sources: [Option<Source<Self>>; N],
        timeout: Duration,
    ) -> Result<[bool; N]> {
        let fds = sources.iter().flatten().map(|source| match *source {
            Source::Notice(runner) => PollFd::new(&runner.socket, PollFlags::IN),
            Source::Readable(pipe) => PollFd::new(pipe, PollFlags::IN),
            Source::Writable(pipe) => PollFd::new(pipe, PollFlags::OUT),
        });
        let mut fds: Vec<_> = fds.collect();
        wire::wait(&mut fds, timeout).map_err(lost)?;
        let mut ready = fds.iter().map(wire::is_ready);
        Ok(sources.each_ref().map(|source| source.is_some() && ready.next() == Some(true)))
    }

    fn widen(pipe: &PipeReader) {
        system::widen(pipe);
    }

    fn now() -> Duration {
        wire::clock(ClockId::Monotonic)
    }

    fn thread_time() -> Duration {
        wire::clock(ClockId::ThreadCPUTime) + system::time_queued()
    }
}

impl Drop for UnixRunner {
    fn drop(&mut self) {
        signals::forget_launcher(self.process.id());
        _ = self.socket.shutdown(std::net::Shutdown::Both);
        _ = self.process.wait();
    }
}

fn lost(cause: impl Into<io::Error>) -> Error {
    Error::system("reach the launcher that runs the programs", cause)
        .help("something may have killed it, or `ulimit -n` is too low; run the judge again")
}
