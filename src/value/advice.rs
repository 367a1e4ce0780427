//! Helps on going from a distribution to its outcomes without losing their chances.

/// The dice that show `face` whenever the distribution `name` shows `x`, in backticks.
pub(crate) fn weighted_die(name: &str, face: &str) -> String {
    format!("`die([{face} for x in {name}.outcomes], weights: [{name}.chance(x) for x in {name}.outcomes])`")
}

/// For working out `face` from each outcome `x` of some dice.
pub(crate) fn outcome_by_outcome(face: &str) -> String {
    format!(
        "name the dice, as in `let r = …`, and make new ones of their outcomes: {}",
        weighted_die("r", face)
    )
}

/// For a game's distribution where dice are needed.
pub(crate) fn as_dice() -> String {
    let die = "`die(r.outcomes, weights: [r.chance(x) for x in r.outcomes])`";
    format!(
        "ask for it in fractions beforehand, as in `let r = g.exact.final.score`, and make dice of that: {die}"
    )
}

/// For a `for` over the distribution `name`.
pub(crate) fn weighted_sum(name: &str) -> String {
    format!(
        "`.outcomes` lists what is possible, not how likely: weigh each by its chance, as in the mean \
         `sum([x * {name}.chance(x) for x in {name}.outcomes])`"
    )
}
