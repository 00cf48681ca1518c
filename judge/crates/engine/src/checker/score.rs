//! Reads the score that a checker or interactor gives, under either convention.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use judge_check::number;
use judge_model::{CaseScore, Error, FileContext, Result, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Checker,
    Interactor,
}

impl std::fmt::Display for Role {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(if *self == Self::Checker { "checker" } else { "interactor" })
    }
}

/// From `score.txt` or `score_multiplier.txt`.
pub fn of_kattis(role: Role, feedback: &Path) -> Result<Option<CaseScore>> {
    let read = |name: &str| {
        let path = feedback.join(name);
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.on("read", &path)?,
        };
        number::parse(bytes.trim_ascii()).map(Some).ok_or_else(|| {
            let written = text::clip(bytes.trim_ascii(), 40);
            Error::new(format!("the {role} wrote `{written}` to {name}, which is not a number"))
        })
    };
    match (read("score.txt")?, read("score_multiplier.txt")?) {
        (Some(_), Some(_)) => {
            Err(Error::new(format!("the {role} wrote both score.txt and score_multiplier.txt"))
                .help("write only one of them"))
        }
        (_, Some(share)) if !(0.0..=1.0).contains(&share) => {
            Err(Error::new(format!("the {role} wrote {share} to score_multiplier.txt"))
                .help("a multiplier is from 0 to 1"))
        }
        (points, share) => Ok(points.map(CaseScore::Points).or(share.map(CaseScore::Share))),
    }
}

/// From a line `points X` with status 7, or `partially correct (N)`, whose status may be any.
pub fn of_testlib(role: Role, status: i32, said: &str) -> Result<Option<CaseScore>> {
    let after = |start: &'static str| said.lines().filter_map(move |line| line.strip_prefix(start));
    let number = |rest: &str| number::parse(rest.split([' ', ')']).next()?.as_bytes());
    // A verdict's message may quote the solution's output, and so hold anything.
    let has_verdict = ["ok ", "wrong answer ", "wrong output format ", "FAIL "]
        .iter()
        .any(|start| after(start).next().is_some());
    if let Some(rest) = after("partially correct (").next().filter(|_| !has_verdict) {
        let percent = number(rest).filter(|percent| (0.0..=100.0).contains(percent));
        return percent.map(|percent| Some(CaseScore::Share(percent / 100.0))).ok_or_else(|| {
            Error::new(format!(
                "the {role} says `partially correct ({}`",
                text::clip(rest.as_bytes(), 40)
            ))
            .help("the number is a percentage, from 0 to 100")
        });
    }
    if status != 7 {
        return Ok(None);
    }
    let points = after("points ").find_map(number).ok_or_else(|| {
        Error::new(format!("the {role} exited with status 7, but gave no points"))
            .help("it must print `points X` on stderr, as testlib's `quitp` does")
    })?;
    Ok(Some(CaseScore::Points(points)))
}
