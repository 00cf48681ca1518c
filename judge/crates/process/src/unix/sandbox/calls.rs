//! The seccomp filter: the system calls that reach past what Landlock guards.

use std::collections::BTreeMap;
use std::ffi::c_long;
use std::io;

use libc::*;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

/// The last call that was weighed for these lists. Newer ones, and all of x32, seem not to exist.
const NEWEST: u32 = 449;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network, and local services. A ring would make calls that no filter sees.
    SYS_socket, SYS_connect, SYS_bind, SYS_listen, SYS_io_uring_setup,
    // Other processes.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_kcmp,
    SYS_process_madvise, SYS_process_mrelease, SYS_migrate_pages, SYS_move_pages, SYS_ioprio_set,
    // What is shared by a name that is no path, and outlives the run.
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink,
    SYS_add_key, SYS_request_key, SYS_keyctl,
    // What Landlock leaves open of any file.
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    SYS_getxattr, SYS_lgetxattr, SYS_fchown, SYS_fchownat,
    SYS_inotify_add_watch, SYS_fanotify_init, SYS_open_by_handle_at,
    // Parts of the kernel that no program here needs.
    SYS_unshare, SYS_setns, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog,
    // With all in one process group, one signal ends them, however fast they fork.
    SYS_setsid,
];

/// Only x86-64 still has the older forms.
#[cfg(target_arch = "x86_64")]
const OLDER: [&[c_long]; 2] =
    [&[SYS_chown, SYS_lchown], &[SYS_chmod, SYS_utime, SYS_utimes, SYS_futimesat]];
#[cfg(not(target_arch = "x86_64"))]
const OLDER: [&[c_long]; 2] = [&[], &[]];

/// A linker makes its product executable, and build tools set times.
const FOR_BUILDS_ONLY: &[c_long] = &[SYS_fchmod, SYS_fchmodat];

/// Typing into a terminal, and setting a file's flags, in both forms and with `FS_IOC_FSSETXATTR`.
const REFUSED_REQUESTS: [u64; 5] =
    [TIOCSTI as _, TIOCLINUX as _, 0x4008_6602, 0x4004_6602, 0x401c_5820];

/// Filters the calls of this process and of all that it starts. `setpgid` needs `key` from now on.
pub fn filter(is_build: bool, key: u64) -> io::Result<()> {
    let refusals = refusals(is_build, key).map_err(io::Error::other)?;
    let step = |code: u32, jt, jf, k| sock_filter { code: code as u16, jt, jf, k };
    // The crate has no ranges. The flags of `clone3` are out of a filter's sight, so libc must
    // fall back on `clone`.
    let mut program = vec![
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0, 0),
        step(BPF_JMP | BPF_JGT | BPF_K, 1, 0, NEWEST),
        step(BPF_JMP | BPF_JEQ | BPF_K, 0, 1, SYS_clone3 as u32),
        step(BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | ENOSYS as u32),
    ];
    program.extend(refusals);
    seccompiler::apply_filter(&program).map_err(io::Error::other)
}

fn refusals(is_build: bool, key: u64) -> Result<BpfProgram, BackendError> {
    let when = |index, length, test: SeccompCmpOp, value| {
        SeccompRule::new(vec![SeccompCondition::new(index, length, test, value)?])
    };
    let unless_zero = |index| when(index, Dword, Ne, 0);
    let mut rules = BTreeMap::new();
    let mut refuse = |call: c_long, cases: Vec<Result<SeccompRule, BackendError>>| {
        cases.into_iter().collect::<Result<Vec<_>, _>>().map(|it| _ = rules.insert(call as _, it))
    };
    for &call in REFUSED.iter().chain(OLDER[0]) {
        refuse(call, Vec::new())?;
    }
    if !is_build {
        for &call in FOR_BUILDS_ONLY.iter().chain(OLDER[1]) {
            refuse(call, Vec::new())?;
        }
        // What is left is `touch` on a file that is open.
        refuse(SYS_utimensat, vec![when(1, Qword, Ne, 0), when(2, Qword, Ne, 0)])?;
    }
    // Either end of a pair for datagrams can send to any socket's path.
    let kinds = [SOCK_DGRAM, SOCK_RAW].map(|kind| when(1, Dword, MaskedEq(0xf), kind as u64));
    let other_family = when(0, Dword, Ne, AF_UNIX as u64);
    refuse(SYS_socketpair, kinds.into_iter().chain([other_family]).collect())?;
    // Without a new user namespace, no other can be made.
    refuse(SYS_clone, vec![when(0, Dword, MaskedEq(CLONE_NEWUSER as u64), CLONE_NEWUSER as u64)])?;
    refuse(SYS_setpgid, vec![when(2, Qword, Ne, key)])?;
    refuse(SYS_ioctl, REFUSED_REQUESTS.map(|request| when(1, Dword, Eq, request)).into())?;
    // Space past a file's end does not count as its size.
    refuse(SYS_fallocate, vec![unless_zero(1)])?;
    // A process may change only itself, which is number 0.
    refuse(SYS_setpriority, vec![unless_zero(0), unless_zero(1)])?;
    let scheduling =
        [SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr];
    for call in scheduling.into_iter().chain([SYS_prlimit64]) {
        refuse(call, vec![unless_zero(0)])?;
    }
    let (refused, machine) = (SeccompAction::Errno(EPERM as u32), std::env::consts::ARCH);
    SeccompFilter::new(rules, SeccompAction::Allow, refused, machine.try_into()?)?.try_into()
}

/// The outcome of `libc::syscall`.
pub fn checked(returned: c_long) -> io::Result<()> {
    if returned < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
