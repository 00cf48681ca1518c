//! What follows from the address of a problem's page on a well-known online judge.

use std::sync::LazyLock;

use super::table::OnlineJudges;
use crate::url::Url;

/// A short name for the problem at `url`, which no problem on another site has.
pub fn problem_code(url: &str) -> Option<String> {
    page(url)?.code
}

/// The contest of the page at `url`, on the sites where a problem keeps its code in any contest.
pub fn contest(url: &str) -> Option<String> {
    let url = Url::parse(url)?;
    let name = url.after("contests").or(url.after("assignments")).or(url.parameter("contestId"));
    name.map(str::to_owned)
}

/// Where the problem at `url` takes solutions: its own page, if no better one is known.
pub fn submit_page(url: &str) -> String {
    page(url).and_then(|page| page.submit).unwrap_or_else(|| url.to_owned())
}

/// The address and the name under which cph-submit knows the problem at `url`.
pub fn for_extension(url: &str) -> Option<(String, String)> {
    page(url)?.in_extension
}

/// The page of another contest or problem beside the one at `address`, if the site's addresses tell.
pub fn other_page(address: &str, contest: Option<&str>, problem: Option<&str>) -> Option<String> {
    let url = Url::parse(address)?;
    let mut parts = url.segments();
    let last = parts.len().checked_sub(1)?;
    let (contest_at, problem_at) = match site(address)? {
        "codeforces" => (Some(codeforces_contest(&parts)?), last),
        "cses" if parts[..last].last() == Some(&"task") => (None, last),
        _ => return None,
    };
    for (at, name) in [(contest_at, contest), (Some(problem_at), problem)] {
        if let Some(name) = name {
            parts[at?] = Some(name).filter(|name| is_word(name))?;
        }
    }
    let other = url.at(&format!("/{}", parts.join("/")));
    page(&other).map(|_| other)
}

struct Page {
    code: Option<String>,
    submit: Option<String>,
    in_extension: Option<(String, String)>,
}

fn site(address: &str) -> Option<&'static str> {
    static BUILT_IN: LazyLock<OnlineJudges> = LazyLock::new(|| OnlineJudges::new(&[].into()));
    Some(&BUILT_IN.for_url(address)?.name)
}

fn page(address: &str) -> Option<Page> {
    // The extension may touch these two origins only, so it gets no mirror, `www.` or plain http.
    const CODEFORCES: &str = "https://codeforces.com";
    const CSES: &str = "https://cses.fi";
    let (url, mut in_extension) = (Url::parse(address)?, None);
    let (code, submit) = match site(address)? {
        "atcoder" => {
            let task = url.after("tasks")?;
            let submit =
                |contest| url.at(&format!("/contests/{contest}/submit?taskScreenName={task}"));
            (Some(task.to_owned()), url.after("contests").map(submit))
        }
        "codeforces" => {
            let parts = url.segments();
            let contest = parts[codeforces_contest(&parts)?];
            // The site takes any case in an address, but its form has only upper case.
            let (index, above) = parts.split_last().filter(|(index, _)| is_word(index))?;
            let index = index.to_ascii_uppercase();
            let path = format!("/{}/{index}", above.join("/"));
            // `0` leads to a contest's first problem, and is not in the form.
            in_extension = (index != "0")
                .then(|| (CODEFORCES.to_owned() + &path, format!("{contest}{index}")));
            let submit = match url.after("gymProblem") {
                Some(_) => format!("/gym/{contest}/submit/{index}"),
                None => path.replace("/problem/", "/submit/"),
            };
            (Some(format!("cf-{contest}-{index}")), Some(url.at(&submit)))
        }
        "cses" => {
            // A number in the problem set, and a letter in a contest.
            let task = url.after("task")?;
            in_extension = Some((format!("{CSES}/{}", url.segments().join("/")), task.to_owned()));
            let code = url.after("problemset").map(|_| format!("cses-{task}"));
            (code, Some(url.bare().replace("/task/", "/submit/") + "/"))
        }
        // Only in the archive: every contest numbers its problems afresh.
        "hdu" if url.parameter("cid").is_none() => {
            let number = url.parameter("pid")?;
            (Some(format!("hdu-{number}")), Some(url.at(&format!("/submit.php?pid={number}"))))
        }
        "kattis" => {
            let is_statement = matches!(url.segments()[..], [.., "problems", _]);
            (url.after("problems").map(str::to_owned), is_statement.then(|| url.bare() + "/submit"))
        }
        "luogu" => {
            (Some(format!("luogu-{}", url.after("problem")?)), Some(format!("{url}#submit")))
        }
        _ => return None,
    };
    Some(Page { code, submit, in_extension })
}

/// Where the contest's number is in the path of a problem's page, which ends in the problem's index.
fn codeforces_contest(parts: &[&str]) -> Option<usize> {
    let at = match parts {
        ["contest" | "gym", _, "problem", _]
        | ["group", _, "contest", _, "problem", _]
        | ["edu", "course", _, "lesson", _, _, "practice", "contest", _, "problem", _] => {
            parts.len() - 3
        }
        ["problemset", "problem" | "gymProblem", _, _]
        | ["problemsets", "acmsguru", "problem", _, _] => parts.len() - 2,
        _ => return None,
    };
    parts[at].bytes().all(|byte| byte.is_ascii_digit()).then_some(at)
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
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
