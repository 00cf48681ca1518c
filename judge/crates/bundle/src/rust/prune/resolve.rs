//! Follows a path through modules and imports to the items that it may name.

use std::collections::HashSet;

use syn::Item;

use super::tree::{Id, Node, ROOT, Shape, Tree};
use crate::rust::outline::find_attribute;

/// Of imports or aliases that name each other. What lies beyond is unknown, and so is kept.
pub const LONGEST_CHAIN: usize = 64;

/// Imports that lead to each other can be followed in very many orders.
const MOST_IMPORTS: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Referent {
    Node(Id),
    /// Something in this module that a macro must have written.
    WrittenIn(Id),
    Variant,
    /// Something of another crate, or something that cannot be told.
    Unknown,
}

/// What `path` may name in `module`. Namespaces and `#[cfg]` can give it several meanings.
pub fn resolve(tree: &Tree, module: Id, path: &[String]) -> Vec<Referent> {
    Resolver::run(tree, |it| it.path(module, path))
}

/// What the import at node `id` may name.
pub fn resolve_import(tree: &Tree, id: Id) -> Vec<Referent> {
    Resolver::run(tree, |it| it.node(id))
}

struct Resolver<'a> {
    tree: &'a Tree<'a>,
    /// The imports being followed, which cannot help to resolve themselves.
    following: Vec<Id>,
    /// The modules whose globs have been searched for a name. Globs often form circles.
    searched: HashSet<(Id, String)>,
    imports_followed: usize,
}

impl<'a> Resolver<'a> {
    fn run(tree: &'a Tree<'a>, search: impl FnOnce(&mut Self) -> Vec<Referent>) -> Vec<Referent> {
        let mut resolver =
            Self { tree, following: Vec::new(), searched: HashSet::new(), imports_followed: 0 };
        let found = search(&mut resolver);
        if resolver.imports_followed > MOST_IMPORTS { vec![Referent::Unknown] } else { found }
    }

    fn path(&mut self, module: Id, path: &[String]) -> Vec<Referent> {
        let mut targets = vec![Referent::Node(module)];
        for (position, segment) in path.iter().enumerate() {
            let mut next = Vec::new();
            for target in targets {
                next.extend(match target {
                    Referent::Node(id) => self.step(id, segment, position == 0),
                    _ => vec![Referent::Unknown],
                });
            }
            next.sort();
            next.dedup();
            targets = next;
        }
        if targets.is_empty() {
            targets.push(Referent::Unknown);
        }
        targets
    }

    fn step(&mut self, from: Id, segment: &str, is_first: bool) -> Vec<Referent> {
        let node = &self.tree.nodes[from];
        match (&node.shape, segment) {
            (Shape::Module, "crate") => vec![Referent::Node(ROOT)],
            (Shape::Module, "self") => vec![Referent::Node(from)],
            (Shape::Module, "super") => vec![Referent::Node(node.parent)],
            (Shape::Module, name) => {
                let found = self.lookup(from, name, from);
                if !found.is_empty() {
                    found
                } else if is_first || self.tree.globs(from).next().is_some() {
                    vec![Referent::Unknown]
                } else {
                    vec![Referent::WrittenIn(from)]
                }
            }
            // A function or a macro may share its name with a module, but no path goes through it.
            (Shape::Item(Item::Fn(_) | Item::Macro(_)), _) => Vec::new(),
            (Shape::Item(Item::Enum(_)), _) => vec![Referent::Variant],
            _ => vec![Referent::Unknown],
        }
    }

    /// What `name` means in `module`, as far as `viewer` may see it.
    fn lookup(&mut self, module: Id, name: &str, viewer: Id) -> Vec<Referent> {
        let tree = self.tree;
        let sees_private = tree.nodes[module].bytes.start <= tree.nodes[viewer].bytes.start
            && tree.nodes[viewer].bytes.end <= tree.nodes[module].bytes.end;
        let is_visible = |(_, node): &(Id, &Node)| sees_private || !node.is_private;
        let is_here = |(_, node): &(Id, &Node)| match node.shape {
            Shape::Item(Item::Macro(it)) if find_attribute(&it.attrs, "macro_export").is_some() => {
                module == ROOT
            }
            _ => node.parent == module,
        };

        let named = tree.named(name).filter(is_here).filter(is_visible);
        let mut found: Vec<_> = named.flat_map(|(id, _)| self.node(id)).collect();
        if found.is_empty() && self.searched.insert((module, name.to_owned())) {
            for (glob, _) in tree.globs(module).filter(is_visible) {
                for target in self.node(glob) {
                    if let Referent::Node(inner) = target {
                        found.extend(self.lookup(inner, name, module));
                    }
                }
            }
        }
        found
    }

    /// The node itself or, if it is an import, what that names.
    fn node(&mut self, id: Id) -> Vec<Referent> {
        let node = &self.tree.nodes[id];
        match &node.shape {
            Shape::Import(item, _) if item.leading_colon.is_some() => vec![Referent::Unknown],
            Shape::Import(..) if self.following.len() > LONGEST_CHAIN => vec![Referent::Unknown],
            Shape::Import(..) if self.imports_followed > MOST_IMPORTS => Vec::new(),
            Shape::Import(..) if self.following.contains(&id) => Vec::new(),
            Shape::Import(_, import) => {
                self.imports_followed += 1;
                self.following.push(id);
                let targets = self.path(node.parent, &import.path);
                self.following.pop();
                targets
            }
            _ => vec![Referent::Node(id)],
        }
    }
}
