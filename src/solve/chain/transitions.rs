//! Numbers the transitions of a chain, so that each fraction is worked out only once.

use foldhash::HashMap;

use super::Transition;

#[derive(Default)]
pub(crate) struct Transitions {
    pub list: Vec<Transition>,
    numbers: HashMap<Transition, u32>,
    sums: HashMap<(u32, u32), u32>,
}

impl Transitions {
    pub fn number(&mut self, transition: Transition) -> u32 {
        *self.numbers.entry(transition).or_insert_with_key(|transition| {
            self.list.push(transition.clone());
            self.list.len() as u32 - 1
        })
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
        let (first, second) = (&self.list[a as usize], &self.list[b as usize]);
        if first.rewards != second.rewards {
            return None;
        }
        if let Some(sum) = self.sums.get(&(a, b)) {
            return Some(*sum);
        }
        let sum = self
            .number(Transition { chance: &first.chance + &second.chance, rewards: first.rewards.clone() });
        self.sums.insert((a, b), sum);
        Some(sum)
    }
}
