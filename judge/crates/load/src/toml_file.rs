//! Reads a TOML file into a type, with errors that give the line and the remedy.
//!
//! The `toml` crate parses. Its own deserialiser turns each finding into a sentence, so this one
//! hands the values to serde, and keeps an unknown key and the known ones apart.

use std::fmt;
use std::path::Path;

use judge_model::text::{clip, escape, shown};
use judge_model::{Error, Result};
use serde::de::value::SeqDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Unexpected, Visitor};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::files::read_optional;

const DEEPEST: usize = 64;
const SYNTAX: &str =
    "write each setting once, as `key = value`, with text in straight quotes: time-limit = \"1s\"";

/// A file that is not there has every key at its default.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read_optional(path)?.unwrap_or_default();
    let read = check_depth(&text).and_then(|()| {
        let table = DeTable::parse(&text).map_err(|error| {
            Fault(Error::new(escape(error.message())), error.span().map(|span| span.start))
        })?;
        T::deserialize(Value(DeValue::Table(table.into_inner()), 0))
    });
    read.map_err(|Fault(mut error, offset)| {
        let before = &text.as_bytes()[..offset.unwrap_or(0).min(text.len())];
        let line = memchr::memchr_iter(b'\n', before).count();
        if error.help.is_none() {
            let source = clip(text.lines().nth(line).unwrap_or_default().trim().as_bytes(), 60);
            error = Error::new(format!("{} in `{source}`", error.message)).help(SYNTAX);
        }
        error.at(format_args!("{}:{}", shown(path), line + 1))
    })
}

/// The parser limits dotted keys and brackets, but not their product, which is too deep to drop.
fn check_depth(text: &str) -> Result<(), Fault> {
    let (mut open, mut depth) = (Vec::new(), 0);
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                depth += 1;
                open.push(depth);
            }
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => _ = open.pop(),
            TokenKind::Comma | TokenKind::Newline => depth = open.last().copied().unwrap_or(0),
            _ => {}
        }
        if depth > DEEPEST {
            return Err(Fault(
                Error::too_deep("tables and lists", DEEPEST),
                Some(token.span().start()),
            ));
        }
    }
    Ok(())
}

/// An error, and the byte offset of the innermost value that it concerns.
#[derive(Debug)]
struct Fault(Error, Option<usize>);

impl Fault {
    fn near(self, offset: usize) -> Self {
        Self(self.0, self.1.or(Some(offset)))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self(Error::new(escape(cause.to_string())), None)
    }

    fn invalid_value(found: Unexpected, wanted: &dyn de::Expected) -> Self {
        match found {
            // From `judge_model::parsed`.
            Unexpected::Other(cause) => {
                Self(Error::new(escape(cause)).help(wanted.to_string()), None)
            }
            _ => Self::custom(format_args!("invalid value: {found}, expected {wanted}")),
        }
    }

    fn unknown_field(key: &str, known: &[&str]) -> Self {
        Self(Error::unknown("key", key, known.iter().copied()), None)
    }

    fn unknown_variant(value: &str, known: &[&str]) -> Self {
        Self(Error::unknown("value", value, known.iter().copied()), None)
    }
}

/// A value and its byte offset.
struct Value<'a>(DeValue<'a>, usize);

impl<'a> From<Spanned<DeValue<'a>>> for Value<'a> {
    fn from(value: Spanned<DeValue<'a>>) -> Self {
        let offset = value.span().start;
        Self(value.into_inner(), offset)
    }
}

impl<'a> IntoDeserializer<'a, Fault> for Value<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'a> de::Deserializer<'a> for Value<'a> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let visited = match self.0 {
            DeValue::String(text) => visitor.visit_str(&text),
            DeValue::Boolean(truth) => visitor.visit_bool(truth),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|cause| Err(de::Error::custom(cause)), |it| visitor.visit_i64(it)),
            DeValue::Float(number) => {
                visitor.visit_f64(number.as_str().parse().unwrap_or(f64::NAN))
            }
            DeValue::Datetime(date) => visitor.visit_string(date.to_string()),
            DeValue::Array(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.into_iter().map(Value::from)))
            }
            DeValue::Table(table) => visitor.visit_map(Entries(table.into_iter(), None)),
        };
        visited.map_err(|fault| fault.near(self.1))
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0.as_str() {
            Some(name) => visitor.visit_enum(name.into_deserializer()),
            None => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// What is left of a table, and the value of the key that was read last.
struct Entries<'a>(<DeTable<'a> as IntoIterator>::IntoIter, Option<Value<'a>>);

impl<'a> de::MapAccess<'a> for Entries<'a> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some((key, value)) = self.0.next() else { return Ok(None) };
        self.1 = Some(value.into());
        seed.deserialize(Value(DeValue::String(key.get_ref().clone()), key.span().start)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let Value(value, offset) = self.1.take().expect("serde reads the key first");
        seed.deserialize(Value(value, offset)).map_err(|fault| fault.near(offset))
    }
}
