//! A parsed spec, and all that can be done with it.

use std::io::{self, Read, Write};

use judge_model::Result;
use judge_model::text::escape;

use crate::extremes::{Extreme, extremes};
use crate::generate::{Size, Sizes, generate};
use crate::plan::{Plan, plan};
use crate::reached::{Reached, Unreached, unreached};
use crate::shapes::Shape;
use crate::split::{SubTest, split};
use crate::syntax::Syntax;
use crate::validate::{Noting, Violation, validate};

/// The constraints on a problem's input.
#[derive(Debug, Clone)]
pub struct Spec {
    syntax: Syntax,
    plan: Plan,
}

impl Spec {
    /// Errors, here and in generating, start with `file` and the line.
    pub fn parse(text: &str, file: &str) -> Result<Self> {
        Self::planned(crate::parse::parse(text, file)?)
    }

    fn planned(syntax: Syntax) -> Result<Self> {
        Ok(Self { plan: plan(&syntax)?, syntax })
    }

    /// The same spec under bounds such as `n <= 1000`, `a <= 9`, `k == 1` or `sum n <= 5000`.
    /// An error quotes the bound; the caller adds where it was written.
    pub fn tightened(&self, bounds: &[String]) -> Result<Self> {
        let mut spec = self.clone();
        for bound in bounds {
            let mut syntax = spec.syntax;
            let tightened =
                crate::conditions::tighten(&mut syntax, bound).and_then(|()| Self::planned(syntax));
            spec =
                tightened.map_err(|error| error.at(format!("in the bound `{}`", escape(bound))))?;
        }
        Ok(spec)
    }

    /// Writes a valid input, in large pieces. The same spec, seed and size give the same bytes in
    /// every release. After an error, part of an input may have been written.
    pub fn generate(&self, seed: u64, size: Size, output: &mut dyn Write) -> Result<()> {
        let shape = if size == Size::Largest { Shape::Random } else { Shape::Mixed };
        generate(&self.syntax, &self.plan, seed, Sizes::Random(size), shape, output)
    }

    /// The smallest and largest inputs in each known shape, no two alike. Each is made when it is asked for.
    pub fn extremes(&self) -> impl Iterator<Item = Result<Extreme>> {
        extremes(&self.syntax, &self.plan)
    }

    /// Reads `input`, which needs no buffer, up to its end or its first violation.
    pub fn validate(&self, input: &mut dyn Read) -> io::Result<Result<Reached, Violation>> {
        Ok(validate(&self.syntax, input, Noting::Nothing)?.map(|notes| notes.reached))
    }

    /// A Python program that exits 42 for the inputs that [`Spec::validate`] accepts, and 43 for
    /// any other. Given `--bounds NAME`, it goes by the one of `groups` that has that name.
    pub fn standalone_validator(&self, groups: &[(String, Self)]) -> String {
        let groups = groups.iter().map(|(name, spec)| (name.as_str(), &spec.syntax));
        crate::standalone::validator(&self.syntax, &Vec::from_iter(groups))
    }

    /// The named numbers that an input has once each, such as `n`.
    pub fn parameters(&self) -> Vec<&str> {
        self.syntax.parameters().map(|(_, name)| name).collect()
    }

    /// The value that `input` gives each of the [`Spec::parameters`].
    pub fn parameter_values(
        &self,
        input: &mut dyn Read,
    ) -> io::Result<Result<Vec<f64>, Violation>> {
        Ok(validate(&self.syntax, input, Noting::Nothing)?.map(|notes| {
            let unit = |id: usize| 10_f64.powi(self.syntax.ranges[id].decimals as i32);
            self.syntax.parameters().map(|(id, _)| notes.values[id] as f64 / unit(id)).collect()
        }))
    }

    /// The bounds that are not in `reached`, in the order of the spec's lines.
    pub fn unreached(&self, reached: &Reached) -> Vec<Unreached> {
        unreached(&self.syntax, reached)
    }

    /// The tests of an input that is a count and so many tests, or tests and a terminator. For any
    /// other spec there are none. A count and so many queries looks the same, so the caller should
    /// check that the outputs of the parts make up the output of the whole.
    pub fn split(&self, input: &[u8]) -> Result<Vec<SubTest>, Violation> {
        split(&self.syntax, input)
    }

    /// The simplest input found for which `fails` holds, starting from one for which it does.
    /// `fails` sees only valid inputs, each once and simpler than the last that it held for.
    /// `stopped` is asked before each candidate; once it holds, the best so far is returned.
    pub fn shrink(
        &self,
        input: &[u8],
        fails: &mut dyn FnMut(&[u8]) -> bool,
        stopped: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, Violation> {
        crate::shrink::shrink(&self.syntax, &self.plan, input, fails, stopped)
    }
}
