//! Lowers `+=` and `-=` on a tally.

use dashu_base::Sign;

use super::Lowering;
use super::seats::seat_by_seat;
use crate::eval::failure::Evaluated;
use crate::rules::ir::{Atom, InstructionKind, Lvalue, Type, amount};
use crate::syntax::tree::{Assignment, Name, Operator};
use crate::value::Fault;

impl Lowering<'_> {
    /// Adds to the tally that has this `name`, and this `number` in the engine. For an `each tally`, the seat is in the
    /// path of `target` if it is constant, and else in `seat`.
    pub(super) fn earn(
        &mut self,
        name: &Name,
        number: usize,
        target: &Lvalue,
        seat: Option<&Atom>,
        assignment: &Assignment,
    ) -> Evaluated<()> {
        let span = assignment.target.span.to(assignment.value.span);
        let sign =
            if assignment.operator == Some(Operator::Subtract) { Sign::Negative } else { Sign::Positive };
        if seat.is_none() && target.ty != Type::WHOLE {
            let help = seat_by_seat(name, assignment.operator);
            return self
                .at(span, |_| Err(Fault::wrong_type("a tally is changed for one player at a time", help)));
        }
        let seat = seat.cloned().unwrap_or(0.into());
        let mut value = self.value(&assignment.value)?;
        if !value.is_whole() {
            value =
                self.apply(span, vec![value], |values, _| amount(&values[0]).map(|_| values[0].clone()))?;
        }
        let tally = number + target.path.first().unwrap_or(&0);
        // Under `usage`, the counts of rules take the place of the game's tallies.
        if self.counted.is_empty() {
            self.code.open.push(InstructionKind::Earn { tally, seat, sign, amount: value }, span);
        }
        Ok(())
    }
}
