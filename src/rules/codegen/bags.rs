//! Generates the code for bags, whose instructions work on registers alone.

use super::Generator;
use super::assembler::push;
use crate::rules::ir::{Atom, BagFunction, ScalarType};
use crate::rules::machine::{BagCall, Cup, Op, Operand, ascending};
use crate::value::{Dice, Fault, Value};

impl Generator<'_> {
    pub(super) fn bag_function(&mut self, function: BagFunction, operands: &[Atom], to: &Operand) {
        let operands = operands.iter().map(|atom| self.in_registers(atom)).collect();
        self.call_on_bag(function, operands, to);
    }

    /// Adds `item` to `bag` where it lies.
    pub(super) fn put(&mut self, bag: &Operand, item: &Atom) {
        let operands = [bag.clone(), self.in_registers(item)];
        self.call_on_bag(BagFunction::Add, operands.into(), bag);
    }

    fn call_on_bag(&mut self, function: BagFunction, operands: Box<[Operand]>, to: &Operand) {
        if function == BagFunction::Length {
            return self.asm.copy(to.registers().start, operands[0].registers().start);
        }
        let call = push(&mut self.asm.code.bag_calls, BagCall::new(operands, to.clone()));
        self.asm.emit(Op::Bag { function, call });
    }

    pub(super) fn draw(&mut self, bag: &Atom, count: Option<&Atom>, to: &Operand) {
        let operands = [bag].into_iter().chain(count).map(|atom| self.in_registers(atom)).collect();
        let call = push(&mut self.asm.code.bag_calls, BagCall::new(operands, to.clone()));
        self.asm.emit(Op::Draw { call });
    }

    pub(super) fn roll_into_bag(&mut self, dice: &Dice, count: &Atom, to: &Operand) -> Result<(), Fault> {
        let dice = ascending(dice.total(self.budget)?, self.budget)?;
        let call = BagCall::new([self.in_registers(count)].into(), to.clone());
        let code = &mut self.asm.code;
        let same = code.cups.iter().position(|known| known.dice.is_written_as(&dice)).map(|same| same as u32);
        let cup = same.unwrap_or_else(|| push(&mut code.cups, Cup::new(dice, &code.packing)));
        let call = push(&mut code.bag_calls, call);
        self.asm.emit(Op::RollBag { cup, call });
        Ok(())
    }

    /// The operand of a scalar or a bag. A constant is given registers.
    fn in_registers(&mut self, atom: &Atom) -> Operand {
        match self.operand(atom) {
            Operand::Constant(Value::Bag(bag)) => self.asm.constant_bag(&bag),
            Operand::Constant(value) => {
                Operand::Scalar(ScalarType::of(&value).expect("it is a scalar"), self.register(atom))
            }
            stored => stored,
        }
    }
}
