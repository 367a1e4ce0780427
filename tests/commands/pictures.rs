//! Pictures, read back as XML and measured against their own axes.

use std::fs;
use std::path::Path;

use roxmltree::{Document, Node};

use super::Folder;
use crate::program::{ROOT, blessing};

cases![
    columns_are_as_high_as_their_chances,
    groups_of_a_large_die_are_level,
    a_length_accounts_for_its_tail_and_endless_games,
    estimates_have_margins,
    names_stay_text,
    a_sweep_is_sorted_and_marks_infinity,
    texts_go_across_and_unlike_columns_get_panels,
    no_line_is_flattened_by_another,
    distributions_share_one_scale,
    a_comparison_leaves_out_its_tail_and_endless_play,
    a_comparison_leaves_out_both_its_tails,
    a_comparison_draws_no_line_across_a_gap,
    dice_without_a_short_text_have_a_plain_title,
    a_heat_map_follows_its_scale,
    a_heat_map_of_texts_has_a_key_for_each,
    large_grids_are_drawn_or_refused,
    titles_name_the_game,
    a_long_table_keeps_its_peak,
    awkward_values_stay_on_the_page,
    a_board_winds_and_its_arrows_join_their_squares,
    heat_follows_visits_and_traps_are_hatched,
    large_boards_are_drawn_or_refused,
    plays_follow_their_logs,
    what_has_no_picture_is_refused,
    the_manual_has_current_pictures,
];

/// One roll in two wins, and the other leads to square 1.
const COIN: &str = "board coin { last: 2, die: d2 }";

fn attempt(setup: &str, value: &str) -> (Folder, crate::program::Run) {
    let folder = Folder::with(&[("a.game", &format!("{setup}\nsave {value} to \"a.svg\""))]);
    let run = folder.run(&["run", "a.game", "--seed", "1"]);
    (folder, run)
}

struct Picture(Document<'static>);

#[track_caller]
fn draw(setup: &str, value: &str) -> Picture {
    let (folder, run) = attempt(setup, value);
    run.success();
    let document = Document::parse(folder.read("a.svg").leak()).unwrap();
    document.descendants().filter(Node::is_element).for_each(assert_portable);
    Picture(document)
}

/// The parts of SVG 1.1 that were seen to work in LibreOffice and in CairoSVG. Look there before adding one.
fn assert_portable(element: Node) {
    const ELEMENTS: &str = "svg title g rect line circle path text";
    const ATTRIBUTES: &str = "version viewBox role class transform x y x1 y1 x2 y2 cx cy r rx d width height \
        fill stroke stroke-width stroke-opacity stroke-dasharray stroke-linejoin \
        font-family font-size font-weight text-anchor";
    let is_in = |names: &str, name: &str| names.split(' ').any(|known| known == name);
    assert!(is_in(ELEMENTS, element.tag_name().name()), "{element:?}");
    assert!(element.attributes().all(|attribute| is_in(ATTRIBUTES, attribute.name())), "{element:?}");
    // A stroke is painted over the letters.
    assert!(!element.has_tag_name("text") || element.ancestors().all(|node| !node.has_attribute("stroke")));
}

fn number(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

/// The numbers in the outline of a path.
fn outline(path: Node) -> Vec<f64> {
    let parts = path.attribute("d").unwrap().split(|c: char| c.is_alphabetic() || c == ' ');
    parts.filter(|part| !part.is_empty()).map(|part| part.parse().unwrap()).collect()
}

impl Picture {
    fn all(&self, class: &str) -> Vec<Node<'_, 'static>> {
        self.0.descendants().filter(|node| node.attribute("class") == Some(class)).collect()
    }

    fn texts(&self, class: &str) -> Vec<&str> {
        self.all(class).iter().map(|node| node.text().unwrap()).collect()
    }

    fn notes(&self) -> String {
        self.texts("note").join(" ")
    }

    /// What a reader makes of `pixel`, going by two ticks of the first panel.
    fn read(&self, ticks: &str, marks: &str, attribute: &str, pixel: f64) -> f64 {
        let (labels, marks) = (self.texts(ticks), self.all(marks));
        let [a, b] = [0, 2].map(|tick| labels[tick].trim_end_matches('%').parse::<f64>().unwrap());
        let [at_a, at_b] = [0, 2].map(|tick| number(marks[tick], attribute));
        a + (b - a) * (pixel - at_a) / (at_b - at_a)
    }

    fn x(&self, pixel: f64) -> f64 {
        self.read("x-tick", "x-tick", "x", pixel)
    }

    fn y(&self, pixel: f64) -> f64 {
        self.read("y-tick", "grid", "y1", pixel)
    }

    /// The place and the percentage of each column, in turn.
    fn columns(&self) -> Vec<f64> {
        let read = |bar| [self.x(number(bar, "x") + number(bar, "width") / 2.0), self.y(number(bar, "y"))];
        self.all("bar").into_iter().flat_map(read).collect()
    }

    /// Across and up in turn.
    fn line(&self, index: usize) -> Vec<f64> {
        let outline = outline(self.all("line")[index]);
        outline.chunks(2).flat_map(|spot| [self.x(spot[0]), self.y(spot[1])]).collect()
    }

    /// The number in the square that holds this spot.
    fn square_at(&self, x: f64, y: f64) -> &str {
        let holds = |square: Node, x: f64, y: f64| {
            let side = 0.0..number(square, "width");
            side.contains(&(x - number(square, "x"))) && side.contains(&(y - number(square, "y")))
        };
        let square = self.all("square").into_iter().find(|square| holds(*square, x, y)).unwrap();
        let mut numbers = self.all("number").into_iter();
        numbers.find(|text| holds(square, number(*text, "x"), number(*text, "y"))).unwrap().text().unwrap()
    }
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], within: f64) {
    let are_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within);
    assert!(found.len() == expected.len() && are_close, "{found:?} is not {expected:?}");
}

fn columns_are_as_high_as_their_chances() {
    let picture = draw("", "die([1, 1, 2, 8])");
    assert_close(&picture.columns(), &[1.0, 50.0, 2.0, 25.0, 8.0, 25.0], 0.1);
    let marks = ["mean", "median"].map(|name| picture.x(number(picture.all(name)[0], "x1")));
    assert_close(&marks, &[3.0, 1.0], 0.02);
    assert_eq!(picture.texts("mark"), ["median 1", "mean 3"]);
    assert_eq!([picture.texts("x-label"), picture.texts("y-label")], [["result"], ["chance"]]);
}

fn groups_of_a_large_die_are_level() {
    let picture = draw("", "d1000");
    assert_eq!(picture.texts("x-label"), ["result, in groups of 5"]);
    let heights: Vec<f64> = picture.columns().into_iter().skip(1).step_by(2).collect();
    assert_close(&heights, &[0.5; 200], 0.002);
}

fn a_length_accounts_for_its_tail_and_endless_games() {
    // Each roll wins with one chance in two, and 2^-10 is the first tail below 0.1%.
    let picture = draw("board b { last: 1, die: die([0, 1]) }", "b.rolls");
    assert_close(&picture.columns()[..4], &[1.0, 50.0, 2.0, 25.0], 0.1);
    assert_eq!(picture.all("bar").len(), 10);
    assert!(picture.notes().ends_with("Not drawn: 0.10% above 10."), "{}", picture.notes());

    let picture = draw(TRAPPED, "b.rolls");
    assert_close(&[picture.y(number(picture.all("bar")[0], "y"))], &[50.0], 0.1);
    assert!(picture.notes().ends_with("Not drawn: 50.00% endless."), "{}", picture.notes());
    assert!(picture.texts("mark").contains(&"mean of finished games 1"));
}

/// A first roll of 1 wins, and a 2 is caught on square 2.
const TRAPPED: &str = "board b { last: 6, die: d2, teleporters: [1 -> 6, 3 -> 2, 4 -> 2] }";

fn estimates_have_margins() {
    let picture = draw(COIN, "coin.simulate(games: 10000).rolls");
    assert!(picture.notes().contains("10000 simulated games (seed 1)"), "{}", picture.notes());
    let length = |margin| picture.y(number(margin, "y2")) - picture.y(number(margin, "y1"));
    // Two standard errors of 0.5% either way.
    assert_close(&picture.all("margin").into_iter().map(length).collect::<Vec<_>>(), &[2.0, 2.0], 0.1);
    assert!(draw(COIN, "coin.rolls").all("margin").is_empty());
}

fn names_stay_text() {
    let long = "Long ".repeat(40);
    let names =
        format!("[\"<b>&amp;]]>\", \"=1+1\", \"Játékos\", \"a\\nb\u{ffff}\u{7}\", \"{long}1\", \"{long}2\"]");
    let setup = format!("supersix g {{ players: {names}, sticks: 2 }}");
    for (value, class) in [("g.winner", "outcome"), ("g.play", "name")] {
        let picture = draw(&setup, value);
        let texts = picture.texts(class);
        for name in ["<b>&amp;]]>", "=1+1", "Játékos", r"a\nb\u{ffff}\u{7}"] {
            assert!(texts.contains(&name), "{texts:?}");
        }
        for end in ['1', '2'] {
            assert!(texts.iter().any(|text| text.contains('…') && text.ends_with(end) && text.len() < 45));
        }
    }
}

fn a_sweep_is_sorted_and_marks_infinity() {
    let picture = draw("", "[{ n: 3, y: 9 }, { n: 1, y: 1 }, { n: 4, y: infinity }, { n: 2, y: 4 }]");
    assert_close(&picture.line(0), &[1.0, 1.0, 2.0, 4.0, 3.0, 9.0], 0.03);
    assert_close(&[picture.x(outline(picture.all("infinite")[0])[0])], &[4.0], 0.02);
    assert_eq!(picture.texts("title"), ["y by n"]);
}

fn texts_go_across_and_unlike_columns_get_panels() {
    let picture = draw("", r#"[{ rule: r, a: 40, b: 30, p: 0.5, why: r } for r in ["stay", "bounce"]]"#);
    assert_eq!(picture.texts("x-tick"), ["stay", "bounce", "stay", "bounce"]);
    assert_eq!(picture.texts("y-label"), ["a, b", "p"]);
    let heights: Vec<f64> = picture.all("bar")[..4].iter().map(|bar| picture.y(number(*bar, "y"))).collect();
    assert_close(&heights, &[40.0, 40.0, 30.0, 30.0], 0.1);
    let bar = picture.all("bar")[0];
    assert_close(&[picture.y(number(bar, "y") + number(bar, "height"))], &[0.0], 0.1);
    assert_eq!(picture.notes(), "Not drawn: why. A chart has only columns of numbers.");

    let picture = draw("", "[{ n: n, a: 40, b: 30 } for n in 1..2]");
    let lines = picture.all("line");
    assert_ne!(lines[0].attribute("stroke-dasharray"), lines[1].attribute("stroke-dasharray"));
}

fn no_line_is_flattened_by_another() {
    for (columns, panels) in [
        ("chance: 0.5 + n / 100, turns: n", &["chance", "turns"][..]),
        ("ann: 0.7 + n / 1000, turns: n, bob: 0.3 - n / 1000", &["ann, bob", "turns"]),
        ("percent: 50 + n, turns: 40 * n", &["percent", "turns"]),
        ("a: 6 * n, b: 40 * n, c: n", &["a, b", "c"]),
        ("mean: 10 * n, median: 8 * n, goal: 25, none: 0", &["mean, median, goal, none"]),
    ] {
        assert_eq!(draw("", &format!("[{{ n: n, {columns} }} for n in 1..4]")).texts("y-label"), panels);
    }
}

fn titles_name_the_game() {
    let rules = r#"game duel { players: ["Ann", "Bob"]; each x = 0; move go { x = roll(d4); mover wins } }"#;
    for (value, title) in [
        ("duel.with(first: 2).rolls.finished", "rolls in duel"),
        ("duel.simulate(10).winner", "winner in duel"),
        ("duel.final.x[2]", "Bob's final x in duel"),
        ("duel.simulate(10).final.x[1]", "Ann's final x in duel"),
        ("2d6", "2d6"),
    ] {
        assert_eq!(draw(rules, value).texts("title"), [format!("Distribution of {title}")]);
    }
}

fn a_long_table_keeps_its_peak() {
    let line = draw("", "[{ n: n, y: if n == 12345 then 7 else 0 } for n in 1..50000]").line(0);
    assert!(line.len() < 4000);
    assert_close(&[line.into_iter().skip(1).step_by(2).fold(0.0, f64::max)], &[7.0], 0.03);
}

fn awkward_values_stay_on_the_page() {
    let values = [
        "d1",
        "die([1, 2, 10^400])",
        "die([10^30, 10^30 + 1])",
        "die([1 / n for n in 1..300])",
        r#"die([1, "a"])"#,
        "coin.with(die: die([0])).rolls",
        "coin.with(last: 1)",
        "coin.with(start: 2)",
        "coin.play(dice: [])",
        "[{ a: 1, b: 2 }]",
        "[{ a: 0 }]",
        r#"[{ a: "x", b: -2, c: infinity, e: 0 }]"#,
        "[{ a: infinity, b: infinity }]",
        "[{ a: n * 10^299, b: n / 10^299, c: n * 10^400 } for n in [-9, 9]]",
        "[{ a: 10^15 + n, b: 1 + n / 10^11 } for n in 1..3]",
    ];
    for value in values {
        let picture = draw(COIN, value);
        assert!(!picture.0.input_text().contains("NaN"), "{value}");
        assert!(
            ["bar", "point", "infinite", "square", "line"].iter().any(|class| !picture.all(class).is_empty())
        );
        for (attribute, limit) in [("x", "width"), ("cx", "width"), ("y", "height"), ("cy", "height")] {
            let page = 0.0..=number(picture.0.root_element(), limit);
            let mut placed = picture.0.descendants().filter(|node| node.has_attribute(attribute));
            assert!(placed.all(|node| page.contains(&number(node, attribute))), "{value}");
        }
    }
}

fn a_board_winds_and_its_arrows_join_their_squares() {
    let picture = draw("board b { last: 100, teleporters: [4 -> 14, 28 -> 84, 87 -> 24, 16 -> 0] }", "b");
    let place = |square: usize| ["x", "y"].map(|axis| number(picture.all("square")[square], axis));
    let side = number(picture.all("square")[0], "width");
    assert_eq!(place(11), [place(10)[0], place(10)[1] - side]);
    assert_eq!(place(100), [place(1)[0], place(1)[1] - 9.0 * side]);
    let ends = |arrow: Node| {
        let part = |class| arrow.children().find(|node| node.attribute("class") == Some(class)).unwrap();
        let (foot, tip) = (part("foot"), outline(part("head")));
        [picture.square_at(number(foot, "cx"), number(foot, "cy")), picture.square_at(tip[0], tip[1])]
    };
    // The third of each kind is in the legend.
    let arrows = |class| picture.all(class).into_iter().take(2).map(ends).collect::<Vec<_>>();
    assert_eq!(arrows("ladder"), [["4", "14"], ["28", "84"]]);
    assert_eq!(arrows("chute"), [["87", "24"], ["16", "0"]]);
}

fn heat_follows_visits_and_traps_are_hatched() {
    // The squares from 0 have 0, 1/2, 3/4 and 5/8 visits.
    let picture = draw(COIN, "coin.with(last: 4)");
    let green = |square: usize| picture.all("square")[square].attribute("fill").unwrap()[3..5].to_string();
    assert!(green(0) > green(1) && green(1) > green(3) && green(3) > green(2));
    assert_eq!(picture.texts("heat-tick"), ["0", "0.2", "0.4", "0.6"]);

    let picture = draw(TRAPPED, "b");
    // The second is in the legend.
    let [trap, _] = picture.all("hatching")[..] else { panic!("one square is a trap") };
    for stripe in outline(trap).chunks(4) {
        assert_eq!(picture.square_at((stripe[0] + stripe[2]) / 2.0, (stripe[1] + stripe[3]) / 2.0), "2");
    }
}

fn large_boards_are_drawn_or_refused() {
    let setup = "board b { last: 1000, teleporters: [(5 * n) -> (5 * n + 2) for n in 1..190] }";
    let picture = draw(setup, "b");
    assert_eq!((picture.all("number").len(), picture.all("destination").len()), (1001, 190));
    assert_eq!(picture.texts("destination")[0], "↑7");
    attempt(setup, "b.with(last: 2501)").1.fails(1, &["limit::size", "room for 2500 squares", "b.visits"]);
}

fn plays_follow_their_logs() {
    let picture = draw("supersix g { players: 2, sticks: 3 }", "g.play(dice: [1, 1, 6])");
    assert_close(&picture.line(0), &[0.0, 3.0, 1.0, 2.0, 2.0, 2.0, 3.0, 1.0], 0.03);
    assert_close(&picture.line(1), &[0.0, 3.0, 1.0, 3.0, 2.0, 4.0, 3.0, 4.0], 0.03);

    let picture = draw("board b { last: 10, start: 1, teleporters: [3 -> 8] }", "b.play(dice: [2, 2])");
    let mut spots: Vec<[f64; 2]> =
        picture.line(0).chunks(2).map(|spot| [spot[0].round(), spot[1].round()]).collect();
    spots.dedup();
    assert_eq!(spots, [[0.0, 1.0], [1.0, 3.0], [1.0, 8.0], [2.0, 10.0]]);

    let rules = "game g {\n players: 2\n each score = 0\n shared pot = 0\n shared pair = [0, 0]
        move go { score += roll(d6); pot += 1 }\n mover wins if score >= 6\n}";
    let picture = draw(rules, "g.play(dice: [2, 3, 4])");
    assert_eq!(picture.texts("y-label"), ["score", "pot"]);
    assert_close(&picture.line(0), &[0.0, 0.0, 1.0, 2.0, 2.0, 2.0, 3.0, 6.0], 0.05);
}

fn distributions_share_one_scale() {
    let picture = draw("", "tabulate({ small: d2, large: d100 })");
    assert_eq!([picture.texts("x-label"), picture.texts("y-label")], [["outcome"], ["chance"]]);
    assert_close(&picture.line(0)[..6], &[1.0, 0.5, 2.0, 0.5, 3.0, 0.0], 0.05);
    assert_close(&picture.line(1)[198..], &[100.0, 0.01], 0.05);
    assert_eq!(picture.notes(), "");
}

fn a_comparison_leaves_out_its_tail_and_endless_play() {
    // The first roll traps one game in two, and after it one roll in ten wins. 0.9^66 is the first power below 0.1%.
    let game = "game g { shared x = 0; move m { if x == 0 { x = roll(d2) }; if x == 1 and roll(d10) == 1 { x = 3 } }; mover wins if x == 3 }";
    let picture = draw(game, "tabulate({ turns: g.turns })");
    assert_close(&picture.line(0)[..4], &[1.0, 0.05, 2.0, 0.045], 0.02);
    assert_eq!(
        picture.notes(),
        "Past 67, no line moves by more than 0.1% of the scale. Not drawn: the outcome infinity."
    );
}

fn a_comparison_draws_no_line_across_a_gap() {
    let picture = draw("", "tabulate({ hit: die([0, 11, 12, 13]) })");
    let path = picture.all("line")[0].attribute("d").unwrap();
    assert_eq!(path.replace(|it: char| !it.is_alphabetic(), ""), "MMLL");
}

fn a_comparison_leaves_out_both_its_tails() {
    let notes = draw("", r#"tabulate({ a: d6.explode - d6.explode, b: d20 }, "at_least")"#).notes();
    assert!(notes.starts_with("Before -2") && notes.contains("Past 2"), "{notes}");
}

fn dice_without_a_short_text_have_a_plain_title() {
    for (dice, title) in
        [("5d6.sets", "result"), ("4d6.highest(3)", "4d6.highest(3)"), ("die([1, 3])", "die([1, 3])")]
    {
        assert_eq!(draw("", dice).texts("title"), [format!("Distribution of {title}")]);
    }
}

fn a_heat_map_follows_its_scale() {
    let table = "[{ a: a, b: b, sum: a + b } for a in [20, 0] for b in [10, 0, 20] if a + b != 30]";
    let picture = draw("", &format!(r#"grid({table}, "a", "b", "sum")"#));
    assert_eq!([picture.texts("y-tick"), picture.texts("x-tick")], [&["0", "20"][..], &["0", "10", "20"]]);
    assert_eq!(picture.texts("value"), ["0", "10", "20", "20", "40"]);
    let (values, cells) = (picture.all("value"), picture.all("cell"));
    assert_eq!(number(values[4], "x"), number(picture.all("x-tick")[2], "x"));
    assert_eq!(number(values[4], "y"), number(picture.all("y-tick")[1], "y"));
    let green = |cell: &Node| u8::from_str_radix(&cell.attribute("fill").unwrap()[3..5], 16).unwrap();
    let shades: Vec<u8> = cells.iter().map(green).collect();
    assert!(
        shades.is_sorted_by(|a, b| a >= b) && shades[2] == shades[3] && shades[0] > shades[1],
        "{shades:?}"
    );
    assert_eq!(picture.texts("heat-tick"), ["0", "10", "20", "30", "40"]);
}

fn a_heat_map_of_texts_has_a_key_for_each() {
    let table =
        r#"[{ a: 1, b: "<&>", c: "stand" }, { a: 1, b: 2, c: "</text>" }, { a: 2, b: 2, c: "stand" }]"#;
    let picture = draw("", &format!(r#"grid({table}, "a", "b", "c")"#));
    assert_eq!([picture.texts("x-tick"), picture.texts("name")], [["2", "<&>"], ["</text>", "stand"]]);
    let fills =
        |class| picture.all(class).iter().map(|node| node.attribute("fill").unwrap()).collect::<Vec<_>>();
    let keys = fills("key");
    assert!(keys[0] != keys[1] && fills("cell") == [keys[0], keys[1], keys[1]]);
    let many = draw("", r#"grid([{ a: 1, b: n, c: text(n) } for n in 1..20], "a", "b", "c")"#);
    assert_eq!(many.texts("name")[12..], ["others"]);
}

fn large_grids_are_drawn_or_refused() {
    let square = |side: usize| format!(r#"grid([{{ a: n, b: n }} for n in 1..{side}], "a", "b", "a")"#);
    let picture = draw("", &square(500));
    assert_eq!((picture.all("cell").len(), picture.all("value").len()), (500, 0));
    attempt("", &square(501)).1.fails(1, &["limit::size", "501 by 501"]);
}

fn what_has_no_picture_is_refused() {
    let cases = [
        ("7", "not a number"),
        ("[]", "not a list"),
        ("coin.simulate(games: 5)", "`.rolls`"),
        (r#"[{ a: 1, b: "x" }]"#, "no numbers to draw"),
    ];
    for (value, cause) in cases {
        let (folder, run) = attempt(COIN, value);
        run.fails(1, &["eval::type", cause]);
        assert!(!folder.path("a.svg").exists());
    }
}

fn the_manual_has_current_pictures() {
    let read = |name: &str| fs::read_to_string(Path::new(ROOT).join(name)).unwrap().replace("\r\n", "\n");
    let page = read("docs/files.md");
    let page = page.split("\n## ").find(|section| section.starts_with("Pictures\n")).unwrap();
    let blocks = page.split("```").filter(|block| block.starts_with("game"));
    let script: String = blocks.map(|block| block.split_once('\n').unwrap().1).collect();
    let folder = Folder::with(&[("a.game", &script), ("scripts/chutes.game", &read("scripts/chutes.game"))]);
    folder.run(&["run", "a.game"]).success();
    for name in page.split("](pictures/").skip(1).map(|rest| rest.split_once(')').unwrap().0) {
        let kept = format!("docs/pictures/{name}");
        if blessing() {
            fs::write(Path::new(ROOT).join(&kept), folder.read(name)).unwrap();
        }
        assert!(read(&kept) == folder.read(name), "{kept} is stale: run `BLESS=1 cargo test`");
    }
}
