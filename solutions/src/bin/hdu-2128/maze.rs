//! The maze, and how many walls lie between its cells.

use solutions::{input::Input, Result};

use crate::cells::{each, grow, index, spread, Cells};

/// A number of moves, walls or explosives. It is narrow because the queue is long.
pub type Count = i16;

/// A maze in the top left of an 8x8 board.
pub struct Maze {
    pub start: Cells,
    pub door: Cells,
    pub walls: Cells,
    pub piles: Cells,
    sizes: [Count; 64],
    rooms: [Cells; 64],
}

impl Maze {
    /// The explosives in one cell.
    pub fn size(&self, cell: Cells) -> Count {
        self.sizes[index(cell)]
    }

    /// One cell and all that it leads to with no wall in the way.
    pub fn room(&self, cell: Cells) -> Cells {
        self.rooms[index(cell)]
    }

    pub fn explosives(&self, cells: Cells) -> Count {
        each(cells & self.piles).map(|pile| self.size(pile)).sum()
    }

    pub fn opened(&self, cells: Cells) -> Count {
        (cells & self.walls).count_ones() as Count
    }
}

/// The cells by the number of walls between them and a target, which is never over 13.
pub struct WallDistances([Cells; 14]);

impl WallDistances {
    pub fn new(maze: &Maze, target: Cells) -> Self {
        let mut cells = target;
        Self(std::array::from_fn(|_| {
            cells = grow(spread(cells, !maze.walls));
            cells
        }))
    }

    /// The cells with at most `walls` between them and the target.
    pub fn within(&self, walls: Count) -> Cells {
        usize::try_from(walls).map_or(0, |walls| self.0[walls.min(13)])
    }
}

/// The next maze, or `None` at `0 0` or the end of input.
pub fn read_maze(input: &mut Input) -> Result<Option<Maze>> {
    if input.at_end()? {
        return Ok(None);
    }
    let rows = input.read_in("N", 0..=8)?;
    let cols = input.read_in("M", 0..=8)?;
    if (rows, cols) == (0, 0) {
        return Ok(None);
    }
    if rows < 2 || cols < 2 {
        return Err(input.error("expected N and M from 2 to 8, or `0 0`"));
    }
    // The rest of the board is wall too. A route through it is no better than the same route
    // with each outside cell moved to the nearest cell of the maze.
    let mut board = [b'X'; 64];
    for row in board.chunks_mut(8).take(rows) {
        let text: String = input.read()?;
        if text.len() != cols || !text.chars().all(|cell| "SD.X123456789".contains(cell)) {
            let found: String = text.escape_debug().take(32).collect();
            let rule = format!("expected {cols} of `SD.X` and 1 to 9, found `{found}`");
            return Err(input.error(rule));
        }
        row[..cols].copy_from_slice(text.as_bytes());
    }
    let find = |symbols: &[u8]| -> Cells {
        let found = (0..64).filter(|&cell| symbols.contains(&board[cell]));
        found.map(|cell| 1 << cell).sum()
    };
    let walls = find(b"X");
    let maze = Maze {
        start: find(b"S"),
        door: find(b"D"),
        walls,
        piles: find(b"123456789"),
        sizes: board.map(|cell| char::from(cell).to_digit(10).unwrap_or(0) as Count),
        rooms: std::array::from_fn(|cell| spread(1 << cell, !walls)),
    };
    if maze.start.count_ones() != 1 || maze.door.count_ones() != 1 {
        return Err(input.error("the maze needs exactly one `S` and one `D`"));
    }
    Ok(Some(maze))
}
