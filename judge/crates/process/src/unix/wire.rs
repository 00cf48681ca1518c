//! The messages between the judge and a launcher: a length, JSON, and file descriptors.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, Timespec, poll};
use rustix::io::{Errno, FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use rustix::time::{ClockId, clock_gettime};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::runner::{Job, Notice, Order};

/// Room for stdin, stdout and stderr.
const SPACE: usize = rustix::cmsg_space!(ScmRights(3));

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with stdin, stdout and stderr.
    Start(Job),
    Order(Order),
}

pub type Reply = Result<Notice, Unstarted>;

/// Why a program did not start.
#[derive(Serialize, Deserialize)]
pub enum Unstarted {
    Errno(i32),
    /// A sentence that names the rule of the sandbox that cannot be enforced.
    Unconfined(String),
}

impl From<io::Error> for Unstarted {
    fn from(cause: io::Error) -> Self {
        match cause.raw_os_error() {
            None if cause.kind() == io::ErrorKind::Other => Self::Unconfined(cause.to_string()),
            errno => Self::Errno(errno.unwrap_or(libc::EINVAL)),
        }
    }
}

/// Unlike an `Instant`, a reading of the monotonic clock can be sent to another process.
pub fn clock(which: ClockId) -> Duration {
    clock_gettime(which).try_into().unwrap_or_default()
}

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    fds: &[BorrowedFd],
) -> io::Result<()> {
    let mut bytes = Vec::with_capacity(1024);
    bytes.extend([0; 4]);
    serde_json::to_writer(&mut bytes, message)?;
    let length = bytes.len() as u32 - 4;
    bytes[..4].copy_from_slice(&length.to_le_bytes());

    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(fds));
    }
    let data = [IoSlice::new(&bytes)];
    let sent = retry_on_intr(|| net::sendmsg(socket, &data, &mut control, SendFlags::empty()))?;
    socket.write_all(&bytes[sent..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        net::recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut control, RecvFlags::empty())
    })?;
    let mut fds = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            fds.extend(rights);
        }
    }
    for fd in &fds {
        fcntl_setfd(fd, FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut length[received.bytes..])?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut bytes)?;
    Ok((serde_json::from_slice(&bytes)?, fds))
}

/// Waits until one of `fds` is ready, `timeout` has passed or a signal has come.
pub fn wait(fds: &mut [PollFd], timeout: Duration) -> io::Result<()> {
    let timeout = Timespec { tv_sec: timeout.as_secs() as _, tv_nsec: timeout.subsec_nanos() as _ };
    match poll(fds, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(cause) => Err(cause.into()),
    }
}

pub fn is_ready(fd: &PollFd) -> bool {
    !fd.revents().is_empty()
}
