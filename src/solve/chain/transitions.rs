//! Numbers the transitions of a chain, so that each fraction is worked out only once.

use foldhash::HashMap;

use super::{Rewards, Transition};

#[derive(Default)]
pub(crate) struct Transitions {
    pub list: Vec<Transition>,
    numbers: HashMap<Transition, u32>,
    /// For each transition, the number of its rewards.
    kinds: Vec<u32>,
    kind_of: HashMap<Rewards, u32>,
    sums: HashMap<(u32, u32), u32>,
}

impl Transitions {
    pub fn number(&mut self, transition: Transition) -> u32 {
        *self.numbers.entry(transition).or_insert_with_key(|transition| {
            let kinds = self.kind_of.len() as u32;
            self.kinds.push(*self.kind_of.entry(transition.rewards.clone()).or_insert(kinds));
            self.list.push(transition.clone());
            self.list.len() as u32 - 1
        })
    }

    /// The same for transitions that count alike.
    #[inline]
    pub fn kind(&self, transition: u32) -> u32 {
        self.kinds[transition as usize]
    }

    /// One transition for `count` of the same. Adding them one by one would number every sum on the way.
    #[inline]
    pub fn repeated(&mut self, transition: u32, count: usize) -> u32 {
        const ALIKE: &str = "multiples of a transition count alike";
        let mut sum = transition;
        for bit in (0..count.ilog2()).rev() {
            sum = self.merged(sum, sum).expect(ALIKE);
            if count >> bit & 1 == 1 {
                sum = self.merged(sum, transition).expect(ALIKE);
            }
        }
        sum
    }

    /// One transition for two, if they count alike.
    pub fn merged(&mut self, a: u32, b: u32) -> Option<u32> {
        if self.kind(a) != self.kind(b) {
            return None;
        }
        if let Some(sum) = self.sums.get(&(a, b)) {
            return Some(*sum);
        }
        let (first, second) = (&self.list[a as usize], &self.list[b as usize]);
        let sum = self
            .number(Transition { chance: &first.chance + &second.chance, rewards: first.rewards.clone() });
        self.sums.insert((a, b), sum);
        Some(sum)
    }
}
