//! A compiled game: its code, its variables and its players.

use std::ops::Range;

use arcstr::ArcStr;

use super::code::{Bytecode, Routines};
use super::interner::Made;
use super::operand::{Operand, Register};
use crate::rules::ir::{Atom, ScalarType, Type};
use crate::solve::{Objective, Strategy};
use crate::span::Span;
use crate::value::{Fault, Value};

/// It serves any starting position.
pub(crate) struct Program {
    pub code: Bytecode,
    pub seats: Vec<Routines>,
    pub players: Vec<ArcStr>,
    pub variables: Vec<Variable>,
    /// The registers of each shared variable, and of each seat's share of the others.
    pub parts: Vec<Range<usize>>,
    /// How many registers the mover and the variables take. They are the position, and `arguments` comes next.
    pub width: usize,
    /// Those of them that hold texts, ascending.
    pub text_registers: Vec<usize>,
    /// The first register of each bag among them, ascending.
    pub bag_registers: Vec<usize>,
    /// Whether all the bags were packed in the start that it was compiled for.
    pub packs_its_start: bool,
    /// Those of them that hold a number which the rules only add to, so that it could be a tally.
    pub write_only: Vec<usize>,
    pub strategies: Vec<Strategy>,
    /// For each seat, the name and the place of a strategy of its own.
    pub strategy_names: Vec<(ArcStr, Span)>,
    /// If the rules have a `setup`, the register of the position that is 1 until it has run.
    pub setup_flag: Option<usize>,
    /// As in `Structure`.
    pub mirror: Option<Vec<usize>>,
    pub has_only_one_move: bool,
    pub aim: Objective,
    /// The name of the game.
    pub site: Span,
}

pub(crate) struct Variable {
    pub name: ArcStr,
    pub site: Span,
    pub each: bool,
    /// Its starting value as it is written, or `…` if that is long.
    pub start: String,
    /// For an `each` variable, that of a list in seat order.
    pub ty: Type,
    pub registers: Operand,
}

impl Program {
    /// The register in which a move finds the number of its choice of arguments.
    pub fn arguments(width: usize) -> Register {
        width as Register
    }

    /// The engine's number for the tally that the player in `seat` aims at, if they do.
    pub fn tally_aimed_at(&self, seat: usize) -> Option<usize> {
        let Objective::Mean { of, .. } = self.aim else { return None };
        of.step_reward(seat)?.as_tally()
    }

    /// Whether the variables can start with these values, one for each. Bags that it cannot pack would be slow,
    /// so they get a program of their own if that may help.
    pub fn accepts(&self, values: &[Value]) -> bool {
        let mut starts = self.variables.iter().zip(values);
        starts.all(|(variable, value)| Atom::Constant(value.clone()).has_type(&variable.ty))
            && (!self.packs_its_start || values.iter().all(|value| self.code.packing.can_pack(value)))
    }

    pub fn values_in(&self, position: &[i64]) -> Result<Vec<Value>, Fault> {
        self.variables.iter().map(|variable| self.value_of(&variable.registers, position)).collect()
    }

    fn value_of(&self, registers: &Operand, position: &[i64]) -> Result<Value, Fault> {
        self.code.read(registers, position, &[], &Made::default())
    }

    /// Replaces the registers of one of `parts`, in each of `entries`, by the value that they stand for.
    pub fn values_of_part<T>(
        &self,
        part: usize,
        entries: Vec<(&[i64], T)>,
    ) -> Result<Vec<(Value, T)>, Fault> {
        let operand = self
            .variables
            .iter()
            .flat_map(Variable::parts)
            .nth(part)
            .expect("the part is one of the program's");
        let mut position = vec![0; self.width];
        let entry = |(registers, other): (&[i64], T)| {
            position[self.parts[part].clone()].copy_from_slice(registers);
            Ok((self.value_of(operand, &position)?, other))
        };
        entries.into_iter().map(entry).collect()
    }
}

impl Variable {
    /// The registers of each part of `variables`. They lie side by side after that of the mover.
    pub fn part_ranges(variables: &[Self]) -> Vec<Range<usize>> {
        let mut end = 1;
        let range = |part: &Operand| {
            let start = end;
            part.each_leaf(&mut |leaf| end += leaf.registers().len());
            start..end
        };
        variables.iter().flat_map(Self::parts).map(range).collect()
    }

    pub fn text_registers(variables: &[Self]) -> Vec<usize> {
        Self::registers_of(variables, |leaf| matches!(leaf, Operand::Scalar(ScalarType::Text, _)))
    }

    pub fn bag_registers(variables: &[Self]) -> Vec<usize> {
        Self::registers_of(variables, |leaf| matches!(leaf, Operand::Bag { .. }))
    }

    /// The first register of each scalar or bag that `is_wanted`.
    fn registers_of(variables: &[Self], is_wanted: fn(&Operand) -> bool) -> Vec<usize> {
        let mut found = vec![];
        let mut note =
            |leaf: &Operand| found.extend(is_wanted(leaf).then(|| leaf.registers().start as usize));
        variables.iter().for_each(|variable| variable.registers.each_leaf(&mut note));
        found
    }

    /// The registers of those `variables` that hold one whole number, or one for each seat.
    pub fn numbers<'a>(variables: impl Iterator<Item = &'a Self>) -> Vec<usize> {
        let register = |part: &Operand| match *part {
            Operand::Scalar(ScalarType::Whole, register) => Some(register as usize),
            _ => None,
        };
        variables.flat_map(Self::parts).filter_map(register).collect()
    }

    /// The variable itself if it is shared, and else each seat's.
    pub fn parts(&self) -> &[Operand] {
        match &self.registers {
            Operand::List(seats) if self.each => seats,
            shared => std::slice::from_ref(shared),
        }
    }
}
