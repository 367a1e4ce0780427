//! The expression of a question, compiled on its own to read the positions of a game.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use arcstr::ArcStr;

use super::code::{Address, Bytecode};
use super::explain::QuestionError;
use super::interpreter::{Caller, Machine};
use super::model::{RulesModel, RulesPlayout};
use crate::budget::Budget;
use crate::solve::chain::{Amount, Earnings};
use crate::solve::course::Until;
use crate::solve::simulate::{GameSampler, Playout, Stepwise};
use crate::solve::{Action, Ending, Error, Halt, Model, Policy};
use crate::span::Span;
use crate::value::{Face, Fault, FaultKind, Object, Value};

pub(crate) struct CompiledQuestion {
    pub code: Bytecode,
    /// For a condition, one for each seat, which leaves with 1 if it holds. Else one, which gives the value.
    pub routines: Vec<Address>,
    /// The engine's number and the start of each tally that it reads, ascending.
    pub tallies: Vec<(usize, Amount)>,
    /// The registers of the numbers that the rules only add to, and that it does not read.
    pub write_only: Vec<usize>,
    /// The name and the declaration of each variable that it reads, if it could not read that as a tally.
    pub needs_as_variables: Vec<(ArcStr, Span)>,
    /// How it is written, and where.
    pub text: ArcStr,
    pub site: Span,
}

impl CompiledQuestion {
    /// A game that outgrows its limits may be told to make a variable a tally, which this could then not read.
    pub fn keeping_its_variables(&self, fault: Fault) -> Fault {
        let is_limit = matches!(fault.0.kind, FaultKind::Size | FaultKind::Stopped(_));
        match self.needs_as_variables.iter().find(|(_, site)| is_limit && fault.0.site == Some(*site)) {
            Some((name, _)) => fault.with_help(format!(
                "`{name}` takes too many values; cap it with `min`, keep only its remainder with `mod`, or end the game sooner"
            )),
            None => fault,
        }
    }
}

/// It is a value only on its way to the query that it is an argument of.
impl Object for Arc<CompiledQuestion> {
    fn kind(&self) -> &'static str {
        "an expression of the rules"
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A question at work on one thread. It is given the model that has made each state, for the texts in that.
pub(crate) struct Observer<'a> {
    question: &'a CompiledQuestion,
    machine: RefCell<Machine<'a>>,
}

impl<'a> Observer<'a> {
    pub fn new(question: &'a CompiledQuestion, budget: &'a Budget) -> Self {
        Self { question, machine: RefCell::new(Machine::new(&question.code, budget)) }
    }

    /// Whether `action` is a move, and the condition holds in the `state` after it for the `seat` that made it.
    #[inline]
    pub fn holds(
        &self,
        model: &RulesModel,
        seat: usize,
        action: Action,
        state: &[i64],
    ) -> Result<bool, Error> {
        Ok(model.counts_towards_limit(action) && self.run(model, Some(seat), state, Caller::Nobody)? != 0)
    }

    /// So much is `earned` of each tally that it reads.
    pub fn value(&self, model: &RulesModel, state: &[i64], earned: &[Amount]) -> Result<Face, Error> {
        for ((number, start), earned) in self.question.tallies.iter().zip(earned) {
            let machine = &mut *self.machine.borrow_mut();
            let boxes = machine.given_boxes();
            boxes.resize(boxes.len().max(number + 1), false.into());
            boxes[*number] = start.plus(earned)?.number().clone().into();
        }
        let mut answer = None;
        self.run(model, None, state, Caller::Asking(&mut answer))?;
        Ok(Face(answer.expect("this routine gives a value")))
    }

    /// The game that ends as soon as the condition holds.
    pub fn until<'m>(&'m self, model: &'m RulesModel) -> impl Model + 'm {
        let holds = move |seat, action, state: &[i64]| self.holds(model, seat, action, state);
        Until { model, holds, write_only: &self.question.write_only }
    }

    #[inline]
    fn run(
        &self,
        model: &RulesModel,
        mover: Option<usize>,
        state: &[i64],
        caller: Caller,
    ) -> Result<i64, Error> {
        let machine = &mut *self.machine.borrow_mut();
        machine.load(state);
        let routine = self.question.routines[mover.unwrap_or(0)];
        let outcome = machine.run_with(model.machine.borrow_mut().made_mut(), routine, caller);
        outcome.map_err(|halt| {
            let mut position = state.to_vec();
            model.canonicalize(&mut position);
            QuestionError::around(halt.into_error(), &position, mover)
        })
    }
}

/// Plays simulated games until a condition holds.
pub(crate) struct UntilPlayout<'a> {
    pub game: RulesPlayout<'a>,
    pub observer: Observer<'a>,
    pub policy: &'a Policy<'a>,
}

impl Playout for UntilPlayout<'_> {
    fn play(&mut self, sampler: &mut GameSampler) -> Result<(Ending, u64), Halt> {
        Stepwise::new(&self.observer.until(self.game.for_a_new_game()), self.policy).play(sampler)
    }

    fn with_model(&mut self, work: &mut dyn FnMut(&dyn Model, &Policy)) -> bool {
        work(&self.observer.until(self.game.for_a_new_game()), self.policy);
        self.game.has_made_nothing()
    }
}

/// Numbers the values that simulated games end with, for all threads.
#[derive(Default)]
pub(crate) struct EndValues(Mutex<BTreeMap<Face, i64>>);

impl EndValues {
    fn number(&self, value: Face) -> i64 {
        let mut numbers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let next = numbers.len() as i64;
        *numbers.entry(value).or_insert(next)
    }

    /// Ascending, each with its number.
    pub fn into_sorted(self) -> impl Iterator<Item = (Value, i64)> {
        #[allow(clippy::mutable_key_type, reason = "no outcome holds a die")]
        let numbers = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        numbers.into_iter().map(|(Face(value), number)| (value, number))
    }
}

/// Plays simulated games. Their one part is the number of the value that a question has at their end.
pub(crate) struct AtEndPlayout<'a> {
    game: RulesPlayout<'a>,
    observer: Observer<'a>,
    values: &'a EndValues,
    /// Those of the numbers that this thread has met, which spares it the lock.
    known: BTreeMap<Face, i64>,
    last: [i64; 1],
}

impl<'a> AtEndPlayout<'a> {
    pub fn new(game: RulesPlayout<'a>, observer: Observer<'a>, values: &'a EndValues) -> Self {
        Self { game, observer, values, known: BTreeMap::new(), last: [0] }
    }

    /// Asks the question about the last game.
    fn observe(&mut self, earned: &Earnings) -> Result<(), Halt> {
        let (model, state) = self.game.last_position();
        let tallies = self.observer.question.tallies.iter();
        let earned: Vec<Amount> = tallies.map(|(number, _)| earned.of(*number)).collect();
        let value = self.observer.value(model, state, &earned)?;
        self.last = [*self.known.entry(value).or_insert_with_key(|value| self.values.number(value.clone()))];
        Ok(())
    }
}

impl Playout for AtEndPlayout<'_> {
    fn play(&mut self, sampler: &mut GameSampler) -> Result<(Ending, u64), Halt> {
        let result = self.game.play(sampler)?;
        self.observe(&sampler.earned).map(|()| result)
    }

    fn with_model(&mut self, work: &mut dyn FnMut(&dyn Model, &Policy)) -> bool {
        self.game.with_model(work)
    }

    fn end_in(&mut self, state: &[i64], earned: &Earnings) -> Result<(), Halt> {
        // What the question interns must not pile up.
        self.game.for_a_new_game();
        self.game.end_in(state, earned)?;
        self.observe(earned)
    }

    fn parts(&self) -> usize {
        1
    }

    fn final_part(&mut self, _: usize) -> &[i64] {
        &self.last
    }
}
