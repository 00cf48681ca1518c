//! Makes a failing input smaller and simpler. Each candidate is validated before it is offered.
//!
//! The spec tells which number counts what, so one edit takes an element out of every list that
//! shares a count, or a vertex out of a tree. A shrinker of random choices could only guess at that.

use crate::expr::{Expr, boundary};
use crate::outline::{Outline, Role};
use crate::plan::Plan;
use crate::rewrite::{Cut, rewrite};
use crate::sets::Seen;
use crate::shapes::simplest;
use crate::syntax::Syntax;
use crate::validate::{Noting, Violation, validate_bytes};

/// The passes that try every pair of numbers run once an input has no more entries than this.
const FEW: usize = 48;

pub fn shrink(
    syntax: &Syntax,
    plan: &Plan,
    input: &[u8],
    fails: &mut dyn FnMut(&[u8]) -> bool,
    stopped: &dyn Fn() -> bool,
) -> Result<Vec<u8>, Violation> {
    let outline = validate_bytes(syntax, input, Noting::Outline)?.outline;
    let mut shrinker = Shrinker {
        syntax,
        plan,
        fails,
        stopped,
        input: input.to_vec(),
        outline,
        tried: Seen::any(),
    };
    loop {
        let before = shrinker.input.clone();
        shrinker.cut();
        shrinker.lower_all();
        shrinker.lower_equal();
        shrinker.lower_each();
        if shrinker.input == before {
            shrinker.change_pairs();
        }
        if shrinker.input == before {
            return Ok(before);
        }
    }
}

struct Shrinker<'a> {
    syntax: &'a Syntax,
    plan: &'a Plan,
    fails: &'a mut dyn FnMut(&[u8]) -> bool,
    stopped: &'a dyn Fn() -> bool,
    /// The best so far.
    input: Vec<u8>,
    outline: Outline,
    tried: Seen,
}

/// Whether `new` has fewer entries, or else is nearer to 0 where they first differ. So shrinking ends.
fn is_simpler(new: &Outline, old: &Outline) -> bool {
    let distance = |value: i128| (value.abs(), value < 0);
    match new.values.iter().zip(&old.values).find(|(new, old)| new != old) {
        Some((&own, &other)) if new.values.len() == old.values.len() => {
            distance(own) < distance(other)
        }
        _ => new.values.len() < old.values.len(),
    }
}

impl Shrinker<'_> {
    /// Whether to go on to the entry `at`.
    fn reaches(&self, at: usize) -> bool {
        at < self.outline.values.len() && !(self.stopped)()
    }

    /// Gives each of these entries a new value.
    fn attempt(&mut self, changes: &[(usize, i128)], cut: Cut) -> bool {
        if (self.stopped)() {
            return false;
        }
        let mut values = self.outline.values.clone();
        changes.iter().for_each(|&(at, value)| values[at] = value);
        let Some(input) = rewrite(self.syntax, &self.outline, values, cut) else { return false };
        if input == self.input || !self.tried.insert_bytes(&input) {
            return false;
        }
        let Ok(notes) = validate_bytes(self.syntax, &input, Noting::Outline) else { return false };
        let is_better = is_simpler(&notes.outline, &self.outline) && (self.fails)(&input);
        if is_better {
            (self.input, self.outline) = (input, notes.outline);
        }
        is_better
    }

    fn is_size(&self, at: usize) -> bool {
        matches!(self.outline.roles[at], Role::Number(id) if self.plan.draws[id].is_size)
    }

    /// The simplest value that an entry could have, unless it is a size or no number.
    fn target(&self, at: usize) -> Option<i128> {
        match self.outline.roles[at] {
            Role::Number(id) if !self.is_size(at) => Some(simplest(self.syntax.spans[id])),
            Role::Index => Some(0),
            _ => None,
        }
    }

    /// Lowers each size, by half of its excess down to 1, taking the elements from each place in turn.
    fn cut(&mut self) {
        let mut at = 0;
        while self.reaches(at) {
            if let Role::Number(id) = self.outline.roles[at]
                && self.is_size(at)
                && !matches!(&self.syntax.ranges[id].low.value, low @ Expr::Name(_) if *low == self.syntax.ranges[id].high.value)
            {
                let least = self.syntax.spans[id].0;
                let mut length = self.outline.values[at] - least;
                while length > 0 && self.reaches(at) {
                    self.cut_runs(at, least, length);
                    length = self
                        .outline
                        .values
                        .get(at)
                        .map_or(0, |value| (length / 2).min(value - least));
                }
            }
            at += 1;
        }
    }

    fn cut_runs(&mut self, at: usize, least: i128, length: i128) {
        let lowered = |shrinker: &Self| {
            Some([(at, shrinker.outline.values.get(at)? - length)])
                .filter(|change| change[0].1 >= least)
        };
        while lowered(self).is_some_and(|change| self.attempt(&change, Cut::END)) {}
        // A size can be far greater than the input, as the vertices of a graph with few edges.
        let (mut from, mut places) = (0, self.outline.values.len());
        while let Some(change) =
            lowered(self).filter(|change| from <= change[0].1 && places > 0 && self.reaches(at))
        {
            let Ok(start) = usize::try_from(from) else { break };
            if ![true, false]
                .into_iter()
                .any(|renumber| self.attempt(&change, Cut { from: start, renumber }))
            {
                // The last run ends with the list, even if it overlaps the one before.
                from = if from < change[0].1 { (from + length).min(change[0].1) } else { from + 1 };
                places -= 1;
            }
        }
    }

    /// Moves entries of one value together, as near to `target` as still fails.
    fn lower(&mut self, entries: &[usize], target: i128) {
        let (value, count) = (self.outline.values[entries[0]], self.outline.values.len());
        let mut attempt = |value: i128| {
            let changes: Vec<_> = entries.iter().map(|&at| (at, value)).collect();
            self.outline.values.len() == count && self.attempt(&changes, Cut::END)
        };
        // Small values first: they are the likeliest, and a failure need not be monotone.
        let step = (value - target).signum();
        let mut nearest =
            (0..3).map(|steps| target + step * steps).take_while(|&near| near != value);
        let is_done = nearest.any(&mut attempt) || value < 0 && attempt(-value);
        if !is_done {
            let lowest = boundary(value, target, &mut attempt);
            // What fails for every second or third value stops a bisection early.
            _ = (2..4)
                .any(|steps| (lowest - target).abs() > steps && attempt(lowest - step * steps));
        }
    }

    /// Gives all the values of a range their simplest at once, or else their ranks.
    fn lower_all(&mut self) {
        for role in (0..self.syntax.ranges.len()).map(Role::Number).chain([Role::Index]) {
            let entries: Vec<usize> = (0..self.outline.roles.len())
                .filter(|&at| self.outline.roles[at] == role)
                .collect();
            let Some(target) = entries.get(1).and_then(|&at| self.target(at)) else { continue };
            let mut values: Vec<i128> = entries.iter().map(|&at| self.outline.values[at]).collect();
            values.sort_unstable();
            values.dedup();
            let rank = |at: usize| {
                values.partition_point(|&value| value < self.outline.values[at]) as i128
            };
            let ranked: Vec<_> = entries.iter().map(|&at| (at, target + rank(at))).collect();
            let flat: Vec<_> = entries.iter().map(|&at| (at, target)).collect();
            _ = self.attempt(&flat, Cut::END) || self.attempt(&ranked, Cut::END);
        }
    }

    /// Lowers equal values together, as a failure may need them equal.
    fn lower_equal(&mut self) {
        let (mut at, mut seen) = (0, Seen::any());
        while self.reaches(at) {
            let value = self.outline.values[at];
            if self.target(at).is_some_and(|target| target != value) && seen.insert(value) {
                let equal = (at..self.outline.values.len())
                    .filter(|&other| self.outline.values[other] == value);
                let entries: Vec<usize> =
                    equal.filter(|&other| self.target(other).is_some()).collect();
                let target = entries
                    .iter()
                    .filter_map(|&at| self.target(at))
                    .max_by_key(|target| target.abs());
                if let Some(target) = target.filter(|&target| entries.len() > 1 && target != value)
                {
                    self.lower(&entries, target);
                }
            }
            at += 1;
        }
    }

    fn lower_each(&mut self) {
        let mut at = 0;
        while self.reaches(at) {
            if let Some(target) =
                self.target(at).filter(|&target| target != self.outline.values[at])
            {
                self.lower(&[at], target);
            }
            at += 1;
        }
    }

    /// Swaps two values, or lowers the first and keeps their sum or their difference.
    fn change_pairs(&mut self) {
        let count = self.outline.values.len();
        for first in (0..count).filter(|_| count <= FEW) {
            for second in first + 1..count {
                if self.outline.values.len() != count {
                    return;
                }
                let (Some(target), Some(_)) = (self.target(first), self.target(second)) else {
                    continue;
                };
                let (a, b) = (self.outline.values[first], self.outline.values[second]);
                if a == target
                    || self.outline.roles[first] == self.outline.roles[second]
                        && self.attempt(&[(first, b), (second, a)], Cut::END)
                {
                    continue;
                }
                for sign in [1, -1] {
                    let mut attempt = |value: i128| {
                        self.outline.values.len() == count
                            && self.attempt(
                                &[(first, value), (second, b + sign * (value - a))],
                                Cut::END,
                            )
                    };
                    if attempt(target) {
                        break;
                    }
                    // One step shows whether a search is worth its runs.
                    let near = a - (a - target).signum();
                    if attempt(near) {
                        boundary(near, target, &mut attempt);
                        break;
                    }
                }
            }
        }
    }
}
