//! Reads files as people save them, through `read`.

use std::io;
use std::path::Path;

use proptest::prelude::*;

use crate::budget::Budget;
use crate::number::Number;
use crate::report::rows::Rows;
use crate::value::{List, Record, Value};
use crate::{Diagnostic, Host, Session, Shown, limits, testing};

#[derive(Default)]
struct OneFile {
    bytes: Vec<u8>,
    reads: usize,
    shown: String,
}

impl Host for OneFile {
    fn show(&mut self, shown: &Shown) -> io::Result<()> {
        self.shown = shown.text(usize::from(u16::MAX));
        Ok(())
    }

    fn read(&mut self, _: &Path) -> io::Result<Vec<u8>> {
        self.reads += 1;
        Ok(self.bytes.clone())
    }
}

fn run(script: &str, bytes: impl AsRef<[u8]>) -> Result<OneFile, Diagnostic> {
    let mut host = OneFile { bytes: bytes.as_ref().into(), ..OneFile::default() };
    Session::new().run("script", script, &mut host).map(|()| host)
}

/// The table, or the error's code and message.
fn read(bytes: impl AsRef<[u8]>) -> String {
    let outcome = run(r#"show text(read("t.csv"))"#, bytes);
    outcome.map_or_else(|error| format!("{}: {error}", error.code()), |host| host.shown)
}

const BOARD: &str = "[{ from: 1, to: 38 }, { from: 16, to: 6 }]";

#[test]
fn every_way_to_save_a_board_gives_the_same_table() {
    for file in [
        "from,to\n1,38\n16,6",
        "\u{FEFF}From;To\r\n1;38\r\n16;6\r\n\u{1A}",
        "FROM\tTO\r1\t38\r16\t6\r",
        "from|to\n1|38\n16|6\n",
        "sep=:\nfrom:to\n1:38\n16:6\n",
        "\"sep=;\"\nfrom;to\n1,0;38,00\n16;6\n",
        " from , \"to\" \n\u{A0}1 ,\" 38.0\"\n+16,6e0\n",
        "My board\nfrom,to\n1,38\n16,6\n",
        "Snakes, ladders\nFrom,To\n1,38\n16,6\n",
        "Snakes, ladders, 2024\n\nfrom;to\n1;38\n16;6\n",
        ";;;;\n;My board;;;\n;Made by:;Ann;;\n;;;;\n;from;to;;\n;1;38;;\n;;;;\n;16;6\n\n",
    ] {
        assert_eq!(read(file), BOARD, "{file:?}");
    }
}

#[test]
fn spaces_part_columns_and_a_count_may_stand_above() {
    let unnamed = "[{ column1: 4, column2: 14 }, { column1: 80, column2: 100 }]";
    let named = "[{ from: 4, to: 14 }, { from: 80, to: 100 }]";
    for rows in [
        "4 14\n80 100",
        "  4   14\n 80  100\n",
        "4 14  \r\n\r\n80 100 \r\n",
        "4\t14\n80 100\n",
        "4 14\n80\t100\n",
        "4 \t 14\n80\t\t100\n",
        "\t4 14\n\t80 100\n",
        "4 14\t\n80 100\t\n",
        "4 \u{A0} 14\n80 100\u{A0}\n",
        "\"4\" \"14\"\n\"80\" \"100\"\n",
        "4,0 14\n80,0 100\n",
    ] {
        for top in ["", "2\n", " 2 \n\n", "Snakes and ladders\n", "# Snakes, ladders, 2024\n", "Board\n\n"] {
            assert_eq!(read(format!("{top}{rows}")), unnamed, "{top:?} {rows:?}");
        }
        for top in ["", "2\n", "Board\n", "My board\n", "Board 2\n\n", "My board\n2\n", "2024-05-01\n"] {
            for header in ["from to\n", " FROM \t To \n"] {
                assert_eq!(read(format!("{top}{header}{rows}")), named, "{top:?} {header:?} {rows:?}");
            }
        }
    }
    for separator in [",", ", ", ";", "\t", "|", " "] {
        let read = |file: &str| read(file.replace('_', separator));
        assert_eq!(read("2\n4_14\n80_100"), unnamed, "{separator}");
        assert_eq!(read("2\nfrom_to\n4_14\n80_100"), named, "{separator}");
        assert_eq!(read("1\n4_14\n1\n80_100"), unnamed, "{separator}");
    }
    for (file, table) in [
        ("Board\n4 14\n80 100", unnamed),
        ("# ladders\n4 14\n80 100", unnamed),
        ("My board\n2\n4 14\n80 100", unnamed),
        ("My board\n2\n4;14\n80;100", unnamed),
        ("from to\n80 100", "[{ from: 80, to: 100 }]"),
        ("80  100", "[{ column1: 80, column2: 100 }]"),
        ("To square  From square\n14 4", "[{ to_square: 14, from_square: 4 }]"),
        ("a b c\n1 -2 0.5", "[{ a: 1, b: -2, c: 0.5 }]"),
        ("from kind to\n4 ladder 14", r#"[{ from: 4, kind: "ladder", to: 14 }]"#),
        ("L 4 14", r#"[{ column1: "L", column2: 4, column3: 14 }]"#),
        ("name  wins\n\"A B\"    3", r#"[{ name: "A B", wins: 3 }]"#),
        ("sep= \na b c\n1  3", r#"[{ a: 1, b: "", c: 3 }]"#),
    ] {
        assert_eq!(read(file), table, "{file:?}");
    }
    assert!(read("980 125\n".repeat(200) + "4 14").ends_with("{ column1: 4, column2: 14 }]"));
}

#[test]
fn spaces_stay_inside_texts_and_thousands() {
    for (file, table) in [
        ("80 100\n1 234 567", "[{ column1: 80100 }, { column1: 1234567 }]"),
        ("1\n80 100", "[{ column1: 1 }, { column1: 80100 }]"),
        ("All sales\n1 234\nn/a", r#"[{ all_sales: 1234 }, { all_sales: "n/a" }]"#),
        ("Price in Ft\n1 234 Ft", r#"[{ price_in_ft: "1 234 Ft" }]"#),
        ("Code\na b\n4 14", r#"[{ code: "a b" }, { code: "4 14" }]"#),
        ("Phone\n555 1234", r#"[{ phone: "555 1234" }]"#),
        ("Full name\nAnn Lee", r#"[{ full_name: "Ann Lee" }]"#),
        ("Full name\nPlayer 1", r#"[{ full_name: "Player 1" }]"#),
        ("Date of birth\n1 May 2024", r#"[{ date_of_birth: "1 May 2024" }]"#),
        ("The day\nMay 1 2024", r#"[{ the_day: "May 1 2024" }]"#),
        ("Ann Lee\t3", r#"[{ column1: "Ann Lee", column2: 3 }]"#),
        ("1 234\t5", "[{ column1: 1234, column2: 5 }]"),
        ("from\tto\n1 234\t5", "[{ from: 1234, to: 5 }]"),
        ("code\tn\n12 34\t5", r#"[{ code: "12 34", n: 5 }]"#),
        ("my code,n\n12 34,5", r#"[{ my_code: "12 34", n: 5 }]"#),
        ("4 ,14", "[{ column1: 4, column2: 14 }]"),
        ("a\tb\tc\n1\t\t3", r#"[{ a: 1, b: "", c: 3 }]"#),
    ] {
        assert_eq!(read(file), table, "{file:?}");
    }
    let script = "board b { last: 100, teleporters: read(\"t.csv\") }";
    assert!(run(script, "80 100").err().unwrap().text(200).contains("the header `from to`"));
}

#[test]
fn full_width_signs_are_guarded_and_read_back() {
    let rows = ["＝1+1", "＋A1", "－A1", " ＠SUM(A1)", "'＝1"]
        .map(|text| Value::Record(Record::new(["a".into()].into(), vec![Value::text(text)], None).unwrap()));
    let table = List::new(rows.into()).unwrap();
    let file = super::write(&Rows::of_table(&table).unwrap(), &Budget::default()).ok().unwrap();
    let saved = "\u{FEFF}a\r\n'＝1+1\r\n'＋A1\r\n'－A1\r\n\"' ＠SUM(A1)\"\r\n''＝1\r\n";
    assert_eq!(String::from_utf8_lossy(&file), saved);
    assert_eq!(read(file), Value::from(table).to_string());
}

#[test]
fn encodings_are_recognised() {
    let file = "Játékos\tPont\r\nZoë\t3\r\n";
    let expected = r#"[{ játékos: "Zoë", pont: 3 }]"#;
    for mark in ["", "\u{FEFF}"] {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(
                read(format!("{mark}{file}").encode_utf16().flat_map(unit).collect::<Vec<_>>()),
                expected
            );
        }
    }
    for (encoding, text) in [
        (encoding_rs::WINDOWS_1252, "Größe der Würfel"),
        (encoding_rs::WINDOWS_1252, "Zoë"),
        (encoding_rs::WINDOWS_1252, "café à 5 €"),
        (encoding_rs::WINDOWS_1250, "Příliš žluťoučký kůň"),
        (encoding_rs::WINDOWS_1251, "Первый игрок"),
    ] {
        let file = format!("name;n\n{text};1\n");
        assert_eq!(read(encoding.encode(&file).0), format!("[{{ name: \"{text}\", n: 1 }}]"));
    }
}

#[test]
fn cells_are_exact_numbers_truths_or_texts() {
    for (cell, value) in [
        ("0,1", "0.1"),
        ("12,5 %", "0.125"),
        ("1.234,5", "1234.5"),
        ("1,234.5", "1234.5"),
        ("1\u{202F}234", "1234"),
        ("1'234.5", "1234.5"),
        ("1,234,567", "1234567"),
        ("0.125", "0.125"),
        ("1234,567", "1234.567"),
        ("1,5E-03", "0.0015"),
        ("−.5", "-0.5"),
        ("(3.75)", "-3.75"),
        ("3-", "-3"),
        ("０．２５", "0.25"),
        ("2/6", "1/3"),
        ("123456789012345678901234567890", "123456789012345678901234567890"),
        ("infinity", "infinity"),
        ("'-infinity", "-infinity"),
        ("TRUE", "true"),
        ("FALSCH", "false"),
        ("1/0", r#""1/0""#),
        ("1.2.2024", r#""1.2.2024""#),
        ("1,2,3", r#""1,2,3""#),
        ("'=1+1", r#""=1+1""#),
        ("'12", r#""12""#),
        ("'tis", r#""'tis""#),
        ("5\" tall", r#""5\" tall""#),
        ("\"a;\"\"b\"\"\nc\"", r#""a;\"b\"\nc""#),
        ("", r#""""#),
    ] {
        assert_eq!(read(format!("n;x\n1;{cell}\n")), format!("[{{ n: 1, x: {value} }}]"), "{cell}");
    }
}

#[test]
fn other_numbers_settle_the_decimal_mark() {
    assert_eq!(read("a;b\n1,234;0,5"), "[{ a: 1.234, b: 0.5 }]");
    assert_eq!(read("a;b\n1.234;0,5"), "[{ a: 1234, b: 0.5 }]");
    assert_eq!(read("a,b\n1.234,1"), "[{ a: 1.234, b: 1 }]");
    assert_eq!(read("a,b\n\"1,234\",0.5"), "[{ a: 1234, b: 0.5 }]");
    assert_eq!(read("a;b\n1.234;1.234\n0.5;0,5"), "[{ a: 1.234, b: 1234 }, { a: 0.5, b: 0.5 }]");
}

#[test]
fn headers_and_titles_are_told_from_rows() {
    for (file, table) in [
        ("1,38\n", "[{ column1: 1, column2: 38 }]"),
        ("1,5;2,5\n", "[{ column1: 1.5, column2: 2.5 }]"),
        ("Board,\n1,38\n", "[{ column1: 1, column2: 38 }]"),
        ("Board\n\n1,38\n", "[{ column1: 1, column2: 38 }]"),
        ("Ann,3\nBob,4", r#"[{ column1: "Ann", column2: 3 }, { column1: "Bob", column2: 4 }]"#),
        (",value\n0,5\n", "[{ column1: 0, value: 5 }]"),
        ("Win rate (%),2nd,winRate\n1,2,3", "[{ win_rate: 1, _2nd: 2, winRate: 3 }]"),
        ("Name,Score\nAnn,n/a\nBob,5", r#"[{ name: "Ann", score: "n/a" }, { name: "Bob", score: 5 }]"#),
        ("name,note\na,x;y\n", r#"[{ name: "a", note: "x;y" }]"#),
        ("Rolls\n\ndie\n3\n", "[{ die: 3 }]"),
        ("sep=;\nchance\n0,5\n", "[{ chance: 0.5 }]"),
        ("from,to\n", "[]"),
        ("Scores,\n,\nAnn,3", r#"[{ column1: "Ann", column2: 3 }]"#),
        ("Scores\nAnn,3", r#"[{ column1: "Ann", column2: 3 }]"#),
        ("3->11\n", r#"[{ column1: "3->11" }]"#),
    ] {
        assert_eq!(read(file), table, "{file:?}");
    }
}

#[test]
fn what_is_unclear_is_refused_with_its_line() {
    for (file, start) in [
        (&b"a;b\n1;1,234"[..], "csv::ambiguous: `1,234` on line 2"),
        (b"a\tb\n\n1\t1.234", "csv::ambiguous: `1.234` on line 3"),
        (b"a,b\n1,\"1,234\"", "csv::ambiguous: `1,234` on line 2"),
        (b"chance\n0,5\n0,25", "csv::ambiguous: `0,5` on line 2"),
        (b"Ann,\nBob,3", "csv::ambiguous: line 1 may be a title or a row"),
        (b"Ann;;\nBob;;\nCy;3;4", "csv::ambiguous: line 2 may be a title or a row"),
        (b"1,3B\n16,6", "csv::ambiguous: line 1 may be a header"),
        (b"Made,today\n\nname,n\nAnn,1", "csv::ambiguous: the table may begin on line 1 or on line 3"),
        (b"a,b\n1,2\n3", "csv::shape: line 3 has 1 cell, but line 1 has 2"),
        (b"a,b\n1,2,5", "csv::shape: line 2 has 3 cells, but line 1 has 2"),
        (b"1 -> 38\n16;6", "csv::shape: line 2 has 2 cells, but line 1 has 1"),
        (b"4 14\n9\n80 100", "csv::shape: line 2 has 1 cell, but line 1 has 2"),
        (b"4 14\n9 31 5\n80 100", "csv::shape: line 2 has 3 cells, but line 1 has 2"),
        (b"4-14\n9 31\n80 100", "csv::shape: line 2 has 2 cells, but line 1 has 1"),
        (b"3\n4 14\n80 100", "csv::shape: line 1 counts 3 rows, but stands over 2"),
        (b"1\n4,14\n9\n80,100", "csv::shape: line 3 counts 9 rows, but stands over 1"),
        (b"l4 14\n9 31\n80 100", "csv::ambiguous: line 1 may be a header"),
        (b"to square from square\n14 4", "csv::ambiguous: line 1 may be a title or a header"),
        (b"To,to\n1,2", "csv::shape: two columns on line 1"),
        (b"a,b\n1,\"x\n2,y", "csv::quote: the quoted cell on line 2 is never closed"),
        (b"a,b\n1,\"x\n2,\"y\"", "csv::quote: the quoted cell on line 2 does not end"),
        (b"PK\x03\x04\x14\0\0\0\x08\0\x21\xB5xl/workbook.xml", "csv::format: `t.csv` is a workbook"),
        (b"[\n{\"from\": 1, \"to\": 38}\n]\n", "csv::format: `t.csv` is JSON"),
        (b"<html><td>1,38</td></html>\n", "csv::format: `t.csv` is XML or a web page"),
        (b"\xFF\xFE\0\0a\0\0\0b\0\0\0", "syntax::encoding: line 1 is not UTF-8"),
        (b"", "csv::format: `t.csv` is empty"),
        (b"\xC3\xA9,\xC3\xA9a\n1,\xE9", "syntax::encoding: line 2"),
        (b"a,b\n1,1e999999999", "limit::size"),
    ] {
        assert!(read(file).starts_with(start), "{start}: {}", read(file));
    }
    assert!(read(vec![b'1'; limits::SOURCE_BYTES + 1]).starts_with("limit::source"));
    assert!(read("1,".repeat(20_000)).starts_with("limit::size"));
}

#[test]
fn teleporters_go_by_the_names_of_their_columns() {
    let script = "board b { last: 50, teleporters: read(\"t.csv\") }\nshow b.step(0, 1)";
    for file in [
        " TO ,From square\n38,1",
        "Destination,Source\n38,1",
        "kind,End,Start\nladder,38,1",
        "goes to,square\n38,1",
        "ToSquare,FromSquare\n38,1",
        "foot,top\n1,38",
        "1,38",
        "Ladders\n1 38",
    ] {
        assert_eq!(run(script, file).unwrap().shown, "38", "{file}");
    }
    assert_eq!(run(script, "start,source\n1,38").err().unwrap().code(), "board::teleporter");
}

#[test]
fn a_run_reads_a_file_once() {
    assert_eq!(run(r#"expect read("t.csv") == read("t.csv")"#, "a\n1").unwrap().reads, 1);
}

fn cell() -> impl Strategy<Value = Value> {
    prop_oneof![
        any::<i64>().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        (1..100_000u32, -8..0i64)
            .prop_map(|(digits, power)| Number::decimal(&digits.to_string(), power).unwrap().into()),
        Just(Value::from(Number::INFINITY)),
        Just(Value::from(Number::INFINITY.negate().unwrap())),
        "([-=+@'\",;.|%() \t\n\u{A0}é＝＋－＠0-2]|true|from|to){0,4}".prop_map(Value::text),
        "from to|([0-9]{1,3} {1,2}){1,2}[0-9]{1,3}".prop_map(Value::text),
    ]
}

proptest! {
    #![proptest_config(testing::seeded(1000))]

    #[test]
    fn a_saved_table_reads_back(width in 1..4usize, cells in prop::collection::vec(cell(), 0..12)) {
        let fields: std::sync::Arc<[_]> = ["a", "winRate", "é"][..width].iter().map(|name| (*name).into()).collect();
        let row = |cells: &[Value]| Value::Record(Record::new(fields.clone(), cells.into(), None).unwrap());
        let table = List::new(cells.chunks_exact(width).map(row).collect()).unwrap();
        let file = super::write(&Rows::of_table(&table).unwrap(), &Budget::default()).ok().unwrap();
        prop_assert_eq!(read(file), Value::from(table).to_string());
    }

    #[test]
    fn any_file_gives_a_table_or_an_error(file in "([,;\t\n\r\"' .0-2é\u{A0}%/-]|sep=|to|from){0,24}") {
        let outcome = read(file);
        prop_assert!(outcome.starts_with('[') || outcome.starts_with("csv::"), "{}", outcome);
    }
}
