//! What the Competitive Companion extension sends, and the id and settings that follow from it.

use std::time::Duration;

use judge_model::text::{clip, has_no_break_space};
use judge_model::{Bytes, FileName, Problem, Warnings, parse_time};
use serde::Deserialize;
use toml_writer::{ToTomlValue, TomlStringBuilder};
use ureq::http::StatusCode;

use super::judges::{contest, problem_code};
use super::server::{Refusal, Request};

/// Every port that the extension sends JSON to.
pub const PORTS: [u16; 7] = [27121, 10043, 10045, 10042, 6174, 4244, 1327];
/// In bytes, with room for a suffix.
const LONGEST_ID: usize = 48;
/// A program that does nothing takes 1 to 3 MiB as the judge measures, but less on some sites.
const LEAST_MEMORY: Bytes = Bytes::mib(4);

/// One problem, as the extension read it from its page.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SentProblem {
    pub name: String,
    #[serde(default)]
    pub url: String,
    /// The online judge, and often the contest.
    group: Option<String>,
    pub tests: Vec<Sample>,
    interactive: Option<bool>,
    /// In ms. A number that the extension could not read arrives as `null`.
    time_limit: Option<f64>,
    /// In MiB.
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Debug, Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

/// A page's no-break spaces as the plain ones that they look like, and its blank lines as blank.
/// An `&nbsp;` within a line may be meant, in a problem about HTML.
fn as_it_looks(text: &str) -> String {
    let mend = |line: &str| match line.trim() {
        "&nbsp;" | "" if has_no_break_space(line.as_bytes()) => line.replace(|c| c != '\n', ""),
        _ => line.replace('\u{a0}', " "),
    };
    text.split_inclusive('\n').map(mend).collect()
}

/// The problems of one click share a batch.
#[derive(Debug, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

impl SentProblem {
    pub fn read(request: &Request) -> Result<Self, Refusal> {
        if request.method != "POST" {
            return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "it is not a POST"));
        }
        // No form can send this type, and no script can without asking first.
        let media_type = request.header("content-type").and_then(|value| value.split(';').next());
        if !media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("application/json")) {
            let reason = "its Content-Type is not application/json";
            return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, reason));
        }
        let mut sent: Self = serde_json::from_slice(&request.body).map_err(|cause| {
            let cause = clip(cause.to_string().as_bytes(), 200);
            Refusal::new(StatusCode::BAD_REQUEST, format!("it is not a problem: {cause}"))
        })?;
        for text in sent.tests.iter_mut().flat_map(|it| [&mut it.input, &mut it.output]) {
            *text = as_it_looks(text);
        }
        Ok(sent)
    }

    pub fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    /// A well-known site's address names one problem, in whatever language its title is. Under
    /// another title in another contest, it is to be submitted there, and so needs its own `url`.
    /// Other sites may have a whole contest at one address, so there the title must match too.
    pub fn is(&self, problem: &Problem) -> bool {
        let url = problem.url.as_deref().unwrap_or_default();
        let same_title = problem.title.as_ref().map(|title| *title == self.name);
        match (problem_code(url), problem_code(&self.url)) {
            (Some(theirs), Some(ours)) if theirs == ours => {
                same_title != Some(false) || contest(url) == contest(&self.url)
            }
            _ => url == self.url && same_title == Some(true),
        }
    }

    /// Ids for the problem, best first and without end. Some may be reserved or taken.
    pub fn ids(&self) -> impl Iterator<Item = String> {
        let name = slug(problem_code(&self.url).as_deref().unwrap_or(&self.name));
        let name = if name.is_empty() { "problem".to_owned() } else { name };
        std::iter::once(name.clone()).chain((2..).map(move |number| format!("{name}-{number}")))
    }

    /// The text of `problem.toml`.
    pub fn settings(&self, warnings: &mut Warnings) -> String {
        let time = self.time_limit.and_then(|limit| parse_time(&format!("{limit}ms")).ok());
        let memory = self.memory_limit.and_then(|limit| format!("{limit}MiB").parse().ok());
        let memory = memory.filter(|&limit| limit >= LEAST_MEMORY);
        // Each DOMjudge has its own host, and since version 8.3 the extension finds no address.
        let site = if self.group.as_deref() == Some("DOMjudge") { "domjudge" } else { "" };
        let keys = [
            ("title", Some(self.name.clone())),
            ("url", Some(self.url.clone())),
            ("online-judge", Some(site.to_owned())),
            ("time-limit", time.map(time_text)),
            ("memory-limit", memory.map(size_text)),
        ];
        let mut text = String::new();
        for (key, value) in keys {
            match value {
                Some(value) if value.is_empty() => {}
                Some(value) => text += &setting(key, &value),
                None => warnings.push(format!("came with no usable {key}, so the default holds")),
            }
        }
        text + &self.file_settings(warnings)
    }

    /// The lines for the files that the site has the solution use in place of stdin and stdout.
    fn file_settings(&self, warnings: &mut Warnings) -> String {
        let sides = [("input-file", &self.input, "stdin"), ("output-file", &self.output, "stdout")];
        let (mut text, mut last) = (String::new(), None);
        for (key, stream, standard) in sides.into_iter().filter(|_| !self.is_interactive()) {
            let Some(stream) = stream.as_ref().filter(|it| it.r#type != standard) else { continue };
            let name = stream.file_name.as_ref().and_then(|name| name.parse().ok());
            match name.filter(|FileName(name)| last != Some(name.to_lowercase())) {
                Some(FileName(name)) => {
                    text += &setting(key, &name);
                    last = Some(name.to_lowercase());
                }
                None => warnings.push(format!("came with no usable {key}, so it gets {standard}")),
            }
        }
        text
    }
}

/// The words of `title`, in lower case and joined by `-`: as many as fit.
fn slug(title: &str) -> String {
    let title = title.to_lowercase().replace(['\'', '’'], "");
    let mut words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.next().unwrap_or_default().to_owned();
    while slug.len() > LONGEST_ID {
        slug.pop();
    }
    for word in words {
        if slug.len() + 1 + word.len() > LONGEST_ID {
            break;
        }
        slug = format!("{slug}-{word}");
    }
    slug
}

fn setting(key: &str, value: &str) -> String {
    format!("{key} = {}\n", TomlStringBuilder::new(value).as_basic().to_toml_value())
}

fn time_text(time: Duration) -> String {
    match time.subsec_millis() {
        0 => format!("{}s", time.as_secs()),
        _ => format!("{}ms", time.as_millis()),
    }
}

fn size_text(size: Bytes) -> String {
    match size.as_kib() {
        kib if kib.is_multiple_of(1024) => format!("{}MiB", kib / 1024),
        kib => format!("{kib}KiB"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_load::{Settings, check_id};

    #[test]
    fn any_title_gives_a_valid_id_and_settings_that_read_back() {
        let alphabet: Vec<char> =
            "aZ9 -_./\\\"'\n\0\x1b\x7f+#İß²迷宫😀\u{301}\u{202e}".chars().collect();
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..2000 {
            let length = random.usize(1..80);
            let name = (0..length).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            let sent = SentProblem { name, ..SentProblem::default() };
            assert_eq!(check_id(&sent.ids().nth(1).unwrap()), Ok(()), "{sent:?}");
            let settings: Settings = toml::from_str(&sent.settings(&mut Vec::new())).unwrap();
            assert_eq!(settings.title, Some(sent.name));
        }
    }

    #[test]
    fn a_well_known_site_gives_its_own_short_name() {
        for (url, id) in [
            ("https://codeforces.com/contest/954/problem/G", "cf-954-g"),
            ("https://codeforces.com/problemset/problem/954/G?locale=ru", "cf-954-g"),
            ("https://codeforces.com/group/x1/contest/7/problem/A2", "cf-7-a2"),
            ("https://atcoder.jp/contests/abc300/tasks/abc300_a", "abc300-a"),
            ("https://open.kattis.com/contests/x/problems/hello", "hello"),
            ("https://cses.fi/problemset/task/1068/", "cses-1068"),
            ("https://www.luogu.com.cn/problem/P1001#submit", "luogu-p1001"),
            ("https://acm.hdu.edu.cn/showproblem.php?pid=1010", "hdu-1010"),
            ("https://acm.hdu.edu.cn/contest/problem?cid=9&pid=1010", "b-bobs-title"),
            ("https://notcodeforces.com/contest/954/problem/G", "b-bobs-title"),
        ] {
            let sent = SentProblem {
                name: "B. Bob's Title".into(),
                url: url.into(),
                ..SentProblem::default()
            };
            assert_eq!(sent.ids().next().unwrap(), id);
        }
    }
}
