//! The tallies of a `game`: running totals that its rules add to, and that are no part of a position.

use arcstr::ArcStr;

use super::ir::amount;
use crate::solve::chain::{Amount, Earnings};
use crate::syntax::tree::{Role, Rulebook};
use crate::value::{Fault, List, Value};

pub(crate) struct Tally {
    pub name: ArcStr,
    pub each: bool,
    /// Its place among the variables and tallies together, in the order of their declarations.
    pub column: usize,
    /// The engine's number for it. That of an `each tally` is the first seat's, and the others follow.
    pub number: usize,
}

/// Those of a game, with their starts.
#[derive(Default)]
pub(crate) struct Tallies {
    pub list: Vec<Tally>,
    /// By the engine's numbers.
    pub starts: Vec<Amount>,
    players: usize,
}

/// The engine's number for the tally with this `index` in `book`.
pub(super) fn number_of(book: &Rulebook, index: usize, players: usize) -> usize {
    let above = book.variables[..index].iter().filter(|rule| rule.is_tally);
    above.map(|rule| if rule.role == Role::Each { players } else { 1 }).sum()
}

/// What a tally starts with: one amount, or one for `each` seat.
pub(super) fn starts(value: &Value, each: bool) -> Result<Vec<Amount>, Fault> {
    match value.as_list().filter(|_| each) {
        Some(seats) => seats.iter().map(|own| amount(&own)).collect(),
        None => Ok(vec![amount(value)?]),
    }
}

impl Tallies {
    /// There is one of the `values` for each declaration in `book`.
    pub fn new(book: &Rulebook, values: &[Value], players: usize) -> Result<Self, Fault> {
        let mut tallies = Self { list: vec![], starts: vec![], players };
        let columns = book.variables.iter().zip(values).filter(|(rule, _)| rule.role != Role::Param);
        for (column, (rule, value)) in columns.enumerate().filter(|(_, (rule, _))| rule.is_tally) {
            let each = rule.role == Role::Each;
            tallies.list.push(Tally {
                name: rule.name.text.clone(),
                each,
                column,
                number: tallies.starts.len(),
            });
            tallies.starts.extend(starts(value, each)?);
        }
        Ok(tallies)
    }

    /// Puts `of_tally` of each tally among what is given `of_variables`, in the order of their declarations.
    pub fn interleave<T>(&self, mut of_variables: Vec<T>, mut of_tally: impl FnMut(&Tally) -> T) -> Vec<T> {
        self.list.iter().for_each(|tally| of_variables.insert(tally.column, of_tally(tally)));
        of_variables
    }

    /// The same for values. `of_number` is given the engine's number, and for an `each tally` the seat.
    pub fn interleave_values(
        &self,
        of_variables: Vec<Value>,
        mut of_number: impl FnMut(&Tally, usize, Option<usize>) -> Result<Value, Fault>,
    ) -> Result<Vec<Value>, Fault> {
        let of_tally = |tally: &Tally| {
            if !tally.each {
                return of_number(tally, tally.number, None);
            }
            let own = (0..self.players).map(|seat| of_number(tally, tally.number + seat, Some(seat)));
            Ok(List::new(own.collect::<Result<_, _>>()?)?.into())
        };
        self.interleave(of_variables.into_iter().map(Ok).collect(), of_tally).into_iter().collect()
    }

    /// The values of the variables, and among them those of the tallies once so much is `earned`.
    pub fn with_values(&self, of_variables: Vec<Value>, earned: &Earnings) -> Result<Vec<Value>, Fault> {
        if self.list.is_empty() {
            return Ok(of_variables);
        }
        self.interleave_values(of_variables, |_, number, _| {
            Ok(self.starts[number].plus(&earned.of(number))?.number().clone().into())
        })
    }
}
