//! Croupier runs `.game` scripts, which declare small games of chance and ask them questions.
//!
#![doc = include_str!("../docs/embedding.md")]

mod budget;
mod cli;
mod diagnostic;
mod eval;
mod games;
mod host;
mod limits;
mod report;
mod session;
mod solve;
mod source;
mod span;
mod syntax;
#[cfg(test)]
mod testing;
mod value;
mod words;

#[doc(hidden)]
pub use cli::command_line;
pub use diagnostic::Diagnostic;
pub use host::Host;
pub use report::Shown;
pub use report::diagnostic::Location;
pub use session::Session;
