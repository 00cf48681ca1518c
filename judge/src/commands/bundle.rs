//! `judge bundle`: prints a solution as one file that compiles alone.

use std::path::{Path, PathBuf};

use judge_bundle::{Builds, Bundle, Request, Unbundled};
use judge_engine::Context;
use judge_engine::build::{Builder, Profile};
use judge_load::{Cache, Digest, Workspace};
use judge_model::text::shown;
use judge_model::{
    Bytes, Error, Inputs, Libraries, OnlineJudge, Program, Result, RustEdition, Source, Status,
};
use judge_process::BuildFailure;
use judge_remote::judges::OnlineJudges;

use super::choose::OneProblem;
use super::engine::Engine;
use super::submit::site_build;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: OneProblem,
    /// The online judge whose edition, flags, crates and size limit apply [default: the one at
    /// the problem's url]
    #[arg(long, value_name = "JUDGE")]
    to: Option<String>,
    /// 2015, 2018, 2021 or 2024 [default: the online judge's, or else the package's]
    #[arg(long, value_name = "YEAR")]
    edition: Option<RustEdition>,
    /// Bundle this file instead of the problem's own solution
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    /// Drop comments and indentation outside the solution
    #[arg(long)]
    minify: bool,
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::require()?;
    let chosen = args.problem.choose(&workspace)?;
    let problem = workspace.problem_without_cases(&chosen.id)?;
    let solution = match (args.solution.as_ref().or(chosen.solution.as_ref()), &problem.solution) {
        (Some(path), _) => judge_load::existing("solution", path)?,
        (None, Some(solution)) => solution.source.clone(),
        (None, None) => {
            let path = shown(&workspace.solution_path(&problem.id));
            return Err(Error::new(format!("`{}` has no solution to bundle", problem.id))
                .help(format!("write {path}, or give --solution FILE")));
        }
    };
    let mut engine = Engine::new(Some(&workspace), None)?;
    let (path, language) = file_and_language(&solution, &engine.builder)?;
    let language = &*language.to_owned();
    if args.edition.is_some() && language != "rust" {
        return Err(Error::new(format!("--edition is for Rust, and {solution} is in {language}"))
            .help("leave it out"));
    }

    let judges = OnlineJudges::new(&workspace.config.judges);
    let mut judge = match &args.to {
        Some(name) => judges.named(name)?.clone(),
        None => default_judge(judges.of(&problem)?, language),
    };
    judge.edition = args.edition.or(judge.edition);

    let request =
        Request { solution: &solution, path, language, judge: &judge, minify: args.minify };
    let either = |(Unbundled::Unfit(error) | Unbundled::Trouble(error))| error;
    let bundle = make(&request, engine.context()).map_err(either)?;
    let how = match &bundle.built {
        Some(built) => format!("compiled in edition {}", built.edition),
        None => build_alone(&bundle, &request, &mut engine)
            .map(|()| "built alone".into())
            .map_err(either)?,
    };
    report::print_bytes(&bundle.content)?;
    let target = if judge.is_plain() { String::new() } else { format!(" for {}", judge.name) };
    report::note(&format!("Bundled{target}: {}, {how}", Bytes(bundle.content.len() as u64)));
    Ok(Status::Passed)
}

/// The problem's own online judge, if that is known and takes `language`.
fn default_judge(own: Option<&OnlineJudge>, language: &str) -> OnlineJudge {
    match own {
        Some(judge) if judge.has_rust || language != "rust" => judge.clone(),
        Some(judge) => {
            report::warn(&format!("{} does not take Rust, so this is a plain bundle", judge.name));
            OnlineJudge::plain()
        }
        None => OnlineJudge::plain(),
    }
}

pub fn file_and_language<'a, 'b>(
    solution: &'a Source,
    builder: &'b Builder,
) -> Result<(&'a Path, &'b str)> {
    let path = solution.path().filter(|path| path.is_file()).ok_or_else(|| {
        Error::new(format!("{solution} is not a file, and online judges take one"))
            .help("give --solution FILE")
    })?;
    let language = builder.language(path).ok_or_else(|| {
        Error::new(format!("cannot tell which language {solution} is in"))
            .help("use a known extension, or add the language to judge.toml")
    })?;
    Ok((path, language))
}

/// The one file of a solution in any language. Prints the warnings.
pub fn make(request: &Request, context: Context) -> Result<Bundle, Unbundled> {
    let bundle = judge_bundle::bundle(request, &Building(context), context.cancel)?;
    bundle.warnings.iter().for_each(|warning| report::warn(warning));
    Ok(bundle)
}

/// Builds a bundle that is not Rust as the online judge would: with none of the user's files.
fn build_alone(bundle: &Bundle, request: &Request, engine: &mut Engine) -> Result<(), Unbundled> {
    let name = PathBuf::from(request.path.file_name().unwrap_or_default());
    let tree = [(name.clone(), bundle.content.clone())].into();
    let file = Cache::new(engine.builder.state()).tree("bundle".as_ref(), &tree)?.join(name);
    let files =
        site_build::files(&file, request.path, request.language, request.judge, &engine.builder)?;
    engine.builder.include.clear();
    let built = Building(engine.context()).build(&Source::Files(files));
    built.map(drop).map_err(|it| Unbundled::Unfit(it.into_error("bundle of", request.solution)))
}

pub struct Building<'a>(pub Context<'a>);

impl Builds for Building<'_> {
    fn package_of(&self, source: &Source) -> Option<PathBuf> {
        self.0.builder.package_of(source)
    }

    fn libraries(&self, package: &Path) -> Result<Libraries, BuildFailure> {
        self.0.builder.libraries(package, self.0.pool, self.0.cancel)
    }

    fn access(&self, folder: &Path) -> judge_model::Access {
        self.0.builder.cargo_access(folder)
    }

    fn search_path(&self, language: &str) -> Vec<PathBuf> {
        self.0.builder.search_path(language)
    }

    fn cached(&self, key: &str, fill: &mut dyn FnMut(&Path) -> Result<Inputs>) -> Result<PathBuf> {
        // Another build of the judge may make something else of the same sources.
        let own = std::env::current_exe().and_then(|it| it.metadata()).ok();
        let own = own.map(|it| (it.len(), it.modified().ok()));
        let key = Digest::of((env!("CARGO_PKG_VERSION"), own, key));
        Cache::new(self.0.builder.state()).entry(&key, fill)
    }

    fn build(&self, source: &Source) -> Result<Program, BuildFailure> {
        self.0.build(&[(source.clone(), Profile::Release)])?.remove(0)
    }
}
