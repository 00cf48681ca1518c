//! The command line that puts a run in gdb or lldb.

use std::ffi::OsString;
use std::path::PathBuf;

use judge_model::{Error, Result};
use judge_process::{Execution, SHELL, Stdin, locate};

pub struct Debugger {
    executable: PathBuf,
    is_gdb: bool,
    is_rust: bool,
}

impl Debugger {
    pub fn find(is_rust: bool) -> Result<Self> {
        let found = ["gdb", "lldb"].into_iter().find_map(|name| Some((name, locate(name)?)));
        let (name, plain) = found.ok_or_else(|| {
            Error::new("cannot find `gdb` or `lldb`").help("install one, or put it on PATH")
        })?;
        // Rust's wrapper teaches it to print vectors, strings and maps.
        let wrapper = is_rust.then(|| locate(format!("rust-{name}"))).flatten();
        Ok(Self { executable: wrapper.unwrap_or(plain), is_gdb: name == "gdb", is_rust })
    }

    /// The debugger, at its prompt, where `run` starts `execution`.
    pub fn around(&self, execution: Execution) -> Execution {
        let input = if let Stdin::File(path) = &execution.stdin { Some(path) } else { None };
        let quote = |word: &OsString| match word.to_string_lossy() {
            word if cfg!(windows) => format!("\"{}\"", word.replace('"', "\\\"")),
            word => format!("'{}'", word.replace('\'', r"'\''")),
        };
        let (program, arguments) = execution.words.split_at(1);
        let arguments = Vec::from_iter(arguments.iter().map(quote)).join(" ");
        let input = input.map(|path| quote(&path.into()));
        let mut commands = Vec::new();
        if self.is_gdb {
            let input = input.map(|path| format!(" < {path}")).unwrap_or_default();
            commands.push(format!("set args {arguments}{input}"));
            commands.extend(self.is_rust.then(|| "break core::panicking::panic_fmt".to_owned()));
        } else {
            let is_given = !arguments.is_empty();
            commands
                .extend(is_given.then(|| format!("settings set -- target.run-args {arguments}")));
            commands.extend(input.map(|path| format!("settings set target.input-path {path}")));
            commands.extend(self.is_rust.then(|| "breakpoint set -r panic_fmt$".to_owned()));
        }
        let mut words = vec![self.executable.clone().into_os_string()];
        words.extend(self.is_gdb.then(|| "-q".into()));
        let flag = if self.is_gdb { "-ex" } else { "-o" };
        words.extend(commands.into_iter().flat_map(|command| [flag.into(), command.into()]));
        words.extend_from_slice(program);
        // gdb has the user's shell read the arguments.
        Execution { words, ..execution }.env("SHELL", SHELL)
    }
}
