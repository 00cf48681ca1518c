//! The judge as a misbehaving solution. Each act ends by itself, should nothing stop it.

use std::fs::File;
use std::hint::black_box;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use judge_model::Bytes;

/// The first argument that makes the judge misbehave. Then come an act, and a file to lock.
pub const FLAG: &str = "--misbehave";
/// The output of an act that has done all that it set out to do.
pub const DONE: &[u8] = b"done";

pub const WORK: Duration = Duration::from_millis(300);
pub const PEAK: Bytes = Bytes::mib(100);
/// More than macOS or Windows gives a program unasked.
pub const DEPTH: Bytes = Bytes::mib(100);
const LIFE: Duration = Duration::from_secs(45);

/// Never returns if this process was started to misbehave.
pub fn serve_if_misbehaving() {
    let mut words = std::env::args_os().skip(1);
    let act = words.next().filter(|first| first == FLAG).and_then(|_| words.next());
    let (Some(act), Some(lock)) = (act, words.next()) else { return };
    let outcome = perform(&act.to_string_lossy(), lock.as_ref());
    std::process::exit(outcome.map_or(2, |()| 0));
}

fn perform(act: &str, lock: &Path) -> io::Result<()> {
    let started = Instant::now();
    let is_alive = || started.elapsed() < LIFE;
    match act {
        "compute" => compute(),
        "loop" => while is_alive() {},
        "sleep" => sleep(LIFE),
        "peak" => {
            drop(touched(PEAK));
            // What is seen from now on is small, so only a true peak figure is right.
            sleep(Duration::from_millis(100));
        }
        "hoard" => {
            let _kept = touched(PEAK);
            sleep(LIFE);
        }
        "recurse" => _ = recurse(black_box(&raw const started).addr()),
        "flood" => {
            while is_alive() {
                io::stdout().write_all(&[b'\n'; 1 << 12])?;
            }
        }
        "crash" => {
            say_done()?;
            std::process::abort();
        }
        "leave" => {
            let mut child = Command::new(std::env::current_exe()?);
            let child = child.args([FLAG, "linger"]).arg(lock).stdout(Stdio::piped()).spawn()?;
            child.stdout.ok_or(io::ErrorKind::BrokenPipe)?.read_exact(&mut [0; DONE.len()])?;
        }
        // The lock is free again once this process has gone, on every system.
        "linger" => {
            let file = File::create(lock)?;
            file.lock()?;
            say_done()?;
            sleep(LIFE);
        }
        _ => return Err(io::ErrorKind::InvalidInput.into()),
    }
    say_done()
}

fn say_done() -> io::Result<()> {
    io::stdout().write_all(DONE).and_then(|()| io::stdout().flush())
}

/// Spends [`WORK`] on a core, by a measure that owes nothing to the system's own accounts: a gap
/// between two readings of the clock is time that another program had.
fn compute() {
    const GAP: Duration = Duration::from_micros(50);
    let (mut spent, started) = (Duration::ZERO, Instant::now());
    let mut last = started;
    while spent < WORK && last - started < LIFE {
        let now = Instant::now();
        if now - last < GAP {
            spent += now - last;
        }
        last = now;
    }
}

fn touched(size: Bytes) -> Vec<u8> {
    black_box(vec![1; size.0 as usize])
}

/// Goes [`DEPTH`] below the address `top`, whatever size the compiler gives a frame.
fn recurse(top: usize) -> u8 {
    let frame = [1; 256];
    let here = black_box(&frame).as_ptr().addr();
    let below = if top.abs_diff(here) < DEPTH.0 as usize { recurse(top) } else { 0 };
    black_box(&frame)[0] ^ below
}
