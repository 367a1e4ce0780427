//! Guesses the universe of a game: the items that its bags will hold, and how many copies of each.
//!
//! It follows values back from where they are put in bags, through variables and small sums under their guards, to
//! constants and the faces of dice. A bag that turns out otherwise is interned, so the guess may be cut short anywhere.

use std::collections::{BTreeMap, BTreeSet};

use arcstr::ArcStr;
use foldhash::{HashMap, HashSet};

use crate::budget::Budget;
use crate::limits::with_stack;
use crate::rules::ir::{
    Atom, BagFunction, Calculation, Comparison, Condition, InstructionKind, Reduction, Region, Root, Rvalue,
    SeatRules, Type,
};
use crate::rules::machine::Packing;
use crate::value::Value;

/// The most registers for the counts of one bag.
const MOST_WORDS: usize = 64;

/// The most values that are followed for one variable or temporary, and that the rules add to the universe.
const MOST_VALUES: usize = 128;

/// How many values are looked at in all.
const MOST_WORK: usize = 200_000;

/// Copies of each item to allow for if the rules make items, and do not only move them from bag to bag.
const COPIES_OF_MADE_ITEMS: usize = 15;

/// What is assumed of a number that counts from 0, and whose end is known only in play.
const USUAL_ROUNDS: usize = 16;

/// Ordered as the items of bags are.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Whole(i64),
    Text(ArcStr),
    Truth(bool),
}

type Items = BTreeSet<Item>;

impl Item {
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Text(text) => Some(Self::Text(text.item.clone())),
            Value::Truth(truth) => Some(Self::Truth(*truth)),
            _ => value.as_i64().map(Self::Whole),
        }
    }

    fn into_value(self) -> Value {
        match self {
            Self::Whole(whole) => whole.into(),
            Self::Text(text) => Value::text(text),
            Self::Truth(truth) => truth.into(),
        }
    }
}

/// An atom, with the least and the greatest number that the conditions around it allow.
#[derive(Clone, Copy)]
struct Guarded<'r>(&'r Atom, i64, i64);

/// Where the values of a variable, a local or a temporary come from.
#[derive(Clone, Copy)]
enum Source<'r> {
    Atom(Guarded<'r>),
    Start(&'r Value),
    Calculation(Calculation, Guarded<'r>, Guarded<'r>),
    /// `+=` or `-=` on this root.
    Update(Calculation, Root, Guarded<'r>),
    /// From 0 up to this number, without it.
    Below(usize),
    Truth,
    /// Any item of the universe.
    Bag,
}

/// How values flow through the rules.
#[derive(Default)]
struct Flows<'r> {
    sources: HashMap<Root, Vec<Source<'r>>>,
    /// What is put in bags.
    put: Vec<Source<'r>>,
    /// The bounds that hold at the present point of the rules.
    guards: Vec<(Root, i64, i64)>,
    /// The temporary of each reduction that is under way, and whether it is a bag.
    reductions: Vec<(Root, bool)>,
}

/// `starts` has the starting value of each variable.
pub(super) fn guess(starts: &[Value], seats: &[SeatRules], budget: &Budget) -> Packing {
    #[cfg(test)]
    if let Some(packing) = crate::rules::tests::forced_packing() {
        return packing;
    }
    let mut flows = Flows::default();
    flows.add(Root::Choice, Source::Below(USUAL_ROUNDS));
    (0..).zip(starts).for_each(|(index, start)| flows.add(Root::Variable(index), Source::Start(start)));
    seats.iter().flat_map(SeatRules::regions).for_each(|region| flows.region(region));

    // Cards go from bag to bag, so one bag may come to hold them all.
    let mut copies = BTreeMap::new();
    starts.iter().for_each(|start| count_copies(start, &mut copies));
    let mut most = copies.values().copied().max().unwrap_or(1);
    if Packing::words_for(copies.len(), most) > MOST_WORDS {
        (copies, most) = (BTreeMap::new(), 1);
    }
    let mut universe: Items = copies.into_keys().collect();
    for source in &flows.put {
        let mut copies = BTreeMap::new();
        match source {
            Source::Atom(Guarded(Atom::Constant(bag @ Value::Bag(_)), ..)) => count_copies(bag, &mut copies),
            _ if flows.is_from_a_bag(source) => {}
            _ => most = most.max(COPIES_OF_MADE_ITEMS),
        }
        let wider = copies.values().copied().fold(most, usize::max);
        let new = copies.keys().filter(|item| !universe.contains(item)).count();
        if Packing::words_for(universe.len() + new, wider) <= MOST_WORDS {
            most = wider;
            universe.extend(copies.into_keys());
        }
    }
    let room = universe.len() + MOST_VALUES;
    let mut search = Search {
        flows: &flows,
        budget,
        universe,
        known: HashMap::default(),
        seen: HashSet::default(),
        work: 0,
        has_grown: true,
    };
    while std::mem::take(&mut search.has_grown) && search.work < MOST_WORK && search.universe.len() < room {
        search.seen.clear();
        for source in &flows.put {
            for item in search.source(source) {
                search.has_grown |= search.universe.len() < room && search.universe.insert(item);
            }
        }
    }
    Packing::new(search.universe.into_iter().map(Item::into_value).collect(), most)
}

/// Constants may be huge, so only the first item of a list is looked at.
fn starts_with_a_bag(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().next().is_some_and(|first| starts_with_a_bag(&first)),
        _ => matches!(value, Value::Bag(_)),
    }
}

/// Adds up the items of all the bags in `value`.
fn count_copies(value: &Value, copies: &mut BTreeMap<Item, usize>) {
    match value {
        Value::Bag(bag) => {
            // One item more than fits is enough to show that.
            for (item, own) in bag.runs().iter().take(MOST_WORDS * 64) {
                Item::of(item).into_iter().for_each(|item| *copies.entry(item).or_default() += own);
            }
        }
        Value::List(items) if items.as_range().is_none() => {
            items.iter().for_each(|item| count_copies(&item, copies))
        }
        _ => {}
    }
}

impl<'r> Flows<'r> {
    fn add(&mut self, root: Root, source: Source<'r>) {
        self.sources.entry(root).or_default().push(source);
    }

    fn guarded(&self, atom: &'r Atom) -> Guarded<'r> {
        let own = self.guards.iter().filter(|(root, ..)| atom.reads(*root));
        own.fold(Guarded(atom, i64::MIN, i64::MAX), |Guarded(atom, least, greatest), (_, low, high)| {
            Guarded(atom, least.max(*low), greatest.min(*high))
        })
    }

    fn atom(&self, atom: &'r Atom) -> Source<'r> {
        Source::Atom(self.guarded(atom))
    }

    fn is_from_a_bag(&self, source: &Source) -> bool {
        let Source::Atom(Guarded(Atom::Read(lvalue), ..)) = source else { return false };
        matches!(self.sources.get(&lvalue.root).map(Vec::as_slice), Some([Source::Bag]))
    }

    /// Notes the constant bags in `atom`, which come to lie in registers.
    fn note_constants(&mut self, atom: &'r Atom) {
        match atom {
            Atom::Constant(value) if starts_with_a_bag(value) => self.put.push(self.atom(atom)),
            Atom::List(items) => items.iter().for_each(|item| self.note_constants(item)),
            _ => {}
        }
    }

    fn region(&mut self, region: &'r Region) {
        with_stack(|| region.0.iter().for_each(|instruction| self.instruction(&instruction.kind)));
    }

    fn instruction(&mut self, kind: &'r InstructionKind) {
        match kind {
            InstructionKind::Let { temporary, ty, value } => {
                self.bind(Root::Temporary(*temporary), ty, value)
            }
            InstructionKind::Assign { target, value, .. } => {
                self.note_constants(value);
                self.add(target.root, self.atom(value));
            }
            InstructionKind::Update { target, calculation, amount, .. } => {
                self.add(target.root, Source::Update(*calculation, target.root, self.guarded(amount)));
            }
            InstructionKind::Scope(region) => self.region(region),
            InstructionKind::If(arms) => {
                let outer = self.guards.len();
                for (condition, region) in arms {
                    self.condition(condition);
                    let before = self.guards.len();
                    self.assume(condition, true);
                    self.region(region);
                    self.guards.truncate(before);
                    self.assume(condition, false);
                }
                self.guards.truncate(outer);
            }
            InstructionKind::Loop { counter, times, body } => {
                let rounds = times.as_i64().map_or(USUAL_ROUNDS, |times| times.max(0) as usize);
                self.add(Root::Temporary(*counter), Source::Below(rounds));
                self.region(body);
            }
            InstructionKind::While(condition, body) => {
                self.condition(condition);
                self.region(body);
            }
            InstructionKind::Yield(item) => match self.reductions.last() {
                Some((_, true)) => self.put.push(self.atom(item)),
                Some((root, false)) => self.add(*root, self.atom(item)),
                None => {}
            },
            _ => {}
        }
    }

    fn bind(&mut self, root: Root, ty: &Type, value: &'r Rvalue) {
        let source = match value {
            Rvalue::Roll { dice: atom, .. }
            | Rvalue::Cast(atom)
            | Rvalue::Item { list: atom @ Atom::Constant(_), .. }
                if ty.bag_items().is_some() =>
            {
                return self.put.push(self.atom(atom));
            }
            Rvalue::Copy(atom)
            | Rvalue::Cast(atom)
            | Rvalue::Roll { dice: atom, .. }
            | Rvalue::Item { list: atom, .. } => self.atom(atom),
            Rvalue::Calculate(calculation, a, b) => {
                Source::Calculation(*calculation, self.guarded(a), self.guarded(b))
            }
            Rvalue::Truth(condition) => {
                self.condition(condition);
                Source::Truth
            }
            Rvalue::Offset { length, .. } => Source::Below(*length),
            // Most functions of lists give some of what they are given.
            Rvalue::Apply(_, operands) => {
                return operands.iter().for_each(|atom| self.add(root, self.atom(atom)));
            }
            Rvalue::RollLoaded(_) => return,
            Rvalue::Draw { .. } => Source::Bag,
            Rvalue::Bag(function, operands) => {
                operands.iter().for_each(|operand| self.note_constants(operand));
                match function {
                    BagFunction::Add => return self.put.push(self.atom(&operands[1])),
                    BagFunction::Least | BagFunction::Greatest | BagFunction::Item => Source::Bag,
                    BagFunction::Length | BagFunction::Count => Source::Below(USUAL_ROUNDS),
                    BagFunction::Sum => Source::Below(MOST_VALUES / 2),
                    _ => return,
                }
            }
            Rvalue::Reduce(reduction, items) => {
                self.reductions.push((root, matches!(reduction, Reduction::Bag)));
                self.region(items);
                self.reductions.pop();
                if !matches!(reduction, Reduction::Sum) {
                    return;
                }
                Source::Below(MOST_VALUES / 2)
            }
        };
        self.add(root, source);
    }

    fn condition(&mut self, condition: &'r Condition) {
        with_stack(|| match condition {
            Condition::Not(operand) => self.condition(operand),
            Condition::All(operands) | Condition::Any(operands) => {
                operands.iter().for_each(|operand| self.condition(operand))
            }
            Condition::After(region, condition) => {
                self.region(region);
                self.condition(condition);
            }
            _ => {}
        })
    }

    /// Adds the bounds that follow if `condition` has this `outcome`.
    fn assume(&mut self, condition: &Condition, outcome: bool) {
        with_stack(|| match (condition, outcome) {
            (Condition::Not(operand), _) => self.assume(operand, !outcome),
            (Condition::All(operands), true) | (Condition::Any(operands), false) => {
                operands.iter().for_each(|operand| self.assume(operand, outcome));
            }
            (Condition::After(_, condition), _) => self.assume(condition, outcome),
            (Condition::Compare(test @ (Comparison::Less | Comparison::AtMost), a, b), _) => {
                let (low, high) = if outcome { (a, b) } else { (b, a) };
                let gap = i64::from(matches!(test, Comparison::Less) == outcome);
                match (low, high) {
                    (Atom::Read(low), _) if let Some(high) = high.as_i64() => {
                        self.guards.push((low.root, i64::MIN, high.saturating_sub(gap)));
                    }
                    (_, Atom::Read(high)) if let Some(low) = low.as_i64() => {
                        self.guards.push((high.root, low.saturating_add(gap), i64::MAX));
                    }
                    _ => {}
                }
            }
            _ => {}
        })
    }
}

/// Iterates towards the least fixed point of the flows, for what is put in bags.
struct Search<'s, 'r> {
    flows: &'s Flows<'r>,
    budget: &'s Budget,
    universe: Items,
    known: HashMap<Root, Items>,
    /// The roots that this round has come to.
    seen: HashSet<Root>,
    work: usize,
    has_grown: bool,
}

impl Search<'_, '_> {
    fn source(&mut self, source: &Source) -> Items {
        let mut items = match source {
            _ if self.work >= MOST_WORK => Items::new(),
            Source::Atom(atom) => self.guarded(atom),
            Source::Start(value) => self.constant(value),
            Source::Calculation(calculation, a, b) => {
                let (a, b) = (self.guarded(a), self.guarded(b));
                self.calculate(*calculation, &a, &b)
            }
            Source::Update(calculation, root, amount) => {
                let (old, amount) = (self.root(*root), self.guarded(amount));
                self.calculate(*calculation, &old, &amount)
            }
            Source::Below(end) => (0..MOST_VALUES.min(*end) as i64).map(Item::Whole).collect(),
            Source::Truth => [false, true].map(Item::Truth).into(),
            Source::Bag => self.universe.iter().take(MOST_VALUES).cloned().collect(),
        };
        self.work += 1 + items.len();
        while items.len() > MOST_VALUES {
            items.pop_last();
        }
        items
    }

    fn calculate(&mut self, calculation: Calculation, a: &Items, b: &Items) -> Items {
        self.work += a.len() * b.len();
        let result = |pair| match pair {
            (&Item::Whole(a), &Item::Whole(b)) => calculation.of(a, b).map(Item::Whole),
            _ => None,
        };
        a.iter().flat_map(|a| b.iter().map(move |b| (a, b))).filter_map(result).collect()
    }

    fn guarded(&mut self, Guarded(atom, least, greatest): &Guarded) -> Items {
        let mut items = self.atom(atom);
        items.retain(|item| !matches!(item, Item::Whole(whole) if whole < least || whole > greatest));
        items
    }

    fn atom(&mut self, atom: &Atom) -> Items {
        match atom {
            Atom::Constant(value) => self.constant(value),
            Atom::Read(lvalue) => self.root(lvalue.root),
            Atom::List(items) => items.iter().flat_map(|item| self.atom(item)).collect(),
            Atom::Range(ends) => {
                let (first, steps) = (self.atom(&ends[0]), self.source(&Source::Below(USUAL_ROUNDS)));
                self.calculate(Calculation::Add, &first, &steps)
            }
            Atom::Listed(..) => Items::new(),
        }
    }

    /// The scalars in `value`, or on its faces.
    fn constant(&mut self, value: &Value) -> Items {
        self.work += 1;
        let parts = match value {
            _ if self.work >= MOST_WORK => return Items::new(),
            Value::Dice(dice) => dice.total(self.budget).ok().map(|dice| dice.faces().list().clone()),
            Value::Bag(bag) => Some(bag.one_of_each().items().clone()),
            _ => value.as_list().cloned(),
        };
        match parts {
            Some(parts) => parts.iter().take(MOST_VALUES).flat_map(|part| self.constant(&part)).collect(),
            None => Item::of(value).into_iter().collect(),
        }
    }

    fn root(&mut self, root: Root) -> Items {
        if self.seen.insert(root) {
            for source in self.flows.sources.get(&root).into_iter().flatten() {
                let items = with_stack(|| self.source(source));
                let known = self.known.entry(root).or_default();
                for item in items {
                    self.has_grown |= known.len() < MOST_VALUES && known.insert(item);
                }
            }
        }
        self.known.get(&root).cloned().unwrap_or_default()
    }
}
