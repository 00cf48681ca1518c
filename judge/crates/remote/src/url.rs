//! A web address, in the parts that decide where a request or a secret may go.

use std::fmt;
use std::net::IpAddr;

use judge_model::{Error, Result};
use ureq::http::Uri;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Url(Uri);

impl Url {
    /// Only http and https, and with no `user:password@`, so that a `Url` may always be printed.
    pub fn parse(text: &str) -> Option<Self> {
        let uri: Uri = text.trim().parse().ok()?;
        let is_web = matches!(uri.scheme_str()?, "http" | "https");
        (is_web && !uri.authority()?.as_str().contains('@')).then_some(Self(uri))
    }

    /// In lower case, and without the brackets of an IPv6 address.
    pub fn host(&self) -> String {
        self.0.host().unwrap_or_default().trim_matches(['[', ']']).to_ascii_lowercase()
    }

    pub fn is_https(&self) -> bool {
        self.0.scheme_str() == Some("https")
    }

    /// Whether the scheme, the host and the port are all the same.
    pub fn has_origin_of(&self, other: &Self) -> bool {
        let origin = |url: &Self| {
            let usual = if url.is_https() { 443 } else { 80 };
            (url.is_https(), url.host(), url.0.port_u16().unwrap_or(usual))
        };
        origin(self) == origin(other)
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.host();
        host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    }

    /// The parts of the path that are not empty.
    pub fn segments(&self) -> Vec<&str> {
        self.0.path().split('/').filter(|segment| !segment.is_empty()).collect()
    }

    /// The part of the path that follows `segment`.
    pub fn after(&self, segment: &str) -> Option<&str> {
        self.segments().windows(2).find(|pair| pair[0] == segment).map(|pair| pair[1])
    }

    /// The same site, with `path` in place of this path and query.
    pub fn at(&self, path: &str) -> String {
        let authority = self.0.authority().map_or("", |authority| authority.as_str());
        format!("{}://{authority}{path}", self.0.scheme_str().unwrap_or_default())
    }

    /// Without its query, and without a `/` at the end.
    pub fn bare(&self) -> String {
        self.at(self.0.path().trim_end_matches('/'))
    }

    /// With `rest`, which is encoded already, added to the path.
    pub fn below(&self, rest: &str) -> Result<Self> {
        Self::parse(&format!("{}/{rest}", self.bare()))
            .ok_or_else(|| Error::new(format!("no valid address follows from {self}")))
    }

    /// Where a redirect leads, if it gives a whole address or a whole path.
    pub fn resolve(&self, location: &str) -> Option<Self> {
        let is_path = location.starts_with('/') && !location.starts_with("//");
        Self::parse(&if is_path { self.at(location) } else { location.to_owned() })
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        let mut pairs = self.0.query()?.split('&').filter_map(|pair| pair.split_once('='));
        pairs.find(|(key, _)| *key == name).map(|(_, value)| value)
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
