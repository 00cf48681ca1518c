//! A generator's command line, and the seed that follows from it.

use ring::digest::{SHA512, digest};

/// `count` is the value of `{count}`, or 1. `command` has that and the constants filled in.
pub fn seed(salt: &str, count: i64, command: &str) -> u32 {
    let repeat = if count == 1 { String::new() } else { format!(":{}", i128::from(count) - 1) };
    let hash = digest(&SHA512, format!("{salt}{repeat}{}", command.trim()).as_bytes());
    let hash = hash.as_ref();
    u32::from_be_bytes([hash[60], hash[61], hash[62], hash[63]]) % (1 << 31)
}

/// `word` with `{seed}` for each `{seed:N}`. The number serves only to change the hash.
pub fn with_plain_seeds(word: &str) -> String {
    let mut pieces = word.split("{seed:");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |plain, piece| {
        let rest = piece.trim_start_matches(|it: char| it.is_ascii_digit());
        match rest.starts_with('}') && rest.len() < piece.len() {
            true => plain + "{seed" + rest,
            false => plain + "{seed:" + piece,
        }
    })
}

/// As Python's `shlex.split`, to which a `#` is text. `None` if a quote or an escape is left open.
pub fn words(command: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = command.chars();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (None, ' ' | '\t' | '\r' | '\n') => words.extend(word.take()),
            (None, '"' | '\'') => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            (Some(open), _) if open == character => quote = None,
            (None | Some('"'), '\\') => {
                let (next, word) = (characters.next()?, word.get_or_insert_default());
                word.extend((quote.is_some() && next != '"' && next != '\\').then_some('\\'));
                word.push(next);
            }
            _ => word.get_or_insert_default().push(character),
        }
    }
    quote.is_none().then(|| words.into_iter().chain(word).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_as_python_splits_them() {
        let split = words(r#"g #. 'a \b' "c\ \"d" \ e """#).unwrap();
        assert_eq!(split, ["g", "#.", r"a \b", r#"c\ "d"#, " e", ""]);
        assert_eq!([words("g 'a"), words("g a\\")], [None, None]);
    }

    #[test]
    fn only_a_seed_with_a_number_is_made_plain() {
        assert_eq!(with_plain_seeds("{seed:01}-{seed:}{seed:x}"), "{seed}-{seed:}{seed:x}");
    }
}
