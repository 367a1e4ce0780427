//! `roll` in rules: dice that are known beforehand get an instruction of their own, and others are worked out in play.

use std::sync::Arc;

use foldhash::HashMap;

use super::assemble::{Assembler, identity, push};
use super::code::{Handful, Op};
use super::operand::{Kind, Operand};
use crate::budget::Budget;
use crate::solve::{Halt, Sampler};
use crate::value::{Dice, Fault, List, Value, advice, compare, operators};

/// A longer handful is rolled into a boxed list.
const MOST_UNBOXED: usize = 64;

/// About how many bytes of made dice are remembered, and what a face takes with its weight.
const MADE_DICE_BYTES: usize = 4 << 20;
const BYTES_PER_FACE: usize = 64;

/// The latest dice that rules have worked out in play, so that equal ones are one and the same to a roller.
#[derive(Default)]
pub(super) struct MadeDice {
    by_notation: HashMap<String, Arc<Handful>>,
    bytes: usize,
}

impl MadeDice {
    fn get(
        &mut self,
        dice: &Arc<Dice>,
        count: Option<usize>,
        budget: &Budget,
    ) -> Result<Arc<Handful>, Fault> {
        let notation = format!("{count:?} {dice}");
        if let Some(known) = self.by_notation.get(&notation) {
            return Ok(known.clone());
        }
        if self.bytes > MADE_DICE_BYTES {
            *self = Self::default();
        }
        // A range of even faces takes no room, however long it is.
        let faces = dice.faces();
        let stored =
            if faces.is_even() && faces.list().as_range().is_some() { 0 } else { faces.list().len() };
        self.bytes += size_of::<(Handful, Dice)>() + notation.len() + BYTES_PER_FACE * stored;
        let dice = if count.is_some() { ascending(dice, budget)? } else { dice.clone() };
        let handful = Arc::new(Handful::new(dice, count.unwrap_or(1)));
        Ok(self.by_notation.entry(notation).or_insert(handful).clone())
    }
}

impl Assembler<'_> {
    /// `roll(dice)`, or `roll(dice, count: count)`.
    pub fn roll(&mut self, dice: &Operand, count: Option<&Operand>) -> Result<Operand, Fault> {
        let known = dice.sample().map(|dice| dice_to_roll(&dice).cloned()).transpose()?;
        let counted = match count.and_then(Operand::sample).map(|count| count_to_roll(&count)) {
            Some(Err(fault)) if fault.is_of_kinds() => return Err(fault),
            counted => {
                counted.and_then(Result::ok).filter(|_| count.and_then(Operand::as_constant).is_some())
            }
        };
        // Equal dice in several places are one and the same to a roller.
        let known =
            known.map(|dice| match self.code.dice.iter().position(|known| known.is_written_as(&dice)) {
                Some(index) => index as u32,
                None => push(&mut self.code.dice, dice),
            });
        match (known.map(|index| (index, self.code.dice[index as usize].clone())), count, counted) {
            (Some((index, dice)), None, _) => {
                let range = dice.faces().list().as_range();
                let (first, to) = (self.constant(range.map_or(0, |(first, _)| first)), self.temporaries(1));
                self.emit(Op::Roll { to, dice: index, first });
                let rolled = Operand::Scalar(Kind::Whole, to);
                if range.is_some() { Ok(rolled) } else { self.look_up(dice.faces().list(), &rolled) }
            }
            (Some((_, dice)), _, Some(count @ ..=MOST_UNBOXED)) => {
                let dice = ascending(&dice, self.budget)?;
                let same = self
                    .code
                    .handfuls
                    .iter()
                    .position(|known| known.several.count == count && known.dice.is_written_as(&dice));
                let handful = same.map_or_else(
                    || push(&mut self.code.handfuls, Handful::new(dice.clone(), count)),
                    |same| same as u32,
                );
                let to = self.temporaries(count);
                self.emit(Op::RollHandful { to, handful });
                let dice = self.code.handfuls[handful as usize].dice.clone();
                let faces = (to..)
                    .take(count)
                    .map(|at| self.look_up(dice.faces().list(), &Operand::Scalar(Kind::Whole, at)));
                Operand::list(faces.collect::<Result<_, _>>()?)
            }
            _ => {
                let (call, to) = (
                    push(
                        &mut self.code.calls,
                        (identity(), [dice].into_iter().chain(count).cloned().collect()),
                    ),
                    self.new_box(),
                );
                self.emit(Op::RollBoxed { to, call });
                Ok(Operand::Boxed(to))
            }
        }
    }
}

impl MadeDice {
    /// Rolls dice that are only known once play gets here.
    pub(super) fn roll(
        &mut self,
        operands: &[Value],
        sampler: &mut dyn Sampler,
        budget: &Budget,
    ) -> Result<Value, Halt> {
        let (dice, count) = (dice_to_roll(&operands[0])?, operands.get(1).map(count_to_roll).transpose()?);
        let handful = self.get(dice, count, budget)?;
        let (faces, die) = (handful.dice.faces().list(), (&*handful.dice).into());
        Ok(match count {
            None => faces.at(sampler.roll(die)?),
            Some(_) => List::collect(
                sampler.roll_several(die, &handful.several, budget)?.into_iter().map(|face| faces.at(face)),
                budget,
            )?
            .into(),
        })
    }
}

fn dice_to_roll(value: &Value) -> Result<&Arc<Dice>, Fault> {
    let Value::Dice(dice) = value else {
        let help = match value {
            Value::List(_) => "make a die of the list: `roll(die([1, 2]))`".into(),
            Value::Distribution(_) => advice::as_dice(),
            _ => "write it like `roll(d6)`".into(),
        };
        return Err(Fault::wrong_type(format!("`roll` needs dice, not {}", value.kind()), help));
    };
    Ok(dice)
}

/// A handful comes in the order of the faces, and texts are kept as they were written; this sorts them.
fn ascending(dice: &Arc<Dice>, budget: &Budget) -> Result<Arc<Dice>, Fault> {
    let faces = dice.faces();
    if !faces.list().iter().all(|face| face.as_text().is_some()) {
        return Ok(dice.clone());
    }
    let mut sorted: Vec<_> =
        faces.list().iter().enumerate().map(|(at, face)| (face, faces.weight(at).clone())).collect();
    sorted.sort_by(|(a, _), (b, _)| compare::order(a, b).expect("texts have an order"));
    Ok(Arc::new(Dice::weighted(sorted.into_iter(), budget)?))
}

fn count_to_roll(value: &Value) -> Result<usize, Fault> {
    let count = operators::whole(value, "the `count` of a roll")?.to_i64_saturating().unwrap_or_default();
    let count = usize::try_from(count)
        .map_err(|_| Fault::bad_value("a `count` cannot be negative", "write it like `count: 5`"))?;
    List::check_length(count).map(|()| count)
}
