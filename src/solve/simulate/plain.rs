//! Simulates any game by its own rules, a move at a time.

use super::cup::Cup;
use super::worker::{Failure, Worker};
use crate::solve::game::step_to_the_end;
use crate::solve::{Ending, Game, Halt};

/// Plays the games numbered in `unplayed`, which ascend, and then all that `worker` can get.
pub(super) fn play(game: &dyn Game, unplayed: Vec<u64>, worker: &mut Worker) -> Result<(), Failure> {
    let (start, over_at_once) = game.start();
    let (mut position, layout) = (start.clone(), game.layout());
    let mut cup = Cup::new(worker.pulse(), worker.setup().limit);
    let mut unplayed = unplayed.into_iter();
    while let Some(number) = unplayed.next().or_else(|| worker.next_game()) {
        cup.begin(number, worker.stream(number));
        position.copy_from_slice(&start);
        layout.begin_simulated_game(worker.thread, &mut position);
        let outcome = match over_at_once {
            Some(ending) => cup.pulse.beat(1).map(|()| (ending, 0)).map_err(Halt::from),
            None => game
                .play_out(&mut position, &mut cup)
                .unwrap_or_else(|| finish(game, &mut position, &mut cup)),
        };
        match outcome {
            Ok((ending, turns)) => {
                worker.tally.finished(ending, cup.rolls(), turns);
                for (part, range) in layout.parts().iter().enumerate() {
                    if worker.tally.finals(part).is_some() {
                        layout.make_lasting(range.clone(), &mut position);
                        worker.tally.ended_with(part, &position[range.clone()], 1);
                    }
                }
            }
            Err(Halt::NoRoll) => worker.tally.unfinished += 1,
            Err(Halt::Fault(fault)) => return Err(Failure::new(number, fault)),
        }
    }
    Ok(())
}

/// How the game ends, and in how many turns.
#[inline(never)]
fn finish(game: &dyn Game, position: &mut [i64], cup: &mut Cup) -> Result<(Ending, u64), Halt> {
    step_to_the_end(|| {
        cup.pulse.beat(1)?;
        game.step(position, cup)
    })
}
