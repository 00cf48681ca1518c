//! What `spec` tells the user.

use std::path::Path;

use judge_engine::verify::Validated;
use judge_model::text::{escape, escape_lines, shown};
use judge_model::{Case, Reaction, Result, Source, Status, count};

use super::console::{GREEN, RED, paint, print};
use super::failure::INDENT;

const LISTED: usize = 8;

pub fn drafted(path: &Path, text: &str, check: &str, stress: &str) -> Result<()> {
    let lines = indented(escape_lines(text).lines());
    print(&format!(
        "Made {}\n\n{lines}\nCorrect its bounds, then check it with: {check}\n\
         Look for a failing input with: {stress}\n",
        shown(path)
    ))
}

pub fn checked(spec: &Source, cases: &[Case], validated: &Validated) -> Result<Status> {
    let Validated { reactions, unreached } = validated;
    let mut text = String::from_iter(invalid(cases, reactions).iter().map(|it| escape(it) + "\n"));
    let valid = reactions.iter().filter(|it| **it == Reaction::Accepted).count();
    if valid > 0 && !unreached.is_empty() {
        text += "No case reaches these bounds:\n";
        text += &indented(unreached.iter().map(String::as_str));
    }
    let all = count(cases.len(), "case");
    let (status, style, outcome) = match cases.len() {
        0 => (Status::Passed, GREEN, "is well formed; there is no case to check".to_owned()),
        number if number == valid => (Status::Passed, GREEN, format!("accepts {all}")),
        _ if reactions.iter().any(|it| matches!(it, Reaction::Failed(_))) => {
            (Status::Trouble, RED, "was not checked against every case".to_owned())
        }
        number => (Status::Failed, RED, format!("refuses {} of {all}", number - valid)),
    };
    print(&(text + &paint(style.bold(), format_args!("{spec} {outcome}")) + "\n")).map(|()| status)
}

/// A line for each of the first cases that were not accepted.
pub fn invalid(cases: &[Case], reactions: &[Reaction]) -> Vec<String> {
    let mut lines = cases.iter().zip(reactions).filter_map(|(case, reaction)| match reaction {
        Reaction::Accepted => None,
        Reaction::Rejected(why) => Some(format!("case {} is invalid: {why}", case.name)),
        Reaction::Failed(why) => Some(format!("case {} was not validated: {why}", case.name)),
    });
    let mut listed = Vec::from_iter(lines.by_ref().take(LISTED));
    let more = lines.count();
    listed.extend((more > 0).then(|| format!("and {}", count(more, "more case"))));
    listed
}

fn indented<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(|line| format!("{INDENT}{line}\n")).collect()
}
