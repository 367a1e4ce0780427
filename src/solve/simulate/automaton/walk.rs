//! Walks several games through an automaton side by side, so that their loads from the table overlap.

use super::Allowance;
use super::event::Event;
use super::table::{Edge, Node, Refusal, Table};
use crate::budget::Budget;
use crate::solve::simulate::worker::Worker;
use crate::solve::simulate::{GameSampler, Playout, playout};
use crate::solve::{Ending, Halt};

const LANES: usize = 8;

/// About how many plain steps it costs to fill in an edge, and to follow one.
const COST_OF_FILLING: f64 = 4.0;
const COST_OF_FOLLOWING: f64 = 0.2;

/// So many steps may always be lost, since the first games say little about the rest.
const GRACE: f64 = 2000.0;

/// A game that is under way.
struct Lane<'a> {
    sampler: GameSampler<'a>,
    node: Node,
    turns: u64,
    game: u64,
    /// The round in which it began.
    began: u64,
}

/// Why a game does not simply go on.
enum Pause {
    /// The edge for this outcome.
    Missing(usize),
    Ended(Ending),
    Halted(Halt),
}

impl Lane<'_> {
    #[inline(always)]
    fn advance(&mut self, table: &Table, budget: &Budget) -> Result<(), Pause> {
        let tickets = table.tickets(self.node);
        let outcome = match self.sampler.ticket_in_hand(tickets.total) {
            Some(ticket) => tickets.outcomes[ticket].into(),
            None => self.sample(table, budget)?,
        };
        self.follow(table.edge(self.node, outcome).ok_or(Pause::Missing(outcome))?, table);
        Ok(())
    }

    /// Each game comes here at its end and whenever its tickets run out. That is soon enough to heed the limit on
    /// moves, since it does not matter where a game is cut off.
    #[inline(always)]
    fn sample(&mut self, table: &Table, budget: &Budget) -> Result<usize, Pause> {
        self.sampler.begin_step(false).map_err(Pause::Halted)?;
        match table.event(self.node) {
            Event::End(ending) => Err(Pause::Ended(*ending)),
            event => event.sample(&mut self.sampler, budget).map_err(Pause::Halted),
        }
    }

    #[inline(always)]
    fn follow(&mut self, edge: Edge, table: &Table) {
        (self.node, self.turns) = (edge.node(), self.turns + edge.turns());
        self.sampler.count_step(edge.counts_towards_limit());
        if edge.earns() {
            self.earn(edge, table);
        }
    }

    #[inline(never)]
    fn earn(&mut self, edge: Edge, table: &Table) {
        for (tally, amount) in table.earned(edge) {
            self.sampler.earned.add(*tally, amount).expect("the probe lets only short amounts through");
        }
    }
}

/// The automaton is of no more use. If that is for an error, plain stepping meets it again.
struct GiveWay;

struct Walk<'w, 'a> {
    playout: &'w mut dyn Playout,
    worker: &'w mut Worker<'a>,
    table: Table<'a>,
    /// The node and the number of turns with which a game starts.
    start: (Node, u64),
    allowed_loss: f64,
    /// In each, every lane follows one edge.
    round: u64,
    games: u64,
    /// In plain steps, what the filling of edges and the games that left the table have cost.
    wasted: f64,
}

/// Plays games that `worker` can get for as long as that pays. Gives the numbers of those that it has taken but leaves
/// unplayed, ascending.
#[inline(never)]
pub(in crate::solve::simulate) fn play(
    playout: &mut dyn Playout,
    allowance: Allowance,
    worker: &mut Worker,
) -> Vec<u64> {
    let (mut start, budget) = (None, worker.budget());
    playout.with_model(&mut |model, _| {
        if let (state, None) = model.start() {
            start = Some((u64::from(!model.is_before_setup(&state)), state));
        }
    });
    let Some((turns, state)) = start else { return vec![] };
    let Ok((table, root)) = Table::new(playout, &state, allowance.bytes, budget) else { return vec![] };
    let (start, allowed_loss) = ((root, turns), allowance.loss);
    let mut walk = Walk { playout, worker, table, start, allowed_loss, round: 0, games: 0, wasted: 0.0 };
    let mut lanes: Vec<Lane> = (0..LANES).map_while(|_| walk.new_lane()).collect();
    _ = walk.run(&mut lanes, budget);
    let mut unplayed: Vec<u64> = lanes.iter().map(|lane| lane.game).collect();
    unplayed.sort_unstable();
    unplayed
}

impl<'a> Walk<'_, 'a> {
    /// The games that stay in `lanes` have not been counted.
    fn run(&mut self, lanes: &mut Vec<Lane>, budget: &Budget) -> Result<(), GiveWay> {
        let mut next = 0;
        while !lanes.is_empty() {
            let (at, pause) = advance(lanes, next, &mut self.round, &self.table, budget);
            next = at + 1;
            if self.resume(&mut lanes[at], pause)? && !self.begin_game(&mut lanes[at]) {
                lanes.swap_remove(at);
            }
            if !self.pays() {
                return Err(GiveWay);
            }
        }
        Ok(())
    }

    fn new_lane(&mut self) -> Option<Lane<'a>> {
        let sampler = GameSampler::new(self.worker.heartbeat(), self.worker.setup().limit);
        let mut lane = Lane { sampler, node: 0, turns: 0, game: 0, began: 0 };
        self.begin_game(&mut lane).then_some(lane)
    }

    /// Says whether there was one left.
    fn begin_game(&mut self, lane: &mut Lane) -> bool {
        let Some(game) = self.worker.next_game() else { return false };
        lane.sampler.begin_game(game, self.worker.stream(game));
        ((lane.node, lane.turns), lane.game, lane.began) = (self.start, game, self.round);
        self.games += 1;
        true
    }

    /// Says whether the game is over, and has been counted.
    fn resume(&mut self, lane: &mut Lane, pause: Pause) -> Result<bool, GiveWay> {
        match pause {
            // The model is not run beyond the limit, where it might solve the game for a choice that is never made.
            Pause::Missing(_) if lane.sampler.has_no_move_left() => self.play_plainly(lane)?,
            Pause::Missing(outcome) => {
                self.wasted += COST_OF_FILLING;
                match self.table.fill(self.playout, lane.node, outcome) {
                    Ok(edge) => {
                        lane.follow(edge, &self.table);
                        return Ok(false);
                    }
                    Err(Refusal::Edge) => self.play_plainly(lane)?,
                    Err(Refusal::Model) => return Err(GiveWay),
                }
            }
            Pause::Ended(ending) => {
                self.playout.end_in(self.table.state(lane.node), &lane.sampler).map_err(|_| GiveWay)?;
                playout::count(self.playout, (ending, lane.turns), &lane.sampler, self.worker);
            }
            Pause::Halted(Halt::CutOff) => self.worker.counts.unfinished += 1,
            Pause::Halted(Halt::Error(_)) => return Err(GiveWay),
        }
        Ok(true)
    }

    fn play_plainly(&mut self, lane: &mut Lane) -> Result<(), GiveWay> {
        self.wasted += (self.round - lane.began + 1) as f64;
        playout::play_one(self.playout, lane.game, &mut lane.sampler, self.worker).map_err(|_| GiveWay)
    }

    /// Whether the time lost so far, if any, is a small enough share of the whole job. Each edge has saved a step.
    fn pays(&self) -> bool {
        let edges = (self.round * LANES as u64) as f64;
        let lost = self.wasted - edges * (1.0 - COST_OF_FOLLOWING) - GRACE;
        lost <= 0.0 || lost <= self.allowed_loss * edges / self.games as f64 * self.worker.fair_share() as f64
    }
}

/// Advances one lane after another, from the `first`, until one pauses.
#[inline(never)]
fn advance(
    lanes: &mut [Lane],
    mut first: usize,
    round: &mut u64,
    table: &Table,
    budget: &Budget,
) -> (usize, Pause) {
    loop {
        for (at, lane) in (first..).zip(lanes.get_mut(first..).unwrap_or_default()) {
            if let Err(pause) = lane.advance(table, budget) {
                return (at, pause);
            }
        }
        (first, *round) = (0, *round + 1);
    }
}
