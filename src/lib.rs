//! Croupier runs `.game` scripts, which declare small games of chance and ask them questions.
//!
#![doc = include_str!("../docs/embedding.md")]
// Checking, completion and help serve only the front ends. The default build finds what is really unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod budget;
#[cfg(feature = "cli")]
mod cli;
mod data;
mod diagnostic;
mod encoding;
mod eval;
mod examples;
mod format;
mod games;
mod host;
mod ide;
mod library;
mod limits;
#[cfg(feature = "cli")]
mod lsp;
mod number;
mod phase;
mod platform;
mod play;
mod report;
mod resolve;
mod rules;
mod session;
mod solve;
mod source;
mod span;
mod syntax;
#[cfg(test)]
mod testing;
mod value;
#[cfg(all(feature = "web", target_arch = "wasm32"))]
mod web;
mod words;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::command_line;
pub use diagnostic::Diagnostic;
#[cfg(fuzzing)]
#[doc(hidden)]
pub use format::for_fuzzer as format_for_fuzzer;
pub use host::Host;
pub use report::Shown;
pub use report::diagnostic::Location;
pub use session::Session;
