//! CSV and JSON, in and out.

pub(crate) mod csv;
pub(crate) mod json;
