//! A batch kernel that simulates the simple rules without branches, in loops that the compiler turns into vector code.

use super::{HOLES, SuperSix};
use crate::solve::simulate::Batch;
use crate::solve::simulate::kernel::{BatchKernel, LANES, Lanes, Round};

/// Passing the turn moves every hand, so larger tables are quicker to play by the plain rules.
const MOST_PLAYERS: usize = 200;

/// For each three tickets, the bits of their holes, the first lowest. A 6 has none.
const THREE_HOLES: [u16; 256] = {
    let (mut table, mut tickets) = ([0; 256], 0);
    while tickets < 216 {
        let (first, second, third) = (1 << (tickets / 36), 1 << (tickets / 6 % 6), 1 << (tickets % 6));
        table[tickets] = first & LID | (second & LID) << HOLES | (third & LID) << (2 * HOLES);
        tickets += 1;
    }
    table
};

const LID: u16 = (1 << HOLES) - 1;

/// A word has 21 tickets for a `d6`.
const TRIPLES: usize = 7;

/// One number for each lane, placed so that no vector straddles two lines of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct LaneVector([u16; LANES]);

const ZEROS: LaneVector = LaneVector([0; LANES]);

pub(super) struct SuperSixKernel {
    /// In turn order.
    hands: Vec<u16>,
    lid: u16,
    first: u16,
    batch: Batch,
    /// Whether to use AVX2 where the processor has it.
    #[cfg(target_arch = "x86_64")]
    wide: bool,
}

impl SuperSixKernel {
    /// `None` if a hand could outgrow 16 bits.
    pub fn new(game: &SuperSix) -> Option<Self> {
        let batch =
            Batch::of(game.die.faces().weights()).filter(|batch| batch.size as usize == 3 * TRIPLES)?;
        u16::try_from(game.hands.iter().sum::<i64>() + HOLES as i64).ok()?;
        let mut hands: Vec<u16> = game.hands.iter().map(|hand| *hand as u16).collect();
        hands.rotate_left(game.first);
        let (lid, first) = (game.lid.into(), game.first as u16);
        (hands.len() <= MOST_PLAYERS).then_some(Self {
            hands,
            lid,
            first,
            batch,
            #[cfg(target_arch = "x86_64")]
            wide: true,
        })
    }
}

impl BatchKernel for SuperSixKernel {
    fn batch(&self) -> Batch {
        self.batch
    }

    fn lanes(&self) -> Box<dyn Lanes + '_> {
        let hands = vec![ZEROS; self.hands.len()];
        Box::new(SuperSixLanes {
            start: self,
            hands,
            lids: ZEROS,
            movers: ZEROS,
            holes: [ZEROS; TRIPLES],
            handover: [ZEROS; 2],
        })
    }
}

struct SuperSixLanes<'a> {
    start: &'a SuperSixKernel,
    /// The mover's first, and then in turn order. A winner stays the mover, with an empty hand.
    hands: Vec<LaneVector>,
    lids: LaneVector,
    movers: LaneVector,
    /// The rolls of this round, as in `THREE_HOLES`.
    holes: [LaneVector; TRIPLES],
    /// The hands of those who just rolled, and the masks of the lanes in which the turn passes on.
    handover: [LaneVector; 2],
}

impl Lanes for SuperSixLanes<'_> {
    fn advance(&mut self, fresh: &[u8], words: &[u64; LANES], round: &mut Round) {
        let fresh = || fresh.iter().map(|lane| usize::from(*lane) % LANES);
        let start = self.start;
        fresh().for_each(|lane| (self.lids.0[lane], self.movers.0[lane]) = (start.lid, start.first));
        for (row, &hand) in self.hands.iter_mut().zip(&start.hands) {
            fresh().for_each(|lane| row.0[lane] = hand);
        }
        for (lane, mut word) in words.iter().copied().enumerate() {
            for row in &mut self.holes {
                row.0[lane] = THREE_HOLES[Batch::digit(&mut word, 216) as usize];
            }
        }
        #[cfg(target_arch = "x86_64")]
        if start.wide && is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn with_avx2(tables: &mut SuperSixLanes, round: &mut Round) {
                tables.roll(round);
            }
            #[expect(unsafe_code, reason = "vector code for the processor at hand")]
            // SAFETY: the processor was just found to have AVX2.
            return unsafe { with_avx2(self, round) };
        }
        self.roll(round);
    }
}

impl SuperSixLanes<'_> {
    #[inline(always)]
    fn roll(&mut self, round: &mut Round) {
        (round.rolls, round.passes) = ([0; LANES], [0; LANES]);
        for holes in &self.holes {
            for shift in [0, HOLES, 2 * HOLES] {
                roll_once(&mut self.hands, &mut self.lids, holes, shift, &mut self.handover, round);
            }
        }
        let players = self.hands.len() as u16;
        // Multiplying by this divides any number below 65536 / `players`, as a seat here is, and vectors can do it.
        let reciprocal = u32::from(u16::MAX / players + 1);
        let hands = &self.hands[0];
        for lane in 0..LANES {
            let seat = self.movers.0[lane] + round.passes[lane];
            self.movers.0[lane] = seat - ((u32::from(seat) * reciprocal) >> 16) as u16 * players;
            round.winner[lane] = if hands.0[lane] == 0 { self.movers.0[lane] } else { Round::GOES_ON };
        }
    }
}

/// Makes the rolls that lie `shift` bits up in `holes`. As arguments, the rows are known not to overlap.
#[inline(always)]
fn roll_once(
    hands: &mut [LaneVector],
    lids: &mut LaneVector,
    holes: &LaneVector,
    shift: usize,
    [leaving, passing]: &mut [LaneVector; 2],
    round: &mut Round,
) {
    let [own, next, ..] = hands else { return };
    for lane in 0..LANES {
        let (hole, playing) = (holes.0[lane] >> shift & LID, mask(own.0[lane] != 0));
        let change = mask(lids.0[lane] & hole == 0) | 1;
        let hand = own.0[lane].wrapping_add(change & playing);
        let passes = mask(hand != 0) & mask(hole != 0);
        lids.0[lane] ^= hole;
        round.rolls[lane] = round.rolls[lane].wrapping_sub(playing);
        round.passes[lane] = round.passes[lane].wrapping_sub(passes);
        (leaving.0[lane], passing.0[lane]) = (hand, passes);
        own.0[lane] = hand ^ ((hand ^ next.0[lane]) & passes);
    }
    for seat in 1..hands.len() {
        let (up_to, after) = hands.split_at_mut(seat + 1);
        move_up(&mut up_to[seat], after.first().unwrap_or(leaving), passing);
    }
}

/// A vector at a time and by value. Lane by lane, the compiler tests whether the rows overlap, and depending
/// on their addresses falls back on a scalar loop that takes twice as long.
#[inline(always)]
fn move_up(row: &mut LaneVector, next: &LaneVector, passing: &LaneVector) {
    const VECTOR: usize = 16;
    let others = next.0.as_chunks::<VECTOR>().0.iter().zip(passing.0.as_chunks::<VECTOR>().0);
    for (own, (&next, &passing)) in row.0.as_chunks_mut::<VECTOR>().0.iter_mut().zip(others) {
        let mut moved = *own;
        for lane in 0..VECTOR {
            moved[lane] ^= (moved[lane] ^ next[lane]) & passing[lane];
        }
        *own = moved;
    }
}

/// All ones, which is also -1, or else all zeros.
#[inline(always)]
fn mask(condition: bool) -> u16 {
    u16::from(condition).wrapping_neg()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::solve::simulate::checks::{assert_agrees_with_solver, assert_same_as_plain, setups};
    use crate::value::Total;

    fn game(hands: Vec<i64>, lid: u8, first: usize) -> SuperSix {
        let die = Arc::new(Total::even(6).unwrap());
        SuperSix { first: first % hands.len(), hands, lid, die }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn simulation_agrees_with_the_solver(
            hands in vec(1i64..4, 2..4), lid in 0u8..32, first: usize, seed: u64,
        ) {
            assert_agrees_with_solver(game(hands, lid, first), seed);
        }

        #[test]
        fn lanes_give_the_tally_of_the_plain_rules(
            hands in prop_oneof![
                8 => vec(1i64..12, 2..8), 1 => vec(2i64..5, 2..=MOST_PLAYERS), 1 => vec(250i64..270, 2),
            ],
            lid in 0u8..32, first: usize, setup in setups(),
        ) {
            let game = game(hands, lid, first);
            let simulator = SuperSixKernel::new(&game).unwrap();
            assert_same_as_plain(&game, &simulator, setup);
            #[cfg(target_arch = "x86_64")]
            assert_same_as_plain(&game, &SuperSixKernel { wide: false, ..simulator }, setup);
        }
    }
}
