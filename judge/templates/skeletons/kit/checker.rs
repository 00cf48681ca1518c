//! Decides whether an output is right, where more than one is.

use solutions::jury::{self, Checked, Fault, Reader};

/// Reads what one file claims, checks it against the input, and gives its value.
fn value(number: i64, file: &mut Reader) -> Checked<i64> {
    let found: i64 = file.read()?;
    file.require(found <= number, format!("{found} is over {number}"))?;
    Ok(found)
}

fn main() {
    jury::checker(|input, output, answer| {
        Err(Fault::Jury("this checker is still the skeleton".into()))?; // Delete when written.
        let number = input.read()?;
        let (best, found) = (value(number, answer)?, value(number, output)?);
        output.require(found == best, format!("expected {best}, found {found}"))?;
        Ok(found)
    })
}
