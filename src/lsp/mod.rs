//! The Language Server Protocol on standard input and output, as a front end of `ide`.
//!
//! Requests are answered in order. Documents are checked beside that, one at a time and only when no message waits.

mod lines;
mod requests;
mod retry;
mod server;
mod uri;
mod workspace;

pub(crate) use server::serve;
