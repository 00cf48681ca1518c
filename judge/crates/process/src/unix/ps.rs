//! Lists processes by running `ps`, which every Unix system has. `libproc.rs` offers the same items.

use std::process::{Command, Stdio};
use std::time::Duration;

use judge_model::Bytes;
use libc::pid_t;

/// Each look starts a process.
pub const SHORTEST_TICK: Duration = Duration::from_millis(50);

pub struct Row {
    pub pid: pid_t,
    parent: pid_t,
    group: pid_t,
    pub memory: Bytes,
    pub cpu: Duration,
    pub runnable: bool,
}

impl Row {
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.split_whitespace();
        Some(Self {
            pid: fields.next()?.parse().ok()?,
            parent: fields.next()?.parse().ok()?,
            group: fields.next()?.parse().ok()?,
            memory: Bytes::kib(fields.next()?.parse().ok()?),
            // `hh:mm:ss` by the standard, and `mm:ss.cc` on BSD.
            cpu: fields.next()?.split(':').try_fold(Duration::ZERO, |sum, part| {
                Some(sum * 60 + Duration::try_from_secs_f64(part.parse().ok()?).ok()?)
            })?,
            runnable: fields.next()?.starts_with(['R', 'D', 'U']),
        })
    }
}

/// The processes below the launcher or in `group`. Without `ps`, only the final figures count.
pub fn family(group: Option<pid_t>) -> Vec<Row> {
    let mut ps = Command::new(crate::paths::locate("ps").unwrap_or("/bin/ps".into()));
    ps.arg("-A")
        .env("LC_ALL", "C")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    for column in ["pid=", "ppid=", "pgid=", "rss=", "time=", "stat="] {
        ps.args(["-o", column]);
    }
    let Ok(ps) = ps.spawn() else { return Vec::new() };
    let lister = ps.id() as pid_t;
    let listing = ps.wait_with_output().map(|output| output.stdout).unwrap_or_default();
    let listing = String::from_utf8_lossy(&listing);
    let mut others: Vec<Row> =
        listing.lines().filter_map(Row::parse).filter(|row| row.pid != lister).collect();

    let launcher = std::process::id() as pid_t;
    let mut family: Vec<Row> = Vec::new();
    loop {
        let related = |row: &mut Row| {
            row.parent == launcher
                || Some(row.group) == group
                || family.iter().any(|member| member.pid == row.parent)
        };
        let found: Vec<Row> = others.extract_if(.., related).collect();
        if found.is_empty() {
            return family;
        }
        family.extend(found);
    }
}
