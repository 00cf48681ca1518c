//! An input spec as a file of the user's, which serves as a generator and as a validator.

use std::fmt;
use std::fs::{self, File};
use std::path::Path;

use judge_model::text::{self, escape};
use judge_model::{Case, Error, FileContext, Problem, Result, Source};
use judge_spec::{Reached, Size, Spec};

#[derive(Clone)]
pub struct SpecFile {
    pub spec: Spec,
    pub source: Source,
    /// Where its tighter bounds come from, if it has any: ``group `small` ``.
    pub tightened_by: Option<String>,
}

/// One end of a range, and whether an input has a value there.
#[derive(Debug, Clone, PartialEq)]
pub struct Reach {
    /// The same in every input.
    pub bound: String,
    /// For a validator, whose bounds may differ between inputs.
    pub value: Option<String>,
    pub reached: bool,
}

impl SpecFile {
    pub fn read(source: &Source) -> Result<Self> {
        let text = judge_load::read_text(source.path().expect("a spec is a file"))?;
        let spec = Spec::parse(&text, &source.to_string())?;
        Ok(Self { spec, source: source.clone(), tightened_by: None })
    }

    /// The problem's spec, for `what` cannot do without one.
    pub fn of(problem: &Problem, what: &str) -> Result<Self> {
        Self::read(problem.spec.as_ref().ok_or_else(|| {
            let id = text::quote(&problem.id);
            Error::new(format!("`{}` has no input.spec for {what}", escape(&problem.id)))
                .help(format!("`judge spec {id}` drafts one from the cases"))
        })?)
    }

    /// Under the `bounds` that `owner` has in the problem's settings.
    pub fn tightened(&self, bounds: &[String], owner: String, problem: &Problem) -> Result<Self> {
        let file = problem.settings_file.as_deref().map(text::shown).unwrap_or_default();
        let spec = self.spec.tightened(bounds).map_err(|it| it.at(format!("{file}: {owner}")))?;
        Ok(Self { spec, source: self.source.clone(), tightened_by: Some(owner) })
    }

    pub fn generate(&self, seed: u64, size: Size) -> Result<Vec<u8>> {
        let mut input = Vec::new();
        self.spec.generate(seed, size, &mut input).map(|()| input)
    }

    /// The bounds that the input in `file` reaches, or why it is invalid.
    pub fn validate(&self, file: &Path) -> Result<Result<Reached, String>> {
        let read = File::open(file).and_then(|mut it| self.spec.validate(&mut it));
        Ok(read
            .on("read", file)?
            .map_err(|violation| format!("{violation} ({})", self.place(violation.spec_line))))
    }

    /// Every bound, and whether it is among those `reached`.
    pub fn reaches(&self, reached: &Reached) -> impl Iterator<Item = Reach> {
        let missed = self.spec.unreached(reached);
        self.spec.unreached(&Reached::default()).into_iter().map(move |it| Reach {
            bound: format!("{} ({})", it.bound, self.place(it.line)),
            value: None,
            reached: !missed.contains(&it),
        })
    }

    /// Drops what a tightened spec shares with `looser`: not every group need reach that.
    pub fn own_reaches(&self, reached: &Reached, looser: &Self) -> Vec<Reach> {
        let [own, shared] = [self, looser].map(|it| it.spec.unreached(&Reached::default()));
        let all = self.reaches(reached).zip(own);
        all.filter(|(_, it)| !shared.contains(it)).map(|(reach, _)| reach).collect()
    }

    fn place(&self, line: usize) -> String {
        let line = if line > 0 { format!(":{line}") } else { String::new() };
        let owner = self.tightened_by.iter().map(|it| format!(", under the bounds of {it}"));
        format!("{}{line}{}", self.source, String::from_iter(owner))
    }
}

impl fmt::Display for SpecFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the spec {}", self.source)
    }
}

/// The text of a spec that reads every case, if one is found.
pub fn draft(cases: &[Case]) -> Result<Option<String>> {
    // A draft holds all its samples as tokens, so large ones count only if there are no others.
    const SMALL: u64 = 1 << 18;
    let size = |case: &&Case| case.input.metadata().map_or(0, |it| it.len());
    let limit = cases.iter().map(|case| size(&case)).min().unwrap_or(0).max(SMALL);
    let read = |case: &Case| {
        let bytes = fs::read(&case.input).on("read", &case.input)?;
        Ok(text::as_input(&bytes).on("decode", &case.input)?.into_owned())
    };
    let samples = cases.iter().filter(|case| size(case) <= limit).map(read);
    let samples: Vec<Vec<u8>> = samples.collect::<Result<_>>()?;
    Ok(judge_spec::draft(&Vec::from_iter(samples.iter().map(Vec::as_slice))))
}
