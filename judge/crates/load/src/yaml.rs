//! Reads YAML values by the type that is wanted, with errors that name the file and the key.

use std::collections::BTreeMap;
use std::path::Path;

use judge_model::text::{self, escape, shown};
use judge_model::{Error, Result, Warnings};
use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, Yaml, YamlLoader};

use crate::files::read_optional;

const DEEPEST: usize = 64;
/// A text counts as one more for each 64 bytes, which is what a value takes in memory.
const MOST_VALUES: usize = 500_000;

/// A value that may be absent, and where it stands.
#[derive(Debug, Clone)]
pub struct Node {
    value: Yaml,
    file: String,
    /// Such as `limits.memory`; empty for the whole file.
    key: String,
}

impl Node {
    /// A file that is not there is an empty map.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&read_optional(path)?.unwrap_or_default(), shown(path))
    }

    pub fn parse(text: &str, file: String) -> Result<Self> {
        check_size(text, &file)?;
        let mut documents = YamlLoader::load_from_str(text).map_err(|error| {
            Error::new(format!("this is not YAML: {}", escape(error.info())))
                .help("check the indentation, the quotes, and that no key comes twice")
                .at(format_args!("{file}:{}", error.marker().line()))
        })?;
        documents.retain(|document| !document.is_null() && !document.is_badvalue());
        let node = Self { value: documents.pop().unwrap_or(Yaml::Null), file, key: String::new() };
        if !documents.is_empty() {
            return Err(node.wrong("one document"));
        }
        node.entries()?;
        Ok(node)
    }

    pub fn is_set(&self) -> bool {
        !self.value.is_null() && !self.value.is_badvalue()
    }

    pub fn is_map(&self) -> bool {
        self.value.is_hash()
    }

    pub fn get(&self, key: &str) -> Self {
        self.child(key, &self.value[key])
    }

    /// This, if it is set.
    pub fn or(self, other: Self) -> Self {
        if self.is_set() { self } else { other }
    }

    fn child(&self, key: &str, value: &Yaml) -> Self {
        let dot = if self.key.is_empty() { "" } else { "." };
        self.holding(value, format!("{}{dot}{}", self.key, escape(key)))
    }

    fn holding(&self, value: &Yaml, key: String) -> Self {
        Self { value: value.clone(), file: self.file.clone(), key }
    }

    pub fn entries(&self) -> Result<Vec<(String, Self)>> {
        let entry = |(key, value)| {
            let key = scalar(key)?;
            let child = self.child(&key, value);
            Some((key, child))
        };
        match &self.value {
            Yaml::Hash(map) => map.iter().map(entry).collect(),
            _ => (!self.is_set()).then(Vec::new),
        }
        .ok_or_else(|| self.wrong("a map of `key: value` lines"))
    }

    /// The items of a list. Any other value is a list of one.
    pub fn items(&self) -> Vec<Self> {
        match &self.value {
            Yaml::Array(items) => {
                items.iter().map(|item| self.holding(item, self.key.clone())).collect()
            }
            _ => Vec::from_iter(self.is_set().then(|| self.clone())),
        }
    }

    pub fn text(&self) -> Result<Option<String>> {
        self.is_set().then(|| scalar(&self.value).ok_or_else(|| self.wrong("text"))).transpose()
    }

    /// A list as it is, or text split at whitespace.
    pub fn words(&self) -> Result<Vec<String>> {
        let words = match &self.value {
            Yaml::Array(items) => items.iter().map(scalar).collect(),
            _ if !self.is_set() => Some(Vec::new()),
            value => scalar(value).map(|text| text.split_whitespace().map(Into::into).collect()),
        };
        words.ok_or_else(|| self.wrong("a word or a list of words"))
    }

    pub fn number(&self) -> Result<Option<f64>> {
        let number = |text: String| text.trim().parse().ok().filter(|it: &f64| it.is_finite());
        let parsed = || scalar(&self.value).and_then(number).ok_or_else(|| self.wrong("a number"));
        self.is_set().then(parsed).transpose()
    }

    /// A limit or a factor.
    pub fn positive(&self) -> Result<Option<f64>> {
        match self.number()? {
            Some(number) if !(1e-3..=1e6).contains(&number) => {
                Err(self.wrong("a number from 0.001 to 1000000"))
            }
            number => Ok(number),
        }
    }

    /// The meaning of the one of `choices` that this is.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(text) = self.text()? else { return Ok(None) };
        let chosen = choices.iter().find(|(name, _)| *name == text).map(|(_, meaning)| *meaning);
        let names = choices.iter().map(|(name, _)| *name);
        chosen.map(Some).ok_or_else(|| self.place(Error::unknown("value", &text, names)))
    }

    /// A key that is nearly a known one is a typo that would change verdicts, so it is an error.
    /// Any other may belong to another tool.
    pub fn check_keys(&self, known: &[&str], warnings: &mut Warnings) -> Result<()> {
        for (key, _) in self.entries()?.iter().filter(|(key, _)| !known.contains(&key.as_str())) {
            let error = self.place(Error::unknown("key", key, known.iter().copied()));
            if known.iter().any(|known| strsim::normalized_damerau_levenshtein(key, known) > 0.75) {
                return Err(error);
            }
            warnings.push(format!("{}; it has no effect", error.message));
        }
        Ok(())
    }

    pub fn wrong(&self, wanted: &str) -> Error {
        let found =
            scalar(&self.value).map(|text| format!("`{}`", text::clip(text.as_bytes(), 40)));
        let cause = format!("{} is not {wanted}", found.as_deref().unwrap_or("this"));
        self.place(Error::new(cause).help(format!("write {wanted} there")))
    }

    pub fn unsupported(&self, feature: &str) -> Error {
        crate::manifest::unsupported(feature, Path::new(&self.file))
    }

    pub fn place(&self, error: Error) -> Error {
        if self.key.is_empty() { error } else { error.at(&self.key) }.at(&self.file)
    }
}

/// The loader recurses, and copies a value for its anchor and for each alias. So the events are
/// counted first. A syntax error is left for the loader to report.
fn check_size(text: &str, file: &str) -> Result<()> {
    let mut parser = Parser::new_from_str(text);
    // Of each open list or map: its anchor, the count when it opened, and the height of its items.
    let mut open: Vec<(usize, usize, usize)> = Vec::new();
    let (mut anchors, mut count, mut copies) = (BTreeMap::new(), 0, 0);
    while let Ok((event, marker)) = parser.next_token() {
        let before = count;
        // The value that this event completes, if any.
        let (anchor, start, height) = match event {
            Event::StreamEnd => break,
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, count, 0));
                count += 1;
                (0, before, 0)
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let (anchor, start, height) = open.pop().unwrap_or_default();
                (anchor, start, height + 1)
            }
            Event::Scalar(text, _, anchor, _) => {
                count += 1 + text.len() / 64;
                (anchor, before, 0)
            }
            Event::Alias(anchor) => {
                let (size, height) = anchors.get(&anchor).copied().unwrap_or((1, 0));
                count += size;
                (0, before, height)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, (count - start, height));
            copies += count - start;
        }
        if let Some((.., tallest)) = open.last_mut() {
            *tallest = height.max(*tallest);
        }
        let error = if open.len() + height > DEEPEST {
            Error::too_deep("lists and maps", DEEPEST)
        } else if count + copies > MOST_VALUES {
            Error::new(format!("with its aliases written out, it has over {MOST_VALUES} values"))
                .help("shorten it, or use fewer aliases within aliases")
        } else {
            continue;
        };
        return Err(error.at(format_args!("{file}:{}", marker.line())));
    }
    Ok(())
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_is_read_or_refused_with_the_name_of_its_file() {
        let pieces =
            ["a", ": ", "\n", "  ", "- ", "[", "]", "{", "}", "1e9", "&x ", "*x", "\"", "---", "~"];
        let mut rng = fastrand::Rng::with_seed(1);
        let mut read = 0;
        for _ in 0..3000 {
            let text: String = (0..rng.usize(0..10)).filter_map(|_| rng.choice(pieces)).collect();
            match Node::parse(&text, "f.yaml".to_owned()).and_then(|node| node.get("a").words()) {
                Ok(_) => read += 1,
                Err(error) => assert!(error.message.starts_with("f.yaml"), "{text:?}: {error}"),
            }
        }
        assert!(read > 100);
    }
}
