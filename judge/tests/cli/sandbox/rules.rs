//! Each rule: what a small program does outside the sandbox, it cannot do inside.

use std::fs::{self, Permissions};
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{PermissionsExt, lchown};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::is_supported;
use crate::fixture::{Contest, JUDGE, Outcome};

const NOBODY: u32 = 65534;

/// A contest for one user. Root is confined in another way than others, so it tries both.
struct Setting {
    contest: Contest,
    other_user: Option<u32>,
}

fn settings() -> Vec<Setting> {
    let other = rustix::process::geteuid().is_root().then_some(Some(NOBODY));
    let users = [None].into_iter().chain(other).filter(|_| is_supported());
    users.map(|other_user| Setting { contest: Contest::new(), other_user }).collect()
}

impl Setting {
    fn program(&self, program: &str) -> Command {
        let mut command = self.contest.program(program);
        if let Some(user) = self.other_user {
            command.uid(user).gid(user);
        }
        command
    }

    /// The attempts succeed outside the sandbox, and give `inside` in it.
    #[track_caller]
    fn tries(&self, attempts: &[String], inside: &str) {
        let (contest, outer) = (&self.contest, self.contest.root.parent().unwrap());
        contest.write("a.c", include_str!("attempt.c"));
        // The other user may be unable to reach the judge where it was built.
        let judge = outer.join("judge");
        if fs::hard_link(JUDGE, &judge).is_err() && !judge.exists() {
            Outcome::of(contest.program("cp").arg(JUDGE).arg(&judge)).exits(0);
        }
        for (answer, flag) in [(inside, "--sandbox"), ("done", "")] {
            for (index, attempt) in attempts.iter().enumerate() {
                contest.case(&format!("t/{index}"), attempt, format!("{answer}\n"));
            }
            let entries = walkdir::WalkDir::new(outer).into_iter().flatten();
            for entry in entries.filter(|entry| entry.path() != judge) {
                lchown(entry.path(), self.other_user, self.other_user).unwrap();
            }
            let line =
                format!("exec \"$0\" -j1 --tests t --solution a.c --no-diagnose {flag} 7<a.c");
            Outcome::of(self.program("sh").args(["-c", &line]).arg(&judge).env("TOKEN", "1"))
                .exits(0);
        }
    }
}

fn each(verbs: &str, object: impl std::fmt::Display) -> Vec<String> {
    verbs.split(' ').map(|verb| format!("{verb} {object}")).collect()
}

#[test]
fn neither_the_answer_nor_any_other_file_can_be_read_or_changed() {
    for setting in settings() {
        let contest = setting.contest.write("notes", "mine").write("other", "mine");
        fs::set_permissions(contest.path("notes"), Permissions::from_mode(0o644)).unwrap();
        let attempts = [
            each("answer", ""),
            each("read write truncate chmod touch link symlink", contest.absolute("notes")),
            each("remove", contest.absolute("other")),
            each("write", contest.absolute("new")),
            each("write", "../beside-its-folder"),
            each("list", contest.absolute("t")),
            each("inherited", 7),
        ];
        setting.tries(&attempts.concat(), "refused");
    }
}

#[test]
fn its_input_and_its_own_folder_stay_open() {
    for setting in settings() {
        let writes = ["own", "/dev/null", "/dev/stdout", "/dev/stderr"].map(|it| each("write", it));
        let reads = ["/dev/stdin", "/dev/urandom", "/proc/self/status"].map(|it| each("read", it));
        setting.tries(&[writes.concat(), reads.concat(), each("grow", 60)].concat(), "done");
    }
}

#[test]
fn no_listener_can_be_reached() {
    for setting in settings() {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let [stream, datagram] = ["s", "d"].map(|name| setting.contest.absolute(name));
        let _local = (UnixListener::bind(&stream).unwrap(), UnixDatagram::bind(&datagram).unwrap());
        let attempts = [
            each("tcp", tcp.local_addr().unwrap().port()),
            each("udp", udp.local_addr().unwrap().port()),
            each("unix", stream),
            each("pair", datagram),
        ];
        setting.tries(&attempts.concat(), "refused");
    }
}

#[test]
fn no_other_process_can_be_signalled_changed_or_read() {
    for setting in settings() {
        let mut other = setting.program("sleep").arg("55").spawn().unwrap();
        let attempts = [
            each("signal renice limit", other.id()),
            each("read", format!("/proc/{}/environ", other.id())),
            each("signal-parent leave", ""),
        ];
        setting.tries(&attempts.concat(), "refused");
        other.kill().unwrap();
        other.wait().unwrap();
    }
}

#[test]
fn the_environment_is_clean_and_processes_and_files_are_limited() {
    for setting in settings() {
        // Where the count is shared, the machine's other tasks come on top.
        let load = fs::read_to_string("/proc/loadavg").unwrap();
        let others: u32 = load.split(['/', ' ']).nth(4).unwrap().parse().unwrap();
        let attempts = [each("variable", "TOKEN"), each("fork", others + 1024), each("grow", 65)];
        setting.tries(&attempts.concat(), "refused");
    }
}
