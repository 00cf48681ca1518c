//! Works out how to choose each number so that the rest of the input can still be made.
//!
//! The spec is walked from its end. What an item needs, such as enough vertices for its edges, is
//! handed to the last number that the need depends on, and from there to the numbers before it.
//! So a generator never backs up, and a need that nothing can meet is an error in the spec.

use std::rc::Rc;

use judge_model::{Error, Result};

use crate::expr::{Expr, Op, Span, boundary};
use crate::syntax::{Alphabet, Graph, Item, Line, List, MAX_COUNT, Node, Repeat, Syntax};

/// A derived need is dropped when it grows past this many operations, or there are more than this.
const MAX_SIZE: usize = 400;
/// How far a search goes for a value that meets a need such as `n % 2 == 0`.
pub const MAX_STEPS: i128 = 1000;

#[derive(Debug, Clone)]
pub struct Plan {
    /// One for each range.
    pub draws: Vec<Draw>,
    pub budgets: Vec<Budget>,
    /// By the line of a `repeat`: each budget that the block spends, and the least that one round takes.
    pub shares: Vec<Vec<(usize, Expr)>>,
    /// By the line of a choice of `either`: what must be at least 0 for it to be possible.
    pub guards: Vec<Expr>,
    /// For each graph whose vertices are a name: that name, the edges that fit, and the most it can have.
    pub graphs: Vec<(usize, Expr, i128)>,
}

#[derive(Debug, Clone)]
pub struct Draw {
    pub low: Expr,
    pub high: Expr,
    pub needs: Vec<Test>,
    /// The counts that grow with this number, with later numbers at their least.
    pub counts: Vec<Expr>,
    /// The same for products of counts, in nested blocks and grids.
    pub volumes: Vec<Expr>,
    /// Whether it sets the size of the input: as a count, or as a bound on a later line.
    pub is_size: bool,
    /// The budgets that it spends, and those that are known once it is.
    pub spends: Vec<usize>,
    pub opens: Vec<usize>,
}

/// One range's part of a `sum`. What is left of it is a name, numbered after the ranges.
#[derive(Debug, Clone)]
pub struct Budget {
    pub name: usize,
    pub term: Expr,
    pub limit: Expr,
    range: usize,
    sum: usize,
}

/// Met if `slack` is at least 0.
#[derive(Debug, Clone)]
pub struct Test {
    pub slack: Expr,
    /// Whether it fails here and there, not on one side of some value.
    scattered: bool,
}

impl Test {
    /// Moves both ends inwards until they pass, for the name `id`.
    pub fn narrow(
        &self,
        id: usize,
        (mut low, mut high): Span,
        values: &mut [i128],
    ) -> Option<Span> {
        let mut ok = |value| {
            values[id] = value;
            self.slack.eval(values) >= 0
        };
        let steps = if self.scattered { MAX_STEPS.min(high - low) } else { 0 };
        low = (low..=low + steps).find(|&value| ok(value)).unwrap_or(low);
        high = (high - steps..=high).rev().find(|&value| ok(value)).unwrap_or(high);
        match (ok(low), ok(high)) {
            (true, true) => Some((low, high)),
            (true, false) => Some((low, boundary(low, high, &mut ok))),
            (false, true) => Some((boundary(high, low, &mut ok), high)),
            (false, false) => None,
        }
    }
}

/// `small <= large`, and the error if it cannot be.
#[derive(Clone)]
struct Need {
    small: Expr,
    large: Expr,
    scattered: bool,
    error: Rc<Error>,
}

impl Need {
    fn slack(&self) -> Expr {
        self.large.with(Op::Sub, &self.small)
    }

    fn between(&self, small: Expr, large: Expr) -> Need {
        Need { small, large, ..self.clone() }
    }
}

pub fn plan(syntax: &Syntax) -> Result<Plan> {
    let mut planner = Planner::new(syntax);
    planner.block(&syntax.body)?;
    planner.open_budgets(None);
    let Planner { needs, spans, .. } = &planner;
    if let Some(need) = needs.iter().find(|need| need.slack().span(spans).1 < 0) {
        return Err((*need.error).clone());
    }
    for (id, draw) in planner.plan.draws.iter().enumerate() {
        let (low, high) = (draw.low.span(&planner.spans).0, draw.high.span(&planner.spans).1);
        planner.spans[id] = (low, high.max(low));
    }
    planner.sizes(&syntax.body, None)?;
    // What bounds a size is one too.
    let draws = &mut planner.plan.draws;
    for id in (0..draws.len()).rev() {
        draws[id].is_size |=
            (id..draws.len()).any(|later| draws[later].is_size && syntax.ranges[later].uses(id));
    }
    Ok(planner.plan)
}

struct Planner<'a> {
    syntax: &'a Syntax,
    plan: Plan,
    spans: Vec<Span>,
    /// What the part already walked needs of the part before it.
    needs: Vec<Need>,
    /// For each budget, the least that the part already walked spends.
    least: Vec<Expr>,
}

impl<'a> Planner<'a> {
    fn new(syntax: &'a Syntax) -> Self {
        let (ranges, mut spans) = (&syntax.ranges, syntax.spans.clone());
        let (mut draws, mut budgets) = (Vec::new(), Vec::<Budget>::new());
        for (id, range) in ranges.iter().enumerate() {
            let first = budgets.len();
            for (sum, term) in &range.terms {
                // Ranges that share a sum get equal parts, so that none can starve another.
                let parts = ranges
                    .iter()
                    .filter(|other| other.terms.iter().any(|term| term.0 == *sum))
                    .count();
                let limit =
                    syntax.sums[*sum].limit.value.with(Op::Div, &Expr::Const(parts as i128));
                let limit = if parts == 1 { syntax.sums[*sum].limit.value.clone() } else { limit };
                spans.push((0, limit.span(&spans).1.max(0)));
                budgets.push(Budget {
                    name: spans.len() - 1,
                    term: term.clone(),
                    limit,
                    range: id,
                    sum: *sum,
                });
            }
            draws.push(Draw {
                low: range.low.value.clone(),
                high: range.high.value.clone(),
                needs: Vec::new(),
                counts: Vec::new(),
                volumes: Vec::new(),
                is_size: ranges.iter().any(|other| other.line != range.line && other.uses(id)),
                spends: (first..budgets.len()).collect(),
                opens: Vec::new(),
            });
        }
        let least = budgets.iter().map(|budget| budget.term.clone()).collect();
        let (shares, guards) =
            (vec![Vec::new(); syntax.lines + 1], vec![Expr::Const(0); syntax.lines + 1]);
        Self {
            syntax,
            plan: Plan { draws, budgets, shares, guards, graphs: Vec::new() },
            spans,
            needs: Vec::new(),
            least,
        }
    }

    fn require(
        &mut self,
        small: &Expr,
        large: &Expr,
        line: usize,
        cause: &str,
        help: &str,
    ) -> Result<()> {
        let error = Rc::new(self.syntax.error(line, cause, help));
        self.push(Need { small: small.clone(), large: large.clone(), scattered: false, error })
    }

    fn push(&mut self, need: Need) -> Result<()> {
        let slack = need.slack();
        let (least, most) = slack.span(&self.spans);
        if most < 0 {
            return Err((*need.error).clone());
        }
        if least < 0
            && need.small != need.large
            && slack.size() <= MAX_SIZE
            && self.needs.len() <= MAX_SIZE
        {
            self.needs.push(need);
        }
        Ok(())
    }

    fn count(&mut self, count: &Expr, least: i128, line: usize) -> Result<()> {
        self.require(
            &Expr::Const(least),
            count,
            line,
            &format!("a count is less than {least}"),
            "raise its lower bound",
        )
    }

    /// Keeps the needs that `walk` adds only for when `count` is positive.
    fn unless_none(
        &mut self,
        count: &Expr,
        walk: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let later = std::mem::take(&mut self.needs);
        walk(self)?;
        for need in std::mem::replace(&mut self.needs, later) {
            let excused =
                need.between(Expr::Const(0), need.slack().with(Op::Max, &count.negated()));
            self.push(if count.span(&self.spans).0 > 0 { need } else { excused })?;
        }
        Ok(())
    }

    fn block(&mut self, nodes: &[Node]) -> Result<()> {
        for node in nodes.iter().rev() {
            match node {
                Node::Line(line) => self.line(line)?,
                Node::Either(lines) => self.either(lines)?,
                Node::Repeat(repeat) => self.repeat(repeat)?,
                Node::Graph(graph) => self.graph(graph)?,
                Node::Grid(grid) => {
                    self.count(&grid.rows, 0, grid.line)?;
                    self.count(&grid.columns, 0, grid.line)?;
                    self.room_for(
                        &grid.alphabet,
                        &grid.rows.with(Op::Mul, &grid.columns),
                        grid.line,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn room_for(&mut self, alphabet: &Alphabet, cells: &Expr, line: usize) -> Result<()> {
        let once = Expr::Const(alphabet.once().len() as i128);
        self.require(&once, cells, line, "there is no room for the characters", "raise the size")
    }

    fn line(&mut self, line: &Line) -> Result<()> {
        for item in line.items.iter().rev() {
            match item {
                Item::Number(id) => self.range(*id)?,
                Item::Word(_) => {}
                Item::Words { count, .. } => self.count(count, 0, line.number)?,
                Item::List(list) => self.list(list, line.number)?,
                Item::Parents { vertices, .. } => self.count(vertices, 1, line.number)?,
                Item::Text { length, alphabet } => {
                    self.room_for(alphabet, &Expr::Name(*length), line.number)?;
                    self.range(*length)?;
                }
            }
        }
        Ok(())
    }

    fn list(&mut self, list: &List, line: usize) -> Result<()> {
        let range = &self.syntax.ranges[list.values];
        if list.distinct {
            if let Some((sum, _)) = range.terms.first() {
                return Err(self.syntax.error(
                    self.syntax.sums[*sum].line,
                    "a `distinct` list cannot be summed",
                    "bound its values instead",
                ));
            }
            let cause = format!(
                "`{}..{}` has fewer distinct values than the list needs",
                range.low.text, range.high.text
            );
            self.require(
                &list.count,
                &range.width(),
                line,
                &cause,
                "widen the range, or shorten the list",
            )?;
        }
        self.each(list.values, &list.count)?;
        self.count(&list.count, 0, line)
    }

    /// A range from which `count` values are drawn.
    fn each(&mut self, id: usize, count: &Expr) -> Result<()> {
        self.unless_none(count, &mut |planner| planner.not_empty(id))?;
        for budget in self.plan.draws[id].spends.clone() {
            self.least[budget] = count.with(Op::Mul, &self.plan.draws[id].low);
            self.afford(budget)?;
        }
        Ok(())
    }

    fn not_empty(&mut self, id: usize) -> Result<()> {
        let range = &self.syntax.ranges[id];
        let cause = format!(
            "the range `{}..{}` of {} is empty",
            range.low.text,
            range.high.text,
            range.label()
        );
        self.require(
            &range.low.value,
            &range.high.value,
            range.line,
            &cause,
            "widen it, or the ranges that it depends on",
        )
    }

    fn afford(&mut self, budget: usize) -> Result<()> {
        let Budget { name, sum, term, .. } = &self.plan.budgets[budget];
        let sum = &self.syntax.sums[*sum];
        if term.span(&self.spans).0 < 0 {
            return Err(self.syntax.error(
                sum.line,
                format!("`{}` cannot be summed: it can be negative", sum.text),
                "give it a lower bound of 0 or more",
            ));
        }
        let cause =
            format!("even the smallest input breaks `sum {} <= {}`", sum.text, sum.limit.text);
        self.require(
            &self.least[budget].clone(),
            &Expr::Name(*name),
            sum.line,
            &cause,
            "raise the limit",
        )
    }

    fn either(&mut self, lines: &[Line]) -> Result<()> {
        let (later, mut any) = (std::mem::take(&mut self.needs), None::<Need>);
        let mut always = false;
        for line in lines {
            self.line(line)?;
            let needs = std::mem::take(&mut self.needs);
            let guard =
                needs.iter().fold(Expr::Const(0), |all, need| all.with(Op::Min, &need.slack()));
            match (needs.first(), &any) {
                (None, _) => always = true,
                (Some(need), None) => any = Some(need.between(Expr::Const(0), guard.clone())),
                (_, Some(other)) => {
                    any = Some(other.between(Expr::Const(0), other.large.with(Op::Max, &guard)))
                }
            }
            self.plan.guards[line.number] = guard;
        }
        let is_on =
            |line: &Line, budget: &Budget| self.syntax.ranges[budget.range].line == line.number;
        // If one choice costs nothing, nothing has to be saved for the others.
        if lines.iter().any(|line| !self.plan.budgets.iter().any(|budget| is_on(line, budget))) {
            for (budget, least) in self.plan.budgets.iter().zip(&mut self.least) {
                if lines.iter().any(|line| is_on(line, budget)) {
                    *least = Expr::Const(0);
                }
            }
        }
        self.needs = later;
        any.filter(|_| !always).map_or(Ok(()), |need| self.push(need))
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<()> {
        self.unless_none(&repeat.count, &mut |planner| planner.block(&repeat.body))?;
        for budget in 0..self.least.len() {
            if repeat.inner.contains(&self.plan.budgets[budget].range) {
                let mut round = self.least[budget].clone();
                while let Some(id) =
                    round.latest(repeat.inner.end).filter(|id| repeat.inner.contains(id))
                {
                    round = self.lowered(&round, id);
                }
                self.least[budget] = repeat.count.with(Op::Mul, &round);
                self.plan.shares[repeat.line].push((budget, round));
                self.afford(budget)?;
            }
        }
        if repeat.distinct {
            let lines = self.syntax.ranges[repeat.inner.clone()]
                .iter()
                .fold(Expr::Const(1), |all, range| all.with(Op::Mul, &range.width()));
            self.require(
                &repeat.count,
                &lines,
                repeat.line,
                "there are fewer distinct lines than the block needs",
                "widen the ranges, or lower the count",
            )?;
        }
        self.count(&repeat.count, 0, repeat.line)?;
        repeat.until.as_ref().map_or(Ok(()), |until| self.range(until.repetitions))
    }

    /// `expr` with the name `id` at its least.
    fn lowered(&self, expr: &Expr, id: usize) -> Expr {
        let exact = expr.replaced(id, &self.plan.draws[id].low);
        if exact.size() <= MAX_SIZE {
            exact
        } else {
            expr.replaced(id, &Expr::Const(self.spans[id].0))
        }
    }

    fn graph(&mut self, Graph { line, vertices, edges, rules, weights, .. }: &Graph) -> Result<()> {
        for &id in weights {
            self.each(id, edges)?;
        }
        self.count(edges, 0, *line)?;
        self.count(vertices, 0, *line)?;
        let capacity = rules.capacity(vertices);
        let capacity =
            if rules.multi { capacity.with(Op::Mul, &Expr::Const(MAX_COUNT)) } else { capacity };
        if *edges != vertices.plus(-1) {
            self.require(
                edges,
                &capacity,
                *line,
                "there are more edges than fit between the vertices",
                "lower the number of edges, or allow `multi` or `loops`",
            )?;
        }
        if rules.connected {
            self.require(
                &vertices.plus(-1),
                edges,
                *line,
                "there are too few edges to connect the vertices",
                "allow at least n-1 edges",
            )?;
        }
        Ok(())
    }

    /// Puts a budget's limit in place of its name, on reaching the number that the limit depends on.
    fn open_budgets(&mut self, id: Option<usize>) {
        for (at, budget) in self.plan.budgets.iter().enumerate() {
            if budget.limit.latest(usize::MAX) == id {
                for need in &mut self.needs {
                    need.large = need.large.replaced(budget.name, &budget.limit);
                }
                id.into_iter().for_each(|id| self.plan.draws[id].opens.push(at));
            }
        }
    }

    /// Hands the needs whose last name is `id` to its draw, and what they imply to earlier names.
    fn range(&mut self, id: usize) -> Result<()> {
        self.open_budgets(Some(id));
        for condition in &self.syntax.ranges[id].conditions {
            let error = self.syntax.error(
                condition.line,
                format!("no input meets `{}`", condition.text),
                "loosen it, or the ranges of its names",
            );
            let (small, large) = (condition.small.clone(), condition.large.clone());
            let scattered = condition.unequal || small.has_remainder() || large.has_remainder();
            let (small, large) = if condition.unequal {
                (Expr::Const(1), large.with(Op::Sub, &small).abs())
            } else {
                (small, large)
            };
            self.push(Need { small, large, scattered, error: Rc::new(error) })?;
        }
        for budget in self.plan.draws[id].spends.clone() {
            self.afford(budget)?;
        }
        let (mut own, mut tangled) = (Vec::new(), Vec::new());
        for need in std::mem::take(&mut self.needs) {
            if need.small.uses(id) || need.large.uses(id) {
                own.push(need)
            } else {
                self.needs.push(need)
            }
        }
        self.not_empty(id)?;
        for need in own {
            match (need.small.offset_from(id), need.large.offset_from(id)) {
                (Some(offset), _) if !need.large.uses(id) => {
                    self.cap(id, Op::Min, need.large.plus(-offset), &need)?
                }
                (_, Some(offset)) if !need.small.uses(id) => {
                    self.cap(id, Op::Max, need.small.plus(-offset), &need)?
                }
                _ => tangled.push(need),
            }
        }
        for need in &tangled {
            let test = Test { slack: need.slack(), scattered: need.scattered };
            if test.slack.uses_only(id) {
                let Draw { low, high, .. } = &self.plan.draws[id];
                let span = (low.span(&self.spans).0, high.span(&self.spans).1);
                let narrowed = if span.0 <= span.1 {
                    test.narrow(id, span, &mut vec![0; id + 1])
                } else {
                    None
                };
                let (low, high) = narrowed.ok_or_else(|| (*need.error).clone())?;
                self.cap(id, Op::Max, Expr::Const(low), need)?;
                self.cap(id, Op::Min, Expr::Const(high), need)?;
            }
            self.plan.draws[id].needs.push(test);
        }
        for need in tangled {
            let (slack, Draw { low, high, .. }) = (need.slack(), &self.plan.draws[id]);
            if !slack.has_remainder() && !slack.uses_only(id) {
                let best = slack.replaced(id, low).with(Op::Max, &slack.replaced(id, high));
                self.push(need.between(Expr::Const(0), best))?;
            }
        }
        Ok(())
    }

    /// Moves one end of a draw: the high one by `Op::Min`, the low one by `Op::Max`.
    fn cap(&mut self, id: usize, op: Op, by: Expr, need: &Need) -> Result<()> {
        let Draw { low, high, .. } = &mut self.plan.draws[id];
        let (end, other) = if op == Op::Min { (high, low) } else { (low, high) };
        let (old, new) = (end.span(&self.spans), by.span(&self.spans));
        if if op == Op::Min { new.0 >= old.1 } else { new.1 <= old.0 } {
            return Ok(());
        }
        *end = end.with(op, &by);
        // Each part of the other end is compared on its own, so that the need stays simple.
        let (mut parts, joint) =
            (vec![other.clone()], if op == Op::Min { Op::Max } else { Op::Min });
        while let Some(part) = parts.pop() {
            match part {
                Expr::Binary(op, a, b) if op == joint => parts.extend([*a, *b]),
                _ if op == Op::Min => self.push(need.between(part, by.clone()))?,
                _ => self.push(need.between(by.clone(), part))?,
            }
        }
        Ok(())
    }

    /// Finds the numbers that counts depend on. `outer` is how often `nodes` come, if in a block.
    fn sizes(&mut self, nodes: &[Node], outer: Option<&Expr>) -> Result<()> {
        for node in nodes {
            let lines = match node {
                Node::Line(line) => std::slice::from_ref(line),
                Node::Either(lines) => lines,
                Node::Repeat(repeat) => {
                    let rounds = self.size(&repeat.count, outer, repeat.line)?;
                    self.sizes(&repeat.body, Some(&rounds))?;
                    continue;
                }
                Node::Grid(grid) => {
                    let rows = self.size(&grid.rows, outer, grid.line)?;
                    self.size(&grid.columns, Some(&rows), grid.line)?;
                    continue;
                }
                Node::Graph(graph) => {
                    self.size(&graph.vertices, outer, graph.line)?;
                    self.size(&graph.edges, outer, graph.line)?;
                    if let (Expr::Name(id), false) = (&graph.vertices, graph.rules.is_forest()) {
                        self.plan.graphs.push((
                            *id,
                            graph.rules.capacity(&graph.vertices),
                            graph.edges.span(&self.spans).1,
                        ));
                    }
                    continue;
                }
            };
            for line in lines {
                for item in &line.items {
                    match item {
                        Item::List(List { count, .. })
                        | Item::Words { count, .. }
                        | Item::Parents { vertices: count, .. } => {
                            self.size(count, outer, line.number)?
                        }
                        Item::Text { length, .. } => {
                            self.size(&Expr::Name(*length), outer, line.number)?
                        }
                        Item::Number(_) | Item::Word(_) => continue,
                    };
                }
            }
        }
        Ok(())
    }

    /// Returns `count` times `outer`.
    fn size(&mut self, count: &Expr, outer: Option<&Expr>, line: usize) -> Result<Expr> {
        let (ranges, (least, most)) = (&self.syntax.ranges, count.span(&self.spans));
        // With several names, a condition may keep the count far below its span.
        let is_exact = count
            .latest(ranges.len())
            .is_none_or(|id| count.uses_only(id) && self.plan.draws[id].needs.is_empty());
        if (if is_exact { most } else { least }) > MAX_COUNT {
            return Err(self.syntax.error(
                line,
                format!("a count can be {most}, past the limit of {MAX_COUNT}"),
                "lower its upper bound, as with `min(…, 2e5)`",
            ));
        }
        let volume = outer.map_or_else(|| count.clone(), |outer| outer.with(Op::Mul, count));
        for (mut expr, is_volume) in [(count.clone(), false), (volume.clone(), true)] {
            while let Some(id) = expr.latest(ranges.len()).filter(|_| !is_volume || outer.is_some())
            {
                let lowered = self.lowered(&expr, id);
                let draw = &mut self.plan.draws[id];
                draw.is_size = true;
                let list = if is_volume { &mut draw.volumes } else { &mut draw.counts };
                if !list.contains(&expr) {
                    list.push(expr);
                }
                expr = lowered;
            }
        }
        Ok(volume)
    }
}
