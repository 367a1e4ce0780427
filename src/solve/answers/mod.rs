//! What a model says, as the distributions that scripts ask.

mod deferred;
mod doubt;
mod finals;
mod lengths;
#[cfg(test)]
mod tests;

pub(crate) use deferred::Deferred;
pub(crate) use doubt::Doubt;
pub(crate) use finals::{Finals, UNFINISHED};
pub(crate) use lengths::Lengths;

use super::{SIMULATE_INSTEAD, SIMULATE_WITHOUT_BEST};
use crate::budget::Stop;
use crate::value::{Fault, FaultKind};

/// Gives work that ran out of time or memory a help that names the way round solving.
pub(crate) fn suggest_simulating(fault: Fault) -> Fault {
    suggest(SIMULATE_INSTEAD, fault)
}

/// The same for a game with best play, in which other helps must not advise a plain simulation either.
pub(crate) fn suggest_simulating_without_best(mut fault: Fault) -> Fault {
    fault.0.help = fault.0.help.map(|help| help.replace(SIMULATE_INSTEAD, SIMULATE_WITHOUT_BEST));
    suggest(SIMULATE_WITHOUT_BEST, fault)
}

/// Adds `way_round` and the flag that lifts the limit to the help of work that ran out of time or memory.
pub(crate) fn suggest(way_round: &str, fault: Fault) -> Fault {
    let flag = match fault.0.kind {
        FaultKind::Stopped(Stop::Memory(_)) => "allow more with `--max-memory`",
        FaultKind::Stopped(Stop::Time(_)) => "allow more time with `--timeout`",
        _ => return fault,
    };
    let help = match &fault.0.help {
        Some(help) if help.ends_with(flag) => return fault,
        Some(cause) => format!("{cause}. Otherwise {way_round}, or {flag}"),
        None => format!("{way_round}, or {flag}"),
    };
    fault.with_help(help)
}

fn cannot_finish() -> Fault {
    Fault::bad_value("this game never ends, so it has no finished plays", "ask without `.finished`")
}

fn too_rarely_finished() -> Fault {
    Fault::new(FaultKind::Precision, "this game ends too rarely to tell its finished plays apart")
        .with_help("ask for fractions with `.exact`")
}
