//! Lowers the expression of a question about the course of a game.

use super::Lowering;
use crate::eval::declaration::Question;
use crate::eval::failure::Evaluated;
use crate::rules::ir::{Asked, InstructionKind};
use crate::value::Observed;

impl Lowering<'_> {
    /// A condition is lowered for each seat, and any other expression for the first.
    pub(in crate::rules) fn question(&mut self, question: &Question) -> Evaluated<Vec<Asked>> {
        let Question { expr, is_condition, .. } = *question;
        if is_condition {
            let for_seat = |this: &mut Self| Ok(Asked::Holds(this.condition(expr, "this question")?));
            return (0..self.players()).map(|seat| self.in_seat(seat, for_seat)).collect();
        }
        let (value, ()) = self.nested(|this| {
            let mut value = this.value(expr)?;
            if value.scalar().is_none() {
                value = this.apply(expr.span, vec![value], |values, _| {
                    Observed::check(&values[0]).map(|()| values[0].clone())
                })?;
            }
            this.code.emit(InstructionKind::Return(value));
            Ok(())
        })?;
        Ok(vec![Asked::Value(value.region)])
    }
}
