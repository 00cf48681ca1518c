//! The seccomp filter: the system calls that reach past what Landlock guards.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::SeccompCmpArgLen::{self, Dword, Qword};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule,
    apply_filter, sock_filter,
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
    SYS_getxattr, SYS_lgetxattr, SYS_fchown,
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

/// For any process but the caller, these do nothing. They must not fail: runtimes use them on their
/// own threads, and Mono reports a failure on stdout.
const SCHEDULING: [c_long; 4] =
    [SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr];

/// A call, and the cases in which it is stopped. With none, it always is.
type Rule = (c_long, Vec<Case>);
/// An argument's index and width, and a test of it against a value.
type Case = (u8, SeccompCmpArgLen, SeccompCmpOp, u64);

/// Filters the calls of this process and of all that it starts. Two then need `key`.
pub fn filter(is_build: bool, key: u64) -> io::Result<()> {
    let step = |code: u32, jt, jf, k| sock_filter { code: code as u16, jt, jf, k };
    // The crate has no ranges. The flags of `clone3` are out of a filter's sight, so libc must
    // fall back on `clone`.
    let mut refusals = vec![
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0, 0),
        step(BPF_JMP | BPF_JGT | BPF_K, 1, 0, NEWEST),
        step(BPF_JMP | BPF_JEQ | BPF_K, 0, 1, SYS_clone3 as u32),
        step(BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | ENOSYS as u32),
    ];
    refusals.extend(compile(refused(is_build, key), EPERM).map_err(io::Error::other)?);
    let ignored = SCHEDULING.map(|call| (call, vec![(0, Dword, Ne, 0)]));
    let ignored = compile(ignored.into(), 0).map_err(io::Error::other)?;
    [refusals, ignored].iter().try_for_each(|it| apply_filter(it).map_err(io::Error::other))
}

fn refused(is_build: bool, key: u64) -> Vec<Rule> {
    let always = |call: &c_long| (*call, Vec::new());
    let mut rules = Vec::from_iter(REFUSED.iter().chain(OLDER[0]).map(always));
    if !is_build {
        rules.extend(FOR_BUILDS_ONLY.iter().chain(OLDER[1]).map(always));
        // What is left is `touch` on a file that is open.
        rules.push((SYS_utimensat, vec![(1, Qword, Ne, 0), (2, Qword, Ne, 0)]));
    }
    let of_kind = |kind: c_int| (1, Dword, MaskedEq(0xf), kind as u64);
    let new_user = CLONE_NEWUSER as u64;
    rules.extend([
        // Either end of a pair for datagrams can send to any socket's path.
        (
            SYS_socketpair,
            vec![(0, Dword, Ne, AF_UNIX as u64), of_kind(SOCK_DGRAM), of_kind(SOCK_RAW)],
        ),
        // Without a new user namespace, no other can be made.
        (SYS_clone, vec![(0, Dword, MaskedEq(new_user), new_user)]),
        (SYS_setpgid, vec![(2, Qword, Ne, key)]),
        (SYS_fchownat, vec![(5, Qword, Ne, key)]),
        (SYS_ioctl, REFUSED_REQUESTS.map(|request| (1, Dword, Eq, request)).into()),
        // Space past a file's end does not count as its size.
        (SYS_fallocate, vec![(1, Dword, Ne, 0)]),
        // A process may change only itself, which is number 0.
        (SYS_setpriority, vec![(0, Dword, Ne, 0), (1, Dword, Ne, 0)]),
        (SYS_prlimit64, vec![(0, Dword, Ne, 0)]),
    ]);
    rules
}

/// The filter under which a call that `rules` stop does nothing, and gives `errno`.
fn compile(rules: Vec<Rule>, errno: c_int) -> Result<BpfProgram, BackendError> {
    let mut compiled = BTreeMap::new();
    for (call, cases) in rules {
        let cases = cases.into_iter().map(|(index, width, test, value)| {
            SeccompRule::new(vec![SeccompCondition::new(index, width, test, value)?])
        });
        compiled.insert(call as _, cases.collect::<Result<_, _>>()?);
    }
    let (stopped, machine) = (SeccompAction::Errno(errno as u32), std::env::consts::ARCH);
    SeccompFilter::new(compiled, SeccompAction::Allow, stopped, machine.try_into()?)?.try_into()
}

/// The outcome of `libc::syscall`.
pub fn checked(returned: c_long) -> io::Result<()> {
    if returned < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
