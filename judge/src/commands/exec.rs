//! `judge exec`: runs a solution on our stdin or on one case, or starts a debugger on it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use judge_engine::build::Profile;
use judge_engine::judge;
use judge_engine::plan::{Job, Options, Problems, Request, Solutions};
use judge_load::{Choice, Workspace};
use judge_model::text::escape;
use judge_model::{Case, Error, Problem, Result, Status};

use super::choose::OneProblem;
use super::engine::Engine;
use super::flags::SettingFlags;
use super::select::Selection;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: OneProblem,
    /// Take the input from this case, and not from stdin
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Build with overflow checks, assertions and sanitizers, and define LOCAL
    #[arg(long)]
    debug: bool,
    /// Start gdb or lldb, on an unoptimised build
    #[arg(long)]
    debugger: bool,
    /// Run this source file or folder instead. It needs no workspace
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    /// Take the case from this folder
    #[arg(long, value_name = "DIR", requires = "case")]
    tests: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingFlags,
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::find()?;
    let engine = Engine::new(workspace.as_ref(), None)?;
    let profile = match (args.debugger, args.debug) {
        (true, debug) => Profile::Unoptimised { debug },
        (false, true) => Profile::Debug,
        (false, false) => Profile::Release,
    };
    let options = Options { profile, ..Options::default() };
    let job = &args.job(workspace.as_ref(), options, &engine)?;
    let case = args.case.as_ref().map(|name| only_case(name, &job.cases)).transpose()?;
    let is_typed = case.is_none() && io::stdin().is_terminal();
    if is_typed && (!args.debugger || job.problem.judging.files.input.is_some()) {
        report::note("Type the input. Ctrl-D ends it.");
    }
    let result = if args.debugger {
        report::note(
            "In the debugger, `run` starts the solution, and `bt` shows where it stopped.",
        );
        judge::debug(job, case, options, engine.context())?
    } else {
        judge::exec(job, case, options, engine.context(), &mut report::print_bytes)?
    };
    report::executed(&result)?;
    Ok(if result.passed() { Status::Passed } else { Status::Failed })
}

impl Args {
    fn job(&self, workspace: Option<&Workspace>, options: Options, engine: &Engine) -> Result<Job> {
        let choice = match (workspace, &self.problem.id, &self.solution) {
            (Some(workspace), None, Some(path)) => match workspace.owner(path) {
                Some(id) => Some(id.into()),
                None if self.tests.is_some() || workspace.current().is_none() => None,
                None => Some(self.problem.choose(workspace)?),
            },
            (Some(workspace), ..) => Some(self.problem.choose(workspace)?),
            (None, None, Some(_)) => None,
            (None, ..) => return Err(Workspace::missing()),
        };
        let (id, file) = choice.map(|Choice { id, solution }| (id, solution)).unzip();
        let selection = Selection {
            patterns: Vec::from_iter(self.case.clone()),
            solution: self.solution.clone().or(file.flatten()),
            tests: self.tests.clone(),
            settings: self.settings.clone(),
            ..Selection::default()
        };
        let request = selection.request(workspace, options)?;
        match (id, &request.solutions) {
            (Some(id), _) => engine.job(&Request { problems: Problems::One(id), ..request }),
            (None, Solutions::Given(solution)) if self.tests.is_none() => {
                let blank = workspace.map(|workspace| workspace.blank_problem("")).transpose()?;
                let mut problem: Problem = blank.unwrap_or_default();
                request.settings.apply(&mut problem, Path::new(""))?;
                Ok(Job {
                    solutions: vec![solution.clone().into()],
                    ..Job::new(problem, Vec::new())
                })
            }
            (None, _) => engine.job(&request),
        }
    }
}

fn only_case<'a>(name: &str, picked: &'a [Case]) -> Result<&'a Case> {
    match picked {
        [case] => Ok(case),
        [] => Err(Error::new(format!("there is no case `{}`", escape(name)))
            .help("name the problem, or give --tests DIR")),
        [a, b, ..] => {
            Err(Error::new(escape(format!("`{name}` matches both `{}` and `{}`", a.name, b.name)))
                .help("`exec` takes one case: give its whole name"))
        }
    }
}
