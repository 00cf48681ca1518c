//! Lists processes through macOS's `libproc`, which starts none. `ps.rs` offers the same items.

use std::ffi::{c_int, c_void};
use std::sync::LazyLock;
use std::time::Duration;

use judge_model::Bytes;
use libc::pid_t;

pub const SHORTEST_TICK: Duration = Duration::from_millis(10);

pub struct Row {
    pub pid: pid_t,
    pub memory: Bytes,
    pub cpu: Duration,
    pub runnable: bool,
}

impl Row {
    /// One that has ended, or is another user's, keeps its row so that it is still killed.
    fn of(pid: pid_t) -> Self {
        let size = size_of::<libc::proc_taskinfo>() as c_int;
        // SAFETY: all zeros is a valid `proc_taskinfo`, and the call writes at most `size` bytes.
        let task = unsafe {
            let mut task: libc::proc_taskinfo = std::mem::zeroed();
            libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
            task
        };
        Self {
            pid,
            memory: Bytes(task.pti_resident_size),
            cpu: from_ticks(task.pti_total_user + task.pti_total_system),
            runnable: task.pti_numrunning > 0,
        }
    }
}

/// A tick is a nanosecond on Intel, and about 42 on Apple silicon.
fn from_ticks(ticks: u64) -> Duration {
    // `libc` has deprecated its own declaration.
    unsafe extern "C" {
        fn mach_timebase_info(fraction: *mut [u32; 2]) -> c_int;
    }
    static NANOS: LazyLock<[u32; 2]> = LazyLock::new(|| {
        let mut fraction = [1, 1];
        // SAFETY: the call writes a numerator and a denominator, each of 32 bits.
        unsafe { mach_timebase_info(&mut fraction) };
        fraction
    });
    let [numerator, denominator] = *NANOS;
    Duration::from_nanos(ticks) * numerator / denominator.max(1)
}

type Lister = unsafe extern "C" fn(pid_t, *mut c_void, c_int) -> c_int;

fn list(lister: Lister, of: pid_t) -> Vec<pid_t> {
    let mut pids: Vec<pid_t> = vec![0; 64];
    loop {
        // SAFETY: the call writes at most as many bytes as it is told that the list has.
        let count = unsafe { lister(of, pids.as_mut_ptr().cast(), size_of_val(&*pids) as c_int) };
        let count = count.max(0) as usize;
        if count < pids.len() {
            pids.truncate(count);
            return pids;
        }
        pids.resize(count * 4, 0);
    }
}

/// The processes below the launcher or in `group`.
pub fn family(group: Option<pid_t>) -> Vec<Row> {
    let mut unseen = list(libc::proc_listchildpids, std::process::id() as pid_t);
    unseen.extend(group.into_iter().flat_map(|group| list(libc::proc_listpgrppids, group)));
    let mut family: Vec<Row> = Vec::new();
    while let Some(pid) = unseen.pop() {
        // To `kill`, 0 would mean the launcher's own group.
        if pid > 0 && family.iter().all(|row| row.pid != pid) {
            family.push(Row::of(pid));
            unseen.extend(list(libc::proc_listchildpids, pid));
        }
    }
    family
}
