//! Whether paired differences are more than noise: Student's t interval for their mean.

use std::f64::consts::{FRAC_PI_2, PI};

/// Fewer differences than this all have one sign by chance more often than 1 time in 20.
pub const FEWEST_PAIRS: usize = 6;
/// How often equal solutions may be called different.
const RISK: f64 = 0.05;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    /// `None` if too few pairs differ.
    pub interval: Option<[f64; 2]>,
}

/// For one of so many comparisons that could have been picked, which share the risk (Bonferroni).
pub fn confidence(comparisons: usize) -> f64 {
    1.0 - RISK / comparisons.max(1) as f64
}

pub fn estimate(differences: &[f64], confidence: f64) -> Estimate {
    let count = differences.len();
    let mean = differences.iter().sum::<f64>() / count.max(1) as f64;
    if differences.iter().filter(|it| **it != 0.0).count() < FEWEST_PAIRS {
        return Estimate { mean, interval: None };
    }
    let squares: f64 = differences.iter().map(|it| (it - mean).powi(2)).sum();
    let margin = critical_value(confidence, count - 1)
        * (squares / (count - 1) as f64 / count as f64).sqrt();
    Estimate { mean, interval: Some([mean - margin, mean + margin]) }
}

/// The t that |T| stays below with this probability.
fn critical_value(probability: f64, freedom: usize) -> f64 {
    // Beyond this it shrinks by under 0.2%, and each degree costs time.
    let freedom = freedom.min(1000);
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..30 {
        let middle = (low + high) / 2.0;
        *(if within(middle, freedom) < probability { &mut low } else { &mut high }) = middle;
    }
    high.tan() * (freedom as f64).sqrt()
}

/// The probability that |T| < √freedom · tan(angle), which is a finite sum of powers of the cosine.
fn within(angle: f64, freedom: usize) -> f64 {
    let ((sine, cosine), is_odd) = (angle.sin_cos(), freedom % 2 == 1);
    let (mut sum, mut term, mut power) = (0.0, if is_odd { cosine } else { 1.0 }, freedom % 2);
    while power + 2 <= freedom {
        sum += term;
        term *= cosine * cosine * (power + 1) as f64 / (power + 2) as f64;
        power += 2;
    }
    if is_odd { (angle + sine * sum) * 2.0 / PI } else { sine * sum }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_values_are_those_of_the_printed_tables() {
        for (probability, freedom, t) in [
            (0.95, 1, 12.706),
            (0.95, 2, 4.303),
            (0.95, 5, 2.571),
            (0.99, 10, 3.169),
            (0.95, 99, 1.984),
        ] {
            assert!((critical_value(probability, freedom) - t).abs() < 1e-3, "{freedom}");
        }
    }

    #[test]
    fn a_few_equal_differences_prove_nothing() {
        assert_eq!(estimate(&[1.0, 1.0, 1.0, 0.0], 0.95), Estimate { mean: 0.75, interval: None });
        assert_eq!(estimate(&[1.0; FEWEST_PAIRS], 0.95).interval, Some([1.0, 1.0]));
    }
}
