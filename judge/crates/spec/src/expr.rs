//! Exact integer arithmetic over the values read so far.

/// No bound, and no step on the way to one, may be further from 0. So no difference overflows.
pub const LARGEST: i128 = 10i128.pow(37);

/// The least and the greatest value that something can have.
pub type Span = (i128, i128);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Min,
    Max,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Const(i128),
    /// The latest value of the range with this index.
    Name(usize),
    Binary(Op, Box<Expr>, Box<Expr>),
}

/// Why an expression may have no exact value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flaw {
    Overflow,
    Divisor,
    Exponent,
}

impl Op {
    /// Never fails: the parser has refused what could be inexact.
    fn apply(self, a: i128, b: i128) -> i128 {
        match self {
            Op::Add => a.saturating_add(b),
            Op::Sub => a.saturating_sub(b),
            Op::Mul => a.saturating_mul(b),
            Op::Div => a.div_euclid(b.max(1)),
            Op::Rem => a.rem_euclid(b.max(1)),
            Op::Pow => a.saturating_pow(if b > 200 { 200 + b % 2 } else { b.max(0) } as u32),
            Op::Min => a.min(b),
            Op::Max => a.max(b),
        }
    }
}

impl Expr {
    /// Folds constants, so that a name plus a constant always has the form `name + constant`.
    pub fn with(&self, op: Op, other: &Expr) -> Expr {
        match (op, self, other) {
            (_, Expr::Const(a), Expr::Const(b)) => Expr::Const(op.apply(*a, *b)),
            (Op::Add, _, Expr::Const(0)) | (Op::Mul, _, Expr::Const(1)) => self.clone(),
            (Op::Add | Op::Mul, Expr::Const(_), _) => other.with(op, self),
            (Op::Sub, _, Expr::Const(b)) => self.plus(b.saturating_neg()),
            (Op::Add, Expr::Binary(Op::Add, rest, a), Expr::Const(_)) if a.constant().is_some() => {
                rest.with(Op::Add, &a.with(Op::Add, other))
            }
            (Op::Min | Op::Max, _, _) if self == other => self.clone(),
            _ => Expr::Binary(op, Box::new(self.clone()), Box::new(other.clone())),
        }
    }

    pub fn plus(&self, constant: i128) -> Expr {
        self.with(Op::Add, &Expr::Const(constant))
    }

    pub fn negated(&self) -> Expr {
        Expr::Const(0).with(Op::Sub, self)
    }

    pub fn abs(&self) -> Expr {
        self.with(Op::Max, &self.negated())
    }

    pub fn constant(&self) -> Option<i128> {
        if let Expr::Const(value) = self { Some(*value) } else { None }
    }

    #[inline]
    pub fn eval(&self, values: &[i128]) -> i128 {
        match self {
            Expr::Const(value) => *value,
            Expr::Name(id) => values[*id],
            Expr::Binary(op, a, b) => op.apply(a.eval(values), b.eval(values)),
        }
    }

    /// Holds every value that this can have while each name is within its span.
    pub fn span(&self, spans: &[Span]) -> Span {
        match self {
            Expr::Const(value) => (*value, *value),
            Expr::Name(id) => spans[*id],
            Expr::Binary(op, a, b) => combine(*op, a.span(spans), b.span(spans)),
        }
    }

    /// As [`Expr::with`], for what a user wrote.
    pub fn checked(&self, op: Op, other: &Expr, spans: &[Span]) -> Result<Expr, Flaw> {
        let (a, b) = (self.span(spans), other.span(spans));
        let (least, most) = combine(op, a, b);
        match op {
            Op::Div | Op::Rem if b.0 < 1 => Err(Flaw::Divisor),
            Op::Pow if b.0 < 0 => Err(Flaw::Exponent),
            _ if least < -LARGEST || most > LARGEST => Err(Flaw::Overflow),
            _ => Ok(self.with(op, other)),
        }
    }

    /// The greatest name below `end`: the one that is read last.
    pub fn latest(&self, end: usize) -> Option<usize> {
        match self {
            Expr::Const(_) => None,
            Expr::Name(id) => (*id < end).then_some(*id),
            Expr::Binary(_, a, b) => a.latest(end).max(b.latest(end)),
        }
    }

    pub fn uses(&self, id: usize) -> bool {
        self.latest(id + 1) == Some(id)
    }

    pub fn uses_only(&self, id: usize) -> bool {
        self.latest(usize::MAX) == Some(id) && self.latest(id).is_none()
    }

    pub fn has_remainder(&self) -> bool {
        matches!(self, Expr::Binary(op, a, b) if *op == Op::Rem || a.has_remainder() || b.has_remainder())
    }

    pub fn size(&self) -> usize {
        if let Expr::Binary(_, a, b) = self { 1 + a.size() + b.size() } else { 1 }
    }

    pub fn replaced(&self, id: usize, by: &Expr) -> Expr {
        match self {
            Expr::Name(name) if *name == id => by.clone(),
            Expr::Binary(op, a, b) => a.replaced(id, by).with(*op, &b.replaced(id, by)),
            _ => self.clone(),
        }
    }

    /// The constant, if this is the name `id` plus a constant.
    pub fn offset_from(&self, id: usize) -> Option<i128> {
        match self {
            Expr::Name(name) if *name == id => Some(0),
            Expr::Binary(Op::Add, name, offset) if **name == Expr::Name(id) => offset.constant(),
            _ => None,
        }
    }
}

fn combine(op: Op, a: Span, b: Span) -> Span {
    let exact = a.0 == a.1 && b.0 == b.1;
    if op == Op::Rem && !exact {
        return (0, b.1.max(1) - 1);
    }
    if op == Op::Pow && a.0 < 0 && !exact {
        let most = op.apply(a.0.saturating_neg().max(a.1), b.1);
        return (-most, most);
    }
    let [p, q, r, s] =
        [op.apply(a.0, b.0), op.apply(a.0, b.1), op.apply(a.1, b.0), op.apply(a.1, b.1)];
    (p.min(q).min(r).min(s), p.max(q).max(r).max(s))
}

/// The value nearest to `bad` that is `ok`, given that `good` is and that it changes once between them.
pub fn boundary(mut good: i128, mut bad: i128, ok: &mut dyn FnMut(i128) -> bool) -> i128 {
    while (good - bad).abs() > 1 {
        let middle = good + (bad - good) / 2;
        if ok(middle) { good = middle } else { bad = middle }
    }
    good
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random(rng: &mut fastrand::Rng, depth: u32, spans: &[Span]) -> Expr {
        if depth == 0 {
            return if rng.bool() {
                Expr::Name(rng.usize(..2))
            } else {
                Expr::Const(rng.i128(-3..5))
            };
        }
        let ops = [Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Rem, Op::Pow, Op::Min, Op::Max];
        let (a, b) = (random(rng, depth - 1, spans), random(rng, depth - 1, spans));
        a.checked(ops[rng.usize(..8)], &b, spans).unwrap_or(a)
    }

    #[test]
    fn a_span_holds_every_value() {
        let (mut rng, spans) = (fastrand::Rng::with_seed(1), [(-4, 3), (1, 5)]);
        for _ in 0..3000 {
            let expr = random(&mut rng, 3, &spans);
            let (value, (least, most)) =
                (expr.eval(&[rng.i128(-4..=3), rng.i128(1..=5)]), expr.span(&spans));
            assert!((least..=most).contains(&value), "{expr:?}");
        }
    }
}
