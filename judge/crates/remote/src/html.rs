//! The words in a site's HTML, for a message. Nothing is decided by them.

/// A whole page, and not a fragment or text with a `<br />` in it.
pub fn is_page(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    ["<!doctype", "<html", "<body", "<title"].iter().any(|tag| text.contains(tag))
}

/// The text in the first element whose opening tag holds `marker`.
pub fn element(html: &str, marker: &str) -> Option<String> {
    let lower = html.to_ascii_lowercase();
    let marked = lower.find(marker)? + marker.len();
    let tag = &lower[lower[..marked].rfind('<')? + 1..];
    let name = tag.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
    let start = marked + lower[marked..].find('>')? + 1;
    let end = start + lower[start..].find(&format!("</{name}"))?;
    Some(text(&html[start..end])).filter(|text| !text.is_empty())
}

/// Without tags, and with entities decoded.
pub fn text(html: &str) -> String {
    let (mut text, mut rest) = (String::new(), html);
    while let Some((before, (tag, after))) =
        rest.split_once('<').and_then(|(before, rest)| Some((before, rest.split_once('>')?)))
    {
        text += before;
        if tag.starts_with("br") {
            text.push('\n');
        }
        rest = after;
    }
    decode(&(text + rest)).trim().to_owned()
}

fn decode(text: &str) -> String {
    let mut parts = text.split('&');
    let mut decoded = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest))) {
            Some((character, rest)) => decoded.extend([character].into_iter().chain(rest.chars())),
            None => decoded.extend(["&", part]),
        }
    }
    decoded
}

fn entity(name: &str) -> Option<char> {
    let number = match name {
        "amp" => return Some('&'),
        "lt" => return Some('<'),
        "gt" => return Some('>'),
        "quot" => return Some('"'),
        "apos" => return Some('\''),
        "nbsp" => return Some(' '),
        _ => name.strip_prefix('#')?,
    };
    char::from_u32(match number.strip_prefix(['x', 'X']) {
        Some(hex) => u32::from_str_radix(hex, 16).ok()?,
        None => number.parse().ok()?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_text_comes_back_and_broken_markup_does_no_harm() {
        let parts = ["<", ">", "&", ";", "#", "x", "6", "é", "İ", "<pre", "</pre>", "&lt;", "'"];
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..3000 {
            let raw: String = (0..12).map(|_| parts[random.usize(..parts.len())]).collect();
            let escaped = raw.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&#x27;");
            let page = format!("<p>İ</p><PRE class=x><b>{escaped}</b></PRE>");
            assert_eq!(element(&page, "<pre").as_ref(), Some(&raw));
            assert!(element(&raw, "<pre").is_none_or(|text| text.len() < raw.len()));
        }
    }
}
