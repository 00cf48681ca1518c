//! Reads tokens from a stream, tolerating a BOM, CRLF, blank lines and a missing last newline.

use std::any::type_name;
use std::fmt::Display;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::{self, FromStr};

use super::grid::Grid;
use super::{quote, Error, Result};

const BOM: &[u8] = b"\xEF\xBB\xBF";
const BUFFER_SIZE: usize = 1 << 16;

/// A reader of tokens, which are the runs of bytes between ASCII whitespace.
///
/// It waits for no more than the byte that ends a token, so it serves interactive problems too.
///
/// ```
/// use solutions::input::Input;
///
/// let mut input = Input::new("3 apples\r\n10 20 30".as_bytes());
/// let count = input.read_in("the count", 1..=100)?;
/// assert_eq!(input.read::<String>()?, "apples");
/// assert_eq!(input.read_vec::<u32>(count)?, [10, 20, 30]);
/// assert!(input.at_end()?);
/// # Ok::<(), solutions::Error>(())
/// ```
pub struct Input {
    source: Box<dyn Read>,
    buffer: Vec<u8>,
    /// The unread bytes are `buffer[start..end]`.
    start: usize,
    end: usize,
    started: bool,
    ended: bool,
    line: usize,
    token: Vec<u8>,
}

impl Input {
    /// Reads from `source`, which needs no buffer of its own.
    pub fn new(source: impl Read + 'static) -> Input {
        Input {
            source: Box::new(source),
            buffer: vec![0; BUFFER_SIZE],
            start: 0,
            end: 0,
            started: false,
            ended: false,
            line: 1,
            token: Vec::new(),
        }
    }

    /// Reads from a file, as a checker or an interactor does.
    pub fn open(path: impl AsRef<Path>) -> Result<Input> {
        let path = path.as_ref();
        File::open(path)
            .map(Input::new)
            .map_err(|error| Error::new(format!("cannot open {}: {error}", path.display())))
    }

    /// Parses the next token as a number, a `String`, a `char` or any other `FromStr` type.
    pub fn read<T: FromStr>(&mut self) -> Result<T> {
        self.next_token()?;
        self.parsed_token().ok_or_else(|| {
            let name = type_name::<T>().rsplit("::").next().unwrap_or_default();
            self.unexpected(format!("a value of type {name}"))
        })
    }

    /// Reads a value that must lie in `range`. An error calls it `name`.
    pub fn read_in<T>(&mut self, name: &str, range: RangeInclusive<T>) -> Result<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.next_token()?;
        match self.parsed_token() {
            Some(value) if range.contains(&value) => Ok(value),
            _ => Err(self.unexpected(format!("{name} from {} to {}", range.start(), range.end()))),
        }
    }

    /// Reads `count` values.
    pub fn read_vec<T: FromStr>(&mut self, count: usize) -> Result<Vec<T>> {
        (0..count).map(|_| self.read()).collect()
    }

    /// Reads a grid with one ASCII character a cell, with or without spaces between the cells.
    ///
    /// `cell` gives a character's meaning, or `None` if it has none.
    ///
    /// ```
    /// use solutions::{grid::Pos, input::Input};
    ///
    /// let mut input = Input::new("011\n1 0 9\n".as_bytes());
    /// let heights = input.read_grid(2, 3, |symbol| symbol.to_digit(10))?;
    /// assert_eq!(heights[Pos::new(1, 2)], 9);
    /// # Ok::<(), solutions::Error>(())
    /// ```
    pub fn read_grid<T>(
        &mut self,
        rows: usize,
        cols: usize,
        mut cell: impl FnMut(char) -> Option<T>,
    ) -> Result<Grid<T>> {
        let mut cells = Vec::new();
        for row in 1..=rows {
            let mut missing = cols;
            while missing > 0 {
                self.next_token()?;
                // A token that runs past the end of the row shows a row of the wrong length.
                if self.token.is_empty() || self.token.len() > missing {
                    return Err(self.unexpected(format!("{cols} cells in row {row}")));
                }
                for &byte in &self.token {
                    let symbol = Some(char::from(byte)).filter(char::is_ascii);
                    match symbol.and_then(&mut cell) {
                        Some(value) => cells.push(value),
                        None => return Err(self.error(format!("{} is no cell", quote(&[byte])))),
                    }
                }
                missing -= self.token.len();
            }
        }
        Ok(Grid::from_cells(rows, cols, cells))
    }

    /// Skips whitespace, blank lines included, then reads up to the end of that line.
    /// Whitespace at its end is dropped.
    pub fn read_line(&mut self) -> Result<String> {
        self.read_until(|byte| byte == b'\n')?;
        match str::from_utf8(&self.token) {
            Ok(line) if !line.is_empty() => Ok(line.trim_end().to_string()),
            _ => Err(self.unexpected("a line of UTF-8 text")),
        }
    }

    /// Whether only whitespace is left. Waits for the next token or the end of input.
    pub fn at_end(&mut self) -> Result<bool> {
        while self.fill()? {
            match self.buffer[self.start] {
                b'\n' => self.line += 1,
                byte if byte.is_ascii_whitespace() => {}
                _ => return Ok(false),
            }
            self.start += 1;
        }
        Ok(true)
    }

    /// Fails if a token is left.
    pub fn expect_end(&mut self) -> Result<()> {
        self.next_token()?;
        if self.token.is_empty() {
            Ok(())
        } else {
            Err(self.unexpected("the end of input"))
        }
    }

    /// An error that names the current line, for a rule that the caller checks itself.
    pub fn error(&self, message: impl Display) -> Error {
        Error::new(format!("line {}: {message}", self.line))
    }

    fn unexpected(&self, expected: impl Display) -> Error {
        if self.token.is_empty() {
            self.error(format!("expected {expected}, found the end of input"))
        } else {
            self.error(format!("expected {expected}, found {}", quote(&self.token)))
        }
    }

    fn parsed_token<T: FromStr>(&self) -> Option<T> {
        let text = str::from_utf8(&self.token).ok()?;
        if text.is_empty() {
            None
        } else {
            text.parse().ok()
        }
    }

    /// Moves the next token into `self.token`, which is left empty at the end of input.
    fn next_token(&mut self) -> Result<()> {
        self.read_until(|byte| byte.is_ascii_whitespace())
    }

    fn read_until(&mut self, is_delimiter: impl Fn(u8) -> bool) -> Result<()> {
        self.token.clear();
        self.at_end()?;
        while self.fill()? {
            let unread = &self.buffer[self.start..self.end];
            let delimiter = unread.iter().position(|&byte| is_delimiter(byte));
            let length = delimiter.unwrap_or(unread.len());
            self.token.extend_from_slice(&unread[..length]);
            self.start += length;
            if delimiter.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Makes an unread byte available, or says that there is none.
    #[inline]
    fn fill(&mut self) -> Result<bool> {
        while self.start == self.end && !self.ended {
            self.refill()?;
        }
        Ok(self.start < self.end)
    }

    fn refill(&mut self) -> Result<()> {
        self.start = 0;
        self.end = 0;
        self.read_more()?;
        if !self.started {
            self.started = true;
            // A pipe may deliver the BOM in pieces.
            while !self.ended && self.end < BOM.len() && BOM.starts_with(&self.buffer[..self.end]) {
                self.read_more()?;
            }
            if self.buffer[..self.end].starts_with(BOM) {
                self.start = BOM.len();
            }
        }
        Ok(())
    }

    fn read_more(&mut self) -> Result<()> {
        match self.source.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.ended = true,
            Ok(count) => self.end += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(self.error(format!("cannot read: {error}"))),
        }
        Ok(())
    }
}
