//! Says what kind of mistake a mismatch is, and which setting would accept it.

use std::io;

use judge_model::text::{self, BOM, is_space};
use judge_model::{Comparison, Difference, Mode, Tolerance};

use super::compare::{Mismatch, first_mismatch, view};
use super::content::Content;
use super::{number, window};

/// One line: where the output goes wrong, and how.
pub fn headline(
    output: Content,
    answer: Content,
    at: Mismatch,
    place: &Difference,
) -> io::Result<String> {
    let expected = describe(answer.after(at.answer), at.shared, "answer")?;
    let found = describe(output.after(at.output), at.shared, "output")?;
    let place = format!("line {}, column {}", place.line, place.column);
    let has_token = |content: Content| Ok::<_, io::Error>(!token(content)?.is_empty());
    Ok(if output.size() == 0 {
        format!("no output: expected {expected}")
    } else if at.output == output.size() && has_token(answer.after(at.answer))? {
        format!("the output ends early, at {place}: expected {expected}")
    } else if at.answer == answer.size() && has_token(output.after(at.output))? {
        format!("the output runs on, at {place}: extra {found} after the end of the answer")
    } else {
        format!("{place}: expected {expected}, found {found}")
    })
}

fn token(content: Content) -> io::Result<Vec<u8>> {
    let mut bytes = content.head(512)?;
    bytes.truncate(bytes.iter().position(|&byte| is_space(byte)).unwrap_or(bytes.len()));
    Ok(bytes)
}

/// Names what starts `content`. Of a long token, it quotes the part around `shared`.
fn describe(content: Content, shared: u64, whose: &str) -> io::Result<String> {
    let name = match content.head(1)?.first() {
        None => return Ok(format!("the end of the {whose}")),
        Some(b'\n') => "the end of the line",
        Some(b'\r') => "a carriage return",
        Some(b' ') => "a space",
        Some(b'\t') => "a tab",
        Some(&byte) if is_space(byte) => "whitespace",
        Some(_) => {
            let skipped = if shared > 24 { shared - 12 } else { 0 };
            let bytes = token(content.after(skipped))?;
            let partial =
                bytes.iter().take_while(|&&byte| skipped > 0 && byte & 0xC0 == 0x80).count();
            let cut = if skipped > 0 { "…" } else { "" };
            return Ok(format!("`{cut}{}`", text::clip(&bytes[partial..], 40)));
        }
    };
    Ok(name.to_owned())
}

/// Each hint stops reading as soon as it is ruled out, so a wholly wrong output costs little.
/// `place` follows a setting that is advised. With the hints comes the tolerance that would do.
pub fn hints(
    output: Content,
    answer: Content,
    at: Mismatch,
    rules: &Comparison,
    place: &str,
) -> io::Result<(Vec<String>, Option<f64>)> {
    let only = |hint: String| Ok((vec![hint], None));
    let accepts = |other: Comparison| {
        // Under other rules than `exact`, the one BOM that is free has gone already.
        let viewed = |content| {
            if rules.mode == Mode::Exact { view(content, &other) } else { Ok(content) }
        };
        Ok::<_, io::Error>(first_mismatch(viewed(output)?, viewed(answer)?, &other)?.is_none())
    };
    let allowed = |what: &str, setting: &str| {
        format!("{what}; if the problem allows that, set {setting}{place}")
    };
    let (lines, tokens) =
        (Comparison { mode: Mode::Lines, ..*rules }, Comparison { mode: Mode::Tokens, ..*rules });

    if rules.mode == Mode::Exact && accepts(lines)? {
        return only(allowed(invisible_difference(output, answer)?, "`compare = \"lines\"`"));
    }
    if rules.mode != Mode::Tokens && accepts(tokens)? {
        let start = answer.head(1 << 14)?;
        if start.trim_ascii_end().contains(&b'\r') && !start.contains(&b'\n') {
            return only("the answer file ends its lines with CR alone; save it with LF".into());
        }
        return only(allowed("only whitespace differs", "`compare = \"tokens\"`"));
    }
    if !rules.ignore_case && accepts(Comparison { ignore_case: true, ..*rules })? {
        return only(allowed("only letter case differs", "`ignore-case = true`"));
    }
    if !rules.ignore_case && accepts(Comparison { ignore_case: true, ..tokens })? {
        let both = "`compare = \"tokens\"` and `ignore-case = true`";
        return only(allowed("only whitespace and letter case differ", both));
    }
    if reordered(output, answer)? {
        return only(
            "the output has the same lines in another order; if any order is right, \
             the problem needs a checker"
                .to_owned(),
        );
    }

    let (mut hints, mut tolerance) = (Vec::new(), None);
    let (found, expected) = (token(output.after(at.output))?, token(answer.after(at.answer))?);
    if let Some((hint, error)) = numeric_error(&found, &expected) {
        hints.push(hint);
        let powers = [1e-12, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2];
        for power in powers.into_iter().filter(|power| error <= power * 1.001) {
            if accepts(Comparison { tolerance: Some(Tolerance::both(power)), ..*rules })? {
                let setting = tolerance_line(*tolerance.insert(power));
                hints.push(allowed(&format!("every number is within {power:e}"), &setting));
                break;
            }
        }
    }
    hints.extend(encoding_trouble(&found, &expected, answer)?.map(str::to_owned));

    let rests =
        (window::next_line(output.after(at.output))?, window::next_line(answer.after(at.answer))?);
    let in_both = at.output < output.size() && at.answer < answer.size();
    if in_both && first_mismatch(rests.0, rests.1, rules)?.is_none() {
        let total = window::place(answer, answer.size() - 1)?.line;
        if total > 5 {
            hints.push(format!("this is the only wrong line of {total}"));
        }
    }
    Ok((hints, tolerance))
}

pub fn tolerance_line(tolerance: f64) -> String {
    format!("`float-tolerance = {tolerance:e}`")
}

fn invisible_difference(output: Content, answer: Content) -> io::Result<&'static str> {
    let (output, answer) = (output.head(1 << 16)?, answer.head(1 << 16)?);
    Ok(match (output.contains(&b'\r'), answer.contains(&b'\r')) {
        _ if answer.starts_with(BOM) != output.starts_with(BOM) => {
            "only one side starts with a BOM"
        }
        (false, true) => "the answer file has CRLF line ends, and the output has not",
        (true, false) => "the output has CRLF line ends, and the answer file has not",
        _ => "only whitespace at the ends of lines, or the last newline, differs",
    })
}

/// By how much a number is off, and the least tolerance that would cover that.
fn numeric_error(found: &[u8], expected: &[u8]) -> Option<(String, f64)> {
    if number::is_integer(found) && number::is_integer(expected) {
        let integer = |token| str::from_utf8(token).ok()?.parse::<i128>().ok();
        let off = integer(found)?.checked_sub(integer(expected)?)?;
        let hint = match off {
            0 => "the number is right, but is written differently".to_owned(),
            _ if off % (1 << 32) == 0 => {
                format!("the number is off by {off}, a multiple of 2^32: an overflow?")
            }
            _ => format!("the number is off by {off}"),
        };
        return Some((hint, f64::INFINITY));
    }
    let (found, expected) = (number::parse(found)?, number::parse(expected)?);
    let off = (found - expected).abs();
    let hint = match off {
        0.0 if expected.abs() >= 1e15 => "the first 15 digits are right".to_owned(),
        0.0 => "the number is right, but is written differently".to_owned(),
        _ if expected == 0.0 => format!("the number is off by {off:.1e}"),
        _ => {
            format!("the number is off by {off:.1e} (relative error {:.1e})", off / expected.abs())
        }
    };
    Some((hint, off / expected.abs().max(1.0)))
}

fn encoding_trouble(
    found: &[u8],
    expected: &[u8],
    answer: Content,
) -> io::Result<Option<&'static str>> {
    let is_utf8 = |token| !str::from_utf8(token).is_err_and(|error| error.error_len().is_some());
    let legacy = |token: &[u8]| !token.is_ascii() && str::from_utf8(token).is_err();
    Ok(if answer.size() == 0 {
        Some("the answer file is empty")
    } else if expected.starts_with(BOM) {
        Some("the answer file holds a second BOM; remove it")
    } else if answer.head(2)?.contains(&0) {
        Some("the answer file looks like UTF-16 without a BOM; save it as UTF-8")
    } else if legacy(expected) && expected.len() < 512 && is_utf8(found) {
        Some(
            "the answer file is not in UTF-8 (GBK, perhaps) and bytes are compared; save it as UTF-8",
        )
    } else if !is_utf8(found) && is_utf8(expected) {
        Some("the output is not valid UTF-8")
    } else {
        None
    })
}

fn reordered(output: Content, answer: Content) -> io::Result<bool> {
    // Line ends can account for little of a difference in size, and a sum of bytes is quick.
    let sizes_agree = output.size().abs_diff(answer.size()) <= output.size().max(answer.size()) / 2;
    Ok(sizes_agree
        && byte_sum(output)? == byte_sum(answer)?
        && line_sum(output)? == line_sum(answer)?)
}

fn byte_sum(content: Content) -> io::Result<u8> {
    let mut sum = 0u8;
    content.scan(u64::MAX, |bytes| {
        sum = bytes.iter().fold(sum, |sum, &byte| sum.wrapping_add(byte.saturating_sub(b' ')));
        true
    })?;
    Ok(sum)
}

/// A hash of the lines that does not depend on their order, or on what ends them.
fn line_sum(content: Content) -> io::Result<u64> {
    let (mut sum, mut line, mut trimmed) = (0u64, 0u64, 0u64);
    let mixed =
        |hash: u64| (hash ^ (hash >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(32);
    content.scan(u64::MAX, |bytes| {
        for &byte in bytes {
            line = (line ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            if byte == b'\n' {
                (sum, line, trimmed) = (sum.wrapping_add(mixed(trimmed)), 0, 0);
            } else if !is_space(byte) {
                trimmed = line;
            }
        }
        true
    })?;
    Ok(sum.wrapping_add(mixed(trimmed)))
}
