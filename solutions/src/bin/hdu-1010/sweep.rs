//! Dynamic programming over a broken profile (plug DP), for mazes that the search gives up on.

use std::mem;

use crate::cells::{cell, shifts, Cells, MAX_SIDE};
use crate::prune::usable_cells;
use crate::Maze;

/// What crosses one edge of the border between the swept cells and the others.
#[derive(Clone, Copy, PartialEq)]
enum Plug {
    Empty,
    /// The left end of a piece of the walk that crosses the border twice.
    Open,
    /// The right end of such a piece. Pieces cannot cross, so these nest like brackets.
    Close,
    /// A piece that comes from the start or the door.
    End,
}

/// The plugs along the border, two bits each. Slots `col` and `col + 1` are a cell's left and top
/// edges before it is swept, and its bottom and right edges after.
#[derive(Clone, Copy, PartialEq)]
struct Border(usize);

impl Border {
    fn get(self, slot: usize) -> Plug {
        [Plug::Empty, Plug::Open, Plug::Close, Plug::End][(self.0 >> (2 * slot)) & 3]
    }

    fn with(self, slot: usize, plug: Plug) -> Border {
        Border((self.0 & !(3 << (2 * slot))) | ((plug as usize) << (2 * slot)))
    }

    /// The slot of the bracket that matches the one in `slot`.
    fn partner(self, mut slot: usize) -> usize {
        let mut depth = 0;
        loop {
            match self.get(slot) {
                Plug::Open => depth += 1,
                Plug::Close => depth -= 1,
                Plug::Empty | Plug::End => {}
            }
            if depth == 0 {
                return slot;
            }
            slot = if depth > 0 { slot + 1 } else { slot - 1 };
        }
    }
}

/// A set of walk lengths: bit k stands for k moves.
type Lengths = u64;

/// Lays the walk cell by cell, in reading order. Partial walks with the same border can be
/// finished in the same ways, so only their lengths are kept.
pub struct Sweep {
    /// Indexed by border, and zero except at `borders`.
    lengths: Vec<Lengths>,
    borders: Vec<Border>,
}

impl Sweep {
    pub fn new() -> Sweep {
        Sweep {
            lengths: vec![0; 1 << (2 * (MAX_SIDE + 1))],
            borders: Vec::new(),
        }
    }

    pub fn has_walk(&mut self, maze: Maze) -> bool {
        let ends = maze.start | maze.door;
        let floor = usable_cells(maze) | ends;
        let mut finished = 0;
        self.add(Border(0), 1);
        for row in 0..MAX_SIDE {
            for col in 0..MAX_SIDE {
                // No piece ever leads into a wall, so a wall leaves every border as it is.
                if cell(row, col) & floor != 0 {
                    finished |= self.lay(cell(row, col), col, floor, ends);
                }
            }
            // The border's one upright edge goes from the last slot back to the first.
            for (border, lengths) in self.take() {
                self.add(Border(border.0 << 2), lengths);
            }
        }
        self.take();
        finished.checked_shr(maze.moves).unwrap_or(0) & 1 == 1
    }

    /// Extends every partial walk over `cell`. Returns the lengths of those that this finishes.
    fn lay(&mut self, cell: Cells, col: usize, floor: Cells, ends: Cells) -> Lengths {
        use self::Plug::{Close, Empty, End, Open};

        let [right, down, _, _] = shifts(cell).map(|next| next & floor != 0);
        let mut finished = 0;
        for (border, lengths) in self.take() {
            let rest = border.with(col, Empty).with(col + 1, Empty);
            // The start and the door act as if a piece came into them from outside the maze.
            let incoming = match (border.get(col), border.get(col + 1)) {
                plugs if cell & ends == 0 => plugs,
                (Empty, top) => (End, top),
                (left, Empty) => (left, End),
                _ => continue,
            };
            match incoming {
                (Empty, Empty) => {
                    self.add(rest, lengths);
                    if down && right {
                        self.add(rest.with(col, Open).with(col + 1, Close), lengths << 2);
                    }
                }
                (plug, Empty) | (Empty, plug) => {
                    if down {
                        self.add(rest.with(col, plug), lengths << 1);
                    }
                    if right {
                        self.add(rest.with(col + 1, plug), lengths << 1);
                    }
                }
                (End, End) if rest == Border(0) => finished |= lengths,
                // These would leave a piece over, or close a loop.
                (End, End) | (Open, Close) => {}
                // Two pieces join, and the far end of one takes on the role of the other.
                (Close, Open) => self.add(rest, lengths),
                (plug @ (Open | End), Open) | (plug @ End, Close) => {
                    self.add(rest.with(border.partner(col + 1), plug), lengths)
                }
                (_, plug) => self.add(rest.with(border.partner(col), plug), lengths),
            }
        }
        finished
    }

    fn add(&mut self, border: Border, lengths: Lengths) {
        if self.lengths[border.0] == 0 {
            self.borders.push(border);
        }
        self.lengths[border.0] |= lengths;
    }

    /// Removes every border, with its lengths.
    fn take(&mut self) -> Vec<(Border, Lengths)> {
        let lengths = &mut self.lengths;
        let borders = self.borders.drain(..);
        borders
            .map(|border| (border, mem::take(&mut lengths[border.0])))
            .collect()
    }
}
