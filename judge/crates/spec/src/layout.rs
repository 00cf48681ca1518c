//! Finds the simplest layout of lines that fits every sample: which number counts what.

/// The tokens of each line.
pub type Sample<'a> = Vec<Vec<&'a str>>;

/// How many layouts are tried, at most.
const MAX_TRIES: usize = 50_000;
const MAX_COST: usize = 64;
const MAX_PARTS: usize = 9;
const MAX_COLUMNS: usize = 8;

/// `times` the single token with the index `name`, plus `plus`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Count {
    pub name: usize,
    pub times: i64,
    pub plus: i64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Row {
    /// So many tokens, each with a meaning of its own.
    Columns(usize),
    List(Count),
    /// A count, and so many numbers.
    Counted,
    /// The first token tells how many follow.
    Query,
}

/// One line, or so many alike. The tokens of a single line of columns get the next names.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Part {
    pub rows: Option<Count>,
    pub row: Row,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tests {
    One,
    Counted,
    /// Ended by a line of zeros.
    Terminated,
}

#[derive(Debug, Clone)]
pub struct Layout {
    pub tests: Tests,
    pub parts: Vec<Part>,
}

/// One test as a layout reads it.
pub struct Test<'a> {
    pub names: Vec<&'a str>,
    /// The lines of each part.
    pub parts: Vec<&'a [Vec<&'a str>]>,
}

pub fn integer(token: &str) -> Option<i128> {
    token.parse().ok().filter(|value: &i128| {
        value.to_string() == token && value.unsigned_abs() <= u64::MAX.into()
    })
}

impl Count {
    pub fn of(self, names: &[&str]) -> Option<usize> {
        usize::try_from(integer(names[self.name])? * i128::from(self.times) + i128::from(self.plus))
            .ok()
    }

    fn cost(self) -> usize {
        match (self.times, self.plus) {
            (1, 0) => 0,
            (1, -1) => 2,
            _ => 5,
        }
    }
}

impl Part {
    /// The lines that it takes from the start of `lines`. Adds the names that it gives.
    fn read<'a>(
        self,
        lines: &'a [Vec<&'a str>],
        names: &mut Vec<&'a str>,
    ) -> Option<&'a [Vec<&'a str>]> {
        let own = lines.get(..self.rows.map_or(Some(1), |rows| rows.of(names))?)?;
        let fits = |line: &Vec<&str>| match self.row {
            Row::Columns(columns) => line.len() == columns,
            Row::List(count) => count.of(names) == Some(line.len()),
            Row::Counted => {
                line.first().and_then(|first| integer(first)) == Some(line.len() as i128 - 1)
            }
            Row::Query => {
                (1..=MAX_COLUMNS).contains(&line.len())
                    && (line[0].len() == 1 || integer(line[0]).is_none())
            }
        };
        if !own.iter().all(fits) {
            return None;
        }
        if let (None, Row::Columns(_)) = (self.rows, self.row) {
            names.extend(&own[0]);
        }
        Some(own)
    }

    /// How unlikely it is. A layout that explains a line's length beats one that only states it.
    fn cost(self) -> usize {
        match (self.rows, self.row) {
            (None, Row::Columns(columns)) => 2 + 2 * columns,
            (None, Row::List(count)) => 4 + count.cost(),
            (Some(rows), Row::Columns(columns)) => 3 + columns + rows.cost(),
            (Some(rows), Row::List(count)) => 6 + rows.cost() + count.cost(),
            (rows, Row::Counted) => 9 + rows.map_or(0, Count::cost),
            (rows, Row::Query) => 13 + rows.map_or(0, Count::cost),
        }
    }
}

impl Layout {
    /// Every test of every sample, if it reads them all.
    pub fn read<'a>(&self, samples: &'a [Sample<'a>]) -> Option<Vec<Test<'a>>> {
        let mut tests = Vec::new();
        for sample in samples {
            let (mut lines, count) = self.tests.inside(sample)?;
            let before = tests.len();
            while !lines.is_empty() {
                let mut test = Test { names: Vec::new(), parts: Vec::new() };
                for part in &self.parts {
                    let own = part.read(lines, &mut test.names)?;
                    lines = &lines[own.len()..];
                    test.parts.push(own);
                }
                tests.push(test);
            }
            if count.is_some_and(|count| count != tests.len() - before) {
                return None;
            }
        }
        Some(tests)
    }

    fn cost(&self) -> usize {
        self.parts.iter().map(|part| part.cost()).sum::<usize>()
            + if self.tests == Tests::Counted { 5 } else { 0 }
    }
}

impl Tests {
    /// The lines of a sample's tests, and how many tests they must make.
    fn inside<'a>(self, sample: &'a Sample<'a>) -> Option<(&'a [Vec<&'a str>], Option<usize>)> {
        match (self, &sample[..]) {
            (Tests::One, lines) => Some((lines, Some(1))),
            (Tests::Counted, [first, rest @ ..]) if first.len() == 1 => {
                Some((rest, Some(first[0].parse().ok()?)))
            }
            (Tests::Terminated, [rest @ .., last])
                if rest.first()?.len() == last.len() && last.iter().all(|token| *token == "0") =>
            {
                Some((rest, None))
            }
            _ => None,
        }
    }
}

/// Offers `accept` each layout that reads every sample and is likelier than the last that it accepted.
pub fn search(samples: &[Sample], accept: &mut dyn FnMut(&Layout) -> bool) {
    let mut search = Search { samples, accept, best: 0, tries: MAX_TRIES };
    // The sample with the most tokens has the fewest coincidences to follow up.
    let Some(guide) =
        samples.iter().max_by_key(|sample| sample.iter().map(Vec::len).sum::<usize>())
    else {
        return;
    };
    // Likely layouts first, as the tries may run out.
    for limit in (8..=MAX_COST).step_by(4) {
        search.best = limit;
        for tests in [Tests::Counted, Tests::One, Tests::Terminated] {
            if samples.iter().all(|sample| tests.inside(sample).is_some())
                && let Some((lines, _)) = tests.inside(guide)
            {
                search.extend(&mut Layout { tests, parts: Vec::new() }, lines, &[]);
            }
        }
        if search.best < limit {
            return;
        }
    }
}

struct Search<'a> {
    samples: &'a [Sample<'a>],
    accept: &'a mut dyn FnMut(&Layout) -> bool,
    /// A layout must cost less than this.
    best: usize,
    tries: usize,
}

impl Search<'_> {
    /// `lines` are those of the guide that `layout` leaves.
    fn extend(&mut self, layout: &mut Layout, lines: &[Vec<&str>], names: &[&str]) {
        // Few problems have a terminator, and many a sample ends in 0.
        let cost = layout.cost() + if layout.tests == Tests::Terminated { 12 } else { 0 };
        if self.tries == 0 || cost >= self.best {
            return;
        }
        self.tries -= 1;
        if !layout.parts.is_empty()
            && (lines.is_empty() || layout.tests != Tests::One)
            && layout.read(self.samples).is_some()
            && (self.accept)(layout)
        {
            self.best = cost;
            return;
        }
        let Some(next) = lines.first().filter(|_| layout.parts.len() < MAX_PARTS) else { return };
        let forms = [(1, 0), (1, -1), (1, 1), (2, 0)];
        let counts = forms.into_iter().flat_map(|(times, plus)| {
            (0..names.len()).map(move |name| Count { name, times, plus })
        });
        let mut counts: Vec<Count> = counts.filter(|count| count.of(names).is_some()).collect();
        // Of two numbers that would do, take the one that counts nothing yet.
        let is_taken = |count: &Count| layout.parts.iter().any(|part| part.rows == Some(*count));
        counts = [false, true]
            .into_iter()
            .flat_map(|taken| counts.iter().filter(move |count| is_taken(count) == taken))
            .copied()
            .collect();
        let mut rows: Vec<Row> = counts
            .iter()
            .filter(|count| count.of(names) == Some(next.len()))
            .map(|&count| Row::List(count))
            .collect();
        rows.extend((1..=MAX_COLUMNS).contains(&next.len()).then_some(Row::Columns(next.len())));
        rows.extend([Row::Counted, Row::Query]);
        for count in [None].into_iter().chain(counts.into_iter().map(Some)) {
            for &row in rows.iter().filter(|&&row| count.is_some() || row != Row::Query) {
                let (part, mut names) = (Part { rows: count, row }, names.to_vec());
                if let Some(own @ [_, ..]) = part.read(lines, &mut names) {
                    layout.parts.push(part);
                    self.extend(layout, &lines[own.len()..], &names);
                    layout.parts.pop();
                }
            }
        }
    }
}
