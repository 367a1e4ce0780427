//! Compiles the rules of a `game`.
//!
//! They are written out once for each seat, with parameters, `seat` and outer names as constants, functions
//! inlined and short loops unrolled. What is then known to be a whole number, a truth or a text goes into a
//! register, and all else is boxed. Where a guess at a kind proves wrong, the compiler notes it and starts again.

mod actions;
mod calls;
mod condition;
mod expression;
mod lists;
mod routines;
mod seats;
pub(super) mod start;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use arcstr::ArcStr;
use foldhash::{HashMap, HashSet};

use super::scope::{Binding, Closure};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::rules::{Assembler, Operand, Operation, Place, Program, Register, Variable, shape};
use crate::solve::{Objective, Strategy};
use crate::span::Span;
use crate::syntax::tree::{Name, Rulebook};
use crate::value::{Fault, Value};

/// All that compiled rules depend on.
pub(crate) struct Design<'a> {
    pub book: &'a Rulebook,
    /// What the names that the rules take from outside meant where the game was declared.
    pub outer: &'a HashMap<ArcStr, Binding>,
    pub parameters: &'a [(ArcStr, Value)],
    pub starting_values: &'a [Value],
    pub players: &'a [ArcStr],
    /// For each seat; a strategy of the game's own comes with its index in the book.
    pub strategies: &'a [(Strategy, usize)],
    pub aim: Objective,
}

struct Compiler<'a> {
    code: Assembler<'a>,
    design: &'a Design<'a>,
    variables: &'a [Variable],
    /// The seat from which the rules are seen, from 0.
    seat: usize,
    locals: Vec<Local>,
    /// The function that is being inlined, and where its locals begin.
    inlined: Vec<(Arc<Closure>, usize)>,
    /// Holds what follows the present move.
    onward: Register,
    /// How many copies the loops around this point make of it.
    copies: usize,
    /// Counts the loops and filters whose course is known only in play.
    uncertain: usize,
    /// The places at which a guess at a kind has failed.
    boxed: &'a mut HashSet<Span>,
}

struct Local {
    name: Name,
    place: Place,
    assignable: bool,
}

pub(crate) fn compile(design: &Design, budget: &Budget) -> Result<Program> {
    let (variables, width) = start::lay_out(design);
    let (mut boxed, mut temporaries) = (HashSet::default(), 0);
    loop {
        let (fixed, guesses) = (Program::arguments(width) as usize + 1, boxed.len());
        budget.reserve(8 * (fixed + temporaries))?;
        let mut compiler = Compiler {
            code: Assembler::new(fixed, temporaries, budget),
            design,
            variables: &variables,
            seat: 0,
            locals: vec![],
            inlined: vec![],
            onward: 0,
            copies: 1,
            uncertain: 0,
            boxed: &mut boxed,
        };
        let seats =
            (0..design.players.len()).map(|seat| compiler.routines(seat, width)).collect::<Result<Vec<_>>>();
        let (needed, code) = (compiler.code.temporaries_needed, compiler.code.finish());
        if boxed.len() > guesses || (seats.is_ok() && needed > temporaries) {
            temporaries = needed;
            continue;
        }
        let book = design.book;
        let name_of = |(_, index): &(Strategy, usize)| {
            book.strategies.get(*index).map(|own| (own.name.text.clone(), own.name.span))
        };
        return Ok(Program {
            code,
            seats: seats?,
            players: design.players.into(),
            parts: shape::ranges(variables.iter().flat_map(Variable::parts)),
            text_registers: variables.iter().flat_map(|it| shape::text_registers(&it.shape)).collect(),
            variables,
            width,
            strategies: design.strategies.iter().map(|(strategy, _)| *strategy).collect(),
            strategy_names: design
                .strategies
                .iter()
                .map(|strategy| name_of(strategy).unwrap_or_default())
                .collect(),
            has_only_one_move: matches!(&book.moves[..], [only] if only.binders.is_empty() && only.condition.is_none()),
            aim: design.aim,
            site: book.name.span,
        });
    }
}

impl Compiler<'_> {
    fn players(&self) -> usize {
        self.design.players.len()
    }

    /// Runs `work` on the assembler, for the text at `span`.
    fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Assembler) -> Result<T, Fault>) -> Result<T> {
        self.code.site = span;
        work(&mut self.code).map_err(|fault| Diagnostic::from(fault).label(span, "in this rule"))
    }

    fn apply(
        &mut self,
        span: Span,
        operands: Vec<Operand>,
        operation: impl Fn(&[Value], &Budget) -> Result<Value, Fault> + Send + Sync + 'static,
    ) -> Result<Operand> {
        self.at(span, |code| code.apply(Arc::new(operation) as Operation, operands))
    }

    /// Runs `work` with `name` standing for `value`.
    fn with_local<T>(
        &mut self,
        name: &Name,
        value: Operand,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = self.locals.len();
        self.locals.push(Local { name: name.clone(), place: value.into(), assignable: false });
        let outcome = work(self);
        self.locals.truncate(outer);
        outcome
    }
}
