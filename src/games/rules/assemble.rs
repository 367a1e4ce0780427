//! Writes instructions: keeps track of registers, labels and which code can be reached.

use std::sync::Arc;

use foldhash::HashMap;

use super::calculation::Calculation;
use super::code::{Address, Code, Op, Operation};
use super::operand::{Kind, Operand, Register};
use crate::budget::Budget;
use crate::span::Span;
use crate::value::{Fault, FaultKind, Value};

/// Loops and calls are written out, for each seat, so short rules can make long code.
const MOST_INSTRUCTIONS: usize = 10_000_000;

/// A place in the code that is not known yet.
#[derive(Default)]
#[must_use]
pub(crate) struct Label(Vec<usize>);

impl Label {
    pub fn is_unused(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Test {
    Equal,
    Unequal,
    Less,
    AtMost,
}

/// How much of the workspace is in use.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    temporary: Register,
    boxed: u32,
}

pub(crate) struct Assembler<'a> {
    pub(super) code: Code,
    pub budget: &'a Budget,
    /// Where in the script the next instructions come from.
    pub site: Span,
    pub reachable: bool,
    constants: HashMap<i64, Register>,
    free: Mark,
    first_temporary: Register,
    /// Intermediate results must stay below the constants; if they do not, the code is made again with more room.
    pub temporaries_needed: usize,
    /// The latest address that a jump leads to.
    joined: usize,
    work: usize,
}

impl<'a> Assembler<'a> {
    /// Intermediate results get `temporaries` registers after the first `fixed`.
    pub fn new(fixed: usize, temporaries: usize, budget: &'a Budget) -> Self {
        let code = Code { registers: vec![0; fixed + temporaries], ..Code::default() };
        let (first_temporary, site, constants) = (fixed as Register, Span::default(), HashMap::default());
        let free = Mark { temporary: first_temporary, boxed: 0 };
        Self {
            code,
            budget,
            site,
            reachable: true,
            constants,
            free,
            first_temporary,
            temporaries_needed: 0,
            joined: 0,
            work: 0,
        }
    }

    /// Shortens the ways out of each routine. Jumps lead forwards, so what they lead to is done first.
    pub fn finish(mut self) -> Code {
        let ops = &mut self.code.ops;
        for at in (0..ops.len()).rev() {
            let (Op::Jump { target } | Op::JumpUnequal { target, .. } | Op::JumpLess { target, .. }) =
                ops[at]
            else {
                continue;
            };
            let otherwise = at as Address + 1;
            ops[at] = match (ops[at], ops.get(target as usize).copied()) {
                (
                    Op::Jump { .. },
                    Some(out @ (Op::Leave { .. } | Op::LeaveUnequal { .. } | Op::LeaveLess { .. })),
                ) => out,
                (Op::JumpUnequal { a, b, .. }, Some(Op::Leave { with })) => {
                    Op::LeaveUnequal { a, b, with, otherwise }
                }
                (Op::JumpLess { a, b, .. }, Some(Op::Leave { with })) => {
                    Op::LeaveLess { a, b, with, otherwise }
                }
                (op, _) => op,
            };
        }
        self.code.texts.close_constants();
        self.code
    }

    /// Counts one piece of the rules as compiled.
    pub fn tick(&mut self) -> Result<(), Fault> {
        self.work += 1;
        self.budget.check_at(self.work)?;
        if self.work.max(self.code.ops.len()) > MOST_INSTRUCTIONS {
            let message = "written out for every seat, these rules would take more than 10 million steps";
            return Err(Fault::new(FaultKind::Size, message)
                .with_help("use fewer players, or work out a table with `let` before the game"));
        }
        Ok(())
    }

    pub fn begin_routine(&mut self) -> Address {
        (self.reachable, self.free) = (true, Mark { temporary: self.first_temporary, boxed: 0 });
        self.here()
    }

    /// The address of the next instruction, for a jump back to it.
    pub fn here(&mut self) -> Address {
        self.joined = self.code.ops.len();
        self.joined as Address
    }

    pub fn mark(&self) -> Mark {
        self.free
    }

    pub fn release(&mut self, mark: Mark) {
        self.free = mark;
    }

    pub fn temporaries(&mut self, count: usize) -> Register {
        let first = self.free.temporary;
        self.free.temporary = first.saturating_add(count as Register);
        self.temporaries_needed =
            self.temporaries_needed.max((self.free.temporary - self.first_temporary) as usize);
        first
    }

    pub(super) fn new_box(&mut self) -> u32 {
        self.free.boxed += 1;
        self.code.boxes = self.code.boxes.max(self.free.boxed as usize);
        self.free.boxed - 1
    }

    pub fn constant(&mut self, whole: i64) -> Register {
        *self.constants.entry(whole).or_insert_with(|| {
            self.code.registers.push(whole);
            self.code.registers.len() as Register - 1
        })
    }

    /// The register of an operand that is a whole number, a truth or a text.
    pub fn scalar(&mut self, operand: &Operand) -> Option<(Kind, Register)> {
        match operand {
            Operand::Scalar(kind, register) => Some((*kind, *register)),
            Operand::Constant(value) => {
                self.code.encode(value).map(|(kind, encoded)| (kind, self.constant(encoded)))
            }
            _ => None,
        }
    }

    pub fn whole(&mut self, operand: &Operand) -> Option<Register> {
        (operand.kind() == Some(Kind::Whole))
            .then(|| self.scalar(operand))
            .flatten()
            .map(|(_, register)| register)
    }

    pub(super) fn emit(&mut self, op: Op) {
        if self.reachable {
            self.code.ops.push(op);
            self.code.sites.push(self.site);
            self.reachable =
                !matches!(op, Op::Jump { .. } | Op::Repeat { .. } | Op::Leave { .. } | Op::Fail { .. });
        }
    }

    pub fn copy(&mut self, to: Register, from: Register) {
        if to != from {
            self.emit(Op::Copy { to, from });
        }
    }

    /// Like `copy`, where `from` is not needed again if it was allocated `since`: its instruction then writes to `to`.
    pub fn move_result(&mut self, to: Register, from: Register, since: Mark) {
        let is_spare = self.reachable
            && self.joined < self.code.ops.len()
            && (since.temporary..self.free.temporary).contains(&from);
        match self.code.ops.last_mut() {
            Some(
                Op::Add { to: last, .. }
                | Op::Subtract { to: last, .. }
                | Op::Other { to: last, .. }
                | Op::Roll { to: last, .. },
            ) if is_spare && *last == from => {
                *last = to;
            }
            _ => self.copy(to, from),
        }
    }

    pub fn calculate_into(&mut self, to: Register, calculation: Calculation, a: Register, b: Register) {
        self.emit(match calculation {
            Calculation::Add => Op::Add { to, a, b },
            Calculation::Subtract => Op::Subtract { to, a, b },
            _ => Op::Other { calculation, to, a, b },
        });
    }

    /// `None` unless both are whole numbers.
    pub fn calculate(&mut self, calculation: Calculation, a: &Operand, b: &Operand) -> Option<Operand> {
        match (calculation, a.as_i64(), b.as_i64()) {
            (_, Some(a), Some(b)) if calculation.of(a, b).is_some() => {
                return calculation.of(a, b).map(Operand::from);
            }
            (Calculation::Add | Calculation::Subtract, _, Some(0)) | (Calculation::Multiply, _, Some(1))
                if a.kind() == Some(Kind::Whole) =>
            {
                return Some(a.clone());
            }
            _ => {}
        }
        let (a, b, to) = (self.whole(a)?, self.whole(b)?, self.temporaries(1));
        self.calculate_into(to, calculation, a, b);
        Some(Operand::Scalar(Kind::Whole, to))
    }

    pub fn jump(&mut self, label: &mut Label) {
        self.jump_by(Op::Jump { target: 0 }, label);
    }

    /// Jumps if the outcome of `test` is `when`.
    pub fn jump_if(&mut self, test: Test, (a, b): (Register, Register), when: bool, label: &mut Label) {
        let op = match (test, when) {
            (Test::Equal, true) | (Test::Unequal, false) => Op::JumpEqual { a, b, target: 0 },
            (Test::Equal, false) | (Test::Unequal, true) => Op::JumpUnequal { a, b, target: 0 },
            (Test::Less, true) => Op::JumpLess { a, b, target: 0 },
            (Test::Less, false) => Op::JumpAtMost { a: b, b: a, target: 0 },
            (Test::AtMost, true) => Op::JumpAtMost { a, b, target: 0 },
            (Test::AtMost, false) => Op::JumpLess { a: b, b: a, target: 0 },
        };
        self.jump_by(op, label);
    }

    fn jump_by(&mut self, op: Op, label: &mut Label) {
        label.0.extend(self.reachable.then_some(self.code.ops.len()));
        self.emit(op);
    }

    pub fn place(&mut self, mut label: Label) {
        // A jump to the very next instruction is left out.
        let last = self.code.ops.len().wrapping_sub(1);
        if label.0.last() == Some(&last)
            && self.joined <= last
            && matches!(self.code.ops[last], Op::Jump { .. })
        {
            self.code.ops.pop();
            self.code.sites.pop();
            label.0.pop();
            self.reachable = true;
        }
        for jump in label.0 {
            let here = self.here();
            if let Op::Jump { target }
            | Op::JumpEqual { target, .. }
            | Op::JumpUnequal { target, .. }
            | Op::JumpLess { target, .. }
            | Op::JumpAtMost { target, .. } = &mut self.code.ops[jump]
            {
                (*target, self.reachable) = (here, true);
            }
        }
    }

    pub fn repeat(&mut self, target: Address) {
        self.emit(Op::Repeat { target });
    }

    /// `with` is a whole number.
    pub fn leave(&mut self, with: &Operand) {
        let with = self.whole(with).expect("routines leave with numbers");
        self.emit(Op::Leave { with });
    }

    pub fn give(&mut self, operand: Operand) {
        let operand = push(&mut self.code.operands, operand);
        self.emit(Op::Give { operand });
        self.leave(&0.into());
    }

    /// Lists the move `chosen` as legal or, with `prefer`, plays it if it is.
    pub fn propose(&mut self, chosen: &Operand, prefer: bool) {
        let chosen = self.whole(chosen).expect("moves are numbers");
        self.emit(if prefer { Op::Prefer { chosen } } else { Op::Offer { chosen } });
    }

    /// Raises `fault` if play gets here.
    pub fn fail(&mut self, fault: Fault) -> Operand {
        let fault = push(&mut self.code.faults, fault);
        self.emit(Op::Fail { fault });
        self.nothing()
    }

    /// Stands for a value in code that is never run.
    pub fn nothing(&mut self) -> Operand {
        Operand::Boxed(self.new_box())
    }

    /// Works on whole values: now if the operands are constants, and else when play gets here. A fault
    /// of kinds is raised now if they are known, and any other only if play gets here.
    pub fn apply(&mut self, operation: Operation, operands: Vec<Operand>) -> Result<Operand, Fault> {
        if let Some(values) = operands.iter().map(Operand::sample).collect::<Option<Vec<Value>>>() {
            let is_constant = operands.iter().all(|operand| matches!(operand, Operand::Constant(_)));
            match operation(&values, self.budget) {
                Ok(value) if is_constant => return Ok(Operand::Constant(value)),
                Err(fault) if fault.is_of_kinds() || matches!(fault.0.kind, FaultKind::Stopped(_)) => {
                    return Err(fault);
                }
                Err(fault) if is_constant => return Ok(self.fail(fault)),
                _ => {}
            }
        }
        let to = self.new_box();
        self.apply_into(to, operation, operands);
        Ok(Operand::Boxed(to))
    }

    pub(super) fn apply_into(&mut self, to: u32, operation: Operation, operands: Vec<Operand>) {
        let call = push(&mut self.code.calls, (operation, operands.into()));
        self.emit(Op::Apply { to, call });
    }

    pub fn begin_list(&mut self) {
        self.emit(Op::BeginList);
    }

    pub fn append(&mut self, item: Operand) {
        let operand = push(&mut self.code.operands, item);
        self.emit(Op::Append { operand });
    }

    pub fn end_list(&mut self) -> Operand {
        let to = self.new_box();
        self.emit(Op::EndList { to });
        Operand::Boxed(to)
    }
}

pub(super) fn push<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}

pub(super) fn identity() -> Operation {
    Arc::new(|values, _| Ok(values[0].clone()))
}
