//! Asks a board or a play what its picture needs.

use super::{Declared, Engine, Play};
use crate::budget::Budget;
use crate::report::svg::{self, BoardMap};
use crate::solve::analysis::Precision;
use crate::value::{Fault, Number, Object, Value};

impl Declared {
    /// As SVG, if this is a board.
    pub fn picture(&self, budget: &Budget) -> Result<Option<String>, Fault> {
        let Engine::Board(_, board) = &self.engine else { return Ok(None) };
        svg::check_board_size(board.last as usize)?;
        // A shade needs no exact fraction.
        let visits = board.visits(Precision::Floating, budget)?;
        let map = BoardMap {
            last: board.last as usize,
            start: board.origin() as usize,
            teleporters: board.jumps.pairs.iter().map(|&(from, to)| (from as usize, to as usize)).collect(),
            visits: visits.ended.iter().map(Number::to_f64).collect(),
            traps: board.traps(budget)?.into_iter().map(|square| square as usize).collect(),
        };
        Ok(Some(svg::board(&self.name, &map)))
    }
}

impl Play {
    /// As SVG. `play` is this play as a value.
    pub fn picture(&self, play: &Value, budget: &Budget) -> Result<String, Fault> {
        let variables = match &self.game().engine {
            Engine::Written(_, written) => &written.program.variables[..],
            _ => &[],
        };
        let personal: Vec<_> =
            variables.iter().filter(|variable| variable.each).map(|variable| variable.name.clone()).collect();
        svg::play(
            &format!("A {}", self.title()),
            &self.sheet(play, budget)?,
            &personal,
            self.game().own_values(),
            budget,
        )
    }
}
