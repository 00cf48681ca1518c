//! Finds the macro that a call means, and adds to the tree what the calls among items write.

use std::cell::{Cell, OnceCell};
use std::collections::HashSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{ImplItem, Item};

use super::macro_rules::{Fuel, Macro};
use super::resolve::{Referent, resolve};
use super::tree::{Id, Member, Shape, Tree};
use crate::rust::depth;
use crate::rust::macros::{self, Definition};
use crate::rust::source::{Source, name};

/// Of calls that write calls. What lies deeper is judged by its words.
pub const DEEPEST_CALL: usize = 40;
const FUEL: usize = 4_000_000;

/// Owns what the calls write, a round for each depth.
pub struct Rounds([OnceCell<Vec<(Id, Written)>>; DEEPEST_CALL]);

enum Written {
    Items(Vec<Item>),
    Members(Vec<ImplItem>),
}

impl Rounds {
    pub fn new() -> Self {
        Self([const { OnceCell::new() }; DEEPEST_CALL])
    }
}

pub struct Macros<'a> {
    source: &'a Source,
    pub definitions: Vec<Definition>,
    parsed: Vec<OnceCell<Option<Macro>>>,
    fuel: Fuel,
}

impl<'a> Macros<'a> {
    pub fn of(source: &'a Source) -> Self {
        let definitions = macros::definitions(source);
        let parsed = definitions.iter().map(|_| OnceCell::new()).collect();
        Self { source, definitions, parsed, fuel: Fuel(Cell::new(FUEL)) }
    }

    /// Adds what the calls of `tree` write, and gives those of which that is known.
    pub fn grow<'t>(&self, tree: &mut Tree<'t>, rounds: &'t Rounds) -> HashSet<Id> {
        let (mut known, mut first) = (HashSet::new(), 0);
        for round in &rounds.0 {
            let written = |id: Id| {
                let node = &tree.nodes[id];
                let tokens = self.expand(node.call()?, id, tree)?;
                match tree.nodes[node.parent].shape {
                    Shape::Module => Some((id, Written::Items(list(tokens)?))),
                    _ => Some((id, Written::Members(list(tokens)?))),
                }
            };
            let round =
                round.get_or_init(|| (first..tree.nodes.len()).filter_map(written).collect());
            first = tree.nodes.len();
            for (call, written) in round {
                known.insert(*call);
                let (parent, writer) = (tree.nodes[*call].parent, Some(*call));
                match (written, &tree.nodes[*call].shape) {
                    (Written::Members(members), &Shape::Member(Member::OfImpl(block, _))) => {
                        members.iter().for_each(|it| {
                            tree.add_member(Member::OfImpl(block, it), parent, writer)
                        });
                    }
                    (Written::Items(items), _) => {
                        items.iter().for_each(|it| tree.add_item(it, parent, writer))
                    }
                    _ => {}
                }
            }
        }
        known
    }

    /// What `call`, which stands in node `id`, expands to, if that is certain.
    pub fn expand(&self, call: &syn::Macro, id: Id, tree: &Tree) -> Option<TokenStream> {
        let path: Vec<_> = call.path.segments.iter().map(|it| name(&it.ident)).collect();
        let last = path.last()?;
        if last == "thread_local" && !self.defines(last) {
            // Its argument is items already, but for the last semicolon.
            let mut trees = Vec::from_iter(call.tokens.clone());
            if trees.last()?.to_string() != ";" {
                trees.extend(";".parse::<TokenStream>().ok()?);
            }
            return Some(trees.into_iter().collect());
        }
        let index = self.meant(&path, id, tree)?;
        let parsed = self.parsed[index].get_or_init(|| {
            let body = &self.definitions[index].body;
            Macro::parse(self.source.text[body.start + 1..body.end - 1].parse().ok()?)
        });
        let tokens = parsed.as_ref()?.expand(call.tokens.clone(), &self.fuel)?;
        depth::check(&tokens, "").ok()?;
        Some(without_wrapped_items(tokens))
    }

    pub fn defines(&self, name: &str) -> bool {
        self.definitions.iter().any(|it| it.name == name)
    }

    /// The index of the one definition that `path` can mean in node `id`.
    fn meant(&self, path: &[String], id: Id, tree: &Tree) -> Option<usize> {
        let (bytes, last) = (&tree.nodes[id].bytes, path.last()?);
        let is_macro = |id: Id| matches!(tree.nodes[id].shape, Shape::Item(Item::Macro(_)));
        if tree.named(last).any(|(id, node)| is_macro(id) && node.writer.is_some()) {
            return None;
        }
        let all = || self.definitions.iter().enumerate();
        // A function's own macro is in scope in only a part of the node.
        let mut in_scope = all().filter(|(_, it)| {
            path == [it.name.as_str()] && it.scope.start < bytes.end && bytes.start < it.scope.end
        });
        let index = match in_scope.next_back() {
            Some((_, it)) if it.scope.start > bytes.start && in_scope.next().is_some() => {
                return None;
            }
            Some((index, _)) => index,
            None => {
                let mut found = resolve(tree, tree.module_of(id), path);
                found.retain(|it| !matches!(it, Referent::Node(id) if !is_macro(*id)));
                let [Referent::Node(found)] = found[..] else { return None };
                let found = Some(&tree.nodes[found]).filter(|it| it.writer.is_none())?;
                all().find(|(_, it)| found.bytes.contains(&it.start))?.0
            }
        };
        (!self.definitions[index].has_condition).then_some(index)
    }
}

/// `$item` arrives in an invisible group, which only gets in the parser's way here.
fn without_wrapped_items(tokens: TokenStream) -> TokenStream {
    let unwrapped = tokens.into_iter().flat_map(|tree| match tree {
        TokenTree::Group(group)
            if group.delimiter() == Delimiter::None
                && syn::parse2::<Item>(group.stream()).is_ok() =>
        {
            without_wrapped_items(group.stream())
        }
        other => other.into(),
    });
    unwrapped.collect()
}

fn list<T: Parse>(tokens: TokenStream) -> Option<Vec<T>> {
    let all = |input: ParseStream| {
        std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect()
    };
    all.parse2(tokens).ok()
}
