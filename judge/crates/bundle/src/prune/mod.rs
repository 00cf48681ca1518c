//! Drops what the solution cannot reach.
//!
//! A bundle that compiles may still be wrong: without an inherent method, a trait's method of that
//! name is called instead. So nothing here guesses at types. An item stays if code that stays
//! mentions its name, whatever that name means there, and an `impl` stays with its types.

mod expansion;
mod mentions;
mod resolve;
mod rules;
mod tree;

use mentions::Mentions;
use tree::{Shape, Tree};

use super::edit::Edits;
use super::outline::remove_imports;
use super::source::Source;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pruning {
    Items,
    /// A module that is used at all stays whole.
    Modules,
    Nothing,
}

/// The text of `source` without the unused parts of the root's `modules`.
pub fn prune(source: &Source, modules: &[String], pruning: Pruning) -> String {
    if pruning == Pruning::Nothing {
        return source.text.clone();
    }
    let tree = Tree::of(source, modules);
    let kept = reach(source, &tree, pruning);

    let mut edits = Edits::new(source);
    let dropped = || tree.nodes.iter().zip(&kept).filter(|(_, kept)| !**kept);
    let dropped_bytes: Vec<_> = dropped().map(|(node, _)| node.bytes.clone()).collect();
    for (node, _) in dropped().filter(|(node, _)| kept[node.parent]) {
        match node.shape {
            Shape::Import(item, _) => remove_imports(item, &dropped_bytes, &mut edits),
            _ => edits.remove_item(node.bytes.clone()),
        }
    }
    edits.apply()
}

/// Says of each node whether it stays.
fn reach(source: &Source, tree: &Tree, pruning: Pruning) -> Vec<bool> {
    let rules = rules::of(source, tree);
    let mut mentions = Mentions::implicit();
    let mut kept = vec![false; tree.nodes.len()];
    let mut grew = true;
    while std::mem::take(&mut grew) {
        for (id, node) in tree.nodes.iter().enumerate() {
            let is_module = matches!(node.shape, Shape::Module);
            let stays_whole = pruning == Pruning::Modules && kept[node.parent] && !is_module;
            if kept[id] || !(node.is_fixed || stays_whole || rules[id].holds(&kept, &mentions)) {
                continue;
            }
            grew = true;
            // What stays needs the modules and the `impl` around it.
            let mut id = id;
            while !std::mem::replace(&mut kept[id], true) {
                mentions.add(source, &tree.nodes[id]);
                id = tree.nodes[id].parent;
            }
        }
    }
    kept
}
