//! The analysis of any game whose positions can be listed.

use std::sync::{Arc, OnceLock};

use dashu_ratio::RBig;

use super::ordered::{Cut, OrderedChain};
use super::{Amount, Chain, Edge, Reward, Target, Transition, support};
use crate::budget::{Budget, Stop};
use crate::number::Number;
use crate::solve::Ending;
use crate::solve::Error;
use crate::solve::analysis::{Analysis, Precision, Shortcut, Support};
use crate::solve::builder::Explored;
use crate::solve::linear::{Equations, floating};
use crate::solve::memo::Memo;
use crate::solve::transient::{FirstPassage, first_passage};

type Explore = dyn Fn(&Budget) -> Result<Explored, Error> + Send + Sync;

pub(crate) struct ChainAnalysis {
    shared: Arc<SharedChain>,
    precision: Precision,
    equations: OnceLock<Box<dyn Equations>>,
    /// Is asked first.
    pub shortcut: Option<Box<dyn Shortcut>>,
}

/// What does not depend on the precision.
struct SharedChain {
    explore: Box<Explore>,
    built: Memo<BuiltChain>,
}

struct BuiltChain {
    chain: Arc<OrderedChain>,
    /// The meaning of each end that play can come to.
    possible: Vec<(usize, Option<Ending>)>,
    /// For each of `Reward::COUNTS`.
    supports: [Memo<Option<Support>>; 2],
}

impl ChainAnalysis {
    /// `explore` is not called until there is a question.
    pub fn new(
        explore: impl Fn(&Budget) -> Result<Explored, Error> + Send + Sync + 'static,
        precision: Precision,
    ) -> Self {
        let shared = SharedChain { explore: Box::new(explore), built: Memo::default() };
        Self { shared: Arc::new(shared), precision, equations: OnceLock::new(), shortcut: None }
    }

    /// For a chain whose end 1 is a win for the only player.
    pub fn of_lone_token(
        chain: impl Fn(&Budget) -> Result<Chain, Stop> + Send + Sync + 'static,
        precision: Precision,
    ) -> Self {
        let endings = [None, Some(Ending::Won(0))];
        Self::new(move |budget| Ok(Explored { chain: chain(budget)?, endings: endings.into() }), precision)
    }

    /// Another analysis of the same game. Its positions are listed only once for both.
    pub fn with_precision(&self, precision: Precision) -> Self {
        Self { shared: self.shared.clone(), precision, equations: OnceLock::new(), shortcut: None }
    }

    fn built(&self, budget: &Budget) -> Result<&BuiltChain, Error> {
        self.shared.built.get_or_try(|| {
            let Explored { chain, endings } = (self.shared.explore)(budget)?;
            let chain = OrderedChain::new(chain, Cut::Doomed, budget)?;
            let possible =
                endings.into_iter().enumerate().filter(|(end, _)| chain.possible_ends[*end]).collect();
            Ok(BuiltChain { supports: Default::default(), chain: Arc::new(chain), possible })
        })
    }

    fn surely_ends(&self, budget: &Budget) -> Result<bool, Error> {
        self.shortcut.as_ref().map_or(Ok(false), |it| it.surely_ends(budget))
    }

    fn equations(&self, budget: &Budget) -> Result<&dyn Equations, Error> {
        let chain = &self.built(budget)?.chain;
        Ok(&**self.equations.get_or_init(|| self.precision.equations(chain.clone())))
    }
}

impl Analysis for ChainAnalysis {
    fn endings(&self, budget: &Budget) -> Result<Vec<(Option<Ending>, Number)>, Error> {
        if let Some(endings) = self.shortcut.as_ref().map_or(Ok(None), |it| it.endings(budget))? {
            return Ok(endings);
        }
        let possible = &self.built(budget)?.possible;
        if possible.iter().all(|(_, ending)| *ending == possible[0].1) {
            return Ok(vec![(possible[0].1, self.precision.one())]);
        }
        let chances = self.equations(budget)?.end_chances(budget)?;
        let mut endings: Vec<(Option<Ending>, Number)> = vec![];
        for (end, ending) in possible {
            match endings.iter_mut().find(|(known, _)| known == ending) {
                Some((_, sum)) => *sum = sum.add(&chances[*end])?,
                None => endings.push((*ending, chances[*end].clone())),
            }
        }
        Ok(endings)
    }

    fn may_be_endless(&self, budget: &Budget) -> Result<bool, Error> {
        Ok(!self.surely_ends(budget)? && self.built(budget)?.possible[0].1.is_none())
    }

    fn support(&self, reward: Reward, budget: &Budget) -> Result<Option<Support>, Error> {
        let BuiltChain { chain, supports, .. } = self.built(budget)?;
        Ok(*supports[reward.index()].get_or_try(|| support::support(chain, reward, budget))?)
    }

    fn possible_counts(&self, reward: Reward, budget: &Budget) -> Result<Vec<u64>, Error> {
        support::possible(&self.built(budget)?.chain, reward, budget)
    }

    fn try_finish_chance(&self, budget: &Budget) -> Result<Option<Number>, Error> {
        if self.surely_ends(budget)? {
            return Ok(Some(self.precision.one()));
        }
        match self.built(budget)?.possible.as_slice() {
            [(_, None)] => Ok(Some(self.precision.zero())),
            [(_, None), ..] => self.equations(budget)?.try_finish_chance(budget),
            _ => Ok(Some(self.precision.one())),
        }
    }

    fn mean(&self, reward: Reward, budget: &Budget) -> Result<Number, Error> {
        let quick = self.mean_without_chain(reward, &Amount::ZERO, budget)?;
        quick.map_or_else(|| self.equations(budget)?.mean(reward, &RBig::ZERO, budget), Ok)
    }

    fn mean_without_chain(
        &self,
        reward: Reward,
        start: &Amount,
        budget: &Budget,
    ) -> Result<Option<Number>, Error> {
        self.shortcut.as_ref().map_or(Ok(None), |it| it.mean(reward, start, budget))
    }

    fn variance(&self, reward: Reward, budget: &Budget) -> Result<Number, Error> {
        self.equations(budget)?.variance(reward, budget)
    }

    fn chain(&self, budget: &Budget) -> Result<Option<Arc<OrderedChain>>, Error> {
        Ok(Some(self.built(budget)?.chain.clone()))
    }

    fn first_passage(&self, reward: Reward, budget: &Budget) -> Result<Box<dyn FirstPassage>, Error> {
        Ok(first_passage::of_chain(self.built(budget)?.chain.clone(), reward, self.precision, budget)?)
    }

    /// Chernoff's bound, P(X ≤ n) ≤ e × E[exp(−X / n)]. That mean is the chance that a discounted game finishes.
    fn most_finishing_within(&self, reward: Reward, count: u64, budget: &Budget) -> Result<f64, Error> {
        let discounted = discounted(&self.built(budget)?.chain, reward, count, budget)?;
        let equations = floating::equations(Arc::new(OrderedChain::new(discounted, Cut::Doomed, budget)?));
        // Rounding e up covers the error of the chance.
        Ok(equations.try_finish_chance(budget)?.map_or(1.0, |chance| (2.72 * chance.to_f64()).min(1.0)))
    }
}

/// The same chain, but play survives an edge that counts `c` with the chance `n / (n + c)`, which is at least
/// exp(−c / n). A new start finishes at once with a tiny chance, so that the chance of finishing cannot underflow.
fn discounted(chain: &Chain, reward: Reward, n: u64, budget: &Budget) -> Result<Chain, Stop> {
    let mut transitions = vec![];
    let mut split = |whole: &Transition, share: RBig| {
        // An edge that counts nothing loses nothing, and its second half is never used.
        let lost = if share.is_one() { RBig::ONE } else { RBig::ONE - &share };
        transitions
            .extend([share, lost].map(|part| Transition { chance: &whole.chance * part, ..whole.clone() }));
    };
    for transition in &chain.transitions {
        let count = u64::from(transition.count(reward));
        split(transition, RBig::from_parts(n.into(), (n + count).into()));
    }
    split(&chain.certain(0), RBig::from_parts(1.into(), (1u64 << 60).into()));
    let (mut first_edge, mut edges) = (vec![0], vec![]);
    budget.grow(&mut first_edge, chain.states() + 1)?;
    budget.grow(&mut edges, 2 * chain.edges.len() + 2)?;
    for state in 0..chain.states() {
        budget.check_at(state)?;
        for edge in chain.edges_of(state) {
            edges.push(Edge { to: edge.to, transition: 2 * edge.transition });
            if chain.transition(*edge).count(reward) > 0 {
                edges.push(Edge { to: Target::ENDLESS, transition: 2 * edge.transition + 1 });
            }
        }
        first_edge.push(edges.len() as u32);
    }
    let tiny = transitions.len() as u32 - 2;
    edges.push(Edge { to: Target::to_end(1), transition: tiny });
    edges.push(Edge { to: Target::to_state(chain.start), transition: tiny + 1 });
    first_edge.push(edges.len() as u32);
    Ok(Chain { start: chain.states(), first_edge, edges, transitions, ends: chain.ends.max(2) })
}
