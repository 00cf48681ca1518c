//! A priority queue with one bucket for each estimate of the total time.

use crate::{maze::Count, State};

#[derive(Default)]
pub struct Queue {
    time: Count,
    current: Vec<State>,
    /// `later[time]` holds states that cannot get out sooner than `time`.
    later: Vec<Vec<State>>,
}

impl Queue {
    pub fn push(&mut self, state: State) {
        self.current.push(state);
    }

    pub fn postpone(&mut self, state: State, time: Count) {
        if self.later.len() <= time as usize {
            self.later.resize(time as usize + 1, Vec::new());
        }
        self.later[time as usize].push(state);
    }

    /// A state of the earliest bucket, with that bucket's time.
    #[inline]
    pub fn pop(&mut self) -> Option<(Count, State)> {
        while self.current.is_empty() {
            self.time += 1;
            self.current = std::mem::take(self.later.get_mut(self.time as usize)?);
            // Most explosives first: such states are the likeliest to get out, and to beat others.
            self.current.sort_unstable_by_key(|state| state.held);
        }
        Some((self.time, self.current.pop()?))
    }
}
