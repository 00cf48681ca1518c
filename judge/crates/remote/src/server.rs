//! The small HTTP server that browser extensions talk to. It listens on loopback only, and turns
//! away web pages, which can reach loopback too.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use judge_model::Bytes;
use judge_model::text::clip;
use serde_json::json;
use ureq::http::StatusCode;

use super::url::Url;

/// Browsers add every cookie of localhost, whichever program set it.
const LARGEST_HEAD: Bytes = Bytes::kib(256);
const LARGEST_BODY: Bytes = Bytes::mib(16);
/// For a whole request, so that a client cannot keep its thread by sending a byte now and then.
const TIMEOUT: Duration = Duration::from_secs(10);
const MOST_CONNECTIONS: usize = 200;
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension", "moz-extension", "safari-web-extension"];

pub struct Request {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }
}

/// Why a request was turned away.
pub struct Refusal {
    status: StatusCode,
    pub reason: String,
}

impl Refusal {
    pub fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }
}

/// One client, which gets one reply.
pub struct Connection {
    stream: TcpStream,
    deadline: Instant,
}

impl Connection {
    /// `None` if the client left, or kept silent, before its request was whole.
    pub fn request(&mut self) -> Result<Option<Request>, Refusal> {
        let Some(mut request) = self.head()? else { return Ok(None) };
        check_sender(&request)?;
        let length = body_length(&request)?;
        let missing = length.saturating_sub(request.body.len());
        let is_whole =
            self.take(missing as u64).read_to_end(&mut request.body).ok() == Some(missing);
        request.body.truncate(length);
        Ok(is_whole.then_some(request))
    }

    /// The request, with as much of its body as came with the head.
    fn head(&mut self) -> Result<Option<Request>, Refusal> {
        let (mut received, mut chunk) = (Vec::new(), [0; 1 << 14]);
        while received.len() as u64 <= LARGEST_HEAD.0 {
            let Ok(count @ 1..) = self.read(&mut chunk) else { return Ok(None) };
            received.extend_from_slice(&chunk[..count]);
            let mut headers = [httparse::EMPTY_HEADER; 100];
            let mut head = httparse::Request::new(&mut headers);
            let parsed = head.parse(&received).map_err(|cause| {
                Refusal::new(StatusCode::BAD_REQUEST, format!("it is not HTTP: {cause}"))
            })?;
            if let httparse::Status::Complete(end) = parsed {
                let owned = |header: &httparse::Header| {
                    (header.name.to_owned(), String::from_utf8_lossy(header.value).into_owned())
                };
                return Ok(Some(Request {
                    method: head.method.unwrap_or_default().to_owned(),
                    path: head.path.unwrap_or_default().to_owned(),
                    headers: head.headers.iter().map(owned).collect(),
                    body: received[end..].to_vec(),
                }));
            }
        }
        let reason = format!("its headers are over {LARGEST_HEAD}");
        Err(Refusal::new(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, reason))
    }

    pub fn accept(&mut self, json: &str) -> io::Result<()> {
        self.reply(StatusCode::OK, json)
    }

    pub fn refuse(&mut self, refusal: &Refusal) {
        _ = self.reply(refusal.status, &json!({ "error": refusal.reason }).to_string());
    }

    fn reply(&mut self, status: StatusCode, json: &str) -> io::Result<()> {
        let reply = format!(
            "HTTP/1.1 {status}\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\
             Cache-Control: no-store\r\nConnection: close\r\n\r\n{json}",
            json.len()
        );
        self.stream.set_write_timeout(Some(TIMEOUT))?;
        self.stream.write_all(reply.as_bytes())
    }

    /// Closing with input unread would reset the connection, and the client could lose the reply.
    fn close(mut self) {
        _ = self.stream.shutdown(Shutdown::Write);
        _ = io::copy(&mut self, &mut io::sink());
    }
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            // A time-out of zero is an error, which ends the request.
            let left = self.deadline.saturating_duration_since(Instant::now());
            self.stream.set_read_timeout(Some(left))?;
            match self.stream.read(buffer) {
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                outcome => return outcome,
            }
        }
    }
}

/// A page that posts across sites cannot hide its `Origin`. One that has pointed its own name at
/// loopback has no need of an `Origin`, but still has that name in `Host`.
fn check_sender(request: &Request) -> Result<(), Refusal> {
    let forbidden = |what: &str, value: &str| {
        Err(Refusal::new(StatusCode::FORBIDDEN, format!("{what} `{}`", clip(value.as_bytes(), 80))))
    };
    let host = request.header("host").unwrap_or_default();
    if !Url::parse(&format!("http://{host}/")).is_some_and(|url| url.is_loopback()) {
        return forbidden("it is meant for the host", host);
    }
    let is_extension = |origin: &str| {
        origin.split_once("://").is_some_and(|(scheme, _)| EXTENSION_SCHEMES.contains(&scheme))
    };
    match request.header("origin") {
        Some(origin) if !is_extension(origin) => forbidden("it comes from the web page", origin),
        _ => Ok(()),
    }
}

fn body_length(request: &Request) -> Result<usize, Refusal> {
    let length = request.header("content-length").unwrap_or("0").trim().parse::<u64>();
    match length.ok().filter(|_| request.header("transfer-encoding").is_none()) {
        None => Err(Refusal::new(StatusCode::LENGTH_REQUIRED, "it does not give its length")),
        Some(length) if length > LARGEST_BODY.0 => Err(Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("its body is over {LARGEST_BODY}"),
        )),
        Some(length) => Ok(length as usize),
    }
}

pub struct Server {
    listeners: Vec<TcpListener>,
    pub port: u16,
}

impl Server {
    /// Takes the port on 127.0.0.1 and on ::1, since a browser may read `localhost` as either.
    /// Port 0 is any that is free on both.
    pub fn bind(wanted: u16) -> io::Result<Self> {
        loop {
            let mut listeners = vec![TcpListener::bind((Ipv4Addr::LOCALHOST, wanted))?];
            let port = listeners[0].local_addr()?.port();
            match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
                Err(cause) if cause.kind() == ErrorKind::AddrInUse && wanted == 0 => continue,
                Err(cause) if cause.kind() == ErrorKind::AddrInUse => return Err(cause),
                // Any other failure means a machine without IPv6.
                second => listeners.extend(second),
            }
            return Ok(Self { listeners, port });
        }
    }

    /// Serves until the process ends, each client on a thread of its own.
    pub fn start(
        self,
        serve: impl Fn(&mut Connection) + Send + Sync + 'static,
    ) -> judge_model::Result<()> {
        let serve = Arc::new(serve);
        for listener in self.listeners {
            let serve = Arc::clone(&serve);
            let accept = move || {
                for stream in listener.incoming() {
                    let Ok(stream) = stream else {
                        // Out of file descriptors, until some client is done.
                        thread::sleep(Duration::from_millis(20));
                        continue;
                    };
                    // Each client's thread holds one reference.
                    if Arc::strong_count(&serve) > MOST_CONNECTIONS {
                        continue;
                    }
                    let serve = Arc::clone(&serve);
                    let mut connection = Connection { stream, deadline: Instant::now() + TIMEOUT };
                    _ = thread::Builder::new().spawn(move || {
                        serve(&mut connection);
                        connection.close();
                    });
                }
            };
            let started = thread::Builder::new().spawn(accept);
            started.map_err(|cause| judge_model::Error::system("start a thread", cause))?;
        }
        Ok(())
    }
}
