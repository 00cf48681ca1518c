//! `judge bundle`: prints a solution as one file that compiles alone.

use std::path::{Path, PathBuf};

use judge_bundle::{Builds, Bundle, Unbundled};
use judge_engine::Context;
use judge_engine::build::Profile;
use judge_load::Workspace;
use judge_model::text::shown;
use judge_model::{
    Bytes, Error, Libraries, OnlineJudge, Program, Result, RustEdition, Source, Status,
};
use judge_process::BuildFailure;
use judge_remote::judges::OnlineJudges;

use super::engine::Engine;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// The problem
    id: String,
    /// The online judge whose edition, flags, crates and size limit apply [default: the one at
    /// the problem's url]
    #[arg(long, value_name = "JUDGE")]
    to: Option<String>,
    /// 2015, 2018, 2021 or 2024 [default: the online judge's, or else the package's]
    #[arg(long, value_name = "YEAR")]
    edition: Option<RustEdition>,
}

pub fn main(args: &Args) -> Result<Status> {
    judge_process::catch_interrupts();
    let workspace = Workspace::require()?;
    let problem = workspace.problem_without_cases(&args.id)?;
    let solution = problem.solution.as_ref().ok_or_else(|| {
        let path = shown(&workspace.solution_path(&args.id));
        Error::new(format!("`{}` has no solution to bundle", args.id)).help(format!("write {path}"))
    })?;

    let judges = OnlineJudges::new(&workspace.config.judges);
    let mut judge = match &args.to {
        Some(name) => judges.named(name)?.clone(),
        None => default_judge(judges.of(&problem)?),
    };
    judge.edition = args.edition.or(judge.edition);

    let engine = Engine::new(Some(&workspace), None)?;
    let bundle = make(&solution.source, &judge, engine.context())
        .map_err(|(Unbundled::Unfit(error) | Unbundled::Trouble(error))| error)?;
    report::print_plain(&bundle.text)?;
    let target = if judge.is_plain() { String::new() } else { format!(" for {}", judge.name) };
    let (size, edition) = (Bytes(bundle.text.len() as u64), bundle.edition);
    report::note(&format!("Bundled{target}: {size}, compiled in edition {edition}"));
    Ok(Status::Passed)
}

/// The problem's own online judge, if that is known and takes Rust.
fn default_judge(own: Option<&OnlineJudge>) -> OnlineJudge {
    match own {
        Some(judge) if judge.has_rust => judge.clone(),
        Some(judge) => {
            report::warn(&format!("{} does not take Rust, so this is a plain bundle", judge.name));
            OnlineJudge::plain()
        }
        None => OnlineJudge::plain(),
    }
}

pub fn make(source: &Source, to: &OnlineJudge, context: Context) -> Result<Bundle, Unbundled> {
    judge_bundle::bundle(source, to, &Building(context), context.cancel)
}

struct Building<'a>(Context<'a>);

impl Builds for Building<'_> {
    fn package_of(&self, source: &Source) -> Option<PathBuf> {
        self.0.builder.package_of(source)
    }

    fn libraries(&self, package: &Path) -> Result<Libraries, BuildFailure> {
        self.0.builder.libraries(package, self.0.pool, self.0.cancel)
    }

    fn build(&self, source: &Source) -> Result<Program, BuildFailure> {
        self.0.build(&[(source.clone(), Profile::Release)])?.remove(0)
    }
}
