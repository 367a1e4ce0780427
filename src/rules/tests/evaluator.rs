//! Writes a random move twice, as rules and as a row of `let`s, and holds the compiled one to the evaluated one.

use proptest::collection::vec;
use proptest::prelude::*;

use super::passes;

const FUNCTIONS: &str = "
let same(v) = v
let mix(a, b) = if a > b then a - b else b + 1
let put(list, at, item) = [if n == at then item else list[n] for n in 1..length(list)]
";

/// The names that a move may read and change, with their starting values. The last three are locals.
const NAMES: [(&str, &str); 9] = [
    ("a", "3"),
    ("b", "-2"),
    ("t", "true"),
    ("s", "\"p\""),
    ("xs", "[4, 0, -1]"),
    ("grid", "[[1, 2, 3], [6, 5, 4]]"),
    ("own", "a + 1"),
    ("row", "xs"),
    ("bag", "[b]"),
];
const VARIABLES: usize = 6;

/// In a form, `%w` is a whole number, `%t` a truth, `%s` a text, `%r` a list of three, `%l` any list of whole
/// numbers, `%p` a position in a list of three and `%q` in one of two. `k` is always bound.
const FORMS: [(char, usize, &[&str]); 7] = [
    (
        'w',
        9,
        &[
            "a",
            "b",
            "own",
            "0",
            "1",
            "-3",
            "k",
            "k",
            "xs[2]",
            "(%w + %w)",
            "(%w - %w)",
            "((%w mod 7) * (%w mod -5))",
            "(%w div %p)",
            "(%w div -2)",
            "(-%w)",
            "abs(%w)",
            "min(%w, %w)",
            "max(%r)",
            "min(%l + [%w])",
            "(if %t then %w else %w)",
            "xs[%p]",
            "row[%p]",
            "%r[%p]",
            "grid[%q][%p]",
            "sum(%l)",
            "length(%l)",
            "sum(%r)",
            "floor(%w / 2)",
            "round(%w / %p)",
            "(%p ^ 2)",
            "same(%w)",
            "mix(%w, %w)",
            "{ u: %w, v: %t }.u",
            "[%w, %s][1]",
            "[7, 9, 8][%p]",
            "sum([%w for k in %l if %t])",
            "length([%s for k in %r if %t])",
            "(2 * sum([%w / 2 for k in %r]))",
            "(if %t then %w else if %t then 4 / 2 else %w)",
        ],
    ),
    (
        't',
        3,
        &[
            "t",
            "true",
            "false",
            "(%w < %w)",
            "(%w <= %w)",
            "(%w > %w)",
            "(%w >= %w)",
            "(%w == %w)",
            "(%w != %w)",
            "(%t and %t)",
            "(%t or %t)",
            "(%t and %t or not %t and %t)",
            "(not %t)",
            "(%t == %t)",
            "(%s == %s)",
            "(%w in %l)",
            "(%w in %r)",
            "(%s in [%s, \"q\"])",
            "(%r == %r)",
            "any([%t for k in %l])",
            "every([%t, %t])",
            "every([%t for k in %r if %t])",
            "(if %t then %t else %t)",
            "(%w / 2 < %w)",
            "[t, %t][%q]",
        ],
    ),
    (
        's',
        3,
        &[
            "s",
            "\"p\"",
            "\"q\"",
            "text(%p)",
            "(if %t then %s else %s)",
            "[\"p\", \"q\"][%q]",
            "(\"p\" + text(%q))",
        ],
    ),
    (
        'r',
        5,
        &[
            "xs",
            "row",
            "[2, 0, 1]",
            "[b, a, a]",
            "grid[2]",
            "[%w, %w, %w]",
            "grid[%q]",
            "reverse(%r)",
            "sort(%r)",
            "[%w for k in %r]",
            "([%w] + [%w, %w])",
            "(if %t then %r else %r)",
            "same(%r)",
            "put(%r, %p, %w)",
            "[%r, %r][%q]",
        ],
    ),
    (
        'l',
        4,
        &[
            "bag",
            "[]",
            "xs",
            "(0..2)",
            "%r",
            "(%p..%p)",
            "(0..%w mod 4)",
            "[%w for k in %r if %t]",
            "(if %t then %l else %l)",
            "[%w]",
            "[%w for k in %p..2 for j in 1..%q]",
            "reverse(%l)",
        ],
    ),
    ('p', 3, &["1", "3", "(a mod 3 + 1)", "(%w mod 3 + 1)"]),
    ('q', 3, &["1", "2", "(b mod 2 + 1)", "(%w mod 2 + 1)"]),
];

/// No `%l` is longer.
const LONGEST: usize = 4;

struct Writer {
    choices: std::vec::IntoIter<u16>,
    conditions: usize,
}

/// The same statements in both languages.
#[derive(Default)]
struct Twins {
    rules: String,
    lets: String,
}

impl Writer {
    fn choose(&mut self, count: usize) -> usize {
        usize::from(self.choices.next().unwrap_or(0)) % count
    }

    fn fill(&mut self, form: &str, depth: usize) -> String {
        let mut pieces = form.split('%');
        let mut text = pieces.next().unwrap().to_string();
        for piece in pieces {
            let (_, leaves, forms) = FORMS.iter().find(|(kind, ..)| piece.starts_with(*kind)).unwrap();
            let form = forms[self.choose(if depth == 0 { *leaves } else { forms.len() })];
            let shallower = self.choose(2) + 1;
            text += &self.fill(form, depth.saturating_sub(shallower));
            text += &piece[1..];
        }
        text
    }

    /// The `let`s change nothing unless the truth named `on` holds.
    fn block(&mut self, depth: usize, in_loop: bool) -> Twins {
        let mut twins = Twins::default();
        for _ in 0..=self.choose(3) {
            let Twins { rules, lets } = match self.choose(if depth == 0 { 1 } else { 5 }) {
                3 => self.branches(depth - 1, in_loop),
                4 if !in_loop => self.repetition(depth - 1),
                _ => self.assignment(in_loop),
            };
            twins.rules += &rules;
            twins.lets += &lets;
        }
        twins
    }

    fn assignment(&mut self, in_loop: bool) -> Twins {
        let (p, q) = (self.fill("%p", 2), self.fill("%q", 2));
        // Numbers must not grow from round to round.
        let (whole, three, any) = match in_loop {
            true => ("%w mod 19", "[n mod 19 for n in %r]", "[n mod 19 for n in %l]"),
            false => ("%w", "%r", "%l"),
        };
        let targets = [
            ("a", String::new(), whole, "@".into()),
            ("b", String::new(), whole, "@".into()),
            ("own", String::new(), whole, "@".into()),
            ("t", String::new(), "%t", "@".into()),
            ("s", String::new(), "%s", "@".into()),
            ("xs", String::new(), three, "@".into()),
            ("row", String::new(), three, "@".into()),
            ("bag", String::new(), any, "@".into()),
            ("xs", format!("[{p}]"), whole, format!("put(xs, {p}, @)")),
            ("row", format!("[{p}]"), whole, format!("put(row, {p}, @)")),
            ("grid", format!("[{q}]"), three, format!("put(grid, {q}, @)")),
            ("grid", format!("[{q}][{p}]"), whole, format!("put(grid, {q}, put(grid[{q}], {p}, @))")),
        ];
        let (name, positions, form, new) = &targets[self.choose(targets.len())];
        let (value, sign) =
            (self.fill(form, 4), ["", "+", "-"][self.choose(if *form == whole { 3 } else { 1 })]);
        let result =
            if sign.is_empty() { value.clone() } else { format!("{name}{positions} {sign} ({value})") };
        Twins {
            rules: format!("{name}{positions} {sign}= {value}\n"),
            lets: format!("let {name} = if on then {} else {name}\n", new.replace('@', &result)),
        }
    }

    fn branches(&mut self, depth: usize, in_loop: bool) -> Twins {
        self.conditions += 1;
        let (id, condition) = (self.conditions, self.fill("%t", 3));
        let (yes, no) = (self.block(depth, in_loop), self.block(depth, in_loop));
        Twins {
            rules: format!("if {condition} {{\n{}}} else {{\n{}}}\n", yes.rules, no.rules),
            lets: format!(
                "let was{id} = on; let holds{id} = {condition}; let on = on and holds{id}\n{}\
                 let on = was{id} and not holds{id}\n{}let on = was{id}\n",
                yes.lets, no.lets
            ),
        }
    }

    fn repetition(&mut self, depth: usize) -> Twins {
        let (list, rounds) =
            if self.choose(8) == 1 { ("1..41".into(), 41) } else { (self.fill("%l", 3), LONGEST) };
        let body = self.block(depth, true);
        let round = |at| {
            format!(
                "let on = entered and {at} <= length(items); let k = if on then items[{at}] else 0\n{}",
                body.lets
            )
        };
        let rounds: String = (1..=rounds).map(round).collect();
        Twins {
            rules: format!("for k in {list} {{\n{}}}\n", body.rules),
            lets: format!("let entered = on; let items = {list}\n{rounds}let on = entered; let k = 2\n"),
        }
    }
}

fn script(choices: Vec<u16>) -> String {
    let Twins { rules, lets } = Writer { choices: choices.into_iter(), conditions: 0 }.block(2, false);
    let declare = |word: &str, names: &[(&str, &str)]| -> String {
        names.iter().map(|(name, value)| format!("{word} {name} = {value}\n")).collect()
    };
    let (variables, locals) = (declare("shared", &NAMES[..VARIABLES]), declare("let", &NAMES[VARIABLES..]));
    let summary = "[own, sum(bag), length(bag)] + row";
    format!(
        "{FUNCTIONS}let k = 2
game g {{\n{variables}shared locals = [0, 0, 0, 0, 0, 0]
move go {{\n{locals}{rules}locals = {summary}\nnobody wins }} }}
let on = true\n{}{lets}
expect g.play().final == {{ a: a, b: b, t: t, s: s, xs: xs, grid: grid, locals: {summary} }}",
        declare("let", &NAMES)
    )
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 300, ..crate::testing::seeded(200) })]

    #[test]
    fn a_compiled_move_does_what_the_evaluator_works_out(choices in vec(any::<u16>(), 600)) {
        passes(&script(choices))?;
    }
}
