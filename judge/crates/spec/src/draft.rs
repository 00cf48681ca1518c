//! Writes a first spec from sample inputs: their layout, with guesses for bounds.

use judge_model::text::BOM;

use crate::layout::{Count, Layout, Part, Row, Sample, Test, Tests, integer, search};
use crate::spec::Spec;

/// Inputs with more bytes than this do not guide the search; they only check its finds.
const SEARCHED: usize = 1 << 16;
const HEADER: &str =
    "# Drafted from the samples. Every bound is a guess: copy the real ones from the statement.\n";

/// The text of a spec that accepts every sample, if one is found. Samples are often copied from a
/// page, so their spacing and line ends are mended first.
pub fn draft(samples: &[&[u8]]) -> Option<String> {
    let texts = samples
        .iter()
        .map(|sample| str::from_utf8(sample.strip_prefix(BOM).unwrap_or(sample)).ok());
    let texts: Vec<&str> = texts.collect::<Option<_>>()?;
    let samples: Vec<Sample> = texts
        .iter()
        .map(|text| text.trim_end().lines().map(|line| line.split_whitespace().collect()).collect())
        .collect();
    let mended: Vec<String> = samples
        .iter()
        .map(|sample| sample.iter().map(|line| line.join(" ") + "\n").collect())
        .collect();
    let limit = SEARCHED.max(mended.iter().map(String::len).min()?);
    let small: Vec<Sample> = samples
        .iter()
        .zip(&mended)
        .filter(|(_, text)| text.len() <= limit)
        .map(|(sample, _)| sample.clone())
        .collect();
    let reads_all = |text: &str| {
        Spec::parse(text, "").is_ok_and(|spec| {
            mended.iter().all(|sample| matches!(spec.validate(&mut sample.as_bytes()), Ok(Ok(_))))
        })
    };
    let mut best = None;
    search(&small, &mut |layout| {
        let Some(tests) = layout.read(&samples) else { return false };
        let mut texts = [Edges::Tree, Edges::Graph, Edges::Rows]
            .into_iter()
            .filter_map(|edges| write(layout, &tests, &samples, edges));
        texts.find(|text| reads_all(text)).map(|text| best = Some(text)).is_some()
    });
    best
}

/// The most that rows of two or three numbers are taken for.
#[derive(Clone, Copy, PartialEq)]
enum Edges {
    Tree,
    Graph,
    Rows,
}

/// Tokens that mean the same, each with the test that it is in.
type Column<'a> = Vec<(&'a str, &'a Test<'a>)>;

struct Writer<'a> {
    tests: &'a [Test<'a>],
    edges: Edges,
    /// The name of each single token so far.
    names: Vec<String>,
    taken: Vec<String>,
    lines: Vec<String>,
}

fn write(layout: &Layout, tests: &[Test], samples: &[Sample], edges: Edges) -> Option<String> {
    tests.first()?;
    let mut writer =
        Writer { tests, edges, names: Vec::new(), taken: Vec::new(), lines: Vec::new() };
    let head = match layout.tests {
        Tests::One => String::new(),
        Tests::Counted => {
            let most = samples.iter().filter_map(|sample| integer(sample[0][0])).max()?;
            format!("{}={}\nrepeat t:\n", writer.fresh(&["t"]), range(1, most))
        }
        Tests::Terminated => format!("repeat until {}:\n", samples[0].last()?.join(" ")),
    };
    for (at, part) in layout.parts.iter().enumerate() {
        writer.part(layout, at, *part)?;
    }
    let indent = if head.is_empty() { "" } else { "    " };
    Some(
        writer
            .lines
            .iter()
            .fold(format!("{HEADER}{head}"), |text, line| text + indent + line + "\n"),
    )
}

/// Round bounds that hold what was seen.
fn range(least: i128, most: i128) -> String {
    let digits = (2..).find(|&digits| 10i128.pow(digits) >= most.max(-least)).unwrap_or(2);
    let high = if digits < 4 { 10i128.pow(digits).to_string() } else { format!("1e{digits}") };
    if least < 0 { format!("-{high}..{high}") } else { format!("{}..{high}", least.min(1)) }
}

fn integers(column: &Column) -> Option<(i128, i128)> {
    let values: Vec<i128> =
        column.iter().map(|(token, _)| integer(token)).collect::<Option<_>>()?;
    Some((*values.iter().min()?, *values.iter().max()?))
}

/// `LO..HI, DECIMALS`
fn reals(column: &Column) -> Option<String> {
    let (mut least, mut most, mut decimals) = (0, 0, 0);
    for (token, _) in column {
        let (whole, fraction) = token.split_once('.').unwrap_or((token, "0"));
        let size = integer(whole.trim_start_matches('-'))
            .filter(|_| fraction.bytes().all(|byte| byte.is_ascii_digit()))?
            + 1;
        (least, most, decimals) = (
            least.min(-i128::from(token.starts_with('-'))),
            most.max(size),
            decimals.max(fraction.len()),
        );
    }
    column
        .iter()
        .any(|(token, _)| token.contains('.'))
        .then(|| format!("{}, {decimals}", range(least, most)))
}

/// Each in quotes, if they are few and no numbers.
fn words(column: &Column) -> Option<String> {
    let mut words: Vec<String> = Vec::new();
    for (token, _) in column {
        let word = format!("\"{token}\"");
        if integer(token).is_some() || words.len() > 8 {
            return None;
        }
        if !words.contains(&word) {
            words.push(word);
        }
    }
    Some(words.join(", "))
}

/// In quotes. A few letters stand for themselves, and more for their whole run.
fn alphabet(column: &Column, is_grid: bool) -> String {
    let mut seen: Vec<char> = ('!'..='~')
        .filter(|&letter| column.iter().any(|(token, _)| token.contains(letter)))
        .collect();
    let mut text = String::new();
    for (run, few) in [('a'..='z', if is_grid { 4 } else { 2 }), ('A'..='Z', 4), ('0'..='9', 2)] {
        if seen.iter().filter(|letter| run.contains(letter)).count()
            > if text.is_empty() { few } else { 0 }
        {
            text += &format!("{}-{}", run.start(), run.end());
            seen.retain(|letter| !run.contains(letter));
        }
    }
    // Last, a `-` cannot be taken for a run.
    text.extend(
        seen.iter()
            .filter(|&&letter| letter != '-')
            .chain(seen.iter().filter(|&&letter| letter == '-')),
    );
    if text.contains('"') { format!("'{text}'") } else { format!("\"{text}\"") }
}

impl<'a> Writer<'a> {
    fn fresh(&mut self, wanted: &[&str]) -> String {
        let spare = (2..).map(|number| format!("{}{number}", wanted[0]));
        let name = wanted
            .iter()
            .map(|name| name.to_string())
            .chain(spare)
            .find(|name| !self.taken.contains(name))
            .unwrap_or_default();
        self.taken.push(name.clone());
        name
    }

    fn count(&self, Count { name, times, plus }: Count) -> String {
        let name = &self.names[name];
        match (times, plus) {
            (1, 0) => name.clone(),
            (1, _) => format!("{name}{plus:+}"),
            _ => format!("{times}*{name}"),
        }
    }

    /// The tokens of a part, at those places of their lines for which `wanted` holds.
    fn column(&self, part: usize, wanted: &dyn Fn(&[&str], usize) -> bool) -> Column<'a> {
        let mut column = Vec::new();
        for test in self.tests {
            for line in test.parts[part] {
                column.extend(
                    (0..line.len()).filter(|&at| wanted(line, at)).map(|at| (line[at], test)),
                );
            }
        }
        column
    }

    /// The name whose value is the length of every token. Digits need more evidence, as they may be a number.
    fn length(&self, column: &Column) -> Option<usize> {
        let is_text = integers(column).is_none() || column.iter().any(|(token, _)| token.len() > 3);
        let fits = |&name: &usize| {
            column
                .iter()
                .all(|(token, test)| integer(test.names[name]) == Some(token.len() as i128))
        };
        (0..self.names.len()).rev().find(fits).filter(|_| is_text)
    }

    /// What stands after `NAME=` for one token.
    fn single(&self, column: &Column) -> String {
        if let Some(name) = self.length(column) {
            return format!("string({}, {})", self.names[name], alphabet(column, false));
        }
        match (integers(column), reals(column)) {
            (Some((least, most)), _) => range(least, most),
            (_, Some(bounds)) => format!("real({bounds})"),
            _ => {
                let longest = column.iter().map(|(token, _)| token.len()).max().unwrap_or(1);
                let length = if longest == 1 { "1".to_owned() } else { range(1, longest as i128) };
                format!("string({length}, {})", alphabet(column, false))
            }
        }
    }

    fn named(&mut self, column: &Column, wanted: &[&str]) -> (String, String) {
        let item = self.single(column);
        let name = self.fresh(if item.starts_with("string") { &["s", "w"] } else { wanted });
        (format!("{name}={item}"), name)
    }

    fn list(&mut self, count: &str, column: &Column) -> Option<String> {
        let name = self.fresh(&["a", "b", "c", "d"]);
        Some(match integers(column) {
            Some((least, most)) => format!("{name}=ints({count}, {})", range(least, most)),
            None => match reals(column) {
                Some(bounds) => format!("{name}=reals({count}, {bounds})"),
                None => format!("words({count}, {})", words(column)?),
            },
        })
    }

    fn is_permutation(&self, part: usize) -> bool {
        let lines = || self.tests.iter().flat_map(|test| test.parts[part]);
        let is_one = |line: &Vec<&str>| {
            line.len() <= 1000 && (1..=line.len()).all(|value| line.contains(&&*value.to_string()))
        };
        // A sample that only counts up is as likely a list of anything.
        let is_shuffled =
            |line: &Vec<&str>| line.len() > 3 && !line.is_sorted_by_key(|token| integer(token));
        lines().all(is_one) && lines().any(is_shuffled)
    }

    fn part(&mut self, layout: &Layout, at: usize, part: Part) -> Option<()> {
        let mut rows = Vec::new();
        match (part.row, part.rows) {
            (Row::Columns(columns), None) => {
                let mut items = Vec::new();
                for place in 0..columns {
                    let own = |count: Count| count.name == self.names.len();
                    let counts = layout.parts.iter().any(|part| {
                        part.rows.is_some_and(own)
                            || matches!(part.row, Row::List(count) if own(count))
                    });
                    let column = self.column(at, &|_, at| at == place);
                    let is_length = |(token, test): &(&str, &Test)| {
                        let later = test.parts.get(at + 1).and_then(|lines| lines.first()?.first());
                        later.is_some_and(|word| {
                            integer(word).is_none() && integer(token) == Some(word.len() as i128)
                        })
                    };
                    let leads = self.names.is_empty()
                        && layout.parts.len() > 1
                        && integers(&column).is_some();
                    let wanted: &[&str] = if counts || leads || column.iter().all(is_length) {
                        &["n", "m", "q"]
                    } else {
                        &["x", "y", "z", "k"]
                    };
                    let (item, name) = self.named(&column, wanted);
                    items.push(item);
                    self.names.push(name);
                }
                rows.push(items.join(" "));
            }
            (Row::Columns(columns), Some(count)) => {
                if let Some(line) =
                    self.grid(at, columns, count).or_else(|| self.graph(at, columns, count))
                {
                    self.lines.push(line);
                    return Some(());
                }
                rows.push(self.columns(at, 0..columns, &|_| true));
            }
            (Row::List(count), None) if self.is_permutation(at) => {
                rows.push(format!("{}=permutation({})", self.fresh(&["p"]), self.count(count)))
            }
            (Row::List(count), _) => {
                rows.push(self.list(&self.count(count), &self.column(at, &|_, _| true))?)
            }
            (Row::Counted, _) => {
                let (item, name) = self.named(&self.column(at, &|_, at| at == 0), &["k"]);
                rows.push(format!(
                    "{item} {}",
                    self.list(&name, &self.column(at, &|_, at| at > 0))?
                ));
            }
            (Row::Query, _) => rows = self.queries(at)?,
        }
        let indent = part.rows.map_or("", |_| "    ");
        self.lines.extend(part.rows.map(|count| format!("repeat {}:", self.count(count))));
        self.lines.extend(rows.iter().map(|row| format!("{indent}{row}")));
        Some(())
    }

    /// The items at `places` of the lines that are `wanted`. Their names end with the block.
    fn columns(
        &mut self,
        part: usize,
        places: std::ops::Range<usize>,
        wanted: &dyn Fn(&[&str]) -> bool,
    ) -> String {
        let taken = self.taken.len();
        let items = places.map(|place| {
            self.named(
                &self.column(part, &|line, at| at == place && wanted(line)),
                &["a", "b", "c", "d", "e", "f"],
            )
            .0
        });
        let line = items.collect::<Vec<_>>().join(" ");
        self.taken.truncate(taken);
        line
    }

    fn queries(&mut self, part: usize) -> Option<Vec<String>> {
        let mut kinds: Vec<(&str, usize)> = Vec::new();
        for line in self.tests.iter().flat_map(|test| test.parts[part]) {
            match kinds.iter().find(|kind| kind.0 == line[0]) {
                Some(kind) if kind.1 == line.len() => {}
                None if kinds.len() < 6 => kinds
                    .insert(kinds.partition_point(|kind| kind.0 < line[0]), (line[0], line.len())),
                _ => return None,
            }
        }
        let mut lines = vec!["either:".to_owned()];
        for (first, length) in kinds {
            let head =
                if integer(first).is_some() { first.to_owned() } else { format!("\"{first}\"") };
            lines.push(
                format!("    {head} {}", self.columns(part, 1..length, &|line| line[0] == first))
                    .trim_end()
                    .to_owned(),
            );
        }
        Some(lines)
    }

    fn grid(&self, part: usize, columns: usize, rows: Count) -> Option<String> {
        let column = self.column(part, &|_, _| true);
        let width = self.length(&column).filter(|_| columns == 1 && !column.is_empty())?;
        Some(format!(
            "grid({}, {}, {})",
            self.count(rows),
            self.names[width],
            alphabet(&column, true)
        ))
    }

    /// Whether the edges really make a tree or a graph is left to the check of the whole draft.
    fn graph(&self, part: usize, columns: usize, edges: Count) -> Option<String> {
        let ends = self.column(part, &|_, at| at < 2);
        let from = integers(&ends).filter(|_| (2..=3).contains(&columns))?.0.min(1);
        let mut options = if from == 0 { " from=0".to_owned() } else { String::new() };
        if columns == 3 {
            let (least, most) = integers(&self.column(part, &|_, at| at == 2))?;
            options += &format!(" weights={}", range(least, most));
        }
        if self.edges == Edges::Tree && edges.plus == -1 {
            return Some(format!("tree({}){options}", self.names[edges.name]));
        }
        // The vertices come just before the edges, and some edge uses the last of them.
        let vertices =
            edges.name.checked_sub(1).filter(|_| self.edges != Edges::Rows && edges.plus == 0)?;
        let is_last = |(token, test): &(&str, &Test)| {
            integer(token).map(|vertex| vertex + 1 - from) == integer(test.names[vertices])
        };
        ends.iter()
            .any(is_last)
            .then(|| format!("graph({}, {}){options}", self.names[vertices], self.count(edges)))
    }
}
