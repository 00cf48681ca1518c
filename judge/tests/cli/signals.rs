//! Nothing outlives its run or the judge, and stopping the judge spoils no verdict.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::fixture::{Contest, Outcome, wait_until};
use crate::zoo::{LINUX, cases, is_empty, zoo};

fn start(contest: &Contest, name: &str, time_limit: &str) -> Child {
    start_with(contest, name, time_limit, &[])
}

fn start_with(contest: &Contest, name: &str, time_limit: &str, flags: &[&str]) -> Child {
    contest.write("pids", "");
    let mut judge =
        contest.command(&["--tests", "t", "--solution", &zoo(name), "--time-limit", time_limit]);
    judge.args(["-j1", "--format=json"]).args(flags).env("ZOO_PIDS", contest.path("pids"));
    let heed_hangups = || {
        // SAFETY: the default action needs no handler. Tests run under `nohup` inherit another.
        unsafe { libc::signal(libc::SIGHUP, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: `signal` is async-signal-safe.
    unsafe { judge.pre_exec(heed_hangups) };
    judge.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn announced(contest: &Contest) -> Vec<String> {
    contest.read("pids").lines().map(str::to_owned).collect()
}

/// A zombie that only waits for `init` to reap it is not running.
fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|&state| state != b'Z')
}

/// The programs would end by themselves after 50 s, so a pass means that they were killed.
pub fn assert_all_end(pids: &[String]) {
    let ended = (0..100).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        !pids.iter().any(|pid| is_running(pid))
    });
    assert!(ended, "{pids:?} still run");
}

fn send(signal: i32, judge: &Child) {
    // SAFETY: `kill` takes no pointer, and the id is that of our own child.
    assert_eq!(unsafe { libc::kill(judge.id() as i32, signal) }, 0);
}

#[test]
fn a_background_child_or_a_daemon_neither_delays_the_verdict_nor_survives_it() {
    let inputs: &[&str] = if LINUX { &["0 0", "1 0"] } else { &["0 0", "0 0"] };
    let contest = cases(inputs);
    Outcome::from(start(&contest, "leftover", "2s").wait_with_output().unwrap()).gives("AC AC");
    assert_eq!(announced(&contest).len(), 4);
    assert_all_end(&announced(&contest));
}

#[test]
fn however_the_judge_is_ended_no_solution_and_no_scratch_file_is_left() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGKILL] {
        let contest = cases(&["0 0", if LINUX { "1 50000" } else { "0 50000" }, "0 0"]);
        let judge = start(&contest, "leftover", "40s");
        wait_until("the second case runs", || announced(&contest).len() == 4);
        send(signal, &judge);
        let outcome = Outcome::from(judge.wait_with_output().unwrap());
        assert_all_end(&announced(&contest));
        wait_until("the scratch files are gone", || is_empty(&contest.scratch()));
        if signal == libc::SIGINT {
            outcome.exits(130).gives("AC");
            assert_eq!(outcome.json()["summary"]["skipped"], 2);
        } else {
            assert_eq!(outcome.status, None);
        }
    }
}

#[test]
fn stopping_and_continuing_the_judge_causes_no_tle() {
    let contest = cases(&[""]);
    contest.script("i", "head -1 > \"$2\"; cat > /dev/null");
    let judge = start_with(&contest, "paced", "300ms", &["--interactor", "i"]);
    wait_until("the solution runs", || !announced(&contest).is_empty());
    send(libc::SIGSTOP, &judge);
    wait_until("the blocked solution is killed", || !is_running(&announced(&contest)[0]));
    send(libc::SIGCONT, &judge);
    Outcome::from(judge.wait_with_output().unwrap()).gives("AC");
}

#[test]
fn time_blocked_on_the_judges_own_pipe_is_not_the_solutions() {
    let contest = cases(&[""]);
    let judge = start(&contest, "paced", "300ms");
    wait_until("the solution runs", || !announced(&contest).is_empty());
    send(libc::SIGSTOP, &judge);
    // Twice the wall limit.
    std::thread::sleep(Duration::from_millis(2200));
    send(libc::SIGCONT, &judge);
    Outcome::from(judge.wait_with_output().unwrap()).gives("AC");
    assert_eq!(announced(&contest).len(), 1, "it passed only when it was run again");
}

#[test]
fn a_solution_that_fills_the_pipe_and_then_sleeps_is_still_tle() {
    let contest = cases(&[""]);
    contest.script("s", "echo ok; yes '' | head -c 1000000; sleep 20");
    contest.judge(&["--tests", "t", "--command", "./s", "--time-limit", "200ms"]).gives("TLE");
}

#[test]
fn a_closed_pipe_is_quiet_and_the_exit_status_stays_true() {
    let contest = cases(&[""]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let outcome =
        Outcome::of(contest.command(&["--tests", "t", "--command", "echo no"]).stdout(writer));
    assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(1), ""));
}

#[test]
fn the_next_run_removes_scratch_folders_that_were_left_and_none_that_are_in_use() {
    let contest = cases(&[""]);
    contest.write("pids", "").script("s", "echo $PPID >> pids; echo $$ >> pids; exec sleep 40");
    let folders = || std::fs::read_dir(contest.scratch()).unwrap().count();
    std::fs::create_dir(contest.scratch().join("judge-of-the-user")).unwrap();

    let mut judge = contest.command(&["--tests", "t", "--command", "./s", "--time-limit", "20s"]);
    let mut killed = judge.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the solution runs", || announced(&contest).len() == 2);
    let another_run = || contest.judge(&["--tests", "t", "--command", "echo ok"]);
    let in_use = folders();
    another_run().gives("AC");
    assert_eq!(folders(), in_use);

    // Stopped first, so that it cannot tidy up after its launcher.
    send(libc::SIGSTOP, &killed);
    Outcome::of(contest.program("sh").args(["-c", "kill -9 $(cat pids)"]));
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert!(folders() > 1);
    another_run().gives("AC");
    wait_until("only the user's folder is left", || folders() == 1);
    assert!(contest.scratch().join("judge-of-the-user").exists());
}
