//! The arguments that say what to judge, and the request that they stand for.

use std::path::PathBuf;

use judge_engine::plan::{Options, Problems, Request, Solutions};
use judge_load::Workspace;
use judge_model::text::{escape, shown};
use judge_model::{Error, Result, Solution, Source};

use super::flags::SettingFlags;
use super::{groups, rerun};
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
        let words = shlex::split(command).filter(|words| !words.is_empty()).ok_or_else(|| {
            Error::new(format!("--command `{}` is empty or has an unclosed quote", escape(command)))
                .help("write it as for a shell, such as --command 'python3 a.py'")
        })?;
        if let Some(word) = words.iter().find(|it| ["<", ">", "|", "&&"].contains(&it.as_str())) {
            report::warn(&format!("--command runs with no shell, so `{word}` is a plain argument"));
        }
        Ok(Some(Solution { name: command.clone(), source: Source::Command(words) }))
    }

    /// The flags that choose the solution, the cases' folder and the settings.
    pub fn flags(&self, debug: bool) -> Vec<String> {
        let mut words = rerun::flags([
            ("--solution", self.solution.as_deref().map(shown)),
            ("--command", self.command.clone()),
            ("--tests", self.tests.as_deref().map(shown)),
        ]);
        words.extend(self.settings.settings().flags());
        words.extend(debug.then(|| "--debug".to_owned()));
        words
    }

    /// The command that judges the problem which `argument` names.
    pub fn rerun(&self, argument: Option<&str>, debug: bool) -> String {
        // A problem may be named like a command.
        let clashes = groups::commands().chain(["help"]).any(|name| Some(name) == argument);
        let words = clashes.then_some("run").into_iter().chain(argument).map(str::to_owned);
        rerun::command(words.chain(self.flags(debug)))
    }
}
