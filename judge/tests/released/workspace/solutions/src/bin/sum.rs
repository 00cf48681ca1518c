// Wrong where the sum overflows.
fn main() {
    solutions::run(|input, output| {
        let (a, b): (i32, i32) = (input.read()?, input.read()?);
        writeln!(output, "{}", a + b)?;
        Ok(())
    });
}
