//! The part of the tree that holds the rules of a `game`.

use super::tree::{Argument, Binder, Expr, ExprKind, Name, Operator};
use crate::span::Span;

/// Each list is in written order.
#[derive(Debug)]
pub(crate) struct Rulebook {
    pub name: Name,
    pub variables: Vec<VariableRule>,
    pub lets: Vec<LetRule>,
    pub procedures: Vec<ProcedureRule>,
    /// More than one is an error.
    pub setups: Vec<SetupRule>,
    pub moves: Vec<MoveRule>,
    pub endings: Vec<EndingRule>,
    pub skips: Vec<Expr>,
    pub aims: Vec<AimRule>,
    pub strategies: Vec<StrategyRule>,
}

impl Rulebook {
    /// Every statement of its moves, procedures and `setup`, however deep it lies.
    pub fn acts(&self) -> impl Iterator<Item = &Act> {
        let bodies = (self.moves.iter().map(|rule| &rule.body))
            .chain(self.procedures.iter().map(|rule| &rule.body))
            .chain(self.setups.iter().map(|rule| &rule.body));
        bodies.flat_map(|body| Act::all_in(body))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Param,
    Shared,
    Each,
}

#[derive(Debug)]
pub(crate) struct VariableRule {
    pub role: Role,
    /// `tally` has the role `Shared`, and `each tally` the role `Each`.
    pub is_tally: bool,
    pub name: Name,
    pub value: Expr,
}

/// `let full = …` or `let legal(s) = …`, at the top level of a game.
#[derive(Debug)]
pub(crate) struct LetRule {
    pub name: Name,
    /// `None` if it is written without parentheses. No two have the same name.
    pub parameters: Option<Vec<Name>>,
    pub value: Expr,
}

#[derive(Debug)]
pub(crate) struct ProcedureRule {
    pub name: Name,
    /// No two have the same name.
    pub parameters: Vec<Name>,
    pub body: Vec<Act>,
}

#[derive(Debug)]
pub(crate) struct SetupRule {
    pub keyword: Span,
    pub body: Vec<Act>,
}

#[derive(Debug)]
pub(crate) struct MoveRule {
    pub name: Name,
    /// No two have the same name.
    pub binders: Vec<Binder>,
    pub condition: Option<Expr>,
    pub body: Vec<Act>,
}

/// A statement in the body of a move, a procedure or `setup`.
#[derive(Debug)]
pub(crate) enum Act {
    Let(Name, Expr),
    Assign(Assignment),
    If(Vec<Branch>),
    For(Binder, Vec<Act>),
    While(Expr, Vec<Act>),
    Expect(Expr),
    /// The expression is a call, of a procedure or of `draw`.
    Call(Expr),
    Again(Span),
    Pass(Expr),
    End(EndingRule),
}

impl Act {
    /// Each of `acts`, followed by all that lie in its blocks.
    pub fn all_in(acts: &[Act]) -> impl Iterator<Item = &Act> {
        let mut pending: Vec<&Act> = acts.iter().rev().collect();
        std::iter::from_fn(move || {
            let act = pending.pop()?;
            match act {
                Act::If(branches) => pending.extend(branches.iter().flat_map(|branch| &branch.body).rev()),
                Act::For(_, body) | Act::While(_, body) => pending.extend(body.iter().rev()),
                _ => {}
            }
            Some(act)
        })
    }
}

/// An `if`, an `else if` or the last `else`, with its block.
#[derive(Debug)]
pub(crate) struct Branch {
    /// The `if` with its condition, or the `{` after an `else`.
    pub span: Span,
    pub condition: Option<Expr>,
    pub body: Vec<Act>,
}

#[derive(Debug)]
pub(crate) struct Assignment {
    pub target: Expr,
    /// `Add` for `+=`, `Subtract` for `-=`, and none for `=`.
    pub operator: Option<Operator>,
    pub value: Expr,
}

#[derive(Debug)]
pub(crate) struct EndingRule {
    pub who: Who,
    pub when: When,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Who {
    Mover,
    Next,
    Previous,
    Player(Expr),
    Anyone,
    Highest(Expr),
    Lowest(Expr),
    Everyone,
    Nobody,
}

#[derive(Debug)]
pub(crate) enum When {
    Always,
    If(Expr),
    /// `if stuck`, in an ending that stands outside any move.
    Stuck,
}

/// `maximise value`
#[derive(Debug)]
pub(crate) struct AimRule {
    pub maximise: bool,
    pub value: Expr,
    pub span: Span,
}

impl AimRule {
    /// `turns` or `rolls`, if the value is just that.
    pub fn counter(&self) -> Option<&str> {
        let ExprKind::Name(name) = &self.value.kind else { return None };
        Some(name.as_str()).filter(|name| ["turns", "rolls"].contains(name))
    }
}

#[derive(Debug)]
pub(crate) struct StrategyRule {
    pub name: Name,
    pub lines: Vec<StrategyLine>,
}

#[derive(Debug)]
pub(crate) struct StrategyLine {
    pub name: Name,
    pub arguments: Box<[Argument]>,
    pub condition: Option<Expr>,
}
