//! What rules are compiled to: instructions for a machine with 64-bit registers, in one copy for each seat.
//!
//! The registers hold the mover and the variables, which are loaded from a position, and after those
//! intermediate results and constants. Whatever is no whole number, truth, text or bag is a boxed value.

use std::sync::Arc;

use arcstr::ArcStr;
use dashu_base::Sign;

use super::bags::{BagCall, Cup};
use super::interner::Made;
use super::operand::{Operand, Register};
use super::packing::Packing;
use super::texts::Texts;
use crate::budget::Budget;
use crate::rules::ir::{BagFunction, Calculation, Operation, ScalarType};
use crate::solve::{Ending, Multinomial};
use crate::span::Span;
use crate::value::{Fault, List, Total, Value, operators};

pub(crate) type Address = u32;

#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub(crate) enum Op {
    Copy { to: Register, from: Register },
    Add { to: Register, a: Register, b: Register },
    Subtract { to: Register, a: Register, b: Register },
    Other { calculation: Calculation, to: Register, a: Register, b: Register },
    Jump { target: Address },
    JumpEqual { a: Register, b: Register, target: Address },
    JumpUnequal { a: Register, b: Register, target: Address },
    JumpLess { a: Register, b: Register, target: Address },
    JumpAtMost { a: Register, b: Register, target: Address },
    /// A jump backwards, which looks at the budget now and then.
    Repeat { target: Address },
    /// The same at the end of a lap of `while`, which it counts.
    Lap { target: Address },
    /// Checks a position that counts from 1, and makes it count from 0.
    Offset { to: Register, position: Register, length: u32 },
    Load { to: Register, base: Register, offset: Register },
    Store { base: Register, offset: Register, from: Register },
    Look { to: Register, table: u32, offset: Register },
    /// Gives `first` plus the index of the face.
    Roll { to: Register, dice: u32, first: Register },
    /// Gives the index of each face, in the registers from `to` on.
    RollHandful { to: Register, handful: u32 },
    /// Gives the index of a face of the die whose weights are in these registers of `loads`, or else -1.
    RollLoaded { to: Register, load: u32 },
    /// The operands of the call are the dice and, for a handful, the count.
    RollBoxed { to: u32, call: u32 },
    /// These three find their operands and their result in `bag_calls`.
    Bag { function: BagFunction, call: u32 },
    Draw { call: u32 },
    RollBag { cup: u32, call: u32 },
    Apply { to: u32, call: u32 },
    /// Writes a boxed value into the registers of an operand, whose shape it is known to have.
    Unbox { into: u32, from: u32 },
    /// Adds to the tally whose number is `tally` plus `seat`.
    Earn { tally: u32, seat: Register, sign: Sign, amount: Register },
    EarnBoxed { tally: u32, seat: Register, sign: Sign, operand: u32 },
    BeginList,
    Append { operand: u32 },
    EndList { to: u32 },
    /// Adds a legal move.
    Offer { chosen: Register },
    /// Leaves with the index of this move, if it is legal.
    Prefer { chosen: Register },
    Fail { fault: u32 },
    Leave { with: Register },
    /// A test and a `Leave` in one, which is how most moves get past their last ending.
    LeaveUnequal { a: Register, b: Register, with: Register, otherwise: Address },
    LeaveLess { a: Register, b: Register, with: Register, otherwise: Address },
    Give { operand: u32 },
}

/// What a move leaves with, if not the seat whose turn begins.
pub(crate) mod leave {
    pub const AGAIN: i64 = -1;
    pub const EVERYONE: i64 = -2;
    pub const NOBODY: i64 = -3;
    /// Less the winner's seat.
    pub const WON: i64 = -4;
    /// What a strategy leaves with if no line applies.
    pub const NO_MOVE: i64 = -1;
}

pub(super) fn ending(left_with: i64) -> Ending {
    match left_with {
        leave::EVERYONE => Ending::Everyone,
        leave::NOBODY => Ending::Nobody,
        _ => Ending::Won((leave::WON - left_with) as usize),
    }
}

/// Like dice that are rolled together, as by `roll(d6, count: 5)`.
pub(crate) struct Handful {
    pub dice: Arc<Total>,
    pub several: Multinomial,
}

impl Handful {
    pub fn new(dice: Arc<Total>, count: usize) -> Self {
        Self { dice, several: Multinomial::new(count) }
    }
}

/// Where the code of one seat begins.
#[derive(Default)]
pub(crate) struct Routines {
    pub legal: Address,
    /// For each rule of a move: making it, and giving its name as a text.
    pub make: Vec<Address>,
    pub name: Vec<Address>,
    /// Leaves as a move does.
    pub setup: Option<Address>,
    /// Leaves with 1 if the seat is passed over.
    pub skip: Option<Address>,
    pub stuck: Option<Address>,
    pub strategy: Option<Address>,
    pub score: Option<Address>,
}

#[derive(Default)]
pub(crate) struct Bytecode {
    pub ops: Vec<Op>,
    /// Where in the script each instruction comes from.
    pub sites: Vec<Span>,
    pub tables: Vec<Box<[i64]>>,
    pub dice: Vec<Arc<Total>>,
    pub handfuls: Vec<Handful>,
    pub loads: Vec<Box<[Register]>>,
    pub calls: Vec<(Operation, Box<[Operand]>)>,
    pub bag_calls: Vec<BagCall>,
    pub cups: Vec<Cup>,
    pub operands: Vec<Operand>,
    pub faults: Vec<Fault>,
    pub boxes: usize,
    /// Every register, with the constants filled in.
    pub registers: Vec<i64>,
    pub texts: Texts,
    pub packing: Packing,
}

impl Bytecode {
    /// How a register holds `value`, if it can.
    pub fn encode(&self, value: &Value) -> Option<i64> {
        encode(value, &mut |text| self.texts.number(text))
    }

    pub(super) fn read(
        &self,
        operand: &Operand,
        registers: &[i64],
        boxes: &[Value],
        made: &Made,
    ) -> Result<Value, Fault> {
        let at = |register: &Register| registers[*register as usize];
        Ok(match operand {
            Operand::Constant(value) => value.clone(),
            Operand::Scalar(ScalarType::Whole, register) => at(register).into(),
            Operand::Scalar(ScalarType::Truth, register) => (at(register) != 0).into(),
            Operand::Scalar(ScalarType::Text, register) => {
                Value::text(made.texts.value(at(register), &self.texts.lasting))
            }
            Operand::List(items) => List::new(
                items.iter().map(|item| self.read(item, registers, boxes, made)).collect::<Result<_, _>>()?,
            )?
            .into(),
            Operand::Range(first, last) => {
                operators::range(&at(first).into(), &at(last).into(), &Budget::default())?
            }
            Operand::Bag { first, width } => {
                self.packing.read(&registers[*first as usize..][..*width as usize], &made.bags).into()
            }
            Operand::Listed(listing, operands) => {
                let values = operands.iter().map(|operand| self.read(operand, registers, boxes, made));
                listing.list(&values.collect::<Result<Vec<_>, _>>()?, &Budget::default())?.into()
            }
            Operand::Boxed(index) => boxes[*index as usize].clone(),
        })
    }

    /// `value` must have the shape of `into`.
    pub(super) fn write(&self, into: &Operand, value: &Value, registers: &mut [i64], made: &mut Made) {
        match (into, value) {
            (Operand::List(places), Value::List(items)) => {
                places
                    .iter()
                    .zip(items.iter())
                    .for_each(|(place, item)| self.write(place, &item, registers, made));
            }
            (Operand::Bag { first, width }, Value::Bag(bag)) => {
                self.packing.write(bag, &mut registers[*first as usize..][..*width as usize], &mut made.bags);
            }
            (Operand::Scalar(_, register), _) => {
                let encoded = encode(value, &mut |text| made.texts.number(text, &self.texts.lasting));
                registers[*register as usize] = encoded.unwrap_or_default();
            }
            _ => unreachable!("the shape was checked"),
        }
    }
}

pub(super) fn encode(value: &Value, number_of: &mut dyn FnMut(&ArcStr) -> i64) -> Option<i64> {
    match value {
        Value::Truth(truth) => Some((*truth).into()),
        Value::Text(text) => Some(number_of(&text.item)),
        _ => value.as_i64(),
    }
}
