//! The fewest moves that gather enough explosives and end at the door. Walls are ignored here, so
//! the memoised search only chooses the order of the piles.

use crate::cells::{distance, each, grow, index, Cells};
use crate::maze::{Count, Maze, WallDistances};
use crate::{hash::Map, wall_bound::WallBound, State};

/// More moves than any tour, which has under 64 legs of at most 14.
const NEVER: Count = 1000;

pub struct MoveBound<'a> {
    maze: &'a Maze,
    /// `within_reach[n]`: the piles that may be reached by opening `n` walls; the last, by more.
    within_reach: Vec<Cells>,
    /// `finishing[n]`: the piles that can pay for a way to the door through fewer than `n` walls.
    finishing: [Cells; 64],
    /// The place in `tours` for each set of piles taken and number of explosives wanted.
    known: Map<(Cells, Count), usize>,
    tours: Vec<Tours>,
    /// Results of `refill_moves` by `[wanted][gathered][cell]`, or 0 if not yet known.
    refill: Vec<Vec<[Count; 64]>>,
}

/// What is known of the fewest moves from each cell, for one key of `known`. The key changes only
/// at a pile or wall, so a route's steps find their bounds side by side in memory.
struct Tours {
    at_least: [u8; 64],
    exact: Cells,
}

impl<'a> MoveBound<'a> {
    /// `walls` is the fewest that lead to the door. Piles are ranked only up to that number.
    pub fn new(maze: &'a Maze, walls: Count) -> Self {
        let mut within_reach = vec![0; walls as usize + 1];
        let mut finishing = [0; 64];
        let door = WallDistances::new(maze, maze.door);
        for pile in each(maze.piles) {
            let paid = (0..=maze.size(pile)).find(|&walls| pile & door.within(walls) != 0);
            if let Some(direct) = paid {
                for piles in &mut finishing[direct as usize + 1..] {
                    *piles |= pile;
                }
            }
            let mut to_pile = WallBound::new(maze, pile, walls - 1);
            let fewest = to_pile.fewest_walls(maze.room(maze.start), 0);
            for piles in &mut within_reach[fewest.unwrap_or(walls) as usize..] {
                *piles |= pile;
            }
        }
        Self {
            maze,
            within_reach,
            finishing,
            known: Map::default(),
            tours: Vec::new(),
            refill: Vec::new(),
        }
    }

    /// The fewest moves from `state` to the door that gather explosives for `state.walls` walls.
    /// A result over `limit` is only a lower bound.
    #[inline(always)]
    pub fn fewest_moves(&mut self, state: State, limit: Count) -> Count {
        let at = state.at;
        let refill = self.refill_moves(at, state.gathered, state.walls);
        if refill > limit || state.gathered >= state.walls {
            return refill;
        }
        let tours = &mut self.tours;
        let key = (state.used & self.maze.piles, state.walls);
        let place = *self.known.entry(key).or_insert_with(|| {
            tours.push(Tours {
                at_least: [0; 64],
                exact: 0,
            });
            tours.len() - 1
        });
        let at_least = refill.max(tours[place].at_least[index(at)].into());
        if at_least > limit || tours[place].exact & at != 0 {
            return at_least;
        }
        let moves = self.try_piles(state, at_least, limit);
        self.tours[place].at_least[index(at)] = moves.min(u8::MAX.into()) as u8;
        if moves <= limit {
            self.tours[place].exact |= at;
        }
        moves
    }

    /// Works out `fewest_moves`, known to be `at_least` so many, by the choice of the next pile.
    fn try_piles(&mut self, from: State, at_least: Count, limit: Count) -> Count {
        let mut best = NEVER;
        // Rings round `from`, less the cells behind a pile: one on the way costs no extra move.
        let piles = self.next_piles(from.gathered, from.walls) & !from.used;
        let (mut inside, mut hidden, mut moves) = (0, 0, 0);
        let mut ring = from.at;
        while ring & !hidden != 0 && best > at_least {
            for pile in each(ring & piles & !hidden) {
                let next = State {
                    at: pile,
                    used: from.used | pile,
                    gathered: from.gathered + self.maze.size(pile),
                    ..from
                };
                let limit = limit.min(best - 1) - moves;
                best = best.min(moves + self.fewest_moves(next, limit));
            }
            hidden = grow(ring & (hidden | piles));
            inside |= ring;
            ring = grow(ring) & !inside;
            moves += 1;
        }
        best
    }

    /// A quick lower bound on `fewest_moves`: a pile fills up again as soon as it is left.
    #[inline(always)]
    fn refill_moves(&mut self, at: Cells, gathered: Count, wanted: Count) -> Count {
        if gathered >= wanted {
            return distance(at, self.maze.door);
        }
        while self.refill.len() <= wanted as usize {
            self.refill.push(vec![[0; 64]; self.refill.len()]);
        }
        let (table, row, cell) = (wanted as usize, gathered as usize, index(at));
        if self.refill[table][row][cell] == 0 {
            self.refill[table][row][cell] = self.try_refilled_piles(at, gathered, wanted);
        }
        self.refill[table][row][cell]
    }

    fn try_refilled_piles(&mut self, at: Cells, gathered: Count, wanted: Count) -> Count {
        let mut best = NEVER;
        for pile in each(self.next_piles(gathered, wanted) & !at) {
            let more = gathered + self.maze.size(pile);
            best = best.min(distance(at, pile) + self.refill_moves(pile, more, wanted));
        }
        best
    }

    /// The piles that `explosives` can lead to, when no way out opens fewer than `wanted` walls.
    fn next_piles(&self, explosives: Count, wanted: Count) -> Cells {
        let rank = (explosives as usize).min(self.within_reach.len() - 1);
        self.within_reach[rank] & !self.finishing[(wanted - explosives) as usize]
    }
}
