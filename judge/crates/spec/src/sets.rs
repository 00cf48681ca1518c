//! The sets that `distinct` and graphs need. None is ever iterated, so no result depends on hashing.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};

use crate::expr::Span;

/// Which integers have come already.
pub enum Seen {
    Bits { low: i128, words: Vec<u64> },
    Hashed(HashSet<i128>),
}

impl Seen {
    /// For about `count` values within `span`.
    pub fn within((low, high): Span, count: usize) -> Self {
        let words = (high - low).max(0) / 64 + 1;
        if words <= count as i128 {
            Self::Bits { low, words: vec![0; words as usize] }
        } else {
            Self::any()
        }
    }

    pub fn any() -> Self {
        Self::Hashed(HashSet::new())
    }

    /// Whether `value` is new.
    pub fn insert(&mut self, value: i128) -> bool {
        match self {
            Self::Hashed(set) => set.insert(value),
            Self::Bits { low, words } => {
                let offset = (value - *low) as usize;
                let (word, bit) = (&mut words[offset / 64], 1 << (offset % 64));
                std::mem::replace(word, *word | bit) & bit == 0
            }
        }
    }

    /// Whether `bytes` are new, going by their length and a hash.
    pub fn insert_bytes(&mut self, bytes: &[u8]) -> bool {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        self.insert((bytes.len() as i128) << 64 | i128::from(hasher.finish()))
    }
}

/// Which vertices are connected: a union-find.
pub struct Components(Vec<u32>);

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices as u32).collect())
    }

    pub fn root(&mut self, mut vertex: u32) -> u32 {
        let parents = &mut self.0[..];
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }

    /// Puts `child` under the root of `parent`. False if it was there already.
    pub fn join(&mut self, child: u32, parent: u32) -> bool {
        let (child, parent) = (self.root(child), self.root(parent));
        self.0[child as usize] = parent;
        child != parent
    }
}
