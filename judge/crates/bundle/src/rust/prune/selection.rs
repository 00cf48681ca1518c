//! What stays of one text: writes it out, and says why each module is in it.

use std::ops::Range;

use judge_model::Result;

use super::graph::{Entry, Form, Graph};
use super::rules::Span;
use super::tree::{Id, ROOT};
use crate::joined::Part;
use crate::rust::edit::splice;
use crate::rust::outline::tree_without;
use crate::rust::source::bytes;

#[derive(Clone, Copy)]
pub enum Cause<'a> {
    Always,
    /// This name is in that part.
    Named(&'a str, &'a Graph, Id),
    Follows(&'a Graph, Id),
}

pub struct Selection<'a> {
    pub(super) graph: &'a Graph,
    /// For each part, why it stays, if it does.
    pub(super) causes: Vec<Option<Cause<'a>>>,
}

impl Selection<'_> {
    fn children(&self, id: Id) -> impl Iterator<Item = (Id, &Entry)> {
        self.graph.entry(id).children.iter().map(|&id| (id, self.graph.entry(id)))
    }

    fn child_at(&self, id: Id, at: usize) -> Option<Id> {
        self.children(id).find(|(_, it)| it.bytes.0 <= at && at < it.bytes.1).map(|(id, _)| id)
    }

    /// Whether the byte `at` stays.
    pub fn keeps(&self, at: usize) -> bool {
        let mut around = std::iter::successors(Some(ROOT), |&id| {
            self.child_at(id, at).filter(|_| self.causes[id].is_some())
        });
        around.all(|id| self.causes[id].is_some())
    }

    /// What stays of the module at the root that has these `bytes`.
    pub fn text(&self, bytes: &Range<usize>) -> String {
        self.child_at(ROOT, bytes.start).map_or(String::new(), |id| self.write(id, Vec::new()))
    }

    /// All that stays, with each module that could be pruned as `finish` leaves it.
    pub fn whole_text(&self, finish: &dyn Fn(String) -> Result<String>) -> Result<String> {
        let is_fixed = |entry: &Entry| entry.clauses.iter().any(|it| it.needs.is_empty());
        let modules = self.children(ROOT).filter(|(id, it)| {
            it.form == Form::Module && !is_fixed(it) && self.causes[*id].is_some()
        });
        let finished = modules.map(|(id, it)| Ok((it.bytes, finish(self.write(id, Vec::new()))?)));
        Ok(self.write(ROOT, finished.collect::<Result<_>>()?))
    }

    fn write(&self, top: Id, mut replacements: Vec<(Span, String)>) -> String {
        let (mut removals, mut unread) = (Vec::new(), vec![top]);
        while let Some(parent) = unread.pop() {
            let children: Vec<_> = self.children(parent).collect();
            // The leaves of one `use` have one extent.
            for group in children.chunk_by(|a, b| a.1.extent == b.1.extent) {
                let dropped = group.iter().filter(|(id, _)| self.causes[*id].is_none());
                let dropped: Vec<_> = dropped.map(|(_, it)| it.bytes).collect();
                match (group[0], dropped.len()) {
                    ((id, _), 0) => unread.push(id),
                    ((_, Entry { form: Form::Import(item), .. }), count) if count < group.len() => {
                        replacements.extend(self.use_without(*item, &dropped));
                    }
                    ((_, entry), _) => removals.push(entry.extent),
                }
            }
        }
        let (start, end) = self.graph.entry(top).bytes;
        let within = |(from, to): Span| from - start..to - start;
        let replacements = replacements.into_iter().map(|(span, text)| (within(span), text));
        splice(
            &self.graph.text[start..end],
            replacements.collect(),
            removals.into_iter().map(within).collect(),
        )
    }

    fn use_without(&self, (start, end): Span, leaves: &[Span]) -> Option<(Span, String)> {
        let item: syn::ItemUse = syn::parse_str(&self.graph.text[start..end]).ok()?;
        let leaves: Vec<_> = leaves.iter().map(|(from, to)| from - start..to - start).collect();
        let tree = bytes(&item.tree);
        Some(((start + tree.start, start + tree.end), tree_without(&item.tree, &leaves)?))
    }

    /// The modules that stay although they could be pruned, each with the `size` of its own text.
    pub fn parts(&self, size: &dyn Fn(String) -> usize) -> Vec<Part> {
        let (mut parts, mut unread) = (Vec::new(), vec![ROOT]);
        while let Some(id) = unread.pop() {
            let modules = self
                .children(id)
                .filter(|(id, it)| it.form == Form::Module && self.causes[*id].is_some());
            let modules: Vec<_> = modules.collect();
            unread.extend(modules.iter().map(|(id, _)| id));
            let cause = match self.causes[id] {
                Some(Cause::Named(name, graph, id)) => {
                    format!("`{name}` is named in {}", place(graph, id))
                }
                Some(Cause::Follows(graph, id)) => format!("it adds to {}", place(graph, id)),
                _ => continue,
            };
            let inner = modules.iter().map(|(_, it)| (it.bytes, String::new())).collect();
            parts.push(Part {
                name: path(self.graph, id),
                size: size(self.write(id, inner)),
                cause,
            });
        }
        parts
    }
}

fn place(graph: &Graph, id: Id) -> String {
    let entry = graph.entry(id);
    match path(graph, if matches!(entry.form, Form::Import(_)) { entry.parent } else { id }) {
        path if path.is_empty() => "the solution".to_owned(),
        path => format!("`{path}`"),
    }
}

fn path(graph: &Graph, id: Id) -> String {
    let around =
        std::iter::successors(Some(id), |&id| (id != ROOT).then(|| graph.entry(id).parent));
    let names = around.map(|id| graph.entry(id).name.trim_start_matches("__"));
    let mut names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
    names.reverse();
    names.join("::")
}
