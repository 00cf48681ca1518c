//! One line of a spec as tokens, and the arithmetic in it. Takes the signs that statements use.

use judge_model::text::escape;
use judge_model::{Error, Result, suggestion};

use crate::expr::{Expr, Flaw, LARGEST, Op};
use crate::syntax::{Bound, Kind, Syntax};

const MAX_LINE: usize = 1000;
const MAX_DEPTH: usize = 32;
pub const COMPARISONS: [&str; 7] = ["<=", ">=", "<", ">", "==", "!=", "="];

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    /// The digits, and how many of them follow the point.
    Number(i128, u32),
    Word(String),
    Quoted(String),
    Sign(&'static str),
}

#[derive(Clone)]
struct Placed {
    token: Token,
    start: usize,
    end: usize,
}

#[derive(Clone)]
pub struct Tokens {
    text: String,
    tokens: Vec<Placed>,
    pub at: usize,
    /// How many brackets are open. Outside them, a space can end an item.
    pub depth: usize,
}

/// The names that an expression can use.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub syntax: &'a Syntax,
    pub last: Option<usize>,
    /// Whether `last` can be named whatever its kind, as what a sum or a tighter bound is about.
    pub about_last: bool,
}

impl Scope<'_> {
    fn visible(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.last, |&id| self.syntax.ranges[id].before)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.visible().find(|&id| self.syntax.ranges[id].name.as_deref() == Some(name))
    }

    fn resolve(&self, name: &str, as_length: bool) -> Result<Expr> {
        let ranges = &self.syntax.ranges;
        let Some(id) = self.find(name) else {
            let known: Vec<&str> =
                self.visible().filter_map(|id| ranges[id].name.as_deref()).collect();
            let help = if known.is_empty()
                || ranges.iter().any(|range| range.name.as_deref() == Some(name))
            {
                format!(
                    "a name is given earlier, in this block or one around it, as in `{name}=1..100`"
                )
            } else {
                format!(
                    "{}{}",
                    suggestion(name, known),
                    if name.len() > 2 { " (a fixed word goes in quotes)" } else { "" }
                )
            };
            return Err(Error::new(format!("unknown name `{name}`")).help(help));
        };
        let (range, is_subject) = (&ranges[id], self.about_last && self.last == Some(id));
        match (range.kind, as_length) {
            (Kind::Length, true) => Ok(Expr::Name(id)),
            (Kind::Length, false) => Err(Error::new(format!("`{name}` is a word"))
                .help(format!("its length is `len({name})`"))),
            (_, true) => Err(Error::new(format!("`{name}` is not a word"))
                .help("`len` takes the name of a `string`")),
            _ if is_subject || range.kind == Kind::Single && range.decimals == 0 => {
                Ok(Expr::Name(id))
            }
            _ => Err(Error::new(format!("`{name}` is not one integer of the input"))
                .help("a bound can use integers, and the lengths of words")),
        }
    }

    pub fn combine(&self, a: &Expr, op: Op, b: &Expr) -> Result<Expr> {
        a.checked(op, b, &self.syntax.spans).map_err(|flaw| match flaw {
            Flaw::Overflow => overflow(),
            Flaw::Divisor => Error::new("a divisor can be 0 or less").help("divide by `max(1, …)`"),
            Flaw::Exponent => Error::new("an exponent can be negative")
                .help("raise to `max(0, …)`, or write a real as `0.001`"),
        })
    }
}

fn overflow() -> Error {
    Error::new("a number can overflow the limit of 10^37")
        .help("write a longer number as a word: `string(1..100, \"0-9\")`")
}

/// Replaces the signs of typeset statements by those of a keyboard, and drops the comment.
fn plain(line: &str) -> String {
    let (mut text, mut quoted, mut raised) = (String::new(), None, false);
    for symbol in line.chars() {
        let symbol = match symbol {
            '“' | '”' => '"',
            '‘' | '’' => '\'',
            _ => symbol,
        };
        let power =
            "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|digit| digit == symbol).filter(|_| quoted.is_none());
        match (symbol, power) {
            (_, Some(digit)) => text += &format!("{}{digit}", if raised { "" } else { "^" }),
            _ if quoted.is_some() => {
                quoted = quoted.filter(|&quote| quote != symbol);
                text.push(symbol);
            }
            ('#', _) => break,
            ('"' | '\'', _) => {
                quoted = Some(symbol);
                text.push(symbol);
            }
            ('≤' | '⩽' | '≦', _) => text += "<=",
            ('≥' | '⩾' | '≧', _) => text += ">=",
            ('≠', _) => text += "!=",
            ('…', _) => text += "..",
            ('×' | '·' | '⋅', _) => text.push('*'),
            ('−' | '–', _) => text.push('-'),
            _ if symbol.is_whitespace() || symbol == '\u{200b}' => text.push(' '),
            _ => text.push(symbol),
        }
        raised = power.is_some();
    }
    text.trim().to_owned()
}

/// The number at the start of `text`, and its length.
fn number(text: &str) -> Result<(Token, usize)> {
    let bytes = text.as_bytes();
    let digit_at = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let (mut value, mut at, mut point, mut exponent) = (0i128, 0, false, 0i32);
    while let Some(&byte) = bytes.get(at) {
        if byte.is_ascii_digit() {
            value = value.saturating_mul(10).saturating_add((byte - b'0').into());
            exponent -= i32::from(point);
        } else if byte == b'.' && !point && digit_at(at + 1) {
            point = true;
        } else if byte != b'_' {
            break;
        }
        at += 1;
    }
    let start = at + 1 + usize::from(bytes.get(at + 1) == Some(&b'-'));
    if matches!(bytes.get(at), Some(b'e' | b'E')) && digit_at(start) {
        let end = (start..).find(|&end| !digit_at(end)).unwrap_or(start);
        exponent += i32::from(text[at + 1..end].parse::<i8>().map_err(|_| overflow())?);
        at = end;
    }
    value = value.saturating_mul(10i128.saturating_pow(exponent.max(0) as u32));
    if value > LARGEST {
        return Err(overflow());
    }
    while exponent < 0 && value % 10 == 0 {
        (value, exponent) = (value / 10, exponent + 1);
    }
    Ok((Token::Number(value, (-exponent).max(0) as u32), at))
}

impl Tokens {
    pub fn new(line: &str) -> Result<Self> {
        const SIGNS: [&str; 22] = [
            "..=", "...", "..", "<=", ">=", "==", "!=", "**", "<", ">", "=", "+", "-", "*", "/",
            "%", "^", "(", ")", ",", ":", "|",
        ];
        let text = plain(line);
        if text.len() > MAX_LINE {
            return Err(Error::new(format!("the line is longer than {MAX_LINE} characters"))
                .help("use `ints` for a run of numbers"));
        }
        let (mut tokens, mut start) = (Vec::new(), 0);
        while let Some(first) = text[start..].chars().next() {
            let rest = &text[start..];
            let (token, length) = if first == ' ' {
                start += 1;
                continue;
            } else if first.is_ascii_digit() {
                number(rest)?
            } else if first.is_alphabetic() {
                let word =
                    rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(rest);
                (Token::Word(word.to_owned()), word.len())
            } else if first == '"' || first == '\'' {
                let Some((inside, _)) = rest[1..].split_once(first) else {
                    return Err(
                        Error::new("a quote is not closed").help(format!("end it with {first}"))
                    );
                };
                (Token::Quoted(inside.to_owned()), inside.len() + 2)
            } else if let Some(&sign) = SIGNS.iter().find(|&&sign| rest.starts_with(sign)) {
                let meant = match sign {
                    "..=" | "..." => "..",
                    "**" => "^",
                    _ => sign,
                };
                (Token::Sign(meant), sign.len())
            } else {
                return Err(Error::new(format!("unexpected `{}`", escape(first.to_string())))
                    .help("a line has items such as `n=1..100` and `a=ints(n, 0..10^9)`; a fixed word goes in quotes"));
            };
            tokens.push(Placed { token, start, end: start + length });
            start += length;
        }
        Ok(Self { text, tokens, at: 0, depth: 0 })
    }

    pub fn peek(&self, ahead: usize) -> Option<&Token> {
        self.tokens.get(self.at + ahead).map(|placed| &placed.token)
    }

    /// The word or sign so far ahead, or else nothing.
    pub fn ahead(&self, ahead: usize) -> &str {
        match self.peek(ahead) {
            Some(Token::Word(word)) => word,
            Some(Token::Sign(sign)) => sign,
            _ => "",
        }
    }

    pub fn left(&self) -> usize {
        self.tokens.len() - self.at
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.ahead(0) == text;
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str, help: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"), help)) }
    }

    pub fn finish(&self, help: &str) -> Result<()> {
        if self.left() == 0 { Ok(()) } else { Err(self.expected("the end of the line", help)) }
    }

    pub fn expected(&self, what: &str, help: &str) -> Error {
        let found = match self.left() {
            0 => "the end of the line".to_owned(),
            _ => format!("`{}`", self.source(self.at, self.at + 1)),
        };
        Error::new(format!("expected {what}, found {found}")).help(help)
    }

    pub fn word(&mut self) -> Option<String> {
        let Some(Token::Word(word)) = self.peek(0).cloned() else { return None };
        self.at += 1;
        Some(word)
    }

    pub fn quoted(&mut self, help: &str) -> Result<String> {
        let Some(Token::Quoted(text)) = self.peek(0).cloned() else {
            return Err(self.expected("text in quotes", help));
        };
        self.at += 1;
        Ok(text)
    }

    /// The text of the tokens from `start` up to `end`, safe to show.
    pub fn source(&self, start: usize, end: usize) -> String {
        if start >= end {
            return String::new();
        }
        escape(&self.text[self.tokens[start].start..self.tokens[end - 1].end])
    }

    /// Whether there is a space before the token so far ahead.
    pub fn spaced(&self, ahead: usize) -> bool {
        let at = self.at + ahead;
        at > 0 && at < self.tokens.len() && self.tokens[at - 1].end < self.tokens[at].start
    }

    pub fn bound(&mut self, scope: Scope) -> Result<Bound> {
        let start = self.at;
        let value = self.expr(scope)?;
        Ok(Bound { value, text: self.source(start, self.at) })
    }

    /// A bound of a real with so many decimals: a decimal number, or an integer expression.
    pub fn scaled_bound(&mut self, scope: Scope, decimals: u32) -> Result<Bound> {
        let (start, signed) = (self.at, usize::from(self.ahead(0) == "-"));
        let (value, places) = match self.peek(signed) {
            Some(&Token::Number(digits, places)) if places > 0 && places <= decimals => {
                self.at += signed + 1;
                (Expr::Const(if signed == 1 { -digits } else { digits }), places)
            }
            _ => (self.expr(scope)?, 0),
        };
        let value = scope.combine(&value, Op::Mul, &Expr::Const(10i128.pow(decimals - places)))?;
        Ok(Bound { value, text: self.source(start, self.at) })
    }

    pub fn expr(&mut self, scope: Scope) -> Result<Expr> {
        let mut value = self.product(scope)?;
        loop {
            let op = match self.ahead(0) {
                "+" => Op::Add,
                "-" if self.starts_an_item()? => return Ok(value),
                "-" => Op::Sub,
                _ => return Ok(value),
            };
            self.at += 1;
            value = scope.combine(&value, op, &self.product(scope)?)?;
        }
    }

    /// Tells the minus of `1..5 -3..3` from that of `1..n - 3`.
    fn starts_an_item(&self) -> Result<bool> {
        if self.depth > 0 || !self.spaced(0) || self.spaced(1) {
            return Ok(false);
        }
        if (1..self.left()).take_while(|&at| !self.spaced(at)).any(|at| self.ahead(at) == "..") {
            return Ok(true);
        }
        Err(Error::new("this `-` could subtract, or start the next item")
            .help("write `n-1` to subtract, and `(-1)` for a fixed number"))
    }

    fn product(&mut self, scope: Scope) -> Result<Expr> {
        let mut value = self.power(scope)?;
        loop {
            let op = match self.ahead(0) {
                "*" => Op::Mul,
                "/" => Op::Div,
                "%" => Op::Rem,
                // As in `2n` and `n(n-1)`.
                next if !self.spaced(0)
                    && (next == "(" || next.starts_with(char::is_alphabetic)) =>
                {
                    value = scope.combine(&value, Op::Mul, &self.power(scope)?)?;
                    continue;
                }
                _ => return Ok(value),
            };
            self.at += 1;
            value = scope.combine(&value, op, &self.power(scope)?)?;
        }
    }

    fn power(&mut self, scope: Scope) -> Result<Expr> {
        if self.eat("-") {
            return Ok(self.deeper(scope, Self::power)?.negated());
        }
        let base = self.atom(scope)?;
        if self.eat("^") {
            scope.combine(&base, Op::Pow, &self.deeper(scope, Self::power)?)
        } else {
            Ok(base)
        }
    }

    fn deeper(
        &mut self,
        scope: Scope,
        parse: fn(&mut Self, Scope) -> Result<Expr>,
    ) -> Result<Expr> {
        if self.depth >= MAX_DEPTH {
            return Err(Error::new(format!("the arithmetic nests more than {MAX_DEPTH} deep"))
                .help("simplify it"));
        }
        self.depth += 1;
        let value = parse(self, scope);
        self.depth -= 1;
        value
    }

    fn atom(&mut self, scope: Scope) -> Result<Expr> {
        const HELP: &str = "a bound is arithmetic such as `2*10^5`, `n-1` or `min(n, 9)`";
        if let Some(&Token::Number(value, places)) = self.peek(0) {
            if places > 0 {
                return Err(self.expected(
                    "an integer",
                    "a real needs enough decimals, as in `real(0.5..1, 6)`",
                ));
            }
            self.at += 1;
            return Ok(Expr::Const(value));
        }
        if self.eat("|") {
            return self.length(scope, "|");
        }
        let name = self.word();
        let op = match name.as_deref() {
            Some("len") if self.eat("(") => return self.length(scope, ")"),
            Some("min") if self.eat("(") => Some(Op::Min),
            Some("max") if self.eat("(") => Some(Op::Max),
            Some("abs") if self.eat("(") => None,
            Some(name) => return scope.resolve(name, false),
            None if self.eat("(") => None,
            None => return Err(self.expected("a number or a name", HELP)),
        };
        let mut value = self.deeper(scope, Self::expr)?;
        while let Some(op) = op.filter(|_| self.eat(",")) {
            value = value.with(op, &self.deeper(scope, Self::expr)?);
        }
        self.expect(")", HELP)?;
        if name.as_deref() != Some("abs") {
            return Ok(value);
        }
        // `abs` holds its argument twice, so nesting it would double the size each time.
        if value.size() > MAX_LINE {
            return Err(Error::new("the arithmetic is too long").help("simplify it"));
        }
        Ok(value.abs())
    }

    fn length(&mut self, scope: Scope, close: &str) -> Result<Expr> {
        const HELP: &str = "the length of the word `s` is `len(s)`";
        let name = self.word().ok_or_else(|| self.expected("a name", HELP))?;
        self.expect(close, HELP)?;
        scope.resolve(&name, true)
    }
}
