//! A program and whatever it started, and their figures.

use std::collections::BTreeMap;
use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use judge_model::Bytes;
use windows_sys::Win32::Foundation::{FILETIME, HANDLE, RtlNtStatusToDosError};
use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, GetThreadTimes, OpenProcess,
    PROCESS_QUERY_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ, ResumeThread,
    THREAD_QUERY_INFORMATION, THREAD_SUSPEND_RESUME,
};

use super::events::{check, own, wait_for};
use super::job::JobObject;
use super::{exceptions, listing};
use crate::meter::{Activity, Sample};
use crate::run::Ending;

/// How often the system's list of processes may be asked for.
const LISTING_TICK: Duration = Duration::from_millis(50);

// `std` does not give out a child's first thread, and Toolhelp would list every thread there is.
#[cfg_attr(not(target_arch = "x86"), link(name = "ntdll", kind = "raw-dylib"))]
#[cfg_attr(
    target_arch = "x86",
    link(name = "ntdll", kind = "raw-dylib", import_name_type = "undecorated")
)]
unsafe extern "system" {
    fn NtGetNextThread(
        process: HANDLE,
        after: HANDLE,
        access: u32,
        attributes: u32,
        flags: u32,
        next: *mut HANDLE,
    ) -> i32;
}

/// Dropping it kills them all.
pub struct Family {
    job: JobObject,
    program: Child,
    first_thread: OwnedHandle,
    /// The others that were seen. An open handle keeps a process's figures after its end.
    others: BTreeMap<u32, OwnedHandle>,
    /// When `activity` was found, and the CPU time until then.
    listed: (Instant, Duration),
    activity: Activity,
}

impl Family {
    /// The program is in the job before its first instruction, and waits for [`Family::resume`].
    pub fn start(command: &mut Command, cpu: Duration) -> io::Result<Self> {
        let job = JobObject::new(cpu)?;
        // SAFETY: the call takes nothing.
        let window = if unsafe { GetConsoleCP() } == 0 { CREATE_NO_WINDOW } else { 0 };
        // It shares our console if we have one, and its own group keeps Ctrl-C from it.
        let flags = CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | window;
        let mut program = command.creation_flags(flags).spawn()?;
        let first_thread = job.add(&program).and_then(|()| first_thread(&program));
        let first_thread = first_thread.inspect_err(|_| _ = program.kill())?;
        let (listed, activity) = ((Instant::now(), Duration::ZERO), Activity::Runnable);
        Ok(Self { job, program, first_thread, others: BTreeMap::new(), listed, activity })
    }

    pub fn resume(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        check((unsafe { ResumeThread(self.first_thread.as_raw_handle()) } != u32::MAX).into())
    }

    /// Signalled once the program has ended.
    pub fn event(&self) -> HANDLE {
        self.program.as_raw_handle()
    }

    pub fn ending(&mut self) -> io::Result<Option<Ending>> {
        Ok(self.program.try_wait()?.and_then(|status| status.code()).map(exceptions::ending))
    }

    pub fn sample(&mut self) -> Sample {
        let ids = self.meet_members();
        let mut sample = Sample { cpu: self.cpu().unwrap_or_default(), ..Sample::default() };
        for memory in self.processes().filter_map(memory) {
            sample.largest = sample.largest.max(Bytes(memory.PeakWorkingSetSize as u64));
            sample.together.0 += memory.WorkingSetSize as u64;
        }
        let (passed, before) = (self.listed.0.elapsed(), self.listed.1);
        if passed >= LISTING_TICK {
            let is_computing = self.job.cpu().is_some_and(|cpu| cpu > before + passed * 3 / 4);
            let rows = if is_computing { Vec::new() } else { listing::rows(&ids) };
            sample.own_cpu.extend(rows.iter().map(|row| (row.id, row.cpu)));
            let cpu = sample.cpu.max(rows.iter().map(|row| row.cpu).sum());
            let by_progress = if cpu > before { Activity::Runnable } else { Activity::Waiting };
            self.activity = rows.iter().filter_map(|row| row.activity).max().unwrap_or(by_progress);
            self.listed = (Instant::now(), cpu);
        }
        Sample { activity: self.activity, ..sample }
    }

    /// Returns once all have gone, and so have let go of their files.
    pub fn end(&mut self) {
        self.meet_members();
        // Bounded, because a process that is stuck in a driver cannot be killed.
        let deadline = Instant::now() + Duration::from_secs(10);
        self.job.kill();
        for process in self.processes() {
            _ = wait_for(&[process], deadline.saturating_duration_since(Instant::now()));
        }
        while !self.job.members().is_empty() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Where the job keeps no account, the first thread's time is what can be had at any moment.
    pub fn cpu(&self) -> Option<Duration> {
        self.job.cpu().or_else(|| thread_time(self.first_thread.as_raw_handle()))
    }

    /// The largest working set that any one has had. `None` if the system has forgotten one.
    pub fn peak_memory(&self) -> Option<Bytes> {
        let commit = self.job.peak_commit();
        let Some(all) = self.processes().map(memory).collect::<Option<Vec<_>>>() else {
            return commit;
        };
        let resident = all.iter().map(|it| Bytes(it.PeakWorkingSetSize as u64)).max();
        // A process that came and went between two looks shows only in the job's figure.
        let is_of_another = |commit: &Bytes| {
            all.iter().all(|it| commit.0 > it.PeakPagefileUsage as u64 + Bytes::mib(4).0)
        };
        resident.max(commit.filter(is_of_another))
    }

    fn processes(&self) -> impl Iterator<Item = HANDLE> {
        self.others.values().map(AsRawHandle::as_raw_handle).chain([self.event()])
    }

    /// Opens those that are new, and gives the ids of all that are alive.
    fn meet_members(&mut self) -> Vec<u32> {
        let ids = self.job.members();
        for &id in &ids {
            if id == self.program.id() || self.others.contains_key(&id) {
                continue;
            }
            let access = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
            // SAFETY: the call takes no pointer, and the handle is new.
            let process = unsafe { own(OpenProcess(access, 0, id)) };
            // By now the id may be a stranger's.
            self.others.extend(process.ok().filter(|it| self.job.holds(it)).map(|it| (id, it)));
        }
        ids
    }
}

fn first_thread(process: &Child) -> io::Result<OwnedHandle> {
    let (access, mut thread) = (THREAD_SUSPEND_RESUME | THREAD_QUERY_INFORMATION, null_mut());
    // SAFETY: the process's handle is open, the pointer outlives the call, and the thread's is new.
    unsafe {
        match NtGetNextThread(process.as_raw_handle(), null_mut(), access, 0, 0, &mut thread) {
            0.. => own(thread),
            status => Err(io::Error::from_raw_os_error(RtlNtStatusToDosError(status) as i32)),
        }
    }
}

/// No process runs in no memory, so 0 is no figure.
fn memory(process: HANDLE) -> Option<PROCESS_MEMORY_COUNTERS> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the pointer and the size are those of `counters`. A bad handle is an error.
    check(unsafe { K32GetProcessMemoryInfo(process, &mut counters, size) }).ok()?;
    (counters.PeakWorkingSetSize > 0).then_some(counters)
}

pub fn thread_time(thread: HANDLE) -> Option<Duration> {
    let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the pointers outlive the call. A bad handle is an error.
    check(unsafe { GetThreadTimes(thread, &mut start, &mut end, &mut kernel, &mut user) }).ok()?;
    let ticks = |it: FILETIME| u64::from(it.dwHighDateTime) << 32 | u64::from(it.dwLowDateTime);
    Some(Duration::from_nanos((ticks(kernel) + ticks(user)) * 100))
}
