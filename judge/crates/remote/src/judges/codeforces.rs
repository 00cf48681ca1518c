//! Codeforces, which turns scripts away: a submission goes through the user's browser.

use super::{Addresses, Url};

pub(super) const ADDRESSES: Addresses =
    Addresses { domains: &["codeforces.com"], code, submit_page };

/// The contest's number and the problem's index, if `url` is a problem's page.
fn problem(url: &Url) -> Option<(&str, &str)> {
    let (contest, index) = match url.segments()[..] {
        ["contest" | "gym", contest, "problem", index]
        | ["group", _, "contest", contest, "problem", index]
        | ["edu", "course", _, "lesson", _, _, "practice", "contest", contest, "problem", index]
        | ["problemset", "problem" | "gymProblem", contest, index]
        | ["problemsets", "acmsguru", "problem", contest, index] => (contest, index),
        _ => return None,
    };
    contest.bytes().all(|byte| byte.is_ascii_digit()).then_some((contest, index))
}

/// Such as `954G`.
pub(super) fn name(url: &Url) -> Option<String> {
    problem(url).filter(|_| ADDRESSES.has(url)).map(|(contest, index)| format!("{contest}{index}"))
}

fn code(url: &Url) -> Option<String> {
    problem(url).map(|(contest, index)| format!("cf-{contest}-{index}"))
}

fn submit_page(url: &Url) -> Option<String> {
    let (contest, index) = problem(url)?;
    Some(match url.after("gymProblem") {
        Some(_) => url.at(&format!("/gym/{contest}/submit/{index}")),
        None => url.bare().replace("/problem/", "/submit/"),
    })
}
