//! Tells the tasks of contest systems whose formats are not read, so that they are refused by name.

use std::path::Path;

use judge_model::text::shown;
use judge_model::{Error, Result};

use crate::files::{folders_in, read_text};

fn system_of(folder: &Path) -> Option<&'static str> {
    let has = |name: &str| folder.join(name).exists();
    let says = |name: &str, word| read_text(&folder.join(name)).is_ok_and(|it| it.contains(word));
    if has("task.yaml") || (has("problem.json") && has("subtasks.json")) {
        Some("CMS")
    } else if has("init.yml") {
        Some("DMOJ")
    } else if has("prog") && (has("config.yml") || has("makefile.in")) {
        Some("Sinol")
    } else {
        (says("spec.cpp", "tcframe") || says("runner.cpp", "tcframe")).then_some("tcframe")
    }
}

/// An error if `folder` is such a task, or holds one up to `depth` levels down.
pub fn refuse(folder: &Path, depth: usize) -> Result<()> {
    if let Some(system) = system_of(folder) {
        return Err(Error::new(format!("{} is a {system} task, and that format is not supported", shown(folder)))
            .help("verdicts could be wrong without its checker and groups; to take only its cases, put them in a folder of their own and import that"));
    }
    let inner = folders_in(folder).into_iter().flatten();
    inner.filter(|_| depth > 0).try_for_each(|inner| refuse(&inner, depth - 1))
}
