//! The arguments that say what to judge, and the jobs that they stand for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::CommandFactory;
use judge_engine::judge::Job;
use judge_engine::verify::{self, Context};
use judge_load::{Package, Workspace};
use judge_model::text::{escape, quote, shown};
use judge_model::{Error, Problem, Result, Solution, Source, Time, Warnings};

use super::flags::SettingFlags;
use super::package;
use crate::report;

#[derive(clap::Args, Default)]
#[command(about = None, long_about = None)]
pub struct Selection {
    /// The problems to judge, or the path of a package [default: all]
    #[arg(value_name = "PROBLEM|PATH")]
    pub problems: Vec<String>,
    /// Only these cases: a name, a part of one, or a pattern with * and ?
    #[arg(long = "case", value_name = "PATTERN")]
    pub patterns: Vec<String>,
    /// Judge this source file or folder instead of the problem's own solution
    #[arg(long, value_name = "FILE", conflicts_with = "command")]
    pub solution: Option<PathBuf>,
    /// Judge this program instead. It runs in the current folder, with no shell
    #[arg(long, value_name = "CMD")]
    pub command: Option<String>,
    /// Take the cases from this folder. With --solution or --command, no workspace is needed
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    #[command(flatten)]
    pub settings: SettingFlags,
}

impl Selection {
    /// At least one job, each with at least one case.
    pub fn jobs(
        &self,
        workspace: Option<&Workspace>,
        warnings: &mut Warnings,
    ) -> Result<(Vec<Job>, Untimed)> {
        let substitute = self.substitute()?;
        if let Some(Solution { source: Source::Command(words), .. }) = &substitute
            && let Some(word) =
                words.iter().find(|word| ["<", ">", "|", "&&"].contains(&word.as_str()))
        {
            warnings.push(format!("--command runs with no shell, so `{word}` is a plain argument"));
        }
        let mut problems = self.problems(workspace, warnings)?;
        let untimed = Untimed::among(problems.iter().map(|(problem, _)| problem));
        filter_cases(problems.iter_mut().map(|(problem, _)| problem).collect(), &self.patterns)?;

        let mut jobs = Vec::new();
        let mut unsolved = None;
        for (problem, argument) in
            problems.into_iter().filter(|(problem, _)| !problem.cases.is_empty())
        {
            let Some(solution) = substitute.clone().or(problem.solution.clone()) else {
                let id = escape(&problem.id);
                let help = match workspace.filter(|workspace| workspace.has(&problem.id)) {
                    Some(_) => format!("write solutions/src/bin/{id}.rs, or give --solution FILE"),
                    None => "give --solution FILE".to_owned(),
                };
                let error = Error::new(format!("`{id}` has no solution to judge")).help(help);
                if !self.problems.is_empty() {
                    return Err(error);
                }
                warnings.push(unsolved.insert(error).message.clone());
                continue;
            };
            let solution = package::admit(solution, &problem, workspace)?;
            jobs.push(Job {
                problem: Arc::new(problem),
                solution,
                rerun: Some(self.rerun(argument)),
            });
        }
        unsolved.filter(|_| jobs.is_empty()).map_or(Ok((jobs, untimed)), Err)
    }

    /// The problems with all their cases, of which there is at least one, and with the flags applied.
    pub fn problems(
        &self,
        workspace: Option<&Workspace>,
        warnings: &mut Warnings,
    ) -> Result<Vec<(Problem, Option<String>)>> {
        let mut problems = self.load(workspace, warnings)?;
        for (problem, _) in problems.iter().filter(|(problem, _)| problem.cases.is_empty()) {
            let folder = self
                .tests
                .clone()
                .or(workspace.map(|workspace| workspace.test_folder(&problem.id)));
            let folder = shown(&folder.unwrap_or_default());
            warnings.push(format!(
                "`{}` has no cases: put NAME.in and NAME.out in {folder}/",
                problem.id
            ));
        }
        if problems.iter().all(|(problem, _)| problem.cases.is_empty()) {
            let help = if problems.is_empty() {
                "add a problem with `judge new ID`"
            } else {
                "add a case, and run again"
            };
            return Err(Error::new("there are no cases to judge").help(help));
        }
        for (problem, _) in &mut problems {
            self.settings.settings().apply(problem, Path::new(""))?;
            if self.settings.settings().changes_comparison() && !problem.judging.checkers.is_empty()
            {
                warnings.push(format!(
                    "`{}` has a checker, which the flags for comparing do not affect",
                    problem.id
                ));
            }
        }
        Ok(problems)
    }

    /// The solution that the flags put in place of each problem's own.
    pub fn substitute(&self) -> Result<Option<Solution>> {
        if let Some(path) = &self.solution {
            return Ok(Some(Solution {
                name: shown(path),
                source: judge_load::existing("solution", path)?,
            }));
        }
        let Some(command) = &self.command else { return Ok(None) };
        let words = shlex::split(command).filter(|words| !words.is_empty()).ok_or_else(|| {
            Error::new(format!("--command `{}` is empty or has an unclosed quote", escape(command)))
                .help("write it as for a shell, such as --command 'python3 a.py'")
        })?;
        Ok(Some(Solution { name: command.clone(), source: Source::Command(words) }))
    }

    /// Each problem, with the argument that names it, if one is needed.
    fn load(
        &self,
        workspace: Option<&Workspace>,
        warnings: &mut Warnings,
    ) -> Result<Vec<(Problem, Option<String>)>> {
        let mut ids: Vec<&str> = Vec::new();
        for id in &self.problems {
            ids.extend(Some(id.as_str()).filter(|id| !ids.contains(id)));
        }
        if ids.is_empty() {
            ids.extend(
                workspace
                    .zip(self.solution.as_ref())
                    .and_then(|(workspace, path)| workspace.owner(path)),
            );
        }
        if ids.is_empty()
            && self.tests.is_none()
            && workspace.is_none()
            && Package::at(Path::new(".")).is_some()
        {
            ids.push(".");
        }
        if let Some(folder) = self
            .tests
            .as_ref()
            .filter(|_| ids.is_empty() && (self.solution.is_some() || self.command.is_some()))
        {
            let cases = judge_load::cases_in(folder, warnings)?;
            let name = folder
                .canonicalize()
                .ok()
                .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
            let id = name.unwrap_or_else(|| "tests".to_owned());
            let blank = workspace.map(|workspace| workspace.blank_problem(&id)).transpose()?;
            return Ok(vec![(Problem { id, cases, ..blank.unwrap_or_default() }, None)]);
        }

        if ids.is_empty() {
            ids = workspace.ok_or_else(Workspace::missing)?.ids();
        }
        let names_a_path = |id: &str| package::is_path(id, workspace);
        if let Some(workspace) = workspace.filter(|_| self.tests.is_none())
            && (ids.is_empty() || !ids.iter().all(|id| names_a_path(id)))
        {
            workspace.warn_of_strays(warnings);
        }
        let cases = self.tests.as_ref().map(|it| judge_load::cases_in(it, warnings)).transpose()?;
        let mut problems = Vec::new();
        for id in ids {
            if names_a_path(id) {
                problems.extend(package::load_all(id, cases.as_deref(), workspace, warnings)?);
                continue;
            }
            let workspace = workspace.ok_or_else(Workspace::missing)?;
            let mut problem = match &cases {
                Some(cases) => workspace.problem_with(id, cases.clone(), warnings)?,
                None => workspace.problem(id, warnings)?,
            };
            if problem.package.is_some() {
                package::set_aside_the_unrunnable(&mut problem, &super::builder(Some(workspace))?);
            }
            problems.push((problem, Some(id.to_owned())));
        }
        if self.tests.is_some() && problems.len() > 1 {
            return Err(Error::new("--tests gives the cases of one problem")
                .help("name that problem, as in `judge ID --tests DIR`"));
        }
        package::tell_apart(&mut problems);
        Ok(problems)
    }

    pub fn rerun(&self, argument: Option<String>) -> String {
        static COMMANDS: std::sync::LazyLock<clap::Command> =
            std::sync::LazyLock::new(super::Cli::command);
        // A problem may be named like a command.
        let is_command = |id: &String| id == "help" || COMMANDS.find_subcommand(id).is_some();
        let mut words: Vec<String> =
            argument.iter().filter(|id| is_command(id)).map(|_| "run".to_owned()).collect();
        words.extend(argument);
        let flags = [
            ("--solution", self.solution.as_deref().map(shown)),
            ("--command", self.command.clone()),
            ("--tests", self.tests.as_deref().map(shown)),
        ];
        words.extend(
            flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten(),
        );
        words.extend(self.settings.settings().flags());
        words.iter().fold(super::own_name().to_owned(), |command, word| {
            format!("{command} {}", quote(word))
        })
    }
}

/// The problems that state no time limit, each with all its cases. Deriving a limit takes long,
/// so it waits until it is known which problems this machine judges.
#[must_use]
pub struct Untimed(Vec<Problem>);

impl Untimed {
    pub fn among<'a>(problems: impl Iterator<Item = &'a Problem>) -> Self {
        Self(problems.filter(|problem| problem.timing.derived).cloned().collect())
    }

    /// Gives those among `chosen` their limits.
    pub fn settle<'a>(
        mut self,
        chosen: impl Iterator<Item = &'a mut Arc<Problem>>,
        context: Context,
        reuse: bool,
    ) -> Result<()> {
        for problem in chosen {
            if let Some(whole) = self.0.iter_mut().find(|whole| whole.id == problem.id) {
                settle_time_limit(whole, context, reuse)?;
                Arc::make_mut(problem).limits.time = whole.limits.time;
            }
        }
        Ok(())
    }
}

/// Gives a problem that states no time limit the one that its submissions imply.
pub fn settle_time_limit(problem: &mut Problem, context: Context, reuse: bool) -> Result<()> {
    if problem.timing.derived && !problem.cases.is_empty() {
        let id = escape(&problem.id);
        report::note(&format!("`{id}` states no time limit, so its submissions are being timed"));
        problem.limits.time = verify::derive_limit(problem, context, reuse)?;
        report::note(&format!("the time limit of `{id}` is {}", Time(problem.limits.time)));
    }
    Ok(())
}

/// Keeps the cases that any pattern picks. A pattern that is a case's whole name picks only that.
pub fn filter_cases(mut problems: Vec<&mut Problem>, patterns: &[String]) -> Result<()> {
    if patterns.is_empty() {
        return Ok(());
    }
    let names: Vec<&str> =
        problems.iter().flat_map(|problem| &problem.cases).map(|case| case.name.as_str()).collect();
    let picked = judge_model::names::select("case", patterns, &names)?;
    problems
        .iter_mut()
        .for_each(|problem| problem.cases.retain(|case| picked.contains(&case.name)));
    Ok(())
}
