//! Why arithmetic has no answer.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberError {
    /// Past the limit on digits.
    TooManyDigits,
    /// Rounding to more places than that limit.
    TooManyPlaces,
    DivisionByZero,
    /// Zero to a negative power.
    ReciprocalOfZero,
    /// A negative number to a fractional power.
    NegativeBase,
    RoundingInfinity,
    /// Such as infinity less infinity.
    Indeterminate,
    /// Beyond the range of floats.
    Overflow,
}
