//! Reads a stream as whitespace and tokens, through a buffer of fixed size.

use std::io::{self, Read};

use judge_model::text::is_space;

pub struct Cursor<'a> {
    reader: &'a mut dyn Read,
    buffer: Vec<u8>,
    /// The unread bytes are `buffer[start..end]`.
    start: usize,
    end: usize,
    /// How many bytes of the stream came before the buffer.
    before: u64,
    exhausted: bool,
    piece: usize,
}

impl<'a> Cursor<'a> {
    /// A token longer than `piece` comes in pieces of that size.
    pub fn new(reader: &'a mut dyn Read, piece: usize) -> Self {
        Self {
            reader,
            buffer: vec![0; piece * 8],
            start: 0,
            end: 0,
            before: 0,
            exhausted: false,
            piece,
        }
    }

    pub fn offset(&self) -> u64 {
        self.before + self.start as u64
    }

    pub fn advance(&mut self, count: usize) {
        self.start += count;
    }

    /// The next bytes: a piece or more, unless the stream ends sooner.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.end - self.start < self.piece && !self.exhausted {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.before += self.start as u64;
        (self.start, self.end) = (0, self.end - self.start);
        while self.end < self.piece && !self.exhausted {
            let count = self.reader.read(&mut self.buffer[self.end..])?;
            self.end += count;
            self.exhausted = count == 0;
        }
        Ok(())
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    /// Moves past the bytes that are `unwanted`, and returns the next.
    #[inline]
    pub fn skip(&mut self, unwanted: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            match self.peek()? {
                Some(byte) if unwanted(byte) => self.advance(1),
                next => return Ok(next),
            }
        }
    }

    /// The token here, or a piece of it.
    #[inline]
    pub fn token(&mut self) -> io::Result<&[u8]> {
        let piece = self.piece;
        let ahead = self.ahead()?;
        let ahead = &ahead[..ahead.len().min(piece)];
        Ok(&ahead[..ahead.iter().position(|&byte| is_space(byte)).unwrap_or(ahead.len())])
    }
}
