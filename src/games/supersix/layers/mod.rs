//! The chances of winning and the mean length under the simple rules, without building the chain.
//!
//! A stick that drops into the cylinder never comes back, so the positions fall into layers by the sticks in play.
//! Probability is propagated forwards a layer at a time. `docs/methods.md` derives the bound on the error.

mod expectations;
mod layer;
mod ranks;

use std::sync::atomic::{AtomicUsize, Ordering};

pub(super) use self::expectations::Expectations;
use self::layer::{Arrivals, Layer, Mass, Phase};
use self::ranks::Ranks;
use super::{HOLES, SuperSix, support};
use crate::budget::{Budget, Stop};
use crate::games::turns::SIMULATE_INSTEAD;
use crate::platform;
use crate::value::{Fault, FaultKind};

/// The most that play which is not followed may add to an answer, relative to max(1, size).
const TRUNCATION: f64 = 1e-11;

/// With more in play, rounding could take more than the rest of the promised 1e-10.
const MOST_STICKS: i64 = 15_000;

/// Several minutes of work.
const MOST_POSITIONS: f64 = 2e10;

/// In positions. A smaller layer takes less time than starting a thread.
const WORTH_A_THREAD: f64 = 20_000.0;

/// The result does not depend on the number of threads.
pub(super) fn solve(game: &SuperSix, budget: &Budget) -> Result<Expectations, Fault> {
    let (players, top) = (game.hands.len(), game.sticks_in_play());
    let positions = game.most_positions();
    if top > MOST_STICKS || positions > MOST_POSITIONS {
        return Err(too_large(top));
    }
    budget.reserve((layer_size(players, top) * size_of::<f64>() as f64) as usize)?;

    // No play has more than 6 rolls a stick ahead of it on average, and the winner needs a roll for each of theirs.
    let least_mean = game.hands.iter().min().map_or(1.0, |hand| (*hand as f64 * 5.0 / 6.0).max(1.0));
    let droppable = TRUNCATION * least_mean / (6 * top) as f64;

    let mut ranks = Ranks::new(players, (top - players as i64) / 2);
    let mut arrivals = start(game, Layer { players, sticks: top, ranks: &ranks }, budget)?;
    let (mut by_layer, mut done) = (vec![], 0.0);
    for sticks in (players as i64..=top).rev() {
        if arrivals.is_empty() {
            break;
        }
        let spare = sticks - players as i64;
        ranks.prepare(((spare - (players + HOLES) as i64) / 2).max(0)..=spare / 2, budget)?;
        let (layer, size) = (Layer { players, sticks, ranks: &ranks }, layer_size(players, sticks));
        // The allowed truncation error is shared out by size, since a lap of a large layer costs the most.
        let laps = laps_to_leave(droppable * size / positions, players);
        let mut cycles = layer::cycles(arrivals, players);
        let (begun, each) = (AtomicUsize::new(0), size / cycles.len() as f64);
        let threads = if size < WORTH_A_THREAD { 1 } else { budget.threads };
        let parts = platform::parallel_map(threads, &mut cycles, |cycle| {
            let done = done + each * begun.fetch_add(1, Ordering::Relaxed) as f64;
            budget.progress("solving Super Six", done as u64, Some(positions as u64))?;
            layer.drain(cycle, laps, budget)
        });
        let parts: Vec<Expectations> = parts.into_iter().collect::<Result<_, _>>()?;
        by_layer.push(Expectations::sum(&parts, players));
        arrivals = cycles.into_iter().flatten().collect();
        done += size;
    }
    Ok(Expectations::sum(&by_layer, players))
}

fn too_large(sticks: i64) -> Fault {
    let message = match sticks {
        ..=MOST_STICKS => "this game has more than 20 billion positions, too many to solve",
        _ => "this game has more than 15,000 sticks, too many to solve",
    };
    Fault::new(FaultKind::Size, message).with_help(SIMULATE_INSTEAD)
}

/// At most how many positions have `sticks` in play.
fn layer_size(players: usize, sticks: i64) -> f64 {
    let with_lid = |filled| support::choose(sticks - filled - 1, players - 1);
    support::movers(players) * (0..=HOLES as i64).map(with_lid).sum::<f64>()
}

/// After so many laps of two rounds, the chance that no 6 has fallen is at most `share`.
fn laps_to_leave(share: f64, players: usize) -> usize {
    let lap: f64 = std::iter::repeat_n(5.0 / 6.0, 2 * players).product();
    std::iter::successors(Some(1.0), |left| Some(left * lap)).take_while(|left| *left > share).count()
}

fn start(game: &SuperSix, layer: Layer, budget: &Budget) -> Result<Arrivals, Stop> {
    let even = game.hands.iter().rev().fold(0, |even, hand| even << 1 | u64::from(hand % 2 == 0));
    let (phase, mut mass) = (Phase { even, mover: game.first }, Mass::default());
    layer.fit(phase, &mut mass, budget)?;
    let rank = layer.ranks.rank(game.in_order_of_play().skip(1).map(|hand| (hand as usize - 1) / 2));
    mass[game.lid.count_ones() as usize / 2][rank] = 1.0;
    Ok(Arrivals::from([(phase, mass)]))
}
