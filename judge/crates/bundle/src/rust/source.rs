//! A parsed text: its syntax tree, and its tokens in a flat list, both with byte positions.
//!
//! The tree says what the items are. The tokens reach where the tree does not, inside macros.

use crate::notice::is_notice;
use std::collections::HashSet;
use std::ops::{Deref, Range};

use judge_model::{Error, Result};
use judge_process::Cancel;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::spanned::Spanned;

use super::depth;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Ident,
    /// One character, except that `::` and `..` are one token each.
    Punct,
    Literal,
    Lifetime,
    /// A whole doc comment.
    Doc,
    /// An opening bracket, with the index of the token that closes it.
    Open(usize),
    Close,
}

pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
}

/// The words that cannot start a path or name a macro, in any edition.
const KEYWORDS: [&str; 39] = [
    "_", "Self", "as", "async", "await", "break", "const", "continue", "crate", "dyn", "else",
    "enum", "extern", "false", "fn", "for", "if", "impl", "in", "let", "loop", "match", "mod",
    "move", "mut", "pub", "ref", "return", "self", "static", "struct", "super", "trait", "true",
    "type", "unsafe", "use", "where", "while",
];

/// A text and its tokens, for a pass that needs no tree.
pub struct Lexed {
    pub text: String,
    pub tokens: Vec<Token>,
}

pub struct Source {
    lexed: Lexed,
    pub file: syn::File,
}

impl Deref for Source {
    type Target = Lexed;

    fn deref(&self) -> &Lexed {
        &self.lexed
    }
}

impl Source {
    /// Parses `text`. An error starts with `place`.
    pub fn parse(text: String, place: &str) -> Result<Self> {
        let (lexed, stream) = Lexed::with_stream(text, place)?;
        let file = syn::parse2(stream).map_err(|error| syntax_error(&error, place))?;
        Ok(Self { lexed, file })
    }

    /// Parses what an earlier pass of the bundler wrote.
    pub fn reparse(text: String) -> Result<Self> {
        Self::parse(text, "the bundle")
    }

    /// The same after a pass, which has often changed nothing.
    pub fn edited(self, pass: impl FnOnce(&Self) -> String) -> Result<Self> {
        let text = pass(&self);
        if text == self.text { Ok(self) } else { Self::reparse(text) }
    }
}

fn syntax_error(error: &syn::Error, place: &str) -> Error {
    let start = error.span().start();
    let (line, column) = (start.line, start.column + 1);
    Error::new(format!("{place}:{line}:{column}: {error}"))
        .help("only valid Rust can be bundled; `judge run` shows what the compiler says")
}

impl Lexed {
    pub fn new(text: String) -> Result<Self> {
        Ok(Self::with_stream(text, "the bundle")?.0)
    }

    fn with_stream(text: String, place: &str) -> Result<(Self, TokenStream)> {
        // Every pass starts here, and a large library takes many seconds.
        Cancel::default().check()?;
        let stream = text.parse::<TokenStream>();
        let stream = stream.map_err(|error| syntax_error(&error.into(), place))?;
        depth::check(&stream, place)?;
        let mut tokens = Vec::new();
        flatten(stream.clone(), &text, &mut tokens);
        Ok((Self { text, tokens }, stream))
    }

    /// The text of token `index`, or nothing past the end.
    pub fn word(&self, index: usize) -> &str {
        let token = self.tokens.get(index);
        token.map_or("", |token| &self.text[token.range.clone()])
    }

    /// The text of the token `distance` before token `index`, or nothing before the start.
    pub fn before(&self, index: usize, distance: usize) -> &str {
        index.checked_sub(distance).map_or("", |at| self.word(at))
    }

    /// The identifier at `index`, less any `r#`.
    pub fn ident(&self, index: usize) -> Option<&str> {
        let is_ident = self.tokens.get(index)?.kind == Kind::Ident;
        is_ident.then(|| self.word(index).trim_start_matches("r#"))
    }

    /// The indices of the tokens that start within `bytes`.
    pub fn within(&self, bytes: &Range<usize>) -> Range<usize> {
        let first_from = |at| self.tokens.partition_point(|token| token.range.start < at);
        first_from(bytes.start)..first_from(bytes.end)
    }

    /// Every identifier that starts within `bytes`, with its index.
    pub fn idents(&self, bytes: &Range<usize>) -> impl Iterator<Item = (usize, &str)> + use<'_> {
        self.within(bytes).filter_map(|index| Some((index, self.ident(index)?)))
    }

    pub fn all(&self) -> Range<usize> {
        0..self.text.len()
    }

    /// If token `index` opens a bracket, the index of the token that closes it.
    pub fn closer(&self, index: usize) -> Option<usize> {
        match self.tokens.get(index)?.kind {
            Kind::Open(close) => Some(close),
            _ => None,
        }
    }

    /// If token `index` names a macro in a call, the index of the call's last token.
    pub fn call_end(&self, index: usize) -> Option<usize> {
        let is_call = self.word(index + 1) == "!" && self.is_name(index);
        self.closer(index + 2).filter(|_| is_call)
    }

    /// The macro calls by a bare name: the name's first byte, and the name.
    pub fn bare_calls(&self) -> impl Iterator<Item = (usize, &str)> {
        self.idents(&self.all())
            .filter(|&(index, _)| self.is_bare(index) && self.call_end(index).is_some())
            .map(|(index, word)| (self.tokens[index].range.start, word))
    }

    /// Whether token `index` is an identifier and no keyword.
    pub fn is_name(&self, index: usize) -> bool {
        self.ident(index).is_some() && !KEYWORDS.contains(&self.word(index))
    }

    /// Whether the identifier at `index` stands on its own: it is not a later segment of a path,
    /// a member, or a macro's variable.
    pub fn is_bare(&self, index: usize) -> bool {
        !matches!(self.before(index, 1), "::" | "." | "$")
    }

    /// Whether token `index` follows another segment of a path: `a::b`, but not `::b`.
    fn continues_path(&self, index: usize) -> bool {
        let is_root = matches!(self.before(index, 2), "crate" | "self" | "super" | "Self");
        self.before(index, 1) == "::" && (is_root || index >= 2 && self.is_name(index - 2))
    }

    /// Whether token `index` is the `b` of `::b`. A blank tells `-> ::b` from `<A>::b`.
    pub fn starts_absolute_path(&self, index: usize) -> bool {
        let touches = || self.tokens[index - 2].range.end == self.tokens[index - 1].range.start;
        self.before(index, 1) == "::"
            && !self.continues_path(index)
            && !(self.before(index, 2) == ">" && touches())
    }

    /// The line that holds byte `at`, trimmed, for quoting in a message.
    pub fn line_at(&self, at: usize) -> &str {
        let rest = &self.text[line_start(&self.text, at)..];
        rest.lines().next().unwrap_or_default().trim()
    }

    /// The text without its indentation and comments, but for one copy of each licence notice.
    pub fn minified(&self) -> String {
        let (mut result, mut notices, mut done) = (String::new(), HashSet::new(), 0);
        let mut blank = None;
        for token in &self.tokens {
            let gap = &self.text[done..token.range.start];
            done = token.range.end;
            if gap == " " || token.kind == Kind::Doc {
                blank = blank.or(Some(' '));
            }
            if gap != " " && !gap.is_empty() {
                blank = Some(if gap.contains('\n') { '\n' } else { blank.unwrap_or(' ') });
                if gap.contains('/') && is_notice(gap) {
                    let lines = gap.lines().map(str::trim).filter(|line| !line.is_empty());
                    let notice: String = lines.flat_map(|line| ["\n", line]).collect();
                    if notices.insert(notice.clone()) {
                        result += &notice;
                        blank = Some('\n');
                    }
                }
            }
            if token.kind != Kind::Doc {
                result.extend(blank.take().filter(|_| !result.is_empty()));
                result.push_str(&self.text[token.range.clone()]);
            }
        }
        result
    }

    /// The text with `margin` before each line, except where that would change a literal.
    pub fn indented(&self, margin: &str) -> String {
        let mut result = String::new();
        let (mut at, mut next) = (0, 0);
        for line in self.text.split_inclusive('\n') {
            while self.tokens.get(next).is_some_and(|token| token.range.end <= at) {
                next += 1;
            }
            let in_token = self.tokens.get(next).is_some_and(|token| token.range.start < at);
            if !in_token && line != "\n" {
                result.push_str(margin);
            }
            result.push_str(line);
            at += line.len();
        }
        result.trim_start_matches('\n').trim_end().to_owned()
    }
}

/// The bytes that a piece of syntax covers, with its attributes and doc comments.
pub fn bytes(syntax: &impl Spanned) -> Range<usize> {
    syntax.span().byte_range()
}

/// An identifier's name, less any `r#`.
pub fn name(ident: &syn::Ident) -> String {
    ident.to_string().trim_start_matches("r#").to_owned()
}

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The blanks that open the line that holds byte `at`.
pub fn margin_at(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..at];
    &line[..line.len() - line.trim_start().len()]
}

fn flatten(stream: TokenStream, text: &str, tokens: &mut Vec<Token>) {
    for tree in stream {
        let range = tree.span().byte_range();
        let word = &text[range.clone()];
        if let Some(last) = tokens.last_mut() {
            // A doc comment arrives as the tokens of an attribute, all with the comment's span.
            if last.kind == Kind::Doc && range.start < last.range.end {
                continue;
            }
            if last.kind == Kind::Punct && last.range.end == range.start {
                match (&text[last.range.clone()], word) {
                    (":", ":") | (".", ".") => {
                        last.range.end = range.end;
                        continue;
                    }
                    ("'", _) => {
                        last.kind = Kind::Lifetime;
                        last.range.end = range.end;
                        continue;
                    }
                    _ => {}
                }
            }
        }
        let kind = match tree {
            TokenTree::Ident(_) => Kind::Ident,
            TokenTree::Literal(_) => Kind::Literal,
            TokenTree::Punct(punct) if punct.as_char() == '#' && word != "#" => Kind::Doc,
            TokenTree::Punct(_) => Kind::Punct,
            TokenTree::Group(group) => {
                debug_assert!(group.delimiter() != Delimiter::None);
                let open = tokens.len();
                tokens.push(Token { kind: Kind::Open(open), range: range.start..range.start + 1 });
                flatten(group.stream(), text, tokens);
                tokens[open].kind = Kind::Open(tokens.len());
                tokens.push(Token { kind: Kind::Close, range: range.end - 1..range.end });
                continue;
            }
        };
        tokens.push(Token { kind, range });
    }
}
