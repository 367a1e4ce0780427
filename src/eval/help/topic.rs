//! What the tables say of one built-in, setting or keyword.

use std::fmt;

pub(crate) struct Topic {
    /// Its name, with any parameters.
    pub usage: String,
    pub group: String,
    pub summary: &'static str,
    pub example: String,
}

/// As `:help` prints it.
impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { usage, group, summary, example } = self;
        write!(f, "{usage}  ({group})\n  {summary}\n  Example: {example}")
    }
}
