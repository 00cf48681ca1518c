//! Handles, and waiting on them.

use std::collections::VecDeque;
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::null;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE, WAIT_FAILED, WAIT_TIMEOUT};
use windows_sys::Win32::System::Threading::{
    CreateEventW, ResetEvent, SetEvent, WaitForMultipleObjects,
};
use windows_sys::core::BOOL;

/// The error of a call that returned `FALSE`.
pub fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Takes what a call that makes a handle has just returned.
///
/// # Safety
/// Nothing else may own `handle`.
pub unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and the caller gives it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// An event that stays set until it is reset.
pub fn event() -> io::Result<OwnedHandle> {
    // SAFETY: both pointers may be null, and the handle is new.
    unsafe { own(CreateEventW(null(), 1, 0, null())) }
}

/// Whether one of `handles` was signalled within `timeout`.
pub fn wait_for(handles: &[HANDLE], timeout: Duration) -> io::Result<bool> {
    // The largest number would mean for ever.
    let millis = timeout.as_micros().div_ceil(1000).min(u128::from(u32::MAX - 1)) as u32;
    // SAFETY: the pointer and the length are those of a slice. A bad handle is an error.
    match unsafe { WaitForMultipleObjects(handles.len() as u32, handles.as_ptr(), 0, millis) } {
        WAIT_FAILED => Err(io::Error::last_os_error()),
        outcome => Ok(outcome != WAIT_TIMEOUT),
    }
}

/// A queue between two threads, which can be waited for along with processes and pipes.
pub struct Mailbox<T> {
    items: Mutex<VecDeque<T>>,
    /// Set while there are items.
    filled: OwnedHandle,
}

impl<T> Mailbox<T> {
    pub fn new() -> io::Result<Self> {
        Ok(Self { items: Mutex::default(), filled: event()? })
    }

    pub fn event(&self) -> HANDLE {
        self.filled.as_raw_handle()
    }

    pub fn is_filled(&self) -> bool {
        !self.items().is_empty()
    }

    pub fn put(&self, item: T) {
        let mut items = self.items();
        items.push_back(item);
        // SAFETY: the handle is an open event.
        unsafe { SetEvent(self.event()) };
    }

    pub fn take(&self) -> Option<T> {
        let mut items = self.items();
        if items.len() == 1 {
            // SAFETY: the handle is an open event.
            unsafe { ResetEvent(self.event()) };
        }
        items.pop_front()
    }

    fn items(&self) -> MutexGuard<'_, VecDeque<T>> {
        self.items.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
