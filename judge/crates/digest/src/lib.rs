//! Hashes of values, files and inputs, for caches that must never mistake one thing for another.
//!
//! Every case is hashed, so this is a crate of its own, which is optimised.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use judge_model::Input;
use judge_process::Stamp;
use ring::digest::{Context, SHA256};
use walkdir::WalkDir;

/// How the names begin of the variables that describe a terminal, a login or a cluster's job.
const SESSION: &str = "PWD OLDPWD SHLVL TERM COLORTERM COLUMNS LINES NO_COLOR CLICOLOR TMPDIR \
    HOSTNAME DISPLAY WINDOW STY TMUX SSH_ DBUS_ XDG_SESSION GNOME_ KONSOLE_ KITTY_ ITERM_ VSCODE_ \
    WT_ WSL_INTEROP SLURM = PROMPT SESSIONNAME";

static ENVIRONMENT: LazyLock<String> = LazyLock::new(|| {
    let counts =
        |name: &[u8]| name != b"_" && !SESSION.split(' ').any(|it| name.starts_with(it.as_bytes()));
    Digest::of(BTreeMap::from_iter(
        std::env::vars_os().filter(|it| counts(it.0.as_encoded_bytes())),
    ))
});

/// SHA-256 over a stream of bytes or a list of values.
#[derive(Clone)]
pub struct Digest(Context);

impl Default for Digest {
    fn default() -> Self {
        Self(Context::new(&SHA256))
    }
}

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.clone().finish().as_ref().iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))
    }
}

impl Digest {
    pub fn update(&mut self, bytes: &[u8]) {
        self.write(bytes);
    }

    /// Adds one value, in such a way that `ab, c` differs from `a, bc`.
    pub fn part(&mut self, value: impl Hash) -> &mut Self {
        value.hash(self);
        self
    }

    /// Lower-case hex.
    pub fn finish(&mut self) -> String {
        let hash = std::mem::take(self).0.finish();
        let (halves, _) = hash.as_ref().as_chunks();
        format!("{:032x}{:032x}", u128::from_be_bytes(halves[0]), u128::from_be_bytes(halves[1]))
    }

    /// A name for a cache entry.
    pub fn short(&mut self) -> String {
        Self::finish(self)[..24].to_owned()
    }

    pub fn of(value: impl Hash) -> String {
        Self::default().part(value).short()
    }

    pub fn of_file(path: &Path) -> io::Result<String> {
        let (mut file, mut digest) = (File::open(path)?, Self::default());
        let mut buffer = [0; 1 << 15];
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(Self::finish(&mut digest)),
                count => digest.update(&buffer[..count]),
            }
        }
    }

    /// Of the inputs as they are now, or `None` if one is unknown or cannot be read.
    pub fn of_inputs(inputs: &[Input]) -> Option<String> {
        inputs.iter().map(Self::of_input).collect::<Option<Vec<_>>>().map(Self::of)
    }

    pub fn of_input(input: &Input) -> Option<String> {
        match input {
            Input::Value(digest) => Some(digest.clone()),
            Input::File(path) => match path.metadata() {
                Ok(about) if about.is_file() => Self::of_file(path).ok(),
                // A pipe must be left unread.
                Ok(about) if !about.is_dir() => None,
                _ => Some(String::new()),
            },
            Input::Folder(root) => {
                let mut digest = Self::default();
                for file in files_below(root, |_| true).ok()? {
                    let name = file.strip_prefix(root).ok()?.as_os_str().as_encoded_bytes();
                    digest.part((name, Self::of_file(&file).ok()?));
                }
                Some(digest.short())
            }
            Input::Stamp(path) => {
                let stamp = path.metadata().ok().map(|about| Stamp::from(&about));
                Some(Self::of(stamp.map(|stamp| (stamp, stamp.changed()))))
            }
            Input::Environment => Some(ENVIRONMENT.clone()),
            Input::Variable(name) => Some(Self::of(std::env::var_os(name))),
            Input::Unknown => None,
        }
    }
}

/// The files below `root`, in a fixed order, on whose way every name is `wanted`.
pub fn files_below(root: &Path, wanted: fn(&OsStr) -> bool) -> io::Result<Vec<PathBuf>> {
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    walk.filter_entry(|entry| entry.depth() == 0 || wanted(entry.file_name()))
        .filter(|entry| entry.as_ref().map_or(true, |entry| entry.file_type().is_file()))
        .map(|entry| Ok(entry?.into_path()))
        .collect()
}
