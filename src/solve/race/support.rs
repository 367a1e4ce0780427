//! The support of a race: who can win and how long it can take, from the graph of the track and none of its chances.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dashu_ratio::RBig;

use super::round::{RollWeight, TurnWeights, wins_in_round};
use super::track::{Track, TurnGraph, take_goal, weighted};
use crate::budget::{Budget, Stop};
use crate::solve::analysis::Support;
use crate::solve::chain::Edge;
use crate::solve::chain::components;
use crate::solve::meter::Meter;
use crate::solve::semiring::Semiring;
use crate::solve::transient::{SparseAccumulator, SparseVector, step, total};

const UNBOUNDED: u64 = u64::MAX;

/// What one token can do. Its turns are counted from 1.
struct Prospect {
    /// `UNBOUNDED` if it cannot finish.
    first_finish: u64,
    last_finish: u64,
    /// The most turns that it can take without finishing.
    longest_survival: u64,
    may_be_lost: bool,
}

/// Of each player, in the order of their turns.
pub(super) struct Prospects(Vec<Prospect>);

impl Prospects {
    pub fn new(track: &Track, budget: &Budget) -> Result<Self, Stop> {
        let (graph, reversed) = (&track.graph, track.graph.reversed(budget)?);
        let to_goal = cheapest(track, &reversed, graph.goal(), [0, 1], budget)?;
        let to_lost = cheapest(track, &reversed, graph.lost(), [0, 0], budget)?;
        let while_live = most_turns(track, TurnGraph::all, graph.lost(), budget)?;
        let of_token = |token: &usize| {
            let may_be_lost = to_lost[*token].0 != UNBOUNDED;
            Prospect {
                first_finish: to_goal[*token].0,
                last_finish: while_live[*token].saturating_add(1),
                longest_survival: if may_be_lost { UNBOUNDED } else { while_live[*token] },
                may_be_lost,
            }
        };
        Ok(Self(track.order.iter().map(of_token).collect()))
    }

    pub fn may_be_endless(&self) -> bool {
        self.0.iter().all(|player| player.may_be_lost)
    }

    /// The turn of the whole game that is the `turn`th of the player at `place`.
    fn overall(&self, place: usize, turn: u64) -> u64 {
        if turn == UNBOUNDED { turn } else { (turn - 1) * self.0.len() as u64 + place as u64 + 1 }
    }

    fn each(&self, turn: impl Fn(&Prospect) -> u64) -> impl Iterator<Item = u64> {
        self.0.iter().enumerate().map(move |(place, player)| self.overall(place, turn(player)))
    }

    /// The turn by which somebody has surely finished.
    fn deadline(&self) -> u64 {
        self.each(|player| player.longest_survival.saturating_add(1)).min().unwrap_or(UNBOUNDED)
    }

    /// The places of the players who can win.
    pub fn contenders(&self) -> impl Iterator<Item = usize> {
        let deadline = self.deadline().min(UNBOUNDED - 1);
        let firsts = self.each(|player| player.first_finish).enumerate();
        firsts.filter(move |(_, turn)| *turn <= deadline).map(|(place, _)| place)
    }

    pub fn turns(&self) -> Option<Support> {
        let latest = self.contenders().map(|place| self.overall(place, self.0[place].last_finish)).max()?;
        let greatest = latest.min(self.deadline());
        let least = self.each(|player| player.first_finish).min()?;
        Some(Support { least, greatest: (greatest != UNBOUNDED).then_some(greatest) })
    }
}

/// For each token, the least cost of a way to `target`, and the fewest turns at that cost. An extra roll
/// costs `costs[0]`, and a roll that ends the turn `costs[1]`. This is Dijkstra's method, run backwards.
fn cheapest(
    track: &Track,
    reversed: &TurnGraph,
    target: usize,
    costs: [u64; 2],
    budget: &Budget,
) -> Result<Vec<(u64, u64)>, Stop> {
    let mut best = budget.filled((UNBOUNDED, 0), reversed.states())?;
    best[reversed.mirror(target)] = (0, 0);
    let (mut queue, mut step) = (BinaryHeap::from([Reverse(((0, 0), reversed.mirror(target)))]), 0);
    while let Some(Reverse(((cost, turns), state))) = queue.pop() {
        step += 1;
        budget.check_at(step)?;
        for (to, ends) in reversed.steps(state) {
            let offer = (cost + costs[usize::from(ends)], turns + u64::from(ends));
            if offer < best[to] {
                best[to] = offer;
                queue.push(Reverse((offer, to)));
            }
        }
    }
    Ok(track.starts.iter().map(|start| best[reversed.mirror(*start)]).collect())
}

/// For each token, the most turns that it can take along `edges_of` while it keeps to the states below `bound`.
fn most_turns(
    track: &Track,
    edges_of: fn(&TurnGraph, usize) -> &[Edge],
    bound: usize,
    budget: &Budget,
) -> Result<Vec<u64>, Stop> {
    let (graph, starts) = (&track.graph, track.starts.iter().copied());
    let found = components::find(graph.states(), starts.clone(), |state| edges_of(graph, state), budget)?;
    let mut most: Vec<u64> = budget.filled(0, found.iter().len())?;
    for (index, members) in found.iter().enumerate() {
        budget.check_at(index)?;
        for state in members.iter().map(|state| *state as usize) {
            let skipped = graph.all(state).len() - edges_of(graph, state).len();
            for (to, ends) in graph.steps(state).skip(skipped).filter(|(to, _)| *to < bound) {
                let other = found.component_of[to] as usize;
                let turns = if other == index && ends { UNBOUNDED } else { most[other] };
                most[index] = most[index].max(turns.saturating_add(ends.into()));
            }
        }
    }
    Ok(starts.map(|start| most[found.component_of[start] as usize]).collect())
}

/// Every number of turns with which the race can finish, up to `greatest`.
pub(super) fn possible_turns(track: &Track, greatest: u64, budget: &Budget) -> Result<Vec<u64>, Stop> {
    let (mut rounds, mut possible) = (RoundSupport::new(track, budget)?, vec![]);
    while rounds.turns < greatest {
        budget.grow(&mut possible, track.players())?;
        possible.extend(rounds.play(budget)?.map(|(turn, _)| turn));
    }
    Ok(possible)
}

/// The support of the rolls, from that of the `turns`.
pub(super) fn rolls(track: &Track, turns: Support, budget: &Budget) -> Result<Support, Stop> {
    let (mut least, known) =
        fewest_rolls_if_unhindered(track, budget)?.map_or((UNBOUNDED, false), |n| (n, true));
    let mut greatest = turns.greatest.unwrap_or(UNBOUNDED);
    let (mut rounds, last_turn) = (RoundSupport::new(track, budget)?, greatest);
    while rounds.turns < last_turn && (greatest != UNBOUNDED || (!known && rounds.turns < least)) {
        for (turn, extra) in rounds.play(budget)? {
            least = least.min(turn + extra.least);
            greatest = greatest.max(extra.most.saturating_add(turn));
        }
    }
    Ok(Support { least, greatest: (greatest != UNBOUNDED).then_some(greatest) })
}

/// The quickest win if the others roll once a turn, provided that they can do so for long enough.
fn fewest_rolls_if_unhindered(track: &Track, budget: &Budget) -> Result<Option<u64>, Stop> {
    let (graph, players) = (&track.graph, track.players() as u64);
    let ways = cheapest(track, &graph.reversed(budget)?, graph.goal(), [1, players], budget)?;
    let idles = most_turns(track, TurnGraph::ending, graph.goal(), budget)?;
    let places = || track.order.iter().zip(0u64..);
    let wins = places().filter(|(token, _)| ways[**token].0 != UNBOUNDED);
    let quickest =
        wins.map(|(token, place)| (ways[*token].0 - players + place + 1, ways[*token].1, place)).min();
    let unhindered = |&(_, turns, winner): &(u64, u64, u64)| {
        places().all(|(token, place)| place == winner || idles[*token] >= turns - u64::from(place > winner))
    };
    Ok(quickest.filter(unhindered).map(|(rolls, ..)| rolls))
}

/// The fewest and the most extra rolls with which something can happen.
#[derive(Clone, Copy, PartialEq)]
struct ExtraRolls {
    least: u64,
    most: u64,
}

impl RollWeight for ExtraRolls {
    fn of_roll(_: &RBig, is_extra: bool) -> Self {
        Self { least: is_extra.into(), most: is_extra.into() }
    }
}

/// The min-plus and the max-plus semiring side by side.
impl Semiring for ExtraRolls {
    const ZERO: Self = Self { least: UNBOUNDED, most: 0 };
    const ONE: Self = Self { least: 0, most: 0 };

    fn is_zero(&self) -> bool {
        self.least == UNBOUNDED
    }

    fn add(&mut self, other: &Self) {
        *self = Self { least: self.least.min(other.least), most: self.most.max(other.most) };
    }

    fn times(&self, other: &Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return Self::ZERO;
        }
        Self { least: self.least + other.least, most: self.most.saturating_add(other.most) }
    }
}

/// Follows where each token can be, round by round.
struct RoundSupport<'a> {
    track: &'a Track,
    table: Vec<ExtraRolls>,
    /// Whether extra rolls can lead from a state back to it.
    is_circling: Vec<bool>,
    tokens: Vec<SparseVector<ExtraRolls>>,
    accumulators: [SparseAccumulator<ExtraRolls>; 2],
    turns: u64,
}

impl<'a> RoundSupport<'a> {
    fn new(track: &'a Track, budget: &Budget) -> Result<Self, Stop> {
        let (graph, states) = (&track.graph, track.graph.states());
        let of = components::find(states, 0..states, |state| graph.extra(state), budget)?.component_of;
        let circles = |state| graph.steps(state).any(|(to, ends)| !ends && of[to] == of[state]);
        Ok(Self {
            track,
            table: track.weights(),
            is_circling: (0..states).map(circles).collect(),
            tokens: track.starts.iter().map(|start| vec![(*start, ExtraRolls::ONE)]).collect(),
            accumulators: [SparseAccumulator::new(states, budget)?, SparseAccumulator::new(states, budget)?],
            turns: 0,
        })
    }

    /// The turns of the next round in which the race can finish, with the extra rolls of all players.
    fn play(&mut self, budget: &Budget) -> Result<impl Iterator<Item = (u64, ExtraRolls)> + use<>, Stop> {
        let (graph, [pending, through]) = (&self.track.graph, &mut self.accumulators);
        let (mut turns, mut wins, mut meter) = (vec![], vec![], Meter::new(0, budget));
        for held in &mut self.tokens {
            budget.check()?;
            let before = total(held);
            held.iter().for_each(|(state, extra)| pending.entry(*state).add(extra));
            pending.drain(|pending, state, mut extra| {
                if self.is_circling[state] {
                    extra.most = UNBOUNDED;
                }
                let known = *through.get(state);
                through.entry(state).add(&extra);
                if *through.get(state) != known {
                    for edge in weighted(graph.extra(state), &self.table) {
                        pending.entry(edge.to).add_product(&extra, edge.weight);
                    }
                }
                meter.spend(1 + graph.extra(state).len() as u64)
            })?;
            through.gather(held, budget)?;
            let ending = |state| weighted(graph.ending(state), &self.table);
            step(&*held, ending, std::slice::from_mut(pending), &mut meter)?;
            pending.gather(held, budget)?;
            turns.push(TurnWeights { before, finishing: take_goal(held, graph.goal()), after: total(held) });
        }
        wins_in_round(&self.track.order, &turns, &mut wins);
        let first = self.turns + 1;
        self.turns += wins.len() as u64;
        Ok((first..).zip(wins).filter(|(_, extra)| !extra.is_zero()))
    }
}
