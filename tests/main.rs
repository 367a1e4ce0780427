//! The one integration binary. Everything here but `layers` and `cycles` goes through the real `croupier` command or the public API.

mod commands;
mod cycles;
mod docs;
mod errors;
mod layers;
mod neovim;
mod program;
mod promises;
mod random;
mod random_trials;
mod repl;
mod scripts;
mod workbook;

use std::process::ExitCode;

fn main() -> ExitCode {
    let trials = [
        scripts::trials(),
        errors::trials(),
        commands::trials(),
        repl::trials(),
        docs::trials(),
        layers::trials(),
        cycles::trials(),
        workbook::trials(),
        neovim::trials(),
        promises::trials(),
        random_trials::trials(),
    ];
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials.into_iter().flatten().collect())
        .exit_code()
}
