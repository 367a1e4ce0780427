//! Plays one game, with dice that are drawn or given, and moves that are chosen or given.

use std::any::Any;

use crate::budget::Budget;
use crate::number::Number;
use crate::solve::builder::trace::Rolled;
use crate::solve::chain::{Amount, Earnings};
use crate::solve::random::Stream;
use crate::solve::{
    Action, Actions, Copies, Die, Ending, Error, Halt, MOVER, Model, Multinomial, Next, Policy, Sampler, Urn,
    rank_of,
};
use crate::value::{Bag, Fault, Finite, List, Total, Value, face};

pub(crate) struct PlaySetup<'a> {
    pub seed: u64,
    /// Results to use in place of those of the seed.
    pub dice: Option<&'a List>,
    /// Texts that name the first moves, in place of those of the strategies.
    pub moves: Option<&'a List>,
    /// The most rolls that may be made, and the most named moves.
    pub limit: u64,
    /// For a play that stops after so many actions, the setup included.
    pub steps: Option<usize>,
}

pub(crate) struct Played {
    pub dice: List,
    pub turns: usize,
    /// `None` if play was cut off.
    pub ending: Option<Ending>,
    pub position: Vec<i64>,
    pub earned: Earnings,
    /// Whether it was the limit that cut play off.
    pub at_limit: bool,
    /// Whether the seed had a part in it.
    pub drew: bool,
}

/// One move as it was made.
pub(crate) struct Step<'a> {
    pub before: &'a [i64],
    pub after: &'a [i64],
    /// By all moves up to and including this one.
    pub earned: &'a Earnings,
    pub rolled: &'a [Value],
    /// If it has a name: the setup, a move of a game that counts its moves, or any choice.
    pub chosen: Option<Action>,
    /// From 1, and 0 for the setup.
    pub turn: usize,
}

/// Gives the text of a move in a position: `hold`, or `take(1)`.
pub(crate) type MoveNames<'a> = dyn Fn(Action, &[i64]) -> Result<Value, Error> + 'a;

/// Hears of each move of a play.
pub(crate) type Watch<'a> = dyn FnMut(Step, &MoveNames) -> Result<(), Fault> + 'a;

/// Why a play could not be made as it was asked for.
pub(crate) enum Unplayable {
    /// The given result at `index` is none of the `faces` of `dice`, or no list of `count` of them.
    ImpossibleRoll { index: usize, dice: String, faces: Option<List> },
    /// The given result at `index` is no item of the `bag`, or no list of `count` that it holds together.
    ImpossibleDraw { index: usize, bag: String, count: Option<usize> },
    /// The game ended after `used` of the given dice.
    ExtraDice { used: usize },
    /// The given move at `index` is none of those that are `legal` for the player in `seat`.
    IllegalMove { index: usize, seat: usize, legal: Vec<Value> },
    /// The game ended after `used` of the given moves.
    ExtraMoves { used: usize },
    /// A player who plays best has a choice, and the policy knows no best play.
    NeedsBestPlay,
}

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

/// The result of a roll or a draw as a value. `faces` are those of the die, or the items of the urn.
pub(crate) fn describe(faces: &dyn Any, rolled: Rolled) -> Value {
    let of_dice = faces.downcast_ref::<Total>().map(|dice| dice.faces().list());
    let faces = of_dice.or(faces.downcast_ref()).expect("games roll dice, or draw from a list of items");
    match rolled {
        Rolled::One(face) => faces.at(face),
        Rolled::Several(all) => {
            List::new(all.iter().map(|face| faces.at(*face)).collect()).map_or(Value::text("…"), Value::from)
        }
    }
}

/// Plays until the game ends or needs a roll that it cannot have, showing each move to `watch`.
pub(crate) fn play(
    model: &dyn Model,
    name_of: &MoveNames,
    policy: &Policy,
    setup: &PlaySetup,
    budget: &Budget,
    watch: &mut dyn FnMut(Step) -> Result<(), Fault>,
) -> Result<Result<Played, Unplayable>, Error> {
    let (mut position, mut ending) = model.start();
    let mut after = position.clone();
    let mut sampler = PlaySampler::new(setup, budget);
    let (mut turns, mut last, mut listed, mut legal) = (0, Next::NewTurn, 0, Actions::new());
    let given_moves = setup.moves.map_or(0, List::len);
    let mut steps = 0..setup.steps.unwrap_or(usize::MAX);
    // It follows the sampler's a move at a time, since a move may be undone.
    let mut earned = Earnings::default();
    while ending.is_none() && steps.next().is_some() {
        let rolls = sampler.rolled.len();
        legal.clear();
        model.actions(&position, &mut legal)?;
        let counts = model.counts_towards_limit(legal[0]);
        let is_listed = counts || legal.len() > 1;
        let action = match setup.moves.filter(|_| is_listed && listed < given_moves) {
            Some(moves) => {
                match find_move(&moves.at(listed), &legal, |action| name_of(action, &position), budget)? {
                    Ok(action) => action,
                    Err(legal) => {
                        return Ok(Err(Unplayable::IllegalMove {
                            index: listed,
                            seat: position[MOVER] as usize,
                            legal,
                        }));
                    }
                }
            }
            None => {
                match policy.choose_among(&legal, model, &position, &mut sampler).map_err(Halt::into_error)? {
                    Some(action) => action,
                    None => return Ok(Err(Unplayable::NeedsBestPlay)),
                }
            }
        };
        let counted = if counts { sampler.count_move() } else { Ok(()) };
        let next = match (
            counted.and_then(|()| model.step(&mut after, action, &mut sampler)),
            sampler.impossible.take(),
        ) {
            (Ok(next), _) => next,
            (Err(Halt::Error(error)), _) => return Err(*error),
            (Err(Halt::CutOff), Some(impossible)) => return Ok(Err(impossible)),
            (Err(Halt::CutOff), None) => {
                sampler.rolled.truncate(rolls);
                break;
            }
        };
        let is_setup = model.is_before_setup(&position);
        turns += usize::from(last == Next::NewTurn && !is_setup);
        listed += usize::from(is_listed);
        if !earned.is_nothing() || !sampler.earned.is_nothing() {
            earned = sampler.earned.clone();
        }
        watch(Step {
            before: &position,
            after: &after,
            earned: &earned,
            rolled: &sampler.rolled[rolls..],
            chosen: (is_listed || is_setup).then_some(action),
            turn: turns,
        })?;
        position.copy_from_slice(&after);
        last = if is_setup { Next::NewTurn } else { next };
        if let Next::Over(result) = next {
            ending = Some(result);
        }
    }
    if ending.is_some() && given_moves > listed {
        return Ok(Err(Unplayable::ExtraMoves { used: listed }));
    }
    if ending.is_some() && setup.dice.is_some_and(|dice| dice.len() > sampler.rolled.len()) {
        return Ok(Err(Unplayable::ExtraDice { used: sampler.rolled.len() }));
    }
    Ok(Ok(Played {
        dice: List::new(sampler.rolled)?,
        turns,
        ending,
        position,
        earned,
        at_limit: sampler.at_limit,
        drew: sampler.drew,
    }))
}

/// The first of the `legal` moves that is called `wanted`, or else the names of them all.
fn find_move(
    wanted: &Value,
    legal: &[Action],
    name_of: impl Fn(Action) -> Result<Value, Error>,
    budget: &Budget,
) -> Result<Result<Action, Vec<Value>>, Error> {
    let mut names = vec![];
    for action in legal {
        budget.check_at(names.len())?;
        let name = name_of(*action)?;
        if name.as_text() == wanted.as_text() {
            return Ok(Ok(*action));
        }
        names.push(name);
    }
    Ok(Err(names))
}

/// Draws the dice of a play from its seed, or takes those that are given.
struct PlaySampler<'a> {
    setup: &'a PlaySetup<'a>,
    budget: &'a Budget,
    dice: Stream,
    choices: Stream,
    rolled: Vec<Value>,
    earned: Earnings,
    moves: u64,
    /// Set when a die could not give the next of the given results.
    impossible: Option<Unplayable>,
    at_limit: bool,
    drew: bool,
}

impl<'a> PlaySampler<'a> {
    fn new(setup: &'a PlaySetup<'a>, budget: &'a Budget) -> Self {
        let (dice, choices, drew) =
            (Stream::of_dice(setup.seed), Stream::of_choices(setup.seed), setup.dice.is_none());
        Self {
            setup,
            budget,
            dice,
            choices,
            rolled: vec![],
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
    fn item(&mut self, items: &List, copies: &[u32], given: Option<Value>) -> Result<Option<usize>, Fault> {
        let weights = copies.iter().map(|copies| Number::Int((*copies).into()));
        let die = Total::weighted(items.iter().zip(weights), self.budget)?;
        let item = self.face(die.faces(), given)?.map(|face| die.faces().list().at(face));
        Ok(item.map(|item| items.partition_point(|other| face::order(other, &item).is_lt())))
    }

    fn refuse_draw(&mut self, urn: &dyn Urn, count: Option<usize>) -> Halt {
        let items = items_of(urn);
        let runs = items.iter().zip(urn.copies()).map(|(item, copies)| (item, copies as usize));
        let bag = Value::from(Bag::of_runs(runs.collect())).cut_to(200);
        self.impossible = Some(Unplayable::ImpossibleDraw { index: self.rolled.len(), bag, count });
        Halt::CutOff
    }

    fn count_move(&mut self) -> Result<(), Halt> {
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
        let index = self.item(&items, &copies, given)?.ok_or_else(|| self.refuse_draw(urn, None))?;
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
            let item = self.item(&items, &left, given.as_ref().map(|given| given.at(at)))?;
            *index = item.ok_or_else(|| self.refuse_draw(urn, Some(count)))?;
            (left[*index], taken[*index]) = (left[*index] - 1, taken[*index] + 1);
        }
        drawn.sort_unstable();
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

/// Plays a game in which nobody has a choice.
pub(crate) fn play_without_choices(
    model: &dyn Model,
    setup: &PlaySetup,
    budget: &Budget,
    watch: &mut Watch,
) -> Result<Result<Played, Unplayable>, Fault> {
    let name_of: &MoveNames = &|_, _| Ok(Value::text("roll"));
    Ok(play(model, name_of, &Policy::default(), setup, budget, &mut |step| watch(step, name_of))?)
}
