//! Pruning by distance, dead ends and chessboard colours. It drops only what no walk can use.

use crate::cells::{beside, beside_two, Cells};
use crate::Maze;

const BLACK: Cells = 0xAA55_AA55_AA55_AA55;

/// The free cells that the walk might still cross: in reach of both its ends, and in no dead end.
pub fn usable_cells(maze: Maze) -> Cells {
    let near_start = reach(maze.start, maze.free, maze.moves - 1);
    let mut usable = reach(maze.door, near_start, maze.moves - 1);
    loop {
        let passable = usable & beside_two(usable | maze.start | maze.door);
        if passable == usable {
            return usable;
        }
        usable = passable;
    }
}

/// Every move changes colour. That fixes the door's colour, and how many cells of each we cross.
pub fn colours_allow(maze: Maze) -> bool {
    let own = if maze.start & BLACK != 0 {
        BLACK
    } else {
        !BLACK
    };
    (maze.door & own != 0) == (maze.moves % 2 == 0)
        && (maze.free & !own).count_ones() >= maze.moves / 2
        && (maze.free & own).count_ones() >= (maze.moves - 1) / 2
}

/// The `free` cells that are at most `moves` moves from `origin`.
fn reach(origin: Cells, free: Cells, moves: u32) -> Cells {
    let mut reached = 0;
    for _ in 0..moves {
        let wider = beside(origin | reached) & free;
        if wider == reached {
            break;
        }
        reached = wider;
    }
    reached
}
