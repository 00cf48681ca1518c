//! `judge spec`: drafts a problem's `input.spec` from its cases, or checks it against them.

use judge_engine::plan::Request;
use judge_engine::tools::Sources;
use judge_engine::{spec, verify};
use judge_load::{Workspace, store};
use judge_model::text::shown;
use judge_model::{Case, Error, Problem, Result, Status};

use super::choose::OneProblem;
use super::engine::Engine;
use super::rerun;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: OneProblem,
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::require()?;
    let id = args.problem.choose(&workspace)?.id;
    let engine = Engine::new(Some(&workspace), None)?;
    let job = engine.job(&Request::growing(&workspace, &id))?;
    let Some(source) = &job.problem.spec else {
        return draft(&workspace, &job.problem, &job.cases);
    };

    let sources = Sources { validators: vec![source.clone()], ..Sources::default() };
    let (tools, _) = sources.build(&job.problem, &[], engine.context())?;
    let validated = verify::validate_all(&tools, &job.cases, engine.context())?;
    report::spec::checked(source, &job.cases, &validated)
}

fn draft(workspace: &Workspace, problem: &Problem, cases: &[Case]) -> Result<Status> {
    let path = workspace.spec_path(&problem.id);
    let command = |name| rerun::command(Some(name), Some(&problem.id));
    let by_hand = format!(
        "write {}, with a line for each line of input, such as\n    n=1..2e5 k=1..n\n    \
         a=ints(n, 0..1e9)",
        shown(&path)
    );
    if cases.is_empty() {
        return Err(Error::new(format!("`{}` has no cases to draft a spec from", problem.id))
            .help(format!("add a sample with `{}`; or {by_hand}", command("add"))));
    }
    let text = spec::draft(cases)?.ok_or_else(|| {
        Error::new(format!("no layout was found that reads every case of `{}`", problem.id))
            .help(by_hand)
    })?;
    store::create_all(&[(path.clone(), &text)])?;
    report::spec::drafted(&path, &text, &command("spec"), &command("stress"))?;
    Ok(Status::Passed)
}
