//! Test files and outputs as bytes that can be read many times in constant memory.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use judge_model::text::{self, BOM, LineEnds};
use judge_model::{Bytes, Error, FileContext, Mode, Result};

use super::skim;

/// An input or answer, open, and in UTF-8 if it was in UTF-16.
pub struct TestFile {
    file: File,
    /// The original, or a decoded copy.
    pub path: PathBuf,
    pub size: Bytes,
    has_bom: bool,
}

impl TestFile {
    /// A file that needs decoding is copied to `copy`. On Windows, where Git may have put CRLF in
    /// it, such a file gets a copy with LF beside that.
    pub fn open(path: &Path, copy: &Path) -> Result<Self> {
        let file = Self::decoded(path, copy)?;
        if cfg!(windows) {
            file.with_lf(&copy.with_extension("lf")).on("copy", path)
        } else {
            Ok(file)
        }
    }

    fn with_lf(self, copy: &Path) -> io::Result<Self> {
        let mut has_cr = false;
        self.content().scan(u64::MAX, |piece| {
            has_cr = piece.contains(&b'\r');
            !has_cr
        })?;
        if !has_cr {
            return Ok(self);
        }
        let copied = Self::create(copy, |mut to| {
            let (mut ends, mut plain, mut written) = (LineEnds::default(), Vec::new(), Ok(()));
            self.content().scan(u64::MAX, |piece| {
                ends.push(piece, &mut plain);
                written = to.write_all(&plain);
                plain.clear();
                written.is_ok()
            })?;
            ends.finish(&mut plain);
            written.and_then(|()| to.write_all(&plain))
        })?;
        Ok(Self { has_bom: self.has_bom, ..copied })
    }

    fn decoded(path: &Path, copy: &Path) -> Result<Self> {
        // Asked first, because opening a named pipe would wait for ever.
        let about = path.metadata().on("read", path)?;
        if !about.is_file() {
            return Err(Error::new(format!("{} is not a regular file", text::shown(path)))
                .help("replace it with a file, or remove it"));
        }
        let mut file = File::open(path).on("read", path)?;
        let mut start = [0; 3];
        file.read_exact(&mut start[..about.len().min(3) as usize]).on("read", path)?;
        if text::is_utf16(&start) {
            file.rewind().on("read", path)?;
            return Self::create(copy, |to| text::decode_utf16(&file, to)).on("decode", path);
        }
        Ok(Self { file, path: path.to_owned(), size: Bytes(about.len()), has_bom: start == BOM })
    }

    /// A copy, not a seek: a program may map its stdin, or be given the path.
    pub fn without_bom(mut self, copy: &Path) -> Result<Self> {
        if !self.has_bom {
            return Ok(self);
        }
        self.file.seek(io::SeekFrom::Start(BOM.len() as u64)).on("read", &self.path)?;
        Self::create(copy, |mut to| io::copy(&mut self.file, &mut to).map(drop)).on("write", copy)
    }

    pub fn empty(path: &Path) -> Result<Self> {
        Self::create(path, |_| Ok(())).on("write", path)
    }

    fn create(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<Self> {
        fill(&File::create(path)?)?;
        let file = File::open(path)?;
        let size = Bytes(file.metadata()?.len());
        Ok(Self { file, path: path.to_owned(), size, has_bom: false })
    }

    pub fn content(&self) -> Content<'_> {
        Content { parts: [Part::File(&self.file, self.size.0), Part::Memory(&[])], start: 0 }
    }
}

#[derive(Clone, Copy)]
enum Part<'a> {
    /// The first so many bytes of a file.
    File(&'a File, u64),
    Memory(&'a [u8]),
}

impl Part<'_> {
    fn size(self) -> u64 {
        match self {
            Self::File(_, size) => size,
            Self::Memory(bytes) => bytes.len() as u64,
        }
    }
}

/// A view of bytes. Reading moves only this copy of the view.
#[derive(Clone, Copy)]
pub struct Content<'a> {
    parts: [Part<'a>; 2],
    start: u64,
}

impl Content<'_> {
    pub fn size(self) -> u64 {
        (self.parts[0].size() + self.parts[1].size()).saturating_sub(self.start)
    }

    pub fn after(self, offset: u64) -> Self {
        Self { start: self.start + offset, ..self }
    }

    /// For how many bytes both are views of the same part of the same file.
    pub(crate) fn shared_with(self, other: Content) -> u64 {
        match (self.parts[0], other.parts[0]) {
            (Part::File(a, ours), Part::File(b, theirs))
                if std::ptr::eq(a, b) && self.start == other.start =>
            {
                ours.min(theirs).saturating_sub(self.start)
            }
            _ => 0,
        }
    }

    /// The first `count` bytes, or all if there are fewer.
    pub fn head(self, count: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size().min(count as u64) as usize];
        { self }.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    pub fn without_bom(self) -> io::Result<Self> {
        Ok(if self.head(BOM.len())? == BOM { self.after(BOM.len() as u64) } else { self })
    }

    /// Hands over the first `count` bytes piece by piece, for as long as `visit` returns true.
    pub fn scan(self, count: u64, mut visit: impl FnMut(&[u8]) -> bool) -> io::Result<()> {
        let mut buffer = vec![0; self.size().min(count).min(1 << 16) as usize];
        let mut rest = self.take(count);
        loop {
            let count = rest.read(&mut buffer)?;
            if count == 0 || !visit(&buffer[..count]) {
                return Ok(());
            }
        }
    }

    pub fn excerpt(self, lines: usize) -> io::Result<Vec<String>> {
        Ok(text::excerpt(&self.head(1 << 14)?, self.size(), lines))
    }

    /// Every line in full, if that fits on a screen or, when `verbose`, is at most 16 MiB.
    pub fn whole(self, verbose: bool) -> io::Result<Option<Vec<String>>> {
        const ROWS: usize = 40;
        let most = if verbose { 16 << 20 } else { ROWS * text::WIDTH };
        if self.size() > most as u64 {
            return Ok(None);
        }
        let lines: Vec<String> = text::lines(&self.head(most)?).map(text::escape).collect();
        let rows: usize = lines.iter().map(|line| line.len().div_ceil(text::WIDTH).max(1)).sum();
        Ok((verbose || rows <= ROWS).then_some(lines))
    }
}

impl<'a> From<&'a [u8]> for Content<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self { parts: [Part::Memory(bytes), Part::Memory(&[])], start: 0 }
    }
}

impl Read for Content<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (part, offset) = match self.start.checked_sub(self.parts[0].size()) {
            None => (self.parts[0], self.start),
            Some(offset) => (self.parts[1], offset),
        };
        let count = part.size().saturating_sub(offset).min(buffer.len() as u64) as usize;
        match part {
            _ if count == 0 => {}
            Part::File(file, _) => read_at(file, offset, &mut buffer[..count])?,
            Part::Memory(bytes) => {
                buffer[..count].copy_from_slice(&bytes[offset as usize..][..count])
            }
        }
        self.start += count as u64;
        Ok(count)
    }
}

/// Moves the file's position, so one thread at a time may read a file.
fn read_at(mut file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    file.seek(io::SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}

/// Takes a program's output as it comes. While that equals the answer byte for byte, which is
/// the usual case, nothing is stored: the answer is its copy. Nor are the lines of a large output
/// that differ from the answer's only in blanks at their ends, unless the mode is `exact`.
pub struct Capture<'a> {
    answer: Option<&'a TestFile>,
    mode: Mode,
    printed: u64,
    /// How much of the answer stands for the start of the output.
    matched: u64,
    /// What came after the bytes that matched: in `rest` while it is small, and then in `file`.
    rest: Vec<u8>,
    file: Option<File>,
    spilled: u64,
    path: &'a Path,
    buffer: Vec<u8>,
}

impl<'a> Capture<'a> {
    const IN_MEMORY: usize = 1 << 18;

    /// Output that outgrows memory goes to `path`.
    pub fn new(answer: Option<&'a TestFile>, mode: Mode, path: &'a Path) -> Self {
        Self {
            answer,
            mode,
            printed: 0,
            matched: 0,
            rest: Vec::new(),
            file: None,
            spilled: 0,
            path,
            buffer: Vec::new(),
        }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.printed += bytes.len() as u64;
        if let Some(answer) = self.answer.filter(|_| self.rest.is_empty() && self.spilled == 0)
            && self.matched + bytes.len() as u64 <= answer.size.0
        {
            self.buffer.resize(self.buffer.len().max(bytes.len()), 0);
            let expected = &mut self.buffer[..bytes.len()];
            read_at(&answer.file, self.matched, expected).on("read", &answer.path)?;
            if expected == bytes {
                self.matched += bytes.len() as u64;
                return Ok(());
            }
        }
        if self.file.is_some() {
            return self.spill(bytes);
        }
        self.rest.extend_from_slice(bytes);
        if self.rest.len() > Self::IN_MEMORY {
            self.drop_matching_lines()?;
            if self.rest.len() > Self::IN_MEMORY / 2 {
                return self.spill(&[]);
            }
        }
        Ok(())
    }

    fn drop_matching_lines(&mut self) -> Result<()> {
        let Some(answer) = self.answer.filter(|_| self.mode != Mode::Exact) else { return Ok(()) };
        self.buffer.resize(self.buffer.len().max(1 << 16), 0);
        let mut dropped = 0;
        loop {
            let count = answer.content().after(self.matched).read(&mut self.buffer);
            let expected = &self.buffer[..count.on("read", &answer.path)?];
            let (ours, theirs) = skim::but_for_line_ends(&self.rest[dropped..], expected);
            dropped += ours;
            self.matched += theirs as u64;
            // Short of the end of what was read, the output has run out or is different.
            if theirs <= expected.len() / 2 {
                self.rest.drain(..dropped);
                return Ok(());
            }
        }
    }

    /// Makes sure that a capture with no answer is all in its file, for a checker to read. Nothing
    /// can be pushed after that.
    pub fn save(&mut self) -> Result<()> {
        self.spill(&[])?;
        // Some runtimes there cannot open a file that is open for writing.
        if cfg!(windows) {
            self.file = Some(File::open(self.path).on("read", self.path)?);
        }
        Ok(())
    }

    fn spill(&mut self, bytes: &[u8]) -> Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                // Truncating the last run's file instead would make ext4 flush the new data.
                _ = std::fs::remove_file(self.path);
                let file = File::options().read(true).append(true).create_new(true).open(self.path);
                self.file.insert(file.on("write", self.path)?)
            }
        };
        for part in [std::mem::take(&mut self.rest).as_slice(), bytes] {
            file.write_all(part).on("write", self.path)?;
            self.spilled += part.len() as u64;
        }
        Ok(())
    }

    pub fn excerpt(&self, lines: usize) -> io::Result<Vec<String>> {
        Ok(text::excerpt(&self.content().head(1 << 14)?, self.printed, lines))
    }

    /// Whether the output is known to be right with no comparison.
    pub fn equals_answer(&self) -> bool {
        let sizes = [self.matched, self.content().size()];
        self.answer.is_some_and(|answer| sizes == [answer.size.0; 2])
    }

    pub fn content(&self) -> Content<'_> {
        let head =
            self.answer.map_or(Part::Memory(&[]), |answer| Part::File(&answer.file, self.matched));
        let tail = self
            .file
            .as_ref()
            .map_or(Part::Memory(&self.rest), |file| Part::File(file, self.spilled));
        Content { parts: [head, tail], start: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capture_gives_back_what_was_printed_however_it_was_cut() {
        let folder = tempfile::tempdir().unwrap();
        let [answer_path, spill] = ["answer", "output"].map(|name| folder.path().join(name));
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..300 {
            let size = if round % 20 == 0 { 3 * Capture::IN_MEMORY } else { rng.usize(0..40) };
            let expected: Vec<u8> = (0..size).map(|_| rng.u8(b'a'..=b'z')).collect();
            let mut printed = expected.clone();
            match rng.u8(0..4) {
                0 => printed.truncate(rng.usize(0..=size)),
                1 => printed.insert(rng.usize(0..=size), b'!'),
                2 => printed.push(b'!'),
                _ => {}
            }
            std::fs::write(&answer_path, &expected).unwrap();
            let answer = TestFile::open(&answer_path, &spill).unwrap();
            let mut capture = Capture::new(Some(&answer), Mode::Lines, &spill);
            for piece in printed.chunks(rng.usize(1..=size / 4 + 1)) {
                capture.push(piece).unwrap();
            }
            assert_eq!(capture.equals_answer(), printed == expected);
            assert!(capture.content().head(usize::MAX).unwrap() == printed);
        }
    }

    #[test]
    fn a_large_output_with_other_line_ends_goes_wrong_at_the_same_line_and_column() {
        let folder = tempfile::tempdir().unwrap();
        let [answer_path, spill] = ["answer", "output"].map(|name| folder.path().join(name));
        let mut rng = fastrand::Rng::with_seed(2);
        for round in 0..200 {
            let [mut printed, mut expected] = [Vec::new(), Vec::new()];
            let longest = 1 << rng.usize(1..19);
            while printed.len() < 2 * Capture::IN_MEMORY {
                let line: Vec<u8> =
                    (0..rng.usize(..longest)).map(|_| b"123 "[rng.usize(..4)]).collect();
                for side in [&mut printed, &mut expected] {
                    side.extend(&line);
                    side.extend(["\n", " \n", "\r\n", "\t \r\n"][rng.usize(..4)].bytes());
                }
            }
            if round % 4 > 0 {
                let at = rng.usize(..printed.len());
                printed[at] = b"4 \n"[rng.usize(..3)];
            }
            let mode = [Mode::Lines, Mode::Tokens, Mode::Exact][round % 3];
            let rules = judge_model::Comparison { mode, ..Default::default() };
            std::fs::write(&answer_path, &expected).unwrap();
            let answer = TestFile::decoded(&answer_path, &spill).unwrap();
            let mut capture = Capture::new(Some(&answer), mode, &spill);
            for piece in printed.chunks(rng.usize(1..1 << 16)) {
                capture.push(piece).unwrap();
            }
            let place = |output, answer| {
                let at = crate::first_mismatch(output, answer, &rules).unwrap()?;
                let difference = crate::difference(output, answer, at, &rules).unwrap();
                Some((at.answer, difference.line, difference.column))
            };
            let truth = place(printed[..].into(), expected[..].into());
            assert_eq!(place(capture.content(), answer.content()), truth, "round {round}");
            assert!(truth.is_none() || !capture.equals_answer());
            assert!(round % 4 > 0 || mode == Mode::Exact || capture.file.is_none());
        }
    }
}
