//! Generates code for the register machine from the intermediate form.

mod assembler;
mod bags;
mod lists;
mod rolls;
mod universe;

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use assembler::{Assembler, PatchList, Watermark, push};

use super::ir::{
    Asked, Atom, Calculation, Comparison, Condition, Instruction, InstructionKind, Lvalue, Operation,
    Reduction, Region, Root, Rvalue, ScalarType, SeatRules, Type, Winners, check_size,
};
use super::machine::{Address, Bytecode, Op, Operand, Program, Register, Routines, leave};
use crate::budget::Budget;
use crate::limits::with_stack;
use crate::span::Span;
use crate::value::{Bag, Fault, Value};

pub(super) struct Generated {
    pub code: Bytecode,
    pub seats: Vec<Routines>,
    /// The registers of each variable.
    pub variables: Vec<Operand>,
    /// How many registers the mover and the variables take.
    pub width: usize,
}

struct Generator<'a> {
    asm: Assembler,
    budget: &'a Budget,
    /// Where each variable, local and temporary is kept.
    storage: HashMap<Root, Operand>,
    /// Holds what the present move leaves with, unless it ends the game.
    next_turn: Register,
    /// The reductions that are under way, each with where its result goes.
    reductions: Vec<(Reduction, Operand, Span)>,
    /// The numbers of the tallies that a question has read.
    read_tallies: BTreeSet<usize>,
}

/// It fails only at a limit of size, time or memory.
/// The `starts` of the variables only guide how bags are packed. Texts and bags are numbered as in the code that it
/// is to be `like`, if there is one, so that a position means the same to both.
pub(super) fn generate(
    variables: &[Type],
    starts: &[Value],
    seats: &[SeatRules],
    like: Option<&Bytecode>,
    budget: &Budget,
) -> Result<Generated, Fault> {
    let packing = like.map_or_else(|| universe::guess(starts, seats, budget), |like| like.packing.clone());
    let width = 1 + variables.iter().map(|ty| ty.registers(packing.width())).sum::<usize>();
    let fixed = Program::arguments(width) as usize + 1;
    budget.reserve(size_of::<i64>() * fixed)?;
    let (mut asm, mut next) = (Assembler::new(fixed, packing), 1);
    if let Some(like) = like {
        asm.code.texts = like.texts.clone();
    }
    let variables: Vec<Operand> = variables.iter().map(|ty| asm.lay_out(ty, &mut next)).collect();
    let choice = (Root::Choice, Operand::Scalar(ScalarType::Whole, Program::arguments(width)));
    let storage = (0..).map(Root::Variable).zip(variables.iter().cloned()).chain([choice]).collect();
    let mut generator =
        Generator { asm, budget, storage, next_turn: 0, reductions: vec![], read_tallies: BTreeSet::new() };
    let routines = |(seat, rules)| generator.routines(rules, seat, (seat + 1) % seats.len());
    let routines = seats.iter().enumerate().map(routines).collect::<Result<_, _>>();
    let seats = routines.map_err(|fault| fault.at(generator.asm.site))?;
    Ok(Generated { code: generator.asm.finish(), seats, variables, width })
}

/// Code that reads the positions of `program`, a routine in it for each of `asked`, and which it reads of so many
/// `tallies`. Those are given to it in its first boxes.
pub(super) fn generate_question(
    program: &Program,
    asked: &[Asked],
    tallies: usize,
    budget: &Budget,
) -> Result<(Bytecode, Vec<Address>, Vec<usize>), Fault> {
    let mut asm = Assembler::new(program.width, program.code.packing.clone());
    asm.code.texts = program.code.texts.clone();
    (asm.given_boxes, asm.code.boxes) = (tallies as u32, tallies);
    let variables = program.variables.iter().map(|variable| variable.registers.clone());
    let storage = (0..).map(Root::Variable).zip(variables).collect();
    let mut generator =
        Generator { asm, budget, storage, next_turn: 0, reductions: vec![], read_tallies: BTreeSet::new() };
    let routine = |asked: &Asked| match asked {
        Asked::Holds(condition) => generator.test(condition),
        Asked::Value(region) => generator.routine([region], 0),
    };
    let routines = asked.iter().map(routine).collect::<Result<_, _>>();
    let routines = routines.map_err(|fault| fault.at(generator.asm.site))?;
    Ok((generator.asm.finish(), routines, generator.read_tallies.into_iter().collect()))
}

impl Generator<'_> {
    fn routines(&mut self, rules: &SeatRules, seat: usize, next_seat: usize) -> Result<Routines, Fault> {
        self.storage.retain(|root, _| matches!(root, Root::Variable(_) | Root::Choice));
        let mut routines = Routines { legal: self.routine(&rules.legal, 0)?, ..Routines::default() };
        for (make, name) in rules.make.iter().zip(&rules.name) {
            routines.make.push(self.asm.begin_routine());
            self.next_turn = self.asm.temporaries(1);
            self.set(self.next_turn, next_seat as i64);
            self.region(make)?;
            self.asm.emit(Op::Leave { with: self.next_turn });
            routines.name.push(self.routine([name], 0)?);
        }
        routines.setup = rules.setup.as_ref().map(|setup| self.routine([setup], seat as i64)).transpose()?;
        routines.skip = rules.skip.as_ref().map(|condition| self.test(condition)).transpose()?;
        routines.stuck = rules.stuck.as_ref().map(|ending| self.routine([ending], 0)).transpose()?;
        // A strategy that is not played is generated too, so that the order of texts does not depend on who plays what.
        for (strategy, is_played) in &rules.strategies {
            let routine = self.routine([strategy], leave::NO_MOVE)?;
            routines.strategy = routines.strategy.or(is_played.then_some(routine));
        }
        routines.score = rules.score.as_ref().map(|score| self.routine([score], 0)).transpose()?;
        Ok(routines)
    }

    /// The routine leaves with 1 if `condition` holds, and else with 0.
    fn test(&mut self, condition: &Condition) -> Result<Address, Fault> {
        let (entry, mut holds) = (self.asm.begin_routine(), PatchList::default());
        self.branch(condition, true, &mut holds)?;
        self.asm.leave(0);
        self.asm.patch(holds);
        self.asm.leave(1);
        Ok(entry)
    }

    /// The routine leaves with `otherwise` if it gets to the end of `regions`.
    fn routine<'r>(
        &mut self,
        regions: impl IntoIterator<Item = &'r Region>,
        otherwise: i64,
    ) -> Result<Address, Fault> {
        let entry = self.asm.begin_routine();
        regions.into_iter().try_for_each(|region| self.region(region))?;
        self.asm.leave(otherwise);
        Ok(entry)
    }

    fn region(&mut self, region: &Region) -> Result<(), Fault> {
        let start = self.asm.watermark();
        if let Some((last, others)) = region.0.split_last() {
            self.instructions(others)?;
            with_stack(|| self.instruction(last, start))?;
        }
        self.asm.release(start);
        Ok(())
    }

    fn instructions(&mut self, instructions: &[Instruction]) -> Result<(), Fault> {
        with_stack(|| instructions.iter().try_for_each(|it| self.instruction(it, self.asm.watermark())))
    }

    /// What was allocated after `dead` is not read after this instruction.
    fn instruction(
        &mut self,
        Instruction { kind, span }: &Instruction,
        dead: Watermark,
    ) -> Result<(), Fault> {
        self.asm.site = *span;
        check_size(self.asm.code.ops.len(), self.budget)?;
        match kind {
            InstructionKind::Let { temporary, ty, value } => {
                let to = self.asm.allocate(ty);
                let scratch = self.asm.watermark();
                self.evaluate(value, &to)?;
                self.asm.release(scratch);
                self.storage.insert(Root::Temporary(*temporary), to);
            }
            InstructionKind::Declare { local, ty } => {
                self.storage.insert(Root::Local(*local), self.asm.allocate(ty));
            }
            InstructionKind::Assign { target, offsets, value } => {
                let ((to, displacement), value) =
                    (self.select(self.lvalue(target), offsets), self.operand(value));
                match (&to, displacement) {
                    (Operand::Scalar(_, to), None) => {
                        let from = self.asm.register(&value);
                        self.asm.coalesce(*to, from, dead);
                    }
                    _ => self.store(&to, displacement, &value),
                }
            }
            InstructionKind::Update { target, offsets, calculation, amount } => {
                let ((to, displacement), amount) =
                    (self.select(self.lvalue(target), offsets), self.register(amount));
                let base = self.asm.register(&to);
                if let Some(offset) = displacement {
                    let item = self.asm.temporaries(1);
                    self.asm.emit(Op::Load { to: item, base, offset });
                    self.asm.calculate(item, *calculation, item, amount);
                    self.asm.emit(Op::Store { base, offset, from: item });
                } else {
                    self.asm.calculate(base, *calculation, base, amount);
                }
            }
            InstructionKind::Earn { tally, seat, sign, amount } => {
                let (tally, seat, sign) = (*tally as u32, self.register(seat), *sign);
                let op = match amount.is_whole() {
                    true => Op::Earn { tally, seat, sign, amount: self.register(amount) },
                    false => Op::EarnBoxed { tally, seat, sign, operand: self.listed_operand(amount) },
                };
                self.asm.emit(op);
            }
            InstructionKind::Scope(region) => self.region(region)?,
            InstructionKind::If(arms) => {
                let mut end = PatchList::default();
                for (index, (condition, region)) in arms.iter().enumerate() {
                    let mut not_taken = PatchList::default();
                    self.branch(condition, false, &mut not_taken)?;
                    self.region(region)?;
                    if index + 1 < arms.len() {
                        self.asm.jump(&mut end);
                    }
                    self.asm.patch(not_taken);
                }
                self.asm.patch(end);
            }
            InstructionKind::Loop { counter, times, body } => {
                let (count, times, one) =
                    (self.asm.temporaries(1), self.register(times), self.asm.constant(1));
                self.storage.insert(Root::Temporary(*counter), Operand::Scalar(ScalarType::Whole, count));
                self.set(count, 0);
                let (top, mut end) = (self.asm.target(), PatchList::default());
                self.asm.jump_if(Comparison::Less, [count, times], false, &mut end);
                self.region(body)?;
                self.asm.site = *span;
                self.asm.calculate(count, Calculation::Add, count, one);
                self.asm.emit(Op::Repeat { target: top });
                self.asm.patch(end);
            }
            InstructionKind::While(condition, body) => {
                let (top, mut end) = (self.asm.target(), PatchList::default());
                self.branch(condition, false, &mut end)?;
                self.region(body)?;
                self.asm.site = *span;
                self.asm.emit(Op::Lap { target: top });
                self.asm.patch(end);
            }
            InstructionKind::Yield(item) => {
                let (reduction, to, site) =
                    self.reductions.last().expect("items are yielded to a reduction").clone();
                self.asm.site = site;
                if let Some((calculation, _)) = step(reduction) {
                    let (total, item) = (self.asm.register(&to), self.register(item));
                    self.asm.calculate(total, calculation, total, item);
                } else if let Reduction::Bag = reduction {
                    self.put(&to, item);
                } else {
                    let operand = self.listed_operand(item);
                    self.asm.emit(Op::Append { operand });
                }
            }
            InstructionKind::Offer(number) => {
                let chosen = self.register(number);
                self.asm.emit(Op::Offer { chosen });
            }
            InstructionKind::Prefer(number) => {
                let chosen = self.register(number);
                self.asm.emit(Op::Prefer { chosen });
            }
            InstructionKind::Again => self.set(self.next_turn, leave::AGAIN),
            InstructionKind::Pass(seat) if let Some(seat) = seat.as_i64() => {
                self.set(self.next_turn, seat - 1)
            }
            InstructionKind::Pass(seat) => {
                let (seat, one) = (self.register(seat), self.asm.constant(1));
                self.asm.calculate(self.next_turn, Calculation::Subtract, seat, one);
            }
            InstructionKind::End(winners) => self.end(winners),
            InstructionKind::Return(value) => {
                let operand = self.listed_operand(value);
                self.asm.emit(Op::Give { operand });
                self.asm.leave(0);
            }
            InstructionKind::Fail(fault) => {
                let fault = push(&mut self.asm.code.faults, fault.clone());
                self.asm.emit(Op::Fail { fault });
            }
            InstructionKind::Mention(text) => _ = self.asm.code.texts.number(text),
        }
        Ok(())
    }

    fn end(&mut self, winners: &Winners) {
        // A tie is seat 0, so one subtraction serves for it too.
        const _: () = assert!(leave::WON + 1 == leave::NOBODY);
        match winners {
            Winners::Everyone => self.asm.leave(leave::EVERYONE),
            Winners::Nobody => self.asm.leave(leave::NOBODY),
            Winners::Seat(seat) if let Some(seat) = seat.as_i64() => self.asm.leave(leave::NOBODY - seat),
            Winners::Seat(seat) => {
                let (nobody, seat) = (self.asm.constant(leave::NOBODY), self.register(seat));
                let with = self.asm.temporaries(1);
                self.asm.calculate(with, Calculation::Subtract, nobody, seat);
                self.asm.emit(Op::Leave { with });
            }
        }
    }

    /// `to` has the type of `value`.
    fn evaluate(&mut self, value: &Rvalue, to: &Operand) -> Result<(), Fault> {
        match (value, to) {
            (Rvalue::Copy(value), _) => {
                let value = self.operand(value);
                self.store(to, None, &value);
            }
            (Rvalue::Calculate(calculation, a, b), Operand::Scalar(_, to)) => {
                let (a, b) = (self.register(a), self.register(b));
                self.asm.calculate(*to, *calculation, a, b);
            }
            (Rvalue::Truth(condition), Operand::Scalar(_, to)) => {
                let (mut fails, mut end) = (PatchList::default(), PatchList::default());
                self.branch(condition, false, &mut fails)?;
                self.set(*to, 1);
                self.asm.jump(&mut end);
                self.asm.patch(fails);
                self.set(*to, 0);
                self.asm.patch(end);
            }
            (Rvalue::Offset { position, length }, Operand::Scalar(_, to)) => {
                let position = self.register(position);
                self.asm.emit(Op::Offset { to: *to, position, length: *length as u32 });
            }
            (Rvalue::Item { list, offsets }, _) => self.item(list, offsets, to),
            (Rvalue::Apply(operation, operands), _) => {
                let operands = operands.iter().map(|atom| self.operand(atom)).collect();
                self.apply(operation.clone(), operands, to);
            }
            (Rvalue::Cast(value), _) => {
                let from = self.operand(value);
                self.unbox(&from, to);
            }
            (Rvalue::Draw { bag, count }, _) => self.draw(bag, count.as_ref(), to),
            (Rvalue::Bag(function, operands), _) => self.bag_function(*function, operands, to),
            (Rvalue::Roll { dice, count }, _) => self.roll(dice, count.as_ref(), to)?,
            (Rvalue::RollLoaded(weights), Operand::Scalar(_, to)) => self.roll_loaded(weights, *to),
            (Rvalue::Reduce(reduction, items), _) => self.reduce(*reduction, items, to)?,
            _ => unreachable!("these values are scalars"),
        }
        Ok(())
    }

    fn reduce(&mut self, reduction: Reduction, items: &Region, to: &Operand) -> Result<(), Fault> {
        match (step(reduction), reduction) {
            (Some((_, start)), _) => self.set(to.registers().start, start),
            (_, Reduction::Bag) => self.store(to, None, &Operand::Constant(Bag::of_runs(vec![]).into())),
            _ => self.asm.emit(Op::BeginList),
        }
        let site = self.asm.site;
        self.reductions.push((reduction, to.clone(), site));
        self.region(items)?;
        self.reductions.pop();
        self.asm.site = site;
        if let Reduction::List = reduction {
            self.asm.emit(Op::EndList { to: boxed(to) });
        }
        Ok(())
    }

    /// Jumps if `condition` is `when`, and else goes on.
    fn branch(&mut self, condition: &Condition, when: bool, jumps: &mut PatchList) -> Result<(), Fault> {
        match condition {
            Condition::Constant(truth) if *truth == when => self.asm.jump(jumps),
            Condition::Constant(_) | Condition::Unreachable => {}
            Condition::Holds(truth) => {
                let registers = [self.register(truth), self.asm.constant(0)];
                self.asm.jump_if(Comparison::Equal, registers, !when, jumps);
            }
            Condition::Compare(comparison, a, b) => {
                let registers = [self.register(a), self.register(b)];
                self.asm.jump_if(*comparison, registers, when, jumps);
            }
            Condition::Not(operand) => with_stack(|| self.branch(operand, !when, jumps))?,
            Condition::All(operands) | Condition::Any(operands) => {
                let (deciding, mut decided) = (matches!(condition, Condition::Any(_)), PatchList::default());
                for (index, operand) in operands.iter().enumerate() {
                    if deciding == when || index + 1 == operands.len() {
                        with_stack(|| self.branch(operand, when, jumps))?;
                    } else {
                        with_stack(|| self.branch(operand, deciding, &mut decided))?;
                    }
                }
                self.asm.patch(decided);
            }
            Condition::After(region, condition) => {
                let start = self.asm.watermark();
                self.instructions(&region.0)?;
                self.branch(condition, when, jumps)?;
                self.asm.release(start);
            }
        }
        Ok(())
    }

    fn set(&mut self, to: Register, whole: i64) {
        let from = self.asm.constant(whole);
        self.asm.copy(to, from);
    }

    fn apply(&mut self, operation: Operation, operands: Box<[Operand]>, to: &Operand) {
        let call = push(&mut self.asm.code.calls, (operation, operands));
        self.asm.emit(Op::Apply { to: boxed(to), call });
    }

    fn unbox(&mut self, from: &Operand, to: &Operand) {
        let into = push(&mut self.asm.code.operands, to.clone());
        self.asm.emit(Op::Unbox { into, from: boxed(from) });
    }

    fn lvalue(&self, lvalue: &Lvalue) -> Operand {
        lvalue.path.iter().fold(self.storage[&lvalue.root].clone(), |list, offset| list.item(*offset))
    }

    fn operand(&mut self, atom: &Atom) -> Operand {
        match atom {
            Atom::Constant(value) => Operand::Constant(value.clone()),
            Atom::Read(lvalue) if let Root::Tally(number) = lvalue.root => {
                self.read_tallies.insert(number);
                Operand::Boxed(number as u32)
            }
            Atom::Read(lvalue) => self.lvalue(lvalue),
            Atom::List(items) => Operand::List(items.iter().map(|item| self.operand(item)).collect()),
            Atom::Range(ends) => Operand::Range(self.register(&ends[0]), self.register(&ends[1])),
            Atom::Listed(listing, operands) => {
                Operand::Listed(*listing, operands.iter().map(|atom| self.operand(atom)).collect())
            }
        }
    }

    /// The index of `atom` in the code's table of operands.
    fn listed_operand(&mut self, atom: &Atom) -> u32 {
        let operand = self.operand(atom);
        push(&mut self.asm.code.operands, operand)
    }

    /// The register of a scalar.
    fn register(&mut self, atom: &Atom) -> Register {
        let operand = self.operand(atom);
        self.asm.register(&operand)
    }
}

/// What a reduction to a scalar does with each item, and what it starts with.
fn step(reduction: Reduction) -> Option<(Calculation, i64)> {
    match reduction {
        Reduction::List | Reduction::Bag => None,
        Reduction::Sum => Some((Calculation::Add, 0)),
        Reduction::Any => Some((Calculation::Max, 0)),
        Reduction::Every => Some((Calculation::Min, 1)),
    }
}

fn boxed(operand: &Operand) -> u32 {
    let Operand::Boxed(index) = operand else { unreachable!("a value of type `Any` is in a box") };
    *index
}

fn identity() -> Operation {
    Arc::new(|values, _| Ok(values[0].clone()))
}
