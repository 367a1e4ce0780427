//! Shows, in a script's own words, how to say what it has tried to do with dice.

use crate::eval::evaluator::Evaluator;
use crate::eval::scope::Binding;
use crate::span::Span;
use crate::syntax::notation::{self, enclosed, keeping, left_after, plain_dice};
use crate::value::Value;

/// A longer expression is not repeated in a help.
const LONGEST_REWRITTEN: usize = 160;

impl Evaluator<'_> {
    /// The expression at `whole` with a name for each of its `operands` that is dice, and a `for` for each name:
    /// `x div 2 for x in 8d6`. `None` if there are no such dice, or they cannot be gone through.
    pub(in crate::eval) fn with_rolls_named(
        &self,
        whole: Span,
        operands: &[(Span, &Value)],
    ) -> Option<String> {
        let text = Some(self.context.sources.slice(whole)).filter(|text| text.len() <= LONGEST_REWRITTEN)?;
        let (mut rolled, mut combinations) = (vec![], 1usize);
        for (span, value) in operands {
            if let Value::Dice(dice) = value {
                combinations =
                    combinations.saturating_mul(dice.total(self.budget()).ok()?.faces().list().len());
                rolled.push(span.range());
            }
        }
        if rolled.is_empty() || combinations > crate::limits::SIZE || text.contains('\n') {
            return None;
        }
        rolled.sort_by_key(|place| place.start);
        let is_free =
            |name: &char| text.split(|it: char| !it.is_alphanumeric()).all(|word| word != name.to_string());
        let mut names = if rolled.len() == 1 { "xyzabc" } else { "abcefghijk" }.chars().filter(is_free);
        let source = &self.context.sources.get(whole.source).text;
        let (mut item, mut clauses, mut copied) = (String::new(), String::new(), whole.range().start);
        for place in rolled {
            let name = names.next()?;
            item += &format!("{}{name}", source.get(copied..place.start)?);
            clauses += &format!(" for {name} in {}", &source[place.clone()]);
            copied = place.end;
        }
        Some(format!("{item}{}{clauses}", source.get(copied..whole.range().end)?))
    }

    /// For arithmetic or a function at `whole` that needs numbers, and has dice among its `operands`.
    pub(in crate::eval) fn function_of_dice_hint(
        &self,
        whole: Span,
        operands: &[(Span, &Value)],
    ) -> Option<String> {
        let is_numeric = |value: &Value| match value {
            Value::Dice(dice) => dice.total(self.budget()).is_ok_and(|total| total.faces().is_numeric()),
            other => other.as_number().is_some_and(|number| number.is_exact()),
        };
        let rolls =
            self.with_rolls_named(whole, operands).filter(|_| operands.iter().all(|it| is_numeric(it.1)))?;
        Some(format!("name each roll, and make new dice: `die({rolls})`"))
    }

    /// For the call at `whole` of a built-in `function` that takes no dice.
    pub(in crate::eval) fn call_hint(
        &self,
        function: &str,
        whole: Span,
        given: &[(Span, &Value)],
    ) -> Option<String> {
        let is_dice = |value: &Value| matches!(value, Value::Dice(_));
        let (first, value) = given.first().map(|(span, value)| (self.enclosed(*span), *value))?;
        let end = if function == "max" { "highest" } else { "lowest" };
        match (function, given) {
            ("min" | "max", [_]) if is_dice(value) => Some(format!(
                "for the {end} of the dice, write `{first}.{end}`; the {end} total that they can show is `{first}.{function}`"
            )),
            ("min" | "max", [(span, Value::List(list))]) if list.iter().all(|item| is_dice(&item)) => Some(
                format!("for the {end} single die among them, write `pool({}).{end}`", self.written(*span)),
            ),
            ("min" | "max", _)
                if let Some(("" | "1", sides)) = plain_dice(&first)
                    && given.iter().all(|(span, _)| self.written(*span) == first) =>
            {
                let general = self
                    .with_rolls_named(whole, given)
                    .map(|rolls| format!(", or name each roll: `die({rolls})`"));
                Some(format!("write `{}d{sides}.{end}`{}", given.len(), general.unwrap_or_default()))
            }
            ("count", [_, (face, _)]) if is_dice(value) => {
                Some(format!("ask the dice: `{first}.count({})`", self.written(*face)))
            }
            ("sort", [_]) if is_dice(value) => Some(format!("ask the dice: `{first}.sorted`")),
            ("min" | "max" | "abs" | "floor" | "ceil" | "round" | "d" | "factorial" | "choose", _) => {
                self.function_of_dice_hint(whole, given)
            }
            _ => None,
        }
    }

    /// For a `for` over the dice at `span`, which may be in the `list` that is made there.
    pub(super) fn dice_loop_hint(&self, span: Span, list: Option<Span>) -> String {
        let dice = self.enclosed(span);
        let inside = list.map(|list| self.context.sources.slice(list)).and_then(|list| {
            Some(&list[list.find('[')? + 1..list.rfind(']')?])
                .filter(|it| it.len() <= LONGEST_REWRITTEN && !it.contains('\n'))
        });
        let rolls = inside
            .map_or_else(|| format!("… for x in {}", self.written(span)), |inside| inside.trim().into());
        format!(
            "to keep the chances, write `die({rolls})`; `{dice}.outcomes` lists what is possible, but not how likely"
        )
    }

    /// For a `query` that the dice at `span` lack. `name` is where it is written.
    pub(in crate::eval) fn dice_query_hint(&self, span: Span, query: &str, name: Span) -> Option<String> {
        let (dice, arguments) = (self.written(span), self.arguments_after(name));
        let own = arguments.first().filter(|name| matches!(self.scope.get(name), Some(Binding::Function(_))));
        let applied = own.map_or("…".into(), |function| format!("{function}(x)"));
        match query {
            "map" => Some(format!("name the roll, and make new dice: `die({applied} for x in {dice})`")),
            "filter" => {
                Some(format!("name the roll, and give the condition: `die(x for x in {dice} if {applied})`"))
            }
            _ => pool_word(query, Some(&dice), arguments.first().copied()),
        }
    }

    /// For the unknown `name` at `span`, if it comes from other ways to write dice and cards.
    pub(in crate::eval) fn dice_name_hint(&self, name: &str, span: Span) -> Option<String> {
        let text = &self.context.sources.get(span.source).text;
        let names_dice = |name: &str| matches!(self.scope.get(name), Some(Binding::Value(Value::Dice(_))));
        if let Some((_, meant)) = notation::mapped_dice(text, span.range().start, names_dice) {
            return Some(format!("a function is not a value: write `{meant}`"));
        }
        if let Some((meant, remark)) = notation::dice_word(name) {
            return Some(format!("for those dice, write `{meant}`{remark}"));
        }
        let arguments = self.arguments_after(span);
        if matches!(name, "deck" | "Deck") && text[span.range().end..].starts_with(['(', '.']) {
            let is_list = |first: &str| first.starts_with('[') || first.contains("..");
            let items = match arguments[..] {
                [items] if is_list(items) => items.into(),
                [items, copies] if is_list(items) => {
                    format!("{items}, copies: {}", copies.rsplit(':').next().unwrap_or(copies).trim())
                }
                _ => "1..13, copies: 4".into(),
            };
            return Some(format!(
                "a deck is a bag: write `let deck = bag({items})`, and ask for a hand as in `deck.deal(2)`"
            ));
        }
        let (numbers, dice): (Vec<&str>, Vec<&str>) =
            arguments.iter().partition(|it| it.parse::<u32>().is_ok());
        let is_meant = text[span.range().end..].starts_with('(') || name.ends_with("advantage");
        let dice = if dice.len() > 1 {
            Some(format!("pool([{}])", dice.join(", ")))
        } else {
            dice.first().map(|it| it.to_string())
        };
        pool_word(name, dice.as_deref(), numbers.first().copied()).filter(|_| is_meant)
    }

    /// The text of each argument in the parentheses after the name at `span`.
    fn arguments_after(&self, span: Span) -> Vec<&str> {
        let text = &self.context.sources.get(span.source).text;
        let items = notation::items_in_brackets(text, span.range().end).unwrap_or_default();
        items.into_iter().map(|item| text[item].trim()).collect()
    }
}

/// What a `word` such as `keep_highest` does to `dice`, with a `number` if it is given one.
fn pool_word(word: &str, dice: Option<&str>, number: Option<&str>) -> Option<String> {
    let word = word.to_lowercase().replace('_', "");
    let pool = enclosed(dice.unwrap_or(if word.ends_with("advantage") { "d20" } else { "4d6" }));
    let twice = || match plain_dice(&pool) {
        Some(("" | "1", sides)) => format!("2d{sides}"),
        _ => format!("pool(2, {})", dice.unwrap_or_default()),
    };
    let dropping = |end: &str| match plain_dice(&pool).and_then(|(count, _)| left_after(count, number)) {
        Some(left) => format!("write `{pool}{}`", keeping(end, Some(&left))),
        None => format!("say how many to keep, as in `{pool}.{end}(3)`"),
    };
    let meant = match word.as_str() {
        "advantage" => twice() + ".highest",
        "disadvantage" => twice() + ".lowest",
        "highest" | "keephighest" | "kh" => pool + &keeping("highest", number),
        "lowest" | "keeplowest" | "kl" => pool + &keeping("lowest", number),
        "droplowest" | "dl" => return Some(dropping("highest")),
        "drophighest" | "dh" => return Some(dropping("lowest")),
        "explode" | "exploding" => pool + ".explode",
        "reroll" => format!("{pool}.reroll({})", number.unwrap_or("1")),
        _ => return None,
    };
    Some(format!("write `{meant}`"))
}
