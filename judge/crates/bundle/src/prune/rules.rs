//! For each node of the tree, the condition under which it must stay.

use std::collections::BTreeSet;
use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Generics, Item, ItemImpl, TraitItem};

use super::expansion::{Expansion, LINKED};
use super::mentions::{Mention, Mentions};
use super::resolve::{LONGEST_CHAIN, Referent, is_glob, resolve, resolve_import};
use super::tree::{Id, Shape, Tree};
use crate::macros::{self, Definition};
use crate::outline::{Import, attributes};
use crate::source::{Source, bytes, name};

/// A node stays when all of `needs` stay and one of `names` is mentioned, or when one of
/// `follows` stays.
#[derive(Default)]
pub struct Rule {
    /// `None` for a node that only follows.
    needs: Option<Vec<Id>>,
    /// If there are none, `needs` is enough.
    names: Vec<(String, Mention)>,
    follows: Vec<Id>,
}

impl Rule {
    pub fn holds(&self, kept: &[bool], mentions: &Mentions) -> bool {
        let is_mentioned = |(name, least): &(String, Mention)| mentions.has(name, *least);
        let is_wanted = self.names.is_empty() || self.names.iter().any(is_mentioned);
        let is_possible = |needs: &Vec<Id>| needs.iter().all(|&id| kept[id]);
        is_wanted && self.needs.as_ref().is_some_and(is_possible)
            || self.follows.iter().any(|&id| kept[id])
    }

    fn new(needs: Vec<Id>, names: impl IntoIterator<Item = (String, Mention)>) -> Self {
        Self { needs: Some(needs), names: names.into_iter().collect(), follows: Vec::new() }
    }

    fn always() -> Self {
        Self::new(Vec::new(), [])
    }
}

pub fn of(source: &Source, tree: &Tree) -> Vec<Rule> {
    let writer = Writer { source, tree, macros: macros::definitions(source) };
    (0..tree.nodes.len()).map(|id| writer.rule(id)).collect()
}

struct Writer<'a> {
    source: &'a Source,
    tree: &'a Tree<'a>,
    macros: Vec<Definition>,
}

impl Writer<'_> {
    fn rule(&self, id: Id) -> Rule {
        let node = &self.tree.nodes[id];
        let named = |least| node.name.clone().map(|name| (name, least));
        let mut nested = Nested::default();
        let mut module = node.parent;
        let mut rule = match &node.shape {
            _ if node.is_fixed => Rule::always(),
            Shape::Module => Rule::new(vec![module], named(Mention::Module)),
            Shape::Import(_, import) => Rule::new(vec![module], self.import_names(id, import)),
            Shape::InherentImpl(_) => Rule::default(),
            Shape::Member(block, member) => {
                module = self.tree.nodes[module].parent;
                nested.visit_impl_item(member);
                Rule::new(self.impl_needs(block, module), named(Mention::Member))
            }
            Shape::Item(item) => {
                match item {
                    Item::Impl(block) => visit::visit_item_impl(&mut nested, block),
                    _ => nested.visit_item(item),
                }
                match item {
                    _ if self.is_linked(item) => Rule::always(),
                    Item::Impl(block) => Rule::new(self.impl_needs(block, module), []),
                    Item::Macro(call) if call.ident.is_none() => {
                        self.call_rule(bytes(&call.mac), module)
                    }
                    // A macro's bare name reaches beyond its module.
                    Item::Macro(_) => Rule::new(Vec::new(), named(Mention::Item)),
                    Item::Trait(item) => {
                        Rule::new(vec![module], trait_names(item, &name(&item.ident)))
                    }
                    _ => Rule::new(vec![module], named(Mention::Item)),
                }
            }
        };
        // An `impl` inside a function counts although the function is never called.
        for header in &nested.impl_headers {
            rule.follows.extend(self.types_in(header, module));
        }
        for call in nested.calls {
            let expansion = self.expansion(call);
            if expansion.has_impl {
                let texts = expansion.texts.iter();
                rule.follows.extend(texts.flat_map(|it| self.types_in(it, module)));
            }
        }
        rule
    }

    fn is_linked(&self, item: &Item) -> bool {
        let attributes = attributes(item).iter();
        let mut words = attributes.flat_map(|it| self.source.idents(&bytes(it)));
        words.any(|(_, word)| LINKED.contains(&word))
    }

    /// The names that keep an import. A trait is used without being named, so its methods count,
    /// and an import that might be a trait with unknown methods always stays.
    fn import_names(&self, id: Id, import: &Import) -> Vec<(String, Mention)> {
        let (Some(binding), Some(last)) = (&import.binding, import.path.last()) else {
            return Vec::new();
        };
        let mut names = vec![(binding.clone(), Mention::Item)];
        for target in resolve_import(self.tree, id) {
            let more = match target {
                Referent::Node(id) => match self.tree.nodes[id].shape {
                    Shape::Item(Item::Trait(item)) => trait_names(item, binding),
                    _ => continue,
                },
                _ if last.starts_with(char::is_uppercase) || binding == "_" => Vec::new(),
                _ => continue,
            };
            if more.is_empty() {
                return more;
            }
            names.extend(more);
        }
        names
    }

    /// The types and traits of the bundle without which `block` cannot apply.
    fn impl_needs(&self, block: &ItemImpl, module: Id) -> Vec<Id> {
        let mut paths = Paths::outside(&block.generics);
        paths.visit_type(&block.self_ty);
        if let Some((path, _)) = &block.trait_ {
            paths.visit_path(path);
        }
        self.path_needs(&paths.found, module, &[])
    }

    /// The types and traits that `paths` certainly name, seen through any alias not in `open`.
    fn path_needs(&self, paths: &[Vec<String>], module: Id, open: &[Id]) -> Vec<Id> {
        let mut needs = Vec::new();
        for path in BTreeSet::from_iter(paths) {
            match resolve(self.tree, module, path)[..] {
                [Referent::WrittenIn(id)] => needs.push(id),
                [Referent::Node(id)] => match self.tree.nodes[id].shape {
                    Shape::Item(Item::Type(alias))
                        if !open.contains(&id) && open.len() < LONGEST_CHAIN =>
                    {
                        let mut paths = Paths::outside(&alias.generics);
                        paths.visit_type(&alias.ty);
                        let (module, open) = (self.tree.nodes[id].parent, [open, &[id]].concat());
                        needs.extend(self.path_needs(&paths.found, module, &open));
                    }
                    _ if self.is_type(id) => needs.push(id),
                    _ => {}
                },
                _ => {}
            }
        }
        needs
    }

    /// A macro call that stands for items. What it declares can be named only through its module,
    /// and each `impl` that it writes must, by the orphan rule, name a type or trait of the bundle.
    fn call_rule(&self, call: Range<usize>, module: Id) -> Rule {
        let expansion = self.expansion(call);
        if expansion.reaches_everywhere {
            return Rule::always();
        }
        let types = expansion.texts.iter().flat_map(|it| self.types_in(it, module));
        let follows = types.chain(expansion.declares.then_some(module)).collect();
        Rule { follows, ..Rule::default() }
    }

    fn expansion(&self, call: Range<usize>) -> Expansion {
        Expansion::of(self.source, call, |name| self.bodies_of(name))
    }

    /// The bodies of the macros that go by `name` anywhere, through a renaming import too.
    fn bodies_of(&self, name: &str) -> Vec<Range<usize>> {
        let mut names = vec![name];
        for node in &self.tree.nodes {
            if let Shape::Import(_, import) = &node.shape
                && import.binds(name)
            {
                names.extend(import.path.last().map(String::as_str));
            }
        }
        let definitions = self.macros.iter();
        let definitions = definitions.filter(|it| names.contains(&it.name.as_str()));
        definitions.map(|it| it.body.clone()).collect()
    }

    /// The nodes that stay whenever a type or trait that `text` might name in `module` stays.
    fn types_in(&self, text: &Range<usize>, module: Id) -> BTreeSet<Id> {
        let words: BTreeSet<_> = self.source.idents(text).map(|(_, word)| word).collect();
        let mut found = BTreeSet::new();
        for (id, node) in self.tree.nodes.iter().enumerate() {
            let Some(name) = node.name.as_deref().filter(|name| words.contains(name)) else {
                continue;
            };
            match node.shape {
                Shape::Module if self.has_calls(id) && id != module => found.extend([id]),
                Shape::Import(..) | Shape::Item(Item::Type(_)) => {
                    found.extend(self.path_needs(&[vec![name.to_owned()]], node.parent, &[]));
                }
                _ if self.is_type(id) => found.extend([id]),
                _ => {}
            }
        }
        for (glob, _) in self.tree.children(module).filter(|(_, it)| is_glob(it)) {
            for target in resolve_import(self.tree, glob) {
                if let Referent::Node(id) = target {
                    found.extend(Some(id).filter(|&id| self.has_calls(id)));
                }
            }
        }
        found
    }

    /// Whether macros write items of `module`, which may be types that the tree does not show.
    fn has_calls(&self, module: Id) -> bool {
        self.tree.children(module).any(|(_, node)| {
            matches!(node.shape, Shape::Item(Item::Macro(_))) && node.name.is_none()
        })
    }

    fn is_type(&self, id: Id) -> bool {
        matches!(
            self.tree.nodes[id].shape,
            Shape::Item(Item::Enum(_) | Item::Struct(_) | Item::Trait(_) | Item::Union(_))
        )
    }
}

/// The names that keep a trait which goes by `binding`; none, if a macro hides some of them.
fn trait_names(item: &syn::ItemTrait, binding: &str) -> Vec<(String, Mention)> {
    let mut names = vec![(binding.to_owned(), Mention::Item)];
    for member in &item.items {
        let ident = match member {
            TraitItem::Const(constant) => &constant.ident,
            TraitItem::Fn(method) => &method.sig.ident,
            TraitItem::Type(_) => continue,
            _ => return Vec::new(),
        };
        names.push((name(ident), Mention::Member));
    }
    names
}

/// Collects the paths in a type, apart from generic parameters and projections.
struct Paths {
    parameters: Vec<String>,
    found: Vec<Vec<String>>,
}

impl Paths {
    fn outside(generics: &Generics) -> Self {
        Self {
            parameters: generics.type_params().map(|it| name(&it.ident)).collect(),
            found: Vec::new(),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_type_path(&mut self, path: &syn::TypePath) {
        // `<Unused as Trait>::Output` may well be a type that is used.
        if path.qself.is_none() {
            self.visit_path(&path.path);
        }
    }

    fn visit_expr(&mut self, _: &syn::Expr) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let segments: Vec<_> = path.segments.iter().map(|it| name(&it.ident)).collect();
        if path.leading_colon.is_none() && !self.parameters.contains(&segments[0]) {
            self.found.push(segments);
        }
        visit::visit_path(self, path);
    }
}

/// Collects what might be an `impl` inside the body of another item.
#[derive(Default)]
struct Nested {
    impl_headers: Vec<Range<usize>>,
    calls: Vec<Range<usize>>,
}

impl Visit<'_> for Nested {
    fn visit_item_impl(&mut self, block: &ItemImpl) {
        let body = block.brace_token.span.open().byte_range();
        self.impl_headers.push(bytes(block).start..body.start);
        visit::visit_item_impl(self, block);
    }

    fn visit_stmt_macro(&mut self, call: &syn::StmtMacro) {
        self.calls.push(bytes(&call.mac));
    }
}
