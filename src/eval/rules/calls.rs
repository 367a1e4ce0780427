//! Compiles calls, queries and indexing.

use std::sync::Arc;

use super::expression::Meaning;
use super::{Compiler, Local};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::builtins::{self, Builtin, Run};
use crate::eval::call::{arrange, not_a_function, too_deep};
use crate::eval::declaration::Declared;
use crate::eval::hints::foreign;
use crate::eval::scope::{Binding, Closure};
use crate::eval::{inspect, query};
use crate::games::rules::{Calculation, Kind, Operand};
use crate::limits;
use crate::span::Span;
use crate::syntax::tree::{Argument, Name, SuffixKind, Suffixed};
use crate::value::functions::Arguments;
use crate::value::{Fault, FaultKind, Value, advice};
use crate::words;

/// Built-ins that give a whole number or a truth whatever they are given.
const WHOLE: [&str; 4] = ["floor", "ceil", "length", "step"];
const TRUTH: [&str; 2] = ["any", "every"];

/// The queries that solve a game.
const SOLVING: [&str; 8] = ["winner", "rolls", "turns", "advice", "policy", "final", "after", "visits"];

impl Compiler<'_> {
    pub(super) fn call(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Result<Operand> {
        if name.text == "roll" && self.inlined.is_empty() {
            let slots = arrange(name, &["dice", "count?"], arguments, span)?;
            let given = self.values(arguments.iter().map(|argument| &argument.value))?;
            let [dice, count] = [0, 1].map(|parameter| slots[parameter].map(|at| &given[at]));
            return self.at(span, |code| code.roll(dice.expect("the dice are required"), count));
        }
        match self.meaning(&name.text) {
            Meaning::Operand(operand) => Err(not_a_function(name, &operand.sample().unwrap_or(0i64.into()))),
            Meaning::Outer(Binding::Function(closure)) => self.inline(closure, name, arguments, span),
            Meaning::Outer(_) => Err(Diagnostic::skipped()),
            Meaning::Builtin(builtin) => {
                self.builtin(builtin, name, None, arguments, span).map_err(|error| match arguments {
                    [only]
                        if builtin
                            .parameters
                            .first()
                            .is_some_and(|first| matches!(*first, "list" | "numbers…")) =>
                    {
                        error.or_hint(|| self.own_value_hint(&only.value))
                    }
                    _ => error,
                })
            }
            Meaning::Special => Err(self.lone_seat(&name.text, span)),
        }
    }

    fn inline(
        &mut self,
        closure: Arc<Closure>,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Operand> {
        let function = closure.function.clone();
        let parameters: Vec<&str> =
            function.parameters.iter().map(|parameter| parameter.text.as_str()).collect();
        let slots = arrange(name, &parameters, arguments, span)?;
        let given = self.values(arguments.iter().map(|argument| &argument.value))?;
        if self.inlined.len() >= limits::NESTING {
            return Err(too_deep(span));
        }
        let base = self.locals.len();
        let local = |(name, at): (&Name, usize)| Local {
            name: name.clone(),
            place: given[at].clone().into(),
            assignable: false,
        };
        self.locals.extend(function.parameters.iter().zip(slots.into_iter().flatten()).map(local));
        self.inlined.push((closure, base));
        let outcome = self.value(&function.body);
        self.inlined.pop();
        self.locals.truncate(base);
        outcome.map_err(|error| error.via(span, format!("in this call of `{}`", name.text)))
    }

    fn builtin(
        &mut self,
        builtin: &'static Builtin,
        name: &Name,
        receiver: Option<Operand>,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Operand> {
        if !matches!(builtin.run, Run::Pure(_) | Run::Typed(..) | Run::Statistic { .. } | Run::Constant(_)) {
            return Err(Diagnostic::from(out_of_bounds(builtin.name)).label(span, "in this rule"));
        }
        let slots = arrange(name, builtin.parameters, arguments, span)?;
        if let ([only], None) = (arguments, &receiver)
            && let Some(total) = self.tally_made(builtin.name, &only.value, span)?
        {
            return Ok(total);
        }
        let given = self.values(arguments.iter().map(|argument| &argument.value))?;
        if receiver.is_none()
            && given.iter().any(|operand| operand.as_constant().is_none())
            && let Some(quick) = self.in_registers(builtin.name, &given, span)?
        {
            return Ok(quick);
        }
        let offset = usize::from(receiver.is_some());
        let slots: Vec<Option<usize>> =
            (0..offset).map(Some).chain(slots.into_iter().map(|slot| slot.map(|at| at + offset))).collect();
        let result =
            self.apply(span, receiver.into_iter().chain(given).collect(), move |values, budget| {
                run(builtin, slots.iter().map(|slot| slot.map(|at| values[at].clone())), budget)
            })?;
        match result {
            Operand::Boxed(_) if WHOLE.contains(&builtin.name) => {
                self.at(span, |code| code.need(Kind::Whole, &result, "a result"))
            }
            Operand::Boxed(_) if TRUTH.contains(&builtin.name) => {
                self.at(span, |code| code.need(Kind::Truth, &result, "a result"))
            }
            _ => Ok(result),
        }
    }

    /// The functions that need no boxes on whole numbers and truths.
    fn in_registers(&mut self, function: &str, given: &[Operand], span: Span) -> Result<Option<Operand>> {
        self.code.site = span;
        let numbers: &[Operand] = if let [Operand::List(items)] = given {
            items
        } else if given.len() > 1 {
            given
        } else {
            &[]
        };
        let extreme = |this: &mut Self, which: Calculation| {
            let (first, rest) = numbers
                .split_first()
                .filter(|_| numbers.iter().all(|number| number.kind() == Some(Kind::Whole)))?;
            rest.iter().try_fold(first.clone(), |best, next| this.code.calculate(which, &best, next))
        };
        Ok(match (function, given) {
            ("min", _) => extreme(self, Calculation::Min),
            ("max", _) => extreme(self, Calculation::Max),
            ("abs", [number]) => self
                .code
                .calculate(Calculation::Subtract, &0.into(), number)
                .and_then(|negated| self.code.calculate(Calculation::Max, number, &negated)),
            ("floor" | "ceil" | "round", [whole @ Operand::Scalar(Kind::Whole, _)]) => Some(whole.clone()),
            ("reverse", [Operand::List(items)]) => Some(Operand::List(items.iter().rev().cloned().collect())),
            (_, [list]) => self.tally_list(function, list, span)?,
            _ => None,
        })
    }

    pub(super) fn suffixed(&mut self, suffixed: &Suffixed) -> Result<Operand> {
        let (mut value, suffixes) = match self.of_seat(suffixed)? {
            Some((whole, position, _)) => {
                let span = suffixed.receiver.span;
                (
                    position.map_or(Ok(whole.clone()), |position| {
                        self.at(span, |code| code.index(&whole, &position))
                    })?,
                    &suffixed.suffixes[1..],
                )
            }
            None => (self.value(&suffixed.receiver)?, &suffixed.suffixes[..]),
        };
        for suffix in suffixes {
            value = match &suffix.kind {
                SuffixKind::Index(position) => {
                    let position = self.value(position)?;
                    self.at(suffixed.receiver.span.to(suffix.span), |code| code.index(&value, &position))
                        .map_err(|error| error.or_hint(|| self.own_value_hint(&suffixed.receiver)))?
                }
                SuffixKind::Query(name, arguments) => self.query(
                    value,
                    name,
                    arguments.as_deref().unwrap_or_default(),
                    name.span.to(suffix.span),
                )?,
            };
        }
        Ok(value)
    }

    fn query(
        &mut self,
        receiver: Operand,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Operand> {
        let builtin = receiver
            .as_constant()
            .filter(|value| query::own_part(value, &name.text, self.code.budget).is_none());
        if let Some(builtin) =
            builtin.and_then(|value| builtins::queries(value).find(|query| query.name == name.text))
        {
            return self.builtin(builtin, name, Some(receiver), arguments, span);
        }
        if let Some(named) = arguments.iter().find_map(|argument| argument.name.as_ref()) {
            let error =
                Diagnostic::new(Code::Arguments, "this query takes its arguments by position in a rule");
            return Err(error.label(named.span, "named here").with_help("leave the name out"));
        }
        let operands = [receiver]
            .into_iter()
            .chain(self.values(arguments.iter().map(|argument| &argument.value))?)
            .collect();
        let name = name.text.clone();
        self.apply(span, operands, move |values, budget| ask(&name, values, budget))
    }
}

fn run(
    builtin: &Builtin,
    values: impl Iterator<Item = Option<Value>>,
    budget: &Budget,
) -> Result<Value, Fault> {
    let values: smallvec::SmallVec<[Option<Value>; 4]> = values.collect();
    let asks_a_game = || values.iter().flatten().any(|value| value.as_object::<Declared>().is_some());
    match builtin.run {
        _ if asks_a_game() && SOLVING.contains(&builtin.name) => Err(out_of_bounds(builtin.name)),
        Run::Pure(function) | Run::Typed(_, function) | Run::Statistic { run: function, .. } => {
            function(&Arguments { function: builtin.name, values: &values, budget })
        }
        Run::Constant(constant) => Ok(constant()),
        _ => Err(out_of_bounds(builtin.name)),
    }
}

/// A query of a value whose kind is known only in play. The receiver comes first among `values`.
fn ask(name: &str, values: &[Value], budget: &Budget) -> Result<Value, Fault> {
    let (own, given) = (query::own_part(&values[0], name, budget), values.len() - 1);
    let builtin = builtins::queries(&values[0]).find(|query| query.name == name).filter(|_| own.is_none());
    let parameters = builtin.map_or(&[][..], |builtin| builtin.parameters);
    let fits =
        given <= parameters.len() && parameters[given..].iter().all(|parameter| parameter.ends_with('?'));
    match (own, builtin) {
        (Some(own), _) if fits => own,
        (_, Some(builtin)) if fits => run(builtin, values.iter().cloned().map(Some), budget),
        (None, None) => {
            let known = inspect::queries(&values[0]);
            let help = match words::nearest(name, known.iter().map(String::as_str)) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => foreign::instead_of_query(name, "…", &known)
                    .unwrap_or_else(|| format!("it has {}", words::names(&known, "and"))),
            };
            Err(Fault::new(FaultKind::UnknownQuery, format!("{} has no query `{name}`", values[0].kind()))
                .with_help(help))
        }
        _ => {
            let fault = Fault::new(
                FaultKind::Arguments,
                format!("`{name}` cannot take {}", words::count(given, "argument")),
            );
            Err(fault.with_help(format!("ask it as `{}`", builtin.map_or(name.into(), Builtin::usage))))
        }
    }
}

fn out_of_bounds(name: &str) -> Fault {
    let message = format!(
        "rules cannot use `{name}`: they neither read files nor change, solve, simulate or play a game"
    );
    let mut help = String::from("work it out with `let` before the game, and use that name");
    if matches!(name, "winner" | "rolls" | "turns" | "final" | "after") {
        help += &format!("; to roll it, {}", advice::as_dice());
    }
    Fault::wrong_type(message, help)
}
