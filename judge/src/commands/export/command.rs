//! Plans the problem, lays it out, verifies the package, and only then gives that its name.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use judge_engine::plan::{Extent, Job, Options, Problems, Request, Solutions};
use judge_engine::verify;
use judge_export::Format;
use judge_load::Workspace;
use judge_load::store::{Entries, StagedPackage};
use judge_model::text::{escape, quote, shown};
use judge_model::{Error, Result, Source, Status, Submission};

use super::programs::Bundler;
use crate::commands::choose::OneProblem;
use crate::commands::engine::Engine;
use crate::report::{self, Reporter};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: OneProblem,
    /// The package's format
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Target,
    /// A new folder, or a zip archive if it ends in .zip or .kpp
    #[arg(long, value_name = "PATH")]
    output: PathBuf,
    /// How many cases or compilers run at once [default: the number of cores]
    #[arg(short = 'j', long = "jobs", value_name = "N")]
    workers: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// The problem package format of 2025-09, which BAPCtools reads too
    Kattis,
    /// What DOMjudge imports
    Domjudge,
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::require()?;
    let id = args.problem.choose(&workspace)?.id;
    StagedPackage::check(&args.output)?;
    let format = match args.to {
        Target::Kattis => Format::Kattis,
        Target::Domjudge => Format::Domjudge,
    };
    let mut engine = Engine::new(Some(&workspace), args.workers)?;
    let request =
        Request { solutions: Solutions::Filed(Vec::new()), ..Request::one(&workspace, &id) };
    let job = engine.draft(&request)?.finish(engine.context())?.jobs.remove(0);
    if job.cases.is_empty() {
        return Err(Error::new(format!("`{}` has no cases to export", escape(&id)))
            .help(format!("add one with `judge add {}`", quote(&id))));
    }
    engine.builder.include.extend(header_folders(&job));
    let entries = lay_out(&job, format, &args.output, &workspace, &engine)?;
    let staged = StagedPackage::new(&args.output, &entries)?;

    // The package must do without the workspace.
    engine.builder.include.clear();
    let status = verify(&staged.draft, request, &engine)?;
    if status == Status::Passed {
        staged.commit()?;
        report::note(&format!("Wrote {}, a {format} package", shown(&args.output)));
    } else if status != Status::Interrupted {
        let cause = format!(
            "the package fails its verification, so {} was not written",
            shown(&args.output)
        );
        let help = format!(
            "`judge verify --all {}` shows whether the problem itself fails; if not, a program may \
             read a file that was left out, and must be a folder that holds it",
            quote(&id)
        );
        report::error(&Error::new(cause).help(help));
    }
    Ok(status)
}

/// Where the programs of an imported package find their headers.
fn header_folders(job: &Job) -> impl Iterator<Item = PathBuf> {
    let (problem, judging) = (&job.problem, &job.problem.judging);
    let tools = problem.validators.iter().chain(&judging.checkers).chain(&judging.interactor);
    let all = tools.chain(job.solutions.iter().map(|it| &it.solution.source));
    all.flat_map(
        |it| if let Source::Files(files) = it { files.include.clone() } else { Vec::new() },
    )
}

/// Prints the warnings.
fn lay_out(
    job: &Job,
    format: Format,
    path: &Path,
    workspace: &Workspace,
    engine: &Engine,
) -> Result<Entries> {
    let submissions = job
        .solutions
        .iter()
        .map(|it| Submission { solution: it.solution.clone(), rules: it.rules.clone() });
    let request = judge_export::Request {
        format,
        problem: &job.problem,
        cases: &job.cases,
        limits: job.limits,
        submissions: &Vec::from_iter(submissions),
        languages: &workspace.config.languages,
        programs: &Bundler::new(format, workspace, engine.context())?,
    };
    let left_out = job.problem.unverifiable.iter().map(|it| format!("{it}; it is left out"));
    let mut warnings = Vec::from_iter(left_out);
    let entries = judge_export::lay_out(&request, path, &mut warnings)?;
    warnings.iter().for_each(|warning| report::warn(warning));
    Ok(entries)
}

/// As `judge verify --all PATH` does.
fn verify(package: &Path, request: Request, engine: &Engine) -> Result<Status> {
    let path = package.to_str().ok_or_else(|| {
        Error::new(format!("the path {} is not UTF-8", shown(package))).help("choose another")
    })?;
    let request = Request {
        workspace: None,
        problems: Problems::Named(vec![path.to_owned()]),
        options: Options { diagnose: false, extent: Extent::Table, ..Options::default() },
        ..request
    };
    let plan = engine.draft(&request)?.finish(engine.context())?;
    let reporter = Reporter::verifying(report::Format::Human);
    let report = verify::run(&plan, engine.heard_by(&|event| reporter.hear(event)))?;
    reporter.finish(&report)
}
