//! Talks to an online judge as one user: decides where the user's secrets may go, keeps them out
//! of messages, and puts into words whatever is not a success.

use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use judge_model::text::clip;
use judge_model::{Error, Result, Time};
use serde::de::DeserializeOwned;
use ureq::http::{Response, StatusCode};

use super::form::{Form, encode};
use super::html;
use super::transport::{NoReply, Transport};
use super::url::Url;

const MOST_REDIRECTS: usize = 5;
/// A shorter cookie is a setting, and hiding every `1` or `en` would spoil the messages.
const SHORTEST_SECRET_COOKIE: usize = 8;

pub type Reply = Response<String>;

/// A request that did not succeed.
pub struct Failure {
    pub error: Error,
    pub fate: Fate,
    pub retry_after: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// The site did nothing, and would do nothing again.
    Refused,
    /// The site did nothing this time.
    Postponed,
    /// The site may have acted on it.
    Unknown,
}

impl Failure {
    pub fn new(fate: Fate, error: Error) -> Self {
        Self { error, fate, retry_after: None }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(Fate::Refused, error)
    }
}

pub struct Session {
    transport: Transport,
    /// Every request goes to this scheme, host and port.
    site: Url,
    user_agent: &'static str,
    authorization: Option<String>,
    cookies: BTreeMap<String, String>,
    secrets: Vec<String>,
    /// Ends any request that is still waiting.
    pub deadline: Option<Instant>,
}

impl Session {
    pub fn new(site: &Url, user_agent: &'static str) -> Result<Self> {
        if !site.is_https() && !site.is_loopback() {
            return Err(Error::new(format!(
                "{site} is plain http, where others could read your password"
            ))
            .help("use its https address, or a tunnel from localhost (`ssh -L`)"));
        }
        Ok(Self {
            transport: Transport::new()?,
            site: site.clone(),
            user_agent,
            authorization: None,
            cookies: BTreeMap::new(),
            secrets: Vec::new(),
            deadline: None,
        })
    }

    /// Keeps `secret` out of messages, should the site echo it.
    pub fn hide(&mut self, secret: &str) {
        self.secrets.extend([secret.to_owned(), encode(secret)]);
        self.secrets.retain(|secret| !secret.is_empty());
        self.secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    }

    pub fn authorize(&mut self, user: &str, password: &str) {
        let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
        self.hide(password);
        self.hide(&encoded);
        self.authorization = Some(format!("Basic {encoded}"));
    }

    /// All text from the site passes through here before it is shown.
    pub fn masked(&self, text: &str) -> String {
        self.secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "***"))
    }

    /// Follows redirects within the site.
    pub fn get(&mut self, url: &Url) -> Result<Reply, Failure> {
        let mut url = url.clone();
        let mut reply = self.request(&url, None)?;
        for _ in 0..MOST_REDIRECTS {
            let next = location(&reply).and_then(|location| url.resolve(location));
            let Some(next) = next.filter(|next| next.has_origin_of(&self.site)) else { break };
            url = next;
            reply = self.request(&url, None)?;
        }
        Ok(reply)
    }

    /// Follows no redirect, which could repeat what the form does.
    pub fn post(&mut self, url: &Url, form: Form) -> Result<Reply, Failure> {
        self.request(url, Some(form))
    }

    fn request(&mut self, url: &Url, form: Option<Form>) -> Result<Reply, Failure> {
        assert!(url.has_origin_of(&self.site), "a client keeps to the site of its session");
        let mut headers = vec![("User-Agent", self.user_agent.to_owned())];
        headers.extend(self.authorization.clone().map(|value| ("Authorization", value)));
        if !self.cookies.is_empty() {
            let pairs = self.cookies.iter().map(|(name, value)| format!("{name}={value}"));
            headers.push(("Cookie", pairs.collect::<Vec<_>>().join("; ")));
        }
        let reply = self.transport.exchange(url, headers, form, self.deadline);
        let reply = reply.map_err(|no_reply| self.unanswered(&no_reply))?;
        for cookie in reply.headers().get_all("set-cookie") {
            let pair = cookie.to_str().ok().and_then(|it| it.split(';').next()?.split_once('='));
            let Some((name, value)) = pair else { continue };
            self.cookies.insert(name.trim().to_owned(), value.trim().to_owned());
            if value.len() >= SHORTEST_SECRET_COOKIE {
                self.hide(value.trim());
            }
        }
        Ok(reply)
    }

    /// The body of a success.
    pub fn json<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T, Failure> {
        let body = reply.status().is_success().then(|| serde_json::from_str(reply.body()).ok());
        body.flatten().ok_or_else(|| self.unexpected(reply))
    }

    fn unanswered(&self, no_reply: &NoReply) -> Failure {
        let cause = self.masked(&no_reply.cause);
        let help = match no_reply.is_untrusted {
            true => "if the site has a certificate authority of its own, name it in SSL_CERT_FILE",
            false => "check the address, the network and any proxy in HTTPS_PROXY",
        };
        let error = Error::new(format!("no reply from {}: {cause}", self.site.at(""))).help(help);
        Failure::new(if no_reply.may_have_sent { Fate::Unknown } else { Fate::Postponed }, error)
    }

    /// Explains a reply that the client has no better words for.
    pub fn unexpected(&self, reply: &Reply) -> Failure {
        let (site, status, retry_after) = (self.site.at(""), reply.status(), retry_after(reply));
        let later = match retry_after {
            Some(wait) => format!("it asks you to wait {}", Time(wait)),
            None => "try again later".to_owned(),
        };
        let said = self.said(reply);
        let mut fate = if status.is_client_error() { Fate::Refused } else { Fate::Unknown };
        let error = if status == StatusCode::TOO_MANY_REQUESTS {
            fate = Fate::Postponed;
            Error::new(format!("{site} has a rate limit, and you are over it {said}")).help(later)
        } else if let Some(location) = location(reply) {
            // Its query may carry a session.
            let target = self.masked(location.split(['?', '#']).next().unwrap_or_default());
            let target = clip(target.as_bytes(), 200);
            Error::new(format!("{site} redirects to {target}, and your credentials do not follow"))
                .help("if the site has moved, change its address in your settings")
        } else {
            let what = match html::is_page(reply.body()) {
                true => "sent an HTML page instead of an answer",
                false if status.is_success() => "sent an answer that makes no sense",
                false => "reports an error",
            };
            let check = "check the address; a login page or a firewall may be in the way";
            let help = if status.is_server_error() { later } else { check.to_owned() };
            Error::new(format!("{site} {what} {said}")).help(help)
        };
        Failure { error, fate, retry_after }
    }

    /// The status and the gist of the body, such as `(HTTP 400: No such problem)`.
    pub fn said(&self, reply: &Reply) -> String {
        let body = reply.body();
        let gist = match serde_json::from_str::<serde_json::Value>(body) {
            Ok(json) => json["message"].as_str().map(str::to_owned),
            Err(_) if html::is_page(body) => html::element(body, "<title"),
            // Masked first too: a secret may hold what reads as markup.
            Err(_) => Some(html::text(&self.masked(body))),
        };
        let gist = self.masked(&gist.unwrap_or_default());
        let gist = clip(gist.split_whitespace().collect::<Vec<_>>().join(" ").as_bytes(), 300);
        let joint = if gist.is_empty() { "" } else { ": " };
        format!("(HTTP {}{joint}{gist})", reply.status().as_u16())
    }
}

fn header<'a>(reply: &'a Reply, name: &str) -> Option<&'a str> {
    reply.headers().get(name)?.to_str().ok().map(str::trim)
}

fn location(reply: &Reply) -> Option<&str> {
    header(reply, "location").filter(|_| reply.status().is_redirection())
}

/// By the site's own clock, if it gives one.
pub fn sent_at(reply: &Reply) -> SystemTime {
    let date = header(reply, "date").and_then(|date| httpdate::parse_http_date(date).ok());
    date.unwrap_or_else(SystemTime::now)
}

/// A number of seconds, or a date.
pub fn retry_after(reply: &Reply) -> Option<Duration> {
    let value = header(reply, "retry-after")?;
    value
        .parse()
        .map(Duration::from_secs)
        .ok()
        .or_else(|| httpdate::parse_http_date(value).ok()?.duration_since(sent_at(reply)).ok())
}
