//! Resolves the names of a statement just before it runs, and words the error of an unknown one.

use arcstr::ArcStr;
use foldhash::HashMap;

use super::builtins::Builtin;
use super::evaluator::Evaluator;
use super::hints::foreign;
use super::scope::Binding;
use crate::diagnostic::{Code, Diagnostic};
use crate::resolve::{self, DefinitionKind, NameError, Resolution, UnknownName, Visibility};
use crate::syntax::tree::StatementKind;
use crate::words;

/// An unknown name is compared with this many of the latest names, or else a session that makes names and
/// errors by turns would take quadratic time.
pub(super) const MOST_COMPARED: usize = 256;

impl Evaluator<'_> {
    /// Resolves the names of `statement` in the present scope, and gives up to `most` errors.
    pub(super) fn resolve(&self, statement: &StatementKind, most: usize) -> (Resolution, Vec<Diagnostic>) {
        let mut resolution =
            resolve::statement(statement, self.scope, &|name| self.builtins.visibility(name), most);
        let worded = |error| match error {
            NameError::Unknown(unknown) => self.unknown_name(&unknown, statement),
            NameError::Invalid(error) => error,
        };
        let missing = resolution.open.drain(..).filter_map(|open| self.missing_from_game(&open));
        let errors = resolution.errors.drain(..).map(worded).chain(missing).take(most).collect();
        (resolution, errors)
    }

    /// What the names that a function or a game takes from outside stand for now.
    pub(super) fn globals_in(&self, resolution: &Resolution) -> HashMap<ArcStr, Binding> {
        let definitions = resolution.references.iter().map(|reference| &reference.definition);
        definitions
            .filter(|definition| definition.kind == DefinitionKind::Global)
            .filter_map(|global| Some((global.name.clone(), self.scope.get(&global.name)?.clone())))
            .collect()
    }

    fn unknown_name(&self, unknown: &UnknownName, statement: &StatementKind) -> Diagnostic {
        let name = words::excerpt(&unknown.name);
        let known = self.scope.visible().rev().take(MOST_COMPARED).map(|(name, _)| name.as_str());
        let known = known.chain(unknown.visible.iter().map(|own| own.name.as_str()));
        let is_called =
            self.context.sources.get(unknown.span.source).text[unknown.span.range().end..].starts_with('(');
        let is_proper = name.starts_with(char::is_uppercase) && !is_called;
        // `Ann` is a player sooner than a slip for `any`.
        let is_visible = |builtin: &&Builtin| is_called || builtin.visibility() == Visibility::UnlessHidden;
        let built_in = self.builtins.functions().filter(is_visible).map(|builtin| builtin.name);
        let built_in = built_in.chain(["true", "false"]);
        let built_in = built_in.filter(|built_in| !is_proper || built_in.eq_ignore_ascii_case(&name));
        let own = words::nearest(&name, known);
        let nearest = words::nearest(&name, own.into_iter().chain(built_in));
        let ours = foreign::function(&name);
        let game = if let StatementKind::Declare(game) = statement { Some(game) } else { None };
        let is_setting =
            game.is_some_and(|game| game.settings.iter().any(|(setting, _)| setting.text == name));
        let book = game.and_then(|game| game.rules.as_ref());
        let in_rules = book.is_some();
        let is_variable = book.is_some_and(|book| book.variables.iter().any(|rule| rule.name.text == name));
        let own_let = book.and_then(|book| book.lets.iter().find(|rule| rule.name.text == name));
        let is_procedure = book.is_some_and(|book| book.procedures.iter().any(|rule| rule.name.text == name));
        let is_start =
            book.is_some_and(|book| book.variables.iter().any(|rule| rule.value.span.contains(unknown.span)));
        let mut fix = None;
        let help = if matches!(statement, StatementKind::Function(function) if function.name.text == unknown.name)
            || own_let.is_some_and(|rule| rule.value.span.contains(unknown.span))
        {
            "a function cannot call itself; build a list instead, as in `sum([k for k in 1..n])`".into()
        } else if own_let.is_some() && is_start {
            format!(
                "a starting value cannot see a `let` of the game: make `{name}` a `param`, or move it above the game"
            )
        } else if own_let.is_some() && unknown.words.is_empty() {
            format!("a setting cannot see the game's own names: move `{name}` above the game")
        } else if own_let.is_some() {
            format!("a `let` or a procedure sees only the `let`s above it: move `{name}` up")
        } else if is_procedure {
            format!(
                "a procedure gives no value: run it by itself, as in `{name}(…)`, or name a value with `let`"
            )
        } else if is_variable && unknown.setting.is_some() {
            format!("a setting cannot see the game's own names: write `let {name} = …` above the game")
        } else if is_variable {
            format!("a starting value sees only what is declared above it: move `{name}` up")
        } else if in_rules && name == "seat" && unknown.setting.is_none() {
            "of the starting values, only that of an `each` variable has a `seat`".into()
        } else if let Some(help) = foreign::word(&name, in_rules) {
            help
        } else if let Some(path) = self.unquoted_path(unknown.span) {
            path
        } else if is_setting {
            format!(
                "a setting is not a variable: write `let {name} = …` above the game, and `{name}: {name}` in it"
            )
        } else if unknown
            .setting
            .as_ref()
            .is_some_and(|setting| self.declarations.takes_the_word(setting, &name, nearest.is_some()))
        {
            fix = Some(format!("\"{}\"", unknown.name));
            format!("a text needs quotes: write `\"{name}\"`")
        } else if let Some(hint) =
            self.dice_name_hint(&name, unknown.span).filter(|_| own.is_none() || name.len() == 1)
        {
            hint
        } else if let Some(recipe) = foreign::recipe(&name).filter(|_| own.is_none() && is_called) {
            recipe
        } else if let Some(nearest) = if is_called { ours.or(nearest) } else { nearest.or(ours) } {
            fix = Some(nearest.into());
            format!("did you mean `{nearest}`?")
        } else if unknown.setting.as_ref().is_some_and(|query| query == "after_turns") && !in_rules {
            "the number of turns comes first, and only the expression after it sees the game's names: `after_turns(3, …)`".into()
        } else if let Some(owner) = self.builtins.example_receiver(&name).filter(|_| !in_rules) {
            format!("`{name}` is a query: ask it after a dot, as in `{owner}.{name}`")
        } else if is_called {
            let functions: Vec<_> = self.builtins.functions().map(|builtin| builtin.name).collect();
            format!(
                "define it first, as in `let {name}(x) = …`; the built-in ones are {}",
                functions.join(", ")
            )
        } else if is_proper {
            fix = Some(format!("\"{}\"", unknown.name));
            format!("a text needs quotes: write `\"{name}\"`; or name a value first with `let {name} = …`")
        } else if in_rules {
            format!(
                "declare it with `shared {name} = …` or `each {name} = …`, or in a move with `let`; a text needs quotes, as in `\"{name}\"`"
            )
        } else if self.builtins.function(&name).is_some() {
            format!("call the function, as in `{name}(…)`, or name a value first with `let {name} = …`")
        } else if self.files.depth > 0 {
            format!("a used file does not see the names of its user: write `let {name} = …` in this one")
        } else {
            format!("name a value first with `let {name} = …`, or write `\"{name}\"` if it is a text")
        };
        Diagnostic::new(Code::UnknownName, format!("nothing is called `{name}` here"))
            .label(unknown.span, "unknown name")
            .with_help(help)
            .with_fix(unknown.span, fix)
    }
}
