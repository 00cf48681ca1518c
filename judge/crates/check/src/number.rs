//! Numbers in an output, and when two are close enough.

use judge_model::{Dialect, Tolerance};

/// A finite decimal number. Rust's parser also takes `inf` and `nan`, which are not.
pub fn parse(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn is_integer(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").or(token.strip_prefix(b"+")).unwrap_or(token);
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}

/// For two tokens that differ as text.
pub fn close(output: &[u8], answer: &[u8], tolerance: Tolerance, dialect: Dialect) -> bool {
    if dialect == Dialect::Ours && is_integer(answer) && is_integer(output) {
        // Rounding a tiny negative number prints `-0`.
        return matches!((output, answer), (b"-0", b"0") | (b"0", b"-0"));
    }
    let (Some(output), Some(answer)) = (parse(output), parse(answer)) else { return false };
    let allowed = tolerance.absolute.max(tolerance.relative * answer.abs());
    // Reading each number rounds it, which must not push an error of exactly E over the bound.
    let rounding = match dialect {
        Dialect::Ours => f64::EPSILON * output.abs().max(answer.abs()) + f64::EPSILON * allowed,
        Dialect::Kattis => 0.0,
    };
    (output - answer).abs() <= allowed + rounding
}
