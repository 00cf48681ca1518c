//! A connected web of talkers, of any size.

use solutions::random::Rng;

fn main() {
    solutions::run(|_, output| {
        let mut rng = Rng::from_args();
        let n: usize = rng.range(10..=100);
        let m = rng.range(n..=3 * n);
        writeln!(output, "{n} {m}")?;
        for (a, b) in rng.connected_graph(n, m) {
            writeln!(output, "{} {} {}", a + 1, b + 1, rng.range(1..=100))?;
        }
        Ok(())
    });
}
