//! The nodes and edges of an automaton, which are filled in by running the model.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::event::{Event, Probe, Tickets, WIDEST};
use crate::budget::Budget;
use crate::solve::builder::StateTable;
use crate::solve::chain::Amount;
use crate::solve::simulate::Playout;
use crate::solve::{Ending, Halt, Next};

/// A node is this many bits, which say where it begins in the table.
const NODE_BITS: u32 = 21;
pub(super) const MOST_BYTES: usize = size_of::<u32>() << NODE_BITS;

/// The words of a node before its edges. The first has the number of its event, and above that 1 more than the
/// outcome that leads to it from its parent. The second is that parent or, for the root of a state, its number.
const HEADER: usize = 2;
const EVENT_BITS: u32 = 31 - WIDEST.ilog2();

/// Each event of a step takes the model through the earlier ones again, so a step may have only so many.
const DEEPEST: usize = 32;

/// A state, with the outcomes so far in the step from it.
pub(super) type Node = u32;

/// Where an edge lies in the table.
pub(super) type Slot = u32;

/// That of the edge by which a game comes to its first state.
pub(super) const START: Slot = 0;

#[inline]
pub(super) fn slot(node: Node, outcome: usize) -> Slot {
    node + (HEADER + outcome) as u32
}

/// The node that it leads to, and above that what is counted on the way. Only one that ends a step counts anything.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge(u32);

impl Edge {
    const MOVE: u32 = NODE_BITS;
    const TURN: u32 = NODE_BITS + 1;
    const SAME_EVENT: u32 = NODE_BITS + 2;
    const EARNINGS: u32 = NODE_BITS + 3;

    #[inline]
    pub fn is_missing(self) -> bool {
        self.0 == 0
    }

    /// Whether its two ends have one event, which spares a look at the second.
    #[inline]
    pub fn keeps_the_event(self) -> bool {
        self.0 >> Self::SAME_EVENT & 1 == 1
    }

    /// Whether it is there, keeps the event and earns nothing.
    #[inline]
    pub fn is_ordinary(self) -> bool {
        self.0 >> Self::SAME_EVENT == 1
    }

    #[inline]
    pub fn node(self) -> Node {
        self.0 % (1 << NODE_BITS)
    }

    #[inline]
    pub fn counts_towards_limit(self) -> bool {
        self.0 >> Self::MOVE & 1 == 1
    }

    #[inline]
    pub fn earns(self) -> bool {
        self.0 >> Self::EARNINGS != 0
    }

    #[inline]
    pub fn turns(self) -> u64 {
        (self.0 >> Self::TURN & 1).into()
    }
}

/// Why an edge is not filled in.
pub(super) enum Refusal {
    /// There is no room, or no node can stand for what comes next. Other games may yet keep to the table.
    Edge,
    /// The model has failed, or its states mean something else in each game.
    Model,
}

/// How far a step has come with the outcomes that it was given.
enum Probed {
    Waits(Event),
    Done { next: Next, is_setup: bool, counts: bool, earned: Vec<(usize, Amount)> },
}

pub(super) struct Table<'a> {
    /// After `START`, one node after another. None begins at 0, so that is a missing edge.
    words: Vec<u32>,
    events: IndexSet<Event, FixedState>,
    tickets: Vec<Tickets>,
    /// What a step adds to the tallies. An edge has 1 more than the number of these, or 0.
    earnings: IndexSet<Vec<(usize, Amount)>, FixedState>,
    /// Each is followed by 0 if play goes on, and else by 1 more than the number of the event that ends it.
    states: StateTable,
    roots: Vec<Node>,
    /// A row of `states`.
    row: Vec<i64>,
    /// What `events` and `earnings` take, and what all together may.
    listed_bytes: usize,
    most_bytes: usize,
    budget: &'a Budget,
}

impl<'a> Table<'a> {
    /// A game `begins_turn` at its `start` unless it has a setup.
    pub fn new(
        playout: &mut dyn Playout,
        start: &[i64],
        begins_turn: bool,
        most_bytes: usize,
        budget: &'a Budget,
    ) -> Result<Self, Refusal> {
        let (events, tickets, earnings, roots, listed_bytes) = Default::default();
        let (states, row) = (StateTable::new(start.len() + 1), [start, &[0]].concat());
        let mut table = Self {
            words: vec![0],
            events,
            tickets,
            earnings,
            states,
            roots,
            row,
            listed_bytes,
            most_bytes,
            budget,
        };
        table.words[START as usize] = u32::from(begins_turn) << Edge::TURN | table.root(playout, None)?;
        Ok(table)
    }

    #[inline]
    pub fn event_at(&self, node: Node) -> usize {
        self.words[node as usize] as usize % (1 << EVENT_BITS)
    }

    #[inline]
    pub fn event(&self, number: usize) -> &Event {
        &self.events[number]
    }

    #[inline]
    pub fn tickets(&self, event: usize) -> &Tickets {
        &self.tickets[event]
    }

    #[inline]
    pub fn edge(&self, slot: Slot) -> Edge {
        Edge(self.words[slot as usize])
    }

    /// A node that ends a game has a counter in place of edges.
    #[inline]
    pub fn visits(&mut self, end: Node) -> &mut u32 {
        &mut self.words[end as usize + HEADER]
    }

    /// The nodes that end a game.
    pub fn ends(&self) -> Vec<Node> {
        let is_an_end = |root: &Node| *root != 0 && matches!(self.event(self.event_at(*root)), Event::End(_));
        self.roots.iter().copied().filter(is_an_end).collect()
    }

    /// What an edge that `earns` adds to which tallies.
    pub fn earned(&self, edge: Edge) -> &[(usize, Amount)] {
        &self.earnings[(edge.0 >> Edge::EARNINGS) as usize - 1]
    }

    /// That of a `root`.
    pub fn state(&mut self, root: Node) -> &[i64] {
        self.states.read(self.words[root as usize + 1] as usize, &mut self.row);
        &self.row[..self.row.len() - 1]
    }

    /// Finds out where the edge in a `slot` of `node` leads, unless another lane has just done so.
    pub fn fill(&mut self, playout: &mut dyn Playout, node: Node, slot: Slot) -> Result<(), Refusal> {
        if !self.edge(slot).is_missing() {
            return Ok(());
        }
        let outcome = (slot - node) as usize - HEADER;
        let (mut outcomes, mut root) = (SmallVec::<[usize; DEEPEST]>::from_slice(&[outcome]), node);
        while let Some(earlier) = (self.words[root as usize] >> EVENT_BITS).checked_sub(1) {
            outcomes.push(earlier as usize);
            root = self.words[root as usize + 1];
        }
        outcomes.reverse();
        self.state(root);
        let edge = match self.probe(playout, &outcomes)? {
            Probed::Waits(_) if outcomes.len() == DEEPEST => return Err(Refusal::Edge),
            Probed::Waits(event) => self.add_node(event, outcome as u32 + 1, node)?,
            Probed::Done { next, is_setup, counts, earned } => {
                let ending = if let Next::Over(ending) = next { Some(ending) } else { None };
                // The first turn begins after the setup.
                let begins_turn = next == Next::NewTurn || is_setup && ending.is_none();
                self.number_earnings(earned)? << Edge::EARNINGS
                    | u32::from(begins_turn) << Edge::TURN
                    | u32::from(counts) << Edge::MOVE
                    | self.root(playout, ending)?
            }
        };
        let keeps_the_event = self.event_at(Edge(edge).node()) == self.event_at(node);
        self.words[slot as usize] = edge | u32::from(keeps_the_event) << Edge::SAME_EVENT;
        Ok(())
    }

    /// Takes a step from the state in `row`, as far as the `outcomes` go. One that is done leaves its result there.
    fn probe(&mut self, playout: &mut dyn Playout, outcomes: &[usize]) -> Result<Probed, Refusal> {
        let (_, state) = self.row.split_last_mut().expect("a row has an ending");
        let (mut probe, mut step) = (Probe::new(outcomes), Err(Halt::CutOff));
        let (mut is_setup, mut counts) = (false, false);
        let lasts = playout.with_model(&mut |model, policy| {
            is_setup = model.is_before_setup(state);
            step = policy.choose(model, state, &mut probe).and_then(|action| {
                let action = action.expect("a simulation knows best play");
                counts = !is_setup && model.counts_towards_limit(action);
                model.step(state, action, &mut probe)
            });
        });
        match step {
            Ok(next) if lasts => Ok(Probed::Done { next, is_setup, counts, earned: probe.earned }),
            Err(Halt::CutOff) => probe.next.map(Probed::Waits).ok_or(Refusal::Edge),
            _ => Err(Refusal::Model),
        }
    }

    /// That of the state in `row`, in which the game may have an `ending`.
    fn root(&mut self, playout: &mut dyn Playout, ending: Option<Ending>) -> Result<Node, Refusal> {
        let last = self.row.len() - 1;
        self.row[last] = match ending {
            Some(ending) => i64::from(self.number_event(Event::End(ending))?) + 1,
            None => 0,
        };
        if let Some(number) = self.states.find(&self.row) {
            return Some(self.roots[number]).filter(|root| *root != 0).ok_or(Refusal::Edge);
        }
        self.check_room(0)?;
        let number = self.states.insert(&self.row, self.budget).map_err(|_| Refusal::Model)?;
        self.roots.push(0);
        let event = match ending {
            Some(ending) => Event::End(ending),
            None => match self.probe(playout, &[])? {
                Probed::Waits(event) => event,
                Probed::Done { .. } => Event::Certain,
            },
        };
        self.roots[number] = self.add_node(event, 0, number as u32)?;
        Ok(self.roots[number])
    }

    fn add_node(&mut self, event: Event, way_in: u32, origin: u32) -> Result<Node, Refusal> {
        let (node, length) = (self.words.len(), HEADER + event.outcomes());
        self.check_room(length * size_of::<u32>())?;
        let event = self.number_event(event)?;
        self.words.extend([way_in << EVENT_BITS | event, origin]);
        self.words.resize(node + length, 0);
        Ok(node as Node)
    }

    fn number_event(&mut self, event: Event) -> Result<u32, Refusal> {
        const BYTES: usize = 2 * size_of::<(Event, Tickets)>();
        const _: () = assert!(MOST_BYTES / BYTES < 1 << EVENT_BITS);
        if let Some(known) = self.events.get_index_of(&event) {
            return Ok(known as u32);
        }
        let tickets = event.tickets();
        self.list(BYTES + event.heap_bytes() + size_of_val(&*tickets.outcomes))?;
        self.tickets.push(tickets);
        Ok(self.events.insert_full(event).0 as u32)
    }

    fn number_earnings(&mut self, earned: Vec<(usize, Amount)>) -> Result<u32, Refusal> {
        if earned.is_empty() {
            return Ok(0);
        }
        if let Some(known) = self.earnings.get_index_of(&earned) {
            return Ok(known as u32 + 1);
        }
        if self.earnings.len() as u32 == u32::MAX >> Edge::EARNINGS {
            return Err(Refusal::Edge);
        }
        self.list(4 * size_of_val(&earned[..]))?;
        Ok(self.earnings.insert_full(earned).0 as u32 + 1)
    }

    fn list(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.check_room(bytes).map(|()| self.listed_bytes += bytes)
    }

    fn check_room(&self, more: usize) -> Result<(), Refusal> {
        let bytes = size_of_val(&self.words[..]) + size_of_val(&self.roots[..]) + self.states.bytes();
        if bytes + self.listed_bytes + more < self.most_bytes { Ok(()) } else { Err(Refusal::Edge) }
    }
}
