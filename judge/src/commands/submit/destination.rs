//! Where the file goes, by the problem and the flags. A flag that the route cannot apply is refused.

use judge_load::Workspace;
use judge_model::text::shown;
use judge_model::{Error, OnlineJudge, Problem, Result, Route};
use judge_remote::Destination;
use judge_remote::judges::{self, OnlineJudges};

use super::args::Args;
use crate::report;

pub fn destination(args: &Args, workspace: &Workspace, problem: &Problem) -> Result<Destination> {
    let judges = OnlineJudges::new(&workspace.config.judges);
    let url = problem.url.as_deref().filter(|url| !url.trim().is_empty());
    let settings = shown(&workspace.problem_folder(&problem.id).join("problem.toml"));
    let known =
        args.to.as_ref().map_or_else(|| judges.of(problem), |to| judges.named(to).map(Some));
    let mut judge = known?.cloned().or(url.map(|_| OnlineJudge::plain())).ok_or_else(|| {
        Error::new(format!("cannot tell which online judge `{}` is on", problem.id))
            .help(format!("set `url` in {settings}, or give --to JUDGE"))
    })?;
    let is_named = problem.online_judge.iter().any(|it| it.eq_ignore_ascii_case(&judge.name));
    let is_page = |url: &&str| {
        judge.is_plain()
            || judge.distance(url).is_some()
            || (is_named && judge.url.is_none() && judges.for_url(url).is_none())
    };
    let mut page = url.filter(is_page).map(str::to_owned);

    refuse_idle_flags(args, judge.route)?;
    if args.paste {
        judge.route = Route::Paste;
    }
    let (contest, name) = (args.contest.as_deref(), args.problem.as_deref());
    // These routes know a problem only by its page.
    if matches!(judge.route, Route::Extension | Route::Paste) && contest.or(name).is_some() {
        let other = page.and_then(|page| judges::other_page(&page, contest, name));
        page = Some(other.ok_or_else(|| {
            let given = [("--contest", contest), ("--problem", name)];
            let given = given.iter().filter_map(|(flag, it)| Some(format!("{flag} {}", (*it)?)));
            Error::new(format!(
                "cannot tell which page `{}` means",
                Vec::from_iter(given).join(" ")
            ))
            .help(format!("set `url` in {settings} to that page instead"))
        })?);
    }

    // The site's name for a language may stand for an edition.
    let mut named = judge.languages.iter().filter(|(_, name)| args.language.as_ref() == Some(name));
    let edition = named.find_map(|(row, _)| row.strip_prefix("rust-")?.parse().ok());
    judge.edition = edition.or(judge.edition);
    Ok(Destination {
        judge,
        id: problem.id.clone(),
        title: problem.title.clone(),
        page,
        contest: args.contest.clone(),
        problem: args.problem.clone(),
        is_forced: args.force,
        language: args.language.clone(),
    })
}

/// `route` is the online judge's own. Errors advise adding --paste to a command, so that overrides
/// the flags of the route, and does not conflict with them.
fn refuse_idle_flags(args: &Args, route: Route) -> Result<()> {
    let flags = [
        ("--port", args.port.is_some(), route == Route::Extension, "only cph-submit has a port"),
        ("--wait", args.wait.is_some(), route != Route::Paste, "the clipboard needs no waiting"),
    ];
    for (flag, _, applies, cause) in flags.into_iter().filter(|(_, is_given, ..)| *is_given) {
        if !applies {
            return Err(Error::new(format!("{flag} does not apply to this online judge: {cause}"))
                .help("leave it out"));
        }
        if args.paste {
            report::warn(&format!("--paste overrides {flag}"));
        }
    }
    Ok(())
}
