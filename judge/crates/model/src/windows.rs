//! Windows's rules for the names of files and the words of commands.

use crate::error::{Error, Result};

/// An error on Windows, where `what` has no form.
pub fn refuse(what: impl std::fmt::Display) -> Result<()> {
    let error = || Error::new(format!("{what} cannot run on Windows")).help("run the judge in WSL");
    if cfg!(windows) { Err(error()) } else { Ok(()) }
}

/// Whether a file of this name would be a device, as `con` and `AUX.in` are.
pub fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ').to_lowercase();
    let number = stem.strip_prefix("com").or(stem.strip_prefix("lpt")).unwrap_or_default();
    ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&stem.as_str())
        || matches!(number.parse(), Ok('0'..='9' | '¹' | '²' | '³'))
}

/// Why no file can have this name, if the system is Windows and none can.
pub fn name_fault(name: &str) -> Option<&'static str> {
    fault(name).filter(|_| cfg!(windows))
}

fn fault(name: &str) -> Option<&'static str> {
    if is_device(name) {
        Some("Windows keeps that name for a device")
    } else if name.contains(['<', '>', ':', '"', '|', '?', '*']) {
        Some("on Windows a name holds none of < > : \" | ? *")
    } else {
        name.ends_with(['.', ' ']).then_some("on Windows a name does not end in a dot or a space")
    }
}

/// The words of a command. Quotes of either kind group, and a backslash is a part of a path unless
/// a double quote follows it. `None` if a quote is left open.
pub(crate) fn words(command: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut open) = (Vec::new(), None::<String>, None);
    let mut rest = command.chars().peekable();
    while let Some(next) = rest.next() {
        match (open, next) {
            (None | Some('"'), '\\') if rest.next_if_eq(&'"').is_some() => {
                word.get_or_insert_default().push('"');
            }
            (None, '"' | '\'') => (open, word) = (Some(next), Some(word.unwrap_or_default())),
            (None, _) if next.is_ascii_whitespace() => words.extend(word.take()),
            _ if open == Some(next) => open = None,
            _ => word.get_or_insert_default().push(next),
        }
    }
    words.extend(word);
    open.is_none().then_some(words)
}

/// One word for both cmd and PowerShell. Where they cannot agree, it is for PowerShell.
pub(crate) fn quote(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=+:".contains(c)) {
        return word.to_owned();
    }
    // In double quotes PowerShell gives these a meaning, and it takes curly quotes for straight.
    if word.contains(['$', '`', '“', '”', '„']) {
        let doubled = |c| std::iter::repeat_n(c, 1 + usize::from("'‘’‚‛".contains(c)));
        return format!("'{}'", String::from_iter(word.chars().flat_map(doubled)));
    }
    // Backslashes before a quote count half.
    let part = |part: &str| format!("\"{part}{}\"", &part[part.trim_end_matches('\\').len()..]);
    word.split('"').map(part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_one_with_any_extension_and_in_any_case() {
        for name in ["con", "AUX.in", "nul .tar.gz", "Com1", "lpt².out", "a:b", "C:", "end.", "a?"]
        {
            assert!(fault(name).is_some(), "{name}");
        }
        for name in ["console", "com10", "com", "my.con", "a b.in", ".hidden", "é"] {
            assert_eq!(fault(name), None, "{name}");
        }
    }

    #[test]
    fn a_backslash_in_a_command_is_a_part_of_a_path() {
        let found = words(r#".\a.exe "C:\My Files\O'Hara" \\host\x 'say "hi"' -DS=\"s\" """#);
        let expected =
            [r".\a.exe", r"C:\My Files\O'Hara", r"\\host\x", "say \"hi\"", "-DS=\"s\"", ""];
        assert_eq!(found.unwrap(), expected);
        assert_eq!(words("a \"b"), None);
    }

    #[test]
    fn a_word_is_quoted_only_as_far_as_the_shells_need() {
        for (word, quoted) in [
            ("C:/a/b.cpp", "C:/a/b.cpp"),
            ("", r#""""#),
            ("a,b", r#""a,b""#),
            (r"my tests\", r#""my tests\\""#),
            (r#"py "a b.py""#, r#""py ""a b.py""""#),
            ("it's $5", "'it''s $5'"),
        ] {
            assert_eq!(quote(word), quoted);
        }
    }
}
