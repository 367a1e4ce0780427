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
    /// A `let` at the top level of a `game`, by its index in the rulebook.
    Let(usize),
    /// By its index in the rulebook. Only a call that stands as a statement can name one.
    Procedure(usize),
    Word(RuleWord),
}

/// Where the name of a built-in stands for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Visibility {
    /// Wherever nothing of the script's has that name.
    UnlessHidden,
    /// In calls alone, and there unless the script has a function of that name. Variables do not hide it.
    InCalls,
}

/// What the resolver asks about a name that may be a built-in's.
pub(crate) type BuiltinLookup<'a> = &'a dyn Fn(&str) -> Option<Visibility>;

/// The symbol for calls of a script's own function that has the name of a built-in visible `InCalls`, or `draw`. No
/// script can write it, so no variable hides it.
pub(crate) fn call_symbol(name: &str) -> String {
    [name, "()"].concat()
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
    /// Only in a call, where a function of the script's goes before it.
    Draw,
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
            Self::Draw => "draw",
        }
    }
}
