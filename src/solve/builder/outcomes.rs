//! Enumerates the outcomes of one action, by taking it again for each way that its dice can fall.

use std::sync::Arc;

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::endless;
use crate::budget::Budget;
use crate::number::{Number, Weights};
use crate::solve::chain::{Amount, Earnings, Reward, Rewards, Transition, Transitions};
use crate::solve::urn::{Hypergeometric, check_hands, take_in_turn};
use crate::solve::{Copies, Die, Error, Halt, Multinomial, Next, Sampler, Urn, copy_state, rank_of};

/// The rolls of an action so far. Ways of equal chance share a node, so five `d6` make five nodes and not 9330.
struct Node {
    /// The transition of an action that stops here: within a turn, and ending one.
    transitions: [u32; 2],
    /// The dice that were last rolled from here, with the node after each of their faces.
    onward: Vec<(Weights, Box<[u32]>)>,
}

/// A sampler that counts through the faces like an odometer.
pub(in crate::solve) struct OutcomeEnumerator {
    pub transitions: Transitions,
    nodes: Vec<Node>,
    node_of: HashMap<u32, u32>,
    /// For each roll of the present way, its face and how many it could be.
    faces: Vec<(usize, usize)>,
    /// The dice that stand for picking among so many actions.
    picks: HashMap<usize, Weights>,
    /// The node that follows a node when part of a draw, which counts as so many rolls, goes a certain way.
    after_drawing: HashMap<(u32, Hypergeometric, u32), u32>,
    rolled: usize,
    at: usize,
    /// A loop is tested for having no end once it has made so many rolls.
    suspect_rolls: usize,
    /// What the present way has added to the tallies.
    earned: Earnings,
    /// A number for each of the different earnings so far.
    earnings: HashMap<Arc<Earnings>, u32>,
    /// What a transition without earnings becomes with those of a number.
    with_earnings: HashMap<(u32, u32), u32>,
}

/// How many different dice each node remembers.
const REMEMBERED: usize = 32;

impl OutcomeEnumerator {
    pub fn new() -> Self {
        let (transitions, nodes, node_of, faces, picks, after_drawing, earned, earnings, with_earnings) =
            Default::default();
        let mut outcomes = Self {
            transitions,
            nodes,
            node_of,
            faces,
            picks,
            after_drawing,
            rolled: 0,
            at: 0,
            earned,
            earnings,
            with_earnings,
            suspect_rolls: endless::FIRST_TEST,
        };
        outcomes.node(RBig::ONE, 0);
        outcomes
    }

    /// Takes the present way from `state`, by `step`, which leaves its result in `after`.
    #[inline]
    pub fn take(
        &mut self,
        state: &[i64],
        after: &mut [i64],
        step: &mut impl FnMut(&mut [i64], &mut dyn Sampler) -> Result<Next, Halt>,
    ) -> Result<Next, Error> {
        loop {
            copy_state(after, state);
            match step(after, self) {
                Ok(next) => return Ok(next),
                Err(Halt::Error(error)) => return Err(*error),
                Err(Halt::CutOff) => {
                    endless::test(&self.faces[..self.rolled], |sampler| step(after, sampler))?;
                    (self.suspect_rolls, self.rolled, self.at) = (2 * self.rolled, 0, 0);
                    self.earned.clear();
                }
            }
        }
    }

    /// As `take`, with the failure of the present way as the inner error. The outer one comes from testing a loop,
    /// and means that the ways which share the present one's beginning are left unlisted.
    pub fn try_way(
        &mut self,
        state: &[i64],
        after: &mut [i64],
        mut step: impl FnMut(&mut [i64], &mut dyn Sampler) -> Result<Next, Halt>,
    ) -> Result<Result<Next, Error>, Error> {
        let (mut is_test, mut is_cut_off) = (false, false);
        let next = self.take(state, after, &mut |state, sampler| {
            let outcome = step(state, sampler);
            // The step that follows a cut is the test.
            (is_test, is_cut_off) = (is_cut_off, matches!(outcome, Err(Halt::CutOff)));
            outcome
        });
        if is_test { next.map(Ok) } else { Ok(next) }
    }

    /// What the way that was just taken has added to the tallies.
    pub fn earned(&self) -> &Earnings {
        &self.earned
    }

    /// The transition of the way that was just taken.
    #[inline]
    pub fn transition(&mut self, ends_turn: bool) -> u32 {
        let plain = self.nodes[self.at].transitions[usize::from(ends_turn)];
        if self.earned.is_nothing() { plain } else { self.add_earnings(plain) }
    }

    #[inline(never)]
    fn add_earnings(&mut self, plain: u32) -> u32 {
        let Some((earned, number)) = self.earnings.get_key_value(&self.earned) else {
            self.earnings.insert(Arc::new(self.earned.clone()), self.earnings.len() as u32);
            return self.add_earnings(plain);
        };
        *self.with_earnings.entry((plain, *number)).or_insert_with(|| {
            let Transition { chance, rewards } = self.transitions.list[plain as usize].clone();
            self.transitions
                .number(Transition { chance, rewards: Rewards { tallies: Some(earned.clone()), ..rewards } })
        })
    }

    /// Gets ready for the next way, or after the last one says `false` and is ready for another action.
    #[inline]
    pub fn advance(&mut self) -> bool {
        (self.rolled, self.at) = (0, 0);
        self.earned.clear();
        while let Some((face, count)) = self.faces.last_mut() {
            *face += 1;
            if *face < *count {
                return true;
            }
            self.faces.pop();
        }
        self.suspect_rolls = endless::FIRST_TEST;
        false
    }

    /// Gives up the present action, and is ready for another.
    pub fn rewind(&mut self) {
        self.faces.clear();
        self.advance();
    }

    /// How many ways the present action would have if all had the rolls that begin the next one.
    pub fn breadth(&self) -> usize {
        self.faces.iter().fold(1, |ways, (_, count)| ways.saturating_mul(*count))
    }

    /// Whether the present action is sure to have more than `most` ways, which is often known long before they
    /// are all taken. `take` makes the action, and says whether it could. The present way is kept.
    ///
    /// It counts through the first rolls only, as far as they fall in `most_beginnings` ways, and takes one way
    /// on from each. Every face that it passes over there begins a way of its own.
    #[cold]
    pub fn has_more_than(
        &mut self,
        most: usize,
        most_beginnings: usize,
        mut take: impl FnMut(&mut Self) -> bool,
    ) -> bool {
        let (present, mut ways) = (std::mem::take(&mut self.faces), 0);
        while ways <= most && take(self) {
            let mut beginnings = 1usize;
            let counted = self.faces.iter().position(|(_, count)| {
                beginnings = beginnings.saturating_mul(*count);
                beginnings > most_beginnings
            });
            let passed_over = self.faces.drain(counted.unwrap_or(self.faces.len())..);
            ways += 1 + passed_over.map(|(_, count)| count - 1).sum::<usize>();
            if !self.advance() {
                break;
            }
        }
        (self.faces, self.rolled, self.at) = (present, 0, 0);
        self.earned.clear();
        ways > most
    }

    fn node(&mut self, chance: RBig, rolls: u32) -> u32 {
        let transitions = [0, 1].map(|turns| {
            self.transitions.number(Transition { chance: chance.clone(), rewards: [rolls, turns].into() })
        });
        *self.node_of.entry(transitions[0]).or_insert_with(|| {
            self.nodes.push(Node { transitions, onward: vec![] });
            self.nodes.len() as u32 - 1
        })
    }

    #[cold]
    fn branch(&mut self, dice: &Weights, counts: u32) -> usize {
        let before = &self.transitions.list[self.nodes[self.at].transitions[0] as usize];
        let (chance, rolls) = (before.chance.clone(), before.count(Reward::ROLLS));
        let exactly = |number: &Number| number.to_ratio().expect("dice are exact").into_owned();
        let mut nodes = vec![];
        for face in 0..dice.outcomes() {
            let node = match nodes.last() {
                Some(same) if dice.uneven().is_none() => *same,
                _ => self.node(&chance * exactly(dice.weight(face)) / exactly(dice.total()), rolls + counts),
            };
            nodes.push(node);
        }
        let onward = &mut self.nodes[self.at].onward;
        if onward.len() == REMEMBERED {
            onward.remove(0);
        }
        onward.push((dice.clone(), nodes.into()));
        onward.len() - 1
    }

    /// The face of `dice` on the present way. It `counts` as so many rolls.
    #[inline]
    fn follow(&mut self, dice: &Weights, counts: u32) -> usize {
        let known =
            self.nodes[self.at].onward.iter().position(|(known, _)| known.identity() == dice.identity());
        let branch = known.unwrap_or_else(|| self.branch(dice, counts));
        let nodes = &self.nodes[self.at].onward[branch].1;
        if self.rolled == self.faces.len() {
            self.faces.push((0, nodes.len()));
        }
        let face = self.faces[self.rolled].0;
        (self.rolled, self.at) = (self.rolled + 1, nodes[face] as usize);
        face
    }

    /// Which of so many `cases` the present way takes.
    fn next_case(&mut self, cases: usize) -> usize {
        if self.rolled == self.faces.len() {
            self.faces.push((0, cases));
        }
        self.rolled += 1;
        self.faces[self.rolled - 1].0
    }

    /// Goes on by the chance of `event`, which `counts` as so many rolls. Urns come in far more forms than dice
    /// do, so it is their single chances that are remembered. Only that of several items needs a `budget`.
    fn follow_draw(
        &mut self,
        event: Hypergeometric,
        counts: u32,
        budget: Option<&Budget>,
    ) -> Result<(), Halt> {
        let key = (self.at as u32, event, counts);
        self.at = match self.after_drawing.get(&key) {
            Some(node) => *node,
            None => {
                let before = &self.transitions.list[self.nodes[self.at].transitions[0] as usize];
                let node = self.node(
                    &before.chance * event.chance(budget.unwrap_or(&Budget::default()))?,
                    before.count(Reward::ROLLS) + counts,
                );
                self.after_drawing.insert(key, node);
                node
            }
        } as usize;
        Ok(())
    }
}

impl Sampler for OutcomeEnumerator {
    #[inline]
    fn roll(&mut self, die: Die) -> Result<usize, Halt> {
        Ok(self.follow(die.weights, 1))
    }

    fn roll_several(&mut self, die: Die, several: &Multinomial, budget: &Budget) -> Result<Vec<usize>, Halt> {
        let hands = several.hands(die.weights, budget)?;
        Ok(hands.faces_of(self.follow(&hands.weights, 1), several.count))
    }

    fn roll_loaded(&mut self, weights: &[u32]) -> Result<Option<usize>, Halt> {
        let mut faces = (0..weights.len()).filter(|face| weights[*face] > 0);
        let case = self.next_case(faces.clone().count());
        let face = faces.nth(case).expect("each case is a face");
        let event = Hypergeometric { size: weights.iter().sum(), copies: weights[face], count: 1, taken: 1 };
        self.follow_draw(event, 1, None).map(|()| Some(face))
    }

    fn draw(&mut self, urn: &dyn Urn) -> Result<usize, Halt> {
        let copies = urn.copies();
        let index = self.next_case(copies.len());
        let event = Hypergeometric { size: urn.size() as u32, copies: copies[index], count: 1, taken: 1 };
        self.follow_draw(event, 1, None)?;
        Ok(rank_of(&copies, index))
    }

    fn draw_several(&mut self, urn: &dyn Urn, count: usize, budget: &Budget) -> Result<Copies, Halt> {
        let mut all = urn.copies();
        if self.rolled == self.faces.len() {
            check_hands(&all, count, budget)?;
        }
        take_in_turn(&mut all, count, |most, cases| {
            let event = Hypergeometric { taken: most.taken - self.next_case(cases) as u32, ..most };
            self.follow_draw(event, 0, Some(budget)).map(|()| event.taken)
        })?;
        self.follow_draw(Hypergeometric::CERTAIN, 1, None)?;
        Ok(all)
    }

    fn pick(&mut self, count: usize) -> Result<usize, Halt> {
        let weights = self.picks.entry(count).or_insert_with(|| Weights::even(count)).clone();
        Ok(self.follow(&weights, 0))
    }

    fn earn(&mut self, tally: usize, amount: &Amount) -> Result<(), Halt> {
        Ok(self.earned.add(tally, amount).map_err(Error::from)?)
    }

    fn lap(&mut self) -> Result<(), Halt> {
        if self.rolled < self.suspect_rolls { Ok(()) } else { Err(Halt::CutOff) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Picks among `width` up to `depth` times, and with `stops` ends at the first pick that is not 0.
    fn has_more_than(most: usize, width: usize, depth: usize, stops: bool) -> bool {
        OutcomeEnumerator::new().has_more_than(most, 1 << 20, |outcomes| {
            (0..depth).all(|_| outcomes.pick(width).is_ok_and(|pick| pick == 0 || !stops));
            true
        })
    }

    #[test]
    fn looking_ahead_never_counts_a_way_twice() {
        assert!(has_more_than(80, 3, 4, false) && !has_more_than(81, 3, 4, false));
        // Five ways end at each of 100 picks, and one goes through them all.
        assert!(has_more_than(500, 6, 100, true) && !has_more_than(501, 6, 100, true));
    }
}
