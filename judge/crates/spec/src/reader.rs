//! An input as tokens, through a buffer of fixed size.

use std::io::{self, Read};

use judge_model::text::{BOM, clip};

const BUFFER: usize = 1 << 16;
/// More than the longest number.
const TOKEN: usize = 64;

pub struct Reader<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    at: usize,
    end: usize,
    /// How many bytes came before the buffer.
    dropped: usize,
    /// An offset that the reader may be sent back to.
    pub kept: Option<usize>,
    exhausted: bool,
    /// It ends the input early; the caller must look here before it believes the result.
    pub failure: Option<io::Error>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        Self {
            source,
            buffer: vec![0; 1024],
            at: 0,
            end: 0,
            dropped: 0,
            kept: None,
            exhausted: false,
            failure: None,
        }
    }

    pub fn offset(&self) -> usize {
        self.dropped + self.at
    }

    pub fn go_back(&mut self, offset: usize) {
        self.at = offset - self.dropped;
    }

    #[inline(always)]
    pub fn skip(&mut self, length: usize) {
        self.at += length;
    }

    /// What comes next: at least `length` bytes, unless the input ends.
    #[inline(always)]
    pub fn ahead(&mut self, length: usize) -> &[u8] {
        if self.end - self.at < length && !self.exhausted {
            self.fill(length);
        }
        &self.buffer[self.at..self.end]
    }

    fn fill(&mut self, length: usize) {
        let start = self.kept.map_or(self.at, |kept| kept - self.dropped);
        if start > 0 {
            self.buffer.copy_within(start..self.end, 0);
        }
        (self.at, self.end, self.dropped) =
            (self.at - start, self.end - start, self.dropped + start);
        // It starts small, as most inputs of a stress test are.
        let size = (2 * (self.at + length)).max(if self.dropped > 0 { BUFFER } else { 0 });
        self.buffer.resize(size.max(self.buffer.len()), 0);
        while self.end - self.at < length && !self.exhausted {
            match self.source.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.exhausted = true,
                Ok(count) => self.end += count,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => (self.failure, self.exhausted) = (Some(cause), true),
            }
        }
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = matches!(self.ahead(1), [next, ..] if *next == byte);
        self.at += found as usize;
        found
    }

    /// Whether the next token is `word`.
    pub fn is_next(&mut self, word: &[u8]) -> bool {
        let rest = self.ahead(word.len() + 1);
        rest.starts_with(word) && rest.get(word.len()).is_none_or(|&next| next <= b' ')
    }

    /// The next token, times ten to the power `decimals`, and its length: if it is a number in its
    /// plain form, with at most so many decimals.
    #[inline]
    pub fn number(&mut self, decimals: u32) -> Option<(i128, usize)> {
        let text = self.ahead(TOKEN);
        let first = matches!(text, [b'-', ..]) as usize;
        let (mut at, mut short) = (first, 0u64);
        while at < text.len() && at < first + 19 && text[at] >= b'0' && text[at] <= b'9' {
            short = short * 10 + (text[at] - b'0') as u64;
            at += 1;
        }
        if at == first || text[first] == b'0' && at > first + 1 {
            return None;
        }
        let mut value = short as i128;
        if decimals > 0 || at < text.len() && text[at] > b' ' {
            (value, at) = long_number(&text[..text.len().min(TOKEN)], value, at, decimals)?;
        }
        match first {
            0 => Some((value, at)),
            _ if value == 0 => None,
            _ => Some((-value, at)),
        }
    }

    /// What comes next, for a message.
    pub fn found(&mut self) -> String {
        let rest = self.ahead(TOKEN);
        let token = rest
            .split(|&byte| byte == b' ' || byte == b'\n' || byte == b'\r')
            .next()
            .unwrap_or(rest);
        let what = match rest {
            [] => "the end of the input",
            [b'\n', ..] => "the end of the line",
            [b'\r', ..] => "a carriage return (lines end in LF alone)",
            [b' ', ..] => "a space",
            [b'\t', ..] => "a tab",
            _ if rest.starts_with(BOM) => "a byte order mark",
            [b'0', b'0'..=b'9', ..] | [b'-', b'0', b'0'..=b'9', ..] => {
                return format!("`{}`, with a leading zero", clip(token, 40));
            }
            _ => return format!("`{}`", clip(token, 40)),
        };
        what.to_owned()
    }
}

/// Goes on from the digits before `at`, which make `value`.
fn long_number(
    text: &[u8],
    mut value: i128,
    mut at: usize,
    decimals: u32,
) -> Option<(i128, usize)> {
    let mut places = None;
    while let Some(&byte) = text.get(at).filter(|&&byte| byte > b' ') {
        match (byte, &mut places) {
            (b'.', None) => places = Some(0),
            (b'0'..=b'9', places) => {
                value = value.checked_mul(10)?.checked_add((byte - b'0').into())?;
                *places = places.map(|places| places + 1);
            }
            _ => return None,
        }
        at += 1;
    }
    let missing = decimals.checked_sub(places.unwrap_or(0)).filter(|_| places != Some(0))?;
    Some((value.checked_mul(10i128.pow(missing))?, at))
}
