//! Accepts any shortest route.
//!
//! It finds the shortest length itself, so the answer file may be empty. An answer that is there
//! is held to the same rules as the output.

use solutions::grid::{Grid, Pos};
use solutions::jury::{self, Checked, Fault, Reader};

struct Board {
    free: Grid<bool>,
    a: Pos,
    b: Pos,
}

fn main() {
    jury::checker(|input, output, answer| {
        let board = read_board(input)?;
        let shortest = shortest_length(&board);
        if !answer.at_end()? {
            check_route(&board, shortest, answer)?;
        }
        check_route(&board, shortest, output)?;
        Ok(match shortest {
            Some(steps) => format!("a shortest route, of length {steps}"),
            None => "there is no route".into(),
        })
    })
}

fn check_route(board: &Board, shortest: Option<usize>, file: &mut Reader) -> Checked<()> {
    let written: i64 = file.read()?;
    let length = usize::try_from(written).ok();
    if let Some(steps) = length {
        follow(board, steps, file)?;
    } else if written != -1 {
        let why = format!("the length is {written}, neither -1 nor a number of steps");
        return Err(file.wrong(why));
    }
    file.expect_end()?;
    let why = match (length, shortest) {
        _ if length == shortest => return Ok(()),
        (None, Some(best)) => format!("printed -1, but there is a route of length {best}"),
        (Some(steps), Some(best)) if steps > best => {
            format!("the route has length {steps}, but the shortest has {best}")
        }
        _ => return Err(Fault::Jury("the route beats the checker's own".into())),
    };
    Err(file.wrong(why))
}

/// Reads `steps + 1` cells, which must lead from A to B over free neighbours.
fn follow(board: &Board, steps: usize, file: &mut Reader) -> Checked<()> {
    let index = |number: i64, size: usize| {
        let number = usize::try_from(number).ok()?;
        (1..=size).contains(&number).then(|| number - 1)
    };
    let mut previous = board.a;
    for step in 0..=steps {
        let (row, col) = (file.read()?, file.read()?);
        let wrong = |fault| file.wrong(format!("({row}, {col}) {fault}"));
        let pos = match (index(row, board.free.rows()), index(col, board.free.cols())) {
            (Some(row), Some(col)) => Pos::new(row, col),
            _ => return Err(wrong("is off the board")),
        };
        if step == 0 && pos != board.a {
            return Err(wrong("starts the route, but is not A"));
        } else if step > 0 && pos.distance(previous) != 1 {
            return Err(wrong("is not next to the cell before it"));
        } else if !board.free[pos] {
            return Err(wrong("is blocked"));
        } else if step == steps && pos != board.b {
            return Err(wrong("ends the route, but is not B"));
        }
        previous = pos;
    }
    Ok(())
}

/// Spreads a wave from A, and counts the steps until it holds B.
fn shortest_length(board: &Board) -> Option<usize> {
    let mut dry = board.free.clone();
    dry[board.a] = false;
    let (mut wave, mut next_wave) = (vec![board.a], Vec::new());
    let mut steps = 0;
    while dry[board.b] {
        for next in wave.drain(..).flat_map(|pos| board.free.neighbours(pos)) {
            if std::mem::take(&mut dry[next]) {
                next_wave.push(next);
            }
        }
        if next_wave.is_empty() {
            return None;
        }
        std::mem::swap(&mut wave, &mut next_wave);
        steps += 1;
    }
    Some(steps)
}

fn read_board(input: &mut Reader) -> Checked<Board> {
    let rows = input.read_in("n", 1..=2000)?;
    let cols = input.read_in("m", 1..=2000)?;
    let mut cell = || -> Checked<Pos> {
        let row = input.read_in("a row", 1..=rows)?;
        Ok(Pos::new(row - 1, input.read_in("a column", 1..=cols)? - 1))
    };
    let (a, b) = (cell()?, cell()?);
    let free = input.read_grid(rows, cols, |symbol| Some(symbol.to_digit(2)? == 0))?;
    input.expect_end()?;
    input.require(free[a] && free[b], "A and B must be free cells")?;
    Ok(Board { free, a, b })
}
