//! Lowers the expression of a question about the course of a game.

use super::Lowering;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::builtins::Expression;
use crate::eval::declaration::Question;
use crate::eval::failure::{Evaluated, MapError};
use crate::resolve::DefinitionKind;
use crate::rules::ir::{Asked, Atom, InstructionKind, Root, Type};
use crate::rules::tallies::number_of;
use crate::span::Span;
use crate::syntax::tree::{ExprKind, Role, VariableRule};
use crate::value::face;

impl Lowering<'_> {
    /// A condition is lowered for each seat, and any other expression for the first.
    pub(in crate::rules) fn question(&mut self, question: &Question) -> Evaluated<Vec<Asked>> {
        let Question { expr, takes, .. } = *question;
        self.let_tallies_be_read(question)?;
        if takes == Expression::Condition {
            let for_seat = |this: &mut Self| Ok(Asked::Holds(this.condition(expr, "this question")?));
            let asked: Evaluated<_> = (0..self.players()).map(|seat| self.in_seat(seat, for_seat)).collect();
            let is_quoted = matches!(expr.kind, ExprKind::Text(_));
            return asked
                .map_error(|error| error.or_hint(|| is_quoted.then(|| "leave out the quotes".into())));
        }
        let (value, ()) = self.nested(|this| {
            let mut value = this.value(expr)?;
            if value.scalar().is_none() {
                value = this.apply(expr.span, vec![value], |values, _| {
                    face::check_outcome(&values[0]).map(|()| values[0].clone())
                })?;
            }
            this.code.emit(InstructionKind::Return(value));
            Ok(())
        })?;
        Ok(vec![Asked::Value(value.region)])
    }

    /// Makes each tally a value of any kind, since it may hold any exact number. Fails if `question` must not read one.
    fn let_tallies_be_read(&mut self, question: &Question) -> Evaluated<()> {
        let (book, players) = (self.instance.book, self.players());
        for (index, rule) in book.variables.iter().enumerate().filter(|(_, rule)| rule.is_tally) {
            let mut uses = question.resolution.references.iter();
            if question.takes != Expression::OfPositionAndTallies
                && let Some(used) = uses.find(|used| used.definition.kind == DefinitionKind::Variable(index))
            {
                return Err(unreadable(rule, used.span).into());
            }
            let total = |seat| Atom::read(Root::Tally(number_of(book, index, players) + seat), Type::Any);
            self.variables[index] = match rule.role {
                Role::Each => Atom::list((0..players).map(total).collect())?,
                _ => total(0),
            };
        }
        Ok(())
    }
}

fn unreadable(tally: &VariableRule, span: Span) -> Diagnostic {
    let (name, role) = (&tally.name.text, if tally.role == Role::Each { "each" } else { "shared" });
    Diagnostic::new(Code::SetupInvalid, format!("this question cannot read the tally `{name}`"))
        .label(span, "read here")
        .label(tally.name.span, "a tally is no part of the position")
        .with_help(format!("ask `at_end(…)` or `after_turns(…)`, or make it a variable: `{role} {name} = …`"))
}
