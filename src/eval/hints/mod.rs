//! Guesses what a script meant, so that the help of an error can show the fix in the script's own words.
//!
//! Each guess is made only after the error, and gives `None` where the general help should stay.

mod dice;
pub(super) mod foreign;
pub(crate) mod positions;
#[cfg(test)]
mod tests;

use super::builtins::DISTRIBUTION;
use super::declaration::Declared;
use super::evaluator::Evaluator;
use super::scope::Binding;
use super::{members, save};
use crate::span::Span;
use crate::syntax::notation;
use crate::syntax::tree::{Expr, ExprKind, Operator};
use crate::value::{Value, advice};
use crate::words;

/// The first field of a table that holds a number, or else its first.
fn column_of(table: &Value) -> Option<String> {
    let Value::Record(row) = table.as_list()?.iter().next()? else { return None };
    let numeric = row.iter().find(|(_, cell)| cell.as_number().is_some());
    numeric.or(row.iter().next()).map(|(field, _)| words::excerpt(field))
}

impl Evaluator<'_> {
    fn written(&self, span: Span) -> String {
        words::excerpt(self.context.sources.slice(span))
    }

    /// The text at `span`, in parentheses if it needs them before a dot or an operator.
    fn enclosed(&self, span: Span) -> String {
        notation::enclosed(&self.written(span))
    }

    /// For a path without quotes, such as `odds.svg`. `stem` is the part before the dot.
    pub(super) fn unquoted_path(&self, stem: Span) -> Option<String> {
        let after = self.context.sources.get(stem.source).text[stem.range().end..].strip_prefix('.')?;
        let extension = after.split(|character: char| !character.is_alphanumeric()).next()?;
        save::extensions()
            .any(|known| known == extension)
            .then(|| format!("a path needs quotes: write `\"{}.{extension}\"`", self.written(stem)))
    }

    /// For an operator that does not work on its operands.
    pub(super) fn operator_hint(
        &self,
        operator: Operator,
        left: (Span, &Value),
        right: (Span, &Value),
    ) -> Option<String> {
        match operator {
            Operator::Divide | Operator::Div | Operator::Mod => {
                self.function_of_dice_hint(left.0.to(right.0), &[left, right])
            }
            _ => self.comparison_hint(operator, left, right),
        }
    }

    /// For a comparison such as `d20 >= 15`, which is meant to ask for a chance.
    fn comparison_hint(
        &self,
        operator: Operator,
        left: (Span, &Value),
        right: (Span, &Value),
    ) -> Option<String> {
        let is_random = |side: &Value| side.as_distribution().is_some();
        if operator == Operator::In && is_random(left.1) && right.1.as_list().is_some() {
            return Some(foreign::several_outcomes(&self.enclosed(left.0), &self.written(right.0)));
        }
        if [left.1, right.1].iter().any(|side| matches!(side, Value::Dice(dice) if !dice.has_total())) {
            return None;
        }
        let can_show = |dice: &Value, other: &Value| {
            let (Value::Dice(dice), Value::List(_)) = (dice, other) else { return false };
            matches!(operator, Operator::Equal | Operator::NotEqual)
                && dice
                    .total(self.budget())
                    .is_ok_and(|total| total.faces().list().iter().any(|face| face.as_list().is_some()))
        };
        let (subject, bound, reversed) = match (left.1, right.1) {
            (Value::Dice(_), Value::Dice(_)) => {
                (format!("({} - {})", self.enclosed(left.0), self.enclosed(right.0)), "0".into(), false)
            }
            (random, Value::Number(_) | Value::Text(_)) if is_random(random) => {
                (self.enclosed(left.0), self.written(right.0), false)
            }
            (Value::Number(_) | Value::Text(_), random) if is_random(random) => {
                (self.enclosed(right.0), self.written(left.0), true)
            }
            (dice, list) if can_show(dice, list) => (self.enclosed(left.0), self.written(right.0), false),
            (list, dice) if can_show(dice, list) => (self.enclosed(right.0), self.written(left.0), true),
            _ => return None,
        };
        let (at_least, at_most) = if reversed { ("at_most", "at_least") } else { ("at_least", "at_most") };
        let (complement, query) = match operator {
            Operator::Equal => ("", "chance"),
            Operator::NotEqual => ("1 - ", "chance"),
            Operator::AtLeast => ("", at_least),
            Operator::AtMost => ("", at_most),
            Operator::Greater => ("1 - ", at_most),
            Operator::Less => ("1 - ", at_least),
            _ => return None,
        };
        let (before, after) = (left.0.range().start, right.0.range().end);
        let text = &self.context.sources.get(left.0.source).text;
        if text[..before].trim_end().ends_with("if")
            && text[after..].trim_start().starts_with("then")
            && let Some(rolls) = self.with_rolls_named(left.0.to(right.0), &[left, right])
        {
            return Some(format!(
                "name the roll, and make new dice: `die(if {})`",
                rolls.replacen(" for ", " then … for ", 1)
            ));
        }
        if left.1.kind() == right.1.kind()
            && !(self.is_endless(left.1) || self.is_endless(right.1))
            && let Some(rolls) = self.with_rolls_named(left.0.to(right.0), &[left, right])
        {
            return Some(format!("for the chance of that, name each roll: `chance({rolls})`"));
        }
        let other = if query == "chance" { "mode" } else { "mean" };
        Some(format!(
            "for the chance of that, write `{complement}{subject}.{query}({bound})`; or compare one figure, such as `.{other}`"
        ))
    }

    /// For a `for` over a distribution, which may be in the `list` that is made there.
    pub(super) fn loop_hint(&self, (span, value): (Span, &Value), list: Option<Span>) -> Option<String> {
        match value {
            Value::Dice(_) => Some(self.dice_loop_hint(span, list)),
            _ => value.as_distribution().map(|_| advice::weighted_sum(&self.enclosed(span))),
        }
    }

    /// For a range in the brackets after a list, or a text in those after a record, a distribution or the players'
    /// `final` values.
    pub(super) fn index_hint(
        &self,
        (span, receiver): (Span, &Value),
        (expr, position): (&Expr, &Value),
    ) -> Option<String> {
        if receiver.as_list().is_some() && position.as_list().is_some() {
            let items = || {
                format!(
                    "pick the items one by one: `[{}[k] for k in {}]`",
                    self.enclosed(span),
                    self.written(expr.span)
                )
            };
            return positions::slice(&self.context.sources, span, expr).or_else(|| Some(items()));
        }
        let (written, name) = (self.enclosed(span), position.as_text()?);
        match receiver {
            Value::Record(_) if !matches!(expr.kind, ExprKind::Text(_)) => Some(format!(
                "the field that a text names is `field({written}, {})`",
                self.written(expr.span)
            )),
            Value::Record(record) => {
                let field = words::nearest(name, record.fields().iter().map(|field| field.as_str()))?;
                Some(format!("write `{written}.{field}`, or with a text `field({written}, \"{field}\")`"))
            }
            Value::List(list) => {
                let is_theirs = |item: Value| {
                    item.as_distribution().and_then(|item| item.title()?.player.as_ref()) == Some(name)
                };
                let seat = list.iter().take(crate::limits::PLAYERS).position(is_theirs)?;
                Some(format!("the list is in seat order: write `{written}[{}]`", seat + 1))
            }
            _ => {
                receiver.as_distribution().map(|_| format!("write `{written}.chance({})`", position.brief()))
            }
        }
    }

    /// For a table, dice or a list, given to a `function` or to a query of `receiver` that needs something else.
    pub(super) fn argument_hint(
        &self,
        function: &str,
        receiver: Option<Span>,
        (span, given): (Span, &Value),
    ) -> Option<String> {
        match (function, given) {
            ("chance", Value::List(_)) => {
                Some(foreign::several_outcomes(&self.enclosed(receiver?), &self.written(span)))
            }
            ("sort", _) => {
                let (column, table) = (column_of(given)?, self.written(span));
                Some(format!("name a field to sort by, as in `sort({table}, by: \"{column}\")`"))
            }
            ("mean", _) if given.as_distribution().is_some() => {
                Some(format!("ask the distribution itself: `{}.mean`", self.enclosed(span)))
            }
            ("min" | "max" | "sum" | "product" | "mean" | "die", _) => {
                let (column, table) = (column_of(given)?, self.written(span));
                Some(format!("pick one column, as in `{function}([row.{column} for row in {table}])`"))
            }
            _ => None,
        }
    }

    /// For a `query` that distributions have in other languages.
    pub(super) fn distribution_hint(&self, (span, receiver): (Span, &Value), query: &str) -> Option<String> {
        let name = receiver.as_distribution().map(|_| self.enclosed(span))?;
        Some(match query {
            "more_than" | "greater_than" | "above" | "over" => {
                format!("take the opposite from 1: `1 - {name}.at_most(…)`")
            }
            "less_than" | "fewer_than" | "below" | "under" => {
                format!("take the opposite from 1: `1 - {name}.at_least(…)`")
            }
            "between" => {
                format!("add up the chances; from 5 to 10 that is `sum([{name}.chance(x) for x in 5..10])`")
            }
            _ => return None,
        })
    }

    /// For a `query` that is asked of the wrong value, such as `g.mean`, or is an outcome, such as `g.winner.Ann`.
    pub(super) fn query_hint(&self, (span, receiver): (Span, &Value), query: &str) -> Option<String> {
        let written = self.enclosed(span);
        if query == "exact" && (receiver.as_number().is_some() || matches!(receiver, Value::Distribution(_)))
        {
            let (game, asked) = [
                ".winner",
                ".rolls",
                ".turns",
                ".final",
                ".after",
                ".visits",
                ".ever",
                ".at_end",
                ".long_run",
            ]
            .iter()
            .find_map(|asked| written.find(asked))
            .map(|at| written.split_at(at))?;
            return Some(format!("ask the game itself for fractions: `{game}.exact{asked}`"));
        }
        let game = written.strip_suffix(".final").unwrap_or(&written);
        if let Some(Binding::Value(value)) = self.scope.get(game.split('.').next().unwrap_or(game))
            && value.as_object::<Declared>().is_some_and(|game| game.has_let(query))
        {
            return Some(format!(
                "`{query}` is a `let`, which only a question reads: `{game}.at_end({query})`, or for the start `{game}.after_turns(0, {query})`"
            ));
        }
        let ours = self.builtins.our_query(query).unwrap_or(query);
        let is_statistic = DISTRIBUTION.entries.iter().any(|entry| entry.name == ours);
        if let Some(distribution) = receiver.as_distribution() {
            let is_player = distribution.subject() == "winner" && !is_statistic;
            let looks_like_one = query.starts_with(char::is_uppercase)
                || ["everyone", "nobody", "unfinished"].contains(&query);
            return (is_player && looks_like_one).then(|| format!("write `{written}.chance(\"{query}\")`"));
        }
        if let Some(play) =
            written.strip_suffix(".winner").filter(|_| is_statistic && receiver.as_text().is_some())
        {
            return Some(format!(
                "`{play}` is one play, with one winner; for chances, ask the game's own `.winner`"
            ));
        }
        let has_turns =
            members::queries(receiver).any(|query| query.name == "exact" || query.name == "games");
        if has_turns && (is_statistic || matches!(query, "length" | "duration" | "odds")) {
            return Some(format!(
                "say of what, as in `{written}.rolls.mean`, `{written}.turns.median` or `{written}.winner`"
            ));
        }
        let (game, variable) = written.split_once('.').filter(|_| is_statistic)?;
        let Some(Binding::Value(value)) = self.scope.get(game) else { return None };
        let seat = if value.as_object::<Declared>()?.is_each(variable)? { "[1]" } else { "" };
        Some(format!(
            "`{written}` is the starting value; for the end, ask `{game}.final.{variable}{seat}.{ours}`"
        ))
    }
}
