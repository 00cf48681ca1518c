//! Prints many values in one write. Nothing is held back afterwards, so the order with `println!`
//! is always that of the calls, and an interactive problem needs no flush.

use std::fmt::{Display, Write};

/// Prints the values as one line, with a space between them.
///
/// ```
/// solutions::print::row([10, 20, 30]);
/// ```
pub fn row<T: Display>(values: impl IntoIterator<Item = T>) {
    println!("{}", join(values, " "));
}

/// Prints each value on a line of its own. This is far quicker than a `println!` for each.
///
/// ```
/// solutions::print::lines((1..=3).map(|n| n * n));
/// ```
pub fn lines<T: Display>(values: impl IntoIterator<Item = T>) {
    let mut values = values.into_iter().peekable();
    if values.peek().is_some() {
        println!("{}", join(values, "\n"));
    }
}

/// The values as text, with `separator` between them.
///
/// ```
/// use solutions::print::{join, lines};
///
/// assert_eq!(join([1, 2, 3], ", "), "1, 2, 3");
/// let matrix = [[1, 0], [0, 1]];
/// lines(matrix.iter().map(|row| join(row, " ")));
/// ```
pub fn join<T: Display>(values: impl IntoIterator<Item = T>, separator: &str) -> String {
    let (mut text, mut before) = (String::new(), "");
    for value in values {
        text.push_str(before);
        write!(text, "{value}").expect("a value could not be formatted");
        before = separator;
    }
    text
}
