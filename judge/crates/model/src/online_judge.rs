//! Rust's editions, and an online judge as `judge.toml` describes it.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};

use super::{Bytes, Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RustEdition {
    E2015 = 2015,
    E2018 = 2018,
    E2021 = 2021,
    E2024 = 2024,
}

impl fmt::Display for RustEdition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", *self as u16)
    }
}

impl FromStr for RustEdition {
    type Err = Error;

    fn from_str(year: &str) -> Result<Self> {
        let mut all = [Self::E2015, Self::E2018, Self::E2021, Self::E2024].into_iter();
        all.find(|edition| edition.to_string() == year).ok_or_else(|| {
            Error::new(format!("`{year}` is not an edition: use 2015, 2018, 2021 or 2024"))
        })
    }
}

/// How a file gets to an online judge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Route {
    Kattis,
    Domjudge,
    /// Through cph-submit, in the user's browser.
    Extension,
    /// Through the clipboard and the user.
    Paste,
}

/// What an online judge does with a source file.
#[derive(Debug, Clone)]
pub struct OnlineJudge {
    /// Empty for [`OnlineJudge::plain`].
    pub name: String,
    pub hosts: Vec<String>,
    pub route: Route,
    /// The front page of a site that is installed in many places. Its host counts as one of `hosts`.
    pub url: Option<String>,
    pub has_rust: bool,
    /// `None` is the edition that the solution is written in.
    pub edition: Option<RustEdition>,
    /// Of its compiler, such as `1.89`.
    pub rust_version: Option<String>,
    pub flags: Vec<String>,
    pub source_limit: Option<Bytes>,
    /// Package names.
    pub crates: Vec<String>,
    /// What the site calls each row of the language table, or an edition such as `rust-2024`.
    pub languages: BTreeMap<String, String>,
    /// For the compilers of languages other than Rust.
    pub language_flags: BTreeMap<String, Vec<String>>,
    /// The row of the language table that it runs a language by, if that is another: `pypy`.
    pub runs_as: BTreeMap<String, String>,
    /// The folders of C++ headers that it has, such as `atcoder`.
    pub headers: Vec<String>,
    /// The class that it starts every Java program with, from a file of that name.
    pub java_class: Option<String>,
}

impl OnlineJudge {
    /// For no online judge in particular: no crates and no limit.
    pub fn plain() -> Self {
        Self {
            name: String::new(),
            hosts: Vec::new(),
            route: Route::Paste,
            url: None,
            has_rust: true,
            edition: None,
            rust_version: None,
            flags: vec!["-O".to_owned()],
            source_limit: None,
            crates: Vec::new(),
            languages: BTreeMap::new(),
            language_flags: BTreeMap::new(),
            runs_as: BTreeMap::new(),
            headers: Vec::new(),
            java_class: None,
        }
    }

    pub fn is_plain(&self) -> bool {
        self.name.is_empty()
    }

    pub fn offers(&self, package: &str) -> bool {
        self.crates.iter().any(|it| it.replace('-', "_") == package.replace('-', "_"))
    }

    /// Refuses `text`, which the error calls `what`, if it is over the source limit.
    pub fn check_size(&self, what: &str, text: &[u8]) -> Result<()> {
        let (judge, size) = (&self.name, text.len() as u64);
        match self.source_limit {
            Some(Bytes(limit)) if size > limit => Err(Error::new(format!(
                "{what} has {size} bytes, and {judge} takes {limit}"
            ))
            .help(format!(
                "shorten it, or set `source-limit` under [judges.{judge}] in judge.toml"
            ))),
            _ => Ok(()),
        }
    }

    /// How many subdomains `url` lies below one of its hosts, if it does.
    pub fn distance(&self, url: &str) -> Option<usize> {
        domains(url).position(|domain| self.has_host(domain))
    }

    fn has_host(&self, host: &str) -> bool {
        let of_url = self.url.as_deref().and_then(|url| domains(url).next());
        self.hosts
            .iter()
            .map(String::as_str)
            .chain(of_url)
            .any(|own| own.eq_ignore_ascii_case(host))
    }

    pub fn overlay(self, row: OnlineJudgeSettings) -> Self {
        Self {
            name: self.name,
            hosts: row.hosts.unwrap_or(self.hosts),
            route: row.route.unwrap_or(self.route),
            url: row.url.or(self.url),
            has_rust: row.rust.unwrap_or(self.has_rust),
            edition: row.edition.or(self.edition),
            rust_version: row.rust_version.or(self.rust_version),
            flags: row.flags.unwrap_or(self.flags),
            source_limit: row.source_limit.or(self.source_limit),
            crates: row.crates.unwrap_or(self.crates),
            languages: self.languages.into_iter().chain(row.languages).collect(),
            language_flags: self.language_flags.into_iter().chain(row.language_flags).collect(),
            runs_as: self.runs_as.into_iter().chain(row.runs_as).collect(),
            headers: row.headers.unwrap_or(self.headers),
            java_class: row.java_class.or(self.java_class),
        }
    }
}

/// The host of `url`, and then each domain above it.
fn domains(url: &str) -> impl Iterator<Item = &str> {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().and_then(|rest| rest.split(':').next());
    std::iter::successors(host, |host| Some(host.split_once('.')?.1))
}

/// A row of the table of online judges. `judge.toml` changes a row key by key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct OnlineJudgeSettings {
    pub hosts: Option<Vec<String>>,
    pub route: Option<Route>,
    pub url: Option<String>,
    pub rust: Option<bool>,
    #[serde(default, deserialize_with = "parsed")]
    pub edition: Option<RustEdition>,
    pub rust_version: Option<String>,
    pub flags: Option<Vec<String>>,
    #[serde(default, deserialize_with = "parsed")]
    pub source_limit: Option<Bytes>,
    pub crates: Option<Vec<String>>,
    #[serde(default)]
    pub languages: BTreeMap<String, String>,
    #[serde(default)]
    pub language_flags: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    pub runs_as: BTreeMap<String, String>,
    pub headers: Option<Vec<String>>,
    pub java_class: Option<String>,
}

fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err = Error>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    crate::units::parsed(from).map(Some)
}
