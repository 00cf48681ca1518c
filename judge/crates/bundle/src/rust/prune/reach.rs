//! Follows the rules from the solution's own file, until nothing more must stay.

use std::collections::HashMap;

use super::graph::{EVERYWHERE, Form, Graph};
use super::mentions::{GLOB, Roles};
use super::rules::{Clause, Span};
use super::selection::{Cause, Selection};
use super::tree::{Id, ROOT};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pruning {
    Items,
    /// A module that is used at all stays whole.
    Modules,
    Nothing,
}

/// A part of one of the graphs.
type Part = (usize, Id);

/// What stays of the solution and of its libraries. Each can name parts of the other.
pub fn select(graphs: [&Graph; 2], pruning: Pruning) -> [Selection<'_>; 2] {
    let selections = graphs.map(|graph| Selection { graph, causes: vec![None; graph.size()] });
    let mut reach = Reach { selections, pruning, mentions: HashMap::new(), candidates: Vec::new() };
    for side in 0..2 {
        reach.keep((side, ROOT), Cause::Always);
    }
    let mut grew = true;
    while std::mem::take(&mut grew) {
        // A part that stays adds candidates, which are tried in this round too.
        let mut waiting = Vec::new();
        while let Some(part @ (side, id)) = reach.candidates.pop() {
            if reach.selections[side].causes[id].is_some() {
                continue;
            }
            match graphs[side].entry(id).clauses.iter().find_map(|it| reach.cause(side, it)) {
                Some(cause) => {
                    reach.keep(part, cause);
                    grew = true;
                }
                None => waiting.push(part),
            }
        }
        reach.candidates = waiting;
    }
    reach.selections
}

struct Reach<'a> {
    selections: [Selection<'a>; 2],
    pruning: Pruning,
    mentions: HashMap<&'a str, Vec<(Roles, Part, Span)>>,
    candidates: Vec<Part>,
}

impl<'a> Reach<'a> {
    fn keep(&mut self, part: Part, cause: Cause<'a>) {
        let mut unread = vec![part];
        while let Some((side, id)) = unread.pop() {
            let Selection { graph, causes } = &mut self.selections[side];
            if causes[id].is_some() {
                continue;
            }
            causes[id] = Some(cause);
            let entry = graph.entry(id);
            for (name, roles) in graph.mentions(id) {
                self.mentions.entry(name).or_default().push((roles, (side, id), entry.range));
            }
            self.candidates.extend(entry.dependents.iter().map(|&it| (side, it)));
            // What stays needs the modules and the `impl` around it.
            unread.push((side, entry.parent));
            let stays_too = |&&child: &&Id| match self.pruning {
                Pruning::Items => false,
                Pruning::Modules => graph.entry(child).form != Form::Module,
                Pruning::Nothing => true,
            };
            unread.extend(entry.children.iter().filter(stays_too).map(|&it| (side, it)));
        }
    }

    /// Why `clause` holds, if it does.
    fn cause(&self, side: usize, clause: &'a Clause) -> Option<Cause<'a>> {
        let Selection { graph, causes } = &self.selections[side];
        if !clause.needs.iter().all(|&id| causes[id].is_some()) {
            return None;
        }
        let has_glob = |module: &String| {
            self.mentions
                .get(module.as_str())
                .is_some_and(|all| all.iter().any(|it| it.0 & GLOB != 0))
        };
        if !clause.glob.as_ref().is_none_or(has_glob) {
            return None;
        }
        if clause.names.is_empty() {
            return Some(
                clause.needs.last().map_or(Cause::Always, |&id| Cause::Follows(graph, id)),
            );
        }
        clause.names.iter().find_map(|(name, wanted)| {
            let counts = |&&(roles, (from, _), range): &&(Roles, Part, Span)| {
                let sees = |(start, end)| {
                    range == EVERYWHERE || from == side && range.0 < end && start < range.1
                };
                roles & wanted != 0 && clause.scope.is_none_or(sees)
            };
            let &(_, (from, id), _) = self.mentions.get(name.as_str())?.iter().find(counts)?;
            Some(Cause::Named(name, self.selections[from].graph, id))
        })
    }
}
