//! The fewest walls that a route must open, or that there is no way out. Walking is free here, so
//! the depth-first search needs only the region reached as its state.

use crate::cells::{each, grow, spread, Cells};
use crate::hash::Map;
use crate::maze::{Count, Maze, WallDistances};

pub struct WallBound<'a> {
    maze: &'a Maze,
    target: WallDistances,
    /// The most walls that may be opened in all.
    limit: Count,
    /// The piles, and the free cells that lead to them.
    pile_rooms: Cells,
    fewest: Map<Cells, Option<Count>>,
    /// By the piles in the region.
    failures: Map<Cells, Vec<Failure>>,
}

/// A region from which `spare` more walls did not reach the target.
struct Failure {
    /// The region and the walls round it.
    touched: Cells,
    held: Count,
    spare: Count,
}

impl<'a> WallBound<'a> {
    pub fn new(maze: &'a Maze, target: Cells, limit: Count) -> Self {
        Self {
            maze,
            target: WallDistances::new(maze, target),
            limit,
            pile_rooms: spread(maze.piles, !maze.walls),
            fewest: Map::default(),
            failures: Map::default(),
        }
    }

    /// The fewest walls that lead on from `region` to the target, those in `region` included.
    /// The caller knows that it takes `at_least` that many.
    pub fn fewest_walls(&mut self, region: Cells, at_least: Count) -> Option<Count> {
        if let Some(&known) = self.fewest.get(&region) {
            return known;
        }
        let (opened, limit) = (self.maze.opened(region), self.limit);
        let held = self.maze.explosives(region) - opened;
        let mut enough = |walls: &Count| self.reaches(region, !0, held, walls - opened);
        // Most regions lose nothing or are hopeless, and one or two searches settle those.
        let least = at_least.max(opened);
        let fewest = if enough(&least) {
            Some(least)
        } else if enough(&limit) {
            (least + 1..=limit).find(enough)
        } else {
            None
        };
        self.fewest.insert(region, fewest);
        fewest
    }

    /// Whether `spare` more walls are enough, when the next must be one of `allowed`.
    fn reaches(&mut self, region: Cells, allowed: Cells, held: Count, spare: Count) -> bool {
        if region & self.target.within(held.min(spare)) != 0 {
            return true;
        }
        if held == 0 || region & self.target.within(spare) == 0 {
            return false;
        }
        let maze = self.maze;
        let (piles, touched) = (region & maze.piles, grow(region));
        let border = touched & !region;
        // The target is too far, so dig only towards a pile within reach, the nearest first.
        let promising = grow(self.pile_rooms & !region);
        let mut choices = promising;
        for _ in 1..held {
            choices |= grow(spread(choices & !touched, !maze.walls));
        }
        choices &= border & allowed;
        // What a region can still do depends only on its piles, its border and what it holds.
        // `&` rather than `&&` spares the processor two branches that it cannot predict.
        let covers = |old: &Failure| {
            (border & !old.touched == 0) & (old.held >= held) & (old.spare >= spare)
        };
        let covered = |failures: &Vec<Failure>| failures.iter().rev().any(covers);
        if choices == 0 || self.failures.get(&piles).is_some_and(covered) {
            return false;
        }
        for wall in each(choices & promising).chain(each(choices & !promising)) {
            let gained = maze.room(wall) & !region;
            // A tunnel goes on from its newest cells until it finds a pile.
            let (next, held) = if gained & maze.piles == 0 {
                (!touched, held - 1)
            } else {
                (!0, held - 1 + maze.explosives(gained))
            };
            if self.reaches(region | gained, next, held, spare - 1) {
                return true;
            }
        }
        if allowed == !0 {
            let failures = self.failures.entry(piles).or_default();
            failures
                .retain(|old| old.touched & !touched != 0 || old.held > held || old.spare > spare);
            failures.push(Failure {
                touched,
                held,
                spare,
            });
        }
        false
    }
}
