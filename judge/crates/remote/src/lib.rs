//! The way in from online judges and the way out to them. `judges` has what is particular to each.

mod accounts;
pub mod client;
pub mod clipboard;
pub mod companion;
pub mod extension;
mod form;
mod html;
pub mod judges;
mod outbox;
mod server;
mod session;
mod submission;
mod transport;
mod url;

pub use outbox::{Handover, Outbox};
pub use server::{Connection, Server};
pub use submission::{Destination, SourceFile};
