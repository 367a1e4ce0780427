//! Values whose types are defined above this module, such as games and their plays.

use std::any::Any;
use std::fmt;

use super::{List, Value};

/// An object is either plain data, which its text describes in full, or opaque, and then written as a mere name.
pub(crate) trait Object: Any + Send + Sync {
    /// With its article: `a play`.
    fn kind(&self) -> &'static str;

    /// As it stands inside a list or a text.
    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;

    /// Its `$type` in JSON, if it is plain data.
    fn plain_tag(&self) -> Option<&'static str> {
        None
    }

    /// `None` if the two cannot be compared.
    fn equals(&self, _other: &Value) -> Option<bool> {
        None
    }

    /// About how many bytes plain data takes to write.
    fn written_size(&self) -> usize {
        0
    }

    /// The values of any kind that are shown with it, and count as lying inside it.
    fn contents(&self) -> Option<&List> {
        None
    }

    /// What `Value::as_object` also looks at, if this only wraps another object.
    fn wrapped(&self) -> Option<&dyn Any> {
        None
    }
}
