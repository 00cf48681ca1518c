//! Luogu, which has a captcha: the user pastes the file.

use super::{Addresses, Url};

pub(super) const ADDRESSES: Addresses =
    Addresses { domains: &["luogu.com.cn", "luogu.com"], code, submit_page };

fn code(url: &Url) -> Option<String> {
    url.after("problem").map(|code| format!("luogu-{code}"))
}

fn submit_page(url: &Url) -> Option<String> {
    url.after("problem").map(|_| format!("{url}#submit"))
}
