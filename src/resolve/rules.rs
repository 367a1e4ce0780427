//! Resolves the names in the rules of a `game`, and finds those that are declared wrongly.

use foldhash::HashMap;

use super::definition::RuleWord::{self, All, Next, Player, Players, Previous, Roll, Seat};
use super::definition::{Definition, DefinitionKind};
use super::expression::{Resolver, does_not_change};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{self, with_stack};
use crate::syntax::tree::{Act, EndingRule, Expr, Name, Role, Rulebook, When, Who};

/// No parameter or variable may have these names, since they are queries, columns or words of the rules.
const TAKEN: &[&str] = &[
    "players", "first", "strategy", "with", "winner", "rolls", "turns", "exact", "simulate", "play",
    "advice", "policy", "final", "turn", "player", "move", "rolled", "chance", "mean", "seat", "next",
    "previous", "all", "stuck",
];

const IN_RULES: &[RuleWord] = &[Players, Seat, Next, Previous, All, Player];
const IN_BODIES: &[RuleWord] = &[Players, Seat, Next, Previous, All, Player, Roll];

struct RuleResolver<'r, 'a> {
    names: &'r mut Resolver<'a>,
    /// How many of the visible names lie outside the innermost `if` or `for`; 0 if there is none.
    outside_control: usize,
    errors: Vec<Diagnostic>,
}

/// Gives the errors in the names that `book` declares.
pub(super) fn resolve(book: &Rulebook, names: &mut Resolver) -> Vec<Diagnostic> {
    for (index, variable) in book.variables.iter().enumerate() {
        names.words = if variable.role == Role::Each { &[Players, All, Seat] } else { &[Players, All] };
        names.expr(&variable.value);
        names.define(&variable.name, DefinitionKind::Variable(index));
    }
    names.words = IN_RULES;
    let mut rules = RuleResolver { names, outside_control: 0, errors: declared_wrongly(book) };
    for rule in &book.moves {
        for binder in &rule.binders {
            rules.names.expr(&binder.list);
            rules.local(&binder.name);
        }
        rules.names.each(&rule.condition);
        rules.names.words = IN_BODIES;
        rules.acts(&rule.body, 0);
        rules.names.words = IN_RULES;
        rules.names.visible.truncate(book.variables.len());
    }
    book.endings.iter().for_each(|ending| rules.ending(ending));
    let RuleResolver { names, errors, .. } = rules;
    names.each(&book.skips);
    names.each(book.aims.iter().filter(|aim| aim.counter().is_none()).map(|aim| &aim.value));
    for line in book.strategies.iter().flat_map(|strategy| &strategy.lines) {
        if let Some(index) = book.moves.iter().position(|rule| rule.name.text == line.name.text) {
            names.refer(
                line.name.span,
                Definition::declared(&book.moves[index].name, DefinitionKind::Move(index)),
            );
        }
        names.each(line.arguments.iter().map(|argument| &argument.value).chain(&line.condition));
    }
    errors
}

impl RuleResolver<'_, '_> {
    fn local(&mut self, name: &Name) {
        if let Some(variable) = self.names.variable(&name.text).and_then(|variable| variable.span) {
            let error =
                Diagnostic::new(Code::Shadow, format!("this would hide the game's own `{}`", name.text));
            let help = format!(
                "to change a variable, write `{} = …` without `let`; for a new one, pick another name",
                name.text
            );
            self.errors
                .push(error.label(name.span, "a new name").label(variable, "declared here").with_help(help));
        }
        self.names.define(name, DefinitionKind::Local);
    }

    fn acts(&mut self, acts: &[Act], outside_control: usize) {
        let outer = (self.names.visible.len(), std::mem::replace(&mut self.outside_control, outside_control));
        with_stack(|| acts.iter().for_each(|act| self.act(act)));
        self.names.visible.truncate(outer.0);
        self.outside_control = outer.1;
    }

    fn act(&mut self, act: &Act) {
        match act {
            Act::Let(name, value) => {
                self.value_of_let(name, value);
                self.local(name);
            }
            Act::Assign(assignment) => self.names.each([&assignment.target, &assignment.value]),
            Act::If(branches, otherwise) => {
                for (condition, body) in branches {
                    self.names.expr(condition);
                    self.acts(body, self.names.visible.len());
                }
                self.acts(otherwise, self.names.visible.len());
            }
            Act::For(binder, body) => {
                self.names.expr(&binder.list);
                self.local(&binder.name);
                self.acts(body, self.names.visible.len() - 1);
                self.names.visible.pop();
            }
            Act::Again => {}
            Act::Pass(seat) => self.names.expr(seat),
            Act::End(ending) => self.ending(ending),
        }
    }

    /// The value must not read a local of the same name from outside the innermost `if` or `for`.
    fn value_of_let(&mut self, name: &Name, value: &Expr) {
        let first = self.names.found.references.len();
        self.names.expr(value);
        let visible = &self.names.visible;
        if let Some(at) = visible.iter().rposition(|known| known.name == name.text)
            && at < self.outside_control
            && let hidden @ Definition { kind: DefinitionKind::Local, span: Some(span), .. } = &visible[at]
            && self.names.found.references[first..].iter().any(|reference| reference.definition == *hidden)
        {
            let error = does_not_change(name).label(*span, "the outer one");
            self.errors.push(error.with_help(format!("leave out the `let`: `{} = …`", name.text)));
        }
    }

    fn ending(&mut self, ending: &EndingRule) {
        if let Who::Player(expr) | Who::Highest(expr) | Who::Lowest(expr) = &ending.who {
            self.names.expr(expr);
        }
        if let When::If(condition) = &ending.when {
            self.names.expr(condition);
        }
    }
}

fn declared_wrongly(book: &Rulebook) -> Vec<Diagnostic> {
    let mut errors = vec![];
    let taken = |name: &Name, what: &str| {
        let error = Diagnostic::new(
            Code::SetupInvalid,
            format!("{what} cannot be called `{}`, which means something to every game", name.text),
        );
        error
            .label(name.span, "this name is taken")
            .with_help(format!("pick another name, such as `my_{}`", name.text))
    };
    let variables = book.variables.iter().map(|variable| &variable.name);
    errors.extend(
        variables
            .clone()
            .filter(|name| TAKEN.contains(&name.text.as_str()))
            .map(|name| taken(name, "a parameter or variable")),
    );
    let strategies = book.strategies.iter().map(|strategy| &strategy.name);
    errors.extend(
        strategies
            .clone()
            .filter(|name| ["best", "random"].contains(&&*name.text.to_lowercase()))
            .map(|name| taken(name, "a strategy")),
    );
    errors.extend(repeated(variables, "parameter or variable"));
    errors.extend(repeated(strategies, "strategy"));
    errors.extend(repeated(book.moves.iter().map(|rule| &rule.name), "move"));
    if let [first, second, ..] = &book.aims[..] {
        let error = Diagnostic::new(Code::SetupDuplicate, "a game can aim at only one thing")
            .label(second.span, "a second aim");
        errors.push(
            error
                .label(first.span, "the first")
                .with_help("weigh them in one expression, as in `maximise 10 * gold - cost`"),
        );
    }
    if let Some(extra) = book.moves.get(limits::MOVE_RULES) {
        let error = Diagnostic::new(Code::LimitSize, "a game cannot have more than 65,535 kinds of move")
            .label(extra.name.span, "one too many");
        errors.push(error.with_help("give one move an argument, as in `move take(n in 1..100)`"));
    }
    errors
}

fn repeated<'t>(names: impl Iterator<Item = &'t Name>, what: &str) -> impl Iterator<Item = Diagnostic> {
    let mut seen = HashMap::default();
    names.filter_map(move |name| {
        let first = seen.insert(&name.text, name.span)?;
        let error = Diagnostic::new(
            Code::SetupDuplicate,
            format!("there is already a {what} called `{}`", name.text),
        );
        Some(
            error
                .label(name.span, "declared again here")
                .label(first, "first declared here")
                .with_help("rename one of them, or join the two"),
        )
    })
}
