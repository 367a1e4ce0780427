//! CSV files.

mod write;

pub(crate) use write::write;
