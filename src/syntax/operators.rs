//! The infix operators and their precedence. A test holds the table to the grammar.

use super::tree::Operator;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precedence {
    /// Only `~=` takes a `within`, so it ends every other expression.
    Within,
    Or,
    And,
    Not,
    Comparison,
    Pair,
    Sum,
    Product,
    Sign,
    Power,
}

impl Precedence {
    /// The precedence of what stands to the right of an operator.
    pub fn tighter(self) -> Self {
        match self {
            Self::Within => Self::Or,
            Self::Or => Self::And,
            Self::And => Self::Not,
            Self::Not => Self::Comparison,
            Self::Comparison => Self::Pair,
            Self::Pair => Self::Sum,
            Self::Sum => Self::Product,
            Self::Product => Self::Sign,
            Self::Sign | Self::Power => Self::Power,
        }
    }
}

/// What `word` means between two values. `^`, `~=` and `within` have no `Operator`, as they are not links of a chain.
pub(crate) fn infix(word: &str) -> Option<(Precedence, Option<Operator>)> {
    Some(match word {
        "within" => (Precedence::Within, None),
        "or" => (Precedence::Or, Some(Operator::Or)),
        "and" => (Precedence::And, Some(Operator::And)),
        "==" => (Precedence::Comparison, Some(Operator::Equal)),
        "!=" => (Precedence::Comparison, Some(Operator::NotEqual)),
        "<" => (Precedence::Comparison, Some(Operator::Less)),
        "<=" => (Precedence::Comparison, Some(Operator::AtMost)),
        ">" => (Precedence::Comparison, Some(Operator::Greater)),
        ">=" => (Precedence::Comparison, Some(Operator::AtLeast)),
        "in" => (Precedence::Comparison, Some(Operator::In)),
        "~=" => (Precedence::Comparison, None),
        "->" | "−>" | "→" => (Precedence::Pair, Some(Operator::Teleport)),
        ".." => (Precedence::Pair, Some(Operator::Range)),
        "+" => (Precedence::Sum, Some(Operator::Add)),
        "-" | "−" => (Precedence::Sum, Some(Operator::Subtract)),
        "*" => (Precedence::Product, Some(Operator::Multiply)),
        "/" => (Precedence::Product, Some(Operator::Divide)),
        "div" => (Precedence::Product, Some(Operator::Div)),
        "mod" => (Precedence::Product, Some(Operator::Mod)),
        "^" => (Precedence::Power, None),
        _ => return None,
    })
}

/// Whether `word` stands between two values.
pub(super) fn is_operator(word: &str) -> bool {
    infix(word).is_some()
}
