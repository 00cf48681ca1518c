//! Reads the score that a checker or interactor gives, under either convention.

use std::fs;
use std::io::ErrorKind;
use std::num::NonZeroU32;
use std::path::Path;

use judge_check::number;
use judge_model::{CaseScore, Error, FileContext, Judging, Protocol, Result, ScoreValue, text};

const PARTIAL: &str = "partially correct (";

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
        str::from_utf8(bytes.trim_ascii()).ok().and_then(ScoreValue::parse).map(Some).ok_or_else(
            || {
                let written = text::clip(bytes.trim_ascii(), 40);
                Error::new(format!("the {role} wrote `{written}` to {name}, which is not a number"))
            },
        )
    };
    match (read("score.txt")?, read("score_multiplier.txt")?.map(|it| it.to_f64())) {
        (Some(_), Some(_)) => {
            Err(Error::new(format!("the {role} wrote both score.txt and score_multiplier.txt"))
                .help("write only one of them"))
        }
        (_, Some(share)) if !(0.0..=1.0).contains(&share) => {
            Err(Error::new(format!("the {role} wrote {share} to score_multiplier.txt"))
                .help("a multiplier is from 0 to 1"))
        }
        (points, share) => Ok(points.map(CaseScore::Value).or(share.map(CaseScore::Share))),
    }
}

/// From a line `points X` with status 7, or `partially correct (N)` unless that may be quoted in a rejection.
pub fn of_testlib(
    role: Role,
    status: i32,
    said: &str,
    scale: Option<NonZeroU32>,
) -> Result<Option<CaseScore>> {
    let after = |start: &'static str| said.lines().filter_map(move |line| line.strip_prefix(start));
    let number = |rest: &str| number::parse(rest.split([' ', ')']).next()?.as_bytes());
    // A verdict's message may quote the solution's output, and so hold anything.
    let has_verdict = ["ok ", "wrong answer ", "wrong output format ", "FAIL "]
        .iter()
        .any(|start| after(start).next().is_some());
    let is_meant = |rest: &&str| {
        // testlib exits with N, or with 50 + N.
        let gives_status = |n: f64| [n, n + 50.0].iter().any(|&it| it as i32 % 256 == status % 256);
        let agrees = number(rest).is_some_and(gives_status);
        let is_first = said.trim_start().starts_with(PARTIAL);
        match status {
            _ if has_verdict => false,
            0 => true,
            7 => after("points ").next().is_none(),
            1..=4 | 8 => is_first && agrees,
            _ => is_first || agrees,
        }
    };
    if let Some(rest) = after(PARTIAL).next().filter(is_meant) {
        let full = scale.map_or(100.0, |scale| f64::from(scale.get()));
        let part = number(rest).filter(|part| (0.0..=full).contains(part));
        return part.map(|part| Some(CaseScore::Share(part / full))).ok_or_else(|| {
            Error::new(format!(
                "the {role} says `partially correct ({}`",
                text::clip(rest.as_bytes(), 40)
            ))
            .help(match scale {
                Some(_) => format!("`pc-scale` says that the number is from 0 to {full}"),
                None => {
                    "the number is a percentage, from 0 to 100, unless `pc-scale` gives another top"
                        .to_owned()
                }
            })
        });
    }
    if status != 7 {
        return Ok(None);
    }
    let value = |rest: &str| ScoreValue::parse(rest.split([' ', ')']).next()?);
    let points = after("points ").find_map(value).ok_or_else(|| {
        Error::new(format!("the {role} exited with status 7, but gave no points"))
            .help("it must print `points X` on stderr, as testlib's `quitp` does")
    })?;
    Ok(Some(CaseScore::Value(points)))
}

/// What follows `Score =` on a line of AtCoder's tools.
pub fn of_ahc_line(line: &str) -> Option<&str> {
    Some(line.trim().strip_prefix("Score")?.trim_start().strip_prefix('=')?.trim_start())
}

/// From the last line `Score = N`, with the other lines, which say why a score is 0.
pub fn of_ahc(role: Role, said: &str) -> Result<(ScoreValue, String)> {
    let others = said.lines().filter(|it| of_ahc_line(it).is_none() && !it.trim().is_empty());
    let others = others.take(3).map(|line| text::clip(line.as_bytes(), 3 * text::WIDTH));
    let message = Vec::from_iter(others).join(" | ");
    let Some(written) = said.lines().rev().find_map(of_ahc_line) else {
        let only = if message.is_empty() { message } else { format!(", only: {message}") };
        return Err(Error::new(format!("the {role} printed no line `Score = N`{only}")).help(
            "under `protocol = \"ahc\"`, `checker` is the contest's vis and `interactor` its tester",
        ));
    };
    let score = ScoreValue::parse(written).ok_or_else(|| {
        Error::new(format!("the {role} printed `Score = {}`", text::clip(written.as_bytes(), 40)))
            .help("a score is a decimal number below 10^300")
    })?;
    Ok((score, message))
}

/// The warning for a score that rests on a guess: judges take `_pc(N)` out of 100, of 200, and more.
pub fn guessed_scale(score: Option<&CaseScore>, judging: &Judging) -> Option<String> {
    let is_guess = judging.protocol == Protocol::Testlib && judging.pc_scale.is_none();
    (is_guess && matches!(score, Some(CaseScore::Share(share)) if *share > 0.0)).then(|| {
        "`_pc(N)` is taken to be out of 100; `pc-scale` or --pc-scale sets that".to_owned()
    })
}
