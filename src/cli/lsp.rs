//! `croupier lsp`: starts the language server.

use super::{Options, Status};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Changes nothing, but many editors pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(super) fn run(options: &Options, _: &Arguments) -> Status {
    let mut session = options.session();
    // The server gives each piece of work its own clock, and has no terminal to show progress on.
    session.budget_mut().start_clock(None);
    session.budget_mut().watcher = None;
    match crate::lsp::serve(session, options.timeout()) {
        Ok(true) => Status::Success,
        // The protocol asks for 1 after an `exit` without a `shutdown`.
        Ok(false) | Err(_) => Status::Failure,
    }
}
