//! Indexes files and their statements, following each `use`.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;

use super::expression::Origin;
use super::{Definition, Doubt, Index, Meaning};
use crate::budget::Budget;
use crate::host::Host;
use crate::ide::Kind;
use crate::ide::recover::Recovered;
use crate::library::LIBRARY;
use crate::limits::{self, with_stack};
use crate::resolve::{self, NameError, Symbol, SymbolTable};
use crate::span::{SourceId, Span};
use crate::syntax;
use crate::syntax::tree::{Expr, Name, Quoted, Statement, StatementKind};

/// A file, and the names that a `use` of it brings.
type Exports = (SourceId, Rc<[Symbol<()>]>);

pub(super) struct Indexer<'a> {
    pub index: Index,
    /// Of each name's value, or of a function's result, by its definition.
    pub origins: HashMap<Span, Origin>,
    /// Of each function, procedure and move, by its definition.
    pub parameters: HashMap<Span, Vec<Name>>,
    /// Whether a question about an unknown game is being indexed.
    pub in_open_question: bool,
    statement: Span,
    /// By what the host identifies them as. One that is still being indexed exports nothing.
    files: HashMap<PathBuf, Exports>,
    depth: usize,
    budget: &'a Budget,
    host: &'a mut dyn Host,
}

pub(super) fn read(host: &mut dyn Host, path: &Path) -> Option<String> {
    Some(syntax::decode("", host.read(path).ok()?, SourceId::default()).0)
}

impl<'a> Indexer<'a> {
    pub fn new(budget: &'a Budget, host: &'a mut dyn Host) -> Self {
        let (index, origins, parameters, statement, files) = Default::default();
        Self { index, origins, parameters, in_open_question: false, statement, files, depth: 0, budget, host }
    }

    /// Indexes the file at `path` once, if `text` gives its text.
    pub fn file(
        &mut self,
        path: &Path,
        text: impl FnOnce(&mut dyn Host) -> Option<String>,
    ) -> Option<Exports> {
        let identity = self.host.identify(path);
        if !self.files.contains_key(&identity) && self.depth <= limits::NESTING {
            let source =
                self.index.sources.add(path.to_string_lossy().into(), Some(path.into()), text(self.host)?);
            self.files.insert(identity.clone(), (source.id, Rc::default()));
            let Recovered { tree, broken, .. } = Recovered::lines(&source, self.budget);
            self.index
                .doubts
                .extend(broken.into_iter().map(|gap| (Span::new(source.id, gap), Doubt::Broken)));
            let mut symbols = SymbolTable::default();
            let outer = symbols.enter(false);
            self.depth += 1;
            with_stack(|| {
                tree.statements.iter().for_each(|statement| self.statement(statement, &mut symbols))
            });
            self.depth -= 1;
            self.files.insert(identity.clone(), (source.id, symbols.leave(outer).collect()));
        }
        self.files.get(&identity).cloned()
    }

    pub fn define(&mut self, name: &Name, kind: Kind) -> &mut Definition {
        let (text, statement) = (name.text.clone(), self.statement);
        self.index.names.insert(name.span, Meaning::Defined(name.span));
        let definition = Definition { name: text, kind, is_global: false, statement, game: None };
        self.index.definitions.entry(name.span).or_insert(definition)
    }

    pub fn define_parameters<'n>(&mut self, owner: &Name, parameters: impl IntoIterator<Item = &'n Name>) {
        let parameters: Vec<Name> = parameters.into_iter().cloned().collect();
        for name in &parameters {
            self.define(name, Kind::Variable);
        }
        self.parameters.insert(owner.span, parameters);
    }

    pub fn note_errors(&mut self, errors: Vec<NameError>) {
        self.index.errors.extend(errors.into_iter().filter_map(|error| match error {
            NameError::Invalid(error) => Some(error),
            NameError::Unknown(_) => None,
        }));
    }

    fn define_global(&mut self, name: &Name, kind: Kind, origin: Origin) {
        self.define(name, kind).is_global = true;
        self.origins.insert(name.span, origin);
    }

    fn statement(&mut self, Statement { kind, span }: &Statement, symbols: &mut SymbolTable<()>) {
        let builtins = |name: &str| LIBRARY.builtins.visibility(name);
        let resolution = resolve::statement(kind, symbols, &builtins, limits::CHECK_ERRORS);
        for reference in resolution.references {
            self.index
                .names
                .insert(reference.span, reference.definition.span.map_or(Meaning::Other, Meaning::Defined));
        }
        self.note_errors(resolution.errors);
        self.statement = *span;
        match kind {
            StatementKind::Declare(declaration) => {
                let origin = declaration.rules.clone().map_or(Origin::Other, Origin::Game);
                declaration.rules.iter().for_each(|book| self.rules(book));
                declaration.settings.iter().for_each(|(name, value)| self.setting(&origin, name, value));
                self.define_global(&declaration.name, Kind::Game, origin);
            }
            StatementKind::Let(name, value) => {
                let origin = self.expr(value);
                self.define_global(name, Kind::Variable, origin);
            }
            StatementKind::Function(function) => {
                self.define_parameters(&function.name, &function.parameters);
                let origin = self.expr(&function.body);
                self.define_global(&function.name, Kind::Function, origin);
            }
            StatementKind::Show(values) => values.iter().for_each(|value| self.shown(value)),
            StatementKind::Bare(value) | StatementKind::Expect(value) => self.each([value]),
            StatementKind::Save(save) => self.each([&save.value, &save.path]),
            StatementKind::Test(_, body) => self.block(body, false, None, symbols),
            StatementKind::ExpectError(_, body) => {
                let before = self.index.errors.len();
                self.block(body, false, None, symbols);
                self.index.expected_errors += self.index.errors.len() - before;
            }
            StatementKind::For(binder, body) => {
                self.binder(binder);
                self.block(body, true, Some(&binder.name), symbols);
            }
            StatementKind::If(branches, otherwise) => {
                self.each(branches.iter().map(|(condition, _)| condition));
                for body in branches.iter().map(|(_, body)| body).chain(otherwise) {
                    self.block(body, true, None, symbols);
                }
            }
            StatementKind::Use(path) => self.use_file(path, symbols),
        }
        resolve::defined_by(kind, &builtins)
            .into_iter()
            .for_each(|name| symbols.bind(name.text, (), name.span));
    }

    /// A text or a record that is only shown stands for nothing, and is compared with nothing.
    fn shown(&mut self, value: &Expr) {
        let before = self.index.doubts.len();
        self.each([value]);
        self.index.doubts.extract_if(before.., |(span, _)| *span == value.span).for_each(drop);
    }

    fn block(
        &mut self,
        body: &[Statement],
        control: bool,
        variable: Option<&Name>,
        symbols: &mut SymbolTable<()>,
    ) {
        let outer = symbols.enter(control);
        variable.iter().for_each(|name| symbols.bind(name.text.clone(), (), name.span));
        with_stack(|| body.iter().for_each(|statement| self.statement(statement, symbols)));
        symbols.leave(outer);
    }

    fn use_file(&mut self, written: &Quoted, symbols: &mut SymbolTable<()>) {
        let path = self.index.sources.get(written.span.source).beside(&written.text);
        let Some((file, exports)) = self.file(&path, |host| read(host, &path)) else { return };
        self.index.uses.push((written.span, file));
        exports.iter().for_each(|symbol| symbols.bind(symbol.name.clone(), (), symbol.declared));
    }
}
