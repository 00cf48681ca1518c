//! The problem that a command is about.

use judge_load::{Choice, Workspace};
use judge_model::text::escape;
use judge_model::{Error, Result};

use crate::report;

#[derive(clap::Args)]
pub struct OneProblem {
    /// An id, a short name such as b, or the path of a solution [default: the problem whose
    /// solution was saved last]
    pub id: Option<String>,
}

impl OneProblem {
    pub fn choose(&self, workspace: &Workspace) -> Result<Choice> {
        one(workspace, self.id.as_deref())
    }
}

/// A word that names no problem is left as it is, for planning to load or to refuse.
pub fn all(workspace: &Workspace, word: &str) -> Result<Vec<Choice>> {
    let chosen = workspace.choose(word)?;
    if let [Choice { id, .. }] = &chosen[..]
        && id != word
        && !word.contains(['/', '.'])
    {
        report::note(&escape(format!("`{word}` is `{id}`")));
    }
    Ok(if chosen.is_empty() { vec![word.into()] } else { chosen })
}

pub fn one(workspace: &Workspace, word: Option<&str>) -> Result<Choice> {
    let Some(word) = word else {
        let id = workspace.current().ok_or_else(|| {
            Error::new("no problem has a solution, so there is no current one")
                .help("name the problem, or make one with `judge new ID`")
        })?;
        report::note(&format!("The current problem is `{}`", escape(id)));
        return Ok(id.into());
    };
    let mut chosen = all(workspace, word)?;
    match &chosen[..] {
        [a, b, ..] => {
            Err(Error::new(escape(format!("`{word}` matches both `{}` and `{}`", a.id, b.id)))
                .help("this command takes one problem"))
        }
        _ => Ok(chosen.remove(0)),
    }
}
