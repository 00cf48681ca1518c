//! Runs a solution on a spec's extreme inputs, one at a time so that none slows another.

use judge_model::{Bytes, Limits, Result, Step, Trial, Verdict};

use super::rig::{Rig, Stress};
use crate::judge::Setup;
use crate::spec::SpecFile;

pub struct ExtremeFind {
    pub name: String,
    pub trial: Trial,
    /// Only the build with overflow checks fails.
    pub is_checked: bool,
}

/// The first extreme that fails. `checked` is the solution with overflow checks, which shows an
/// overflow even where there is no answer.
pub fn extremes(
    stress: &Stress,
    spec: &SpecFile,
    checked: Option<&Setup>,
) -> Result<Option<ExtremeFind>> {
    let mut rig = Rig::new(stress, stress.context.cancel)?;
    // The checks cost time and memory, and only a crash counts.
    let checked = checked.map(|setup| Setup {
        limits: Limits { time: setup.limits.time * 3, ..setup.limits },
        checkers: Vec::new(),
        ..setup.clone()
    });
    for extreme in spec.spec.extremes() {
        stress.context.cancel.check()?;
        let (name, input) = extreme.map(|it| (it.name, it.input))?;
        let done = |result| Step::ExtremeDone(name.clone(), Bytes(input.len() as u64), result);
        // A spec may allow more than the problem's validator does.
        if rig.validate(&input).map_err(|error| error.at(&name))?.is_some() {
            stress.context.step(done(None));
            continue;
        }
        let mut trial = rig.judge(&input).map_err(|error| error.at(&name))?;
        let passes = matches!(trial.result.verdict, Verdict::Accepted | Verdict::Unchecked);
        let again = checked.as_ref().filter(|_| passes).map(|it| rig.run_again(it)).transpose()?;
        // A run that was cut short proves nothing.
        stress.context.cancel.check()?;
        let crash = again.filter(|it| it.verdict == Verdict::RuntimeError);
        let is_checked = crash.is_some();
        trial.result = crash.unwrap_or(trial.result);
        stress.context.step(done(Some(Box::new(trial.result.clone()))));
        if !passes || is_checked {
            return Ok(Some(ExtremeFind { name, trial, is_checked }));
        }
    }
    Ok(None)
}
