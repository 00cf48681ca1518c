//! Slurm's own commands: `sbatch`, `squeue` and `scancel`.

use std::collections::HashMap;
use std::ffi::OsString;
use std::process::{Command, Stdio};

use judge_model::{Error, Result};

/// The states after which a task runs no more, as squeue(1) names them.
const ENDED: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];

/// A job array that Slurm has taken.
pub struct Array {
    pub id: u64,
    /// Set if it went to another cluster than the local one.
    cluster: Option<String>,
}

/// A task's state, in Slurm's word.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct State(pub String);

impl State {
    pub fn has_ended(&self) -> bool {
        ENDED.contains(&self.0.as_str())
    }

    pub fn is_running(&self) -> bool {
        self.0 == "RUNNING"
    }

    pub fn is_failure(&self) -> bool {
        self.has_ended() && self.0 != "COMPLETED"
    }
}

/// Checked before anything is submitted: an array that cannot be followed would be left behind.
pub fn check_installed() -> Result<()> {
    judge_model::windows::refuse("Slurm, which --on slurm needs,")?;
    match ["sbatch", "squeue", "scancel"].iter().find(|name| judge_process::locate(name).is_none())
    {
        Some(name) => Err(Error::new(format!("cannot find `{name}`, which --on slurm needs"))
            .help("run the judge on a login node of the cluster")),
        None => Ok(()),
    }
}

impl Array {
    pub fn submit(arguments: &[OsString]) -> Result<Self> {
        let said = call(command("sbatch").arg("--parsable").args(arguments)).map_err(|error| {
            let help = match error.message.contains("job array specification") {
                true => "--shards must be below MaxArraySize, which `scontrol show config` gives",
                false => "--sbatch passes options, as in --sbatch=--partition=P",
            };
            error.help(help)
        })?;
        // A site's wrapper may print a banner first.
        let line = said.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default().trim();
        let (id, cluster) = line.split_once(';').map_or((line, None), |(a, b)| (a, Some(b)));
        let id = id.parse().map_err(|_| {
            Error::new(format!("sbatch printed `{line}` in place of a job id"))
                .help("see with `squeue --me` whether it has taken the job")
        })?;
        Ok(Self { id, cluster: cluster.map(str::to_owned) })
    }

    /// By task. Slurm forgets a task some minutes after its end.
    pub fn states(&self) -> Result<HashMap<u32, State>> {
        let mut squeue = self.command("squeue");
        squeue.args(["--noheader", "--array", "--all", "--states=all", "--format=%K %T"]);
        let said = match call(squeue.arg(format!("--jobs={}", self.id))) {
            Err(error) if error.message.contains("Invalid job id") => String::new(),
            said => said?,
        };
        let state = |line: &str| {
            let (index, state) = line.trim().split_once(' ')?;
            Some((index.parse().ok()?, State(state.to_owned())))
        };
        Ok(said.lines().filter_map(state).collect())
    }

    pub fn cancel(&self) -> Result<()> {
        call(self.command("scancel").arg(self.id.to_string())).map(drop).map_err(|error| {
            error.help(format!("the array may still be running: `scancel {}` ends it", self.id))
        })
    }

    fn command(&self, name: &str) -> Command {
        let mut command = command(name);
        command.args(self.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
        command
    }
}

fn command(name: &str) -> Command {
    let mut command = Command::new(name);
    // Out of Ctrl-C's reach: an sbatch that died unheard could leave a job that nobody knows of.
    judge_process::detach(&mut command).stdin(Stdio::null());
    // A user's defaults for these would hide tasks, or wait for them.
    let unwanted = |name: &str| {
        name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_") || name == "SBATCH_WAIT"
    };
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(unwanted)) {
        command.env_remove(name);
    }
    command
}

fn call(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.output().map_err(|cause| Error::system(format!("run {name}"), cause))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(Error::new(format!("{name} failed ({})\n{}", output.status, said.trim())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
