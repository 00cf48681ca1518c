fn main() {
    solutions::run(|input, output| writeln!(output, "{}", input.read_line()?));
}
