//! Picks the model of a game, and keeps what has been solved of it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use dashu_int::UBig;

use super::winner::Winner;
use super::{Declared, Engine, titled};
use crate::budget::Budget;
use crate::games::board::Visits;
use crate::games::supersix::SuperSixAnalysis;
use crate::games::turns::{Deferred, Finals};
use crate::solve::ChainAnalysis;
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::builder::explore;
use crate::solve::chain::Reward;
use crate::solve::lengths::Lengths;
use crate::solve::memo::Memo;
use crate::solve::transient::RandomWalk;
use crate::value::functions::Arguments;
use crate::value::{Distribution, Fault, Finite, List, Record, Value, operators};

/// Shared by a game and its `exact` twin.
#[derive(Default)]
pub(super) struct Solutions {
    /// Its positions are listed once for both precisions.
    chain: OnceLock<ChainAnalysis>,
    /// By precision.
    solved: [OnceLock<Solved>; 2],
}

/// Making these takes no work, which waits for a question.
pub(super) struct Solved {
    pub winner: Value,
    pub rolls: Value,
    pub turns: Value,
    pub model: Arc<dyn Analysis>,
    pub finals: Memo<Value>,
    /// The last that was asked of `after`.
    after: Mutex<Option<(UBig, Value)>>,
    visits: Memo<Visits>,
}

impl Declared {
    /// The quickest way to solve this game, and the same in floating point.
    fn models(&self) -> [Arc<dyn Analysis>; 2] {
        let precisions = [self.precision, Precision::Floating];
        match &self.engine {
            _ if let Some(chooser) = self.chooser() => {
                // Each precision has its own ties, and so its own chain.
                let (chooser, precision) = (chooser.clone(), self.precision);
                let explore = move |budget: &Budget| {
                    Ok(chooser
                        .run(precision, budget, |model, best_play, _| best_play.explore(model, budget))?)
                };
                let chain = ChainAnalysis::new(explore, precision);
                precisions.map(|precision| Arc::new(chain.with_precision(precision)) as _)
            }
            Engine::SuperSix(_, game, _) => {
                precisions.map(|it| Arc::new(SuperSixAnalysis::new(game.clone(), it)) as _)
            }
            Engine::Board(_, board) => precisions.map(|it| board.race(self.chain_model(it), it)),
            _ => precisions.map(|it| Arc::new(self.chain_model(it)) as _),
        }
    }

    /// The way that serves any game: listing all its positions.
    fn chain_model(&self, precision: Precision) -> ChainAnalysis {
        let chain = self.solutions.chain.get_or_init(|| match &self.engine {
            Engine::Board(_, board) if board.starts.len() == 1 => {
                let board = board.clone();
                ChainAnalysis::of_lone_token(
                    move |budget| board.token_chain(board.origin(), budget),
                    self.precision,
                )
            }
            _ => {
                let rules = self.plain_rules();
                ChainAnalysis::new(move |budget| explore(&*rules, budget), self.precision)
            }
        });
        chain.with_precision(precision)
    }

    pub(super) fn solved(&self) -> &Solved {
        self.solutions.solved[self.precision as usize].get_or_init(|| {
            let ([model, in_floats], precision, way_round) =
                (self.models(), self.precision, self.way_round_solving());
            let lengths = |counter: Reward| {
                let lengths = Lengths::new(model.clone(), counter, precision);
                let lengths = Arc::new(match precision {
                    Precision::Exact => lengths.guided_by(in_floats.clone()),
                    Precision::Floating => lengths,
                });
                Value::distribution(Deferred::new(counter.name(), way_round, move |_| Ok(lengths.clone())))
            };
            let (rolls, turns) = (lengths(Reward::ROLLS), lengths(Reward::TURNS));
            let (seats, shared) = (self.seats().clone(), model.clone());
            let results = Deferred::new("winner", way_round, move |budget| {
                let (mut ended, mut endless) = (vec![], None);
                for (ending, chance) in model.endings(budget)? {
                    match ending {
                        Some(ending) => ended.push((ending, chance)),
                        None => endless = Some(chance),
                    }
                }
                ended.sort_by_key(|(ending, _)| *ending);
                let named =
                    ended.into_iter().map(|(ending, chance)| (seats.winner(ending), chance)).collect();
                Ok(Arc::new(Finals::new("winner", named, endless, model.clone(), precision)?))
            });
            let winner = Value::distribution(Winner::new(self.seats(), Arc::new(results)));
            let [winner, rolls, turns] = [winner, rolls, turns].map(|own| titled::of_game(&self.name, own));
            Solved {
                winner,
                rolls,
                turns,
                model: shared,
                finals: Memo::default(),
                after: Mutex::default(),
                visits: Memo::default(),
            }
        })
    }
}

pub(super) fn exact(arguments: &Arguments) -> Result<Value, Fault> {
    Ok(Value::object(Declared { precision: Precision::Exact, ..arguments.receiver::<Declared>().clone() }))
}

pub(super) fn after(arguments: &Arguments) -> Result<Value, Fault> {
    let rolls =
        operators::whole(arguments.value(1), "a number of rolls").map_err(|fault| fault.of_operand(1))?;
    let rolls = rolls.to_natural().ok_or_else(|| {
        Fault::bad_value("a number of rolls cannot be negative", "write it like `after(3)`").of_operand(1)
    })?;
    let game = arguments.receiver::<Declared>();
    let mut last = game.solved().after.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, known)) = last.as_ref().filter(|(asked, _)| *asked == rolls) {
        return Ok(known.clone());
    }
    let (board, precision, steps) = (game.board().clone(), game.precision, rolls.clone());
    let follow = move |budget: &Budget| {
        let chance = |face: usize| budget.check_at(face).map(|()| board.face_chance(face));
        let walk = RandomWalk {
            states: board.last as usize + 1,
            start: board.origin() as usize,
            chances: (0..board.results.len()).map(chance).collect::<Result<_, _>>()?,
            next: |square: usize, face: usize| board.end(square as u32, board.results[face]) as usize,
        };
        let (squares, weights, total) = walk.after(&steps, precision, budget)?;
        let squares = List::collect(squares.into_iter(), budget)?;
        Ok(Arc::new(Finite::new("square", squares, Some(weights), total)) as Arc<dyn Distribution>)
    };
    let squares = Value::distribution(Deferred::new("square", |fault| fault, follow));
    Ok(last.insert((rolls, titled::of_game(&game.name, squares))).1.clone())
}

pub(super) fn visits(arguments: &Arguments) -> Result<Value, Fault> {
    let (game, budget) = (arguments.receiver::<Declared>(), arguments.budget);
    let asked = arguments.optional(1).map(|_| super::board::square(arguments, 1)).transpose()?;
    let Visits { landed, ended } =
        game.solved().visits.get_or_try(|| game.board().visits(game.precision, budget))?;
    let row = Record::rows(["square", "landed", "ended"]);
    let row =
        |square: usize| row([square.into(), landed[square].clone().into(), ended[square].clone().into()]);
    match asked {
        Some(square) => row(square as usize),
        None => Ok(List::try_collect((0..landed.len()).map(row), budget)?.into()),
    }
}
