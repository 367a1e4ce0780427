//! Walks several games through an automaton side by side, so that their loads from the table overlap.

use super::Allowance;
use super::event::Event;
use super::table::{Edge, Node, Refusal, START, Slot, Table, slot};
use crate::budget::Budget;
use crate::solve::chain::Earnings;
use crate::solve::simulate::worker::{FailedGame, Heartbeat, Worker};
use crate::solve::simulate::{GameSampler, Playout, playout};
use crate::solve::{Ending, Halt};

const LANES: usize = 64;

/// About how many plain steps it costs to fill in an edge, and to follow one.
const COST_OF_FILLING: f64 = 5.0;
const COST_OF_FOLLOWING: f64 = 0.2;

/// So many steps may always be lost, since the first games say little about the rest.
const GRACE: f64 = 2000.0;

/// A game that is under way.
struct Lane<'a> {
    sampler: GameSampler<'a>,
    node: Node,
    /// The number of the event at `node`, the slot of its outcome, and what that held when the round began.
    event: usize,
    slot: Slot,
    edge: Edge,
    /// Whether that event is the roll of an even die.
    is_even: bool,
    turns: u64,
    game: u64,
    /// The round in which it began.
    began: u64,
}

/// Why a game does not simply go on.
enum Pause {
    MissingEdge,
    Ended(Ending),
    Halted(Halt),
}

impl Lane<'_> {
    /// Follows its edge, and decides the event there.
    #[inline(always)]
    fn advance(&mut self, table: &Table, budget: &Budget) -> Result<(), Pause> {
        if self.edge.is_ordinary()
            && self.is_even
            && let Some(ticket) = self.sampler.next_ticket()
        {
            self.follow();
            self.slot = slot(self.node, ticket);
            return Ok(());
        }
        let edge = self.edge;
        if edge.is_missing() {
            return Err(Pause::MissingEdge);
        }
        self.follow();
        if edge.earns() {
            self.earn(table);
        }
        if !edge.keeps_the_event() {
            self.event = table.event_at(self.node);
        }
        let tickets = table.tickets(self.event);
        let outcome = match self.sampler.ticket_in_hand(tickets.batch.total) {
            Some(ticket) => tickets.outcomes[ticket].into(),
            None => self.sample(table, budget)?,
        };
        (self.slot, self.is_even) = (slot(self.node, outcome), tickets.is_even);
        Ok(())
    }

    #[inline(always)]
    fn follow(&mut self) {
        (self.node, self.turns) = (self.edge.node(), self.turns + self.edge.turns());
        self.sampler.count_step(self.edge.counts_towards_limit());
    }

    /// Each game comes here at its end and whenever its tickets run out. That is soon enough to heed the limit on
    /// moves, since it does not matter where a game is cut off.
    #[inline(always)]
    fn sample(&mut self, table: &Table, budget: &Budget) -> Result<usize, Pause> {
        self.sampler.begin_step(false).map_err(Pause::Halted)?;
        let tickets = table.tickets(self.event);
        if tickets.batch.total > 0 {
            let ticket = self.sampler.ticket_of_a_new_word(&tickets.batch).map_err(Pause::Halted)?;
            return Ok(tickets.outcomes[ticket].into());
        }
        match table.event(self.event) {
            Event::End(ending) => Err(Pause::Ended(*ending)),
            event => event.sample(&mut self.sampler, budget).map_err(Pause::Halted),
        }
    }

    #[inline(never)]
    fn earn(&mut self, table: &Table) {
        for (tally, amount) in table.earned(self.edge) {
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
    /// For the games that leave the table. It keeps dice ready, which no lane need do as well.
    plain: GameSampler<'a>,
    /// For running the model, which may be too slow to wait for the heartbeat of any one lane.
    heartbeat: Heartbeat<'a>,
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
) -> Result<Vec<u64>, FailedGame> {
    let (mut opening, budget) = (None, worker.budget());
    playout.with_model(&mut |model, _| {
        if let (state, None) = model.start() {
            opening = Some((!model.is_before_setup(&state), state));
        }
    });
    let begun =
        opening.map(|(begins_turn, state)| Table::new(playout, &state, begins_turn, allowance.bytes, budget));
    let Some(Ok(table)) = begun else { return Ok(vec![]) };
    let plain = GameSampler::new(worker.heartbeat(), worker.setup().limit);
    let (heartbeat, allowed_loss) = (worker.heartbeat(), allowance.loss);
    let mut walk =
        Walk { playout, worker, table, plain, heartbeat, allowed_loss, round: 0, games: 0, wasted: 0.0 };
    let mut lanes: Vec<Lane> = (0..LANES).map_while(|_| walk.new_lane()).collect();
    _ = walk.run(&mut lanes, budget);
    // These states have been seen before, so only the budget can fail.
    walk.count_revisits().map_err(|halt| FailedGame::new(0, halt.into_error()))?;
    let mut unplayed: Vec<u64> = lanes.iter().map(|lane| lane.game).collect();
    unplayed.sort_unstable();
    Ok(unplayed)
}

impl<'a> Walk<'_, 'a> {
    /// The games that stay in `lanes` have not been counted.
    fn run(&mut self, lanes: &mut Vec<Lane>, budget: &Budget) -> Result<(), GiveWay> {
        let mut next = lanes.len();
        while !lanes.is_empty() {
            let (at, pause) = advance(lanes, next, &mut self.round, &self.table, budget);
            next = at + 1;
            if self.resume(&lanes[at], pause)? && !self.begin_game(&mut lanes[at]) {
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
        let mut lane = Lane {
            sampler,
            node: 0,
            event: 0,
            slot: START,
            edge: Edge::default(),
            is_even: false,
            turns: 0,
            game: 0,
            began: 0,
        };
        self.begin_game(&mut lane).then_some(lane)
    }

    /// Says whether there was one left.
    fn begin_game(&mut self, lane: &mut Lane) -> bool {
        let Some(game) = self.worker.next_game() else { return false };
        lane.sampler.begin_game(game, self.worker.stream(game));
        (lane.slot, lane.turns, lane.game, lane.began) = (START, 0, game, self.round);
        self.games += 1;
        true
    }

    /// Says whether the game is over, and has been counted.
    fn resume(&mut self, lane: &Lane, pause: Pause) -> Result<bool, GiveWay> {
        match pause {
            // The model is not run beyond the limit, where it might solve the game for a choice that is never made.
            Pause::MissingEdge if lane.sampler.has_no_move_left() => self.play_plainly(lane)?,
            Pause::MissingEdge => {
                self.wasted += COST_OF_FILLING;
                self.heartbeat.beat(2).map_err(|_| GiveWay)?;
                match self.table.fill(self.playout, lane.node, lane.slot) {
                    Ok(()) => return Ok(false),
                    Err(Refusal::Edge) => self.play_plainly(lane)?,
                    Err(Refusal::Model) => return Err(GiveWay),
                }
            }
            Pause::Ended(ending) => self.finish(lane, ending).map_err(|_| GiveWay)?,
            Pause::Halted(Halt::CutOff) => self.worker.counts.unfinished += 1,
            Pause::Halted(Halt::Error(_)) => return Err(GiveWay),
        }
        Ok(true)
    }

    /// Without earnings, the parts of a final state are the same at each visit, so all but the first are counted later.
    fn finish(&mut self, Lane { sampler, node, turns, .. }: &Lane, ending: Ending) -> Result<(), Halt> {
        let is_plain = sampler.earned.is_nothing();
        let visits = Some(*self.table.visits(*node)).filter(|visits| is_plain && *visits < u32::MAX);
        if visits.is_none_or(|visits| visits == 0) {
            self.count_parts(*node, &sampler.earned, 1)?;
        }
        *self.table.visits(*node) += u32::from(visits.is_some());
        self.worker.counts.finished(ending, sampler.rolls(), *turns);
        self.worker.counts.earned(&sampler.earned);
        Ok(())
    }

    fn count_revisits(&mut self) -> Result<(), Halt> {
        self.table.ends().into_iter().try_for_each(|end| match *self.table.visits(end) {
            visits @ 2.. => self.count_parts(end, &Earnings::default(), (visits - 1).into()),
            _ => Ok(()),
        })
    }

    fn count_parts(&mut self, end: Node, earned: &Earnings, games: u64) -> Result<(), Halt> {
        self.heartbeat.beat(1)?;
        self.playout.end_in(self.table.state(end), earned)?;
        playout::count_parts(self.playout, games, &mut self.worker.counts);
        Ok(())
    }

    fn play_plainly(&mut self, lane: &Lane) -> Result<(), GiveWay> {
        self.wasted += (self.round - lane.began + 1) as f64;
        playout::play_one(self.playout, lane.game, &mut self.plain, self.worker).map_err(|_| GiveWay)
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
        // In a loop of their own, all these loads can miss the cache at once.
        for lane in &mut *lanes {
            lane.edge = table.edge(lane.slot);
        }
        (first, *round) = (0, *round + 1);
    }
}
