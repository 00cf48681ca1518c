//! The bounds that no case reaches.

use std::collections::HashMap;

use crate::spec::Reach;

/// Gathers what each case reaches, in the order in which the bounds first come.
#[derive(Default)]
pub struct Coverage {
    bounds: Vec<Reach>,
    places: HashMap<String, usize>,
}

impl Coverage {
    pub fn add(&mut self, reach: Reach) {
        let Some(&place) = self.places.get(&reach.bound) else {
            self.places.insert(reach.bound.clone(), self.bounds.len());
            return self.bounds.push(reach);
        };
        let known = &mut self.bounds[place];
        known.reached |= reach.reached;
        // A bound that depends on the input has no one value.
        known.value.take_if(|value| Some(&*value) != reach.value.as_ref());
    }

    pub fn unreached(self) -> Vec<String> {
        let shown = |Reach { bound, value, .. }| match value {
            Some(value) => format!("{bound}, {value}"),
            None => bound,
        };
        self.bounds.into_iter().filter(|it| !it.reached).map(shown).collect()
    }
}
