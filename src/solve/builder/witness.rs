//! Finds a witness: actions and rolls that lead to a state, such as one in which the model fails.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::outcomes::OutcomeEnumerator;
use super::state_table::StateTable;
use crate::budget::Budget;
use crate::limits;
use crate::phase;
use crate::solve::chain::{Amount, Earnings};
use crate::solve::urn::index_at;
use crate::solve::{
    Action, Actions, Copies, Die, Error, Growth, Halt, Limit, MOVER, Model, Multinomial, Next, Sampler, Urn,
};

/// The search is breadth first for this many steps tried, which gives a shortest witness. It then heads for
/// the goal by the nearest states, and gives up after five times as many.
pub(crate) const THOROUGH: usize = 1_000_000;

/// A loop may have no end, so the ways of an action are tried with ever more laps, while a round of them has taken
/// no more than this many laps in all.
const MOST_LAPS: usize = 20_000;

pub(crate) struct WitnessStep<R> {
    pub state: Vec<i64>,
    pub action: Action,
    pub rolled: Vec<R>,
}

/// Indices among the faces of a die, or among the different items of an urn.
pub(crate) enum Rolled<'a> {
    One(usize),
    Several(&'a [usize]),
}

/// Enumerates the outcomes of an action, and keeps the rolls of the present one as `describe` gives them.
pub(crate) struct WitnessSearch<'a, R> {
    model: &'a dyn Model,
    describe: fn(&dyn Any, Rolled) -> R,
    outcomes: OutcomeEnumerator,
    rolled: Vec<R>,
    /// How many more laps with rolls in them the present way may take. `None` once it has been cut off.
    laps_left: Option<usize>,
    /// How many laps the ways of an action may take in the first round.
    first_laps: usize,
    /// How many rolls it had at its latest lap.
    rolls_at_lap: usize,
}

impl<'a, R> WitnessSearch<'a, R> {
    pub fn new(model: &'a dyn Model, describe: fn(&dyn Any, Rolled) -> R) -> Self {
        Self {
            model,
            describe,
            outcomes: OutcomeEnumerator::new(),
            rolled: vec![],
            laps_left: None,
            rolls_at_lap: 0,
            first_laps: 1,
        }
    }

    /// A short witness from the start to `goal`, if one is found soon.
    pub fn path_to(&mut self, goal: &[i64], budget: &Budget) -> Option<Vec<WitnessStep<R>>> {
        let mut state = self.model.start().0;
        let (mut states, mut came_from) = (StateTable::new(goal.len()), vec![(0, 0)]);
        states.insert(&state, budget).ok()?;
        let distance = |state: &[i64]| {
            state.iter().zip(goal).fold(0u64, |sum, (a, b)| sum.saturating_add(a.abs_diff(*b)))
        };
        let (mut nearest, mut next_in_order, mut tried) = (BinaryHeap::new(), 0, 0);
        let number = loop {
            if let Some(number) = states.find(goal) {
                break number;
            }
            let number = match tried {
                ..THOROUGH => Some(next_in_order).filter(|number| *number < states.len())?,
                _ if tried > 5 * THOROUGH => return None,
                _ => std::iter::from_fn(|| nearest.pop())
                    .map(|Reverse((_, number))| number)
                    .find(|number| *number >= next_in_order)?,
            };
            next_in_order += usize::from(tried < THOROUGH);
            budget.check_at(number).ok()?;
            states.read(number, &mut state);
            let mut enabled = Actions::new();
            // The model may fail in other states too.
            let _ = self.model.actions(&state, &mut enabled);
            for action in enabled {
                self.first_outcome(&state, action, |after, outcome| {
                    tried += 1;
                    if goes_on(outcome) && states.insert(after, budget) == Ok(came_from.len()) {
                        nearest.push(Reverse((distance(after), came_from.len())));
                        came_from.push((number, action));
                    }
                    tried > 5 * THOROUGH
                });
            }
        };
        self.retrace(number, &states, &came_from)
    }

    /// A shortest witness whose last step `is_wanted`, which is given the seat that has acted, its action and the
    /// state after it. The search goes round the failures of the model, and gives the first if it finds nothing else.
    pub fn shortest(
        mut self,
        most_tries: usize,
        budget: &Budget,
        mut is_wanted: impl FnMut(usize, Action, &[i64]) -> Result<bool, Error>,
    ) -> Result<Option<Vec<WitnessStep<R>>>, Error> {
        let is_last = |way: Way| way.after.map_or(Ok(false), |after| is_wanted(way.seat, way.action, after));
        let Found { states, came_from, number, action, after } =
            match search(self.model, most_tries, budget, is_last)? {
                Searched::Found(found) => *found,
                Searched::Everything { first_failure } => return first_failure.map_or(Ok(None), Err),
            };
        let mut state = vec![0; states.width()];
        states.read(number, &mut state);
        // Every way up to these has been seen to end, so no loop needs cutting off. Only being stopped can keep one
        // from being taken again.
        self.first_laps = usize::MAX;
        let rolled = self.first_outcome(&state, action, |same, outcome| outcome.is_ok() && same == after);
        let way = self.retrace(number, &states, &came_from).zip(rolled);
        budget.check()?;
        Ok(way.map(|(way, rolled)| way.into_iter().chain([WitnessStep { state, action, rolled }]).collect()))
    }

    /// The witness to the state with this `number`, given from where and by which action each was first reached.
    fn retrace(
        &mut self,
        mut number: usize,
        states: &StateTable,
        came_from: &[(usize, Action)],
    ) -> Option<Vec<WitnessStep<R>>> {
        let (mut witness, mut state) = (vec![], vec![0; states.width()]);
        states.read(number, &mut state);
        while number != 0 {
            let (target, action) = (state.clone(), came_from[number].1);
            number = came_from[number].0;
            states.read(number, &mut state);
            let rolled =
                self.first_outcome(&state, action, |after, outcome| goes_on(outcome) && after == target)?;
            witness.push(WitnessStep { state: state.clone(), action, rolled });
        }
        witness.reverse();
        Some(witness)
    }

    /// `action`, with the first rolls on which it fails with an error that `is_wanted`.
    pub fn failing_step(
        &mut self,
        state: &[i64],
        action: Action,
        is_wanted: impl Fn(&Error) -> bool,
    ) -> WitnessStep<R> {
        let mut tried = 0;
        let rolled = self.first_outcome(state, action, |_, outcome| {
            tried += 1;
            matches!(outcome, Err(Halt::Error(error)) if is_wanted(error)) || tried > THOROUGH
        });
        WitnessStep {
            state: state.into(),
            action,
            rolled: rolled.filter(|_| tried <= THOROUGH).unwrap_or_default(),
        }
    }

    /// The rolls of the first outcome of `action` that is `wanted`.
    fn first_outcome(
        &mut self,
        state: &[i64],
        action: Action,
        mut wanted: impl FnMut(&[i64], &Result<Next, Halt>) -> bool,
    ) -> Option<Vec<R>> {
        let (model, mut after) = (self.model, state.to_vec());
        let (mut allowed, mut laps, mut is_cut_short) = (self.first_laps, 0, false);
        loop {
            self.rolled.clear();
            (self.laps_left, self.rolls_at_lap) = (Some(allowed), 0);
            after.copy_from_slice(state);
            let outcome = model.step(&mut after, action, self);
            if wanted(&after, &outcome) {
                self.outcomes.rewind();
                return Some(std::mem::take(&mut self.rolled));
            }
            laps += allowed - self.laps_left.unwrap_or(0);
            is_cut_short |= self.laps_left.is_none();
            if !self.outcomes.advance() {
                if !is_cut_short || laps > MOST_LAPS {
                    return None;
                }
                (allowed, laps, is_cut_short) = (allowed + 1 + allowed / 4, 0, false);
            }
        }
    }
}

/// One way that an action can go.
pub(in crate::solve) struct Way<'a> {
    pub seat: usize,
    pub action: Action,
    /// `None` if the model fails on this way.
    pub after: Option<&'a [i64]>,
    /// Up to the failure, if there is one.
    pub earned: &'a Earnings,
}

pub(in crate::solve) enum Searched {
    Found(Box<Found>),
    /// No way is wanted.
    Everything {
        first_failure: Option<Error>,
    },
}

/// The wanted way leads from the state with this `number`, by `action`, to `after`.
pub(in crate::solve) struct Found {
    states: StateTable,
    /// From where and by which action each state was first reached.
    came_from: Vec<(usize, Action)>,
    number: usize,
    action: Action,
    after: Vec<i64>,
}

/// Tries every way of every action, breadth first, until one `is_wanted`. It goes round the failures of the model,
/// but not round a loop whose ways cannot all be listed, since what it then found might not be the nearest.
pub(in crate::solve) fn search(
    model: &dyn Model,
    most_tries: usize,
    budget: &Budget,
    mut is_wanted: impl FnMut(Way) -> Result<bool, Error>,
) -> Result<Searched, Error> {
    let (mut state, None) = model.start() else { return Ok(Searched::Everything { first_failure: None }) };
    let (mut states, mut came_from) = (StateTable::new(state.len()), vec![(0, 0)]);
    states.insert(&state, budget)?;
    let (mut outcomes, mut after, mut first_failure) = (OutcomeEnumerator::new(), state.clone(), None);
    let mut note = |error: Error| match error {
        Error::Model(_) => {
            budget.check().map(|()| _ = first_failure.get_or_insert(error)).map_err(Error::from)
        }
        other => Err(other),
    };
    let blame = |stop, states: &StateTable| Error::from(stop).blame(|| Growth::States(states.ranges()));
    let (mut number, mut tried) = (0, 0usize);
    while number < states.len() {
        states.read(number, &mut state);
        let mut enabled = Actions::new();
        model.actions(&state, &mut enabled).or_else(&mut note)?;
        for action in enabled {
            for ways in 0.. {
                tried += 1;
                if tried > most_tries || ways > limits::SIZE {
                    return Err(Limit::Outcomes.into());
                }
                if tried.is_multiple_of(4096) {
                    budget
                        .progress(phase::BUILDING, states.len() as u64, None)
                        .map_err(|stop| blame(stop, &states))?;
                }
                let next =
                    outcomes.try_way(&state, &mut after, |state, dice| model.step(state, action, dice))?;
                let (seat, earned) = (state[MOVER] as usize, outcomes.earned());
                if is_wanted(Way { seat, action, after: next.is_ok().then_some(&after), earned })? {
                    return Ok(Searched::Found(Box::new(Found { states, came_from, number, action, after })));
                }
                match next {
                    Ok(Next::Over(_)) => {}
                    Ok(_) => {
                        let known =
                            budget.grow(&mut came_from, 1).and_then(|()| states.insert(&after, budget));
                        if known.map_err(|stop| blame(stop, &states))? == came_from.len() {
                            came_from.push((number, action));
                        }
                    }
                    Err(error) => note(error)?,
                }
                if !outcomes.advance() {
                    break;
                }
            }
        }
        number += 1;
    }
    Ok(Searched::Everything { first_failure })
}

fn goes_on(outcome: &Result<Next, Halt>) -> bool {
    matches!(outcome, Ok(Next::SameTurn | Next::NewTurn))
}

impl<R> Sampler for WitnessSearch<'_, R> {
    fn roll(&mut self, die: Die) -> Result<usize, Halt> {
        let face = self.outcomes.roll(die)?;
        self.rolled.push((self.describe)(die.faces, Rolled::One(face)));
        Ok(face)
    }

    fn roll_several(&mut self, die: Die, several: &Multinomial, budget: &Budget) -> Result<Vec<usize>, Halt> {
        let faces = self.outcomes.roll_several(die, several, budget)?;
        self.rolled.push((self.describe)(die.faces, Rolled::Several(&faces)));
        Ok(faces)
    }

    fn draw(&mut self, urn: &dyn Urn) -> Result<usize, Halt> {
        let rank = self.outcomes.draw(urn)?;
        self.rolled.push((self.describe)(&*urn.items(), Rolled::One(index_at(&urn.copies(), rank))));
        Ok(rank)
    }

    fn draw_several(&mut self, urn: &dyn Urn, count: usize, budget: &Budget) -> Result<Copies, Halt> {
        let taken = self.outcomes.draw_several(urn, count, budget)?;
        let each = taken.iter().enumerate().flat_map(|(index, taken)| (0..*taken).map(move |_| index));
        self.rolled.push((self.describe)(&*urn.items(), Rolled::Several(&Vec::from_iter(each))));
        Ok(taken)
    }

    fn pick(&mut self, count: usize) -> Result<usize, Halt> {
        self.outcomes.pick(count)
    }

    fn earn(&mut self, tally: usize, amount: &Amount) -> Result<(), Halt> {
        self.outcomes.earn(tally, amount)
    }

    fn lap(&mut self) -> Result<(), Halt> {
        let has_rolled = std::mem::replace(&mut self.rolls_at_lap, self.rolled.len()) < self.rolled.len();
        self.laps_left = self.laps_left.and_then(|left| left.checked_sub(has_rolled.into()));
        self.laps_left.map(drop).ok_or(Halt::CutOff)
    }
}
