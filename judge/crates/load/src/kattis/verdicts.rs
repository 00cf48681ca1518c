//! What Kattis's names for verdicts and for folders of submissions mean.

use judge_model::{ExpectedScore, Rule, TimingRole, Verdict};

/// Whose meaning of the Kattis folder names applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KattisVersion {
    Legacy,
    /// 2023-07-draft and 2025-09.
    Current,
}

/// Ours that one of Kattis's four stands for: a run that is stopped for its memory has crashed,
/// and one that prints too much is wrong.
pub fn verdicts_named(name: &str) -> Option<&'static [Verdict]> {
    Some(match name {
        "AC" => &[Verdict::Accepted],
        "WA" => &[Verdict::WrongAnswer, Verdict::OutputLimit],
        "TLE" => &[Verdict::TimeLimit],
        "RTE" => &[Verdict::RuntimeError, Verdict::MemoryLimit],
        _ => return None,
    })
}

/// What a folder of `submissions/` asks, if its name is known.
pub fn folder_rule(folder: &str, version: KattisVersion) -> Option<Rule> {
    let ours = |names: &[&str]| -> Vec<Verdict> {
        names.iter().filter_map(|name| verdicts_named(name)).flatten().copied().collect()
    };
    let rule = |required: &[&str], tolerated: &[&str]| Rule::new(&ours(required), &ours(tolerated));
    let untimed = |rule| Rule { timing: TimingRole::Neither, ..rule };
    Some(match (folder, version) {
        ("accepted", KattisVersion::Legacy) => Rule::accepted(),
        ("accepted", KattisVersion::Current) => rule(&[], &[]),
        ("wrong_answer", KattisVersion::Legacy) => untimed(rule(&["WA"], &[])),
        ("wrong_answer", KattisVersion::Current) => rule(&["WA"], &[]),
        ("time_limit_exceeded", KattisVersion::Legacy) => rule(&["TLE"], &["WA"]),
        ("time_limit_exceeded", KattisVersion::Current) => rule(&["TLE"], &[]),
        ("run_time_error", KattisVersion::Legacy) => rule(&["RTE"], &["WA", "TLE"]),
        ("run_time_error", KattisVersion::Current) => rule(&["RTE"], &[]),
        ("rejected", _) => rule(&["WA", "TLE", "RTE"], &[]),
        ("brute_force", _) => rule(&["TLE", "RTE"], &[]),
        ("partially_accepted", _) => {
            Rule { score: Some(ExpectedScore::Partial), ..Rule::default() }
        }
        _ => return None,
    })
}
