//! Fits coloured text into the rows of a screen.

use textwrap::core::display_width;

const RESET: &str = "\x1b[0m";

/// Never less than the columns that a terminal gives `text`.
pub fn width(text: &str) -> usize {
    display_width(text)
}

/// The rows of `text`, each with its own colours. They are made on demand: a text may be huge.
pub fn wrap(text: &str, columns: usize) -> impl Iterator<Item = String> {
    let (mut rest, mut colours) = (text, String::new());
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (mut row, mut used) = (colours.clone(), 0);
        // Where the row ends if it gets too long: after the last space in its second half.
        let mut gap = None;
        while let Some(next) = rest.chars().next() {
            let code = rest.starts_with("\x1b[").then(|| rest.find('m')).flatten();
            let (piece, after) = rest.split_at(code.map_or(next.len_utf8(), |end| end + 1));
            match code {
                Some(_) if piece == RESET => colours.clear(),
                Some(_) => colours += piece,
                None if next == '\n' => {
                    rest = after;
                    break;
                }
                None if used > 0 && used + width(piece) > columns => {
                    if let Some(gap) = gap.filter(|_| next != ' ') {
                        (row, rest, colours) = gap;
                    }
                    break;
                }
                None => used += width(piece),
            }
            row += piece;
            rest = after;
            if next == ' ' && used > columns / 2 {
                gap = Some((row.clone(), rest, colours.clone()));
            }
        }
        Some(if colours.is_empty() { row } else { row + RESET })
    })
}

/// The first row of `text`.
pub fn cut(text: &str, columns: usize) -> String {
    wrap(text, columns).next().unwrap_or_default()
}

/// Puts as many `items` on each row as fit, and gives each row with the number of its items.
pub fn fill(items: &[String], columns: usize) -> Vec<(String, usize)> {
    let mut rows: Vec<(String, usize)> = Vec::new();
    for item in items {
        match rows.last_mut() {
            Some((row, count)) if width(row) + 2 + width(item) <= columns => {
                *row = format!("{row}  {item}");
                *count += 1;
            }
            _ => rows.push((cut(item, columns), 1)),
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_goes_on_in_the_next_row_in_its_colour() {
        let rows = Vec::from_iter(wrap("a\x1b[31mbcd\x1b[0m\n\nabc\n", 3));
        assert_eq!(rows, ["a\x1b[31mbc\x1b[0m", "\x1b[31md\x1b[0m", "", "abc"]);
    }

    #[test]
    fn a_row_ends_between_words_unless_that_wastes_half_of_it() {
        assert_eq!(Vec::from_iter(wrap("one two three", 10)), ["one two ", "three"]);
        assert_eq!(Vec::from_iter(wrap("a seventeenth", 10)), ["a seventee", "nth"]);
    }

    #[test]
    fn a_wide_character_takes_two_columns_and_is_never_lost() {
        assert_eq!(Vec::from_iter(wrap("a問題", 3)), ["a問", "題"]);
        assert_eq!(Vec::from_iter(wrap("問題", 1)), ["問", "題"]);
    }

    #[test]
    fn an_item_is_not_split_between_rows() {
        let rows = fill(&["a b", "c", "d e", "too long"].map(String::from), 6);
        assert_eq!(rows, [("a b  c".into(), 2), ("d e".into(), 1), ("too ".into(), 1)]);
    }
}
