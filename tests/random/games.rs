//! Small random games, on which fractions, floats, simulation and play must agree.

use super::Verdict;
use super::forms::{Kind, Writer};
use super::sandbox::{Sandbox, is_out_of_budget};

const AGREEMENT: &str = include_str!("agreement.game");
const COURSE: &str = include_str!("course.game");
const BEST_PLAY: &str = include_str!("best_play.game");

/// Every variable stays within a few values, so that the game can be solved in fractions.
#[rustfmt::skip]
const RULES: &[Kind] = &[
    // A whole number, one that may roll, and dice.
    ('w', &["a", "own", "n", "0", "1", "2", "seat", "next.own", "previous.own", "lead", "next.lead", "count(cup, 1)"], &[
        "(%w + %w)", "(%w - %w)", "(%w * %w)", "(%w div 2)", "min(%w, %w)", "sum(all.own)", "max(all.own)",
        "player(%p).own", "(if %t then %w else %w)", "length([x for x in lid if x])",
    ]),
    ('r', &["%w", "roll(%d)", "a + roll(%d)", "own + roll(%d)", "own + 1", "a + n"], &[
        "roll(%d) + roll(%d)", "max(roll(%d, count: 2))", "sum(roll(d2, count: 3))", "roll(d(1 + a mod 3))",
        "(if %t then roll(%d) else %w)",
    ]),
    ('d', &["d2", "d3", "d6", "2d2", "d1", "die([0, 1], weights: [1, 9])", "die([1, 2], weights: [1, 999])", "die([1, 1, -2])", "die([0, 5], weights: [1, 0])"], &[]),
    ('p', &["1", "seat", "next.seat", "(%w mod length(players) + 1)"], &[]),
    // A truth, and one that may roll.
    ('t', &["a == 2", "own == 2", "a > 0", "own < 2", "lid[1]", "a == own", "every(lid)"], &[
        "%w < %w", "%w != %w", "not %t", "(%t and %t)", "(%t or %t)", "%w in all.own",
    ]),
    ('c', &["%t", "roll(%d) == 1", "roll(%d) > %w"], &[]),
    // A statement, and who wins.
    ('s', &[
        "a = (%r) mod top", "own = (%r) mod 3", "own = min(2, abs(%r))", "next.own = (%r) mod 3", "lid[(%r) mod 2 + 1] = %t",
        "again", "%o wins if %c", "won += %r", "won -= 1/3", "swap(%w)",
    ], &[
        "%s; %s", "if %c { %s }", "if %c { %s } else { %s }", "if %c { again }", "pass to %p", "for k in 1..2 { %s }",
        "while a < 2 { a += roll(d2); won += 1 }; a = a mod 3",
        "if %t { let two = draw(cup, count: 2); a = sum(two) mod 3; cup += two; expect length(cup) == 3 }",
    ]),
    ('o', &["mover", "mover", "next", "previous", "player(1)", "highest own", "lowest own", "everyone", "nobody"], &[]),
    // A setup, and further moves, endings and skips.
    ('i', &["", "", "", "setup { swap(1); won += a }", "setup { own = roll(d2); %o wins if %c }"], &[]),
    ('m', &["", "move other { %s }", "move other if %t { %s; %s }", "move other(n in 1..2) if %t { %s }"], &[]),
    ('n', &[
        "", "", "move third if %t { %o wins }", "move third(n in 0..a mod 3) { %s }", "move third { }", "move third(n in cup) { %s }",
        "move third(part in parts(cup, size: 2)) { a = sum(part) mod 3 }",
    ], &[]),
    ('g', &["", "", "", "if %t"], &[]),
    ('e', &["%o wins if %t", "%o wins if %t", "anyone wins if %t", "%o wins if %t\n%o wins if %t", ""], &[]),
    ('k', &["%o wins if stuck", "%o wins if stuck", "%o wins if stuck\nskip if %t", ""], &[]),
    ('y', &["\"best\"", "\"best\"", "\"random\"", "\"plan\""], &[]),
    ('a', &["", "", "maximise %w", "minimise %w", "maximise 10^17 + %w", "minimise 10^7 * (%w - 1)", "minimise rolls", "minimise turns", "maximise turns", "maximise won", "minimise won"], &[]),
    // The aim of several players.
    ('l', &["", "", "", "", "", "maximise won"], &[]),
];

const GAME: &str = "
  param top = %u
  shared a = %0
  each own = (seat * %0) mod 3
  shared lid = [false, %b]
  shared cup = bag([0, 1, 2])
  tally won = %0
  let lead = own - next.own
  procedure swap(by) { let old = a; a = (by + draw(cup)) mod 3; cup += old mod 2 }
  %i
  move usual %g { %s; %s }
  %m
  %n
  %e
  %k
  strategy plan { usual if %t; usual }
";

#[rustfmt::skip]
const SETTINGS: &[Kind] = &[
    ('0', &["0", "1", "2"], &[]),
    ('1', &["1", "2"], &[]),
    ('u', &["3", "3", "3", "11"], &[]),
    ('b', &["false", "true"], &[]),
    ('q', &["0", "1", "2", "3", "4", "5", "6"], &[]),
    ('j', &["", "%q", "%q", "1 + %q"], &[]),
    ('f', &["d2", "d3", "d4", "2d2", "d3 - 1", "d4 - 2", "die([1, 2, -1], weights: [1, 3, 2])", "die([1, 9])"], &[]),
    ('v', &["\"clamp\"", "\"stay\"", "\"bounce\""], &[]),
    ('x', &["", "", "again: [1]", "enter: [1]", "again: [1], enter: [1]", "chain: true"], &[]),
    ('h', &["[]", "[]", "[2]", "[1, 5]", "1..5"], &[]),
    ('z', &["\"best\"", "\"random\"", "stop_at(%1)", "stop_at(3)"], &[]),
];

/// The declaration of a game called `g`.
pub(super) fn declaration(bytes: &[u8]) -> String {
    let mut writer = Writer::new(bytes, &[RULES, SETTINGS]);
    let (kind, players) = (writer.choose(8), 1 + writer.choose(3));
    let players = if kind >= 6 { players.max(2) } else { players };
    let seats = format!("players: {players}, first: {}", 1 + writer.choose(players));
    let each = |form: &str| format!("[{}]", vec![form; players].join(", "));
    let form = match kind {
        0..=4 => {
            let aim = if players == 1 { "%a" } else { "%l" };
            format!("let n = 1\ngame g {{\n  {seats}, strategy: {}{GAME}  {aim}\n}}", each("%y"))
        }
        5 => {
            let ends = (0..7)
                .map(|from| (from, writer.fill("%j", 0)))
                .filter(|(from, to)| from % 2 == 1 && !to.is_empty());
            let jumps: Vec<String> = ends.map(|(from, to)| format!("{from} -> {to}")).collect();
            let (jumps, starts) = (jumps.join(", "), each("%0"));
            format!(
                "board g {{ {seats}, last: 7, teleporters: [{jumps}], start: {starts}, die: %f, overshoot: %v\n%x }}"
            )
        }
        6 => format!("supersix g {{ {seats}, sticks: {}, holes: %h }}", each("%1")),
        _ => format!(
            "supersix g {{ {seats}, sticks: {}, holes: %h, rules: \"boxed\", opening: %b, strategy: {} }}",
            each("%1"),
            each("%z"),
        ),
    };
    let finals = if kind <= 4 { "[g.final.a] + g.final.own" } else { "[]" };
    format!("{}\nlet finals(g) = {finals}\n", writer.fill(&form, 3))
}

pub fn check(bytes: &[u8]) -> Verdict {
    let game = declaration(bytes);
    let mut sandbox = Sandbox::with_files(&[]);
    let mut ask = |question: &str| sandbox.run(question).err();
    if let Some(error) = ask(&game) {
        let may_happen = is_out_of_budget(&error) || error.code() == "board::loop";
        assert!(may_happen, "{game}\n{}", error.text(80));
        return Verdict::Refused;
    }
    let errors = [ask("show g.winner"), ask("show g.exact.winner")];
    if errors.iter().flatten().any(|error| is_out_of_budget(error) || error.code() == "solve::no_equilibrium")
    {
        return Verdict::Refused;
    }
    let [float, exact] = errors.each_ref().map(|error| error.as_ref().map(|error| error.code()));
    assert_eq!(float, exact, "floats and fractions fail differently:\n{game}\n{errors:?}");
    if let Some(code) = exact {
        assert!(["rules::stuck", "rules::no_move", "eval::value"].contains(&code), "{game}\n{errors:?}");
        return Verdict::Refused;
    }
    // Nobody may have a choice, a strategy may fail off its path, or the aim may be a mean.
    let has_advice = ask("let asked = [g.advice[1].chance, g.policy]").is_none();
    let questions = [(AGREEMENT, true), (COURSE, game.contains("tally")), (BEST_PLAY, has_advice)];
    match questions.into_iter().filter(|(_, applies)| *applies).find_map(|(question, _)| ask(question)) {
        None => Verdict::Answered,
        Some(error) if is_out_of_budget(&error) => Verdict::Refused,
        Some(error) => panic!("{game}\n{}", error.text(120)),
    }
}
