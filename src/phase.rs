//! The names under which the engine's long work shows its progress.

pub(crate) const BUILDING: &str = "listing positions";
pub(crate) const VALUE_ITERATION: &str = "finding best play";
pub(crate) const REFINEMENT: &str = "solving";
pub(crate) const ELIMINATION: &str = "eliminating";
pub(crate) const MODULAR_ELIMINATION: &str = "eliminating positions";
pub(crate) const RECONSTRUCTION: &str = "finding the denominator";
pub(crate) const LIFTING: &str = "working out numerators";
pub(crate) const TRANSIENT: &str = "following play";
pub(crate) const TOTALS: &str = "following the tally";
pub(crate) const ORDERING: &str = "ordering positions";
pub(crate) const RACE_ROUNDS: &str = "following the tokens";
pub(crate) const RACE_STRIDES: &str = "striding through a long race";
pub(crate) const SIMULATION: &str = "simulating";
