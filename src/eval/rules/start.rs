//! Works out the parameters and the starting values of a `game`, and gives the variables their registers.

use arcstr::ArcStr;
use foldhash::HashMap;

use super::Design;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::declaration::Replacement;
use crate::eval::failure::{place, this_is};
use crate::eval::scope::Binding;
use crate::eval::{Evaluator, Scope};
use crate::games::rules::{Variable, shape};
use crate::limits;
use crate::syntax::tree::{Name, Role, Rulebook, VariableRule};
use crate::value::{Fault, List, Record, Value};
use crate::words;

impl Evaluator<'_> {
    /// The value of each parameter and variable of `book`; for an `each` variable, a list in seat order.
    pub(crate) fn starting_values(
        &mut self,
        book: &Rulebook,
        outer: &HashMap<ArcStr, Binding>,
        replaced: &[Replacement],
        players: &List,
    ) -> Result<Vec<Value>> {
        let mut scope = Scope::default();
        outer.iter().for_each(|(name, binding)| scope.bind(name.clone(), binding.clone(), book.name.span));
        scope.bind("players".into(), Binding::Value(players.clone().into()), book.name.span);
        self.in_scope(scope, |this| {
            let (mut values, mut registers) = (vec![], 0);
            for rule in &book.variables {
                let replacement = replaced.iter().find(|replacement| replacement.name.text == rule.name.text);
                let value = this.starting_value(
                    rule,
                    replacement,
                    book.variables.iter().zip(&values),
                    players.len(),
                )?;
                if rule.role != Role::Param {
                    let span = replacement.map_or(rule.value.span, |replacement| replacement.span);
                    registers += shape::size(&value).map_err(|fault| {
                        place(fault.of_operand(0), span, &[(span, &value)]).or_hint(|| rolled_start(&value))
                    })?;
                    if registers > limits::SIZE {
                        return Err(Fault::too_many("numbers in one position", "use shorter lists").into());
                    }
                }
                this.define(&rule.name, Binding::Value(value.clone()));
                values.push(value);
            }
            Ok(values)
        })
    }

    /// An `each` variable above is the list of everyone's, except to another, which sees its own seat's.
    fn starting_value<'t>(
        &mut self,
        rule: &VariableRule,
        replacement: Option<&Replacement>,
        above: impl Iterator<Item = (&'t VariableRule, &'t Value)>,
        players: usize,
    ) -> Result<Value> {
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
                        .with_help("give a list in seat order"))
                }
            };
        }
        let (names, lists): (Vec<&Name>, Vec<Value>) = above
            .filter(|(rule, _)| rule.role == Role::Each)
            .map(|(rule, value)| (&rule.name, value.clone()))
            .unzip();
        let all = Record::new(names.iter().map(|name| name.text.clone()).collect(), lists.clone(), None)?;
        self.scope.bind("all".into(), Binding::Value(Value::Record(all)), rule.name.span);
        if rule.role != Role::Each {
            return Ok(self.evaluate(&rule.value)?);
        }
        let own = (0..players).map(|seat| {
            let outer = self.scope.enter(false);
            self.scope.bind("seat".into(), Binding::Value((seat + 1).into()), rule.name.span);
            for (name, list) in names.iter().zip(lists.iter().filter_map(Value::as_list)) {
                self.define(name, Binding::Value(list.at(seat)));
            }
            let value = self.evaluate(&rule.value);
            self.scope.leave(outer);
            value
        });
        Ok(List::new(own.collect::<Result<_, _>>()?)?.into())
    }
}

fn rolled_start(value: &Value) -> Option<String> {
    let first = value.as_list().and_then(|list| list.iter().next());
    matches!(first.as_ref().unwrap_or(value), Value::Dice(_)).then(|| {
        "to start at random, begin at 0 and `roll` in a first move; to name dice, use `param`".into()
    })
}

/// The variables, and how many registers they take together with the mover.
pub(super) fn lay_out(design: &Design) -> (Vec<Variable>, usize) {
    let mut next = 1;
    let rules = design.book.variables.iter().filter(|rule| rule.role != Role::Param);
    let variable = |(rule, value): (&VariableRule, &Value)| Variable {
        name: rule.name.text.clone(),
        site: rule.name.span,
        each: rule.role == Role::Each,
        shape: shape::lay_out(value, &mut next),
    };
    (rules.zip(design.starting_values).map(variable).collect(), next as usize)
}
