//! What a program may use in the sandbox.

use std::path::PathBuf;

/// Files and folders beyond the system's own and the program's scratch folder. A folder stands for
/// all that lies below it, but not for what a link in it leads to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Access {
    /// To read and to run. One that does not exist is passed over.
    pub readable: Vec<PathBuf>,
    /// Only the names in these can be read.
    pub listable: Vec<PathBuf>,
    /// To read and to write. One that does not exist is made as an empty file.
    pub writable: Vec<PathBuf>,
}

impl Access {
    pub fn add(&mut self, other: Self) {
        self.readable.extend(other.readable);
        self.listable.extend(other.listable);
        self.writable.extend(other.writable);
    }
}
