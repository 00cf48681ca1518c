//! `judge submit` through cph-submit.

use std::net::TcpListener;

use serde_json::{Value, json};

use super::browser::{EXTENSION, Running, exchange, home};
use super::contestant::{Contestant, ECHO, RUST_ECHO};

const CASTLE: &str = "https://codeforces.com/contest/954/problem/G";

fn request(port: u16) -> String {
    format!("GET /getSubmit HTTP/1.1\r\nHost: localhost:{port}\r\ncph-submit: true\r\n\r\n")
}

fn poll(port: u16) -> Value {
    let (status, body) = exchange("127.0.0.1", port, &request(port));
    assert_eq!(status, 200);
    serde_json::from_str(&body).unwrap()
}

fn nothing() -> Value {
    json!({"empty": true})
}

/// A `submit` that is waiting for the extension on `port`, and the port that it got.
fn offer(user: &Contestant, file: &str, port: u16) -> (Running, u16) {
    let flags = ["--solution", file, "--yes", "--wait", "5min", "--port", &port.to_string()];
    let running = Running::start(&mut user.submitting(&flags));
    let port = running.port();
    (running, port)
}

#[test]
fn the_extension_gets_the_file_with_its_languages_number() {
    let user = Contestant::at(&format!("{CASTLE}?locale=ru"));
    user.write("a.rs", RUST_ECHO);
    for (settings, number) in [("", 75), ("[judges.codeforces]\nedition = 2024", 98)] {
        user.write("judge.toml", settings);
        let (submit, port) = offer(&user, "a.rs", 0);
        let expected = json!({
            "empty": false, "url": CASTLE, "problemName": "954G",
            "sourceCode": RUST_ECHO, "languageId": number,
        });
        assert_eq!(poll(port), expected);
        submit.finish().exits(0).says("Handed to cph-submit").never_says("Accepted");
    }

    let user = Contestant::at("https://cses.fi/problemset/task/1068/");
    let (submit, port) = offer(&user, "echo.c", 0);
    let parcel = poll(port);
    assert_eq!(parcel["url"], "https://cses.fi/problemset/task/1068");
    assert_eq!((&parcel["sourceCode"], &parcel["languageId"]), (&json!(ECHO), &json!(43)));
    submit.finish().exits(0);
}

#[test]
fn only_the_extension_gets_it() {
    let user = Contestant::at(CASTLE);
    let listener = Running::listen(&user);
    for port in [0, listener.port()] {
        let (submit, port) = offer(&user, "echo.c", port);
        let right = request(port);
        let from =
            |origin: &str| right.replace("\r\n\r\n", &format!("\r\nOrigin: {origin}\r\n\r\n"));
        for wrong in [
            right.replace("cph-submit: true", "Accept: */*"),
            right.replace("localhost", "rebound.invalid"),
            right.replace("/getSubmit", "/"),
            right.replace("GET", "OPTIONS"),
            from("https://page.invalid"),
            from("null"),
        ] {
            let (status, body) = exchange("127.0.0.1", port, &wrong);
            assert!(status >= 400 && !body.contains("putchar"), "{wrong}");
        }
        assert!(exchange("127.0.0.1", port, &from(EXTENSION)).1.contains("putchar"));
        submit.finish().exits(0);
    }
}

#[test]
fn watch_shares_its_port_as_listen_does() {
    let user = Contestant::at(CASTLE);
    let mut command = user.command(&["watch", "--listen", "--port", "0"]);
    let watch = Running::start(command.env("HOME", home(&user)));
    let (submit, port) = offer(&user, "echo.c", watch.port());
    assert_eq!(poll(port)["sourceCode"], ECHO);
    submit.finish().exits(0);
}

#[test]
fn while_listen_holds_the_port_each_file_goes_exactly_once() {
    let user = Contestant::at(CASTLE);
    user.write("other.c", format!("{ECHO}// other\n"));
    let listener = Running::listen(&user);
    let port = listener.port();
    assert_eq!(poll(port), nothing());

    let submits = ["echo.c", "other.c"].map(|file| offer(&user, file, port).0);
    let polls: Vec<_> = (0..12).map(|_| std::thread::spawn(move || poll(port))).collect();
    let replies = polls.into_iter().map(|poll| poll.join().unwrap());
    let mut sources: Vec<_> =
        replies.filter_map(|reply| Some(reply["sourceCode"].as_str()?.to_owned())).collect();
    sources.sort();
    assert_eq!(sources, [ECHO.to_owned(), user.read("other.c")]);
    for submit in submits {
        submit.finish().exits(0);
    }
    assert_eq!(poll(port), nothing());
    listener.interrupt().never_says("refused");
}

#[test]
fn a_submit_that_has_ended_leaves_nothing_to_be_sent() {
    let user = Contestant::at(CASTLE);
    let listener = Running::listen(&user);
    let port = listener.port();

    let outcome = user.send(&["--port", &port.to_string(), "--wait", "100ms"]);
    outcome.exits(2).says("nothing was submitted").says("did not ask within").says("--paste");
    assert_eq!(poll(port), nothing());

    offer(&user, "echo.c", port).0.interrupt().exits(130).says("nothing was submitted");
    assert_eq!(poll(port), nothing());

    // Killed, so that it cannot clean up.
    drop(offer(&user, "echo.c", port));
    assert_eq!(poll(port), nothing());
}

#[test]
fn a_port_that_another_program_holds_is_named_and_sent_nothing() {
    let editor = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = editor.local_addr().unwrap().port().to_string();
    let user = Contestant::at(CASTLE);
    let outcome = user.send(&["--port", &port, "--wait", "5min"]);
    outcome.exits(2).says(&format!("another program holds port {port}"));
    editor.set_nonblocking(true).unwrap();
    assert!(editor.accept().is_err());

    user.send(&["--paste", "--port", &port]).exits(0).says("codeforces.com/contest/954/submit/G");
    assert_eq!(user.clipboard().unwrap(), ECHO);
}

#[test]
fn an_address_that_the_extension_would_misread_is_refused() {
    for url in ["https://codeforces.com/blog/entry/1", "https://cses.fi/problemset/task/1068"] {
        let outcome = Contestant::at(url).send(&["--to", "codeforces", "--port", "0"]);
        outcome.exits(2).says("not a problem's page on codeforces");
    }
}

#[test]
fn the_extension_gets_an_address_that_it_may_open_and_an_index_that_the_form_has() {
    let (g1, cses) = (format!("{CASTLE}1"), "https://cses.fi/problemset/task/1068");
    for (url, flags, expected) in [
        ("https://m1.codeforces.com/contest/954/problem/G", &[][..], CASTLE),
        ("http://www.codeforces.com/contest/954/problem/g/", &[], CASTLE),
        ("http://www.cses.fi/problemset/task/1068", &[], cses),
        (CASTLE, &["--problem", "g1"], &g1),
        ("https://codeforces.com/contest/1/problem/G", &["--contest", "954"], CASTLE),
        ("https://cses.fi/problemset/task/1", &["--problem", "1068"], cses),
    ] {
        let user = Contestant::at(url);
        let submit = Running::start(user.sending(flags).args(["--port", "0", "--wait", "5min"]));
        assert_eq!(poll(submit.port())["url"], expected);
        submit.finish().exits(0).says(expected);
    }
}

#[test]
fn what_the_extension_would_drop_or_garble_is_not_handed_over() {
    let user = Contestant::at("https://cses.fi/problemset/task/1068");
    user.send(&["--port", "0", "--language", "32"]).exits(2).says("no language 32 on CSES");
    user.send(&["--dry-run"]).exits(0).says("cph-submit 1.9.0 or later");
    user.write("echo.c", "");
    user.send(&["--port", "0", "--force"]).exits(2).says("the file is empty");
}
