//! Random small boards, with every house rule, for property tests.

use std::fmt;
use std::sync::Arc;

use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;

use super::{Board, Jumps, Overshoot, Square};
use crate::budget::Budget;
use crate::number::Number;
use crate::value::Total;

pub(crate) fn boards(longest: Square, most_players: usize) -> impl Strategy<Value = Board> {
    (1..=longest, 1..=most_players).prop_flat_map(|(last, players)| {
        let squares = i64::from(last);
        let teleporters = (btree_map(0..squares, 0..=squares, 0..=last as usize / 2), any::<bool>());
        let faces = btree_map(prop_oneof![6 => 1i64..7, 2 => -3i64..1, 1 => 7i64..40], 1i64..4, 1..5);
        let overshoot = prop::sample::select(vec![Overshoot::Clamp, Overshoot::Stay, Overshoot::Bounce]);
        let special = (btree_set(-1i64..7, 0..3), prop::option::weighted(0.2, btree_set(1i64..7, 1..5)));
        let seats = (vec(prop_oneof![3 => Just(0), 1 => 0..=last], players), 0..players);
        (teleporters, faces, overshoot, special, seats).prop_filter_map(
            "the teleporters loop",
            move |((pairs, chained), faces, overshoot, (again, enter), (starts, first))| {
                let budget = Budget::default();
                let jumps = Jumps::new(&Vec::from_iter(pairs), last, chained, &budget).ok()?;
                let weighted = faces.iter().map(|(face, weight)| ((*face).into(), Number::Int(*weight)));
                let die = Arc::new(Total::weighted(weighted, &budget).ok()?);
                let (again, enter) = (Vec::from_iter(again), enter.map(Vec::from_iter));
                Some(Board {
                    last,
                    jumps,
                    die,
                    results: faces.into_keys().collect(),
                    overshoot,
                    again,
                    enter,
                    starts,
                    first,
                })
            },
        )
    })
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { last, jumps, die, overshoot, again, enter, starts, first, .. } = self;
        write!(f, "last {last}, {:?}, chain {}, {die}, {overshoot:?}, ", jumps.pairs, jumps.chained)?;
        write!(f, "again {again:?}, enter {enter:?}, starts {starts:?}, first {first}")
    }
}
