//! What narrows a spec after its items are read: `where`, `sum`, and tighter bounds.

use judge_model::{Error, Result, suggestion};

use crate::expr::{Expr, Op};
use crate::syntax::{Bound, Condition, Kind, Sum, Syntax};
use crate::tokens::{COMPARISONS, Scope, Tokens};

const HELP: &str = "write a comparison, such as `n <= 1000`, `u != v` or `n*m <= 10^6`";

/// One comparison, with the text of each side.
struct Comparison {
    condition: Condition,
    small: String,
    large: String,
}

/// Reads to the end of the line: chains such as `1 <= l < r`, with commas between them.
fn comparisons(tokens: &mut Tokens, scope: Scope, line: usize) -> Result<Vec<Comparison>> {
    let mut all = Vec::new();
    tokens.depth = 1;
    loop {
        let mut left = tokens.bound(scope)?;
        let before = all.len();
        while let Some(&sign) = COMPARISONS.iter().find(|sign| tokens.eat(sign)) {
            let right = tokens.bound(scope)?;
            let text = format!("{} {sign} {}", left.text, right.text);
            let mut add = |small: &Bound, large: &Bound| {
                let strict = matches!(sign, "<" | ">");
                let [plus, minus] = if strict { ["+1", "-1"] } else { [""; 2] };
                let (value, unequal) = (small.value.plus(strict.into()), sign == "!=");
                let condition = Condition {
                    small: value,
                    large: large.value.clone(),
                    unequal,
                    line,
                    text: text.clone(),
                };
                all.push(Comparison {
                    condition,
                    small: format!("{}{plus}", small.text),
                    large: format!("{}{minus}", large.text),
                });
            };
            if !sign.starts_with('>') {
                add(&left, &right);
            }
            if sign.starts_with(['>', '=']) {
                add(&right, &left);
            }
            left = right;
        }
        if all.len() == before {
            return Err(tokens.expected("a comparison", HELP));
        }
        if !tokens.eat(",") && !tokens.eat("and") {
            return tokens.finish(HELP).map(|()| all);
        }
    }
}

fn latest(condition: &Condition) -> Option<usize> {
    condition.small.latest(usize::MAX).max(condition.large.latest(usize::MAX))
}

/// Reads what follows `where`, in a block whose ranges start at `first`.
pub fn add_where(
    syntax: &mut Syntax,
    tokens: &mut Tokens,
    first: usize,
    last: Option<usize>,
    line: usize,
) -> Result<()> {
    for Comparison { condition, .. } in
        comparisons(tokens, Scope { syntax, last, about_last: false }, line)?
    {
        let id = latest(&condition).filter(|&id| id >= first).ok_or_else(|| {
            Error::new(format!("`{}` names nothing of its own block", condition.text))
                .help("move it to the block of its last name")
        })?;
        syntax.ranges[id].conditions.push(condition);
    }
    Ok(())
}

/// Every scope in which `parse` succeeds and uses the scope's last range: a name can stand in
/// several blocks. Leaves `tokens` after what was parsed.
fn subjects(
    syntax: &Syntax,
    tokens: &mut Tokens,
    parse: &mut dyn FnMut(&mut Tokens, Scope) -> Result<Option<usize>>,
) -> Result<Vec<usize>> {
    let (start, mut found) = (tokens.clone(), Vec::new());
    let mut furthest: Option<(usize, Error)> = None;
    for id in 0..syntax.ranges.len() {
        let mut trial = start.clone();
        match parse(&mut trial, Scope { syntax, last: Some(id), about_last: true }) {
            Ok(latest) if latest == Some(id) => {
                found.push(id);
                *tokens = trial;
            }
            Ok(_) => {
                furthest = Some((usize::MAX, Error::new("the bound names nothing").help(HELP)))
            }
            Err(error) if furthest.as_ref().is_none_or(|(at, _)| trial.at >= *at) => {
                furthest = Some((trial.at, error))
            }
            Err(_) => {}
        }
    }
    if !found.is_empty() {
        return Ok(found);
    }
    let names: Vec<&str> = syntax.ranges.iter().filter_map(|range| range.name.as_deref()).collect();
    let unknown = (0..start.left()).map(|at| start.ahead(at)).find(|word| {
        word.starts_with(char::is_alphabetic)
            && !names.contains(word)
            && !["min", "max", "abs", "len", "and"].contains(word)
    });
    Err(match (unknown, furthest) {
        (Some(name), _) => {
            Error::new(format!("unknown name `{name}`")).help(suggestion(name, names))
        }
        (None, Some((_, error))) => error,
        (None, None) => Error::new("the bound names nothing").help(HELP),
    })
}

/// Reads what follows `sum`. `last` is the last range outside every block.
pub fn add_sum(
    syntax: &mut Syntax,
    tokens: &mut Tokens,
    last: Option<usize>,
    line: usize,
) -> Result<()> {
    const HELP: &str = "write `sum n <= 2e5`";
    tokens.eat("of");
    tokens.depth = 1;
    let start = tokens.clone();
    let ids =
        subjects(syntax, tokens, &mut |tokens, scope| Ok(tokens.expr(scope)?.latest(usize::MAX)))?;
    let text = tokens.source(start.at, tokens.at);
    tokens.expect("<=", HELP)?;
    let limit = tokens.bound(Scope { syntax, last, about_last: false })?;
    tokens.finish(HELP)?;
    for id in ids {
        let term = start.clone().expr(Scope { syntax, last: Some(id), about_last: true })?;
        let range = &syntax.ranges[id];
        let flaw = if limit.value.latest(usize::MAX) >= Some(id) {
            Some(("its limit is read after it", "use `where` to compare two numbers"))
        } else if range.decimals > 0 || range.kind == Kind::Repetitions {
            Some(("it is not an integer of the input", "sum integers, or the lengths of words"))
        } else if range.kind == Kind::Each && term != Expr::Name(id) {
            Some(("it is arithmetic on a list", "sum the list itself"))
        } else {
            None
        };
        if let Some((cause, help)) = flaw {
            return Err(Error::new(format!("`{text}` cannot be summed: {cause}")).help(help));
        }
        syntax.ranges[id].terms.push((syntax.sums.len(), term));
    }
    syntax.sums.push(Sum { line, text, limit });
    Ok(())
}

/// Applies a bound such as `n <= 1000` wherever its names stand.
pub fn tighten(syntax: &mut Syntax, bound: &str) -> Result<()> {
    let mut tokens = Tokens::new(bound)?;
    if tokens.ahead(0) == "sum" && !COMPARISONS.contains(&tokens.ahead(1)) {
        tokens.at += 1;
        return add_sum(syntax, &mut tokens, None, 0);
    }
    let start = tokens.clone();
    let ids = subjects(syntax, &mut tokens, &mut |tokens, scope| {
        Ok(comparisons(tokens, scope, 0)?.iter().filter_map(|each| latest(&each.condition)).max())
    })?;
    for id in ids {
        for comparison in
            comparisons(&mut start.clone(), Scope { syntax, last: Some(id), about_last: true }, 0)?
        {
            apply(syntax, comparison)?;
        }
    }
    Ok(())
}

/// Moves an end of a range if it can, so that it is the new end that cases must reach.
fn apply(syntax: &mut Syntax, Comparison { condition, small, large }: Comparison) -> Result<()> {
    let id = latest(&condition).ok_or_else(|| Error::new("the bound names nothing").help(HELP))?;
    let (range, spans) = (&mut syntax.ranges[id], &syntax.spans);
    let (op, offset, other, text) =
        match (condition.small.offset_from(id), condition.large.offset_from(id)) {
            (Some(offset), _) if !condition.large.uses(id) => {
                (Op::Min, Some(offset), &condition.large, large)
            }
            (_, offset) => {
                (Op::Max, offset.filter(|_| !condition.small.uses(id)), &condition.small, small)
            }
        };
    let is_plain = range.decimals == 0 && matches!(range.kind, Kind::Single | Kind::Length);
    let strict = condition.text.contains(" < ") || condition.text.contains(" > ");
    let Some(offset) = offset.filter(|_| !condition.unequal && (range.decimals == 0 || !strict))
    else {
        if !is_plain {
            let name = range.label();
            return Err(Error::new(format!("`{name}` can only get a new least or greatest value"))
                .help(format!("write `{name} <= 100` or `{name} >= 1`")));
        }
        range.conditions.push(condition);
        return Ok(());
    };
    let value = other.plus(-offset).with(Op::Mul, &Expr::Const(10i128.pow(range.decimals)));
    let text = match other.plus(-offset).constant() {
        Some(constant) => constant.to_string(),
        None => text,
    };
    let end = if op == Op::Min { &mut range.high } else { &mut range.low };
    let (old, new) = (end.value.span(spans), value.span(spans));
    let (below, above) = (new.1 <= old.0, new.0 >= old.1);
    let (tighter, looser) = if op == Op::Min { (below, above) } else { (above, below) };
    if !looser {
        let both = format!("{}({}, {text})", if op == Op::Min { "min" } else { "max" }, end.text);
        *end = if tighter {
            Bound { value, text }
        } else {
            Bound { value: end.value.with(op, &value), text: both }
        };
    }
    Ok(())
}
