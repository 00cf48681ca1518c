//! Reads an input strictly against a spec, in one pass.

use std::collections::HashSet;
use std::io::{self, Read};
use std::{fmt, ops};

use judge_model::text::escape;

use crate::expr::{Expr, Span};
use crate::outline::{Outline, Role};
use crate::printer::shown;
use crate::reached::{Reached, choice_place, low_place, sum_place};
use crate::reader::Reader;
use crate::sets::{Components, Seen};
use crate::syntax::{Alphabet, Graph, Grid, Item, Line, List, MAX_COUNT, Node, Repeat, Syntax};

/// The first place where an input breaks its spec.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    /// In the input, from 1.
    pub line: usize,
    /// The line of the spec that it breaks; 0 for a tighter bound that is on none.
    pub spec_line: usize,
    /// Such as `a[3] is 12, above its bound n = 10`.
    pub cause: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

/// What to note while reading, beyond the bounds reached.
#[derive(Clone, Copy, PartialEq)]
pub enum Noting {
    Nothing,
    Tests,
    Outline,
}

pub struct Notes {
    pub reached: Reached,
    /// The first line and the bytes of each round of a block that is in no other.
    pub rounds: Vec<(usize, ops::Range<usize>)>,
    pub outline: Outline,
    /// The last value of each range.
    pub values: Vec<i128>,
}

type Step<T = ()> = Result<T, Box<Violation>>;

pub fn validate(
    syntax: &Syntax,
    input: &mut dyn Read,
    noting: Noting,
) -> io::Result<Result<Notes, Violation>> {
    let reached = Reached(vec![false; sum_place(syntax, syntax.sums.len())]);
    let mut validator = Validator {
        syntax,
        reader: Reader::new(input),
        noting,
        notes: Notes {
            reached,
            rounds: Vec::new(),
            outline: Outline::default(),
            values: Vec::new(),
        },
        newly_reached: Vec::new(),
        values: vec![0; syntax.ranges.len()],
        totals: vec![0; syntax.sums.len()],
        line: 1,
        spec_line: 1,
        started: false,
    };
    let result = validator.whole();
    match validator.reader.failure {
        Some(cause) => Err(cause),
        None => Ok(result
            .map(|()| Notes { values: validator.values, ..validator.notes })
            .map_err(|violation| *violation)),
    }
}

/// As [`validate`], for bytes, which cannot fail to be read.
pub fn validate_bytes(
    syntax: &Syntax,
    mut input: &[u8],
    noting: Noting,
) -> Result<Notes, Violation> {
    validate(syntax, &mut input, noting).expect("a slice can always be read")
}

struct Validator<'a> {
    syntax: &'a Syntax,
    reader: Reader<'a>,
    noting: Noting,
    notes: Notes,
    /// The places of `notes.reached` in the order they were set, so that a failed choice can be undone.
    newly_reached: Vec<usize>,
    values: Vec<i128>,
    totals: Vec<i128>,
    line: usize,
    spec_line: usize,
    /// Whether a token of this line has been read.
    started: bool,
}

impl Validator<'_> {
    fn whole(&mut self) -> Step {
        self.block(&self.syntax.body, true)?;
        if !self.reader.ahead(1).is_empty() {
            return Err(self.expected("the end of the input"));
        }
        for (at, sum) in self.syntax.sums.iter().enumerate() {
            if self.totals[at] == sum.limit.value.eval(&self.values) {
                self.reach(sum_place(self.syntax, at));
            }
        }
        Ok(())
    }

    #[cold]
    fn broken(&self, cause: String) -> Box<Violation> {
        Box::new(Violation { line: self.line, spec_line: self.spec_line, cause })
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Box<Violation> {
        let found = self.reader.found();
        self.broken(format!("expected {what}, found {found}"))
    }

    fn reach(&mut self, place: usize) {
        if !std::mem::replace(&mut self.notes.reached.0[place], true) {
            self.newly_reached.push(place);
        }
    }

    /// Adds an entry to the outline, if one is kept, and returns its index.
    #[inline(always)]
    fn note(&mut self, role: Role, value: i128) -> usize {
        if !matches!(self.noting, Noting::Outline) {
            return 0;
        }
        self.notes.outline.roles.push(role);
        self.notes.outline.values.push(value);
        self.notes.outline.values.len() - 1
    }

    #[inline(always)]
    fn close(&mut self, group: usize) {
        if matches!(self.noting, Noting::Outline) {
            self.notes.outline.values[group] = self.notes.outline.values.len() as i128;
        }
    }

    fn count(&self, count: &Expr) -> Step<usize> {
        match count.eval(&self.values) {
            value @ 0..=MAX_COUNT => Ok(value as usize),
            value => Err(self.broken(format!(
                "a count is {value}, outside 0..{MAX_COUNT}{}",
                self.syntax.given(&[count], &self.values)
            ))),
        }
    }

    /// Passes the space before a token, if one is due. False if it is missing.
    #[inline(always)]
    fn start_token(&mut self) -> bool {
        !std::mem::replace(&mut self.started, true) || self.reader.eat(b' ')
    }

    fn end_line(&mut self) -> Step {
        if self.reader.eat(b'\n') {
            (self.line, self.started) = (self.line + 1, false);
            return Ok(());
        }
        if matches!(self.reader.ahead(2), [b' ', next, ..] if *next > b' ') {
            self.reader.skip(1);
        }
        Err(self.expected("the end of the line"))
    }

    fn block(&mut self, nodes: &[Node], is_outermost: bool) -> Step {
        for node in nodes {
            match node {
                Node::Line(line) => self.line(line)?,
                Node::Either(lines) => self.either(lines)?,
                Node::Repeat(repeat) => self.repeat(repeat, is_outermost)?,
                Node::Grid(grid) => self.grid(grid)?,
                Node::Graph(graph) => self.graph(graph)?,
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &Line) -> Step {
        self.spec_line = line.number;
        for item in &line.items {
            match item {
                Item::Number(id) => {
                    _ = self.number(*id, self.syntax.ranges[*id].bounds(&self.values), None)?
                }
                Item::Word(words) => self.word(words)?,
                Item::Words { count, words } => {
                    let group = self.note(Role::Group, 0);
                    (0..self.count(count)?).try_for_each(|_| self.word(words))?;
                    self.close(group);
                }
                Item::List(list) => self.list(list)?,
                Item::Parents { vertices, from } => self.parents(vertices, *from)?,
                Item::Text { length, alphabet } => self.text(*length, alphabet)?,
            }
        }
        self.end_line()
    }

    /// Takes the first choice that reads the line. If none does, blames the one that got furthest.
    fn either(&mut self, lines: &[Line]) -> Step {
        let (start, totals) = (self.reader.offset(), self.totals.clone());
        let (entries, reached) = (self.notes.outline.values.len(), self.newly_reached.len());
        let mut furthest: Option<(usize, Box<Violation>)> = None;
        self.reader.kept = Some(start);
        for (index, line) in lines.iter().enumerate() {
            if !self.may_start(line) {
                continue;
            }
            self.note(Role::Choice, index as i128);
            let Err(violation) = self.line(line) else {
                self.reader.kept = None;
                self.reach(choice_place(self.syntax, line.number));
                return Ok(());
            };
            if furthest.as_ref().is_none_or(|(offset, _)| self.reader.offset() > *offset) {
                furthest = Some((self.reader.offset(), violation));
            }
            self.reader.go_back(start);
            self.started = false;
            self.totals.copy_from_slice(&totals);
            self.notes.outline.roles.truncate(entries);
            self.notes.outline.values.truncate(entries);
            self.newly_reached
                .drain(reached..)
                .for_each(|place| self.notes.reached.0[place] = false);
        }
        self.spec_line = lines[0].number;
        Err(furthest.map(|(_, violation)| violation).unwrap_or_else(|| {
            let choices: Vec<&str> = lines.iter().map(|line| &*line.text).collect();
            self.expected(&format!("a line like `{}`", choices.join("` or `")))
        }))
    }

    /// Most choices differ in their first token, which is cheaper to look at than to fail on.
    fn may_start(&mut self, line: &Line) -> bool {
        match &line.items[0] {
            Item::Word(words) => words.iter().any(|word| self.reader.is_next(word.as_bytes())),
            Item::Number(id) => {
                let range = &self.syntax.ranges[*id];
                let (low, high) = range.bounds(&self.values);
                low != high
                    || self.reader.number(range.decimals).is_some_and(|(value, _)| value == low)
            }
            _ => true,
        }
    }

    fn repeat(&mut self, repeat: &Repeat, is_outermost: bool) -> Step {
        self.spec_line = repeat.line;
        let (counted, count) = match &repeat.until {
            Some(until) => (self.note(Role::Number(until.repetitions), 0), usize::MAX),
            None => (0, self.count(&repeat.count)?),
        };
        let (group, mut rounds, mut seen) = (self.note(Role::Group, 0), 0, HashSet::new());
        while rounds < count {
            if let Some(until) = &repeat.until {
                let terminator = until.terminator.as_bytes();
                let rest = self.reader.ahead(terminator.len() + 1);
                if if terminator.is_empty() {
                    rest.is_empty()
                } else {
                    rest.starts_with(terminator)
                } {
                    break;
                }
                let unfinished = terminator.split_last().map_or(terminator, |(_, text)| text);
                if rest.is_empty()
                    || rest.starts_with(unfinished)
                        && !unfinished.is_empty()
                        && rest.get(unfinished.len()).is_none_or(|&next| next == b'\r')
                {
                    self.spec_line = repeat.line;
                    return Err(self.broken(format!(
                        "expected the line `{}`, with its line end",
                        escape(unfinished)
                    )));
                }
            }
            let (line, start, round) = (self.line, self.reader.offset(), self.note(Role::Group, 0));
            self.block(&repeat.body, false)?;
            self.close(round);
            if repeat.distinct && !seen.insert(self.values[repeat.inner.clone()].to_vec()) {
                let cause = "the line repeats an earlier one, and they must be distinct".to_owned();
                return Err(Box::new(Violation { line, spec_line: repeat.line, cause }));
            }
            // A round that reads nothing learns nothing, so all the others would be the same.
            if start == self.reader.offset() {
                break;
            }
            if is_outermost && self.noting == Noting::Tests {
                self.notes.rounds.push((line, start..self.reader.offset()));
            }
            rounds += 1;
        }
        self.close(group);
        let Some(until) = &repeat.until else { return Ok(()) };
        self.spec_line = repeat.line;
        self.accept(
            until.repetitions,
            rounds as i128,
            self.syntax.ranges[until.repetitions].bounds(&self.values),
            None,
        )?;
        if self.noting == Noting::Outline {
            self.notes.outline.values[counted] = rounds as i128;
        }
        self.reader.skip(until.terminator.len());
        self.line += usize::from(!until.terminator.is_empty());
        Ok(())
    }

    /// What a message calls a value of the range `id`. `place` counts from 0.
    fn subject(&self, id: usize, place: Option<usize>) -> String {
        let range = &self.syntax.ranges[id];
        match (&range.name, place) {
            (Some(name), Some(place)) => format!("{name}[{}]", place + 1),
            (None, Some(place)) => format!("number {} of the list", place + 1),
            _ => range.label(),
        }
    }

    #[inline]
    fn number(&mut self, id: usize, span: Span, place: Option<usize>) -> Step<i128> {
        let decimals = self.syntax.ranges[id].decimals;
        let spaced = self.start_token();
        match self.reader.number(decimals) {
            Some((value, length)) if spaced => {
                self.accept(id, value, span, place)?;
                self.reader.skip(length);
                self.note(Role::Number(id), value);
                Ok(value)
            }
            _ => Err(self.no_number(id, place)),
        }
    }

    #[cold]
    fn no_number(&mut self, id: usize, place: Option<usize>) -> Box<Violation> {
        let range = &self.syntax.ranges[id];
        let kind = if range.decimals == 0 {
            "an integer".to_owned()
        } else {
            format!("a real with at most {} decimals", range.decimals)
        };
        self.expected(&format!(
            "{}, {kind} in {}..{}",
            self.subject(id, place),
            range.low.text,
            range.high.text
        ))
    }

    /// Checks a value against its bounds, conditions and sums.
    #[inline(always)]
    fn accept(&mut self, id: usize, value: i128, (low, high): Span, place: Option<usize>) -> Step {
        if value <= low || value >= high {
            self.at_a_bound(id, value, (low, high), place)?;
        }
        self.values[id] = value;
        let range = &self.syntax.ranges[id];
        if range.conditions.is_empty() && range.terms.is_empty() {
            Ok(())
        } else {
            self.check_conditions(id)
        }
    }

    fn at_a_bound(
        &mut self,
        id: usize,
        value: i128,
        (low, high): Span,
        place: Option<usize>,
    ) -> Step {
        if value < low || value > high {
            let range = &self.syntax.ranges[id];
            let (side, bound, limit) =
                if value < low { ("below", &range.low, low) } else { ("above", &range.high, high) };
            let worked_out = if bound.value.constant().is_some() {
                String::new()
            } else {
                format!(" = {}", shown(limit, range.decimals))
            };
            let (subject, value) = (self.subject(id, place), shown(value, range.decimals));
            return Err(self.broken(format!(
                "{subject} is {value}, {side} its bound {}{worked_out}",
                bound.text
            )));
        }
        if value == low {
            self.reach(low_place(id));
        }
        if value == high {
            self.reach(low_place(id) + 1);
        }
        Ok(())
    }

    fn check_conditions(&mut self, id: usize) -> Step {
        let range = &self.syntax.ranges[id];
        if let Some(condition) =
            range.conditions.iter().find(|condition| !condition.holds(&self.values))
        {
            self.spec_line = condition.line;
            let given = self.syntax.given(&[&condition.small, &condition.large], &self.values);
            return Err(self.broken(format!("`{}` does not hold{given}", condition.text)));
        }
        for (at, term) in &range.terms {
            let (sum, total) = (&self.syntax.sums[*at], self.totals[*at] + term.eval(&self.values));
            if total > sum.limit.value.eval(&self.values) {
                self.spec_line = sum.line;
                return Err(self.broken(format!(
                    "the sum of {} reaches {total}, above its bound {}",
                    sum.text, sum.limit.text
                )));
            }
            self.totals[*at] = total;
        }
        Ok(())
    }

    fn word(&mut self, words: &[String]) -> Step {
        let spaced = self.start_token();
        let Some(index) =
            words.iter().position(|word| spaced && self.reader.is_next(word.as_bytes()))
        else {
            return Err(self.expected(&format!("`{}`", escape(words.join("` or `")))));
        };
        self.reader.skip(words[index].len());
        self.note(Role::Index, index as i128);
        Ok(())
    }

    fn list(&mut self, list: &List) -> Step {
        let (count, range) = (self.count(&list.count)?, &self.syntax.ranges[list.values]);
        let (span, group, mut previous) =
            (range.bounds(&self.values), self.note(Role::Group, 0), i128::MIN);
        let mut seen = (list.distinct && !list.sorted).then(|| Seen::within(span, count));
        for at in 0..count {
            let value = self.number(list.values, span, Some(at))?;
            let flaw = if list.sorted && value < previous {
                "less than the one before, and the list must be sorted"
            } else if list.distinct
                && (value == previous || seen.as_mut().is_some_and(|seen| !seen.insert(value)))
            {
                "like an earlier one, and they must be distinct"
            } else {
                previous = value;
                continue;
            };
            return Err(self.broken(format!(
                "{} is {}, {flaw}",
                self.subject(list.values, Some(at)),
                shown(value, range.decimals)
            )));
        }
        self.close(group);
        Ok(())
    }

    /// One of `count` vertices that are numbered from `from`, counted from 0.
    fn vertex(&mut self, what: &str, from: i128, count: usize) -> Step<u32> {
        let (spaced, last) = (self.start_token(), from + count as i128 - 1);
        match self.reader.number(0) {
            Some((value, length)) if spaced && value >= from && value <= last => {
                self.reader.skip(length);
                self.note(Role::Index, value - from);
                Ok((value - from) as u32)
            }
            _ => Err(self.expected(&format!("{what} in {from}..{last}"))),
        }
    }

    fn parents(&mut self, vertices: &Expr, from: i128) -> Step {
        let (vertices, group) = (self.count(&vertices.plus(-1))? + 1, self.note(Role::Group, 0));
        for vertex in 1..vertices {
            self.vertex("a parent", from, vertex)?;
        }
        self.close(group);
        Ok(())
    }

    fn text(&mut self, id: usize, alphabet: &Alphabet) -> Step {
        let range = &self.syntax.ranges[id];
        let span = range.bounds(&self.values);
        let is_absent = span.0 <= 0 && self.reader.ahead(1).starts_with(b"\n");
        if !is_absent
            && (!self.start_token() || self.reader.ahead(1).first().is_none_or(|&next| next < b' '))
        {
            return Err(self.expected("a word"));
        }
        let (counted, mut once) = (self.note(Role::Number(id), 0), Vec::new());
        let length = self.letters(alphabet, &mut once)?;
        if length == 0 && !is_absent {
            return Err(self.expected("a word"));
        }
        self.accept(id, length as i128, span, None)?;
        if self.noting == Noting::Outline {
            self.notes.outline.values[counted] = length as i128;
        }
        self.each_once(alphabet, &once, "word")
    }

    /// Reads a run of the alphabet's letters, and returns its length. Adds to `once` those that may not repeat.
    fn letters(&mut self, alphabet: &Alphabet, once: &mut Vec<u8>) -> Step<usize> {
        let (start, group, places) =
            (self.reader.offset(), self.note(Role::Group, 0), &alphabet.places[..]);
        while let rest @ [first, ..] = self.reader.ahead(1) {
            let (letter, place) = (*first, places[*first as usize] as usize);
            if place == 0 && letter <= b' ' {
                break;
            }
            let mut length = 1;
            while self.noting != Noting::Outline
                && length < rest.len()
                && (1..=alphabet.free).contains(&(places[rest[length] as usize] as usize))
            {
                length += 1;
            }
            if place == 0 {
                let column = self.reader.offset() - start + 1;
                return Err(self.broken(format!(
                    "character {column} is `{}`, not one of \"{}\"",
                    escape([letter]),
                    alphabet.text
                )));
            } else if place > alphabet.free {
                if once.contains(&letter) {
                    return Err(self.broken(format!(
                        "there is a second `{}`, and there must be exactly one",
                        letter as char
                    )));
                }
                once.push(letter);
            }
            self.note(Role::Index, place as i128 - 1);
            self.reader.skip(length);
        }
        self.close(group);
        Ok(self.reader.offset() - start)
    }

    fn each_once(&self, alphabet: &Alphabet, once: &[u8], whole: &str) -> Step {
        match alphabet.once().iter().find(|letter| !once.contains(letter)) {
            Some(&letter) => Err(self.broken(format!(
                "the {whole} has no `{}`, and there must be exactly one",
                letter as char
            ))),
            None => Ok(()),
        }
    }

    fn grid(&mut self, grid: &Grid) -> Step {
        self.spec_line = grid.line;
        let (rows, columns, first) =
            (self.count(&grid.rows)?, self.count(&grid.columns)?, self.line);
        let (group, mut once) = (self.note(Role::Group, 0), Vec::new());
        for row in 1..=rows {
            match self.letters(&grid.alphabet, &mut once)? {
                length if length == columns => self.end_line()?,
                0 => return Err(self.expected(&format!("row {row} of {rows}"))),
                length => {
                    return Err(self.broken(format!("the row's length is {length}, not {columns}")));
                }
            }
        }
        self.close(group);
        self.each_once(&grid.alphabet, &once, "grid")
            .map_err(|violation| Box::new(Violation { line: first, ..*violation }))
    }

    fn graph(&mut self, graph: &Graph) -> Step {
        self.spec_line = graph.line;
        let (vertices, count, rules, first) =
            (self.count(&graph.vertices)?, self.count(&graph.edges)?, graph.rules, self.line);
        let mut components =
            Components::new(if rules.connected || rules.is_forest() { vertices } else { 0 });
        let (group, mut seen, mut arcs) = (self.note(Role::Group, 0), Seen::any(), Vec::new());
        for at in 0..count {
            let edge = self.note(Role::Group, 0);
            let (u, v) = (
                self.vertex("a vertex", graph.from, vertices)?,
                self.vertex("a vertex", graph.from, vertices)?,
            );
            let closes = (rules.connected || rules.is_forest()) && !components.join(u, v);
            let flaw = if u == v && !rules.loops {
                Some("is a loop")
            } else if u > v && rules.ordered {
                Some("has its greater vertex first")
            } else if rules.is_forest() {
                closes.then_some("closes a cycle")
            } else {
                (!rules.multi && !seen.insert(rules.key(u, v))).then_some("repeats an earlier one")
            };
            if let Some(flaw) = flaw {
                return Err(self.broken(format!(
                    "the edge {} {} {flaw}",
                    i128::from(u) + graph.from,
                    i128::from(v) + graph.from
                )));
            }
            if rules.acyclic && rules.directed {
                arcs.push((u, v));
            }
            for &id in &graph.weights {
                self.number(id, self.syntax.ranges[id].bounds(&self.values), Some(at))?;
            }
            self.end_line()?;
            self.close(edge);
        }
        self.close(group);
        let apart = (1..if rules.connected { vertices as u32 } else { 0 })
            .find(|&vertex| components.root(vertex) != components.root(0));
        let cause = match (apart, behind_a_cycle(vertices, &arcs)) {
            (Some(vertex), _) => format!(
                "the graph is not connected: no path joins {} and {}",
                graph.from,
                i128::from(vertex) + graph.from
            ),
            (_, Some(vertex)) => format!(
                "the graph has a cycle, which leads to vertex {}",
                vertex as i128 + graph.from
            ),
            _ => return Ok(()),
        };
        Err(Box::new(Violation { line: first, spec_line: graph.line, cause }))
    }
}

/// A vertex that a topological sort never gets to.
fn behind_a_cycle(vertices: usize, arcs: &[(u32, u32)]) -> Option<usize> {
    arcs.first()?;
    // Each vertex's arcs are a linked list, with indices from 1.
    let (mut waiting, mut first, mut next) =
        (vec![0u32; vertices], vec![0u32; vertices], vec![0u32]);
    for (arc, &(u, v)) in (1..).zip(arcs) {
        waiting[v as usize] += 1;
        next.push(std::mem::replace(&mut first[u as usize], arc));
    }
    let mut ready: Vec<u32> =
        (0..vertices as u32).filter(|&vertex| waiting[vertex as usize] == 0).collect();
    while let Some(vertex) = ready.pop() {
        let mut arc = first[vertex as usize] as usize;
        while arc > 0 {
            let target = arcs[arc - 1].1;
            waiting[target as usize] -= 1;
            if waiting[target as usize] == 0 {
                ready.push(target);
            }
            arc = next[arc] as usize;
        }
    }
    waiting.iter().position(|&count| count > 0)
}
