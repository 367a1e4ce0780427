//! What a name can refer to.

use arcstr::ArcStr;

use crate::span::Span;
use crate::syntax::tree::Name;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Definition {
    pub name: ArcStr,
    /// Where the name is declared, unless it is part of the language.
    pub span: Option<Span>,
    pub kind: DefinitionKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DefinitionKind {
    /// Defined by an earlier or an enclosing statement, and so found in the symbol table.
    Global,
    Builtin,
    /// A function's parameter, a comprehension's variable, or a move's argument, `let` or `for`.
    Local,
    /// A parameter or a variable of a `game`, by its index in the rulebook.
    Variable(usize),
    /// By its index in the rulebook.
    Move(usize),
    Word(RuleWord),
}

/// A name that every `game` has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RuleWord {
    Players,
    Seat,
    Next,
    Previous,
    All,
    Player,
    Roll,
}

impl Definition {
    pub(super) fn declared(name: &Name, kind: DefinitionKind) -> Self {
        Self { name: name.text.clone(), span: Some(name.span), kind }
    }
}

impl RuleWord {
    pub fn name(self) -> &'static str {
        match self {
            Self::Players => "players",
            Self::Seat => "seat",
            Self::Next => "next",
            Self::Previous => "previous",
            Self::All => "all",
            Self::Player => "player",
            Self::Roll => "roll",
        }
    }
}
