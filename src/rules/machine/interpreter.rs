//! Runs compiled rules.

use dashu_base::Sign;
use smallvec::SmallVec;

use super::bags::{Bags, PartsCache};
use super::code::{Address, Bytecode, Handful, Op};
use super::explain;
use super::interner::Made;
use super::rolls::{DiceCache, roll_loaded};
use super::tracer::Tracer;
use crate::budget::Budget;
use crate::rules::ir::{Calculation, amount};
use crate::solve::chain::Amount;
use crate::solve::{Action, Actions, Halt, Sampler, copy_state};
use crate::value::{Fault, List, Value, operators};

/// What the caller of a routine supplies to it, or collects from it.
pub(super) enum Caller<'a> {
    Rolling(&'a mut dyn Sampler),
    Listing(&'a mut Actions),
    Preferring(&'a [Action]),
    Asking(&'a mut Option<Value>),
    Nobody,
}

/// Each thread has its own.
pub(super) struct Machine<'a> {
    /// The position, and after it the workspace.
    pub registers: Vec<i64>,
    pub tracer: Option<Box<Tracer>>,
    /// Whether the tracer follows each run.
    pub is_traced: bool,
    runtime: Runtime<'a>,
}

/// What the instructions work with, besides the registers.
struct Runtime<'a> {
    code: &'a Bytecode,
    budget: &'a Budget,
    dice_cache: DiceCache,
    parts_cache: PartsCache,
    made: Made,
    boxes: Vec<Value>,
    given_boxes: Vec<Value>,
    /// The lists that comprehensions are making, the innermost last.
    lists: Vec<Vec<Value>>,
    /// Of all the `while`s of the present move.
    laps: usize,
}

impl<'a> Machine<'a> {
    pub fn new(code: &'a Bytecode, budget: &'a Budget) -> Self {
        let runtime = Runtime {
            code,
            budget,
            dice_cache: DiceCache::default(),
            parts_cache: PartsCache::default(),
            made: Made::default(),
            boxes: vec![],
            given_boxes: vec![],
            lists: vec![],
            laps: 0,
        };
        Self { registers: code.registers.clone(), tracer: None, is_traced: false, runtime }
    }

    #[inline]
    pub fn load(&mut self, position: &[i64]) {
        copy_state(&mut self.registers, position);
        if self.is_traced {
            self.tracer.iter_mut().for_each(|tracer| tracer.load());
        }
    }

    /// What the first boxes hold when a routine begins.
    pub fn given_boxes(&mut self) -> &mut Vec<Value> {
        &mut self.runtime.given_boxes
    }

    /// From now on, the texts and bags that play interns last only until the next game begins.
    pub fn begin_game(&mut self) {
        self.runtime.made.texts.begin_game();
        if self.runtime.made.bags.begin_game() {
            self.runtime.parts_cache = PartsCache::default();
        }
    }

    pub fn made(&self) -> &Made {
        &self.runtime.made
    }

    /// Gives what the routine at `entry` leaves with.
    #[inline(always)]
    pub fn run(&mut self, entry: Address, caller: Caller) -> Result<i64, Halt> {
        if self.is_traced {
            return self.run_traced(entry, caller);
        }
        self.runtime.run(entry, &mut self.registers, caller, |_, _| {})
    }

    #[inline(never)]
    fn run_traced(&mut self, entry: Address, caller: Caller) -> Result<i64, Halt> {
        let (tracer, code) = (&mut **self.tracer.as_mut().expect("a trace has begun"), self.runtime.code);
        self.runtime.run(
            entry,
            &mut self.registers,
            caller,
            #[inline(always)]
            |op, registers| tracer.follow(op, registers, code),
        )
    }

    /// The same with the texts and bags that another machine has `made`, which it may add to.
    #[inline]
    pub fn run_with(&mut self, made: &mut Made, entry: Address, caller: Caller) -> Result<i64, Halt> {
        std::mem::swap(&mut self.runtime.made, made);
        let outcome = self.run(entry, caller);
        std::mem::swap(&mut self.runtime.made, made);
        // The numbers of those bags mean others in the next game.
        if !made.bags.is_empty() {
            self.runtime.parts_cache = PartsCache::default();
        }
        outcome
    }

    pub fn made_mut(&mut self) -> &mut Made {
        &mut self.runtime.made
    }
}

impl Runtime<'_> {
    /// Shows each instruction to `before`, with the registers.
    #[inline(always)]
    fn run(
        &mut self,
        entry: Address,
        registers: &mut [i64],
        mut caller: Caller,
        mut before: impl FnMut(&Op, &[i64]),
    ) -> Result<i64, Halt> {
        let code = self.code;
        let (ops, mut next, mut rare_steps) = (code.ops.as_slice(), entry as usize, 0);
        macro_rules! at {
            ($register:expr) => {
                registers[$register as usize]
            };
        }
        let halt: Halt = loop {
            let op = &ops[next];
            next += 1;
            before(op, registers);
            match *op {
                Op::Copy { to, from } => at!(to) = at!(from),
                Op::Add { to, a, b } => match at!(a).checked_add(at!(b)) {
                    Some(sum) => at!(to) = sum,
                    None => break Calculation::Add.fault(at!(a), at!(b)).into(),
                },
                Op::Subtract { to, a, b } => match at!(a).checked_sub(at!(b)) {
                    Some(difference) => at!(to) = difference,
                    None => break Calculation::Subtract.fault(at!(a), at!(b)).into(),
                },
                Op::Other { calculation, to, a, b } => match calculation.of(at!(a), at!(b)) {
                    Some(result) => at!(to) = result,
                    None => break calculation.fault(at!(a), at!(b)).into(),
                },
                Op::Jump { target } => next = target as usize,
                Op::JumpEqual { a, b, target } => branch(at!(a) == at!(b), target, &mut next),
                Op::JumpUnequal { a, b, target } => branch(at!(a) != at!(b), target, &mut next),
                Op::JumpLess { a, b, target } => branch(at!(a) < at!(b), target, &mut next),
                Op::JumpAtMost { a, b, target } => branch(at!(a) <= at!(b), target, &mut next),
                Op::Offset { to, position, length } if (1..=i64::from(length)).contains(&at!(position)) => {
                    at!(to) = at!(position) - 1
                }
                Op::Load { to, base, offset } => at!(to) = at!(i64::from(base) + at!(offset)),
                Op::Store { base, offset, from } => at!(i64::from(base) + at!(offset)) = at!(from),
                Op::Look { to, table, offset } => at!(to) = code.tables[table as usize][at!(offset) as usize],
                Op::Roll { to, dice, first } => {
                    match caller.sampler().roll((&*code.dice[dice as usize]).into()) {
                        Ok(face) => at!(to) = at!(first) + face as i64,
                        Err(halt) => break halt,
                    }
                }
                Op::RollLoaded { to, load } => {
                    match roll_loaded(&code.loads[load as usize], registers, caller.sampler()) {
                        Ok(face) => at!(to) = face,
                        Err(halt) => break halt,
                    }
                }
                Op::Earn { tally, seat, sign, amount } => {
                    if let Err(halt) = caller.earn(tally, at!(seat), sign, at!(amount)) {
                        break halt;
                    }
                }
                Op::Leave { with } => return Ok(at!(with)),
                Op::LeaveUnequal { a, b, with, .. } if at!(a) != at!(b) => return Ok(at!(with)),
                Op::LeaveLess { a, b, with, .. } if at!(a) < at!(b) => return Ok(at!(with)),
                Op::LeaveUnequal { otherwise, .. } | Op::LeaveLess { otherwise, .. } => {
                    next = otherwise as usize
                }
                Op::Offer { chosen } => match &mut caller {
                    Caller::Listing(moves) if moves.len() < crate::limits::SIZE => {
                        moves.push(at!(chosen) as Action)
                    }
                    _ => {
                        break Fault::too_many(
                            "legal moves in one position",
                            "split the move into smaller choices",
                        )
                        .into();
                    }
                },
                Op::Prefer { chosen } => {
                    if let Caller::Preferring(legal) = &caller
                        && let Some(index) = legal.iter().position(|legal| *legal == at!(chosen) as Action)
                    {
                        return Ok(index as i64);
                    }
                }
                Op::Bag { .. } | Op::Draw { .. } | Op::RollBag { .. } => {
                    if let Err(halt) = self.run_on_bags(op, registers, &mut caller) {
                        break halt;
                    }
                }
                _ => match self.run_rare(*op, registers, &mut rare_steps, &mut caller) {
                    Ok(()) => {
                        next = if let Op::Repeat { target } | Op::Lap { target } = *op {
                            target as usize
                        } else {
                            next
                        }
                    }
                    Err(halt) => break halt,
                },
            }
        };
        Err(explain::at_site(halt, code.sites[next - 1]))
    }

    #[inline(never)]
    fn run_on_bags(&mut self, op: &Op, registers: &mut [i64], caller: &mut Caller) -> Result<(), Halt> {
        let (code, calls) = (self.code, &self.code.bag_calls);
        let mut bags = Bags { code, budget: self.budget, made: &mut self.made, registers };
        match *op {
            Op::Bag { function, call } => {
                Ok(bags.apply(function, &calls[call as usize], &mut self.parts_cache)?)
            }
            Op::Draw { call } => bags.draw(&calls[call as usize], caller.sampler()),
            Op::RollBag { cup, call } => bags.roll(
                &code.cups[cup as usize],
                &calls[call as usize],
                &mut self.dice_cache,
                caller.sampler(),
            ),
            _ => unreachable!("it is an instruction for bags"),
        }
    }

    #[inline(never)]
    fn run_rare(
        &mut self,
        op: Op,
        registers: &mut [i64],
        steps: &mut usize,
        caller: &mut Caller,
    ) -> Result<(), Halt> {
        let Self { code, budget, dice_cache, made, boxes, given_boxes, lists, laps, .. } = self;
        // Done here and not in `run`, so that routines without boxed values pay nothing for them.
        if *steps == 0 {
            boxes.clone_from(given_boxes);
            boxes.resize(code.boxes, false.into());
            lists.clear();
            *laps = 0;
        }
        *steps += 1;
        budget.check_at(*steps)?;
        let operands = |call: u32| -> Result<SmallVec<[Value; 4]>, Fault> {
            // Collecting them would take longer than most calls do.
            let mut values = SmallVec::new();
            for operand in &code.calls[call as usize].1 {
                values.push(code.read(operand, registers, boxes, made)?);
            }
            Ok(values)
        };
        match op {
            Op::Offset { position, length, .. } => {
                operators::offset(&registers[position as usize].into(), length as usize)?;
            }
            Op::RollHandful { to, handful } => {
                let Handful { dice, several } = &code.handfuls[handful as usize];
                let faces = caller.sampler().roll_several((&**dice).into(), several, budget)?;
                registers[to as usize..]
                    .iter_mut()
                    .zip(faces)
                    .for_each(|(register, face)| *register = face as i64);
            }
            Op::RollBoxed { to, call } => {
                boxes[to as usize] = dice_cache.roll(&operands(call)?, caller.sampler(), budget)?
            }
            Op::Apply { to, call } => {
                boxes[to as usize] = code.calls[call as usize].0(&operands(call)?, budget)?
            }
            Op::Unbox { into, from } => {
                code.write(&code.operands[into as usize], &boxes[from as usize], registers, made)
            }
            Op::EarnBoxed { tally, seat, sign, operand } => {
                let amount = amount(&code.read(&code.operands[operand as usize], registers, boxes, made)?)?;
                caller.earn(tally, registers[seat as usize], sign, amount)?;
            }
            Op::Lap { .. } if *laps == crate::limits::SIZE => {
                let help = "check that the body changes what the condition reads, so that the loop can end";
                return Err(Fault::too_many("laps of `while` in one move", help).into());
            }
            Op::Lap { .. } => {
                *laps += 1;
                caller.sampler().lap()?;
            }
            Op::BeginList => lists.push(vec![]),
            Op::Append { operand } => {
                let item = code.read(&code.operands[operand as usize], registers, boxes, made)?;
                List::push(lists.last_mut().expect("a list was begun"), item, budget)?;
            }
            Op::EndList { to } => boxes[to as usize] = List::new(lists.pop().unwrap_or_default())?.into(),
            Op::Fail { fault } => return Err(code.faults[fault as usize].clone().into()),
            Op::Give { operand } => {
                if let Caller::Asking(answer) = caller {
                    **answer = Some(code.read(&code.operands[operand as usize], registers, boxes, made)?);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// A real branch. With a conditional move, fetching the next instruction would have to wait for the test.
#[inline(always)]
fn branch(taken: bool, target: Address, next: &mut usize) {
    if taken {
        std::hint::black_box(());
        *next = target as usize;
    }
}

impl Caller<'_> {
    #[inline(never)]
    fn earn(&mut self, tally: u32, seat: i64, sign: Sign, amount: impl Into<Amount>) -> Result<(), Halt> {
        // Nobody hears of the ending of a game that is stuck before it starts.
        let Self::Rolling(sampler) = self else { return Ok(()) };
        sampler.earn(tally as usize + seat as usize, &amount.into().times(sign))
    }

    #[inline]
    fn sampler(&mut self) -> &mut dyn Sampler {
        let Self::Rolling(sampler) = self else {
            unreachable!("only the body of a move is compiled with rolls")
        };
        &mut **sampler
    }
}

#[cfg(test)]
mod tests {
    use super::{Budget, Bytecode, Caller, Machine, Op};
    use crate::testing::spent_after;

    #[test]
    fn a_long_loop_within_one_move_looks_at_the_budget() {
        let (count, one, rounds) = (0, 1, 2);
        let ops = vec![
            Op::JumpAtMost { a: rounds, b: count, target: 3 },
            Op::Add { to: count, a: count, b: one },
            Op::Repeat { target: 0 },
            Op::Leave { with: count },
        ];
        let code = Bytecode {
            ops,
            sites: vec![Default::default(); 4],
            registers: vec![0, 1, 100_000],
            ..Bytecode::default()
        };
        let run = |budget: &Budget| Machine::new(&code, budget).run(0, Caller::Nobody).ok();
        assert_eq!((run(&Budget::default()), run(&spent_after(20))), (Some(100_000), None));
    }
}
