//! `read_json` on files that a script cannot hold, and what `check` makes of it and of `tabulate`.

use std::fs;

use super::Folder;

cases![
    every_encoding_reads_alike,
    numbers_are_exact_and_keys_become_fields,
    what_is_no_json_is_refused_with_its_place,
    nesting_ends_at_a_hundred,
    check_reads_files_and_solves_nothing,
];

fn folder_with(bytes: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::with(&[]);
    fs::write(folder.path("a.json"), bytes).unwrap();
    folder
}

const SHOW: &str = r#"show text(read_json("a.json"))"#;

fn every_encoding_reads_alike() {
    let text = "{\r\n  \"name\": \"Zoë\",\r\n  \"to\": [1, 2]\r\n}\r\n";
    let marked = format!("\u{feff}{text}");
    let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let files: [Vec<u8>; 5] = [
        text.into(),
        marked.as_str().into(),
        wide(&marked, u16::to_le_bytes),
        wide(&marked, u16::to_be_bytes),
        wide(text, u16::to_le_bytes),
    ];
    for bytes in files {
        assert_eq!(folder_with(bytes).eval(SHOW).success(), "{ name: \"Zoë\", to: [1, 2] }\n");
    }
}

fn numbers_are_exact_and_keys_become_fields() {
    for (file, value) in [
        ("[0.1, -0, -1.50E+2, 25e-2, 0e99999999999999999999]", "[1/10, 0, -150, 1/4, 0]"),
        ("[18446744073709551617, 1e400, 1.00000000000000000001]", "[2^64 + 1, 10^400, 1 + 1e-20]"),
        (r#"[null, true, "\u00e9\ud83c\udfb2", [], { "a": null }]"#, r#"["", true, "é🎲", [], {}]"#),
        (
            r#"{ "Gold": 1, "Win rate (%)": 2, "7": 3, "?": 4 }"#,
            "{ Gold: 1, win_rate: 2, _7: 3, column4: 4 }",
        ),
        (" 7 ", "7"),
    ] {
        folder_with(file).eval(&format!(r#"expect read_json("a.json") == {value}"#)).success();
    }
}

fn what_is_no_json_is_refused_with_its_place() {
    for (file, place) in [
        (&b"[1,\n NaN]"[..], "a.json:2:2"),
        (b"{} {}", "a.json:1:4"),
        (b"[\n\"\\ud800\"]", "a.json:2:"),
        (b"[\"a\nb\"]", "a.json:1:"),
        (b"{\"a\": null,\n \"a\": 1}", "a.json:2:2"),
        (b"PK\x03\x04\x14\x00\x00\x00\xff", "a.json:1:1"),
    ] {
        folder_with(file).eval(SHOW).fails(1, &["json::syntax", place]);
    }
    folder_with(b"\xef\xbb\xbf[\"\xff\"]").eval(SHOW).fails(1, &["syntax::encoding"]);
    folder_with(vec![b' '; (32 << 20) + 1]).eval(SHOW).fails(1, &["limit::source"]);
}

fn nesting_ends_at_a_hundred() {
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!(folder_with(nested(100)).eval(SHOW).success().trim(), nested(100));
    for depth in [101, 100_000] {
        folder_with(nested(depth)).eval(SHOW).fails(1, &["limit::nesting", "a.json:1:101"]);
    }
}

fn check_reads_files_and_solves_nothing() {
    let check = |script: &str| {
        let folder = Folder::with(&[("a.json", "[1]"), ("a.game", script)]);
        folder.run(&["check", "a.game"])
    };
    check(r#"show read_json("a.json")[2]"#).fails(1, &["eval::value"]);
    check(r#"save [1] to "b.json"; show read_json("b.json")[2]"#).success();
    // Solving it would fail.
    let stuck = "game g { shared x = 0; move m if x == 0 { x = 1 } }\n";
    Folder::with(&[]).eval(&format!("{stuck}show tabulate({{ a: g.turns }})")).fails(1, &["rules::stuck"]);
    check(&format!("{stuck}show tabulate({{ a: d6, b: g.turns }})")).success();
    check(&format!("{stuck}let both = {{ a: g.turns }}\ngame h {{ move m {{ mover wins if length(tabulate(both)) > 0 }} }}"))
        .success();
    check(&format!(r#"{stuck}show tabulate({{ a: g.turns }}, "above")"#)).fails(1, &["eval::value"]);
    check(&format!("{stuck}show tabulate({{ a: g.winner }})")).fails(1, &["eval::type"]);
}
