//! Rectangular grids, and positions in them.

use std::fmt;
use std::ops::{Index, IndexMut, Range};

/// A cell's place, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// Grows downwards.
    pub row: usize,
    /// Grows to the right.
    pub col: usize,
}

impl Pos {
    /// The position in row `row` and column `col`.
    pub const fn new(row: usize, col: usize) -> Pos {
        Pos { row, col }
    }

    /// The Manhattan distance: the steps to `other` when nothing is in the way.
    pub fn distance(self, other: Pos) -> usize {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }
}

/// A rectangle of cells, indexed by [`Pos`]. It prints one row a line, with nothing between cells.
///
/// ```
/// use solutions::grid::{Grid, Pos};
///
/// let mut grid = Grid::new(2, 3, '.');
/// for next in grid.neighbours(Pos::new(0, 0)) {
///     grid[next] = '#';
/// }
/// assert_eq!(grid.to_string(), ".#.\n#..\n");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    rows: usize,
    cols: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid with `value` in every cell.
    pub fn new(rows: usize, cols: usize, value: T) -> Grid<T>
    where
        T: Clone,
    {
        Grid::from_cells(rows, cols, vec![value; rows * cols])
    }

    /// A grid with `cell(pos)` at each position, made row by row.
    pub fn from_fn(rows: usize, cols: usize, cell: impl FnMut(Pos) -> T) -> Grid<T> {
        Grid::from_cells(rows, cols, Positions::new(rows, cols).map(cell).collect())
    }

    pub(super) fn from_cells(rows: usize, cols: usize, cells: Vec<T>) -> Grid<T> {
        Grid { rows, cols, cells }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Every position, row by row.
    pub fn positions(&self) -> Positions {
        Positions::new(self.rows, self.cols)
    }

    /// The positions right of, below, left of and above `pos`, less those outside the grid.
    pub fn neighbours(&self, pos: Pos) -> Neighbours {
        Neighbours {
            centre: pos,
            rows: self.rows,
            cols: self.cols,
            directions: 0..4,
        }
    }

    fn offset(&self, pos: Pos) -> usize {
        // A row that is too large fails on the vector; a column would land in the next row.
        assert!(pos.col < self.cols, "{:?} is outside the grid", pos);
        pos.row * self.cols + pos.col
    }
}

impl<T> Index<Pos> for Grid<T> {
    type Output = T;

    fn index(&self, pos: Pos) -> &T {
        &self.cells[self.offset(pos)]
    }
}

impl<T> IndexMut<Pos> for Grid<T> {
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        let offset = self.offset(pos);
        &mut self.cells[offset]
    }
}

impl<T: fmt::Display> fmt::Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..self.rows {
            for col in 0..self.cols {
                self[Pos::new(row, col)].fmt(f)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

// The iterators are named types, because under edition 2024 an `impl Iterator` would borrow the
// grid, and a loop over it could not change a cell.

/// The iterator of [`Grid::positions`].
#[derive(Clone, Debug)]
pub struct Positions {
    offsets: Range<usize>,
    cols: usize,
}

impl Positions {
    fn new(rows: usize, cols: usize) -> Positions {
        Positions {
            offsets: 0..rows * cols,
            cols,
        }
    }
}

impl Iterator for Positions {
    type Item = Pos;

    #[inline]
    fn next(&mut self) -> Option<Pos> {
        let offset = self.offsets.next()?;
        Some(Pos::new(offset / self.cols, offset % self.cols))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.offsets.size_hint()
    }
}

/// The iterator of [`Grid::neighbours`].
#[derive(Clone, Debug)]
pub struct Neighbours {
    centre: Pos,
    rows: usize,
    cols: usize,
    directions: Range<u8>,
}

impl Iterator for Neighbours {
    type Item = Pos;

    #[inline]
    fn next(&mut self) -> Option<Pos> {
        let Pos { row, col } = self.centre;
        loop {
            // A step off the top or the left wraps round, and fails the same test as any other.
            let next = match self.directions.next()? {
                0 => Pos::new(row, col + 1),
                1 => Pos::new(row + 1, col),
                2 => Pos::new(row, col.wrapping_sub(1)),
                _ => Pos::new(row.wrapping_sub(1), col),
            };
            if next.row < self.rows && next.col < self.cols {
                return Some(next);
            }
        }
    }
}
