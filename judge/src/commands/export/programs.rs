//! Bundles a problem's programs for the system that gets its package.

use std::path::Path;

use judge_bundle::{Builds, Request, Unbundled};
use judge_engine::Context;
use judge_export::{Bundled, Format, Programs, Role};
use judge_load::Workspace;
use judge_model::{Error, OnlineJudge, Result, RustEdition, Source};
use judge_remote::judges::OnlineJudges;

use crate::commands::bundle::{self, Building};
use crate::report;

pub struct Bundler<'a> {
    context: Context<'a>,
    format: Format,
    site: OnlineJudge,
}

impl<'a> Bundler<'a> {
    pub fn new(format: Format, workspace: &Workspace, context: Context<'a>) -> Result<Self> {
        let name = if format == Format::Kattis { "kattis" } else { "domjudge" };
        let site = OnlineJudges::new(&workspace.config.judges).named(name)?.clone();
        // A package goes to any system of its kind, which has none of one site's crates or headers.
        let site = OnlineJudge { crates: Vec::new(), headers: Vec::new(), ..site };
        Ok(Self { context, format, site })
    }

    fn make(
        &self,
        solution: &Source,
        language: &str,
        judge: OnlineJudge,
    ) -> Result<Bundled, Unbundled> {
        // Whether it compiles is all that matters here. Verifying builds it in earnest.
        let judge = &OnlineJudge { flags: Vec::new(), ..judge };
        let path = solution.path().expect("only files are bundled");
        let request = Request { solution, path, language, judge, minify: false };
        let bundle = bundle::make(&request, self.context)?;
        Ok(Bundled { edition: bundle.built.map(|it| it.edition), content: bundle.content })
    }
}

impl Programs for Bundler<'_> {
    fn language(&self, path: &Path) -> Option<String> {
        self.context.builder.language(path).map(str::to_owned)
    }

    fn bundle(&self, source: &Source, language: &str, role: Role) -> Result<Bundled> {
        self.context.cancel.check()?;
        let either = |(Unbundled::Unfit(error) | Unbundled::Trouble(error))| error;
        if role == Role::Tool {
            return self.make(source, language, OnlineJudge::plain()).map_err(either);
        }
        let is_for_two = self.format == Format::Kattis && language == "rust";
        if is_for_two {
            let older = OnlineJudge { edition: Some(RustEdition::E2018), ..self.site.clone() };
            match self.make(source, language, older) {
                Err(Unbundled::Unfit(_)) => {}
                bundled => return bundled.map_err(either),
            }
        }
        let bundled = self.make(source, language, self.site.clone()).map_err(either)?;
        if is_for_two {
            report::warn(&format!(
                "{source} does not compile in edition 2018, which BAPCtools uses"
            ));
        }
        Ok(bundled)
    }

    fn class(&self, source: &Source) -> Result<String> {
        let built = Building(self.context).build(source);
        built.map_err(|it| it.into_error("program", source))?.class.ok_or_else(|| {
            Error::new(format!("cannot tell which class starts {source}")).help("give it a `main`")
        })
    }
}
