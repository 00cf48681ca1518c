//! The names of problems, cases and submissions: their order, and the patterns that pick them.

use std::collections::BTreeSet;

use crate::text::escape;
use crate::{Error, Result, suggestion};

/// A key for `sort_by_cached_key` that orders names as people do: `2` before `10`.
pub fn natural_key(name: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(2 * name.len() + 16);
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.push(b'0');
            key.extend_from_slice(&(digits.len() as u32).to_be_bytes());
            key.extend_from_slice(digits);
        } else {
            key.extend_from_slice(run);
        }
    }
    // The name itself orders `01` and `1`.
    key.push(0);
    key.extend_from_slice(name.as_bytes());
    key
}

/// Whether `pattern` matches all of `name`. `*` matches any text, and `?` any one character.
pub fn glob(pattern: &str, name: &str) -> bool {
    let (mut pattern, mut name) = (pattern.chars(), name.chars());
    // After a mismatch, it is enough to let the last `*` take one more character.
    let mut after_star = None;
    loop {
        match pattern.next() {
            Some('*') => after_star = Some((pattern.clone(), name.clone())),
            wanted => match (wanted, name.next(), &mut after_star) {
                (None, None, _) => return true,
                (Some(wanted), Some(found), _) if wanted == '?' || wanted == found => {}
                (_, Some(_), Some((rest, untaken))) => {
                    untaken.next();
                    (pattern, name) = (rest.clone(), untaken.clone());
                }
                _ => return false,
            },
        }
    }
}

/// The `names` that a flag such as `--case` picks. Each of `patterns` is a [`glob`], a part of a name
/// or, `by_whole`, a whole name, which picks only that. One that picks no `noun` is an error.
pub fn select(
    noun: &str,
    patterns: &[String],
    names: &[&str],
    by_whole: bool,
) -> Result<BTreeSet<String>> {
    let mut picked = BTreeSet::new();
    for pattern in patterns {
        let stem = [".in", ".out", ".ans"].iter().find_map(|end| pattern.strip_suffix(end));
        let whole = [pattern.as_str()].into_iter().chain(stem).find(|name| names.contains(name));
        let is_glob = pattern.contains(['*', '?']);
        let picks = |name: &&&str| match whole.filter(|_| by_whole) {
            Some(whole) => **name == whole,
            None if is_glob => glob(pattern, name),
            None => name.contains(pattern.as_str()),
        };
        if !names.iter().any(|name| picks(&name)) {
            return Err(Error::new(format!("no {noun} matches `{}`", escape(pattern)))
                .help(suggestion(pattern, names.iter().copied())));
        }
        picked.extend(names.iter().filter(picks).map(|&name| name.to_owned()));
    }
    Ok(picked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_names_are_ordered_by_value() {
        let names = ["01", "1", "2", "10", "99999999999999999999999", "a/2", "a/10", "a2", "a10"];
        let mut shuffled = names;
        fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
        shuffled.sort_by_key(|name| natural_key(name));
        assert_eq!(shuffled, names);
    }

    #[test]
    fn a_glob_agrees_with_trying_every_length_for_each_star() {
        fn slowly(pattern: &[char], name: &[char]) -> bool {
            match (pattern, name) {
                (['*', rest @ ..], _) => (0..=name.len()).any(|at| slowly(rest, &name[at..])),
                ([wanted, rest @ ..], [found, tail @ ..]) => {
                    ['?', *found].contains(wanted) && slowly(rest, tail)
                }
                _ => pattern == name,
            }
        }
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let [pattern, name] = [4, 2].map(|kinds| {
                Vec::from_iter(
                    (0..rng.usize(..7)).map(|_| ['a', 'é', '*', '?'][rng.usize(..kinds)]),
                )
            });
            let matched = glob(&String::from_iter(&pattern), &String::from_iter(&name));
            assert_eq!(matched, slowly(&pattern, &name), "{pattern:?} {name:?}");
        }
    }
}
