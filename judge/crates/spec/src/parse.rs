//! Reads the text of a spec: its blocks by indentation, and the items on each line.

use judge_model::text::escape;
use judge_model::{Error, Result, suggestion};

use crate::conditions::{add_sum, add_where};
use crate::expr::Expr;
use crate::syntax::{
    Alphabet, Bound, Graph, Grid, Item, Kind, Line, List, MAX_COUNT, Node, Range, Repeat, Rules,
    Syntax, Until,
};
use crate::tokens::{Scope, Token, Tokens};

const MAX_LINES: usize = 1000;
const MAX_RANGES: usize = 200;
const MAX_NESTING: usize = 8;
const MAX_DECIMALS: i128 = 18;

/// Each kind of item, how it is written, and its options.
const CALLS: [(&str, &str, &[&str]); 11] = [
    ("ints", "ints(n, 1..100)", &["distinct", "sorted"]),
    ("reals", "reals(n, 0..1, 6)", &["distinct", "sorted"]),
    ("real", "real(0..1, 6)", &[]),
    ("permutation", "permutation(n)", &["from"]),
    ("parents", "parents(n)", &["from"]),
    ("string", "string(1..n, \"a-z\")", &["once"]),
    ("word", "word(\"add\", \"remove\")", &[]),
    ("words", "words(n, \"yes\", \"no\")", &[]),
    ("grid", "grid(n, m, \".#\")", &["once"]),
    ("tree", "tree(n)", &["weights", "from", "ordered"]),
    (
        "graph",
        "graph(n, m)",
        &["connected", "directed", "acyclic", "weights", "from", "ordered", "loops", "multi"],
    ),
];

pub fn parse(text: &str, file: &str) -> Result<Syntax> {
    let syntax = Syntax { file: file.to_owned(), ..Syntax::default() };
    let mut parser = Parser { syntax, rest: Vec::new(), line: 0, first: 0, last: None };
    match parser.file(text) {
        Ok(()) => Ok(parser.syntax),
        Err(error) => Err(parser.syntax.place(parser.line, error)),
    }
}

struct Source {
    number: usize,
    indent: usize,
    tokens: Tokens,
}

struct Parser {
    syntax: Syntax,
    /// The lines still to be read, last first.
    rest: Vec<Source>,
    line: usize,
    /// The first range of the innermost block or choice.
    first: usize,
    /// The last range in scope.
    last: Option<usize>,
}

/// What a call describes: part of a line, or lines of its own.
enum Parsed {
    Item(Item),
    Lines(Node),
}

#[derive(Default)]
struct Options {
    flags: Vec<String>,
    from: Option<i128>,
    once: String,
    weights: Vec<usize>,
}

impl Options {
    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }
}

impl Parser {
    fn file(&mut self, text: &str) -> Result<()> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        for line in text.split(['\n', '\r']) {
            self.line += 1;
            if self.line > MAX_LINES {
                return Err(Error::new(format!("a spec has at most {MAX_LINES} lines"))
                    .help("use `repeat` for lines that are alike"));
            }
            let blanks = line.chars().take_while(|symbol| symbol.is_whitespace());
            let indent = blanks
                .fold(0, |width, blank| if blank == '\t' { width / 4 * 4 + 4 } else { width + 1 });
            let tokens = Tokens::new(line)?;
            if tokens.left() > 0 {
                self.rest.push(Source { number: self.line, indent, tokens });
            }
        }
        self.syntax.lines = self.line;
        self.rest.reverse();
        self.syntax.body = self.block(0)?;
        if let Some(stray) = self.rest.last() {
            self.line = stray.number;
            return Err(misaligned());
        }
        if self.syntax.body.is_empty() {
            self.line = 1;
            return Err(Error::new("the spec describes no input")
                .help("start with a line such as `n=1..100`"));
        }
        Ok(())
    }

    fn scope(&self) -> Scope<'_> {
        Scope { syntax: &self.syntax, last: self.last, about_last: false }
    }

    fn block(&mut self, depth: usize) -> Result<Vec<Node>> {
        let (mut nodes, indent) = (Vec::new(), self.rest.last().map_or(0, |first| first.indent));
        while let Some(Source { number, indent: own, mut tokens }) =
            self.rest.pop_if(|next| next.indent >= indent)
        {
            self.line = number;
            let named = tokens.ahead(1) == "=";
            if own > indent {
                return Err(misaligned());
            } else if !named && tokens.eat("sum") {
                if depth > 0 {
                    return Err(Error::new("`sum` is a limit over the whole input")
                        .help("put it last, with no indentation"));
                }
                add_sum(&mut self.syntax, &mut tokens, self.last, number)?;
            } else if tokens.eat("where") {
                add_where(&mut self.syntax, &mut tokens, self.first, self.last, number)?;
            } else if nodes.last().is_some_and(reads_to_the_end) {
                return Err(Error::new("nothing can follow `until end`")
                    .help("give the block a count or a terminator"));
            } else if !named && tokens.eat("repeat") {
                nodes.push(Node::Repeat(self.repeat(tokens, indent, depth)?));
            } else if !named && tokens.eat("either") {
                nodes.push(Node::Either(self.either(tokens, indent)?));
            } else {
                nodes.push(self.line(tokens)?);
            }
        }
        Ok(nodes)
    }

    fn expect_block(&self, indent: usize) -> Result<()> {
        match self.rest.last() {
            Some(next) if next.indent > indent => Ok(()),
            _ => Err(empty_block()),
        }
    }

    fn either(&mut self, mut tokens: Tokens, indent: usize) -> Result<Vec<Line>> {
        const HELP: &str = "write `either:`, and below it one indented line for each choice";
        tokens.expect(":", HELP)?;
        tokens.finish(HELP)?;
        self.expect_block(indent)?;
        let (outer, mut lines) = ((self.first, self.last), Vec::new());
        while let Some(Source { number, tokens, .. }) =
            self.rest.pop_if(|next| next.indent > indent)
        {
            self.line = number;
            self.first = self.syntax.ranges.len();
            let is_keyword = ["repeat", "either", "sum", "where"].contains(&tokens.ahead(0))
                && tokens.ahead(1) != "=";
            match if is_keyword { None } else { Some(self.line(tokens)?) } {
                Some(Node::Line(line)) => lines.push(line),
                _ => {
                    return Err(Error::new("a choice is one line of input").help(
                        "put a `where` at the end of its line; longer choices need a generator",
                    ));
                }
            }
            (self.first, self.last) = outer;
        }
        Ok(lines)
    }

    fn repeat(&mut self, mut tokens: Tokens, indent: usize, depth: usize) -> Result<Repeat> {
        const HELP: &str = "write `repeat n:`, `repeat until 0 0:` or `repeat 1..50 until end:`";
        if depth >= MAX_NESTING {
            return Err(Error::new(format!("blocks nest more than {MAX_NESTING} deep"))
                .help("an input like this needs a generator"));
        }
        let outer = (self.line, self.first, self.last);
        let (count, until) = if (0..tokens.left()).any(|at| tokens.ahead(at) == "until") {
            let limited = tokens.ahead(0) != "until";
            let name = self.name(&mut tokens)?;
            let bounds = if limited {
                self.bounds(&mut tokens, 0)?
            } else {
                (Bound::constant(0), Bound::constant(MAX_COUNT))
            };
            let repetitions = self.range(name, Kind::Repetitions, bounds, 0)?;
            tokens.expect("until", HELP)?;
            let terminator = terminator(&mut tokens, HELP)?;
            if terminator.is_empty() && depth > 0 {
                return Err(Error::new("`until end` cannot be inside a block")
                    .help("give this block a count or a terminator"));
            }
            (Expr::Name(repetitions), Some(Until { repetitions, limited, terminator }))
        } else {
            (tokens.expr(self.scope())?, None)
        };
        let distinct = until.is_none() && tokens.eat("distinct");
        tokens.expect(":", HELP)?;
        self.first = self.syntax.ranges.len();
        let body = if tokens.left() > 0 {
            vec![self.line(tokens)?]
        } else {
            self.expect_block(indent)?;
            self.block(depth + 1)?
        };
        let inner = self.first..self.syntax.ranges.len();
        (self.line, self.first, self.last) = outer;
        let is_free = |item: &Item| {
            matches!(item, Item::Number(id) if self.syntax.ranges[*id].conditions.is_empty()
                && !inner.clone().any(|other| self.syntax.ranges[*id].uses(other)))
        };
        match &body[..] {
            [] => Err(empty_block()),
            [Node::Line(line)] if line.items.iter().all(is_free) => Ok(()),
            _ if distinct => Err(Error::new(
                "`distinct` needs one line of numbers that do not depend on each other",
            )
            .help("for pairs of vertices, use `graph`")),
            [Node::Repeat(_) | Node::Grid(_) | Node::Graph(_), ..] if until.is_some() => {
                Err(Error::new("a block with `until` must start with a plain line")
                    .help("start it with the line that the terminator replaces"))
            }
            _ => Ok(()),
        }?;
        Ok(Repeat { line: self.line, count, until, distinct, body, inner })
    }

    fn line(&mut self, mut tokens: Tokens) -> Result<Node> {
        refuse_inequality(&tokens)?;
        let (number, text) = (self.line, tokens.source(tokens.at, tokens.at + tokens.left()));
        let mut items = Vec::new();
        while tokens.left() > 0 {
            if !items.is_empty() && tokens.eat("where") {
                add_where(&mut self.syntax, &mut tokens, self.first, self.last, number)?;
                break;
            }
            if let Some(Item::Text { length, alphabet }) = items.last()
                && (self.syntax.spans[*length].0 < 1 || alphabet.letters.contains(&b' '))
            {
                return Err(Error::new(
                    "a word that can be empty, or hold a space, must end its line",
                )
                .help("give it a length of at least 1, and no space"));
            }
            match self.item(&mut tokens)? {
                Parsed::Item(item) => items.push(item),
                Parsed::Lines(node) if items.is_empty() && tokens.left() == 0 => return Ok(node),
                Parsed::Lines(_) => {
                    return Err(Error::new("a grid, tree or graph takes whole lines")
                        .help("put it on a line of its own, with only its options"));
                }
            }
            if tokens.ahead(0) == ","
                && !tokens.spaced(1)
                && matches!(tokens.peek(1), Some(Token::Number(..)))
            {
                return Err(Error::new("a number cannot hold a comma")
                    .help("write `200000`, `200_000` or `2e5`"));
            }
            if !tokens.eat(",") && tokens.left() > 0 && !tokens.spaced(0) {
                return Err(tokens.expected("a space", "items are written like `n=1..100 k=0..n`"));
            }
        }
        Ok(Node::Line(Line { number, text, items }))
    }

    /// Reads `NAME=`, if it is there.
    fn name(&self, tokens: &mut Tokens) -> Result<Option<String>> {
        let Some(name) = (tokens.ahead(1) == "=").then(|| tokens.word()).flatten() else {
            return Ok(None);
        };
        tokens.at += 1;
        match self.scope().find(&name) {
            None => Ok(Some(name)),
            Some(id) => Err(Error::new(format!(
                "`{name}` is already a name, from line {}",
                self.syntax.ranges[id].line
            ))
            .help("choose another name")),
        }
    }

    /// `LO..HI`, or one value that is both.
    fn bounds(&self, tokens: &mut Tokens, decimals: u32) -> Result<(Bound, Bound)> {
        let low = tokens.scaled_bound(self.scope(), decimals)?;
        let high = if tokens.eat("..") {
            tokens.scaled_bound(self.scope(), decimals)?
        } else {
            low.clone()
        };
        Ok((low, high))
    }

    fn range(
        &mut self,
        name: Option<String>,
        kind: Kind,
        (low, high): (Bound, Bound),
        decimals: u32,
    ) -> Result<usize> {
        let Syntax { ranges, spans, .. } = &mut self.syntax;
        let id = ranges.len();
        if id >= MAX_RANGES {
            return Err(Error::new(format!("a spec has at most {MAX_RANGES} ranges"))
                .help("use `ints` for a run of numbers"));
        }
        let span = (low.value.span(spans).0, high.value.span(spans).1);
        if span.0 > span.1 {
            return Err(Error::new(format!("the range `{}..{}` is empty", low.text, high.text))
                .help("put the smaller bound first"));
        }
        spans.push(span);
        let (line, before) = (self.line, self.last.replace(id));
        ranges.push(Range {
            line,
            name,
            kind,
            low,
            high,
            decimals,
            before,
            conditions: Vec::new(),
            terms: Vec::new(),
        });
        Ok(id)
    }

    fn item(&mut self, tokens: &mut Tokens) -> Result<Parsed> {
        let name = self.name(tokens)?;
        if let Some(Token::Quoted(_)) = tokens.peek(0) {
            return Ok(Parsed::Item(Item::Word(vec![word(tokens, "")?])));
        }
        let head = tokens.ahead(0).to_owned();
        let is_known =
            ["min", "max", "abs", "len"].contains(&&*head) || self.scope().find(&head).is_some();
        if head.starts_with(char::is_alphabetic) && tokens.ahead(1) == "(" {
            match CALLS.iter().find(|call| call.0 == head) {
                Some(call) => return self.call(tokens, name, call),
                None if is_known => {}
                None => {
                    return Err(Error::new(format!("unknown item `{head}`"))
                        .help(suggestion(&head, CALLS.map(|call| call.0))));
                }
            }
        }
        let bounds = self.bounds(tokens, 0)?;
        Ok(Parsed::Item(Item::Number(self.range(name, Kind::Single, bounds, 0)?)))
    }

    fn call(
        &mut self,
        tokens: &mut Tokens,
        name: Option<String>,
        &(call, usage, allowed): &(&str, &str, &[&str]),
    ) -> Result<Parsed> {
        let help = &format!("write it like `{usage}`");
        tokens.at += 2;
        tokens.depth = 1;
        let mut counts = Vec::new();
        let wanted = match call {
            "grid" | "graph" => 2,
            "real" | "string" | "word" => 0,
            _ => 1,
        };
        while counts.len() < wanted {
            if !counts.is_empty() {
                tokens.expect(",", help)?;
            }
            counts.push(tokens.bound(self.scope())?);
        }
        if matches!(call, "ints" | "reals" | "words" | "grid") {
            tokens.expect(",", help)?;
        }
        let (mut range, mut words) = (None, Vec::new());
        match call {
            "ints" => {
                let bounds = self.bounds(tokens, 0)?;
                range = Some(self.range(name.clone(), Kind::Each, bounds, 0)?);
            }
            "real" | "reals" => {
                range = Some(self.real(tokens, name.clone(), call == "real", help)?)
            }
            "string" => {
                let bounds = self.bounds(tokens, 0)?;
                range = Some(self.range(name.clone(), Kind::Length, bounds, 0)?);
                tokens.expect(",", help)?;
                words.push(tokens.quoted(help)?);
            }
            "grid" => words.push(tokens.quoted(help)?),
            "word" | "words" => {
                while words.is_empty() || tokens.eat(",") {
                    words.push(word(tokens, help)?);
                }
            }
            _ => {}
        }
        let options = self.options(tokens, allowed, help)?;
        let (from, count) = (options.from.unwrap_or(1), |at: usize| counts[at].value.clone());
        let (distinct, sorted) = (options.has("distinct"), options.has("sorted"));
        Ok(Parsed::Item(match (call, range) {
            ("real", Some(id)) => Item::Number(id),
            ("string", Some(length)) => {
                Item::Text { length, alphabet: alphabet(&words[0], &options.once)? }
            }
            (_, Some(values)) => Item::List(List { count: count(0), values, distinct, sorted }),
            ("word", _) => Item::Word(words),
            ("words", _) => Item::Words { count: count(0), words },
            ("parents", _) => Item::Parents { vertices: count(0), from },
            ("permutation", _) => {
                let text = if from == 1 {
                    counts[0].text.clone()
                } else {
                    format!("{}{:+}", counts[0].text, from - 1)
                };
                let bounds =
                    (Bound::constant(from), Bound { value: count(0).plus(from - 1), text });
                let values = self.range(name, Kind::Each, bounds, 0)?;
                Item::List(List { count: count(0), values, distinct: true, sorted: false })
            }
            ("grid", _) => {
                let alphabet = alphabet(&words[0], &options.once)?;
                return Ok(Parsed::Lines(Node::Grid(Grid {
                    line: self.line,
                    rows: count(0),
                    columns: count(1),
                    alphabet,
                })));
            }
            _ => {
                let is_tree = call == "tree";
                let (rules, edges) =
                    (rules(&options, is_tree)?, if is_tree { count(0).plus(-1) } else { count(1) });
                let graph = Graph {
                    line: self.line,
                    vertices: count(0),
                    edges,
                    rules,
                    from,
                    weights: options.weights,
                };
                return Ok(Parsed::Lines(Node::Graph(graph)));
            }
        }))
    }

    /// `LO..HI, DECIMALS`. The bounds are read twice, as their scale follows them.
    fn real(
        &mut self,
        tokens: &mut Tokens,
        name: Option<String>,
        single: bool,
        help: &str,
    ) -> Result<usize> {
        let mut again = tokens.clone();
        self.bounds(tokens, MAX_DECIMALS as u32)?;
        tokens.expect(",", help)?;
        let decimals = tokens
            .expr(self.scope())?
            .constant()
            .filter(|decimals| (1..=MAX_DECIMALS).contains(decimals));
        let decimals = decimals.ok_or_else(|| {
            Error::new(format!("a real has 1 to {MAX_DECIMALS} decimals")).help(help)
        })? as u32;
        let bounds = self.bounds(&mut again, decimals)?;
        self.range(name, if single { Kind::Single } else { Kind::Each }, bounds, decimals)
    }

    /// Reads the closing bracket, and the options on either side of it.
    fn options(&mut self, tokens: &mut Tokens, allowed: &[&str], help: &str) -> Result<Options> {
        let mut options = Options::default();
        loop {
            if tokens.depth > 0 && tokens.eat(")") {
                tokens.depth = 0;
            }
            let comma = usize::from(tokens.ahead(0) == ",");
            let option = tokens.ahead(comma).to_owned();
            if !allowed.contains(&&*option) {
                // After the bracket, anything but a lone unknown word is the next item.
                let is_item = ["=", "(", ".."].contains(&tokens.ahead(comma + 1))
                    || option == "where"
                    || self.scope().find(&option).is_some();
                if option.starts_with(char::is_alphabetic)
                    && !allowed.is_empty()
                    && (tokens.depth > 0 || !is_item)
                {
                    return Err(Error::new(format!("unknown option `{option}`"))
                        .help(suggestion(&option, allowed.iter().copied())));
                }
                return if tokens.depth > 0 {
                    Err(tokens.expected("`)`", help))
                } else {
                    Ok(options)
                };
            }
            tokens.at += comma + 1;
            match &*option {
                "from" => {
                    const HELP: &str = "write `from=0`";
                    tokens.expect("=", HELP)?;
                    let from =
                        tokens.expr(self.scope())?.constant().filter(|from| (0..=1).contains(from));
                    options.from =
                        Some(from.ok_or_else(|| {
                            Error::new("numbering starts from 0 or 1").help(HELP)
                        })?);
                }
                "once" => {
                    const HELP: &str = "write `once=\"SD\"` for exactly one S and one D";
                    tokens.expect("=", HELP)?;
                    options.once += &tokens.quoted(HELP)?;
                }
                "weights" => {
                    tokens.expect("=", "write `weights=1..100`")?;
                    let bounds = self.bounds(tokens, 0)?;
                    options.weights.push(self.range(Some(option), Kind::Each, bounds, 0)?);
                }
                _ => options.flags.push(option),
            }
        }
    }
}

fn misaligned() -> Error {
    Error::new("the indentation matches no block")
        .help("indent the lines of a block alike, below a line that ends in `:`")
}

fn empty_block() -> Error {
    Error::new("the block is empty").help("indent the lines that belong to it")
}

fn reads_to_the_end(node: &Node) -> bool {
    matches!(node, Node::Repeat(Repeat { until: Some(until), .. }) if until.terminator.is_empty())
}

/// Statements write `1 <= n <= 10`, so people type it.
fn refuse_inequality(tokens: &Tokens) -> Result<()> {
    let end = (0..tokens.left()).find(|&at| tokens.ahead(at) == "where").unwrap_or(tokens.left());
    let signs: Vec<usize> =
        (0..end).filter(|&at| ["<=", "<", ">=", ">", "!="].contains(&tokens.ahead(at))).collect();
    let text = |start: usize, end: usize| tokens.source(tokens.at + start, tokens.at + end);
    let help = match signs[..] {
        [] => return Ok(()),
        [first, second]
            if second == first + 2 && signs.iter().all(|&at| tokens.ahead(at).starts_with('<')) =>
        {
            let step =
                |at: usize, step: &'static str| if tokens.ahead(at) == "<" { step } else { "" };
            let (low, name, high) =
                (text(0, first), text(first + 1, second), text(second + 1, end));
            format!("write `{name}={low}{}..{high}{}`", step(first, "+1"), step(second, "-1"))
        }
        _ => "write each number like `n=1..100`, and any other condition after `where`".to_owned(),
    };
    Err(Error::new("a range is not written as an inequality").help(help))
}

fn terminator(tokens: &mut Tokens, help: &str) -> Result<String> {
    if tokens.eat("end") || tokens.eat("EOF") {
        return Ok(String::new());
    }
    let mut words = Vec::new();
    while words.is_empty() || tokens.ahead(0) != ":" {
        let sign = if tokens.eat("-") { -1 } else { 1 };
        words.push(match tokens.peek(0) {
            Some(Token::Number(value, 0)) => (sign * value).to_string(),
            Some(Token::Quoted(text)) if sign == 1 => text.clone(),
            _ => return Err(tokens.expected("an integer, a word in quotes or `:`", help)),
        });
        tokens.at += 1;
    }
    Ok(words.join(" ") + "\n")
}

fn word(tokens: &mut Tokens, help: &str) -> Result<String> {
    let word = tokens.quoted(help)?;
    if word.is_empty()
        || word.contains(|symbol: char| symbol.is_whitespace() || symbol.is_control())
    {
        return Err(Error::new(format!("\"{}\" is not one word", escape(&word)))
            .help("put each word in its own quotes"));
    }
    Ok(word)
}

fn rules(options: &Options, is_tree: bool) -> Result<Rules> {
    let rules = Rules {
        connected: is_tree || options.has("connected"),
        directed: options.has("directed"),
        acyclic: is_tree || options.has("acyclic"),
        loops: options.has("loops"),
        multi: options.has("multi"),
        ordered: options.has("ordered"),
    };
    if rules.acyclic && rules.loops || rules.is_forest() && rules.multi {
        let option = if rules.loops { "loops" } else { "multi" };
        return Err(Error::new(format!("`{option}` allows cycles, and `acyclic` forbids them"))
            .help("remove one of the two"));
    }
    Ok(rules)
}

/// A `-` between two letters or digits is a run. Any other character stands for itself.
fn alphabet(text: &str, once: &str) -> Result<Alphabet> {
    if let Some(other) =
        text.chars().chain(once.chars()).find(|symbol| !(' '..='~').contains(symbol))
    {
        return Err(Error::new(format!(
            "`{}` is not a printable ASCII character",
            escape(other.to_string())
        ))
        .help("list whole words with `word(…)`"));
    }
    let (mut all, mut rest) = (Vec::new(), text.as_bytes());
    while let [first, tail @ ..] = rest {
        rest = match tail {
            [b'-', last, tail @ ..]
                if first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric() =>
            {
                if first > last
                    || first.is_ascii_digit() != last.is_ascii_digit()
                    || first.is_ascii_lowercase() != last.is_ascii_lowercase()
                {
                    return Err(Error::new(format!(
                        "`{}-{}` is not a run of characters",
                        *first as char, *last as char
                    ))
                    .help("write runs like `a-zA-Z0-9`, and a `-` itself last"));
                }
                all.extend(*first..=*last);
                tail
            }
            _ => {
                all.push(*first);
                tail
            }
        };
    }
    all.retain(|letter| !once.as_bytes().contains(letter));
    let (mut letters, mut places, mut free) = (Vec::new(), vec![0; 256], 0);
    for (at, &letter) in all.iter().chain(once.as_bytes()).enumerate() {
        if places[usize::from(letter)] == 0 {
            letters.push(letter);
            places[usize::from(letter)] = letters.len() as u8;
            free += usize::from(at < all.len());
        }
    }
    if free == 0 {
        return Err(Error::new("there is no character to fill it with")
            .help("list the characters, as in \"a-z\" or \".#\""));
    }
    Ok(Alphabet { text: format!("{text}{once}"), letters, free, places })
}
