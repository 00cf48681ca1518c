//! `judge doctor`.

use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;

use crate::fixture::{Contest, Outcome};

/// With only the stand-ins in `bin`, which keeps it quick, and on a port that is nobody's.
fn on_bare_machine(contest: &Contest, mut command: Command, port: u16) -> Outcome {
    command.args(["doctor", "--port", &port.to_string()]).env("PATH", contest.path("bin"));
    Outcome::of(command.env_remove("WAYLAND_DISPLAY"))
}

fn doctor(contest: &Contest) -> Outcome {
    on_bare_machine(contest, contest.command(&[]), 0)
}

#[track_caller]
fn row<'a>(outcome: &'a Outcome, label: &str) -> &'a str {
    let found = outcome.stdout.lines().find(|line| line.contains(&format!("  {label}  ")));
    found.unwrap_or_else(|| panic!("no {label:?} in\n{}{}", outcome.stdout, outcome.stderr))
}

#[test]
fn every_limit_holds_with_no_workspace_and_no_compiler() {
    let contest = Contest::new();
    let outcome = doctor(&contest);
    outcome.exits(0).says(env!("CARGO_PKG_VERSION")).says("All 9 checks hold");
    for (name, verdict) in [
        ("CPU time", "AC"),
        ("endless loop", "TLE"),
        ("sleeper", "TLE"),
        ("brief memory peak", "AC"),
        ("too much memory", "MLE"),
        ("deep recursion", "AC"),
        ("endless output", "OLE"),
        ("crash", "RE"),
        ("leftover child", "AC"),
    ] {
        assert_eq!(row(&outcome, name).matches(&format!(" {verdict}, ")).count(), 2, "{name}");
    }
    let usable = row(&outcome, "sandbox").ends_with("  usable");
    assert!(usable || row(&outcome, "sandbox").contains("not usable: "));
    assert!(!usable || crate::zoo::LINUX);
    assert_eq!([contest.files("."), contest.files(contest.scratch())], [[""; 0]; 2]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_stack_that_the_system_keeps_small_is_off() {
    let contest = Contest::new();
    let mut limited = contest.program("/bin/sh");
    limited.args(["-c", "ulimit -s 8192; exec \"$0\" \"$@\"", crate::fixture::JUDGE]);
    let outcome = on_bare_machine(&contest, limited, 0);
    outcome.exits(1).says("1 of 9 checks off").says("`ulimit -Hs` holds the stack to 8 MiB");
    assert!(row(&outcome, "deep recursion").starts_with("  OFF"));
}

#[test]
fn a_machine_on_which_nothing_can_run_is_off_with_the_cause() {
    let contest = Contest::new();
    let mut command = contest.command(&[]);
    command.env("TMPDIR", contest.path("gone"));
    on_bare_machine(&contest, command, 0).exits(1).says("9 of 9 checks off").says("set TMPDIR");
}

#[test]
fn a_compiler_is_listed_with_its_version_or_with_how_to_get_it() {
    let contest = Contest::new();
    contest.script("bin/cc", r"printf 'cc 99.1\033[2J\nCopyright\n'").script("bin/dnf", "exit 1");
    contest.script("bin/go", "echo go $1 1.99").script("bin/mcs", "echo mcs 6");
    contest.write("judge.toml", "[languages.ruby]\nextensions = ['rb']\nrun = 'ruby {main}'");
    let outcome = doctor(&contest);
    outcome.exits(0).never_says("\x1b").never_says("python2");
    for (language, text) in [
        ("c", "cc 99.1"),
        ("c", "bin/cc"),
        ("go", "go version 1.99"),
        ("cpp", "no `c++`: run `sudo dnf install gcc-c++`"),
        ("csharp", "no `mono`"),
        ("rust", "no `rustc`: see https://rustup.rs"),
        ("ruby", "no `ruby`"),
    ] {
        assert!(row(&outcome, language).contains(text), "no {text:?} in\n{}", outcome.stdout);
    }
}

#[test]
fn a_taken_port_and_broken_settings_are_named_and_fail_nothing() {
    let contest = Contest::new();
    contest.write("judge.toml", "langauge = 'c'");
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port();
    let outcome = on_bare_machine(&contest, contest.command(&[]), port);
    outcome.exits(0).says(&format!("port {port} is taken")).says("langauge");
}

#[test]
fn the_clipboard_needs_a_display_and_is_never_written() {
    let contest = Contest::new();
    contest.script("bin/xclip", ": >copied");
    for (display, text) in [("", "not usable"), (":9", "usable, through `xclip`")] {
        let mut command = contest.command(&[]);
        command.env("DISPLAY", display);
        assert!(row(&on_bare_machine(&contest, command, 0), "clipboard").contains(text));
    }
    assert!(!contest.path("copied").exists());
}
