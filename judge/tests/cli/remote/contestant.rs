//! A user with one problem, `echo`, and a home and a clipboard of the test's own.

use std::ops::Deref;
use std::process::Command;

use super::browser::home;
use crate::fixture::{Contest, Outcome};

/// A right solution, with what a careless encoding would damage.
pub const ECHO: &str = "/* \"迷宫\" & 100%\r\n--\r\n*/\n#include <stdio.h>\n\
    int main(void) { putchar(getchar()); }\n";
pub const RUST_ECHO: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }\n";

pub struct Contestant(pub Contest);

impl Deref for Contestant {
    type Target = Contest;

    fn deref(&self) -> &Contest {
        &self.0
    }
}

impl Contestant {
    /// In a workspace that needs no cargo, with the solution `echo.c`.
    pub fn at(url: &str) -> Self {
        let contest = Contest::new();
        contest.write("judge.toml", "").write("echo.c", ECHO);
        Self::within(contest, url)
    }

    pub fn within(contest: Contest, url: &str) -> Self {
        contest.write("problems/echo/problem.toml", format!("url = '{url}'\ntime-limit = '30s'\n"));
        contest.case("testdata/echo/1", "5\n", "5\n").case("testdata/echo/2", "7\n", "7\n");
        for tool in ["pbcopy", "wl-copy", "xsel", "clip.exe"] {
            contest.script(&format!("bin/{tool}"), "exit 1");
        }
        contest.script("bin/xclip", "test \"$*\" = '-selection clipboard' && cat > clipboard");
        Self(contest)
    }

    pub fn clipboard(&self) -> Option<String> {
        std::fs::read_to_string(self.path("clipboard")).ok()
    }

    /// The files of the workspace, the home and the cache that hold `text`.
    pub fn files_with(&self, text: &str) -> Vec<String> {
        let holds = |name: &String| {
            let bytes = std::fs::read(self.path("..").join(name)).unwrap();
            memchr::memmem::find(&bytes, text.as_bytes()).is_some()
        };
        let files = self.files("..").into_iter().filter(holds);
        files.map(|name| name.split_once('/').unwrap().1.to_owned()).collect()
    }

    pub fn submitting(&self, flags: &[&str]) -> Command {
        self.submitting_problem("echo", flags)
    }

    /// `judge submit ID`, which sees none of the real user's accounts, proxies or clipboard.
    pub fn submitting_problem(&self, id: &str, flags: &[&str]) -> Command {
        let mut command = self.command(&[&["submit", id], flags].concat());
        let path = std::env::var("PATH").unwrap();
        command.env("PATH", format!("{}:{path}", self.path("bin").display()));
        // Otherwise rustup would look for the toolchain in the new home.
        for (name, folder) in [("RUSTUP_HOME", ".rustup"), ("CARGO_HOME", ".cargo")] {
            let usual = || Some(std::env::home_dir()?.join(folder).into());
            command.envs(std::env::var_os(name).or_else(usual).map(|value| (name, value)));
        }
        for name in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        for name in ["NETRC", "SUBMITBASEURL", "SUBMITCONTEST", "SSL_CERT_FILE"] {
            command.env_remove(name);
        }
        command.env("HOME", home(self));
        command
    }

    /// The command that sends `echo.c` without asking.
    pub fn sending(&self, flags: &[&str]) -> Command {
        self.submitting(&[&["--solution", "echo.c", "--yes"], flags].concat())
    }

    pub fn submit(&self, flags: &[&str]) -> Outcome {
        Outcome::of(&mut self.submitting(flags))
    }

    pub fn send(&self, flags: &[&str]) -> Outcome {
        Outcome::of(&mut self.sending(flags))
    }
}
