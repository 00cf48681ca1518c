//! Simulated annealing: swap two guests, and keep a swap that adds noise with a chance that falls
//! as the temperature does. A swap costs only the two guests' pairs, so O(STEPS · m / n) time.

/// A count and not a clock ends the search, so that every run gives the same order.
const STEPS: u32 = 200_000;
const FIRST_TEMPERATURE: f64 = 600.0;
const LAST_TEMPERATURE: f64 = 10.0;

/// For each guest, whom they talk to and how much.
type Talks = [Vec<(usize, i64)>];

fn main() {
    solutions::run(|input, output| {
        let (n, m): (usize, usize) = (input.read_in("n", 10..=100)?, input.read()?);
        let mut talks = vec![Vec::new(); n];
        for _ in 0..m {
            let a = input.read_in("a", 1..=n)? - 1;
            let b = input.read_in("b", 1..=n)? - 1;
            let talk = input.read()?;
            talks[a].push((b, talk));
            talks[b].push((a, talk));
        }
        let seats = anneal(&talks);
        let mut guests: Vec<usize> = (1..=n).collect();
        guests.sort_by_key(|guest| seats[guest - 1]);
        for guest in guests {
            writeln!(output, "{guest}")?;
        }
        Ok(())
    });
}

/// The seat of each guest.
fn anneal(talks: &Talks) -> Vec<i64> {
    let mut seats: Vec<i64> = (0..talks.len() as i64).collect();
    let mut random = Xorshift(0x9e37_79b9_7f4a_7c15);
    let cooling = (LAST_TEMPERATURE / FIRST_TEMPERATURE).powf(1.0 / f64::from(STEPS));
    let mut temperature = FIRST_TEMPERATURE;
    for _ in 0..STEPS {
        let (a, b) = (random.below(seats.len()), random.below(seats.len()));
        let before = noise(talks, &seats, a) + noise(talks, &seats, b);
        seats.swap(a, b);
        let added = noise(talks, &seats, a) + noise(talks, &seats, b) - before;
        if added as f64 > -temperature * random.fraction().ln() {
            seats.swap(a, b);
        }
        temperature *= cooling;
    }
    seats
}

/// The noise of the pairs that `guest` is in.
fn noise(talks: &Talks, seats: &[i64], guest: usize) -> i64 {
    let of_pair = |&(other, talk): &(usize, i64)| talk * (seats[guest] - seats[other]).abs();
    talks[guest].iter().map(of_pair).sum()
}

struct Xorshift(u64);

impl Xorshift {
    /// From 0 to below 1.
    fn fraction(&mut self) -> f64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn below(&mut self, end: usize) -> usize {
        (self.fraction() * end as f64) as usize
    }
}
