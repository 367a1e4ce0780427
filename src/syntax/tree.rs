//! The abstract syntax of a script. `SyntaxTree` holds it, with the concrete syntax beside it.
//!
//! Chains of operators, suffixes and `else if`s are flat lists, so the tree is only as deep as the
//! brackets of the script, and walking or dropping it cannot overflow the stack.

use std::sync::Arc;

use arcstr::ArcStr;

pub(crate) use super::rulebook::*;
use crate::span::Span;

pub(crate) type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub(crate) struct Name {
    /// In Unicode normal form C.
    pub text: ArcStr,
    pub span: Span,
}

/// A text literal.
#[derive(Clone, Debug)]
pub(crate) struct Quoted {
    pub text: ArcStr,
    /// Includes the quotes.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    Declare(Box<Declaration>),
    Let(Name, Expr),
    Function(Arc<FunctionDefinition>),
    Show(Vec<Expr>),
    /// An expression by itself, which only interactive input may hold.
    Bare(Expr),
    Expect(Expr),
    ExpectError(Quoted, Block),
    Test(Quoted, Block),
    For(Box<Binder>, Block),
    /// Each `if` or `else if` with its block, and then the `else`.
    If(Vec<(Expr, Block)>, Option<Block>),
    Use(Quoted),
    Save(Box<Save>),
}

impl StatementKind {
    /// Whether it brings names into the block that it stands in.
    pub fn is_definition(&self) -> bool {
        matches!(self, Self::Declare(_) | Self::Let(..) | Self::Function(_) | Self::Use(_))
    }
}

/// `save value to path`
#[derive(Debug)]
pub(crate) struct Save {
    pub value: Expr,
    pub path: Expr,
}

#[derive(Debug)]
pub(crate) struct Declaration {
    /// That of its kind of game, such as `board`.
    pub keyword: ArcStr,
    pub name: Name,
    /// As written; evaluation finds the unknown and the repeated ones.
    pub settings: Vec<(Name, Expr)>,
    /// Present after the keyword `game`.
    pub rules: Option<Arc<Rulebook>>,
}

#[derive(Debug)]
pub(crate) struct FunctionDefinition {
    pub name: Name,
    /// No two have the same name.
    pub parameters: Vec<Name>,
    pub body: Expr,
}

/// `name in list`
#[derive(Debug)]
pub(crate) struct Binder {
    pub name: Name,
    pub list: Expr,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    /// Exactly the expression, with its parentheses if it has any.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    /// A number written in plain digits that fits in 64 bits.
    Integer(i64),
    /// Any other number.
    Decimal(Box<Decimal>),
    Text(ArcStr),
    Truth(bool),
    /// `2d6`. Both numbers are clamped to the range of 32 bits.
    Dice {
        count: u32,
        sides: u32,
    },
    Name(ArcStr),
    Call(Box<CallExpr>),
    List(Box<[Expr]>),
    Comprehension(Box<Comprehension>),
    Rolls(Box<Rolls>),
    Record(Box<RecordLiteral>),
    If(Box<Conditional>),
    Prefix(Box<Prefix>),
    Chain(Box<OperatorChain>),
    Power(Box<Power>),
    Close(Box<Close>),
    Suffixed(Box<Suffixed>),
}

/// The number `digits` × 10^`exponent`: `0.25` and `25%` both have the digits 25 and the exponent -2.
#[derive(Debug)]
pub(crate) struct Decimal {
    /// ASCII digits only.
    pub digits: String,
    /// Clamped to the range of 64 bits.
    pub exponent: i64,
}

/// `name(arguments)`
#[derive(Debug)]
pub(crate) struct CallExpr {
    pub name: Name,
    /// Those with a name come last.
    pub arguments: Box<[Argument]>,
}

#[derive(Debug)]
pub(crate) struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

/// `[item for x in xs if condition]`
#[derive(Debug)]
pub(crate) struct Comprehension {
    pub item: Expr,
    /// Starts with a `for`; no more of them than the limit on nesting.
    pub clauses: Vec<Clause>,
}

/// `die(item for x in dice if condition)`, or the same with `chance`. No name of a script changes its meaning.
#[derive(Debug)]
pub(crate) struct Rolls {
    pub asks_chance: bool,
    pub item: Expr,
    /// As those of a `Comprehension`.
    pub clauses: Vec<Clause>,
    /// For each clause, how many of the first clauses it takes to define all their names that it mentions.
    pub reads: Vec<usize>,
}

#[derive(Debug)]
pub(crate) enum Clause {
    For(Binder),
    If(Expr),
}

#[derive(Debug)]
pub(crate) struct RecordLiteral {
    /// No two are equal. They are shared by every record that this expression makes.
    pub fields: Arc<[ArcStr]>,
    pub values: Box<[Expr]>,
}

/// `if a then b else if c then d else otherwise`
#[derive(Debug)]
pub(crate) struct Conditional {
    pub branches: Vec<(Expr, Expr)>,
    pub otherwise: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PrefixOperator {
    Not,
    Minus,
}

/// An operator written `count` times before its operand.
#[derive(Debug)]
pub(crate) struct Prefix {
    pub operator: PrefixOperator,
    pub count: usize,
    pub operand: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    Teleport,
    Range,
    Add,
    Subtract,
    Multiply,
    Divide,
    Div,
    Mod,
}

/// Operators of one precedence, applied from left to right. Those that do not chain have one link.
#[derive(Debug)]
pub(crate) struct OperatorChain {
    pub first: Expr,
    pub links: Box<[(Operator, Expr)]>,
}

impl OperatorChain {
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        [&self.first].into_iter().chain(self.links.iter().map(|(_, operand)| operand))
    }
}

/// `base ^ a ^ -b ^ c`, which is `base ^ (a ^ -(b ^ c))`.
#[derive(Debug)]
pub(crate) struct Power {
    pub base: Expr,
    pub exponents: Box<[Exponent]>,
}

#[derive(Debug)]
pub(crate) struct Exponent {
    /// Whether an odd number of minus signs stands before it.
    pub negated: bool,
    pub value: Expr,
}

/// `left ~= right within tolerance`
#[derive(Debug)]
pub(crate) struct Close {
    pub left: Expr,
    pub right: Expr,
    pub tolerance: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct Suffixed {
    pub receiver: Expr,
    pub suffixes: Box<[Suffix]>,
}

#[derive(Debug)]
pub(crate) struct Suffix {
    pub kind: SuffixKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum SuffixKind {
    /// `.name`, or `.name(arguments)`.
    Query(Name, Option<Box<[Argument]>>),
    Index(Expr),
}
