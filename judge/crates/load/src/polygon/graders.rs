//! The resources that are built with each solution: a grader, and its headers.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use judge_model::text::escape;
use judge_model::{Result, Terms};

use super::xml::Element;
use crate::cache::{Cache, Tree};

/// Only C and C++ are taken. In other languages, a package does not say which file starts.
pub fn terms(top: Element, cache: &Cache) -> Result<Terms> {
    let (mut terms, mut trees) = (Terms::default(), BTreeMap::<&str, Tree>::new());
    for file in top.all("files/resources/file") {
        if !file.all("assets/asset").iter().any(|it| it.attribute("name") == Some("solution")) {
            continue;
        }
        terms.needs_grader = true;
        let name = file.attribute("path").ok_or_else(|| file.fault("it has no path"))?;
        let path = file.path(name)?;
        let content = fs::read(&path).map_err(|_| {
            file.fault(format!("{} is part of a grader, but cannot be read", escape(name)))
        })?;
        // Such as `cpp.*`, or several with `;` between them.
        let types = file.attribute("for-types").unwrap_or("*");
        for language in ["c", "cpp"] {
            let suits = |kind: &str| kind == "*" || kind.split(['.', '*']).next() == Some(language);
            if types.split([';', ',', ' ']).any(suits) {
                let name = path.file_name().unwrap_or_default();
                trees.entry(language).or_default().insert(name.into(), content.clone());
            }
        }
    }
    for (language, tree) in trees {
        terms.included.insert(language.to_owned(), cache.tree(Path::new("grader"), &tree)?);
    }
    Ok(terms)
}
