//! The system's list of processes, which alone tells whether a thread waits for a core or for
//! something else. It takes milliseconds to make.

use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

use crate::meter::Activity;

pub struct Row {
    pub id: u32,
    pub cpu: Duration,
    /// `None` if the system does not tell, as Wine does not.
    pub activity: Option<Activity>,
}

/// The rows of the processes in `ids`.
pub fn rows(ids: &[u32]) -> Vec<Row> {
    let (list, mut rows) = (list().unwrap_or_default(), Vec::new());
    let mut rest = &list[..];
    while let Some(process) = read::<SYSTEM_PROCESS_INFORMATION>(rest) {
        let id = process.UniqueProcessId as u32;
        if ids.contains(&id) {
            let threads = rest[size_of_val(&process)..]
                .chunks(size_of::<SYSTEM_THREAD_INFORMATION>())
                .take(process.NumberOfThreads as usize);
            // User and kernel time end the part that the header leaves unnamed.
            let time = |at: usize| read::<u64>(&process.Reserved1[at..]).unwrap_or(0);
            let cpu = Duration::from_nanos(time(32).saturating_add(time(40)).saturating_mul(100));
            let activity = threads.filter_map(read).filter_map(activity).max();
            rows.push(Row { id, cpu, activity });
        }
        match rest.get(process.NextEntryOffset as usize..) {
            Some(next) if process.NextEntryOffset > 0 => rest = next,
            _ => break,
        }
    }
    rows
}

/// The numbers are those of `ThreadState` and `ThreadWaitReason` in the class `Win32_Thread`.
fn activity(thread: SYSTEM_THREAD_INFORMATION) -> Option<Activity> {
    match (thread.ThreadState, thread.WaitReason) {
        (0, _) => None,
        // Ready, running, on standby, in transition or deferred; or waiting for a page.
        (1..=3 | 6 | 7, _) | (5, 1 | 2 | 8 | 9 | 18 | 19) => Some(Activity::Runnable),
        (5, 4 | 11) => Some(Activity::Napping),
        _ => Some(Activity::Waiting),
    }
}

fn list() -> Option<Vec<u8>> {
    let mut needed = 1 << 19;
    // The list may grow between two calls.
    for _ in 0..4 {
        // The system allocator aligns it as the call asks.
        let mut list = vec![0; needed as usize + (1 << 16)];
        let (start, size) = (list.as_mut_ptr().cast(), list.len() as u32);
        // SAFETY: the pointer and the size are those of `list`.
        match unsafe {
            NtQuerySystemInformation(SystemProcessInformation, start, size, &mut needed)
        } {
            0.. => return Some(list),
            STATUS_INFO_LENGTH_MISMATCH => {}
            _ => break,
        }
    }
    None
}

fn read<T: Copy>(bytes: &[u8]) -> Option<T> {
    // SAFETY: there are bytes enough, and each `T` here holds only integers and raw pointers.
    (bytes.len() >= size_of::<T>()).then(|| unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
}
