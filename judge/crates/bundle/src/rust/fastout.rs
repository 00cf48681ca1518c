//! Does the work of proconio's `#[fastout]`, the one procedural macro that many solutions use.

use syn::visit::{self, Visit};
use syn::{Attribute, Block};

use super::edit::Edits;
use super::outline::{Outline, imports, remove_imports};
use super::source::{Source, bytes};

/// The buffer is flushed when it is dropped, on every way out of the function.
const BUFFERED: &str = r#"
    #[allow(unused_mut)] let mut __out = ::std::io::BufWriter::new(::std::io::stdout().lock());
    #[allow(unused_macros)] macro_rules! print { ($($t:tt)*) => {{ use ::std::io::Write as _; write!(__out, $($t)*).unwrap(); }} }
    #[allow(unused_macros)] macro_rules! println { ($($t:tt)*) => {{ use ::std::io::Write as _; writeln!(__out, $($t)*).unwrap(); }} }"#;

pub fn expand_fastout(source: &Source) -> String {
    let mut expander = Expander(Edits::new(source));
    for item in Outline::of(source).uses {
        let all = imports(item).into_iter();
        let own = all.filter(|it| it.binds("fastout") && it.path[0].starts_with("proconio"));
        remove_imports(item, &Vec::from_iter(own.map(|it| it.bytes)), &mut expander.0);
    }
    expander.visit_file(&source.file);
    expander.0.apply()
}

struct Expander<'a>(Edits<'a>);

impl Expander<'_> {
    fn expand(&mut self, attributes: &[Attribute], body: &Block) {
        let is_fastout =
            |it: &&Attribute| it.path().segments.last().is_some_and(|it| it.ident == "fastout");
        if let Some(attribute) = attributes.iter().find(is_fastout) {
            self.0.remove(bytes(attribute));
            // After any inner attribute.
            let ends = attributes.iter().map(|it| bytes(it).end);
            self.0.insert(
                ends.fold(body.brace_token.span.open().byte_range().end, usize::max),
                BUFFERED,
            );
        }
    }
}

impl Visit<'_> for Expander<'_> {
    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.expand(&function.attrs, &function.block);
        visit::visit_item_fn(self, function);
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        self.expand(&method.attrs, &method.block);
        visit::visit_impl_item_fn(self, method);
    }
}
