//! Makes numbers smaller. Both shrinkers use it: on random choices, and on an input's integers.

use super::passes::PassResult;

/// Numbers that stand for the smallest failing input so far.
pub trait Numbers {
    fn values(&self) -> &[u64];

    /// Takes `candidate` if it is smaller and still fails. The length of `values` may then change.
    fn attempt(&mut self, candidate: Vec<u64>) -> PassResult<bool>;
}

/// Lowers runs of numbers at once, then equal numbers together, then each alone.
pub fn lower(numbers: &mut impl Numbers) -> PassResult {
    flatten(numbers)?;
    let mut index = 0;
    while let Some(&value) = numbers.values().get(index) {
        if value == 0 {
            index += 1;
            continue;
        }
        let all = numbers.values().iter().enumerate();
        let equal: Vec<usize> = all.filter(|pair| *pair.1 == value).map(|pair| pair.0).collect();
        if equal.len() > 1 && equal[0] == index {
            lower_together(numbers, &equal)?;
        }
        lower_together(numbers, &[index])?;
        index += 1;
    }
    Ok(())
}

/// For a bug that needs two numbers in some relation, so that neither can move alone.
pub fn lower_pairs(numbers: &mut impl Numbers) -> PassResult {
    const REACH: usize = 2;
    let mut first = 0;
    while first < numbers.values().len() {
        for second in first + 1..=first + REACH {
            if second < numbers.values().len() {
                lower_pair(numbers, [first, second])?;
            }
        }
        first += 1;
    }
    Ok(())
}

fn lower_pair(numbers: &mut impl Numbers, pair: [usize; 2]) -> PassResult {
    // In a range that starts at 1, the choice 9 already has two digits.
    let long = pair.iter().any(|&place| numbers.values()[place] >= 9);
    for digits in (0..100).map(|both| [both / 10, both % 10]).filter(|_| long) {
        let mut candidate = numbers.values().to_vec();
        (candidate[pair[0]], candidate[pair[1]]) = digits.into();
        if numbers.attempt(candidate)? {
            return Ok(());
        }
    }
    lower_together(numbers, &pair)
}

/// Sets long runs to 0 or 1, which spares a large input a search for each number.
fn flatten(numbers: &mut impl Numbers) -> PassResult {
    for size in super::passes::halves(numbers.values().len()).filter(|&size| size >= 4) {
        for start in (0..numbers.values().len()).step_by(size) {
            for ceiling in [0, 1] {
                if numbers.values().iter().skip(start).take(size).any(|&value| value > ceiling) {
                    let mut candidate = numbers.values().to_vec();
                    let run = candidate.iter_mut().skip(start).take(size);
                    run.for_each(|value| *value = ceiling.min(*value));
                    numbers.attempt(candidate)?;
                }
            }
        }
    }
    Ok(())
}

/// Takes the same amount, as large as it can find, from the numbers at `places`.
fn lower_together(numbers: &mut impl Numbers, places: &[usize]) -> PassResult {
    let before = numbers.values().to_vec();
    let least = places.iter().map(|&place| before.get(place).copied().unwrap_or(0)).min();
    let least = least.unwrap_or(0);
    let mut reach = |target: u64| {
        let mut candidate = before.clone();
        places.iter().for_each(|&place| candidate[place] -= least - target);
        numbers.attempt(candidate)
    };
    // Every digit first, then the last digits alone: bisection misses a bug that needs a remainder.
    let endings = (1..20).map(|digits| least % 10u64.pow(digits));
    for target in (0..10).chain(endings).filter(|&target| target < least) {
        if reach(target)? {
            return Ok(());
        }
    }
    let (mut passes, mut fails) = (9, least);
    while fails > passes + 1 {
        let middle = passes + (fails - passes) / 2;
        // The neighbour keeps the parity that the middle may lack.
        if reach(middle)? {
            fails = middle;
        } else if middle + 1 < fails && reach(middle + 1)? {
            fails = middle + 1;
        } else {
            passes = middle;
        }
    }
    Ok(())
}
