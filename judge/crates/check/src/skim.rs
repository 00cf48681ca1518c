//! The fast paths: how far two pieces of text surely match, found with no look at their tokens.

use judge_model::Mode;
use judge_model::text::is_space;

/// How much of each side matches, from and to a place where neither is inside a token.
pub fn whole_tokens(output: &[u8], answer: &[u8], mode: Mode) -> (usize, usize) {
    let (ours, theirs, same) = match mode {
        Mode::Exact => skim(output, answer, |_, _, _| None),
        Mode::Lines => skim(output, answer, line_ends),
        Mode::Tokens => skim(output, answer, gaps),
    };
    let token_ends = |pair: &[u8]| is_space(pair[1]) && !is_space(pair[0]);
    let whole = output[ours..][..same].windows(2).rposition(token_ends).map_or(0, |last| last + 1);
    (ours + whole, theirs + whole)
}

/// How much of each side is the same but for blanks at the ends of lines.
pub fn but_for_line_ends(output: &[u8], answer: &[u8]) -> (usize, usize) {
    let (ours, theirs, same) = skim(output, answer, line_ends);
    (ours + same, theirs + same)
}

pub fn is_blank(byte: u8) -> bool {
    byte != b'\n' && is_space(byte)
}

/// Moves over equal bytes. Where they end, `free` is given them and the rest of each side, and says
/// how much whitespace to skip. Returns where the last skip ended, and how many equal bytes follow.
fn skim(
    output: &[u8],
    answer: &[u8],
    free: impl Fn(&[u8], &[u8], &[u8]) -> Option<(usize, usize)>,
) -> (usize, usize, usize) {
    let (mut ours, mut theirs) = (output, answer);
    loop {
        let (same, rest) = ours.split_at(common_prefix(ours, theirs));
        let other = &theirs[same.len()..];
        let Some(skipped) = free(same, rest, other) else {
            return (output.len() - ours.len(), answer.len() - theirs.len(), same.len());
        };
        (ours, theirs) = (&rest[skipped.0..], &other[skipped.1..]);
    }
}

#[inline(always)]
fn line_ends(_same: &[u8], output: &[u8], answer: &[u8]) -> Option<(usize, usize)> {
    let end = |rest: &[u8]| match rest {
        [b'\n', ..] => Some(1),
        [b' ' | b'\r', b'\n', ..] => Some(2),
        _ => {
            let at = rest.iter().position(|&byte| !is_blank(byte))?;
            (rest[at] == b'\n').then_some(at + 1)
        }
    };
    Some((end(output)?, end(answer)?))
}

#[inline(always)]
fn gaps(same: &[u8], output: &[u8], answer: &[u8]) -> Option<(usize, usize)> {
    let gap = |rest: &[u8]| rest.iter().position(|&byte| !is_space(byte));
    let (ours, theirs) = (gap(output)?, gap(answer)?);
    let in_token = same.last().is_some_and(|&byte| !is_space(byte));
    let parted = if in_token { ours > 0 && theirs > 0 } else { ours + theirs > 0 };
    parted.then_some((ours, theirs))
}

/// Compares a block at a time, so that a short line costs no branch on its length.
#[inline(always)]
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let mut at = 0;
    while let (Some(a), Some(b)) = (a[at..].first_chunk(), b[at..].first_chunk()) {
        let different = u128::from_le_bytes(*a) ^ u128::from_le_bytes(*b);
        if different != 0 {
            return at + different.trailing_zeros() as usize / 8;
        }
        at += a.len();
    }
    at + a[at..].iter().zip(&b[at..]).take_while(|(a, b)| a == b).count()
}
