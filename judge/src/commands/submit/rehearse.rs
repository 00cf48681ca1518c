//! Makes the one file that will be sent, and judges that file and nothing else.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use judge_bundle::{Bundle, Unbundled};
use judge_engine::build::{self, Builder, Profile};
use judge_engine::plan::{Draft, PlannedSolution};
use judge_engine::{Context, judge};
use judge_load::{Digest, store};
use judge_model::text::{self, quote, shown};
use judge_model::{
    Error, FileContext, Files, OnlineJudge, Problem, Report, Result, Solution, Source,
};
use judge_remote::{Destination, SourceFile};

use super::site_build;
use crate::commands::engine::Engine;
use crate::commands::rerun::own_name;
use crate::report::{self, Format, Reporter};

pub struct Candidate {
    pub file: SourceFile,
    /// What the user wrote.
    pub origin: Source,
    /// Rust is compiled as it is bundled.
    bundle: Option<Bundle>,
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
        let path = origin.path().filter(|path| path.is_file()).ok_or_else(|| {
            Error::new(format!("{origin} is not a file, and online judges take one"))
                .help("give --solution FILE")
        })?;
        let language = builder.language(path).ok_or_else(|| {
            Error::new(format!("cannot tell which language {origin} is in"))
                .help("use a known extension, or add the language to judge.toml")
        })?;
        let lacks_pypy = language == "pypy" && !judge.languages.contains_key(language);
        let language = if lacks_pypy { "python" } else { language };
        let (written, row) = (path, to.row_for(language)?);
        let (name, content, bundle) = match language {
            "rust" if !judge.has_rust => return Err(no_rust(problem, judge, builder).into()),
            "rust" => {
                let bundle = crate::commands::bundle::make(&origin, judge, context)?;
                ("main.rs".to_owned(), bundle.text.clone().into_bytes(), Some(bundle))
            }
            _ => (portable_name(path, language), read_within_limit(path, judge)?, None),
        };

        // Named by its content, so that another `submit` cannot change it before it is pasted.
        let folder = &Digest::default().part(&name).part(&content).finish()[..10];
        let path = builder.state().join("submit").join(folder).join(name);
        store::replace(&path, &content)?;
        let edition = bundle.as_ref().map(|bundle| bundle.edition);
        let files = site_build::files(&path, written, row, judge, builder)?;
        let mut class = None;
        if language == "java" {
            // If it does not build, the rehearsal says so.
            let built = context.build(&[(Source::Files(files.clone()), Profile::Release)])?;
            class = built.into_iter().flatten().find_map(|program| program.class);
        }
        let file = SourceFile { content, path, language: language.to_owned(), edition, class };
        Ok(Self { file, files, origin, bundle })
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
        let source = match &self.bundle {
            Some(bundle) => Source::file(&bundle.program.executable),
            None => Source::Files(self.files.clone()),
        };
        let mut rerun = format!("{} run {}", own_name(), quote(&problem.id));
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

fn read_within_limit(path: &Path, judge: &OnlineJudge) -> Result<Vec<u8>, Unbundled> {
    let bytes = fs::read(path).on("read", path)?;
    let content = text::decoded(&bytes).on("read", path)?.into_owned();
    judge.check_size(&shown(path), &content).map_err(Unbundled::Unfit)?;
    Ok(content)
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
