//! Keeps the bundler within its stack. `syn` recurses without a limit, and not only at brackets:
//! `a + b + c`, `- - x` and `else if` each nest too.

use std::{panic, thread};

use judge_model::{Error, Result};
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// A bracket counts as several tokens, since it takes several calls to parse.
const DEEPEST: usize = 4000;
const BRACKET: usize = 8;
/// Enough for `DEEPEST` with no optimisation. Only the part that is used takes memory.
const STACK: usize = 256 << 20;

/// Runs `work` on a stack that is large enough for any text that [`check`] accepts.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work);
        let thread = thread.map_err(|cause| Error::system("start a thread", cause))?;
        Ok(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}

/// Refuses a text whose syntax tree might be too deep. An error starts with `place`.
pub fn check(stream: &TokenStream, place: &str) -> Result<()> {
    check_from(stream.clone(), 0).map_err(|line| {
        Error::new(format!("{place}:{line}: this is nested too deeply to be bundled")).help(
            format!(
                "split it: the limit is {} brackets, or {DEEPEST} tokens in a row",
                DEEPEST / BRACKET
            ),
        )
    })
}

/// A token is no deeper than the number of tokens before it in its statement, list item or match
/// arm, and in those around it. The error is a line.
fn check_from(stream: TokenStream, outer: usize) -> Result<(), usize> {
    // A comma returns only to `floor`, since it may lie within `<a, b>` or `|a, b|`.
    let (mut depth, mut floor, mut last) = (outer, outer, None);
    for tree in stream {
        let after_block =
            matches!(&last, Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Brace);
        let mut restart = || (depth, floor) = (outer, outer);
        match &tree {
            TokenTree::Ident(word) if word == "else" || word == "as" || word == "in" => {}
            TokenTree::Ident(_) if after_block => restart(),
            TokenTree::Punct(sign) => match (sign.as_char(), &last) {
                (';', _) => restart(),
                ('#', _) if after_block => restart(),
                ('>', Some(TokenTree::Punct(it)))
                    if it.as_char() == '=' && it.spacing() == Spacing::Joint =>
                {
                    restart()
                }
                (',', _) => depth = floor,
                // Operators, so a table of `1 << 3` may be as long as any other.
                ('<' | '|', Some(TokenTree::Literal(_))) => {}
                ('<', Some(TokenTree::Punct(it))) if it.as_char() == '<' => {}
                ('<' | '|', _) => floor = depth + 1,
                _ => {}
            },
            _ => {}
        }
        depth += 1;
        if depth > DEEPEST {
            return Err(tree.span().start().line);
        }
        if let TokenTree::Group(group) = &tree {
            check_from(group.stream(), depth + BRACKET - 1)?;
        }
        last = Some(tree);
    }
    Ok(())
}
