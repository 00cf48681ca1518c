//! Prints an input again after some of its numbers were changed, and mends what depends on them:
//! lists lose elements, graphs lose vertices, and values move inside their new bounds.

use crate::expr::Expr;
use crate::outline::Outline;
use crate::printer::Printer;
use crate::sets::{Components, Seen};
use crate::syntax::{Alphabet, Graph, Item, Line, List, Node, Repeat, Syntax};

/// Where whatever gets shorter loses its elements.
#[derive(Clone, Copy)]
pub struct Cut {
    /// The first to go. Past the end, the last ones go.
    pub from: usize,
    /// Whether a number whose bound fell is taken for a position, and follows its element.
    pub renumber: bool,
}

impl Cut {
    pub const END: Cut = Cut { from: usize::MAX, renumber: false };

    /// Which of `old` elements go, to leave `new`.
    fn of(self, old: usize, new: usize) -> Option<std::ops::Range<usize>> {
        let start = self.from.min(new);
        Some(start..start + old.checked_sub(new)?)
    }
}

/// `values` stand in for those of the outline. The result is likely to be valid, not certain.
pub fn rewrite(
    syntax: &Syntax,
    outline: &Outline,
    mut values: Vec<i128>,
    cut: Cut,
) -> Option<Vec<u8>> {
    // Removing vertices removes edges, whose count was printed before. That takes a second pass.
    for _ in 0..2 {
        let names = vec![0; syntax.ranges.len()];
        let (printer, entries) = (Printer::default(), vec![0; names.len()]);
        let mut rewriter = Rewriter {
            syntax,
            outline,
            values: &mut values,
            cut,
            at: 0,
            old: names.clone(),
            new: names,
            entries,
            again: false,
            printer,
        };
        rewriter.block(&syntax.body)?;
        if !rewriter.again {
            return Some(rewriter.printer.bytes);
        }
    }
    None
}

struct Rewriter<'a> {
    syntax: &'a Syntax,
    outline: &'a Outline,
    values: &'a mut [i128],
    cut: Cut,
    /// The next entry.
    at: usize,
    /// For each range: its latest value before and after the change, and the entry that held it.
    old: Vec<i128>,
    new: Vec<i128>,
    entries: Vec<usize>,
    again: bool,
    printer: Printer,
}

impl Rewriter<'_> {
    fn count(&self, count: &Expr) -> Option<usize> {
        count.eval(&self.new).try_into().ok()
    }

    /// Passes the next group, and returns `count` of its members.
    fn kept(&mut self, count: usize) -> Option<Vec<usize>> {
        let mut members = self.members();
        members.drain(self.cut.of(members.len(), count)?);
        Some(members)
    }

    fn members(&mut self) -> Vec<usize> {
        let group = self.at;
        self.at = self.outline.after(group);
        self.outline.members(group)
    }

    fn next(&mut self) -> usize {
        self.at += 1;
        self.at - 1
    }

    fn block(&mut self, nodes: &[Node]) -> Option<()> {
        for node in nodes {
            match node {
                Node::Line(line) => self.line(line)?,
                Node::Either(lines) => {
                    let choice = self.next();
                    self.line(&lines[self.outline.values[choice] as usize])?;
                }
                Node::Repeat(repeat) => self.repeat(repeat)?,
                Node::Graph(graph) => self.graph(graph)?,
                Node::Grid(grid) => {
                    let rows = self.kept(self.count(&grid.rows)?)?;
                    let end = self.at;
                    for row in rows {
                        self.at = row;
                        self.letters(&grid.alphabet, self.count(&grid.columns)?)?;
                        self.printer.end_line();
                    }
                    self.at = end;
                }
            }
        }
        Some(())
    }

    fn repeat(&mut self, repeat: &Repeat) -> Option<()> {
        if let Some(until) = &repeat.until {
            self.single(until.repetitions);
        }
        let rounds = self.kept(self.count(&repeat.count)?)?;
        let end = self.at;
        for round in rounds {
            self.at = round + 1;
            self.block(&repeat.body)?;
        }
        self.at = end;
        self.printer
            .bytes
            .extend(repeat.until.as_ref().map_or("", |until| &until.terminator).as_bytes());
        Some(())
    }

    fn line(&mut self, line: &Line) -> Option<()> {
        for item in &line.items {
            match item {
                Item::Number(id) => {
                    let value = self.single(*id);
                    self.printer.number(value, self.syntax.ranges[*id].decimals);
                }
                Item::Word(words) => {
                    let entry = self.next();
                    self.printer.word(words.get(self.values[entry] as usize)?.as_bytes());
                }
                Item::Words { count, words } => {
                    for entry in self.kept(self.count(count)?)? {
                        self.printer.word(words.get(self.values[entry] as usize)?.as_bytes());
                    }
                }
                Item::List(list) => self.list(list)?,
                Item::Parents { vertices, from } => self.parents(self.count(vertices)?, *from)?,
                Item::Text { length, alphabet } => {
                    let length = self.single(*length).try_into().ok()?;
                    self.letters(alphabet, length)?;
                }
            }
        }
        self.printer.end_line();
        Some(())
    }

    fn single(&mut self, id: usize) -> i128 {
        let entry = self.next();
        (self.new[id], self.old[id], self.entries[id]) =
            (self.mended(id, entry), self.outline.values[entry], entry);
        self.new[id]
    }

    fn mended(&self, id: usize, entry: usize) -> i128 {
        let (range, mut value) = (&self.syntax.ranges[id], self.values[entry]);
        let (low, high) = range.bounds(&self.new);
        if self.cut.renumber {
            let first_gone = self.syntax.spans[id].0 + self.cut.from as i128;
            value -= (range.high.value.eval(&self.old) - high).min(value - first_gone).max(0);
        }
        value.min(high).max(low)
    }

    fn list(&mut self, list: &List) -> Option<()> {
        let (range, entries) =
            (&self.syntax.ranges[list.values], self.kept(self.count(&list.count)?)?);
        let (low, high) = range.bounds(&self.new);
        let mut values: Vec<i128> = entries.iter().map(|&entry| self.values[entry]).collect();
        if list.distinct && values.iter().any(|&value| value > high) {
            // Only their order can be kept, as in a permutation that lost elements.
            let mut sorted = values.clone();
            sorted.sort_unstable();
            values.iter_mut().for_each(|value| {
                *value = low + sorted.partition_point(|other| other < value) as i128
            });
        } else {
            values = entries.iter().map(|&entry| self.mended(list.values, entry)).collect();
        }
        if list.sorted {
            values.sort_unstable();
        }
        values.into_iter().for_each(|value| self.printer.number(value, range.decimals));
        Some(())
    }

    fn letters(&mut self, alphabet: &Alphabet, length: usize) -> Option<()> {
        let entries = self.kept(length)?;
        let word: Option<Vec<u8>> = entries
            .iter()
            .map(|&entry| alphabet.letters.get(self.values[entry] as usize).copied())
            .collect();
        self.printer.word(&word?);
        Some(())
    }

    /// The children of a vertex that goes are given to its parent.
    fn parents(&mut self, vertices: usize, from: i128) -> Option<()> {
        let entries = self.members();
        let gone = self.cut.of(entries.len(), vertices.checked_sub(1)?)?;
        let (mut labels, mut last) = (vec![0], 0);
        for (at, entry) in entries.into_iter().enumerate() {
            let parent = *labels.get(self.values[entry] as usize)?;
            if gone.contains(&at) {
                labels.push(parent);
            } else {
                last += 1;
                labels.push(last);
                self.printer.number(parent + from, 0);
            }
        }
        Some(())
    }

    /// A vertex that goes takes its edges with it. In a connected graph it merges with a neighbour.
    fn graph(&mut self, graph: &Graph) -> Option<()> {
        let (before, rules) = (graph.vertices.eval(&self.old) as usize, graph.rules);
        let gone = self.cut.of(before, self.count(&graph.vertices)?)?;
        let is_gone = |vertex: u32| gone.contains(&(vertex as usize));
        let (entries, mut components) = (self.members(), Components::new(before));
        let mut edges = Vec::new();
        for entry in entries {
            let vertex = |at: usize| {
                u32::try_from(self.values[at]).ok().filter(|&vertex| (vertex as usize) < before)
            };
            let (u, v) = (components.root(vertex(entry + 1)?), components.root(vertex(entry + 2)?));
            if !is_gone(u) && !is_gone(v) {
                edges.push((u, v, entry));
            } else if rules.connected {
                if is_gone(u) {
                    components.join(u, v)
                } else {
                    components.join(v, u)
                };
            }
        }
        let mut seen = Seen::any();
        edges.retain(|&(u, v, _)| {
            gone.is_empty()
                || (u != v || rules.loops) && (rules.multi || seen.insert(rules.key(u, v)))
        });
        match (self.cut.of(edges.len(), self.count(&graph.edges)?), &graph.edges) {
            (Some(extra), _) => _ = edges.drain(extra),
            (None, Expr::Name(id)) => {
                (self.values[self.entries[*id]], self.again) = (edges.len() as i128, true)
            }
            (None, _) => return None,
        }
        for (u, v, entry) in edges {
            for vertex in if rules.ordered && u > v { [v, u] } else { [u, v] } {
                let label =
                    vertex as usize - if vertex as usize >= gone.end { gone.len() } else { 0 };
                self.printer.number(label as i128 + graph.from, 0);
            }
            for (at, &id) in graph.weights.iter().enumerate() {
                self.printer.number(self.mended(id, entry + 3 + at), 0);
            }
            self.printer.end_line();
        }
        Some(())
    }
}
