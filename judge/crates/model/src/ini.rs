//! The lines of an INI file. What a value means differs between the programs that write one.

pub struct Setting<'a> {
    /// `None` above the first `[section]`.
    pub section: Option<&'a str>,
    pub key: &'a str,
    pub value: &'a str,
    pub line: usize,
}

/// Each key ends at the first of `separators`. The error is the number of a line that has none.
pub fn settings<'a>(text: &'a str, separators: &[char]) -> Result<Vec<Setting<'a>>, usize> {
    let (mut settings, mut section) = (Vec::new(), None);
    for (text, line) in text.lines().map(str::trim).zip(1_usize..) {
        if let Some(rest) = text.strip_prefix('[') {
            section = rest.split(']').next();
        } else if !text.is_empty() && !text.starts_with(['#', ';']) {
            let (key, value) = text.split_once(separators).ok_or(line)?;
            settings.push(Setting { section, key: key.trim(), value: value.trim(), line });
        }
    }
    Ok(settings)
}
