//! Drops dominated states. Of two states with the same cell and piles, the one that made no more
//! moves and opened no other wall is at least as good.

use crate::maze::{Count, Maze};
use crate::{cells::Cells, hash::Map, State};

/// The `used` and `moves` of each expanded state, by its cell and the piles taken.
#[derive(Default)]
pub struct Visited(Map<(Cells, Cells), Vec<(Cells, Count)>>);

impl Visited {
    /// Records `state`, or returns false if an earlier one is at least as good.
    #[inline]
    pub fn insert(&mut self, maze: &Maze, state: State) -> bool {
        // States in walls are seldom beaten, so comparing them costs more than it saves.
        if state.at & maze.walls == 0 {
            let taken = state.used & maze.piles;
            let earlier = self.0.entry((state.at, taken)).or_default();
            let wins =
                |&(used, moves): &(Cells, Count)| used & !state.used == 0 && moves <= state.moves;
            if earlier.iter().any(wins) {
                return false;
            }
            earlier.push((state.used, state.moves));
        }
        true
    }
}
