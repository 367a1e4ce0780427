//! Shows, in a script's own words, how to say what it has tried to do with dice.

use crate::diagnostic::{Code, Diagnostic};
use crate::eval::builtins::POOL;
use crate::eval::evaluator::Evaluator;
use crate::eval::scope::Binding;
use crate::span::Span;
use crate::syntax::notation::{self, bare, enclosed, keeping, left_after, plain_dice};
use crate::syntax::tree::Name;
use crate::value::Value;

/// A longer expression is not repeated in a help.
const LONGEST_REWRITTEN: usize = 160;

impl Evaluator<'_> {
    pub(super) fn is_endless(&self, value: &Value) -> bool {
        matches!(value, Value::Dice(dice) if dice.is_endless(self.budget()))
    }

    /// The expression at `whole` with a name for each of its `operands` that is dice, and a `for` for each name:
    /// `x div 2 for x in 8d6`. `None` if there are no such dice, or they cannot be gone through. Explosions are given an end.
    pub(in crate::eval) fn with_rolls_named(
        &self,
        whole: Span,
        operands: &[(Span, &Value)],
    ) -> Option<String> {
        let text = Some(self.context.sources.slice(whole)).filter(|text| text.len() <= LONGEST_REWRITTEN)?;
        let (mut rolled, mut combinations) = (vec![], 1usize);
        for (span, value) in operands {
            if self.is_endless(value) {
                rolled.push((span.range(), with_an_end(&value.cut_to(LONGEST_REWRITTEN))?));
            } else if let Value::Dice(dice) = value {
                combinations =
                    combinations.saturating_mul(dice.total(self.budget()).ok()?.faces().list().len());
                rolled.push((span.range(), self.context.sources.slice(*span).into()));
            }
        }
        if rolled.is_empty() || combinations > crate::limits::SIZE || text.contains('\n') {
            return None;
        }
        rolled.sort_by_key(|(place, _)| place.start);
        let is_free =
            |name: &char| text.split(|it: char| !it.is_alphanumeric()).all(|word| word != name.to_string());
        let mut names = if rolled.len() == 1 { "xyzabc" } else { "abcefghijk" }.chars().filter(is_free);
        let source = &self.context.sources.get(whole.source).text;
        let (mut item, mut clauses, mut copied) = (String::new(), String::new(), whole.range().start);
        for (place, dice) in rolled {
            let name = names.next()?;
            item += &format!("{}{name}", source.get(copied..place.start)?);
            clauses += &format!(" for {name} in {dice}");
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
            _ if self.is_endless(value) => true,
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
            // Naming the rolls would need an end to them, which a pool does not.
            ("min" | "max", _) if given.iter().any(|(_, value)| self.is_endless(value)) => {
                let member = |(span, value): &(Span, &Value)| match value {
                    Value::Dice(dice) if dice.is_one_member() => Some(self.written(*span)),
                    Value::Dice(_) => Some(format!("pool(1, {})", self.written(*span))),
                    Value::Number(number) if number.is_exact() => {
                        Some(format!("die([{}])", self.written(*span)))
                    }
                    _ => None,
                };
                let members = given.iter().map(member).collect::<Option<Vec<_>>>()?.join(", ");
                (members.len() <= LONGEST_REWRITTEN).then(|| format!("write `pool([{members}]).{end}`"))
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

    /// For a list that is asked a `query` of a pool or a bag. `asked` is that query with its arguments.
    pub(in crate::eval) fn list_query_hint(
        &self,
        (span, list): (Span, &Value),
        query: &str,
        asked: Span,
    ) -> Option<String> {
        let list = list.as_list().filter(|list| !list.is_empty())?;
        let (written, asked) = (self.written(span), self.written(asked));
        if query == "deal" {
            return Some(format!("deal from a bag: `bag({}).{asked}`", bare(&written)));
        }
        (is_pool_query(query) && list.iter().all(|item| matches!(item, Value::Dice(_))))
            .then(|| format!("make one pool of the dice: `pool({}).{asked}`", bare(&written)))
    }

    /// Gives a better help to the `error` of a `query` that blames its receiver. `asked` is the query with its arguments.
    pub(in crate::eval) fn with_pool_hint(
        &self,
        error: Diagnostic,
        (span, receiver): (Span, &Value),
        query: &Name,
        asked: Span,
    ) -> Diagnostic {
        let Value::Dice(dice) = receiver else { return error };
        let written = self.context.sources.slice(span);
        if query.text == "count" && error.is(Code::Value) && dice.has_exploded() {
            // Behind a name, the dice still know how they were made.
            let meant = match self.arguments_after(query.span)[..] {
                [faces] => counted_again(written, faces)
                    .or_else(|| counted_again(&receiver.cut_to(LONGEST_REWRITTEN), faces)),
                _ => None,
            };
            return error.with_help(match meant {
                Some(meant) => format!("let `count` add the dice: `{meant}`"),
                None => "in place of `explode`, give `count` the faces that add a die as `again`, which has no limit".into(),
            });
        }
        error.or_hint(|| {
            let (total, asked) = (bare(written), self.written(asked));
            let meant = asked_of_terms(total, &query.text, &asked)?;
            Some(format!(
                "ask before adding: `{meant}`; to take the total as one die, write `pool(1, {total})`"
            ))
        })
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

fn is_pool_query(query: &str) -> bool {
    POOL.entries.iter().any(|entry| entry.name == query)
}

/// The arguments at the start of `text`, which follows the name of a query, and the text after them.
fn split_arguments(text: &str) -> Option<(Vec<&str>, &str)> {
    if !text.starts_with('(') {
        return Some((vec![], text));
    }
    let items = notation::items_in_brackets(text, 0)?;
    let (_, rest) = text[items.last().map_or(0, |last| last.end)..].split_once(')')?;
    Some((items.into_iter().map(|item| text[item].trim()).collect(), rest))
}

/// The text of endless `dice` with an end to each explosion. `None` if it is not whole, or that would not end them.
fn with_an_end(dice: &str) -> Option<String> {
    let dice = Some(bare(dice)).filter(|dice| !dice.contains(['<', '…']) && !dice.contains("again:"))?;
    let mut parts = dice.split(".explode");
    let mut ended = parts.next()?.to_string();
    for part in parts {
        let (mut arguments, rest) = split_arguments(part)?;
        arguments.retain(|argument| *argument != "times: infinity");
        if !arguments.iter().any(|argument| argument.starts_with("times:")) {
            arguments.push("times: 9");
        }
        ended += &format!(".explode({}){rest}", arguments.join(", "));
    }
    Some(ended)
}

/// How to count the `faces` of `dice` that end in an explosion without a limit.
fn counted_again(dice: &str, faces: &str) -> Option<String> {
    let (pool, after) = dice.split_once(".explode").filter(|_| dice.len() <= LONGEST_REWRITTEN)?;
    let (arguments, rest) = split_arguments(after)?;
    let again = match arguments[..] {
        [] => plain_dice(pool)?.1,
        [again] if !again.contains(':') => again,
        _ => return None,
    };
    rest.is_empty().then(|| format!("{pool}.count({faces}, again: {again})"))
}

/// A `total` of plain dice and whole numbers, with the `query` put to its dice. `asked` has the arguments too.
fn asked_of_terms(total: &str, query: &str, asked: &str) -> Option<String> {
    let terms: Vec<&str> = total.split(['+', '-']).map(str::trim).collect();
    let dice = terms.iter().filter(|term| plain_dice(term).is_some()).count();
    let numbers = terms.iter().filter(|term| term.parse::<u32>().is_ok()).count();
    if !is_pool_query(query)
        || terms.len() < 2
        || dice + numbers < terms.len()
        || total.len() > LONGEST_REWRITTEN
    {
        None
    } else if matches!(query, "reroll" | "explode") || dice == 1 && matches!(query, "highest" | "lowest") {
        let signs = total.matches(['+', '-']).map(|sign| format!(" {sign} ")).chain([String::new()]);
        let term = |(term, sign): (&&str, String)| match plain_dice(term) {
            Some(_) => format!("{term}.{asked}{sign}"),
            None => format!("{term}{sign}"),
        };
        Some(terms.iter().zip(signs).map(term).collect())
    } else {
        (numbers == 0 && !total.contains('-')).then(|| format!("pool([{}]).{asked}", terms.join(", ")))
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
