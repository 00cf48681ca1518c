//! Starts programs, each with a thread to watch it.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use judge_model::text::shown;
use judge_model::{Error, Result};
use windows_sys::Win32::Foundation::{ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::GetCurrentThread;

use super::events::{Mailbox, wait_for};
use super::family::{self, Family};
use super::pipe::{PipeReader, PipeWriter};
use super::unsupervised::keep_own_streams;
use super::watcher::{self, Post, Watcher};
use crate::environment;
use crate::run::Ending;
use crate::runner::{Input, Job, Notice, Order, Party, Pipes, Runner, Source};

pub struct WindowsRunner {
    post: Arc<Post>,
    watcher: Option<JoinHandle<()>>,
    /// The program's ends of its streams, which keep ours from breaking.
    held: Vec<File>,
}

impl WindowsRunner {
    fn launch(&mut self, job: Job, source: Input, inherit_output: bool) -> io::Result<Pipes> {
        let mut command = Command::new(&job.words[0]);
        environment::fix(&mut command).args(&job.words[1..]).envs(job.env.iter().cloned());
        command.current_dir(&job.folder);
        let mut stdin = None;
        match source {
            Input::File(file) => _ = command.stdin(file),
            Input::Inherited => {}
            Input::Pipe => {
                let (ours, theirs) = PipeWriter::new()?;
                command.stdin(theirs.try_clone()?);
                self.held.push(theirs);
                stdin = Some(ours);
            }
        }
        let ((stdout, output), (stderr, errors)) = (PipeReader::new()?, PipeReader::new()?);
        if !inherit_output {
            command.stdout(output.try_clone()?).stderr(errors.try_clone()?);
        }
        // An interactor may end its stdout.
        self.held.extend((job.party != Some(Party::Interactor)).then_some(output));
        self.held.push(errors);

        let family = Family::start(&mut command, job.budget.cpu)?;
        let outputs = [stdout.inflow.clone(), stderr.inflow.clone()];
        let watcher = Watcher { job, family, post: self.post.clone(), outputs };
        self.watcher = Some(std::thread::Builder::new().spawn(|| watcher.run())?);
        Ok(Pipes { stdin, stdout, stderr })
    }

    /// Ends the last run, and forgets all of it.
    fn clear(&mut self) {
        if let Some(watcher) = self.watcher.take() {
            self.post.orders.put(Order::Kill(Ending::Dismissed));
            _ = watcher.join();
        }
        while self.post.orders.take().is_some() || self.post.notices.take().is_some() {}
        self.held.clear();
    }
}

impl Runner for WindowsRunner {
    /// A scratch folder that outlives the judge is removed by the next.
    fn new(_scratch: &Path, _measured: bool) -> Result<Self> {
        keep_own_streams();
        // Programs inherit this, and so fail at once where they would show a dialog box.
        // SAFETY: the call takes no pointer.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
        let (orders, notices) = (Mailbox::new().map_err(lost)?, Mailbox::new().map_err(lost)?);
        Ok(Self { post: Arc::new(Post { orders, notices }), watcher: None, held: Vec::new() })
    }

    fn start(&mut self, job: Job, source: Input, inherit_output: bool) -> Result<Pipes> {
        self.clear();
        let program = job.words[0].clone();
        self.launch(job, source, inherit_output).map_err(|cause| {
            let code = cause.raw_os_error().unwrap_or(0) as u32;
            let doing = format!("start {}", shown(program.as_ref()));
            if [ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH].contains(&code) {
                return Error::new(format!("cannot {doing}: it is not a program for Windows"))
                    .help("a shell script, or a program for Linux, needs the judge to run in WSL");
            }
            Error::system(doing, cause)
        })
    }

    fn order(&self, order: Order) -> Result<()> {
        self.post.orders.put(order);
        Ok(())
    }

    fn hear(&mut self) -> Result<Notice> {
        loop {
            let is_over = self.watcher.as_ref().is_none_or(JoinHandle::is_finished);
            match self.post.notices.take() {
                Some(notice) => return notice.map_err(lost),
                None if is_over => return Err(lost(ErrorKind::UnexpectedEof.into())),
                None => wait_for(&[self.post.notices.event()], Duration::from_secs(1)),
            }
            .map_err(lost)?;
        }
    }

    fn wait<const N: usize>(
        sources: [Option<Source<Self>>; N],
        timeout: Duration,
    ) -> Result<[bool; N]> {
        let mut ready = [false; N];
        wait(&sources, timeout, &mut ready).map_err(lost)?;
        Ok(ready)
    }

    /// A pipe's size is set when it is made.
    fn widen(_pipe: &PipeReader) {}

    fn now() -> Duration {
        watcher::now()
    }

    fn thread_time() -> Duration {
        // SAFETY: the call takes nothing, and its handle needs no closing.
        family::thread_time(unsafe { GetCurrentThread() }).unwrap_or_default()
    }
}

impl Drop for WindowsRunner {
    fn drop(&mut self) {
        self.clear();
    }
}

fn wait(
    sources: &[Option<Source<WindowsRunner>>],
    timeout: Duration,
    ready: &mut [bool],
) -> io::Result<()> {
    let mut look = || {
        for (source, is_ready) in sources.iter().zip(&mut *ready) {
            *is_ready = match source {
                None => false,
                Some(Source::Notice(runner)) => runner.post.notices.is_filled(),
                Some(Source::Readable(pipe)) => pipe.is_ready()?,
                Some(Source::Writable(pipe)) => pipe.is_ready()?,
            };
        }
        io::Result::Ok(ready.contains(&true))
    };
    if look()? || timeout.is_zero() {
        return Ok(());
    }
    let events = sources.iter().flatten().map(|source| match source {
        Source::Notice(runner) => Ok(runner.post.notices.event()),
        Source::Readable(pipe) => pipe.event(),
        Source::Writable(pipe) => Ok(pipe.event()),
    });
    match events.collect::<io::Result<Vec<_>>>() {
        Ok(events) => _ = wait_for(&events, timeout)?,
        // It was closed just now, which the next look finds.
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => {}
        Err(cause) => return Err(cause),
    }
    look().map(drop)
}

fn lost(cause: io::Error) -> Error {
    Error::system("watch a program", cause)
}
