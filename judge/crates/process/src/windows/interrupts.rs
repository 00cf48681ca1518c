//! How the judge notices Ctrl-C, Ctrl-Break and the closing of its console.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;

use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static DIVERSIONS: AtomicU32 = AtomicU32::new(0);
static DIVERTED: AtomicBool = AtomicBool::new(false);

/// From now on, these set every `Cancel`. A second Ctrl-C ends the judge, and with it its jobs.
pub fn catch_interrupts() {
    // Windows calls this on a thread of its own.
    extern "system" fn stop(event: u32) -> BOOL {
        match event {
            CTRL_C_EVENT if DIVERSIONS.load(SeqCst) > 0 => DIVERTED.store(true, SeqCst),
            CTRL_C_EVENT | CTRL_BREAK_EVENT => {
                if INTERRUPTED.swap(true, SeqCst) {
                    std::process::exit(130);
                }
            }
            _ => {
                INTERRUPTED.store(true, SeqCst);
                // The judge is ended as soon as this returns, and after five seconds anyway.
                std::thread::sleep(Duration::from_secs(4));
            }
        }
        1
    }
    // SAFETY: the handler is a function, and so lives for ever.
    unsafe {
        SetConsoleCtrlHandler(Some(stop), 1);
        // Whatever started the judge may have left it deaf to Ctrl-C.
        SetConsoleCtrlHandler(None, 0);
    }
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

/// Windows has no Ctrl-Z.
pub fn resumptions() -> u32 {
    0
}

/// Nobody on Windows expects a death by signal.
pub fn die_if_terminated() {}

/// While one exists, Ctrl-C cancels nothing.
pub struct Diversion(());

impl Diversion {
    pub fn new() -> Self {
        DIVERSIONS.fetch_add(1, SeqCst);
        Self(())
    }

    /// Whether Ctrl-C was pressed since the last call.
    pub fn take(&self) -> bool {
        DIVERTED.swap(false, SeqCst)
    }
}

impl Drop for Diversion {
    fn drop(&mut self) {
        DIVERSIONS.fetch_sub(1, SeqCst);
    }
}
