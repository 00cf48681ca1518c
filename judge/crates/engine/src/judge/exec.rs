//! Runs a solution for a user who reads its output: as it is judged, but nothing is compared.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use judge_model::{Bytes, Case, CaseResult, Error, FileContext, Result, Verdict};
use judge_process::{Cancel, Execution, Launcher, Stdin, Stdout};

use super::debugger::Debugger;
use super::setup::{self, Setup, Unbuilt};
use super::{file_hints, reasons, verdict};
use crate::context::Context;
use crate::plan::{Job, Options};
use crate::{named_files, tools};

/// Runs the job's solution on `case`, or else on our stdin. It passes if it ends well. It has our
/// stdout and stderr, and `sink` gets its output file. With an interactor, `case` is judged.
pub fn exec(
    job: &Job,
    case: Option<&Case>,
    options: Options,
    context: Context,
    sink: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<CaseResult> {
    if let Some(case) = case.filter(|_| job.problem.judging.interactor.is_some()) {
        return built(job, options, context, |setup| {
            let setup = Setup { show_stderr: true, show_dialogue: true, ..setup.clone() };
            context.worker()?.judge(&setup, case)
        });
    }
    built(&without_tools(job), options, context, |setup| {
        let mut launcher = context.pool.launcher(context.cancel)?;
        let execution = Execution { stdout: Stdout::Inherited, ..prepare(setup, case, &launcher)? };
        let mut run = launcher.run(&execution)?;
        let is_written = named_files::collect(&execution, &mut run, sink)?;
        run.excused = run.wall;
        let (limits, output_limit) = (&setup.limits, execution.budget.output);
        let files = &setup.problem.judging.files;
        let mut result = match (verdict::fault(&run, limits, output_limit), &files.output) {
            (Some(verdict), _) => {
                let reason = reasons::reason(verdict, &run, limits);
                let said = reasons::headline(verdict, reason.as_ref(), &run, limits, output_limit);
                let mut result = CaseResult::new("", verdict, said);
                reasons::hint(verdict, &run, limits, false).inspect(|it| result.add_hint(it));
                result
            }
            (None, Some(name)) if !is_written => {
                CaseResult::new("", Verdict::WrongAnswer, format!("it wrote no file `{name}`"))
            }
            _ => CaseResult::new("", Verdict::Accepted, ""),
        };
        if let Some(program) = setup.solver.program().filter(|_| !result.passed()) {
            result.details().compiler_warnings.clone_from(&program.warnings);
            // What it printed was not counted, so only a wanted file can be told to be missing.
            let hints = files.any().then(|| file_hints::of(files, program, &execution, &run));
            hints.iter().flatten().for_each(|hint| result.add_hint(hint));
        }
        result.warnings.extend(reasons::unchecked_limit(&run));
        Ok(CaseResult { cpu: run.cpu, wall: run.wall, memory: run.memory, ..result })
    })
}

/// As [`exec`], but gives the terminal to a debugger. It passes if that exits with status 0.
pub fn debug(
    job: &Job,
    case: Option<&Case>,
    options: Options,
    context: Context,
) -> Result<CaseResult> {
    if case.is_some() && job.problem.judging.interactor.is_some() {
        return Err(Error::new("a solution in a debugger cannot talk to the interactor")
            .help("leave out --case, and type the interactor's replies"));
    }
    let source = &job.solutions[0].solution.source;
    if !context.builder.can_debug(source) {
        return Err(Error::new(format!("{source} cannot be built for a debugger")).help(
            "--debugger is for Rust, C, C++ and languages with `debugger-flags` in judge.toml",
        ));
    }
    let debugger = Debugger::find(context.builder.is_rust(source))?;
    built(&without_tools(job), options, context, |setup| {
        let mut launcher = context.pool.launcher(context.cancel)?;
        let execution = debugger.around(prepare(setup, case, &launcher)?);
        Ok(match launcher.hand_over(&execution)? {
            true => CaseResult::new("", Verdict::Accepted, ""),
            false => CaseResult::new("", Verdict::RuntimeError, "the debugger failed"),
        })
    })
}

/// A checker that does not build is no reason not to run the solution.
fn without_tools(job: &Job) -> Job {
    let mut problem = (*job.problem).clone();
    (problem.judging.checkers, problem.judging.interactor) = (Vec::new(), None);
    Job { problem: Arc::new(problem), ..job.clone() }
}

/// What `run` makes of the job's solution, or a CE with the compiler's whole message.
fn built(
    job: &Job,
    options: Options,
    context: Context,
    run: impl FnOnce(&Setup) -> Result<CaseResult>,
) -> Result<CaseResult> {
    let own = (job.solutions[0].solution.source.clone(), options.profile);
    match Setup::new(job, context.build(&setup::targets(&job.problem, Some(own)))?, options) {
        Ok(setup) => {
            let mut result = run(&setup)?;
            result.warnings.extend(setup.warning());
            Ok(result)
        }
        Err(Unbuilt::Rejected(message)) => Ok(CaseResult::new("", Verdict::CompileError, message)),
        Err(Unbuilt::Trouble(error)) => Err(error),
    }
}

fn prepare(setup: &Setup, case: Option<&Case>, launcher: &Launcher) -> Result<Execution> {
    let (files, scratch) = (&setup.problem.judging.files, launcher.scratch());
    let program = setup.solver.program().expect("it was built");
    let answer = case.and_then(|case| case.answer.as_ref()?.metadata().ok());
    let output_limit = setup.limits.output_for(Bytes(answer.map_or(0, |about| about.len())));
    let mut execution = setup.execution(program, case.unwrap_or(&Case::default()), output_limit);
    // It may wait for typing, or for whatever reads our stdout.
    execution.budget.wall = Duration::MAX;
    let input = match case {
        Some(case) => Some(tools::input_of(launcher, case)?),
        None if files.input.is_some() => Some(save_stdin(scratch.join("typed"), &launcher.cancel)?),
        None => {
            execution.stdin = Stdin::Inherited;
            None
        }
    };
    named_files::connect(execution, files, input.as_deref(), scratch)
}

/// On a thread of its own, since Ctrl-C does not end a read.
fn save_stdin(path: PathBuf, cancel: &Cancel) -> Result<PathBuf> {
    let (mut file, (sender, copied)) = (File::create(&path).on("write", &path)?, mpsc::channel());
    std::thread::Builder::new()
        .spawn(move || sender.send(io::copy(&mut io::stdin(), &mut file)))
        .map_err(|cause| Error::system("start a thread", cause))?;
    loop {
        cancel.check()?;
        if let Ok(copied) = copied.recv_timeout(Duration::from_millis(25)) {
            return copied.on("copy stdin to", &path).map(|_| path);
        }
    }
}
