//! Hints for a solution that uses a file where a stream was wanted, or the reverse.

use judge_model::text::escape;
use judge_model::{NamedFiles, Program};
use judge_process::{Execution, Run};

/// For a run that failed.
pub fn of(files: &NamedFiles, program: &Program, execution: &Execution, run: &Run) -> Vec<String> {
    let is_attached = |name: &&_| execution.attached_files.iter().any(|it| it.join(name).exists());
    let written = run.files.iter().filter(|name| !is_attached(name)).min();
    let written = written.map(|name| escape(name.as_encoded_bytes()));
    let is_missing = execution.kept_files.iter().any(|(_, kept)| !kept.exists());
    let output = match (&files.output, written) {
        (None, Some(name)) => Some(format!(
            "it printed nothing, but wrote the file `{name}`; if the problem wants files, \
             set `output-file = \"{name}\"` and `input-file` in problem.toml"
        )),
        (Some(wanted), Some(name)) if is_missing => {
            Some(format!("it wrote the file `{name}`, but the output belongs in `{wanted}`"))
        }
        (Some(wanted), None) if is_missing && run.printed.0 > 0 => {
            Some(format!("it printed to stdout, but the output belongs in the file `{wanted}`"))
        }
        _ => None,
    };

    let lacks = |name: &str| {
        let texts = Vec::from_iter(program.sources.iter().flat_map(std::fs::read_to_string));
        // A name is often put together from the stem and the extension.
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let names = |text: &String| text.contains(name) || text.contains(&format!("\"{stem}\""));
        !texts.is_empty() && !texts.iter().any(names)
    };
    let not_found = ["FileNotFound", "NoSuchFileException", "kind: NotFound"];
    let failed_to_open = || not_found.iter().any(|mark| run.stderr.text().contains(mark));
    let input = match &files.input {
        Some(name) if lacks(name) || failed_to_open() => {
            Some(format!("the input is in the file `{name}`, and stdin is empty"))
        }
        None if failed_to_open() => Some(
            "it could not open a file; if the problem has its input in one, set `input-file` in problem.toml"
                .to_owned(),
        ),
        _ => None,
    };
    output.into_iter().chain(input).collect()
}
