//! Looks names up, and calls functions.

use std::sync::Arc;

use arcstr::ArcStr;

use super::builtins::{Builtin, Builtins, Call, Expression, Run};
use super::declaration::Declared;
use super::evaluator::{CallFrame, Evaluator, Mode};
use super::failure::{Evaluated, Failure, MapError, NoValue, place, this_is};
use super::scope::{Binding, Closure, Scope};
use super::signature::Slots;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::resolve::{Visibility, call_symbol};
use crate::span::Span;
use crate::syntax::tree::{self, Argument, Expr, Name};
use crate::value::{Arguments, Value};

const RESOLVED: &str = "a statement with an unknown name is not evaluated";

pub(super) enum Callee {
    Own(Arc<Closure>),
    Builtin(&'static Builtin),
}

impl Evaluator<'_> {
    pub(super) fn local(&self, name: &str) -> Option<&Value> {
        self.locals[self.frame.base..].iter().rev().find(|(local, _)| local == name).map(|(_, value)| value)
    }

    pub(super) fn binding(&self, name: &str) -> Option<&Binding> {
        match &self.frame.closure {
            Some(closure) => closure.captured.get(name),
            None => self.scope.get(name),
        }
    }

    fn builtin(&self, name: &str) -> &'static Builtin {
        self.builtins.function(name).expect(RESOLVED)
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

    pub(super) fn call(&mut self, call: &tree::CallExpr, span: Span) -> Evaluated {
        let name = &call.name;
        match self.callee(name)? {
            Callee::Own(closure) => self.call_closure(closure, call, span),
            Callee::Builtin(builtin) => self.call_builtin(builtin, name, None, &call.arguments, span),
        }
    }

    /// The function that a call of `name` means here.
    pub(super) fn callee(&self, name: &Name) -> Evaluated<Callee> {
        let (mut local, mut binding) = (self.local(&name.text), self.binding(&name.text));
        if let (None, Some(Binding::Function(closure))) = (local, binding) {
            return Ok(Callee::Own(closure.clone()));
        }
        let builtin = self.builtins.function(&name.text);
        if builtin.is_some_and(|builtin| builtin.visibility() == Visibility::InCalls) {
            (local, binding) = (None, self.binding(&call_symbol(&name.text)));
        }
        match (local, binding) {
            (Some(value), _) | (None, Some(Binding::Value(value))) => {
                Err(self.builtins.not_a_function(name, value).into())
            }
            (None, Some(Binding::Function(closure))) => Ok(Callee::Own(closure.clone())),
            (None, Some(Binding::Unknown)) => Err(NoValue::Unknown),
            (None, None) => Ok(Callee::Builtin(builtin.expect(RESOLVED))),
        }
    }

    fn call_closure(&mut self, closure: Arc<Closure>, call: &tree::CallExpr, span: Span) -> Evaluated {
        let function = closure.function.clone();
        let slots = function.arrange(&call.name, &call.arguments, span)?;
        let mut values = Slots::new();
        self.bind(&slots, &call.arguments, &mut values, &mut Slots::new())?;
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
        let slots = builtin.arrange(name, arguments, span)?;
        if let (Run::Usage, Some(game)) = (&builtin.run, &receiver) {
            return if self.mode == Mode::Check { Err(NoValue::Unknown) } else { self.usage(game, span) };
        }
        let (mut values, mut exprs) = (Slots::new(), Slots::new());
        if receiver.is_some() {
            values.push(receiver);
            exprs.push(None);
        }
        match builtin.run {
            Run::Question { takes, .. } => {
                self.bind_question(takes, &slots, arguments, &mut values, &mut exprs)?
            }
            _ => self.bind(&slots, arguments, &mut values, &mut exprs)?,
        }
        if let (Run::Read(format), [Some(file)], [Some(written)]) = (&builtin.run, &values[..], &exprs[..]) {
            return self.read(*format, file, written.span);
        }
        let arguments = Arguments { function: builtin.name, values: &values, budget: self.budget() };
        let call = Call { arguments, exprs: &exprs, span, context: self.context };
        let is_checking = self.mode == Mode::Check;
        let outcome = match builtin.run {
            Run::Statistic { check, .. } if is_checking && call.arguments.value(0).is_deferred() => {
                check(&call.arguments).map_err(Failure::Fault)
            }
            Run::Solve { check, .. } if is_checking => check(&call),
            Run::Question { takes: Expression::Condition, .. } if is_checking => Ok(None),
            Run::Constant(constant) => Ok(Some(constant())),
            Run::Pure(run) | Run::Typed(_, run) | Run::Statistic { run, .. } => {
                run(&call.arguments).map(Some).map_err(Failure::Fault)
            }
            Run::Game(run) | Run::Solve { run, .. } | Run::Question { run, .. } => run(&call).map(Some),
            Run::Usage | Run::With | Run::Read(_) => unreachable!("these are answered above"),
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
                let mut error = place(fault.of_operand(0), span, blamed.as_slice());
                if let Some(receiver) = blamed.filter(|(span, _)| Some(*span) == receiver_span) {
                    error = self.with_pool_hint(error, receiver, name, span);
                }
                let of_dice = || {
                    let given = exprs
                        .iter()
                        .zip(&values)
                        .filter_map(|(expr, value)| Some(((*expr)?.span, value.as_ref()?)));
                    let whole = Some(span).filter(|_| receiver_span.is_none())?;
                    self.call_hint(builtin.name, whole, &given.collect::<Vec<_>>())
                };
                Err(error
                    .or_hint(|| {
                        of_dice().or_else(|| self.argument_hint(builtin.name, receiver_span, blamed?))
                    })
                    .into())
            }
        }
    }

    /// Evaluates the arguments as they are written, into a slot for each parameter after the receiver's, if any.
    fn bind<'t>(
        &mut self,
        slots: &[Option<usize>],
        arguments: &'t [Argument],
        values: &mut Slots<Value>,
        exprs: &mut Slots<&'t Expr>,
    ) -> Evaluated<()> {
        let offset = values.len();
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

pub(crate) fn not_a_value(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::Type, format!("`{name}` is a function, not a value"))
        .label(span, "not called")
        .with_help(format!("call it with its arguments in parentheses: `{name}(…)`"))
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
