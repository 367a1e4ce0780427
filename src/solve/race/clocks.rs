//! The clocks of a race, in floating point or in fractions.

use dashu_ratio::RBig;

use super::rolls::Rolls;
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

/// Clocks of the turns of a lone token.
pub(super) struct Lone {
    pub finishing: Box<dyn FirstPassage>,
    /// If it can be lost: for that, and for either way to stop being live.
    pub losing: Option<[Box<dyn FirstPassage>; 2]>,
}

struct Token {
    clocks: Lone,
    finishing: Number,
    standing: Standing,
}

impl Token {
    fn take_turn(&mut self, budget: &Budget) -> Result<(), Error> {
        StepChances { finishing: self.finishing, remaining: self.standing.live } =
            self.clocks.finishing.step(budget)?;
        // A clock may leave out of `remaining` what is about to be lost, but the other players must see it.
        if let Some([losing, leaving]) = &mut self.clocks.losing {
            self.standing.lost = self.standing.lost.add(&losing.step(budget)?.finishing)?;
            self.standing.live = leaving.step(budget)?.remaining;
        }
        Ok(())
    }
}

/// Counts turns, from the clocks of the lone tokens.
pub(super) struct Turns {
    tokens: Vec<Token>,
    order: Vec<usize>,
    /// The players who have had their turn in this round.
    earlier: Standing,
    /// For each player who has not, from the last: the players after that one.
    later: Vec<Standing>,
    precision: Precision,
    has_started: bool,
    products: u64,
}

impl Turns {
    pub fn new(clocks: Vec<Lone>, order: Vec<usize>, precision: Precision) -> Self {
        let nobody = Standing { lost: precision.one(), live: precision.zero() };
        let token = |clocks| {
            let standing = Standing { lost: precision.zero(), live: precision.one() };
            Token { clocks, finishing: precision.zero(), standing }
        };
        let tokens = clocks.into_iter().map(token).collect();
        Self { tokens, order, earlier: nobody, later: vec![], precision, has_started: false, products: 0 }
    }

    /// Gives the standing of all players before it.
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

impl FirstPassage for Turns {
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
        self.products += 50 + 100 * finishing.heap_bytes() as u64;
        Ok(StepChances { finishing, remaining: self.earlier.beside(&later)?.live })
    }

    fn work(&self) -> u64 {
        self.products + self.tokens.iter().map(|token| token.clocks.finishing.work()).sum::<u64>()
    }
}

impl FirstPassage for Rolls<f64> {
    fn step(&mut self, budget: &Budget) -> Result<StepChances, Error> {
        let [finishing, remaining] = self.advance(budget)?.map(Number::Approximate);
        Ok(StepChances { finishing, remaining })
    }

    fn work(&self) -> u64 {
        self.products
    }
}

impl FirstPassage for Rolls<RBig> {
    fn step(&mut self, budget: &Budget) -> Result<StepChances, Error> {
        let [finishing, remaining] = self.advance(budget)?.map(Number::exact);
        Ok(StepChances { finishing: finishing?, remaining: remaining? })
    }

    fn work(&self) -> u64 {
        /// About how many floating products take as long as one of fractions.
        const SLOWER: u64 = 1000;
        SLOWER * self.products
    }
}
