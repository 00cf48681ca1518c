//! For each node of the tree, the condition under which it must stay.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use syn::parse::Parser;
use syn::visit::{self, Visit};
use syn::{Block, Generics, Item, ItemImpl, Meta, TraitItem};

use super::calls::{DEEPEST_CALL, Macros};
use super::expansion::{Expansion, LINKED};
use super::mentions::{ITEM, MACRO, MEMBER, MODULE, Roles};
use super::resolve::{LONGEST_CHAIN, Referent, resolve, resolve_import};
use super::tree::{Id, Member, Node, ROOT, Shape, Tree};
use crate::rust::macros::STANDARD;
use crate::rust::outline::{Import, attributes, heading};
use crate::rust::source::{Source, name};

/// Bytes of the text. It is shorter to store than a `Range`.
pub type Span = (usize, usize);

/// Holds when all of `needs` stay, and code within `scope` mentions one of `names`.
#[derive(Default, Serialize, Deserialize)]
pub struct Clause {
    pub needs: Vec<Id>,
    /// If there are none, `needs` is enough.
    pub names: Vec<(String, Roles)>,
    pub scope: Option<Span>,
    /// A module that kept code must also import with a `*`.
    pub glob: Option<String>,
}

impl Clause {
    fn needing(needs: Vec<Id>) -> Self {
        Self { needs, ..Self::default() }
    }
}

/// Makes nodes of the members of each `impl` whose trait is in the tree. Such a member goes when
/// the trait's does, since both stay by the same name.
pub fn split_impls(tree: &mut Tree) {
    for id in 0..tree.nodes.len() {
        let node = &tree.nodes[id];
        let Shape::Item(Item::Impl(block @ ItemImpl { trait_: Some((path, _)), .. })) = node.shape
        else {
            continue;
        };
        if node.writer.is_some() || node.is_fixed || path.leading_colon.is_some() {
            continue;
        }
        let path: Vec<_> = path.segments.iter().map(|it| name(&it.ident)).collect();
        if let [Referent::Node(found)] = resolve(tree, node.parent, &path)[..]
            && matches!(tree.nodes[found].shape, Shape::Item(Item::Trait(_)))
        {
            block.items.iter().for_each(|it| tree.add_member(Member::OfImpl(block, it), id, None));
        }
    }
}

/// For each node, the clauses of which any keeps it. `expanded` are the calls whose items are in
/// the tree.
pub fn of(
    source: &Source,
    tree: &Tree,
    macros: &Macros,
    expanded: &HashSet<Id>,
) -> Vec<Vec<Clause>> {
    let modules = (0..tree.nodes.len())
        .filter(|id| tree.nodes[*id].call().is_some() && !expanded.contains(id));
    let with_hidden_items = modules.map(|id| tree.nodes[id].parent).collect();
    let writer = Writer { source, tree, macros, expanded, with_hidden_items };
    let mut all: Vec<_> = (0..tree.nodes.len()).map(|id| writer.clauses(id)).collect();
    for (id, node) in tree.nodes.iter().enumerate() {
        if let Some(call) = node.writer {
            all[call].push(Clause::needing(vec![id]));
            all[id].push(Clause::needing(vec![call]));
        }
    }
    all
}

struct Writer<'a> {
    source: &'a Source,
    tree: &'a Tree<'a>,
    macros: &'a Macros<'a>,
    expanded: &'a HashSet<Id>,
    /// The modules in which a macro may write types that the tree does not show.
    with_hidden_items: HashSet<Id>,
}

impl Writer<'_> {
    fn clauses(&self, id: Id) -> Vec<Clause> {
        let node = &self.tree.nodes[id];
        let module = self.tree.module_of(id);
        let named = |roles| Vec::from_iter(node.name.clone().map(|name| (name, roles)));
        let Range { start, end } = self.tree.nodes[module].bytes;
        let scope = (node.is_private && module != ROOT).then_some((start, end));
        let in_module = |names| Clause { needs: vec![module], names, scope, glob: None };

        let mut nested = Nested {
            writer: self,
            id,
            depth: 0,
            impls: Vec::new(),
            words: Vec::new(),
            own: BTreeSet::new(),
            has_imports: false,
        };
        let clause = match &node.shape {
            _ if node.is_fixed => Clause::default(),
            _ if self.expanded.contains(&id) => return Vec::new(),
            Shape::Module => in_module(named(MODULE)),
            Shape::Import(_, import) => in_module(self.import_names(id, import)),
            Shape::InherentImpl => return Vec::new(),
            Shape::Member(member) => {
                let mut needs = vec![node.parent];
                match *member {
                    Member::OfTrait(member) => nested.visit_trait_item(member),
                    Member::OfImpl(block, member) => {
                        nested.visit_impl_item(member);
                        if block.trait_.is_none() {
                            // Not the type's arguments: `Heap::new()` may be what decides them.
                            let paths = Paths::of_header(block);
                            needs = self.path_needs(&paths[..paths.len().min(1)], module, &[]);
                        }
                    }
                }
                Clause { needs, names: named(MEMBER), scope, glob: None }
            }
            Shape::Item(item) if is_linked(item) => Clause::default(),
            Shape::Item(Item::Impl(block)) => {
                if node.children.is_empty() {
                    visit::visit_item_impl(&mut nested, block);
                }
                Clause::needing(self.impl_needs(block, module))
            }
            Shape::Item(Item::Macro(call)) if call.ident.is_none() => {
                return self.call_clauses(&call.mac, module);
            }
            // A macro's bare name reaches beyond its module.
            Shape::Item(Item::Macro(_)) => {
                let own = self.macros.definitions.iter().find(|it| node.bytes.contains(&it.start));
                let private = own.filter(|it| it.export.is_none() && node.writer.is_none());
                let scope = private.map(|it| (it.scope.start, it.scope.end));
                Clause { needs: Vec::new(), names: named(MACRO), scope, glob: None }
            }
            Shape::Item(Item::Trait(item)) => in_module(trait_names(item, &name(&item.ident))),
            Shape::Item(item) => {
                visit::visit_item(&mut nested, item);
                in_module(named(ITEM))
            }
        };
        let mut clauses = nested.clauses(module);
        match node.shape {
            Shape::Import(..) | Shape::Item(Item::Trait(_)) if clause.scope.is_none() => {
                clauses.extend(self.where_in_scope(clause, module));
            }
            _ => clauses.push(clause),
        }
        clauses
    }

    /// The methods of a public trait of `module` can be called without its name only in that
    /// module, or through a glob. Any other import of the trait has its name.
    fn where_in_scope(&self, clause: Clause, module: Id) -> Vec<Clause> {
        let (methods, names): (Vec<_>, Vec<_>) =
            clause.names.iter().cloned().partition(|it| it.1 == MEMBER);
        if methods.is_empty() {
            return vec![clause];
        }
        let Node { bytes, name, .. } = &self.tree.nodes[module];
        let by = |names, scope, glob| Clause { needs: vec![module], names, scope, glob };
        let inside = by(methods.clone(), Some((bytes.start, bytes.end)), None);
        vec![by(names, None, None), inside, by(methods, None, name.clone())]
    }

    /// The names that keep an import. A trait is used without being named, so its methods count,
    /// and an import that might be a trait with unknown methods always stays.
    fn import_names(&self, id: Id, import: &Import) -> Vec<(String, Roles)> {
        let (Some(binding), Some(last)) = (&import.binding, import.path.last()) else {
            return Vec::new();
        };
        let targets = resolve_import(self.tree, id);
        let is_macro = |it: &Referent| matches!(it, Referent::Node(id) if matches!(self.tree.nodes[*id].shape, Shape::Item(Item::Macro(_))));
        let roles = if targets.iter().all(is_macro) { MACRO } else { ITEM | MACRO };
        let mut names = vec![(binding.clone(), roles)];
        for target in targets {
            let more = match target {
                Referent::Node(id) => match self.tree.nodes[id].shape {
                    Shape::Item(Item::Trait(item)) => trait_names(item, binding),
                    _ => continue,
                },
                Referent::Variant => continue,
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
        self.path_needs(&Paths::of_header(block), module, &[])
    }

    /// The types and traits that `paths` certainly name, seen through any alias not in `open`.
    fn path_needs(&self, paths: &[Vec<String>], module: Id, open: &[Id]) -> Vec<Id> {
        let mut needs = Vec::new();
        for path in BTreeSet::from_iter(paths) {
            let mut found = resolve(self.tree, module, path);
            found.retain(|it| !matches!(it, Referent::Node(id) if self.is_value(*id)));
            match found[..] {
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

    /// A macro call that stands for items which are not known. What it declares can be named only
    /// through its module, and each `impl` that it writes must, by the orphan rule, name a type or
    /// trait of the bundle.
    fn call_clauses(&self, call: &syn::Macro, module: Id) -> Vec<Clause> {
        let Expansion { words, has_impl, is_foreign, declares, reaches_everywhere } =
            self.expansion(call);
        if reaches_everywhere {
            return vec![Clause::default()];
        }
        let types = self.types_in(words.iter().filter(|_| has_impl || is_foreign), module);
        let follows = types.into_iter().chain((declares || is_foreign).then_some(module));
        follows.map(|id| Clause::needing(vec![id])).collect()
    }

    fn expansion(&self, call: &syn::Macro) -> Expansion {
        Expansion::of(self.source, call, |name| self.bodies_of(name))
    }

    /// The bodies of the macros that go by `name` anywhere, through a renaming import too.
    fn bodies_of(&self, name: &str) -> Vec<Range<usize>> {
        let mut names = vec![name];
        for (_, node) in self.tree.named(name) {
            if let Shape::Import(_, import) = &node.shape {
                names.extend(import.path.last().map(String::as_str));
            }
        }
        let definitions = self.macros.definitions.iter();
        let definitions = definitions.filter(|it| names.contains(&it.name.as_str()));
        definitions.map(|it| it.body.clone()).collect()
    }

    /// The nodes that stay whenever a type or trait that `words` might name in `module` stays.
    fn types_in<'w>(&self, words: impl Iterator<Item = &'w String>, module: Id) -> BTreeSet<Id> {
        let (mut found, mut has_words) = (BTreeSet::new(), false);
        for word in words {
            has_words = true;
            for (id, node) in self.tree.named(word) {
                match node.shape {
                    Shape::Module if self.with_hidden_items.contains(&id) && id != module => {
                        found.extend([id])
                    }
                    Shape::Import(..) | Shape::Item(Item::Type(_)) => {
                        found.extend(self.path_needs(&[vec![word.clone()]], node.parent, &[]));
                    }
                    _ if self.is_type(id) => found.extend([id]),
                    _ => {}
                }
            }
        }
        for (glob, _) in self.tree.globs(module).filter(|_| has_words) {
            for target in resolve_import(self.tree, glob) {
                if let Referent::Node(id) = target {
                    found.extend(self.with_hidden_items.get(&id));
                }
            }
        }
        found
    }

    /// Whether it can share its name with a type.
    fn is_value(&self, id: Id) -> bool {
        matches!(
            self.tree.nodes[id].shape,
            Shape::Item(Item::Const(_) | Item::Fn(_) | Item::Macro(_) | Item::Static(_))
        )
    }

    fn is_type(&self, id: Id) -> bool {
        matches!(
            self.tree.nodes[id].shape,
            Shape::Item(Item::Enum(_) | Item::Struct(_) | Item::Trait(_) | Item::Union(_))
        )
    }
}

fn is_linked(item: &Item) -> bool {
    attributes(item).iter().any(|attribute| {
        // Such as `#[unsafe(no_mangle)]`.
        let arguments = match &attribute.meta {
            Meta::List(list) => list.tokens.to_string(),
            _ => String::new(),
        };
        let mut words = arguments.split(|it: char| !it.is_alphanumeric() && it != '_');
        words.any(|it| LINKED.contains(&it))
            || LINKED.iter().any(|it| attribute.path().is_ident(it))
    })
}

/// The names that keep a trait which goes by `binding`; none, if a macro hides some of them.
fn trait_names(item: &syn::ItemTrait, binding: &str) -> Vec<(String, Roles)> {
    let mut names = vec![(binding.to_owned(), ITEM)];
    for member in &item.items {
        let ident = match member {
            TraitItem::Const(constant) => &constant.ident,
            TraitItem::Fn(method) => &method.sig.ident,
            TraitItem::Type(_) => continue,
            _ => return Vec::new(),
        };
        names.push((name(ident), MEMBER));
    }
    names
}

/// Collects the paths in a type, apart from generic parameters and projections.
struct Paths {
    parameters: Vec<String>,
    found: Vec<Vec<String>>,
}

impl Paths {
    fn of_header(block: &ItemImpl) -> Vec<Vec<String>> {
        let mut paths = Self::outside(&block.generics);
        paths.visit_type(&block.self_ty);
        if let Some((path, _)) = &block.trait_ {
            paths.visit_path(path);
        }
        paths.found
    }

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

/// Collects each `impl` inside the body of node `id`. It counts although the body never runs.
struct Nested<'a> {
    writer: &'a Writer<'a>,
    id: Id,
    /// Of the macro calls being expanded.
    depth: usize,
    /// The paths in each header.
    impls: Vec<Vec<Vec<String>>>,
    /// Those of the calls that might write an `impl`, and cannot be expanded.
    words: Vec<String>,
    /// The types and traits that the body declares.
    own: BTreeSet<String>,
    has_imports: bool,
}

impl Nested<'_> {
    fn clauses(mut self, module: Id) -> Vec<Clause> {
        let mut clauses = Vec::new();
        // Nothing else can get at a type of the body's own.
        for paths in
            self.impls.iter().filter(|paths| !paths.iter().any(|it| self.own.contains(&it[0])))
        {
            let needs = self.writer.path_needs(paths, module, &[]);
            if needs.is_empty() || self.has_imports {
                self.words.extend(paths.concat());
            } else {
                clauses.push(Clause::needing(needs));
            }
        }
        let types = self.writer.types_in(self.words.iter(), module).into_iter();
        clauses.into_iter().chain(types.map(|id| Clause::needing(vec![id]))).collect()
    }
}

impl Visit<'_> for Nested<'_> {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Impl(block) => self.impls.push(Paths::of_header(block)),
            Item::Use(_) | Item::Mod(_) | Item::Type(_) => self.has_imports = true,
            Item::Enum(_) | Item::Struct(_) | Item::Trait(_) | Item::Union(_) => {
                self.own.extend(heading(item).2.map(name))
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_stmt_macro(&mut self, call: &syn::StmtMacro) {
        let Writer { tree, macros, .. } = self.writer;
        let is_standard = |it: &&str| call.mac.path.is_ident(it) && tree.named(it).next().is_none();
        if STANDARD.iter().any(is_standard) {
            return;
        }
        let guess = self.writer.expansion(&call.mac);
        if !guess.has_impl && !guess.is_foreign {
            return;
        }
        let tokens =
            (self.depth < DEEPEST_CALL).then(|| macros.expand(&call.mac, self.id, tree)).flatten();
        match tokens.and_then(|tokens| Block::parse_within.parse2(tokens).ok()) {
            Some(statements) => {
                self.depth += 1;
                statements.iter().for_each(|it| self.visit_stmt(it));
                self.depth -= 1;
            }
            None => self.words.extend(guess.words),
        }
    }
}
