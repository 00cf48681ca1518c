//! A text as a tree of the parts that can be dropped one by one.

use std::collections::HashMap;
use std::ops::Range;

use syn::{ImplItem, Item, ItemImpl, ItemUse, TraitItem, Visibility};

use crate::rust::outline::{Import, heading, imports};
use crate::rust::source::{Source, bytes, name};

/// An index into [`Tree::nodes`].
pub type Id = usize;

pub const ROOT: Id = 0;

/// Which of the root's items may be dropped, or parts of them.
#[derive(Clone, Copy)]
pub enum Prunable<'a> {
    All,
    Modules(&'a [String]),
}

#[derive(Clone, Copy)]
pub enum Member<'a> {
    OfImpl(&'a ItemImpl, &'a ImplItem),
    OfTrait(&'a TraitItem),
}

pub enum Shape<'a> {
    Module,
    Import(&'a ItemUse, Import),
    /// An `impl` of no trait. It stays only for the sake of its members.
    InherentImpl,
    Member(Member<'a>),
    Item(&'a Item),
}

pub struct Node<'a> {
    pub shape: Shape<'a>,
    pub name: Option<String>,
    /// For what a macro writes, those of the call.
    pub bytes: Range<usize>,
    /// The root is its own parent.
    pub parent: Id,
    pub children: Vec<Id>,
    pub is_private: bool,
    /// Part of the solution's own file, which stays as written.
    pub is_fixed: bool,
    /// The macro call that writes it. It is not in the text, and stays or goes with that call.
    pub writer: Option<Id>,
}

impl<'a> Node<'a> {
    /// The macro that it calls, if that is all it is.
    pub fn call(&self) -> Option<&'a syn::Macro> {
        match self.shape {
            Shape::Item(Item::Macro(item)) if item.ident.is_none() => Some(&item.mac),
            Shape::Member(Member::OfImpl(_, ImplItem::Macro(member))) => Some(&member.mac),
            _ => None,
        }
    }
}

pub struct Tree<'a> {
    pub nodes: Vec<Node<'a>>,
    by_name: HashMap<String, Vec<Id>>,
    /// By module.
    globs: HashMap<Id, Vec<Id>>,
}

impl<'a> Tree<'a> {
    pub fn of(source: &'a Source, prunable: Prunable) -> Self {
        let root = Node {
            shape: Shape::Module,
            name: None,
            bytes: source.all(),
            parent: ROOT,
            children: Vec::new(),
            is_private: false,
            is_fixed: true,
            writer: None,
        };
        let mut tree = Self { nodes: vec![root], by_name: HashMap::new(), globs: HashMap::new() };
        for item in &source.file.items {
            let first = tree.nodes.len();
            tree.add_item(item, ROOT, None);
            let is_prunable = match prunable {
                Prunable::All => true,
                Prunable::Modules(names) => {
                    matches!(item, Item::Mod(it) if names.contains(&name(&it.ident)))
                }
            };
            for node in &mut tree.nodes[first..] {
                node.is_fixed = !is_prunable;
            }
        }
        tree
    }

    pub fn children(&self, parent: Id) -> impl Iterator<Item = (Id, &Node<'a>)> {
        self.each(Some(&self.nodes[parent].children))
    }

    /// The items and imports of any module that are called `name`.
    pub fn named(&self, name: &str) -> impl Iterator<Item = (Id, &Node<'a>)> {
        self.each(self.by_name.get(name))
    }

    pub fn globs(&self, module: Id) -> impl Iterator<Item = (Id, &Node<'a>)> {
        self.each(self.globs.get(&module))
    }

    fn each<'t>(&'t self, ids: Option<&'t Vec<Id>>) -> impl Iterator<Item = (Id, &'t Node<'a>)> {
        ids.into_iter().flatten().map(|&id| (id, &self.nodes[id]))
    }

    /// The module that node `id` stands in.
    pub fn module_of(&self, id: Id) -> Id {
        let parent = self.nodes[id].parent;
        if matches!(self.nodes[parent].shape, Shape::Module) {
            parent
        } else {
            self.module_of(parent)
        }
    }

    fn add(
        &mut self,
        shape: Shape<'a>,
        name: Option<String>,
        own: impl FnOnce() -> Range<usize>,
        parent: Id,
        writer: Option<Id>,
    ) -> Id {
        let id = self.nodes.len();
        match (&shape, &name) {
            (Shape::Member(_), _) => {}
            (Shape::Import(..), None) => self.globs.entry(parent).or_default().push(id),
            (_, name) => {
                name.iter().for_each(|it| self.by_name.entry(it.clone()).or_default().push(id))
            }
        }
        let bytes = writer.map_or_else(own, |call| self.nodes[call].bytes.clone());
        self.nodes[parent].children.push(id);
        let (children, is_private, is_fixed) = (Vec::new(), false, false);
        self.nodes.push(Node {
            shape,
            name,
            bytes,
            parent,
            children,
            is_private,
            is_fixed,
            writer,
        });
        id
    }

    pub fn add_item(&mut self, item: &'a Item, parent: Id, writer: Option<Id>) {
        let (_, visibility, ident) = heading(item);
        let is_private = matches!(visibility, Some(Visibility::Inherited));
        let shape = match item {
            Item::Use(item) => {
                for import in imports(item) {
                    let (name, bytes) = (import.binding.clone(), import.bytes.clone());
                    let id = self.add(Shape::Import(item, import), name, || bytes, parent, writer);
                    self.nodes[id].is_private = is_private;
                }
                return;
            }
            Item::Impl(block) if block.trait_.is_none() => Shape::InherentImpl,
            Item::Mod(_) => Shape::Module,
            _ => Shape::Item(item),
        };
        let id = self.add(shape, ident.map(name), || bytes(item), parent, writer);
        self.nodes[id].is_private = is_private;
        match item {
            Item::Impl(block) if block.trait_.is_none() => {
                block
                    .items
                    .iter()
                    .for_each(|it| self.add_member(Member::OfImpl(block, it), id, writer));
            }
            Item::Trait(item) if writer.is_none() => {
                item.items.iter().for_each(|it| self.add_member(Member::OfTrait(it), id, None));
            }
            Item::Mod(module) => {
                let items = module.content.iter().flat_map(|(_, items)| items);
                items.for_each(|item| self.add_item(item, id, writer));
            }
            _ => {}
        }
    }

    pub fn add_member(&mut self, member: Member<'a>, parent: Id, writer: Option<Id>) {
        let (ident, visibility) = match member {
            Member::OfImpl(_, ImplItem::Const(it)) => (Some(&it.ident), Some(&it.vis)),
            Member::OfImpl(_, ImplItem::Fn(it)) => (Some(&it.sig.ident), Some(&it.vis)),
            Member::OfTrait(TraitItem::Const(it)) => (Some(&it.ident), None),
            Member::OfTrait(TraitItem::Fn(it)) => (Some(&it.sig.ident), None),
            _ => (None, None),
        };
        let own = || match member {
            Member::OfImpl(_, it) => bytes(it),
            Member::OfTrait(it) => bytes(it),
        };
        let id = self.add(Shape::Member(member), ident.map(name), own, parent, writer);
        let is_inherent = matches!(self.nodes[parent].shape, Shape::InherentImpl);
        self.nodes[id].is_private =
            is_inherent && matches!(visibility, Some(Visibility::Inherited));
    }
}
