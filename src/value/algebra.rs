//! The built-in functions of numbers.

use std::f64::consts::{LN_2, LOG2_E};
use std::ops::Range;

use dashu_int::UBig;

use super::{Arguments, Fault, Value, operators};
use crate::budget::Budget;
use crate::number::{Arithmetic, Number, NumberError, check_bits};

pub(crate) fn product(arguments: &Arguments) -> Result<Value, Fault> {
    let list = arguments.list(0)?;
    let (mut has_zero, mut is_exact) = (false, true);
    for (step, item) in list.iter().enumerate() {
        arguments.budget.check_at(step)?;
        if !matches!(item, Value::Number(_) | Value::Dice(_)) {
            return Err(arguments.odd_item(0, "numbers or dice", &item));
        }
        has_zero |= item.as_i64() == Some(0);
        is_exact &= item.as_number().is_some_and(Number::is_exact);
    }
    if has_zero && is_exact {
        return Ok(Number::ZERO.into());
    }
    multiply(0..list.len(), &|index| Ok(list.at(index)), arguments.budget)
        .map_err(|fault| fault.of_operand(0))
}

/// By binary splitting: factors of like size multiply fastest, and a product that is too long is soon found.
fn multiply(
    indices: Range<usize>,
    factor: &impl Fn(usize) -> Result<Value, Fault>,
    budget: &Budget,
) -> Result<Value, Fault> {
    let Range { start, end } = indices;
    match indices.len() {
        0 => Ok(Number::ONE.into()),
        1 => budget.check_at(start).map_err(Fault::from).and_then(|()| factor(start)),
        _ => {
            let middle = start.midpoint(end);
            let (left, right) =
                (multiply(start..middle, factor, budget)?, multiply(middle..end, factor, budget)?);
            Arithmetic::Multiply.apply(&left, &right, budget)
        }
    }
}

pub(crate) fn factorial(arguments: &Arguments) -> Result<Value, Fault> {
    let n = arguments.whole(0)?;
    if n < 0 {
        let message = format!("{} has no factorial", arguments.value(0).brief());
        return Err(Fault::bad_value(message, "give a whole number from 0 up").of_operand(0));
    }
    // n! is at least (n / e)^n.
    check_bits(n as f64 * ((n.max(1) as f64).log2() - LOG2_E))?;
    multiply(1..n as usize + 1, &|factor| Ok(factor.into()), arguments.budget)
}

pub(crate) fn choose(arguments: &Arguments) -> Result<Value, Fault> {
    let whole = |index: usize| {
        operators::whole(arguments.value(index), "this argument of `choose`")
            .map_err(|fault| fault.of_operand(index))
    };
    let (n, k) = (whole(0)?, whole(1)?);
    let (Some(all), Some(chosen)) = (n.to_natural(), k.to_natural()) else { return Ok(Number::ZERO.into()) };
    if chosen > all {
        return Ok(Number::ZERO.into());
    }
    let fewer = usize::try_from((&all - &chosen).min(chosen)).unwrap_or(usize::MAX);
    if fewer > 0 {
        // The result is at least (n / k)^k.
        check_bits(fewer as f64 * (n.log(None)?.to_f64() / LN_2 - (fewer as f64).log2()))?;
    }
    arguments.budget.reserve(fewer * (size_of::<UBig>() + n.heap_bytes()))?;
    let factors = binomial_factors(&all, fewer, arguments.budget)?;
    multiply(0..fewer, &|index| Ok(Number::whole(factors[index].clone())?.into()), arguments.budget)
}

/// n, n - 1, …, n - k + 1 with the primes of k! divided out, so that no partial product passes the result.
fn binomial_factors(n: &UBig, k: usize, budget: &Budget) -> Result<Vec<UBig>, Fault> {
    let mut factors: Vec<UBig> = (0..k).map(|less| n - less).collect();
    let mut is_composite = vec![false; k + 1];
    for prime in 2..=k {
        budget.check_at(prime)?;
        if is_composite[prime] {
            continue;
        }
        is_composite.iter_mut().step_by(prime).for_each(|multiple| *multiple = true);
        // By Legendre's formula, k! holds the prime k / power times for each of its powers.
        for power in
            std::iter::successors(Some(prime), |power| power.checked_mul(prime).filter(|next| *next <= k))
        {
            for factor in factors[n % power..].iter_mut().step_by(power).take(k / power) {
                *factor /= prime;
            }
        }
    }
    Ok(factors)
}

pub(crate) fn log(arguments: &Arguments) -> Result<Value, Fault> {
    let number = arguments.number(0)?;
    let base = arguments.optional(1).map(|_| arguments.number(1)).transpose()?;
    if number.sign().is_le() {
        let message = format!("{} has no logarithm", arguments.value(0).brief());
        let help = "handle that case first, as in `if x > 0 then log(x) else 0`";
        return Err(Fault::bad_value(message, help).of_operand(0));
    }
    if base
        .is_some_and(|base| base.sign().is_le() || base.is_infinite() || base.total_cmp(&Number::ONE).is_eq())
    {
        let message = format!("{} cannot be the base of a logarithm", arguments.value(1).brief());
        let help = "give a finite number above 0 other than 1, as in `log(8, 2)`";
        return Err(Fault::bad_value(message, help).of_operand(1));
    }
    Ok(number.log(base)?.into())
}

pub(crate) fn round(arguments: &Arguments) -> Result<Value, Fault> {
    let digits = if arguments.optional(1).is_some() { arguments.whole(1)? } else { 0 };
    Ok(arguments.number(0)?.round(digits)?.into())
}

pub(crate) fn sqrt(arguments: &Arguments) -> Result<Value, Fault> {
    let root = arguments.number(0)?.sqrt().map_err(|error| match error {
        NumberError::NegativeBase => {
            let message = format!("{} has no square root", arguments.value(0).brief());
            Fault::bad_value(message, "take `abs` of the number first")
        }
        other => other.into(),
    });
    Ok(root?.into())
}
