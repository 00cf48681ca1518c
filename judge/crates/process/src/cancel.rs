//! Cancellation, by Ctrl-C or by the judge itself.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use judge_model::{Error, Result};

use crate::os::interrupted;

/// Asks work to stop. An interrupt sets every one.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Vec<Arc<AtomicBool>>);

impl Cancel {
    /// A token that can be set alone, and is also set whenever `self` is.
    pub fn child(&self) -> Self {
        Self(self.0.iter().cloned().chain([Arc::default()]).collect())
    }

    /// Sets a token made by [`Cancel::child`].
    pub fn set(&self) {
        self.0.last().inspect(|flag| flag.store(true, SeqCst));
    }

    pub fn is_set(&self) -> bool {
        interrupted() || self.0.iter().any(|flag| flag.load(SeqCst))
    }

    pub fn check(&self) -> Result<()> {
        if self.is_set() { Err(Error::new("interrupted")) } else { Ok(()) }
    }
}
