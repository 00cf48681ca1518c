//! A folder to measure in, and the stopwatch.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const WORKERS: usize = 2;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap()
}

/// A command without the variables that `cargo bench` sets for its own package.
fn outside_cargo(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    // Build scripts watch these, so another cargo would take its crates for stale.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&name);
        }
    }
    // Cargo's library path would slow every start alike, and so flatter each ratio.
    command.env_remove("LD_LIBRARY_PATH");
    command
}

/// Builds the binary that `cargo run -p judge` runs, or the release one, and gives its path.
pub fn build_judge(release: bool) -> PathBuf {
    let mut cargo = outside_cargo("cargo");
    cargo.args(["build", "-p", "judge", "--message-format=json-render-diagnostics"]);
    cargo.args(release.then_some("--release"));
    let built = cargo.current_dir(repository()).stderr(Stdio::inherit()).output().unwrap();
    assert!(built.status.success(), "the judge does not build");
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>();
    let mut binaries = messages.flatten().filter(|message| message["target"]["name"] == "judge");
    binaries.find_map(|message| message["executable"].as_str().map(PathBuf::from)).unwrap()
}

pub struct Bench {
    folder: TempDir,
    judge: PathBuf,
}

impl Bench {
    /// Holds the C programs, each compiled beside its source.
    pub fn new(judge: &Path) -> Self {
        let bench = Self { folder: tempfile::tempdir().unwrap(), judge: judge.to_owned() };
        for (name, source) in [
            ("copy", include_str!("programs/copy.c")),
            ("compiler", include_str!("programs/compiler.c")),
            ("generate", include_str!("programs/generate.c")),
            ("integers", include_str!("programs/integers.c")),
            ("scorer", include_str!("programs/scorer.c")),
            ("floats", include_str!("programs/floats.c")),
        ] {
            bench.write(&format!("{name}.c"), [source]);
            time(&mut bench.command("cc", &format!("-O2 {name}.c -o {name} -lm")), 0);
        }
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Piece by piece: a child's peak memory starts from this process's.
    pub fn write(&self, name: &str, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        let mut file = BufWriter::new(File::create(self.path(name)).unwrap());
        pieces.into_iter().for_each(|piece| file.write_all(piece.as_ref()).unwrap());
        file.flush().unwrap();
    }

    /// `words` is split at spaces.
    pub fn command(&self, program: impl AsRef<OsStr>, words: &str) -> Command {
        let mut command = outside_cargo(program);
        command.args(words.split_whitespace()).current_dir(self.path(""));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command.env("XDG_CACHE_HOME", self.path("cache"));
        command.env_remove("CARGO_TARGET_DIR").env_remove("CARGO_BUILD_BUILD_DIR");
        command
    }

    pub fn judge(&self, words: &str) -> Command {
        self.command(&self.judge, words)
    }
}

/// A time counts only with the right exit status, that is, the right verdicts.
pub fn time(command: &mut Command, status: i32) -> Duration {
    let started = Instant::now();
    assert_eq!(command.status().unwrap().code(), Some(status), "{command:?}");
    started.elapsed()
}

/// The peak resident memory, in MiB, of the largest of a command and its descendants.
#[cfg(unix)]
pub fn peak_memory(command: &mut Command) -> f64 {
    let pid = command.spawn().map(|child| child.id() as libc::pid_t).unwrap();
    let mut status = -1;
    // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(pid, &mut status, 0, &mut usage);
        usage
    };
    assert_eq!(status, 0, "{command:?}");
    usage.ru_maxrss as f64 / if cfg!(target_vendor = "apple") { 1_048_576.0 } else { 1024.0 }
}

/// The CPU time of all of a command's threads, and none of its children. It needs Linux.
#[cfg(unix)]
pub fn own_cpu(command: &mut Command) -> Duration {
    let mut child = command.spawn().unwrap();
    // SAFETY: all zeros is a valid `siginfo_t`, and the pointer outlives the call.
    let (waited, ticks_a_second) = unsafe {
        let mut ending: libc::siginfo_t = std::mem::zeroed();
        // Not reaped yet, so that its figures stay in /proc. `wait4` would add its children's.
        let flags = libc::WEXITED | libc::WNOWAIT;
        (
            libc::waitid(libc::P_PID, child.id(), &mut ending, flags),
            libc::sysconf(libc::_SC_CLK_TCK),
        )
    };
    let status = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
    assert!(waited == 0 && child.wait().unwrap().success(), "{command:?}");
    let user_and_system = status.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
    let ticks: f64 = user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum();
    Duration::from_secs_f64(ticks / ticks_a_second as f64)
}

#[cfg(windows)]
pub fn peak_memory(_command: &mut Command) -> f64 {
    panic!("this row needs Unix")
}

#[cfg(windows)]
pub fn own_cpu(_command: &mut Command) -> Duration {
    panic!("this row needs Linux")
}

/// Each contender's median. They take turns, so that a slow spell of the machine hits all alike,
/// and the first round only warms the caches.
pub fn in_turns<const N: usize>(
    rounds: usize,
    mut contenders: [&mut dyn FnMut() -> Duration; N],
) -> [Duration; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..=rounds {
        contenders.iter_mut().zip(&mut times).for_each(|(run, times)| times.push(run()));
    }
    times.map(|mut times| {
        times[1..].sort();
        times[1 + rounds / 2]
    })
}
