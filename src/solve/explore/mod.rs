//! Lists every position that a game can come to, and the edges between them.

pub(crate) mod finals;
pub(super) mod lister;
pub(super) mod paths;
pub(super) mod positions;

use lister::Lister;
use positions::Positions;

use super::chain::Chain;
use super::{Ending, Game};
use crate::budget::Budget;
use crate::value::Fault;

pub(crate) struct Explored {
    pub chain: Chain,
    /// What each end of the chain means; the first is `None`, for endless play.
    pub endings: Vec<Option<Ending>>,
}

/// With one end for each result.
pub(crate) fn explore(game: &dyn Game, budget: &Budget) -> Result<Explored, Fault> {
    Ok(list(game, false, budget)?.0)
}

/// With one end for each final position. That of end `e` is position `e - 1`, whose mover means nothing.
fn explore_ends(game: &dyn Game, budget: &Budget) -> Result<(Explored, Positions), Fault> {
    let (explored, finals) = list(game, true, budget)?;
    Ok((explored, finals.expect("the ends were remembered")))
}

fn list(
    game: &dyn Game,
    remember_ends: bool,
    budget: &Budget,
) -> Result<(Explored, Option<Positions>), Fault> {
    let ((mut position, over), layout) = (game.start(), game.layout());
    let mut lister = Lister::new(&position, layout, remember_ends, budget)?;
    let mut first_edge = vec![0];
    layout.simplify(&mut position);
    lister.positions.insert(&position, budget)?;
    if let Some(ending) = over {
        lister.add_ending(ending, budget)?;
        first_edge.push(1);
    }
    while first_edge.len() <= lister.positions.len() {
        lister.positions.read(first_edge.len() - 1, &mut position);
        let added = lister.add_move(&position, budget, |after, paths| {
            let next = game.step(after, paths)?;
            layout.simplify(after);
            Ok(next)
        });
        let added = added.and_then(|()| Ok(budget.grow(&mut first_edge, 1)?));
        added.map_err(|fault| lister.if_outgrown(fault, layout))?;
        first_edge.push(lister.edges.len() as u32);
    }
    let Lister { mut edges, paths, endings, finals, .. } = lister;
    edges.shrink_to_fit();
    let chain =
        Chain { start: 0, first_edge, edges, transitions: paths.transitions.list, ends: endings.len() };
    Ok((Explored { chain, endings }, finals))
}
