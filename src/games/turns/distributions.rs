//! `winner`, `rolls` and `turns`, as distributions that solve the game when they are asked.

use std::sync::Arc;

use arcstr::ArcStr;

use super::deferred::Deferred;
use super::errors::{suggest_simulating, suggest_simulating_without_best};
use super::final_distribution::FinalDistribution;
use super::game::InTurns;
use super::winner::Winner;
use crate::eval::declaration::Declared;
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::chain::Reward;
use crate::solve::lengths::Lengths;
use crate::value::{Distribution, Fault, Scale, Title, Value};

/// Making these takes no work, which waits for a question.
pub(crate) struct Distributions {
    pub winner: Value,
    pub rolls: Value,
    pub turns: Value,
    pub analysis: Arc<dyn Analysis>,
    /// Gives the faults of solving this game a help that suits it.
    pub add_help: fn(Fault) -> Fault,
}

impl Declared {
    pub fn distributions(&self) -> &Distributions {
        let game = self.in_turns();
        game.solved[game.precision as usize].get_or_init(|| Distributions::new(self.name(), game))
    }
}

impl Distributions {
    fn new(name: &ArcStr, game: &InTurns) -> Self {
        let (precision, [analysis, in_floats]) = (game.precision, game.solver.analyses(game.precision));
        let add_help = match game.solver.chooser().is_ok_and(|chooser| chooser.rules.has_best_play()) {
            true => suggest_simulating_without_best,
            false => suggest_simulating,
        };
        let [rolls, turns] = [Reward::ROLLS, Reward::TURNS].map(|reward| {
            let lengths = Lengths::new(analysis.clone(), reward, precision);
            let lengths = Arc::new(match precision {
                Precision::Exact => lengths.guided_by(in_floats.clone()),
                Precision::Floating => lengths,
            });
            titled(
                name,
                precision,
                Scale::Length,
                Deferred::new(super::lengths::name_of(reward), add_help, move |_| Ok(lengths.clone())),
            )
        });
        let (seats, asked) = (game.seats.clone(), analysis.clone());
        let results = Deferred::new("winner", add_help, move |budget| {
            let (mut ended, mut endless) = (vec![], None);
            for (ending, chance) in asked.endings(budget)? {
                match ending {
                    Some(ending) => ended.push((ending, chance)),
                    None => endless = Some(chance),
                }
            }
            ended.sort_by_key(|(ending, _)| *ending);
            let named = ended.into_iter().map(|(ending, chance)| (seats.winner(ending), chance)).collect();
            Ok(Arc::new(FinalDistribution::new("winner", named, endless, asked.clone(), precision)?))
        });
        let winner = titled(name, precision, Scale::Nominal, Winner::new(&game.seats, Arc::new(results)));
        Self { winner, rolls, turns, analysis, add_help }
    }
}

/// `distribution` as one of the game called `game`, which is solved in this `precision`.
pub(crate) fn titled(
    game: &ArcStr,
    precision: Precision,
    scale: Scale,
    distribution: impl Distribution + 'static,
) -> Value {
    let title = Title { is_exact: precision == Precision::Exact, ..Title::of_game(game) };
    Value::labelled_distribution(Arc::new(distribution), Some(title), scale)
}
