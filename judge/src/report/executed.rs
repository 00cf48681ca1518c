//! How the run of `exec` ended. Stdout is the solution's, so this goes to stderr.

use judge_model::text::{escape, escape_lines};
use judge_model::{CaseResult, Result, Time, Verdict};

use super::console::{DIM, YELLOW, note, paint, print, verdict_style, warn};
use super::failure::section;

pub fn executed(result: &CaseResult) -> Result<()> {
    result.warnings.iter().for_each(|warning| warn(warning));
    let verdict = paint(verdict_style(result.verdict), result.verdict);
    if result.verdict == Verdict::CompileError {
        note(&format!("{verdict}\n{}", escape_lines(&result.message)));
        return Ok(());
    }
    let details = result.details.clone().unwrap_or_default();
    // Against an interactor, the dialogue stands for the output.
    details.conversation.iter().try_for_each(|line| print(&(escape(line) + "\n")))?;
    // Only a case that an interactor has judged has a name, and a pass that means AC.
    if !result.passed() || !result.case.is_empty() {
        let mut lines = result.message.lines().map(escape);
        let text = format!("{verdict} {}\n", lines.next().unwrap_or_default())
            + &section("hint", lines.map(|hint| paint(YELLOW, hint)))
            + &section("stderr", details.stderr.iter().map(escape))
            + &section("build", details.compiler_warnings.iter().map(escape));
        note(text.trim_end());
    }
    if !result.wall.is_zero() {
        note(&paint(
            DIM,
            format_args!("{} of CPU time, {} of memory", Time(result.cpu), result.memory),
        ));
    }
    Ok(())
}
