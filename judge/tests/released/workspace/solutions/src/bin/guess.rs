fn main() {
    solutions::run(|input, output| writeln!(output, "{}", input.read::<i64>()? + 1));
}
