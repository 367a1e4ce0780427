use crate::budget::Budget;
use crate::{Host, Session, Shown};

fn html(script: &str) -> String {
    struct Page(String);
    impl Host for Page {
        fn show(&mut self, shown: &Shown) -> std::io::Result<()> {
            self.0 += &shown.html(&Budget::default())?;
            Ok(())
        }
    }
    let mut page = Page(String::new());
    Session::new().run("test", script, &mut page).unwrap();
    page.0
}

/// The rows of one view of the first chart, with a space between cells.
fn view(script: &str, class: &str) -> Vec<String> {
    let html = html(script);
    let table =
        html.split(&format!("<table class=\"{class}\"")).nth(1).and_then(|it| it.split("</table>").next());
    let words = |row: &str| {
        Vec::from_iter(row.split('<').filter_map(|it| it.split('>').nth(1)).filter(|it| !it.is_empty()))
            .join(" ")
    };
    table.into_iter().flat_map(|table| table.lines().skip(1)).map(words).collect()
}

#[test]
fn a_chart_adds_its_chances_up_from_either_end() {
    assert_eq!(view("show 2d2", "exactly"), ["2 25.00% 1/4", "3 50.00% 1/2", "4 25.00% 1/4"]);
    assert_eq!(view("show d2 * d2", "at-least"), ["1 100.00% 1", "2 75.00% 3/4", "4 25.00% 1/4"]);
    assert_eq!(view("show d2 * d2", "at-most"), ["1 25.00% 1/4", "2 75.00% 3/4", "4 100.00% 1"]);
}

#[test]
fn a_group_is_counted_from_its_own_end() {
    let rows = |class| view("show d1000", class);
    assert_eq!(
        [&rows("exactly")[1], &rows("at-least")[1], &rows("at-most")[1]],
        ["50..99 5.00%", "50 95.10%", "99 9.90%"]
    );
}

/// One game in two ends on each roll, and with the trap only one in two ends at all.
#[test]
fn endless_play_and_long_tails_count_as_at_least_anything() {
    let coin = "board b { last: 1, die: die([0, 1]) }; show b.rolls";
    assert_eq!(view(coin, "at-least")[..3], ["1 100.00%", "2 50.00%", "3 25.00%"]);
    assert!(view(coin, "at-most").iter().all(|row| !row.contains("100.00%") && !row.contains('+')));
    let trap = "game g { shared n = 0; move go { if n == 0 { n = roll(d2) }; if n == 1 and roll(d2) == 1 { n = 3 }; mover wins if n == 3 } }";
    let trap = format!("{trap}; show g.turns");
    assert_eq!(view(&trap, "at-least")[..2], ["1 100.00%", "2 75.00%"]);
    assert_eq!(view(&trap, "at-most")[..2], ["1 25.00%", "2 37.50%"]);
    assert!(view("show 0 - d2.explode", "at-least").iter().all(|row| !row.contains("100.00%")));
}

#[test]
fn names_have_no_order_and_so_no_switch() {
    let html = html("supersix s { players: 2, sticks: 2 }; show s.winner");
    assert!(html.contains("Player 2") && !html.contains("radio"), "{html}");
}

#[test]
fn a_board_has_its_picture_unless_it_is_too_large() {
    assert!(html("board b { last: 9 }; show b").contains("<svg xmlns"));
    let html = html("board b { last: 9999 }; show b");
    assert!(html.contains("last: 9999") && !html.contains("<svg"), "{html}");
}

#[test]
fn every_text_stays_text() {
    let html = html(
        r#"let x = "<x y=\"&\">"
        game g { players: [x, "b"]; each n = 0; shared t = x; move go { n += 1; mover wins } }
        show x, [x], [{ a: x }], die([x, "b"]), g, g.play(), g.final.n, g.simulate(2), { a: g.winner }
        show grid([{ a: x, b: x, c: x }], rows: "a", columns: "b", cell: "c")"#,
    );
    assert!(!html.contains("<x") && html.matches("&lt;x y=").count() > 12, "{html}");
    roxmltree::Document::parse(
        &format!("<all>{html}</all>")
            .replace(" checked>", ">")
            .replace("<input", "<input/><i")
            .replace("</label>", "</i></label>"),
    )
    .unwrap();
}
