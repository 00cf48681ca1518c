//! A scorer as AtCoder's are: `checker input output` prints `Score = N`, or a reason and 0.

use std::env;
use std::fs::File;

use solutions::jury::{Checked, Fault, Reader, Role};

fn main() {
    let open = |argument, role| {
        let path = env::args_os()
            .nth(argument)
            .expect("an input and an output");
        Reader::new(File::open(path).expect("a file that can be read"), role)
    };
    match noise(&mut open(1, Role::Input), &mut open(2, Role::Output)) {
        Ok(noise) => println!("Score = {noise}"),
        Err(Fault::Wrong(why) | Fault::Format(why)) => println!("{why}\nScore = 0"),
        Err(Fault::Jury(why)) => panic!("{why}"),
    }
}

fn noise(input: &mut Reader, output: &mut Reader) -> Checked<usize> {
    let (n, m): (usize, usize) = (input.read()?, input.read()?);
    let mut seats = vec![0; n + 1];
    for seat in 1..=n {
        let guest = output.read_in("a guest", 1..=n)?;
        output.require(seats[guest] == 0, format!("guest {guest} has two seats"))?;
        seats[guest] = seat;
    }
    output.expect_end()?;
    let mut noise = 0;
    for _ in 0..m {
        let (a, b) = (input.read_in("a", 1..=n)?, input.read_in("b", 1..=n)?);
        noise += input.read::<usize>()? * seats[a].abs_diff(seats[b]);
    }
    Ok(noise)
}
