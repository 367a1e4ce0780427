//! Works out the parameters and the starting values of a `game`.

use super::ir::shape;
use super::tallies;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::declaration::{Book, Replacement};
use crate::eval::evaluator::Evaluator;
use crate::eval::failure::{Evaluated, place, this_is};
use crate::eval::scope::{Binding, Scope};
use crate::limits;
use crate::syntax::tree::{Name, Role, VariableRule};
use crate::value::{Fault, List, Record, Value};
use crate::words;

/// The value of each parameter and variable of `book`; for an `each` variable, a list in seat order.
pub(super) fn starting_values(
    evaluator: &mut Evaluator,
    Book { rules: book, outer, replaced, .. }: &Book,
    players: &List,
) -> Evaluated<Vec<Value>> {
    let mut scope = Scope::default();
    outer.iter().for_each(|(name, binding)| scope.bind(name.clone(), binding.clone(), book.name.span));
    scope.bind("players".into(), Binding::Value(players.clone().into()), book.name.span);
    evaluator.in_scope(scope, |evaluator| {
        let (mut values, mut scalars) = (vec![], 0);
        for rule in &book.variables {
            let replacement = replaced.iter().find(|replacement| replacement.name.text == rule.name.text);
            let value = starting_value(
                evaluator,
                rule,
                replacement,
                book.variables.iter().zip(&values),
                players.len(),
            )?;
            let span = replacement.map_or(rule.value.span, |replacement| replacement.span);
            if rule.is_tally {
                let starts = tallies::starts(&value, rule.role == Role::Each);
                starts.map_err(|fault| place(fault.of_operand(0), span, &[(span, &value)]))?;
            } else if rule.role != Role::Param {
                scalars += shape::size(&value).map_err(|fault| {
                    place(fault.of_operand(0), span, &[(span, &value)]).or_hint(|| rolled_start(&value))
                })?;
                if scalars > limits::SIZE {
                    return Err(Fault::too_many("numbers in one position", "use shorter lists").into());
                }
            }
            evaluator.define(&rule.name, Binding::Value(value.clone()));
            values.push(value);
        }
        Ok(values)
    })
}

/// An `each` variable above is the list of everyone's, except to another, which sees its own seat's.
fn starting_value<'t>(
    evaluator: &mut Evaluator,
    rule: &VariableRule,
    replacement: Option<&Replacement>,
    above: impl Iterator<Item = (&'t VariableRule, &'t Value)>,
    players: usize,
) -> Evaluated<Value> {
    if let Some(Replacement { value, span, .. }) = replacement {
        return match value.as_list() {
            _ if rule.role != Role::Each => Ok(value.clone()),
            None => Ok(List::new(vec![value.clone(); players])?.into()),
            Some(list) if list.len() == players => Ok(value.clone()),
            Some(list) => {
                let message = format!(
                    "`{}` needs one value for each of {}, not {}",
                    rule.name.text,
                    words::count(players, "player"),
                    list.len()
                );
                Err(Diagnostic::new(Code::SetupInvalid, message)
                    .label(*span, this_is(value))
                    .with_help("give a list in seat order")
                    .into())
            }
        };
    }
    let (names, lists): (Vec<&Name>, Vec<Value>) = above
        .filter(|(rule, _)| rule.role == Role::Each)
        .map(|(rule, value)| (&rule.name, value.clone()))
        .unzip();
    let all = Record::new(names.iter().map(|name| name.text.clone()).collect(), lists.clone(), None)?;
    evaluator.scope.bind("all".into(), Binding::Value(Value::Record(all)), rule.name.span);
    if rule.role != Role::Each {
        return evaluator.evaluate(&rule.value);
    }
    let own = (0..players).map(|seat| {
        let outer = evaluator.scope.enter(false);
        evaluator.scope.bind("seat".into(), Binding::Value((seat + 1).into()), rule.name.span);
        for (name, list) in names.iter().zip(lists.iter().filter_map(Value::as_list)) {
            evaluator.define(name, Binding::Value(list.at(seat)));
        }
        let value = evaluator.evaluate(&rule.value);
        evaluator.scope.leave(outer);
        value
    });
    Ok(List::new(own.collect::<Result<_, _>>()?)?.into())
}

fn rolled_start(value: &Value) -> Option<String> {
    let first = value.as_list().and_then(|list| list.iter().next());
    matches!(first.as_ref().unwrap_or(value), Value::Dice(_))
        .then(|| "to start at random, begin at 0 and `roll` in `setup`; to name dice, use `param`".into())
}
