//! Each limit, just below and above. The caps on memory and time make a cost that runs away a failure.
//!
//! The cases that take seconds are ignored unless asked for: `cargo test limits::heavy -- --ignored`.

use libtest_mimic::Trial;

use super::Folder;
use crate::program::Run;

struct Case {
    name: &'static str,
    /// Makes the script for a size. It may put other files beside it.
    script: fn(usize, &Folder) -> String,
    /// The largest size that is allowed, and what the script then shows.
    below: Option<(usize, &'static str)>,
    above: &'static [usize],
    /// The code of the refusal, and the words in which it names the limit.
    refusal: [&'static str; 2],
    /// Whether the run below the limit takes seconds, and whether those above it do.
    heavy: (bool, bool),
}

const LIGHT: (bool, bool) = (false, false);
const HEAVY_BELOW: (bool, bool) = (true, false);
const HEAVY: (bool, bool) = (true, true);

const SIZE: usize = 20_000_000;
const SOURCE: usize = 32 << 20;
const NESTING: [&str; 2] = ["limit::nesting", "100 levels"];
const TWENTY_MILLION: [&str; 2] = ["limit::size", "20 million"];
const DIGITS: [&str; 2] = ["limit::size", "million digits"];
const ITEMS_IN_ALL: [&str; 2] = ["limit::size", "200 million items"];
const GIGABYTE: [&str; 2] = ["limit::size", "gigabyte"];

const GAME: &str = "game g { param p = 1; param q = 1; move m { mover wins } }\n";

/// Names `x`, and then names it anew so many `times`.
fn repeated(first: &str, step: &str, times: usize) -> String {
    format!("let x = {first}\n{}", format!("let x = {step}\n").repeat(times))
}

/// Names `t`, a text of a million characters, and then `x`, a list of `count` times the same `item`.
fn copies(item: &str, count: usize) -> String {
    repeated("\"a\"", "x + x", 20) + &format!("let t = x\nlet y = {item}\nlet x = [y for i in 1..{count}]\n")
}

#[rustfmt::skip]
const CASES: &[Case] = &[
    Case { name: "source", below: Some((SOURCE, "1")), above: &[SOURCE + 1], refusal: ["limit::source", "32 MB"], heavy: HEAVY_BELOW,
        script: |n, _| "let x = 1\n".repeat(n / 10 - 1) + "show x" + &" ".repeat(n % 10 + 4) },
    Case { name: "brackets", below: Some((100, "1")), above: &[101, 1_000_000], refusal: NESTING, heavy: LIGHT,
        script: |n, _| format!("show {}1{}", "(".repeat(n), ")".repeat(n)) },
    Case { name: "blocks", below: Some((100, "1")), above: &[101, 100_000], refusal: NESTING, heavy: LIGHT,
        script: |n, _| format!("{}show 1{}", "if true { ".repeat(n), " }".repeat(n)) },
    Case { name: "calls", below: Some((100, "100")), above: &[101, 20_000], refusal: NESTING, heavy: LIGHT,
        script: |n, _| format!("let f() = 1\n{}show f()", "let f() = f() + 1\n".repeat(n - 1)) },
    Case { name: "values_in_values", below: Some((100, "true")), above: &[101, 10_000], refusal: NESTING, heavy: LIGHT,
        script: |n, _| repeated("1", "{ a: x }", n) + "show x == x" },
    Case { name: "games_in_games", below: Some((100, "1")), above: &[101, 10_000], refusal: NESTING, heavy: LIGHT,
        script: |n, _| format!("{GAME}{}save x to \"x.json\"; show x.q", repeated("g", "g.with(p: x)", n - 1)) },
    Case { name: "used_files", below: Some((100, "1")), above: &[101, 1000], refusal: NESTING, heavy: LIGHT,
        script: |n, folder| {
            (1..n).for_each(|at| folder.write(&format!("{at}.game"), &format!("use \"{}.game\"\n", at + 1).repeat(2)));
            folder.write(&format!("{n}.game"), "let x = 1");
            "use \"1.game\"; show x".into()
        } },
    Case { name: "range", below: Some((SIZE, "20000000")), above: &[SIZE + 1, usize::MAX], refusal: TWENTY_MILLION, heavy: LIGHT,
        script: |n, _| format!("show length(1..{n})") },
    Case { name: "joined_lists", below: Some((SIZE, "20000000")), above: &[SIZE + 1], refusal: TWENTY_MILLION, heavy: HEAVY_BELOW,
        script: |n, _| format!("show length([0] + (2..{n}))") },
    Case { name: "comprehension", below: Some((5000, "20000000")), above: &[SIZE], refusal: TWENTY_MILLION, heavy: HEAVY,
        script: |n, _| format!("show length([a for a in 1..4000 for b in 1..{n}])") },
    Case { name: "doubled_list", below: Some((24, "16777216")), above: &[100], refusal: TWENTY_MILLION, heavy: HEAVY,
        script: |n, _| repeated("[1]", "x + x", n) + "show length(x)" },
    Case { name: "doubled_text", below: Some((24, "true")), above: &[25, 100], refusal: TWENTY_MILLION, heavy: LIGHT,
        script: |n, _| repeated("\"a\"", "x + x", n) + "show x > \"aa\"" },
    Case { name: "die", below: Some((SIZE, "10000000.5")), above: &[SIZE + 1, usize::MAX], refusal: TWENTY_MILLION, heavy: LIGHT,
        script: |n, _| format!("show d({n}).mean") },
    Case { name: "many_dice", below: Some((100, "5050")), above: &[1_000_000], refusal: TWENTY_MILLION, heavy: LIGHT,
        script: |n, _| format!("show {n}d{n}.mean") },
    Case { name: "sum_of_dice", below: Some((SIZE / 2, "10000001")), above: &[SIZE / 2 + 1, SIZE], refusal: TWENTY_MILLION, heavy: HEAVY_BELOW,
        script: |n, _| format!("show (d({n}) + d({n})).mode") },
    Case { name: "product_of_dice", below: Some((300, "22650.25")), above: &[15_000, SIZE], refusal: ["limit::size", "200 million pairs"], heavy: LIGHT,
        script: |n, _| format!("show (d({n}) * d({n})).mean") },
    Case { name: "outcomes_of_a_product", below: Some((9000, "20254500.25")), above: &[14_000], refusal: TWENTY_MILLION, heavy: HEAVY,
        script: |n, _| format!("show (d({n}) * d({n})).mean") },
    Case { name: "handful", below: Some((10, "1")), above: &[200, 1_000_000], refusal: TWENTY_MILLION, heavy: LIGHT,
        script: |n, _| format!("game g {{ move m {{ let r = roll(d6, count: {n}); mover wins }} }}; show g.exact.rolls.mean") },
    Case { name: "paths", below: Some((9, "1")), above: &[10], refusal: TWENTY_MILLION, heavy: HEAVY,
        script: |n, _| format!("game g {{ move m {{ for i in 1..{n} {{ let r = roll(d6) }}; mover wins }} }}; show g.turns.max") },
    Case { name: "long_paths", below: None, above: &[100, 1000], refusal: TWENTY_MILLION, heavy: HEAVY,
        script: |n, _| format!("game g {{ move m {{ for i in 1..{n} {{ let r = roll(d6) }}; mover wins }} }}; show g.turns.max") },
    Case { name: "kinds_of_move", below: Some((65_535, "1")), above: &[65_536], refusal: ["limit::size", "65,535"], heavy: HEAVY,
        script: |n, _| format!("game g {{ {} }}; show g.exact.turns.mean", (0..n).map(|at| format!("move m{at} {{ mover wins }}\n")).collect::<String>()) },
    Case { name: "legal_moves", below: Some((SIZE / 4000, "1")), above: &[SIZE / 4000 + 1, SIZE], refusal: TWENTY_MILLION, heavy: HEAVY,
        script: |n, _| format!("game g {{ strategy: \"random\"; move m(a in 1..4000, b in 1..{n}) {{ mover wins }} }}; show g.play.turns") },
    Case { name: "squares", below: Some((SIZE, "[1, 2]")), above: &[SIZE + 1, usize::MAX], refusal: TWENTY_MILLION, heavy: HEAVY_BELOW,
        script: |n, _| format!("board b {{ last: {n}, die: d2 }}; show b.landings") },
    Case { name: "power", below: Some((999_999, "1")), above: &[1_000_000, usize::MAX], refusal: DIGITS, heavy: LIGHT,
        script: |n, _| format!("show 10^{n} mod 9") },
    Case { name: "numeral", below: Some((1_000_000, "1")), above: &[1_000_001], refusal: DIGITS, heavy: HEAVY_BELOW,
        script: |n, _| format!("show {} mod 10", "1".repeat(n)) },
    Case { name: "squared_fraction", below: Some((20, "true")), above: &[100], refusal: DIGITS, heavy: LIGHT,
        script: |n, _| repeated("3/7", "x * x", n) + "show x < 1" },
    Case { name: "players", below: Some((1000, "1000")), above: &[1001, usize::MAX], refusal: ["limit::size", "1000 players"], heavy: LIGHT,
        script: |n, _| format!("board b {{ last: 20, players: {n} }}; show length(b.play().squares)") },
    Case { name: "columns", below: Some((16_384, "1")), above: &[16_385], refusal: ["limit::size", "16384 columns"], heavy: LIGHT,
        script: |n, _| format!("save [{{ {} }}] to \"x.xlsx\"; show 1", (0..n).map(|at| format!("a{at}: 1, ")).collect::<String>()) },
    Case { name: "rows", below: Some((1_048_575, "1")), above: &[1_048_576, SIZE], refusal: ["limit::size", "1048575 rows"], heavy: HEAVY_BELOW,
        script: |n, _| format!("save d({n}) to \"x.xlsx\"; show 1") },
    Case { name: "workbook", below: Some((1_048_572, "1")), above: &[1_048_573], refusal: ["limit::size", "1048572 rolls"], heavy: HEAVY,
        script: |n, _| format!("supersix g {{ players: 2, sticks: {n} }}; save g.play(limit: {n}) to \"x.xlsx\"; show 1") },
    Case { name: "wide_workbook", below: None, above: &[50_000], refusal: ["limit::size", "50 million cells"], heavy: LIGHT,
        script: |n, _| format!("supersix g {{ players: 1000, sticks: {n} }}; save g.play(limit: {n}) to \"x.xlsx\"") },
    Case { name: "shared_compared", below: Some((15, "true")), above: &[27, 99], refusal: ITEMS_IN_ALL, heavy: LIGHT,
        script: |n, _| repeated("[1]", "[x, x]", n) + "show x == x" },
    Case { name: "shared_saved", below: Some((15, "1")), above: &[27, 99], refusal: ITEMS_IN_ALL, heavy: LIGHT,
        script: |n, _| repeated("1", "{ a: x, b: x }", n) + "save x to \"x.json\"; show 1" },
    Case { name: "shared_games", below: None, above: &[60], refusal: ITEMS_IN_ALL, heavy: LIGHT,
        script: |n, _| format!("{GAME}{}show x", repeated("g", "g.with(p: x, q: x)", n)) },
    Case { name: "shared_texts", below: None, above: &[100_000], refusal: GIGABYTE, heavy: LIGHT,
        script: |n, _| copies("t", n) + "show x" },
    Case { name: "shared_texts_side_by_side", below: None, above: &[2000], refusal: GIGABYTE, heavy: LIGHT,
        script: |n, _| copies("t", 1) + "show y" + &", y".repeat(n) },
    Case { name: "shared_texts_as_a_face", below: Some((10, "1")), above: &[100_000], refusal: GIGABYTE, heavy: LIGHT,
        script: |n, _| copies("t", n) + "show die([x]).chance(x)" },
    Case { name: "shared_dice", below: None, above: &[100_000], refusal: GIGABYTE, heavy: LIGHT,
        script: |n, _| copies("die([t, 1])", n) + "save [{ a: x }] to \"x.csv\"" },
    Case { name: "shared_teleporters", below: None, above: &[100_000], refusal: GIGABYTE, heavy: LIGHT,
        script: |n, _| copies("0 -> 2^1000000", n) + "show x" },
    Case { name: "shared_actions", below: None, above: &[100_000], refusal: GIGABYTE, heavy: LIGHT,
        script: |n, _| copies("shuffle(1..100000)", n) + "show x" },
];

pub fn trials() -> Vec<Trial> {
    let trial = |name: String, heavy: bool, run: Box<dyn FnOnce() + Send>| {
        let name = format!("limits::{}{name}", if heavy { "heavy::" } else { "" });
        crate::program::trial(name, run).with_ignored_flag(heavy)
    };
    let mut trials = vec![];
    for case in CASES {
        if let Some((size, shown)) = case.below {
            let check = move || assert_eq!(case.run(size).success().trim_end(), shown);
            trials.push(trial(format!("{}_below", case.name), case.heavy.0, Box::new(check)));
        }
        let check = || case.above.iter().for_each(|size| case.assert_refuses(*size));
        trials.push(trial(format!("{}_above", case.name), case.heavy.1, Box::new(check)));
    }
    trials
}

impl Case {
    fn run(&self, size: usize) -> Run {
        let folder = Folder::with(&[]);
        folder.write("case.game", &(self.script)(size, &folder));
        let memory = if self.heavy == LIGHT { "200MB" } else { "1500MB" };
        folder.run(&["run", "case.game", "--max-memory", memory, "--timeout", "5m"])
    }

    fn assert_refuses(&self, size: usize) {
        let run = self.run(size).fails(1, &[self.refusal[0], self.refusal[1], "help:"]);
        assert!(run.out.is_empty() && run.err.len() < 2000, "{run:#?}");
    }
}
