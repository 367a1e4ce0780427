//! Matches the arguments of a call to the parameters of its function.

use smallvec::SmallVec;

use super::builtins::{self, Builtin};
use super::expression::splits_thousands;
use super::hints::foreign;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::span::Span;
use crate::syntax::tree::{Argument, ExprKind, FunctionDefinition, Name};
use crate::words;

/// The parameters of something that can be called.
struct Signature<'a, P> {
    name: &'a Name,
    /// Written as those of a built-in are.
    parameters: &'a [P],
    label: fn(&P) -> &str,
    /// That of a built-in; otherwise empty.
    example: &'a str,
}

/// Something for each parameter of a call, in their order.
pub(crate) type Slots<T> = SmallVec<[Option<T>; 4]>;

/// For each of the `parameters` of `name`, the index of its argument.
pub(crate) fn arrange(
    name: &Name,
    parameters: &[&str],
    arguments: &[Argument],
    span: Span,
) -> Result<Slots<usize>> {
    Signature { name, parameters, label: |name| name, example: "" }.arrange(arguments, span)
}

impl FunctionDefinition {
    /// For each parameter, the index of its argument. `name` is where the call names it.
    pub(crate) fn arrange(&self, name: &Name, arguments: &[Argument], span: Span) -> Result<Slots<usize>> {
        Signature { name, parameters: &self.parameters, label: |name| &name.text, example: "" }
            .arrange(arguments, span)
    }
}

impl Builtin {
    /// For each parameter, the index of its argument. `name` is where the call names it.
    pub fn arrange(&self, name: &Name, arguments: &[Argument], span: Span) -> Result<Slots<usize>> {
        Signature { name, parameters: self.parameters, label: |name| name, example: self.example }
            .arrange(arguments, span)
    }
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
        !self.written(index).ends_with(['?', ':'])
    }

    fn takes_several(&self) -> bool {
        self.parameters.len() == 1 && self.written(0).ends_with('…')
    }

    fn slot(&self, position: usize, argument: &Argument) -> Result<usize> {
        let (function, count) = (&self.name.text, self.parameters.len());
        match &argument.name {
            None if position < count && !self.written(position).ends_with(':') => Ok(position),
            None if self.takes_several() => Ok(position),
            None => {
                let by_name = if position < count { " without a name" } else { "" };
                let count = position;
                let most = if count == 0 {
                    "no arguments".into()
                } else {
                    format!("only {}", words::count(count, "argument"))
                };
                let error = self
                    .error(format!("`{function}` takes {most}{by_name}"))
                    .label(argument.value.span, "one too many");
                Err(match (count > 0).then(|| self.bare(0)) {
                    _ if function == "sort"
                        && let ExprKind::Text(field) = &argument.value.kind =>
                    {
                        error.with_help(format!("write `by: \"{}\"`", words::excerpt(field)))
                    }
                    Some(first)
                        if (first == "list" && count == 1)
                            || self.example.contains(&format!("{function}([")) =>
                    {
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
                        .with_fix(name.span, nearest)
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

/// The error for a comma that groups thousands: `simulate(10,000)` must not pass for two arguments.
#[cold]
fn thousands(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Arguments, "a comma separates arguments, not thousands")
        .label(span, "these are two numbers")
        .with_help("group digits with `_`, as in `10_000`")
}
