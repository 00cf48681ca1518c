//! Random choices by SplitMix64. A seed must give the same input in every release, so nothing
//! here may change.

pub struct Random(pub u64);

impl Random {
    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    #[inline(always)]
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let width = (high - low) as u128 + 1;
        let bits = self.bits() as u128;
        let offset = if width >> 48 == 0 {
            (bits * width) >> 64
        } else {
            (bits << 64 | self.bits() as u128) % width
        };
        low + offset as i128
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.between(0, end as i128 - 1) as usize
    }

    /// Each number of binary digits above `low` is equally likely.
    pub fn any_magnitude(&mut self, low: i128, high: i128) -> i128 {
        let digits = self.between(0, (128 - (high - low).leading_zeros()).into());
        self.between(low, high.min(low + (1 << digits) - 1))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
