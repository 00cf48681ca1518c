//! Runs an execution: puts its files in place, drains its output, and tidies up after it.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use judge_model::text::shown;
use judge_model::{Bytes, Error, FileContext, Program, Result};

use crate::cancel::Cancel;
use crate::environment;
use crate::execution::{Budget, Execution, Stdin, Stdout};
use crate::os::{self, NULL_DEVICE, NativeRunner};
use crate::run::{Ending, Limit, Run, Stderr};
use crate::runner::{Busy, Input, Job, Notice, Order, Party, Pipes, Runner, Source};
use crate::sandbox;
use crate::scratch::Scratch;

/// How soon a cancellation is noticed.
pub const PULSE: Duration = Duration::from_millis(25);
/// A pipe holds this much at least.
const CHUNK: usize = 1 << 16;
/// Most runs end within this time with their output in the pipe, and so wake the judge only once.
const HEAD_START: Duration = Duration::from_millis(2);

/// Runs one program at a time. Dropping it kills whatever it runs and removes its scratch files.
pub struct Launcher {
    runner: NativeRunner,
    scratch: Scratch,
    folder: PathBuf,
    buffer: Vec<u8>,
    /// The last run's output fitted in the pipe, so the next one's is likely to.
    terse: bool,
    is_for_compilers: bool,
    /// Its programs are confined even while the sandbox is off.
    is_on_trial: bool,
    pub cancel: Cancel,
}

/// Whether the sandbox can enforce every rule here, and if not, which one it cannot. This runs a
/// program in it, and does not turn it on.
pub fn sandbox_support() -> Result<()> {
    let mut launcher = Launcher::for_compilers(&Cancel::default())?;
    launcher.is_on_trial = true;
    let trial = Execution::new(&Program::new(os::SHELL), Budget::build(Duration::from_secs(60)));
    match launcher.run(&trial.args(["-c", ":"]))? {
        run if run.succeeded() => Ok(()),
        run => Err(Error::new(format!("in the sandbox, {} {}", os::SHELL, run.failure()))),
    }
}

impl Launcher {
    pub fn new(cancel: &Cancel) -> Result<Self> {
        Self::create(cancel, true)
    }

    /// Starts sooner, but its programs' memory may be measured a few MiB too high.
    pub fn for_compilers(cancel: &Cancel) -> Result<Self> {
        Self::create(cancel, false)
    }

    fn create(cancel: &Cancel, measured: bool) -> Result<Self> {
        let scratch = Scratch::new()?;
        let folder = scratch.path().join("run");
        fs::create_dir(&folder).on("create", &folder)?;
        let runner = NativeRunner::new(scratch.outer(), measured)?;
        let (buffer, cancel) = (vec![0; CHUNK], cancel.clone());
        let (terse, is_for_compilers, is_on_trial) = (false, !measured, false);
        Ok(Self { runner, scratch, folder, buffer, terse, is_for_compilers, is_on_trial, cancel })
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
        let run = self.stream(execution, &mut |bytes| {
            output.extend_from_slice(bytes);
            Ok(())
        })?;
        Ok((run, output))
    }

    /// As [`Launcher::run`], handing the output to `sink` piece by piece.
    pub fn stream(
        &mut self,
        execution: &Execution,
        sink: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<Run> {
        let open = |path: &Path| File::open(path).map(Input::File).on("read", path);
        let stdin = match &execution.stdin {
            Stdin::Empty => open(NULL_DEVICE.as_ref())?,
            Stdin::Inherited => Input::Inherited,
            // Opening a named pipe would wait for ever.
            Stdin::File(path) if path.metadata().on("read", path)?.is_file() => open(path)?,
            Stdin::File(path) => {
                return Err(Error::new(format!("{} is not a regular file", shown(path))));
            }
        };
        let sink: &mut dyn FnMut(&[u8]) -> Result<()> = match &execution.stdout {
            Stdout::Sink | Stdout::Inherited => sink,
            Stdout::File(path) => {
                let mut file = File::create(path).on("write", path)?;
                &mut move |bytes| file.write_all(bytes).on("write", path)
            }
        };
        let mut running = self.start(execution, stdin, None)?;
        running.drain(sink)?;
        running.finish()
    }

    /// Hands the terminal to a debugger, and says whether that exited with status 0. It gets the
    /// files, variables and stack size of `execution`, and no limits.
    pub fn hand_over(&mut self, execution: &Execution) -> Result<bool> {
        if sandbox::is_confined() {
            return Err(Error::new("a debugger cannot run in the sandbox").help(
                "for a program that you trust, leave out --sandbox, and `sandbox` in judge.toml",
            ));
        }
        let mut command = Command::new(&execution.words[0]);
        environment::fix(&mut command).args(&execution.words[1..]).envs(execution.env.clone());
        command.current_dir(execution.folder.as_ref().unwrap_or(&self.folder));
        let mut attached = execution.attached_files.iter();
        let status = attached.try_for_each(|it| self.attach_files(execution, it)).and_then(|()| {
            let program = Path::new(&execution.words[0]);
            os::run_in_foreground(&mut command, &execution.budget).on("run", program)
        });
        self.empty_folder();
        Ok(status?.success())
    }

    pub(crate) fn start<'a>(
        &'a mut self,
        execution: &'a Execution,
        stdin: Input,
        party: Option<Party>,
    ) -> Result<Running<'a>> {
        self.cancel.check()?;
        let confinement = (self.is_on_trial || sandbox::is_confined())
            .then(|| sandbox::confinement(execution, &self.folder, self.is_for_compilers));
        let job = Job {
            words: execution.words.clone(),
            env: execution.env.clone(),
            folder: execution.folder.as_ref().unwrap_or(&self.folder).into(),
            budget: execution.budget,
            party,
            confinement: confinement.transpose()?.map(Box::new),
        };
        let inherit_output = party.is_none() && matches!(execution.stdout, Stdout::Inherited);
        let mut attached = execution.attached_files.iter();
        let pipes = attached
            .try_for_each(|folder| self.attach_files(execution, folder))
            .and_then(|()| self.runner.start(job, stdin, inherit_output))
            .inspect_err(|_| self.empty_folder())?;
        let (printed, stderr) = Default::default();
        Ok(Running { launcher: self, execution, pipes, printed, stderr, run: None, alive: true })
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

    fn empty_folder(&mut self) {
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

/// A program that has been started. Dropping it ends the program and empties its folder.
pub struct Running<'a> {
    launcher: &'a mut Launcher,
    execution: &'a Execution,
    pub pipes: Pipes,
    printed: Bytes,
    stderr: Stderr,
    /// Set once it has ended.
    pub run: Option<Run>,
    /// A notice is still to come.
    alive: bool,
}

impl Running<'_> {
    /// Its notices, stdout and stderr. An error is a cancellation.
    pub fn sources(&self) -> Result<[Option<Source<'_, NativeRunner>>; 3]> {
        self.launcher.cancel.check()?;
        let [stdout, stderr] = [&self.pipes.stdout, &self.pipes.stderr].map(Source::Readable);
        Ok([Source::Notice(&self.launcher.runner), stdout, stderr].map(Some))
    }

    pub fn order(&self, order: Order) -> Result<()> {
        self.launcher.runner.order(order)
    }

    /// Takes a notice. `None` says that the program has ended.
    pub fn hear(&mut self) -> Result<Option<Busy>> {
        self.alive = false;
        match self.launcher.runner.hear()? {
            Notice::Busy(busy) => {
                self.alive = true;
                return Ok(Some(busy));
            }
            Notice::Ended(run) => self.run = Some(run),
        }
        Ok(None)
    }

    /// Kills a program that goes over its output limit.
    pub fn read_stdout(&mut self) -> Result<&[u8]> {
        let count = self.pipes.stdout.read(&mut self.launcher.buffer).map_err(broken)?;
        let before = self.printed.0;
        self.printed.0 += count as u64;
        let passed = |mark| (before..self.printed.0).contains(&mark);
        if passed(CHUNK as u64 - 1) && self.pipes.stdin.is_none() {
            NativeRunner::widen(&self.pipes.stdout);
        }
        if passed(self.execution.budget.output.0) {
            self.order(Order::Kill(Ending::Killed(Limit::Output)))?;
        }
        Ok(&self.launcher.buffer[..count])
    }

    pub fn read_stderr(&mut self) -> Result<()> {
        let count = self.pipes.stderr.read(&mut self.launcher.buffer).map_err(broken)?;
        self.stderr.push(&self.launcher.buffer[..count]);
        Ok(())
    }

    /// Reads until the program has ended and its pipes are empty.
    fn drain(&mut self, sink: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        if self.launcher.terse {
            NativeRunner::wait([Some(Source::Notice(&self.launcher.runner))], HEAD_START)?;
        }
        // Bounds the reading of what is left, in case a stray process goes on writing.
        let mut last_reads = 64;
        while last_reads > 0 {
            let timeout = if self.alive { PULSE } else { Duration::ZERO };
            let [notice, output, errors] = NativeRunner::wait(self.sources()?, timeout)?;
            if output {
                let count = self.read_stdout()?.len();
                if self.printed <= self.execution.budget.output {
                    sink(&self.launcher.buffer[..count])?;
                }
            }
            if errors {
                self.read_stderr()?;
            }
            if !self.alive {
                last_reads = if output || errors { last_reads - 1 } else { 0 };
            } else if notice {
                self.hear()?;
            }
        }
        self.launcher.terse = self.printed.0 < CHUNK as u64;
        Ok(())
    }

    /// Waits for the program to end, and moves out the files that are to be kept.
    pub fn finish(mut self) -> Result<Run> {
        loop {
            if let Some(run) = self.run.take() {
                self.launcher.keep_files(self.execution)?;
                let stderr = std::mem::take(&mut self.stderr);
                let left = (self.printed.0 == 0).then(|| fs::read_dir(&self.launcher.folder));
                let left = left.into_iter().flatten().flatten().flatten().take(64);
                let files = left.map(|entry| entry.file_name()).collect();
                return Ok(Run { printed: self.printed, stderr, files, ..run });
            }
            self.hear()?;
        }
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if self.alive && self.order(Order::Kill(Ending::Dismissed)).is_ok() {
            while let Ok(Some(_busy)) = self.hear() {}
        }
        self.launcher.empty_folder();
    }
}

pub fn broken(cause: io::Error) -> Error {
    Error::system("use the pipe to a program", cause)
}
