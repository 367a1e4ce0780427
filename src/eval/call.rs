//! Looks names up, matches arguments to parameters, and calls functions.

use std::sync::Arc;

use arcstr::ArcStr;
use smallvec::SmallVec;

use super::builtins::{self, Builtin, Builtins, Call, Run};
use super::declaration::Declared;
use super::evaluator::{CallFrame, Evaluator, Mode};
use super::expression::splits_thousands;
use super::failure::{Evaluated, Failure, MapError, NoValue, place, this_is};
use super::hints::foreign;
use super::scope::{Binding, Closure, Scope};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::span::Span;
use crate::syntax::tree::{self, Argument, Expr, Name};
use crate::value::Value;
use crate::value::functions::Arguments;
use crate::words;

/// The parameters of something that can be called.
struct Signature<'a, P> {
    name: &'a Name,
    /// A name that ends in `?` is optional.
    parameters: &'a [P],
    label: fn(&P) -> &str,
}

/// The arguments of a call, in the order of its parameters.
type Slots<T> = SmallVec<[Option<T>; 4]>;

impl Evaluator<'_> {
    fn local(&self, name: &str) -> Option<&Value> {
        self.locals[self.frame.base..].iter().rev().find(|(local, _)| local == name).map(|(_, value)| value)
    }

    fn binding(&self, name: &str) -> Option<&Binding> {
        match &self.frame.closure {
            Some(closure) => closure.captured.get(name),
            None => self.scope.get(name),
        }
    }

    fn builtin(&self, name: &str) -> &'static Builtin {
        self.builtins.function(name).expect("a statement with an unknown name is not evaluated")
    }

    pub(super) fn value_of(&mut self, name: &ArcStr, span: Span) -> Evaluated {
        if let Some(value) = self.local(name) {
            return Ok(value.clone());
        }
        match self.binding(name) {
            Some(Binding::Value(value)) => Ok(value.clone()),
            Some(Binding::Unknown) => Err(NoValue::Unknown),
            None if let Run::Constant(constant) = self.builtin(name).run => Ok(constant()),
            Some(Binding::Function(_)) | None => Err(not_a_value(name, span).into()),
        }
    }

    pub(super) fn call(&mut self, call: &tree::Call, span: Span) -> Evaluated {
        let name = &call.name;
        match (self.local(&name.text), self.binding(&name.text)) {
            (Some(value), _) | (None, Some(Binding::Value(value))) => {
                Err(self.builtins.not_a_function(name, value).into())
            }
            (None, Some(Binding::Function(closure))) => self.call_closure(closure.clone(), call, span),
            (None, Some(Binding::Unknown)) => Err(NoValue::Unknown),
            (None, None) => self.call_builtin(self.builtin(&name.text), name, None, &call.arguments, span),
        }
    }

    fn call_closure(&mut self, closure: Arc<Closure>, call: &tree::Call, span: Span) -> Evaluated {
        let function = closure.function.clone();
        let signature =
            Signature { name: &call.name, parameters: &function.parameters, label: |name| &name.text };
        let mut values = Slots::new();
        self.bind(&signature, &call.arguments, span, &mut values, &mut Slots::new())?;
        if self.frame.depth >= limits::NESTING {
            return Err(too_deep(span).into());
        }
        let inner =
            CallFrame { closure: Some(closure), base: self.locals.len(), depth: self.frame.depth + 1 };
        let names = function.parameters.iter().map(|parameter| parameter.text.clone());
        self.locals.extend(names.zip(values.into_iter().flatten()));
        let outer = std::mem::replace(&mut self.frame, inner);
        let outcome = self.evaluate(&function.body);
        self.locals.truncate(std::mem::replace(&mut self.frame, outer).base);
        outcome.map_error(|error| error.via(span, format!("in this call of `{}`", call.name.text)))
    }

    /// Calls a built-in function, or a query if there is a `receiver`.
    pub(super) fn call_builtin(
        &mut self,
        builtin: &Builtin,
        name: &Name,
        receiver: Option<(Span, Value)>,
        arguments: &[Argument],
        span: Span,
    ) -> Evaluated {
        let (receiver_span, receiver) = receiver.unzip();
        if let (Run::With, Some(game)) = (&builtin.run, &receiver) {
            return self.with(game, arguments, span);
        }
        let signature = Signature { name, parameters: builtin.parameters, label: |name| name };
        let (mut values, mut exprs) = (Slots::new(), Slots::new());
        if receiver.is_some() {
            values.push(receiver);
            exprs.push(None);
        }
        self.bind(&signature, arguments, span, &mut values, &mut exprs)?;
        if let (Run::Read, [Some(file)], [Some(written)]) = (&builtin.run, &values[..], &exprs[..]) {
            return self.read(file, written.span);
        }
        let arguments = Arguments { function: builtin.name, values: &values, budget: self.budget() };
        let call = Call { arguments, exprs: &exprs, span, context: self.context };
        let is_checking = self.mode == Mode::Check;
        let outcome = match builtin.run {
            Run::Statistic { check, .. } if is_checking && call.arguments.distribution().is_deferred() => {
                check(&call.arguments).map_err(Failure::Fault)
            }
            Run::Solve { check, .. } if is_checking => check(&call),
            Run::Constant(constant) => Ok(Some(constant())),
            Run::Pure(run) | Run::Typed(_, run) | Run::Statistic { run, .. } => {
                run(&call.arguments).map(Some).map_err(Failure::Fault)
            }
            Run::Game(run) | Run::Solve { run, .. } => run(&call).map(Some),
            Run::With | Run::Read => unreachable!("these are answered above"),
        };
        match outcome {
            Ok(Some(value)) => Ok(value.written_at(span)),
            Ok(None) => Err(NoValue::Unknown),
            Err(Failure::Placed(error)) => Err(error.or_at(span).into()),
            Err(Failure::Fault(fault)) => {
                let blamed = fault.0.operand.and_then(|at| {
                    let span = exprs.get(at)?.map(|expr| expr.span).or(receiver_span)?;
                    Some((span, values[at].as_ref()?))
                });
                let error = place(fault.of_operand(0), span, blamed.as_slice());
                Err(error.or_hint(|| self.argument_hint(builtin.name, receiver_span, blamed?)).into())
            }
        }
    }

    /// Adds a slot for each parameter to `values` and `exprs`, after the receiver's if there is one.
    fn bind<'t, P>(
        &mut self,
        signature: &Signature<P>,
        arguments: &'t [Argument],
        span: Span,
        values: &mut Slots<Value>,
        exprs: &mut Slots<&'t Expr>,
    ) -> Evaluated<()> {
        let (offset, slots) = (values.len(), signature.arrange(arguments, span)?);
        values.resize(offset + slots.len(), None);
        exprs.extend(slots.iter().map(|slot| slot.map(|at| &arguments[at].value)));
        for (at, argument) in arguments.iter().enumerate() {
            let slot = if argument.name.is_none() {
                Some(at)
            } else {
                slots.iter().position(|slot| *slot == Some(at))
            };
            values[offset + slot.expect("each argument has a parameter")] =
                Some(self.evaluate(&argument.value)?);
        }
        Ok(())
    }

    /// Runs `work` with the names of `scope` alone.
    pub fn in_scope<T>(&mut self, scope: Scope, work: impl FnOnce(&mut Self) -> T) -> T {
        let inner = CallFrame { closure: None, base: self.locals.len(), depth: self.frame.depth };
        let (scope, frame) =
            (std::mem::replace(self.scope, scope), std::mem::replace(&mut self.frame, inner));
        let outcome = work(self);
        (*self.scope, self.frame) = (scope, frame);
        outcome
    }
}

/// For each of the `parameters` of `name`, the index of its argument.
pub(crate) fn arrange(
    name: &Name,
    parameters: &[&str],
    arguments: &[Argument],
    span: Span,
) -> Result<Slots<usize>> {
    Signature { name, parameters, label: |name| name }.arrange(arguments, span)
}

/// `simulate(10,000)` must not pass for two arguments.
#[cold]
fn thousands(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Arguments, "a comma separates arguments, not thousands")
        .label(span, "these are two numbers")
        .with_help("group digits with `_`, as in `10_000`")
}

pub(crate) fn not_a_value(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::Type, format!("`{name}` is a function, not a value"))
        .label(span, "not called")
        .with_help(format!("call it with its arguments in parentheses: `{name}(…)`"))
}

// SHIM
pub(crate) fn not_a_function(name: &Name, value: &Value) -> Diagnostic {
    crate::library::LIBRARY.builtins.not_a_function(name, value)
}

impl Builtins {
    /// For a call of `name`, which stands for `value`.
    pub fn not_a_function(&self, name: &Name, value: &Value) -> Diagnostic {
        let help = match value {
            _ if self.function(&name.text).is_some() => {
                "this name hides the built-in function; rename the value".into()
            }
            Value::List(_) => format!("take an item with square brackets: `{}[1]`", name.text),
            _ if value.as_object::<Declared>().is_some() => {
                format!("change its settings with `{}.with(…)`", name.text)
            }
            _ => format!("to multiply, write `{} * (…)`", name.text),
        };
        let message = format!("`{}` is {}, not a function", name.text, value.kind());
        Diagnostic::new(Code::Type, message).label(name.span, this_is(value)).with_help(help)
    }
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(Code::LimitNesting, "functions cannot call each other more than 100 levels deep")
        .label(span, "this would be level 101")
        .with_help("name a result on the way with `let`, and go on from that")
}

impl<P> Signature<'_, P> {
    #[inline]
    fn arrange(&self, arguments: &[Argument], span: Span) -> Result<Slots<usize>> {
        let count = if self.takes_several() { arguments.len().max(1) } else { self.parameters.len() };
        let mut slots = Slots::from_elem(None, count);
        for (position, argument) in arguments.iter().enumerate() {
            if position > 0 && splits_thousands(&arguments[position - 1].value, &argument.value) {
                return Err(thousands(arguments[position - 1].value.span.to(argument.value.span)));
            }
            let slot = self.slot(position, argument)?;
            if let Some(earlier) = slots[slot].replace(position) {
                let error = self.error(format!("`{}` is given twice", self.bare(slot)));
                return Err(error
                    .label(argument.value.span, "again")
                    .label(arguments[earlier].value.span, "first"));
            }
        }
        match (0..self.parameters.len()).find(|at| slots[*at].is_none() && self.requires(*at)) {
            Some(missing) => {
                let problem = format!("`{}` needs an argument for `{}`", self.name.text, self.bare(missing));
                Err(self.error(problem).label(span, "an argument is missing"))
            }
            None => Ok(slots),
        }
    }

    fn written(&self, index: usize) -> &str {
        (self.label)(&self.parameters[index])
    }

    fn bare(&self, index: usize) -> &str {
        builtins::bare_parameter(self.written(index))
    }

    fn requires(&self, index: usize) -> bool {
        !self.written(index).ends_with('?')
    }

    fn takes_several(&self) -> bool {
        self.parameters.len() == 1 && self.written(0).ends_with('…')
    }

    fn slot(&self, position: usize, argument: &Argument) -> Result<usize> {
        let (function, count) = (&self.name.text, self.parameters.len());
        match &argument.name {
            None if position < count || self.takes_several() => Ok(position),
            None => {
                let most = if count == 0 {
                    "no arguments".into()
                } else {
                    format!("only {}", words::count(count, "argument"))
                };
                let error = self
                    .error(format!("`{function}` takes {most}"))
                    .label(argument.value.span, "one too many");
                Err(match (count > 0).then(|| self.bare(0)) {
                    Some("list" | "shells" | "faces") if count == 1 || function == "die" => {
                        error.with_help(format!("put the items in brackets, as in `{function}([1, 2, 3])`"))
                    }
                    Some("x") if function == "chance" => {
                        error.with_help(foreign::several_outcomes("2d6", "[7, 11]"))
                    }
                    _ => error,
                })
            }
            Some(name) => {
                (0..count).find(|at| self.bare(*at) == name.text && !self.takes_several()).ok_or_else(|| {
                    let nearest = words::nearest(&name.text, (0..count).map(|at| self.bare(at)));
                    let label = nearest
                        .map_or("unknown argument".into(), |nearest| format!("did you mean `{nearest}`?"));
                    self.error(format!("`{function}` has no argument called `{}`", name.text))
                        .label(name.span, label)
                })
            }
        }
    }

    fn error(&self, message: String) -> Diagnostic {
        let usage = builtins::usage(&self.name.text, (0..self.parameters.len()).map(|at| self.written(at)));
        let optional = (0..self.parameters.len()).filter(|at| !self.requires(*at)).map(|at| self.bare(at));
        let help = match words::names(optional.clone(), "and") {
            _ if optional.count() == 0 => format!("call it as `{usage}`"),
            optional => format!("call it as `{usage}`; {optional} may be left out"),
        };
        Diagnostic::new(Code::Arguments, message).with_help(help)
    }
}
