//! Streams that a program inherits, on a pseudo-terminal, and files that are kept from a run.
//! With `--exec SCRIPT`, this executable plays a judge that hands its streams to a shell script.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::null_mut;
use std::time::Duration;

use judge_model::Program;
use judge_process::{Budget, Cancel, Execution, Launcher, SHELL, Stdin, Stdout};

pub fn main() {
    judge_process::serve_if_launcher();
    let args: Vec<String> = std::env::args().collect();
    // SAFETY: `alarm` takes no pointer. It only ends a failing test.
    unsafe { libc::alarm(55) };
    match args.get(1).map(String::as_str) {
        Some("--exec") => exec(&args[2]),
        Some("--list") => {}
        _ => {
            typed_lines_arrive_at_once_and_ctrl_d_ends_the_input();
            ctrl_c_ends_the_program();
            ctrl_z_stops_the_program_until_the_judge_continues();
            only_a_regular_file_that_this_run_wrote_is_kept();
        }
    }
}

fn shell(script: &str) -> Execution {
    let budget = Budget { wall: Duration::MAX, ..Budget::build(Duration::from_secs(1)) };
    Execution::new(&Program::new(SHELL), budget).args(["-c", script])
}

fn exec(script: &str) {
    judge_process::catch_interrupts();
    let execution =
        Execution { stdin: Stdin::Inherited, stdout: Stdout::Inherited, ..shell(script) };
    let run = Launcher::new(&Cancel::default()).unwrap().run(&execution);
    println!("[{}]", run.map_or_else(|error| error.message, |run| run.ending.to_string()));
}

struct Terminal {
    judge: Child,
    user: File,
}

impl Terminal {
    fn start(script: &str) -> Self {
        let (mut user, mut end) = (0, 0);
        // SAFETY: the two pointers outlive the call, the others may be null, and after a success
        // nothing else owns the descriptors.
        let ends = unsafe {
            assert_eq!(libc::openpty(&mut user, &mut end, null_mut(), null_mut(), null_mut()), 0);
            [File::from_raw_fd(user), File::from_raw_fd(end)]
        };
        // Unlike these, their copies are closed in a child.
        let [user, end] = ends.map(|end| end.try_clone().unwrap());
        let end = || end.try_clone().unwrap();
        let mut judge = Command::new(std::env::current_exe().unwrap());
        judge.args(["--exec", script]).stdin(end()).stdout(end()).stderr(end());
        let take_terminal = || {
            rustix::process::setsid()?;
            Ok(rustix::process::ioctl_tiocsctty(std::io::stdin())?)
        };
        // SAFETY: this process has one thread.
        unsafe { judge.pre_exec(take_terminal) };
        Self { judge: judge.spawn().unwrap(), user }
    }

    /// Types `keys`, and returns what appears before `text`.
    #[track_caller]
    fn send(&mut self, keys: &str, text: &str) -> String {
        self.user.write_all(keys.as_bytes()).unwrap();
        let mut screen = String::new();
        while !screen.ends_with(text) {
            let mut byte = [0];
            assert!(self.user.read_exact(&mut byte).is_ok(), "no {text:?} in {screen:?}");
            screen.push(byte[0].into());
        }
        screen[..screen.len() - text.len()].to_owned()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.judge.kill();
        _ = self.judge.wait();
    }
}

const DOUBLER: &str = "[ -t 0 ] && [ -t 1 ] && [ -t 2 ] && echo $$ ready >&2
    while read n; do echo twice=$((2 * n)); done; exit 3";

fn state(pid: &str) -> Option<u8> {
    let listing = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap();
    listing.stdout.trim_ascii().first().copied()
}

fn typed_lines_arrive_at_once_and_ctrl_d_ends_the_input() {
    let mut terminal = Terminal::start(DOUBLER);
    terminal.send("", "ready");
    terminal.send("4\n", "twice=8");
    // Long enough for the launcher to look at its limits.
    std::thread::sleep(Duration::from_millis(300));
    terminal.send("21\n", "twice=42");
    terminal.send("\x04", "[exited with status 3]");
}

fn ctrl_c_ends_the_program() {
    let mut terminal = Terminal::start(DOUBLER);
    let pid = terminal.send("", " ready");
    terminal.send("\x03", "[interrupted]");
    assert_eq!(state(&pid), None);
}

fn ctrl_z_stops_the_program_until_the_judge_continues() {
    let mut terminal = Terminal::start(DOUBLER);
    let pid = terminal.send("", " ready");
    terminal.send("\x1a", "");
    while [&pid, &terminal.judge.id().to_string()].iter().any(|pid| state(pid) != Some(b'T')) {
        std::thread::sleep(Duration::from_millis(10));
    }
    // SAFETY: `kill` takes no pointer, and the id is that of our own child.
    unsafe { libc::kill(terminal.judge.id() as i32, libc::SIGCONT) };
    terminal.send("4\n\x04", "twice=8");
    terminal.send("", "[exited with status 3]");
}

fn only_a_regular_file_that_this_run_wrote_is_kept() {
    let mut launcher = Launcher::new(&Cancel::default()).unwrap();
    let kept = launcher.scratch().join("kept");
    for (script, content) in
        [("echo 1 > out", Some("1\n")), ("true", None), ("echo 2 > a; ln -s \"$PWD/a\" out", None)]
    {
        let kept_files = vec![("out".into(), kept.clone())];
        assert!(launcher.run(&Execution { kept_files, ..shell(script) }).unwrap().succeeded());
        assert_eq!(fs::read_to_string(&kept).ok().as_deref(), content);
        assert_eq!(kept.symlink_metadata().is_ok(), content.is_some());
    }
}
