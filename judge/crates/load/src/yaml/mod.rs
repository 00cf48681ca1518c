//! Reads YAML values by the type that is wanted, with errors that name the file and the key.

mod value;

use std::path::Path;

use judge_model::text::{self, escape, shown};
use judge_model::{Error, Result, Warnings};
use value::Value;

use crate::files::read_optional;

/// A value that may be absent, and where it stands.
#[derive(Debug, Clone)]
pub struct Node {
    value: Value,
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
        let mut documents = value::documents(text, &file)?;
        documents.retain(|document| !matches!(document, Value::Null));
        let node = Self { value: documents.pop().unwrap_or_default(), file, key: String::new() };
        if !documents.is_empty() {
            return Err(node.wrong("one document"));
        }
        node.entries()?;
        Ok(node)
    }

    pub fn is_set(&self) -> bool {
        !matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    /// Whether it has the key, even with no value.
    pub fn has(&self, key: &str) -> bool {
        self.value.get(key).is_some()
    }

    pub fn get(&self, key: &str) -> Self {
        self.child(key, self.value.get(key).unwrap_or(&Value::Null))
    }

    /// This, if it is set.
    pub fn or(self, other: Self) -> Self {
        if self.is_set() { self } else { other }
    }

    fn child(&self, key: &str, value: &Value) -> Self {
        let dot = if self.key.is_empty() { "" } else { "." };
        self.holding(value, format!("{}{dot}{}", self.key, escape(key)))
    }

    fn holding(&self, value: &Value, key: String) -> Self {
        Self { value: value.clone(), file: self.file.clone(), key }
    }

    pub fn entries(&self) -> Result<Vec<(String, Self)>> {
        match &self.value {
            Value::Map(map) => {
                Ok(map.iter().map(|(key, it)| (key.clone(), self.child(key, it))).collect())
            }
            Value::Null => Ok(Vec::new()),
            _ => Err(self.wrong("a map of `key: value` lines")),
        }
    }

    /// The same, with each text in it changed.
    pub fn map_texts(&self, change: &dyn Fn(&str) -> String) -> Self {
        self.holding(&self.value.map_texts(change), self.key.clone())
    }

    /// The items of a list. Any other value is a list of one.
    pub fn items(&self) -> Vec<Self> {
        match &self.value {
            Value::List(items) => {
                items.iter().map(|item| self.holding(item, self.key.clone())).collect()
            }
            _ => Vec::from_iter(self.is_set().then(|| self.clone())),
        }
    }

    pub fn text(&self) -> Result<Option<String>> {
        self.is_set().then(|| self.value.text().ok_or_else(|| self.wrong("text"))).transpose()
    }

    /// A list as it is, or text split at whitespace.
    pub fn words(&self) -> Result<Vec<String>> {
        let words = match &self.value {
            Value::List(items) => items.iter().map(Value::text).collect(),
            _ if !self.is_set() => Some(Vec::new()),
            value => value.text().map(|text| text.split_whitespace().map(Into::into).collect()),
        };
        words.ok_or_else(|| self.wrong("a word or a list of words"))
    }

    /// The items as they were written, even those that look like numbers.
    pub fn verbatim(&self) -> Result<Vec<String>> {
        let text = |item: &Self| match &item.value {
            Value::Plain(text) | Value::Text(text) => Ok(text.to_string()),
            _ => Err(item.wrong("text")),
        };
        self.items().iter().map(text).collect()
    }

    pub fn number(&self) -> Result<Option<f64>> {
        let number = |text: String| text.trim().parse().ok().filter(|it: &f64| it.is_finite());
        let parsed = || self.value.text().and_then(number).ok_or_else(|| self.wrong("a number"));
        self.is_set().then(parsed).transpose()
    }

    /// Whether it is set to anything but `false`.
    pub fn is_on(&self) -> bool {
        self.is_set() && self.value.truth() != Some(false)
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
        let truth = self.value.truth().map(|truth| truth.to_string());
        let is_chosen = |name: &str| name == text || Some(name) == truth.as_deref();
        let chosen = choices.iter().find(|(name, _)| is_chosen(name)).map(|(_, meaning)| *meaning);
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
        let found = self.value.text().map(|text| format!("`{}`", text::clip(text.as_bytes(), 40)));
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

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Node {
        Node::parse(text, "f.yaml".to_owned()).unwrap()
    }

    #[test]
    fn numbers_and_truths_are_those_of_yaml_1_1() {
        let node = parsed(
            "a: [100_000, 0x1F, 010, -0b11, 1:30, 1_0.5, '1_0', 09, 1e-6, _1, True]\nb: off",
        );
        let words = ["100000", "31", "8", "-3", "90", "10.5", "1_0", "09", "1e-6", "_1", "true"];
        assert_eq!(node.get("a").words().unwrap(), words);
        assert_eq!(node.get("b").choice(&[("true", 1), ("false", 0)]).unwrap(), Some(0));
    }

    #[test]
    fn a_maps_own_last_value_beats_a_merged_one_and_an_earlier_merge_a_later() {
        let node = parsed("x: &x {a: 1, b: 1}\ny: {a: 0, <<: [*x, {b: 2, c: 2}], a: 3}").get("y");
        assert_eq!(
            ["a", "b", "c"].map(|key| node.get(key).number().unwrap()),
            [3.0, 1.0, 2.0].map(Some)
        );
        assert!(Node::parse("<<: 1", String::new()).is_err());
    }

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
