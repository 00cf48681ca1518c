//! Reads stdin by shape, with [`scan!`](crate::scan!). It tolerates a BOM, CRLF and blank lines.

use std::cell::Cell;
use std::io::{self, BufRead, ErrorKind, StdinLock};
use std::num::NonZeroUsize;
use std::str::{self, FromStr};

/// Reads values from stdin, and panics at the caller's line if they are not there.
///
/// ```no_run
/// use solutions::scan;
///
/// scan! {
///     n: usize, m: usize,
///     mut heights: [i64; n],
///     edges: [(usize1, usize1); m],
///     maze: [bytes; n],
/// }
/// heights.sort();
/// let (kind, value) = scan!(char, i64);
/// ```
///
/// A shape is a `FromStr` type with a one-word name, a tuple of shapes, `[shape; count]`, `[shape]`
/// after its count, `usize1`, `chars`, `bytes` or `line`.
#[macro_export]
macro_rules! scan {
    ($($($name:ident)+: $shape:tt),+ $(,)?) => { $(let $($name)+ = $crate::scan!($shape);)+ };
    ($first:tt, $($rest:tt),+) => { $crate::scan!(($first, $($rest),+)) };
    (($($shape:tt),+ $(,)?)) => { ($($crate::scan!($shape),)+) };
    ([$shape:tt; $count:expr]) => { (0..$count).map(|_| $crate::scan!($shape)).collect::<Vec<_>>() };
    ([$shape:tt]) => { $crate::scan!([$shape; $crate::scan!(usize)]) };
    (usize1) => { $crate::scan::index() };
    (chars) => { $crate::scan!(String).chars().collect::<Vec<_>>() };
    (bytes) => { $crate::scan!(String).into_bytes() };
    (line) => { $crate::scan::line() };
    ($type:ty) => { $crate::scan::token::<$type>(stringify!($type)) };
}

/// Parses the next token. A panic calls it `expected`.
#[track_caller]
pub fn token<T: FromStr>(expected: &str) -> T {
    parse(expected, |byte| !byte.is_ascii_whitespace())
}

/// Reads an index that counts from 1, and gives it counted from 0.
#[track_caller]
pub fn index() -> usize {
    token::<NonZeroUsize>("an index from 1").get() - 1
}

/// Reads up to the end of the next line that has a token left, without the blanks at either end.
#[track_caller]
pub fn line() -> String {
    let line: String = parse("a line", |&byte| byte != b'\n');
    line.trim_end().to_string()
}

/// Whether a token is left. Waits for it, or for the end of input.
///
/// ```no_run
/// while solutions::scan::has_more() {
///     let (a, b) = solutions::scan!(i64, i64);
///     println!("{}", a + b);
/// }
/// ```
pub fn has_more() -> bool {
    skip_blanks(&mut io::stdin().lock())
}

#[track_caller]
fn parse<T: FromStr>(expected: &str, is_part: impl Fn(&u8) -> bool) -> T {
    // Saves an allocation for each token.
    thread_local!(static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    let (mut stdin, mut bytes) = (io::stdin().lock(), SPARE.take());
    if !skip_blanks(&mut stdin) {
        panic!("expected {}, found the end of input", expected);
    }
    bytes.clear();
    consume(&mut stdin, is_part, |part| bytes.extend_from_slice(part));
    let Some(value) = str::from_utf8(&bytes).ok().and_then(|it| it.parse().ok()) else {
        panic!("expected {}, found {}", expected, super::quote(&bytes));
    };
    SPARE.set(bytes);
    value
}

fn skip_blanks(stdin: &mut StdinLock<'_>) -> bool {
    let mut more = consume(stdin, u8::is_ascii_whitespace, |_| {});
    if more && matches!(stdin.fill_buf(), Ok([0xEF, 0xBB, 0xBF, ..])) {
        stdin.consume(3);
        more = skip_blanks(stdin);
    }
    more
}

/// Hands `keep` the bytes up to the first that is not `wanted`, and says whether there is one.
/// It uses the buffer of `std`, so other threads and `stdin().read_line` go on from there.
fn consume(
    stdin: &mut StdinLock<'_>,
    wanted: impl Fn(&u8) -> bool,
    mut keep: impl FnMut(&[u8]),
) -> bool {
    loop {
        let unread = match stdin.fill_buf() {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            unread => unread.expect("cannot read stdin"),
        };
        let stop = unread.iter().position(|byte| !wanted(byte));
        let length = stop.unwrap_or(unread.len());
        keep(&unread[..length]);
        stdin.consume(length);
        if stop.is_some() || length == 0 {
            return stop.is_some();
        }
    }
}
