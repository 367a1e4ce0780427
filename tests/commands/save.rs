//! `save`: what the CSV and JSON files hold, and where they may go.

use std::fs;

use serde_json::{Value, json};

use super::Folder;

cases! {
    a_table_keeps_its_numbers,
    names_stay_text,
    a_grid_has_numbers_as_headings_and_blank_cells,
    json_that_was_read_keeps_its_fields,
    an_endless_distribution_adds_up_to_one,
    endless_dice_are_cut_where_they_have_no_bound,
    estimates_have_margins,
    plays_of_every_kind_have_a_row_for_each_move,
    json_holds_any_value,
    a_policy_is_saved_whole,
    out_and_subfolders_are_created,
    only_a_run_saves_into_the_current_folder,
    the_transcript_of_the_repl_saves_again,
    paths_cannot_leave_the_folder,
    a_home_folder_is_outside,
    #[cfg(unix)]
    a_tilde_in_a_flag_or_a_command_is_the_home_folder,
    a_failed_save_keeps_the_old_file,
    a_table_that_was_read_keeps_its_columns,
    what_is_in_the_way_is_left_alone,
    #[cfg(unix)]
    links_are_followed_only_inside_the_folder,
}

fn saved(setup: &str, value: &str, name: &str) -> String {
    let folder = Folder::with(&[]);
    assert_eq!(folder.eval(&format!("{setup}\nsave {value} to \"{name}\"")).success(), "");
    folder.read(name)
}

fn csv(setup: &str, value: &str) -> Vec<String> {
    let text = saved(setup, value, "a.csv");
    let text = text.strip_prefix('\u{feff}').expect("a byte order mark");
    text.split_terminator("\r\n").map(String::from).collect()
}

fn json(setup: &str, value: &str) -> Value {
    serde_json::from_str(&saved(setup, value, "a.json")).unwrap()
}

fn a_grid_has_numbers_as_headings_and_blank_cells() {
    let setup = r#"let g = grid([{ t: 9, up: "=A", go: "@x" }, { t: 8, up: 2, go: 1/4 }], "t", "up", "go")"#;
    assert_eq!(csv(setup, "g"), ["t,2,'=A", "8,0.25,", "9,,'@x"]);
    let cells =
        json!([{ "row": 8, "column": 2, "value": 0.25 }, { "row": 9, "column": "=A", "value": "@x" }]);
    assert_eq!(json(setup, "g"), json!({ "rows": "t", "columns": "up", "cell": "go", "cells": cells }));
    let shown = Folder::with(&[]).eval(&format!("{setup}; show g")).success().to_string();
    assert_eq!(shown, "t \\ up     2  =A\n──────  ────  ──\n     8  0.25\n     9        @x\n");
}

fn json_that_was_read_keeps_its_fields() {
    let folder = Folder::with(&[("a.json", r#"{ "last": 9, "name": "Pond" }"#)]);
    let replace =
        |value: &str| folder.eval(&format!(r#"let a = read_json("a.json"); save {value} to "a.json""#));
    replace("{ last: 10 }").fails(1, &["io::write", "`name`"]);
    replace("{ last: a.last + 1, name: a.name }").success();
    assert_eq!(folder.read("a.json"), "{\"last\":10,\"name\":\"Pond\"}\n");
}

fn a_table_keeps_its_numbers() {
    let table = "[{ a: 1/3, b: -2, c: true }, { c: [1, 2], a: 10^20, b: infinity }]";
    assert_eq!(
        csv("", table),
        ["a,b,c", "0.3333333333333333,-2,true", "100000000000000000000,infinity,\"[1, 2]\""]
    );
    assert_eq!(csv("", "d2"), ["outcome,chance", "1,0.5", "2,0.5"]);
    assert!(csv("", "[]").is_empty());
}

fn names_stay_text() {
    let table = r#"[{ name: n } for n in ["=1+1", " @a", "-1", "<b>", "Játékos", "a;=1", "a\n\"b\"", ""]]"#;
    let lines = ["name", "'=1+1", "\"' @a\"", "'-1", "<b>", "Játékos", "\"a;=1\"", "\"a\n\"\"b\"\"\"", "'"];
    assert_eq!(csv("", table), lines);
    assert_eq!(json("", table)[0], json!({ "name": "=1+1" }));
}

/// Half of the plays never end, and the others end with each roll after the first with a chance of 1/2.
const TRAP: &str = "game g {
  players: 1
  shared at = 0
  move go { let face = roll(d2); if at == 0 { at = face } else if at == 1 and face == 1 { at = 3 } }
  mover wins if at == 3
}";

fn an_endless_distribution_adds_up_to_one() {
    let lines = csv(TRAP, "g.rolls");
    let rows: Vec<(&str, f64)> = lines[1..]
        .iter()
        .map(|line| line.split_once(',').unwrap())
        .map(|(a, b)| (a, b.parse().unwrap()))
        .collect();
    let [listed @ .., tail, endless] = &rows[..] else { panic!("{rows:?}") };
    for (rolls, (outcome, chance)) in (2..).zip(listed) {
        assert!(*outcome == rolls.to_string() && (chance / 0.5f64.powi(rolls) - 1.0).abs() < 1e-9);
    }
    assert!(tail.0 == format!("{} or more", listed.len() + 2) && tail.1 > 0.0 && tail.1 < 1e-9);
    assert_eq!(*endless, ("infinity", 0.5));
    assert!((rows.iter().map(|row| row.1).sum::<f64>() - 1.0).abs() < 1e-13);

    let file = json(TRAP, "g.rolls");
    assert_eq!(file["tail"], json!({ "from": listed.len() + 2, "chance": tail.1 }));
    assert_eq!(file["chances"][listed.len()], json!({ "outcome": "infinity", "chance": 0.5 }));
}

/// An exploding d2 reaches 61 with the chance 2^-30, the first below 1e-9.
fn endless_dice_are_cut_where_they_have_no_bound() {
    let (up, down) = (csv("", "d2.explode"), csv("", "-d2.explode"));
    assert!(up[1] == "1,0.5" && up[31].starts_with("61 or more,9.3132257") && up.len() == 32, "{up:?}");
    assert!(
        down[1].contains("-61 or less,9.3132257") && down[31] == "-1,0.5" && down.len() == 32,
        "{down:?}"
    );
    let file = json("", "-d2.explode");
    assert!(
        file["head"]["from"] == -61 && file["chances"][0]["outcome"] == -59 && file.get("tail").is_none()
    );
}

fn estimates_have_margins() {
    let setup = "board b { last: 2, die: d1 }\nlet s = b.simulate(100, seed: 1)";
    let lines = csv(setup, "s.rolls");
    let cells: Vec<f64> = lines[1].split(',').map(|cell| cell.parse().unwrap()).collect();
    assert_eq!(
        (lines[0].as_str(), cells[0], cells[1], cells[3]),
        ("outcome,chance,margin,games", 2.0, 1.0, 100.0)
    );
    // Wilson's interval for 100 hits in 100.
    assert!((cells[2] - 3.8416 / 103.8416).abs() < 1e-12);
    assert_eq!(csv(setup, "[{ mean: s.rolls.mean }, { mean: 2 }]"), ["mean,mean margin", "2.0,0.0", "2,"]);
    assert_eq!(json(setup, "s")["rolls"]["mean"], json!({ "value": 2.0, "margin": 0.0 }));
}

const RACE: &str = r#"game g {
  players: ["Ann", "Bob"]
  each score = 0
  move small { score += roll(d2) }
  move safe { score += 1 }
  mover wins if score >= 2
}"#;

fn plays_of_every_kind_have_a_row_for_each_move() {
    let board = "board b { last: 6, teleporters: [2 -> 5] }";
    let lines = ["roll,player,die,from,landed,ended", "1,Player 1,2,0,2,5", "2,Player 1,1,5,6,6"];
    assert_eq!(csv(board, "b.play(dice: [2, 1])"), lines);
    assert_eq!(json(board, "b.play(dice: [2, 1])")["log"][0]["ended"], 5);
    assert_eq!(
        csv(r#"supersix s { players: ["Ann", "Bob"], sticks: 2 }"#, "s.play(dice: [3, 3])"),
        ["roll,player,die,sticks Ann,sticks Bob,holes,cylinder", "1,Ann,3,1,2,[3],0", "2,Bob,3,1,3,[],0"]
    );
    assert_eq!(
        csv(RACE, "g.play(dice: [2])"),
        ["turn,player,move,rolled,score Ann,score Bob", "1,Ann,small,[2],2,0"]
    );
}

fn json_holds_any_value() {
    let file =
        json("board b { last: 9 }", r#"{ a: [1/4, "x\n", false], jump: 2 -> 5, die: d1, b: b, none: {} }"#);
    assert_eq!(file["a"], json!([0.25, "x\n", false]));
    assert_eq!(file["jump"], json!({ "from": 2, "to": 5 }));
    assert_eq!(file["die"]["chances"], json!([{ "outcome": 1, "chance": 1 }]));
    assert_eq!((&file["b"]["kind"], &file["b"]["settings"]["last"]), (&json!("board"), &json!(9)));
    assert_eq!(file["none"], json!({}));
}

fn a_policy_is_saved_whole() {
    let setup = RACE.replace(">= 2", ">= 20");
    let rows: usize =
        Folder::with(&[]).eval(&format!("{setup}\nlength(g.policy)")).success().trim().parse().unwrap();
    assert!(rows > 100);
    assert_eq!(csv(&setup, "g.policy").len(), rows + 1);
    assert_eq!(json(&setup, "g.policy").as_array().unwrap().len(), rows);
}

fn out_and_subfolders_are_created() {
    let folder = Folder::with(&[("in/a.game", "for n in [1, 2] { save n to \"deep/er/a.JSON\" }")]);
    folder.run(&["run", "in/a.game", "--out", "new/out"]).success();
    assert_eq!(folder.read("new/out/deep/er/a.JSON"), "2\n");
    assert_eq!(folder.names_in("new/out/deep/er"), ["a.JSON"]);
}

fn only_a_run_saves_into_the_current_folder() {
    let script = "use \"used.game\"\nsave 1 to \"a.json\"\ntest \"t\" { save 2 to \"b.json\" }";
    let folder = Folder::with(&[("in/a.game", script), ("in/used.game", "save 3 to \"c.json\"")]);
    folder.run(&["check", "in/a.game", "--out", "checked"]).success();
    folder.run(&["test", "in/a.game"]).success();
    assert_eq!(folder.names_in("."), ["in"]);
    folder.run(&["run", "in/a.game"]).success();
    assert_eq!(folder.names_in("."), ["a.json", "in"]);
    folder.run(&["test", "in/a.game", "--out", "kept"]).success();
    assert_eq!(folder.names_in("kept"), ["a.json", "b.json"]);
    assert_eq!(folder.names_in("in"), ["a.game", "used.game"]);
}

fn the_transcript_of_the_repl_saves_again() {
    let folder = Folder::with(&[]);
    folder
        .run_with_input(&["repl", "--out", "first"], "6 * 7\nsave _ to \"a.json\"\n:save s.game\n")
        .success();
    folder.run(&["run", "s.game", "--out", "second"]).success();
    assert_eq!([folder.read("first/a.json"), folder.read("second/a.json")], ["42\n", "42\n"]);
}

fn paths_cannot_leave_the_folder() {
    let folder = Folder::with(&[]);
    let absolute = folder.path("a.json").display().to_string().replace('\\', "/");
    for path in [absolute.as_str(), "../a.json", "b/../../a.json", "b/../a.json"] {
        folder
            .run(&["run", "--out", "out", "-e", &format!("save 1 to \"{path}\"")])
            .fails(1, &["io::outside"]);
    }
    assert!(folder.names_in(".").is_empty());
}

fn a_home_folder_is_outside() {
    let folder = Folder::with(&[]);
    for path in ["~/z.csv", "~ann/z.csv", r"~\\z.csv"] {
        folder.eval(&format!("save d6 to \"{path}\"")).fails(1, &["io::outside", "home folder"]);
    }
    assert!(folder.names_in(".").is_empty());
    folder.eval(r#"save d6 to "~z.csv"; save d6 to "a~/z.csv""#).success();
    assert_eq!(folder.names_in("."), ["a~", "~z.csv"]);
}

#[cfg(unix)]
fn a_tilde_in_a_flag_or_a_command_is_the_home_folder() {
    let folder = Folder::with(&[("a.game", "save 1 to \"a.json\""), ("input", ":save ~/s.game")]);
    for arguments in [&["a.game", "--out=~"][..], &["test", "--out=~/out", "--junit=~/r.xml"], &["repl"]] {
        let mut command = folder.command(arguments);
        command.env("HOME", folder.path("home")).stdin(fs::File::open(folder.path("input")).unwrap());
        crate::program::Run::from(command.output().unwrap()).success();
    }
    assert_eq!(folder.names_in("."), ["a.game", "home", "input"]);
    assert_eq!(folder.names_in("home"), ["a.json", "out", "r.xml", "s.game"]);
}

fn a_failed_save_keeps_the_old_file() {
    let folder = Folder::with(&[("a.csv", "old")]);
    folder.eval("save [{ a: 1 }, { b: 2 }] to \"a.csv\"").fails(1, &["eval::type", "the same fields"]);
    let long = "save d10000000 to \"a.csv\"";
    folder.run(&["run", "--timeout", "50ms", "-e", long]).fails(1, &["limit::time"]);
    folder.run(&["run", "--max-memory", "5MB", "-e", long]).fails(1, &["limit::memory"]);
    assert_eq!((folder.read("a.csv"), folder.names_in(".")), ("old".into(), vec!["a.csv".into()]));
}

fn what_is_in_the_way_is_left_alone() {
    let folder = Folder::with(&[("a.json/x", ""), ("file", "old"), ("locked.json", "old")]);
    let mut permissions = fs::metadata(folder.path("locked.json")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("locked.json"), permissions).unwrap();
    folder.eval("save 1 to \"a.json\"").fails(1, &["io::write", "it is a folder"]);
    folder.eval("save 1 to \"file/a.json\"").fails(1, &["io::write", "a file stands"]);
    folder.eval("save 1 to \"locked.json\"").fails(1, &["io::write", "read-only"]);
    assert_eq!([folder.read("file"), folder.read("locked.json")], ["old", "old"]);
}

#[cfg(unix)]
fn links_are_followed_only_inside_the_folder() {
    let folder = Folder::with(&[("away/old.json", "old"), ("out/real/old.json", "old")]);
    let link = |name: &str, to: &str| std::os::unix::fs::symlink(to, folder.path(name)).unwrap();
    let save = |path: &str| folder.run(&["run", "--out", "alias", "-e", &format!("save 1 to \"{path}\"")]);
    link("alias", "out");
    link("out/away", "../away");
    link("out/old.json", folder.path("away/old.json").to_str().unwrap());
    link("out/dangling.json", "../away/new.json");
    for path in ["away/old.json", "away/deep/new.json", "old.json", "dangling.json"] {
        save(path).fails(1, &["io::outside"]);
    }
    assert_eq!((folder.read("away/old.json"), folder.names_in("away").len()), ("old".into(), 1));

    link("out/circle.json", "circle.json");
    save("circle.json").fails(1, &["io::write", "circle"]);
    link("out/inside.json", "real/old.json");
    save("inside.json").success();
    assert!(folder.read("out/real/old.json") == "1\n" && folder.path("out/inside.json").is_symlink());
}

fn a_table_that_was_read_keeps_its_columns() {
    const TABLE: &str = "From,To,Note\n3,11,rope\n";
    let folder = Folder::with(&[("data/t.csv", TABLE), ("a.game", "let rows = read(\"data/t.csv\")")]);
    let run = |code: &str, out: &str| folder.run(&["run", "a.game", "-e", code, "--out", out]);
    run("save d6 to \"./data/t.csv\"", ".").fails(1, &["io::write", "lose `from`, `to` and `note`"]);
    run("save [{ from: 1, to: 2 }] to \"t.csv\"", "data").fails(1, &["it would lose `note`"]);
    assert_eq!(folder.read("data/t.csv"), TABLE);

    run("save d6 to \"data/t.csv\"", "elsewhere").success();
    run("save rows + rows to \"data/t.csv\"", ".").success();
    assert_eq!(folder.read("data/t.csv").lines().count(), 3);
    run("save d4 to \"own.csv\"; show read(\"own.csv\"); save rows to \"own.csv\"", ".").success();
    for value in ["d6", "b.play(seed: 1)", "[{ mean: b.simulate(9).rolls.mean }]"] {
        let save = format!("board b {{ last: 9 }}; save {value} to \"last.csv\"");
        run(&save, ".").success();
        run(&format!("show read(\"last.csv\"); {save}"), ".").success();
    }
}
