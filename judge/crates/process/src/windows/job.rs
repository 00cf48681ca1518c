//! A job object: no process can leave it, and all in it die when it is closed, or when the judge dies.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use judge_model::Bytes;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_JOB_TIME,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};

use super::events::{check, own};

pub struct JobObject(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
#[repr(C)]
struct IdList {
    assigned: u32,
    listed: u32,
    ids: [usize; 512],
}

impl JobObject {
    /// The limit on CPU time is a backstop, since Windows looks at it only now and then. Memory gets
    /// none: it would count pages that are never touched, and turn MLE into RE.
    pub fn new(cpu: Duration) -> io::Result<Self> {
        // SAFETY: both pointers may be null, and the handle is new.
        let job = unsafe { own(CreateJobObjectW(null(), null())) }?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // Without the second, a crash would wait for a dialog box to be closed.
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_JOB_TIME;
        let seconds = cpu.as_secs().min(u32::MAX.into()) as i64 + 2;
        limits.BasicLimitInformation.PerJobUserTimeLimit = seconds * 10_000_000;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the pointer and the size are those of the structure that the class names.
        check(unsafe {
            SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
        })?;
        Ok(Self(job))
    }

    pub fn add(&self, process: &impl AsRawHandle) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle()) })
    }

    pub fn holds(&self, process: &impl AsRawHandle) -> bool {
        let mut is_in = 0;
        // SAFETY: both handles are open, and the pointer outlives the call.
        unsafe { IsProcessInJob(process.as_raw_handle(), self.0.as_raw_handle(), &mut is_in) };
        is_in != 0
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    /// The ids of the processes that are alive.
    pub fn members(&self) -> Vec<u32> {
        let mut list = IdList { assigned: 0, listed: 0, ids: [0; 512] };
        // With too little room it fails, but lists those that fit.
        _ = self.query(JobObjectBasicProcessIdList, &mut list);
        list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect()
    }

    /// User and system time of all that were ever in it. `None` if it tells of none, as under Wine.
    pub fn cpu(&self) -> Option<Duration> {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        self.query(JobObjectBasicAccountingInformation, &mut account).ok()?;
        let total = account.TotalUserTime + account.TotalKernelTime;
        (total > 0).then(|| Duration::from_nanos(total as u64 * 100))
    }

    /// The most that any one of its processes has committed, touched or not.
    pub fn peak_commit(&self) -> Option<Bytes> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        self.query(JobObjectExtendedLimitInformation, &mut limits).ok()?;
        (limits.PeakProcessMemoryUsed > 0).then_some(Bytes(limits.PeakProcessMemoryUsed as u64))
    }

    fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) -> io::Result<()> {
        let (job, size) = (self.0.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: at most `size` bytes are written, and each `T` here holds only integers.
        check(unsafe {
            QueryInformationJobObject(job, class, (&raw mut *answer).cast(), size, null_mut())
        })
    }
}
