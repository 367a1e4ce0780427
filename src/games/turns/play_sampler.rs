//! Draws the dice of a play from its seed, or takes those that are given.

use super::replay::{PlaySetup, Unplayable};
use crate::budget::Budget;
use crate::solve::chain::{Amount, Earnings};
use crate::solve::random::Stream;
use crate::solve::{Copies, Die, Error, Halt, Multinomial, Sampler, Urn, rank_of};
use crate::value::{Bag, Fault, Finite, List, Total, Value, face};

impl<'a> From<&'a Total> for Die<'a> {
    #[inline]
    fn from(dice: &'a Total) -> Self {
        Self { weights: dice.faces().weights(), faces: dice }
    }
}

fn dice_of(die: Die<'_>) -> &Total {
    die.faces.downcast_ref().expect("games roll dice")
}

fn items_of(urn: &dyn Urn) -> List {
    *urn.items().downcast().expect("games draw from a list of items")
}

pub(super) struct PlaySampler<'a> {
    setup: &'a PlaySetup<'a>,
    budget: &'a Budget,
    pub dice: Stream,
    pub choices: Stream,
    pub rolled: Vec<Value>,
    /// How many of those came out of a bag.
    pub draws: usize,
    pub earned: Earnings,
    moves: u64,
    /// Set when a die could not give the next of the given results.
    pub impossible: Option<Unplayable>,
    pub at_limit: bool,
    pub drew: bool,
}

impl<'a> PlaySampler<'a> {
    pub fn new(setup: &'a PlaySetup<'a>, budget: &'a Budget) -> Self {
        let (dice, choices, drew) =
            (Stream::of_dice(setup.seed), Stream::of_choices(setup.seed), setup.dice.is_none());
        Self {
            setup,
            budget,
            dice,
            choices,
            rolled: vec![],
            draws: 0,
            earned: Earnings::default(),
            moves: 0,
            impossible: None,
            at_limit: false,
            drew,
        }
    }

    fn within_limit(&mut self, made: u64) -> Result<(), Halt> {
        self.at_limit = made >= self.setup.limit;
        if self.at_limit { Err(Halt::CutOff) } else { Ok(()) }
    }

    /// The result that is given for the next roll, unless that is to be drawn.
    fn given(&mut self) -> Result<Option<Value>, Halt> {
        let made = self.rolled.len();
        self.within_limit(made as u64)?;
        self.setup
            .dice
            .map(|given| if made < given.len() { Ok(given.at(made)) } else { Err(Halt::CutOff) })
            .transpose()
    }

    fn face(&mut self, faces: &Finite, given: Option<Value>) -> Result<Option<usize>, Fault> {
        match given {
            Some(given) => Ok(Fault::if_known(faces.position(&given, self.budget))?.flatten()),
            None => Ok(Some(self.dice.face(faces.weights(), self.budget)?)),
        }
    }

    /// The index of the `given` one among `items`, of which there are so many `copies`; or of one that is drawn as
    /// a roll of the die with those weights.
    fn item(&mut self, items: &List, copies: &[u32], given: Option<Value>) -> Option<usize> {
        let Some(given) = given else { return Some(self.dice.item(copies)) };
        let index = items.partition_point(|item| face::order(item, &given).is_lt());
        let is_there =
            copies.get(index).is_some_and(|left| *left > 0) && face::order(&items.at(index), &given).is_eq();
        is_there.then_some(index)
    }

    fn refuse_draw(&mut self, urn: &dyn Urn, count: Option<usize>) -> Halt {
        let items = items_of(urn);
        let runs = items.iter().zip(urn.copies()).map(|(item, copies)| (item, copies as usize));
        let bag = Value::from(Bag::of_runs(runs.collect())).cut_to(200);
        self.impossible = Some(Unplayable::ImpossibleDraw { index: self.rolled.len(), bag, count });
        Halt::CutOff
    }

    pub fn is_out_of_moves(&mut self) -> bool {
        self.within_limit(self.moves).is_err()
    }

    pub fn count_move(&mut self) -> Result<(), Halt> {
        self.within_limit(self.moves)?;
        self.budget.check_at(self.moves as usize)?;
        self.moves += 1;
        Ok(())
    }

    fn refuse(&mut self, dice: String, faces: Option<List>) -> Halt {
        self.impossible = Some(Unplayable::ImpossibleRoll { index: self.rolled.len(), dice, faces });
        Halt::CutOff
    }

    fn record(&mut self, result: Value) -> Result<(), Fault> {
        List::check_length(self.rolled.len() + 1)
            .map_err(|_| Fault::too_many("rolls in one play", "give it a lower `limit`"))?;
        List::push(&mut self.rolled, result, self.budget)
    }
}

impl Sampler for PlaySampler<'_> {
    fn roll(&mut self, die: Die) -> Result<usize, Halt> {
        let dice = dice_of(die);
        let given = self.given()?;
        let face = self
            .face(dice.faces(), given)?
            .ok_or_else(|| self.refuse(dice.to_string(), Some(dice.faces().list().clone())))?;
        self.record(dice.faces().list().at(face))?;
        Ok(face)
    }

    fn roll_several(&mut self, die: Die, several: &Multinomial, budget: &Budget) -> Result<Vec<usize>, Halt> {
        let (dice, count) = (dice_of(die), &several.count);
        let refuse = |sampler: &mut Self| sampler.refuse(format!("roll({dice}, count: {count})"), None);
        let given = match self.given()? {
            Some(Value::List(given)) if given.len() == *count => Some(given),
            Some(_) => return Err(refuse(self)),
            None => None,
        };
        let mut faces = vec![];
        for at in 0..*count {
            budget.check_at(at)?;
            faces.push(
                self.face(dice.faces(), given.as_ref().map(|given| given.at(at)))?
                    .ok_or_else(|| refuse(self))?,
            );
        }
        faces.sort_unstable();
        self.record(List::collect(faces.iter().map(|face| dice.faces().list().at(*face)), budget)?.into())?;
        Ok(faces)
    }

    fn draw(&mut self, urn: &dyn Urn) -> Result<usize, Halt> {
        let (items, copies, given) = (items_of(urn), urn.copies(), self.given()?);
        let index = self.item(&items, &copies, given).ok_or_else(|| self.refuse_draw(urn, None))?;
        self.draws += 1;
        self.record(items.at(index))?;
        Ok(rank_of(&copies, index))
    }

    fn draw_several(&mut self, urn: &dyn Urn, count: usize, budget: &Budget) -> Result<Copies, Halt> {
        let given = match self.given()? {
            Some(Value::List(given)) if given.len() == count => Some(given),
            Some(_) => return Err(self.refuse_draw(urn, Some(count))),
            None => None,
        };
        let (items, mut left) = (items_of(urn), urn.copies());
        let (mut taken, mut drawn) = (Copies::from_elem(0, left.len()), budget.filled(0, count)?);
        for (at, index) in drawn.iter_mut().enumerate() {
            budget.check()?;
            let item = self.item(&items, &left, given.as_ref().map(|given| given.at(at)));
            *index = item.ok_or_else(|| self.refuse_draw(urn, Some(count)))?;
            (left[*index], taken[*index]) = (left[*index] - 1, taken[*index] + 1);
        }
        drawn.sort_unstable();
        self.draws += 1;
        self.record(List::collect(drawn.iter().map(|index| items.at(*index)), budget)?.into())?;
        Ok(taken)
    }

    fn pick(&mut self, count: usize) -> Result<usize, Halt> {
        self.drew = true;
        Ok(self.choices.index(count))
    }

    fn earn(&mut self, tally: usize, amount: &Amount) -> Result<(), Halt> {
        Ok(self.earned.add(tally, amount).map_err(Error::from)?)
    }
}
