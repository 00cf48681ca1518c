//! The bundle as a tree of the parts that can be dropped one by one.

use std::ops::Range;

use syn::{ImplItem, Item, ItemImpl, ItemUse, Visibility};

use crate::outline::{Import, heading, imports};
use crate::source::{Source, bytes, name};

/// An index into [`Tree::nodes`].
pub type Id = usize;

pub const ROOT: Id = 0;

pub enum Shape<'a> {
    Module,
    Import(&'a ItemUse, Import),
    /// An `impl` of no trait. Its members are nodes of their own.
    InherentImpl(&'a ItemImpl),
    Member(&'a ItemImpl, &'a ImplItem),
    /// Any other item. It stays or goes whole.
    Item(&'a Item),
}

pub struct Node<'a> {
    pub shape: Shape<'a>,
    pub name: Option<String>,
    pub bytes: Range<usize>,
    /// The root is its own parent.
    pub parent: Id,
    pub children: Vec<Id>,
    pub is_private: bool,
    /// Part of the solution's own file, which stays as written.
    pub is_fixed: bool,
}

impl<'a> Node<'a> {
    fn new(shape: Shape<'a>, name: Option<String>, bytes: Range<usize>, parent: Id) -> Self {
        let children = Vec::new();
        Self { shape, name, bytes, parent, children, is_private: false, is_fixed: false }
    }
}

pub struct Tree<'a> {
    pub nodes: Vec<Node<'a>>,
}

impl<'a> Tree<'a> {
    /// The tree of `source`, in which only the root's `prunable` modules are not fixed.
    pub fn of(source: &'a Source, prunable: &[String]) -> Self {
        let root = Node { is_fixed: true, ..Node::new(Shape::Module, None, source.all(), ROOT) };
        let mut tree = Self { nodes: vec![root] };
        for item in &source.file.items {
            let first = tree.nodes.len();
            tree.add_item(item, ROOT);
            let is_prunable = matches!(item, Item::Mod(it) if prunable.contains(&name(&it.ident)));
            for node in &mut tree.nodes[first..] {
                node.is_fixed = !is_prunable;
            }
        }
        tree
    }

    pub fn children(&self, parent: Id) -> impl Iterator<Item = (Id, &Node<'a>)> {
        let ids = self.nodes[parent].children.iter();
        ids.map(|&id| (id, &self.nodes[id]))
    }

    fn add_item(&mut self, item: &'a Item, parent: Id) {
        let (_, visibility, ident) = heading(item);
        let is_private = matches!(visibility, Some(Visibility::Inherited));
        let mut add = |shape, name, bytes, parent: Id| {
            let id = self.nodes.len();
            self.nodes[parent].children.push(id);
            self.nodes.push(Node { is_private, ..Node::new(shape, name, bytes, parent) });
            id
        };
        match item {
            Item::Use(item) => {
                for import in imports(item) {
                    let (name, bytes) = (import.binding.clone(), import.bytes.clone());
                    add(Shape::Import(item, import), name, bytes, parent);
                }
            }
            Item::Impl(block) if block.trait_.is_none() => {
                let id = add(Shape::InherentImpl(block), None, bytes(item), parent);
                for member in &block.items {
                    let name = match member {
                        ImplItem::Const(constant) => Some(name(&constant.ident)),
                        ImplItem::Fn(method) => Some(name(&method.sig.ident)),
                        _ => None,
                    };
                    add(Shape::Member(block, member), name, bytes(member), id);
                }
            }
            Item::Mod(module) => {
                let id = add(Shape::Module, ident.map(name), bytes(item), parent);
                for item in module.content.iter().flat_map(|(_, items)| items) {
                    self.add_item(item, id);
                }
            }
            _ => drop(add(Shape::Item(item), ident.map(name), bytes(item), parent)),
        }
    }
}
