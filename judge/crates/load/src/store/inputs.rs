//! Finds the case that already has an input, reading only the files of the same size.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use judge_model::text::{self, BOM};
use judge_model::{Case, Error, FileContext, Result};

use super::file::Staged;
use crate::Digest;

/// The content of an input or an answer.
#[derive(Clone, Copy)]
pub enum Data<'a> {
    Bytes(&'a [u8]),
    File(&'a Path),
}

impl<'a> Data<'a> {
    pub(super) fn stage(self, path: &Path) -> Result<Staged> {
        match self {
            Self::Bytes(bytes) => Staged::new(path, bytes),
            Self::File(from) => Staged::new(path, File::open(from).on("read", from)?),
        }
    }

    /// All of it, with UTF-16 decoded and no BOM.
    pub(super) fn text(self) -> Result<Cow<'a, [u8]>> {
        match self {
            Self::Bytes(bytes) => {
                text::decoded(bytes).map_err(|cause| Error::system("decode the case", cause))
            }
            Self::File(path) => {
                let bytes = fs::read(path).on("read", path)?;
                Ok(text::decoded(&bytes).on("decode", path)?.into_owned().into())
            }
        }
    }
}

/// Two inputs are the same if a solution would be fed the same bytes.
#[derive(Default)]
pub struct InputIndex {
    by_size: HashMap<u64, SameSize>,
}

#[derive(Default)]
struct SameSize {
    unread: Vec<Case>,
    by_digest: HashMap<String, Vec<Case>>,
}

impl InputIndex {
    pub fn new(cases: Vec<Case>) -> Self {
        let mut inputs = Self::default();
        cases.into_iter().for_each(|case| inputs.add(case));
        inputs
    }

    /// A case that cannot be read is the duplicate of none; a run will report it.
    pub fn add(&mut self, case: Case) {
        if case.input.is_file()
            && let Ok(size) = size(Data::File(&case.input))
        {
            self.by_size.entry(size).or_default().unread.push(case);
        }
    }

    /// The cases that have `input`, in the order in which they were added.
    pub fn find(&mut self, input: Data) -> Result<Option<&mut Vec<Case>>> {
        let Some(group) = self.by_size.get_mut(&size(input)?) else { return Ok(None) };
        for case in group.unread.drain(..) {
            if let Ok(digest) = digest(Data::File(&case.input)) {
                group.by_digest.entry(digest).or_default().push(case);
            }
        }
        Ok(group.by_digest.get_mut(&digest(input)?))
    }
}

fn size(data: Data) -> Result<u64> {
    match data {
        Data::File(path) if !has_bom(path)? => Ok(path.metadata().on("read", path)?.len()),
        _ => Ok(data.text()?.len() as u64),
    }
}

fn digest(data: Data) -> Result<String> {
    match data {
        Data::File(path) if !has_bom(path)? => Digest::of_file(path).on("read", path),
        _ => {
            let mut digest = Digest::default();
            digest.update(&data.text()?);
            Ok(digest.finish())
        }
    }
}

fn has_bom(path: &Path) -> Result<bool> {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(3).read_to_end(&mut start)).on("read", path)?;
    Ok(start == BOM || text::is_utf16(&start))
}
