//! The register machine that runs compiled rules, and the model that the engine sees of them.

mod bags;
mod code;
mod explain;
mod interner;
mod interpreter;
mod model;
mod operand;
mod packing;
mod program;
mod question;
mod rolls;
mod structure;
mod texts;
mod tracer;

pub(super) use bags::{BagCall, Cup};
pub(super) use code::{Address, Bytecode, Handful, Op, Routines, leave};
pub(super) use interner::PerGame;
pub(super) use model::CompiledGame;
pub(super) use operand::{Operand, Register};
pub(super) use packing::Packing;
pub(super) use program::{Program, Variable};
pub(super) use question::{AtEndPlayout, CompiledQuestion, EndValues, Observer, UntilPlayout};
pub(super) use rolls::ascending;
pub(super) use structure::mirror_of;
