//! The changes that let code written for one edition compile in another.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use judge_model::{Result, RustEdition};

use super::edit::Edits;
use super::macros;
use super::outline::{Outline, imports};
use super::source::{Source, bytes};

/// What the prelude gained in 2021: the module, the trait and its method.
const PRELUDE_2021: [(&str, &str, &str); 3] = [
    ("convert", "TryFrom", "try_from"),
    ("convert", "TryInto", "try_into"),
    ("iter", "FromIterator", "from_iter"),
];

/// Rewrites `text`, whose parts are written for the editions `from`, for edition `to`. `crates` are
/// those that it may use.
pub fn convert(
    text: String,
    from: &RangeInclusive<RustEdition>,
    to: RustEdition,
    crates: &[&str],
) -> Result<String> {
    // Parsing takes as long as all the rest, and most texts need no change.
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let admits = *from.start() < RustEdition::E2024
        && to == RustEdition::E2024
        && has(&["gen", "static", "extern"]);
    let imports = *from.end() >= RustEdition::E2021
        && to < RustEdition::E2021
        && PRELUDE_2021.iter().any(|(_, name, method)| has(&[name, method]));
    let anchors = *from.end() > RustEdition::E2015 && to == RustEdition::E2015;
    if !(admits || imports || anchors) {
        return Ok(text);
    }
    let source = Source::reparse(text)?;
    let outline = Outline::of(&source);
    let mut edits = Edits::new(&source);
    if admits {
        admit_to_2024(&source, &outline, &mut edits);
    }
    if imports {
        import_prelude(&source, &outline, &mut edits);
    }
    if anchors {
        anchor_imports(&source, &outline, crates, &mut edits);
    }
    Ok(edits.apply())
}

fn admit_to_2024(source: &Source, outline: &Outline, edits: &mut Edits) {
    let mut has_static_mut = false;
    for (index, word) in source.idents(&source.all()) {
        if source.word(index) == "gen" {
            edits.replace_token(index, "r#gen");
        }
        has_static_mut |= word == "static" && source.word(index + 1) == "mut";
    }
    if has_static_mut {
        edits.add_crate_attribute("#![allow(static_mut_refs)]");
    }
    for block in outline.foreign_blocks.iter().filter(|it| it.unsafety.is_none()) {
        edits.insert(bytes(&block.abi).start, "unsafe ");
    }
}

fn import_prelude(source: &Source, outline: &Outline, edits: &mut Edits) {
    let definitions = macros::definitions(source);
    for (path, name, method) in PRELUDE_2021 {
        let mut modules = BTreeSet::new();
        for (index, word) in source.idents(&source.all()) {
            let at = source.tokens[index].range.start;
            if word != name && word != method {
                continue;
            }
            // A macro needs the trait wherever it is called.
            match macros::around(&definitions, at) {
                Some(_) => modules.extend(0..outline.modules.len()),
                None => modules.extend([outline.module_at(at)]),
            }
        }
        for module in modules.into_iter().map(|index| &outline.modules[index]) {
            if !module.declares(name) && !module.imports(name) {
                let import = format!("#[allow(unused_imports)] use std::{path}::{name};");
                edits.append(&module.body, &import);
            }
        }
    }
}

/// In 2015 the path of a `use` starts at the root, and a crate is there only once declared.
fn anchor_imports(source: &Source, outline: &Outline, crates: &[&str], edits: &mut Edits) {
    let is_declared = |wanted: &str| {
        outline.extern_crates.iter().any(|item| {
            let name = item.rename.as_ref().map_or(&item.ident, |(_, it)| it);
            name == wanted && outline.module_at(bytes(item).start) == 0
        })
    };
    let crates = [crates, &["core"]].concat();
    for name in &crates {
        let is_used = source.idents(&source.all()).any(|(_, word)| word == *name);
        if is_used && !is_declared(name) && !outline.modules[0].declares(name) {
            edits.append(&source.all(), &format!("extern crate {name};"));
        }
    }

    let definitions = macros::definitions(source);
    let (mut relative, mut exported) = (BTreeSet::new(), BTreeSet::new());
    for item in outline.uses.iter().filter(|it| it.leading_colon.is_none()) {
        for import in imports(item) {
            let module = outline.module_at(import.path_start);
            let Some(first) = import.path.first().filter(|_| module != 0) else {
                continue;
            };
            // `use m;` below a macro's definition now looks at the root, where an export puts it.
            if let Some(definition) = macros::in_scope(&definitions, first, import.path_start)
                && import.path.len() == 1
                && !is_called_at_root(source, outline, first)
            {
                exported.extend(definition.export.is_none().then_some(definition.start));
                continue;
            }
            let is_anchored = ["crate", "self", "super", "std"].contains(&first.as_str())
                || crates.contains(&first.as_str())
                || is_declared(first);
            if !is_anchored || outline.modules[module].declares(first) {
                relative.insert(import.path_start);
            }
        }
    }
    for at in relative {
        edits.insert(at, "self::");
    }
    for at in exported {
        edits.insert(at, "#[macro_export] ");
    }
}

/// Whether a macro exported as `name` could take over a call that means another.
fn is_called_at_root(source: &Source, outline: &Outline, name: &str) -> bool {
    source.bare_calls().any(|(at, word)| word == name && outline.module_at(at) == 0)
}
