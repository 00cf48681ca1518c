//! `judge rank`: compares solutions case by case, or gives an earlier version back.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use judge_engine::plan::{self, Job, Options};
use judge_engine::rank::{self, Earlier, FEWEST_PAIRS};
use judge_load::Workspace;
use judge_model::text::{escape, shown};
use judge_model::{Error, Result, Solution, Status, count};

use super::engine::Engine;
use super::flags::SettingFlags;
use super::select::Selection;
use super::{choose, rerun};
use crate::report::{self, Format, RankFormat, Reporter};

/// Every round's results are held in memory.
const MOST_ROUNDS: i64 = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// The problem [default: the current one], then the solutions. One file is compared with the
    /// problem's own solution; with none, that is compared with the earlier runs
    #[arg(value_name = "ID|FILE")]
    words: Vec<String>,
    /// The report, on stdout
    #[arg(long, value_enum, default_value_t)]
    format: RankFormat,
    /// How many cases or compilers run at once [default: the number of cores]
    #[arg(short = 'j', long = "jobs", value_name = "N")]
    workers: Option<NonZeroUsize>,
    /// Only these cases: a name, a part of one, or a pattern with * and ?
    #[arg(long = "case", value_name = "PATTERN")]
    patterns: Vec<String>,
    /// Take the cases from this folder
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Break the result down by this number of input.spec [default: the first that varies]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// How many rounds to time, where there is no objective [default: 6]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_ROUNDS))]
    repeat: Option<u16>,
    /// Run nothing, and print the source of an earlier run: `best`, or its number
    #[arg(long, value_name = "RUN", value_parser = earlier, conflicts_with_all = ["format", "by", "repeat"])]
    restore: Option<Earlier>,
    /// Write all the files of that run below this folder instead
    #[arg(long, value_name = "DIR", requires = "restore")]
    output: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingFlags,
}

fn earlier(word: &str) -> Result<Earlier, &'static str> {
    match word {
        "best" => Ok(Earlier::Best),
        _ => word.parse().map(Earlier::Number).map_err(|_| "write `best`, or the number of a run"),
    }
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::find()?;
    let engine = Engine::new(workspace.as_ref(), args.workers)?;
    let (problem, files) = args.problem_and_files(workspace.as_ref())?;
    if args.restore.is_some() && !files.is_empty() {
        return Err(Error::new("--restore takes no solution").help("name only the problem"));
    }
    let job = args.job(problem.clone(), &files, workspace.as_ref(), &engine)?;
    if let Some(earlier) = args.restore {
        return restore(earlier, &job, args.output.as_deref(), &engine);
    }
    let rounds = match (job.problem.objective, args.repeat) {
        (None, rounds) => rounds.map_or(FEWEST_PAIRS, usize::from),
        (Some(_), None) => 1,
        (Some(_), Some(_)) => {
            return Err(Error::new("--repeat is for ranking by time")
                .help("for a surer result by score, add cases with `judge gen`"));
        }
    };
    // Until it is finished, a reporter of JSON shows only the progress.
    let (progress, mut warnings) = (Reporter::new(Format::Json), Vec::new());
    let listener = |event| progress.hear(event);
    let (by, root) = (args.by.as_deref(), engine.root.as_deref());
    let ranked = rank::rank(&job, rounds, by, root, engine.heard_by(&listener), &mut warnings);
    drop(progress);
    warnings.iter().for_each(|warning| report::warn(warning));
    let (ranking, status) = ranked?;
    report::ranking(&ranking, args.format, &rerun::command(Some("rank"), problem.as_deref()))?;
    Ok(status)
}

impl Args {
    /// The first word may name the problem, a solution, or both.
    fn problem_and_files(
        &self,
        workspace: Option<&Workspace>,
    ) -> Result<(Option<String>, Vec<PathBuf>)> {
        let files = |from| Vec::from_iter(self.words.iter().skip(from).map(PathBuf::from));
        let first = self.words.first().map(String::as_str);
        let Some(workspace) = workspace else {
            let is_problem = first.is_some_and(|it| judge_load::Package::at(it.as_ref()).is_some());
            return Ok(match is_problem || self.tests.is_none() {
                true => (first.map(str::to_owned), files(1)),
                false => (None, files(0)),
            });
        };
        let is_file = |word: &&str| {
            !workspace.has(word)
                && Path::new(word).is_file()
                && !judge_load::archive::is_archive(word.as_ref())
        };
        let Some(file) = first.filter(is_file) else {
            return Ok((Some(choose::one(workspace, first)?.id), files(1)));
        };
        Ok(match workspace.choose(file)?.pop() {
            None => (Some(choose::one(workspace, None)?.id), files(0)),
            Some(it) if it.solution.is_some() || self.words.len() > 2 => (Some(it.id), files(0)),
            Some(it) => (Some(it.id), files(1)),
        })
    }

    fn job(
        &self,
        problem: Option<String>,
        files: &[PathBuf],
        workspace: Option<&Workspace>,
        engine: &Engine,
    ) -> Result<Job> {
        let selection = Selection {
            problems: Vec::from_iter(problem),
            patterns: self.patterns.clone(),
            solution: files.first().cloned(),
            tests: self.tests.clone(),
            settings: self.settings.clone(),
            ..Selection::default()
        };
        let mut request = selection.request(workspace, Options::default())?;
        if self.restore.is_some() {
            request.solutions = plan::Solutions::None;
        }
        let mut jobs = engine.draft(&request)?.finish(engine.context())?.jobs;
        if jobs.len() > 1 {
            return Err(Error::new("`rank` takes one problem").help("name one of the packages"));
        }
        let mut job = jobs.remove(0);
        let given = |path: &PathBuf| {
            Ok(Solution { name: shown(path), source: judge_load::existing("solution", path)? })
        };
        let others = match files {
            [file] => vec![job.problem.solution.clone().ok_or_else(|| {
                let (id, file) = (escape(&job.problem.id), shown(file));
                Error::new(format!("`{id}` has no solution of its own to compare {file} with"))
                    .help("give a second file")
            })?],
            _ => files.iter().skip(1).map(given).collect::<Result<_>>()?,
        };
        for other in others {
            let mut other = plan::admit(other, &job.problem, &engine.builder)?;
            // A solution against itself shows the noise, and reports go by name.
            if job.solutions.iter().any(|it| it.solution.name == other.name) {
                other.name += &format!(" ({})", job.solutions.len() + 1);
            }
            job.solutions.push(other.into());
        }
        Ok(job)
    }
}

fn restore(earlier: Earlier, job: &Job, folder: Option<&Path>, engine: &Engine) -> Result<Status> {
    let (root, mut warnings) = (engine.root.as_deref().ok_or_else(Workspace::missing)?, Vec::new());
    let found = earlier.find(job, root, engine.context(), &mut warnings);
    warnings.iter().for_each(|warning| report::warn(warning));
    let (history, run) = found?;
    let about = format!("run {}, {}", run.number, escape(&run.solution));
    match (folder, &run.main) {
        (Some(folder), _) => {
            history.restore(&run, folder)?;
            let files = count(run.files.len(), "file");
            report::note(&format!("Wrote {files} of {about}, below {}", shown(folder)));
        }
        (None, Some(main)) => {
            report::print_bytes(&history.file(&run, main)?)?;
            let more =
                if run.files.len() > 1 { "; --output DIR also writes what it uses" } else { "" };
            report::note(&format!("That is {about}{more}"));
        }
        (None, None) => {
            return Err(Error::new(format!("{about}, is a folder")).help("give --output DIR"));
        }
    }
    Ok(Status::Passed)
}
