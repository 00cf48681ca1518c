//! Programs that are in no language of the table: scripts, and finished executables.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use judge_model::text::{self, shown};
use judge_model::{Argument, Error, Input, Program, Result, windows};

pub fn has_scripts(path: &Path) -> bool {
    ["build", "run"].iter().any(|script| path.join(script).is_file())
}

pub fn is_shell(path: &Path) -> bool {
    path.is_file() && path.extension().is_some_and(|extension| extension == "sh")
}

/// Refuses a script where there is nothing to run it.
pub fn check_system(path: &Path) -> Result<()> {
    let kind = match path {
        _ if has_scripts(path) => "the `build` and `run` scripts of",
        _ if is_shell(path) => "the shell script",
        _ if first_line(path).starts_with("#!") => "the `#!` script",
        _ => return Ok(()),
    };
    windows::refuse(format_args!("{kind} {}", shown(path)))
}

/// A file in no known language: a script or a finished executable.
pub fn as_it_is(path: &Path) -> Result<Program> {
    check_system(path)?;
    if judge_process::is_executable(path) || is_shell(path) || first_line(path).starts_with("#!") {
        return Ok(Program {
            inputs: vec![Input::File(path.into()), Input::Unknown],
            ..script(path)
        });
    }
    Err(Error::new(format!("cannot tell which language {} is in", shown(path)))
        .help("use a known extension, add the language to judge.toml, or make the file executable"))
}

/// Starts a script through its interpreter, so that it needs no permission to execute.
pub fn script(path: &Path) -> Program {
    let line = first_line(path);
    let mut words = line.strip_prefix("#!").unwrap_or_default().split_whitespace();
    let interpreter = match words.next() {
        Some(interpreter) => interpreter,
        None if is_shell(path) => judge_process::SHELL,
        None if path.ends_with("build") || (path.ends_with("run") && !line.contains('\0')) => {
            judge_process::SHELL
        }
        None => return Program::new(path),
    };
    let arguments = words.map(OsString::from).chain([path.into()]).map(Argument::Fixed).collect();
    Program { arguments, ..Program::new(interpreter) }
}

pub fn first_line(path: &Path) -> String {
    use std::io::Read;
    let mut start = Vec::new();
    _ = fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    String::from_utf8_lossy(text::lines(&start).next().unwrap_or_default()).into_owned()
}
