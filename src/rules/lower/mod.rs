//! Lowers the tree of a `game` to the intermediate form. Every error in a declaration's rules is found here.
//!
//! The rules are lowered once for each seat. Parameters, `seat` and the names from outside the game are constants,
//! functions, `let`s and procedures are inlined, short loops are unrolled, and code that constants rule out is
//! skipped.

mod actions;
mod assignment;
mod bags;
mod builder;
mod calls;
mod condition;
mod definitions;
mod endings;
mod expression;
mod item_types;
mod lists;
mod loaded;
mod question;
mod rolls;
mod routines;
mod seats;
mod tallies;
mod usage;

use std::cell::Cell;
use std::sync::Arc;

use arcstr::ArcStr;
use foldhash::{HashMap, HashSet};

use builder::{Builder, OpenRegion};
pub(super) use item_types::ItemTypes;

use super::ir::{Atom, Operation, Root, SeatRules, Type};
use super::tallies::number_of;
use crate::budget::Budget;
use crate::diagnostic::Diagnostic;
use crate::eval::builtins::Builtins;
use crate::eval::declaration::Question;
use crate::eval::evaluator::{Evaluator, Mode};
use crate::eval::failure::{Evaluated, NoValue};
use crate::eval::scope::{Binding, Closure, Scope};
use crate::resolve::Resolution;
use crate::solve::{Objective, Strategy};
use crate::source::Sources;
use crate::span::Span;
use crate::syntax::tree::{Expr, Role, Rulebook};
use crate::value::{Fault, List, Value};

/// A `game` with its settings and parameters filled in: all that its compiled rules depend on.
pub(super) struct Instance<'a> {
    pub book: &'a Rulebook,
    pub resolution: &'a Resolution,
    /// What the names that the rules take from outside meant where the game was declared.
    pub outer: &'a HashMap<ArcStr, Binding>,
    /// The value of each parameter and the starting value of each variable, of which only the type matters.
    pub values: &'a [Value],
    pub players: &'a [ArcStr],
    /// For each seat; a strategy of the game's own comes with its index in the book.
    pub strategies: &'a [(Strategy, usize)],
    pub aim: Objective,
    /// If that is what is lowered. Its names have a resolution of their own.
    pub question: Option<&'a Question<'a>>,
}

pub(super) struct Lowering<'a> {
    code: Builder<'a>,
    instance: &'a Instance<'a>,
    builtins: &'static Builtins,
    sources: Sources,
    mode: Mode,
    /// Evaluates an expression whose names from outside are all in the scope.
    evaluate: &'a mut dyn FnMut(Scope, &Expr) -> Evaluated,
    /// Each parameter and variable, in the order of their declarations.
    variables: Vec<Atom>,
    /// The value of `players`.
    names: Value,
    /// The seat from which the rules are seen, from 0.
    seat: usize,
    /// What each local stands for, by the place of its declaration. An inlined function has its own.
    locals: HashMap<Span, Atom>,
    /// The functions that are being inlined, innermost last.
    inlined: Vec<Arc<Closure>>,
    /// How many of the game's `let`s and procedures are being inlined.
    depth: usize,
    /// Whether this is the body of `setup`.
    in_setup: bool,
    /// How many copies of this point the unrolled loops around it make.
    copies: usize,
    /// Counts the loops and filters whose course is known only in play.
    dynamic_steps: usize,
    /// The declarations of the locals that the present move assigns.
    assigned: HashSet<Span>,
    /// The declarations of the locals that have been seen in a `draw`, which assigns them too.
    drawn_from: HashSet<Span>,
    /// The declarations of the locals that are assigned values of more than one type.
    widened: HashSet<Span>,
    item_types: &'a mut ItemTypes,
    /// Whether the rules have a `draw` anywhere.
    can_draw: bool,
    /// Whether the present expression is part of one that draws.
    in_drawing_expression: bool,
    /// If `usage` is asked: the place of each rule that is counted, ascending, and whether any code counts it.
    counted: Vec<(Span, bool)>,
    /// As in `SeatRules`.
    numbers_seats: Cell<bool>,
    /// Whether the script is only checked, and a value in the rules is not known without solving another game.
    needs_solving: bool,
}

/// `types` has the type of each `shared` and `each` variable. `work` says what to lower.
pub(super) fn lower<T>(
    instance: &Instance,
    types: &[Type],
    item_types: &mut ItemTypes,
    evaluator: &mut Evaluator,
    work: impl FnOnce(&mut Lowering) -> Evaluated<T>,
) -> Evaluated<T> {
    let mut stored =
        types.iter().enumerate().map(|(index, ty)| Atom::read(Root::Variable(index), ty.clone()));
    let variables =
        instance.book.variables.iter().zip(instance.values).enumerate().map(|(index, (rule, value))| {
            match rule.role {
                role if rule.is_tally => {
                    let players = instance.players.len();
                    let ty = if role == Role::Each {
                        Type::List(vec![Type::WHOLE; players].into())
                    } else {
                        Type::WHOLE
                    };
                    Atom::read(Root::Tally(number_of(instance.book, index, players)), ty)
                }
                Role::Param => Atom::Constant(value.clone()),
                Role::Shared | Role::Each => stored.next().expect("each variable has a type"),
            }
        });
    let budget = evaluator.budget().clone();
    let mut lowering = Lowering {
        code: Builder::new(&budget),
        instance,
        builtins: evaluator.builtins,
        sources: evaluator.context.sources.clone(),
        mode: evaluator.mode,
        evaluate: &mut |scope, expr| evaluator.in_scope(scope, |evaluator| evaluator.evaluate(expr)),
        variables: variables.collect(),
        names: List::new(instance.players.iter().cloned().map(Value::text).collect())?.into(),
        seat: 0,
        locals: HashMap::default(),
        inlined: vec![],
        depth: 0,
        in_setup: false,
        copies: 1,
        dynamic_steps: 0,
        assigned: HashSet::default(),
        drawn_from: HashSet::default(),
        item_types,
        can_draw: bags::has_draw(&instance.resolution.references),
        in_drawing_expression: false,
        counted: vec![],
        numbers_seats: Cell::new(false),
        needs_solving: false,
        widened: HashSet::default(),
    };
    let lowered = work(&mut lowering)?;
    if lowering.needs_solving { Err(NoValue::Unknown) } else { Ok(lowered) }
}

impl Lowering<'_> {
    pub(super) fn rules(&mut self) -> Evaluated<Vec<SeatRules>> {
        (0..self.players()).map(|seat| self.in_seat(seat, Self::seat_rules)).collect()
    }

    fn players(&self) -> usize {
        self.instance.players.len()
    }

    /// Runs `work` on the builder, for the text at `span`.
    fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Builder) -> Result<T, Fault>) -> Evaluated<T> {
        self.code.site = span;
        work(&mut self.code).map_err(|fault| Diagnostic::from(fault).label(span, "in this rule").into())
    }

    fn apply(
        &mut self,
        span: Span,
        operands: Vec<Atom>,
        operation: impl Fn(&[Value], &Budget) -> Result<Value, Fault> + Send + Sync + 'static,
    ) -> Evaluated<Atom> {
        self.at(span, |code| code.apply(Arc::new(operation) as Operation, operands))
    }

    /// Gives what `work` emits as a region, which is not yet part of the present one.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Evaluated<T>) -> Evaluated<(OpenRegion, T)> {
        let inner = OpenRegion::new(self.code.is_reachable());
        let outer = std::mem::replace(&mut self.code.open, inner);
        let outcome = work(self);
        // Most regions are tiny, and there may be millions.
        self.code.open.region.0.shrink_to_fit();
        Ok((std::mem::replace(&mut self.code.open, outer), outcome?))
    }

    /// Runs `work` in a region of its own, so that its temporaries end with it.
    fn scoped(&mut self, work: impl FnOnce(&mut Self) -> Evaluated<()>) -> Evaluated<()> {
        let (inner, ()) = self.nested(work)?;
        self.code.scope(inner);
        Ok(())
    }

    /// Runs `work` with the rules seen from `seat`.
    fn in_seat<T>(&mut self, seat: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.seat, seat);
        let outcome = work(self);
        self.seat = outer;
        outcome
    }
}
