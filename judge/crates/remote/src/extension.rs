//! What the cph-submit browser extension asks for, and what it is given to submit.

use judge_model::{Error, Result};
use serde_json::json;

use super::client::Overview;
use super::server::Request;
use super::{Destination, SourceFile, judges};

/// The extension asks here, and cannot be told otherwise.
pub const PORT: u16 = 27121;
pub const NOTHING: &str = r#"{"empty":true}"#;

/// No web page can add that header without asking first, and the server never says yes.
pub fn is_poll(request: &Request) -> bool {
    request.method == "GET"
        && request.path == "/getSubmit"
        && request.header("cph-submit") == Some("true")
}

pub struct Parcel {
    pub json: String,
    pub overview: Overview,
}

impl Parcel {
    pub fn new(to: &Destination, file: &SourceFile) -> Result<Self> {
        // Given an address that it does not know, the extension would still submit, on Codeforces.
        let (url, name) = to.page.as_deref().and_then(judges::for_extension).ok_or_else(|| {
            Error::new(format!(
                "the `url` of `{}` is not a problem's page on {}",
                to.id, to.judge.name
            ))
            .help("set it in problem.toml, or use --paste")
        })?;
        let language = to.required_language(file)?;
        let language: u32 = language.parse().map_err(|_| {
            Error::new(format!("`{language}` is not the number of a language on Codeforces"))
                .help("cph-submit goes by those numbers, such as 75 for Rust 2021")
        })?;
        let source = str::from_utf8(&file.content).map_err(|_| {
            Error::new("the file is not UTF-8, which cph-submit needs").help("save it as UTF-8")
        })?;
        let json = json!({
            "empty": false,
            "url": url,
            "problemName": name,
            "sourceCode": source,
            "languageId": language,
        });
        let overview = vec![
            ("To", "cph-submit in your browser, which submits it at once".to_owned()),
            ("Problem", url),
            ("Language", format!("{} (number {language})", file.language)),
        ];
        Ok(Self { json: json.to_string(), overview })
    }
}
