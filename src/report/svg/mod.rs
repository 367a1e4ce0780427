//! Pictures as SVG files that need nothing else.

pub(crate) mod axis;
pub(crate) mod canvas;
mod distribution;
pub(crate) mod lines;
mod table;

pub(crate) use distribution::distribution;
pub(crate) use table::table;
