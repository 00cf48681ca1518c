//! Notices a generator whose inputs hardly vary.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use judge_model::Step;

/// Only so many are looked at: after enough seeds, any generator of small inputs repeats itself.
const SEEDS: usize = 256;
/// It is too few if each input has come so many times, on average.
const REPEATS: usize = 8;

#[derive(Default)]
pub struct Variety {
    hasher: RandomState,
    inputs: HashSet<u64>,
    seeds: usize,
    is_told: bool,
}

impl Variety {
    /// The warning, the first time that there is cause for it.
    pub fn add(&mut self, input: &[u8]) -> Option<Step> {
        if self.is_told || self.seeds == SEEDS {
            return None;
        }
        self.seeds += 1;
        self.inputs.insert(self.hasher.hash_one(input));
        self.warning(self.inputs.len() * REPEATS <= self.seeds)
    }

    /// For a search that ended too soon for [`Variety::add`] to be sure.
    pub fn finish(mut self) -> Option<Step> {
        self.warning(!self.is_told && self.seeds > 1 && self.inputs.len() == 1)
    }

    fn warning(&mut self, is_due: bool) -> Option<Step> {
        self.is_told |= is_due;
        is_due.then_some(Step::FewInputs { seeds: self.seeds, different: self.inputs.len() })
    }
}
