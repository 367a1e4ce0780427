//! `expect` and `expect error`.

use super::evaluator::Evaluator;
use super::failure::Evaluated;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::number::{Estimate, Number, numerals};
use crate::span::Span;
use crate::syntax::tree::{Block, Expr, ExprKind, Operator, Quoted};
use crate::value::{Value, compare};
use crate::words;

/// The most characters of one side of a failed comparison.
const SIDE: usize = 200;

impl Evaluator<'_> {
    pub(super) fn expect(&mut self, condition: &Expr) -> Evaluated<()> {
        use Operator::{And, AtLeast, AtMost, Equal, Greater, In, Less, NotEqual};
        match &condition.kind {
            ExprKind::Chain(chain) if chain.links[0].0 == And => {
                return chain.operands().try_for_each(|part| self.expect(part));
            }
            ExprKind::Chain(chain) => {
                if let [(operator @ (Equal | NotEqual | Less | AtMost | Greater | AtLeast | In), second)] =
                    &*chain.links
                {
                    let sides = [self.evaluate(&chain.first)?, self.evaluate(second)?];
                    let holds =
                        self.binary(*operator, (chain.first.span, &sides[0]), (second.span, &sides[1]))?;
                    if matches!(holds, Value::Truth(true)) {
                        return Ok(());
                    }
                    let help =
                        (*operator == Equal).then(|| difference(&sides, None, self.budget())).flatten();
                    return Err(failed_comparison([chain.first.span, second.span], &sides, help).into());
                }
            }
            ExprKind::Close(close) => {
                let (holds, sides) = self.close(close)?;
                if holds {
                    return Ok(());
                }
                let tolerance = close.tolerance.as_ref().map(|expr| self.tolerance(expr)).transpose()?;
                let help = difference(&sides, Some(tolerance.as_ref()), self.budget());
                return Err(failed_comparison([close.left.span, close.right.span], &sides, help).into());
            }
            _ => {}
        }
        if self.condition(condition, "`expect`")? {
            return Ok(());
        }
        Err(Diagnostic::new(Code::ExpectFailed, "this expectation does not hold")
            .label(condition.span, "this is false")
            .with_help("`show` its parts to see why")
            .into())
    }

    pub(super) fn expect_error(&mut self, expected: &Quoted, body: &Block) -> Result<()> {
        let code = known_code(expected)?;
        let unmet = |what: String| {
            let message = format!("expected the error `{}`, but {what}", code.name());
            Diagnostic::new(Code::ExpectError, message).label(expected.span, "expected here")
        };
        match self.block(body, false, None) {
            Err(error) if error.is(code) && !error.ends_the_run() => Ok(()),
            Err(error) if error.ends_the_run() => Err(error),
            Err(error) => {
                let mut unmet = unmet(format!("got `{}`", error.code()));
                if let Some(label) = error.0.labels.first() {
                    unmet = unmet.label(label.span, error.message());
                }
                Err(unmet.with_help(format!(
                    "if that is the right error, write `expect error \"{}\"`",
                    error.code()
                )))
            }
            Ok(()) => Err(unmet("there was none".into())
                .with_help("the block ran to its end; make it ask the question that should fail")),
        }
    }
}

pub(super) fn known_code(code: &Quoted) -> Result<Code> {
    Code::named(&code.text).ok_or_else(|| {
        let names = || Code::ALL.iter().map(|code| code.name());
        let in_family = || names().find(|name| name.split("::").any(|part| part == code.text));
        let nearest = words::nearest(&code.text, names()).or_else(in_family);
        let help = match nearest {
            Some(nearest) => format!("did you mean `\"{nearest}\"`?"),
            None => "run the block by itself: its error starts with the code, such as `eval::type`".into(),
        };
        let message = format!("there is no error code `{}`", words::excerpt(&code.text));
        Diagnostic::new(Code::Value, message)
            .label(code.span, "unknown code")
            .with_help(help)
            .with_fix(code.span, nearest.map(|nearest| format!("\"{nearest}\"")))
    })
}

fn failed_comparison(spans: [Span; 2], sides: &[Value; 2], help: Option<String>) -> Diagnostic {
    Diagnostic::new(Code::ExpectFailed, "this expectation does not hold")
        .label(spans[0], format!("this is {}", side(&sides[0])))
        .label(spans[1], format!("this is {}", side(&sides[1])))
        .with_help(help.unwrap_or("change the game, or the value that you expect of it".into()))
}

/// One side of a failed comparison, with more digits than `show` gives, since the sides may differ only there.
fn side(value: &Value) -> String {
    match value {
        Value::Number(number @ Number::Approximate(_)) => numerals::significant(number, 12),
        _ => value.cut_to(SIDE),
    }
}

/// Says where two values differ, under `==` or, with `close`, under `~=` and its tolerance.
fn difference(sides: &[Value; 2], close: Option<Option<&Number>>, budget: &Budget) -> Option<String> {
    let differ = |a: &Value, b: &Value| match close {
        Some(tolerance) => compare::close(a, b, tolerance, budget)
            .or_else(|_| compare::equal(a, b, budget))
            .is_ok_and(|same| !same),
        None => compare::equal(a, b, budget).is_ok_and(|same| !same),
    };
    match sides {
        [Value::List(a), Value::List(b)] => {
            match a.iter().zip(b.iter()).enumerate().find(|(_, (a, b))| differ(a, b)) {
                Some((at, (a, b))) => {
                    Some(format!("they first differ at item {}: {} against {}", at + 1, side(&a), side(&b)))
                }
                None => {
                    Some(format!("the left has {}, the right {}", words::count(a.len(), "item"), b.len()))
                }
            }
        }
        [Value::Record(a), Value::Record(b)] => a.iter().find_map(|(field, mine)| {
            let theirs = b.get(field).filter(|theirs| differ(mine, theirs))?;
            Some(format!("they differ in `{field}`: {} against {}", side(mine), side(theirs)))
        }),
        [Value::Number(a), Value::Number(b)] if close.is_some() || !(a.is_whole() && b.is_whole()) => {
            let distance = numerals::significant(&a.subtract(b).ok()?.abs().ok()?, 3);
            let leeway = Estimate::leeway(a.margin(), b.margin());
            Some(if leeway > 0.0 && matches!(close, Some(None)) {
                let leeway = numerals::significant(&Number::Approximate(leeway), 3);
                format!(
                    "they are {distance} apart, but chance explains only {leeway}, which is four standard errors"
                )
            } else {
                format!("they are {distance} apart; `a ~= b within t` allows a distance of `t`")
            })
        }
        _ => None,
    }
}
