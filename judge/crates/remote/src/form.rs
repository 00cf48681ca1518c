//! The bodies of POST requests.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use ring::digest::{SHA256, digest};

use super::SourceFile;

pub struct Form {
    pub media_type: String,
    pub bytes: Vec<u8>,
}

/// As one value of a form or a query, or one part of a path.
pub fn encode(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, RESERVED).to_string()
}

impl Form {
    pub fn encoded(fields: &[(&str, &str)]) -> Self {
        let pairs = fields.iter().map(|(name, value)| format!("{name}={}", encode(value)));
        let bytes = pairs.collect::<Vec<_>>().join("&").into_bytes();
        Self { media_type: "application/x-www-form-urlencoded".to_owned(), bytes }
    }

    /// `fields`, and then `file` as the field `part`.
    pub fn multipart(fields: &[(&str, &str)], part: &str, file: &SourceFile) -> Self {
        // No file holds its own hash.
        let boundary = digest(&SHA256, file.content.as_ref()).as_ref()[..12]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>();
        let head =
            |name| format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"");
        let mut text = String::new();
        for (name, value) in fields {
            text += &format!("{}\r\n\r\n{value}\r\n", head(*name));
        }
        text += &format!(
            "{}; filename=\"{}\"\r\nContent-Type: application/octet-stream\r\n\r\n",
            head(part),
            file.name()
        );
        let end = format!("\r\n--{boundary}--\r\n");
        Self {
            media_type: format!("multipart/form-data; boundary={boundary}"),
            bytes: [text.as_bytes(), &file.content, end.as_bytes()].concat(),
        }
    }
}
