//! One file an online judge: how its addresses are made, and its client if it has one.

mod atcoder;
mod codeforces;
mod cses;
mod domjudge;
mod hdu;
mod kattis;
mod luogu;
mod table;

pub use domjudge::Domjudge;
pub use kattis::Kattis;
pub use table::OnlineJudges;

use super::url::Url;

/// What follows from the address of a problem's page. Other pages give `None`.
struct Addresses {
    domains: &'static [&'static str],
    /// A short name for the problem, distinct from other judges'.
    code: fn(&Url) -> Option<String>,
    submit_page: fn(&Url) -> Option<String>,
}

const KNOWN: [Addresses; 6] = [
    atcoder::ADDRESSES,
    codeforces::ADDRESSES,
    cses::ADDRESSES,
    hdu::ADDRESSES,
    kattis::ADDRESSES,
    luogu::ADDRESSES,
];

impl Addresses {
    fn has(&self, url: &Url) -> bool {
        self.domains.iter().any(|domain| url.is_under(domain))
    }
}

fn find(url: &str) -> Option<(Addresses, Url)> {
    let url = Url::parse(url)?;
    Some((KNOWN.into_iter().find(|site| site.has(&url))?, url))
}

/// The short name that a well-known site has for the problem at `url`.
pub fn problem_code(url: &str) -> Option<String> {
    find(url).and_then(|(site, url)| (site.code)(&url))
}

/// Where the problem at `url` takes solutions: its own page, if no better one is known.
pub fn submit_page(url: &str) -> String {
    find(url).and_then(|(site, url)| (site.submit_page)(&url)).unwrap_or_else(|| url.to_owned())
}

/// The address and the name under which cph-submit knows the problem at `url`.
pub fn for_extension(url: &str) -> Option<(String, String)> {
    let url = Url::parse(url)?;
    let name = codeforces::name(&url).or_else(|| cses::name(&url))?;
    Some((url.bare(), name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_problems_page_leads_to_its_submit_page() {
        for (problem, page) in [
            (
                "atcoder.jp/contests/abc300/tasks/abc300_a?lang=en",
                "atcoder.jp/contests/abc300/submit?taskScreenName=abc300_a",
            ),
            ("codeforces.com/contest/954/problem/G", "codeforces.com/contest/954/submit/G"),
            ("codeforces.com/problemset/problem/954/G", "codeforces.com/problemset/submit/954/G"),
            ("codeforces.com/problemset/gymProblem/100/A", "codeforces.com/gym/100/submit/A"),
            ("cses.fi/problemset/task/1068", "cses.fi/problemset/submit/1068/"),
            ("acm.hdu.edu.cn/showproblem.php?pid=1010", "acm.hdu.edu.cn/submit.php?pid=1010"),
            ("open.kattis.com/problems/hello/", "open.kattis.com/problems/hello/submit"),
            (
                "www.luogu.com.cn/problem/P1?contestId=7",
                "www.luogu.com.cn/problem/P1?contestId=7#submit",
            ),
            ("atcoder.jp/home", "atcoder.jp/home"),
            ("example.com/task/1", "example.com/task/1"),
        ] {
            assert_eq!(submit_page(&format!("https://{problem}")), format!("https://{page}"));
        }
    }
}
