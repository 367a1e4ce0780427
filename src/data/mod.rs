//! CSV and JSON, in and out.

pub(crate) mod csv;
pub(crate) mod file;
pub(crate) mod json;
pub(crate) mod read_json;
