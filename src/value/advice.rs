//! Helps on going from a distribution to its outcomes without losing their chances.

/// For working out `face` from each outcome `x` of some dice.
pub(crate) fn of_each_roll(face: &str) -> String {
    format!("name each roll, and make new dice, as in `die({face} for x in 2d6)`")
}

/// For a game's distribution where dice are needed.
pub(crate) fn as_dice() -> String {
    "ask for it in fractions beforehand, as in `let r = g.exact.final.score`, and make dice of that: `die(x for x in r)`".into()
}

/// For a `for` over the distribution `name`.
pub(crate) fn weighted_sum(name: &str) -> String {
    format!(
        "`.outcomes` lists what is possible, not how likely: weigh each by its chance, as in the mean \
         `sum([x * {name}.chance(x) for x in {name}.outcomes])`"
    )
}
