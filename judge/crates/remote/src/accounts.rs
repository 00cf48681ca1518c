//! Reads the files in which users keep their credentials. No error quotes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_model::{FileContext, ini, text};

/// The value of each `(section, key)`, with keys in lower case.
pub type Ini = BTreeMap<(String, String), String>;

pub fn in_home(name: &str) -> PathBuf {
    std::env::home_dir().unwrap_or_else(|| "~".into()).join(name)
}

pub fn read(path: &Path) -> judge_model::Result<String> {
    text::of_file(path, &std::fs::read(path).on("read", path)?)
}

/// INI as Python reads it. The error is the number of a line that is not valid.
pub fn ini(text: &str) -> Result<Ini, usize> {
    let entry = |ini::Setting { section, key, value, line }: ini::Setting| {
        Ok(((section.ok_or(line)?.to_owned(), key.to_lowercase()), value.replace("%%", "%")))
    };
    ini::settings(text, &[':', '='])?.into_iter().map(entry).collect()
}

/// The login and the password for `host`. The `default` entry is never taken: a workspace can name
/// any host, and would get that password. Of a host's entries the last counts, as in Python.
pub fn netrc(text: &str, host: &str) -> Option<(String, String)> {
    let (mut rest, mut is_ours) = (text, false);
    let (mut login, mut password) = (None, None);
    while let Some(keyword) = word(&mut rest) {
        match keyword.as_str() {
            "machine" | "default" => {
                let name = if keyword == "machine" { word(&mut rest) } else { None };
                is_ours = name.is_some_and(|name| name.eq_ignore_ascii_case(host));
                if is_ours {
                    (login, password) = (None, None);
                }
            }
            "login" | "user" if is_ours => login = word(&mut rest),
            "password" if is_ours => password = word(&mut rest),
            "login" | "user" | "password" | "account" => _ = word(&mut rest),
            // A macro runs to the next blank line.
            "macdef" => {
                let ends = ["\n\n", "\n\r\n"].into_iter().filter_map(|blank| rest.find(blank));
                rest = &rest[ends.min().unwrap_or(rest.len())..];
            }
            _ if keyword.starts_with('#') => rest = &rest[rest.find('\n').unwrap_or(rest.len())..],
            _ => {}
        }
    }
    login.zip(password)
}

/// Takes one word from `rest`. It may be in double quotes, and `\` escapes the next character.
fn word(rest: &mut &str) -> Option<String> {
    *rest = rest.trim_start();
    let is_quoted = rest.chars().next()? == '"';
    let mut characters = rest[usize::from(is_quoted)..].chars();
    let mut word = String::new();
    while is_quoted || !characters.as_str().starts_with(char::is_whitespace) {
        match characters.next() {
            None => break,
            Some('"') if is_quoted => break,
            Some('\\') => word.extend(characters.next()),
            Some(character) => word.push(character),
        }
    }
    *rest = characters.as_str();
    Some(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_password_reads_back_and_only_for_its_own_host() {
        let parts = ["a", " ", "\"", "\\", "#", "é", "machine", "default", ":", "=", "%"];
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..2000 {
            let inner: String = (0..5).map(|_| parts[random.usize(..parts.len())]).collect();
            let password = format!("#{inner}.");
            let quoted = password.replace('\\', "\\\\").replace('"', "\\\"");
            let text = format!(
                "# machine ours login no password no\nmachine other login x password \"{quoted}\"\n\
                 macdef init\nmachine ours login no password no\n\n\
                 machine OURS\r\n\tlogin me\r\n\tpassword \"{quoted}\"\r\ndefault login y password z"
            );
            assert_eq!(netrc(&text, "ours"), Some(("me".to_owned(), password.clone())));
            assert_eq!(netrc(&text, "absent"), None);

            let text = format!("; note\n[user]\r\nToken = {}\n", password.replace('%', "%%"));
            assert_eq!(ini(&text).unwrap()[&("user".to_owned(), "token".to_owned())], password);
        }
        assert_eq!(ini("[user]\n\nsecret\n"), Err(3));
    }
}
