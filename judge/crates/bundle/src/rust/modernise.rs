//! Rewrites a crate of 2015 or 2018 in syntax that means the same in every edition.

use std::collections::HashSet;

use judge_model::RustEdition;
use syn::visit::{self, Visit};

use super::edit::{Edits, splice};
use super::macros;
use super::source::{Lexed, Source, bytes, name};

/// Traits of `std` that old code often has objects of.
const STANDARD_TRAITS: [&str; 7] =
    ["Any", "BufRead", "Debug", "Display", "Iterator", "Read", "Write"];

/// Rewrites what the parser does not know: names that have become keywords, and `Box<Fn()>`.
pub fn make_parsable(text: String, edition: RustEdition) -> String {
    let has_words = || ["async", "await", "try", "Fn"].iter().any(|word| text.contains(word));
    let lexed = (edition < RustEdition::E2021 && has_words()).then(|| Lexed::new(text.clone()));
    // The parser reports a mistake at its place.
    let Some(Ok(lexed)) = lexed else { return text };
    let insertions = lexed.idents(&lexed.all()).filter_map(|(index, _)| {
        let prefix = match lexed.word(index) {
            "async" | "await" | "try" if edition == RustEdition::E2015 => "r#",
            "Fn" | "FnMut" | "FnOnce" if lexed.word(index + 1) == "(" => {
                let is_object = matches!(lexed.before(index, 1), "<" | "&" | "mut")
                    || lexed.before(index, 2) == "&" && lexed.before(index, 1).starts_with('\'');
                is_object.then_some("dyn ")?
            }
            _ => return None,
        };
        let at = lexed.tokens[index].range.start;
        Some((at..at, prefix.to_owned()))
    });
    splice(&text, insertions.collect(), Vec::new())
}

pub fn modernise(source: &Source, edition: RustEdition) -> String {
    if edition >= RustEdition::E2021 {
        return source.text.clone();
    }
    let mut edits = Edits::new(source);
    let (mut traits, mut types) = (HashSet::from(STANDARD_TRAITS), HashSet::new());
    for (index, token) in source.tokens.iter().enumerate() {
        match (source.word(index), source.word(index + 1)) {
            ("trait", name) => drop(traits.insert(name)),
            ("struct" | "enum" | "type" | "union", name) => drop(types.insert(name)),
            // `...` in a pattern, but not among a C function's parameters.
            ("..", ".")
                if !matches!(source.before(index, 1), "," | ":")
                    && source.tokens[index + 1].range.start == token.range.end =>
            {
                edits.replace_token(index + 1, "=");
            }
            ("pat", _) if source.before(index, 1) == ":" && source.before(index, 3) == "$" => {
                edits.replace_token(index, "pat_param");
            }
            _ => {}
        }
    }
    if edition == RustEdition::E2015 {
        anchor_paths(source, &mut edits);
    }
    traits.retain(|name| !types.contains(name));
    let mut objects = BareObjects { traits, edits, is_pointee: false };
    objects.visit_file(&source.file);
    objects.edits.apply()
}

/// In 2015 the path of a `use`, or one after `::`, starts at the root.
fn anchor_paths(source: &Source, edits: &mut Edits) {
    let definitions = macros::definitions(source);
    for (index, word) in source.idents(&source.all()) {
        let at = source.tokens[index].range.start;
        let root = || if macros::around(&definitions, at).is_some() { "$crate" } else { "crate" };
        if matches!(word, "crate" | "self" | "super" | "std" | "core") {
            continue;
        } else if source.before(index, 1) == "use" {
            edits.insert(at, format!("{}::", root()));
        } else if source.starts_absolute_path(index) && source.before(index, 2) != "*" {
            edits.insert(source.tokens[index - 1].range.start, format!(" {}", root()));
        }
    }
}

/// Finds the trait objects that are written without `dyn`.
struct BareObjects<'a> {
    traits: HashSet<&'a str>,
    edits: Edits<'a>,
    /// Whether the type being visited follows `&`, or is the argument of a `Box` or the like.
    is_pointee: bool,
}

impl Visit<'_> for BareObjects<'_> {
    fn visit_type(&mut self, written: &syn::Type) {
        let was_pointee = self.is_pointee;
        let last = match written {
            syn::Type::Path(it) if it.qself.is_none() => {
                it.path.segments.last().map(|it| name(&it.ident))
            }
            _ => None,
        };
        let is_bare = match written {
            syn::Type::TraitObject(object) => object.dyn_token.is_none(),
            _ => was_pointee && last.as_deref().is_some_and(|it| self.traits.contains(it)),
        };
        if is_bare {
            // `dyn ::a` would be a path in 2015.
            self.edits.insert(bytes(written).start, "dyn (");
            self.edits.insert(first_bound_end(written), ")");
        }
        self.is_pointee = matches!(written, syn::Type::Reference(_) | syn::Type::Ptr(_))
            || matches!(last.as_deref(), Some("Box" | "Rc" | "Arc"));
        visit::visit_type(self, written);
        self.is_pointee = was_pointee;
    }
}

fn first_bound_end(object: &syn::Type) -> usize {
    match object {
        syn::Type::TraitObject(object) => bytes(&object.bounds.first()).end,
        _ => bytes(object).end,
    }
}
