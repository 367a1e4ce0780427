//! Lowers the ways to name a seat: `next.score`, `previous.score`, `player(n).score` and `all.score`.

use super::Lowering;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::failure::{Evaluated, MapError};
use crate::eval::signature::arrange;
use crate::resolve::{DefinitionKind, RuleWord};
use crate::rules::ir::{Atom, ScalarType};
use crate::span::Span;
use crate::syntax::tree::{Assignment, Expr, ExprKind, Name, Operator, Role, Suffix, SuffixKind, Suffixed};
use crate::value::{Fault, List, Value};
use crate::words;

impl Lowering<'_> {
    pub(super) fn next_seat(&self) -> usize {
        (self.seat + 1) % self.players()
    }

    pub(super) fn previous_seat(&self) -> usize {
        (self.seat + self.players() - 1) % self.players()
    }

    /// The parameter or variable with this `index`, as the player in `seat` sees it.
    pub(super) fn variable(&self, index: usize, seat: usize) -> Atom {
        let whole = &self.variables[index];
        if self.instance.book.variables[index].role == Role::Each { whole.item(seat) } else { whole.clone() }
    }

    /// The value of `seat` or `players` to the player in `seat`.
    pub(super) fn word_value(&self, word: RuleWord, seat: usize) -> Option<Atom> {
        self.numbers_seats.update(|before| before || word == RuleWord::Seat);
        match word {
            RuleWord::Seat => Some((seat as i64 + 1).into()),
            RuleWord::Players => Some(Atom::Constant(self.names.clone())),
            _ => None,
        }
    }

    /// The index of the parameter or variable that is named at `span`.
    fn variable_index(&self, span: Span) -> Option<usize> {
        if let DefinitionKind::Variable(index) = self.definition(span)?.kind { Some(index) } else { None }
    }

    /// The role of the parameter or variable that is named at `span`.
    pub(super) fn role(&self, span: Span) -> Option<Role> {
        self.variable_index(span).map(|index| self.instance.book.variables[index].role)
    }

    /// What the `name` after a seat and a dot stands for, if that is `seat`.
    fn of_player(&self, name: &Name, seat: usize) -> Evaluated<Atom> {
        let value = match name.text.as_str() {
            "seat" => self.word_value(RuleWord::Seat, seat),
            "players" => self.word_value(RuleWord::Players, seat),
            _ => self.variable_index(name.span).map(|index| self.variable(index, seat)),
        };
        value.ok_or_else(|| self.no_such_variable(name).into())
    }

    /// The same for every seat, as a list.
    fn of_everyone(&mut self, name: &Name, span: Span) -> Evaluated<Atom> {
        if let (Some(index), Some(Role::Each)) = (self.variable_index(name.span), self.role(name.span)) {
            return Ok(self.variables[index].clone());
        }
        let items = (0..self.players()).map(|seat| self.of_player(name, seat)).collect::<Evaluated<_>>()?;
        self.at(span, |_| Atom::list(items))
    }

    /// If `suffixed` starts with a seat and a name: the value of that name, or the list of everyone's and the
    /// position in it; and the name.
    pub(super) fn of_seat<'t>(
        &mut self,
        suffixed: &'t Suffixed,
    ) -> Evaluated<Option<(Atom, Option<Atom>, &'t Name)>> {
        let span = suffixed.receiver.span;
        let call = if let ExprKind::Call(call) = &suffixed.receiver.kind { Some(call) } else { None };
        let word = self.definition(call.map_or(span, |call| call.name.span)).map(|word| &word.kind);
        let (Some(&DefinitionKind::Word(word)), SuffixKind::Query(name, arguments)) =
            (word, &suffixed.suffixes[0].kind)
        else {
            return Ok(None);
        };
        let number = match (word, call) {
            (RuleWord::Next | RuleWord::Previous | RuleWord::All, None) => None,
            (RuleWord::Player, Some(call)) => {
                arrange(&call.name, &["seat"], &call.arguments, span)?;
                Some(self.seat_number(&call.arguments[0].value)?)
            }
            _ => return Ok(None),
        };
        self.numbers_seats.update(|before| before || word == RuleWord::All);
        let neighbour = if word == RuleWord::Next { self.next_seat() } else { self.previous_seat() };
        let used = self.let_at(name.span, arguments.as_deref(), span.to(suffixed.suffixes[0].span))?;
        Ok(Some(match (word, used, number) {
            (_, Some(used), Some(number)) => (self.let_of_number(&used, &number)?, None, name),
            (RuleWord::All, Some(used), _) => {
                let items = (0..self.players())
                    .map(|seat| self.let_of_seat(&used, seat))
                    .collect::<Evaluated<_>>()?;
                (self.at(span, |_| Atom::list(items))?, None, name)
            }
            (_, Some(used), _) => (self.let_of_seat(&used, neighbour)?, None, name),
            _ if arguments.is_some() => return Ok(None),
            (RuleWord::All | RuleWord::Player, _, number) => (self.of_everyone(name, span)?, number, name),
            _ => (self.of_player(name, neighbour)?, None, name),
        }))
    }

    /// The value of `expr`, checked to be from 1 to the number of players.
    pub(super) fn seat_number(&mut self, expr: &Expr) -> Evaluated<Atom> {
        self.numbers_seats.set(true);
        let (value, players) = (self.value(expr)?, self.players());
        let number = self
            .at(expr.span, |code| code.need(ScalarType::Whole, &value, "a seat"))
            .map_error(|error| error.or_hint(|| self.seat_hint(expr, &value)))?;
        let seats = self.at(expr.span, |_| Ok(Atom::Constant(List::range(1, players as i64)?.into())))?;
        let is_seat = self.compare(Operator::In, number.clone(), seats, expr.span)?;
        let no_seat = move |values: &[Value], _: &_| {
            let help = format!(
                "the seats are numbered from 1 to {players}; to go round the table, write `(n - 1) mod {players} + 1`"
            );
            Err(Fault::bad_value(format!("there is no seat {}", values[0].brief()), help))
        };
        self.when(is_seat.negated(), |this| this.apply(expr.span, vec![number.clone()], no_seat).map(drop))?;
        Ok(number)
    }

    fn seat_hint(&self, expr: &Expr, given: &Atom) -> Option<String> {
        let name = given.as_constant().and_then(Value::as_text);
        Some(match self.instance.players.iter().position(|player| Some(player) == name) {
            Some(_) if self.is_local(expr) => {
                "rules know the players by their seats: go through `1..length(players)`".into()
            }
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

    fn is_local(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Name(_))
            && self.definition(expr.span).is_some_and(|definition| definition.kind == DefinitionKind::Local)
    }

    /// For an `each` variable that is taken for the list of everyone's.
    pub(super) fn own_value_hint(&self, expr: &Expr) -> Option<String> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        let own = self.variable(self.variable_index(expr.span)?, 0);
        (self.role(expr.span) == Some(Role::Each) && own.length().is_none() && own.bag().is_none()).then(|| {
            format!("`{name}` is the mover's own; that of seat 1 is `player(1).{name}`, and the list of everyone's `all.{name}`")
        })
    }

    /// For `all.score = 0` and `all.score += n`, and for `p.score = value` with a local `p`.
    pub(super) fn everyones_hint(&self, target: &Suffixed, assignment: &Assignment) -> Option<String> {
        let (ExprKind::Name(whose), [Suffix { kind: SuffixKind::Query(name, None), .. }]) =
            (&target.receiver.kind, &target.suffixes[..])
        else {
            return None;
        };
        let rule = self
            .instance
            .book
            .variables
            .iter()
            .find(|rule| rule.role == Role::Each && rule.name.text == name.text)?;
        let is_local = matches!(self.definition(target.receiver.span)?.kind, DefinitionKind::Local);
        let is_one_value = assignment.operator.is_some()
            || matches!(assignment.value.kind, ExprKind::Integer(_) | ExprKind::Truth(_));
        (is_local || whose == "all" && !rule.is_tally && is_one_value)
            .then(|| seat_by_seat(name, assignment.operator))
    }

    fn each_variables(&self) -> impl Iterator<Item = &str> {
        let each = self.instance.book.variables.iter().filter(|variable| variable.role == Role::Each);
        each.map(|variable| variable.name.text.as_str())
    }

    fn no_such_variable(&self, name: &Name) -> Diagnostic {
        let lets = || self.instance.book.lets.iter().map(|rule| rule.name.text.as_str());
        let nearest = words::nearest(&name.text, self.each_variables().chain(lets()));
        let help = match nearest {
            _ if lets().any(|own| own == name.text) => {
                format!("a `let` or a procedure sees only the `let`s above it: move `{}` up", name.text)
            }
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("declare it for every player: `each {} = 0`", name.text),
        };
        Diagnostic::new(Code::UnknownName, format!("the players have no variable `{}`", name.text))
            .label(name.span, "unknown variable")
            .with_help(help)
            .with_fix(name.span, nearest.filter(|nearest| *nearest != name.text))
    }

    /// The error for a word of the rules, such as `next`, that stands by itself.
    pub(super) fn lone_word(&self, word: &str, span: Span) -> Diagnostic {
        let variable = self.each_variables().next().unwrap_or("score");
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

/// The help for changing everyone's `name` at once, by `=` or with an `operator`.
pub(super) fn seat_by_seat(name: &Name, operator: Option<Operator>) -> String {
    let sign = operator.map_or("", |operator| if operator == Operator::Subtract { "-" } else { "+" });
    let name = &name.text;
    format!("go through the seats, as in `for n in 1..length(players) {{ player(n).{name} {sign}= … }}`")
}
