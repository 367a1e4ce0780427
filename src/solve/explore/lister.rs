//! Numbers positions and ends as moves come to them, and collects the edges of those moves.

use super::paths::Paths;
use super::positions::Positions;
use crate::budget::{Budget, Stop};
use crate::limits;
use crate::solve::chain::{Edge, Target};
use crate::solve::{Ending, Halt, Layout, MOVER, Next, SIMULATE_INSTEAD};
use crate::value::{Fault, FaultKind};

/// The least that a position costs to list and to solve.
const BYTES_PER_POSITION: f64 = 100.0;

/// A move with fewer ways than this is over before it would pay to look ahead.
const MANY_WAYS: usize = 1 << 16;

pub(crate) struct Lister {
    pub positions: Positions,
    pub paths: Paths,
    pub edges: Vec<Edge>,
    /// What each end means; the first is `None`, for endless play.
    pub endings: Vec<Option<Ending>>,
    /// If each final position is an end of its own: those, with a number for the result in place of the mover.
    pub finals: Option<Positions>,
    after: Vec<i64>,
    work: u64,
    /// Where the edges of the latest move begin.
    first_of_move: usize,
}

impl Lister {
    /// Refuses at once a game that is known to have more positions than fit.
    pub fn new(
        start: &[i64],
        layout: &dyn Layout,
        remember_ends: bool,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        let least_positions = layout.least_positions();
        budget.reserve((least_positions * BYTES_PER_POSITION) as usize)?;
        check_count(least_positions as usize)?;
        let width = layout.width().min(start.len());
        let (positions, paths, finals) =
            (Positions::new(width), Paths::new(), remember_ends.then(|| Positions::new(width)));
        Ok(Self {
            positions,
            paths,
            edges: vec![],
            endings: vec![None],
            finals,
            after: start.into(),
            work: 0,
            first_of_move: 0,
        })
    }

    /// Adds the one edge of a game that is over before it starts.
    pub fn add_ending(&mut self, ending: Ending, budget: &Budget) -> Result<(), Fault> {
        let edge = Edge { to: self.end(ending, budget)?, transition: self.paths.transition(false) };
        self.edges.push(edge);
        Ok(())
    }

    /// Adds an edge for each way that a move can go. `make` makes it, and simplifies the position after it.
    #[inline]
    pub fn add_move(
        &mut self,
        position: &[i64],
        budget: &Budget,
        mut make: impl FnMut(&mut [i64], &mut Paths) -> Result<Next, Halt>,
    ) -> Result<(), Fault> {
        let (first, width) = (self.edges.len(), self.positions.width());
        let mut has_looked_ahead = false;
        self.first_of_move = first;
        loop {
            self.work += 1;
            if self.work.is_multiple_of(4096) {
                budget.progress("listing positions", self.positions.len() as u64, None)?;
                let ways = self.edges.len() - first;
                let is_due = ways > MANY_WAYS && self.paths.breadth() > limits::SIZE && !has_looked_ahead;
                has_looked_ahead |= is_due;
                if ways > limits::SIZE || is_due && self.is_sure_to_be_too_many(position, budget, &mut make) {
                    return Err(too_many_paths());
                }
            }
            copy_position(&mut self.after, &position[..width]);
            let next = make(&mut self.after, &mut self.paths)?;
            let to = match next {
                Next::Over(ending) => self.end(ending, budget)?,
                _ => Target::to_state(self.positions.insert(&self.after, budget)?),
            };
            budget.grow(&mut self.edges, 1)?;
            self.edges.push(Edge { to, transition: self.paths.transition(next != Next::SameTurn) });
            if !self.paths.advance() {
                self.merge_alike(first);
                return check_count(self.edges.len());
            }
        }
    }

    /// An error only ends the look ahead, since the listing will come to it too.
    #[cold]
    fn is_sure_to_be_too_many(
        &mut self,
        position: &[i64],
        budget: &Budget,
        make: &mut impl FnMut(&mut [i64], &mut Paths) -> Result<Next, Halt>,
    ) -> bool {
        let (after, position) = (&mut self.after, &position[..self.positions.width()]);
        let mut taken = 0;
        // The fewer beginnings, the sooner a move of many rolls is known to be too much.
        [1 << 16, 1 << 20, limits::SIZE].into_iter().any(|beginnings| {
            self.paths.has_more_than(limits::SIZE, beginnings, |paths| {
                copy_position(after, position);
                taken += 1;
                budget.check_at(taken).is_ok() && make(after, paths).is_ok()
            })
        })
    }

    /// The end for `ending` in the position that the last move has left.
    fn end(&mut self, ending: Ending, budget: &Budget) -> Result<Target, Fault> {
        let end = match &mut self.finals {
            None => {
                self.endings.iter().position(|known| *known == Some(ending)).unwrap_or(self.endings.len())
            }
            Some(finals) => {
                self.after[MOVER] = match ending {
                    Ending::Won(seat) => seat as i64,
                    Ending::Everyone => -1,
                    Ending::Nobody => -2,
                };
                finals.insert(&self.after, budget)? + 1
            }
        };
        self.endings.extend((end == self.endings.len()).then_some(Some(ending)));
        Ok(Target::to_end(end))
    }

    /// Reads the position of a remembered `end`, seen from the first seat.
    pub fn read_end(&self, end: usize, position: &mut [i64]) {
        self.finals.as_ref().expect("the ends are remembered").read(end - 1, position);
        position[MOVER] = 0;
    }

    /// If `fault` is that of running out of memory or time, says what has grown: one move, or the positions.
    #[cold]
    pub fn if_outgrown(&self, fault: Fault, layout: &dyn Layout) -> Fault {
        match fault.0.kind {
            FaultKind::Stopped(Stop::Memory(_) | Stop::Time(_)) if fault.0.help.is_none() => {
                match self.edges.len().saturating_sub(self.first_of_move) {
                    ways if ways > MANY_WAYS.max(self.edges.len() / 2) => {
                        fault.with_help(format!("one move can go in over {ways} ways, so {FEWER_DICE}"))
                    }
                    _ => layout.outgrown(fault, &self.positions.spreads()),
                }
            }
            _ => fault,
        }
    }

    /// Among the edges from `first` on, makes one of those that lead to the same place and count alike.
    fn merge_alike(&mut self, first: usize) {
        let (edges, transitions) = (&mut self.edges, &mut self.paths.transitions);
        edges[first..].sort_unstable_by_key(|edge| (edge.to, edge.transition));
        let (mut kept, mut index) = (first, first);
        while let Some(&Edge { to, transition }) = edges.get(index) {
            let same =
                edges[index..].iter().take_while(|edge| (edge.to, edge.transition) == (to, transition));
            let count = same.count();
            index += count;
            let transition = transitions.repeated(transition, count);
            let last = edges[first..kept].last().filter(|last| last.to == to);
            match last.and_then(|last| transitions.merged(last.transition, transition)) {
                Some(sum) => edges[kept - 1].transition = sum,
                None => {
                    edges[kept] = Edge { to, transition };
                    kept += 1;
                }
            }
        }
        edges.truncate(kept);
    }
}

const FEWER_DICE: &str = "roll fewer dice in it, or split it into two moves joined by `again`";

fn too_many_paths() -> Fault {
    let help = format!(
        "{FEWER_DICE}. Like dice that are rolled one by one have fewer ways together, with `count:`. \
         Otherwise {SIMULATE_INSTEAD}"
    );
    Fault::too_many("ways for one move to go", &help)
}

#[inline]
fn check_count(count: usize) -> Result<(), Fault> {
    if count < Target::MOST {
        return Ok(());
    }
    let fault = Fault::new(FaultKind::Size, "this game has billions of positions, too many to solve");
    Err(fault.with_help(SIMULATE_INSTEAD))
}

/// Copies `from` to the start of `to`. Positions are short and were just written word by word, which makes
/// the wide loads of `memcpy` wait.
#[inline]
fn copy_position(to: &mut [i64], from: &[i64]) {
    if from.len() > 16 {
        return to[..from.len()].copy_from_slice(from);
    }
    for (to, from) in to.iter_mut().zip(from) {
        *to = *from;
        std::hint::black_box(());
    }
}
