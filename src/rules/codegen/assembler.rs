//! Writes instructions for the machine: allocates registers, patches jumps, and leaves out code that is not reached.

use foldhash::HashMap;

use crate::rules::ir::{Calculation, Comparison, Type};
use crate::rules::machine::{Address, Bytecode, Op, Operand, Packing, PerGame, Register};
use crate::span::Span;
use crate::value::Bag;

/// The jumps to an address that is not known yet.
#[derive(Default)]
#[must_use]
pub(super) struct PatchList(Vec<usize>);

/// How many runs of temporary registers, and how many boxes, are in use.
#[derive(Clone, Copy)]
pub(super) struct Watermark {
    runs: usize,
    boxes: u32,
}

#[derive(Default)]
pub(super) struct Assembler {
    pub code: Bytecode,
    /// Where in the script the next instructions come from.
    pub site: Span,
    /// How many boxes are filled before a routine begins.
    pub given_boxes: u32,
    reachable: bool,
    constants: HashMap<i64, Register>,
    constant_bags: HashMap<Bag, Register>,
    /// The first register and the length of each run of temporaries that is in use, oldest first.
    runs: Vec<(Register, usize)>,
    /// The first registers of the runs that have been released, by length.
    free_runs: HashMap<usize, Vec<Register>>,
    boxes: u32,
    /// The latest address that a jump leads to.
    latest_target: usize,
}

impl Assembler {
    /// Constants and temporaries come after the first `fixed` registers.
    pub fn new(fixed: usize, packing: Packing) -> Self {
        Self {
            code: Bytecode { registers: vec![0; fixed], packing, ..Bytecode::default() },
            ..Self::default()
        }
    }

    /// Fuses each jump with the `Leave` that it leads to. Jumps lead forwards, so their targets are fused first.
    pub fn finish(mut self) -> Bytecode {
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
        self.code.packing.number_items(&self.code.texts);
        self.code
    }

    pub fn begin_routine(&mut self) -> Address {
        self.reachable = true;
        self.release(Watermark { runs: 0, boxes: self.given_boxes });
        self.target()
    }

    /// The address of the next instruction, for a jump to it.
    pub fn target(&mut self) -> Address {
        self.latest_target = self.code.ops.len();
        self.latest_target as Address
    }

    pub fn watermark(&self) -> Watermark {
        Watermark { runs: self.runs.len(), boxes: self.boxes }
    }

    /// Frees what was allocated after `mark`.
    pub fn release(&mut self, mark: Watermark) {
        for (first, length) in self.runs.drain(mark.runs..).rev() {
            self.free_runs.entry(length).or_default().push(first);
        }
        self.boxes = mark.boxes;
    }

    /// The first of `length` adjacent registers.
    pub fn temporaries(&mut self, length: usize) -> Register {
        let first = self.free_runs.get_mut(&length).and_then(Vec::pop).unwrap_or_else(|| {
            let first = self.code.registers.len();
            self.code.registers.resize(first + length, 0);
            first as Register
        });
        self.runs.push((first, length));
        first
    }

    /// Room for a value of type `ty`.
    pub fn allocate(&mut self, ty: &Type) -> Operand {
        let mut next = self.temporaries(ty.registers(self.code.packing.width()));
        self.lay_out(ty, &mut next)
    }

    /// Gives the scalars and bags of `ty` the registers from `next` on, and each other part a box.
    pub fn lay_out(&mut self, ty: &Type, next: &mut Register) -> Operand {
        match ty {
            Type::Scalar(scalar) => {
                *next += 1;
                Operand::Scalar(*scalar, *next - 1)
            }
            Type::List(items) => Operand::List(items.iter().map(|item| self.lay_out(item, next)).collect()),
            Type::Bag(_) => {
                let (first, width) = (*next, self.code.packing.width() as u32);
                *next += width;
                Operand::Bag { first, width }
            }
            Type::Any => {
                self.boxes += 1;
                self.code.boxes = self.code.boxes.max(self.boxes as usize);
                Operand::Boxed(self.boxes - 1)
            }
        }
    }

    pub fn constant(&mut self, whole: i64) -> Register {
        *self.constants.entry(whole).or_insert_with(|| push(&mut self.code.registers, whole))
    }

    pub fn constant_bag(&mut self, bag: &Bag) -> Operand {
        let Bytecode { registers, packing, .. } = &mut self.code;
        let first = *self.constant_bags.entry(bag.clone()).or_insert_with(|| {
            let first = registers.len();
            registers.resize(first + packing.width(), 0);
            packing.write(bag, &mut registers[first..], &mut PerGame::default());
            first as Register
        });
        Operand::Bag { first, width: packing.width() as u32 }
    }

    /// The register of an operand that is a scalar. A constant text gets its number here.
    pub fn register(&mut self, operand: &Operand) -> Register {
        match operand {
            Operand::Scalar(_, register) => *register,
            Operand::Constant(value) if let Some(encoded) = self.code.encode(value) => self.constant(encoded),
            _ => unreachable!("the operand is a scalar"),
        }
    }

    pub fn emit(&mut self, op: Op) {
        if self.reachable {
            self.code.ops.push(op);
            self.code.sites.push(self.site);
            self.reachable = !matches!(
                op,
                Op::Jump { .. } | Op::Repeat { .. } | Op::Lap { .. } | Op::Leave { .. } | Op::Fail { .. }
            );
        }
    }

    pub fn copy(&mut self, to: Register, from: Register) {
        if to != from {
            self.emit(Op::Copy { to, from });
        }
    }

    /// Like `copy`, where what was allocated after `dead` is not read again. If `from` is among that, the
    /// instruction that has just written it writes to `to` instead.
    pub fn coalesce(&mut self, to: Register, from: Register, dead: Watermark) {
        let is_dead = self.reachable
            && self.latest_target < self.code.ops.len()
            && self.runs[dead.runs..].contains(&(from, 1));
        match self.code.ops.last_mut() {
            Some(
                Op::Add { to: last, .. }
                | Op::Subtract { to: last, .. }
                | Op::Other { to: last, .. }
                | Op::Load { to: last, .. }
                | Op::Look { to: last, .. }
                | Op::Roll { to: last, .. },
            ) if is_dead && *last == from => *last = to,
            _ => self.copy(to, from),
        }
    }

    pub fn calculate(&mut self, to: Register, calculation: Calculation, a: Register, b: Register) {
        self.emit(match calculation {
            Calculation::Add => Op::Add { to, a, b },
            Calculation::Subtract => Op::Subtract { to, a, b },
            _ => Op::Other { calculation, to, a, b },
        });
    }

    pub fn jump(&mut self, jumps: &mut PatchList) {
        self.emit_jump(Op::Jump { target: 0 }, jumps);
    }

    /// Jumps if the outcome of the comparison is `when`.
    pub fn jump_if(&mut self, test: Comparison, [a, b]: [Register; 2], when: bool, jumps: &mut PatchList) {
        let op = match (test, when) {
            (Comparison::Equal, true) => Op::JumpEqual { a, b, target: 0 },
            (Comparison::Equal, false) => Op::JumpUnequal { a, b, target: 0 },
            (Comparison::Less, true) => Op::JumpLess { a, b, target: 0 },
            (Comparison::Less, false) => Op::JumpAtMost { a: b, b: a, target: 0 },
            (Comparison::AtMost, true) => Op::JumpAtMost { a, b, target: 0 },
            (Comparison::AtMost, false) => Op::JumpLess { a: b, b: a, target: 0 },
        };
        self.emit_jump(op, jumps);
    }

    fn emit_jump(&mut self, op: Op, jumps: &mut PatchList) {
        jumps.0.extend(self.reachable.then_some(self.code.ops.len()));
        self.emit(op);
    }

    /// Makes `jumps` lead to the next instruction.
    pub fn patch(&mut self, mut jumps: PatchList) {
        // A jump to the very next instruction is left out.
        let last = self.code.ops.len().wrapping_sub(1);
        if jumps.0.last() == Some(&last)
            && self.latest_target <= last
            && matches!(self.code.ops[last], Op::Jump { .. })
        {
            self.code.ops.pop();
            self.code.sites.pop();
            jumps.0.pop();
            self.reachable = true;
        }
        for jump in jumps.0 {
            let here = self.target();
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

    pub fn leave(&mut self, with: i64) {
        let with = self.constant(with);
        self.emit(Op::Leave { with });
    }
}

/// Adds `item` to a table of the code, and gives its index.
pub(super) fn push<T>(table: &mut Vec<T>, item: T) -> u32 {
    table.push(item);
    table.len() as u32 - 1
}
