//! Games whose rules a script has written. `eval` compiles those with an `Assembler`, and a `Machine` runs them.

mod assemble;
mod calculation;
mod code;
mod machine;
mod mishap;
mod operand;
mod places;
mod program;
mod rolls;
pub(crate) mod shape;
#[cfg(test)]
mod tests;
mod texts;

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;

pub(crate) use assemble::{Assembler, Label, Test};
pub(crate) use calculation::Calculation;
use code::Address;
pub(crate) use code::{Operation, RULES_PER_GAME, Routines, leave};
use machine::{Client, Machine};
pub(crate) use operand::{Kind, Operand, Register};
pub(crate) use places::Place;
pub(crate) use program::{Program, Variable};

use crate::budget::Budget;
use crate::solve::choices::{Aim, Choices, Move, Moves, Strategy};
use crate::solve::{Ending, Halt, Layout, MOVER, Next, Roller};
use crate::value::{Fault, FaultKind, Number, Value};

/// Stands in for a move when the mover has none, and an ending says what then happens.
const STUCK: Move = RULES_PER_GAME as Move - 1;

pub(crate) struct Rules {
    pub program: Arc<Program>,
    /// One for each variable.
    pub starting_values: Vec<Value>,
    pub first: usize,
    /// Whether `with` has left all parameters and starting values alone.
    pub is_as_declared: bool,
}

/// Rules at work for one question.
pub(crate) struct Running<'a> {
    program: &'a Program,
    machine: Machine<'a>,
    start: (Vec<i64>, Option<Ending>),
    /// Whether each move first copies its position, for the message of an error.
    careful: bool,
    is_as_declared: bool,
}

impl Rules {
    /// Lets `work` use the game. An error in a rule comes back with its position and a way to get there.
    pub fn run<T>(
        &self,
        budget: &Budget,
        mut work: impl FnMut(&Running) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        match self.run_once(false, budget, &mut work) {
            // Only then is it worth knowing the position before each move, and the work goes the same way again.
            Err(fault) if fault.0.site.is_some() && !matches!(fault.0.kind, FaultKind::Stopped(_)) => {
                self.run_once(true, budget, work)
            }
            outcome => outcome,
        }
    }

    fn run_once<T>(
        &self,
        careful: bool,
        budget: &Budget,
        work: impl FnOnce(&Running) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let program = &*self.program;
        let mut position = program.code.registers.clone();
        for (variable, value) in program.variables.iter().zip(&self.starting_values) {
            code::write(&variable.shape, value, &mut position, &|text| program.code.texts.number(text));
        }
        let machine = Machine::new(&program.code, Program::thread(program.width), budget);
        let is_as_declared = self.is_as_declared;
        let mut running =
            Running { program, machine, start: (position.clone(), None), careful, is_as_declared };
        let outcome = match running.begin_turn(self.first, &mut position) {
            Ok(next) => {
                running.start = (position, if let Next::Over(ending) = next { Some(ending) } else { None });
                work(&running)
            }
            Err(halt) => {
                running.start.0[MOVER] = position[MOVER];
                Err(running.befell(halt, &position, None).into())
            }
        };
        outcome.map_err(|fault| if careful { running.explain(fault) } else { fault })
    }
}

impl Running<'_> {
    #[inline]
    fn routines(&self, position: &[i64]) -> &Routines {
        &self.program.seats[position[MOVER] as usize]
    }

    /// Gives the rule of a move, and leaves the rest where its code looks for it.
    #[inline]
    fn unpack(&self, chosen: Move, registers: &mut [i64]) -> usize {
        registers[Program::arguments(self.program.width) as usize] = (chosen / RULES_PER_GAME as Move) as i64;
        (chosen % RULES_PER_GAME as Move) as usize
    }

    fn ask(&self, routine: Address, position: &mut [i64]) -> Result<Value, Fault> {
        let mut answer = None;
        self.machine
            .run(routine, position, Client::Asking(&mut answer))
            .map_err(|halt| self.befell(halt, position, None))?;
        Ok(answer.expect("this routine gives a value"))
    }

    /// Gives the turn to `seat`, or to the first after it who is not skipped.
    #[inline(always)]
    fn begin_turn(&self, seat: usize, position: &mut [i64]) -> Result<Next, Halt> {
        position[MOVER] = seat as i64;
        if self.program.seats[seat].skip.is_none() {
            Ok(Next::NewTurn)
        } else {
            self.skip_from(seat, position)
        }
    }

    #[inline(never)]
    fn skip_from(&self, first: usize, position: &mut [i64]) -> Result<Next, Halt> {
        for seat in (first..self.program.seats.len()).chain(0..first) {
            position[MOVER] = seat as i64;
            let skip = self.program.seats[seat].skip.expect("every seat has the same rules");
            if self.machine.run(skip, position, Client::Nobody)? == 0 {
                return Ok(Next::NewTurn);
            }
        }
        position[MOVER] = first as i64;
        self.end_stuck(position, || "every player is skipped".into())
    }

    fn end_stuck(&self, position: &mut [i64], why: impl FnOnce() -> String) -> Result<Next, Halt> {
        let Some(ending) = self.routines(position).stuck else {
            let (why, help) = match self.routines(position).make.is_empty() {
                true => (
                    "it has no moves".into(),
                    "say what a player does, as in `move throw { score += roll(d6) }`",
                ),
                false => (
                    why(),
                    "add a move or an ending for this position, or say what then happens, as in `nobody wins if stuck`",
                ),
            };
            return Err(Fault::new(FaultKind::Stuck, format!("the game is stuck: {why}"))
                .with_help(help)
                .at(self.program.site)
                .into());
        };
        Ok(Next::Over(code::ending(self.machine.run(ending, position, Client::Nobody)?)))
    }

    #[cold]
    fn stuck(&self, position: &mut [i64]) -> Result<Next, Halt> {
        let mover = &self.program.players[position[MOVER] as usize];
        self.end_stuck(position, || format!("{mover} has no legal move"))
            .map_err(|halt| self.befell(halt, position, None))
    }
}

impl Choices for Running<'_> {
    fn start(&self) -> (Vec<i64>, Option<Ending>) {
        self.start.clone()
    }

    fn strategies(&self) -> &[Strategy] {
        &self.program.strategies
    }

    fn legal(&self, position: &mut [i64], moves: &mut Moves) -> Result<(), Halt> {
        let listed = self.machine.run(self.routines(position).legal, position, Client::Listing(moves));
        listed.map_err(|halt| self.befell(halt, position, None))?;
        if moves.is_empty() {
            moves.push(STUCK);
        }
        Ok(())
    }

    #[inline(always)]
    fn make(&self, position: &mut [i64], chosen: Move, roller: &mut dyn Roller) -> Result<Next, Halt> {
        if chosen == STUCK {
            return self.stuck(position);
        }
        roller.begin_move(chosen)?;
        let width = self.program.width;
        if self.careful {
            position.copy_within(..width, width);
        }
        let rule = self.unpack(chosen, position);
        let next =
            match self.machine.run(self.routines(position).make[rule], position, Client::Rolling(roller)) {
                Ok(leave::AGAIN) => Ok(Next::SameTurn),
                Ok(seat @ 0..) => self.begin_turn(seat as usize, position),
                Ok(ending) => Ok(Next::Over(code::ending(ending))),
                Err(halt) => Err(halt),
            };
        next.map_err(|halt| self.befell(halt, &position[width..], Some(chosen)))
    }

    fn own_choice(&self, position: &mut [i64], legal: &[Move]) -> Result<usize, Halt> {
        let strategy = self.routines(position).strategy.expect("this seat has a strategy of its own");
        let chosen = self.machine.run(strategy, position, Client::Preferring(legal));
        chosen
            .and_then(|index| usize::try_from(index).map_err(|_| self.no_move(position, legal).into()))
            .map_err(|halt| self.befell(halt, position, None))
    }

    fn name_of(&self, chosen: Move, position: &[i64]) -> Result<Value, Fault> {
        let mut registers = self.start.0.clone();
        registers[..self.program.width].copy_from_slice(&position[..self.program.width]);
        let rule = self.unpack(chosen, &mut registers);
        self.ask(self.routines(position).name[rule], &mut registers)
    }

    fn only_move(&self) -> Option<Move> {
        self.program.has_only_one_move.then_some(0)
    }

    fn is_all_of_the_game(&self, moves: &HashSet<Move>) -> bool {
        let rules: HashSet<Move> = moves.iter().map(|one| one % RULES_PER_GAME as Move).collect();
        self.is_as_declared && (0..self.program.seats[0].make.len() as Move).all(|rule| rules.contains(&rule))
    }

    fn aim(&self) -> Aim {
        self.program.aim
    }

    fn score(&self, position: &mut [i64]) -> Result<Number, Fault> {
        let routine = self.program.seats[0].score.expect("this game has a score");
        Ok(self.ask(routine, position)?.as_number().expect("the routine checks the kind").clone())
    }
}

impl Layout for Running<'_> {
    fn width(&self) -> usize {
        self.program.width
    }

    fn parts(&self) -> &[Range<usize>] {
        &self.program.parts
    }

    fn order(&self, a: &[i64], b: &[i64]) -> Ordering {
        self.program.order(0, a, b)
    }

    fn begin_simulated_game(&self, thread: usize, position: &mut [i64]) {
        position[self.machine.thread] = thread as i64 + 1;
        self.machine.made_texts.begin_game(thread);
    }

    fn make_lasting(&self, registers: Range<usize>, position: &mut [i64]) {
        let (made, lasting) = (&self.machine.made_texts, &self.program.code.texts);
        for register in self.program.text_registers.iter().filter(|register| registers.contains(register)) {
            position[*register] = lasting.number(&made.text(position[*register], lasting));
        }
    }

    fn outgrown(&self, fault: Fault, spreads: &[u64]) -> Fault {
        self.blame_growth(fault, spreads)
    }
}
