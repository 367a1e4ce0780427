//! Lowers calls, queries and indexing.

use std::sync::Arc;

use super::Lowering;
use super::bags::items_in;
use super::expression::Meaning;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::builtins::{Builtin, BuiltinEffect, Builtins, ResultKind, Run};
use crate::eval::call::too_deep;
use crate::eval::declaration::Declared;
use crate::eval::evaluator::Mode;
use crate::eval::failure::{Evaluated, MapError};
use crate::eval::hints::positions;
use crate::eval::members;
use crate::eval::scope::Closure;
use crate::eval::signature::arrange;
use crate::limits;
use crate::resolve::{self, RuleWord};
use crate::rules::ir::{Atom, Calculation, Reduction, ScalarType, Type};
use crate::span::Span;
use crate::syntax::tree::{Argument, ExprKind, Name, SuffixKind, Suffixed};
use crate::value::{Arguments, Fault, FaultKind, Value, advice};
use crate::words;

impl Lowering<'_> {
    pub(super) fn call(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Evaluated<Atom> {
        match self.meaning(name.span)? {
            Meaning::Word(RuleWord::Roll) => {
                let slots = arrange(name, &["dice", "count?"], arguments, span)?;
                let given = self.arguments(arguments)?;
                let [dice, count] = [0, 1].map(|parameter| slots[parameter].map(|at| &given[at]));
                let dice = dice.expect("the dice are required");
                self.code.site = span;
                if count.is_none()
                    && let Some(face) = self.roll_loaded(&arguments[0].value, dice, span)?
                {
                    return Ok(face);
                }
                match count.and_then(|count| self.roll_into_bag(dice, count)) {
                    Some(faces) => Ok(faces),
                    None => self.at(span, |code| code.roll(dice, count)),
                }
            }
            Meaning::Word(RuleWord::Draw) => self.draw(name, arguments, span),
            Meaning::Word(_) => Err(self.lone_word(&name.text, span).into()),
            Meaning::Value(value) => {
                Err(self.builtins.not_a_function(name, &value.sample().unwrap_or(0i64.into())).into())
            }
            Meaning::Let => unreachable!("a `let` is written out before it is taken for a call"),
            Meaning::Function(closure) => self.inline(closure, name, arguments, span),
            Meaning::Builtin(builtin) => {
                self.builtin(builtin, name, None, arguments, span).map_error(|error| {
                    match (arguments, builtin.parameters) {
                        ([only], ["list" | "numbers…", ..]) => {
                            error.or_hint(|| self.own_value_hint(&only.value))
                        }
                        _ => error,
                    }
                })
            }
        }
    }

    pub(super) fn arguments(&mut self, arguments: &[Argument]) -> Evaluated<Vec<Atom>> {
        self.values(arguments.iter().map(|argument| &argument.value))
    }

    fn inline(
        &mut self,
        closure: Arc<Closure>,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Evaluated<Atom> {
        let function = closure.function.clone();
        let slots = function.arrange(name, arguments, span)?;
        let given = self.arguments(arguments)?;
        if self.inlined.len() >= limits::NESTING {
            return Err(too_deep(span).into());
        }
        let values = slots.into_iter().flatten().map(|at| given[at].clone());
        let own = function.parameters.iter().map(|parameter| parameter.span).zip(values).collect();
        let outer = std::mem::replace(&mut self.locals, own);
        self.inlined.push(closure);
        let outcome = self.value(&function.body);
        self.inlined.pop();
        self.locals = outer;
        outcome.map_error(|error| error.via(span, format!("in this call of `{}`", name.text)))
    }

    /// The `receiver` of a query is a constant.
    fn builtin(
        &mut self,
        builtin: &'static Builtin,
        name: &Name,
        receiver: Option<Atom>,
        arguments: &[Argument],
        span: Span,
    ) -> Evaluated<Atom> {
        if builtin.effect() != BuiltinEffect::Pure {
            return self.at(span, |_| Err(not_for_rules(builtin.name)));
        }
        let slots = builtin.arrange(name, arguments, span)?;
        let given = match (arguments, reduction(builtin.name).filter(|_| receiver.is_none())) {
            ([only], Some((reduction, scalar))) if let ExprKind::Comprehension(list) = &only.value.kind => {
                let items = self.comprehension(list, builtin.name == "length")?;
                if items.are_all(scalar) {
                    return Ok(self.reduce(reduction, Type::Scalar(scalar), items, span));
                }
                vec![self.list_of(items, only.value.span)?]
            }
            ([only], _) if builtin.name == "bag" && slots[0].is_some() => {
                vec![self.in_any_order(&only.value)?]
            }
            _ => self.arguments(arguments)?,
        };
        let is_constant = given.iter().all(Atom::is_constant);
        let mut items_of_result = None;
        if receiver.is_none() && !is_constant {
            let arranged: Vec<Option<&Atom>> = slots.iter().map(|slot| slot.map(|at| &given[at])).collect();
            if let Some(result) = self
                .intrinsic(builtin.name, &given, span)?
                .or_else(|| self.bag_intrinsic(builtin.name, &arranged))
            {
                return Ok(result);
            }
            items_of_result = (builtin.name == "bag").then(|| items_in(arranged[0]?)).flatten();
        }
        let asked = receiver.as_ref().or(slots.first().and_then(|first| given.get((*first)?)));
        let is_deferred = asked.and_then(Atom::as_constant).is_some_and(Value::is_deferred);
        if self.mode == Mode::Check && is_deferred && matches!(builtin.run, Run::Statistic { .. }) {
            // The missing constant might rule out the code that follows, so that is not checked.
            self.code.open.reachable &= !is_constant;
            self.needs_solving = true;
            return Ok(self.code.undefined());
        }
        let offset = usize::from(receiver.is_some());
        let slots: Vec<Option<usize>> =
            (0..offset).map(Some).chain(slots.into_iter().map(|slot| slot.map(|at| at + offset))).collect();
        let result =
            self.apply(span, receiver.into_iter().chain(given).collect(), move |values, budget| {
                run(builtin, slots.iter().map(|slot| slot.map(|at| values[at].clone())), budget)
            })?;
        if let Some(items) = items_of_result {
            return Ok(self.code.assume(Type::Bag(items), result));
        }
        let scalar = match builtin.result().filter(|_| !result.is_constant()) {
            Some(ResultKind::Whole) => ScalarType::Whole,
            Some(ResultKind::Truth) => ScalarType::Truth,
            None => return Ok(result),
        };
        self.at(span, |code| code.need(scalar, &result, "a result"))
    }

    /// A call of a built-in function as typed instructions, if the types of its arguments allow that.
    fn intrinsic(&mut self, function: &str, given: &[Atom], span: Span) -> Evaluated<Option<Atom>> {
        self.code.site = span;
        Ok(match (function, given, given[0].length()) {
            ("min" | "max", ..) => {
                let calculation = if function == "min" { Calculation::Min } else { Calculation::Max };
                let numbers = if let [list] = given { list.items().collect() } else { given.to_vec() };
                numbers.split_first().filter(|_| numbers.iter().all(Atom::is_whole)).and_then(
                    |(first, rest)| {
                        rest.iter().try_fold(first.clone(), |best, next| {
                            self.code.calculate(calculation, &best, next)
                        })
                    },
                )
            }
            ("abs", [number], _) => self
                .code
                .calculate(Calculation::Subtract, &0.into(), number)
                .and_then(|negated| self.code.calculate(Calculation::Max, number, &negated)),
            ("floor" | "ceil" | "round", [number], _) if number.is_whole() => Some(number.clone()),
            ("reverse", [list], Some(_)) => Some(Atom::List(list.items().rev().collect())),
            ("length", [_], Some(length)) => Some((length as i64).into()),
            (_, [list], Some(_)) if let Some((reduction, scalar)) = reduction(function) => {
                let items = self.items_of(list, span)?;
                items.are_all(scalar).then(|| self.reduce(reduction, Type::Scalar(scalar), items, span))
            }
            _ => None,
        })
    }

    pub(super) fn suffixed(&mut self, suffixed: &Suffixed) -> Evaluated<Atom> {
        let Suffixed { receiver, suffixes } = suffixed;
        let (mut value, suffixes) = match self.of_seat(suffixed)? {
            Some((value, None, _)) => (value, &suffixes[1..]),
            Some((list, Some(seat), _)) => {
                (self.at(receiver.span, |code| code.index(&list, &seat))?, &suffixes[1..])
            }
            None => (self.value(receiver)?, &suffixes[..]),
        };
        for suffix in suffixes {
            value = match &suffix.kind {
                SuffixKind::Index(expr) => {
                    let position = self.value(expr)?;
                    let list =
                        Span::new(suffix.span.source, receiver.span.range().start..suffix.span.range().start);
                    self.at(receiver.span.to(suffix.span), |code| code.index(&value, &position)).map_error(
                        |error| {
                            error.or_hint(|| {
                                self.own_value_hint(receiver)
                                    .or_else(|| positions::slice(&self.sources, list, expr))
                            })
                        },
                    )?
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

    fn query(&mut self, receiver: Atom, name: &Name, arguments: &[Argument], span: Span) -> Evaluated<Atom> {
        let known = receiver
            .as_constant()
            .filter(|value| members::own_part(value, &name.text, self.code.budget).is_none());
        if let Some(builtin) =
            known.and_then(|value| members::queries(value).find(|query| query.name == name.text))
        {
            return self.builtin(builtin, name, Some(receiver), arguments, span);
        }
        // The names in its argument are not resolved.
        if resolve::is_question(&name.text) && !arguments.is_empty() {
            return self.at(span, |_| Err(not_for_rules(&name.text)));
        }
        if let Some(named) = arguments.iter().find_map(|argument| argument.name.as_ref()) {
            let error =
                Diagnostic::new(Code::Arguments, "this query takes its arguments by position in a rule");
            return Err(error.label(named.span, "named here").with_help("leave the name out").into());
        }
        let operands = [receiver].into_iter().chain(self.arguments(arguments)?).collect();
        let (builtins, name) = (self.builtins, name.text.clone());
        self.apply(span, operands, move |values, budget| ask(builtins, &name, values, budget))
    }
}

/// The reduction that a built-in function is, on items of this type. `length` sums a 1 for each item.
fn reduction(function: &str) -> Option<(Reduction, ScalarType)> {
    match function {
        "sum" | "length" => Some((Reduction::Sum, ScalarType::Whole)),
        "any" => Some((Reduction::Any, ScalarType::Truth)),
        "every" => Some((Reduction::Every, ScalarType::Truth)),
        _ => None,
    }
}

fn run(
    builtin: &Builtin,
    values: impl Iterator<Item = Option<Value>>,
    budget: &Budget,
) -> Result<Value, Fault> {
    let values: smallvec::SmallVec<[Option<Value>; 4]> = values.collect();
    let result = builtin.apply(&Arguments { function: builtin.name, values: &values, budget });
    result.unwrap_or_else(|| Err(not_for_rules(builtin.name)))
}

/// A query of a value whose kind is known only in play. The receiver comes first among `values`.
fn ask(builtins: &Builtins, name: &str, values: &[Value], budget: &Budget) -> Result<Value, Fault> {
    let (own, given) = (members::own_part(&values[0], name, budget), values.len() - 1);
    let builtin = members::queries(&values[0]).find(|query| query.name == name).filter(|_| own.is_none());
    let parameters = builtin.map_or(&[][..], |builtin| builtin.parameters);
    let fits =
        given <= parameters.len() && parameters[given..].iter().all(|parameter| parameter.ends_with('?'));
    match (own, builtin) {
        (Some(own), _) if fits => own,
        (_, Some(builtin)) if fits => run(builtin, values.iter().cloned().map(Some), budget),
        (None, None) => {
            let (known, is_bag) = (members::names(&values[0]), matches!(values[0], Value::Bag(_)));
            let help = match words::nearest(name, known.iter().map(String::as_str)) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None if is_bag && name == "draw" => "`draw` is a function: write `draw(…)`".into(),
                None if is_bag && let Some(hint) = builtins.instead_of_query(name, "…", &[]) => hint,
                None if values[0].as_object::<Declared>().is_some_and(|game| game.has_let(name)) => {
                    format!("`{name}` is a `let` of the game: in a question about that, write just `{name}`")
                }
                None => builtins
                    .instead_of_query(name, "…", &known)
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

fn not_for_rules(name: &str) -> Fault {
    let message = format!(
        "rules cannot use `{name}`: they neither read files nor change, solve, simulate or play a game"
    );
    let mut help = String::from("work it out with `let` before the game, and use that name");
    if matches!(name, "winner" | "rolls" | "turns" | "final" | "after") {
        help += &format!("; to roll it, {}", advice::as_dice());
    }
    Fault::wrong_type(message, help)
}
