//! The instructions for bags. Each works on the counts of packed bags where it can, and else on values.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::code::Bytecode;
use super::interner::{Made, PerGame};
use super::operand::Operand;
use super::packing::{Field, Packing, is_packed};
use super::rolls::DiceCache;
use crate::budget::Budget;
use crate::limits;
use crate::rules::ir::{BagFunction, Listing, bag_in, cannot_draw, count_to_roll};
use crate::solve::{Copies, Halt, Multinomial, Sampler, Urn};
use crate::value::{Bag, Fault, Total, Value};

/// About how many bytes of parts all threads together remember.
const CACHE_BYTES: usize = 8 << 20;

/// Handfuls of up to this many dice are ready to be rolled.
const LARGEST_READY_HANDFUL: usize = 32;

/// The operands and the result of an instruction, which all lie in registers.
pub(crate) struct BagCall {
    pub(super) operands: Box<[Operand]>,
    pub(super) result: Operand,
    /// The first registers of the first operand, of the last, and of the result.
    pub(super) first: usize,
    pub(super) last: usize,
    pub(super) to: usize,
}

impl BagCall {
    pub fn new(operands: Box<[Operand]>, result: Operand) -> Self {
        let start = |operand: &Operand| operand.registers().start as usize;
        let (first, last, to) = (start(&operands[0]), start(&operands[operands.len() - 1]), start(&result));
        Self { operands, result, first, last, to }
    }

    /// That of the last operand, which is an item.
    #[inline(always)]
    pub(super) fn field(&self, packing: &Packing, registers: &[i64]) -> Option<Field> {
        let Some(Operand::Scalar(ty, _)) = self.operands.last() else { return None };
        packing.field(*ty, registers[self.last])
    }
}

/// Dice of which any number are rolled into a bag.
pub(crate) struct Cup {
    /// With their faces ascending.
    pub dice: Arc<Total>,
    /// For each face.
    fields: Vec<Option<Field>>,
    /// For each number of dice, from 0.
    handfuls: Vec<Multinomial>,
}

impl Cup {
    pub fn new(dice: Arc<Total>, packing: &Packing) -> Self {
        let fields = dice.faces().list().iter().map(|face| packing.field_of_value(&face)).collect();
        Self { dice, fields, handfuls: (0..=LARGEST_READY_HANDFUL).map(Multinomial::new).collect() }
    }
}

/// The parts of the latest bags, since the moves over them ask for one part after another.
#[derive(Default)]
pub(super) struct PartsCache {
    /// The registers of one part after another.
    parts: Vec<i64>,
    /// Where those of each bag lie, by its registers and then the size, if one is given.
    places: HashMap<Box<[i64]>, Range<usize>>,
    latest: (Vec<i64>, Range<usize>),
}

/// What the instructions work with.
pub(super) struct Bags<'a> {
    pub code: &'a Bytecode,
    pub budget: &'a Budget,
    pub made: &'a mut Made,
    pub registers: &'a mut [i64],
}

impl Bags<'_> {
    #[inline]
    fn bag_at(&self, first: usize) -> &[i64] {
        &self.registers[first..first + self.code.packing.width()]
    }

    fn values(&self, operands: &[Operand]) -> Result<SmallVec<[Value; 3]>, Fault> {
        operands.iter().map(|operand| self.code.read(operand, self.registers, &[], self.made)).collect()
    }

    fn give(&mut self, call: &BagCall, result: &Value) {
        self.code.write(&call.result, result, self.registers, self.made);
    }

    #[inline]
    pub fn apply(
        &mut self,
        function: BagFunction,
        call: &BagCall,
        cache: &mut PartsCache,
    ) -> Result<(), Fault> {
        let done = match function {
            BagFunction::PartCount | BagFunction::Part => self.on_parts(function, call, cache)?,
            _ => self.on_counts(function, call),
        };
        done.map_or_else(|| self.on_values(function, call), Ok)
    }

    #[cold]
    fn on_values(&mut self, function: BagFunction, call: &BagCall) -> Result<(), Fault> {
        let result = function.apply(&self.values(&call.operands)?, self.budget)?;
        self.give(call, &result);
        Ok(())
    }

    /// If it gives up, the operands are as they were. Only the result of `Add` may lie where an operand does.
    #[inline]
    fn on_counts(&mut self, function: BagFunction, call: &BagCall) -> Option<()> {
        let (packing, BagCall { first, last, to, .. }) = (&self.code.packing, call);
        let (bag, width) = (self.bag_at(*first), packing.width());
        let item_at = |rank| Some(packing.code(packing.slot_at(bag, rank)?));
        self.registers[*to] = match function {
            BagFunction::Length => bag[0],
            BagFunction::Equal => bag.iter().zip(self.bag_at(*last)).all(|(a, b)| a == b).into(),
            _ if !is_packed(bag) => return None,
            BagFunction::Sum => {
                let mut sum = 0;
                packing
                    .each_run(bag, |slot, copies| sum += i128::from(packing.code(slot)) * i128::from(copies));
                sum.try_into().ok()?
            }
            BagFunction::Least => item_at(0)?,
            BagFunction::Greatest => item_at(bag[0] - 1)?,
            BagFunction::Item => item_at(self.registers[*last].wrapping_sub(1))?,
            BagFunction::Count => {
                call.field(packing, self.registers).map_or(0, |field| packing.copies(bag, field))
            }
            BagFunction::Distinct => (1..width).fold(0, |length, at| {
                self.registers[to + at] = packing.one_of_each(self.registers[first + at]);
                length + i64::from(self.registers[to + at].count_ones())
            }),
            BagFunction::Add | BagFunction::Remove => {
                let field = call.field(packing, self.registers)?;
                (0..width).for_each(|at| self.registers[to + at] = self.registers[first + at]);
                let more = if function == BagFunction::Add { 1 } else { -1 };
                return packing.change(&mut self.registers[*to..to + width], field, more);
            }
            BagFunction::Union | BagFunction::Difference if is_packed(self.bag_at(*last)) => {
                let operation =
                    if function == BagFunction::Union { i64::wrapping_add } else { i64::wrapping_sub };
                for at in 1..width {
                    self.registers[to + at] =
                        packing.combine(self.registers[first + at], self.registers[last + at], operation)?;
                }
                Some(operation(self.registers[*first], self.registers[*last]))
                    .filter(|length| *length <= limits::SIZE as i64)?
            }
            _ => return None,
        };
        Some(())
    }

    fn on_parts(
        &mut self,
        function: BagFunction,
        call: &BagCall,
        cache: &mut PartsCache,
    ) -> Result<Option<()>, Fault> {
        let width = self.code.packing.width();
        let operands = &call.operands[..call.operands.len() - usize::from(function == BagFunction::Part)];
        let size = operands.get(1).map(|size| self.registers[size.registers().start as usize]);
        let (bag, latest) = (self.bag_at(call.first), &cache.latest.0);
        if latest.get(width).copied() != size
            || latest.is_empty()
            || bag.iter().zip(latest).any(|(a, b)| a != b)
        {
            let mut wanted = std::mem::take(&mut cache.latest.0);
            wanted.clear();
            wanted.extend(bag.iter().copied().chain(size));
            let known = cache.places.get(&wanted[..]).cloned();
            let place = known.map_or_else(|| self.list_parts(operands, &wanted, cache), Ok)?;
            cache.latest = (wanted, place);
        }
        let parts = &cache.parts[cache.latest.1.clone()];
        if function == BagFunction::PartCount {
            self.registers[call.to] = (parts.len() / width) as i64;
            return Ok(Some(()));
        }
        let start = (self.registers[call.last].wrapping_sub(1) as usize).saturating_mul(width);
        let part = parts.get(start..start.saturating_add(width));
        Ok(part.map(|part| self.registers[call.to..call.to + width].copy_from_slice(part)))
    }

    #[cold]
    fn list_parts(
        &mut self,
        operands: &[Operand],
        key: &[i64],
        cache: &mut PartsCache,
    ) -> Result<Range<usize>, Fault> {
        let (packing, parts) =
            (&self.code.packing, Listing::Parts.list(&self.values(operands)?, self.budget)?);
        let bytes = size_of_val(&cache.parts[..]) + cache.places.len() * (size_of_val(key) + 64);
        if bytes > CACHE_BYTES / self.budget.threads.max(1) {
            *cache = PartsCache::default();
        }
        let start = cache.parts.len();
        self.budget.grow(&mut cache.parts, parts.len() * packing.width())?;
        cache.parts.resize(start + parts.len() * packing.width(), 0);
        for (step, to) in cache.parts[start..].chunks_exact_mut(packing.width()).enumerate() {
            self.budget.check_at(step)?;
            packing.write(bag_in(&parts.at(step)), to, &mut self.made.bags);
        }
        cache.places.insert(key.into(), start..cache.parts.len());
        Ok(start..cache.parts.len())
    }

    /// The result is the item, or a bag of the items. They are not yet taken out.
    #[inline]
    pub fn draw(&mut self, call: &BagCall, sampler: &mut dyn Sampler) -> Result<(), Halt> {
        let (packing, bag) = (&self.code.packing, self.bag_at(call.first));
        let count = (call.operands.len() > 1).then(|| self.registers[call.last]);
        if !(0..=bag[0]).contains(&count.unwrap_or(1)) {
            return Err(cannot_draw(count, bag[0] as usize).into());
        }
        let urn = BagUrn { packing, bag, made: &self.made.bags };
        if let Some(count) = count {
            let taken = sampler.draw_several(&urn, count as usize, self.budget)?;
            self.give_taken(call, &taken);
            return Ok(());
        }
        let rank = sampler.draw(&urn)?;
        match (is_packed(bag).then(|| packing.slot_at(bag, rank as i64)).flatten(), &call.result) {
            (Some(slot), Operand::Scalar(..)) => self.registers[call.to] = packing.code(slot),
            (_, result) => {
                let item = urn.value().items().at(rank);
                let is_item = matches!(result, Operand::Scalar(..));
                self.give(call, &if is_item { item } else { Bag::of_runs(vec![(item, 1)]).into() });
            }
        }
        Ok(())
    }

    /// Gives the bag of so many of each different item of the first operand.
    fn give_taken(&mut self, call: &BagCall, taken: &[u32]) {
        let (packing, width) = (&self.code.packing, self.code.packing.width());
        if !is_packed(self.bag_at(call.first)) {
            let bag = packing.read(self.bag_at(call.first), &self.made.bags);
            let runs = bag.runs().iter().zip(taken).filter(|(_, taken)| **taken > 0);
            let runs = runs.map(|((item, _), taken)| (item.clone(), *taken as usize));
            return self.give(call, &Bag::of_runs(runs.collect()).into());
        }
        let places = [call.first..call.first + width, call.to..call.to + width];
        let [bag, to] = self.registers.get_disjoint_mut(places).expect("the result is a new temporary");
        to.fill(0);
        let mut taken = taken.iter();
        packing.each_run(bag, |slot, _| {
            if let Some(copies @ 1..) = taken.next() {
                packing.put(to, slot, (*copies).into());
            }
        });
    }

    /// The only operand is the number of dice.
    pub fn roll(
        &mut self,
        cup: &Cup,
        call: &BagCall,
        cache: &mut DiceCache,
        sampler: &mut dyn Sampler,
    ) -> Result<(), Halt> {
        let (packing, count) = (&self.code.packing, self.registers[call.first]);
        let (die, budget) = ((&*cup.dice).into(), self.budget);
        let faces = match cup.handfuls.get(count as usize) {
            Some(ready) => sampler.roll_several(die, ready, budget)?,
            None => {
                let handful = cache.get(&cup.dice, Some(count_to_roll(&count.into())?), budget)?;
                sampler.roll_several((&*handful.dice).into(), &handful.several, budget)?
            }
        };
        let to = &mut self.registers[call.to..call.to + packing.width()];
        to.fill(0);
        if faces.iter().try_for_each(|face| packing.change(to, cup.fields[*face]?, 1)).is_none() {
            let run = |alike: &[usize]| (cup.dice.faces().list().at(alike[0]), alike.len());
            self.give(call, &Bag::of_runs(faces.chunk_by(|a, b| a == b).map(run).collect()).into());
        }
        Ok(())
    }
}

/// The registers of a bag, for a sampler.
struct BagUrn<'a> {
    packing: &'a Packing,
    bag: &'a [i64],
    made: &'a PerGame<Bag>,
}

impl BagUrn<'_> {
    fn value(&self) -> Bag {
        self.packing.read(self.bag, self.made)
    }
}

impl Urn for BagUrn<'_> {
    fn size(&self) -> usize {
        self.bag[0] as usize
    }

    fn copies(&self) -> Copies {
        if !is_packed(self.bag) {
            return self.value().runs().iter().map(|(_, copies)| *copies as u32).collect();
        }
        let mut all = Copies::new();
        self.packing.each_run(self.bag, |_, copies| all.push(copies as u32));
        all
    }

    fn items(&self) -> Box<dyn Any> {
        Box::new(self.value().one_of_each().items().clone())
    }
}
