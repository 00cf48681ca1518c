//! DOMjudge, whose API takes the user's password from `.netrc`.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use judge_model::text::shown;
use judge_model::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use ureq::http::StatusCode;

use crate::client::{Client, Overview, Poll, Receipt, SiteVerdict};
use crate::form::{Form, encode};
use crate::session::{Failure, Reply, Session, retry_after, sent_at};
use crate::url::Url;
use crate::{Destination, SourceFile, accounts, html};

const USER_AGENT: &str = concat!("judge/", env!("CARGO_PKG_VERSION"));

pub struct Domjudge<'a> {
    to: &'a Destination,
    base: Url,
    netrc: PathBuf,
    user: String,
    session: Session,
    contest: Option<String>,
    /// The site's own entries, once they are looked up.
    choice: Option<Choice>,
}

struct Choice {
    contest: Entry,
    problem: Entry,
    language: Entry,
    class: Option<String>,
}

/// A contest, a problem or a language.
#[derive(Clone, Deserialize)]
struct Entry {
    id: Id,
    #[serde(alias = "shortname")]
    label: Option<String>,
    name: Option<String>,
    end_time: Option<String>,
    extensions: Option<Vec<String>>,
    entry_point_required: Option<bool>,
}

#[derive(Deserialize)]
struct Created {
    id: Id,
}

#[derive(Deserialize)]
struct Judgement {
    submission_id: Option<Id>,
    judgement_type_id: Option<String>,
    /// False once a rejudging has replaced it.
    valid: Option<bool>,
}

/// Old versions write a number.
#[derive(Clone)]
struct Id(String);

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(from)? {
            serde_json::Value::String(text) if !text.is_empty() => Ok(Self(text)),
            serde_json::Value::Number(number) => Ok(Self(number.to_string())),
            _ => Err(serde::de::Error::custom("not an id")),
        }
    }
}

impl Entry {
    /// What users call it.
    fn key(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.id.0)
    }

    fn title(&self) -> String {
        self.name.as_ref().map_or(self.key().to_owned(), |name| format!("{} ({name})", self.key()))
    }
}

impl<'a> Domjudge<'a> {
    pub fn new(to: &'a Destination) -> Result<Self> {
        let base = base(to)?;
        let mut session = Session::new(&base, USER_AGENT)?;
        let netrc = std::env::var_os("NETRC").map_or(accounts::in_home(".netrc"), PathBuf::from);
        let text = if netrc.exists() { accounts::read(&netrc)? } else { String::new() };
        let host = base.host();
        let (user, password) = accounts::netrc(&text, &host).ok_or_else(|| {
            Error::new(format!("{} has no credentials for {host}", shown(&netrc)))
                .help(format!("add the line `machine {host} login TEAM password PASSWORD`"))
        })?;
        session.authorize(&user, &password);
        let usual = || std::env::var("SUBMITCONTEST").ok().filter(|name| !name.is_empty());
        let contest = to.contest.clone().or_else(usual);
        Ok(Self { to, base, netrc, user, session, contest, choice: None })
    }

    fn api(&self, path: &str) -> Result<Url> {
        self.base.below(&format!("api/v4/{path}"))
    }

    fn get<T: DeserializeOwned>(&mut self, path: &str) -> Result<(T, Reply), Failure> {
        let reply = self.session.get(&self.api(path)?)?;
        Ok((self.read(&reply)?, reply))
    }

    fn read<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T, Failure> {
        let (cause, help) = match reply.status() {
            StatusCode::UNAUTHORIZED => (
                "DOMjudge rejects the credentials",
                format!(
                    "check the login and password for {} in {}",
                    self.base.host(),
                    shown(&self.netrc)
                ),
            ),
            StatusCode::BAD_REQUEST | StatusCode::FORBIDDEN if !html::is_page(reply.body()) => (
                "DOMjudge refuses",
                "the contest, problem or language may be closed, or your user has no team"
                    .to_owned(),
            ),
            _ => return self.session.json(reply),
        };
        Err(Error::new(format!("{cause} {}", self.session.said(reply))).help(help).into())
    }

    fn list(&mut self, path: &str) -> Result<(Vec<Entry>, Reply)> {
        self.get(path).map_err(|failure| failure.error)
    }

    fn find_contest(&mut self) -> Result<Entry> {
        let (contests, reply) = self.list("contests")?;
        let contest = match (&self.contest, &contests[..]) {
            (_, []) => {
                return Err(Error::new(
                    "no contest is open to you: it is closed, or not yet active",
                )
                .help(format!("see {}", self.submissions_page())));
            }
            (None, [only]) => only,
            (None, _) => return Err(choose("there are several contests", "--contest", &contests)),
            (Some(name), _) => find(&contests, name).ok_or_else(|| {
                choose(&format!("no contest `{name}` is open"), "--contest", &contests)
            })?,
        };
        let is_past = |end: &&String| parse_time(end).is_some_and(|end| end <= sent_at(&reply));
        match contest.end_time.as_ref().filter(is_past) {
            Some(end) if !self.to.is_forced => Err(Error::new(format!(
                "the contest {} is closed: it ended at {end}",
                contest.key()
            ))
            .help("a team is shown no verdict for a late submission; --force sends it anyway")),
            _ => Ok(contest.clone()),
        }
    }

    fn find_problem(&mut self, contest: &Entry) -> Result<Entry> {
        let (problems, _) = self.list(&within(contest, "problems"))?;
        if problems.is_empty() {
            return Err(Error::new(format!("the contest {} shows no problems", contest.key()))
                .help("it is closed, or has not started"));
        }
        let Destination { id, title, problem, page, .. } = self.to;
        let page = page.as_deref().and_then(Url::parse);
        let in_page = page.as_ref().and_then(|page| page.after("problems"));
        let found = match problem {
            Some(name) => find(&problems, name),
            None => (problems.iter().find(|it| Some(it.id.0.as_str()) == in_page))
                .or_else(|| find(&problems, id))
                .or_else(|| find(&problems, title.as_ref()?))
                .or_else(|| titled(&problems, title.as_ref()?)),
        };
        let name = problem.as_ref().unwrap_or(id);
        let unknown =
            || choose(&format!("the contest has no problem `{name}`"), "--problem", &problems);
        found.cloned().ok_or_else(unknown)
    }

    fn find_language(&mut self, contest: &Entry, file: &SourceFile) -> Result<Entry> {
        let (languages, _) = self.list(&within(contest, "languages"))?;
        let only_one_for = |extension: &str| {
            let takes = |it: &&Entry| it.extensions.iter().flatten().any(|it| it == extension);
            let mut takers = languages.iter().filter(takes);
            takers.next().filter(|_| takers.next().is_none())
        };
        let extension = file.path.extension().unwrap_or_default().to_string_lossy();
        let named = self.to.language_of(file);
        let found = match named {
            Some(name) => find(&languages, name).or_else(|| only_one_for(name)),
            None => only_one_for(&extension).or_else(|| find(&languages, &file.language)),
        };
        found.cloned().ok_or_else(|| {
            let name = named.unwrap_or(&file.language);
            let cause =
                format!("the contest has no language `{name}`; only its jury can enable one");
            choose(&cause, "--language", &languages)
        })
    }

    fn choice(&self) -> &Choice {
        self.choice.as_ref().expect("an upload follows the look-up")
    }
}

impl Client for Domjudge<'_> {
    fn session(&mut self) -> &mut Session {
        &mut self.session
    }

    fn look_up(&mut self, file: &SourceFile) -> Result<()> {
        let contest = self.find_contest()?;
        let (problem, language) =
            (self.find_problem(&contest)?, self.find_language(&contest, file)?);
        self.choice = Some(Choice { contest, problem, language, class: file.main_class() });
        Ok(())
    }

    fn overview(&self) -> Overview {
        let mut overview =
            vec![("To", format!("DOMjudge at {}, as {}", self.base.bare(), self.user))];
        match &self.choice {
            Some(Choice { contest, problem, language, class }) => {
                overview.extend([
                    ("Contest", contest.title()),
                    ("Problem", problem.title()),
                    ("Language", language.title()),
                ]);
                // The API drops an entry point that the language does not require.
                let caveat = match language.entry_point_required {
                    Some(true) => "",
                    _ => ", if no other has a `main`: this site finds the class itself",
                };
                overview.extend(class.as_ref().map(|class| ("Class", format!("{class}{caveat}"))));
            }
            None => {
                overview.extend(self.contest.clone().map(|name| ("Contest", name)));
                let Destination { id, title, problem, language, .. } = self.to;
                overview
                    .push(("Problem", problem.as_ref().or(title.as_ref()).unwrap_or(id).clone()));
                overview.extend(language.clone().map(|name| ("Language", name)));
            }
        }
        overview
    }

    fn upload(&mut self, file: &SourceFile) -> Result<Receipt, Failure> {
        let Choice { contest, problem, language, class } = self.choice();
        let entry_point = class.clone().unwrap_or_else(|| file.name());
        let mut fields = vec![("problem", &*problem.id.0), ("language", &*language.id.0)];
        if language.entry_point_required == Some(true) {
            fields.push(("entry_point", &entry_point));
        }
        let form = Form::multipart(&fields, "code[]", file);
        let reply = self.session.post(&self.api(&within(contest, "submissions"))?, form)?;
        let Created { id: Id(id) } = self.read(&reply)?;
        Ok(Receipt { link: format!("{}/submission/{}", self.submissions_page(), encode(&id)), id })
    }

    fn poll(&mut self, receipt: &Receipt) -> Result<Poll, Failure> {
        let query = format!("judgements?submission_id={}", encode(&receipt.id));
        let (judgements, reply): (Vec<Judgement>, _) =
            self.get(&within(&self.choice().contest, &query))?;
        let counts = |it: &Judgement| {
            it.valid != Some(false) && it.submission_id.as_ref().is_none_or(|id| id.0 == receipt.id)
        };
        let Some(code) = judgements.into_iter().rfind(counts).and_then(|it| it.judgement_type_id)
        else {
            let progress = "Waiting for the verdict".to_owned();
            return Ok(Poll::Pending { progress, retry_after: retry_after(&reply) });
        };
        let verdict = match code.as_str() {
            "AC" => "Accepted",
            "WA" => "Wrong Answer",
            "TLE" => "Time Limit Exceeded",
            "RTE" => "Run-Time Error",
            "MLE" => "Memory Limit Exceeded",
            "OLE" => "Output Limit Exceeded",
            "NO" => "No Output",
            "CE" => "Compile Error",
            "JE" | "IE" => "Judge Error",
            _ => "Rejected",
        };
        let verdict = format!("{verdict} ({})", self.session.masked(&code));
        Ok(Poll::Judged(SiteVerdict { is_accepted: code == "AC", verdict, details: None }))
    }

    fn submissions_page(&self) -> String {
        self.base.bare() + "/team"
    }
}

/// The site's front page: as configured, or else as the problem's page implies.
fn base(to: &Destination) -> Result<Url> {
    let url = to.judge.url.as_ref().or(to.page.as_ref()).and_then(|url| Url::parse(url));
    let base = url.and_then(|url| {
        let is_inner = |part: &str| ["api", "jury", "public", "team"].contains(&part);
        let outer = url.segments().into_iter().take_while(|part| !is_inner(part));
        Url::parse(&url.at(&outer.map(|part| format!("/{part}")).collect::<String>()))
    });
    // An invalid one is not quoted: it may hold a password.
    base.ok_or_else(|| {
        Error::new("there is no valid address for this DOMjudge").help(format!(
            "set SUBMITBASEURL, or `url` under [judges.{}] in judge.toml, to one like \
             https://example.edu/domjudge, with no password in it",
            to.judge.name
        ))
    })
}

fn within(contest: &Entry, path: &str) -> String {
    format!("contests/{}/{path}", encode(&contest.id.0))
}

/// By label, then by id, then by name.
fn find<'a>(entries: &'a [Entry], wanted: &str) -> Option<&'a Entry> {
    let is = |name: Option<&String>| name.is_some_and(|name| name.eq_ignore_ascii_case(wanted));
    (entries.iter().find(|it| is(it.label.as_ref())))
        .or_else(|| entries.iter().find(|it| is(Some(&it.id.0))))
        .or_else(|| entries.iter().find(|it| is(it.name.as_ref())))
}

/// By the browser's title, `A: Hello World`. The label is not enough: a practice round has an A too.
fn titled<'a>(problems: &'a [Entry], title: &str) -> Option<&'a Entry> {
    let (label, name) = title.split_once(": ")?;
    let named = problems.iter().filter(|it| it.name.as_deref().map(str::trim) == Some(name));
    named.min_by_key(|it| it.key() != label)
}

fn choose(cause: &str, flag: &str, entries: &[Entry]) -> Error {
    let titles: Vec<String> = entries.iter().map(Entry::title).collect();
    Error::new(cause).help(format!("give {flag} with one of: {}", titles.join(", ")))
}

/// Reads `2026-03-01T15:00:00.000+01:00`, to the second.
fn parse_time(text: &str) -> Option<SystemTime> {
    let number = |text: &str, at: usize, length| text.get(at..at + length)?.parse::<u16>().ok();
    let field = |at, length| number(text, at, length).map(i64::from);
    let zone = text.get(19..)?.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
    let ahead = match zone.replace(':', "").split_at_checked(1)? {
        ("Z", "") => 0,
        (sign @ ("+" | "-"), digits) => {
            let minutes = number(digits, 0, 2)? * 60 + number(digits, 2, 2).unwrap_or(0);
            i64::from(minutes) * if sign == "+" { 1 } else { -1 }
        }
        _ => return None,
    };
    // Years start in March here, so that a leap day comes last.
    let months = field(0, 4)? * 12 + field(5, 2)? - 3;
    let (year, month) = (months / 12, months % 12);
    let leap_days = year / 4 - year / 100 + year / 400;
    let days = year * 365 + leap_days + (153 * month + 2) / 5 + field(8, 2)? - 719_469;
    let minutes = (days * 24 + field(11, 2)?) * 60 + field(14, 2)? - ahead;
    let seconds = u64::try_from(minutes * 60 + field(17, 2)?).ok()?;
    Some(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_in_any_zone_agrees_with_another_calendar() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(random.u64(1 << 20..1 << 33));
            let (east, west) = (Duration::from_secs(19_800), Duration::from_secs(8 * 3600));
            for (local, zone) in [(time, "Z"), (time + east, ".250+05:30"), (time - west, "-08")] {
                let date = httpdate::fmt_http_date(local);
                let words: Vec<&str> = date.split(' ').collect();
                let month = "JanFebMarAprMayJunJulAugSepOctNovDec".find(words[2]).unwrap() / 3 + 1;
                let text = format!("{}-{month:02}-{}T{}{zone}", words[3], words[1], words[4]);
                assert_eq!(parse_time(&text), Some(time), "{text}");
                assert_eq!(parse_time(&text[..random.usize(..20)]), None);
            }
        }
    }
}
