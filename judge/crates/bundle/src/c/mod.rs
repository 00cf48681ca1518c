//! C and C++: the user's headers take the place of the lines that include them.

mod headers;
mod lines;

pub use headers::inline_headers;
