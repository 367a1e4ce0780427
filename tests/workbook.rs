//! Holds the workbook to the engine, row for row: its cached results, and what LibreOffice makes of its formulas.
//!
//! The LibreOffice cases are ignored unless asked for: `cargo test libreoffice -- --ignored`.

mod cases;
mod package;
mod plain;

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::{Failed, Trial};
use serde_json::{Value, json};

use self::cases::{Case, cases};
use self::package::{Cells, address};
use crate::program::{Run, croupier};

pub fn trials() -> Vec<Trial> {
    vec![
        Trial::test("workbook::cached_results", cached_results),
        Trial::test("workbook::libreoffice", libreoffice).with_ignored_flag(true),
        Trial::test("workbook::libreoffice_prints_no_empty_page", printing).with_ignored_flag(true),
        Trial::test("workbook::plain_sheet", plain::holds_its_cells),
    ]
}

/// What `script` shows, as JSON.
fn run(folder: &Path, script: &str, seed: u64) -> Result<Value, Failed> {
    fs::write(folder.join("case.game"), script)?;
    let arguments = ["run", "case.game", "--json", "--seed", &seed.to_string()];
    let run = Run::from(croupier(folder).args(arguments).output()?);
    if run.status != Some(0) {
        return Err(format!("{script}\n{}{}", run.out, run.err).into());
    }
    Ok(serde_json::from_str::<Value>(&run.out)?["show"][0].clone())
}

/// Saves the workbook of `case` as `name`, and gives the dice that it should have.
fn save(folder: &Path, case: &Case, name: &str) -> Result<Value, Failed> {
    let (saved, played) = match &case.play {
        Some(arguments) => (format!("g.play({arguments})"), arguments.as_str()),
        None => ("g".into(), "limit: 100"),
    };
    let script =
        format!("supersix g {{ {} }}\nsave {saved} to {name:?}\nshow g.play({played}).dice", case.settings);
    run(folder, &script, case.seed)
}

fn cached_results() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    for case in cases().iter().filter(|case| case.edits.is_empty()) {
        let dice = save(folder.path(), case, "book.xlsx")?;
        let cells = package::cells(&folder.path().join("book.xlsx"))?;
        assert_eq!(compare(folder.path(), case, &cells)?, dice, "{case:?}");
    }
    Ok(())
}

/// Has LibreOffice save the files again, in the folder `converted`.
fn convert<'a>(folder: &Path, format: &str, names: impl IntoIterator<Item = &'a str>) -> Result<(), Failed> {
    let office = Command::new("soffice")
        .arg(format!("-env:UserInstallation=file://{}/profile", folder.display()))
        .args(["--headless", "--convert-to", format, "--outdir", "converted"])
        .args(names)
        .current_dir(folder)
        .output()
        .map_err(|error| format!("cannot start LibreOffice's `soffice`: {error}"))?;
    assert!(office.status.success(), "{office:?}");
    Ok(())
}

fn printing() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    // Each has one more page, which explains the formulas.
    let books = [
        ("live.xlsx", "g", 1),
        ("short.xlsx", "g.play(limit: 4)", 1),
        ("wide.xlsx", "g.with(players: 8).play(limit: 4)", 1),
        ("long.xlsx", "g.with(sticks: 99).play(limit: 70)", 2),
    ];
    let saves = books.map(|(name, value, _)| format!("save {value} to {name:?}")).join("\n");
    run(folder, &format!("supersix g {{ players: 3, sticks: 2 }}\n{saves}\nshow 0"), 0)?;
    convert(folder, "pdf", books.map(|(name, ..)| name))?;
    for (name, _, pages) in books {
        let pdf = fs::read(folder.join("converted").join(name).with_extension("pdf"))?;
        assert_eq!(String::from_utf8_lossy(&pdf).matches("/Type/Page/").count(), pages + 1, "{name}");
    }
    Ok(())
}

fn libreoffice() -> Result<(), Failed> {
    let (folder, cases) = (tempfile::tempdir()?, cases());
    let folder = folder.path();
    let (mut names, mut saved) = (vec![], vec![]);
    for (index, case) in cases.iter().enumerate() {
        let name = format!("{index}.xlsx");
        let dice = save(folder, case, &name)?;
        saved.push((dice, package::cells(&folder.join(&name))?));
        package::edit_and_drop_results(&folder.join(&name), &case.edits)?;
        names.push(name);
    }
    let table = plain::save(folder)?;
    convert(folder, "xlsx", names.iter().map(String::as_str).chain([plain::NAME]))?;

    let recalculated = |name: &str| package::cells(&folder.join("converted").join(name));
    for ((case, name), (saved_dice, cached)) in cases.iter().zip(&names).zip(saved) {
        let cells = recalculated(name)?;
        if let Some(warning) = case.warning {
            assert_eq!(
                (cells.at(1, 4), cells.at(5, 0), cells.at(5, 2)),
                (json!(warning), json!(""), json!(""))
            );
            continue;
        }
        let dice = compare(folder, case, &cells)?;
        match (&case.play, case.edits.is_empty()) {
            (Some(_), true) => assert_eq!((dice, cells), (saved_dice, cached), "{case:?}"),
            // A hundred fresh dice are never the saved ones.
            (None, true) if dice.as_array().unwrap().len() == 100 => assert_ne!(dice, saved_dice),
            _ => {}
        }
    }
    assert_eq!(recalculated(plain::NAME)?, table);
    Ok(())
}

/// Replays the dice of the sheet through the engine, compares everything else, and gives the dice.
fn compare(folder: &Path, case: &Case, cells: &Cells) -> Result<Value, Failed> {
    let shown = (5..).take_while(|row| cells.at(*row, 0) != "").count();
    let dice: Value = (5..5 + shown).map(|row| cells.at(row, 1)).collect();
    let script = format!(
        "supersix g {{ {} }}\nlet e = g.with({})\nlet p = e.play(dice: {dice})\n\
         show {{ names: e.players, first: e.first, sticks: e.sticks, holes: e.holes, log: p.log, winner: p.winner }}",
        case.settings, case.edited
    );
    let engine = run(folder, &script, 0)?;
    let list = |value: &Value| value.as_array().expect("a list").clone();
    let (names, log) = (list(&engine["names"]), list(&engine["log"]));
    let check = |row: usize, first: usize, expected: Vec<Value>| {
        for (column, expected) in (first..).zip(expected) {
            assert_eq!(cells.at(row, column), expected, "{} of {case:?}", address(row, column));
        }
    };
    let position = |state: &Value, cylinder: &Value| {
        let holes = (1..=5).map(|hole| json!(u8::from(list(&state["holes"]).contains(&json!(hole)))));
        [list(&state["sticks"]), vec![json!("")], holes.collect(), vec![cylinder.clone(), json!("")]].concat()
    };

    check(2, 1, vec![engine["first"].clone()]);
    check(3, 2, names.clone());
    check(4, 2, position(&engine, &json!(0)));
    for (row, roll) in (5..).zip(&log) {
        check(row, 0, vec![roll["player"].clone(), roll["die"].clone()]);
        check(row, 2, position(roll, &roll["cylinder"]));
    }
    for row in 5 + shown..=105 + shown {
        check(row, 0, vec![json!("")]);
        check(row, 2, vec![json!(""); names.len() + 12]);
        if case.edits.is_empty() || engine["winner"] == "unfinished" {
            check(row, 1, vec![json!("")]);
        }
    }
    if engine["winner"] == "unfinished" {
        assert!(case.play.is_some() || shown == 100, "{case:?} stops after {shown} rolls");
        check(
            1,
            4,
            vec![json!(format!("Nobody has won in {shown} roll{}", if shown == 1 { "" } else { "s" }))],
        );
    } else {
        check(1, 4, vec![engine["winner"].clone()]);
    }
    if let Some((winner, rolls)) = case.outcome {
        assert_eq!((&engine["winner"], shown), (&json!(winner), rolls), "{case:?}");
    }
    Ok(dice)
}
