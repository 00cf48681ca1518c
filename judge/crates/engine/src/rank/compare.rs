//! Compares two solutions on the cases that both passed.
//!
//! Scores are paired by case: the cases are a sample of those that the contest will use. Times are
//! paired by round: the cases are all there is, and the noise lies in the runs.

use judge_model::Objective;

use super::ranking::{Cell, Comparison, Difference, Entrant, Moved, Outcome, Slice};
use super::statistics::{Estimate, confidence, estimate};

const MOVED: usize = 5;
const SLICES: usize = 4;

/// A number of the input, with its value in each case where that is known.
pub struct Parameter {
    pub name: String,
    pub values: Vec<Option<f64>>,
}

pub struct Comparer<'a> {
    pub entrants: &'a [Entrant],
    pub objective: Option<Objective>,
    pub parameter: Option<&'a Parameter>,
}

/// A case's index, and the results on it.
type Pair<'a> = (usize, &'a Cell, &'a Cell);

impl Comparer<'_> {
    /// `choices` is the number of comparisons that this one was picked from, by its result.
    pub fn compare(&self, solution: usize, against: usize, choices: usize) -> Comparison {
        let both = self.entrants[solution].results.iter().zip(&self.entrants[against].results);
        let pairs =
            both.enumerate().filter_map(|(at, (a, b))| Some((at, a.as_ref()?, b.as_ref()?)));
        let pairs = Vec::from_iter(pairs.filter(|(_, a, b)| a.passed() && b.passed()));
        let mut moved = pairs.clone();
        moved.retain(|pair| self.gain(pair) != 0.0);
        moved.sort_by(|a, b| self.gain(b).abs().total_cmp(&self.gain(a).abs()));
        let moved = moved.iter().take(MOVED).map(|pair| {
            let unit = if self.objective.is_some() { 1.0 } else { pair.2.cpu_ms.max(1e-3) };
            Moved { case: pair.0, gain: self.gain(pair) / unit }
        });
        Comparison {
            solution,
            against,
            difference: self.difference(&pairs, choices),
            moved: moved.collect(),
            breakdown: self.parameter.map_or(Vec::new(), |it| self.breakdown(&pairs, it, choices)),
        }
    }

    /// In relative score, or in milliseconds.
    fn gain(&self, (_, ours, theirs): &Pair) -> f64 {
        match self.objective {
            Some(_) => theirs.shortfall - ours.shortfall,
            None => theirs.cpu_ms - ours.cpu_ms,
        }
    }

    fn difference(&self, pairs: &[Pair], choices: usize) -> Difference {
        let gains = match self.objective {
            Some(_) => pairs.iter().map(|pair| self.gain(pair)).collect(),
            None => gains_by_round(pairs),
        };
        let confidence = confidence(choices);
        let Estimate { mean, interval } = estimate(&gains, confidence);
        let outcome = match interval {
            Some([low, _]) if low > 0.0 => Outcome::Better,
            Some([_, high]) if high < 0.0 => Outcome::Worse,
            _ => Outcome::Unclear,
        };
        let leads = Vec::from_iter(pairs.iter().map(|pair| {
            match (self.objective, &pair.1.score, &pair.2.score) {
                (Some(objective), Some(ours), Some(theirs)) => objective.lead(ours, theirs),
                _ => self.gain(pair),
            }
        }));
        let [wins, losses] =
            [1.0, -1.0].map(|sign| leads.iter().filter(|&it| it * sign > 0.0).count());
        let (cases, ties) = (pairs.len(), pairs.len() - wins - losses);
        Difference { cases, mean, interval, confidence, outcome, wins, losses, ties }
    }

    /// Ranges of about equal numbers of cases, which never part cases of one value.
    fn breakdown(&self, pairs: &[Pair], parameter: &Parameter, choices: usize) -> Vec<Slice> {
        let mut valued =
            Vec::from_iter(pairs.iter().filter_map(|it| Some((parameter.values[it.0]?, *it))));
        valued.sort_by(|a, b| a.0.total_cmp(&b.0));
        let groups = Vec::from_iter(valued.chunk_by(|a, b| a.0 == b.0));
        let (mut ranges, mut start, mut end) = (Vec::new(), 0, 0);
        for group in &groups {
            end += group.len();
            if groups.len() <= SLICES || end * SLICES >= (ranges.len() + 1) * valued.len() {
                ranges.push(&valued[std::mem::replace(&mut start, end)..end]);
            }
        }
        let slice = |range: &&[(f64, Pair)]| {
            let pairs = Vec::from_iter(range.iter().map(|(_, pair)| *pair));
            let (from, to) = (range[0].0, range[range.len() - 1].0);
            let difference = self.difference(&pairs, choices * ranges.len());
            Slice { parameter: parameter.name.clone(), from, to, difference }
        };
        ranges.iter().map(slice).collect()
    }
}

/// The time saved in each round, as a share of the other's mean time for a round.
fn gains_by_round(pairs: &[Pair]) -> Vec<f64> {
    let rounds = pairs.iter().map(|(_, a, b)| a.rounds_ms.len().min(b.rounds_ms.len())).min();
    let totals = Vec::from_iter((0..rounds.unwrap_or(0)).map(|round| {
        let add = |(ours, theirs), (_, a, b): &Pair| {
            (ours + a.rounds_ms[round], theirs + b.rounds_ms[round])
        };
        pairs.iter().fold((0.0, 0.0), add)
    }));
    let unit = totals.iter().map(|(_, theirs)| theirs).sum::<f64>() / totals.len() as f64;
    totals.iter().map(|(ours, theirs)| (theirs - ours) / unit.max(1e-3)).collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use fastrand::Rng;
    use judge_load::store::{Bests, StoredCase, StoredRun};
    use judge_model::{ScoreValue, Verdict};

    use super::super::entrants::{CaseList, sort};
    use super::*;

    fn normal(rng: &mut Rng) -> f64 {
        (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
    }

    /// The share of trials in which the winner is called better than the next, and the share in
    /// which that is the first solution. Cases differ a thousandfold, and every run has 5% of noise.
    fn simulate(
        objective: Option<Objective>,
        strengths: &[f64],
        cases: usize,
        trials: u32,
    ) -> [f64; 2] {
        let (mut rng, mut counts) = (Rng::with_seed(1), [0, 0]);
        let names = Vec::from_iter((0..cases).map(|it| it.to_string()));
        let rounds = if objective.is_some() { 1 } else { 6 };
        for _ in 0..trials {
            let sizes = Vec::from_iter(names.iter().map(|_| 1e3 * 1e3_f64.powf(rng.f64())));
            let runs = Vec::from_iter(strengths.iter().zip(0..).map(|(strength, number)| {
                let case = |(name, size): (&String, &f64)| {
                    let draw = |_| (size * strength * (1.0 + 0.05 * normal(&mut rng))) as u64;
                    let cpu_us = Vec::from_iter((0..rounds).map(draw));
                    let score = objective.and(ScoreValue::parse(&cpu_us[0].to_string()));
                    let (case, input) = (name.clone(), name.clone());
                    StoredCase { case, input, verdict: Verdict::Accepted, score, cpu_us }
                };
                let cases = names.iter().zip(&sizes).map(case).collect();
                StoredRun { number, cases, ..StoredRun::default() }
            }));
            let mut bests = objective.map(Bests::new);
            bests.iter_mut().for_each(|bests| runs.iter().for_each(|run| bests.add(&run.cases)));
            let cases = names.iter().map(|it| (it.as_str(), it.as_str())).collect();
            let list = CaseList { cases, bests, time_limit: Duration::MAX };
            let mut entrants = Vec::from_iter(runs.iter().map(|run| list.entrant(run, false)));
            sort(&mut entrants);
            let comparer = Comparer { entrants: &entrants, objective, parameter: None };
            let choices = runs.len() * (runs.len() - 1) / 2;
            let differs =
                |other| comparer.compare(0, other, choices).difference.outcome != Outcome::Unclear;
            if (1..runs.len()).any(differs) {
                counts[0] += 1;
                counts[1] += u32::from(entrants[0].run.is_none());
            }
        }
        let shares = counts.map(|count| f64::from(count) / f64::from(trials));
        println!("{objective:?} {strengths:?} on {cases} cases: {shares:?}");
        shares
    }

    #[test]
    fn equal_noisy_solutions_are_called_different_in_at_most_6_percent_of_trials() {
        assert!(simulate(Some(Objective::Max), &[1.0; 2], 100, 2000)[0] <= 0.06);
        assert!(simulate(Some(Objective::Min), &[1.0; 2], 10, 4000)[0] <= 0.06);
    }

    #[test]
    fn that_holds_for_the_best_of_several_and_for_times() {
        assert!(simulate(Some(Objective::Max), &[1.0; 4], 20, 2000)[0] <= 0.06);
        assert!(simulate(None, &[1.0; 2], 10, 4000)[0] <= 0.06);
    }

    #[test]
    fn a_gain_of_2_percent_under_noise_of_5_is_found_on_100_cases_in_70_percent_of_trials() {
        assert!(simulate(Some(Objective::Max), &[1.02, 1.0], 100, 500)[1] >= 0.7);
        assert!(simulate(Some(Objective::Min), &[0.98, 1.0], 100, 500)[1] >= 0.7);
    }
}
