//! AtCoder, which has a captcha: the user pastes the file.

use super::{Addresses, Url};

pub(super) const ADDRESSES: Addresses = Addresses { domains: &["atcoder.jp"], code, submit_page };

fn code(url: &Url) -> Option<String> {
    url.after("tasks").map(str::to_owned)
}

fn submit_page(url: &Url) -> Option<String> {
    let (contest, task) = (url.after("contests")?, url.after("tasks")?);
    Some(url.at(&format!("/contests/{contest}/submit?taskScreenName={task}")))
}
