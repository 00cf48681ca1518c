//! Makes the one file that will be sent, and judges that file and nothing else.

use crate::commands::bundle;
use std::path::Path;
use std::sync::Arc;

use judge_bundle::{Built, Bundle, Request, Unbundled};
use judge_engine::build::{self, Builder, Profile};
use judge_engine::plan::{Draft, PlannedSolution};
use judge_engine::{Context, judge};
use judge_load::{Digest, store};
use judge_model::text::{quote, shown};
use judge_model::{Error, Files, OnlineJudge, Problem, Report, Result, Solution, Source};
use judge_remote::{Destination, SourceFile};

use super::site_build;
use crate::commands::engine::Engine;
use crate::commands::rerun::{self, own_name};
use crate::report::{self, Format, Reporter};

pub struct Candidate {
    pub file: SourceFile,
    /// What the user wrote.
    pub origin: Source,
    /// Rust is compiled as it is bundled.
    built: Option<Built>,
    /// How any other language is built.
    files: Files,
}

impl Candidate {
    pub fn new(
        problem: &Problem,
        substitute: Option<&Path>,
        to: &Destination,
        context: Context,
    ) -> Result<Self, Unbundled> {
        let (judge, builder) = (&to.judge, context.builder);
        let origin = origin(problem, substitute)?;
        let (written, language) = bundle::file_and_language(&origin, builder)?;
        let row = to.row_for(language)?;
        if language == "rust" && !judge.has_rust {
            return Err(no_rust(problem, judge, builder).into());
        }
        let request = Request { solution: &origin, path: written, language, judge, minify: false };
        let Bundle { content, built, .. } = bundle::make(&request, context)?;
        let name =
            if built.is_some() { "main.rs".into() } else { portable_name(written, language) };

        // Named by its content, so that another `submit` cannot change it before it is pasted.
        let folder = &Digest::default().part(&name).part(&content).finish()[..10];
        let path = builder.state().join("submit").join(folder).join(name);
        store::replace(&path, &content)?;
        let edition = built.as_ref().map(|built| built.edition);
        let files = site_build::files(&path, written, row, judge, builder)?;
        let mut class = None;
        if language == "java" {
            // If it does not build, the rehearsal says so.
            let built = context.build(&[(Source::Files(files.clone()), Profile::Release)])?;
            class = built.into_iter().flatten().find_map(|program| program.class);
        }
        let file = SourceFile { content, path, language: language.to_owned(), edition, class };
        Ok(Self { file, files, origin, built })
    }

    /// Runs the file on every case, and prints the report. `None` if there is no case.
    pub fn judge(&self, mut draft: Draft, mut engine: Engine) -> Result<Option<Report>> {
        let job = &mut draft.0.jobs[0];
        let problem = Arc::make_mut(&mut job.problem);
        if problem.cases.is_empty() {
            let id = quote(&problem.id);
            report::warn(&format!("`{id}` has no cases: add one with `{} add {id}`", own_name()));
            return Ok(None);
        }
        // The online judge has none of the workspace's headers, but the checker still needs them.
        let include = std::mem::take(&mut engine.builder.include);
        for tool in problem.judging.checkers.iter_mut().chain(&mut problem.judging.interactor) {
            if let Source::Files(files) = tool {
                files.include.extend(include.iter().cloned());
            }
        }
        let source = match &self.built {
            Some(built) => Source::file(&built.program.executable),
            None => Source::Files(self.files.clone()),
        };
        let mut rerun = rerun::command(Some("run"), Some(&problem.id));
        if problem.solution.as_ref().is_none_or(|own| own.source != self.origin) {
            rerun += &format!(" --solution {}", quote(self.origin.to_string()));
        }
        let solution = Solution { name: shown(&self.file.path), source };
        job.solutions.push(PlannedSolution { rerun: Some(rerun), ..solution.into() });

        let (plan, reporter) = (draft.finish(engine.context())?, Reporter::new(Format::Human));
        let report = judge::run(&plan, engine.heard_by(&|event| reporter.hear(event)))?;
        reporter.finish(&report).map(|_| Some(report))
    }
}

fn origin(problem: &Problem, substitute: Option<&Path>) -> Result<Source> {
    match (substitute, &problem.solution) {
        (Some(path), _) => judge_load::existing("solution", path),
        (None, Some(solution)) => Ok(solution.source.clone()),
        (None, None) => Err(Error::new(format!("`{}` has no solution to submit", problem.id))
            .help(format!("write solutions/src/bin/{}.rs, or give --solution FILE", problem.id))),
    }
}

fn no_rust(problem: &Problem, judge: &OnlineJudge, builder: &Builder) -> Error {
    let filed = problem.submissions.iter().map(|submission| &submission.solution);
    let mut others = filed.filter(|solution| !builder.is_rust(&solution.source));
    let accepted = others.find(|solution| solution.name.starts_with("accepted/"));
    let file = accepted.map_or("FILE".to_owned(), |solution| quote(solution.source.to_string()));
    Error::new(format!("{} does not take Rust", judge.name))
        .help(format!("send another language, with --solution {file}"))
}

/// Kattis and DOMjudge take only plain names, and javac wants a public class in a file of its name.
fn portable_name(path: &Path, language: &str) -> String {
    let class = if language == "java" { build::public_class(path) } else { None };
    let stem = class.or_else(|| Some(path.file_stem()?.to_str()?.to_owned())).filter(|stem| {
        stem.starts_with(|c: char| c.is_ascii_alphanumeric())
            && stem.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    });
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    format!("{}.{extension}", stem.as_deref().unwrap_or("Main"))
}
