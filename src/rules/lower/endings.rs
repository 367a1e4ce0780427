//! Lowers endings.

use std::cmp::Ordering;

use super::Lowering;
use crate::eval::failure::Evaluated;
use crate::rules::ir::{Atom, InstructionKind, Type, Winners};
use crate::syntax::tree::{EndingRule, When, Who};
use crate::value::{Fault, Value, compare};

impl Lowering<'_> {
    pub(super) fn ending(&mut self, ending: &EndingRule) -> Evaluated<()> {
        let (mover, players) = (self.seat, self.players());
        for offset in 0..if matches!(ending.who, Who::Anyone) { players } else { 1 } {
            self.in_seat((mover + offset) % players, |this| {
                let ends =
                    this.guard(if let When::If(condition) = &ending.when { Some(condition) } else { None })?;
                this.when(ends, |this| {
                    this.count(ending.span);
                    let winners = this.winners(&ending.who)?;
                    this.code.emit(InstructionKind::End(winners));
                    Ok(())
                })
            })?;
        }
        Ok(())
    }

    fn winners(&mut self, who: &Who) -> Evaluated<Winners> {
        let number = |seat: usize| Atom::from(seat as i64 + 1);
        Ok(Winners::Seat(match who {
            Who::Everyone => return Ok(Winners::Everyone),
            Who::Nobody => return Ok(Winners::Nobody),
            Who::Mover | Who::Anyone => number(self.seat),
            Who::Next => number(self.next_seat()),
            Who::Previous => number(self.previous_seat()),
            Who::Player(seat) => self.seat_number(seat)?,
            Who::Highest(expr) | Who::Lowest(expr) => {
                let highest = matches!(who, Who::Highest(_));
                let scores = (0..self.players()).map(|seat| self.in_seat(seat, |this| this.value(expr)));
                let scores = scores.collect::<Evaluated<_>>()?;
                let seat = self.apply(expr.span, scores, move |scores, _| leader(scores, highest))?;
                self.code.assume(Type::WHOLE, seat)
            }
        }))
    }
}

/// The seat, from 1, of the one greatest or least of `scores`; 0 for a tie.
fn leader(scores: &[Value], highest: bool) -> Result<Value, Fault> {
    let (mut best, mut tied) = (0, false);
    // The score of a lone player must have an order too.
    compare::order(&scores[0], &scores[0])?;
    for (seat, score) in scores.iter().enumerate().skip(1) {
        match compare::order(score, &scores[best])? {
            Ordering::Equal => tied = true,
            order if order.is_gt() == highest => (best, tied) = (seat, false),
            _ => {}
        }
    }
    Ok(if tied { 0 } else { best + 1 }.into())
}
