//! A seeded kit for generators, whose inputs `judge stress` can shrink.
//!
//! ```no_run
//! use solutions::random::Rng;
//!
//! solutions::run(|_, output| {
//!     let mut rng = Rng::from_args();
//!     let numbers = rng.list(1..=25, |rng| rng.range(1..=1_000_000));
//!     writeln!(output, "{}", numbers.len())?;
//!     output.write_row(numbers)
//! });
//! ```
//!
//! Every random decision is one *choice*: an integer from 0 to some maximum, where smaller means
//! simpler. Any sequence of choices gives a valid value, so the judge shrinks an input by running
//! the generator again on fewer and smaller choices. It does so through two variables:
//!
//! - `JUDGE_RECORD` names a file that receives the choices used, one decimal a line.
//! - `JUDGE_REPLAY` names a file of decimals to use instead of the seed. One that is too large
//!   counts as the maximum, and after the last every choice is 0.
//!
//! So never draw again until a value fits: on endless zeros that loop does not end.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::{Bound, RangeBounds};
use std::path::Path;
use std::{env, vec};

use super::grid::Grid;
use super::{quote, Error, Result};

/// A source of random values. The same seed gives the same values on every platform.
///
/// ```
/// let mut rng = solutions::random::Rng::new(7);
/// let n = rng.range(2..=10);
/// assert_eq!(rng.tree(n).len(), n - 1);
/// ```
///
/// A function panics if it is asked for the impossible, such as a value from an empty range.
pub struct Rng {
    state: u64,
    replay: Option<vec::IntoIter<u64>>,
    record: Option<BufWriter<File>>,
}

impl Rng {
    /// Starts from `seed`, and ignores the environment.
    pub fn new(seed: u64) -> Rng {
        Rng {
            state: seed,
            replay: None,
            record: None,
        }
    }

    /// Starts from the seed in the program's first argument, and obeys `JUDGE_RECORD` and
    /// `JUDGE_REPLAY`. Call it once, and let it drop before the process exits.
    ///
    /// A bad seed or file ends the process with one line on stderr and exit status 1.
    pub fn from_args() -> Rng {
        Rng::try_from_args().unwrap_or_else(|error| error.exit())
    }

    fn try_from_args() -> Result<Rng> {
        let named = |variable| env::var_os(variable).filter(|path| !path.is_empty());
        let mut rng = Rng::new(0);
        match named("JUDGE_REPLAY") {
            Some(path) => rng.replay = Some(read_choices(Path::new(&path))?.into_iter()),
            None => rng.state = seed_argument()?,
        }
        if let Some(path) = named("JUDGE_RECORD") {
            let file = File::create(path).map_err(record_error)?;
            rng.record = Some(BufWriter::new(file));
        }
        Ok(rng)
    }

    /// An integer from `range`, each as likely as any other. It shrinks towards zero.
    pub fn range<T: Integer>(&mut self, range: impl RangeBounds<T>) -> T {
        let (low, high) = inclusive_ends(range);
        let choice = i128::from(self.uniform((high - low) as u64));
        // Choices count outwards from the simplest value: 0, 1, -1, 2, -2, and then on along
        // whichever side is longer.
        let simplest = 0.clamp(low, high);
        let (below, above) = (simplest - low, high - simplest);
        let both_sides = below.min(above);
        let offset = if choice > 2 * both_sides {
            (choice - both_sides) * (above - below).signum()
        } else if choice % 2 == 1 {
            (choice + 1) / 2
        } else {
            -choice / 2
        };
        T::narrow(simplest + offset)
    }

    /// `true` with the given probability. It shrinks towards `false`.
    pub fn chance(&mut self, probability: f64) -> bool {
        let fraction = (self.next_bits() >> 11) as f64 / (1u64 << 53) as f64;
        let possible = probability > 0.0 && probability < 1.0;
        self.flag(possible, fraction < probability)
    }

    /// One of `items`. It shrinks towards the first.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.range(0..items.len())]
    }

    /// Exactly `len` values made by `item`.
    pub fn vec<T>(&mut self, len: usize, mut item: impl FnMut(&mut Rng) -> T) -> Vec<T> {
        (0..len).map(|_| item(self)).collect()
    }

    /// Values made by `item`, as many as some number in `lens`.
    ///
    /// It shrinks better than [`vec`](Rng::vec) with a random length, because any one item can go.
    pub fn list<T>(
        &mut self,
        lens: impl RangeBounds<usize>,
        mut item: impl FnMut(&mut Rng) -> T,
    ) -> Vec<T> {
        let (shortest, longest) = inclusive_ends(lens);
        let planned = shortest + i128::from(self.next_up_to((longest - shortest) as u64));
        let mut items = Vec::new();
        // The length is no choice. A flag before each item says "one more", so cutting out an
        // item's choices leaves the others as they were.
        loop {
            let len = items.len() as i128;
            let optional = shortest <= len && len < longest;
            let more = if optional {
                len < planned
            } else {
                len < shortest
            };
            if !self.flag(optional, more) {
                return items;
            }
            items.push(item(self));
        }
    }

    /// Characters from `alphabet`, as many as some number in `lens`.
    pub fn string(&mut self, lens: impl RangeBounds<usize>, alphabet: &str) -> String {
        let alphabet: Vec<char> = alphabet.chars().collect();
        self.list(lens, |rng| *rng.pick(&alphabet)).iter().collect()
    }

    /// A grid of values made by `cell`, row by row.
    pub fn grid<T>(
        &mut self,
        rows: usize,
        cols: usize,
        mut cell: impl FnMut(&mut Rng) -> T,
    ) -> Grid<T> {
        Grid::from_fn(rows, cols, |_| cell(self))
    }

    /// Puts `items` in a random order. It shrinks towards the order that they had.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 0..items.len().saturating_sub(1) {
            items.swap(index, self.range(index..items.len()));
        }
    }

    /// The numbers `0..n` in a random order.
    pub fn permutation(&mut self, n: usize) -> Vec<usize> {
        let mut numbers: Vec<usize> = (0..n).collect();
        self.shuffle(&mut numbers);
        numbers
    }

    /// The edges of a tree on the vertices `0..n`: anything from a path to a shallow bush.
    pub fn tree(&mut self, n: usize) -> Vec<(usize, usize)> {
        // Each vertex hangs from one of the `reach` before it, so a short reach makes a deep tree.
        let reach = 1 << self.range(0..=n.next_power_of_two().trailing_zeros());
        let parents: Vec<usize> = (1..n)
            .map(|child| child - self.range(1..=child.min(reach)))
            .collect();
        let label = self.permutation(n);
        let mut edges: Vec<_> = (1..n)
            .map(|child| (label[parents[child - 1]], label[child]))
            .collect();
        self.shuffle(&mut edges);
        edges
    }

    /// `m` edges on the vertices `0..n`, with no loop and no two between the same vertices.
    pub fn graph(&mut self, n: usize, m: usize) -> Vec<(usize, usize)> {
        self.add_edges(Vec::new(), n, m)
    }

    /// Like [`graph`](Rng::graph), but connected, so `m` is at least `n - 1`.
    pub fn connected_graph(&mut self, n: usize, m: usize) -> Vec<(usize, usize)> {
        assert!(m + 1 >= n, "{} edges cannot connect {} vertices", m, n);
        let tree = self.tree(n);
        let mut edges = self.add_edges(tree, n, m);
        self.shuffle(&mut edges);
        edges
    }

    /// Adds new edges until there are `m`.
    fn add_edges(
        &mut self,
        mut edges: Vec<(usize, usize)>,
        n: usize,
        m: usize,
    ) -> Vec<(usize, usize)> {
        let vertices = n as u64;
        let pairs = vertices * vertices.saturating_sub(1) / 2;
        assert!(m as u64 <= pairs, "{} vertices cannot have {} edges", n, m);
        let taken: HashSet<_> = edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
        // A shuffle of all the pairs that stores only what it has moved. No pair comes up twice,
        // so the loop ends whatever the choices are.
        let mut moved = HashMap::new();
        let mut drawn = 0;
        while edges.len() < m {
            let slot = self.range(drawn..pairs);
            let displaced = *moved.get(&drawn).unwrap_or(&drawn);
            let pair = moved.insert(slot, displaced).unwrap_or(slot);
            drawn += 1;
            // Round a circle, the pairs are all those one apart, then two apart, and so on.
            let (from, gap) = (pair % vertices, pair / vertices + 1);
            let (a, b) = (from as usize, ((from + gap) % vertices) as usize);
            if !taken.contains(&(a, b)) {
                edges.push(if self.chance(0.5) { (b, a) } else { (a, b) });
            }
        }
        edges
    }

    fn uniform(&mut self, max: u64) -> u64 {
        let seeded = self.next_up_to(max);
        self.choose(max, seeded)
    }

    /// A choice of yes or no. One that is not `free` stays at `seeded`, but still takes its place
    /// in the sequence, so that the later choices keep theirs.
    fn flag(&mut self, free: bool, seeded: bool) -> bool {
        if free {
            self.choose(1, u64::from(seeded)) == 1
        } else {
            self.choose(0, 0);
            seeded
        }
    }

    /// Every decision passes through here: it is `seeded`, unless choices are being replayed.
    fn choose(&mut self, max: u64, seeded: u64) -> u64 {
        let choice = match &mut self.replay {
            Some(choices) => choices.next().unwrap_or(0).min(max),
            None => seeded,
        };
        if let Some(record) = &mut self.record {
            writeln!(record, "{choice}").unwrap_or_else(|error| record_error(error).exit());
        }
        choice
    }

    fn next_up_to(&mut self, max: u64) -> u64 {
        ((u128::from(self.next_bits()) * (u128::from(max) + 1)) >> 64) as u64
    }

    /// SplitMix64, whose streams look unrelated even for the seeds 1, 2, 3.
    fn next_bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ (bits >> 31)
    }
}

impl Drop for Rng {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.record.as_mut().map(Write::flush) {
            record_error(error).exit();
        }
    }
}

fn record_error(error: io::Error) -> Error {
    Error::new(format!("cannot write the JUDGE_RECORD file: {error}"))
}

fn seed_argument() -> Result<u64> {
    let argument = env::args_os().nth(1);
    argument
        .and_then(|seed| seed.to_str()?.parse().ok())
        .ok_or_else(|| Error::new("the first argument must be a seed, from 0 to 2^64 - 1"))
}

fn read_choices(path: &Path) -> Result<Vec<u64>> {
    let error = |cause| Error::new(format!("cannot replay {}: {cause}", path.display()));
    let text = fs::read_to_string(path).map_err(|cause| error(cause.to_string()))?;
    text.split_ascii_whitespace()
        .map(|word| {
            if word.bytes().all(|byte| byte.is_ascii_digit()) {
                Ok(word.parse().unwrap_or(u64::MAX))
            } else {
                Err(error(format!("{} is no choice", quote(word.as_bytes()))))
            }
        })
        .collect()
}

fn inclusive_ends<T: Integer>(range: impl RangeBounds<T>) -> (i128, i128) {
    let low = match range.start_bound() {
        Bound::Included(low) => low.widen(),
        Bound::Excluded(low) => low.widen() + 1,
        Bound::Unbounded => T::ENDS.0,
    };
    let high = match range.end_bound() {
        Bound::Included(high) => high.widen(),
        Bound::Excluded(high) => high.widen() - 1,
        Bound::Unbounded => T::ENDS.1,
    };
    assert!(low <= high, "the range {}..={} is empty", low, high);
    (low, high)
}

/// The types that [`Rng::range`] draws: the primitive integers of up to 64 bits.
pub trait Integer: Copy {
    #[doc(hidden)]
    const ENDS: (i128, i128);
    #[doc(hidden)]
    fn widen(self) -> i128;
    #[doc(hidden)]
    fn narrow(wide: i128) -> Self;
}

macro_rules! integers {
    ($($int:ty),*) => {$(
        impl Integer for $int {
            const ENDS: (i128, i128) = (<$int>::MIN as i128, <$int>::MAX as i128);

            fn widen(self) -> i128 {
                self as i128
            }

            fn narrow(wide: i128) -> $int {
                wide as $int
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
