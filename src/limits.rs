//! The fixed limits of the language. Memory and time are chosen per run, in `budget`.
//!
//! The fuzzer gets smaller sizes, so that it reaches both sides of them in its short runs.

/// Bytes in one file.
pub(crate) const SOURCE_BYTES: usize = 32 << 20;

/// Levels of brackets, blocks, calls, or values inside values.
pub(crate) const NESTING: usize = 100;

/// Items in a list, characters in a text, outcomes of dice, squares on a board.
pub(crate) const SIZE: usize = if cfg!(fuzzing) { 20_000 } else { 20_000_000 };

/// Decimal digits in a numerator or a denominator.
pub(crate) const DIGITS: usize = if cfg!(fuzzing) { 5_000 } else { 1_000_000 };

/// Players in one game.
pub(crate) const PLAYERS: usize = 1000;

/// Errors that `check` reports in one file. Nobody reads further, and finding each one's line takes a pass over it.
pub(crate) const CHECK_ERRORS: usize = 500;

/// `move` rules in one `game`. The machine keeps a rule's index in 16 bits, and one index for being stuck.
pub(crate) const MOVE_RULES: usize = (1 << 16) - 1;

/// Runs `work` with room on the stack. Each kind of nesting is limited, but they multiply: a hundred
/// calls may each stand in a hundred brackets.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 4 << 20, work)
}
