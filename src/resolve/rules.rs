//! Resolves the names in the rules of a `game`, and finds those that are declared wrongly.

use foldhash::HashMap;

use super::definition::RuleWord::{self, All, Draw, Next, Player, Players, Previous, Roll, Seat};
use super::definition::{Definition, DefinitionKind};
use super::expression::{Resolver, does_not_change};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{self, with_stack};
use crate::syntax::tree::{Act, EndingRule, Expr, ExprKind, LetRule, Name, Role, Rulebook, When, Who};
use crate::words;

/// No parameter or variable may have these names, since they are queries, columns or words of the rules.
const TAKEN: &[&str] = &[
    "players", "first", "strategy", "with", "winner", "rolls", "turns", "exact", "simulate", "play",
    "advice", "policy", "final", "turn", "player", "move", "rolled", "chance", "mean", "seat", "next",
    "previous", "all", "stuck",
];

/// No `let` may have these names, since the rules could no longer use them as words.
const WORDS: &[&str] = &["players", "seat", "next", "previous", "all", "player", "stuck", "turns", "rolls"];

pub(super) const IN_RULES: &[RuleWord] = &[Players, Seat, Next, Previous, All, Player];
const IN_BODIES: &[RuleWord] = &[Players, Seat, Next, Previous, All, Player, Roll, Draw];

struct RuleResolver<'r, 'a> {
    book: &'r Rulebook,
    names: &'r mut Resolver<'a>,
    /// How many of the procedures can be called here.
    procedures: usize,
    /// How many of the visible names lie outside the innermost `if` or loop; 0 if there is none.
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
    let mut rules =
        RuleResolver { book, names, procedures: 0, outside_control: 0, errors: declared_wrongly(book) };
    rules.lets_and_procedures();
    book.setups.iter().for_each(|setup| rules.body(&setup.body));
    let of_the_game = rules.names.visible.len();
    for rule in &book.moves {
        for binder in &rule.binders {
            rules.names.expr(&binder.list);
            rules.local(&binder.name);
        }
        rules.names.each(&rule.condition);
        rules.body(&rule.body);
        rules.names.visible.truncate(of_the_game);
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
    /// Each sees those above it.
    fn lets_and_procedures(&mut self) {
        let book = self.book;
        for (index, rule) in book.lets.iter().enumerate() {
            self.procedures_before(rule.name.span.start);
            self.with_parameters(rule.parameters.as_deref().unwrap_or_default(), |this| {
                this.names.expr(&rule.value)
            });
            if let Some(hidden @ Definition { kind: DefinitionKind::Variable(_), .. }) =
                self.names.of_the_game(&rule.name.text)
            {
                self.errors.push(hides(&rule.name, hidden).with_help("pick another name"));
            }
            self.names.define_let(index, rule);
        }
        self.procedures_before(u32::MAX);
    }

    /// Resolves the remaining procedures that stand before the byte `end`.
    fn procedures_before(&mut self, end: u32) {
        while let Some(rule) =
            self.book.procedures.get(self.procedures).filter(|rule| rule.name.span.start < end)
        {
            self.with_parameters(&rule.parameters, |this| this.body(&rule.body));
            self.procedures += 1;
        }
    }

    fn with_parameters(&mut self, parameters: &[Name], resolve: impl FnOnce(&mut Self)) {
        let outer = self.names.visible.len();
        for name in parameters {
            if let Some(hidden) = self.names.of_the_game(&name.text) {
                self.errors.push(hides(name, hidden).with_help("pick another name for the argument"));
            }
            self.names.define(name, DefinitionKind::Local);
        }
        resolve(self);
        self.names.visible.truncate(outer);
    }

    fn local(&mut self, name: &Name) {
        if let Some(hidden) = self.names.of_the_game(&name.text) {
            let help = match hidden.kind {
                DefinitionKind::Let(_) => "pick another name".into(),
                _ => format!(
                    "to change a variable, write `{} = …` without `let`; for a new one, pick another name",
                    name.text
                ),
            };
            self.errors.push(hides(name, hidden).with_help(help));
        }
        self.names.define(name, DefinitionKind::Local);
    }

    fn body(&mut self, acts: &[Act]) {
        self.names.words = IN_BODIES;
        self.acts(acts, 0);
        self.names.words = IN_RULES;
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
            Act::If(branches) => {
                for branch in branches {
                    self.names.each(&branch.condition);
                    self.acts(&branch.body, self.names.visible.len());
                }
            }
            Act::For(binder, body) => {
                self.names.expr(&binder.list);
                self.local(&binder.name);
                self.acts(body, self.names.visible.len() - 1);
                self.names.visible.pop();
            }
            Act::While(condition, body) => {
                self.names.expr(condition);
                self.acts(body, self.names.visible.len());
            }
            Act::Call(call) => self.call(call),
            Act::Again(_) => {}
            Act::Pass(value) | Act::Expect(value) => self.names.expr(value),
            Act::End(ending) => self.ending(ending),
        }
    }

    /// A call that stands as a statement.
    fn call(&mut self, expr: &Expr) {
        let ExprKind::Call(call) = &expr.kind else { unreachable!("the grammar allows only a call") };
        let procedures = &self.book.procedures;
        let index = procedures.iter().position(|rule| rule.name.text == call.name.text);
        if let Some(index) = index.filter(|index| *index < self.procedures) {
            let procedure = Definition::declared(&procedures[index].name, DefinitionKind::Procedure(index));
            self.names.refer(call.name.span, procedure);
            return self.names.arguments(&call.arguments);
        }
        let known = self.names.lookup_call(&call.name.text).map(|definition| definition.kind);
        if known == Some(DefinitionKind::Word(Draw)) && (index.is_none() || !call.arguments.is_empty()) {
            return self.names.expr(expr);
        }
        let name = words::excerpt(&call.name.text);
        let error = if index.is_none() && (known.is_some() || name == "while") {
            let (message, help) = match &*name {
                "while" => (
                    "this loop has no block",
                    "put its steps between braces, as in `while x < 9 { x += 1 }`".into(),
                ),
                "player" => ("this ending has no `wins`", "write `player(…) wins`".into()),
                "shuffle" => {
                    ("a bag needs no shuffling", "leave this out: `draw(…)` takes an item at random".into())
                }
                "roll" => {
                    ("the result of this roll is not used", "give it a name: `let face = roll(…)`".into())
                }
                _ => (
                    "the result of this call is not used",
                    format!("give it a name: `let result = {name}(…)`"),
                ),
            };
            Diagnostic::new(Code::SyntaxUnexpected, message)
                .label(call.name.span, "cannot stand here")
                .with_help(help)
        } else {
            let names = procedures[..self.procedures].iter().map(|rule| rule.name.text.as_str());
            let mut fix = None;
            let help = match index {
                Some(index) if index == self.procedures => {
                    "a procedure cannot call itself; repeat its steps with `while`".into()
                }
                Some(_) => format!("a procedure sees only those above it: move `{name}` up"),
                None if self.book.moves.iter().any(|rule| rule.name.text == call.name.text) => format!(
                    "a move cannot be called: put its steps in `procedure {name}() {{ … }}`, and call that from both places"
                ),
                None if name == "print" => {
                    "to watch the moves and the variables, `show` a `play` of the game".into()
                }
                None if let Some(nearest) = words::nearest(&name, names) => {
                    fix = Some(nearest);
                    format!("did you mean `{nearest}`?")
                }
                None => format!("define it at the top level of the game: `procedure {name}(…) {{ … }}`"),
            };
            Diagnostic::new(Code::UnknownName, format!("no procedure is called `{name}` here"))
                .label(call.name.span, "unknown procedure")
                .with_help(help)
                .with_fix(call.name.span, fix)
        };
        self.errors.push(error);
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

fn hides(name: &Name, hidden: &Definition) -> Diagnostic {
    Diagnostic::new(Code::Shadow, format!("this would hide the game's own `{}`", name.text))
        .label(name.span, "a new name")
        .label(hidden.span.expect("the game declares it"), "declared here")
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
    let lets = book.lets.iter().map(|rule| &rule.name);
    let is_word = |rule: &&LetRule| {
        WORDS.contains(&rule.name.text.as_str()) || rule.name.text == "roll" && rule.parameters.is_some()
    };
    errors.extend(book.lets.iter().filter(is_word).map(|rule| taken(&rule.name, "a `let`")));
    errors.extend(repeated(lets, "`let`"));
    errors.extend(repeated(book.procedures.iter().map(|rule| &rule.name), "procedure"));
    if let [first, second, ..] = &book.setups[..] {
        let error = Diagnostic::new(Code::SetupDuplicate, "a game has only one `setup`")
            .label(second.keyword, "a second one");
        errors.push(error.label(first.keyword, "the first").with_help("put the steps of both in the first"));
    }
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
