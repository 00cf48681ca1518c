//! The steps from a generated input to a case.

use std::fmt::Display;
use std::fs;
use std::path::PathBuf;

use judge_model::{Case, Error, FileContext, Result, text};
use judge_process::Launcher;

use crate::tools::Tools;

pub fn with_input(name: String, path: PathBuf, input: &[u8]) -> Result<Case> {
    fs::write(&path, input).on("write", &path)?;
    Ok(Case { name, input: path, ..Case::default() })
}

/// Writes the reference's answer, if there is one, beside the input.
pub fn answered(mut case: Case, tools: &Tools, launcher: &mut Launcher) -> Result<Case> {
    if let Some(answer) = tools.answer(launcher, &case)? {
        let path = case.answer.insert(case.input.with_extension("out"));
        fs::write(&path, answer).on("write", path)?;
    }
    Ok(case)
}

pub fn invalid(complaint: &str, input: &[u8], generator: impl Display) -> Error {
    let start = text::excerpt(input, input.len() as u64, 8).join("\n    ");
    Error::new(format!("the input is not valid: {complaint}\n    {start}"))
        .help(format!("nothing was written; correct {generator}, or the validator"))
}

pub fn unrepeatable(generator: impl Display) -> Error {
    Error::new(format!("{generator} printed two different inputs"))
        .help("seed its random numbers with its first argument, and with nothing else")
}
