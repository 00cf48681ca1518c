//! Keeps a solution's outputs, for a visualiser.

use std::fs;
use std::path::Path;

use judge_model::{CaseResult, FileContext, Verdict};

/// Moves `output` into `folder`. A run that was cut short leaves none there, not an older one.
pub fn keep(output: &Path, folder: &Path, result: &mut CaseResult) {
    let kept = folder.join(format!("{}.txt", result.case));
    _ = fs::remove_file(&kept);
    let is_whole = matches!(result.verdict, Verdict::Accepted | Verdict::WrongAnswer);
    if !is_whole || fs::rename(output, &kept).is_ok() || !output.exists() {
        return;
    }
    let copied = fs::create_dir_all(kept.parent().unwrap_or(folder))
        .and_then(|()| fs::copy(output, &kept))
        .on("keep the output in", &kept);
    result.warnings.extend(copied.err().map(|error| error.message));
}
