//! Compiles the ways to name a seat: `next.score`, `previous.score`, `player(n).score` and `all.score`.

use super::Compiler;
use super::expression::Meaning;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::call::arrange;
use crate::games::rules::{Kind, Label, Operand};
use crate::span::Span;
use crate::syntax::tree::{Expr, ExprKind, Name, Operator, Suffix, SuffixKind, Suffixed};
use crate::value::{Fault, List, Value};
use crate::words;

impl Compiler<'_> {
    pub(super) fn next_seat(&self) -> usize {
        (self.seat + 1) % self.players()
    }

    pub(super) fn previous_seat(&self) -> usize {
        (self.seat + self.players() - 1) % self.players()
    }

    /// What a variable, a parameter, `seat` or `players` is to the player in `seat`.
    pub(super) fn seen_from(&self, seat: usize, name: &str) -> Option<Operand> {
        if let Some(variable) = self.variables.iter().find(|variable| variable.name == name) {
            return Some(if variable.each { variable.shape.item(seat) } else { variable.shape.clone() });
        }
        Some(Operand::Constant(match name {
            "seat" => (seat + 1).into(),
            "players" => {
                List::new(self.design.players.iter().cloned().map(Value::text).collect()).ok()?.into()
            }
            _ => self.design.parameters.iter().find(|(parameter, _)| parameter == name)?.1.clone(),
        }))
    }

    /// If `suffixed` starts with a seat and a variable: that variable, or the list of everyone's with the
    /// position in it; and the variable's name.
    pub(super) fn of_seat<'t>(
        &mut self,
        suffixed: &'t Suffixed,
    ) -> Result<Option<(Operand, Option<Operand>, &'t Name)>> {
        let (receiver, span) = (&suffixed.receiver, suffixed.receiver.span);
        let word = match &receiver.kind {
            ExprKind::Name(word) if word != "player" => word,
            ExprKind::Call(call) if call.name.text == "player" => &call.name.text,
            _ => return Ok(None),
        };
        let (Meaning::Special, SuffixKind::Query(name, None)) =
            (self.meaning(word), &suffixed.suffixes[0].kind)
        else {
            return Ok(None);
        };
        let seen = |this: &Self, seat: usize| {
            this.seen_from(seat, &name.text).ok_or_else(|| this.no_such_variable(name))
        };
        let everyones = |this: &mut Self| match this
            .variables
            .iter()
            .find(|variable| variable.each && variable.name == name.text)
        {
            Some(variable) => Ok(variable.shape.clone()),
            None => {
                let items = (0..this.players()).map(|seat| seen(this, seat)).collect::<Result<_>>()?;
                this.at(span, |_| Operand::list(items))
            }
        };
        Ok(Some(match (word.as_str(), &receiver.kind) {
            ("next", _) => (seen(self, self.next_seat())?, None, name),
            ("previous", _) => (seen(self, self.previous_seat())?, None, name),
            ("all", _) => (everyones(self)?, None, name),
            (_, ExprKind::Call(call)) => {
                let number = call.with_arguments(|arguments| {
                    arrange(&call.name, &["seat"], arguments, span)?;
                    self.seat_number(&arguments[0].value)
                })?;
                (everyones(self)?, Some(number), name)
            }
            _ => return Ok(None),
        }))
    }

    /// The value of `expr`, checked to be from 1 to the number of players.
    pub(super) fn seat_number(&mut self, expr: &Expr) -> Result<Operand> {
        let (value, players, mut seated) = (self.value(expr)?, self.players(), Label::default());
        let number = self
            .at(expr.span, |code| code.need(Kind::Whole, &value, "a seat"))
            .map_err(|error| error.or_hint(|| self.seat_hint(&value)))?;
        let seats = self.at(expr.span, |_| Ok(Operand::Constant(List::range(1, players as i64)?.into())))?;
        self.compare(Operator::In, [number.clone(), seats], expr.span, true, &mut seated)?;
        if self.code.reachable {
            self.apply(expr.span, vec![number.clone()], move |values, _| {
                let help = format!("the seats are numbered from 1 to {players}; to go round the table, write `(n - 1) mod {players} + 1`");
                Err(Fault::bad_value(format!("there is no seat {}", values[0].brief()), help))
            })?;
        }
        self.code.place(seated);
        Ok(number)
    }

    fn seat_hint(&self, given: &Operand) -> Option<String> {
        let name = given.as_constant().and_then(Value::as_text);
        Some(match self.design.players.iter().position(|player| Some(player) == name) {
            Some(seat) => format!(
                "rules know the players by their seats: write `{}` for {}",
                seat + 1,
                words::excerpt(name?)
            ),
            None => format!(
                "give a number from 1 to {}, or `seat`, `next.seat` or `previous.seat`",
                self.players()
            ),
        })
    }

    /// For an `each` variable that is taken for the list of everyone's.
    pub(super) fn own_value_hint(&self, expr: &Expr) -> Option<String> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        let variable = self.variables.iter().find(|variable| variable.each && variable.name == *name)?;
        (self.inlined.is_empty() && variable.shape.item(0).length().is_none()).then(|| {
            format!("`{name}` is the mover's own; that of seat 1 is `player(1).{name}`, and the list of everyone's `all.{name}`")
        })
    }

    /// For `all.score = 0`, and for `p.score = value` with a local `p`.
    pub(super) fn everyones_hint(&self, target: &Suffixed, value: &Expr) -> Option<String> {
        let (ExprKind::Name(whose), [Suffix { kind: SuffixKind::Query(name, None), .. }]) =
            (&target.receiver.kind, &target.suffixes[..])
        else {
            return None;
        };
        self.variables.iter().find(|variable| variable.each && variable.name == name.text)?;
        let is_local = self.locals.iter().any(|local| local.name.text == *whose);
        (is_local || whose == "all" && matches!(value.kind, ExprKind::Integer(_) | ExprKind::Truth(_))).then(
            || {
                format!(
                    "go through the seats, as in `for n in 1..length(players) {{ player(n).{} = … }}`",
                    name.text
                )
            },
        )
    }

    fn no_such_variable(&self, name: &Name) -> Diagnostic {
        let known =
            self.variables.iter().filter(|variable| variable.each).map(|variable| variable.name.as_str());
        let help = match words::nearest(&name.text, known) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("declare it for every player: `each {} = 0`", name.text),
        };
        Diagnostic::new(Code::UnknownName, format!("the players have no variable `{}`", name.text))
            .label(name.span, "unknown variable")
            .with_help(help)
    }

    /// The error for `next` and its like without a variable.
    pub(super) fn lone_seat(&self, word: &str, span: Span) -> Diagnostic {
        let variable =
            self.variables.iter().find(|variable| variable.each).map_or("score", |variable| &variable.name);
        let help = match word {
            "roll" => "give it dice: `roll(d6)`".into(),
            "player" => format!(
                "name a seat and a variable, as in `player(1).{variable}`; the mover's number is `seat`"
            ),
            _ => {
                format!("name a variable after it, as in `{word}.{variable}`, or its number as `{word}.seat`")
            }
        };
        Diagnostic::new(Code::Type, format!("`{word}` is not a value by itself"))
            .label(span, "in this rule")
            .with_help(help)
    }
}
