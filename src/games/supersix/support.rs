//! What can happen under the simple rules, and how large the game is, without listing its positions.

use super::{HOLES, SuperSix};

/// Some numbers of filled holes, one bit each.
type Lids = u8;

const EVERY_LID: Lids = (1 << (HOLES + 1)) - 1;

/// The lids that a player can leave to the next. Sixes never help in that, and a last stick cannot be placed.
fn after_turn(lids: Lids, hand: i64) -> Lids {
    (lids >> 1 | if hand > 1 { lids << 1 } else { 0 }) & EVERY_LID
}

/// Whether some round can be undone by a second one, in which each player does the opposite.
fn can_undo_a_round(hands: &[i64], first: usize) -> bool {
    (0..=HOLES).any(|last| {
        // Where the first round has `filled` holes, the second has `first + last - filled`.
        let mirrored = (0..=HOLES).filter(|filled| (*filled..=filled + HOLES).contains(&(first + last)));
        let allowed: Lids = mirrored.map(|filled| 1 << filled).sum();
        hands.iter().fold(1 << first, |lids, hand| after_turn(lids, *hand) & allowed) >> last & 1 == 1
    })
}

impl SuperSix {
    /// The hands from the first player's on.
    pub(super) fn in_order_of_play(&self) -> impl Iterator<Item = i64> {
        self.hands.iter().copied().cycle().skip(self.first).take(self.hands.len())
    }

    pub(super) fn sticks_in_play(&self) -> i64 {
        self.hands.iter().sum::<i64>() + i64::from(self.lid.count_ones())
    }

    /// One roll by each earlier player, and then the winner's sixes. Everyone must be able to get a turn.
    pub(super) fn fewest_rolls(&self) -> u64 {
        let rolls = self.in_order_of_play().zip(0..).map(|(hand, earlier)| earlier + hand as u64);
        rolls.min().expect("there are players")
    }

    /// Whether cautious play soon comes to a position that it can come back to, so that no game is the longest.
    /// If not, there may still be such a position.
    pub(super) fn surely_can_repeat(&self) -> bool {
        let mut hands: Vec<i64> = self.in_order_of_play().collect();
        let mut filled = self.lid.count_ones() as usize;
        for _ in 0..2 * hands.len() {
            if can_undo_a_round(&hands, filled) {
                return true;
            }
            let takes = filled == HOLES || filled > 0 && (hands[0] == 1 || filled > 2 && hands[0] == 2);
            (hands[0], filled) = if takes { (hands[0] + 1, filled - 1) } else { (hands[0] - 1, filled + 1) };
            if hands[0] == 0 {
                break;
            }
            hands.rotate_left(1);
        }
        false
    }

    /// Every mover, number of filled holes and sharing of the sticks, whether play can come to it or not.
    pub(super) fn most_positions(&self) -> f64 {
        self.positions_within(self.sticks_in_play())
    }

    fn positions_within(&self, sticks: i64) -> f64 {
        let players = self.hands.len();
        movers(players) * (0..=HOLES as i64).map(|filled| choose(sticks - filled, players)).sum::<f64>()
    }

    /// Counts the positions of two kinds that play comes to, and gives the greater number.
    pub(super) fn fewest_positions(&self) -> f64 {
        // Play that can go on passes sticks round through the lid at will, as long as everyone keeps one to spare,
        // and with a six for each player it makes any hands even or odd.
        let spare = 2 * self.hands.len() as i64;
        let mixed =
            if self.surely_can_repeat() { self.positions_within(self.sticks_in_play() - spare) } else { 0.0 };
        mixed.max(self.first_round_positions())
    }

    /// In one turn a hand can come to any of its lower half by placing last, and to any of the rest by taking.
    fn first_round_positions(&self) -> f64 {
        let mut ways = [0.0; HOLES + 1];
        ways[self.lid.count_ones() as usize] = 1.0;
        let mut most = 1f64;
        for hand in self.in_order_of_play() {
            let placing = hand / 2;
            let taking = hand + 1 - placing.max(1);
            let by = |from: Option<usize>, hands: i64| match from.and_then(|from| ways.get(from)) {
                Some(ways) if hands > 0 => ways * hands as f64,
                _ => 0.0,
            };
            ways = std::array::from_fn(|to| by(to.checked_sub(1), placing) + by(Some(to + 1), taking));
            most = most.max(ways.iter().sum());
        }
        most
    }
}

/// How many seats can be the mover with a given lid. Each turn fills or empties one hole, so at an even table only half can.
pub(super) fn movers(players: usize) -> f64 {
    (if players.is_multiple_of(2) { players / 2 } else { players }) as f64
}

/// The binomial coefficient, which is 0 for a negative `from`.
pub(super) fn choose(from: i64, count: usize) -> f64 {
    if from < count as i64 {
        return 0.0;
    }
    (1..=count as i64).fold(1.0, |ways, k| ways * (from - count as i64 + k) as f64 / k as f64)
}
