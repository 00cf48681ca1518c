//! Sets of cells as the bits of a `u64`, so that one shift moves every cell of a set.

pub const MAX_SIDE: usize = 8;

/// A set of cells: bit `8 * row + col`.
pub type Cells = u64;

const FIRST_COLUMN: Cells = 0x0101_0101_0101_0101;
const LAST_COLUMN: Cells = FIRST_COLUMN << 7;

pub fn cell(row: usize, col: usize) -> Cells {
    1 << (MAX_SIDE * row + col)
}

/// The cells moved right, down, left and up.
pub fn shifts(cells: Cells) -> [Cells; 4] {
    let right = (cells & !LAST_COLUMN) << 1;
    let left = (cells & !FIRST_COLUMN) >> 1;
    [right, cells << 8, left, cells >> 8]
}

/// The cells with a neighbour in `cells`.
pub fn beside(cells: Cells) -> Cells {
    let [right, down, left, up] = shifts(cells);
    right | down | left | up
}

/// The cells with two or more neighbours in `cells`.
pub fn beside_two(cells: Cells) -> Cells {
    let [right, down, left, up] = shifts(cells);
    (right & left) | (down & up) | ((right | left) & (down | up))
}
