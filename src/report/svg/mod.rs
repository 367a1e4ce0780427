//! Pictures as SVG files that need nothing else.

pub(crate) mod axis;
pub(crate) mod canvas;
mod comparison;
mod distribution;
pub(crate) mod heat;
mod heat_map;
pub(crate) mod lines;
mod table;

pub(crate) use distribution::distribution;
pub(crate) use heat_map::heat_map;
pub(crate) use table::table;
