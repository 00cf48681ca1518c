//! Writes the candidates for a bundle, smallest first, and settles on the first that compiles.

use std::path::Path;

use judge_model::text::shown;
use judge_model::{Error, OnlineJudge, Result, RustEdition};

use super::edit::Edits;
use super::examples::without_examples;
use super::inline::inline;
use super::join::join;
use super::package::{CargoPackage, Dependency};
use super::prune::{Pruning, prune};
use super::source::{Source, bytes, name};
use super::toolchain::Compiled;
use super::{edition, leftovers};

/// Why there is no bundle.
pub enum Unbundled {
    /// The online judge would not compile this solution either.
    Unfit(Error),
    Trouble(Error),
}

impl From<Error> for Unbundled {
    fn from(error: Error) -> Self {
        Self::Trouble(error)
    }
}

/// The solution and all of the library in one text, not yet pruned.
pub struct Draft<'a> {
    solution: &'a Path,
    package: &'a CargoPackage,
    source: Source,
    /// The modules at the root that are not written in the solution's own file.
    inlined: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn new(solution: &'a Path, package: &'a CargoPackage) -> Result<Self> {
        let own = inline(solution, &package.folder, &package.features)?;
        let (mut source, mut inlined) = (own.source, own.file_modules);
        if let Some(library) = &package.library
            && source.idents(&source.all()).any(|(_, word)| word == library.name)
        {
            let text = inline(&library.root, &package.folder, &package.features)?.source;
            let text = Source::reparse(without_examples(&text))?;
            let (joined, module) = join(&source, &text, &library.name)?;
            source = joined;
            inlined.push(module);
        }
        Ok(Self { solution, package, source, inlined })
    }

    /// The crates that the text may be using: those that `judge` offers, and those that it lacks.
    pub fn crates(&self, judge: &OnlineJudge) -> (Vec<&'a Dependency>, Vec<&'a Dependency>) {
        let source = &self.source;
        let is_named = |it: &&Dependency| source.idents(&source.all()).any(|(_, w)| w == it.name);
        let named = self.package.dependencies.iter().filter(is_named);
        named.partition(|it| judge.offers(&it.package) && !it.is_renamed)
    }

    /// The smallest text that `compile` accepts and that suits `judge`, with what it compiled to.
    pub fn finish<T>(
        &self,
        judge: &OnlineJudge,
        edition: RustEdition,
        mut compile: impl FnMut(&str) -> Result<Compiled<T>>,
    ) -> Result<(String, T), Unbundled> {
        let (offered, lacking) = self.crates(judge);
        let offered: Vec<_> = offered.iter().map(|it| it.name.as_str()).collect();

        let mut failure = None;
        let mut tried = Vec::new();
        for pruning in [Pruning::Items, Pruning::Modules, Pruning::Nothing] {
            let pruned = Source::reparse(prune(&self.source, &self.inlined, pruning))
                .map_err(Unbundled::Unfit)?;
            let text = edition::convert(&pruned, self.package.edition, edition, &offered);
            if tried.contains(&text) {
                continue;
            }
            tried.push(text.clone());
            // A larger candidate would fail these two checks too. An earlier failure is the better
            // one to report, since this one may lie in code that the solution never uses.
            let source = (self.fit(text, judge).and_then(Source::reparse))
                .and_then(|source| leftovers::local_reference(&source).map_or(Ok(source), Err))
                .map_err(|error| self.unfit(failure.clone().unwrap_or(error)))?;
            let complaint = match compile(&source.text)? {
                Ok(program) => return Ok((source.text, program)),
                Err(complaint) => complaint,
            };
            let error = leftovers::missing_crate(&source, &lacking, judge)
                .unwrap_or_else(|| self.rejection(&source, edition, &complaint));
            failure.get_or_insert(error);
        }
        Err(self.unfit(failure.expect("the first candidate is always tried")))
    }

    /// Brings `text` within the source limit, at the cost of the inlined modules' comments.
    fn fit(&self, text: String, judge: &OnlineJudge) -> Result<String> {
        let check = |text: &str| judge.check_size("the bundle", text.as_bytes());
        if check(&text).is_ok() {
            return Ok(text);
        }
        let source = Source::reparse(text)?;
        let mut edits = Edits::new(&source);
        for item in &source.file.items {
            if matches!(item, syn::Item::Mod(it) if self.inlined.contains(&name(&it.ident))) {
                edits.compact(&bytes(item));
            }
        }
        let text = edits.apply();
        check(&text).map(|()| text)
    }

    fn rejection(&self, source: &Source, edition: RustEdition, complaint: &str) -> Error {
        let written = self.package.edition;
        let remedy = match leftovers::likely_cause(source) {
            Some(cause) => cause.to_owned(),
            None if edition != written => format!(
                "the code is written for edition {written}; avoid what {edition} does not allow, \
                 or choose another: by `edition` under [judges.NAME] in judge.toml, or \
                 `bundle --edition`"
            ),
            None => "the lines above are the bundle's, in which the library is a module".to_owned(),
        };
        let complaint = complaint.trim_end();
        Error::new(format!("the bundle does not compile in edition {edition}:\n{complaint}"))
            .help(remedy)
    }

    fn unfit(&self, error: Error) -> Unbundled {
        Unbundled::Unfit(error.at(shown(self.solution)))
    }
}
