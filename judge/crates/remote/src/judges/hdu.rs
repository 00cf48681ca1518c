//! HDU, which has no API and no Rust: the user pastes a file in another language.

use super::{Addresses, Url};

pub(super) const ADDRESSES: Addresses = Addresses { domains: &["hdu.edu.cn"], code, submit_page };

/// In the archive. Every contest numbers its problems afresh.
fn number(url: &Url) -> Option<&str> {
    url.parameter("pid").filter(|_| url.parameter("cid").is_none())
}

fn code(url: &Url) -> Option<String> {
    number(url).map(|number| format!("hdu-{number}"))
}

fn submit_page(url: &Url) -> Option<String> {
    number(url).map(|number| url.at(&format!("/submit.php?pid={number}")))
}
