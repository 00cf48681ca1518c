//! Opens a solution with the `editor` of `judge.toml`.

use std::path::is_separator;
use std::process::{Child, Command, Stdio};

use judge_load::Workspace;
use judge_model::text::{escape, words};
use judge_model::{Error, Result};

use crate::report;

const EXAMPLES: &str = "such as `editor = \"code\"`, or `editor = \"tmux new-window vim\"`";
/// Without a terminal, some of these would wait for ever, unseen.
const IN_A_TERMINAL: [&str; 8] = ["vi", "vim", "nvim", "nano", "hx", "helix", "kak", "micro"];

/// An editor is never waited for and never gets the terminal, which the judge goes on using.
#[derive(Default)]
pub struct Editor {
    running: Vec<(String, Child)>,
}

impl Editor {
    pub fn open(&mut self, workspace: &Workspace, id: &str) -> Result<()> {
        let refused = |cause: String| {
            Error::new(cause).help(format!("set a command in judge.toml, {EXAMPLES}"))
        };
        let line = workspace.config.editor.as_ref();
        let line = line.ok_or_else(|| refused("no editor is set".into()))?;
        let shown = escape(line);
        if super::sandbox::is_given() {
            return Err(Error::new(format!("the editor `{shown}` would run outside the sandbox"))
                .help(
                    "if judge.toml is your own, set `sandbox = true` there in place of --sandbox",
                ));
        }
        let words = words(line).filter(|words| !words.is_empty()).ok_or_else(|| {
            refused(format!("the editor `{shown}` is empty or has an unclosed quote"))
        })?;
        let name =
            words[0].rsplit(is_separator).next().unwrap_or_default().trim_end_matches(".exe");
        let is_elsewhere = |word: &String| word.starts_with("--remote") || word == "-g";
        if IN_A_TERMINAL.contains(&name) && !words.iter().any(is_elsewhere) {
            return Err(refused(format!(
                "the editor `{shown}` needs a terminal, and this one is in use"
            )));
        }
        let solution = workspace.problem_without_cases(id)?.solution;
        let path = solution.as_ref().and_then(|solution| solution.source.path());
        let path = path.ok_or_else(|| Error::new(format!("`{}` has no solution", escape(id))))?;

        // Windows would look only for `code.exe`, and it is `code.cmd`.
        let found = judge_process::locate(&words[0]).filter(|_| cfg!(windows));
        let mut command = Command::new(found.unwrap_or_else(|| words[0].clone().into()));
        command.args(&words[1..]).arg(path).current_dir(&workspace.root);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let child = judge_process::detach(&mut command).spawn();
        let child = child
            .map_err(|cause| refused(format!("cannot start the editor `{shown}`: {cause}")))?;
        self.running.push((shown, child));
        Ok(())
    }

    /// Warns of the editors that have failed since the last call.
    pub fn check(&mut self) {
        self.running.retain_mut(|(line, child)| {
            let Ok(Some(status)) = child.try_wait() else { return true };
            if !status.success() {
                report::warn(&format!(
                    "the editor `{line}` failed ({status}). It gets no terminal, so it needs a \
                     window of its own, {EXAMPLES}"
                ));
            }
            false
        });
    }
}
