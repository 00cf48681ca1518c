//! Sets of cells as the bits of a `u64`, so that one shift moves every cell of a set.

use crate::maze::Count;

/// Bit `8 * row + col` for each cell. One cell is a set of one.
pub type Cells = u64;

/// `cells` and their neighbours.
pub fn grow(cells: Cells) -> Cells {
    const BUT_LAST_COLUMN: Cells = 0x7F7F_7F7F_7F7F_7F7F;
    let sideways = ((cells & BUT_LAST_COLUMN) << 1) | ((cells >> 1) & BUT_LAST_COLUMN);
    cells | sideways | (cells << 8) | (cells >> 8)
}

/// `cells` and all that they lead to through `floor`.
pub fn spread(mut cells: Cells, floor: Cells) -> Cells {
    loop {
        let more = grow(cells) & floor & !cells;
        if more == 0 {
            return cells;
        }
        cells |= more;
    }
}

/// The bit number of one cell.
pub fn index(cell: Cells) -> usize {
    cell.trailing_zeros() as usize
}

pub fn each(mut cells: Cells) -> impl Iterator<Item = Cells> {
    std::iter::from_fn(move || {
        let lowest = cells & cells.wrapping_neg();
        cells ^= lowest;
        Some(lowest).filter(|&cell| cell != 0)
    })
}

/// The Manhattan distance.
pub fn distance(a: Cells, b: Cells) -> Count {
    let (a, b) = (index(a), index(b));
    ((a / 8).abs_diff(b / 8) + (a % 8).abs_diff(b % 8)) as Count
}
