//! What a simulated game asks of its sampler next, and the probe that finds it out.

use std::hash::{Hash, Hasher};

use crate::budget::Budget;
use crate::number::{Number, Weights};
use crate::solve::chain::Amount;
use crate::solve::simulate::{Batch, GameSampler};
use crate::solve::{Copies, Die, Ending, Halt, Multinomial, Sampler, Urn};

/// The most outcomes that an event may have.
pub(super) const WIDEST: usize = 1 << 12;

/// Sums of fractions with no larger denominators stay short. So adding up a tally cannot fail, and it is safe to put
/// that off to the end of a step.
const LARGEST_DENOMINATOR: u16 = 10_000;

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Event {
    Roll(Identified),
    /// So many like dice. The outcome has their ascending faces as its digits.
    Hand(Identified, usize),
    Loaded(Box<[u32]>),
    /// One item of so many.
    Draw(usize),
    Pick(usize),
    /// A step that leaves nothing to chance.
    Certain,
    End(Ending),
}

impl Event {
    pub fn outcomes(&self) -> usize {
        match self {
            Self::Roll(die) => die.0.outcomes(),
            Self::Hand(die, count) => die.0.outcomes().saturating_pow(*count as u32),
            Self::Loaded(weights) => weights.len(),
            Self::Draw(count) | Self::Pick(count) => *count,
            Self::Certain | Self::End(_) => 1,
        }
    }

    /// About how many it keeps in use.
    pub fn heap_bytes(&self) -> usize {
        match self {
            Self::Roll(Identified(die)) | Self::Hand(Identified(die), _) => {
                die.outcomes() * (size_of::<Number>() + die.total().heap_bytes())
            }
            Self::Loaded(weights) => size_of_val(&**weights),
            _ => 0,
        }
    }

    pub fn tickets(&self) -> Tickets {
        let listed = |die| {
            let batch = Batch::of(die)?;
            let outcomes = batch.outcomes(die)?.into_iter().map(|outcome| outcome as u16).collect();
            Some(Tickets { batch, outcomes, is_even: Weights::uneven(die).is_none() })
        };
        if let Self::Roll(die) = self { listed(&die.0).unwrap_or_default() } else { Tickets::default() }
    }

    /// Asks `sampler` just what the model would.
    pub fn sample(&self, sampler: &mut GameSampler, budget: &Budget) -> Result<usize, Halt> {
        match self {
            Self::Roll(die) => sampler.roll(die.unlabelled()),
            Self::Hand(die, count) => {
                let faces = sampler.roll_several(die.unlabelled(), &Multinomial::new(*count), budget)?;
                Ok(faces.iter().rev().fold(0, |hand, face| hand * die.0.outcomes() + face))
            }
            Self::Loaded(weights) => sampler.face_by(weights),
            Self::Draw(size) => sampler.rank_among(*size),
            Self::Pick(count) => sampler.pick(*count),
            Self::Certain | Self::End(_) => Ok(0),
        }
    }
}

/// The outcome of each ticket of a small die. Any other event has none, and a total of 0.
#[derive(Default)]
pub(super) struct Tickets {
    pub batch: Batch,
    pub outcomes: Box<[u16]>,
    /// Each ticket is its own outcome.
    pub is_even: bool,
}

/// Weights that are equal only to their clones, which is quick to tell.
pub(super) struct Identified(Weights);

impl Identified {
    #[inline]
    fn unlabelled(&self) -> Die<'_> {
        Die { weights: &self.0, faces: &() }
    }
}

impl PartialEq for Identified {
    fn eq(&self, other: &Self) -> bool {
        self.0.identity() == other.0.identity()
    }
}

impl Eq for Identified {}

impl Hash for Identified {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.identity().hash(hasher);
    }
}

/// Gives some `outcomes`, and cuts the step off at the event after them.
pub(super) struct Probe<'a> {
    outcomes: std::slice::Iter<'a, usize>,
    /// `None` after a cut if no node can stand for what came next.
    pub next: Option<Event>,
    /// Each tally that was added to, with the amount.
    pub earned: Vec<(usize, Amount)>,
}

impl<'a> Probe<'a> {
    pub fn new(outcomes: &'a [usize]) -> Self {
        Self { outcomes: outcomes.iter(), next: None, earned: vec![] }
    }

    fn outcome(&mut self, event: impl FnOnce() -> Event) -> Result<usize, Halt> {
        self.outcomes.next().copied().ok_or_else(|| {
            self.next = Some(event()).filter(|event| event.outcomes() <= WIDEST);
            Halt::CutOff
        })
    }
}

impl Sampler for Probe<'_> {
    fn roll(&mut self, die: Die) -> Result<usize, Halt> {
        self.outcome(|| Event::Roll(Identified(die.weights.clone())))
    }

    fn roll_several(&mut self, die: Die, several: &Multinomial, _: &Budget) -> Result<Vec<usize>, Halt> {
        let hand = self.outcome(|| Event::Hand(Identified(die.weights.clone()), several.count))?;
        let sides = die.weights.outcomes();
        Ok((0..several.count).map(|place| hand / sides.pow(place as u32) % sides).collect())
    }

    fn roll_loaded(&mut self, weights: &[u32]) -> Result<Option<usize>, Halt> {
        self.outcome(|| Event::Loaded(weights.into())).map(Some)
    }

    fn draw(&mut self, urn: &dyn Urn) -> Result<usize, Halt> {
        self.outcome(|| Event::Draw(urn.size()))
    }

    fn draw_several(&mut self, _: &dyn Urn, _: usize, _: &Budget) -> Result<Copies, Halt> {
        Err(Halt::CutOff)
    }

    fn pick(&mut self, count: usize) -> Result<usize, Halt> {
        self.outcome(|| Event::Pick(count))
    }

    fn earn(&mut self, tally: usize, amount: &Amount) -> Result<(), Halt> {
        let is_short = matches!(amount.number(), Number::Int(_)) || {
            let (numerator, denominator) = amount.to_ratio().into_parts();
            i64::try_from(numerator).is_ok() && denominator <= LARGEST_DENOMINATOR.into()
        };
        if !is_short || self.earned.len() == WIDEST {
            return Err(Halt::CutOff);
        }
        self.earned.push((tally, amount.clone()));
        Ok(())
    }
}
