//! Lowers `+=` and `-=` on a tally, and the counting of rules for `usage`.

use dashu_base::Sign;

use super::Lowering;
use crate::eval::failure::Evaluated;
use crate::rules::ir::{Atom, InstructionKind, Lvalue, SeatRules, Type, amount};
use crate::span::Span;
use crate::syntax::tree::{Assignment, Name, Operator};
use crate::value::Fault;

impl Lowering<'_> {
    /// `target` is the tally of this `name` and the engine's `number`, or a seat's share of it, or all those and the `seat` is
    /// known only in play.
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
            let (name, operator) = (&name.text, if sign == Sign::Positive { "+=" } else { "-=" });
            let help = format!(
                "go through the seats, as in `for n in 1..length(players) {{ player(n).{name} {operator} … }}`"
            );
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
        if self.counted.is_empty() {
            self.code.open.push(InstructionKind::Earn { tally, seat, sign, amount: value }, span);
        }
        Ok(())
    }

    /// The rules with a tally for each of the ascending `places` in place of their own, which counts how often the
    /// rule there happens. With them comes whether each is left after constants are folded.
    pub(in crate::rules) fn counted_rules(
        &mut self,
        places: &[Span],
    ) -> Evaluated<(Vec<SeatRules>, Vec<bool>)> {
        self.counted = places.iter().map(|place| (*place, false)).collect();
        Ok((self.rules()?, self.counted.iter().map(|(_, is_left)| *is_left).collect()))
    }

    /// The rule at `span` happens here.
    pub(super) fn count(&mut self, span: Span) {
        if let Ok(tally) = self.counted.binary_search_by_key(&span.start, |(place, _)| place.start) {
            self.counted[tally].1 |= self.code.is_reachable();
            self.code.emit(InstructionKind::Earn {
                tally,
                seat: 0.into(),
                sign: Sign::Positive,
                amount: 1.into(),
            });
        }
    }
}
