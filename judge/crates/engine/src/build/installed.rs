//! Which compilers and interpreters this machine has.

use std::path::{Path, PathBuf};

use judge_model::{Files, Program, Result, Source, text};
use judge_process::{BuildFailure, Cancel, Ending};

use super::builder::Builder;
use super::gnu;
use super::languages::{Chooser, Row};
use super::scripts::{check_system, first_line, has_scripts, is_shell};

impl Builder {
    /// The row that builds `program` on this machine.
    pub(super) fn row(&self, program: &Files) -> Result<Option<&Row>> {
        let row = self.languages.of(program)?;
        Ok(if row.is_some_and(|row| self.lacks_pypy(row)) {
            self.languages.named("python")
        } else {
            row
        })
    }

    /// `row`, or the same with Homebrew's GCC where nobody chose Apple's clang.
    pub(super) fn preferred<'a>(&self, row: &'a Row, cancel: &Cancel) -> Result<&'a Row> {
        let may_change = row.name == "cpp" && row.chooser == Chooser::Table;
        if !may_change || !self.installed(row, cancel)?.is_some_and(gnu::is_apple_clang) {
            return Ok(row);
        }
        let with_gcc = || Some(Box::new(row.with_compiler(&[gnu::newest_gcc()?])));
        Ok(row.with_gcc.get_or_init(with_gcc).as_deref().unwrap_or(row))
    }

    /// A warning, if `source` asks for an interpreter that another must stand in for.
    pub fn stand_in(&self, source: &Source) -> Option<&'static str> {
        let Source::Files(program) = source else { return None };
        self.lacks_pypy(self.languages.of(program).ok()??)
            .then_some("`pypy3` is not installed, so CPython stands in for PyPy")
    }

    fn lacks_pypy(&self, row: &Row) -> bool {
        row.name == "pypy"
            && (judge_process::locate(&row.run[0]).is_none()
                || self.installed(row, &Cancel::default()) == Ok(None))
    }

    /// Why this machine cannot build or run the program, if that can be told without trying.
    pub fn lack(&self, source: &Source) -> Option<String> {
        let Source::Files(program) = source else { return None };
        let (path, line) = (&program.path, first_line(&program.path));
        let absent = |program: &str| format!("`{}` is not installed", text::escape(program));
        let missing =
            |program: &str| judge_process::locate(program).is_none().then(|| absent(program));
        let row = self.row(program);
        if let Err(refusal) = check_system(path)
            && (has_scripts(path) || matches!(row, Ok(None)))
        {
            return Some(refusal.message);
        }
        match row {
            _ if has_scripts(path) => None,
            Ok(Some(row)) => self.missing_program(row, &Cancel::default()).ok()?.map(absent),
            Ok(None) if line.starts_with("\x7fELF") || is_shell(path) => None,
            Ok(None) if cfg!(windows) && judge_process::is_executable(path) => None,
            Ok(None) if line.starts_with("#!") => {
                let mut words = line[2..].split_whitespace();
                words
                    .find(|word| !word.ends_with("/env") && !word.starts_with('-'))
                    .and_then(missing)
            }
            _ => Some("its language is not in the table; judge.toml can add it".to_owned()),
        }
    }

    /// The first program of the row that is not there, or is only a stub that says so.
    pub(super) fn missing_program<'a>(
        &self,
        row: &'a Row,
        cancel: &Cancel,
    ) -> Result<Option<&'a str>> {
        for program in row.programs() {
            let is_asked = row.version.first().is_some_and(|asked| asked == program);
            if judge_process::locate(program).is_none()
                || (is_asked && self.installed(row, cancel)?.is_none())
            {
                return Ok(Some(program));
            }
        }
        Ok(None)
    }

    pub(super) fn installed<'a>(&self, row: &'a Row, cancel: &Cancel) -> Result<Option<&'a str>> {
        if let Some(text) = row.installed.get() {
            return Ok(text.as_deref());
        }
        // A row whose compiler was changed may still name the old one here, so that is no error.
        let mut text = Some(String::new());
        if let Some(program) = row.version.first().and_then(judge_process::locate) {
            let folder = self.workspace.clone().filter(|_| row.name == "rust");
            let execution = self
                .execution(&Program { folder, ..Program::new(program) })
                .args(&row.version[1..]);
            let (run, stdout) = self.capture(&execution, cancel)?;
            let said = String::from_utf8_lossy(&stdout).into_owned() + &run.stderr.text();
            // pyenv's stubs exit with 127, and those of macOS with 1.
            let is_stub = match run.ending {
                Ending::Exited(127) => true,
                Ending::Exited(1..) => {
                    row.has_built_in_version && !BuildFailure::blames_the_machine(&said)
                }
                _ => false,
            };
            if is_stub {
                row.complaint.get_or_init(|| run.failure());
            }
            text = (!is_stub).then_some(said);
        }
        Ok(row.installed.get_or_init(|| text).as_deref())
    }

    /// Where the row's compiler runs, if not in an empty folder. rustup picks the toolchain by the
    /// folder, which must be the one that built the library, and Go finds its module by it.
    pub(super) fn folder_for(&self, row: &Row, base: &Path) -> Option<PathBuf> {
        match row.name.as_str() {
            "rust" => {
                let package = self.package(&self.package_of(&judge_model::Source::file(base))?);
                package.map(|it| it.workspace_root().to_owned()).ok().or(self.workspace.clone())
            }
            "go" => Some(base.to_owned()),
            _ => None,
        }
    }
}
