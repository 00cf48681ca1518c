//! A valid input as a tree of numbers, laid out flat, for the shrinker to edit.
//!
//! | Part of the spec | Entries |
//! |---|---|
//! | a number | itself |
//! | a list, `words`, or parents | a group of numbers |
//! | a word from a list, or a choice of `either` | its index; the line follows a choice |
//! | a string | its length, then a group of places in the alphabet |
//! | a grid, or a graph | a group with a group for each line |
//! | a block | with `until` its count; then a group with a group for each round |

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// Its value is the index of the entry after its last.
    Group,
    Choice,
    /// A value of the range with this index.
    Number(usize),
    /// A letter, a word of a list, or a vertex, counted from 0.
    Index,
}

#[derive(Debug, Clone, Default)]
pub struct Outline {
    pub roles: Vec<Role>,
    pub values: Vec<i128>,
}

impl Outline {
    /// The entry after the one at `at` and all that it holds.
    pub fn after(&self, at: usize) -> usize {
        if self.roles[at] == Role::Group { self.values[at] as usize } else { at + 1 }
    }

    pub fn members(&self, group: usize) -> Vec<usize> {
        let (mut members, mut at) = (Vec::new(), group + 1);
        while at < self.after(group) {
            members.push(at);
            at = self.after(at);
        }
        members
    }
}
