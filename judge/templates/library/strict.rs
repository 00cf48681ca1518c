//! Reads an input byte for byte, for validators: every space and newline must be asked for.

use std::collections::BTreeMap;
use std::env;
use std::fmt::Display;
use std::fs::OpenOptions;
use std::io::{self, Read, Write};
use std::ops::RangeInclusive;
use std::str::{self, FromStr};

use super::grid::Grid;
use super::{quote, Error, Result};

/// Runs a validator on stdin, then requires the end of input.
///
/// An invalid input ends the process with the reason on stderr and exit status 1.
///
/// If the input is valid and `JUDGE_BOUNDS` names a file, a line for each named value is appended
/// to it: the name, the two bounds, and for each bound 1 if a value reached it or else 0, with tabs
/// between them.
///
/// ```no_run
/// solutions::strict::validate(|input| {
///     input.int("n", 1..=100)?;
///     input.newline()
/// });
/// ```
pub fn validate(check: impl FnOnce(&mut Strict) -> Result<()>) {
    let mut bytes = Vec::new();
    if let Err(error) = io::stdin().read_to_end(&mut bytes) {
        Error::new(format!("cannot read the input: {error}")).exit();
    }
    let mut input = Strict::new(bytes);
    let report = env::var_os("JUDGE_BOUNDS").filter(|path| !path.is_empty());
    input.bounds = report.as_ref().map(|_| BTreeMap::new());
    if let Err(error) = check(&mut input).and_then(|()| input.expect_end()) {
        error.exit();
    }
    if let (Some(path), Some(bounds)) = (report, input.bounds) {
        let lines: String = bounds.iter().map(|(name, it)| it.line(name)).collect();
        let file = OpenOptions::new().create(true).append(true).open(path);
        // Only a warning: any other exit status would call the input invalid.
        if let Err(error) = file.and_then(|mut file| file.write_all(lines.as_bytes())) {
            let _ = writeln!(io::stderr(), "warning: cannot write JUDGE_BOUNDS: {error}");
        }
    }
}

/// The widest bounds that one name was read with, and whether a value was at its own bound.
struct Bounds {
    low: String,
    high: String,
    reached_low: bool,
    reached_high: bool,
}

impl Bounds {
    fn line(&self, name: &str) -> String {
        let name = name.replace(char::is_control, " ");
        let (low, high) = (u8::from(self.reached_low), u8::from(self.reached_high));
        format!("{name}\t{}\t{}\t{low}\t{high}\n", self.low, self.high)
    }
}

/// A reader that skips nothing. Its errors give the line and the column.
///
/// ```
/// let mut input = solutions::strict::Strict::new("2 07\n");
/// assert_eq!(input.int("a", 1..=9)?, 2);
/// input.space()?;
/// assert!(input.int("b", 1..=9).is_err());
/// # Ok::<(), solutions::Error>(())
/// ```
pub struct Strict {
    bytes: Vec<u8>,
    offset: usize,
    /// By name, if anyone has asked for them.
    bounds: Option<BTreeMap<String, Bounds>>,
}

impl Strict {
    /// Reads from `bytes`.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Strict {
        Strict {
            bytes: bytes.into(),
            offset: 0,
            bounds: None,
        }
    }

    /// Reads an integer in `range`, with no `+`, no leading zero and no `-0`.
    pub fn int<T>(&mut self, name: &str, range: RangeInclusive<T>) -> Result<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        let text = str::from_utf8(self.token()).unwrap_or_default();
        let (low, high) = (range.start(), range.end());
        match text.parse::<T>() {
            Ok(value) if !range.contains(&value) => {}
            Ok(value) if value.to_string() == text => {
                self.offset += text.len();
                self.note(name, &value, &range);
                return Ok(value);
            }
            Ok(value) => return Err(self.unexpected(format!("{name} written as `{value}`"))),
            Err(_) => {}
        }
        Err(self.unexpected(format!("{name} from {low} to {high}")))
    }

    /// Reads a token whose length is in `lengths`, made of the ASCII characters of `alphabet`.
    pub fn word(
        &mut self,
        name: &str,
        lengths: RangeInclusive<usize>,
        alphabet: &str,
    ) -> Result<String> {
        let token = self.token();
        let allowed = |byte: &u8| byte.is_ascii() && alphabet.as_bytes().contains(byte);
        if let Some(index) = token.iter().position(|byte| !allowed(byte)) {
            let found = quote(&token[index..=index]);
            self.offset += index;
            return Err(self.error(format!("{name} may hold only `{alphabet}`, found {found}")));
        }
        if !lengths.contains(&token.len()) {
            let length = match lengths.into_inner() {
                (low, high) if low == high => low.to_string(),
                (low, high) => format!("{low} to {high}"),
            };
            return Err(self.unexpected(format!("{name} of {length} characters")));
        }
        let word = String::from_utf8_lossy(token).into_owned();
        self.offset += word.len();
        if self.bounds.is_some() && lengths.start() < lengths.end() {
            self.note(&format!("the length of {name}"), &word.len(), &lengths);
        }
        Ok(word)
    }

    /// Reads `rows` whole lines of `cols` characters from `alphabet`.
    pub fn grid(&mut self, rows: usize, cols: usize, alphabet: &str) -> Result<Grid<char>> {
        let mut cells = Vec::new();
        for _ in 0..rows {
            cells.extend(self.word("a row", cols..=cols, alphabet)?.chars());
            self.newline()?;
        }
        Ok(Grid::from_cells(rows, cols, cells))
    }

    /// Reads one space.
    pub fn space(&mut self) -> Result<()> {
        self.byte(b' ', "a space")
    }

    /// Reads one `\n`.
    pub fn newline(&mut self) -> Result<()> {
        self.byte(b'\n', "a newline")
    }

    /// Whether every byte has been read.
    pub fn at_end(&self) -> bool {
        self.offset == self.bytes.len()
    }

    /// Fails if a byte is left.
    pub fn expect_end(&self) -> Result<()> {
        if self.at_end() {
            Ok(())
        } else {
            Err(self.unexpected("the end of input"))
        }
    }

    /// An error that names the current place, for a rule that the caller checks itself.
    pub fn error(&self, message: impl Display) -> Error {
        let read = &self.bytes[..self.offset];
        let line = read.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let column = read.iter().rev().take_while(|&&byte| byte != b'\n').count() + 1;
        Error::new(format!("line {line}, column {column}: {message}"))
    }

    fn note<T>(&mut self, name: &str, value: &T, range: &RangeInclusive<T>)
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(all) = &mut self.bounds else { return };
        let (low, high) = (range.start(), range.end());
        let bounds = all.entry(name.to_string()).or_insert_with(|| Bounds {
            low: low.to_string(),
            high: high.to_string(),
            reached_low: false,
            reached_high: false,
        });
        if bounds.low.parse().is_ok_and(|known: T| *low < known) {
            bounds.low = low.to_string();
        }
        if bounds.high.parse().is_ok_and(|known: T| *high > known) {
            bounds.high = high.to_string();
        }
        bounds.reached_low |= value == low;
        bounds.reached_high |= value == high;
    }

    fn byte(&mut self, wanted: u8, name: &str) -> Result<()> {
        if self.bytes.get(self.offset) != Some(&wanted) {
            return Err(self.unexpected(name));
        }
        self.offset += 1;
        Ok(())
    }

    /// The unread bytes up to the next whitespace.
    fn token(&self) -> &[u8] {
        let unread = &self.bytes[self.offset..];
        let length = unread.iter().position(u8::is_ascii_whitespace);
        &unread[..length.unwrap_or(unread.len())]
    }

    fn unexpected(&self, expected: impl Display) -> Error {
        let found = match self.bytes.get(self.offset) {
            None => "the end of input".to_string(),
            Some(b' ') => "a space".to_string(),
            Some(&byte) if byte.is_ascii_whitespace() => quote(&[byte]),
            Some(_) => quote(self.token()),
        };
        self.error(format!("expected {expected}, found {found}"))
    }
}
