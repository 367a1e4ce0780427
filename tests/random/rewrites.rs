//! A game with bags, tallies, `let`s, procedures, `setup` and `while` must agree with the same game written without.

use super::Verdict;
use super::forms::{Kind, Writer};
use super::sandbox::{Sandbox, is_out_of_budget};

const COMPARISON: &str = include_str!("rewrites.game");

/// `«short|plain»` is written one way in each game. In the plain one, a bag is a list of the counts of 1, 2 and 3.
#[rustfmt::skip]
const RULES: &[Kind] = &[
    // A whole number, and a truth.
    ('w', &[
        "a", "own", "next.own", "1", "2", "seat", "«length|sum»(deck)", "«length|sum»(next.hand)", "«count(hand, 2)|hand[2]»",
        "«sum(hand)|(hand[1] + 2 * hand[2] + 3 * hand[3])»", "«length(unique(deck))|length([n for n in deck if n > 0])»",
        "«lead|(own - next.own)»", "«next.lead|(next.own - player(next.seat mod length(players) + 1).own)»",
    ], &["(%w + %w)", "(%w - %w)", "«twice(|(2 * »%w)", "(if %t then %w else %w)"]),
    ('t', &["a == 2", "own > 0", "«3 in hand|hand[3] > 0»", "hand == next.hand", "«length|sum»(deck) > 1"], &[
        "%w < %w", "(not %t)", "(%t or %t)",
    ]),
    // A statement.
    ('s', &[
        "a = (%w + roll(d2)) mod 3", "own = %w mod 3", "again", "won += %w", "next.chips -= %w", "chips += roll(d2)",
        "if «length|sum»(deck) > 0 { «hand += draw(deck)|let c = roll(die(1..3, weights: deck)); deck[c] -= 1; hand[c] += 1» }",
        "if «length|sum»(next.hand) > 0 { «draw(next.hand)|let c = roll(die(1..3, weights: next.hand)); next.hand[c] -= 1» }",
        "if «length|sum»(hand) < 2 { «hand += roll(d3, count: 2)|for c in roll(d3, count: 2) { hand[c] += 1 }» }",
        "«deck += hand; hand = bag()|for c in 1..3 { deck[c] += hand[c] }; hand = [0, 0, 0]»",
        "«for c in hand { won += c }|for c in 1..3 { won += c * hand[c] }»",
        "«pay(|if true { let x = »%w«)|; won += x; a = (a + x) mod 3; if a == 2 and x == 4 { seen = true }; mover wins if x == 4 }»",
        "«while a < 2 { a += roll(d2) }|for k in 1..2 { if a < 2 { a += roll(d2) } }»; a = a mod 3",
        "if %t { «|if a == 2 { seen = true }; »%o wins }",
        // Long enough to be tested for having no end.
        "if a == 1 { let k = 0; «while k < 18 and roll(d2) == 1 { k += 1 }|for j in 0..17 { if k == j and roll(d2) == 1 { k += 1 } }»; a = k mod 3 }",
        "while «length|sum»(deck) > 3 { «draw(deck)|let c = roll(die(1..3, weights: deck)); deck[c] -= 1» }",
        "«expect length(deck + hand) == length(deck) + length(hand)|if false { }»",
    ], &["%s; %s", "if %t { %s }", "if %t { %s } else { %s }"]),
    ('o', &["mover", "next", "highest own", "nobody"], &[]),
    ('y', &["\"best\"", "\"best\"", "\"random\""], &[]),
    ('0', &["0", "1", "2"], &[]),
    ('i', &[
        "", "a = roll(d2);", "own = roll(d2); won += own;",
        "if «length|sum»(deck) > 0 { «hand += draw(deck)|let c = roll(die(1..3, weights: deck)); deck[c] -= 1; hand[c] += 1» };",
    ], &[]),
    ('a', &["", "maximise won", "minimise won", "maximise own"], &[]),
    ('m', &[
        "", "move give(c in «hand|1..3») if «true|begun and hand[c] > 0» { «hand -= c; next.hand += c|hand[c] -= 1; next.hand[c] += 1»; %s; %z }",
        "move take(«two in parts(deck, size: 2)|c in 1..3, e in c..3») if «true|begun and deck[c] > 0 and deck[e] > (if c == e then 1 else 0)» {
           «deck -= two; hand += two|for n in [c, e] { deck[n] -= 1; hand[n] += 1 }»; %z }",
    ], &[]),
    // How every move ends. `fuel` bounds the game, so that a variable can stand in for a tally.
    ('z', &["fuel -= 1«|; if a == 2 { seen = true }»"], &[]),
];

const GAME: &str = "
  shared a = %0
  shared fuel = 3
  each own = 0
  shared deck = «bag(1..3, copies: |»[%0, %0, %0]«)|»
  each hand = «bag()|[0, 0, 0]»
  «tally|shared» won = %0
  each «tally |»chips = 0
  «let lead = own - next.own; let twice(x) = 2 * x|shared seen = false; shared begun = false»
  «procedure pay(x) { won += x; a = (a + x) mod 3; mover wins if x == 4 }|»
  «setup|move begin if not begun» { %i «|begun = true; again» }
  move one «|if begun» { %s; %s; %z }
  move two if «|begun and »(%t) { %s; %z }
  %m
  %o wins if fuel == 0
";

/// Keeps side 0 or 1 of each `«…|…»`.
fn side(text: &str, side: usize) -> String {
    let parts = text.split(['«', '»']).enumerate();
    parts.map(|(at, part)| if at % 2 == 0 { part } else { part.split('|').nth(side).unwrap() }).collect()
}

pub fn check(bytes: &[u8]) -> Verdict {
    let mut writer = Writer::new(bytes, &[RULES]);
    let players = 1 + writer.choose(3);
    let (strategies, aim) = (vec!["%y"; players].join(", "), if players == 1 { "%a" } else { "" });
    let form =
        format!("game «g|plain» {{\n  players: {players}, strategy: [{strategies}]{GAME}  {aim}\n}}\n");
    let both = writer.fill(&form, 2);
    let games = side(&both, 0) + &side(&both, 1);
    match Sandbox::with_files(&[]).run(games.clone() + COMPARISON) {
        Ok(_) => Verdict::Answered,
        Err(error) if is_out_of_budget(&error) => Verdict::Refused,
        Err(error) => panic!("{games}\n{}", error.text(120)),
    }
}
