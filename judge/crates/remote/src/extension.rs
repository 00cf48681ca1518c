//! What the cph-submit browser extension asks for, and what it is given to submit.

use judge_model::{Error, Result};
use serde_json::json;

use super::client::Overview;
use super::server::Request;
use super::{Destination, SourceFile, judges};

/// The extension asks here, and cannot be told otherwise.
pub const PORT: u16 = 27121;
pub const NOTHING: &str = r#"{"empty":true}"#;
/// The numbers that it knows on CSES. It sends a file with any other as C++.
const ON_CSES: [u32; 28] = [
    2, 3, 4, 7, 12, 20, 31, 34, 36, 40, 41, 42, 43, 50, 51, 52, 54, 55, 59, 60, 61, 67, 70, 75, 87,
    89, 91, 98,
];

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
        let is_cses = url.starts_with("https://cses.fi/");
        if is_cses && !ON_CSES.contains(&language) {
            return Err(Error::new(format!("cph-submit has no language {language} on CSES"))
                .help("give another --language, or use --paste"));
        }
        if file.content.is_empty() {
            return Err(Error::new("the file is empty, and cph-submit would drop it"));
        }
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
        let version = if is_cses { " 1.9.0 or later" } else { "" };
        let overview = vec![
            ("To", format!("cph-submit{version} in your browser, which submits it at once")),
            ("Problem", url),
            ("Language", format!("{} (number {language})", file.language)),
        ];
        Ok(Self { json: json.to_string(), overview })
    }
}
