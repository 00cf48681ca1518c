//! Parts a statement in Markdown into what the teams may see and what would give the solution away.

use crate::latex;

/// The headings of sections that are for the jury, and the words that such a heading may start with.
const PRIVATE: [&str; 3] = ["method", "analysis", "cases"];
const PRIVATE_STARTS: [&str; 4] = ["solution", "solutions", "editorial", "tutorial"];

pub struct Parts {
    pub public: String,
    pub private: String,
    /// The headings of what is private.
    pub moved: Vec<String>,
}

/// The title is in neither part, since the system puts the problem's name there.
pub fn split(text: &str) -> Parts {
    let (mut parts, mut moved) = ([String::new(), String::new()], Vec::new());
    let mut private_level = None;
    let lines = lines(text).into_iter().skip_while(|it| it.text.trim().is_empty());
    for (number, Line { text, is_code }) in lines.enumerate() {
        if let Some((level, heading)) = latex::heading(&text).filter(|_| !is_code) {
            if (number, level) == (0, 1) {
                continue;
            }
            private_level = private_level.filter(|private| *private < level);
            if private_level.is_none() && is_private(heading) {
                private_level = Some(level);
                moved.push(heading.trim_end_matches([' ', '#', ':']).to_owned());
            }
        }
        parts[usize::from(private_level.is_some())].extend([&text, "\n"]);
    }
    let [public, private] = parts.map(|part| match part.trim_matches('\n') {
        "" => String::new(),
        text => format!("{text}\n"),
    });
    Parts { public, private, moved }
}

fn is_private(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    let mut words = heading.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default();
    PRIVATE_STARTS.contains(&first) || PRIVATE.contains(&first) && words.next().is_none()
}

struct Line {
    text: String,
    is_code: bool,
}

/// Without HTML comments, and with `#` for each underlined heading.
fn lines(text: &str) -> Vec<Line> {
    let (mut lines, mut fence, mut in_comment) = (Vec::<Line>::new(), None, false);
    for line in text.lines() {
        let mark = latex::fence(line).filter(|_| !in_comment);
        let is_code = fence.or(mark).is_some();
        fence = if fence == mark { None } else { fence.or(mark) };
        let text = if is_code { line.to_owned() } else { uncommented(line, &mut in_comment) };
        let is_all = |mark| text.trim().len() > 1 && text.trim().chars().all(|c| c == mark);
        let level = [('=', "# "), ('-', "## ")].into_iter().find(|it| !is_code && is_all(it.0));
        match (level, lines.last_mut()) {
            (Some((_, marks)), Some(above)) if is_paragraph(above) => {
                above.text = format!("{marks}{}", above.text.trim());
            }
            _ => lines.push(Line { text, is_code }),
        }
    }
    lines
}

fn is_paragraph(Line { text, is_code }: &Line) -> bool {
    let is_block = ["#", "|", ">", "- ", "* ", "+ ", "    "].iter().any(|it| text.starts_with(it));
    !is_code && !is_block && !text.trim().is_empty()
}

fn uncommented(mut rest: &str, in_comment: &mut bool) -> String {
    let mut kept = String::new();
    while let Some((before, after)) = rest.split_once(if *in_comment { "-->" } else { "<!--" }) {
        if !*in_comment {
            kept += before;
        }
        if !*in_comment && kept.matches('`').count() % 2 == 1 {
            kept += "<!--";
        } else {
            *in_comment = !*in_comment;
        }
        rest = after;
    }
    if *in_comment { kept } else { kept + rest }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_section_ends_at_the_next_heading_of_its_level() {
        let text =
            "# Sum\n\nAdd.\n## Method\nGreedy.\n### Why\n```\n## Input\n```\n## Notes\nNone.";
        let Parts { public, private, moved } = split(text);
        assert_eq!(public, "Add.\n## Notes\nNone.\n");
        assert_eq!(private, "## Method\nGreedy.\n### Why\n```\n## Input\n```\n");
        assert_eq!(moved, ["Method"]);
    }

    #[test]
    fn a_private_heading_is_known_however_it_is_written() {
        for heading in
            ["Solution\n---", "Analysis\n===", "## **Editorial**", "## 2. Solution sketch"]
        {
            let Parts { public, private, .. } = split(&format!("Add.\n\n{heading}\nGreedy."));
            assert_eq!(public, "Add.\n", "{heading}");
            assert!(private.ends_with("Greedy.\n"), "{heading}");
        }
        assert_eq!(split("Add.\n## Cases in the input\nFew.").private, "");
    }

    #[test]
    fn comments_are_dropped_outside_code() {
        let text = "A<!-- x -->B `<!--` C<!-- y\n```\nz -->D\n```\n<!-- code -->\n```";
        assert_eq!(split(text).public, "AB `<!--` C\n\nD\n```\n<!-- code -->\n```\n");
    }
}
