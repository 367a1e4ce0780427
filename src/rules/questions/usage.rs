//! `usage`: which rules of a game can happen, and how often they do.
//!
//! The rules are compiled once more with a tally for each, so that no other question pays for the counting.

use crate::eval::declaration::Declared;
use crate::eval::evaluator::Evaluator;
use crate::eval::failure::{Evaluated, place};
use crate::games::turns::suggest_a_smaller_game;
use crate::rules::compile::compile_counted;
use crate::rules::kind::written;
use crate::solve::Model;
use crate::solve::course::{Frequency, frequencies};
use crate::source::Sources;
use crate::span::Span;
use crate::syntax::tree::{Act, Rulebook, When};
use crate::value::{List, Record, Value};
use crate::words;

/// `span` is where it is asked.
pub(in crate::rules) fn usage(declared: &Declared, span: Span, evaluator: &mut Evaluator) -> Evaluated {
    let (game, precision) = (written(declared), declared.in_turns().precision);
    let book = &declared.settings.book.as_ref().expect("a `game` has rules").rules;
    let (places, names): (Vec<Span>, Vec<String>) =
        rules_of(book, &evaluator.context.sources).into_iter().unzip();
    let (program, is_possible) = game.with_instance(&declared.settings, |instance| {
        compile_counted(&instance, &places, &game.rules.program, evaluator)
    })?;
    let (counted, budget) = (game.rules.with_program(program), evaluator.budget());
    let found = game.chooser.with_policy(precision, budget, |policy| {
        counted.run(budget, |model| {
            let mut found = frequencies(model, policy, &is_possible, precision, budget)?;
            // No action takes the ending of a game that is stuck before it starts.
            let stuck = book.endings.iter().find(|ending| matches!(ending.when, When::Stuck));
            let stuck = stuck.filter(|_| model.start().1.is_some());
            if let Some(row) = stuck.and_then(|ending| places.iter().position(|place| *place == ending.span))
            {
                found[row] = Frequency { is_reachable: true, times: precision.one() };
            }
            Ok(found)
        })
    });
    let found = found.map_err(|fault| place(suggest_a_smaller_game(fault), span, &[]))?;

    let source = evaluator.context.sources.get(book.name.span.source);
    let (mut line, mut counted_to) = (1 + source.lines_before, 0);
    let row = Record::rows(["line", "rule", "reachable", "times"]);
    let rows =
        places.iter().zip(names).zip(found).map(|((place, name), Frequency { is_reachable, times })| {
            line += source.text[counted_to..place.range().start].matches('\n').count();
            counted_to = place.range().start;
            row([line.into(), Value::text(name), is_reachable.into(), times.into()])
        });
    Ok(List::try_collect(rows, budget)?.into())
}

/// The place of each rule that has a row, and what it is called there, in the order of the text.
fn rules_of(book: &Rulebook, sources: &Sources) -> Vec<(Span, String)> {
    let quoted = |span| words::excerpt(&sources.slice(span).split_whitespace().collect::<Vec<_>>().join(" "));
    let mut rules: Vec<_> =
        book.moves.iter().map(|rule| (rule.name.span, rule.name.text.to_string())).collect();
    rules.extend(book.endings.iter().map(|ending| (ending.span, quoted(ending.span))));
    for act in book.acts() {
        match act {
            Act::End(ending) => rules.push((ending.span, quoted(ending.span))),
            Act::If(branches) => rules.extend(branches.iter().enumerate().map(|(index, branch)| {
                let name = match branch.condition {
                    None => "else".into(),
                    Some(_) if index > 0 => format!("else {}", quoted(branch.span)),
                    Some(_) => quoted(branch.span),
                };
                (branch.span, name)
            })),
            _ => {}
        }
    }
    rules.sort_unstable_by_key(|(place, _)| place.start);
    rules
}
