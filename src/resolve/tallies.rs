//! Finds where the rules do more with a variable than add to it. A tally allows nothing else.

use foldhash::HashMap;

use super::definition::DefinitionKind;
use super::resolution::Resolution;
use crate::diagnostic::{Code, Diagnostic};
use crate::span::Span;
use crate::syntax::tree::{Act, Assignment, Expr, ExprKind, Role, Rulebook, SuffixKind};

/// For each parameter and variable, the first place in the rules that reads or sets it. It is no such place where a
/// starting value uses it, or where `maximise` or `minimise` has just its name.
pub(crate) fn first_uses(book: &Rulebook, resolution: &Resolution) -> Vec<Option<Span>> {
    let (assigned, mut uses) = (assignments(book), vec![None; book.variables.len()]);
    let starts = book.variables.iter().flat_map(|rule| resolution.references_in(rule.value.span));
    let aims = book.aims.iter().filter(|aim| matches!(aim.value.kind, ExprKind::Name(_)));
    let added =
        assigned.iter().filter(|(_, assignment)| assignment.operator.is_some()).map(|(name, _)| *name);
    let mut allowed: Vec<u32> = starts
        .map(|it| it.span)
        .chain(aims.map(|aim| aim.value.span))
        .chain(added)
        .map(|span| span.start)
        .collect();
    allowed.sort_unstable();
    for reference in resolution.references.iter().filter(|it| allowed.binary_search(&it.span.start).is_err())
    {
        if let DefinitionKind::Variable(index) = reference.definition.kind {
            uses[index].get_or_insert(reference.span);
        }
    }
    uses
}

/// An error for each tally that the rules read or set.
pub(super) fn misuses(book: &Rulebook, resolution: &Resolution) -> Vec<Diagnostic> {
    if !book.variables.iter().any(|rule| rule.is_tally) {
        return vec![];
    }
    let assigned = assignments(book);
    let tallies = book.variables.iter().zip(first_uses(book, resolution)).filter(|(rule, _)| rule.is_tally);
    let errors = tallies.filter_map(|(rule, span)| {
        let (span, name) = (span?, &rule.name.text);
        let variable = format!("`{} {name} = …`", if rule.role == Role::Each { "each" } else { "shared" });
        let is_in_aim = book.aims.iter().any(|aim| (aim.value.span.start..aim.value.span.end).contains(&span.start));
        let (verb, help) = match assigned.contains_key(&span) {
            true => ("set", format!("change it with `+=` or `-=`, or make it a variable: {variable}")),
            false if is_in_aim => (
                "read",
                format!("aim at just a tally's name, and add all that counts to that one; or make it a variable: {variable}"),
            ),
            false => ("read", format!("make it a variable: {variable}")),
        };
        let error = Diagnostic::new(Code::SetupInvalid, format!("the rules cannot {verb} the tally `{name}`"));
        Some(error.label(span, format!("{verb} here")).label(rule.name.span, "a tally is only added to").with_help(help))
    });
    errors.collect()
}

/// Each assignment to a whole variable, as in `score += 1` or `next.score = 1`, by the place of the variable's name.
fn assignments(book: &Rulebook) -> HashMap<Span, &Assignment> {
    let placed = book.acts().filter_map(|act| match act {
        Act::Assign(assignment) => Some((name_of(&assignment.target)?, assignment)),
        _ => None,
    });
    placed.collect()
}

fn name_of(target: &Expr) -> Option<Span> {
    match &target.kind {
        ExprKind::Name(_) => Some(target.span),
        ExprKind::Suffixed(suffixed) => match &suffixed.suffixes[..] {
            [only] if let SuffixKind::Query(name, None) = &only.kind => Some(name.span),
            _ => None,
        },
        _ => None,
    }
}
