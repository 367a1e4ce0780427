//! The typed intermediate form of a `game`.
//!
//! It is in A-normal form: the operands of an instruction are atoms, and every intermediate result is a temporary.
//! Control flow is structured, names are resolved, and each seat has its own copy of the rules. So the form shows
//!
//! - what is read: each `Atom::Read`, down to the seat and the item of a list;
//! - what is written: each `Assign`, `Update` and `Earn`;
//! - what is rolled: each `Rvalue::Roll`, `Rvalue::RollLoaded` and `Rvalue::Draw`;
//! - what is chosen: each `Offer` and `Prefer`, and each read of `Root::Choice`.

mod atom;
mod bags;
mod calculation;
mod dice;
pub(crate) mod shape;
mod types;

use std::sync::Arc;

use arcstr::ArcStr;
use dashu_base::Sign;

pub(crate) use atom::{Atom, Lvalue, Root};
pub(crate) use bags::{BagFunction, Listing, bag_in, cannot_draw};
pub(crate) use calculation::Calculation;
pub(crate) use dice::{count_to_roll, dice_to_roll};
pub(crate) use shape::amount;
pub(crate) use types::{ItemType, ScalarType, Type};

use crate::budget::Budget;
use crate::limits::{self, with_stack};
use crate::span::Span;
use crate::value::{Fault, FaultKind, Value};

/// The number of a move is the index of its rule, plus this times the number of its choice of arguments.
pub(crate) const RULES_PER_GAME: i64 = limits::MOVE_RULES as i64 + 1;

/// A function on values of any kind. It is pure: its result depends on its operands alone.
pub(crate) type Operation = Arc<dyn Fn(&[Value], &Budget) -> Result<Value, Fault> + Send + Sync>;

/// The rules as they are seen from one seat.
#[derive(Default)]
pub(crate) struct SeatRules {
    /// For each `move` declaration, the code that offers its legal moves.
    pub legal: Vec<Region>,
    /// For each `move` declaration, its body and then the endings of the game.
    pub make: Vec<Region>,
    /// For each `move` declaration, the code that returns the name of the chosen move.
    pub name: Vec<Region>,
    /// The body of `setup`, for when this seat is the first.
    pub setup: Option<Region>,
    pub skip: Option<Condition>,
    pub stuck: Option<Region>,
    /// Each with whether this seat plays it. The first seat has them all, so that all are checked.
    pub strategies: Vec<(Region, bool)>,
    /// Returns the value that `maximise` or `minimise` aims at.
    pub score: Option<Region>,
    /// Whether any of them goes by the number of a seat, and so may tell the seats apart.
    pub numbers_seats: bool,
}

impl SeatRules {
    /// Those that can put items in bags which play keeps, or choose among them.
    pub fn regions(&self) -> impl Iterator<Item = &Region> {
        let strategies = self.strategies.iter().map(|(lines, _)| lines);
        self.make
            .iter()
            .chain(&self.setup)
            .chain(&self.legal)
            .chain(&self.stuck)
            .chain(strategies)
            .chain(&self.score)
    }
}

/// The expression of a question about the course of a game, as it is seen from one seat.
pub(crate) enum Asked {
    Holds(Condition),
    /// Returns the value.
    Value(Region),
}

/// Instructions that run in order. The locals and temporaries that they declare end with the region.
#[derive(Default)]
pub(crate) struct Region(pub Vec<Instruction>);

/// Inlining can nest regions thousands deep.
impl Drop for Region {
    fn drop(&mut self) {
        with_stack(|| self.0.clear());
    }
}

pub(crate) struct Instruction {
    pub kind: InstructionKind,
    /// Where an error in it is reported.
    pub span: Span,
}

#[rustfmt::skip]
pub(crate) enum InstructionKind {
    Let { temporary: usize, ty: Type, value: Rvalue },
    /// The local is assigned before it is read.
    Declare { local: usize, ty: Type },
    /// Writes the item of `target` that `offsets` lead to. The value has its type, and does not read the root
    /// of `target` if both are lists.
    Assign { target: Arc<Lvalue>, offsets: Vec<Atom>, value: Atom },
    /// `+=` or `-=` on whole numbers.
    Update { target: Arc<Lvalue>, offsets: Vec<Atom>, calculation: Calculation, amount: Atom },
    /// Adds an exact number with this `sign` to the tally whose number is `tally` plus `seat`.
    Earn { tally: usize, seat: Atom, sign: Sign, amount: Atom },
    Scope(Region),
    /// Runs the first region whose condition holds, if any does.
    If(Vec<(Condition, Region)>),
    /// Runs `body` with the temporary `counter` at 0, 1, and so on, while it is less than `times`.
    Loop { counter: usize, times: Atom, body: Region },
    /// Runs the region for as long as the condition holds.
    While(Box<Condition>, Region),
    /// Gives an item to the innermost `Rvalue::Reduce`.
    Yield(Atom),
    /// Lists the move with this number as legal.
    Offer(Atom),
    /// Ends a strategy with the move of this number, if it is legal.
    Prefer(Atom),
    /// After this move, the same turn goes on.
    Again,
    /// After this move, a turn begins for this seat, counted from 1.
    Pass(Atom),
    End(Winners),
    Return(Atom),
    Fail(Fault),
    /// Does nothing in play. Results list texts in the order in which the rules first store or compare them,
    /// and this stands for a comparison that was folded or became an `Rvalue::Apply`.
    Mention(ArcStr),
}

pub(crate) enum Winners {
    /// Counted from 1. The number 0 stands for a tie, in which nobody wins.
    Seat(Atom),
    Everyone,
    Nobody,
}

/// What a temporary is set to.
#[rustfmt::skip]
pub(crate) enum Rvalue {
    Copy(Atom),
    /// On whole numbers. It fails if the result does not fit in 64 bits.
    Calculate(Calculation, Atom, Atom),
    Truth(Condition),
    /// Makes a `position` that counts from 1 count from 0, and fails if a list of this `length` does not have it.
    Offset { position: Atom, length: usize },
    /// The item that `offsets` lead to. The list is a constant, or its items have one type.
    Item { list: Atom, offsets: Vec<Atom> },
    Apply(Operation, Vec<Atom>),
    /// A value of type `Any` that has been checked to have the type of the temporary.
    Cast(Atom),
    /// One face of `dice` or, with a `count`, an ascending list of faces; a bag of them, if the temporary is one.
    Roll { dice: Atom, count: Option<Atom> },
    /// The offset of one face of a die with these whole weights. It may decline to roll, and is then -1.
    RollLoaded(Vec<Atom>),
    /// One item of `bag` at random; with a `count`, or if the type of the items is not known, a bag of what is
    /// drawn. It takes nothing out: an `Assign` follows.
    Draw { bag: Atom, count: Option<Atom> },
    Bag(BagFunction, Vec<Atom>),
    /// Combines the items that the region yields.
    Reduce(Reduction, Region),
}

#[derive(Clone, Copy)]
pub(crate) enum Reduction {
    List,
    /// Of scalars of one type.
    Bag,
    Sum,
    Any,
    Every,
}

/// The operands of `All` and `Any` are tested in order, and only until one decides.
pub(crate) enum Condition {
    Constant(bool),
    /// The atom is a truth.
    Holds(Atom),
    /// The atoms are scalars of one type, and whole numbers unless the test is `Equal`.
    Compare(Comparison, Atom, Atom),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// The condition reads temporaries of the region.
    After(Region, Box<Condition>),
    /// Follows instructions that always fail.
    Unreachable,
}

#[derive(Clone, Copy)]
pub(crate) enum Comparison {
    Equal,
    Less,
    AtMost,
}

impl Condition {
    /// False only if the condition is known never to have this `outcome`.
    pub fn can_be(&self, outcome: bool) -> bool {
        match (self, outcome) {
            (Self::Constant(truth), _) => *truth == outcome,
            (Self::Holds(_) | Self::Compare(..), _) => true,
            (Self::Not(operand), _) => operand.can_be(!outcome),
            (Self::All(operands), true) | (Self::Any(operands), false) => {
                operands.iter().all(|operand| operand.can_be(outcome))
            }
            (Self::All(operands) | Self::Any(operands), _) => {
                operands.iter().any(|operand| operand.can_be(outcome))
            }
            (Self::After(_, condition), _) => condition.can_be(outcome),
            (Self::Unreachable, _) => false,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Constant(truth) => Self::Constant(!truth),
            other => Self::Not(Box::new(other)),
        }
    }
}

/// Loops and calls are written out for each seat, so short rules can make long code. This stops each phase of
/// the compiler once it has made too many `steps`.
pub(crate) fn check_size(steps: usize, budget: &Budget) -> Result<(), Fault> {
    budget.check_at(steps)?;
    if steps > 10_000_000 {
        let message = "written out for every seat, these rules would take more than 10 million steps";
        return Err(Fault::new(FaultKind::Size, message)
            .with_help("use fewer players, or work out a table with `let` before the game"));
    }
    Ok(())
}
