//! Sources that have become one text, and how that text is brought within the source limit.

use std::cmp::Reverse;

use judge_model::{Bytes, Error, OnlineJudge, Result, Warnings};

const LARGEST_PARTS: usize = 8;

#[derive(Default)]
pub struct Joined {
    pub content: Vec<u8>,
    /// What was inlined.
    pub parts: Vec<Part>,
    pub warnings: Warnings,
}

/// A header or a module, without those inside it.
pub struct Part {
    pub name: String,
    pub size: usize,
    /// What pulled it in.
    pub cause: String,
}

/// What `join` makes: minified if that is asked for, or if it is too large for `judge` otherwise.
pub fn fitted(
    judge: &OnlineJudge,
    minify: bool,
    join: impl Fn(bool) -> Result<Joined>,
) -> Result<Joined> {
    let joined = join(minify)?;
    if minify || judge.check_size("", &joined.content).is_ok() { Ok(joined) } else { join(true) }
}

/// The refusal of `content`, which it calls `what`, if that is over the source limit.
pub fn too_large(
    judge: &OnlineJudge,
    what: &str,
    content: &[u8],
    parts: impl FnOnce() -> Vec<Part>,
) -> Option<Error> {
    let mut error = judge.check_size(what, content).err()?;
    let mut parts = parts();
    if !parts.is_empty() {
        let size = content.len().saturating_sub(parts.iter().map(|part| part.size).sum());
        let cause = "the solution, and any licence notices".to_owned();
        parts.push(Part { name: "the rest".to_owned(), size, cause });
        parts.sort_by_key(|part| Reverse(part.size));
        error.message += ". Its largest parts, minified:";
        for Part { name, size, cause } in parts.iter().take(LARGEST_PARTS) {
            error.message += &format!("\n{:>12}  {name}: {cause}", Bytes(*size as u64).to_string());
        }
    }
    Some(error)
}
