//! Shrinks any input as text: drops lines, tokens and letters while lowering the count that goes
//! with them, and makes numbers smaller. Only the validator keeps a candidate valid.

use std::collections::BTreeSet;

use super::lines::{InputLines, List, Span};
use super::numbers::{self, Numbers};
use super::oracle::{Oracle, fingerprint};
use super::passes::{PassResult, halves, until_stuck};

pub fn shrink(oracle: &mut Oracle) -> PassResult {
    until_stuck(
        &mut Shrinker { oracle },
        |shrinker| fingerprint(shrinker.oracle.best()),
        &[
            |shrinker| shrinker.drop_items(3),
            |shrinker| shrinker.drop_items(usize::MAX),
            |shrinker| numbers::lower(&mut Integers::new(shrinker)),
            Shrinker::drop_blocks,
            |shrinker| numbers::lower_pairs(&mut Integers::new(shrinker)),
        ],
    )
}

struct Shrinker<'o, 'a> {
    oracle: &'o mut Oracle<'a>,
}

impl Shrinker<'_, '_> {
    fn input(&self) -> InputLines {
        InputLines::new(self.oracle.best().to_owned())
    }

    fn offer(&mut self, candidate: Vec<u8>) -> PassResult<bool> {
        self.oracle.go_on()?;
        let best = self.oracle.best();
        // Each accepted step lowers this pair, so shrinking ends.
        Ok((candidate.len(), &candidate[..]) < (best.len(), best)
            && self.oracle.offer(&candidate)?)
    }

    /// Thins out every list that the first so many `lines` suggest.
    fn drop_items(&mut self, lines: usize) -> PassResult {
        let mut input = self.input();
        let mut at = 0;
        while at < input.lines.len().min(lines) {
            let mut thinned = false;
            for list in input.lists(at) {
                thinned = self.is_plausible(&input, &list)? && self.thin(&input, &list)?;
                if thinned {
                    input = self.input();
                    break;
                }
            }
            at += usize::from(!thinned);
        }
        Ok(())
    }

    /// Whether dropping one item leaves a valid input, for any of a few items.
    fn is_plausible(&mut self, input: &InputLines, list: &List) -> PassResult<bool> {
        let length = list.items.len();
        // Of a tree's edges only a leaf's can go.
        let probes = if list.labels.is_empty() { 2 } else { 32 };
        let spread = (0..length).step_by(length.div_ceil(probes));
        for item in spread.chain([length - 1]) {
            let kept: Vec<usize> = (0..length).filter(|&other| other != item).collect();
            if self.oracle.is_valid(&keeping(input, list, &kept))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Drops halves, then quarters, down to single items. Says whether any went.
    fn thin(&mut self, input: &InputLines, list: &List) -> PassResult<bool> {
        let mut kept: Vec<usize> = (0..list.items.len()).collect();
        for size in halves(kept.len()) {
            let mut start = 0;
            while start < kept.len() {
                let fewer = [&kept[..start], &kept[kept.len().min(start + size)..]].concat();
                if self.offer(keeping(input, list, &fewer))? { kept = fewer } else { start += size }
            }
        }
        Ok(kept.len() < list.items.len())
    }

    /// Drops any few lines in a row, alone or as one of the tests that the first number counts.
    fn drop_blocks(&mut self) -> PassResult {
        let mut input = self.input();
        let mut start = 0;
        while start < input.lines.len() {
            if self.drop_block(&input, start)? {
                input = self.input();
            } else {
                start += 1;
            }
        }
        Ok(())
    }

    fn drop_block(&mut self, input: &InputLines, start: usize) -> PassResult<bool> {
        const TALLEST: usize = 32;
        let one_less = input.lines[0].tokens.first().filter(|_| start > 0).and_then(|count| {
            Some((count.clone(), input.number(count)?.checked_sub(1)?.to_string()))
        });
        for last in input.lines[start..].iter().take(TALLEST) {
            let block = (input.lines[start].span.start..last.span.end, String::new());
            let counted = one_less.clone().map(|count| vec![count, block.clone()]);
            for edits in counted.into_iter().chain([vec![block]]) {
                if self.offer(input.edited(edits))? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// The input with only the `kept` items of `list`, which are in rising order.
fn keeping(input: &InputLines, list: &List, kept: &[usize]) -> Vec<u8> {
    let items = list.items.iter().enumerate();
    let dropped = items.filter(|(index, _)| kept.binary_search(index).is_err());
    let mut gone = vec![false; input.text.len()];
    dropped.flat_map(|(_, item)| item).for_each(|span| gone[span.clone()].fill(true));
    drop_separators(input, &mut gone);

    let mut edits: Vec<(Span, String)> = Vec::new();
    let mut at = 0;
    for run in gone.chunk_by(|a, b| a == b) {
        edits.extend(run[0].then(|| (at..at + run.len(), String::new())));
        at += run.len();
    }
    if let Some((span, count)) = &list.count {
        let fewer = count.saturating_sub((list.items.len() - kept.len()) as u64);
        edits.push((span.clone(), fewer.to_string()));
    }
    let labels = || list.labels.iter().filter_map(|span| Some((span, input.number(span)?)));
    let first = labels().map(|(_, label)| label).min().unwrap_or(0);
    let left = || labels().filter(|(span, _)| !gone[span.start]);
    let ranks = Vec::from_iter(left().map(|(_, label)| label).collect::<BTreeSet<u64>>());
    for (span, label) in left() {
        let rank = ranks.partition_point(|&other| other < label) as u64;
        edits.push((span.clone(), (first + rank).to_string()));
    }
    input.edited(edits)
}

/// A token that goes takes one gap with it, so that its line keeps its spacing.
fn drop_separators(input: &InputLines, gone: &mut [bool]) {
    for line in &input.lines {
        let mut any_kept = false;
        for pair in line.tokens.windows(2) {
            any_kept |= gone[pair[0].clone()].contains(&false);
            if !any_kept || !gone[pair[1].clone()].contains(&false) {
                gone[pair[0].end..pair[1].start].fill(true);
            }
        }
    }
}

/// The sizes of an input's integers. Signs stay as they are.
struct Integers<'s, 'o, 'a> {
    shrinker: &'s mut Shrinker<'o, 'a>,
    input: InputLines,
    /// Each with its sign.
    tokens: Vec<Span>,
    values: Vec<u64>,
}

impl<'s, 'o, 'a> Integers<'s, 'o, 'a> {
    fn new(shrinker: &'s mut Shrinker<'o, 'a>) -> Self {
        let input = shrinker.input();
        let integer = |token: &Span| Some((token.clone(), input.magnitude(token)?));
        let tokens = input.lines.iter().flat_map(|line| &line.tokens);
        let (tokens, values) = tokens.filter_map(integer).unzip();
        Self { shrinker, input, tokens, values }
    }
}

impl Numbers for Integers<'_, '_, '_> {
    fn values(&self) -> &[u64] {
        &self.values
    }

    fn attempt(&mut self, candidate: Vec<u64>) -> PassResult<bool> {
        let edits = self.tokens.iter().zip(&candidate).map(|(token, &value)| {
            let sign = if value > 0 && self.input.text[token.start] == b'-' { "-" } else { "" };
            (token.clone(), format!("{sign}{value}"))
        });
        let fails = self.shrinker.offer(self.input.edited(edits.collect()))?;
        if fails {
            self.values = candidate;
        }
        Ok(fails)
    }
}
