//! What follows from the address of a problem's page on a well-known online judge.

use std::sync::LazyLock;

use super::table::OnlineJudges;
use crate::url::Url;

/// A short name for the problem at `url`, which no problem on another site has.
pub fn problem_code(url: &str) -> Option<String> {
    page(url)?.code
}

/// Where the problem at `url` takes solutions: its own page, if no better one is known.
pub fn submit_page(url: &str) -> String {
    page(url).and_then(|page| page.submit).unwrap_or_else(|| url.to_owned())
}

/// The address and the name under which cph-submit knows the problem at `url`.
pub fn for_extension(url: &str) -> Option<(String, String)> {
    Some((Url::parse(url)?.bare(), page(url)?.in_extension?))
}

struct Page {
    code: Option<String>,
    submit: Option<String>,
    in_extension: Option<String>,
}

fn page(address: &str) -> Option<Page> {
    static BUILT_IN: LazyLock<OnlineJudges> = LazyLock::new(|| OnlineJudges::new(&[].into()));
    let (url, mut in_extension) = (Url::parse(address)?, None);
    let (code, submit) = match BUILT_IN.for_url(address)?.name.as_str() {
        "atcoder" => {
            let task = url.after("tasks")?;
            let submit =
                |contest| url.at(&format!("/contests/{contest}/submit?taskScreenName={task}"));
            (Some(task.to_owned()), url.after("contests").map(submit))
        }
        "codeforces" => {
            let (contest, index) = codeforces_problem(&url)?;
            in_extension = Some(format!("{contest}{index}"));
            let submit = match url.after("gymProblem") {
                Some(_) => url.at(&format!("/gym/{contest}/submit/{index}")),
                None => url.bare().replace("/problem/", "/submit/"),
            };
            (Some(format!("cf-{contest}-{index}")), Some(submit))
        }
        "cses" => {
            // A number in the problem set, and a letter in a contest.
            let task = in_extension.insert(url.after("task")?.to_owned());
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

/// The contest's number and the problem's index, if `url` is a problem's page.
fn codeforces_problem(url: &Url) -> Option<(&str, &str)> {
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
