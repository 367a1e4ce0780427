//! Lowers `die(… for …)` and `chance(… for …)`. One that reads nothing of the position becomes a constant. Any other
//! becomes loops that list each outcome with the weights of its rolls, and an operation that adds those up.

use super::Lowering;
use super::expression::Meaning;
use crate::budget::Budget;
use crate::diagnostic::Code;
use crate::eval::evaluator::Mode;
use crate::eval::failure::{Evaluated, NoValue};
use crate::eval::scope::{Binding, Scope};
use crate::resolve::{DefinitionKind, RuleWord};
use crate::rules::ir::{Atom, Reduction, Type};
use crate::span::Span;
use crate::syntax::tree::{Clause, Expr, ExprKind, Rolls};
use crate::value::rolls::{self, Outcomes, Roll, Share};
use crate::value::{Fault, List, Value};

/// The rolls before some clause.
struct Rolled {
    /// The weight of each one's face, and then the total of its weights.
    weights: Vec<Atom>,
    /// Where the latest row of independent `for`s begins, and how many combinations it has.
    row: Option<(usize, Atom)>,
}

impl Lowering<'_> {
    /// `expr` is the whole of `rolls`.
    pub(super) fn rolls(&mut self, rolls: &Rolls, expr: &Expr) -> Evaluated<Atom> {
        // The loops are lowered even for a constant, since that finds what rules may not do.
        let start = Rolled { weights: vec![], row: None };
        let rows = self.yields(false, |this, give| this.enumerate(rolls, 0, &start, give))?;
        if let Some(scope) = self.constants_in(expr.span)? {
            match (self.evaluate)(scope, expr) {
                // These are errors only if play gets here.
                Err(NoValue::Error(error)) if error.is(Code::Value) || error.is(Code::DivisionByZero) => {}
                outcome => return outcome.map(Atom::Constant),
            }
        }
        let (rows, asks_chance) =
            (self.reduce(Reduction::List, Type::Any, rows, expr.span), rolls.asks_chance);
        self.apply(expr.span, vec![rows], move |values, budget| add_up(&values[0], asks_chance, budget))
    }

    /// What the text at `span` takes from outside it, if all of that is constant.
    fn constants_in(&self, span: Span) -> Evaluated<Option<Scope>> {
        let mut scope = Scope::default();
        for reference in self.names_at(span).0.references_in(span) {
            let definition = &reference.definition;
            let is_inner =
                definition.span.is_some_and(|declared| span.range().contains(&declared.range().start));
            let binding = match definition.kind {
                DefinitionKind::Builtin => continue,
                DefinitionKind::Local if is_inner => continue,
                DefinitionKind::Word(word) if !matches!(word, RuleWord::Players | RuleWord::Seat) => {
                    return Ok(None);
                }
                _ => match self.meaning(reference.span)? {
                    Meaning::Value(Atom::Constant(value)) => Binding::Value(value),
                    Meaning::Function(closure) => Binding::Function(closure),
                    _ => return Ok(None),
                },
            };
            scope.bind(definition.name.clone(), binding, reference.span);
        }
        Ok(Some(scope))
    }

    /// Gives a row for each combination of the clauses from `index` on: the outcome, and then the weights.
    fn enumerate(
        &mut self,
        rolls: &Rolls,
        index: usize,
        before: &Rolled,
        give: &mut dyn FnMut(&mut Self, Atom),
    ) -> Evaluated<()> {
        let binder = match rolls.clauses.get(index) {
            None => {
                let row = [self.value(&rolls.item)?].into_iter().chain(before.weights.iter().cloned());
                let row = self.at(rolls.item.span, |_| Atom::list(row.collect()))?;
                give(self, row);
                return Ok(());
            }
            Some(Clause::If(condition)) => {
                let condition = self.condition(condition, "`if`")?;
                let rolled = Rolled { weights: before.weights.clone(), row: None };
                return self.when(condition, |this| this.enumerate(rolls, index + 1, &rolled, give));
            }
            Some(Clause::For(binder)) => binder,
        };
        let (span, roll) = (binder.list.span, self.roll(&binder.list)?);
        let mut part = |position: i64| self.at(span, |code| code.index(&roll, &position.into()));
        let (faces, weights, total) = (part(1)?, part(2)?, part(3)?);
        let length = self.length(&faces, span)?;
        let (first, combinations) =
            before.row.clone().filter(|(first, _)| rolls.reads[index] <= *first).unwrap_or((index, 1.into()));
        let combinations = self.apply(span, vec![combinations, length.clone()], |values, _| {
            let product = values.iter().filter_map(Value::as_i64).product::<i64>();
            rolls::check_combinations(usize::try_from(product).unwrap_or(usize::MAX)).map(|()| product.into())
        })?;
        if !self.code.is_reachable() {
            return Ok(());
        }
        self.loop_in_play(&faces, &length, span, &mut |this, face, offset| {
            this.locals.insert(binder.name.span, face);
            let own = [this.item(&weights, offset, span)?, total.clone()];
            let weights = before.weights.iter().cloned().chain(own).collect();
            this.enumerate(
                rolls,
                index + 1,
                &Rolled { weights, row: Some((first, combinations.clone())) },
                give,
            )
        })
    }

    /// What a `for` rolls, as a list of its faces, their weights and the total of those.
    fn roll(&mut self, expr: &Expr) -> Evaluated<Atom> {
        if let ExprKind::Call(call) = &expr.kind
            && matches!(self.meaning(call.name.span)?, Meaning::Builtin(builtin) if builtin.name == "parts")
        {
            return self.at(expr.span, |_| Err(rolls::uneven_parts()));
        }
        let value = self.value(expr)?;
        if self.mode == Mode::Check && value.as_constant().is_some_and(Roll::takes_solving) {
            return Err(NoValue::Unknown);
        }
        self.apply(expr.span, vec![value], |values, budget| {
            let Roll { faces, weights } = Roll::of(&values[0], budget)?;
            let each = List::collect((0..faces.len()).map(|at| weights.weight(at).clone()), budget)?;
            Ok(List::new(vec![faces.into(), each.into(), weights.total().clone().into()])?.into())
        })
    }
}

fn add_up(rows: &Value, asks_chance: bool, budget: &Budget) -> Result<Value, Fault> {
    const ROWS: &str = "the loops make a list of outcomes with their weights";
    let mut outcomes = Outcomes::new(asks_chance);
    for (step, row) in rows.as_list().expect(ROWS).iter().enumerate() {
        budget.check_at(step)?;
        let row = row.as_list().expect(ROWS);
        let number = |at: usize| row.at(at).as_number().expect(ROWS).clone();
        let mut rolls = (1..row.len()).step_by(2);
        let share = rolls.try_fold(Share::WHOLE, |share, at| share.times(&number(at), &number(at + 1)))?;
        outcomes.add(&row.at(0), &share, budget)?;
    }
    outcomes.finish(budget)
}
