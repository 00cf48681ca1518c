//! CSES, where a submission goes through the user's browser.

use super::{Addresses, Url};

pub(super) const ADDRESSES: Addresses = Addresses { domains: &["cses.fi"], code, submit_page };

/// The task's number, or its letter in a contest.
pub(super) fn name(url: &Url) -> Option<String> {
    url.after("task").filter(|_| ADDRESSES.has(url)).map(str::to_owned)
}

fn code(url: &Url) -> Option<String> {
    url.after("problemset").and(url.after("task")).map(|number| format!("cses-{number}"))
}

fn submit_page(url: &Url) -> Option<String> {
    url.after("task").map(|_| url.bare().replace("/task/", "/submit/") + "/")
}
