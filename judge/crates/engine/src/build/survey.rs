//! Every language's compiler, for `doctor`.

use std::path::{Path, PathBuf};

use judge_model::{Error, Program, Result};
use judge_process::Cancel;

use super::builder::Builder;
use super::languages::Row;
use super::{gnu, remedies};
use crate::pool::Pool;

/// Only old problem packages use these, so their absence is not worth a line.
const SELDOM: [&str; 2] = ["python2", "checktestdata"];
/// Compilers that no build asks for their version, and the argument that does ask.
const ASKED_ONLY_HERE: [(&str, &str); 2] = [("go", "version"), ("kotlinc", "-version")];

pub struct Compiler {
    pub language: String,
    pub state: Presence,
}

pub enum Presence {
    /// The version is empty if the language's row has no way to ask.
    Found { path: PathBuf, version: String, caveat: Option<String> },
    Missing {
        program: String,
        remedy: String,
        /// How the stub that is there in its place ended.
        complaint: Option<String>,
    },
    /// It could not even be asked.
    Trouble(Error),
}

impl Builder {
    pub fn survey(&self, pool: &Pool, cancel: &Cancel) -> Vec<Compiler> {
        let mut all = pool.map(self.languages.rows(), |row| Compiler {
            language: row.name.clone(),
            state: self.presence(row, cancel).unwrap_or_else(Presence::Trouble),
        });
        all.retain(|it| {
            matches!(it.state, Presence::Found { .. }) || !SELDOM.contains(&it.language.as_str())
        });
        all.sort_by(|a, b| a.language.cmp(&b.language));
        all
    }

    fn presence(&self, row: &Row, cancel: &Cancel) -> Result<Presence> {
        let row = self.preferred(row, cancel)?;
        if let Some(program) = self.missing_program(row, cancel)? {
            let (remedy, complaint) =
                (remedies::for_missing(program, row), row.complaint.get().cloned());
            return Ok(Presence::Missing { program: program.to_owned(), remedy, complaint });
        }
        let program = row.programs().next().unwrap_or(&row.run[0]);
        let mut path = judge_process::locate(program).unwrap_or_else(|| program.into());
        let said = match ASKED_ONLY_HERE.iter().find(|(name, _)| *name == program) {
            Some((_, argument)) => {
                let execution = self.execution(&Program::new(&path)).args([argument]);
                let (run, stdout) = self.capture(&execution, cancel)?;
                if !run.succeeded() {
                    return Err(Error::new(format!("`{program}` {}", run.failure())));
                }
                String::from_utf8_lossy(&stdout).into_owned() + &run.stderr.text()
            }
            // A row whose compiler was changed may still ask the old one.
            None if row.version.first().is_none_or(|asked| asked != program) => String::new(),
            None => self.installed(row, cancel)?.unwrap_or_default().to_owned(),
        };
        let mut lines = said.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
        if let Some(real) = lines.next_if(|line| Path::new(line).is_absolute()) {
            path = real.into();
        }
        let version = lines.next().unwrap_or_default().trim_start_matches("info: ").to_owned();
        let caveat = (row.name == "cpp" && gnu::is_apple_clang(&said))
            .then(|| format!("it has no <bits/stdc++.h>: {}", gnu::remedy()));
        Ok(Presence::Found { path, version, caveat })
    }
}
