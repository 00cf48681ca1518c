//! Which cases a shard judges. Only the number of cases of each job decides, so every machine
//! comes to the same answer.

use std::collections::HashSet;

use judge_model::{Part, Place, Shard};

use super::fingerprint::fingerprint;
use crate::context::Context;
use crate::plan::{Draft, Job, Plan};

/// Cuts a whole run down to the share of `part`.
pub fn take(draft: &mut Draft, part: Part, context: Context) {
    let fingerprint = fingerprint(&draft.0, context);
    let Plan { jobs, options, shard } = &mut draft.0;
    let plan = jobs.iter().flat_map(|job| vec![job.cases.len(); job.solutions.len()]).collect();
    let inspected = jobs.iter().filter(|job| job.inspects);
    let verified: Vec<_> = inspected.map(|job| (job.problem.id.clone(), job.cases.len())).collect();
    let places;
    (*jobs, places) =
        if verified.is_empty() { by_case(jobs, part) } else { by_solution(jobs, part) };
    *shard =
        Some(Shard { part, fingerprint, plan, places, fail_fast: options.fail_fast, verified });
}

/// For `run`, whose jobs have one solution each.
fn by_case(jobs: &[Job], part: Part) -> (Vec<Job>, Vec<Place>) {
    // Each machine would derive a time limit of its own. A custom grader needs a group's results
    // together, and `merge` has no grader to run.
    let block = |Job { cases, problem, .. }: &Job| Block {
        sizes: vec![cases.len()],
        whole: problem.timing.derived || problem.judging.grader.is_some(),
    };
    let blocks: Vec<Block> = jobs.iter().map(block).collect();
    let cut = |(solution, positions): (usize, Vec<usize>)| {
        let job = &jobs[solution];
        let cases: Vec<_> = positions.iter().map(|&at| job.cases[at].clone()).collect();
        let names = cases.iter().map(|case| case.name.clone());
        let place = Place { solution, cases: names.zip(positions).collect() };
        (Job { cases, ..job.clone() }, place)
    };
    shares(&blocks, part).into_iter().map(cut).unzip()
}

/// For `verify`. A submission stays in one piece: which of its cases are run depends on the others.
fn by_solution(jobs: &[Job], part: Part) -> (Vec<Job>, Vec<Place>) {
    // The work on a problem is its inspection, numbered 0, and then each submission.
    let (mut blocks, mut line) = (Vec::new(), Vec::new());
    for (index, job) in jobs.iter().enumerate() {
        let (cases, pieces) = (job.cases.len(), job.solutions.len() + 1);
        line.extend(shuffled(pieces).into_iter().map(|piece| (index, piece)));
        let (number, each) = if job.problem.timing.derived { (1, pieces) } else { (pieces, 1) };
        blocks.extend((0..number).map(|_| Block { sizes: vec![cases; each], whole: true }));
    }
    let ours: HashSet<(usize, usize)> =
        shares(&blocks, part).into_iter().map(|(at, _)| line[at]).collect();

    let (mut own, mut places, mut first) = (Vec::new(), Vec::new(), 0);
    for (index, job) in jobs.iter().enumerate() {
        let (inspects, mut solutions) = (ours.contains(&(index, 0)), Vec::new());
        for (at, solution) in job.solutions.iter().enumerate() {
            if ours.contains(&(index, at + 1)) {
                let names = job.cases.iter().map(|case| case.name.clone());
                places.push(Place { solution: first + at, cases: names.zip(0..).collect() });
                solutions.push(solution.clone());
            }
        }
        first += job.solutions.len();
        if inspects || !solutions.is_empty() {
            own.push(Job { solutions, inspects, ..job.clone() });
        }
    }
    (own, places)
}

/// The numbers below `size`, in an order in which any stretch has some from every part. Large
/// cases tend to follow each other, and so do slow submissions.
fn shuffled(size: usize) -> Vec<usize> {
    let mut line: Vec<usize> = (0..size).collect();
    line.sort_by_key(|position| position.reverse_bits());
    line
}

/// Jobs that follow each other, by their numbers of cases.
struct Block {
    sizes: Vec<usize>,
    whole: bool,
}

/// Lays all cases in a line, job after job, and cuts the line into equal lengths. So a shard
/// has few solutions to build, and few solutions are built twice.
fn shares(blocks: &[Block], part: Part) -> Vec<(usize, Vec<usize>)> {
    let total: usize = blocks.iter().flat_map(|block| &block.sizes).sum();
    let is_ours = |at: usize| {
        at as u128 * u128::from(part.count) / total.max(1) as u128 + 1 == u128::from(part.index)
    };
    let (mut shares, mut job, mut start) = (Vec::new(), 0, 0);
    for block in blocks {
        let middle = start + block.sizes.iter().sum::<usize>().saturating_sub(1) / 2;
        for &size in &block.sizes {
            let ours = (shuffled(size).into_iter().zip(start..))
                .filter(|&(_, at)| is_ours(if block.whole { middle } else { at }));
            let mut positions: Vec<usize> = ours.map(|(position, _)| position).collect();
            positions.sort_unstable();
            if !positions.is_empty() {
                shares.push((job, positions));
            }
            (job, start) = (job + 1, start + size);
        }
    }
    shares
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_shares(blocks: &[Block], count: u32) -> Vec<Vec<(usize, Vec<usize>)>> {
        (1..=count).map(|index| shares(blocks, Part { index, count })).collect()
    }

    #[test]
    fn every_case_is_in_one_shard_and_the_shards_are_even() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let sizes: Vec<usize> = (0..rng.usize(1..8)).map(|_| rng.usize(1..30)).collect();
            let count = rng.u32(1..40);
            let shards = all_shares(&[Block { sizes: sizes.clone(), whole: false }], count);
            let cases = |shard: &Vec<(usize, Vec<usize>)>| -> Vec<(usize, usize)> {
                shard.iter().flat_map(|(job, all)| all.iter().map(|&at| (*job, at))).collect()
            };
            let mut taken: Vec<_> = shards.iter().flat_map(cases).collect();
            taken.sort_unstable();
            let all = sizes.iter().enumerate().flat_map(|(job, &n)| (0..n).map(move |c| (job, c)));
            assert_eq!(taken, all.collect::<Vec<_>>());
            let loads = || shards.iter().map(|shard| cases(shard).len());
            assert!(loads().max().unwrap() - loads().min().unwrap() <= 1);
            assert!(shards.iter().flatten().count() < sizes.len() + count as usize);
        }
    }

    #[test]
    fn the_last_cases_of_a_solution_are_spread_over_its_shards() {
        let shards = all_shares(&[Block { sizes: vec![8], whole: false }], 2);
        assert_eq!(shards, [[(0, vec![0, 2, 4, 6])], [(0, vec![1, 3, 5, 7])]]);
    }

    #[test]
    fn a_block_that_must_stay_whole_goes_to_one_shard() {
        let blocks =
            [Block { sizes: vec![2], whole: false }, Block { sizes: vec![2, 2], whole: true }];
        let both = vec![0, 1];
        let expected = [vec![(0, both.clone())], vec![(1, both.clone()), (2, both)], vec![]];
        assert_eq!(all_shares(&blocks, 3), expected);
    }
}
