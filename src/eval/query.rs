//! Answers what follows a value: `.name`, `.name(…)` and `[position]`.

use super::declaration::Declared;
use super::evaluator::Evaluator;
use super::failure::{Evaluated, place, this_is};
use super::members;
use crate::diagnostic::{Code, Diagnostic};
use crate::resolve;
use crate::span::Span;
use crate::syntax::tree::{Argument, Name, SuffixKind, Suffixed};
use crate::value::{Value, operators};
use crate::words;

impl Evaluator<'_> {
    pub(super) fn suffixed(&mut self, suffixed: &Suffixed) -> Evaluated {
        let (mut value, mut span) = (self.evaluate(&suffixed.receiver)?, suffixed.receiver.span);
        for suffix in &suffixed.suffixes {
            self.tick()?;
            value = match &suffix.kind {
                SuffixKind::Index(expr) => {
                    let position = self.evaluate(expr)?;
                    operators::index(&value, &position).map_err(|fault| {
                        place(fault, expr.span, &[(span, &value), (expr.span, &position)])
                            .or_hint(|| self.index_hint((span, &value), (expr, &position)))
                    })?
                }
                SuffixKind::Query(name, arguments) => {
                    self.query((span, value), name, arguments.as_deref(), name.span.to(suffix.span))?
                }
            };
            span = span.to(suffix.span);
        }
        Ok(value)
    }

    fn query(
        &mut self,
        receiver: (Span, Value),
        name: &Name,
        arguments: Option<&[Argument]>,
        span: Span,
    ) -> Evaluated {
        let own = members::own_part(&receiver.1, &name.text, self.budget()).transpose()?;
        let arguments = arguments.unwrap_or_default();
        // A variable may have the name of a question, but with arguments only the question can be meant.
        let is_asked = || {
            !arguments.is_empty()
                && resolve::is_question(&name.text)
                && members::queries(&receiver.1).any(|query| query.name == name.text)
        };
        match (own.filter(|_| !is_asked()), arguments) {
            (Some(value), []) => Ok(value),
            (Some(_), [first, ..]) => {
                let help = match receiver.1 {
                    Value::Record(_) => format!("write just `.{}`", name.text),
                    _ => format!("read it with `.{0}`, or change it with `.with({0}: …)`", name.text),
                };
                let error = Diagnostic::new(Code::Arguments, format!("`{}` takes no arguments", name.text));
                Err(error.label(first.value.span, "one too many").with_help(help).into())
            }
            (None, arguments) => match members::queries(&receiver.1).find(|query| query.name == name.text) {
                Some(query) => self.call_builtin(query, name, Some(receiver), arguments, span),
                None => Err(self.unknown_query(receiver, name, arguments, span).into()),
            },
        }
    }

    fn unknown_query(
        &self,
        (span, receiver): (Span, Value),
        name: &Name,
        arguments: &[Argument],
        asked: Span,
    ) -> Diagnostic {
        let (query, known) = (words::excerpt(&name.text), members::names(&receiver));
        let written = words::excerpt(self.context.sources.slice(span));
        let given =
            arguments.iter().map(|argument| words::excerpt(self.context.sources.slice(argument.value.span)));
        let operands = [written.clone()].into_iter().chain(given.take(3)).collect::<Vec<_>>().join(", ");
        let has_query = |item: Value| members::names(&item).contains(&query);
        let mut fix = None;
        let help = if let Some(path) = self.unquoted_path(span) {
            path
        } else if let Value::Dice(_) = receiver
            && let Some(hint) = self.dice_query_hint(span, &query, name.span)
        {
            hint
        } else if let Some(hint) = self.list_query_hint((span, &receiver), &query, asked) {
            hint
        } else if let Some(hint) = self.distribution_hint((span, &receiver), &query) {
            hint
        } else if resolve::is_question(&query) && receiver.as_queryable().is_some() {
            "ask a `game` with rules of its own; a simulation of one answers only `ever` and `at_end`".into()
        } else if let Some(nearest) = words::nearest(&query, known.iter().map(String::as_str)) {
            fix = Some(nearest);
            format!("did you mean `{nearest}`?")
        } else if let Some(hint) = self.query_hint((span, &receiver), &query) {
            hint
        } else if receiver.as_list().and_then(|list| list.iter().next()).is_some_and(has_query) {
            format!("ask each item: `[x.{query} for x in {written}]`")
        } else if receiver.as_object::<Declared>().is_some_and(|game| game.has_play_query(&query)) {
            format!("ask one play of it: `{written}.play.{query}`")
        } else if receiver.as_number().is_some() && known.is_empty() && matches!(&*query, "value" | "margin")
        {
            "only an estimate from `simulate` has that, and arithmetic on one gives a plain number".into()
        } else if let Value::Bag(_) = receiver
            && let Some(hint) = self.builtins.instead_of_query(&query, &operands, &[])
        {
            hint
        } else if let Some(hint) = self.builtins.instead_of_query(&query, &operands, &known) {
            fix = self.builtins.our_query(&query).filter(|ours| known.iter().any(|known| known == ours));
            hint
        } else if !known.is_empty() {
            format!("it has {}", known.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", "))
        } else {
            "queries are asked of games, plays, distributions and records".into()
        };
        let noun = if matches!(receiver, Value::Record(_)) { "field" } else { "query" };
        Diagnostic::new(Code::UnknownQuery, format!("{} has no {noun} `{query}`", receiver.kind()))
            .label(name.span, format!("unknown {noun}"))
            .label(span, this_is(&receiver))
            .with_help(help)
            .with_fix(name.span, fix)
    }
}
