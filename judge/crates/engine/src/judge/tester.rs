//! Runs the tester of an AtCoder Heuristic Contest, which starts the solution itself:
//! `tester COMMAND… < input > output`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use judge_model::{Error, FileContext, Program, Result, windows};
use judge_process::{Budget, Ending, Execution, Launcher, Run, SHELL, Stderr};

use crate::checker::Call;

/// The tester shares its stderr with the solution, which may print `Score = N` too, and it does
/// not always look at how the solution ends. So a shell sets both aside.
const WATCH: &str = r#"to=$1; shift; "$@" 2>"$to.stderr"; s=$?; echo $s >"$to.status"; exit $s"#;
/// Stands for a solution that prints a file, and reads all that it is sent.
const REPLAY: &str = r#"cat "$1"; exec >&-; while read -r _; do :; done"#;

pub struct Tested {
    /// Its time and memory include the tester's.
    pub solution: Run,
    pub tester: Run,
}

/// An execution that prints `file`, for want of a solution.
pub fn replay(file: &Path, call: &Call) -> Execution {
    Execution::new(&Program::new(SHELL), Budget::tool(call.limits))
        .args(["-c", REPLAY, "sh"])
        .args([file])
}

pub fn run(
    launcher: &mut Launcher,
    tester: &Program,
    mut solution: Execution,
    call: &Call,
) -> Result<Tested> {
    if judge_process::is_confined() {
        return Err(Error::new(
            "the sandbox cannot keep a solution from the tester that starts it",
        )
        .help("an interactor under `protocol = \"ahc\"` runs only outside it"));
    }
    windows::refuse("the tester of an interactive AHC problem, which needs a shell script,")?;
    let notes = launcher.scratch().join("tested");
    let [stderr, status] = ["stderr", "status"].map(|it| notes.with_extension(it));
    [&stderr, &status].into_iter().for_each(|earlier| _ = fs::remove_file(earlier));
    let mut words = tester.command_line(call.limits.memory);
    words.extend([SHELL, "-c", WATCH, "sh"].map(OsString::from));
    words.push(notes.into());
    solution.words.splice(..0, words);
    solution.attached_files.extend(tester.beside.clone());
    let tester = launcher.run(&solution.reading(call.input).writing(call.output))?;

    // A solution that the tester has killed, or has not waited for, leaves no status.
    let status = fs::read_to_string(status).ok().and_then(|it| it.trim().parse().ok());
    let mut solution = tester.clone();
    solution.stderr = read_stderr(&stderr)?;
    if !matches!(tester.ending, Ending::Killed(_)) {
        solution.ending = Ending::Exited(status.unwrap_or(0));
    }
    Ok(Tested { solution, tester })
}

fn read_stderr(path: &Path) -> Result<Stderr> {
    let (mut stderr, mut buffer) = (Stderr::default(), vec![0; 1 << 16]);
    let Ok(mut file) = File::open(path) else { return Ok(stderr) };
    while let count @ 1.. = file.read(&mut buffer).on("read", path)? {
        stderr.push(&buffer[..count]);
    }
    Ok(stderr)
}
