//! Super Six: be the first to get rid of your sticks.
//!
//! | A question is | In |
//! |---|---|
//! | declared | `declaration`, `strategy`; its queries are those of every game in `turns` |
//! | modelled | `model`, the simple rules as a Markov chain; `boxed`, the boxed rules as a stochastic game |
//! | solved | `solver`, which hands both to the engine; for the simple rules `analysis` picks `support`, `layers` or the general chain, and `kernel` simulates |
//! | shown | odds and lengths by `report::chart`, as for any game; a play by `play`, and as a spreadsheet by `workbook` |

mod analysis;
mod boxed;
mod declaration;
mod kernel;
mod layers;
mod model;
mod play;
mod solver;
mod strategy;
mod support;
#[cfg(test)]
mod tests;
mod workbook;

use analysis::SuperSixAnalysis;
use boxed::Boxed;
pub(crate) use declaration::KIND;
use model::{HANDS, HOLES, LID, Roll, SuperSix};
pub(crate) use play::PLAY_QUERIES;
pub(crate) use strategy::FUNCTIONS;
