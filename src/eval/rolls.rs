//! Evaluates `die(… for …)` and `chance(… for …)`, by going through every combination of faces.

use super::call::Callee;
use super::evaluator::{Evaluator, Mode};
use super::failure::{Evaluated, NoValue, place};
use crate::syntax::tree::{Clause, Expr, ExprKind, Rolls};
use crate::value::rolls::{self, Outcomes, Roll, Share};

/// The state of one evaluation.
struct Enumeration<'t> {
    rolls: &'t Rolls,
    /// What each `for` rolls. It is kept until a name that it reads changes.
    known: Vec<Option<Roll>>,
    outcomes: Outcomes,
    /// The combinations so far, with those that an `if` has ruled out.
    done: usize,
    /// How many there are in all, if that is known from the start.
    total: Option<u64>,
}

impl Evaluator<'_> {
    pub(super) fn rolls(&mut self, rolls: &Rolls) -> Evaluated {
        let (known, outcomes) = (vec![None; rolls.clauses.len()], Outcomes::new(rolls.asks_chance));
        let (mut state, outer) =
            (Enumeration { rolls, known, outcomes, done: 0, total: None }, self.locals.len());
        let outcome = self.enumerate(&mut state, 0, &Share::WHOLE);
        self.locals.truncate(outer);
        outcome?;
        Ok(state.outcomes.finish(self.budget())?)
    }

    /// Goes through the clauses from the one at `index` on. `share` is the chance of the rolls before it.
    fn enumerate(&mut self, state: &mut Enumeration, index: usize, share: &Share) -> Evaluated<()> {
        let Rolls { item, clauses, reads, .. } = state.rolls;
        match clauses.get(index) {
            None => {
                let outcome = self.evaluate(item)?;
                let added = state.outcomes.add(&outcome, share, self.budget());
                added.map_err(|fault| place(fault.of_operand(0), item.span, &[(item.span, &outcome)]))?;
            }
            Some(Clause::If(condition)) => {
                if self.condition(condition, "`if`")? {
                    return self.enumerate(state, index + 1, share);
                }
            }
            Some(Clause::For(binder)) => {
                self.look_ahead(state, index)?;
                let Roll { faces, weights } = state.known[index].clone().expect("looking ahead finds it");
                let slot = self.locals.len();
                self.locals.push((binder.name.text.clone(), false.into()));
                for (at, face) in faces.iter().enumerate() {
                    self.locals[slot].1 = face;
                    let later = state.known.iter_mut().zip(reads).skip(index + 1);
                    later.filter(|(_, reads)| **reads > index).for_each(|(roll, _)| *roll = None);
                    self.enumerate(state, index + 1, &share.times(weights.weight(at), weights.total())?)?;
                }
                self.locals.truncate(slot);
                return Ok(());
            }
        }
        state.done += 1;
        rolls::check_combinations(state.done)?;
        if state.done.is_multiple_of(4096) {
            self.budget().progress("rolling every combination", state.done as u64, state.total)?;
        }
        Ok(self.tick()?)
    }

    /// Finds the rolls of the row of independent `for`s that begins at `first`. Each combination of theirs will be
    /// gone through, so too many are refused now.
    fn look_ahead(&mut self, state: &mut Enumeration, first: usize) -> Evaluated<()> {
        let Rolls { clauses, reads, .. } = state.rolls;
        let (mut combinations, mut next) = (1usize, first);
        while let Some(Clause::For(binder)) = clauses.get(next).filter(|_| reads[next] <= first) {
            let roll = match &mut state.known[next] {
                Some(roll) => roll,
                unknown => unknown.insert(self.roll(&binder.list)?),
            };
            (combinations, next) = (combinations.saturating_mul(roll.faces.len()), next + 1);
        }
        if first == 0 && clauses[next..].iter().all(|clause| matches!(clause, Clause::If(_))) {
            state.total = Some(combinations as u64);
        }
        Ok(rolls::check_combinations(state.done.saturating_add(combinations))?)
    }

    fn roll(&mut self, expr: &Expr) -> Evaluated<Roll> {
        if let ExprKind::Call(call) = &expr.kind
            && matches!(self.callee(&call.name)?, Callee::Builtin(builtin) if builtin.name == "parts")
        {
            return Err(place(rolls::uneven_parts(), expr.span, &[]).into());
        }
        let value = self.evaluate(expr)?;
        if self.mode == Mode::Check && Roll::takes_solving(&value) {
            return Err(NoValue::Unknown);
        }
        let roll = Roll::of(&value, self.budget());
        Ok(roll.map_err(|fault| place(fault.of_operand(0), expr.span, &[(expr.span, &value)]))?)
    }
}
