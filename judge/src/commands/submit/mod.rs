//! `judge submit`: judges the very file that an online judge will get, and then sends it.

mod deliver;
mod rehearse;

use std::path::PathBuf;
use std::time::Duration;

use deliver::Delivery;
use judge_bundle::Unbundled;
use judge_load::Workspace;
use judge_model::text::shown;
use judge_model::{Error, OnlineJudge, Problem, Result, Status, Warnings, parse_time};
use judge_remote::judges::OnlineJudges;
use judge_remote::{Destination, extension};
use rehearse::Candidate;

use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// The problem
    id: String,
    /// The online judge [default: the one at the problem's url]
    #[arg(long, value_name = "JUDGE")]
    to: Option<String>,
    /// Send this file, in any language, instead of the problem's own solution
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    /// Do not ask before sending
    #[arg(short, long)]
    yes: bool,
    /// Send even if a case fails, there are none, or the contest has ended
    #[arg(long)]
    force: bool,
    /// Judge the file and show where it would go, but contact nobody
    #[arg(long)]
    dry_run: bool,
    /// Use the clipboard, even for an online judge that has a better route
    #[arg(long)]
    paste: bool,
    /// The contest on Kattis or DOMjudge [default: by the url, or SUBMITCONTEST]
    #[arg(long, value_name = "NAME")]
    contest: Option<String>,
    /// The problem's id on Kattis, or its label on DOMjudge [default: by the url, or ID]
    #[arg(long, value_name = "NAME")]
    problem: Option<String>,
    /// What the online judge calls the language [default: by its row in the table of online judges]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// How long to wait for the verdict [default: 5min], or for cph-submit [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    wait: Option<Duration>,
    /// The port on localhost where cph-submit asks
    #[arg(long, value_name = "N", default_value_t = extension::PORT)]
    port: u16,
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::require()?;
    let mut warnings = Warnings::new();
    let problem = workspace.problem(&args.id, &mut warnings)?;
    warnings.iter().for_each(|warning| report::warn(warning));
    let destination = destination(args, &workspace, &problem)?;

    let builder = super::builder(Some(&workspace))?;
    let solution = args.solution.as_deref();
    let candidate = match Candidate::new(&problem, solution, &destination.judge, &builder) {
        Ok(candidate) => candidate,
        Err(Unbundled::Trouble(error)) => return Err(error),
        Err(Unbundled::Unfit(error)) => {
            report::error(&error);
            report::note("Nothing was sent.");
            return Ok(Status::Failed);
        }
    };
    let status = candidate.judge(problem, builder)?;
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
