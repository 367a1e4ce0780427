//! The product of a chain with the totals of some rewards: a chain whose states also say what has been earned.

use std::sync::Arc;

use foldhash::HashMap;

use crate::budget::Budget;
use crate::number::Number;
use crate::phase;
use crate::solve::analysis::Precision;
use crate::solve::builder::StateTable;
use crate::solve::chain::ordered::{Cut, OrderedChain};
use crate::solve::chain::{Amount, Chain, Edge, Reward, Target};
use crate::solve::{Error, Growth, Limit};

/// The end for play that is not followed any further. Those for the totals come after it.
const UNFOLLOWED: usize = 1;

pub(crate) struct FinalTotals {
    /// Those that are possible.
    pub ends: Vec<FinalTotal>,
    /// The chance of endless play, if that is possible.
    pub endless: Option<Number>,
    pub(super) unfollowed: Number,
    /// The most by which the chances are off in all, besides their rounding.
    pub error: f64,
    pub(super) precision: Precision,
}

pub(crate) struct FinalTotal {
    /// That of the first chain.
    pub end: usize,
    /// One for each reward.
    pub earned: Arc<[Amount]>,
    pub chance: Number,
}

pub(super) struct Product {
    chain: Chain,
    /// Pairs of an end of the first chain and a number in `totals`.
    ends: StateTable,
    totals: Numbered,
    /// Whether it has stopped for lack of edges.
    pub is_cut_short: bool,
}

/// Numbers rows of amounts.
#[derive(Default)]
struct Numbered {
    rows: Vec<Arc<[Amount]>>,
    numbers: HashMap<Arc<[Amount]>, usize>,
}

impl Numbered {
    fn number(&mut self, row: &[Amount]) -> usize {
        self.numbers.get(row).copied().unwrap_or_else(|| {
            self.rows.push(row.into());
            self.numbers.insert(self.rows[self.rows.len() - 1].clone(), self.rows.len() - 1);
            self.rows.len() - 1
        })
    }
}

impl Product {
    /// Lists states breadth first, until there are `most_edges`, and only with totals that it `follows`. Unless it
    /// `keeps_ends`, the ends of `first` count as one.
    pub fn new(
        first: &OrderedChain,
        rewards: &[Reward],
        keeps_ends: bool,
        most_edges: usize,
        follows: &dyn Fn(&[Amount]) -> bool,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let transitions = first.transitions.clone();
        let chain = Chain { start: 0, first_edge: vec![0], edges: vec![], transitions, ends: 0 };
        let mut product =
            Self { chain, ends: StateTable::new(2), totals: Numbered::default(), is_cut_short: false };
        let listed = product.list(first, rewards, keeps_ends, most_edges, follows, budget);
        product.is_cut_short = listed.map_err(|error| error.blame(|| Growth::Totals))?;
        Ok(product)
    }

    /// Says whether it was cut short.
    fn list(
        &mut self,
        first: &OrderedChain,
        rewards: &[Reward],
        keeps_ends: bool,
        most_edges: usize,
        follows: &dyn Fn(&[Amount]) -> bool,
        budget: &Budget,
    ) -> Result<bool, Error> {
        let (Self { chain, ends, totals, .. }, mut states) = (self, StateTable::new(2));
        let mut sum = vec![Amount::ZERO; rewards.len()];
        states.insert(&[first.start as i64, totals.number(&sum) as i64], budget)?;
        let (mut pair, certain) = ([0; 2], chain.transitions.len() as u32);
        chain.transitions.push(chain.certain(0));
        let mut is_cut_short = false;
        while chain.states() < states.len() {
            if chain.states().is_multiple_of(1024) {
                budget.progress(phase::TOTALS, chain.states() as u64, None)?;
            }
            states.read(chain.states(), &mut pair);
            let (edges, so_far) = (first.edges_of(pair[0] as usize), totals.rows[pair[1] as usize].clone());
            budget.grow(&mut chain.edges, edges.len())?;
            is_cut_short |= chain.edges.len() >= most_edges;
            if is_cut_short || !follows(&so_far) {
                chain.edges.push(Edge { to: Target::to_end(UNFOLLOWED), transition: certain });
            } else {
                for edge in edges {
                    budget.check_at(chain.edges.len())?;
                    let earned = &first.transition(*edge).rewards;
                    for ((sum, before), reward) in sum.iter_mut().zip(&*so_far).zip(rewards) {
                        *sum = before.plus(&earned.of(*reward))?;
                    }
                    let total = if *sum == *so_far { pair[1] } else { totals.number(&sum) as i64 };
                    let to = match (edge.to.state(), edge.to.end()) {
                        (Some(to), _) => Target::to_state(states.insert(&[to as i64, total], budget)?),
                        (_, Some(end @ 1..)) => {
                            let end = if keeps_ends { end as i64 } else { 1 };
                            Target::to_end(UNFOLLOWED + 1 + ends.insert(&[end, total], budget)?)
                        }
                        _ => Target::ENDLESS,
                    };
                    chain.edges.push(Edge { to, ..*edge });
                }
            }
            if chain.edges.len() >= Target::MOST {
                return Err(Limit::Totals.into());
            }
            budget.grow(&mut chain.first_edge, 1)?;
            chain.first_edge.push(chain.edges.len() as u32);
        }
        chain.ends = UNFOLLOWED + 1 + ends.len();
        Ok(is_cut_short)
    }

    pub fn solve(self, precision: Precision, budget: &Budget) -> Result<FinalTotals, Error> {
        let chain = Arc::new(OrderedChain::new(self.chain, Cut::Doomed, budget)?);
        let (chances, error) = precision.equations(chain.clone()).fine_end_chances(budget)?;
        budget.reserve(self.ends.len() * size_of::<FinalTotal>())?;
        let mut pair = [0; 2];
        let end = |(number, chance): (usize, &Number)| {
            self.ends.read(number, &mut pair);
            FinalTotal {
                end: pair[0] as usize,
                earned: self.totals.rows[pair[1] as usize].clone(),
                chance: chance.clone(),
            }
        };
        Ok(FinalTotals {
            ends: chances[UNFOLLOWED + 1..].iter().enumerate().map(end).collect(),
            endless: chain.possible_ends[0].then(|| chances[0].clone()),
            unfollowed: chances[UNFOLLOWED].clone(),
            error,
            precision,
        })
    }
}
