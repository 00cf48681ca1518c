//! Content hashes, for caches that must never mistake one thing for another.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest as _, Sha256};

/// SHA-256 over a stream of bytes or a list of parts.
#[derive(Default, Clone)]
pub struct Digest(Sha256);

impl Digest {
    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// Adds one part. Its length goes in too, so `ab, c` differs from `a, bc`.
    pub fn part(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.update(&(bytes.as_ref().len() as u64).to_le_bytes());
        self.update(bytes.as_ref());
        self
    }

    /// Lower-case hex.
    pub fn finish(&mut self) -> String {
        self.0.finalize_reset().iter().fold(String::new(), |mut hex, byte| {
            _ = write!(hex, "{byte:02x}");
            hex
        })
    }

    /// A name for a cache entry.
    pub fn short(&mut self) -> String {
        self.finish()[..24].to_owned()
    }

    pub fn of_file(path: &Path) -> io::Result<String> {
        let (mut file, mut digest) = (File::open(path)?, Self::default());
        let mut buffer = [0; 1 << 15];
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(digest.finish()),
                count => digest.update(&buffer[..count]),
            }
        }
    }
}
