//! Expands one call of a `macro_rules!` macro, to learn which items it writes. The result never
//! enters a bundle, so hygiene does not matter.

use std::cell::Cell;
use std::collections::HashMap;

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream, Parser};

/// What counts as one token although it is several signs, longest first.
const OPERATORS: [&str; 25] = [
    "<<=", ">>=", "...", "..=", "::", "->", "<-", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=",
    "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<<", ">>", "..",
];

/// The rules of a macro: what each matches, and what it writes.
pub struct Macro(Vec<(Vec<Piece>, Vec<Piece>)>);

enum Piece {
    Token(Vec<TokenTree>, String),
    Group(Delimiter, Vec<Piece>),
    /// A name, and in a matcher the kind of fragment.
    Variable(String, String),
    Repetition {
        body: Vec<Piece>,
        separator: Vec<TokenTree>,
        operator: char,
    },
}

#[derive(Clone)]
enum Binding {
    One(Vec<TokenTree>),
    Many(Vec<Binding>),
}

/// How many more tokens may be handled. A macro can double its input for ever.
pub struct Fuel(pub Cell<usize>);

impl Fuel {
    fn burn(&self, tokens: usize) -> Option<()> {
        let left = self.0.get().checked_sub(tokens);
        self.0.set(left.unwrap_or(0));
        left.map(drop)
    }

    fn burn_for(&self, stream: TokenStream) -> Option<()> {
        stream.into_iter().try_for_each(|tree| match tree {
            TokenTree::Group(group) => self.burn(1).and_then(|()| self.burn_for(group.stream())),
            _ => self.burn(1),
        })
    }
}

impl Macro {
    /// `body` is what stands between the braces of the definition.
    pub fn parse(body: TokenStream) -> Option<Self> {
        let groups = body.into_iter().filter_map(|tree| match tree {
            TokenTree::Group(group) => Some(group.stream()),
            _ => None,
        });
        let groups: Vec<_> = groups.collect();
        let rule = |pair: &[TokenStream]| {
            Some((pieces(pair[0].clone(), true)?, pieces(pair.get(1)?.clone(), false)?))
        };
        groups.chunks(2).map(rule).collect::<Option<_>>().map(Self)
    }

    pub fn expand(&self, input: TokenStream, fuel: &Fuel) -> Option<TokenStream> {
        let input = Vec::from_iter(input);
        let (bindings, template) = self.0.iter().find_map(|(matcher, template)| {
            let mut bindings = HashMap::new();
            (consume(matcher, &input, &mut bindings, fuel)? == input.len())
                .then_some((bindings, template))
        })?;
        let mut output = Vec::new();
        let bindings = bindings.iter().map(|(name, binding)| (*name, binding)).collect();
        transcribe(template, &bindings, &mut output, fuel)?;
        Some(TokenStream::from_iter(output))
    }
}

/// The text and the length of the token that `trees` start with. A group has no text.
fn token(trees: &[TokenTree]) -> Option<(String, usize)> {
    let mut signs = String::new();
    for tree in trees.iter().take(3) {
        match tree {
            TokenTree::Punct(sign) => {
                signs.push(sign.as_char());
                if sign.spacing() == Spacing::Alone {
                    break;
                }
            }
            TokenTree::Ident(name) if signs == "'" => return Some((format!("'{name}"), 2)),
            _ if !signs.is_empty() => break,
            TokenTree::Group(_) => return Some((String::new(), 1)),
            other => return Some((other.to_string(), 1)),
        }
    }
    let length = OPERATORS.iter().find(|it| signs.starts_with(**it)).map_or(1, |it| it.len());
    Some((signs.get(..length)?.to_owned(), length))
}

/// The same, so that its last sign cannot join whatever comes to follow it.
fn detached(trees: &[TokenTree]) -> Vec<TokenTree> {
    let mut trees = trees.to_vec();
    if let Some(TokenTree::Punct(sign)) = trees.last_mut() {
        *sign = Punct::new(sign.as_char(), Spacing::Alone);
    }
    trees
}

fn pieces(stream: TokenStream, is_matcher: bool) -> Option<Vec<Piece>> {
    let trees = Vec::from_iter(stream);
    let (mut found, mut rest) = (Vec::new(), &trees[..]);
    while let Some((text, length)) = token(rest) {
        let (piece, length) = match (text.as_str(), rest) {
            ("$", [_, TokenTree::Ident(name), ..]) if name == "crate" => {
                let name = Ident::new("crate", Span::call_site());
                (Piece::Token(vec![name.into()], "crate".to_owned()), 2)
            }
            ("$", [_, TokenTree::Ident(name), _, TokenTree::Ident(kind), ..])
                if is_matcher && kind != "stmt" =>
            {
                (Piece::Variable(name.to_string(), kind.to_string()), 4)
            }
            ("$", [_, TokenTree::Ident(name), ..]) if !is_matcher => {
                (Piece::Variable(name.to_string(), String::new()), 2)
            }
            ("$", [_, TokenTree::Group(group), after @ ..]) => {
                let operator = |at: usize| match after.get(at)? {
                    TokenTree::Punct(sign) => Some(sign.as_char()).filter(|it| "*+?".contains(*it)),
                    _ => None,
                };
                let separator = match operator(0) {
                    Some(_) if operator(1).is_none() => 0,
                    Some(_) => 1,
                    None => token(after)?.1,
                };
                let (operator, body) = (operator(separator)?, pieces(group.stream(), is_matcher)?);
                (
                    Piece::Repetition { body, separator: detached(&after[..separator]), operator },
                    3 + separator,
                )
            }
            ("$", _) => return None,
            (_, [TokenTree::Group(group), ..]) => {
                (Piece::Group(group.delimiter(), pieces(group.stream(), is_matcher)?), 1)
            }
            _ => (Piece::Token(detached(&rest[..length]), text), length),
        };
        found.push(piece);
        rest = &rest[length..];
    }
    Some(found)
}

fn variables(pieces: &[Piece]) -> Vec<&str> {
    let each = pieces.iter().flat_map(|piece| match piece {
        Piece::Token(..) => Vec::new(),
        Piece::Variable(name, _) => vec![name.as_str()],
        Piece::Group(_, body) | Piece::Repetition { body, .. } => variables(body),
    });
    each.collect()
}

/// Matches the start of `input`, and gives the length of that.
fn consume<'a>(
    matcher: &'a [Piece],
    input: &[TokenTree],
    bindings: &mut HashMap<&'a str, Binding>,
    fuel: &Fuel,
) -> Option<usize> {
    let mut at = 0;
    for piece in matcher {
        fuel.burn(1)?;
        let rest = &input[at..];
        at += match piece {
            Piece::Token(_, wanted) => token(rest).filter(|(text, _)| text == wanted)?.1,
            Piece::Group(delimiter, body) => {
                let TokenTree::Group(group) = rest.first()? else { return None };
                let inner =
                    Vec::from_iter((group.delimiter() == *delimiter).then(|| group.stream())?);
                (consume(body, &inner, bindings, fuel)? == inner.len()).then_some(1)?
            }
            Piece::Variable(name, kind) => {
                let length = fragment(kind, rest, fuel)?;
                let mut trees = detached(&rest[..length]);
                // Another macro takes such a fragment only whole.
                if !matches!(kind.as_str(), "ident" | "lifetime" | "tt") {
                    trees = vec![Group::new(Delimiter::None, trees.into_iter().collect()).into()];
                }
                bindings.insert(name, Binding::One(trees));
                length
            }
            Piece::Repetition { body, separator, operator } => {
                let (mut rounds, mut length) = (Vec::new(), 0);
                while length < rest.len() && (*operator != '?' || rounds.is_empty()) {
                    let mut start = length;
                    if let Some(separator) = token(separator).filter(|_| !rounds.is_empty()) {
                        if token(&rest[start..]).as_ref() != Some(&separator) {
                            break;
                        }
                        start += separator.1;
                    }
                    let mut round = HashMap::new();
                    let Some(taken @ 1..) = consume(body, &rest[start..], &mut round, fuel) else {
                        break;
                    };
                    length = start + taken;
                    rounds.push(round);
                }
                for name in variables(body) {
                    let each = rounds.iter_mut().filter_map(|round| round.remove(name));
                    bindings.insert(name, Binding::Many(each.collect()));
                }
                (*operator != '+' || !rounds.is_empty()).then_some(length)?
            }
        };
    }
    Some(at)
}

/// The length of the fragment of that `kind` which `input` starts with.
fn fragment(kind: &str, input: &[TokenTree], fuel: &Fuel) -> Option<usize> {
    let parse: fn(ParseStream) -> syn::Result<()> = match kind {
        "tt" => return Some(token(input)?.1),
        "ident" => {
            return matches!(input.first()?, TokenTree::Ident(name) if name != "_").then_some(1);
        }
        "lifetime" => skip::<syn::Lifetime>,
        "literal" => skip::<syn::Lit>,
        "block" => skip::<syn::Block>,
        "ty" => skip::<syn::Type>,
        "expr" | "expr_2021" => skip::<syn::Expr>,
        "path" => skip::<syn::TypePath>,
        "pat" => |input| syn::Pat::parse_multi_with_leading_vert(input).map(drop),
        "pat_param" => |input| syn::Pat::parse_single(input).map(drop),
        "item" => skip::<syn::Item>,
        "meta" => skip::<syn::Meta>,
        "vis" => skip::<syn::Visibility>,
        _ => return None,
    };
    // No fragment goes on past a semicolon.
    let end = input.iter().position(|it| matches!(it, TokenTree::Punct(it) if it.as_char() == ';'));
    let input = &input[..end.map_or(input.len(), |end| end + 1)];
    fuel.burn(input.len())?;
    let rest = |input: ParseStream| parse(input).and_then(|()| input.parse::<TokenStream>());
    input.len().checked_sub(rest.parse2(input.iter().cloned().collect()).ok()?.into_iter().count())
}

fn skip<T: Parse>(input: ParseStream) -> syn::Result<()> {
    input.parse::<T>().map(drop)
}

fn transcribe(
    template: &[Piece],
    bindings: &HashMap<&str, &Binding>,
    output: &mut Vec<TokenTree>,
    fuel: &Fuel,
) -> Option<()> {
    for piece in template {
        fuel.burn(1)?;
        match piece {
            Piece::Token(trees, _) => output.extend(trees.iter().cloned()),
            Piece::Group(delimiter, body) => {
                let mut inner = Vec::new();
                transcribe(body, bindings, &mut inner, fuel)?;
                output.push(Group::new(*delimiter, inner.into_iter().collect()).into());
            }
            Piece::Variable(name, _) => {
                let Binding::One(trees) = bindings.get(name.as_str())? else { return None };
                fuel.burn_for(trees.iter().cloned().collect())?;
                output.extend(trees.iter().cloned());
            }
            Piece::Repetition { body, separator, .. } => {
                let lists =
                    variables(body).into_iter().filter_map(|name| match bindings.get(name)? {
                        Binding::Many(list) => Some((name, list)),
                        Binding::One(_) => None,
                    });
                let lists: Vec<_> = lists.collect();
                for round in 0..lists.first()?.1.len() {
                    if round > 0 {
                        output.extend(separator.iter().cloned());
                    }
                    let mut inner = bindings.clone();
                    for (name, list) in &lists {
                        inner.insert(name, list.get(round)?);
                    }
                    transcribe(body, &inner, output, fuel)?;
                }
            }
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(rules: &str, input: &str) -> Option<String> {
        let fuel = Fuel(Cell::new(10_000));
        let output = Macro::parse(rules.parse().unwrap())?.expand(input.parse().unwrap(), &fuel)?;
        Some(output.to_string().replace(' ', ""))
    }

    #[test]
    fn the_first_rule_that_matches_all_of_the_input_is_used() {
        let rules = "($a:ident) => { one }; ($a:tt => $b:ty) => { $crate::two($b) }; ($($a:tt)*) => { $([$a])* }";
        assert_eq!(expanded(rules, "x").unwrap(), "one");
        assert_eq!(expanded(rules, "'a => Map<u8, u8>").unwrap(), "crate::two(Map<u8,u8>)");
        assert_eq!(expanded(rules, "x <<= 'a").unwrap(), "[x][<<=]['a]");
    }

    #[test]
    fn repetitions_nest_and_keep_their_separators() {
        let rules = "($($name:ident: $($n:literal)+),* $(,)?) => { $($name = $($name * $n)++);* }";
        assert_eq!(expanded(rules, "a: 1 2, b: -3,").unwrap(), "a=a*1+a*2;b=b*-3");
        assert_eq!(expanded(rules, "a:"), None);
    }

    #[test]
    fn any_rule_ends_without_a_panic() {
        let words = [
            "$a",
            "$b:tt",
            "$a:ty",
            "$($a)*",
            "$($b:tt)*",
            "$()*",
            "$(",
            ")",
            "+",
            ",",
            "$",
            "x",
            "'a",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut expansions = 0;
        for _ in 0..3000 {
            let [matcher, template, input] = [(); 3].map(|()| {
                let count = random.usize(..3);
                Vec::from_iter((0..count).map(|_| random.choice(words).unwrap())).join(" ")
            });
            if [&matcher, &template, &input].iter().all(|it| it.parse::<TokenStream>().is_ok()) {
                expansions +=
                    expanded(&format!("({matcher}) => {{ {template} }}"), &input).iter().len();
            }
        }
        assert!(expansions > 100);
    }
}
