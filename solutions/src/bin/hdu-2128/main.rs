//! Best-first search (A*) over exact states: the cell, the walls opened and the piles taken.
//!
//! Time is moves plus walls opened, and each part has a lower bound: [`move_bound`] and
//! [`wall_bound`]. States leave the queue in order of estimated time, so the first one out is best.
//!
//! The worst case is exponential in the number of cells; the bounds keep an 8x8 maze small.
//! `problems/hdu-2128/statement.md` shows why no pruning loses the answer.

mod cells;
mod hash;
mod maze;
mod move_bound;
mod queue;
mod visited;
mod wall_bound;

use crate::cells::{each, grow, spread, Cells};
use crate::maze::{read_maze, Count, Maze};
use crate::{move_bound::MoveBound, queue::Queue, visited::Visited, wall_bound::WallBound};

fn main() {
    solutions::run(|input, output| {
        while let Some(maze) = read_maze(input)? {
            writeln!(output, "{}", least_time(&maze).unwrap_or(-1))?;
        }
        Ok(())
    });
}

/// The beginning of a route.
#[derive(Clone, Copy, Default)]
struct State {
    at: Cells,
    /// The walls opened and the piles taken.
    used: Cells,
    /// Cells that an earlier step since the last pile could have entered sooner.
    passed: Cells,
    moves: Count,
    /// The explosives picked up, and those of them not yet spent.
    gathered: Count,
    held: Count,
    /// The fewest walls that the whole route can open.
    walls: Count,
}

fn least_time(maze: &Maze) -> Option<Count> {
    let mut wall_bound = WallBound::new(maze, maze.door, maze.explosives(maze.piles));
    let walls = wall_bound.fewest_walls(maze.room(maze.start), 0)?;
    let mut move_bound = MoveBound::new(maze, walls);
    let mut visited = Visited::default();
    let mut queue = Queue::default();
    queue.push(State {
        at: maze.start,
        walls,
        ..State::default()
    });
    while let Some((time, state)) = queue.pop() {
        if state.at == maze.door {
            return Some(state.moves + maze.opened(state.used));
        }
        let cost = state.moves + state.walls;
        let estimate = cost + move_bound.fewest_moves(state, time - cost);
        if estimate > time {
            queue.postpone(state, estimate);
        } else if visited.insert(maze, state) {
            expand(maze, &mut wall_bound, state, &mut queue);
        }
    }
    None
}

/// Queues each move from `from` that can be paid for and leaves a way out.
fn expand(maze: &Maze, wall_bound: &mut WallBound, from: State, queue: &mut Queue) {
    let choices = grow(from.at) & !from.at & !from.passed;
    let fresh = choices & (maze.walls | maze.piles) & !from.used;
    let step = |at: Cells| State {
        at,
        used: from.used | (at & fresh),
        passed: from.passed | grow(from.at),
        moves: from.moves + 1,
        ..from
    };
    for cell in each(choices & !fresh) {
        queue.push(step(cell));
    }
    if from.held > 0 && fresh & maze.walls != 0 {
        let region = spread(maze.start | from.used, !maze.walls);
        for wall in each(fresh & maze.walls) {
            if let Some(walls) = wall_bound.fewest_walls(region | maze.room(wall), from.walls) {
                queue.push(State {
                    held: from.held - 1,
                    walls,
                    ..step(wall)
                });
            }
        }
    }
    for pile in each(fresh & maze.piles) {
        queue.push(State {
            passed: 0,
            gathered: from.gathered + maze.size(pile),
            held: from.held + maze.size(pile),
            ..step(pile)
        });
    }
}
