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

use super::SIMULATE_INSTEAD;
use crate::budget::Stop;
use crate::value::{Fault, FaultKind};

/// Gives work that ran out of time or memory a help that names the way round solving.
pub(crate) fn suggest_simulating(fault: Fault) -> Fault {
    let flag = match fault.0.kind {
        _ if fault.0.help.is_some() => return fault,
        FaultKind::Stopped(Stop::Memory(_)) => "allow more with `--max-memory`",
        FaultKind::Stopped(Stop::Time(_)) => "allow more time with `--timeout`",
        _ => return fault,
    };
    fault.with_help(format!("{SIMULATE_INSTEAD}, or {flag}"))
}

fn cannot_finish() -> Fault {
    Fault::bad_value("this game never ends, so it has no finished plays", "ask without `.finished`")
}

fn too_rarely_finished() -> Fault {
    Fault::new(FaultKind::Precision, "this game ends too rarely to tell its finished plays apart")
        .with_help("ask for fractions with `.exact`")
}
