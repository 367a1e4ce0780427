//! Rolls dice that are worked out in play.

use std::sync::Arc;

use foldhash::HashMap;

use super::code::Handful;
use super::operand::Register;
use crate::budget::Budget;
use crate::rules::ir::{count_to_roll, dice_to_roll};
use crate::solve::{Copies, Halt, Sampler};
use crate::value::{Fault, List, Total, Value, compare};

/// About how many bytes of dice all threads together remember, and what a face takes with its weight.
const CACHE_BYTES: usize = 4 << 20;
const BYTES_PER_FACE: usize = 64;

/// The latest dice that rules have worked out in play, so that equal ones are one and the same to a sampler.
#[derive(Default)]
pub(super) struct DiceCache {
    by_notation: HashMap<String, Arc<Handful>>,
    bytes: usize,
}

impl DiceCache {
    pub(super) fn get(
        &mut self,
        dice: &Arc<Total>,
        count: Option<usize>,
        budget: &Budget,
    ) -> Result<Arc<Handful>, Fault> {
        let notation = format!("{count:?} {dice}");
        if let Some(known) = self.by_notation.get(&notation) {
            return Ok(known.clone());
        }
        if self.bytes > CACHE_BYTES / budget.threads.max(1) {
            *self = Self::default();
        }
        // A range of even faces takes no room, however long it is.
        let faces = dice.faces();
        let stored =
            if faces.is_even() && faces.list().as_range().is_some() { 0 } else { faces.list().len() };
        self.bytes += size_of::<(Handful, Total)>() + notation.len() + BYTES_PER_FACE * stored;
        let dice = if count.is_some() { ascending(dice, budget)? } else { dice.clone() };
        let handful = Arc::new(Handful::new(dice, count.unwrap_or(1)));
        Ok(self.by_notation.entry(notation).or_insert(handful).clone())
    }

    /// Rolls dice that are only known once play gets here.
    pub(super) fn roll(
        &mut self,
        operands: &[Value],
        sampler: &mut dyn Sampler,
        budget: &Budget,
    ) -> Result<Value, Halt> {
        let (dice, count) =
            (dice_to_roll(&operands[0], budget)?, operands.get(1).map(count_to_roll).transpose()?);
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

/// The index of a face of the die whose weights are in the registers of `load`. Gives -1, and has not rolled, if they are
/// wrong or large, or if the sampler needs the die itself.
#[inline(never)]
pub(super) fn roll_loaded(
    load: &[Register],
    registers: &[i64],
    sampler: &mut dyn Sampler,
) -> Result<i64, Halt> {
    let (mut weights, mut total) = (Copies::from_elem(0, load.len()), 0);
    for (weight, register) in weights.iter_mut().zip(load) {
        let Ok(small) = u32::try_from(registers[*register as usize]) else { return Ok(-1) };
        (*weight, total) = (small, total + u64::from(small));
    }
    if !(1..=u32::MAX.into()).contains(&total) {
        return Ok(-1);
    }
    Ok(sampler.roll_loaded(&weights)?.map_or(-1, |face| face as i64))
}

/// A handful comes in the order of the faces, and texts are kept as they were written; this sorts them.
pub(crate) fn ascending(dice: &Arc<Total>, budget: &Budget) -> Result<Arc<Total>, Fault> {
    let faces = dice.faces();
    if !faces.list().iter().all(|face| face.as_text().is_some()) {
        return Ok(dice.clone());
    }
    let mut sorted: Vec<_> =
        faces.list().iter().enumerate().map(|(at, face)| (face, faces.weight(at).clone())).collect();
    sorted.sort_by(|(a, _), (b, _)| compare::order(a, b).expect("texts have an order"));
    Ok(Arc::new(Total::weighted(sorted.into_iter(), budget)?))
}
