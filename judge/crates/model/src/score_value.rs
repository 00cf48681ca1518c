//! A score with no upper bound. Integers stay exact, however long they are.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const LIMB_DIGITS: usize = 18;
const LIMB: i64 = 10_i64.pow(LIMB_DIGITS as u32);
/// Means and ratios are floats, and must not overflow.
const LARGEST: f64 = 1e300;

#[derive(Debug, Clone, PartialEq)]
pub struct ScoreValue(Number);

#[derive(Debug, Clone, PartialEq)]
enum Number {
    /// In base [`LIMB`], lowest first. All have the number's sign, and the last is not 0.
    Integer(Vec<i64>),
    Real(f64),
}

impl ScoreValue {
    pub const ZERO: Self = Self(Number::Integer(Vec::new()));

    /// A decimal number below 10^300. `12.000` is an integer.
    pub fn parse(text: &str) -> Option<Self> {
        Self::of_any_size(text).filter(|value| value.to_f64().abs() < LARGEST)
    }

    fn of_any_size(text: &str) -> Option<Self> {
        let real = text.parse().ok().filter(|real: &f64| real.is_finite())?;
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits = whole.trim_start_matches(['+', '-']).as_bytes();
        if !digits.iter().all(u8::is_ascii_digit) || fraction.bytes().any(|it| it != b'0') {
            return Some(Self(Number::Real(real)));
        }
        let sign = if real < 0.0 { -1 } else { 1 };
        let limb = |digits: &[u8]| digits.iter().fold(0, |sum, it| sum * 10 + i64::from(it - b'0'));
        Some(Self::carried(digits.rchunks(LIMB_DIGITS).map(|it| sign * limb(it)).collect()))
    }

    /// Takes the limbwise sum of two integers, whose highest limb that is not 0 has the sign.
    fn carried(mut limbs: Vec<i64>) -> Self {
        let sign = limbs.iter().rfind(|limb| **limb != 0).map_or(1, |limb| limb.signum());
        let mut carry = 0;
        limbs.push(0);
        for limb in &mut limbs {
            let size = *limb * sign + carry;
            (*limb, carry) = (size.rem_euclid(LIMB) * sign, size.div_euclid(LIMB));
        }
        while limbs.pop_if(|limb| *limb == 0).is_some() {}
        Self(Number::Integer(limbs))
    }

    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Number::Integer(limbs) => {
                limbs.iter().rfold(0.0, |sum, &limb| sum * LIMB as f64 + limb as f64)
            }
            Number::Real(real) => *real,
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.add(other, 1)
    }

    /// The difference, rounded only after it is taken. Its sign compares the two exactly.
    pub fn minus(&self, other: &Self) -> f64 {
        self.add(other, -1).to_f64()
    }

    fn add(&self, other: &Self, sign: i64) -> Self {
        let (Number::Integer(ours), Number::Integer(theirs)) = (&self.0, &other.0) else {
            let sum = self.to_f64() + other.to_f64() * sign as f64;
            // A real that has been through JSON may be off in its last bit.
            let is_noise = sum.abs() <= 4.0 * f64::EPSILON * self.to_f64().abs();
            return Self(Number::Real(if is_noise { 0.0 } else { sum }));
        };
        let mut limbs = ours.clone();
        limbs.resize(ours.len().max(theirs.len()), 0);
        limbs.iter_mut().zip(theirs).for_each(|(limb, other)| *limb += sign * other);
        Self::carried(limbs)
    }
}

impl fmt::Display for ScoreValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Number::Real(real) if real.abs() < 1e-3 => f.pad(&real.to_string()),
            Number::Real(real) => {
                f.pad(format!("{real:.9}").trim_end_matches('0').trim_end_matches('.'))
            }
            Number::Integer(limbs) => {
                let (top, rest) = limbs.split_last().unwrap_or((&0, &[]));
                let rest = rest.iter().rev().map(|limb| format!("{:0LIMB_DIGITS$}", limb.abs()));
                f.pad(&(top.to_string() + &String::from_iter(rest)))
            }
        }
    }
}

/// A JSON number, or a string of digits for an integer that 64 bits do not hold.
impl Serialize for ScoreValue {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if let Number::Real(real) = self.0 {
            return to.serialize_f64(real);
        }
        let digits = self.to_string();
        match digits.parse() {
            Ok(integer) => to.serialize_i64(integer),
            Err(_) => to.serialize_str(&digits),
        }
    }
}

impl<'de> Deserialize<'de> for ScoreValue {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(AsScore)
    }
}

struct AsScore;

impl de::Visitor<'_> for AsScore {
    type Value = ScoreValue;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a score")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<ScoreValue, E> {
        ScoreValue::of_any_size(text)
            .ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }

    fn visit_i64<E>(self, number: i64) -> Result<ScoreValue, E> {
        Ok(ScoreValue::carried(vec![number % LIMB, number / LIMB]))
    }

    fn visit_u64<E>(self, number: u64) -> Result<ScoreValue, E> {
        let limbs = [number % LIMB as u64, number / LIMB as u64];
        Ok(ScoreValue::carried(limbs.map(|limb| limb as i64).to_vec()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<ScoreValue, E> {
        Ok(ScoreValue(Number::Real(number)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: impl ToString) -> ScoreValue {
        ScoreValue::parse(&text.to_string()).unwrap()
    }

    #[test]
    fn integers_add_and_compare_as_i128_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let [a, b] = [(); 2].map(|()| match rng.bool() {
                true => rng.i128(..) >> rng.u32(1..128),
                false => 10_i128.pow(rng.u32(0..38)) * rng.i128(-1..=1) + rng.i128(-1..=1),
            });
            assert_eq!(value(a).plus(&value(b)).to_string(), (a + b).to_string());
            assert_eq!(value(a).minus(&value(b)).partial_cmp(&0.0), Some(a.cmp(&b)));
        }
    }

    #[test]
    fn a_long_integer_keeps_its_last_digit() {
        let nines = value("9".repeat(200) + ".000");
        assert_eq!(nines.plus(&value(1)).to_string(), format!("1{}", "0".repeat(200)));
        assert_eq!(nines.plus(&value(1)).minus(&nines), 1.0);
    }

    #[test]
    fn what_is_no_finite_number_is_refused() {
        for text in ["", "-", ".", "nan", "inf", "1,000", "--1", "0x10", "1e300", "1 2"] {
            assert_eq!(ScoreValue::parse(text), None, "{text}");
        }
        assert_eq!(value("-2.5e1").to_f64(), -25.0);
    }
}
