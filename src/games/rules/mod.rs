//! Games whose rules a script has written. `eval` compiles those with an `Assembler`, and a `Machine` runs them.

mod assemble;
mod calculation;
mod code;
mod explain;
mod machine;
mod model;
mod operand;
mod places;
mod program;
mod rolls;
pub(crate) mod shape;
#[cfg(test)]
mod tests;
mod texts;

pub(crate) use assemble::{Assembler, Label, Test};
pub(crate) use calculation::Calculation;
pub(crate) use code::{Operation, RULES_PER_GAME, Routines, leave};
pub(crate) use model::{Rules, RulesModel};
pub(crate) use operand::{Kind, Operand, Register};
pub(crate) use places::Place;
pub(crate) use program::{Program, Variable};
