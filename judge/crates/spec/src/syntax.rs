//! A spec as it was written, with its names resolved.

use judge_model::Error;

use crate::expr::{Expr, Op, Span};

/// The most values in a list, characters in a word or grid, vertices, edges or repetitions.
pub const MAX_COUNT: i128 = 100_000_000;

#[derive(Debug, Clone, Default)]
pub struct Syntax {
    /// The file's name, for errors.
    pub file: String,
    pub lines: usize,
    pub body: Vec<Node>,
    /// In the order in which they are read. Everything else refers to one by its index.
    pub ranges: Vec<Range>,
    /// Holds every value of the range with the same index.
    pub spans: Vec<Span>,
    pub sums: Vec<Sum>,
}

/// One `LO..HI`.
#[derive(Debug, Clone)]
pub struct Range {
    pub line: usize,
    pub name: Option<String>,
    pub kind: Kind,
    pub low: Bound,
    pub high: Bound,
    /// A real is held as an integer, times ten to this power.
    pub decimals: u32,
    /// The last range in scope where this one stands.
    pub before: Option<usize>,
    /// The conditions whose last name this is.
    pub conditions: Vec<Condition>,
    /// What each value adds to the sum with that index.
    pub terms: Vec<(usize, Expr)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// One number. Later bounds can use it, unless it is a real.
    Single,
    /// Each number of a list, or each weight.
    Each,
    Length,
    /// How often a block comes before its terminator.
    Repetitions,
}

#[derive(Debug, Clone)]
pub struct Bound {
    pub value: Expr,
    pub text: String,
}

/// `small <= large`, or else `small != large`.
#[derive(Debug, Clone)]
pub struct Condition {
    pub small: Expr,
    pub large: Expr,
    pub unequal: bool,
    pub line: usize,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct Sum {
    pub line: usize,
    pub text: String,
    pub limit: Bound,
}

#[derive(Debug, Clone)]
pub enum Node {
    Line(Line),
    Either(Vec<Line>),
    Repeat(Repeat),
    Grid(Grid),
    Graph(Graph),
}

#[derive(Debug, Clone)]
pub struct Line {
    pub number: usize,
    pub text: String,
    pub items: Vec<Item>,
}

#[derive(Debug, Clone)]
pub enum Item {
    Number(usize),
    /// One of these.
    Word(Vec<String>),
    /// So many, each one of these.
    Words {
        count: Expr,
        words: Vec<String>,
    },
    List(List),
    Parents {
        vertices: Expr,
        from: i128,
    },
    Text {
        length: usize,
        alphabet: Alphabet,
    },
}

#[derive(Debug, Clone)]
pub struct List {
    pub count: Expr,
    pub values: usize,
    pub distinct: bool,
    pub sorted: bool,
}

#[derive(Debug, Clone)]
pub struct Alphabet {
    pub text: String,
    /// First those that may come any number of times, then those that come exactly once.
    pub letters: Vec<u8>,
    pub free: usize,
    /// For each byte, its place in `letters` counted from 1, or 0.
    pub places: Vec<u8>,
}

#[derive(Debug, Clone)]
pub struct Repeat {
    pub line: usize,
    pub count: Expr,
    pub until: Option<Until>,
    pub distinct: bool,
    pub body: Vec<Node>,
    /// The ranges in the body.
    pub inner: std::ops::Range<usize>,
}

#[derive(Debug, Clone)]
pub struct Until {
    pub repetitions: usize,
    /// Whether the spec limits the repetitions.
    pub limited: bool,
    /// With its line end. Empty for the end of the input.
    pub terminator: String,
}

#[derive(Debug, Clone)]
pub struct Grid {
    pub line: usize,
    pub rows: Expr,
    pub columns: Expr,
    pub alphabet: Alphabet,
}

#[derive(Debug, Clone)]
pub struct Graph {
    pub line: usize,
    pub vertices: Expr,
    pub edges: Expr,
    pub rules: Rules,
    pub from: i128,
    pub weights: Vec<usize>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Rules {
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    pub loops: bool,
    pub multi: bool,
    /// Each edge names its smaller vertex first.
    pub ordered: bool,
}

impl Syntax {
    /// Line 0 stands for a tighter bound, which is on no line of the file.
    pub fn error(&self, line: usize, cause: impl Into<String>, help: impl Into<String>) -> Error {
        self.place(line, Error::new(cause).help(help))
    }

    /// The index and the name of each named number that is in no block.
    pub fn parameters(&self) -> impl Iterator<Item = (usize, &str)> {
        let items = self.body.iter().flat_map(|node| match node {
            Node::Line(line) => line.items.as_slice(),
            _ => &[],
        });
        items.filter_map(|item| match *item {
            Item::Number(id) => Some((id, self.ranges[id].name.as_deref()?)),
            _ => None,
        })
    }

    pub fn place(&self, line: usize, error: Error) -> Error {
        if line == 0 { error.at(&self.file) } else { error.at(format!("{}:{line}", self.file)) }
    }

    /// The block that is one test, if the input is a count and so many tests, or tests and a terminator.
    pub fn tests(&self) -> Option<&Repeat> {
        match &self.body[..] {
            [Node::Repeat(repeat)] if repeat.until.is_some() => Some(repeat),
            [Node::Line(line), Node::Repeat(repeat)] => {
                let counted =
                    matches!(line.items[..], [Item::Number(0)]) && repeat.count == Expr::Name(0);
                counted.then_some(repeat)
            }
            _ => None,
        }
    }

    /// Whether a later bound, condition or sum depends on the name `id`, or a count in `nodes` does.
    pub fn is_used_in(&self, id: usize, nodes: &[Node]) -> bool {
        let in_line = |line: &Line| {
            line.items.iter().any(|item| matches!(item, Item::List(List { count, .. }) | Item::Words { count, .. } | Item::Parents { vertices: count, .. } if count.uses(id)))
        };
        let in_range = |range: &Range| {
            range.uses(id)
                || range.terms.iter().any(|term| term.1.uses(id))
                || range.conditions.iter().any(|each| each.small.uses(id) || each.large.uses(id))
        };
        self.ranges[id + 1..].iter().any(in_range)
            || self.sums.iter().any(|sum| sum.limit.value.uses(id))
            || nodes.iter().any(|node| match node {
                Node::Line(line) => in_line(line),
                Node::Either(lines) => lines.iter().any(in_line),
                Node::Repeat(repeat) => repeat.count.uses(id) || self.is_used_in(id, &repeat.body),
                Node::Grid(grid) => grid.rows.uses(id) || grid.columns.uses(id),
                Node::Graph(graph) => graph.vertices.uses(id) || graph.edges.uses(id),
            })
    }

    /// Such as `, with n = 3, k = 5`: the names in `exprs`, and their values.
    pub fn given(&self, exprs: &[&Expr], values: &[i128]) -> String {
        let mut text = String::new();
        for (id, range) in self.ranges.iter().enumerate() {
            if exprs.iter().any(|expr| expr.uses(id)) {
                let lead = if text.is_empty() { ", with" } else { "," };
                text += &format!("{lead} {} = {}", range.label(), values[id]);
            }
        }
        text
    }
}

impl Range {
    /// What a message calls it.
    pub fn label(&self) -> String {
        match (&self.name, self.kind) {
            (Some(name), Kind::Length) => format!("len({name})"),
            (Some(name), _) => name.clone(),
            (None, Kind::Length) => "the word's length".to_owned(),
            (None, Kind::Repetitions) => "the number of repetitions".to_owned(),
            (None, _) => "the number".to_owned(),
        }
    }

    #[inline]
    pub fn bounds(&self, values: &[i128]) -> Span {
        (self.low.value.eval(values), self.high.value.eval(values))
    }

    pub fn uses(&self, id: usize) -> bool {
        self.low.value.uses(id) || self.high.value.uses(id)
    }

    /// How many integers it holds.
    pub fn width(&self) -> Expr {
        self.high.value.with(Op::Sub, &self.low.value).plus(1)
    }
}

impl Bound {
    pub fn constant(value: i128) -> Self {
        Self { value: Expr::Const(value), text: value.to_string() }
    }
}

impl Condition {
    pub fn holds(&self, values: &[i128]) -> bool {
        let (small, large) = (self.small.eval(values), self.large.eval(values));
        if self.unequal { small != large } else { small <= large }
    }
}

impl Alphabet {
    pub fn once(&self) -> &[u8] {
        &self.letters[self.free..]
    }
}

impl Rules {
    /// Whether `u v` and `v u` can both be edges.
    pub fn both_ways(self) -> bool {
        self.directed && !self.acyclic && !self.ordered
    }

    pub fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }

    /// How many different edges fit.
    pub fn capacity(self, vertices: &Expr) -> Expr {
        if self.is_forest() {
            return vertices.plus(-1).with(Op::Max, &Expr::Const(0));
        }
        let pairs = vertices.with(Op::Mul, &vertices.plus(-1));
        let pairs = if self.both_ways() { pairs } else { pairs.with(Op::Div, &Expr::Const(2)) };
        if self.loops { pairs.with(Op::Add, vertices) } else { pairs }
    }

    /// The same for two edges if one repeats the other.
    pub fn key(self, u: u32, v: u32) -> i128 {
        let (u, v) = if self.directed || u < v { (u, v) } else { (v, u) };
        i128::from(u) << 32 | i128::from(v)
    }
}
