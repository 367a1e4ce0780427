//! Resolves statements and blocks.

use arcstr::ArcStr;

use super::definition::{BuiltinLookup, Definition, DefinitionKind, RuleWord, Visibility, call_symbol};
use super::expression::Resolver;
use super::resolution::{NameError, Resolution};
use super::symbols::SymbolTable;
use super::{rules, tallies};
use crate::limits::with_stack;
use crate::syntax::tree::{Name, Statement, StatementKind};

/// Resolves the names of `statement`, those in its blocks aside, and notes up to `most_errors` errors.
pub(crate) fn statement<T>(
    statement: &StatementKind,
    symbols: &SymbolTable<T>,
    builtins: BuiltinLookup,
    most_errors: usize,
) -> Resolution {
    let globals = |name: &ArcStr| {
        let span = Some(symbols.declared(name)?);
        Some(Definition { name: name.clone(), span, kind: DefinitionKind::Global })
    };
    let hiding = |name: &&Name| symbols.is_outside_control(&name.text);
    let (mut resolver, mut in_rules) = (Resolver::new(&globals, builtins, most_errors), vec![]);
    match statement {
        StatementKind::Declare(declaration) => {
            declaration.settings.iter().for_each(|(name, value)| resolver.named(Some(name), value));
            if let Some(book) = &declaration.rules {
                in_rules = rules::resolve(book, &mut resolver);
            }
        }
        StatementKind::Function(function) => {
            resolver.hiding = Some(&function.name).filter(hiding);
            function.parameters.iter().for_each(|name| resolver.define(name, DefinitionKind::Local));
            resolver.expr(&function.body);
        }
        StatementKind::Let(name, value) => {
            resolver.hiding = Some(name).filter(hiding);
            resolver.expr(value);
        }
        StatementKind::Bare(value) | StatementKind::Expect(value) => resolver.expr(value),
        StatementKind::Show(values) => resolver.each(values),
        StatementKind::Save(save) => resolver.each([&save.value, &save.path]),
        StatementKind::For(binder, _) => resolver.expr(&binder.list),
        StatementKind::If(branches, _) => resolver.each(branches.iter().map(|(condition, _)| condition)),
        StatementKind::ExpectError(..) | StatementKind::Test(..) | StatementKind::Use(_) => {}
    }
    let mut found = resolver.found;
    found.references.sort_unstable_by_key(|reference| reference.span.start);
    if let StatementKind::Declare(declaration) = statement {
        in_rules.extend(declaration.rules.iter().flat_map(|book| tallies::misuses(book, &found)));
    }
    found.errors.splice(..0, in_rules.into_iter().map(NameError::Invalid));
    found.errors.truncate(most_errors);
    found
}

/// The symbols that `statement` defines for the statements after it.
pub(crate) fn defined_by(statement: &StatementKind, builtins: BuiltinLookup) -> Vec<Name> {
    match statement {
        StatementKind::Declare(declaration) => vec![declaration.name.clone()],
        StatementKind::Let(name, _) => vec![name.clone()],
        StatementKind::Function(function) => {
            let name = &function.name;
            let for_calls = (builtins(&name.text) == Some(Visibility::InCalls)
                || name.text == RuleWord::Draw.name())
            .then(|| Name { text: call_symbol(&name.text).into(), span: name.span });
            [name.clone()].into_iter().chain(for_calls).collect()
        }
        _ => vec![],
    }
}

/// Resolves `statements` and all their blocks, and tells `found` of each statement, with the symbols that it sees.
/// No file is read, so the names that a `use` would bring must be among the `symbols` already.
pub(crate) fn block(
    statements: &[Statement],
    symbols: &mut SymbolTable<()>,
    builtins: BuiltinLookup,
    found: &mut dyn FnMut(Resolution, &SymbolTable<()>),
) {
    for Statement { kind, .. } in statements {
        found(statement(kind, symbols, builtins, usize::MAX), symbols);
        let mut inner = |body: &[Statement], control: bool, variable: Option<&Name>| {
            let outer = symbols.enter(control);
            variable.iter().for_each(|name| symbols.bind(name.text.clone(), (), name.span));
            with_stack(|| block(body, symbols, builtins, found));
            symbols.leave(outer);
        };
        match kind {
            StatementKind::For(binder, body) => inner(body, true, Some(&binder.name)),
            StatementKind::If(branches, otherwise) => branches
                .iter()
                .map(|(_, body)| body)
                .chain(otherwise)
                .for_each(|body| inner(body, true, None)),
            StatementKind::ExpectError(_, body) | StatementKind::Test(_, body) => inner(body, false, None),
            _ => {
                defined_by(kind, builtins).into_iter().for_each(|name| symbols.bind(name.text, (), name.span))
            }
        }
    }
}
