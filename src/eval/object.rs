//! What the evaluator asks of an opaque object, such as a game or a play: its queries, and how it is shown and saved.

use std::any::Any;
use std::fmt;

use super::builtins::Group;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::report::Page;
use crate::report::rows::Rows;
use crate::value::{Fault, List, Object, Value};

/// The content of a file, or `None` if the object cannot be saved in that format.
pub(crate) type Saved<T> = Result<Option<T>, Fault>;

pub(super) const CHOOSE_A_PART: &str = "choose what to save of it, such as `.rolls` or `.play`";

/// `this` is the object itself, as a value.
pub(crate) trait Queryable: Any + Send + Sync {
    /// With its article: `a play`.
    fn noun(&self) -> &'static str;

    /// What stands for it inside a list or a text.
    fn title(&self) -> String;

    /// The values of any kind that are shown with it, and count as lying inside it.
    fn contents(&self) -> Option<&List> {
        None
    }

    /// The game whose rules the questions to it are about, unless that is the object itself.
    fn source(&self) -> Option<&Value> {
        None
    }

    fn queries(&self) -> &'static [&'static Group];

    /// As text and as JSON.
    fn page(&self, this: &Value, budget: &Budget) -> Result<Page>;

    /// As rows, for CSV or a plain sheet.
    fn rows(&self, _this: &Value, _budget: &Budget) -> Saved<Rows> {
        Ok(None)
    }

    /// As SVG.
    fn picture(&self, _this: &Value, _budget: &Budget) -> Saved<String> {
        Ok(None)
    }

    /// As a spreadsheet that is more than its rows. `seed` is that of the run.
    fn workbook(&self, _this: &Value, _seed: u64, _budget: &Budget) -> Saved<Vec<u8>> {
        Ok(None)
    }

    /// What to do when a format cannot hold it.
    fn saving_help(&self) -> &'static str {
        CHOOSE_A_PART
    }
}

impl Object for Box<dyn Queryable> {
    fn kind(&self) -> &'static str {
        self.noun()
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.title())
    }

    fn contents(&self) -> Option<&List> {
        Queryable::contents(&**self)
    }

    fn wrapped(&self) -> Option<&dyn Any> {
        Some(&**self)
    }
}

impl Value {
    pub fn queryable(object: impl Queryable) -> Self {
        Self::object(Box::new(object) as Box<dyn Queryable>)
    }

    pub fn as_queryable(&self) -> Option<&dyn Queryable> {
        self.as_object::<Box<dyn Queryable>>().map(|object| &**object)
    }
}
