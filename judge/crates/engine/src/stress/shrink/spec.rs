//! Shrinks an input by its spec, which knows what each number counts.

use std::cell::RefCell;

use super::oracle::Oracle;
use super::passes::PassResult;
use crate::spec::SpecFile;

/// An input that the spec does not read is left as it is.
pub fn shrink(oracle: &mut Oracle, spec: &SpecFile) -> PassResult {
    let (input, oracle) = (oracle.best().to_owned(), RefCell::new(oracle));
    let mut fails = |candidate: &[u8]| matches!(oracle.borrow_mut().offer(candidate), Ok(true));
    _ = spec.spec.shrink(&input, &mut fails, &|| oracle.borrow().go_on().is_err());
    oracle.into_inner().go_on()
}
