//! Finds the names that an expression reads, before it runs.

use arcstr::ArcStr;
use foldhash::HashMap;

use super::hints::foreign;
use super::scope::Binding;
use super::{Evaluator, builtins, games, rules, with_stack};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::span::Span;
use crate::syntax::tree::{
    Argument, CallArguments, Clause, Expr, ExprKind, Function, Name, StatementKind, SuffixKind,
};
use crate::words;

/// An unknown name is compared with this many of the latest names, or else a session that makes names and
/// errors by turns would take quadratic time.
pub(super) const MOST_COMPARED: usize = 256;

/// One place where a name is read that the expression itself does not bind.
pub(super) struct Reading<'t> {
    pub name: &'t ArcStr,
    pub span: Span,
    /// The parameters and comprehension variables that are known there.
    bound: &'t [&'t Name],
    /// The setting or named argument whose value it stands in.
    setting: Option<&'t str>,
}

struct Walk<'t, 'f> {
    bound: Vec<&'t Name>,
    setting: Option<&'t str>,
    found: &'f mut dyn FnMut(Reading),
}

/// The expressions that `statement` itself evaluates, those of its blocks aside. Gives the errors in
/// the names that a `game` declares.
pub(super) fn in_statement(statement: &StatementKind, found: &mut dyn FnMut(Reading)) -> Vec<Diagnostic> {
    let mut walk = Walk { bound: vec![], setting: None, found };
    match statement {
        StatementKind::Declare(declaration) => {
            declaration.settings.iter().for_each(|(name, value)| walk.named(Some(name), value));
            if let Some(book) = &declaration.rules {
                return rules::names::walk(book, walk.found);
            }
        }
        StatementKind::Function(function) => in_function(function, walk.found),
        StatementKind::Let(_, value) | StatementKind::Bare(value) | StatementKind::Expect(value) => {
            walk.expr(value)
        }
        StatementKind::Show(values) => walk.each(values),
        StatementKind::Save(save) => walk.each([&save.value, &save.path]),
        StatementKind::For(binder, _) => walk.expr(&binder.list),
        StatementKind::If(branches, _) => walk.each(branches.iter().map(|(condition, _)| condition)),
        StatementKind::ExpectError(..) | StatementKind::Test(..) | StatementKind::Use(_) => {}
    }
    vec![]
}

pub(super) fn in_expr(expr: &Expr, bound: &[&Name], found: &mut dyn FnMut(Reading)) {
    Walk { bound: bound.to_vec(), setting: None, found }.expr(expr);
}

fn in_function(function: &Function, found: &mut dyn FnMut(Reading)) {
    Walk { bound: function.parameters.iter().collect(), setting: None, found }.expr(&function.body);
}

impl<'t> Walk<'t, '_> {
    fn expr(&mut self, expr: &'t Expr) {
        match &expr.kind {
            ExprKind::Integer(_)
            | ExprKind::Decimal(_)
            | ExprKind::Text(_)
            | ExprKind::Truth(_)
            | ExprKind::Dice { .. } => {}
            ExprKind::Name(name) => self.name(name, expr.span),
            ExprKind::Call(call) => {
                self.name(&call.name.text, call.name.span);
                if let CallArguments::Any(arguments) = &call.arguments {
                    self.arguments(arguments);
                }
            }
            ExprKind::List(items) => self.each(items),
            ExprKind::Comprehension(comprehension) => {
                let outer = self.bound.len();
                for clause in &comprehension.clauses {
                    match clause {
                        Clause::For(binder) => {
                            self.each([&binder.list]);
                            self.bound.push(&binder.name);
                        }
                        Clause::If(condition) => self.each([condition]),
                    }
                }
                self.each([&comprehension.item]);
                self.bound.truncate(outer);
            }
            ExprKind::Record(record) => self.each(&record.values),
            ExprKind::If(choice) => {
                self.each(choice.branches.iter().flat_map(|(a, b)| [a, b]).chain([&choice.otherwise]))
            }
            ExprKind::Prefix(prefix) => self.each([&prefix.operand]),
            ExprKind::Chain(chain) => self.each(chain.operands()),
            ExprKind::Power(power) => {
                self.each([&power.base].into_iter().chain(power.exponents.iter().map(|e| &e.value)))
            }
            ExprKind::Close(close) => {
                self.each([&close.left, &close.right].into_iter().chain(&close.tolerance))
            }
            ExprKind::Suffixed(suffixed) => {
                self.each([&suffixed.receiver]);
                for suffix in &suffixed.suffixes {
                    match &suffix.kind {
                        SuffixKind::Query(_, arguments) => {
                            self.arguments(arguments.as_deref().unwrap_or_default())
                        }
                        SuffixKind::Index(position) => self.each([position]),
                    }
                }
            }
        }
    }

    fn each(&mut self, exprs: impl IntoIterator<Item = &'t Expr>) {
        with_stack(|| exprs.into_iter().for_each(|expr| self.expr(expr)));
    }

    fn arguments(&mut self, arguments: &'t [Argument]) {
        arguments.iter().for_each(|argument| self.named(argument.name.as_ref(), &argument.value));
    }

    fn named(&mut self, name: Option<&'t Name>, value: &'t Expr) {
        let outer = std::mem::replace(&mut self.setting, name.map(|name| name.text.as_str()));
        self.each([value]);
        self.setting = outer;
    }

    fn name(&mut self, name: &ArcStr, span: Span) {
        if !self.bound.iter().any(|bound| bound.text == *name) {
            (self.found)(Reading { name, span, bound: &self.bound, setting: self.setting });
        }
    }
}

impl Evaluator<'_> {
    /// Up to `most` errors in the names of `statement`: unknown ones, and a `let` that would not accumulate.
    pub(super) fn name_errors(&self, statement: &StatementKind, most: usize) -> Vec<Diagnostic> {
        let declared = match statement {
            StatementKind::Let(name, _) => Some(name),
            StatementKind::Function(function) => Some(&function.name),
            _ => None,
        };
        let mut errors = vec![];
        let own = in_statement(statement, &mut |reading| {
            if errors.len() >= most {
                return;
            }
            let declared = declared.filter(|declared| declared.text == *reading.name);
            if self.scope.get(reading.name).is_none() && builtins::function(reading.name).is_none() {
                errors.push(self.unknown_name(&reading, statement, declared.is_some()));
            } else if let Some(declared) = declared
                && let Some(outer) = self.scope.declared_outside_control(reading.name)
            {
                errors.push(shadow(declared, reading.span, outer));
            }
        });
        own.into_iter().chain(errors).take(most).collect()
    }

    pub(super) fn check_names(&self, statement: &StatementKind) -> Result<()> {
        self.name_errors(statement, 1).pop().map_or(Ok(()), Err)
    }

    /// What the names that `statement` reads mean now.
    pub(super) fn capture(&self, statement: &StatementKind) -> HashMap<ArcStr, Binding> {
        let mut captured = HashMap::default();
        in_statement(statement, &mut |reading| {
            if let Some(binding) = self.scope.get(reading.name) {
                captured.insert(reading.name.clone(), binding.clone());
            }
        });
        captured
    }

    fn unknown_name(&self, reading: &Reading, statement: &StatementKind, is_own_name: bool) -> Diagnostic {
        let name = words::excerpt(reading.name);
        let known = self.scope.visible().rev().take(MOST_COMPARED).map(|(name, _)| name.as_str());
        let known = known.chain(reading.bound.iter().map(|name| name.text.as_str()));
        let is_called =
            self.context.sources.get(reading.span.source).text[reading.span.range().end..].starts_with('(');
        let is_proper = name.starts_with(char::is_uppercase) && !is_called;
        // `Ann` is a player sooner than a slip for `any`.
        let built_in = builtins::function_names().chain(["true", "false"]);
        let built_in = built_in.filter(|built_in| !is_proper || built_in.eq_ignore_ascii_case(&name));
        let own = words::nearest(&name, known);
        let nearest = words::nearest(&name, own.into_iter().chain(built_in));
        let game = if let StatementKind::Declare(game) = statement { Some(game) } else { None };
        let is_setting =
            game.is_some_and(|game| game.settings.iter().any(|(setting, _)| setting.text == name));
        let book = game.and_then(|game| game.rules.as_ref());
        let in_rules = book.is_some();
        let is_variable = book.is_some_and(|book| book.variables.iter().any(|rule| rule.name.text == name));
        let help = if is_own_name && matches!(statement, StatementKind::Function(_)) {
            "a function cannot call itself; build a list instead, as in `sum([k for k in 1..n])`".into()
        } else if is_variable && reading.setting.is_some() {
            format!("a setting cannot see the game's own names: write `let {name} = …` above the game")
        } else if is_variable {
            format!("a starting value sees only what is declared above it: move `{name}` up")
        } else if in_rules && name == "seat" && reading.setting.is_none() {
            "of the starting values, only that of an `each` variable has a `seat`".into()
        } else if let Some(help) = foreign::word(&name, in_rules) {
            help
        } else if let Some(path) = self.unquoted_path(reading.span) {
            path
        } else if is_setting {
            format!(
                "a setting is not a variable: write `let {name} = …` above the game, and `{name}: {name}` in it"
            )
        } else if reading
            .setting
            .is_some_and(|setting| games::takes_the_word(setting, &name, nearest.is_some()))
        {
            format!("a text needs quotes: write `\"{name}\"`")
        } else if let Some(recipe) = foreign::recipe(&name)
            .filter(|_| own.is_none() && (is_called || name.ends_with(char::is_numeric)))
        {
            recipe
        } else if let Some(nearest) = nearest.or_else(|| foreign::function(&name)) {
            format!("did you mean `{nearest}`?")
        } else if let Some(owner) = builtins::example_receiver(&name).filter(|_| !in_rules) {
            format!("`{name}` is a query: ask it after a dot, as in `{owner}.{name}`")
        } else if is_called {
            let functions: Vec<_> = builtins::function_names().collect();
            format!(
                "define it first, as in `let {name}(x) = …`; the built-in ones are {}",
                functions.join(", ")
            )
        } else if is_proper {
            format!("a text needs quotes: write `\"{name}\"`; or name a value first with `let {name} = …`")
        } else if in_rules {
            format!(
                "declare it with `shared {name} = …` or `each {name} = …`, or in a move with `let`; a text needs quotes, as in `\"{name}\"`"
            )
        } else if self.files.depth > 0 {
            format!("a used file does not see the names of its user: write `let {name} = …` in this one")
        } else {
            format!("name a value first with `let {name} = …`, or write `\"{name}\"` if it is a text")
        };
        Diagnostic::new(Code::UnknownName, format!("nothing is called `{name}` here"))
            .label(reading.span, "unknown name")
            .with_help(help)
    }
}

fn shadow(declared: &Name, reading: Span, outer: Span) -> Diagnostic {
    let name = &declared.text;
    Diagnostic::new(Code::Shadow, format!("this `let` makes a new `{name}`, and does not change the outer one"))
        .label(declared.span, "this one ends with the block")
        .label(reading, "this reads the outer one")
        .label(outer, "the outer one")
        .with_help("to add things up, write `sum([x for x in xs])`; to choose, `let y = if c then a else b`; or pick another name")
}
