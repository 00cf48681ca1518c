//! The values of a list, of a word, or of one number through the rounds of a block.

use crate::expr::Span;
use crate::killers;
use crate::random::Random;
use crate::sets::Seen;

/// What a whole input looks like. What a shape does not apply to is random.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    /// Each part takes a pattern by chance.
    Mixed,
    Random,
    Lowest,
    Highest,
    Equal,
    Sorted,
    Reversed,
    Alternating,
    /// `l` at its least and `r` at its greatest.
    Widest,
    ThueMorse,
    Libstdcxx,
    PythonDict,
    PythonSet,
    MiddlePivot,
    MedianPivot,
    Path,
    Star,
    Caterpillar,
    Binary,
}

/// How one sequence goes.
#[derive(Debug, Clone)]
pub enum Pattern {
    Uniform,
    /// Within this distance of 0, or of the bound nearest to it.
    Small(i128),
    Large(i128),
    /// At or beside the bounds, and 0.
    Ends,
    /// Three values, set by this seed.
    Few(u64),
    Lowest,
    Highest,
    Middle,
    Rising,
    Falling,
    Alternating,
    ThueMorse,
    Table(Vec<i128>),
}

/// The value that a reader finds simplest.
pub fn simplest((low, high): Span) -> i128 {
    0.max(low).min(high)
}

impl Pattern {
    /// Favours equal values and the bounds, as bugs do. `scale` is about the length of a list.
    pub fn by_chance(random: &mut Random, scale: i128) -> Self {
        match random.below(if scale <= 3 { 6 } else { 16 }) {
            0..=1 => Self::Small(random.between(1, 2)),
            2..=5 => Self::Small(scale),
            6 => Self::Small(scale * scale),
            7..=8 => Self::Ends,
            9 => Self::Large(scale),
            10..=11 => Self::Few(random.bits()),
            _ => Self::Uniform,
        }
    }

    pub fn of(shape: Shape, span: Span, count: usize, distinct: bool) -> Self {
        let table = match shape {
            Shape::Lowest => return Self::Lowest,
            Shape::Highest => return Self::Highest,
            _ if count < 2 => None,
            Shape::Equal => return Self::Middle,
            Shape::Sorted => return Self::Rising,
            Shape::Reversed => return Self::Falling,
            Shape::Alternating => return Self::Alternating,
            Shape::Libstdcxx => killers::libstdcxx(span, count, distinct),
            Shape::PythonDict | Shape::PythonSet if !distinct => {
                killers::python(span, count, shape == Shape::PythonSet)
            }
            Shape::MiddlePivot => killers::middle_pivot(span, count),
            Shape::MedianPivot => killers::median_pivot(span, count),
            _ => None,
        };
        table.map_or(Self::Uniform, Self::Table)
    }

    /// The same for the letters of a word, as their places in its alphabet.
    pub fn of_letters(shape: Shape, letters: usize, count: usize) -> Self {
        match Self::of(shape, (0, letters as i128 - 1), count, false) {
            _ if shape == Shape::ThueMorse => Self::ThueMorse,
            Self::Table(_) => Self::Uniform,
            pattern => pattern,
        }
    }

    /// The value at the place `at` of `count`.
    #[inline]
    pub fn value(&self, random: &mut Random, (low, high): Span, at: usize, count: usize) -> i128 {
        let rise = || {
            let (at, count) = (at as i128, count as i128);
            if high - low >= count {
                (high - low) / (count - 1).max(1) * at
            } else {
                (high - low + 1) * at / count
            }
        };
        match self {
            Self::Uniform => random.between(low, high),
            Self::Small(reach) => {
                let middle = simplest((low, high));
                random.between(low.max(middle - reach), high.min(middle + reach))
            }
            Self::Large(reach) => random.between(low.max(high - reach), high),
            Self::Ends => {
                [low, low, low + 1, 0, high - 1, high, high][random.below(7)].clamp(low, high)
            }
            Self::Few(seed) => Random(seed ^ random.below(3) as u64).between(low, high),
            Self::Lowest => low,
            Self::Highest => high,
            Self::Middle => low + (high - low) / 2,
            Self::Rising => low + rise(),
            Self::Falling => high - rise(),
            Self::Alternating => [low, high][at % 2],
            Self::ThueMorse => high.min(low + i128::from(at.count_ones() % 2)),
            Self::Table(values) => values[at].clamp(low, high),
        }
    }

    /// `count` different values. The span must have so many.
    pub fn distinct(self, random: &mut Random, (low, high): Span, count: usize) -> Vec<i128> {
        let total = count as i128;
        let (low, high) = match self {
            Self::Table(values) => return values,
            Self::Lowest => return (low..low + total).collect(),
            Self::Highest => return (high + 1 - total..=high).collect(),
            Self::Rising | Self::Falling => {
                return (0..count).map(|at| self.value(random, (low, high), at, count)).collect();
            }
            Self::Alternating => {
                return (0..total)
                    .map(|at| if at % 2 == 0 { low + at / 2 } else { high - at / 2 })
                    .collect();
            }
            Self::Small(reach) => {
                let middle = simplest((low, high));
                (low.max(middle - total - reach), high.min(middle + total + reach))
            }
            Self::Large(reach) => (low.max(high - total - reach), high),
            _ => (low, high),
        };
        let mut values = Vec::new();
        if high - low < 2 * total {
            values.extend(low..=high);
            random.shuffle(&mut values);
            values.truncate(count);
        }
        let mut seen = Seen::within((low, high), count - values.len());
        while values.len() < count {
            let value = random.between(low, high);
            if seen.insert(value) {
                values.push(value);
            }
        }
        values
    }
}
