//! Which bounds of a spec some inputs reach.

use crate::syntax::{Kind, Node, Syntax};

/// The bounds that one input reaches, or several together. The default is none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reached(pub(crate) Vec<bool>);

/// A bound that no input reaches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unreached {
    /// Its line in the spec; 0 for a `sum` among tighter bounds.
    pub line: usize,
    /// Such as `n = 2e5`, `sum n = 2e5`, or a choice of `either` as it is written.
    pub bound: String,
}

impl Reached {
    /// Adds what another input of the same spec reaches.
    pub fn add(&mut self, other: &Reached) {
        self.0.resize(self.0.len().max(other.0.len()), false);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }
}

// The places in `Reached`: both ends of each range, then each line, then each sum.

#[inline(always)]
pub fn low_place(range: usize) -> usize {
    2 * range
}

pub fn choice_place(syntax: &Syntax, line: usize) -> usize {
    2 * syntax.ranges.len() + line
}

pub fn sum_place(syntax: &Syntax, sum: usize) -> usize {
    choice_place(syntax, syntax.lines + 1) + sum
}

pub fn unreached(syntax: &Syntax, reached: &Reached) -> Vec<Unreached> {
    let mut all = Vec::new();
    for (id, range) in syntax.ranges.iter().enumerate() {
        let is_open = range.kind == Kind::Repetitions
            && range.high.value.constant() == Some(crate::syntax::MAX_COUNT);
        if range.low.value != range.high.value && !is_open {
            for (end, bound) in [&range.low, &range.high].into_iter().enumerate() {
                all.push((
                    low_place(id) + end,
                    range.line,
                    format!("{} = {}", range.label(), bound.text),
                ));
            }
        }
    }
    let mut nodes: Vec<&Node> = syntax.body.iter().collect();
    while let Some(node) = nodes.pop() {
        match node {
            Node::Repeat(repeat) => nodes.extend(&repeat.body),
            Node::Either(lines) => {
                all.extend(lines.iter().map(|line| {
                    (choice_place(syntax, line.number), line.number, line.text.clone())
                }))
            }
            _ => {}
        }
    }
    for (at, sum) in syntax.sums.iter().enumerate() {
        all.push((
            sum_place(syntax, at),
            sum.line,
            format!("sum {} = {}", sum.text, sum.limit.text),
        ));
    }
    all.retain(|(place, ..)| reached.0.get(*place) != Some(&true));
    let on = |line| all.iter().filter(move |missed| missed.1 == line);
    (0..=syntax.lines)
        .flat_map(on)
        .map(|(_, line, bound)| Unreached { line: *line, bound: bound.clone() })
        .collect()
}
