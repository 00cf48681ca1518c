// From the workspace's own template.
fn main() {
    solutions::run(|input, output| {
        let number: i64 = input.read()?;
        writeln!(output, "{}", 2 * number)?;
        Ok(())
    });
}
// Edited.
