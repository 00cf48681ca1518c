//! Markdown as LaTeX, the one kind of statement that both Kattis and BAPCtools typeset.
//!
//! It writes only what the format promises to render. What it does not know stays as text.

/// Signs that pdfLaTeX does not take as they are.
const SIGNS: [(char, &str); 20] = [
    ('≤', "\\le"),
    ('≥', "\\ge"),
    ('≠', "\\ne"),
    ('≈', "\\approx"),
    ('≡', "\\equiv"),
    ('−', "-"),
    ('×', "\\times"),
    ('⋅', "\\cdot"),
    ('→', "\\rightarrow"),
    ('←', "\\leftarrow"),
    ('∞', "\\infty"),
    ('∈', "\\in"),
    ('∑', "\\sum"),
    ('√', "\\surd"),
    ('⊕', "\\oplus"),
    ('π', "\\pi"),
    ('⌊', "\\lfloor"),
    ('⌋', "\\rfloor"),
    ('⌈', "\\lceil"),
    ('⌉', "\\rceil"),
];
const PLAIN: &str = "0123456789+-ijkn";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱʲᵏⁿ";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙ";

/// The level and the text of a heading.
pub fn heading(line: &str) -> Option<(usize, &str)> {
    let text = line.trim_start_matches('#');
    let level = line.len() - text.len();
    (level > 0 && text.starts_with(' ')).then(|| (level, text.trim()))
}

/// What opens or closes a block of code.
pub fn fence(line: &str) -> Option<&'static str> {
    ["```", "~~~"].into_iter().find(|mark| line.trim_start().starts_with(mark))
}

pub fn of_markdown(text: &str) -> String {
    blocks(&Vec::from_iter(text.lines()))
}

fn blocks(mut lines: &[&str]) -> String {
    let mut text = String::new();
    while let [line, rest @ ..] = lines {
        let until = |ends: &dyn Fn(&str) -> bool| {
            rest.iter().position(|it| ends(it)).map_or(lines.len(), |at| at + 1)
        };
        let is_indented = |line: &str| line.starts_with("    ") && !line.trim().is_empty();
        let (block, length) = if let Some(mark) = fence(line) {
            let end = until(&|it| fence(it) == Some(mark));
            (verbatim(&lines[1..end]), (end + 1).min(lines.len()))
        } else if is_indented(line) {
            let end = until(&|it| !is_indented(it));
            (verbatim(&Vec::from_iter(lines[..end].iter().map(|it| &it[4..]))), end)
        } else if let Some((level, title)) = heading(line) {
            (format!("\\{}section*{{{}}}\n", if level > 2 { "sub" } else { "" }, inline(title)), 1)
        } else if line.contains('|') && rest.first().is_some_and(|it| is_rule(it)) {
            let end = until(&|it| !it.contains('|'));
            (table(line, &lines[2..end]), end)
        } else if line.starts_with('>') {
            let end = until(&|it| !it.starts_with('>'));
            let quoted = Vec::from_iter(lines[..end].iter().map(|it| it[1..].trim_start()));
            (environment("quote", &blocks(&quoted)), end)
        } else if let Some((kind, _)) = item(line) {
            list(kind, lines)
        } else if line.trim().is_empty() {
            ("\n".to_owned(), 1)
        } else {
            // Emphasis and formulas may run over a line's end.
            let starts_block = |it: &str| {
                it.starts_with(['>', '|']) || fence(it).is_some() || heading(it).is_some()
            };
            let end = until(&|it| it.trim().is_empty() || starts_block(it) || item(it).is_some());
            (inline(&lines[..end].join("\n")) + "\n", end)
        };
        text += &block;
        lines = &lines[length..];
    }
    text
}

fn environment(name: &str, body: &str) -> String {
    format!("\\begin{{{name}}}\n{body}\\end{{{name}}}\n")
}

fn verbatim(lines: &[&str]) -> String {
    let line = |line: &&str| line.replace("\\end{verbatim}", "\\end {verbatim}") + "\n";
    environment("verbatim", &String::from_iter(lines.iter().map(line)))
}

/// The kind of list that `line` is an item of, and the width of its mark.
fn item(line: &str) -> Option<(&'static str, usize)> {
    let (mark, _) = line.split_once(' ')?;
    let number =
        mark.strip_suffix(['.', ')']).filter(|it| it.len() < 3 && it.parse::<u8>().is_ok());
    let kind = if number.is_some() { "enumerate" } else { "itemize" };
    (number.is_some() || ["-", "*", "+"].contains(&mark)).then_some((kind, mark.len() + 1))
}

/// The list that `lines` start with, and how many of them it takes.
fn list(kind: &str, lines: &[&str]) -> (String, usize) {
    let (mut items, mut width, mut length) = (Vec::<Vec<&str>>::new(), 0, 0);
    for (at, line) in lines.iter().enumerate() {
        let indent = line.len() - line.trim_start_matches(' ').len();
        match (item(line), items.last_mut()) {
            (Some((own, mark)), _) if own == kind => {
                items.push(vec![&line[mark..]]);
                width = mark;
            }
            (None, Some(last)) if indent > 0 || line.is_empty() => {
                last.push(&line[indent.min(width)..])
            }
            _ => break,
        }
        length = if line.is_empty() { length } else { at + 1 };
    }
    let item = |lines: &Vec<&str>| format!("\\item {}\n", blocks(lines).trim_end());
    (environment(kind, &String::from_iter(items.iter().map(item))), length)
}

/// The line below a table's head.
fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: ".contains(c))
}

fn table(head: &str, rows: &[&str]) -> String {
    let cells = |line: &str| {
        let line = line.trim().replace("\\|", "\0");
        let line = line.strip_prefix('|').unwrap_or(&line);
        let all = line.strip_suffix('|').unwrap_or(line).split('|');
        Vec::from_iter(all.map(|cell| inline(&cell.trim().replace('\0', "|"))))
    };
    let columns = cells(head).len();
    let row = |line: &str| {
        let mut cells = cells(line);
        cells.resize(columns, String::new());
        // The braces keep a `*` at the start of a row from the `\\` before it.
        format!("{{}}{} \\\\\n", cells.join(" & "))
    };
    let rows = String::from_iter(rows.iter().map(|line| row(line)));
    let (columns, head) = ("l".repeat(columns), row(head));
    environment(
        "center",
        &format!("\\begin{{tabular}}{{{columns}}}\n{head}\\hline\n{rows}\\end{{tabular}}\n"),
    )
}

fn inline(mut text: &str) -> String {
    let (mut latex, mut before) = (String::new(), ' ');
    while let Some(first) = text.chars().next() {
        let (written, rest) = span(text, before).unwrap_or_else(|| sign(text));
        latex += &written;
        (text, before) = (rest, first);
    }
    latex
}

/// Code, a formula, emphasis, a link or a picture at the start of `text`, and what follows it.
fn span(text: &str, before: char) -> Option<(String, &str)> {
    let between = |mark: &str| text.strip_prefix(mark)?.split_once(mark);
    let is_tight = |it: &(&str, &str)| !it.0.is_empty() && it.0.trim() == it.0;
    // Not the signs of `a*b*c` or `a_i_j`.
    let is_apart = |it: &(&str, &str)| {
        is_tight(it) && !before.is_alphanumeric() && !it.1.starts_with(char::is_alphanumeric)
    };
    let emphasis = |mark: &str| between(mark).filter(is_apart);
    if let Some((code, rest)) = between("``").or_else(|| between("`")) {
        let (mut latex, mut code) = (String::new(), code);
        while !code.is_empty() {
            let written;
            (written, code) = sign(code);
            // Two hyphens would become a dash, and two spaces one.
            latex += &written.replace('-', "-{}").replace(' ', "\\ ");
        }
        return Some((format!("\\texttt{{{latex}}}"), rest));
    }
    // `$5 or $6` is no formula.
    let is_formula = |it: &_| is_tight(it) && !it.1.starts_with(|c: char| c.is_ascii_digit());
    if let Some((_, rest)) = between("$$").or_else(|| between("$").filter(is_formula)) {
        let formula = text[..text.len() - rest.len()].to_owned();
        let spell =
            |it: String, (sign, name): &(char, &str)| it.replace(*sign, &format!("{name} "));
        return Some((SIGNS.iter().fold(formula, spell), rest));
    }
    if let Some((inner, rest)) = emphasis("**").or_else(|| emphasis("__")) {
        return Some((format!("\\textbf{{{}}}", inline(inner)), rest));
    }
    if let Some((inner, rest)) = emphasis("*").or_else(|| emphasis("_")) {
        return Some((format!("\\emph{{{}}}", inline(inner)), rest));
    }
    if text.starts_with('\\') && text[1..].starts_with(|c: char| c.is_ascii_punctuation()) {
        return Some(sign(&text[1..]));
    }
    let (label, rest) =
        text.strip_prefix('!').unwrap_or(text).strip_prefix('[')?.split_once(']')?;
    let (target, rest) = rest.strip_prefix('(')?.split_once(')')?;
    let target = target.split(' ').next().unwrap_or_default().trim_start_matches("./");
    let is_plain = !target.contains(['\\', '{', '}', '%', '#']);
    let latex = match (text.starts_with('!'), target.contains("://")) {
        (true, false) if is_plain && !target.ends_with(".svg") => {
            format!("\\includegraphics[width=0.6\\textwidth]{{{target}}}")
        }
        (_, true) if is_plain => format!("\\href{{{target}}}{{{}}}", inline(label)),
        (_, true) => format!("{} ({})", inline(label), inline(target)),
        _ => inline(label),
    };
    Some((latex, rest))
}

/// The first character of `text`, or a run of raised or lowered ones, and what follows it.
fn sign(text: &str) -> (String, &str) {
    for (small, mark) in [(RAISED, '^'), (LOWERED, '_')] {
        let plain = |c| PLAIN.chars().nth(small.chars().position(|it| it == c)?);
        let run = String::from_iter(text.chars().map_while(plain));
        if !run.is_empty() {
            return (
                format!("${{}}{mark}{{{run}}}$"),
                text.trim_start_matches(|c| small.contains(c)),
            );
        }
    }
    let mut chars = text.chars();
    let first = chars.next().unwrap_or_default();
    let latex = match first {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{first}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' | '~' => format!("\\{first}{{}}"),
        '[' | ']' => format!("{{{first}}}"),
        '<' | '>' | '|' => format!("${first}${{}}"),
        '…' => "\\ldots{}".to_owned(),
        _ => match SIGNS.iter().find(|(sign, _)| *sign == first) {
            Some((_, name)) => format!("${name}${{}}"),
            None => first.to_string(),
        },
    };
    (latex, chars.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        for (markdown, latex) in [
            ("\\input{a} 5% a_i_j a*b*c", "\\textbackslash{}input\\{a\\} 5\\% a\\_i\\_j a*b*c"),
            ("$5 or $6, $a_i ≤ 1$", "\\$5 or \\$6, $a_i \\le  1$"),
            ("n ≤ 10¹⁸", "n $\\le${} 10${}^{18}$"),
            ("`--*` **a *b* c**", "\\texttt{-{}-{}*} \\textbf{a \\emph{b} c}"),
            ("a[i] [b](https://c.d)", "a{[}i{]} \\href{https://c.d}{b}"),
        ] {
            assert_eq!(inline(markdown), latex);
        }
    }

    #[test]
    fn blocks_become_environments() {
        let markdown = "## In\n- a\n  1. b\n- c\n\n```\n# %\n```\n| x | y |\n|---|--:|\n| 1 |";
        let latex = "\\section*{In}\n\\begin{itemize}\n\\item a\n\
                     \\begin{enumerate}\n\\item b\n\\end{enumerate}\n\\item c\n\\end{itemize}\n\n\
                     \\begin{verbatim}\n# %\n\\end{verbatim}\n\\begin{center}\n\\begin{tabular}{ll}\n\
                     {}x & y \\\\\n\\hline\n{}1 &  \\\\\n\\end{tabular}\n\\end{center}\n";
        assert_eq!(of_markdown(markdown), latex);
    }

    #[test]
    fn no_text_makes_it_panic_or_leaves_an_environment_open() {
        let parts = [
            "\n", "\n", " ", "    ", "- ", "1. ", "> ", "|", "-", "`", "$", "*", "é", "²", "[",
            "](", ")", "# ", "~~~",
        ];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text = String::from_iter((0..12).map(|_| parts[rng.usize(..parts.len())]));
            let latex = of_markdown(&text);
            assert_eq!(
                latex.matches("\\begin{").count(),
                latex.matches("\\end{").count(),
                "{text:?}"
            );
        }
    }
}
