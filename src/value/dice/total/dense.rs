//! Combines dice whose results are whole numbers not far apart, with a bit for each in place of a hash table.

use super::{COMBINING, too_many_outcomes};
use crate::budget::Budget;
use crate::limits;
use crate::number::{Arithmetic, Number};
use crate::value::{Fault, Finite, Value};

/// The most numbers from the least result to the greatest, for each pair of faces and in all.
const SPAN_A_PAIR: u64 = 64;
const SPAN: u64 = 1 << 30;

/// A face and its weight.
type WeightedFace = (i64, i64);

/// The results in order with their weights, unless the dice do not suit this way.
pub(super) fn combine(
    a: &Finite,
    operator: Arithmetic,
    b: &Finite,
    budget: &Budget,
) -> Result<Option<Vec<(Value, Number)>>, Fault> {
    let Some((least, span)) = bounds(a, operator, b) else { return Ok(None) };
    let (Some(a), Some(b)) = (sides(a, budget)?, sides(b, budget)?) else { return Ok(None) };
    let offset = |left: i64, right: i64| {
        let result = operator.in_one_word(left, right).expect("every result lies between the bounds");
        result.abs_diff(least) as usize
    };
    let progress = |done: usize| match done % (1 + 65_536 / b.len()) {
        0 => budget.progress(COMBINING, done as u64, Some(2 * a.len() as u64)),
        _ => Ok(()),
    };

    let (mut marks, mut count) = (budget.filled(0u64, span.div_ceil(64))?, 0);
    for (row, (left, _)) in a.iter().enumerate() {
        progress(row)?;
        for (right, _) in &b {
            let at = offset(*left, *right);
            count += usize::from(marks[at / 64] >> (at % 64) & 1 == 0);
            marks[at / 64] |= 1 << (at % 64);
        }
        if count > limits::SIZE {
            return Err(too_many_outcomes());
        }
    }

    budget.reserve(
        marks.len() * size_of::<u32>() + count * (size_of::<WeightedFace>() + 2 * size_of::<Value>()),
    )?;
    let running = |sum: &mut u32, word: &u64| Some(std::mem::replace(sum, *sum + word.count_ones()));
    let before: Vec<u32> = marks.iter().scan(0, running).collect();
    let mut results: Vec<WeightedFace> = vec![(0, 0); count];
    for (row, (left, weight)) in a.iter().enumerate() {
        progress(a.len() + row)?;
        for (right, other_weight) in &b {
            let at = offset(*left, *right);
            let rank = before[at / 64] + (marks[at / 64] & ((1 << (at % 64)) - 1)).count_ones();
            let result = &mut results[rank as usize];
            *result = (least + at as i64, result.1 + weight * other_weight);
        }
    }
    Ok(Some(results.into_iter().map(|(face, weight)| (face.into(), Number::Int(weight))).collect()))
}

/// The least result, and how many numbers reach from it to the greatest. `None` if those are too many, or a
/// result or a weight might not fit in a word.
fn bounds(a: &Finite, operator: Arithmetic, b: &Finite) -> Option<(i64, usize)> {
    let (Number::Int(total), Number::Int(other_total)) = (a.total(), b.total()) else { return None };
    total.checked_mul(*other_total)?;
    let ends =
        |dice: &Finite| Some([dice.list().at(0).as_i64()?, dice.list().at(dice.list().len() - 1).as_i64()?]);
    let (mut least, mut greatest) = (i64::MAX, i64::MIN);
    for left in ends(a)? {
        for right in ends(b)? {
            let corner = operator.in_one_word(left, right)?;
            (least, greatest) = (least.min(corner), greatest.max(corner));
        }
    }
    let (span, pairs) = (greatest.abs_diff(least), a.list().len() as u64 * b.list().len() as u64);
    (span < SPAN.min(SPAN_A_PAIR * pairs)).then(|| (least, span as usize + 1))
}

fn sides(dice: &Finite, budget: &Budget) -> Result<Option<Vec<WeightedFace>>, Fault> {
    budget.reserve(2 * dice.list().len() * size_of::<WeightedFace>())?;
    let side = |(index, face): (usize, Value)| face.as_i64().zip(dice.weight(index).to_i64_saturating());
    Ok(dice.list().iter().enumerate().map(side).collect())
}
