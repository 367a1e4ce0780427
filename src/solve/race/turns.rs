//! The first-passage time of a race in turns: the least of those of its tokens, in floating point or in fractions.

use crate::budget::Budget;
use crate::number::Number;
use crate::solve::Error;
use crate::solve::analysis::Precision;
use crate::solve::transient::{FirstPassage, StepChances};

/// The chances that some tokens are all lost, and that one is live and none has finished.
#[derive(Clone)]
struct Standing {
    lost: Number,
    live: Number,
}

impl Standing {
    fn unfinished(&self) -> Result<Number, Error> {
        Ok(self.lost.add(&self.live)?)
    }

    fn beside(&self, other: &Self) -> Result<Self, Error> {
        let live = self.live.multiply(&other.unfinished()?)?.add(&self.lost.multiply(&other.live)?)?;
        Ok(Self { lost: self.lost.multiply(&other.lost)?, live })
    }
}

/// The first passages of a lone token, in turns.
pub(super) struct LonePassages {
    pub finishing: Box<dyn FirstPassage>,
    /// If it can be lost: for that, and for either way to stop being live.
    pub losing: Option<[Box<dyn FirstPassage>; 2]>,
}

struct LoneToken {
    passages: LonePassages,
    finishing: Number,
    standing: Standing,
}

impl LoneToken {
    fn take_turn(&mut self, budget: &Budget) -> Result<(), Error> {
        StepChances { finishing: self.finishing, remaining: self.standing.live } =
            self.passages.finishing.step(budget)?;
        // A first passage may leave out of `remaining` what is about to be lost, but the other players must see it.
        if let Some([losing, leaving]) = &mut self.passages.losing {
            self.standing.lost = self.standing.lost.add(&losing.step(budget)?.finishing)?;
            self.standing.live = leaving.step(budget)?.remaining;
        }
        Ok(())
    }
}

/// Counts turns, from the first passages of the lone tokens.
pub(super) struct TurnsPassage {
    tokens: Vec<LoneToken>,
    order: Vec<usize>,
    /// The players who have had their turn in this round.
    earlier: Standing,
    /// For each player who has not, from the last: the players after that one.
    later: Vec<Standing>,
    precision: Precision,
    has_started: bool,
    products: u64,
}

impl TurnsPassage {
    pub fn new(passages: Vec<LonePassages>, order: Vec<usize>, precision: Precision) -> Self {
        let nobody = Standing { lost: precision.one(), live: precision.zero() };
        let token = |passages| {
            let standing = Standing { lost: precision.zero(), live: precision.one() };
            LoneToken { passages, finishing: precision.zero(), standing }
        };
        let tokens = passages.into_iter().map(token).collect();
        Self { tokens, order, earlier: nobody, later: vec![], precision, has_started: false, products: 0 }
    }

    /// Lets each token take its turn, and gives the joint standing of all players from before that.
    fn begin_round(&mut self, budget: &Budget) -> Result<Standing, Error> {
        self.earlier = Standing { lost: self.precision.one(), live: self.precision.zero() };
        let mut all = self.earlier.clone();
        self.later.clear();
        for token in self.order.iter().rev() {
            budget.check()?;
            let more = all.beside(&self.tokens[*token].standing)?;
            self.later.push(std::mem::replace(&mut all, more));
        }
        self.tokens.iter_mut().try_for_each(|token| token.take_turn(budget))?;
        Ok(all)
    }
}

impl FirstPassage for TurnsPassage {
    fn step(&mut self, budget: &Budget) -> Result<StepChances, Error> {
        if !self.has_started {
            self.has_started = true;
            self.tokens.iter_mut().try_for_each(|token| token.take_turn(budget))?;
            return Ok(StepChances {
                finishing: self.precision.zero(),
                remaining: self.begin_round(budget)?.live,
            });
        }
        if self.later.is_empty() {
            self.begin_round(budget)?;
        }
        let mover = &self.tokens[self.order[self.order.len() - self.later.len()]];
        let later = self.later.pop().expect("a round has begun");
        let finishing =
            self.earlier.unfinished()?.multiply(&mover.finishing)?.multiply(&later.unfinished()?)?;
        self.earlier = self.earlier.beside(&mover.standing)?;
        // The products of this step, as floating ones; those of fractions grow with their length.
        self.products += 50 + 100 * finishing.heap_bytes() as u64;
        Ok(StepChances { finishing, remaining: self.earlier.beside(&later)?.live })
    }

    fn work(&self) -> u64 {
        self.products + self.tokens.iter().map(|token| token.passages.finishing.work()).sum::<u64>()
    }
}
