//! The CSV and JSON files that `save` writes.

mod csv;
mod json;

use std::io::Write;

pub(crate) use self::csv::csv;
pub(crate) use json::json;

use crate::budget::Buffer;
use crate::value::{Fault, Number};

impl Buffer<'_> {
    fn put(&mut self, text: &str) -> Result<(), Fault> {
        Ok(self.append(text.as_bytes())?)
    }

    /// The number of a cell: a whole one in full, any other in the fewest digits that read back as the same float.
    fn number(&mut self, number: &Number) -> Result<(), Fault> {
        self.budget.grow(&mut self.bytes, 32)?;
        match number {
            Number::Int(int) => serde_json::to_writer(&mut self.bytes, int).map_err(Into::into),
            Number::Big(whole) => {
                self.budget.check()?;
                write!(self.bytes, "{}", whole.numerator())
            }
            _ => serde_json::to_writer(&mut self.bytes, &number.to_f64()).map_err(Into::into),
        }
        .expect("writing to memory cannot fail");
        Ok(())
    }
}
