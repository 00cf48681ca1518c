//! Pipes that can be waited for. Windows's anonymous ones cannot, so these have names, and the
//! judge's end is overlapped. The program's end is an ordinary one.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, SystemTime};

use judge_model::text::LineEnds;
use windows_sys::Win32::Foundation::{ERROR_IO_PENDING, GENERIC_READ, GENERIC_WRITE, HANDLE};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, FILE_READ_ATTRIBUTES,
    FILE_WRITE_ATTRIBUTES, PIPE_ACCESS_INBOUND, PIPE_ACCESS_OUTBOUND, ReadFile, WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{
    CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS, PeekNamedPipe,
};

use super::events::{check, event, own, wait_for};

/// How much a pipe holds. Only what is in it takes memory.
const CAPACITY: u32 = 1 << 18;

/// Our end, and then the program's.
fn pair(direction: u32, their_access: u32) -> io::Result<(OwnedHandle, File)> {
    static MADE: AtomicU64 = AtomicU64::new(0);
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let name =
        format!(r"\\.\pipe\judge-{}-{}-{time}", std::process::id(), MADE.fetch_add(1, SeqCst));
    let wide = Vec::from_iter(name.encode_utf16().chain([0]));
    let open = direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
    let mode = PIPE_REJECT_REMOTE_CLIENTS;
    // SAFETY: the name ends in NUL and outlives the call, and the handle is new.
    let ours = unsafe {
        own(CreateNamedPipeW(wide.as_ptr(), open, mode, 1, CAPACITY, CAPACITY, 0, null()))
    }?;
    Ok((ours, File::options().access_mode(their_access).open(name)?))
}

/// A read or a write, which may be under way. Dropping it cancels that.
struct Transfer {
    pipe: Arc<OwnedHandle>,
    /// The system writes to this and to `bytes` until the transfer is finished, so neither may move.
    state: *mut OVERLAPPED,
    bytes: Vec<u8>,
    done: OwnedHandle,
    is_pending: bool,
}

// SAFETY: it owns what `state` points to, and any thread may finish a transfer.
unsafe impl Send for Transfer {}

impl Transfer {
    fn new(pipe: Arc<OwnedHandle>) -> io::Result<Self> {
        let (done, state) = (event()?, Box::into_raw(Box::default()));
        Ok(Self { pipe, state, bytes: Vec::new(), done, is_pending: false })
    }

    fn start_reading(&mut self, count: u32) -> io::Result<()> {
        self.prepare()?;
        // Even a read of nothing gets a real address.
        self.bytes.resize(self.bytes.len().max(count as usize + 1), 0);
        let (pipe, to) = (self.pipe.as_raw_handle(), self.bytes.as_mut_ptr());
        // SAFETY: `bytes` has room, and neither it nor `state` is touched until `finish`.
        self.note(check(unsafe { ReadFile(pipe, to.cast(), count, null_mut(), self.state) }))
    }

    fn start_writing(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.prepare()?;
        bytes.clone_into(&mut self.bytes);
        let (pipe, from, count) =
            (self.pipe.as_raw_handle(), self.bytes.as_ptr(), bytes.len() as u32);
        // SAFETY: neither `bytes` nor `state` is touched until `finish`.
        self.note(check(unsafe { WriteFile(pipe, from.cast(), count, null_mut(), self.state) }))
    }

    fn prepare(&mut self) -> io::Result<()> {
        self.finish()?;
        // SAFETY: `state` is ours, and no transfer is under way.
        unsafe { self.state.write(OVERLAPPED { hEvent: self.event(), ..OVERLAPPED::default() }) };
        Ok(())
    }

    fn note(&mut self, started: io::Result<()>) -> io::Result<()> {
        match started {
            Err(cause) if cause.raw_os_error() != Some(ERROR_IO_PENDING as i32) => {
                return Err(cause);
            }
            _ => self.is_pending = true,
        }
        Ok(())
    }

    fn event(&self) -> HANDLE {
        self.done.as_raw_handle()
    }

    fn is_under_way(&self) -> io::Result<bool> {
        Ok(self.is_pending && !wait_for(&[self.event()], Duration::ZERO)?)
    }

    /// Waits for it, and says how many bytes it moved.
    fn finish(&mut self) -> io::Result<usize> {
        let mut count = 0;
        if std::mem::take(&mut self.is_pending) {
            let pipe = self.pipe.as_raw_handle();
            // SAFETY: `state` is that of a transfer which was started on this pipe.
            check(unsafe { GetOverlappedResult(pipe, self.state, &mut count, 1) })?;
        }
        Ok(count as usize)
    }
}

impl Drop for Transfer {
    fn drop(&mut self) {
        if self.is_pending {
            // SAFETY: the handle is open, and `state` is that of its transfer.
            unsafe { CancelIoEx(self.pipe.as_raw_handle(), self.state) };
        }
        _ = self.finish();
        // SAFETY: it came from a box, and the system is done with it.
        drop(unsafe { Box::from_raw(self.state) });
    }
}

/// What the reader of a pipe shares with the watcher of its writer.
pub struct Inflow {
    pipe: Arc<OwnedHandle>,
    is_finished: AtomicBool,
}

impl Inflow {
    /// Whether a write would block until the judge has read.
    pub fn is_full(&self) -> bool {
        self.waiting().is_ok_and(|count| count >= CAPACITY)
    }

    /// Says that nothing more will be written.
    pub fn finish(&self) {
        self.is_finished.store(true, SeqCst);
    }

    fn waiting(&self) -> io::Result<u32> {
        let (pipe, mut count) = (self.pipe.as_raw_handle(), 0);
        // SAFETY: the one pointer that is not null outlives the call.
        check(unsafe { PeekNamedPipe(pipe, null_mut(), 0, null_mut(), &mut count, null_mut()) })?;
        Ok(count)
    }
}

/// Gives LF for the CRLF that a runtime in text mode makes of it.
pub struct PipeReader {
    pub(super) inflow: Arc<Inflow>,
    state: RefCell<Reading>,
}

struct Reading {
    transfer: Transfer,
    line_ends: LineEnds,
    unread: VecDeque<u8>,
    is_closed: bool,
}

impl PipeReader {
    /// With the program's end.
    pub(super) fn new() -> io::Result<(Self, File)> {
        let (pipe, theirs) = pair(PIPE_ACCESS_INBOUND, GENERIC_WRITE | FILE_READ_ATTRIBUTES)?;
        let pipe = Arc::new(pipe);
        let (transfer, (line_ends, unread)) = (Transfer::new(pipe.clone())?, Default::default());
        let state = RefCell::new(Reading { transfer, line_ends, unread, is_closed: false });
        Ok((Self { inflow: Arc::new(Inflow { pipe, is_finished: false.into() }), state }, theirs))
    }

    /// Whether a read would give something, or the end. No read of data is ever left under way, so
    /// all that was written before this call is found by it.
    pub(super) fn is_ready(&self) -> io::Result<bool> {
        let state = &mut *self.state.borrow_mut();
        if state.unread.is_empty() && !state.is_closed {
            let mut bytes = Vec::from(std::mem::take(&mut state.unread));
            let is_finished = self.inflow.is_finished.load(SeqCst);
            let mut take = || {
                while let count @ 1.. = self.inflow.waiting()? {
                    state.transfer.start_reading(count.min(CAPACITY))?;
                    let count = state.transfer.finish()?;
                    state.line_ends.push(&state.transfer.bytes[..count], &mut bytes);
                    // A CR is held back until what follows it is known.
                    if !bytes.is_empty() || !is_finished {
                        break;
                    }
                }
                io::Result::Ok(())
            };
            match take() {
                Err(cause) if cause.kind() == ErrorKind::BrokenPipe => state.is_closed = true,
                taken => taken?,
            }
            if bytes.is_empty() && (is_finished || state.is_closed) {
                state.line_ends.finish(&mut bytes);
            }
            state.unread = bytes.into();
        }
        Ok(!state.unread.is_empty() || state.is_closed)
    }

    /// An event that is set when there may be something to read.
    pub(super) fn event(&self) -> io::Result<HANDLE> {
        let transfer = &mut self.state.borrow_mut().transfer;
        if !transfer.is_under_way()? {
            // A read of nothing ends when data comes.
            transfer.start_reading(0)?;
        }
        Ok(transfer.event())
    }
}

impl Read for PipeReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_ready()? {
            return Err(ErrorKind::WouldBlock.into());
        }
        self.state.get_mut().unread.read(buffer)
    }
}

/// A write never blocks, and what it has taken arrives even if this is dropped.
pub struct PipeWriter(Option<Transfer>);

impl PipeWriter {
    /// With the program's end.
    pub(super) fn new() -> io::Result<(Self, File)> {
        let (pipe, theirs) = pair(PIPE_ACCESS_OUTBOUND, GENERIC_READ | FILE_WRITE_ATTRIBUTES)?;
        Ok((Self(Some(Transfer::new(Arc::new(pipe))?)), theirs))
    }

    pub(super) fn is_ready(&self) -> io::Result<bool> {
        self.0.as_ref().map_or(Ok(true), |transfer| Ok(!transfer.is_under_way()?))
    }

    /// An event that is set when the last write has arrived.
    pub(super) fn event(&self) -> HANDLE {
        self.0.as_ref().map_or(null_mut(), Transfer::event)
    }
}

impl Write for PipeWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = bytes.len().min(CAPACITY as usize);
        match (self.is_ready()?, &mut self.0) {
            (true, Some(transfer)) => transfer.start_writing(&bytes[..count]).map(|()| count),
            _ => Err(ErrorKind::WouldBlock.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for PipeWriter {
    fn drop(&mut self) {
        // The thread ends when the program has read the rest, or when its end is closed.
        if let Some(mut transfer) = self.0.take_if(|it| it.is_under_way().unwrap_or(false)) {
            _ = std::thread::Builder::new().spawn(move || transfer.finish());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_all(reader: &mut PipeReader) -> Vec<u8> {
        let (mut all, mut buffer) = (Vec::new(), [0; 100]);
        while let Ok(count @ 1..) = reader.read(&mut buffer) {
            all.extend(&buffer[..count]);
        }
        all
    }

    #[test]
    fn a_line_end_in_two_writes_is_one_lf_and_a_last_cr_is_not_lost() {
        let (mut reader, mut theirs) = PipeReader::new().unwrap();
        assert!(!wait_for(&[reader.event().unwrap()], Duration::ZERO).unwrap());
        theirs.write_all(b"1\r\n2\r").unwrap();
        assert!(wait_for(&[reader.event().unwrap()], Duration::from_secs(50)).unwrap());
        assert_eq!(read_all(&mut reader), b"1\n2");
        theirs.write_all(b"\n\r").unwrap();
        assert_eq!(read_all(&mut reader), b"\n");
        reader.inflow.finish();
        assert_eq!(read_all(&mut reader), b"\r");
    }

    #[test]
    fn what_a_full_pipe_has_taken_arrives_after_it_is_closed() {
        let (mut writer, mut theirs) = PipeWriter::new().unwrap();
        let mut taken = 0;
        while let Ok(count) = writer.write(&[7; 100_000]) {
            taken += count;
        }
        drop(writer);
        let mut arrived = Vec::new();
        theirs.read_to_end(&mut arrived).unwrap();
        assert!(taken > CAPACITY as usize && arrived == vec![7; taken]);
    }
}
