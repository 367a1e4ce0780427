//! Random scripts that are well formed, and mostly make sense. They must parse, and give the same result twice.

use super::forms::{Kind, Writer};
use super::sandbox::is_out_of_budget;
use super::{Verdict, evaluation, games};

const PRELUDE: &str = r#"
use "small.game"
shells street { count: 4, actions: "1n 12" }
let x = 2
let twice(v) = v + v
"#;

#[rustfmt::skip]
const FORMS: &[Kind] = &[
    // A statement.
    ('S', &["show %V", "show %V, %V", "show %A", "let x = %N", "expect (%T) or true", "save %V to \"v.json\""], &[
        "save %F to \"f.csv\"", "save %F to \"f.svg\"", "save %R to \"r.xlsx\"", "save %R to \"r.csv\"\nshow read(\"r.csv\")",
        "for x in %L {\n%S\n}", "if %T { %S } else if %T {\n%S }\nelse { %S }", "let twice(v) = %N\nshow twice(%V)",
        "show %V # a comment\nshow 1",
    ]),
    // Any value, and any question, which need not make sense.
    ('V', &["%N", "%T", "%X", "%L", "%D", "%R", "%G", "%P", "%I -> %I"], &["[%V, %V]", "{ a: %V, b: %V }", "%A"]),
    ('A', &["%V"], &[
        "(%V) + (%V)", "(%V) * (%V)", "(%V) == (%V)", "(%V) < (%V)", "(%V) ~= (%V)", "(%V) in (%V)", "(%V)[%V]", "-(%V)", "(%V).mean",
        "bag(%V, copies: %V)", "parts(%V, size: %V)", "bag(%L) - (%V)", "die(%V for x in %V)", "chance(%V for x in %V)",
        "sum(%V)", "sort(%V)", "min(%V)", "die(%V)", "die(%L, weights: %L)", "(%D).chance(%V)", "(%D).quantile(%V)", "%G.with(players: %V)",
        "%G.with(first: %V)", "%G.play(dice: %V)", "%G.simulate(%I, limit: %V)", "small.with(teleporters: %V)", "small.with(die: %D).rolls.mean",
        "small.with(start: %V)", "small.step(%V, %V)", "street.with(actions: %V)", "%G.advice", "%G.policy", "%G.final", "%G.exact.advice",
    ]),
    // A small whole number, an extreme number, and any number.
    ('I', &["1", "2", "3", "6", "0", "length(g.players)"], &["length(%L)", "(%I + %I)"]),
    ('E', &["-1", "infinity", "-infinity", "2^63", "-2^63", "(2^63 - 1)", "2^64", "1e400", "1e-400", "sqrt(2) * 1e308", "sqrt(0)", "1e-12"], &[]),
    ('N', &["%I", "%I", "x", "1/3", "0.25", "25%%", "1_000", "sqrt(2)", "(%E)"], &[
        "(%N + %N)", "(%N - %N)", "(%N * %N)", "(%N / %N)", "(%N div %N)", "(%N mod %N)", "(%N)^%I", "(%N)^-%I", "(- %N)", "abs(%N)", "floor(%N)",
        "ceil(%N)", "round(%N)", "round(%N, %I)", "sqrt(abs(%N))", "min(%N, %N)", "max(%L + [%N])", "sum(%L)", "twice(%N)", "(%L + [0])[1]",
        "(if %T then %N else %N)", "(%D).mean", "(%D).variance", "(%D).sd", "(%D).min", "(%D).max", "(%D).mode", "(%D).median", "(%D).chance(%N)",
        "(%D).at_most(%N)", "(%D).at_least(%N)", "(%D).quantile(1 / (%I + 1))", "chance(%T for x in %U)", "%P.rolls", "%G.winner.chance(\"Player 1\")", "small.step(%I, 3)",
    ]),
    ('T', &["true", "false"], &[
        "%N < %N", "%N >= %N", "%N ~= %N", "%N ~= %N within 0.1", "%I == %I", "%X != %X", "%I in %L", "not %T", "(%T and %T)", "(%T or %T)",
        "any([%T for x in %L])", "every([%T, %T])", "%B.finishable",
    ]),
    ('X', &["\"\"", "\"Ann\"", "\"=1+1\"", "\"<é\\\"&>\\n\"", "“007”", "\"\u{1b}[2J\""], &["text(%V)", "(%X + %X)", "%P.winner"]),
    // A list of numbers, and a distribution.
    ('L', &["[]", "[3, 1, 2]", "(%I..%I)"], &[
        "[%N, %N,]", "[\n%N for x in %L if %T\n]", "[x * y for x in %L for y in %L]", "sort(%L)", "reverse(%L)", "(%L + %L)", "%B.landings", "%B.traps",
        "street.candidates", "sort(bag(%L, copies: %I) + %I)", "[sum(x) for x in parts(bag(%L))]", "(%U).outcomes",
    ]),
    ('U', &["d6", "2d4", "d(%I + 1)"], &[
        "(%U + %U)", "(%U - %N)", "(%U * %U)", "die(%L + [1])", "die([%N, %N], weights: [%I, 1])",
        "die(%N for x in %U)", "die(%U for x in %L for y in %D if %T)", "die([%N, %N], chances: [%N, 25%%])",
    ]),
    ('D', &["%U", "%G.rolls", "%G.turns"], &[
        "%G.rolls.finished", "%G.simulate(%I + 1, limit: 50).rolls", "%G.simulate(30, limit: 50).turns.finished", "%B.after(%I)", "street.odds",
        "street.with(actions: [shuffle([1, 2, 3]), empty(%I), swap(1, 4)]).origin",
    ]),
    // A board, any game, a play, a table, and what can be drawn.
    ('B', &["small"], &["small.exact", "%B.with(die: d(%I + 1))", "%B.with(overshoot: \"bounce\")", "%B.with(start: %I)", "%B.with(last: 10 + %I)"]),
    ('G', &["g", "g.exact", "%B"], &["%B.with(players: 2)", "%G.with(first: 1)"]),
    ('P', &["%G.play(limit: 20)"], &["%G.play(seed: %I, limit: %I)", "small.play(dice: [%I, %I])"]),
    ('R', &["%P.log", "street.log", "%B.visits", "read(\"board.csv\")"], &["[{ n: x, y: %N } for x in %L]", "[{ name: %X, v: %V }]"]),
    ('F', &["%D", "%G.winner", "%P", "[{ n: x, y: %N, z: %N } for x in 1..3]", "[{ name: %X, y: %N }]"], &["%R", "%B"]),
];

/// The statements take their bytes from the front, and the game `g` from the back.
pub fn write(bytes: &[u8]) -> String {
    let game = games::declaration(&bytes.iter().rev().copied().collect::<Vec<u8>>());
    format!("{PRELUDE}{game}{}", Writer::new(bytes, &[FORMS]).fill("%S\n%S; %S\n", 4))
}

pub fn check(bytes: &[u8]) -> Verdict {
    let script = write(bytes);
    let outcomes = [evaluation::run(script.as_bytes()), evaluation::run(script.as_bytes())];
    if !outcomes.iter().any(|outcome| outcome.as_ref().is_err_and(is_out_of_budget)) {
        let [first, second] = outcomes.clone().map(|outcome| outcome.map_err(|error| error.json()));
        assert_eq!(first, second, "{script}");
    }
    if let Err(error) = &outcomes[0] {
        assert!(!error.code().starts_with("syntax::"), "{script}\n{}", error.text(120));
    }
    (&outcomes[0]).into()
}
