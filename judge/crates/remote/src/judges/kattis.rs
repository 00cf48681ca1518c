//! Kattis, which takes uploads from whoever has a `.kattisrc`.

use std::path::PathBuf;

use judge_model::text::shown;
use judge_model::{Error, Result, Warnings, count};
use serde::Deserialize;
use ureq::http::StatusCode;

use crate::accounts::{self, Ini};
use crate::client::{Client, Overview, Poll, Receipt, SiteVerdict};
use crate::form::Form;
use crate::session::{Failure, Fate, Reply, Session, retry_after};
use crate::url::Url;
use crate::{Destination, SourceFile, html};

const SYSTEM_SETTINGS: &str = "/usr/local/etc/kattisrc";
const DOWNLOAD: &str = "log in to your Kattis site, and save its /download/kattisrc as ~/.kattisrc";

/// What `.kattisrc` says.
struct Account {
    path: PathBuf,
    user: String,
    /// The field, `token` or `password`, and its value.
    secret: (&'static str, String),
    login: Url,
    submit: Url,
    submissions: Url,
}

impl Account {
    fn read() -> Result<Self> {
        let path = accounts::in_home(".kattisrc");
        let mut entries = Ini::new();
        for file in [SYSTEM_SETTINGS.as_ref(), path.as_path()].into_iter().filter(|it| it.exists())
        {
            entries.extend(accounts::ini(&accounts::read(file)?).map_err(|line| {
                Error::new("this is not a `[section]`, nor a `key: value` below one")
                    .at(format_args!("{}:{line}", shown(file)))
                    .help(DOWNLOAD)
            })?);
        }
        let invalid = |what: String| {
            let what = if path.exists() { what } else { "does not exist".to_owned() };
            Error::new(format!("{} {what}", shown(&path))).help(DOWNLOAD)
        };
        let get = |section: &str, key: &str| {
            entries.get(&(section.to_owned(), key.to_owned())).filter(|it| !it.is_empty()).cloned()
        };
        let user = get("user", "username").ok_or_else(|| invalid("has no `username`".into()))?;
        let secret = ["token", "password"].into_iter().find_map(|it| Some((it, get("user", it)?)));
        let secret = secret.ok_or_else(|| invalid("has no `token` or `password`".into()))?;
        let address = |key: &str, page: &str| {
            let usual = || Some(format!("https://{}/{page}", get("kattis", "hostname")?));
            let url = get("kattis", key).or_else(usual).and_then(|url| Url::parse(&url));
            url.ok_or_else(|| invalid(format!("has no valid `{key}` or `hostname`")))
        };
        let login = address("loginurl", "login")?;
        let submit = address("submissionurl", "submit")?;
        let submissions = address("submissionsurl", "submissions")?;
        if !submit.has_origin_of(&login) || !submissions.has_origin_of(&login) {
            return Err(invalid("has addresses on several sites, and a login is for one".into()));
        }
        Ok(Self { path, user, secret, login, submit, submissions })
    }
}

pub struct Kattis {
    account: Account,
    session: Session,
    /// The fields of the upload that vary, each with its label in the overview.
    fields: Vec<(&'static str, &'static str, String)>,
}

impl Kattis {
    pub fn new(to: &Destination, file: &SourceFile, warnings: &mut Warnings) -> Result<Self> {
        let account = Account::read()?;
        let mut session = Session::new(&account.login, "kattis-cli-submit")?;
        session.hide(&account.secret.1);

        let page = to.page.as_deref().and_then(Url::parse);
        let host = account.login.host();
        if let Some(page) = page.as_ref().filter(|page| page.host() != host) {
            let (other, path) = (page.host(), shown(&account.path));
            warnings.push(format!("the problem is on {other}, but {path} is for {host}"));
        }
        let in_page = |part| Some(page.as_ref()?.after(part)?.to_owned());
        let problem = to.problem.clone().or_else(|| in_page("problems")).unwrap_or(to.id.clone());
        let contest = to.contest.clone().or_else(|| in_page("contests"));
        let assignment = in_page("assignments").filter(|_| contest.is_none());
        let fields = [
            ("Contest", "contest", contest),
            ("Assignment", "assignment", assignment),
            ("Problem", "problem", Some(problem)),
            ("Language", "language", Some(to.required_language(file)?.to_owned())),
            ("Class", "mainclass", file.main_class()),
        ];
        let fields = fields.into_iter().filter_map(|(label, name, it)| Some((label, name, it?)));
        Ok(Self { account, session, fields: fields.collect() })
    }

    /// Kattis gives its reasons in words, and often with the status 200.
    fn refusal(&self, reply: &Reply) -> Option<Error> {
        let words = reply.body().to_lowercase();
        let has = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
        let closed =
            ["closed", "ended", "is over", "finished", "not started", "not open", "not running"];
        let (cause, help) = if html::is_page(&words) || reply.status().is_server_error() {
            return None;
        } else if has(&["problem not found"]) {
            ("Kattis has no such problem", "correct the problem's `url`, or give --problem ID")
        } else if has(&["out of submission tokens"]) {
            ("you are over Kattis's rate limit", "wait, and submit again")
        } else if has(&["contest", "assignment"]) && has(&closed) {
            (
                "the contest is closed",
                "to practise, set the problem's `url` to its page in the archive",
            )
        } else {
            return None;
        };
        Some(Error::new(format!("{cause} {}", self.session.said(reply))).help(help))
    }
}

impl Client for Kattis {
    fn session(&mut self) -> &mut Session {
        &mut self.session
    }

    fn overview(&self) -> Overview {
        let to = format!("Kattis at {}, as {}", self.account.submit.at(""), self.account.user);
        let fields = self.fields.iter().map(|(label, _, value)| (*label, value.clone()));
        [("To", to)].into_iter().chain(fields).collect()
    }

    fn log_in(&mut self) -> Result<()> {
        let Account { path, user, secret: (field, secret), login, .. } = &self.account;
        let form = Form::encoded(&[("user", user), (field, secret), ("script", "true")]);
        let reply = self.session.post(login, form).map_err(|failure| failure.error)?;
        let (path, said) = (shown(path), self.session.said(&reply));
        let cause = match reply.status() {
            // A page with no cookie comes from something in between, such as a wireless portal.
            StatusCode::OK
                if reply.headers().contains_key("set-cookie") || !html::is_page(reply.body()) =>
            {
                return Ok(());
            }
            StatusCode::FORBIDDEN | StatusCode::UNAUTHORIZED => {
                format!("Kattis rejects the credentials: the user name or {field} in {path} {said}")
            }
            StatusCode::NOT_FOUND => {
                format!("there is no login at {login}, which {path} names {said}")
            }
            _ => return Err(self.session.unexpected(&reply).error),
        };
        Err(Error::new(cause).help(DOWNLOAD))
    }

    fn upload(&mut self, file: &SourceFile) -> Result<Receipt, Failure> {
        let mut fields = vec![("submit", "true"), ("submit_ctr", "2"), ("script", "true")];
        fields.extend(self.fields.iter().map(|(_, name, value)| (*name, value.as_str())));
        let form = Form::multipart(&fields, "sub_file[]", file);
        let reply = self.session.post(&self.account.submit, form)?;
        let rest = reply.body().split_once("Submission ID: ").map_or("", |(_, rest)| rest);
        let id: String = rest.chars().take_while(char::is_ascii_digit).take(20).collect();
        if reply.status().is_success() && !id.is_empty() {
            return Ok(Receipt { link: format!("{}/{id}", self.submissions_page()), id });
        }
        Err(match self.refusal(&reply) {
            Some(error) => Failure::new(Fate::Refused, error),
            None => self.session.unexpected(&reply),
        })
    }

    fn poll(&mut self, receipt: &Receipt) -> Result<Poll, Failure> {
        let reply =
            self.session.get(&self.account.submissions.below(&format!("{}?json", receipt.id))?)?;
        let state: State = self.session.json(&reply)?;
        let progress = match state.status_id {
            0 | 1 => "New".to_owned(),
            2 => "Waiting to compile".to_owned(),
            3 => "Compiling".to_owned(),
            4 => "Waiting to run".to_owned(),
            5 => format!("Running: {} done", count(state.testcase_index.unwrap_or(0), "case")),
            _ => return Ok(Poll::Judged(state.verdict(&self.session))),
        };
        Ok(Poll::Pending { progress, retry_after: retry_after(&reply) })
    }

    fn submissions_page(&self) -> String {
        self.account.submissions.bare()
    }
}

#[derive(Deserialize)]
struct State {
    status_id: u32,
    testcase_index: Option<u32>,
    row_html: Option<String>,
    feedback_html: Option<String>,
}

impl State {
    const ACCEPTED: u32 = 16;

    fn verdict(&self, session: &Session) -> SiteVerdict {
        let unknown = format!("Unknown status {}", self.status_id);
        let name = match self.status_id {
            6 => "Judge Error",
            8 => "Compile Error",
            9 => "Run-Time Error",
            10 => "Memory Limit Exceeded",
            11 => "Output Limit Exceeded",
            12 => "Time Limit Exceeded",
            13 => "Illegal Function",
            14 => "Wrong Answer",
            Self::ACCEPTED => "Accepted",
            _ => &unknown,
        };
        let read = |html: &Option<String>, marker| {
            Some(session.masked(&html::element(html.as_ref()?, marker)?))
        };
        // A problem with scores has `Accepted (35)` there.
        let score = read(&self.row_html, "data-type=\"status\"")
            .and_then(|it| Some(format!(", score {}", it.split_once('(')?.1.split_once(')')?.0)));
        let time = read(&self.row_html, "data-type=\"cpu\"").map(|time| format!(" ({time})"));
        SiteVerdict {
            is_accepted: self.status_id == Self::ACCEPTED,
            verdict: [Some(name.to_owned()), score, time].into_iter().flatten().collect(),
            details: read(&self.feedback_html, "<pre"),
        }
    }
}
