//! Gets a parcel to cph-submit exactly once, whichever `judge` process holds the port.
//!
//! `submit` leaves the parcel in a private folder as `NAME.waiting`, and keeps it locked. The
//! process that is polled renames it to `NAME.taken`, replies, and renames it to `NAME.sent`.
//! `submit` withdraws it by removing `NAME.waiting`, so only one of the two can win. A parcel
//! that is not locked was left by a `submit` that has ended, and is never sent.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use judge_model::{Error, FileContext, Result, Time};

use super::extension::{self, NOTHING, Parcel};
use super::server::{Connection, Refusal, Server};

/// For a process that has bound the port to open the outbox.
const OPENING: Duration = Duration::from_secs(3);
/// For a process that has taken a parcel to write its reply.
const REPLYING: Duration = Duration::from_secs(15);

/// The outbox, as the process that holds the port sees it.
pub struct Outbox {
    folder: PathBuf,
    /// Its lock tells other `judge` processes that one of them holds the port.
    _presence: File,
}

impl Outbox {
    pub fn open(port: u16) -> Result<Self> {
        let folder = folder(port)?;
        let presence = presence(&folder).and_then(|file| file.lock_shared().map(|()| file));
        Ok(Self { _presence: presence.on("lock a file in", &folder)?, folder })
    }

    /// Replies to a poll, with the oldest parcel if there is one.
    pub fn answer(&self, connection: &mut Connection) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|state| state == "waiting"));
        paths.sort();
        match paths.iter().find_map(|path| Some((path, take(path)?))) {
            None => _ = connection.accept(NOTHING),
            // One that fails stays taken: some of it may have arrived.
            Some((path, json)) => {
                if connection.accept(&json).is_ok() {
                    _ = fs::rename(path.with_extension("taken"), path.with_extension("sent"));
                }
            }
        }
    }
}

fn take(path: &Path) -> Option<String> {
    let file = File::open(path).ok()?;
    if file.try_lock_shared().is_ok() {
        _ = fs::remove_file(path);
        return None;
    }
    let json = io::read_to_string(file).ok()?;
    fs::rename(path, path.with_extension("taken")).ok().map(|()| json)
}

/// A parcel on its way, as `submit` sees it. Dropping it withdraws the parcel.
pub struct Handover {
    pub port: u16,
    is_serving: bool,
    folder: PathBuf,
    /// Without the extension that tells its state.
    name: PathBuf,
    _lock: File,
}

impl Handover {
    pub fn start(parcel: &Parcel, port: u16) -> Result<Self> {
        let served = serve(port)?;
        let port = served.unwrap_or(port);
        let folder = folder(port)?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let name = folder.join(format!("{now}-{}", std::process::id()));
        let leave = || {
            let mut file = tempfile::Builder::new().prefix("new-").tempfile_in(&folder)?;
            file.write_all(parcel.json.as_bytes())?;
            judge_process::try_lock(file.as_file())?;
            Ok(file.persist(name.with_extension("waiting"))?)
        };
        let _lock = leave().on("write in", &folder)?;
        Ok(Self { port, is_serving: served.is_some(), folder, name, _lock })
    }

    /// Waits until the extension has the parcel. An error says whether it may have.
    pub fn finish(mut self, timeout: Duration) -> Result<()> {
        if let Err(reason) = self.wait(timeout)
            && fs::remove_file(self.name.with_extension("waiting")).is_ok()
        {
            return Err(reason.at("nothing was submitted"));
        }
        let deadline = Instant::now() + REPLYING;
        while !self.is("sent") {
            if Instant::now() > deadline {
                return Err(Error::new(
                    "the fate of the file is unknown: the reply to cph-submit broke off",
                )
                .help(
                    "it was not handed over again; look at your submissions in the browser first",
                ));
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(())
    }

    fn is(&self, state: &str) -> bool {
        self.name.with_extension(state).exists()
    }

    /// Until the parcel is taken.
    fn wait(&mut self, timeout: Duration) -> Result<()> {
        let started = Instant::now();
        let mut last_served = started;
        while self.is("waiting") {
            judge_process::Cancel::default().check()?;
            // The process that held the port may have ended.
            self.is_serving = self.is_serving || serve(self.port)?.is_some();
            if self.is_serving || presence(&self.folder).is_ok_and(|file| file.try_lock().is_err())
            {
                last_served = Instant::now();
            }
            if last_served.elapsed() > OPENING {
                return Err(Error::new(format!("another program holds port {}", self.port)).help(
                    "cph-submit asks only there: stop the editor's plug-in, or use --paste",
                ));
            }
            if started.elapsed() > timeout {
                return Err(Error::new(format!("cph-submit did not ask within {}", Time(timeout)))
                    .help("open a browser that has the extension, or use --paste"));
            }
            std::thread::sleep(Duration::from_millis(25));
        }
        Ok(())
    }
}

impl Drop for Handover {
    fn drop(&mut self) {
        for state in ["waiting", "taken", "sent"] {
            _ = fs::remove_file(self.name.with_extension(state));
        }
    }
}

/// Answers polls from now on, and gives the port. `None` if that is in use.
fn serve(port: u16) -> Result<Option<u16>> {
    let server = match Server::bind(port) {
        Ok(server) => server,
        Err(cause) if cause.kind() == ErrorKind::AddrInUse => return Ok(None),
        Err(cause) => return Err(Error::system(format_args!("listen on port {port}"), cause)),
    };
    let (port, outbox) = (server.port, Outbox::open(server.port)?);
    server.start(move |connection| match connection.request() {
        Ok(Some(request)) if extension::is_poll(&request) => outbox.answer(connection),
        Ok(Some(_)) => {
            let status = ureq::http::StatusCode::FORBIDDEN;
            connection.refuse(&Refusal::new(status, "it does not come from cph-submit"));
        }
        Ok(None) => {}
        Err(refusal) => connection.refuse(&refusal),
    })?;
    Ok(Some(port))
}

/// Not in the workspace: `listen` may be running in another.
fn folder(port: u16) -> Result<PathBuf> {
    let folder = judge_process::cache_folder().join("outbox").join(port.to_string());
    judge_process::create_private_folder(&folder).on("create", &folder)?;
    Ok(folder)
}

fn presence(folder: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(folder.join("served"))
}
