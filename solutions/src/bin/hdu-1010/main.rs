//! Depth-first search for a walk of exactly T moves: step to a free neighbour, mark it, and go back
//! if the rest of the walk fails. O(3^T) time at worst, but [`prune`] ends most branches at once.
//!
//! A few mazes defeat the pruning. After `SEARCH_BUDGET` steps the search hands over to [`sweep`],
//! which takes O(NM 4^M) time wherever the walls are.

mod cells;
mod prune;
mod sweep;

use solutions::input::Input;

use crate::cells::{beside, cell, shifts, Cells, MAX_SIDE};
use crate::prune::{colours_allow, usable_cells};
use crate::sweep::Sweep;

/// Enough to find most walks, and cheaper than a sweep.
const SEARCH_BUDGET: u32 = 150;

/// The task of walking from `start` to `door` over `free` cells, in exactly `moves` moves.
#[derive(Clone, Copy)]
struct Maze {
    start: Cells,
    door: Cells,
    free: Cells,
    moves: u32,
}

fn main() {
    solutions::run(|input, output| {
        let mut sweep = Sweep::new();
        while let Some(maze) = read_maze(input)? {
            let mut budget = SEARCH_BUDGET;
            let escapes = search(maze, &mut budget).unwrap_or_else(|| sweep.has_walk(maze));
            writeln!(output, "{}", if escapes { "YES" } else { "NO" })?;
        }
        Ok(())
    });
}

/// Whether the walk exists, or `None` if the budget runs out first.
fn search(maze: Maze, budget: &mut u32) -> Option<bool> {
    *budget = budget.checked_sub(1)?;
    if maze.moves <= 1 {
        return Some(maze.moves == 1 && beside(maze.start) & maze.door != 0);
    }
    let free = usable_cells(maze);
    if !colours_allow(Maze { free, ..maze }) {
        return Some(false);
    }
    // Taking the cell with the fewest exits first hugs the walls, and leaves the rest in one piece.
    let mut steps = shifts(maze.start).map(|next| next & free);
    steps.sort_by_key(|&next| (beside(next) & free).count_ones());
    for &next in steps.iter().filter(|&&next| next != 0) {
        let rest = Maze {
            start: next,
            door: maze.door,
            free: free & !next,
            moves: maze.moves - 1,
        };
        if search(rest, budget)? {
            return Some(true);
        }
    }
    Some(false)
}

/// The next maze, or `None` at `0 0 0` or the end of input.
fn read_maze(input: &mut Input) -> solutions::Result<Option<Maze>> {
    if input.at_end()? {
        return Ok(None);
    }
    let rows = input.read_in("N", 0..=MAX_SIDE)?;
    let cols = input.read_in("M", 0..=MAX_SIDE)?;
    let moves = input.read()?;
    if (rows, cols, moves) == (0, 0, 0) {
        return Ok(None);
    }
    let grid = input.read_grid(rows, cols, |symbol| {
        "SD.X".contains(symbol).then_some(symbol)
    })?;
    let cells_of = |symbol| -> Cells {
        let places = grid.positions().filter(|&pos| grid[pos] == symbol);
        places.map(|pos| cell(pos.row, pos.col)).sum()
    };
    let (start, door, free) = (cells_of('S'), cells_of('D'), cells_of('.'));
    if start.count_ones() != 1 || door.count_ones() != 1 {
        return Err(input.error("a maze needs exactly one `S` and one `D`"));
    }
    Ok(Some(Maze {
        start,
        door,
        free,
        moves,
    }))
}
