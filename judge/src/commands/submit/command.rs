//! Finds the destination, rehearses, and lets only a file that passed go on.

use judge_bundle::Unbundled;
use judge_load::Workspace;
use judge_model::text::shown;
use judge_model::{Error, OnlineJudge, Problem, Result, Status};
use judge_remote::Destination;
use judge_remote::judges::OnlineJudges;

use super::args::Args;
use super::deliver::Delivery;
use super::rehearse::Candidate;
use crate::commands::engine::Engine;
use crate::report;
use judge_engine::plan::Request;

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::require()?;
    let engine = Engine::new(Some(&workspace), None)?;
    let draft = engine.draft(&Request::one(&workspace, &args.id))?;
    let problem = &*draft.0.jobs[0].problem;
    let destination = destination(args, &workspace, problem)?;

    let solution = args.solution.as_deref();
    let candidate = match Candidate::new(problem, solution, &destination.judge, engine.context()) {
        Ok(candidate) => candidate,
        Err(Unbundled::Trouble(error)) => return Err(error),
        Err(Unbundled::Unfit(error)) => {
            report::error(&error);
            report::note("Nothing was sent.");
            return Ok(Status::Failed);
        }
    };
    let status = candidate.judge(draft, engine)?;
    match status {
        Status::Passed => {}
        Status::Interrupted => return Ok(status),
        _ if args.force => {
            report::warn("the file has not passed here; going on because of --force")
        }
        _ => {
            let path = shown(&candidate.file.path);
            if status == Status::Failed {
                report::note(
                    "If `run` passes, the online judge's flags or edition make the difference.",
                );
            }
            report::note(&format!(
                "Nothing was sent: {path} has not passed. --force sends it anyway."
            ));
            return Ok(status);
        }
    }
    Delivery { args, to: &destination, candidate: &candidate }.run()
}

fn destination(args: &Args, workspace: &Workspace, problem: &Problem) -> Result<Destination> {
    let judges = OnlineJudges::new(&workspace.config.judges);
    let url = problem.url.as_deref().filter(|url| !url.trim().is_empty());
    let mut judge = match (&args.to, url) {
        (Some(name), _) => judges.named(name)?.clone(),
        (None, Some(url)) => judges.for_url(url).cloned().unwrap_or_else(OnlineJudge::plain),
        (None, None) => {
            let settings = shown(&workspace.problem_folder(&problem.id).join("problem.toml"));
            return Err(Error::new(format!(
                "cannot tell which online judge `{}` is on",
                problem.id
            ))
            .help(format!("set `url` in {settings}, or give --to JUDGE")));
        }
    };
    // The site's name for a language may stand for an edition.
    let mut named = judge.languages.iter().filter(|(_, name)| args.language.as_ref() == Some(name));
    let edition = named.find_map(|(row, _)| row.strip_prefix("rust-")?.parse().ok());
    judge.edition = edition.or(judge.edition);
    let page = url.filter(|url| judge.is_plain() || judge.distance(url).is_some());
    Ok(Destination {
        judge,
        id: problem.id.clone(),
        title: problem.title.clone(),
        page: page.map(str::to_owned),
        contest: args.contest.clone(),
        problem: args.problem.clone(),
        is_forced: args.force,
        language: args.language.clone(),
    })
}
