//! Cuts an input of many tests into inputs of one.

use std::ops::Range;

use crate::syntax::Syntax;
use crate::validate::{Noting, Violation, validate_bytes};

/// One test of an input that holds several.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SubTest {
    /// Its first line in the whole input, from 1.
    pub line: usize,
    /// Where it lies in the whole input.
    pub bytes: Range<usize>,
    /// A valid input with this test alone: after the count 1, or before the terminator.
    pub input: Vec<u8>,
}

pub fn split(syntax: &Syntax, input: &[u8]) -> Result<Vec<SubTest>, Violation> {
    let rounds = validate_bytes(syntax, input, Noting::Tests)?.rounds;
    let Some(tests) = syntax.tests() else { return Ok(Vec::new()) };
    // The count must be free to become 1, and mean nothing else.
    let (count, (low, high)) = (&syntax.ranges[0], syntax.ranges[0].bounds(&[]));
    let mut values = vec![0; syntax.ranges.len()];
    values[0] = 1;
    let is_free =
        low <= 1 && high >= 1 && count.conditions.iter().all(|condition| condition.holds(&values));
    if !is_free || syntax.is_used_in(0, &tests.body) {
        return Ok(Vec::new());
    }
    let (head, tail) = tests.until.as_ref().map_or(("1\n", ""), |until| ("", &until.terminator));
    let alone =
        |bytes: &Range<usize>| [head.as_bytes(), &input[bytes.clone()], tail.as_bytes()].concat();
    Ok(rounds
        .into_iter()
        .map(|(line, bytes)| SubTest { line, input: alone(&bytes), bytes })
        .collect())
}
