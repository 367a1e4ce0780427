//! Frees long chains of games without running out of stack.

use std::ops::Deref;

/// Grows the stack if need be before it drops its item.
///
/// A game keeps the names that it reads, which may be earlier games. Such a chain is as long as the script.
pub(crate) struct StackSafe<T>(Option<T>);

impl<T> StackSafe<T> {
    pub(super) fn new(item: T) -> Self {
        Self(Some(item))
    }
}

impl<T> Deref for StackSafe<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("only dropping empties it")
    }
}

impl<T> Drop for StackSafe<T> {
    fn drop(&mut self) {
        stacker::maybe_grow(256 << 10, 4 << 20, || self.0 = None);
    }
}
