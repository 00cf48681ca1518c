//! Puts into words why a run failed, or why a pass is not to be trusted.

use std::time::Duration;

use judge_check::tolerance_line;
use judge_model::{Bytes, CaseResult, Limits, Panic, Reason, Time, Verdict, text};
use judge_process::{Ending, Limit, Run};

/// A pass that uses more than this share of a limit could fail on another machine.
const NEAR: f64 = 0.8;

pub fn reason(verdict: Verdict, run: &Run, limits: &Limits) -> Option<Reason> {
    match (verdict, run.ending) {
        (Verdict::TimeLimit, Ending::Killed(Limit::Dialogue)) => Some(Reason::Asking),
        (Verdict::TimeLimit, _) if is_waiting(run, limits) => Some(Reason::Waiting),
        (Verdict::TimeLimit, _) => Some(Reason::Computing),
        (Verdict::RuntimeError, Ending::Signalled(signal)) => Some(Reason::Signal { signal }),
        (Verdict::RuntimeError, Ending::Exited(status)) => {
            let stderr = run.stderr.text();
            let is_type = |word: &&str| word.ends_with("Error") || word.ends_with("Exception");
            let exception = stderr.split([' ', ':', '\n']).rfind(is_type);
            let exception = exception.map(|name| text::clip(name.as_bytes(), text::WIDTH));
            let panic = panic(&stderr).filter(|_| status == 101);
            Some(panic.map_or(Reason::Exit { status, exception }, Reason::Panic))
        }
        _ => None,
    }
}

pub fn headline(
    verdict: Verdict,
    reason: Option<&Reason>,
    run: &Run,
    limits: &Limits,
    output_limit: Bytes,
) -> String {
    let stopped = if matches!(run.ending, Ending::Killed(_)) { " when it was stopped" } else { "" };
    let (cpu, wall) = (Time(run.cpu), Time(run.wall));
    match verdict {
        Verdict::TimeLimit if run.ending == Ending::Killed(Limit::Dialogue) => {
            format!("still asking after {wall}, when the interactor had used up its own time limit")
        }
        Verdict::TimeLimit if is_waiting(run, limits) => format!(
            "waiting, not computing: {wall} had passed with {cpu} of CPU time{stopped}; the wall limit is {}",
            Time(limits.wall())
        ),
        Verdict::TimeLimit => {
            format!("computing: {cpu} of CPU time{stopped}; the limit is {}", Time(limits.time))
        }
        Verdict::MemoryLimit => {
            format!("{} of memory{stopped}; the limit is {}", run.memory, limits.memory)
        }
        Verdict::OutputLimit => format!("the output is over the limit of {output_limit}"),
        _ => match reason {
            Some(Reason::Panic(panic)) => {
                format!("panicked (exit status 101): {}", describe(panic))
            }
            _ => run.ending.to_string(),
        },
    }
}

fn is_waiting(run: &Run, limits: &Limits) -> bool {
    run.cpu <= limits.time && run.ending != Ending::Killed(Limit::Cpu)
}

pub fn hint(verdict: Verdict, run: &Run, limits: &Limits, interactive: bool) -> Option<String> {
    let stderr = run.stderr.text();
    let says = |marks: &[&str]| marks.iter().any(|mark| stderr.contains(mark));
    let segfault = run.ending.is_segfault();
    let full = run.memory.0 as f64 > limits.memory.0 as f64 * 0.95;
    let overflowed = segfault || says(&["has overflowed its stack"]);
    // Where compiled programs are linked with more, the ceiling can only have stopped one that met it.
    let applies = |ceiling| judge_process::stack_link_flag().is_none() || run.memory >= ceiling;
    if let Some(ceiling) =
        judge_process::stack_ceiling().filter(|&it| overflowed && it < limits.memory && applies(it))
    {
        let bound = if cfg!(windows) { "the executable" } else { "`ulimit -Hs`" };
        return Some(format!(
            "if this is a stack overflow, it may pass elsewhere: {bound} holds the stack to {ceiling} here"
        ));
    }
    let hint = match verdict {
        Verdict::TimeLimit if run.ending == Ending::Killed(Limit::Dialogue) => {
            "it may be asking for ever; if the interactor is just slow, raise `tool-time-limit`"
        }
        Verdict::TimeLimit if is_waiting(run, limits) && interactive => {
            "both sides seem to be waiting; flush the output after each line"
        }
        Verdict::TimeLimit if is_waiting(run, limits) => {
            "it is asleep, or blocked on a lock, a thread or a child"
        }
        Verdict::TimeLimit if run.cpu > run.wall.mul_f64(1.2) + Duration::from_millis(20) => {
            "the time of all threads and child processes is added up"
        }
        Verdict::MemoryLimit | Verdict::RuntimeError
            if says(&["has overflowed its stack", "StackOverflowError", "RecursionError"])
                || run.stack.0 > run.memory.0 / 2
                || (segfault && full) =>
        {
            "this looks like a stack overflow: the recursion is endless, or too deep"
        }
        Verdict::RuntimeError if says(&["memory allocation of", "bad_alloc", "MemoryError"]) => {
            "it asked for more memory than this machine, or its runtime, would reserve"
        }
        Verdict::RuntimeError => match run.ending {
            Ending::Exited(3) if cfg!(windows) => {
                "`abort` gives that status: a failed assertion or an uncaught exception, say"
            }
            Ending::Exited(status @ 129..=159) if cfg!(unix) => {
                return Some(format!(
                    "from a shell, that status means that a program {}",
                    Ending::Signalled(status - 128)
                ));
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(hint.to_owned())
}

/// The first panic in what a Rust program wrote to stderr.
pub fn panic(stderr: &str) -> Option<Panic> {
    let mut lines = stderr.split_once(" panicked at ")?.1.lines();
    let mut place = lines.next()?.strip_suffix(':')?.rsplitn(3, ':');
    let (column, line) = (place.next()?.parse().ok()?, place.next()?.parse().ok()?);
    let message = text::clip(lines.next()?.as_bytes(), 200);
    Some(Panic { message, file: place.next()?.to_owned(), line, column })
}

pub fn describe(Panic { message, file, line, column }: &Panic) -> String {
    format!("{message} at {}:{line}:{column}", text::shown(file.as_ref()))
}

/// Whether the run kept well within a time limit.
pub fn is_clear_of(limit: Duration, result: &CaseResult) -> bool {
    Limits::time_needed(result.cpu, result.wall) < limit.mul_f64(NEAR)
}

/// A limit that a pass may have broken unseen.
pub fn unchecked_limit(run: &Run) -> Option<String> {
    let said = "the memory limit cannot be checked here: this system gives no final figure, so a \
                brief peak goes unseen";
    run.may_miss_peak.then(|| said.to_owned())
}

pub fn near_limits(result: &CaseResult, limits: &Limits) -> Vec<String> {
    let time = result.cpu.as_secs_f64() / limits.time.as_secs_f64();
    let memory = result.memory.0 as f64 / limits.memory.0 as f64;
    let mut warnings = Vec::new();
    if time >= NEAR {
        warnings.push(format!(
            "close to the time limit: {} of {}",
            Time(result.cpu),
            Time(limits.time)
        ));
    }
    if memory >= NEAR {
        warnings.push(format!("close to the memory limit: {} of {}", result.memory, limits.memory));
    }
    warnings
}

/// What about the start of an input file could trip a solution that is right.
pub fn input_trouble(start: &[u8]) -> Option<&'static str> {
    if start.iter().take(2).any(|&byte| byte == 0) {
        Some("the input file looks like UTF-16 without a BOM; save it as UTF-8")
    } else if start.contains(&b'\r') {
        Some(
            "the input file has CRLF line ends, so a solution that reads lines or characters sees `\\r`",
        )
    } else if str::from_utf8(start).is_err_and(|error| error.error_len().is_some()) {
        Some("the input file is not UTF-8 (GBK, perhaps); the solution gets its bytes as they are")
    } else {
        None
    }
}

/// Makes every hint of one solution advise the tolerance that all its cases need.
pub fn advise_one_tolerance<'a>(results: impl Iterator<Item = &'a mut CaseResult>) {
    let imprecise = results.filter_map(|result| match &mut result.reason {
        Some(Reason::Imprecise { tolerance }) => Some((tolerance, &mut result.message)),
        _ => None,
    });
    let imprecise = Vec::from_iter(imprecise);
    let most = imprecise.iter().fold(0.0, |most, (tolerance, _)| tolerance.max(most));
    for (tolerance, message) in imprecise {
        *message = message.replace(&tolerance_line(*tolerance), &tolerance_line(most));
        *tolerance = most;
    }
}
