//! A text with its parts, their rules and their mentions, in a form that is quick to load: one
//! line a part, which is decoded only if the part comes into question.

use std::cell::OnceCell;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use syn::Item;

use super::calls::{Macros, Rounds};
use super::mentions::{ANY, GLOB, Mentions, Roles};
use super::resolve::{Referent, resolve_import};
use super::rules::{self, Clause, Span};
use super::tree::{Id, Prunable, ROOT, Shape, Tree};
use crate::rust::edit::with_comments;
use crate::rust::macros::STANDARD;
use crate::rust::source::{Source, bytes};

pub const EVERYWHERE: Span = (0, usize::MAX);

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Form {
    Module,
    /// One leaf of the `use` that has these bytes.
    Import(Span),
    /// By a macro, so it is not in the text.
    Written,
    Other,
}

pub struct Entry {
    pub form: Form,
    pub name: String,
    pub parent: Id,
    pub bytes: Span,
    /// What goes with it: its comments too, or all of its `use`.
    pub extent: Span,
    /// Where its mentions are looked up. For a macro that is wherever it can be called.
    pub range: Span,
    /// Those that are in the text.
    pub children: Vec<Id>,
    /// The parts with a clause that needs this one.
    pub dependents: Vec<Id>,
    /// It stays if any of these holds.
    pub clauses: Vec<Clause>,
}

pub struct Graph {
    pub text: String,
    encoded: String,
    lines: Vec<(Range<usize>, OnceCell<Box<Entry>>)>,
}

impl Graph {
    /// `encoded` is what [`Graph::encode`] made of `text`.
    pub fn new(text: String, encoded: String) -> Self {
        let (mut lines, mut start) = (Vec::new(), 0);
        for line in encoded.split_terminator('\n') {
            lines.push((start..start + line.len(), OnceCell::new()));
            start += line.len() + 1;
        }
        Self { text, encoded, lines }
    }

    pub(super) fn size(&self) -> usize {
        self.lines.len()
    }

    fn halves(&self, id: Id) -> (&str, &str) {
        self.encoded[self.lines[id].0.clone()].split_once('\t').unwrap_or_default()
    }

    pub(super) fn entry(&self, id: Id) -> &Entry {
        self.lines[id].1.get_or_init(|| {
            let fields = serde_json::from_str(self.halves(id).0);
            let (form, name, parent, bytes, extent, range, children, dependents, clauses) =
                fields.expect("the cache gives out only what this build wrote");
            Box::new(Entry {
                form,
                name,
                parent,
                bytes,
                extent,
                range,
                children,
                dependents,
                clauses,
            })
        })
    }

    pub(super) fn mentions(&self, id: Id) -> impl Iterator<Item = (&str, Roles)> {
        self.halves(id).1.split_terminator(' ').map(|it| (&it[1..], it.as_bytes()[0] - b'0'))
    }

    pub fn encode(source: &Source, prunable: Prunable) -> String {
        let (rounds, macros) = (Rounds::new(), Macros::of(source));
        let mut tree = Tree::of(source, prunable);
        let expanded = macros.grow(&mut tree, &rounds);
        rules::split_impls(&mut tree);
        let clauses = rules::of(source, &tree, &macros, &expanded);

        let mut dependents = vec![Vec::new(); tree.nodes.len()];
        for (id, clauses) in clauses.iter().enumerate() {
            // A clause needs all that it lists, so it can wait for any one of them.
            for clause in clauses {
                dependents[clause.needs.iter().copied().max().unwrap_or(ROOT)].push(id);
            }
        }
        // A solution may import another macro under such a name.
        let is_plain = |name: &str| {
            matches!(prunable, Prunable::All)
                && STANDARD.contains(&name)
                && tree.named(name).next().is_none()
        };
        let mut encoded = String::new();
        for (id, node) in tree.nodes.iter().enumerate() {
            let span = |bytes: Range<usize>| (bytes.start, bytes.end);
            let (form, whole) = match &node.shape {
                _ if node.writer.is_some() => (Form::Written, None),
                Shape::Import(item, _) => (Form::Import(span(bytes(item))), Some(bytes(item))),
                Shape::Module => (Form::Module, Some(node.bytes.clone())),
                _ => (Form::Other, Some(node.bytes.clone())),
            };
            let extent = whole.map_or((0, 0), |bytes| span(with_comments(source, bytes)));
            let children = tree.children(id).filter(|(_, it)| it.writer.is_none());
            let children: Vec<_> = children.map(|(id, _)| id).collect();
            let mentions = own_mentions(source, &tree, id, &is_plain);
            let (name, range) =
                (node.name.as_deref().unwrap_or_default(), range(&tree, &macros, id));
            let fields = (
                form,
                name,
                node.parent,
                span(node.bytes.clone()),
                extent,
                range,
                children,
                &dependents[id],
                &clauses[id],
            );
            encoded += &serde_json::to_string(&fields).expect("numbers and text are valid JSON");
            encoded.push('\t');
            for (name, roles) in mentions.0 {
                encoded.push(char::from(b'0' + roles));
                encoded.push_str(name);
                encoded.push(' ');
            }
            encoded.push('\n');
        }
        encoded
    }
}

/// What node `id` mentions, without what its children do.
fn own_mentions<'a>(
    source: &'a Source,
    tree: &'a Tree,
    id: Id,
    is_plain: &dyn Fn(&str) -> bool,
) -> Mentions<'a> {
    let (node, mut mentions) = (&tree.nodes[id], Mentions::default());
    match &node.shape {
        _ if node.writer.is_some() => {}
        // These are used without being written: `write!` calls any `write_fmt`.
        Shape::Module if id == ROOT => {
            ["main", "write_fmt"].into_iter().for_each(|it| mentions.note(it, ANY))
        }
        Shape::Module => {}
        Shape::Import(_, import) => {
            let is_standard = import.path.first().is_some_and(|it| it == "std")
                && tree.named("std").next().is_none();
            import.path.iter().filter(|_| !is_standard).for_each(|it| mentions.note(it, ANY));
            if !is_standard && import.binding.as_ref() != import.path.last() {
                // The path may end in `super`.
                let modules = resolve_import(tree, id).into_iter().filter_map(|it| match it {
                    Referent::Node(id) => tree.nodes[id].name.as_ref(),
                    _ => None,
                });
                modules.chain(import.path.last()).for_each(|it| mentions.note(it, GLOB));
            }
        }
        _ => {
            let end =
                node.children.first().map_or(node.bytes.end, |&it| tree.nodes[it].bytes.start);
            mentions.scan(source, &(node.bytes.start..end), is_plain);
        }
    }
    mentions
}

fn range(tree: &Tree, macros: &Macros, id: Id) -> Span {
    let node = &tree.nodes[id];
    let is_macro = matches!(node.shape, Shape::Item(Item::Macro(_)));
    let mut inside = macros.definitions.iter().filter(|it| node.bytes.contains(&it.start));
    match inside.next() {
        Some(definition) if is_macro && definition.export.is_none() => {
            let mut imports = tree.nodes.iter().filter_map(|it| match &it.shape {
                Shape::Import(_, import) if definition.scope.contains(&it.bytes.start) => {
                    Some(import)
                }
                _ => None,
            });
            let is_imported = imports.any(|it| it.path.last() == Some(&definition.name));
            if is_imported { EVERYWHERE } else { (node.bytes.start, definition.scope.end) }
        }
        Some(definition) if definition.export.is_some() => EVERYWHERE,
        _ => (node.bytes.start, node.bytes.end),
    }
}
