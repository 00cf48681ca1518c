//! Puts the solution before its libraries, and writes out the two, pruned more or less.

use std::ops::RangeInclusive;

use judge_model::text::escape;
use judge_model::{Error, Inputs, OnlineJudge, Result, RustEdition};

use super::crates::{Crate, Crates, Surroundings, named_in};
use super::edition;
use super::fastout::expand_fastout;
use super::inline::{Inlined, Role, inline};
use super::join;
use super::leftovers::{Leftover, local_references};
use super::modernise::modernise;
use super::outline::Outline;
use super::package::{Dependency, Package, Packages};
use super::prune::{Graph, Prunable, Pruning, Selection, select};
use super::source::Lexed;
use crate::builds::{Builds, Request};
use crate::joined::{Joined, Part};

pub struct Draft<'a> {
    packages: &'a Packages,
    solution: Graph,
    leftovers: Vec<Leftover>,
    crates: Crates,
    /// The online judge's crates that either text names.
    pub staying: Vec<Dependency>,
    /// The oldest and the newest that any part is written for.
    pub written_for: RangeInclusive<RustEdition>,
    pub edition: RustEdition,
}

impl<'a> Draft<'a> {
    pub fn new(request: &Request, packages: &'a Packages, builds: &dyn Builds) -> Result<Self> {
        let (own, offered) = (packages.own(), packages.offered(request.judge));
        let Inlined { mut source, file_modules } =
            inline(request.path, own, Role::Solution, &mut Inputs::new())?;
        let library = own.library.iter().map(|it| Dependency { name: it.name.clone(), package: 0 });
        let named = named_in(&source, library.chain(own.dependencies.clone()));
        let (mut staying, inlined): (Vec<_>, Vec<_>) =
            named.into_iter().partition(|it| packages.stays(it, &offered));

        if inlined.iter().any(|it| packages.0[it.package].name.starts_with("proconio")) {
            source = source.edited(expand_fastout)?;
        }
        let written = own.edition.parse()?;
        let edition = request.judge.edition.unwrap_or(written);
        let mut written_for = written..=written;
        if edition != written || !inlined.is_empty() {
            source = source.edited(|it| modernise(it, written))?;
            written_for = written..=written.max(RustEdition::E2018);
        }

        let outline = Outline::of(&source);
        let named = inlined.iter().map(|it| (it.package, join::module_name(&outline, &it.name)));
        let captors = join::lasting_macros(&source);
        let crates = Crates::load(
            &Surroundings { packages, offered, named: named.collect(), captors },
            builds,
        )?;
        for it in &crates.summary.crates {
            let written = packages.0[it.package].edition.parse()?;
            written_for = *written_for.start().min(&written)..=*written_for.end().max(&written);
        }
        staying.extend(crates.summary.staying.iter().cloned());

        let links = inlined.iter().filter_map(|it| Some(crates.of(it.package)?.link(&it.name)));
        let links: Vec<_> = links.collect();
        let source = source.edited(|it| join::solution(it, &links, &crates.summary.hoisted))?;
        let scripted = own.build_script.as_ref().map(|_| own.name.as_str());
        let leftovers = local_references(&source, &source.all(), scripted);
        let solution = Graph::new(
            source.text.clone(),
            Graph::encode(&source, Prunable::Modules(&file_modules)),
        );
        Ok(Self { packages, solution, leftovers, crates, staying, written_for, edition })
    }

    pub fn pruned(&self, pruning: Pruning) -> Pruned<'_> {
        let [solution, crates] = select([&self.solution, &self.crates.graph], pruning);
        Pruned { draft: self, solution, crates }
    }
}

pub struct Pruned<'a> {
    draft: &'a Draft<'a>,
    solution: Selection<'a>,
    crates: Selection<'a>,
}

impl Pruned<'_> {
    /// The first thing that is kept although it cannot work on an online judge.
    pub fn leftover(&self) -> Option<Error> {
        if let Some(own) = self.draft.leftovers.iter().find(|it| self.solution.keeps(it.at)) {
            return Some(own.error());
        }
        let Crates { summary, .. } = &self.draft.crates;
        let leftover = summary.leftovers.iter().find(|it| self.crates.keeps(it.at))?;
        let holder = summary.crates.iter().find(|it| it.bytes.contains(&leftover.at));
        let Some(holder) = holder.filter(|it| it.package != 0) else {
            return Some(leftover.error());
        };
        let name = escape(&self.draft.packages.0[holder.package].name);
        Some(leftover.error().at(format!("in the crate `{name}`")).help(format!(
            "{}; if the crate is not yours, `cargo tree -e features -i {name}` shows which feature \
             to turn off",
            leftover.remedy
        )))
    }

    fn kept_crates(&self) -> impl Iterator<Item = &Crate> {
        self.draft.crates.summary.crates.iter().rev().filter(|it| self.crates.keeps(it.bytes.start))
    }

    pub fn write(&self, minify: bool) -> Result<Joined> {
        let finish = |text| Ok(if minify { Lexed::new(text)?.minified() } else { text });
        let mut text = self.solution.whole_text(&finish)?;
        for Crate { bytes, notice, .. } in self.kept_crates() {
            let module = finish(self.crates.text(bytes))?;
            text = format!("{}\n\n{notice}{module}\n", text.trim_start_matches('\n').trim_end());
        }
        let Draft { staying, written_for, edition, .. } = self.draft;
        let staying: Vec<_> = staying.iter().map(|it| it.name.as_str()).collect();
        let content = edition::convert(text, written_for, *edition, &staying)?.into_bytes();
        Ok(Joined { content, ..Joined::default() })
    }

    /// Lexing each module takes time, so this is only for an error's sake.
    pub fn parts(&self) -> Vec<Part> {
        let size = |text| Lexed::new(text).map_or(0, |it| it.minified().len());
        [&self.solution, &self.crates].iter().flat_map(|it| it.parts(&size)).collect()
    }

    /// The refusal of a procedural macro that `text` needs, given that it does not compile.
    pub fn procedural_macro(
        &self,
        text: &str,
        complaint: &str,
        judge: &OnlineJudge,
    ) -> Option<Error> {
        self.kept_crates().find_map(|Crate { package, module, exports, .. }| {
            let Package { name: package, library, .. } = &self.draft.packages.0[*package];
            library.as_ref().filter(|it| it.is_procedural)?;
            let is_needed = |it: &&String| {
                text.contains(&format!("{} ", join::export_name(module, it))) && complaint.contains(*it)
            };
            let what = match exports.iter().find(is_needed) {
                Some(name) => format!("`{name}`"),
                None if exports.is_empty() => "a macro".to_owned(),
                None => return None,
            };
            let remedy = match &judge.name {
                _ if judge.is_plain() => "name an online judge that has its crate with --to".to_owned(),
                name => format!(
                    "if {name} has the crate that you take it from, list that in Cargo.toml, and in \
                     `crates` under [judges.{name}] in judge.toml"
                ),
            };
            let cause = format!("it needs {what} of the crate `{package}`, and procedural macros cannot be inlined");
            Some(Error::new(cause).help(format!("write out what the macro does, or {remedy}")))
        })
    }
}
