//! Makes an input in one pass, from a seed, a choice of sizes and a shape.

use std::collections::HashSet;
use std::io::Write;

use judge_model::{Error, Result};

use crate::edges::{edges, parents};
use crate::expr::{Expr, Span, boundary};
use crate::plan::{MAX_STEPS, Plan};
use crate::printer::Printer;
use crate::random::Random;
use crate::shapes::{Pattern, Shape};
use crate::syntax::{Alphabet, Graph, Grid, Item, Line, List, MAX_COUNT, Node, Repeat, Syntax};

const MAX_BYTES: u64 = 1 << 30;
/// Nested counts that no `sum` limits are chosen to multiply to at most this, if they can be.
const VOLUME: i128 = 30_000_000;
/// How often a block comes before its terminator, at most, if the spec does not say.
const REPETITIONS: i128 = 100;
const BUFFER: usize = 1 << 16;

/// How large a generated input is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Size {
    /// Each count is at most this much above its least.
    Small(u32),
    /// Counts of every magnitude, up to their bounds.
    Any,
    /// Counts at their bounds, and uniform values. The number of tests is of any magnitude.
    Largest,
}

impl Size {
    /// For stress tests: tiny at first, and growing with the cube root of the seed, to 100.
    pub fn for_seed(seed: u64) -> Self {
        Self::Small(2 + (1..=98u64).take_while(|root| root.pow(3) <= seed).count() as u32)
    }
}

/// How the numbers that set the size are chosen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sizes {
    Random(Size),
    Least,
    Most,
    /// This one at its greatest, and the others at their least.
    Only(usize),
    AllBut(usize),
    /// As `AllBut`, but numbers that limit each other are about equal.
    Balanced(Option<usize>),
    /// As `AllBut`, but with no more vertices than the edges need.
    Dense(Option<usize>),
}

pub fn generate(
    syntax: &Syntax,
    plan: &Plan,
    seed: u64,
    sizes: Sizes,
    shape: Shape,
    output: &mut dyn Write,
) -> Result<()> {
    let mut generator = Generator {
        syntax,
        plan,
        sizes,
        shape,
        random: Random(Random(seed).bits()),
        values: vec![0; syntax.ranges.len() + plan.budgets.len()],
        patterns: vec![None; syntax.ranges.len()],
        round: (0, 1),
        retrying: false,
        held: 0,
        written: 0,
        printer: Printer::default(),
        output,
    };
    for budget in &plan.budgets {
        generator.values[budget.name] = budget.limit.constant().unwrap_or(0);
    }
    generator.block(&syntax.body)?;
    generator.flush()
}

struct Generator<'a> {
    syntax: &'a Syntax,
    plan: &'a Plan,
    sizes: Sizes,
    shape: Shape,
    random: Random,
    /// The latest value of each range, and then what is left of each budget.
    values: Vec<i128>,
    /// The pattern of each single number, and for how many rounds it was made.
    patterns: Vec<Option<(usize, Pattern)>>,
    /// The round of the innermost block, and how many there are.
    round: (usize, usize),
    /// Whether the last try at this round was refused, so that patterns must give way to chance.
    retrying: bool,
    /// How many rounds may yet be taken back. Nothing is written meanwhile.
    held: usize,
    written: u64,
    printer: Printer,
    output: &'a mut dyn Write,
}

impl Generator<'_> {
    #[inline(always)]
    fn flush_if_full(&mut self) -> Result<()> {
        if self.printer.bytes.len() < BUFFER { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<()> {
        let bytes = &mut self.printer.bytes;
        if self.written + bytes.len() as u64 > MAX_BYTES {
            return Err(self.syntax.error(
                0,
                "the input grows past the limit of 1 GiB",
                "lower the bounds, or add a `sum`",
            ));
        }
        if self.held == 0 {
            self.output
                .write_all(bytes)
                .map_err(|cause| Error::system("write the input", cause))?;
            self.written += bytes.len() as u64;
            bytes.clear();
        }
        Ok(())
    }

    fn stuck(&self, line: usize, what: &str, exprs: &[&Expr]) -> Error {
        let cause = format!("cannot choose {what}{}", self.syntax.given(exprs, &self.values));
        self.syntax.error(
            line,
            cause,
            "narrow the earlier ranges, so that each of their values leaves a choice here",
        )
    }

    fn count(&self, count: &Expr, line: usize) -> Result<usize> {
        match count.eval(&self.values) {
            value @ 0..=MAX_COUNT => Ok(value as usize),
            value => Err(self.syntax.error(
                line,
                format!("a count is {value}, outside 0..{MAX_COUNT}"),
                "narrow the ranges of its names",
            )),
        }
    }

    /// About how long a list is, to size its values by.
    fn scale(&mut self) -> i128 {
        match self.sizes {
            Sizes::Random(Size::Small(scale)) => i128::from(scale).max(1),
            _ => self.random.any_magnitude(4, 1 << 20),
        }
    }

    fn pattern(&mut self, span: Span, count: usize, distinct: bool) -> Pattern {
        if self.shape != Shape::Mixed {
            return Pattern::of(self.shape, span, count, distinct);
        }
        let scale = self.scale();
        Pattern::by_chance(&mut self.random, scale)
    }

    fn block(&mut self, nodes: &[Node]) -> Result<()> {
        for node in nodes {
            match node {
                Node::Line(line) => self.line(line)?,
                Node::Either(lines) => self.either(lines)?,
                Node::Repeat(repeat) => self.repeat(repeat)?,
                Node::Grid(grid) => self.grid(grid)?,
                Node::Graph(graph) => self.graph(graph)?,
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &Line) -> Result<()> {
        for item in &line.items {
            match item {
                Item::Number(id) => {
                    let value = self.number(*id, MAX_COUNT)?;
                    self.printer.number(value, self.syntax.ranges[*id].decimals);
                }
                Item::Word(words) => {
                    self.printer.word(words[self.random.below(words.len())].as_bytes())
                }
                Item::Words { count, words } => {
                    self.words(self.count(count, line.number)?, words)?
                }
                Item::List(list) => self.list(list, line.number)?,
                Item::Parents { vertices, from } => {
                    let vertices = self.count(vertices, line.number)?;
                    for parent in parents(&mut self.random, self.shape, vertices) {
                        self.printer.number(i128::from(parent) + from, 0);
                        self.flush_if_full()?;
                    }
                }
                Item::Text { length, alphabet } => {
                    self.number(*length, MAX_COUNT)?;
                    let length = self.count(&Expr::Name(*length), line.number)?;
                    self.letters(alphabet, 1, length, false)?;
                }
            }
        }
        self.printer.end_line();
        self.flush_if_full()
    }

    fn either(&mut self, lines: &[Line]) -> Result<()> {
        let first = self.random.below(lines.len());
        let guards = &self.plan.guards;
        match lines[first..]
            .iter()
            .chain(&lines[..first])
            .find(|line| guards[line.number].eval(&self.values) >= 0)
        {
            Some(line) => self.line(line),
            None => Err(self.stuck(lines[0].number, "a line", &[&guards[lines[0].number]])),
        }
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<()> {
        if let Some(until) = &repeat.until {
            self.number(until.repetitions, if until.limited { MAX_COUNT } else { REPETITIONS })?;
        }
        let (count, outer) = (self.count(&repeat.count, repeat.line)?, self.round);
        let shares = &self.plan.shares[repeat.line];
        let mut saved = vec![0; shares.len()];
        let mut seen = HashSet::new();
        // Enough to collect every line that there is, by chance.
        let mut tries = 1000 + 50 * count;
        for round in 0..count {
            self.round = (round, count);
            for ((budget, least), saved) in shares.iter().zip(&mut saved) {
                let name = self.plan.budgets[*budget].name;
                let share = self.share(
                    self.values[name],
                    least.eval(&self.values),
                    (count - round) as i128,
                );
                *saved = std::mem::replace(&mut self.values[name], share) - share;
            }
            let before = self.written + self.printer.bytes.len() as u64;
            if repeat.distinct || repeat.until.is_some() {
                self.refusable_round(repeat, &mut seen, &mut tries)?;
            } else {
                self.block(&repeat.body)?;
            }
            for ((budget, _), saved) in shares.iter().zip(&saved) {
                self.values[self.plan.budgets[*budget].name] += saved;
            }
            // A round that prints nothing chooses nothing, so all the others would be the same.
            if before == self.written + self.printer.bytes.len() as u64 {
                break;
            }
        }
        self.round = outer;
        self.printer
            .bytes
            .extend(repeat.until.as_ref().map_or("", |until| &until.terminator).as_bytes());
        Ok(())
    }

    /// What one of `rounds` may spend of `left`, if each needs `least`.
    fn share(&mut self, left: i128, least: i128, rounds: i128) -> i128 {
        let (even, most) = (left / rounds, left.saturating_sub(least.saturating_mul(rounds - 1)));
        match self.sizes {
            Sizes::Random(Size::Small(_) | Size::Any) => {
                most.min(even * self.random.between(1, 4)).max(even)
            }
            _ => even,
        }
    }

    /// Makes a round again for as long as it repeats another, or starts like the terminator.
    fn refusable_round(
        &mut self,
        repeat: &Repeat,
        seen: &mut HashSet<Vec<i128>>,
        tries: &mut usize,
    ) -> Result<()> {
        let terminator = repeat.until.as_ref().map_or("", |until| &until.terminator).as_bytes();
        let (start, values, retrying) =
            (self.printer.bytes.len(), self.values.clone(), self.retrying);
        self.held += 1;
        loop {
            self.block(&repeat.body)?;
            let ends =
                !terminator.is_empty() && self.printer.bytes[start..].starts_with(terminator);
            if !ends
                && (!repeat.distinct || seen.insert(self.values[repeat.inner.clone()].to_vec()))
            {
                break;
            }
            self.values.copy_from_slice(&values);
            self.printer.bytes.truncate(start);
            self.retrying = true;
            *tries = tries.checked_sub(1).ok_or_else(|| {
                self.stuck(
                    repeat.line,
                    "a line that differs from the others and from the terminator",
                    &[&repeat.count],
                )
            })?;
        }
        (self.held, self.retrying) = (self.held - 1, retrying);
        self.flush_if_full()
    }

    /// Chooses one number. If it is a size, it stays within `1..=most` where it can.
    fn number(&mut self, id: usize, most: i128) -> Result<i128> {
        let draw = &self.plan.draws[id];
        let mut span = (draw.low.eval(&self.values), draw.high.eval(&self.values));
        if span.0 >= span.1 || !draw.needs.is_empty() {
            span = self.narrowed(id, span)?;
        }
        let mut value = if span.0 == span.1 {
            span.0
        } else if most < MAX_COUNT {
            self.size(id, (span.0.max(1), span.1.min(most).max(span.0)))
        } else if draw.is_size {
            self.size(id, span)
        } else {
            self.value(id, span)
        };
        if !draw.needs.is_empty() {
            value = self.nearest_fit(id, span, value)?;
        }
        self.values[id] = value;
        for &budget in &draw.spends {
            let budget = &self.plan.budgets[budget];
            self.values[budget.name] -= budget.term.eval(&self.values);
        }
        for &budget in &draw.opens {
            let budget = &self.plan.budgets[budget];
            self.values[budget.name] = budget.limit.eval(&self.values);
        }
        Ok(value)
    }

    fn no_value(&self, id: usize) -> Error {
        let (draw, range) = (&self.plan.draws[id], &self.syntax.ranges[id]);
        let earlier: Vec<Expr> =
            draw.needs.iter().map(|need| need.slack.replaced(id, &Expr::Const(0))).collect();
        let exprs: Vec<&Expr> = earlier.iter().chain([&draw.low, &draw.high]).collect();
        self.stuck(range.line, &range.label(), &exprs)
    }

    fn narrowed(&mut self, id: usize, span: Span) -> Result<Span> {
        let mut span = Some(span).filter(|span| span.0 <= span.1);
        for need in &self.plan.draws[id].needs {
            span = span.and_then(|span| need.narrow(id, span, &mut self.values));
        }
        span.ok_or_else(|| self.no_value(id))
    }

    fn nearest_fit(&mut self, id: usize, (low, high): Span, wanted: i128) -> Result<i128> {
        for step in 0..=2 * MAX_STEPS {
            let value = wanted + if step % 2 == 0 { step / 2 } else { -step / 2 - 1 };
            self.values[id] = value.clamp(low, high);
            if self.plan.draws[id].needs.iter().all(|need| need.slack.eval(&self.values) >= 0) {
                return Ok(self.values[id]);
            }
        }
        Err(self.no_value(id))
    }

    fn value(&mut self, id: usize, span: Span) -> i128 {
        let (round, rounds) = self.round;
        if self.retrying {
            return self.random.between(span.0, span.1);
        }
        if self.shape == Shape::Widest {
            let (ranges, own) = (&self.syntax.ranges, &self.syntax.ranges[id]);
            if ranges[id..].iter().any(|later| later.low.value.uses(id)) {
                return span.0;
            } else if own
                .low
                .value
                .latest(id)
                .is_some_and(|earlier| ranges[earlier].line == own.line)
            {
                return span.1;
            }
        }
        if !matches!(self.patterns[id], Some((made_for, _)) if made_for == rounds) {
            self.patterns[id] = Some((rounds, self.pattern(span, rounds, false)));
        }
        self.patterns[id]
            .as_ref()
            .map_or(span.0, |(_, pattern)| pattern.value(&mut self.random, span, round, rounds))
    }

    /// The greatest value of the name `id` at which `ok` holds, or else the least.
    fn greatest(&mut self, id: usize, (low, high): Span, ok: &dyn Fn(&mut [i128]) -> bool) -> i128 {
        let mut ok = |value| {
            self.values[id] = value;
            ok(&mut self.values)
        };
        if ok(high) { high } else { boundary(low, high, &mut ok) }
    }

    fn size(&mut self, id: usize, (low, mut high): Span) -> i128 {
        let (plan, draw) = (self.plan, &self.plan.draws[id]);
        if let Sizes::Random(Size::Small(scale)) = self.sizes {
            high = high.min(low.max(0) + i128::from(scale));
            for count in &draw.counts {
                self.values[id] = low;
                let most = count.eval(&self.values).saturating_add(scale.into());
                high = self.greatest(id, (low, high), &|values| count.eval(values) <= most);
            }
        }
        high = self.greatest(id, (low, high), &|values| {
            draw.volumes.iter().all(|volume| volume.eval(values) <= VOLUME)
                && draw.counts.iter().all(|count| count.eval(values) <= MAX_COUNT)
        });
        match self.sizes {
            _ if self.retrying => self.random.between(low, high),
            Sizes::Random(Size::Small(_)) => {
                self.random.between(low, high).max(self.random.between(low, high))
            }
            Sizes::Random(Size::Any) => match self.random.below(4) {
                0 => high,
                1 => self.random.between(low, high),
                _ => self.random.any_magnitude(low, high),
            },
            Sizes::Random(Size::Largest) if test_count(self.syntax, plan) == Some(id) => {
                self.random.any_magnitude(low, high)
            }
            Sizes::Least => low,
            Sizes::Only(chosen) if chosen != id => low,
            Sizes::AllBut(other) | Sizes::Balanced(Some(other)) | Sizes::Dense(Some(other))
                if other == id =>
            {
                low
            }
            Sizes::Balanced(_) => {
                let later =
                    || plan.draws.iter().enumerate().skip(id + 1).filter(|(_, draw)| draw.is_size);
                self.greatest(id, (low, high), &|values| {
                    later().all(|(other, draw)| {
                        values[other] =
                            values[id].min(draw.high.eval(values)).max(draw.low.eval(values));
                        draw.needs
                            .iter()
                            .all(|need| !need.slack.uses(id) || need.slack.eval(values) >= 0)
                    })
                })
            }
            Sizes::Dense(_) => match plan.graphs.iter().find(|graph| graph.0 == id) {
                Some((_, capacity, most)) => {
                    self.greatest(id, (low, high), &|values| capacity.eval(values) <= *most)
                }
                None => high,
            },
            _ => high,
        }
    }

    /// The span of `count` values of a list, or of weights, within their budgets.
    fn span_of_each(&self, id: usize, count: usize, distinct: bool) -> Result<Span> {
        let (low, mut high) = self.syntax.ranges[id].bounds(&self.values);
        for &budget in &self.plan.draws[id].spends {
            high = high.min(self.values[self.plan.budgets[budget].name] / count.max(1) as i128);
        }
        let needed = if distinct { count } else { count.min(1) } as i128;
        if count > 0 && high - low + 1 < needed { Err(self.no_value(id)) } else { Ok((low, high)) }
    }

    #[inline(always)]
    fn one_of_each(&mut self, id: usize, value: i128) -> Result<()> {
        for &budget in &self.plan.draws[id].spends {
            self.values[self.plan.budgets[budget].name] -= value;
        }
        self.printer.number(value, self.syntax.ranges[id].decimals);
        self.flush_if_full()
    }

    fn list(&mut self, list: &List, line: usize) -> Result<()> {
        let count = self.count(&list.count, line)?;
        let span = self.span_of_each(list.values, count, list.distinct)?;
        if count == 0 {
            return Ok(());
        }
        let pattern =
            if self.retrying { Pattern::Uniform } else { self.pattern(span, count, list.distinct) };
        // Now and then a list is in order by chance, too.
        let order =
            if self.shape == Shape::Mixed && count <= BUFFER { self.random.below(10) } else { 2 };
        if !list.distinct && !list.sorted && order > 1 {
            for at in 0..count {
                let value = pattern.value(&mut self.random, span, at, count);
                self.one_of_each(list.values, value)?;
            }
            return Ok(());
        }
        let mut values = match list.distinct {
            true => pattern.distinct(&mut self.random, span, count),
            false => {
                (0..count).map(|at| pattern.value(&mut self.random, span, at, count)).collect()
            }
        };
        if list.sorted || order < 2 {
            values.sort_unstable();
        }
        if !list.sorted && order == 1 {
            values.reverse();
        }
        values.into_iter().try_for_each(|value| self.one_of_each(list.values, value))
    }

    /// The pattern of `count` letters or words, of which there are so many `kinds`.
    fn spelling(&mut self, kinds: usize, count: usize) -> Pattern {
        match self.shape {
            _ if self.retrying => Pattern::Uniform,
            Shape::Mixed => self.pattern((0, kinds as i128 - 1), count, false),
            shape => Pattern::of_letters(shape, kinds, count),
        }
    }

    fn words(&mut self, count: usize, words: &[String]) -> Result<()> {
        let pattern = self.spelling(words.len(), count);
        for at in 0..count {
            let index = pattern.value(&mut self.random, (0, words.len() as i128 - 1), at, count);
            self.printer.word(words[index as usize].as_bytes());
            self.flush_if_full()?;
        }
        Ok(())
    }

    fn grid(&mut self, grid: &Grid) -> Result<()> {
        let (rows, columns) =
            (self.count(&grid.rows, grid.line)?, self.count(&grid.columns, grid.line)?);
        if self.count(&Expr::Const((rows * columns) as i128), grid.line)?
            < grid.alphabet.once().len()
        {
            return Err(self.stuck(
                grid.line,
                "places for the characters",
                &[&grid.rows, &grid.columns],
            ));
        }
        self.letters(&grid.alphabet, rows, columns, true)
    }

    fn letters(
        &mut self,
        alphabet: &Alphabet,
        rows: usize,
        columns: usize,
        as_lines: bool,
    ) -> Result<()> {
        let (cells, span) = (rows * columns, (0, alphabet.free as i128 - 1));
        // With few letters, one should often outnumber the others, as free cells do walls.
        let common = (self.shape == Shape::Mixed && self.random.below(3) == 0)
            .then(|| self.random.below(alphabet.free));
        let pattern = self.spelling(alphabet.free, cells);
        let once = alphabet.once();
        // An extreme has them far apart.
        let spacing = if self.shape == Shape::Mixed || self.shape == Shape::Random {
            Pattern::Uniform
        } else {
            Pattern::Alternating
        };
        let places = spacing.distinct(&mut self.random, (0, cells as i128 - 1), once.len());
        for row in 0..rows {
            if columns > 0 {
                self.printer.start_token();
            }
            for column in 0..columns {
                let at = row * columns + column;
                let letter = match (places.iter().position(|&place| place == at as i128), common) {
                    (Some(index), _) => once[index],
                    (_, Some(common)) if self.random.below(3) > 0 => alphabet.letters[common],
                    _ => {
                        let at =
                            if matches!(pattern, Pattern::Alternating) { row + column } else { at };
                        alphabet.letters[pattern.value(&mut self.random, span, at, cells) as usize]
                    }
                };
                self.printer.bytes.push(letter);
                self.flush_if_full()?;
            }
            if as_lines {
                self.printer.end_line();
                self.flush_if_full()?;
            }
        }
        Ok(())
    }

    fn graph(&mut self, graph: &Graph) -> Result<()> {
        let (vertices, count, rules) = (
            self.count(&graph.vertices, graph.line)?,
            self.count(&graph.edges, graph.line)?,
            graph.rules,
        );
        let capacity = rules.capacity(&graph.vertices).eval(&self.values);
        if count as i128 > capacity && !(rules.multi && capacity > 0)
            || rules.connected && count + 1 < vertices
        {
            return Err(self.stuck(graph.line, "the edges", &[&graph.vertices, &graph.edges]));
        }
        let mut weights = Vec::new();
        for &id in &graph.weights {
            let span = self.span_of_each(id, count, false)?;
            weights.push((id, span, self.pattern(span, count, false)));
        }
        for (at, (u, v)) in edges(&mut self.random, self.shape, rules, vertices, count, capacity)
            .into_iter()
            .enumerate()
        {
            self.printer.number(i128::from(u) + graph.from, 0);
            self.printer.number(i128::from(v) + graph.from, 0);
            for (id, span, pattern) in &weights {
                let weight = pattern.value(&mut self.random, *span, at, count);
                self.one_of_each(*id, weight)?;
            }
            self.printer.end_line();
            self.flush_if_full()?;
        }
        Ok(())
    }
}

/// The range that counts the tests, if tests have sizes of their own to trade against it.
pub fn test_count(syntax: &Syntax, plan: &Plan) -> Option<usize> {
    syntax.tests().filter(|tests| tests.inner.clone().any(|id| plan.draws[id].is_size)).map(|_| 0)
}
