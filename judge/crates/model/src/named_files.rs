//! The files that a problem has a solution use in place of stdin and stdout.

use std::str::FromStr;

use serde::{Deserialize, Deserializer};

use crate::error::{Error, Result};
use crate::text::clip;

/// Names in the solution's working folder. `None` is the stream.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl NamedFiles {
    pub fn any(&self) -> bool {
        self.input.is_some() || self.output.is_some()
    }

    /// Sets the names that are given. `stdin` and `stdout` stand for the streams.
    pub fn set(&mut self, input: Option<&FileName>, output: Option<&FileName>) -> Result<()> {
        let sides = [(&mut self.input, input, "stdin"), (&mut self.output, output, "stdout")];
        for (own, given, stream) in sides {
            if let Some(FileName(name)) = given {
                *own = (name != stream).then(|| name.clone());
            }
        }
        // The input would pass for the output, also where a file system ignores letter case.
        match self.input.as_ref().zip(self.output.as_ref()) {
            Some((input, output)) if input.to_lowercase() == output.to_lowercase() => {
                Err(Error::new(format!("`input-file` and `output-file` are both `{input}`"))
                    .help("give them different names"))
            }
            _ => Ok(()),
        }
    }
}

/// A name with no folder, which is safe on a terminal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileName(pub String);

impl FromStr for FileName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let is_plain = !["", ".", ".."].contains(&name)
            && name.len() <= 255
            && !name.contains(['/', '\\'])
            && crate::text::escape(name) == name;
        if let Some(fault) = crate::windows::name_fault(name).filter(|_| is_plain) {
            return Err(Error::new(format!("`{name}` cannot name a file: {fault}"))
                .help("give a name such as input.txt"));
        }
        is_plain.then(|| Self(name.to_owned())).ok_or_else(|| {
            Error::new(format!("`{}` is not the name of a file", clip(name.as_bytes(), 80)))
                .help("give a name with no folder, such as input.txt")
        })
    }
}

impl<'de> Deserialize<'de> for FileName {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        crate::units::parsed(from)
    }
}
