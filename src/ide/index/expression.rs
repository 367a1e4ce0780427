//! Indexes expressions, and infers which `game` a value comes from.

use std::sync::Arc;

use arcstr::ArcStr;

use super::statement::Indexer;
use super::{Doubt, Meaning};
use crate::ide::Kind;
use crate::ide::recover::tokens_in;
use crate::library::LIBRARY;
use crate::limits::with_stack;
use crate::resolve::{self, DefinitionKind};
use crate::span::Span;
use crate::syntax::TokenKind;
use crate::syntax::tree::{Argument, Binder, Clause, Expr, ExprKind, Name, Rulebook, SuffixKind};

/// The queries that give records with a field for each variable.
const POSITIONS: [&str; 3] = ["final", "log", "policy"];

/// The other queries that give the names of moves.
const MOVES: [&str; 2] = ["advice", "usage"];

/// What the text shows of a value. A list has the origin of its items.
#[derive(Clone)]
pub(super) enum Origin {
    Game(Arc<Rulebook>),
    /// A play or a simulation.
    Play(Arc<Rulebook>),
    /// A record from one of the `POSITIONS`.
    Position(Arc<Rulebook>),
    /// One that the script writes out. Its fields may hold anything.
    Record,
    /// Neither it nor any of its parts is from a `game`.
    Other,
    Unknown,
}

impl Origin {
    /// That of a value which may be either.
    fn join(self, other: Self) -> Self {
        use Origin::{Game, Other, Play, Position, Record};
        match (&self, &other) {
            (Game(a), Game(b)) | (Play(a), Play(b)) | (Position(a), Position(b)) if Arc::ptr_eq(a, b) => self,
            (Record, Record) | (Other, Other) => self,
            _ => Self::Unknown,
        }
    }

    /// That of the answer to a built-in query.
    fn answer(&self, query: &str) -> Self {
        match (self, query) {
            (Self::Game(_), "with" | "exact") | (Self::Other, _) => self.clone(),
            (Self::Game(book), "play" | "simulate" | "example") => Self::Play(book.clone()),
            (Self::Game(book) | Self::Play(book), _) if POSITIONS.contains(&query) => {
                Self::Position(book.clone())
            }
            (Self::Game(_) | Self::Play(_), "winner" | "rolls" | "turns" | "advice") => Self::Other,
            _ => Self::Unknown,
        }
    }
}

impl Indexer<'_> {
    pub(super) fn each<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        self.any_of(exprs);
    }

    fn any_of<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Origin {
        exprs.into_iter().map(|expr| self.expr(expr)).reduce(Origin::join).unwrap_or(Origin::Other)
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Origin {
        with_stack(|| {
            match &expr.kind {
                ExprKind::Integer(_) | ExprKind::Decimal(_) | ExprKind::Truth(_) | ExprKind::Dice { .. } => {
                    return Origin::Other;
                }
                ExprKind::Name(name) => return self.name(name, expr.span),
                ExprKind::Call(call) => return self.call(&call.name, &call.arguments),
                ExprKind::List(items) => return self.any_of(items),
                ExprKind::Comprehension(list) => return self.clauses(&list.item, &list.clauses),
                ExprKind::If(choice) => {
                    self.each(choice.branches.iter().map(|(condition, _)| condition));
                    return self
                        .any_of(choice.branches.iter().map(|(_, value)| value).chain([&choice.otherwise]));
                }
                ExprKind::Record(record) => {
                    self.index.doubts.push((expr.span, Doubt::Record(record.fields.clone())));
                    self.each(&record.values);
                    return Origin::Record;
                }
                ExprKind::Suffixed(suffixed) => {
                    let receiver = self.expr(&suffixed.receiver);
                    let last = suffixed.suffixes.iter().rev().find_map(|suffix| match &suffix.kind {
                        SuffixKind::Query(query, _) => Some(query),
                        SuffixKind::Index(_) => None,
                    });
                    let whole =
                        last.filter(|query| POSITIONS.iter().chain(&MOVES).any(|it| query.text == *it));
                    self.index.doubts.extend(whole.map(|_| (expr.span, Doubt::Answer)));
                    return suffixed
                        .suffixes
                        .iter()
                        .fold(receiver, |origin, suffix| self.suffix(origin, &suffix.kind));
                }
                ExprKind::Text(text) => self.index.doubts.push((expr.span, Doubt::Text(text.clone()))),
                ExprKind::Rolls(rolls) => drop(self.clauses(&rolls.item, &rolls.clauses)),
                ExprKind::Prefix(prefix) => self.each([&prefix.operand]),
                ExprKind::Chain(chain) => self.each(chain.operands()),
                ExprKind::Power(power) => {
                    self.each([&power.base].into_iter().chain(power.exponents.iter().map(|it| &it.value)));
                }
                ExprKind::Close(close) => {
                    self.each([&close.left, &close.right].into_iter().chain(&close.tolerance))
                }
            }
            Origin::Unknown
        })
    }

    fn name(&mut self, name: &ArcStr, whole: Span) -> Origin {
        // The resolver has the span of the expression, with any parentheses and the comments inside those.
        let meaning = self.index.names.remove(&whole).unwrap_or(Meaning::Unknown);
        let span = self.inside_parentheses(whole);
        self.index.names.insert(span, meaning);
        if self.in_open_question {
            self.index.doubts.push((span, Doubt::InQuestion(name.clone())));
        }
        let Meaning::Defined(definition) = meaning else { return Origin::Unknown };
        self.origins.get(&definition).cloned().unwrap_or(Origin::Unknown)
    }

    fn inside_parentheses(&self, span: Span) -> Span {
        let mut tokens = tokens_in(&self.index.sources.get(span.source).text, span.range());
        let word = tokens.find(|token| matches!(token.kind, TokenKind::Name | TokenKind::Text));
        word.map_or(span, |word| Span::new(span.source, word.range))
    }

    pub(super) fn call(&mut self, name: &Name, arguments: &[Argument]) -> Origin {
        let origin = self.name(&name.text, name.span);
        if let Meaning::Defined(callee) = self.index.names[&name.span] {
            for name in arguments.iter().filter_map(|argument| argument.name.as_ref()) {
                let mut parameters = self.parameters.get(&callee).into_iter().flatten();
                let parameter = parameters.find(|parameter| parameter.text == name.text);
                self.index
                    .names
                    .insert(name.span, parameter.map_or(Meaning::Unknown, |it| Meaning::Defined(it.span)));
            }
        } else if self.in_open_question {
            let names = arguments.iter().filter_map(|argument| argument.name.as_ref());
            self.index.doubts.extend(names.map(|name| (name.span, Doubt::InQuestion(name.text.clone()))));
        }
        self.each(arguments.iter().map(|argument| &argument.value));
        origin
    }

    pub(super) fn binder(&mut self, binder: &Binder) {
        let origin = self.expr(&binder.list);
        self.define(&binder.name, Kind::Variable);
        self.origins.insert(binder.name.span, origin);
    }

    fn clauses(&mut self, item: &Expr, clauses: &[Clause]) -> Origin {
        for clause in clauses {
            match clause {
                Clause::For(binder) => self.binder(binder),
                Clause::If(condition) => self.each([condition]),
            }
        }
        self.expr(item)
    }

    fn suffix(&mut self, receiver: Origin, suffix: &SuffixKind) -> Origin {
        let (query, arguments) = match suffix {
            SuffixKind::Query(query, arguments) => (query, arguments.as_deref().unwrap_or_default()),
            SuffixKind::Index(position) => {
                self.each([position]);
                return receiver;
            }
        };
        // The resolver knows what follows the dot in `next.score`.
        if self.index.names.contains_key(&query.span) {
            return self.call(query, arguments);
        }
        // With arguments, only a built-in query can be meant.
        let is_variable = self.member(if arguments.is_empty() { &receiver } else { &Origin::Other }, query);
        for (at, Argument { name, value }) in arguments.iter().enumerate() {
            match name {
                Some(name) if query.text == "with" => {
                    self.member(&receiver, name);
                    self.setting(&receiver, name, value);
                }
                _ if resolve::is_of_the_rules(&query.text, arguments, at) => self.question(&receiver, value),
                _ => self.each([value]),
            }
        }
        if is_variable { Origin::Unknown } else { receiver.answer(&query.text) }
    }

    /// Notes what `name` means on a `receiver`, and says whether that is a variable or a parameter of a game.
    fn member(&mut self, receiver: &Origin, name: &Name) -> bool {
        let variables = match receiver {
            Origin::Game(book) | Origin::Position(book) => &book.variables[..],
            Origin::Unknown => {
                self.index.doubts.push((name.span, Doubt::Member(name.text.clone())));
                &[]
            }
            _ => &[],
        };
        let variable = variables.iter().find(|rule| rule.name.text == name.text);
        self.index
            .names
            .insert(name.span, variable.map_or(Meaning::Other, |rule| Meaning::Defined(rule.name.span)));
        variable.is_some()
    }

    /// The value of a setting, in which a text may name a strategy of the `game`.
    pub(super) fn setting(&mut self, game: &Origin, name: &Name, value: &Expr) {
        let items = if let ExprKind::List(items) = &value.kind { items } else { std::slice::from_ref(value) };
        for item in items {
            let (Origin::Game(book), "strategy", ExprKind::Text(text)) =
                (game, name.text.as_str(), &item.kind)
            else {
                self.each([item]);
                continue;
            };
            let names = || book.strategies.iter().map(|rule| &rule.name);
            let alike = || names().find(|own| own.text.to_lowercase() == text.to_lowercase());
            let strategy = names().find(|own| own.text == *text).or_else(alike);
            let quoted = self.inside_parentheses(item.span);
            let start = quoted.range().start + self.index.sources.slice(quoted).ceil_char_boundary(1);
            let meaning = strategy.map_or(Meaning::Other, |own| Meaning::Defined(own.span));
            let end = self.index.sources.get(quoted.source).text.floor_char_boundary(quoted.range().end - 1);
            self.index.names.insert(Span::new(quoted.source, start..end), meaning);
        }
    }

    /// The expression of a question such as `ever`, in which the names of the game go before those round it.
    fn question(&mut self, receiver: &Origin, expr: &Expr) {
        let is_open = if let Origin::Game(book) | Origin::Play(book) = receiver {
            let builtins = |name: &str| LIBRARY.builtins.visibility(name);
            let is_bound = |name: &str| self.bound_round(expr.span, name);
            let resolution = resolve::question(expr, book, &|_| true, &is_bound, &builtins);
            for resolve::Reference { span, definition } in resolution.references {
                if let DefinitionKind::Variable(_) | DefinitionKind::Let(_) | DefinitionKind::Word(_) =
                    definition.kind
                {
                    self.index.names.insert(span, definition.span.map_or(Meaning::Other, Meaning::Defined));
                }
            }
            self.note_errors(resolution.errors);
            self.in_open_question
        } else {
            true
        };
        let outer = std::mem::replace(&mut self.in_open_question, is_open);
        self.each([expr]);
        self.in_open_question = outer;
    }

    /// Whether the resolver took a `name` within `span` for a loop variable or a parameter from outside it.
    fn bound_round(&self, span: Span, name: &str) -> bool {
        let mut inside = self.index.names.range(Span { end: 0, ..span }..Span { start: span.end, ..span });
        inside.any(|(_, meaning)| {
            let Meaning::Defined(place) = meaning else { return false };
            let definition = self.index.definitions.get(place);
            definition.is_some_and(|it| it.name == name && !it.is_global && it.game.is_none())
        })
    }
}
