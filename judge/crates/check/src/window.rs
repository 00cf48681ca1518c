//! The few lines around a mismatch, as a diff. Its cost does not grow with what lies after them.

use std::io;

use judge_model::text::{self, WIDTH};
use judge_model::{Comparison, DiffLine, Difference, Mode, Side};
use similar::DiffTag;
use similar::algorithms::{Capture, Replace, lcs};

use super::compare::{Mismatch, first_mismatch};
use super::content::Content;

/// Lines shown before the mismatch, and lines that the diff looks at from there on.
const CONTEXT: usize = 2;
const WINDOW: usize = 16;
/// Lines shown from the mismatch on.
const SHOWN: usize = 6;

/// The line that holds an offset.
pub struct Place {
    pub line: u64,
    pub start: u64,
}

pub fn place(content: Content, offset: u64) -> io::Result<Place> {
    let (mut place, mut passed) = (Place { line: 1, start: 0 }, 0);
    content.scan(offset, |bytes| {
        place.line += memchr::memchr_iter(b'\n', bytes).count() as u64;
        place.start =
            memchr::memrchr(b'\n', bytes).map_or(place.start, |at| passed + at as u64 + 1);
        passed += bytes.len() as u64;
        true
    })?;
    Ok(place)
}

/// What follows the line that `content` starts in.
pub fn next_line(content: Content) -> io::Result<Content> {
    let mut passed = 0;
    content.scan(u64::MAX, |bytes| {
        let end = memchr::memchr(b'\n', bytes);
        passed += end.map_or(bytes.len(), |at| at + 1) as u64;
        end.is_none()
    })?;
    Ok(content.after(passed))
}

pub fn difference(
    output: Content,
    answer: Content,
    at: Mismatch,
    rules: &Comparison,
) -> io::Result<Difference> {
    let (ours, theirs) = (
        Excerpt::new(output, at.output + at.shared)?,
        Excerpt::new(answer, at.answer + at.shared)?,
    );
    let mut column = 1;
    output.after(ours.place.start).scan(at.output + at.shared - ours.place.start, |bytes| {
        column += bytes.iter().filter(|&&byte| !continues_character(byte)).count() as u64;
        true
    })?;
    // A difference in the middle of a character belongs to that character.
    if output
        .after(at.output + at.shared)
        .head(1)?
        .first()
        .copied()
        .is_some_and(continues_character)
    {
        column = (column - 1).max(1);
    }

    let mut diff = Vec::new();
    let reach = ours.place.start.min(4096);
    let before = output.after(ours.place.start - reach).head(reach as usize)?;
    // The first line within reach may be cut, unless it starts the output.
    let whole: Vec<&[u8]> = before
        .split_inclusive(|&byte| byte == b'\n')
        .skip(usize::from(reach < ours.place.start))
        .collect();
    for (line, bytes) in (1..ours.place.line).rev().zip(whole.iter().rev()).take(CONTEXT) {
        diff.insert(0, DiffLine { side: Side::Both, line, text: visible(bytes, rules) });
    }

    let rows = align(&ours.lines, &theirs.lines, rules)?;
    let changed = rows.iter().take(SHOWN).rposition(|row| row.0 != Side::Both).unwrap_or(0);
    for (side, index) in rows.into_iter().take((changed + 1 + CONTEXT).min(SHOWN)) {
        let excerpt = if side == Side::Answer { &theirs } else { &ours };
        let cut = if index == 0 && excerpt.cut { "…" } else { "" };
        let text = format!("{cut}{}", visible(&excerpt.lines[index], rules));
        diff.push(DiffLine { side, line: excerpt.place.line + index as u64, text });
    }
    Ok(Difference { line: ours.place.line, column, diff })
}

/// Every line of both, or `None` if either is too long. Lines are paired by their numbers.
pub fn whole_diff(
    output: Content,
    answer: Content,
    rules: &Comparison,
) -> io::Result<Option<Vec<DiffLine>>> {
    const MOST: usize = 16 << 20;
    if output.size().max(answer.size()) > MOST as u64 {
        return Ok(None);
    }
    let (output, answer, mut diff) = (output.head(MOST)?, answer.head(MOST)?, Vec::new());
    let (mut output, mut answer) = (text::lines(&output), text::lines(&answer));
    for line in 1.. {
        let sides = match (answer.next(), output.next()) {
            (None, None) => break,
            (Some(a), Some(b)) if first_mismatch(b.into(), a.into(), rules)?.is_none() => {
                [(Side::Both, Some(b)), (Side::Both, None)]
            }
            (a, b) => [(Side::Answer, a), (Side::Output, b)],
        };
        let row = |(side, bytes): (Side, Option<&[u8]>)| {
            Some(DiffLine { side, line, text: text::escape(bytes?) })
        };
        diff.extend(sides.into_iter().filter_map(row));
    }
    Ok(Some(diff))
}

fn continues_character(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// The starts of the lines from a mismatch on.
struct Excerpt {
    place: Place,
    lines: Vec<Vec<u8>>,
    /// The first line is long, and starts shortly before the mismatch.
    cut: bool,
}

impl Excerpt {
    fn new(content: Content, offset: u64) -> io::Result<Self> {
        let place = place(content, offset)?;
        let cut = offset - place.start > WIDTH as u64 * 2 / 3;
        let mut rest = content.after(if cut { offset - WIDTH as u64 / 3 } else { place.start });
        if cut {
            rest = rest.after(
                rest.head(3)?.into_iter().take_while(|&byte| continues_character(byte)).count()
                    as u64,
            );
        }
        let mut lines = Vec::new();
        while lines.len() < WINDOW && rest.size() > 0 {
            let mut line = rest.head(WIDTH * 4 + 4)?;
            rest = match memchr::memchr(b'\n', &line) {
                Some(end) => {
                    line.truncate(end + 1);
                    rest.after(end as u64 + 1)
                }
                None => next_line(rest)?,
            };
            lines.push(line);
        }
        Ok(Self { place, lines, cut })
    }
}

/// Pairs up the lines that the comparison accepts, and interleaves the others.
fn align(
    output: &[Vec<u8>],
    answer: &[Vec<u8>],
    rules: &Comparison,
) -> io::Result<Vec<(Side, usize)>> {
    // A line's key is the first answer line that it matches.
    let keys = |lines: &[Vec<u8>]| -> io::Result<Vec<usize>> {
        let key = |line: &Vec<u8>| {
            for (index, other) in answer.iter().enumerate() {
                let loose =
                    rules.tolerance.is_some() || rules.ignore_case || rules.mode == Mode::Tokens;
                let same = match rules.mode {
                    _ if loose => {
                        first_mismatch(line[..].into(), other[..].into(), rules)?.is_none()
                    }
                    Mode::Exact => line == other,
                    _ => line.trim_ascii_end() == other.trim_ascii_end(),
                };
                if same {
                    return Ok(index);
                }
            }
            Ok(usize::MAX)
        };
        lines.iter().map(key).collect()
    };
    let (old, new) = (keys(answer)?, keys(output)?);
    // Among repeated lines such as YES and NO, a diff would call one wrong line a shift.
    let wrong = old.iter().zip(&new).filter(|(old, new)| old != new).count();
    let mut rows = Vec::new();
    if old.len() == new.len() && wrong <= 1 {
        for (index, (old, new)) in old.iter().zip(&new).enumerate() {
            let sides: &[Side] =
                if old == new { &[Side::Both] } else { &[Side::Answer, Side::Output] };
            rows.extend(sides.iter().map(|&side| (side, index)));
        }
        return Ok(rows);
    }
    // The window is small, and the crate's faster algorithms would double the time to build this one.
    let mut changes = Replace::new(Capture::new());
    let Ok(()) = lcs::diff_deadline_raw(&mut changes, &old, 0..old.len(), &new, 0..new.len(), None);
    for change in changes.into_inner().into_ops() {
        let (tag, mut old, mut new) = change.as_tag_tuple();
        while tag != DiffTag::Equal && !(old.is_empty() && new.is_empty()) {
            rows.extend(old.next().map(|index| (Side::Answer, index)));
            rows.extend(new.next().map(|index| (Side::Output, index)));
        }
        rows.extend(new.map(|index| (Side::Both, index)));
    }
    Ok(rows)
}

/// Where every byte counts, what ends a line is made visible.
fn visible(line: &[u8], rules: &Comparison) -> String {
    if rules.mode != Mode::Exact {
        return text::clip(line.trim_ascii_end(), WIDTH);
    }
    let mut shown = text::clip(line.strip_suffix(b"\n").unwrap_or(line), WIDTH);
    let spaces = shown.len() - shown.trim_end_matches(' ').len();
    shown.replace_range(shown.len() - spaces.., &"␣".repeat(spaces));
    if !line.ends_with(b"\n") && !shown.ends_with('…') {
        shown.push_str(" (no line break)");
    }
    shown
}
