//! Pools: dice or dealt cards that remember their members.
//!
//! Questions about them are worked out face by face (Liu, "Icepool: Efficient Computation of Dice Pool
//! Probabilities", 2022). `schedule` puts the faces in order, `branches` says how many members may show each,
//! `folds` keeps what a question needs of that, and `evaluate` adds up the weights.

mod branches;
mod evaluate;
mod folds;
mod forecast;
mod queries;
mod row;
mod schedule;
mod states;

use std::sync::Arc;

use dashu_int::UBig;

use super::Total;
use crate::budget::Budget;
use crate::limits;
use crate::value::{Bag, Fault, FaultKind, Value};

#[derive(Clone, Default)]
pub(super) struct Pool {
    source: Source,
    /// In the order in which they are applied.
    keeps: Vec<Keep>,
    /// Whether some member has exploded, and so no longer shows the faces that it rolled.
    has_exploded: bool,
}

#[derive(Clone)]
enum Source {
    Rolled(Vec<Group>),
    /// So many of these cards.
    Dealt(u32, Bag),
}

impl Default for Source {
    fn default() -> Self {
        Self::Rolled(vec![])
    }
}

/// Like dice.
#[derive(Clone)]
struct Group {
    die: Arc<Total>,
    /// How many they may be, ascending, each with its weight.
    counts: Arc<[(u32, UBig)]>,
}

impl Group {
    fn most(&self) -> u32 {
        self.counts[self.counts.len() - 1].0
    }
}

#[derive(Clone, Copy)]
pub(super) enum Keep {
    Highest(u32),
    Lowest(u32),
}

/// Which members count, among all of them in order.
#[derive(Clone, Copy)]
struct Window {
    above: u32,
    kept: u32,
    below: u32,
}

impl Pool {
    pub fn of(count: u32, die: Arc<Total>) -> Self {
        Self::rolled(vec![Group { die, counts: [(count, UBig::ONE)].into() }])
    }

    pub fn of_rolled_count(count: &Total, die: Arc<Total>) -> Result<Self, Fault> {
        let counts = count.entries().map(|(face, weight)| {
            let Some(count) = face.as_number().and_then(|count| count.to_natural()) else {
                let message = format!("a pool cannot have {} dice", face.brief());
                let help = "roll a whole number that is not negative, as in `die(max(x, 0) for x in d4 - 2)`";
                let kind = if face.as_number().is_some() { FaultKind::Value } else { FaultKind::Type };
                return Err(Fault::new(kind, message).with_help(help));
            };
            let count = u32::try_from(count).ok().filter(|count| *count as usize <= limits::SIZE);
            Ok((count.ok_or_else(Self::too_many_members)?, weight.to_natural().expect("weights are whole")))
        });
        Ok(Self::rolled(vec![Group { die, counts: counts.collect::<Result<_, _>>()? }]))
    }

    pub fn dealt(cards: Bag, count: u32) -> Self {
        Self { source: Source::Dealt(count, cards), ..Self::default() }
    }

    fn rolled(groups: Vec<Group>) -> Self {
        Self { source: Source::Rolled(groups), ..Self::default() }
    }

    pub fn has_exploded(&self) -> bool {
        self.has_exploded
    }

    pub fn too_many_members() -> Fault {
        Fault::too_many("dice in a pool", "use fewer dice")
    }

    /// Notes that each member is the total of `inner`. If that is one exploded die, so is each member.
    pub fn of_totals_of(self, inner: Option<&Self>) -> Self {
        Self { has_exploded: inner.is_some_and(|inner| inner.has_exploded && inner.most_kept() <= 1), ..self }
    }

    pub fn exploded(self) -> Self {
        Self { has_exploded: true, ..self }
    }

    /// Takes in the members of `other`. This pool is rolled, and keeps all its own.
    pub fn join(&mut self, other: &Self, budget: &Budget) -> Result<(), Fault> {
        let (Source::Rolled(groups), Some(others)) = (&mut self.source, other.all_rolled()) else {
            let message = "dice that were kept or dealt depend on each other, so they cannot join a pool";
            return Err(Fault::bad_value(message, "to take their total as one die, put it in `pool(1, …)`"));
        };
        for other in others.iter().filter(|other| other.most() > 0) {
            budget.check()?;
            let is_fixed = |group: &Group| group.counts.len() == 1;
            let is_like = |group: &&mut Group| is_fixed(group) && group.die.is_same_as(&other.die);
            match groups.iter_mut().filter(|_| is_fixed(other)).rfind(is_like) {
                Some(like) => like.counts = [(like.most().saturating_add(other.most()), UBig::ONE)].into(),
                None => groups.push(other.clone()),
            }
        }
        self.has_exploded |= other.has_exploded;
        if self.most_members() as usize > limits::SIZE { Err(Self::too_many_members()) } else { Ok(()) }
    }

    pub fn keeping(&self, keep: Keep) -> Result<Self, Fault> {
        need_an_order(&self.a_face_of_each_kind())?;
        let mut pool = self.clone();
        pool.keeps.push(keep);
        Ok(pool)
    }

    /// With each die replaced, for the query that is called `query`.
    pub fn with_each(
        &self,
        query: &str,
        change: impl Fn(&Total) -> Result<Total, Fault>,
    ) -> Result<Self, Fault> {
        if self.all_rolled().is_none() {
            let (message, help) = match self.source {
                Source::Rolled(_) => (
                    format!("`{query}` cannot follow `highest` or `lowest`"),
                    "change the dice first, and keep some afterwards, as in `4d6.reroll(1).highest(3)`",
                ),
                Source::Dealt(..) => (
                    format!("`{query}` needs dice, not dealt cards"),
                    "cards that are put back are dice, as in `pool(5, die(deck))`",
                ),
            };
            return Err(Fault::bad_value(message, help).of_operand(0));
        }
        self.with_dice(change)
    }

    fn with_dice(&self, change: impl Fn(&Total) -> Result<Total, Fault>) -> Result<Self, Fault> {
        let Source::Rolled(groups) = &self.source else { return Ok(self.clone()) };
        let changed =
            |group: &Group| Ok(Group { die: Arc::new(change(&group.die)?), counts: group.counts.clone() });
        let source = Source::Rolled(groups.iter().map(changed).collect::<Result<_, Fault>>()?);
        Ok(Self { source, keeps: self.keeps.clone(), has_exploded: self.has_exploded })
    }

    /// A deal has no groups.
    fn groups(&self) -> &[Group] {
        if let Source::Rolled(groups) = &self.source { groups } else { &[] }
    }

    /// The groups, if the members are independent dice.
    fn all_rolled(&self) -> Option<&[Group]> {
        (matches!(self.source, Source::Rolled(_)) && self.keeps.is_empty()).then(|| self.groups())
    }

    /// The die, if the pool is just that and it has not exploded.
    pub fn plain_die(&self) -> Option<&Arc<Total>> {
        self.only_die().filter(|_| !self.has_exploded)
    }

    pub fn only_die(&self) -> Option<&Arc<Total>> {
        match self.all_rolled()? {
            [Group { die, counts }] if matches!(**counts, [(1, _)]) => Some(die),
            _ => None,
        }
    }

    fn most_kept(&self) -> u32 {
        self.window(self.most_members()).kept
    }

    /// Before any are dropped.
    fn most_members(&self) -> u32 {
        match &self.source {
            Source::Rolled(groups) => groups.iter().map(Group::most).fold(0, u32::saturating_add),
            Source::Dealt(count, _) => *count,
        }
    }

    fn window(&self, members: u32) -> Window {
        let whole = Window { above: 0, kept: members, below: 0 };
        self.keeps.iter().fold(whole, |Window { above, kept, below }, keep| match *keep {
            Keep::Highest(most) => {
                Window { above, kept: kept.min(most), below: below + kept.saturating_sub(most) }
            }
            Keep::Lowest(most) => {
                Window { above: above + kept.saturating_sub(most), kept: kept.min(most), below }
            }
        })
    }

    pub fn a_face_of_each_kind(&self) -> Vec<Value> {
        let mut examples: Vec<Value> = vec![];
        if let Source::Dealt(_, cards) = &self.source {
            examples.extend(cards.runs().first().map(|(card, _)| card.clone()));
        }
        for faces in self.groups().iter().map(|group| group.die.faces()) {
            // The numbers come first.
            for face in
                (faces.numeric_count().saturating_sub(1)..faces.list().len()).map(|at| faces.list().at(at))
            {
                if examples.iter().all(|example| example.kind() != face.kind()) {
                    examples.push(face);
                }
            }
        }
        examples
    }

    /// A face that is no number.
    fn odd_face(&self) -> Option<Value> {
        self.a_face_of_each_kind().into_iter().find(|face| face.as_number().is_none())
    }

    pub fn has_total(&self) -> bool {
        self.most_kept() <= 1 || self.odd_face().is_none()
    }
}

fn need_an_order(faces: &[Value]) -> Result<(), Fault> {
    let Some(other) = faces.iter().find(|face| face.kind() != faces[0].kind()) else { return Ok(()) };
    let message = format!(
        "these members have no order, since one may be {} and another {}",
        faces[0].kind(),
        other.kind()
    );
    Err(Fault::wrong_type(message, "give the dice faces of one kind"))
}

pub(super) fn too_large() -> Fault {
    Fault::new(FaultKind::Size, "this pool is too large for this question")
        .with_help("use fewer dice or fewer faces, or keep fewer of them")
}
