fn main() {
    solutions::run(|input, output| {
        let number: i64 = input.read()?;
        writeln!(output, "{number}")?;
        Ok(())
    });
}
