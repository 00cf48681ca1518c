//! The outline of a parsed text: its modules, what they declare and what they import.

use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Attribute, Item, ItemUse, UseTree};

use super::edit::Edits;
use super::source::{Source, bytes, name};

pub struct Module<'a> {
    /// The bytes between the braces; for the root, the whole text.
    pub body: Range<usize>,
    pub items: &'a [Item],
}

impl Module<'_> {
    /// Whether the module declares a module, type or trait called `wanted`.
    pub fn declares(&self, wanted: &str) -> bool {
        let is_type = |item: &&Item| {
            !matches!(item, Item::Const(_) | Item::Fn(_) | Item::Static(_) | Item::Macro(_))
        };
        let mut names = self.items.iter().filter(is_type).filter_map(|item| heading(item).2);
        names.any(|ident| name(ident) == wanted)
    }

    /// Whether a `use` of the module brings in the name `wanted`.
    pub fn imports(&self, wanted: &str) -> bool {
        self.imported_as(wanted).next().is_some()
    }

    /// The imports of the module that bring in the name `wanted`.
    pub fn imported_as(&self, wanted: &str) -> impl Iterator<Item = Import> {
        let all = self.items.iter().flat_map(|item| match item {
            Item::Use(item) => imports(item),
            _ => Vec::new(),
        });
        all.filter(move |import| import.binds(wanted))
    }
}

pub struct Outline<'a> {
    /// The root first, and each module before those inside it.
    pub modules: Vec<Module<'a>>,
    /// Every `use`, those in functions too.
    pub uses: Vec<&'a ItemUse>,
    pub extern_crates: Vec<&'a syn::ItemExternCrate>,
    pub foreign_blocks: Vec<&'a syn::ItemForeignMod>,
    pub attributes: Vec<&'a Attribute>,
}

impl<'a> Outline<'a> {
    pub fn of(source: &'a Source) -> Self {
        let root = Module { body: source.all(), items: &source.file.items };
        let mut outline = Self {
            modules: vec![root],
            uses: Vec::new(),
            extern_crates: Vec::new(),
            foreign_blocks: Vec::new(),
            attributes: Vec::new(),
        };
        outline.visit_file(&source.file);
        outline
    }

    /// The index of the innermost module around byte `at`. The root is 0.
    pub fn module_at(&self, at: usize) -> usize {
        let mut modules = self.modules.iter();
        modules.rposition(|it| it.body.contains(&at)).unwrap_or(0)
    }
}

impl<'a> Visit<'a> for Outline<'a> {
    fn visit_item(&mut self, item: &'a Item) {
        match item {
            Item::Use(item) => self.uses.push(item),
            Item::ExternCrate(item) => self.extern_crates.push(item),
            Item::ForeignMod(item) => self.foreign_blocks.push(item),
            Item::Mod(module) => {
                if let Some((braces, items)) = &module.content {
                    let outer = braces.span.join().byte_range();
                    let body = outer.start + 1..outer.end - 1;
                    self.modules.push(Module { body, items });
                }
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_attribute(&mut self, attribute: &'a Attribute) {
        self.attributes.push(attribute);
    }
}

/// One leaf of a `use`: `use a::{b, c::*}` has two.
pub struct Import {
    pub path: Vec<String>,
    /// The name that it brings in. A glob has none.
    pub binding: Option<String>,
    /// The leaf alone, without the path that leads to it.
    pub bytes: Range<usize>,
    /// Where the first segment of its path starts.
    pub path_start: usize,
}

impl Import {
    pub fn binds(&self, wanted: &str) -> bool {
        self.binding.as_deref() == Some(wanted)
    }
}

pub fn imports(item: &ItemUse) -> Vec<Import> {
    let mut found = Vec::new();
    collect_imports(&item.tree, Vec::new(), None, &mut found);
    found
}

fn collect_imports(
    tree: &UseTree,
    mut path: Vec<String>,
    start: Option<usize>,
    found: &mut Vec<Import>,
) {
    let path_start = start.unwrap_or_else(|| bytes(tree).start);
    let (last, rename) = match tree {
        UseTree::Path(step) => {
            path.push(name(&step.ident));
            return collect_imports(&step.tree, path, Some(path_start), found);
        }
        UseTree::Group(group) => {
            for tree in &group.items {
                collect_imports(tree, path.clone(), start, found);
            }
            return;
        }
        UseTree::Name(leaf) => (Some(&leaf.ident), None),
        UseTree::Rename(leaf) => (Some(&leaf.ident), Some(name(&leaf.rename))),
        UseTree::Glob(_) => (None, None),
    };
    path.extend(last.filter(|last| *last != "self").map(name));
    found.push(Import {
        binding: last.and_then(|_| rename.or_else(|| path.last().cloned())),
        path,
        bytes: bytes(tree),
        path_start,
    });
}

/// Removes from `item` the leaves whose bytes are in `unwanted`, and the item if none is left.
pub fn remove_imports(item: &ItemUse, unwanted: &[Range<usize>], edits: &mut Edits) {
    if imports(item).iter().any(|it| unwanted.contains(&it.bytes)) {
        match tree_without(&item.tree, unwanted) {
            Some(tree) => edits.replace(bytes(&item.tree), tree),
            None => edits.remove_item(bytes(item)),
        }
    }
}

/// The text of `tree` without the leaves whose bytes are in `unwanted`, if any is left.
pub fn tree_without(tree: &UseTree, unwanted: &[Range<usize>]) -> Option<String> {
    Some(match tree {
        UseTree::Path(step) => format!("{}::{}", step.ident, tree_without(&step.tree, unwanted)?),
        UseTree::Group(group) => {
            let trees = group.items.iter();
            let kept: Vec<_> = trees.filter_map(|it| tree_without(it, unwanted)).collect();
            match kept.as_slice() {
                [] => return None,
                [only] if !only.starts_with("self") => only.clone(),
                _ => format!("{{{}}}", kept.join(", ")),
            }
        }
        _ if unwanted.contains(&bytes(tree)) => return None,
        UseTree::Name(leaf) => leaf.ident.to_string(),
        UseTree::Rename(leaf) => format!("{} as {}", leaf.ident, leaf.rename),
        UseTree::Glob(_) => "*".to_owned(),
    })
}

/// The parts that most kinds of item have: attributes, a visibility and a name.
pub fn heading(item: &Item) -> (&[Attribute], Option<&syn::Visibility>, Option<&syn::Ident>) {
    match item {
        Item::Const(syn::ItemConst { attrs, vis, ident, .. })
        | Item::Enum(syn::ItemEnum { attrs, vis, ident, .. })
        | Item::Fn(syn::ItemFn { attrs, vis, sig: syn::Signature { ident, .. }, .. })
        | Item::Mod(syn::ItemMod { attrs, vis, ident, .. })
        | Item::Static(syn::ItemStatic { attrs, vis, ident, .. })
        | Item::Struct(syn::ItemStruct { attrs, vis, ident, .. })
        | Item::Trait(syn::ItemTrait { attrs, vis, ident, .. })
        | Item::Type(syn::ItemType { attrs, vis, ident, .. })
        | Item::Union(syn::ItemUnion { attrs, vis, ident, .. }) => {
            (attrs, Some(vis), Some(ident).filter(|it| *it != "_"))
        }
        Item::Macro(item) => (&item.attrs, None, item.ident.as_ref()),
        Item::Use(item) => (&item.attrs, Some(&item.vis), None),
        Item::ExternCrate(item) => (&item.attrs, None, None),
        Item::ForeignMod(item) => (&item.attrs, None, None),
        Item::Impl(item) => (&item.attrs, None, None),
        _ => (&[], None, None),
    }
}

pub fn attributes(item: &Item) -> &[Attribute] {
    heading(item).0
}

pub fn find_attribute<'a>(attributes: &'a [Attribute], wanted: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|it| it.path().is_ident(wanted))
}
