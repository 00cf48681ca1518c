//! Calls checkers, interactors and validators, by testlib's convention or by Kattis's.

use std::fs;
use std::path::{Path, PathBuf};

use judge_load::ignored::is_hidden;
use judge_model::{CaseScore, Error, Judging, Limits, Program, Protocol, Result, Source, text};
use judge_process::{Budget, Ending, Execution, Launcher, Run};

use super::score::{self, Role};

/// What a checker or interactor made of an output, with its message. Its own failure is an error.
#[derive(Debug, Clone, PartialEq)]
pub enum Ruling {
    Accepted(String),
    /// Whether this is a pass depends on what the case is worth.
    Scored(CaseScore, String),
    Rejected(String),
}

/// The files of one case, as a checker or interactor is given them.
pub struct Call<'a> {
    pub protocol: Protocol,
    pub limits: &'a Limits,
    pub args: &'a [String],
    pub input: &'a Path,
    /// The solution's output; a testlib interactor writes it.
    pub output: &'a Path,
    pub answer: &'a Path,
    /// Where a Kattis tool leaves its message and the input of the next pass.
    pub feedback: &'a Path,
    /// Says how to read what the tool reports.
    pub judging: &'a Judging,
}

/// A script with nothing in it exits 0, and so would accept anything.
pub fn has_code(role: &str, source: &Source) -> Result<()> {
    let files = source.path().map(|path| judge_load::files_below(path, |name| !is_hidden(name)));
    let is_empty = |file: &PathBuf| judge_load::read_text(file).is_ok_and(|text| is_idle(&text));
    match files {
        Some(Ok(files)) if !files.is_empty() && files.iter().all(is_empty) => {
            Err(Error::new(format!("the {role} {source} is empty")).help("write it, or remove it"))
        }
        _ => Ok(()),
    }
}

/// Whether `text` has only comments and placeholders.
fn is_idle(mut text: &str) -> bool {
    let blocks = [("/*", "*/"), ("\"\"\"", "\"\"\""), ("'''", "'''")];
    while !text.is_empty() {
        text = text.trim_start();
        let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
        let includes = line.contains("include") && line.contains(['"', '<']);
        let is_comment = line.starts_with("//") || (line.starts_with('#') && !includes);
        let block = blocks.iter().find_map(|(open, end)| text.strip_prefix(open)?.split_once(end));
        text = match block {
            Some((_, rest)) => rest,
            None if is_comment || ["", "pass", "..."].contains(&line.trim_end()) => rest,
            None => return false,
        };
    }
    true
}

pub fn accepts(protocol: Protocol, ending: Ending) -> bool {
    ending == Ending::Exited(if protocol == Protocol::Kattis { 42 } else { 0 })
}

impl Call<'_> {
    pub fn execution(&self, program: &Program) -> Execution {
        let mut execution = Execution::new(program, Budget::tool(self.limits));
        execution.case_files.extend([self.input, self.output, self.answer].map(PathBuf::from));
        match self.protocol {
            Protocol::Testlib => {
                execution.args(self.args).args([self.input, self.output, self.answer])
            }
            Protocol::Ahc => execution.args(self.args).args([self.input, self.output]),
            // The folder's name must end in a separator.
            Protocol::Kattis => execution
                .may_write(self.feedback)
                .args([self.input, self.answer, &self.feedback.join("")])
                .args(self.args),
        }
    }

    /// As [`Call::execution`], for an interactor, which may write the output.
    pub fn interaction(&self, interactor: &Program) -> Execution {
        self.execution(interactor).may_write(self.output)
    }

    pub fn check(&self, launcher: &mut Launcher, checker: &Program) -> Result<Ruling> {
        let (run, stdout) = self.run(launcher, checker)?;
        self.ruling(Role::Checker, &run, &stdout)
    }

    pub(super) fn run(&self, launcher: &mut Launcher, checker: &Program) -> Result<(Run, Vec<u8>)> {
        let mut execution = self.execution(checker);
        if self.protocol == Protocol::Kattis {
            execution = execution.reading(self.output);
        }
        let mut stdout = Vec::new();
        let run = launcher.stream(&execution, &mut |bytes| {
            if self.protocol == Protocol::Ahc {
                // The score comes last.
                stdout.extend_from_slice(bytes);
                stdout.drain(..stdout.len().saturating_sub(1 << 16));
            } else {
                stdout.extend(bytes.iter().take(4096 - stdout.len()));
            }
            Ok(())
        })?;
        Ok((run, stdout))
    }

    pub fn ruling(&self, role: Role, run: &Run, stdout: &[u8]) -> Result<Ruling> {
        let failed = || Error::new(format!("the {role} {}", run.failure()));
        let Ending::Exited(status) = run.ending else { return Err(failed()) };
        if accepts(self.protocol, run.ending) && crashed(run) {
            return Err(failed().help("that status accepts, but a part of it has failed"));
        }
        if self.protocol == Protocol::Ahc {
            return if status == 0 { ahc_ruling(role, run, stdout) } else { Err(failed()) };
        }
        let message = self.message(run, stdout);
        let given = match (self.protocol, status) {
            (Protocol::Kattis, 42 | 43) => score::of_kattis(role, self.feedback)?,
            (Protocol::Testlib, _) if !crashed(run) => {
                let said = run.stderr.text() + "\n" + &String::from_utf8_lossy(stdout);
                score::of_testlib(role, status, &said, self.judging.pc_scale)?
            }
            _ => None,
        };
        let rejects = (self.protocol, status) == (Protocol::Kattis, 43);
        // Legacy validators write a score of 0 as they reject.
        if let Some(given) = given.filter(|given| !rejects || given.of(1.0) != 0.0) {
            if rejects {
                return Err(Error::new(format!(
                    "the {role} rejected the output, but gave a score"
                ))
                .help("write a score only before exiting with 42"));
            }
            return Ok(Ruling::Scored(given, message));
        }
        match (self.protocol, status) {
            (Protocol::Kattis, 42) => Ok(Ruling::Accepted(message)),
            (Protocol::Kattis, 43) => Ok(Ruling::Rejected(message)),
            _ if crashed(run) => Err(failed()),
            (Protocol::Kattis, 0..=3) => Err(failed().help(
                "a Kattis checker or interactor exits 42 or 43; if this one follows testlib, set `protocol = \"testlib\"`",
            )),
            (Protocol::Testlib, 42 | 43) => {
                Err(failed().help("42 and 43 belong to the Kattis convention; set `protocol = \"kattis\"`"))
            }
            (Protocol::Testlib, 0) if is_from_ahc(run, stdout) => {
                Err(Error::new(format!("the {role} exited with status 0, which accepts, but printed `{message}`"))
                    .help("for a scorer that prints `Score = N`, set `protocol = \"ahc\"` and `objective`"))
            }
            (Protocol::Testlib, 0) if prints_a_rejection(run, stdout) => {
                let said = if run.stderr.size.0 > 0 { text::clip(stdout.trim_ascii(), 40) + " " + &message } else { message };
                Err(Error::new(format!("the {role} exited with status 0, which accepts, but printed `{}`", said.trim()))
                    .help("it seems to follow another convention, such as CMS's; make it exit 1 for a wrong answer"))
            }
            (Protocol::Testlib, 0) => Ok(Ruling::Accepted(message)),
            (Protocol::Testlib, 1 | 2 | 4 | 8) => Ok(Ruling::Rejected(message)),
            _ => Err(failed()),
        }
    }

    fn message(&self, run: &Run, stdout: &[u8]) -> String {
        let mut lines = Vec::new();
        if self.protocol == Protocol::Kattis {
            for name in ["judgemessage.txt", "teammessage.txt"] {
                let bytes = fs::read(self.feedback.join(name)).unwrap_or_default();
                lines.extend(
                    text::lines(&bytes).take(4).map(|line| text::clip(line, 3 * text::WIDTH)),
                );
                for sought in &self.judging.sought_messages {
                    if !lines.iter().any(|line: &String| line.contains(sought))
                        && String::from_utf8_lossy(&bytes).contains(sought)
                    {
                        lines.push(format!("… {}", text::escape_lines(sought)));
                    }
                }
            }
        }
        if lines.is_empty() {
            lines = run.stderr.lines(2, 2);
        }
        if lines.is_empty() {
            lines = text::excerpt(stdout, stdout.len() as u64, 3);
        }
        lines.retain(|line| !line.is_empty());
        lines.join(" | ")
    }

    /// The input of a further pass, if a Kattis tool has asked for one.
    pub fn next_pass(&self) -> Option<PathBuf> {
        let path = self.feedback.join("nextpass.in");
        (self.protocol == Protocol::Kattis && path.exists()).then_some(path)
    }
}

/// AtCoder's tools exit 0 whatever they find, and give an invalid output the score 0.
fn ahc_ruling(role: Role, run: &Run, stdout: &[u8]) -> Result<Ruling> {
    let said = run.stderr.text() + "\n" + &String::from_utf8_lossy(stdout);
    Ok(match score::of_ahc(role, &said)? {
        (score, message) if score.to_f64() != 0.0 => {
            Ruling::Scored(CaseScore::Value(score), message)
        }
        (_, message) if message.is_empty() => {
            Ruling::Rejected("Score = 0, which marks an invalid output".to_owned())
        }
        (_, message) => Ruling::Rejected(message),
    })
}

/// How one of AtCoder's tools refuses an output, or testlib's three arguments.
fn is_from_ahc(run: &Run, stdout: &[u8]) -> bool {
    let refuses = |line: &str| score::of_ahc_line(line) == Some("0") || line.starts_with("Usage: ");
    run.stderr.text().lines().chain(String::from_utf8_lossy(stdout).lines()).any(refuses)
}

/// Runtimes exit 1 or 2 on an uncaught error, which would read as a rejection. After one in a
/// thread, or in a command of a script, they may exit 0.
fn crashed(run: &Run) -> bool {
    let starts = [
        "Traceback (most recent call last)",
        "Exception in thread ",
        "Unhandled exception",
        "panic: ",
        "Node.js v",
        "Error: Os {",
        "usage: ",
    ];
    let marks = [
        "SyntaxError: ",
        "Syntax error: ",
        "syntax error near ",
        "Could not find or load main class",
        ": command not found",
        ": integer expression expected",
        ": Illegal number: ",
    ];
    let stderr = run.stderr.text();
    // A message from testlib may quote the solution's output, and so hold anything.
    let from_testlib =
        ["ok ", "wrong answer ", "wrong output format "].iter().any(|s| stderr.starts_with(s));
    // As `checker.sh: 3: dif: not found`.
    let is_from_dash = |line: &str| {
        line.ends_with(": not found") && line.split(": ").any(|it| it.parse::<u32>().is_ok())
    };
    // What a shell says of a command that died. bash puts `checker.sh: line 3: 1234 ` first.
    let is_a_death = |line: &str| {
        let said = line.split_once(": line ").map_or(line, |(_, rest)| {
            rest.trim_start_matches(|c: char| c.is_ascii_digit() || ": ".contains(c))
        });
        ["Segmentation fault", "Aborted", "Floating point exception", "Bus error", "Killed"]
            .iter()
            .filter_map(|death| said.strip_prefix(death))
            .any(|rest| rest.is_empty() || rest.starts_with(" (core") || said != line)
    };
    let shows_a_crash = |line: &str| {
        starts.iter().any(|start| line.starts_with(start))
            || (!from_testlib && is_a_death(line))
            || (line.starts_with("thread '") && line.contains(" panicked at "))
            || (!from_testlib && (is_from_dash(line) || marks.iter().any(|it| line.contains(it))))
    };
    stderr.lines().any(shows_a_crash)
}

/// CMS checkers print a score and always exit 0; some home-made ones print a verdict.
fn prints_a_rejection(run: &Run, stdout: &[u8]) -> bool {
    let is_verdict = |said: &str| {
        let is_failure = said.starts_with("FAIL ");
        let said = said.trim().to_lowercase();
        let whole = said.trim_end_matches(['.', '!']);
        let first = said.split(|c: char| !c.is_alphanumeric()).next();
        is_failure
            || said.starts_with("wrong answer")
            || matches!(first, Some("wa" | "incorrect"))
            || matches!(whole, "wrong" | "fail" | "failed" | "rejected")
    };
    judge_check::number::parse(stdout.trim_ascii()).is_some_and(|score| (0.0..1.0).contains(&score))
        || is_verdict(&String::from_utf8_lossy(stdout))
        || is_verdict(&run.stderr.text())
}

/// How a validator rejected its input, or `None` if it did not. One that cannot say is an error.
pub fn complaint(run: &Run, protocol: Protocol) -> Result<Option<String>> {
    let failed = || Error::new(format!("the validator {}", run.failure()));
    match (protocol, run.ending) {
        (_, ending) if accepts(protocol, ending) => Ok(crashed(run).then(|| run.failure())),
        (Protocol::Testlib, Ending::Exited(42)) => Err(failed()
            .help("42 means valid under the Kattis convention; set `protocol = \"kattis\"`")),
        (_, Ending::Killed(_) | Ending::Dismissed) => Err(failed()),
        (Protocol::Kattis, Ending::Exited(0)) => {
            Ok(Some(run.failure() + "; under the Kattis convention, only 42 means valid"))
        }
        // Validators are often a list of assertions, so a crash is a rejection.
        _ => Ok(Some(run.failure())),
    }
}
