//! A line of the script that generates the tests: commands, with `|` between them.

/// The words of each command. Only double quotes join words; a backslash and a `#` are text, unlike
/// in a shell. The error is syntax that we do not know, which a generator must not get as text.
pub fn commands(line: &str) -> Result<Vec<Vec<String>>, String> {
    let (mut commands, mut words) = (Vec::new(), Vec::new());
    let (mut word, mut quoted) = (None::<String>, false);
    for character in line.chars().chain(['|']) {
        match character {
            '"' => {
                quoted = !quoted;
                word.get_or_insert_default();
            }
            _ if quoted => word.get_or_insert_default().push(character),
            '|' => {
                words.extend(word.take());
                if words.is_empty() {
                    return Err("a pipe with no command on one side".to_owned());
                }
                commands.push(std::mem::take(&mut words));
            }
            '<' | '>' | '&' | ';' | '$' | '`' => return Err(format!("an unquoted `{character}`")),
            '\'' if word.is_none() => return Err("a word in single quotes".to_owned()),
            _ if character.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    if quoted { Err("an unclosed quote".to_owned()) } else { Ok(commands) }
}

#[cfg(test)]
mod tests {
    use super::commands;

    #[test]
    fn quoted_words_come_back_whatever_they_hold() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut word = || {
            String::from_iter(
                (0..rng.usize(0..4)).filter_map(|_| rng.choice(*b"a |<>&;$`'#\\").map(char::from)),
            )
        };
        for _ in 0..1000 {
            let [a, b, c] = [word(), word(), word()];
            let line = format!("x \"{a}\" \"{b}\"|y \"{c}\"");
            assert_eq!(
                commands(&line),
                Ok(vec![vec!["x".to_owned(), a, b], vec!["y".to_owned(), c]])
            );
        }
    }

    #[test]
    fn other_syntax_is_refused() {
        for line in
            ["a > 1", "a < b", "a && b", "a; b", "a ${n}", "a |", "a || b", "a \"b", "a 'b c'"]
        {
            assert!(commands(line).is_err(), "{line}");
        }
    }
}
