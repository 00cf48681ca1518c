//! The arguments that say what to judge, and the request that they stand for.

use std::path::PathBuf;

use judge_engine::plan::{Options, Problems, Request, Solutions};
use judge_load::{Choice, Workspace};
use judge_model::text::{escape, shown, typed, words};
use judge_model::{Error, Result, Solution, Source};

use super::flags::SettingFlags;
use super::{choose, groups, rerun};
use crate::report;

#[derive(clap::Args, Clone, Default)]
pub struct Selection {
    /// Ids, patterns such as 'abc300-*', short names such as b, or paths of solutions or packages
    /// [default: all]
    #[arg(value_name = "PROBLEM|PATH")]
    pub problems: Vec<String>,
    /// Take the current problem: the one whose solution was saved last
    #[arg(long, conflicts_with = "problems")]
    pub last: bool,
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
    pub fn request<'a>(
        &self,
        workspace: Option<&'a Workspace>,
        options: Options,
    ) -> Result<Request<'a>> {
        Ok(Request {
            workspace,
            problems: Problems::Named(self.problems.clone()),
            patterns: self.patterns.clone(),
            tests: self.tests.clone(),
            solutions: self.substitute()?.map_or(Solutions::Own, Solutions::Given),
            settings: self.settings.settings(),
            options,
        })
    }

    /// The solution that the flags put in place of each problem's own.
    fn substitute(&self) -> Result<Option<Solution>> {
        if let Some(path) = &self.solution {
            let source = judge_load::existing("solution", path)?;
            return Ok(Some(Solution { name: shown(path), source }));
        }
        let Some(command) = &self.command else { return Ok(None) };
        let words = words(command).filter(|words| !words.is_empty()).ok_or_else(|| {
            Error::new(format!("--command `{}` is empty or has an unclosed quote", escape(command)))
                .help("write it as for a shell, such as --command 'python3 a.py'")
        })?;
        if let Some(word) = words.iter().find(|it| ["<", ">", "|", "&&"].contains(&it.as_str())) {
            report::warn(&format!("--command runs with no shell, so `{word}` is a plain argument"));
        }
        Ok(Some(Solution { name: command.clone(), source: Source::Command(words) }))
    }

    /// The flags that choose the solution, the cases' folder and the settings.
    pub fn flags(&self, debug: bool) -> String {
        let switch = |is_set: bool, name| if is_set { name } else { "" };
        rerun::flags([("--solution", self.solution.as_deref().map(typed))])
            + &rerun::flags([("--command", self.command.as_ref())])
            + &rerun::flags([("--tests", self.tests.as_deref().map(typed))])
            + &rerun::flags(self.settings.settings().flags())
            + switch(self.settings.ignore_case.is_some(), " --ignore-case")
            + switch(debug, " --debug")
    }

    /// The command that judges the problem which `argument` names.
    pub fn rerun(&self, argument: Option<&str>, debug: bool) -> String {
        // A problem may be named like a command.
        let clashes = groups::commands().chain(["help"]).any(|name| Some(name) == argument);
        rerun::command(clashes.then_some("run"), argument) + &self.flags(debug)
    }

    /// The same, with ids in place of patterns, short names, paths of files and `--last`.
    pub fn resolved(&self, workspace: Option<&Workspace>) -> Result<Self> {
        let (mut resolved, mut files) =
            (Self { problems: Vec::new(), last: false, ..self.clone() }, Vec::new());
        if self.last {
            resolved
                .problems
                .push(choose::one(workspace.ok_or_else(Workspace::missing)?, None)?.id);
        }
        for word in &self.problems {
            let Some(workspace) = workspace else { return Ok(self.clone()) };
            for Choice { id, solution } in choose::all(workspace, word)? {
                resolved.problems.push(id);
                files.extend(solution);
            }
        }
        match &files[..] {
            [] => Ok(resolved),
            [file] if resolved.problems.len() == 1 => Ok(resolved.or_solution(Some(file.clone()))),
            [file, ..] => {
                Err(Error::new(format!("{} is not its problem's own solution", shown(file)))
                    .help("name no other problem beside it"))
            }
        }
    }

    /// With `file` as the solution, unless the flags name one.
    pub fn or_solution(self, file: Option<PathBuf>) -> Self {
        Self { solution: self.solution.or(file.filter(|_| self.command.is_none())), ..self }
    }
}
