//! Settles the conditions that are known before the online judge compiles: `test` is off, and
//! Cargo's features are those that `judge run` builds with. The rest is left to that compiler.

use std::collections::BTreeSet;

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ImplItem, Item, Lit, Meta, Stmt, Token, TraitItem};

use super::edit::Edits;
use super::outline::{attributes, find_attribute};
use super::source::{Source, bytes};

pub type Features = BTreeSet<String>;

/// Drops the tests and whatever else is configured out, and makes enabled features plain truths.
pub fn settle(source: &Source, features: &Features, edits: &mut Edits) {
    Settler { features, edits }.visit_file(&source.file);

    // By token, since a condition may also stand in a macro or beside one that is still open.
    for (index, word) in source.idents(&source.all()) {
        let open = index + 1 + usize::from(source.word(index + 1) == "!");
        let (Some(close), "cfg" | "cfg_attr") = (source.closer(open), word) else {
            continue;
        };
        for at in open..close {
            let is_enabled = source.word(at) == "feature"
                && source.word(at + 1) == "="
                && features.contains(source.word(at + 2).trim_matches('"'));
            if is_enabled {
                let condition = source.tokens[at].range.start..source.tokens[at + 2].range.end;
                edits.replace(condition, "all()");
            }
        }
    }
}

/// Whether these attributes keep their item out of every build that an online judge makes.
pub fn is_left_out(attributes: &[Attribute], features: &Features) -> bool {
    let is_false = |attribute| condition(attribute, features) == Some(false);
    find_attribute(attributes, "test").is_some() || attributes.iter().any(is_false)
}

/// The value of a condition, if it is the same on every online judge.
pub fn evaluate(condition: &Meta, features: &Features) -> Option<bool> {
    let operator = condition.path().get_ident()?.to_string();
    let operands = || arguments(condition).into_iter();
    // One operand with the deciding value settles `all` or `any`, whatever the open ones are.
    let combine = |deciding: bool| {
        let values: Vec<_> = operands().map(|it| evaluate(&it, features)).collect();
        if values.contains(&Some(deciding)) {
            Some(deciding)
        } else {
            (!values.contains(&None)).then_some(!deciding)
        }
    };
    match operator.as_str() {
        "test" | "doc" | "doctest" => Some(false),
        "feature" => Some(features.contains(&string_value(condition)?)),
        "not" => evaluate(&operands().next()?, features).map(|value| !value),
        "all" => combine(false),
        "any" => combine(true),
        _ => None,
    }
}

/// The `a, b` of `name(a, b)`. What cannot be read stands as one condition that stays open.
pub fn arguments(meta: &Meta) -> Vec<Meta> {
    let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
    let list = meta.require_list().and_then(|it| it.parse_args_with(parser));
    list.map_or_else(|_| vec![syn::parse_quote!(unknown)], Vec::from_iter)
}

/// The `text` of `name = "text"`.
pub fn string_value(meta: &Meta) -> Option<String> {
    match &meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}

/// The value of a `#[cfg(..)]`, if that is what `attribute` is and it can be told.
fn condition(attribute: &Attribute, features: &Features) -> Option<bool> {
    if !attribute.path().is_ident("cfg") {
        return None;
    }
    evaluate(arguments(&attribute.meta).first()?, features)
}

struct Settler<'a, 'b> {
    features: &'a Features,
    edits: &'a mut Edits<'b>,
}

impl Settler<'_, '_> {
    /// Removes `syntax` if it is configured out, and says whether it stays.
    fn keeps(&mut self, syntax: &impl syn::spanned::Spanned, attributes: &[Attribute]) -> bool {
        let left_out = is_left_out(attributes, self.features);
        if left_out {
            self.edits.remove_item(bytes(syntax));
        }
        !left_out
    }
}

impl Visit<'_> for Settler<'_, '_> {
    fn visit_item(&mut self, item: &Item) {
        if self.keeps(item, attributes(item)) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        let attributes: &[_] = match item {
            ImplItem::Const(item) => &item.attrs,
            ImplItem::Fn(item) => &item.attrs,
            _ => &[],
        };
        if self.keeps(item, attributes) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_trait_item(&mut self, item: &TraitItem) {
        if !matches!(item, TraitItem::Fn(method) if !self.keeps(item, &method.attrs)) {
            visit::visit_trait_item(self, item);
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let attributes: &[_] = match statement {
            Stmt::Local(local) => &local.attrs,
            Stmt::Macro(call) => &call.attrs,
            _ => &[],
        };
        if self.keeps(statement, attributes) {
            visit::visit_stmt(self, statement);
        }
    }

    fn visit_attribute(&mut self, attribute: &Attribute) {
        if condition(attribute, self.features) == Some(true) {
            self.edits.remove(bytes(attribute));
        }
    }
}
