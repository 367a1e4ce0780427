//! An answer that is worked out when it is first needed, and kept unless that fails.

use std::sync::OnceLock;

pub(crate) struct Memo<T>(OnceLock<T>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Memo<T> {
    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }

    pub fn get_or_try<E>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
        if let Some(known) = self.0.get() {
            return Ok(known);
        }
        let answer = work()?;
        Ok(self.0.get_or_init(|| answer))
    }
}
