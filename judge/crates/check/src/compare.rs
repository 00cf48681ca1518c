//! The comparers: one pass over two streams, in constant memory.
//!
//! A stream is gaps of whitespace and tokens in turn. The mode says when two gaps match; letter
//! case and tolerance say when two tokens do.

use std::io::{self, Read};

use judge_model::text::is_space;
use judge_model::{Comparison, Dialect, Mode};

use super::content::Content;
use super::cursor::Cursor;
use super::number;
use super::skim::{self, is_blank};

/// A token longer than this is compared as text, never as a number.
const PIECE: usize = 1 << 13;

/// The first place where the output is wrong, as offsets into the two streams.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mismatch {
    pub output: u64,
    pub answer: u64,
    /// How many bytes after those offsets are still the same, when two tokens differ.
    pub shared: u64,
}

/// The part of `content` that is compared, which offsets count from.
pub fn view<'a>(content: Content<'a>, rules: &Comparison) -> io::Result<Content<'a>> {
    let bom_counts = rules.mode == Mode::Exact || rules.dialect == Dialect::Kattis;
    if bom_counts { Ok(content) } else { content.without_bom() }
}

/// Not generic, or it would be compiled in the caller's crate, which is not optimised.
pub fn first_mismatch(
    output: Content,
    answer: Content,
    rules: &Comparison,
) -> io::Result<Option<Mismatch>> {
    // Where both are the same file, only the last tokens need be read.
    let shared = output.shared_with(answer);
    let from = shared.saturating_sub(PIECE as u64);
    let last = answer.after(from).head((shared - from) as usize)?;
    let known = match skim::whole_tokens(&last, &last, Mode::Exact) {
        (0, _) => 0,
        (whole, _) => from + whole as u64,
    };
    let found =
        Comparer::new(&mut output.after(known), &mut answer.after(known), rules, PIECE).run()?;
    Ok(found.map(|at| Mismatch { output: at.output + known, answer: at.answer + known, ..at }))
}

struct Comparer<'a> {
    output: Cursor<'a>,
    answer: Cursor<'a>,
    rules: &'a Comparison,
    piece: usize,
}

impl<'a> Comparer<'a> {
    fn new(
        output: &'a mut dyn Read,
        answer: &'a mut dyn Read,
        rules: &'a Comparison,
        piece: usize,
    ) -> Self {
        Self {
            output: Cursor::new(output, piece),
            answer: Cursor::new(answer, piece),
            rules,
            piece,
        }
    }

    fn run(&mut self) -> io::Result<Option<Mismatch>> {
        loop {
            self.skip_matching()?;
            let mismatch = match self.rules.mode {
                Mode::Exact => self.exact_gap()?,
                Mode::Lines => self.lines_gap()?,
                Mode::Tokens => self.any_gap()?,
            };
            match (mismatch, self.output.peek()?, self.answer.peek()?) {
                (Some(mismatch), ..) => return Ok(Some(mismatch)),
                (None, None, None) => return Ok(None),
                (None, Some(_), Some(_)) => {}
                (None, ..) => return Ok(Some(self.here())),
            }
            if let Some(mismatch) = self.token()? {
                return Ok(Some(mismatch));
            }
        }
    }

    fn here(&self) -> Mismatch {
        Mismatch { output: self.output.offset(), answer: self.answer.offset(), shared: 0 }
    }

    fn advance(&mut self, count: usize) {
        self.output.advance(count);
        self.answer.advance(count);
    }

    fn skip_matching(&mut self) -> io::Result<()> {
        let (output, answer) = (self.output.ahead()?, self.answer.ahead()?);
        let (ours, theirs) = skim::whole_tokens(output, answer, self.rules.mode);
        self.output.advance(ours);
        self.answer.advance(theirs);
        Ok(())
    }

    /// Moves over equal bytes of one kind, and says whether either side has more of that kind.
    fn skip_equal(&mut self, kind: fn(u8) -> bool) -> io::Result<bool> {
        loop {
            let next =
                [self.output.peek()?, self.answer.peek()?].map(|byte| byte.filter(|&b| kind(b)));
            match next {
                [None, None] => return Ok(false),
                [output, answer] if output == answer => self.advance(1),
                _ => return Ok(true),
            }
        }
    }

    fn exact_gap(&mut self) -> io::Result<Option<Mismatch>> {
        Ok(self.skip_equal(is_space)?.then(|| self.here()))
    }

    fn any_gap(&mut self) -> io::Result<Option<Mismatch>> {
        self.output.skip(is_space)?;
        self.answer.skip(is_space)?;
        Ok(None)
    }

    fn lines_gap(&mut self) -> io::Result<Option<Mismatch>> {
        loop {
            let uneven = self.skip_equal(is_blank)?.then(|| self.here());
            match (self.output.skip(is_blank)?, self.answer.skip(is_blank)?) {
                (Some(b'\n'), Some(b'\n')) => self.advance(1),
                (Some(b'\n') | None, _) | (_, Some(b'\n') | None) => {
                    // Only blank lines at the very end are free. If just one side is at its
                    // end, the caller finds that out.
                    let parted = self.here();
                    let more = [self.output.skip(is_space)?, self.answer.skip(is_space)?];
                    return Ok(more.iter().all(Option::is_some).then_some(parted));
                }
                _ => return Ok(uneven),
            }
        }
    }

    fn token(&mut self) -> io::Result<Option<Mismatch>> {
        let start = self.here();
        let mut passed = 0;
        loop {
            let (output, answer) = (self.output.token()?, self.answer.token()?);
            let sizes = (output.len(), answer.len());
            let last = sizes.0 < self.piece && sizes.1 < self.piece;
            let close = |tolerance| number::close(output, answer, tolerance, self.rules.dialect);
            let matches = output == answer
                || (last && passed == 0 && self.rules.tolerance.is_some_and(close))
                || (self.rules.ignore_case
                    && same_but_for_case(output, answer, self.rules.dialect));
            if !matches {
                let same = |(a, b): &(&u8, &u8)| {
                    a == b || (self.rules.ignore_case && a.eq_ignore_ascii_case(b))
                };
                let shared = passed + output.iter().zip(answer).take_while(same).count() as u64;
                return Ok(Some(Mismatch { shared, ..start }));
            }
            self.output.advance(sizes.0);
            self.answer.advance(sizes.1);
            passed += sizes.0 as u64;
            if last {
                return Ok(None);
            }
        }
    }
}

fn same_but_for_case(output: &[u8], answer: &[u8], dialect: Dialect) -> bool {
    // In GBK and Shift JIS, the second byte of a character can look like an ASCII letter.
    let hides_a_character = || {
        let differs_after_high_byte =
            |at: usize| answer[at - 1] >= 0x80 && output[at] != answer[at];
        (1..answer.len()).any(differs_after_high_byte) && str::from_utf8(answer).is_err()
    };
    output.eq_ignore_ascii_case(answer) && (dialect == Dialect::Kattis || !hides_a_character())
}

#[cfg(test)]
#[path = "compare_tests.rs"]
mod tests;
