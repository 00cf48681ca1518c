//! Paths and arguments in a message to a launcher.
//!
//! serde refuses a `PathBuf` that is not UTF-8, and writes an `OsString` as an array of numbers,
//! which a quick case would wait for. So what is UTF-8 goes as a string.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
enum Word<'a> {
    Text(Cow<'a, str>),
    Other(Cow<'a, OsStr>),
}

impl<'a> Word<'a> {
    fn new(word: &'a OsString) -> Self {
        word.to_str().map_or(Self::Other(word.into()), |text| Self::Text(text.into()))
    }

    fn into_owned(self) -> OsString {
        match self {
            Self::Text(text) => text.into_owned().into(),
            Self::Other(word) => word.into_owned(),
        }
    }
}

pub fn write<S: Serializer>(word: &OsString, to: S) -> Result<S::Ok, S::Error> {
    Word::new(word).serialize(to)
}

pub fn write_all<S: Serializer>(words: &[OsString], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(words.iter().map(Word::new))
}

pub fn read<'de, D: Deserializer<'de>>(from: D) -> Result<OsString, D::Error> {
    Word::deserialize(from).map(Word::into_owned)
}

pub fn read_all<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<OsString>, D::Error> {
    Ok(Vec::deserialize(from)?.into_iter().map(Word::into_owned).collect())
}
