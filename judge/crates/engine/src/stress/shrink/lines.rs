//! An input as lines of tokens, and guesses at which of its parts can go, with which count.
//! A wrong guess costs only time: the validator rejects what comes of it.

use std::ops::Range;

use judge_model::text::is_space;

/// A stretch of the input's bytes.
pub type Span = Range<usize>;

pub struct InputLines {
    pub text: Vec<u8>,
    pub lines: Vec<Line>,
}

pub struct Line {
    /// With its line break.
    pub span: Span,
    pub tokens: Vec<Span>,
}

/// Items of which any may be dropped.
#[derive(Clone, Default)]
pub struct List {
    /// An item may lie in several places, as a grid's column does.
    pub items: Vec<Vec<Span>>,
    /// The number that falls by one for each item dropped.
    pub count: Option<(Span, u64)>,
    /// Numbers, of vertices say, that must stay free of gaps.
    pub labels: Vec<Span>,
}

impl InputLines {
    pub fn new(text: Vec<u8>) -> Self {
        let (mut lines, mut at) = (Vec::new(), 0);
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            let (start, mut tokens) = (at, Vec::new());
            for run in line.chunk_by(|&a, &b| is_space(a) == is_space(b)) {
                tokens.extend((!is_space(run[0])).then_some(at..at + run.len()));
                at += run.len();
            }
            lines.push(Line { span: start..at, tokens });
        }
        Self { text, lines }
    }

    /// The value of digits that are written as a number is: no sign, no leading zero.
    pub fn number(&self, span: &Span) -> Option<u64> {
        let digits = str::from_utf8(&self.text[span.clone()]).ok()?;
        digits.parse().ok().filter(|value: &u64| value.to_string() == digits)
    }

    /// The size of an integer, which may be negative.
    pub fn magnitude(&self, token: &Span) -> Option<u64> {
        let sign = usize::from(self.text[token.start] == b'-');
        self.number(&(token.start + sign..token.end))
    }

    /// The text with some spans replaced. Where spans overlap, the first and longest wins.
    pub fn edited(&self, mut edits: Vec<(Span, String)>) -> Vec<u8> {
        edits.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        let (mut text, mut at) = (Vec::new(), 0);
        for (span, replacement) in edits {
            if span.start >= at {
                text.extend_from_slice(&self.text[at..span.start]);
                text.extend_from_slice(replacement.as_bytes());
            }
            at = at.max(span.end);
        }
        text.extend_from_slice(&self.text[at..]);
        text
    }

    /// Guesses at lists that start on this line, or whose count is on it. Coarse ones come first.
    pub fn lists(&self, at: usize) -> Vec<List> {
        let line = &self.lines[at];
        let mut lists = Vec::new();
        if at == 0 {
            let uncounted = [self.records(0), self.rows(0..self.lines.len(), 1)];
            lists.extend(uncounted.map(|items| List { items, ..List::default() }));
        }
        // A count is in a short heading, or first on its line.
        let counts = if line.tokens.len() <= 4 { line.tokens.len() } else { 1 };
        for (index, span) in line.tokens.iter().enumerate().take(counts) {
            let Some(value) = self.number(span).filter(|&value| value <= self.text.len() as u64)
            else {
                continue;
            };
            let counted = self.counted(at, index, value as usize).into_iter();
            lists.extend(counted.map(|list| List { count: Some((span.clone(), value)), ..list }));
        }
        lists.push(List { items: columns([&line.tokens[..]]), ..List::default() });
        for word in line.tokens.iter().filter(|token| self.magnitude(token).is_none()) {
            lists.push(List { items: letters([word]), ..List::default() });
        }
        lists.retain(|list| !list.items.is_empty());
        lists
    }

    /// What `count`, the token `index` of line `at`, could be the number of.
    fn counted(&self, at: usize, index: usize, count: usize) -> Vec<List> {
        let plain = |items| List { items, ..List::default() };
        let (next, below) = (at + 1, self.lines.len() - at - 1);
        let mut lists = Vec::new();
        if count == 0 {
            return lists;
        }

        // Tests of several lines each.
        if at == 0 && below > count {
            lists.extend(Some(self.records(next)).filter(|all| all.len() == count).map(plain));
            if below.is_multiple_of(count) {
                lists.push(plain(self.rows(next..next + below, below / count)));
            }
        }

        // Arrays and strings: the nearest alone, or several side by side. A tree's has one less.
        let rest = &self.lines[at].tokens[index + 1..];
        let later = || self.lines[next..].iter().map(|line| &line.tokens[..]);
        for length in [count, count - 1].into_iter().filter(|&length| length > 1) {
            let arrays = nearest_run([rest].into_iter().chain(later()), |row| row.len() == length);
            let words = [rest].into_iter().chain(later()).filter_map(<[Span]>::last);
            let words = nearest_run(words, |word| word.len() == length);
            for (run, items) in [
                (arrays.len(), columns(arrays.iter().copied())),
                (words.len(), letters(words.iter().copied())),
            ] {
                lists.push(plain(items.clone()));
                if run > 1 {
                    lists.push(plain(items.iter().map(|item| item[..1].to_vec()).collect()));
                }
                if run == count {
                    lists.push(plain(self.crossed(items)));
                }
            }
            if let [array] = arrays[..] {
                lists.push(List { labels: array.to_vec(), ..plain(columns([array])) });
            }
        }

        // Lines: after the heading and perhaps a line or two more, or at the very end.
        for length in [count, count - 1].into_iter().filter(|length| (1..=below).contains(length)) {
            let last = self.lines.len() - length;
            let near = (next..last).take(3);
            for start in near.chain([last]) {
                let rows = &self.lines[start..start + length];
                if rows.iter().any(|row| row.tokens.len() != rows[0].tokens.len()) && start > next {
                    continue;
                }
                let list = plain(self.rows(start..start + length, 1));
                if length < count {
                    let ends = rows.iter().flat_map(|row| row.tokens.iter().take(2).cloned());
                    lists.push(List { labels: ends.collect(), ..list.clone() });
                }
                lists.push(list);
            }
        }
        lists
    }

    /// Lines, `height` to an item.
    fn rows(&self, lines: Range<usize>, height: usize) -> Vec<Vec<Span>> {
        self.lines[lines].chunks(height).map(spans).collect()
    }

    /// The lines from `first` on, cut before each that has as many tokens as that one.
    fn records(&self, first: usize) -> Vec<Vec<Span>> {
        let lines = &self.lines[first..];
        let continues = |_: &Line, line: &Line| line.tokens.len() != lines[0].tokens.len();
        lines.chunk_by(continues).map(spans).collect()
    }

    /// A square matrix loses a row with each column.
    fn crossed(&self, mut columns: Vec<Vec<Span>>) -> Vec<Vec<Span>> {
        for (index, column) in columns.iter_mut().enumerate() {
            let Some(cell) = column.get(index) else { continue };
            let row = self.lines.partition_point(|line| line.span.end <= cell.start);
            column.push(self.lines[row].span.clone());
        }
        columns
    }
}

fn spans(lines: &[Line]) -> Vec<Span> {
    lines.iter().map(|line| line.span.clone()).collect()
}

/// The first unbroken run of what `fits`, if it starts within a few lines.
fn nearest_run<T>(all: impl Iterator<Item = T>, fits: impl Fn(&T) -> bool) -> Vec<T> {
    let all = all.enumerate().skip_while(|(skipped, one)| *skipped < 4 && !fits(one));
    all.map(|(_, one)| one).take_while(&fits).collect()
}

/// Item `i` is token `i` of each row.
fn columns<'a>(rows: impl IntoIterator<Item = &'a [Span]>) -> Vec<Vec<Span>> {
    let mut items = Vec::new();
    for row in rows {
        items.resize(row.len(), Vec::new());
        items.iter_mut().zip(row).for_each(|(item, token)| item.push(token.clone()));
    }
    items
}

/// Item `i` is byte `i` of each word.
fn letters<'a>(words: impl IntoIterator<Item = &'a Span>) -> Vec<Vec<Span>> {
    let bytes = |word: &Span| word.clone().map(|at| at..at + 1).collect();
    let rows: Vec<Vec<Span>> = words.into_iter().map(bytes).collect();
    columns(rows.iter().map(Vec::as_slice))
}
