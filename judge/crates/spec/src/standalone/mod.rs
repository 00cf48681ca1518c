//! A spec as a Python program that needs nothing of ours, and accepts what `validate` accepts.
//!
//! Each line of the spec becomes calls to `input_reader.py`. The value of the range with index 3
//! is the variable `v3`.

use crate::expr::{Expr, Op};
use crate::syntax::{Alphabet, Graph, Item, Line, Node, Repeat, Syntax};

/// `groups` are the same spec under tighter bounds, by the names that `--bounds` takes.
pub fn validator(syntax: &Syntax, groups: &[(&str, &Syntax)]) -> String {
    let mut text = include_str!("input_reader.py").to_owned() + &function("rules", syntax);
    let mut table = Vec::new();
    for (index, (name, tightened)) in groups.iter().enumerate() {
        text += &function(&format!("rules{index}"), tightened);
        table.push(format!("{}: rules{index}", string(name)));
    }
    text + &format!("\n\nif __name__ == \"__main__\":\n    main(rules, {{{}}})\n", table.join(", "))
}

fn function(name: &str, syntax: &Syntax) -> String {
    let mut writer = Writer { syntax, text: String::new(), depth: 1, alphabets: Vec::new() };
    writer.block(&syntax.body);
    let mut text = format!("\n\ndef {name}(r: Reader) -> None:\n");
    for (index, alphabet) in writer.alphabets.iter().enumerate() {
        let [free, once] = [&alphabet.letters[..alphabet.free], alphabet.once()].map(bytes);
        text += &format!("    letters{index} = Letters({free}, {once})\n");
    }
    text + &writer.text
}

struct Writer<'a> {
    syntax: &'a Syntax,
    text: String,
    depth: usize,
    alphabets: Vec<&'a Alphabet>,
}

impl<'a> Writer<'a> {
    fn say(&mut self, code: &str) {
        self.text += &format!("{}{code}\n", "    ".repeat(self.depth));
    }

    fn nest(&mut self, head: &str, body: &mut dyn FnMut(&mut Self)) {
        self.say(head);
        self.depth += 1;
        let before = self.text.len();
        body(self);
        if self.text.len() == before {
            self.say("pass");
        }
        self.depth -= 1;
    }

    fn block(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            match node {
                Node::Line(line) => self.line(line),
                Node::Either(lines) => self.either(lines),
                Node::Repeat(repeat) => self.repeat(repeat),
                Node::Grid(grid) => {
                    let (rows, columns) = (expr(&grid.rows), expr(&grid.columns));
                    let letters = self.letters(&grid.alphabet);
                    self.say(&format!("r.grid({rows}, {columns}, {letters})"));
                }
                Node::Graph(graph) => self.graph(graph),
            }
        }
    }

    fn line(&mut self, line: &'a Line) {
        self.say(&format!("# {}", line.text.replace(char::is_control, " ")));
        let words = |words: &[String]| {
            Vec::from_iter(words.iter().map(|it| bytes(it.as_bytes()))).join(", ")
        };
        for item in &line.items {
            match item {
                Item::Number(id) => self.number(*id),
                Item::Word(all) => self.say(&format!("r.words(1, [{}])", words(all))),
                Item::Words { count, words: all } => {
                    self.say(&format!("r.words({}, [{}])", expr(count), words(all)));
                }
                Item::List(list) => {
                    let (id, count) = (list.values, expr(&list.count));
                    let rules = rules(&[(list.distinct, "distinct"), (list.sorted, "sorted")]);
                    let values = format!("r.numbers({count}, {}, rules={rules})", self.range(id));
                    self.nest(&format!("for v{id} in {values}:"), &mut |it| it.conditions(id));
                }
                Item::Parents { vertices, from } => {
                    self.say(&format!("r.parents({}, {from})", expr(vertices)));
                }
                Item::Text { length, alphabet } => {
                    let letters = self.letters(alphabet);
                    self.say(&format!("v{length} = r.string({}, {letters})", self.range(*length)));
                    self.conditions(*length);
                }
            }
        }
        self.say("r.end_line()");
    }

    fn either(&mut self, lines: &'a [Line]) {
        self.say("failures = []");
        self.nest(&format!("for choice in r.either({}, failures):", lines.len()), &mut |it| {
            it.nest("try:", &mut |it| {
                for (index, line) in lines.iter().enumerate() {
                    it.nest(&format!("if choice == {index}:"), &mut |it| it.line(line));
                }
                it.say("break");
            });
            it.nest("except Invalid as failure:", &mut |it| it.say("failures.append(failure)"));
        });
    }

    fn repeat(&mut self, repeat: &'a Repeat) {
        if repeat.distinct {
            self.say("seen = set()");
        }
        let rounds = match &repeat.until {
            Some(until) => format!("r.until({})", bytes(until.terminator.as_bytes())),
            None => format!("r.repeat({})", expr(&repeat.count)),
        };
        self.nest(&format!("for _ in {rounds}:"), &mut |it| {
            it.block(&repeat.body);
            if repeat.distinct {
                let values = String::from_iter(repeat.inner.clone().map(|id| format!("v{id}, ")));
                it.say(&format!("r.distinct(seen, ({}))", values.trim_end()));
            }
        });
        if let Some(id) = repeat.until.as_ref().map(|until| until.repetitions) {
            let range = &self.syntax.ranges[id];
            let (low, high) = (expr(&range.low.value), expr(&range.high.value));
            let what = string(&range.label());
            self.say(&format!("v{id} = r.within({what}, r.repetitions, {low}, {high})"));
            self.conditions(id);
        }
    }

    fn graph(&mut self, graph: &Graph) {
        let (vertices, edges, has) = (expr(&graph.vertices), expr(&graph.edges), graph.rules);
        let rules = rules(&[
            (has.connected, "connected"),
            (has.directed, "directed"),
            (has.acyclic, "acyclic"),
            (has.loops, "loops"),
            (has.multi, "multi"),
            (has.ordered, "ordered"),
        ]);
        let head = format!("for _ in r.edges({vertices}, {edges}, {}, {rules}):", graph.from);
        self.nest(&head, &mut |it| graph.weights.iter().for_each(|id| it.number(*id)));
    }

    fn number(&mut self, id: usize) {
        self.say(&format!("v{id} = r.number({})", self.range(id)));
        self.conditions(id);
    }

    /// Its name, its bounds and its decimals, as arguments.
    fn range(&self, id: usize) -> String {
        let range = &self.syntax.ranges[id];
        let (low, high) = (expr(&range.low.value), expr(&range.high.value));
        let decimals = (range.decimals > 0).then(|| format!(", {}", range.decimals));
        format!("{}, {low}, {high}{}", string(&range.label()), decimals.unwrap_or_default())
    }

    fn conditions(&mut self, id: usize) {
        let range = &self.syntax.ranges[id];
        for condition in &range.conditions {
            let (small, large) = (expr(&condition.small), expr(&condition.large));
            let sign = if condition.unequal { "!=" } else { "<=" };
            let cause = string(&format!("`{}` does not hold", condition.text));
            self.say(&format!("r.require({small} {sign} {large}, {cause})"));
        }
        for (index, term) in &range.terms {
            let sum = &self.syntax.sums[*index];
            let cause = string(&format!("the sum of {} is above {}", sum.text, sum.limit.text));
            let (term, limit) = (expr(term), expr(&sum.limit.value));
            self.say(&format!("r.add({index}, {term}, {limit}, {cause})"));
        }
    }

    fn letters(&mut self, alphabet: &'a Alphabet) -> String {
        self.alphabets.push(alphabet);
        format!("letters{}", self.alphabets.len() - 1)
    }
}

fn rules(switches: &[(bool, &str)]) -> String {
    let names = switches.iter().filter(|(is_on, _)| *is_on).map(|(_, name)| *name);
    string(&Vec::from_iter(names).join(" "))
}

fn expr(expr: &Expr) -> String {
    bound_to(expr, 0)
}

/// With brackets if it binds less tightly than `least`. Python takes only 200 inside one another.
/// A divisor is positive, so its `//` and `%` are ours.
fn bound_to(whole: &Expr, least: u8) -> String {
    let (op, a, b) = match whole {
        Expr::Const(value) => return value.to_string(),
        Expr::Name(id) => return format!("v{id}"),
        Expr::Binary(op, a, b) => (op, a, b),
    };
    let (sign, binding) = match op {
        Op::Min => return format!("min({}, {})", expr(a), expr(b)),
        Op::Max => return format!("max({}, {})", expr(a), expr(b)),
        Op::Pow => return format!("pow({}, {})", expr(a), expr(b)),
        Op::Add => ("+", 1),
        Op::Sub => ("-", 1),
        Op::Mul => ("*", 2),
        Op::Div => ("//", 2),
        Op::Rem => ("%", 2),
    };
    let text = format!("{} {sign} {}", bound_to(a, binding), bound_to(b, binding + 1));
    if binding < least { format!("({text})") } else { text }
}

fn bytes(bytes: &[u8]) -> String {
    format!("b\"{}\"", bytes.escape_ascii())
}

fn string(text: &str) -> String {
    let spell = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(spell)))
}
