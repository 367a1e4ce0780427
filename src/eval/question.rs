//! Questions about the course of a game, such as `ever`, whose last argument is not evaluated but compiled.

use arcstr::ArcStr;

use super::builtins::Expression;
use super::declaration::{Declared, Question};
use super::evaluator::Evaluator;
use super::failure::Evaluated;
use super::hints::foreign;
use super::names::MOST_COMPARED;
use super::scope::Binding;
use super::signature::Slots;
use crate::diagnostic::{Code, Diagnostic};
use crate::resolve::{self, DefinitionKind, NameError, OpenName, UnknownName};
use crate::span::Span;
use crate::syntax::tree::{Argument, Expr, Rulebook};
use crate::value::Value;
use crate::words;

/// The game that a question to `receiver` is about, and its rules.
fn game_of(receiver: &Value) -> Option<(&Declared, &Rulebook)> {
    let game: &Declared = receiver.as_queryable()?.source().unwrap_or(receiver).as_object()?;
    Some((game, &game.settings.book.as_ref()?.rules))
}

/// The names of its own that a question to `receiver` can use.
pub(crate) fn names_in_question(receiver: &Value) -> Vec<String> {
    game_of(receiver)
        .into_iter()
        .flat_map(|(_, book)| resolve::names_of_game(book))
        .map(String::from)
        .collect()
}

impl Evaluator<'_> {
    /// Adds the arguments of a question to `values`, which hold its receiver. None of them is optional.
    pub(super) fn bind_question<'t>(
        &mut self,
        takes: Expression,
        slots: &[Option<usize>],
        arguments: &'t [Argument],
        values: &mut Slots<Value>,
        exprs: &mut Slots<&'t Expr>,
    ) -> Evaluated<()> {
        exprs.extend(slots.iter().map(|slot| slot.map(|at| &arguments[at].value)));
        let mut given = exprs.iter().flatten();
        let last = given.next_back().expect("a question has an expression");
        for expr in given {
            values.push(Some(self.evaluate(expr)?));
        }
        let (game, book) = values[0].as_ref().and_then(game_of).expect("a query is found by its receiver");
        let question = self.resolve_question(last, takes, book)?;
        let compiled = game.compile(&question, self)?;
        values.push(Some(compiled));
        Ok(())
    }

    /// The table of how the rules of `game` are used, which is asked for at `span`.
    pub(super) fn usage(&mut self, game: &Value, span: Span) -> Evaluated {
        let game: &Declared = game.as_object().expect("a query is found by its receiver");
        game.usage(span, self)
    }

    fn resolve_question<'t>(
        &self,
        expr: &'t Expr,
        takes: Expression,
        book: &Rulebook,
    ) -> Evaluated<Question<'t>> {
        let around = |name: &str| match self.local(name) {
            Some(value) => Some(Binding::Value(value.clone())),
            None => self.binding(name).cloned(),
        };
        let is_loop_variable = |name: &str| match &self.frame.closure {
            Some(closure) => closure.loop_variables.iter().any(|variable| variable == name),
            None => self.scope.is_loop_variable(name),
        };
        let mut resolution = resolve::question(
            expr,
            book,
            &|name| around(name).is_some(),
            &|name| self.local(name).is_some() || is_loop_variable(name),
            &|name| self.builtins.visibility(name),
        );
        match resolution.errors.pop() {
            Some(NameError::Unknown(unknown)) => return Err(self.unknown_in_question(&unknown, book).into()),
            Some(NameError::Invalid(error)) => return Err(error.into()),
            None => {}
        }
        let outer = (resolution.references.iter().map(|reference| &reference.definition))
            .filter(|definition| definition.kind == DefinitionKind::Global)
            .filter_map(|definition| Some((definition.name.clone(), around(&definition.name)?)))
            .collect();
        Ok(Question { expr, takes, resolution, outer })
    }

    /// The error for a name in a question, if its game is known before the statement runs and does not have it.
    pub(super) fn missing_from_game(&self, OpenName { game, name }: &OpenName) -> Option<Diagnostic> {
        let Binding::Value(game) = self.scope.get(game.as_ref()?)? else { return None };
        let (_, book) = game_of(game)?;
        resolve::names_of_game(book).all(|own| own != name.name).then(|| self.unknown_in_question(name, book))
    }

    fn unknown_in_question(&self, unknown: &UnknownName, book: &Rulebook) -> Diagnostic {
        let name = words::excerpt(&unknown.name);
        let locals = self.locals[self.frame.base..].iter().map(|(local, _)| local);
        let around = locals.chain(self.scope.visible().rev().take(MOST_COMPARED).map(|(name, _)| name));
        let known = resolve::names_of_game(book)
            .chain(unknown.visible.iter().map(|own| own.name.as_str()))
            .chain(around.map(ArcStr::as_str))
            .chain(self.builtins.functions().map(|builtin| builtin.name))
            .chain(["true", "false"])
            .filter(|known| *known != name);
        let mut fix = None;
        let help = if matches!(&*name, "roll" | "draw") {
            format!("a question cannot {name}: let a move keep the result in a variable, and ask about that")
        } else if matches!(&*name, "winner" | "turns" | "turn" | "rolls") {
            let query = if name == "turn" { "turns" } else { &name };
            format!(
                "a question sees only the position: ask the game's own `.{query}`, or keep this in a variable and ask about that"
            )
        } else if name == "move" {
            "a question sees only the position; how often each move is made is in the game's `.usage`".into()
        } else if book.moves.iter().any(|rule| rule.name.text == name) {
            format!(
                "`{name}` is a move, and a question sees only the position: ask about what the move changes"
            )
        } else if let Some(help) = foreign::word(&name, true) {
            help
        } else if name.starts_with(char::is_uppercase) {
            fix = Some(format!("\"{}\"", unknown.name));
            format!("a text needs quotes: write `\"{name}\"`")
        } else if let Some(nearest) = words::nearest(&name, known).or_else(|| foreign::function(&name)) {
            fix = Some(nearest.into());
            format!("did you mean `{nearest}`?")
        } else if book.variables.is_empty() {
            format!("the game has no variables; declare one, as in `shared {name} = …`")
        } else {
            let own =
                book.variables.iter().map(|rule| &rule.name).chain(book.lets.iter().map(|rule| &rule.name));
            let own = words::names(own.map(|name| name.text.as_str()), "and");
            format!("the game has {own}; a text needs quotes, as in `\"{name}\"`")
        };
        Diagnostic::new(Code::UnknownName, format!("nothing is called `{name}` in the game or here"))
            .label(unknown.span, "unknown name")
            .with_help(help)
            .with_fix(unknown.span, fix)
    }
}
