//! Concolic execution: follows a run of the machine, and finds a box of positions that would take the same path.
//!
//! A register holds either a constant, or one place of the position plus a constant. A comparison narrows the range
//! of that place, counting an item of a bag fixes the bits of that count, and any other use fixes the whole place.

use super::bags::BagCall;
use super::code::{Bytecode, Op};
use super::operand::{Operand, Register};
use super::packing::is_packed;
use crate::limits;
use crate::rules::ir::{BagFunction, Calculation};
use crate::solve::{Bound, MOVER, Places, each_place};

/// A place may move at most this far within a box, so that no sum below `LARGEST` can overflow anywhere in it.
const FARTHEST: i64 = 1 << 40;
const LARGEST: u64 = 1 << 62;

/// A word of a bag is fixed once more of its counts have been read, since boxes are found by the places that they fix.
const MOST_COUNTS: u32 = 3;

pub(super) struct Tracer {
    /// For each register, the bit of the place that it follows, or 0.
    origins: Vec<Places>,
    width: usize,
    /// The places that code outside the machine reads or writes.
    always_fixed: Places,
    fixed: Places,
    narrowed: Places,
    /// For each place that is narrowed, the bits that it must keep, and how far it may move down and up.
    masks: [i64; Places::BITS as usize],
    room: [[i64; 2]; Places::BITS as usize],
}

impl Tracer {
    /// `None` if a position has more places than a set of them can hold.
    pub fn new(code: &Bytecode, width: usize, setup_flag: Option<usize>) -> Option<Self> {
        (width <= Places::BITS as usize).then(|| Self {
            origins: vec![0; code.registers.len()],
            width,
            always_fixed: 1 << MOVER | setup_flag.map_or(0, |flag| 1 << flag),
            fixed: 0,
            narrowed: 0,
            masks: [0; _],
            room: [[0; 2]; _],
        })
    }

    pub fn begin(&mut self) {
        (self.fixed, self.narrowed) = (self.always_fixed, 0);
    }

    /// Follows the loading of the position.
    pub fn load(&mut self) {
        for (place, origin) in self.origins[..self.width].iter_mut().enumerate() {
            *origin = 1 << place & !self.always_fixed;
        }
    }

    /// The places whose registers follow themselves. A place that another's register follows is fixed.
    pub fn shifted(&mut self) -> Places {
        self.origins[..self.width].iter().enumerate().fold(0, |shifted, (place, origin)| {
            self.fixed |= origin & !(1 << place);
            shifted | origin & 1 << place
        })
    }

    pub fn end(&self, position: &[i64], bounds: &mut Vec<Bound>) -> Places {
        let mut fixed = self.fixed;
        each_place(self.narrowed & !self.fixed, |place| {
            let (value, [down, up], mask) = (position[place], self.room[place], self.masks[place]);
            let (least, most) = (value.saturating_sub(down), value.saturating_add(up));
            if least == most {
                fixed |= 1 << place;
            } else {
                bounds.push(Bound { place, least, most, mask, bits: value & mask });
            }
        });
        fixed
    }

    /// Comes before `op` is run.
    #[inline(always)]
    pub fn follow(&mut self, op: &Op, registers: &[i64], code: &Bytecode) {
        let at = |register: Register| registers[register as usize];
        match *op {
            Op::Copy { to, from } => self.set(to, self.origin(from)),
            Op::Add { to, a, b } => self.add(to, a, b, at(a).checked_add(at(b))),
            Op::Subtract { to, a, b } => {
                self.fix(b);
                self.add(to, a, b, at(a).checked_sub(at(b)));
            }
            Op::Other { calculation: calculation @ (Calculation::Min | Calculation::Max), to, a, b } => {
                self.compare(a, b, at(a), at(b), 0);
                let is_first = (at(a) <= at(b)) == (calculation == Calculation::Min);
                self.set(to, self.origin(if is_first { a } else { b }));
            }
            Op::Other { to, a, b, .. } => {
                self.fixed |= self.origin(a) | self.origin(b);
                self.set(to, 0);
            }
            Op::JumpEqual { a, b, .. } | Op::JumpUnequal { a, b, .. } => self.equate(a, b, at(a), at(b)),
            Op::JumpLess { a, b, .. } => self.compare(a, b, at(a), at(b), 1),
            Op::JumpAtMost { a, b, .. } => self.compare(a, b, at(a), at(b), 0),
            Op::LeaveUnequal { a, b, with, .. } => {
                self.equate(a, b, at(a), at(b));
                self.fix(with);
            }
            Op::LeaveLess { a, b, with, .. } => {
                self.compare(a, b, at(a), at(b), 1);
                self.fix(with);
            }
            Op::Offset { to, position: from, .. } | Op::Look { to, offset: from, .. } => {
                self.fix(from);
                self.set(to, 0);
            }
            Op::Load { to, base, offset } => {
                self.fix(offset);
                self.set(to, self.origin(base + at(offset) as Register));
            }
            Op::Store { base, offset, from } => {
                self.fix(offset);
                self.set(base + at(offset) as Register, self.origin(from));
            }
            Op::Roll { to, .. } => self.set(to, 0),
            Op::Earn { seat, amount, .. } => self.fixed |= self.origin(seat) | self.origin(amount),
            Op::Offer { chosen: read } | Op::Prefer { chosen: read } | Op::Leave { with: read } => {
                self.fix(read)
            }
            Op::Bag {
                function: function @ (BagFunction::Count | BagFunction::Add | BagFunction::Remove),
                call,
            } if self.follow_item(function, &code.bag_calls[call as usize], registers, code).is_some() => {}
            Op::Bag { call, .. } | Op::Draw { call } | Op::RollBag { call, .. } => {
                let call = &code.bag_calls[call as usize];
                call.operands.iter().flat_map(Operand::registers).for_each(|register| self.fix(register));
                call.result.registers().for_each(|register| self.set(register, 0));
            }
            Op::Jump { .. } | Op::Repeat { .. } | Op::Lap { .. } => {}
            _ => self.follow_rare(op, code),
        }
    }

    /// Follows a function of one item of a packed bag, unless it is left to the functions on values.
    #[inline]
    fn follow_item(
        &mut self,
        function: BagFunction,
        call: &BagCall,
        registers: &[i64],
        code: &Bytecode,
    ) -> Option<()> {
        let (packing, BagCall { first, last, to, .. }) = (&code.packing, call);
        let bag = Some(&registers[*first..][..packing.width()]).filter(|bag| is_packed(bag))?;
        let field = call.field(packing, registers)?;
        if function != BagFunction::Count {
            let more = if function == BagFunction::Add { 1 } else { -1 };
            packing.can_change(bag, field, more).then_some(())?;
            self.narrow(self.origin(*first as Register), [FARTHEST, limits::SIZE as i64 - bag[0] - more]);
        }
        self.fix(*last as Register);
        self.keep_bits(*first as Register + 1, i64::MIN);
        let (word, mask) = (*first as Register + field.register, packing.mask_of(field));
        if self.keep_bits(word, mask).count_ones() > MOST_COUNTS * mask.count_ones() + 1 {
            self.fix(word);
        }
        match function {
            BagFunction::Count => self.set(*to as Register, 0),
            _ => self.origins.copy_within(*first..first + bag.len(), *to),
        }
        Some(())
    }

    /// Gives all the bits that its place must keep.
    #[inline]
    fn keep_bits(&mut self, register: Register, mask: i64) -> i64 {
        let origin = self.origin(register);
        self.narrow(origin, [i64::MAX; 2]);
        self.masks.get_mut(origin.trailing_zeros() as usize).map_or(0, |kept| {
            *kept |= mask;
            *kept
        })
    }

    #[inline(never)]
    fn follow_rare(&mut self, op: &Op, code: &Bytecode) {
        match *op {
            Op::RollHandful { to, handful } => {
                self.origins[to as usize..][..code.handfuls[handful as usize].several.count].fill(0);
            }
            Op::RollLoaded { to, load } => {
                code.loads[load as usize].iter().for_each(|weight| self.fix(*weight));
                self.set(to, 0);
            }
            Op::RollBoxed { call, .. } | Op::Apply { call, .. } => {
                code.calls[call as usize].1.iter().for_each(|operand| self.fix_all(operand));
            }
            Op::Unbox { into, .. } => code.operands[into as usize]
                .each_leaf(&mut |leaf| leaf.registers().for_each(|register| self.set(register, 0))),
            Op::EarnBoxed { seat, operand, .. } => {
                self.fix(seat);
                self.fix_all(&code.operands[operand as usize]);
            }
            Op::Append { operand } | Op::Give { operand } => self.fix_all(&code.operands[operand as usize]),
            Op::BeginList | Op::EndList { .. } | Op::Fail { .. } => {}
            _ => unreachable!("{op:?} is followed with the common instructions"),
        }
    }

    /// A place that is already fixed counts as a constant.
    #[inline(always)]
    fn origin(&self, register: Register) -> Places {
        self.origins[register as usize] & !self.fixed
    }

    #[inline(always)]
    fn set(&mut self, register: Register, origin: Places) {
        self.origins[register as usize] = origin;
    }

    #[inline(always)]
    fn fix(&mut self, register: Register) {
        self.fixed |= self.origins[register as usize];
    }

    /// A box holds only what was made from fixed registers.
    fn fix_all(&mut self, operand: &Operand) {
        match operand {
            Operand::Scalar(..) | Operand::Bag { .. } => operand.registers().for_each(|it| self.fix(it)),
            Operand::List(items) | Operand::Listed(_, items) => items.iter().for_each(|it| self.fix_all(it)),
            Operand::Range(first, last) => self.fixed |= self.origin(*first) | self.origin(*last),
            Operand::Constant(_) | Operand::Boxed(_) => {}
        }
    }

    #[inline(always)]
    fn add(&mut self, to: Register, a: Register, b: Register, result: Option<i64>) {
        if self.origin(a) != 0 {
            self.fix(b);
        }
        let origin = self.origin(a) | self.origin(b);
        if origin != 0 {
            let room = if result.is_some_and(|it| it.unsigned_abs() < LARGEST) { FARTHEST } else { 0 };
            self.narrow(origin, [room, room]);
        }
        self.set(to, origin);
    }

    #[inline(always)]
    fn equate(&mut self, a: Register, b: Register, first: i64, second: i64) {
        self.compare(a, b, first, second, 0);
        self.compare(a, b, first, second, 1);
    }

    /// Keeps `first + gap <= second` as true or as false as it is. Those are the values of `a` and `b`.
    #[inline(always)]
    fn compare(&mut self, a: Register, b: Register, first: i64, second: i64, gap: i64) {
        if self.origin(a) == self.origin(b) {
            return;
        }
        if self.origin(a) != 0 {
            self.fix(b);
        }
        let slack = (i128::from(second) - i128::from(first) - i128::from(gap))
            .clamp(-FARTHEST as i128, FARTHEST as i128) as i64;
        let [down, up] = if slack >= 0 { [FARTHEST, slack] } else { [-slack - 1, FARTHEST] };
        match self.origin(a) {
            0 => self.narrow(self.origin(b), [up, down]),
            origin => self.narrow(origin, [down, up]),
        }
    }

    #[inline]
    fn narrow(&mut self, origin: Places, [down, up]: [i64; 2]) {
        let place = origin.trailing_zeros() as usize;
        let Some(room) = self.room.get_mut(place) else { return };
        if self.narrowed & origin == 0 {
            (*room, self.masks[place]) = ([down, up], 0);
        }
        *room = [down.min(room[0]), up.min(room[1])];
        self.narrowed |= origin;
    }
}
