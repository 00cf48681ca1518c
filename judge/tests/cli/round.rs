//! `watch` during a round: what goes first, the screen and its keys, `--listen` and `editor`.

use std::fs;
use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::fixture::{Contest, JUDGE, signal, wait_until};
use crate::remote::browser::{Running, exchange, home};
use crate::remote::listen::{post, send, task};
use crate::terminal::Terminal;

const ENTER: &str = "\x1b[?1049h";
const LEAVE: &str = "\x1b[?25h\x1b[?1049l";
const BACK: &str = "Press any key to go back.";
const ECHO: &str =
    "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";

fn printing(text: &str) -> String {
    format!("#include <stdio.h>\nint main() {{ puts({text:?}); }}")
}

/// In one step, so that no half of it is judged.
fn save(contest: &Contest, id: &str, source: &str) {
    contest.write("draft", source);
    fs::rename(contest.path("draft"), contest.path(format!("solutions/src/bin/{id}.c"))).unwrap();
}

/// Problems in C, each with the answer 5. The first is the current one.
fn round(problems: &[(&str, &str)]) -> Contest {
    let contest = Contest::new();
    contest.write("judge.toml", "language = 'c'\ndiagnose = false\n");
    for (&(id, source), age) in problems.iter().zip(1..) {
        let path = format!("solutions/src/bin/{id}.c");
        contest.write(&path, source).case(&format!("testdata/{id}/1"), "5\n", "5\n");
        let time = std::time::SystemTime::now() - std::time::Duration::from_secs(age * 10);
        fs::File::open(contest.path(path)).unwrap().set_modified(time).unwrap();
    }
    contest
}

fn screen(contest: &Contest, args: &[&str]) -> Terminal {
    Terminal::full(contest.command(&[&["watch"], args].concat()))
}

/// The rows, down to the keys, of the next screen that holds every one of `texts`.
#[track_caller]
fn shows(terminal: &mut Terminal, texts: &[&str]) -> String {
    let mut last = String::new();
    loop {
        let guard = Seen(&last, texts);
        let frame = terminal.expect("\x1b[1;1H").read_to("q quit");
        drop(guard);
        let rows = frame.split("\x1b[2K").skip(1).map(|row| row.split('\x1b').next().unwrap());
        last = Vec::from_iter(rows).join("\n");
        if texts.iter().all(|text| last.contains(text)) {
            return last;
        }
    }
}

/// Says what was on the screen when a test gives up.
struct Seen<'a>(&'a str, &'a [&'a str]);

impl Drop for Seen<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("no {:?} in\n{}", self.1, self.0);
        }
    }
}

fn contest_from_browser() -> Vec<Value> {
    let problem = |letter| {
        let url = format!("https://atcoder.jp/contests/abc300/tasks/abc300_{letter}");
        let mut task = task(&format!("Task {letter}"), &url);
        task["batch"] = json!({"id": "one click", "size": 3});
        task
    };
    ["a", "b", "c"].map(problem).into()
}

fn click(port: u16) {
    for task in contest_from_browser() {
        assert_eq!(exchange("127.0.0.1", port, &post(port, &task)).0, 200);
    }
}

#[test]
fn the_current_problem_and_then_the_saved_one_is_judged_before_the_others_are_built() {
    for is_screen in [false, true] {
        let contest = Contest::workspace();
        let slow = "case \"$*\" in *bin/[ab].rs*) sleep 50; touch finished;; esac; exec \"$@\"";
        contest.script("slow", slow).write(".cargo/config.toml", "build.rustc-wrapper = './slow'");
        for id in ["a", "b", "c", "d"] {
            contest.solution(id, "fn main() {}").case(&format!("testdata/{id}/1"), "", "");
        }
        let later = std::time::SystemTime::now() + std::time::Duration::from_millis(20);
        fs::File::open(contest.path("solutions/src/bin/d.rs"))
            .unwrap()
            .set_modified(later)
            .unwrap();
        let command = contest.command(&["watch", "--no-diagnose", "-j2"]);
        let mut terminal =
            if is_screen { Terminal::full(command) } else { Terminal::start(command) };
        terminal.expect("AC  d");
        contest.write("draft", "fn main() { print!(\"1\"); }");
        fs::rename(contest.path("draft"), contest.path("solutions/src/bin/c.rs")).unwrap();
        terminal.expect("WA  c");
        assert!(!contest.path("finished").exists());
        signal(&terminal.child, Signal::INT);
        assert_eq!(terminal.status(), Some(130));
    }
}

#[test]
fn an_untouched_template_is_judged_only_if_it_is_named() {
    let contest = round(&[("r-a", ECHO)]);
    contest.run(&["new", "r-b"]).exits(0);
    contest.case("testdata/r-b/1", "5\n", "x\n");
    let first = |args: &[&str]| Terminal::start(contest.command(args)).read_to("Watching");
    for args in [&["watch"][..], &["watch", "r-*"]] {
        assert!(first(args).contains("1 case passed"));
    }
    assert!(first(&["watch", "r-b"]).contains("WA  r-b"));

    let mut terminal = screen(&contest, &[]);
    shows(&mut terminal, &["1 a AC", "[2 b -]", "still the template"]);
    shows(terminal.send("r"), &["[2 b WA]"]);
}

#[test]
fn the_screen_shows_the_contest_and_follows_saves_and_keys() {
    let contest = round(&[("r1-b", &printing("6")), ("r1-a", ECHO), ("r2-a", ECHO)]);
    contest.write("problems/r1-c/problem.toml", "timelimit = 1");
    let mut terminal = screen(&contest, &[]);
    let first = shows(&mut terminal, &[" 1 a AC   [2 b WA]   3 c error \n", "found `6`"]);
    assert!(!first.contains("r2"), "{first}");
    shows(terminal.send("1"), &["[1 a AC]", "1 case passed"]);
    shows(terminal.send("\x1b[D"), &["[3 c error]", "unknown key `timelimit`"]);

    save(&contest, "r1-a", "int main() {");
    // The old verdict goes at once.
    assert!(shows(&mut terminal, &["[1 a"]).contains("[1 a ..]"));
    shows(&mut terminal, &["[1 a CE]", "error"]);
    save(&contest, "r2-a", &printing("7"));
    shows(&mut terminal, &["[1 a WA]\n", "── r2-a"]);
    assert_eq!(terminal.send("q").expect(LEAVE).status(), Some(0));
    assert!(terminal.reads_lines());
}

#[test]
fn keys_switch_debugging_and_showing_all() {
    let chatty = "#include <stdio.h>\nint main() { fputs(\"thinking\", stderr); puts(\"5\"); }";
    let contest = round(&[("r-a", chatty), ("r-b", &printing("0"))]);
    for case in ["2", "3"] {
        contest.case(&format!("testdata/r-b/{case}"), "5\n", "5\n");
    }
    let mut terminal = screen(&contest, &[]);
    terminal.resize(100, 50);
    assert!(!shows(&mut terminal, &["1 case passed"]).contains("thinking"));
    shows(terminal.send("d"), &["r-a --debug", "stderr | thinking"]);
    shows(terminal.send("d2"), &["[2 b WA]", "also WA: 3"]);
    shows(terminal.send("v"), &["r-b --verbose", "WA 3: "]);
}

#[test]
fn a_small_screen_wraps_and_scrolls_and_loses_nothing() {
    let contest = round(&[("a", &printing("6"))]);
    let mut terminal = screen(&contest, &[]);
    shows(&mut terminal, &["0 of 1 case"]);
    let small = shows(terminal.resize(24, 10), &["more below"]);
    assert!(small.lines().all(|row| row.chars().count() <= 24), "{small}");
    assert!(small.lines().count() <= 10 && !small.contains("0 of 1 case"), "{small}");
    shows(terminal.send("          "), &["[1 a WA]", "0 of 1 case"]);
    terminal.resize(1, 1).expect("\x1b[1;1H\x1b[2K[");
    shows(terminal.resize(120, 40), &["expected `5`, found `6`", "0 of 1 case"]);
}

#[test]
fn a_key_adds_a_case_which_is_then_judged() {
    let contest = round(&[("a", &printing("5"))]);
    let mut terminal = screen(&contest, &[]);
    shows(&mut terminal, &["1 case passed"]);
    terminal.send("a").expect(LEAVE).expect("Paste the input").send("8\n\x04");
    terminal.expect("Paste the answer").send("8\n\x04").expect("Added case 2").expect(BACK);
    // The key that goes back does nothing else.
    shows(terminal.send("q"), &["WA 2: "]);
}

#[test]
fn ctrl_c_in_stress_or_submit_returns_to_the_screen() {
    let contest = round(&[("a", ECHO)]);
    contest.write("problems/a/generator.c", printing("1"));
    contest.write("problems/a/submissions/accepted/brute.c", printing("1"));
    contest.write("problems/a/problem.toml", "url = 'https://codeforces.com/contest/1/problem/A'");
    let mut terminal = screen(&contest, &["--time-limit", "3s"]);
    shows(&mut terminal, &["[1 a AC]"]);
    terminal.send("t").expect("$ judge stress a --time-limit 3000ms").expect("brute.c");
    terminal.send("\x03").expect(BACK);
    shows(terminal.send("\x03"), &["[1 a AC]"]);

    terminal.send("n").expect("Dry run: nothing was sent").expect(BACK);
    shows(terminal.send(" "), &["[1 a AC]"]);
    terminal.send("s").expect("contest/1/problem/A").expect("Submit it? [y/N]");
    terminal.send("\x03").expect("nothing was sent").expect(BACK);
    save(&contest, "a", &printing("6"));
    shows(&mut terminal, &["[1 a WA]"]);
    assert_eq!(terminal.send("\x03").expect(LEAVE).status(), Some(130));
    assert!(terminal.reads_lines());
}

#[test]
fn another_answer_than_the_sample_can_be_submitted_with_a_key_of_its_own() {
    let contest = round(&[("a", &printing("6"))]);
    contest.write("problems/a/problem.toml", "url = 'https://codeforces.com/contest/1/problem/A'");
    let mut terminal = screen(&contest, &[]);
    shows(&mut terminal, &["[1 a WA]"]);
    terminal.send("s").expect("Nothing was sent").expect(BACK).send(" ").expect(ENTER);
    terminal.send("m").expect("Submit it? [y/N]").send("n\n").expect("nothing was sent");
}

#[test]
fn termination_restores_the_terminal_and_ends_a_command_too() {
    for (keys, sign) in [("", ""), ("a", "Paste the input")] {
        let contest = round(&[("a", ECHO)]);
        let mut terminal = screen(&contest, &[]);
        shows(&mut terminal, &["1 case passed"]);
        assert!(!terminal.reads_lines());
        terminal.send(keys).expect(sign);
        signal(&terminal.child, Signal::TERM);
        terminal.expect(if keys.is_empty() { LEAVE } else { "" });
        assert_eq!(terminal.child.wait().unwrap().signal(), Some(libc::SIGTERM));
        assert!(terminal.reads_lines());
    }
}

#[test]
fn ctrl_z_gives_the_shell_its_terminal_and_fg_takes_it_again() {
    let contest = round(&[("a", ECHO)]);
    // With job control, but with no line editor to hide what state the terminal was left in.
    let mut shell = contest.program("sh");
    shell.args(["-mc", "\"$0\" watch; echo stopped; read line; fg; echo \"ended $?\"", JUDGE]);
    let mut terminal = Terminal::full(shell);
    shows(&mut terminal, &["1 case passed"]);
    assert!(terminal.send("\x1a").expect(LEAVE).expect("stopped").reads_lines());
    shows(terminal.send("\n").expect(ENTER), &["1 case passed"]);
    assert!(terminal.send("q").expect("ended 0").reads_lines());
}

#[test]
fn another_format_gets_no_screen() {
    let contest = round(&[("a", ECHO), ("b", ECHO)]);
    let printed = screen(&contest, &["--format", "events"]).read_to("Watching");
    assert!(!printed.contains(ENTER), "{printed}");
    for (event, times) in [("planned", 1), ("result", 2), ("finished", 1)] {
        assert_eq!(printed.matches(&format!("\"event\":\"{event}\"")).count(), times, "{printed}");
    }
}

#[test]
fn a_contest_arrives_on_the_screen_and_its_first_problem_opens() {
    let contest = round(&[]);
    contest.write("judge.toml", "editor = \"./edit 'one word'\"");
    contest.script("edit", "test -t 0 || test -t 1 || echo \"$1 ${2##*/}\" >> opened");
    let mut terminal = screen(&contest, &["--listen", "--port", "0", "--lang", "c"]);
    let port = terminal.expect("localhost:").read_to(".");
    click(port.trim_end_matches('.').parse().unwrap());
    shows(&mut terminal, &["[1 a -]   2 b -    3 c - ", "Task a", "2 new samples"]);
    let opened = || fs::read_to_string(contest.path("opened")).unwrap_or_default();
    wait_until("the editor has run", || opened().ends_with('\n'));
    terminal.send("3e");
    wait_until("it has run again", || opened().lines().count() > 1);
    assert_eq!(opened(), "one word abc300-a.c\none word abc300-c.c\n");
    save(&contest, "abc300-b", ECHO);
    shows(&mut terminal, &[" 1 a -   [2 b AC]", "2 cases passed"]);
}

#[test]
fn the_first_problem_of_a_contest_is_the_current_one() {
    let contest = round(&[("old", ECHO)]);
    send(&contest, &contest_from_browser());
    contest.run(&["--last"]).says("The current problem is `abc300-a`");
}

#[test]
fn an_editor_that_fails_is_reported_and_the_problem_is_kept() {
    let causes = [("false", "needs a window of its own"), ("./none", "cannot start the editor")];
    for (editor, cause) in
        causes.into_iter().chain([("a 'b", "unclosed quote"), ("nvim -p", "needs a terminal")])
    {
        let contest = round(&[]);
        contest.write("judge.toml", format!("editor = {editor:?}"));
        let listener = Running::listen(&contest);
        click(listener.port());
        listener.says(cause);
        listener.interrupt().exits(130).says("abc300-c");
    }
}

#[test]
fn piped_a_pattern_covers_the_problems_that_arrive_and_stdout_stays_a_report() {
    let contest = round(&[("other", ECHO)]);
    let args = ["watch", "abc300-*", "--listen", "--port", "0", "--format", "events"];
    let watch = Running::start(contest.command(&args).env("HOME", home(&contest)));
    watch.says("no problem matches `abc300-*` yet");
    click(watch.port());
    watch.says("[3/3] abc300-c");
    save(&contest, "abc300-b", ECHO);
    watch.says("\"finished\"");
    let outcome = watch.interrupt();
    outcome.exits(130).never_says("other");
    let events = outcome.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let results = events.filter(|event| event["event"] == "result");
    assert_eq!(Vec::from_iter(results.map(|it| it["problem"].clone())), ["abc300-b"; 2]);
}

#[test]
fn the_flags_of_listening_need_listen() {
    let contest = round(&[("a", ECHO)]);
    contest.run(&["watch", "--port", "0"]).exits(2).says("--listen");
    contest.run(&["watch", "--lang", "c"]).exits(2).says("--listen");
    contest.run(&["watch", "--listen", "--port", "0", "--lang", "cobol"]).exits(2).says("cobol");
}
