//! Programs that one thread builds along with its own, and another waits for.

use std::collections::HashMap;
use std::sync::OnceLock;

use judge_model::Error;

use super::builder::{BuildSpec, Built};

#[derive(Default)]
pub struct Awaited {
    by_job: Vec<Vec<BuildSpec>>,
    built: HashMap<BuildSpec, OnceLock<Built>>,
}

impl Awaited {
    pub fn new(by_job: Vec<Vec<BuildSpec>>) -> Self {
        let built = by_job.iter().flatten().map(|it| (it.clone(), OnceLock::new())).collect();
        Self { by_job, built }
    }

    pub fn of_job(&self, index: usize) -> &[BuildSpec] {
        self.by_job.get(index).map_or(&[], Vec::as_slice)
    }

    pub fn offer(&self, target: &BuildSpec, built: &Built) {
        self.built.get(target).inspect(|place| _ = place.set(built.clone()));
    }

    /// Nothing more will be built.
    pub fn close(&self) {
        let unbuilt = || Err(Error::new("its build was given up").into());
        self.built.values().for_each(|place| _ = place.get_or_init(unbuilt));
    }

    /// `None` unless all are awaited.
    pub fn wait(&self, targets: &[BuildSpec]) -> Option<Vec<Built>> {
        targets.iter().map(|target| Some(self.built.get(target)?.wait().clone())).collect()
    }
}
