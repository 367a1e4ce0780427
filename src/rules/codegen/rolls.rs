//! Generates the code for `roll`. Constant dice have instructions of their own.

use std::sync::Arc;

use super::assembler::push;
use super::{Generator, boxed, identity};
use crate::rules::ir::Atom;
use crate::rules::machine::{Handful, Op, Operand, Register, ascending};
use crate::value::{Fault, Total, Value};

impl Generator<'_> {
    pub(super) fn roll(&mut self, dice: &Atom, count: Option<&Atom>, to: &Operand) -> Result<(), Fault> {
        match (dice, count, to) {
            (Atom::Constant(Value::Dice(dice)), None, _) => {
                let (index, dice) = self.intern(dice.total(self.budget)?);
                let faces = dice.faces().list();
                if let (Some((first, _)), Operand::Scalar(_, to)) = (faces.as_range(), to) {
                    let first = self.asm.constant(first);
                    self.asm.emit(Op::Roll { to: *to, dice: index, first });
                } else {
                    let (face, first) = (self.asm.temporaries(1), self.asm.constant(0));
                    self.asm.emit(Op::Roll { to: face, dice: index, first });
                    self.look_up(faces, face, to);
                }
            }
            (Atom::Constant(Value::Dice(dice)), Some(count), Operand::Bag { .. }) => {
                self.roll_into_bag(dice, count, to)?
            }
            (Atom::Constant(Value::Dice(dice)), _, Operand::List(items)) => {
                let dice = ascending(&self.intern(dice.total(self.budget)?).1, self.budget)?;
                let handfuls = &mut self.asm.code.handfuls;
                let is_same =
                    |known: &Handful| known.several.count == items.len() && known.dice.is_written_as(&dice);
                let same = handfuls.iter().position(is_same).map(|same| same as u32);
                let handful = same.unwrap_or_else(|| push(handfuls, Handful::new(dice, items.len())));
                let dice = handfuls[handful as usize].dice.clone();
                // Faces that fit in a register replace their indices in place.
                let first = match items.first() {
                    Some(Operand::Scalar(_, first)) => *first,
                    _ => self.asm.temporaries(items.len()),
                };
                self.asm.emit(Op::RollHandful { to: first, handful });
                (first..)
                    .zip(items.iter())
                    .for_each(|(face, to)| self.look_up(dice.faces().list(), face, to));
            }
            _ => {
                let operands = [dice].into_iter().chain(count).map(|atom| self.operand(atom)).collect();
                let call = push(&mut self.asm.code.calls, (identity(), operands));
                self.asm.emit(Op::RollBoxed { to: boxed(to), call });
            }
        }
        Ok(())
    }

    pub(super) fn roll_loaded(&mut self, weights: &[Atom], to: Register) {
        let registers = weights.iter().map(|weight| self.register(weight)).collect();
        let load = push(&mut self.asm.code.loads, registers);
        self.asm.emit(Op::RollLoaded { to, load });
    }

    /// Equal dice in several places must be one and the same to a sampler.
    fn intern(&mut self, dice: &Arc<Total>) -> (u32, Arc<Total>) {
        let known = &mut self.asm.code.dice;
        let same = known.iter().position(|known| known.is_written_as(dice)).map(|same| same as u32);
        let index = same.unwrap_or_else(|| push(known, dice.clone()));
        (index, known[index as usize].clone())
    }
}
